//! Looking through the disk for the paths that a pattern matches, within a budget for the whole call.

use std::cell::Cell;
use std::collections::VecDeque;

use super::place::{States, Step};
use super::{Disk, Entry, Kind};
use crate::call::path;

/// Enough for a large `node_modules`, in a fifth of a second.
const MOST_ENTRIES: usize = 200_000;
/// What opening a folder, or compiling a pattern, costs in entries.
const FOLDER_COST: usize = 4;
const PATTERN_COST: usize = 100;

/// The folders that formatters and git keep out of.
pub const CACHES: [&str; 5] = [".git", "node_modules", "target", ".venv", "__pycache__"];

/// The disk was too large, or too slow, to tell.
pub struct Unsettled;

/// What a search found, if it came to an end.
pub type Search<T> = Result<Option<T>, Unsettled>;

pub struct Survey<'a> {
    pub disk: &'a dyn Disk,
    left: Cell<usize>,
}

impl<'a> Survey<'a> {
    pub fn new(disk: &'a dyn Disk) -> Self {
        Self { disk, left: Cell::new(MOST_ENTRIES) }
    }

    pub fn spend(&self, entries: usize) -> Result<(), Unsettled> {
        let left = self.left.replace(0).checked_sub(entries).ok_or(Unsettled)?;
        self.left.set(left);
        Ok(())
    }

    pub fn spend_on_patterns(&self, count: usize) -> Result<(), Unsettled> {
        self.spend(count * PATTERN_COST)
    }

    /// In order, so that the same disk gives the same answer.
    pub fn names(&self, folder: &str) -> Result<Vec<(String, Kind)>, Unsettled> {
        self.spend(FOLDER_COST)?;
        let names = self.disk.names(folder, self.left.get());
        self.spend(names.as_ref().map_or(usize::MAX, Vec::len))?;
        let mut names = names.unwrap_or_default();
        names.sort_unstable_by(|one, other| one.0.cmp(&other.0));
        Ok(names)
    }

    /// The first answer that `visit` gives for a match below the real folder `base`, nearest first. A
    /// walk only goes into the folders that `enters` wants; a wildcard before it may lead through a link.
    pub fn find<T>(
        &self,
        base: &str,
        pattern: &[Step],
        enters: &dyn Fn(&str) -> bool,
        visit: &mut dyn FnMut(&str, Kind) -> Search<T>,
    ) -> Search<T> {
        self.spend_on_patterns(pattern.iter().filter(|step| matches!(step, Step::Wild(_))).count())?;
        let start = States::start(pattern);
        let kind = match self.disk.entry(base) {
            Some(Entry::Folder) => Kind::Folder,
            Some(_) => Kind::File,
            None => return Ok(None),
        };
        if start.is_match(pattern)
            && let Some(found) = visit(base, kind)?
        {
            return Ok(Some(found));
        }
        let mut waiting = VecDeque::from_iter(
            (kind == Kind::Folder && start.goes_on(pattern)).then(|| (base.to_owned(), start)),
        );
        while let Some((folder, states)) = waiting.pop_front() {
            if states.is_walking(pattern) && !enters(&folder) {
                continue;
            }
            for (name, kind) in self.names(&folder)? {
                let states = states.after(pattern, &name, kind == Kind::Link);
                let goes_on = kind != Kind::File && states.goes_on(pattern);
                if !goes_on && !states.is_match(pattern) {
                    continue;
                }
                let path = path::join(folder.trim_end_matches('/'), &name);
                if states.is_match(pattern)
                    && let Some(found) = visit(&path, kind)?
                {
                    return Ok(Some(found));
                }
                if goes_on {
                    waiting.push_back((
                        if kind == Kind::Link { self.disk.real_path(&path) } else { path },
                        states,
                    ));
                }
            }
        }
        Ok(None)
    }

    /// Every path that a shell's wildcards match.
    pub fn matches(&self, base: &str, pattern: &[Step]) -> Result<Vec<String>, Unsettled> {
        let mut all = Vec::new();
        self.find::<()>(&self.disk.real_path(base), pattern, &|_| true, &mut |path, _| {
            all.push(path.to_owned());
            Ok(None)
        })?;
        Ok(all)
    }
}
