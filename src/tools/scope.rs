//! The read rule. Nothing is opened that the host's rules forbid, or that lies outside the project and
//! the folders that the host opens. Of hidden and ignored files that git does not track, only source is.

use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use super::traversal::{is_in_view, is_worktree_of};
use crate::call::inside_worktree;
use crate::call::path::slashed;
use crate::environment::{Folders, expand_tilde};
use crate::host::ReadRules;
use crate::language::Language;
use crate::terminal::printable_path;

/// Where a command was typed. Its paths are real ones, so that a link cannot lead around the rule.
pub struct Scope {
    cwd: PathBuf,
    project: PathBuf,
    home: Option<PathBuf>,
    rules: ReadRules,
}

/// Why a path is not read.
#[derive(Debug)]
pub enum Refusal {
    Forbidden,
    Outside,
    OutOfView,
    NotRegular,
    Missing(io::Error),
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Forbidden => "left out, as the user's read rules forbid it",
            Self::Outside => {
                "outside the project and the folders that the user has opened; use the host's own tools"
            }
            Self::OutOfView => "hidden or ignored, and not source; use the host's own read tool",
            Self::NotRegular => "not a regular file",
            Self::Missing(error) => return error.fmt(out),
        })
    }
}

/// A file or folder that the host lets the agent read.
pub struct Place {
    /// Absolute, with any links still in it.
    pub named: PathBuf,
    pub real: PathBuf,
    pub is_folder: bool,
}

impl Scope {
    pub fn new(cwd: &Path, project: &Path) -> Self {
        let real = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let (cwd, project) = (real(cwd), real(project));
        // Each worktree of the project is a project to the agent inside it, wherever it is kept.
        let is_worktree = |folder: &&Path| {
            let is_linked = || folder.join(".git").is_file() && is_worktree_of(folder, &project);
            let inside = folder.strip_prefix(&project).unwrap_or(folder).to_string_lossy();
            inside_worktree(&slashed(&inside)) == Some("") || is_linked()
        };
        let worktree = cwd.ancestors().take_while(|folder| !project.starts_with(folder)).find(is_worktree);
        let project = worktree.map_or(project.clone(), Path::to_owned);
        Self { project, cwd, home: Folders::find().home, rules: ReadRules::default() }
    }

    pub fn under(self, rules: ReadRules) -> Self {
        Self { rules, ..self }
    }

    pub fn cwd(&self) -> &Path {
        &self.cwd
    }

    pub fn project(&self) -> &Path {
        &self.project
    }

    pub fn rules(&self) -> &ReadRules {
        &self.rules
    }

    pub(super) fn contains(&self, real: &Path) -> bool {
        real.starts_with(&self.project)
    }

    /// The nearest git checkout at or above a real path. A home folder under version control is none.
    pub fn checkout_around<'a>(&self, real: &'a Path) -> Option<&'a Path> {
        let is_below_home = |folder: &&Path| Some(*folder) != self.home.as_deref() || *folder == real;
        real.ancestors().take_while(is_below_home).find(|folder| folder.join(".git").exists())
    }

    /// Where a path leads from the current folder, if the host lets the agent read there.
    pub fn place(&self, typed: &Path) -> Result<Place, Refusal> {
        let joined = self.cwd.join(typed);
        let named = PathBuf::from(crate::call::path::normalize(&slashed(&joined.to_string_lossy())));
        let (real, is_folder) = (fs::canonicalize(&joined), joined.is_dir());
        let known = real.as_deref().unwrap_or(&named);
        if self.rules.forbids(&named, is_folder) || self.rules.forbids(known, is_folder) {
            return Err(Refusal::Forbidden);
        }
        let nearest =
            || named.ancestors().find_map(|folder| fs::canonicalize(folder).ok()).unwrap_or_default();
        let is_inside = self.contains(known) || (real.is_err() && self.contains(&nearest()));
        if !is_inside && !self.rules.opens(known, is_folder) {
            return Err(Refusal::Outside);
        }
        let real = real.map_err(Refusal::Missing)?;
        Ok(Place { real, named, is_folder })
    }

    /// Whether a file at a [`Place`] may be opened.
    pub fn check_file(&self, real: &Path) -> Result<(), Refusal> {
        if !real.is_file() {
            return Err(Refusal::NotRegular);
        }
        if language_of(real).is_some() || is_in_view(self, real) { Ok(()) } else { Err(Refusal::OutOfView) }
    }

    /// The place of a built-in command's operand, which may start with a `~` that no shell has expanded.
    pub(super) fn operand(&self, typed: &Path) -> Result<Place, Refusal> {
        self.place(&typed.to_str().map_or(typed.to_owned(), |text| expand_tilde(text, self.home.as_deref())))
    }

    /// The real path of an operand.
    pub(super) fn resolve(&self, typed: &Path) -> anyhow::Result<PathBuf> {
        self.operand(typed).map(|place| place.real).map_err(|refusal| refusal.about(typed))
    }

    /// The real path of a file that may be opened.
    pub(super) fn readable_file(&self, typed: &Path) -> anyhow::Result<PathBuf> {
        let real = self.resolve(typed)?;
        self.check_file(&real).map_err(|refusal| refusal.about(typed))?;
        Ok(real)
    }

    /// A real path from the project's root.
    pub(super) fn inside<'a>(&self, real: &'a Path) -> &'a Path {
        real.strip_prefix(&self.project).unwrap_or_else(|_| self.short(real))
    }

    /// A real path as the agent would type it.
    pub(super) fn short<'a>(&self, real: &'a Path) -> &'a Path {
        real.strip_prefix(&self.cwd).unwrap_or(real)
    }

    pub fn label(&self, real: &Path) -> String {
        printable_path(self.short(real))
    }
}

impl Refusal {
    pub(super) fn about(&self, typed: &Path) -> anyhow::Error {
        anyhow::anyhow!("{}: {self}", printable_path(typed))
    }
}

pub(super) fn language_of(path: &Path) -> Option<Language> {
    Language::of_path(&path.file_name()?.to_string_lossy())
}
