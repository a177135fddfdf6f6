//! The paths that a mode protects and those that it permits, as real paths that compare as the disk's do.

use std::borrow::Cow;

use super::patterns::Rooted;
use super::work::Work;
use super::{Disk, Globs, Policy, Writes};
use crate::call::path;

/// Where the disk ignores case, both sides of each comparison are in lower case.
#[derive(Clone, Copy)]
pub struct Spelling {
    ignores_case: bool,
}

impl Spelling {
    pub fn of<'p>(self, path: &'p str) -> Cow<'p, str> {
        if self.ignores_case { path.to_lowercase().into() } else { path.into() }
    }
}

fn is_in(folder: &str, path: &str) -> bool {
    path::below(folder, path).is_some()
}

impl Work<'_> {
    /// A path from the config, in each root. Only the root's own symlinks are followed, so that a
    /// writable folder cannot be a link to one that is not.
    fn locate(&self, path: &str) -> Vec<String> {
        let below = |root: &str, path: &str| {
            // Only the spelling of each name is taken from the disk.
            let step = |folder: String, name: &str| {
                let stored = (!name.is_ascii()).then(|| self.disk.entry_path(&path::join(&folder, name)));
                path::join(&folder, stored.as_deref().map_or(name, path::base_name))
            };
            path::normalize(&path::components(path).fold(self.disk.real_path(root), step))
        };
        match (path.strip_prefix("~/"), &self.scene.home) {
            (Some(rest), Some(home)) => vec![below(home, rest)],
            _ if path::is_absolute(path) => vec![self.disk.real_path(path)],
            _ => self.scene.roots().map(|root| below(root, path)).collect(),
        }
    }

    fn rooted(&self, globs: &Globs, spelling: Spelling, follows_links: bool) -> Vec<Rooted> {
        let mut rooted = Vec::new();
        for (folder, wild) in globs.parts() {
            for folder in self.locate(folder) {
                let real = follows_links.then(|| self.disk.real_path(&folder)).filter(|real| *real != folder);
                rooted.extend(
                    real.into_iter()
                        .chain([folder])
                        .map(|folder| Rooted::new(&spelling.of(&folder), &spelling.of(wild))),
                );
            }
        }
        rooted
    }
}

/// What no mode lets the agent write unasked: read-only paths, and this program's own controls.
pub struct Protected<'a> {
    disk: &'a dyn Disk,
    pub spelling: Spelling,
    globs: Vec<Rooted>,
    /// The session's own paths, and whether each is read-only.
    marks: Vec<(String, bool)>,
    pub controls: Vec<String>,
}

impl<'a> Protected<'a> {
    pub fn new(work: &Work<'a>, project_ignores_case: bool) -> Self {
        let (disk, landmarks) = (work.disk, work.landmarks);
        let ignores_case =
            project_ignores_case || work.scene.home.as_ref().is_some_and(|home| disk.ignores_case(home));
        let spelling = Spelling { ignores_case };
        let real = |path: &str| spelling.of(&disk.real_path(path)).into_owned();
        let controls = landmarks
            .controls
            .iter()
            .flat_map(|(folder, names)| names.iter().map(|name| real(&path::join(folder, name))));
        // A state folder that holds the project would make every write one to ask about, so it is left out.
        let project = real(&work.scene.project);
        Self {
            controls: controls.filter(|control| !is_in(control, &project)).collect(),
            globs: work.rooted(&landmarks.read_only, spelling, true),
            marks: landmarks.access.iter().map(|access| (real(&access.path), access.is_read_only)).collect(),
            disk,
            spelling,
        }
    }

    pub fn is_control(&self, path: &str) -> bool {
        let path = self.spelling.of(path);
        self.controls.iter().any(|control| is_in(control, &path))
    }

    pub fn controls_in(&self, folder: &str) -> impl Iterator<Item = &String> {
        let folder = self.spelling.of(folder).into_owned();
        self.controls.iter().filter(move |control| is_in(&folder, control))
    }

    pub fn is_read_only(&self, path: &str) -> bool {
        let path = self.spelling.of(path);
        let innermost =
            self.marks.iter().filter(|(mark, _)| is_in(mark, &path)).max_by_key(|(mark, _)| mark.len());
        let is_matched = |path: &str| self.globs.iter().any(|glob| glob.covers(path));
        innermost.map_or_else(
            || is_matched(&path) || self.respelled(&path).any(|path| is_matched(&path)),
            |mark| mark.1,
        )
    }

