//! The user's and the project's config, resolved to settings.

mod apply;
mod bounds;
pub mod edit;
mod file;
mod keys;
mod layer;
mod losses;
mod modes;
mod salvage;

use std::path::{Path, PathBuf};

pub use apply::HOW_TO_TRUST;
pub use file::{File, Revision, Standing};
pub use layer::INSTALLED;
pub use modes::Modes;

use crate::advice::Toolset;
use crate::effects::Wrapper;
use crate::environment::{Folders, PROJECT_FOLDER};
use crate::policy::Mode;
use crate::policy::lock::{Level, Rules};

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub toolset: Toolset,
    pub lock: Rules,
    /// Set where a project has changed `lock`: the same without what the project loosened.
    strict_lock: Option<Rules>,
    pub wrappers: Vec<Wrapper>,
    pub read_only: Vec<String>,
    pub modes: Modes,
    /// The mode that a new session starts in, if not `build`.
    pub active_mode: Option<String>,
    /// The modes that `active_mode` has taken the place of. Their limits hold in it too.
    pub floors: Vec<String>,
    pub verify: Option<String>,
    pub trusts_project: bool,
    pub files: Vec<File>,
    pub revisions: Vec<Revision>,
    toolsets: Vec<Toolset>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Owner {
    User,
    Project,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Care {
    /// For a tool call: a file that is as it was last time is compared with nothing.
    Quick,
    /// Also finds a damaged copy, a deleted file, and changes that the user has not been told of.
    Thorough,
}

/// Where the files are, and how closely to look at them.
pub struct Site<'a> {
    pub folders: &'a Folders,
    pub project: &'a Path,
    pub care: Care,
}

impl Site<'_> {
    fn config_folder(&self, owner: Owner) -> Option<PathBuf> {
        match owner {
            Owner::User => self.folders.config.clone(),
            Owner::Project => Some(self.project.join(PROJECT_FOLDER)),
        }
    }
}

impl Settings {
    pub fn starting_mode(&self) -> Mode {
        self.modes.resolve_above(self.active_mode.as_deref().unwrap_or(Mode::DEFAULT), &self.floors)
    }

    /// `guided` is advice, which a project may tune either way. `strict` is a limit that the user has set.
    pub fn lock_at(&self, level: Level) -> &Rules {
        self.strict_lock.as_ref().filter(|_| level == Level::Strict).unwrap_or(&self.lock)
    }
}
