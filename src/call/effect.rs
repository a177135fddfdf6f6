//! What a call does, in the terms that policies and advice need.

use super::diff::Strip;
use super::{Mishap, Premise, Selection, Text, Transfer, path};

/// One simple command that the shell would run, or the whole of any other call.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Segment {
    /// The command as it was written.
    pub source: String,
    /// The program and its arguments after expansion. Empty for assignments and bare redirections.
    pub words: Vec<Text>,
    /// The program's name in the table of programs, or the tool's. Never text from the command.
    pub program: &'static str,
    /// Whether another segment starts this one, as `xargs` and `timeout` do.
    pub is_wrapped: bool,
    /// Whether it only repeats an earlier round of a loop.
    pub is_repeat: bool,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Read(Reading),
    Compile(Build),
    Write(Target),
    /// Writes a path and everything below it, as `rm -r` does.
    WriteTree(Target),
    /// Replaces `destination`, or paths in it if it is a folder, as `cp` does.
    WriteInto {
        destination: Target,
        transfer: Transfer,
    },
    WriteSome(Box<Selection>),
    /// Writes the paths that a file of diffs names.
    Patch {
        folder: Target,
        file: Target,
        strip: Strip,
    },
    /// What happens instead, or as well, if one of these things goes wrong.
    Otherwise(Vec<Mishap>, Box<Effect>),
    MakeFolder(Target),
    /// Makes a link, through which a later write may land somewhere else.
    Link,
    /// Changes something that has no one path, such as a git ref or a package, in a folder or elsewhere.
    Change(Option<Target>),
    /// Brings a local copy of something remote up to date, and changes no work: `git fetch`.
    Refresh,
    Network,
    /// Starts a shell or an interpreter that would go on to run whatever is typed at it.
    AwaitsInput,
    /// Asks this program to change a mode or its own wiring.
    Steer(Steering),
    /// One of this program's own commands that only read.
    OwnRead,
    /// Hands the names in this folder to a program that would take `-x` for an option.
    BareNames(Target),
    /// Only reads, provided that this holds of the path.
    Presumes(Premise, Target),
    Opaque(Doubt),
}

impl Effect {
    /// The path that this changes, or the folder in which it changes something.
    pub fn written(&self) -> Option<&Target> {
        match self {
            Self::Write(target)
            | Self::WriteTree(target)
            | Self::WriteInto { destination: target, .. }
            | Self::Patch { folder: target, .. }
            | Self::MakeFolder(target)
            | Self::Change(Some(target)) => Some(target),
            Self::WriteSome(selection) => Some(&selection.within),
            _ => None,
        }
    }
}

/// Why the effects of a segment are not known.
#[derive(Clone, Debug, PartialEq)]
pub enum Doubt {
    Program,
    /// An option that the table does not know.
    Option(String),
    /// The same, or a variable that acts as one, for a program that writes. It may write anywhere.
    Diversion(String),
    /// An option that is known to run another program or a script.
    Helper(String),
    /// A word that is only known once the command runs.
    Word,
    /// A script for sed, awk or a shell that is in a file or runs other programs.
    Script,
    /// A variable that changes what programs run.
    Variable(String),
    /// A variable that programs will see, and that is not known to be harmless.
    Environment(String),
    Syntax,
    /// Input past the named limit.
    Limit(&'static str),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Steering {
    /// Sets a work mode, for the named session or else the caller's.
    Mode { name: Text, session: Option<Text> },
    /// Rewrites the wiring, the config or the state, or may do so.
    Rewire,
}

/// A path that a call names.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    /// The path joined to the folder it was named in; `..` is left for a symlink to decide.
    pub joined: Text,
}

impl Target {
    pub fn new(folder: &str, path: &Text) -> Self {
        let is_rooted = path.starts_with([super::Hole::Words.mark(), super::Hole::Any.mark()]);
        Self { joined: if is_rooted { path.clone() } else { Text::marked(path::join(folder, path)) } }
    }

    /// The likely path, normalized. It is absolute unless it starts with a hole.
    pub fn likely(&self) -> Text {
        let likely = self.joined.likely();
        let normal = path::normalize(&likely);
        // `$x/..` must stay unknown although normalizing drops the hole.
        if path::is_absolute(&likely) || normal.starts_with(|first| super::Hole::of(first).is_some()) {
            Text::marked(normal)
        } else {
            Text::marked(path::join(&Text::from(super::Hole::Any), &normal))
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ReadKind {
    Search,
    #[default]
    Dump,
    Walk,
}

impl ReadKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::Dump => "dump",
            Self::Walk => "walk",
        }
    }
}

/// A search, dump or walk.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    pub kind: ReadKind,
    pub targets: Vec<Target>,
    /// Globs that the files must match (`--include`, `-name`). Excluding globs are left out.
    pub names: Vec<String>,
    /// Whether it goes down into folders, past their first level.
    pub is_recursive: bool,
    /// Whether its text reaches the agent.
    pub is_shown: bool,
    /// Whether a search only lists the files that it would go through: `rg --files`.
    pub lists_names: bool,
    pub query: Option<Query>,
    pub window: Window,
}

/// What a search looks for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    /// Fixed text, or a regex in the syntax of the `regex` crate. `None` if only the shell will know it.
    pub pattern: Option<String>,
    pub is_fixed: bool,
    pub ignores_case: bool,
    pub whole_word: bool,
    pub is_inverted: bool,
    pub context_lines: u32,
}

/// The lines of a file that a dump prints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Window {
    /// All of them, or a choice that is not one run of lines.
    #[default]
    Whole,
    /// From line `first`, counting from 1, to `last` or the end.
    Lines { first: u32, last: Option<u32> },
    /// At most this many, at a place that depends on the file.
    AtMost(u32),
}

impl Window {
    pub fn first(count: u32) -> Self {
        Self::Lines { first: 1, last: Some(count) }
    }

    pub fn line_count(self) -> Option<u32> {
        match self {
            Self::Whole | Self::Lines { last: None, .. } => None,
            Self::Lines { first, last: Some(last) } => Some(last.saturating_sub(first).saturating_add(1)),
            Self::AtMost(count) => Some(count),
        }
    }

    /// What is left when a later filter keeps the window `inner` of these lines.
    pub fn then(self, inner: Self) -> Self {
        match (self, inner) {
            (Self::Whole, only) | (only, Self::Whole) => only,
            (Self::Lines { first, last }, Self::Lines { first: from, last: to }) => {
                let shift = |line: u32| line.saturating_add(first).saturating_sub(1);
                Self::Lines { first: shift(from), last: last.into_iter().chain(to.map(shift)).min() }
            }
            (Self::Lines { first, last: Some(last) }, Self::AtMost(count)) => Self::Lines {
                first: first.max(last.saturating_sub(count).saturating_add(1)),
                last: Some(last),
            },
            _ => self.line_count().into_iter().chain(inner.line_count()).min().map_or(self, Self::AtMost),
        }
    }
}

/// A run of a Nim or Nimony compiler.
#[derive(Clone, Debug, PartialEq)]
pub struct Build {
    pub folder: Target,
    pub file: Option<Text>,
    pub checks_only: bool,
    pub runs: bool,
    pub is_release: bool,
    /// The options that no field above stands for.
    pub other_options: Vec<Text>,
}