    /// The path with a name of a glob's in place of one of its own, where the disk takes the two for one.
    fn respelled<'s>(&'s self, path: &'s str) -> impl Iterator<Item = String> + 's {
        let accented = path::ancestors(path).filter(|entry| !path::base_name(entry).is_ascii());
        accented.flat_map(move |entry| {
            let names = self.globs.iter().flat_map(Rooted::names).filter(|name| !name.is_ascii());
            let others = names.map(move |name| path::join(path::parent(entry), name));
            let same = others.filter(move |other| self.spelling.of(&self.disk.entry_path(other)) == entry);
            same.map(move |other| other + &path[entry.len()..])
        })
    }

    /// The paths that are read-only with all that is below them, whether or not they are there.
    pub fn whole_paths(&self) -> impl Iterator<Item = &str> {
        let marked = self.marks.iter().filter(|mark| mark.1).map(|mark| mark.0.as_str());
        self.globs
            .iter()
            .filter_map(Rooted::whole_folder)
            .filter(|folder| self.is_read_only(folder))
            .chain(marked)
    }

    /// Whether anything below this folder could be read-only.
    pub fn may_be_in(&self, folder: &str) -> bool {
        let folder = self.spelling.of(folder);
        self.globs.iter().any(|glob| glob.may_match_below(&folder))
            || self
                .marks
                .iter()
                .any(|(mark, is_read_only)| *is_read_only && (is_in(mark, &folder) || is_in(&folder, mark)))
    }
}

/// Where a mode that limits writes lets them go.
pub struct Permitted {
    pub spelling: Spelling,
    plan_files: Vec<String>,
    host_plans: Option<String>,
    globs: Vec<Rooted>,
    /// Each temp folder, and the folders that must be kept clear of in it: the project and the home.
    pub temps: Vec<(String, Vec<String>)>,
}

impl Permitted {
    pub fn new(work: &Work, policy: &Policy, ignores_case: bool) -> Self {
        let spelling = Spelling { ignores_case };
        let real = |path: &str| spelling.of(&work.disk.real_path(path)).into_owned();
        let has_plans = policy.writes == Writes::Plan;
        let plan_files =
            work.landmarks.plan_file.iter().filter(|_| has_plans).flat_map(|file| work.locate(file));
        let kept_clear = |temp: String| {
            let home =
                work.scene.home.as_deref().map(real).filter(|home| *home != temp && is_in(&temp, home));
            let folders = work.scene.roots().map(real).chain(home).collect();
            (temp, folders)
        };
        Self {
            plan_files: plan_files.map(|file| spelling.of(&file).into_owned()).collect(),
            host_plans: work.landmarks.host_plans.as_deref().filter(|_| has_plans).map(real),
            globs: policy
                .allowed_write_paths
                .iter()
                .flat_map(|globs| work.rooted(globs, spelling, false))
                .collect(),
            temps: [&work.scene.temp, "/tmp", "/var/tmp"].map(real).map(kept_clear).into(),
            spelling,
        }
    }

    /// With `is_tree`, all that is below the path must be writable too.
    pub fn is_writable(&self, path: &str, is_tree: bool) -> bool {
        let path = &*self.spelling.of(path);
        let is_plan = || {
            self.plan_files.iter().any(|file| file == path)
                || self.host_plans.as_ref().is_some_and(|folder| path.ends_with(".md") && is_in(folder, path))
        };
        (!is_tree && is_plan())
            || self.globs.iter().any(|glob| glob.matches(path) && (!is_tree || glob.takes_trees()))
    }

    /// Whether files may be written in this folder, by a glob that takes folders on its way.
    pub fn takes_folder(&self, folder: &str) -> bool {
        let folder = self.spelling.of(folder);
        self.globs.iter().any(|glob| glob.may_match_below(&folder))
    }

    pub fn is_scratch(&self, path: &str, is_tree: bool) -> bool {
        let path = self.spelling.of(path);
        let is_clear = |folder: &String| !(is_in(folder, &path) || (is_tree && is_in(&path, folder)));
        self.temps.iter().any(|(temp, folders)| is_in(temp, &path) && folders.iter().all(is_clear))
    }

    /// Whether a writable path lies at or below this folder.
    pub fn leads_to_writable(&self, folder: &str) -> bool {
        let folder = self.spelling.of(folder);
        let plan_folders = self.plan_files.iter().map(|file| path::parent(file));
        plan_folders.chain(self.globs.iter().map(Rooted::folder)).any(|writable| is_in(&folder, writable))
    }
}
