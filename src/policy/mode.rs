//! Work modes as data. Built-in and custom ones are the same type.

use serde::{Deserialize, Serialize};

use super::{Globs, Regexes};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Writes {
    None,
    /// The session's plan file, and the host's own.
    Plan,
    #[default]
    Any,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shell {
    None,
    ReadOnly,
    NoKnownWrites,
    #[default]
    Any,
}

impl Writes {
    pub const NAMES: [(&str, Self); 3] = [("none", Self::None), ("plan", Self::Plan), ("any", Self::Any)];
}

impl Shell {
    pub const NAMES: [(&str, Self); 4] = [
        ("none", Self::None),
        ("read-only", Self::ReadOnly),
        ("no-known-writes", Self::NoKnownWrites),
        ("any", Self::Any),
    ];
}

/// What one layer of config permits. The default permits everything.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Policy {
    pub writes: Writes,
    pub shell: Shell,
    pub denied_tools: Vec<String>,
    /// If set, the only paths that may be written, beside the plan file.
    pub allowed_write_paths: Option<Globs>,
    pub allowed_bash_commands: Option<Regexes>,
    pub denies_network: bool,
    pub read_only_tools: Vec<String>,
}

impl Policy {
    pub fn new(writes: Writes, shell: Shell) -> Self {
        Self { writes, shell, ..Self::default() }
    }

    pub fn built_in(name: &str) -> Option<Self> {
        Mode::BUILT_IN
            .iter()
            .find(|(own, ..)| *own == name)
            .map(|&(_, writes, shell)| Self::new(writes, shell))
    }

    pub fn limits_writes(&self) -> bool {
        self.writes != Writes::Any || self.allowed_write_paths.is_some()
    }

    pub fn limits_shell(&self) -> bool {
        self.shell != Shell::Any
            || self.allowed_bash_commands.is_some()
            || self.allowed_write_paths.is_some()
            || self.denies_network
    }

    fn limits_anything(&self) -> bool {
        self.limits_writes() || self.limits_shell() || !self.denied_tools.is_empty()
    }

    /// Whether this permits nothing that `other` does not. Patterns are compared as text.
    fn is_within(&self, other: &Self) -> bool {
        let paths = |policy: &Self| {
            policy.allowed_write_paths.iter().flat_map(Globs::sources).map(str::to_owned).collect::<Vec<_>>()
        };
        let writes_fit = self.limits_writes()
            && (self.writes != Writes::Plan || other.writes == Writes::Plan)
            && is_subset(&paths(self), &paths(other))
            && is_subset(&self.read_only_tools, &other.read_only_tools)
            && (self.shell != Shell::Any
                || self.allowed_write_paths.is_some()
                || other.allowed_write_paths.is_none());
        let commands_fit = match (&self.allowed_bash_commands, &other.allowed_bash_commands) {
            (Some(own), Some(theirs)) => {
                own.sources().all(|regex| theirs.sources().any(|their| their == regex))
            }
            (_, theirs) => theirs.is_none() || self.shell == Shell::None,
        };
        (writes_fit || !other.limits_writes())
            && commands_fit
            && self.shell <= other.shell
            && self.denies_network >= other.denies_network
            && is_subset(&other.denied_tools, &self.denied_tools)
    }
}

fn is_subset(some: &[String], all: &[String]) -> bool {
    some.iter().all(|one| all.contains(one))
}

/// A resolved work mode. A call must pass every one of its policies.
#[derive(Clone, Debug, PartialEq)]
pub struct Mode {
    pub name: String,
    pub policies: Vec<Policy>,
    pub auto_allow: Vec<String>,
    /// The built-in mode that it stems from and takes its prompt from. `None` if its definition is lost.
    pub base: Option<&'static str>,
}

impl Mode {
    pub const DEFAULT: &str = "build";
    pub const BUILT_IN: [(&str, Writes, Shell); 7] = [
        ("build", Writes::Any, Shell::Any),
        ("ask", Writes::None, Shell::ReadOnly),
        ("plan", Writes::Plan, Shell::ReadOnly),
        ("debug", Writes::None, Shell::NoKnownWrites),
        ("prepare", Writes::Any, Shell::Any),
        ("execute", Writes::Any, Shell::Any),
        ("assess", Writes::None, Shell::NoKnownWrites),
    ];

    /// A name as it is stored: in lower case, and `build` for its other names.
    pub fn canonical(name: &str) -> String {
        let name = name.trim().to_lowercase();
        if matches!(name.as_str(), "work" | "auto") { Self::DEFAULT.to_owned() } else { name }
    }

    /// Whether `name` can name a mode, and so a folder of prompts.
    pub fn is_valid_name(name: &str) -> bool {
        (1..=40).contains(&name.chars().count())
            && name.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter))
    }

    pub fn limits_anything(&self) -> bool {
        self.policies.iter().any(Policy::limits_anything)
    }

    pub fn shell(&self) -> Shell {
        self.policies.iter().map(|policy| policy.shell).min().unwrap_or_default()
    }

    /// Whether switching from `other` to this mode loosens nothing.
    pub fn is_within(&self, other: &Self) -> bool {
        let is_kept =
            |limit: &Policy| !limit.limits_anything() || self.policies.iter().any(|own| own.is_within(limit));
        other.policies.iter().all(is_kept) && is_subset(&self.auto_allow, &other.auto_allow)
    }
}
