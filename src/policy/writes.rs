//! The part of a work mode that is about paths: where a call may write.

use serde::{Deserialize, Serialize};

use super::place::Place;
use super::work::{LOOSENING, Objection, Work, deny_if};
use super::{Entry, Globs, Policy, Rule, Shell, Writes};
use crate::call::{Target, Text, path};

/// The paths that mean something to a work mode.
#[derive(Clone, Debug, Default)]
pub struct Landmarks {
    /// Relative to the project.
    pub plan_file: Option<String>,
    pub host_plans: Option<String>,
    /// This program's state, config and wiring, as folders and the paths in each. A write to one could
    /// loosen the mode.
    pub controls: Vec<(String, Vec<&'static str>)>,
    pub read_only: Globs,
    pub access: Vec<Access>,
}

impl Landmarks {
    pub fn has_read_only_paths(&self) -> bool {
        self.read_only.sources().next().is_some() || self.access.iter().any(|access| access.is_read_only)
    }
}

/// What `/aowl-mode access` said of a path. The innermost mark wins, over the config's too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Access {
    pub path: String,
    pub is_read_only: bool,
}

impl Access {
    pub fn name(&self) -> &'static str {
        if self.is_read_only { "read-only" } else { "writable" }
    }
}

/// One policy's view of the writes of one call.
pub struct Writer<'a> {
    pub work: &'a Work<'a>,
    pub policy: &'a Policy,
    pub in_shell: bool,
}

