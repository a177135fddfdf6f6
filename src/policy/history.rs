//! What the earlier commands of a call do to the disk, which the disk does not show yet.

use super::place::Place;
use super::survey::Survey;
use super::{Disk, Entry};
use crate::call::path::MOST_LINKS;
use crate::call::{Hole, Text, Touch, path};

/// Past this many of a kind, any path may be affected.
const MOST_REMEMBERED: usize = 64;

/// A link that a command makes, or a copy, which may hold links.
struct Alias {
    at: String,
    to: Text,
    is_link: bool,
}

#[derive(Default)]
pub struct History {
    aliases: Vec<Alias>,
    folders: Vec<String>,
    written: Vec<String>,
    /// Whether something ran that may have written anywhere.
    pub is_unknown: bool,
}

impl History {
    pub fn add_alias(&mut self, at: String, to: Text, is_link: bool) {
        if self.aliases.len() <= MOST_REMEMBERED || (is_link && !self.has_lost_links()) {
            self.aliases.push(Alias { at, to, is_link });
        }
    }

    fn has_lost_links(&self) -> bool {
        self.aliases.len() > 2 * MOST_REMEMBERED
    }

    pub fn add_folder(&mut self, folder: String) {
        self.folders.extend((self.folders.len() < MOST_REMEMBERED).then_some(folder));
    }

    pub fn add_write(&mut self, path: String) {
        self.is_unknown |= self.written.len() == MOST_REMEMBERED;
        self.written.extend((!self.is_unknown).then_some(path));
    }

    /// Whether what the disk shows at or below this real path may be out of date.
    pub fn is_stale(&self, path: &str) -> bool {
        let overlaps = |written: &String| path::below(written, path).or(path::below(path, written)).is_some();
        self.is_unknown || self.written.iter().any(overlaps)
    }

    pub fn is_folder(&self, path: &Text, survey: &Survey) -> bool {
        let disk = survey.disk;
        let is_one = |path: &str| {
            let real = disk.real_path(path);
            disk.entry(&real) == Some(Entry::Folder)
                || self.folders.iter().any(|made| path::below(&real, made).is_some())
        };
        let mut paths = self.through_links(path, Touch::Content, survey).into_iter();
        paths.any(|path| is_one(&Place::new(&path).base))
    }

    /// The path, and each other that it may lead to by way of a link that is not there yet.
    pub fn through_links(&self, path: &Text, touch: Touch, survey: &Survey) -> Vec<Text> {
        let disk = survey.disk;
        let mut paths = vec![path.clone()];
        let mut next = 0;
        while !self.aliases.is_empty()
            && let Some(path) = paths.get(next).cloned()
        {
            let cost = path.matches('/').count() * (2 + self.aliases.len() / 4 + path.len() / 64);
            if paths.len() > MOST_LINKS || survey.spend(cost).is_err() || self.has_lost_links() {
                paths.push(Hole::Any.into());
                break;
            }
            next += 1;
            let ends = path.match_indices('/').map(|(at, _)| at).skip(1);
            for end in ends.chain(matches!(touch, Touch::Content | Touch::Creation).then_some(path.len())) {
                let place = Place::new(&Text::marked(&path[..end]));
                let entry = disk.entry_path(&place.base);
                for alias in self.aliases.iter().filter(|alias| alias.is_at(&place, &entry)) {
                    paths.extend(alias.lead(&path[end..], disk).filter(|other| !paths.contains(other)));
                }
            }
        }
        paths
    }
}

impl Alias {
    fn is_at(&self, place: &Place, entry: &str) -> bool {
        let matches =
            |rest| place.patterns.iter().any(|pattern| super::place::reaches(pattern, rest, false, false));
        self.at == entry && place.patterns.is_empty() || path::below(entry, &self.at).is_some_and(matches)
    }

    /// Where `rest` below the alias leads. In a copy, that is elsewhere only if a link takes it out of
    /// the original.
    fn lead(&self, rest: &str, disk: &dyn Disk) -> Option<Text> {
        let original = self.to.and(rest);
        let leaves = || {
            let (source, reached) = (disk.entry_path(&self.to), disk.real_path(&Place::new(&original).base));
            self.to.literal().is_some()
                && !path::may_leave(rest.trim_start_matches('/'))
                && path::below(&source, &reached).is_none()
        };
        (self.is_link || leaves()).then_some(original)
    }
}
