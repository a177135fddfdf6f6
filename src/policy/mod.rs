//! Effects and settings to a decision that names its rule. Nothing here reads an option or the clock,
//! and the disk only through [`Disk`].

mod bounds;
mod changes;
mod history;
mod layout;
pub mod lock;
mod mode;
mod patterns;
mod place;
mod premises;
mod survey;
pub mod work;
mod writes;

pub use layout::Layout;
pub use mode::{Mode, Policy, Shell, Writes};
pub use patterns::{Globs, Regexes};
pub use writes::{Access, Landmarks};

use std::time::SystemTime;

use crate::call::{Effect, ReadKind, path};

/// The strictest decision wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Decision {
    Ask,
    Deny,
}

/// Why a call does not simply pass.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub decision: Decision,
    pub rule: Rule,
    /// The index of the deciding segment, and its deciding effect.
    pub segment: Option<usize>,
    pub effect: Option<Effect>,
}

impl Finding {
    /// Whether the mode only failed to prove the call harmless. Nothing in it is then known to break a limit.
    pub fn is_unproved(&self) -> bool {
        matches!(self.rule, Rule::Unprovable | Rule::MayWrite)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// The host's own search or walk tool.
    Tool(ReadKind),
    Source(ReadKind),
    Sweep(ReadKind),
    Compiler,
    WholeFile,
    Strict,
    DeniedTool,
    Write,
    ReadOnlyPath,
    /// A known writer may reach a read-only path.
    MayWrite,
    /// It would run input that the hook never sees.
    UnseenInput,
    NoShell,
    Unprovable,
    UnlistedCommand,
    Network,
    UnknownTool,
    Loosening,
}

impl Rule {
    /// The ledger stores these, so they never change.
    pub fn id(self) -> &'static str {
        match self {
            Self::Tool(_) => "lock.tool",
            Self::Source(_) => "lock.source",
            Self::Sweep(_) => "lock.sweep",
            Self::Compiler => "lock.compiler",
            Self::WholeFile => "lock.whole-file",
            Self::Strict => "lock.strict",
            Self::DeniedTool => "mode.denied-tool",
            Self::Write => "mode.write",
            Self::ReadOnlyPath => "mode.read-only-path",
            Self::MayWrite => "mode.may-write",
            Self::UnseenInput => "mode.unseen-input",
            Self::NoShell => "mode.no-shell",
            Self::Unprovable => "mode.unprovable",
            Self::UnlistedCommand => "mode.unlisted-command",
            Self::Network => "mode.network",
            Self::UnknownTool => "mode.unknown-tool",
            Self::Loosening => "mode.loosening",
        }
    }

    pub fn kind(self) -> &'static str {
        match self {
            Self::Tool(kind) | Self::Source(kind) | Self::Sweep(kind) => kind.name(),
            Self::Compiler => "compiler",
            Self::WholeFile => "read",
            Self::Strict => "shell",
            _ => "mode",
        }
    }

    pub fn is_lock(self) -> bool {
        self.kind() != "mode"
    }
}

/// What is at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Folder,
    File { bytes: u64 },
}

/// What a name in a folder is, without following it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Folder,
    File,
    Link,
}

/// The few questions that a policy may ask of the disk.
pub trait Disk {
    fn entry(&self, path: &str) -> Option<Entry>;

    /// The path after `..` and symlinks, whether or not it exists.
    fn real_path(&self, path: &str) -> String {
        path::normalize(path)
    }

    /// The same, but a link at its end is not followed.
    fn entry_path(&self, path: &str) -> String {
        self.real_path(path)
    }

    /// What a folder holds. `None` if that is more than `most` names, or if the disk is too slow.
    fn names(&self, _folder: &str, _most: usize) -> Option<Vec<(String, Kind)>> {
        Some(Vec::new())
    }

    /// The text of a plain file of at most this size.
    fn text(&self, _path: &str, _most_bytes: u64) -> Option<String> {
        None
    }

    fn modified(&self, _path: &str) -> Option<SystemTime> {
        None
    }

    /// Whether names in this folder are the same in either letter case.
    fn ignores_case(&self, _folder: &str) -> bool {
        false
    }

    /// Whether a name in this folder starts with `-`.
    fn has_option_like_name(&self, _folder: &str) -> bool {
        false
    }
}