impl Writer<'_> {
    pub fn write(&self, target: &Target, is_tree: bool) -> Objection {
        let disk = self.work.disk;
        let place =
            if self.in_shell { Place::new(target, is_tree, disk) } else { Place::exact(target, disk) };
        let controls = self.controls();
        if controls.iter().any(|control| place.is_in(control)) {
            return LOOSENING;
        }
        let is_permitted = match self.policy.shell {
            _ if !self.is_limited() => true,
            _ if !self.in_shell => self.is_writable(&place),
            Shell::None | Shell::ReadOnly => place.is_certain && self.is_writable(&place),
            _ => self.is_scratch(&place) || (!place.may_escape && self.is_writable(&place)),
        };
        let holds_control = controls.iter().any(|control| place.touches(control));
        deny_if(self.is_read_only(&place), Rule::ReadOnlyPath)
            .or(deny_if(!is_permitted, Rule::Write))
            .or(LOOSENING.filter(|_| holds_control))
    }

    pub fn write_into(&self, destination: &Target, names: &[Text]) -> Objection {
        let joined = &destination.joined;
        let is_folder =
            || joined.ends_with('/') || self.work.disk.entry(&joined.likely()) == Some(Entry::Folder);
        if names.is_empty() || (names.len() == 1 && !is_folder()) {
            return self.write(destination, true);
        }
        names
            .iter()
            .filter_map(|name| self.write(&Target::new(joined, name), true))
            .max_by_key(|objection| objection.0)
    }

    /// The folders on the way to a writable path may be made.
    pub fn make_folder(&self, folder: &Target) -> Objection {
        let place = Place::new(folder, false, self.work.disk);
        let plan_folders =
            self.plan_files().into_iter().filter_map(|file| Some(file.rsplit_once('/')?.0.to_owned()));
        let allowed = self.policy.allowed_write_paths.iter().flat_map(Globs::folders);
        let mut writable = plan_folders.chain(allowed.flat_map(|folder| self.locate(folder)));
        let is_on_the_way =
            place.is_certain && writable.any(|writable| path::below(&place.path, &writable).is_some());
        if is_on_the_way && !self.is_read_only(&place) { None } else { self.write(folder, false) }
    }

    /// What changes in a repository or a package tree is never one writable file.
    pub fn change(&self, folder: Option<&Target>) -> Objection {
        let place = folder.map(|folder| Place::new(folder, false, self.work.disk));
        let is_scratch =
            self.policy.shell > Shell::ReadOnly && place.as_ref().is_some_and(|place| self.is_scratch(place));
        deny_if(place.is_some_and(|place| self.is_read_only(&place)), Rule::ReadOnlyPath)
            .or(deny_if(self.is_limited() && !is_scratch, Rule::Write))
    }

    /// `shell = "any"` passes everything, unless the mode lists the paths that may be written.
    fn is_limited(&self) -> bool {
        match self.in_shell {
            true => self.policy.shell != Shell::Any || self.policy.allowed_write_paths.is_some(),
            false => self.policy.limits_writes(),
        }
    }

    /// A state folder that holds the project would make every write one to ask about, so it is left out.
    fn controls(&self) -> Vec<String> {
        let folders = self.work.landmarks.controls.iter();
        let paths =
            folders.flat_map(|(folder, names)| names.iter().map(|name| self.real(&path::join(folder, name))));
        let project = self.real(&self.work.scene.project);
        paths.filter(|control| path::below(control, &project).is_none()).collect()
    }

    fn real(&self, path: &str) -> String {
        self.work.disk.real_path(path)
    }

    /// A path from the config, in each root. Only the root's own symlinks are followed, so that a
    /// writable folder cannot be a link to one that is not.
    fn locate(&self, path: &str) -> Vec<String> {
        let below = |root: &str, path: &str| path::normalize(&path::join(&self.real(root), path));
        match (path.strip_prefix("~/"), &self.work.scene.home) {
            (Some(rest), Some(home)) => vec![below(home, rest)],
            _ if path::is_absolute(path) => vec![self.real(path)],
            _ => self.work.scene.roots().map(|root| below(root, path)).collect(),
        }
    }

    fn plan_files(&self) -> Vec<String> {
        let file = self.work.landmarks.plan_file.as_ref().filter(|_| self.policy.writes == Writes::Plan);
        file.map_or(Vec::new(), |file| self.locate(file))
    }

    fn is_writable(&self, place: &Place) -> bool {
        let hosts_plans =
            self.work.landmarks.host_plans.as_ref().filter(|_| self.policy.writes == Writes::Plan);
        let is_allowed = |globs: &Globs| globs.matches(&place.path, |folder| self.locate(folder));
        self.plan_files().contains(&place.path)
            || hosts_plans
                .is_some_and(|folder| place.path.ends_with(".md") && place.is_in(&self.real(folder)))
            || self.policy.allowed_write_paths.as_ref().is_some_and(is_allowed)
    }

    fn is_read_only(&self, place: &Place) -> bool {
        let Landmarks { read_only: globs, access, .. } = self.work.landmarks;
        let real =
            |folder: &str| self.locate(folder).iter().map(|folder| self.real(folder)).collect::<Vec<_>>();
        let marks = access.iter().map(|access| (self.real(&access.path), access.is_read_only));
        // `rm -r .` writes `vendor` without naming it.
        let holds = |folder: &str| !place.is_in(folder) && place.touches(folder);
        let by_config = || {
            path::ancestors(&place.path).any(|path| globs.matches(path, real))
                || globs.folders().flat_map(real).any(|folder| holds(&folder))
        };
        let innermost =
            marks.clone().filter(|(path, _)| place.is_in(path)).max_by_key(|(path, _)| path.len());
        marks.clone().any(|(path, is_read_only)| is_read_only && holds(&path))
            || innermost.map_or_else(by_config, |mark| mark.1)
    }

    /// In the temp folder, and clear of the project and the home folder, which may be there too.
    fn is_scratch(&self, place: &Place) -> bool {
        let scene = self.work.scene;
        let home = scene.home.as_deref().map(|home| self.real(home));
        let is_clear_in = |temp: &String| {
            let home = home.clone().filter(|home| home != temp && path::below(temp, home).is_some());
            !scene.roots().map(|root| self.real(root)).chain(home).any(|folder| place.touches(&folder))
        };
        let temps = [&scene.temp, "/tmp", "/var/tmp"].map(|temp| self.real(temp));
        temps.iter().filter(|temp| place.is_in(temp)).any(is_clear_in)
    }
}
