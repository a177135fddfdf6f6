//! The read rule: outside the project, and among hidden or ignored files, only source is opened.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use ignore::WalkBuilder;

use crate::environment::{Folders, expand_tilde};
use crate::language::Language;
use crate::terminal::printable_path;

/// Where a command was typed. Both paths are real ones, so that a link cannot lead around the rule.
pub struct Scope {
    cwd: PathBuf,
    project: PathBuf,
}

impl Scope {
    pub fn new(cwd: &Path, project: &Path) -> Self {
        let real = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let (cwd, project) = (real(cwd), real(project));
        // The host keeps its worktrees in a hidden folder, but each is a project to the agent inside it.
        let worktrees = project.join(".claude").join("worktrees");
        let worktree = cwd.ancestors().find(|folder| folder.parent() == Some(&worktrees));
        Self { project: worktree.map_or(project, Path::to_owned), cwd }
    }

    pub(super) fn cwd(&self) -> &Path {
        &self.cwd
    }

    /// The real path of an operand.
    pub(super) fn resolve(&self, typed: &Path) -> Result<PathBuf> {
        let expanded = match typed.to_str().filter(|_| typed.starts_with("~")) {
            Some(text) => expand_tilde(text, Folders::find().home.as_deref()),
            None => typed.to_owned(),
        };
        fs::canonicalize(self.cwd.join(expanded)).with_context(|| printable_path(typed))
    }

    /// The real path of a file that may be opened.
    pub(super) fn readable_file(&self, typed: &Path) -> Result<PathBuf> {
        let real = self.resolve(typed)?;
        if !real.is_file() {
            bail!("{}: not a regular file", printable_path(typed));
        }
        if language_of(&real).is_none() && !self.is_in_plain_view(&real) {
            bail!(
                "{}: outside the project, hidden or ignored, and not source; use the host's own read tool",
                printable_path(typed)
            );
        }
        Ok(real)
    }

    pub(super) fn is_project(&self, real: &Path) -> bool {
        real == self.project
    }

    pub(super) fn contains(&self, real: &Path) -> bool {
        real.starts_with(&self.project)
    }

    /// Whether a real path is in the project, and neither hidden nor ignored.
    pub(super) fn is_in_plain_view(&self, real: &Path) -> bool {
        let Ok(inside) = real.strip_prefix(&self.project) else { return false };
        let is_ignored = || {
            let mut matchers = walker(&self.project).build_matchers();
            matchers.iter_mut().any(|matcher| matcher.matched(inside, real.is_dir()).is_ignore())
        };
        inside.as_os_str().is_empty() || !(inside.iter().any(is_hidden) || is_ignored())
    }

    /// A real path as the agent would type it.
    pub(super) fn short<'a>(&self, real: &'a Path) -> &'a Path {
        real.strip_prefix(&self.cwd).unwrap_or(real)
    }

    pub(super) fn label(&self, real: &Path) -> String {
        printable_path(self.short(real))
    }
}

/// A walk that honours ignore files, also in a project that is not a checkout.
pub(super) fn walker(root: &Path) -> WalkBuilder {
    let mut builder = WalkBuilder::new(root);
    builder.require_git(root.ancestors().any(|folder| folder.join(".git").exists()));
    builder
}

pub(super) fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

pub(super) fn language_of(path: &Path) -> Option<Language> {
    Language::of_path(&path.file_name()?.to_string_lossy())
}
