//! The effects that write more than one path, or no one path: copies, patches, new folders, and changes
//! to a repository.

use super::place::Place;
use super::survey::{Search, Unsettled};
use super::writes::{Manner, Objection, Writer};
use super::{Decision, Entry, Kind, Rule};
use crate::call::diff::{self, Strip};
use crate::call::{Effect, Selection, Target, Text, Touch, Transfer, path};

const LARGEST_PATCH: u64 = 16 << 20;
/// What resolving one path costs, in entries of a folder.
const PATH_COST: usize = 8;

impl Writer<'_> {
    /// The objection to an effect that writes, which the later ones then know of.
    pub fn change(&mut self, effect: &Effect) -> Option<Objection> {
        let objection = match effect {
            Effect::Write(target) => self.write(target, Manner::sure(Touch::Content)),
            Effect::WriteTree(target) => self.write(target, Manner::sure(Touch::Tree)),
            Effect::WriteSome(selection) => self.write_some(selection),
            Effect::WriteInto { destination, transfer } => {
                return self
                    .transfer(&destination.joined, transfer)
                    .unwrap_or_else(|Unsettled| self.anywhere(Rule::Unprovable));
            }
            Effect::Patch { folder, file, strip } => return self.patch(folder, file, *strip),
            Effect::MakeFolder(folder) => return self.make_folder(folder),
            _ => return self.change_in(effect.written()),
        };
        effect.written().into_iter().for_each(|target| self.remember(&target.joined));
        objection
    }

    fn remember(&mut self, path: &Text) {
        let place = Place::new(path);
        self.history.is_unknown |= place.may_be_anywhere;
        self.history.add_write(self.work.disk.real_path(&place.base));
    }

    fn write_some(&self, selection: &Selection) -> Option<Objection> {
        let manner = Manner { selection: Some(selection), ..Manner::unsure(selection.touch) };
        let (within, place) = (&selection.within, Place::new(&selection.within.joined));
        if !selection.spans_checkout || place.may_be_anywhere {
            return self.write(within, manner);
        }
        let disk = self.work.disk;
        let folder = disk.real_path(&place.base);
        let top = self
            .work
            .up_to_checkout(&folder)
            .find(|folder| disk.entry(&path::join(folder, ".git")).is_some());
        let root = || {
            self.work
                .scene
                .roots()
                .map(|root| disk.real_path(root))
                .find(|root| path::below(root, &folder).is_some())
        };
        let rest =
            if place.patterns.is_empty() { "" } else { within.joined.rsplit('/').next().unwrap_or("") };
        let top = top.map(str::to_owned).or_else(root).map(|top| Target::new(&top, &Text::marked(rest)));
        Objection::strictest([within].into_iter().chain(&top).map(|target| self.write(target, manner)))
    }

    fn transfer(&mut self, destination: &Text, transfer: &Transfer) -> Search<Objection> {
        let disk = self.work.disk;
        let is_folder = !transfer.replaces
            && (destination.ends_with('/')
                || (!destination.is_plural() && self.history.is_folder(destination, self.survey)));
        let mut objections = Vec::new();
        for source in &transfer.sources {
            let place = Place::new(&source.joined);
            let is_as_shown = !transfer.makes_symlinks
                && !place.may_be_anywhere
                && !self.history.is_stale(&disk.real_path(&place.base));
            let mut sources = Vec::new();
            if is_as_shown && let Some(spelled) = &place.spelled {
                for pattern in &place.patterns {
                    sources.extend(self.survey.matches(&place.base, pattern)?);
                }
                sources.extend(disk.entry(spelled).map(|_| spelled.clone()));
            }
            let known = sources.iter().map(|source| (Text::marked(source), true));
            for (source, is_known) in known.chain(sources.is_empty().then(|| (source.joined.clone(), false)))
            {
                self.survey.spend(PATH_COST)?;
                let name = if source.ends_with("/.") || source.ends_with("/..") {
                    "."
                } else {
                    path::base_name(&source)
                };
                let landing = if is_folder { destination.and("/").and(name) } else { destination.clone() };
                objections.push(self.land(&source, is_known, &landing, transfer)?);
            }
        }
        Ok(Objection::strictest(objections))
    }

    /// `is_known` if the disk shows what the source will be.
    fn land(
        &mut self,
        source: &Text,
        is_known: bool,
        landing: &Text,
        transfer: &Transfer,
    ) -> Search<Objection> {
        let (disk, target) = (self.work.disk, Target { joined: landing.clone() });
        let is_tree = disk.entry(source) == Some(Entry::Folder) && !transfer.makes_symlinks;
        let named = self.write(
            &target,
            Manner::sure(if transfer.makes_symlinks { Touch::Entry } else { Touch::Content }),
        );
        let created = landing
            .literal()
            .is_none_or(|_| landing.is_plural())
            .then(|| self.write(&target, Manner::unsure(Touch::Creation)));
        let below = match landing.literal() {
            _ if transfer.makes_symlinks || named.is_some() => None,
            Some(_) if is_known && !is_tree => None,
            Some(landing) if is_known => self.merge(source, &disk.real_path(landing))?,
            _ => self.write(&target, Manner::unsure(Touch::Tree)),
        };
        let backup = transfer
            .backup_suffix
            .as_ref()
            .map(|suffix| self.write(&Target { joined: landing.and(suffix) }, Manner::sure(Touch::Tree)));
        let at = disk.entry_path(&Place::new(landing).base);
        // A copy of a link that is not there yet is one too.
        let led_to = self.history.through_links(source, Touch::Content, self.survey).into_iter().skip(1);
        if transfer.makes_symlinks {
            let to = Target::new(path::parent(&at), source).joined;
            let is_one = Place::new(landing).patterns.is_empty();
            self.history.add_alias(at, if is_one { to } else { crate::call::Hole::Any.into() }, true);
        } else {
            led_to.for_each(|to| self.history.add_alias(at.clone(), to, true));
            if is_tree {
                self.history.add_folder(at.clone());
            }
            if is_tree || disk.entry_path(source) != disk.real_path(source) {
                self.history.add_alias(at, source.clone(), false);
            }
        }
        self.remember(landing);
        Ok(Objection::strictest([named, created.flatten(), below, backup.flatten()]))
    }

    /// Copying one folder onto another writes only what the first holds.
    fn merge(&self, source: &str, landing: &str) -> Search<Objection> {
        let mut waiting = vec![(source.to_owned(), landing.to_owned())];
        while let Some((source, landing)) = waiting.pop() {
            if self.work.disk.entry(&landing) != Some(Entry::Folder) {
                match self.at(&landing, Some(Kind::Folder), Manner::sure(Touch::Tree))? {
                    None => continue,
                    objection => return Ok(objection),
                }
            }
            for (name, kind) in self.survey.names(&source)? {
                self.survey.spend(PATH_COST)?;
                let inner = path::join(&landing, &name);
                if let Some(objection) = self.at_named(&inner, Manner::sure(Touch::Content))? {
                    return Ok(Some(objection));
                }
                waiting.extend(
                    (kind == Kind::Folder)
                        .then(|| (path::join(&source, &name), self.work.disk.real_path(&inner))),
                );
            }
        }
        Ok(None)
    }

    fn patch(&mut self, folder: &Target, file: &Target, strip: Strip) -> Option<Objection> {
        let disk = self.work.disk;
        let file = file.joined.literal().filter(|file| !self.history.is_stale(&disk.real_path(file)));
        let names = file.and_then(|file| diff::paths(&disk.text(file, LARGEST_PATCH)?, strip));
        let Some(names) = names.filter(|names| self.survey.spend(names.len() * PATH_COST).is_ok()) else {
            self.remember(&folder.joined);
            return self.write(&Target { joined: folder.joined.and("/.") }, Manner::unsure(Touch::Tree));
        };
        let targets: Vec<Target> =
            names.iter().map(|name| Target::new(&folder.joined, &Text::from(name.as_str()))).collect();
        let objection = Objection::strictest(
            targets.iter().map(|target| self.write(target, Manner::sure(Touch::Content))),
        );
        targets.iter().for_each(|target| self.remember(&target.joined));
        objection
    }

    /// The folders on the way to a writable path may be made.
    fn make_folder(&mut self, folder: &Target) -> Option<Objection> {
        let place = Place::new(&folder.joined);
        let Some(real) = place
            .spelled
            .filter(|_| place.patterns.is_empty() && !place.may_be_anywhere)
            .map(|path| self.work.disk.real_path(&path))
        else {
            return self.write(folder, Manner::sure(Touch::Creation));
        };
        let is_on_the_way = self.is_limited()
            && self.permitted().leads_to_writable(&real)
            && !self.protected().is_read_only(&real);
        self.history.add_folder(real.clone());
        if is_on_the_way {
            return None;
        }
        // A glob such as `*.md` lets files be made, and no folders.
        let is_refused = self.is_limited()
            && !(self.has_scratch() && self.permitted().is_scratch(&real, false))
            && !self.permitted().takes_folder(&real);
        self.write(folder, Manner::sure(Touch::Content))
            .or(is_refused.then(|| Objection::new(Decision::Deny, Rule::Write)))
    }

    /// What changes in a repository or a package tree is never one writable file.
    fn change_in(&self, folder: Option<&Target>) -> Option<Objection> {
        let refusal = || self.is_limited().then(|| Objection::new(Decision::Deny, Rule::Write));
        let Some(folder) = folder else { return refusal() };
        let disk = self.work.disk;
        Objection::strictest(
            self.history.through_links(&folder.joined, Touch::Content, self.survey).iter().map(|folder| {
                let place = Place::new(folder);
                let real = disk.real_path(&place.base);
                if !place.base.is_empty() && self.protected().is_read_only(&real) {
                    return Some(Objection::new(Decision::Deny, Rule::ReadOnlyPath));
                }
                if !self.is_limited() || !self.has_scratch() || place.may_be_anywhere {
                    return refusal();
                }
                // A linked worktree keeps its refs in the repository that it came from.
                let link = self
                    .work
                    .up_to_checkout(&real)
                    .find_map(|top| Some((top, disk.text(&path::join(top, ".git"), 4096)?)));
                let repository = link.and_then(|(top, text)| {
                    Some(disk.real_path(&path::join(top, text.strip_prefix("gitdir:")?.trim())))
                });
                let is_scratch = [&real]
                    .into_iter()
                    .chain(&repository)
                    .all(|path| self.permitted().is_scratch(path, false));
                if is_scratch {
                    self.write(&Target { joined: folder.clone() }, Manner::sure(Touch::Content))
                } else {
                    refusal()
                }
            }),
        )
    }
}
