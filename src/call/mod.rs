//! The vocabulary that every layer shares: a call, its effects, and the paths they name.

pub mod diff;
mod effect;
pub mod path;
mod quote;
mod reach;
mod text;
mod tool;
mod worktree;

pub use effect::{Build, Doubt, Effect, Query, ReadKind, Reading, Segment, Steering, Target, Window};
pub use quote::quote;
pub use reach::{Mishap, Premise, Selection, Touch, Transfer};
pub use text::{Hole, Text};
pub use tool::{GlobCall, GrepCall, Report};
pub use worktree::inside_worktree;

/// One tool call, whichever host made it.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// The tool's name as the host spells it.
    pub tool: String,
    /// The names that mean this tool on every host, such as `bash` and `edit`.
    pub aliases: &'static [&'static str],
    pub action: Action,
}

impl Call {
    pub fn shell(tool: &str, command: String) -> Self {
        Self { tool: tool.to_owned(), aliases: &["bash"], action: Action::Shell { command, folder: None } }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Bash text, run in `folder` if the tool names one.
    Shell {
        command: String,
        folder: Option<String>,
    },
    /// Text for a shell that is not Bash, which is never parsed.
    ForeignShell {
        command: String,
    },
    Grep(Box<GrepCall>),
    Glob(GlobCall),
    Read {
        path: String,
        windowed: bool,
        /// The line to start at, counting from 1.
        first: usize,
    },
    Write {
        paths: Vec<String>,
    },
    /// Changes something that has no one path, such as a worktree or a schedule.
    Change,
    /// Queues a prompt that will arrive as if the user had typed it.
    Prompt {
        text: String,
    },
    Network,
    /// A tool of an MCP server. `name` is without the server's prefix.
    Mcp {
        name: String,
        command: Option<String>,
    },
    /// Has the host load a file or script, which may make it do more than the call shows.
    Delegate(Delegation),
    /// Bash commands that the host runs as it loads a skill. The agent did not write them.
    Inline {
        commands: Vec<String>,
    },
    /// A tool of the host's own that its profile does not list.
    Unknown,
    /// Changes nothing of the user's: a question, a to-do list, a read.
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Delegation {
    Skill(String),
    /// A subagent of this kind, or of the usual one.
    Agent(Option<String>),
    /// A saved workflow, by its name.
    Workflow(String),
    Script(String),
    ScriptFile(String),
}

impl Action {
    pub fn may_change_anything(&self) -> bool {
        !matches!(self, Self::Grep { .. } | Self::Glob { .. } | Self::Read { .. } | Self::Other)
    }

    /// The text that this hands to a shell.
    pub fn command(&self) -> Option<&str> {
        match self {
            Self::Shell { command, .. }
            | Self::ForeignShell { command }
            | Self::Mcp { command: Some(command), .. } => Some(command),
            Self::Inline { commands } => commands.first().map(String::as_str),
            _ => None,
        }
    }
}

/// Where a call runs. Paths are absolute and normalized.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub cwd: String,
    pub project: String,
    /// The checkout around `cwd`, where that is not the project.
    pub checkout: Option<String>,
    pub home: Option<String>,
    pub temp: String,
    /// The path of this program.
    pub executable: String,
    /// The word that starts it in the agent's shell.
    pub own_command: String,
}

impl Scene {
    /// The folders that count as the project, the nearest first.
    pub fn roots(&self) -> impl Iterator<Item = &str> {
        self.checkout.as_deref().into_iter().chain([self.project.as_str()])
    }
}

/// The files that a patch in Codex's `apply_patch` format adds, changes, moves or deletes.
pub fn patched_paths(patch: &str) -> Vec<String> {
    const HEADERS: [&str; 4] = ["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];
    let path_in = |line: &str| {
        HEADERS.iter().find_map(|header| line.trim().strip_prefix(header).map(|path| path.trim().to_owned()))
    };
    patch.lines().filter_map(path_in).collect()
}

/// What follows `/aowl-mode` (or a plugin's `/plugin:aowl-mode`) in a prompt that starts with it.
pub fn slash_arguments(prompt: &str) -> Option<&str> {
    let typed = prompt.trim_start().strip_prefix('/')?;
    let (command, arguments) = typed.split_once(char::is_whitespace).unwrap_or((typed, ""));
    command.rsplit(':').next()?.eq_ignore_ascii_case("aowl-mode").then(|| arguments.trim())
}
