//! What only the disk can settle about a call: which files a write reaches, and whether a step can fail.

use super::Target;

/// Some of the paths that match a pattern. Which of them are written is only known as the command runs.
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    pub within: Target,
    pub touch: Touch,
    /// If any, the only suffixes that are written, with spaces between them.
    pub suffixes: &'static str,
    /// Globs of the paths that are left out, from the last folder of `within` that has no wildcard.
    pub spared: Vec<String>,
    /// Whether the program keeps out of `.git` and the folders of installed packages and builds.
    pub skips_caches: bool,
    /// Whether it stands for the whole checkout around `within`, as for `git reset --hard`.
    pub spans_checkout: bool,
}

impl Selection {
    pub fn new(within: Target, touch: Touch) -> Self {
        Self { within, touch, suffixes: "", spared: Vec::new(), skips_caches: false, spans_checkout: false }
    }
}

/// What a write does to a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    /// Changes the file, or the one that it links to.
    Content,
    /// Removes the file or the link itself.
    Entry,
    /// The same for all that is below it too.
    Tree,
    /// Makes a file, whose name need not be on the disk yet.
    Creation,
}

/// Files that go to a destination: into it if it is a folder, or else in its place.
#[derive(Clone, Debug, PartialEq)]
pub struct Transfer {
    /// For symbolic links, these are the links' texts, which may be relative.
    pub sources: Vec<Target>,
    pub makes_symlinks: bool,
    /// Whether the destination is replaced even if it is a folder: `cp -T`.
    pub replaces: bool,
    /// What is added to the name of a file that is in the way, to keep it.
    pub backup_suffix: Option<super::Text>,
}

/// A state of the disk in which `cd` or `mkdir` fails, and the script goes on in another folder.
#[derive(Clone, Debug, PartialEq)]
pub enum Mishap {
    NoFolder(Target),
    NoEntry(Target),
    Unmakable(Target),
    Taken(Target),
}

/// What must hold of a path for a command to only read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Premise {
    /// The file is there, so opening it does not create it.
    Exists,
    /// The folder has no Python module with one of these names, which would run in place of the real one.
    NoModule(&'static str),
    /// No file of this name, in the folder or above it in the checkout, has one of these words. With no
    /// words, there is no such file.
    NoSetting { file: &'static str, words: &'static str },
    /// Cargo has no reason to write its lock file.
    CurrentLock,
}
