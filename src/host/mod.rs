//! The agents that run the hook. Each is a [`Profile`]: how to decode its payloads and encode a reply.

mod claude;
mod codex;
mod copilot;
mod copilot_log;
mod delegated;
mod gemini;
pub mod json;
mod lineage;
mod lookup;
mod opencode;
mod payload;
mod pi;
mod reply;
mod rules;
mod tool;
pub mod wiring;

use std::path::{Path, PathBuf};

pub use delegated::{plugins_at_launch, settled};
pub use payload::{Event, LastMessage, Payload, Start};
use reply::{Notices, Wire};
pub use reply::{Permission, Reply};
pub use rules::{Flags, ReadRules};
pub use tool::Tool;
use wiring::Wiring;

use crate::environment;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Host {
    #[default]
    Claude,
    Codex,
    Gemini,
    Copilot,
    Opencode,
    Pi,
    Hoocode,
}

impl Host {
    pub const ALL: [Self; 7] =
        [Self::Claude, Self::Codex, Self::Gemini, Self::Copilot, Self::Opencode, Self::Pi, Self::Hoocode];

    pub fn profile(self) -> &'static Profile {
        match self {
            Self::Claude => &claude::PROFILE,
            Self::Codex => &codex::PROFILE,
            Self::Gemini => &gemini::PROFILE,
            Self::Copilot => &copilot::PROFILE,
            Self::Opencode => &opencode::PROFILE,
            Self::Pi => &pi::PROFILE,
            Self::Hoocode => &pi::HOOCODE,
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|host| host.profile().name.eq_ignore_ascii_case(name))
    }
}

pub struct Profile {
    /// The value of `--host`.
    pub name: &'static str,
    pub title: &'static str,
    /// The host's name for each event that the hook answers.
    pub events: &'static [(&'static str, Moment)],
    pub tools: &'static [(&'static str, Tool)],
    /// The rest of its tools that change nothing of the user's. Any other needs approval in a work mode.
    pub harmless_tools: &'static [&'static str],
    /// A tool's own name, if the host's name for it marks it as an MCP server's.
    pub mcp_tool: fn(&str) -> Option<&str>,
    /// The host's windowed read, as a call template. Without one, the shell does that job.
    pub window_call: Option<&'static str>,
    /// Whether the model sees MCP tools by name only until it loads them.
    pub defers_tools: bool,
    /// Whether the hook can have the user asked about a call.
    pub can_ask: bool,
    /// Whether an `allow` skips the host's prompt, and does no more than that.
    pub can_allow: bool,
    /// Whether the agent can type at a running command without the hook seeing it.
    pub hides_typed_input: bool,
    /// Whether context for the model reaches it from before a tool call that passes.
    pub takes_context_before_tools: bool,
    /// Whether it does from the start of a session that follows `/clear`.
    pub takes_context_at_clear: bool,
    /// What each compaction leaves in the transcript, where no event reports one.
    compaction_mark: Option<&'static str>,
    notices: Notices,
    /// The variable that holds the session's id in the agent's shell.
    pub session_variable: Option<&'static str>,
    /// Variables of which the host sets at least one for its hooks, and one for the agent's shell.
    child_variables: &'static [&'static str],
    read_rules: fn(&mut rules::Gatherer) -> anyhow::Result<()>,
    /// What its own search and file-name tools do unless they are told otherwise.
    habits: lookup::Habits,
    /// The host's folder in the user's home, and the variable that moves it.
    pub folder: &'static str,
    pub folder_variable: Option<&'static str>,
    /// A variable that names the folder above it.
    pub parent_variable: Option<&'static str>,
    /// The file that holds the hooks or is the module, below the host's folder and below a project.
    pub user_settings: &'static str,
    pub project_settings: &'static str,
    pub wiring: Wiring,
    /// The host's own plan files, below its folder.
    pub plans: Option<&'static str>,
    encode: for<'a> fn(&'a str, &'a Reply) -> Wire<'a>,
}

impl Profile {
    pub fn folder_in(&self, home: &Path) -> PathBuf {
        let named_by = |variable: Option<&str>| {
            Some(environment::expand_tilde(&environment::variable(variable?)?, Some(home)))
        };
        let moved = || Some(named_by(self.parent_variable)?.join(Path::new(self.folder).file_name()?));
        named_by(self.folder_variable).or_else(moved).unwrap_or_else(|| home.join(self.folder))
    }

    /// The host's name for the first of its tools of this kind.
    pub fn tool_name(&self, kind: Tool) -> Option<&'static str> {
        self.tools.iter().find(|(_, own)| *own == kind).map(|(name, _)| *name)
    }

    pub fn event_name(&self, moment: Moment) -> Option<&'static str> {
        self.events.iter().find(|(_, own)| *own == moment).map(|(name, _)| *name)
    }

    /// The events that go into the host's settings.
    pub fn wired_events(&self) -> impl Iterator<Item = (&'static str, Moment)> {
        self.events.iter().copied().filter(|(_, moment)| *moment != Moment::Command)
    }
}

/// When a host runs the hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    BeforeTool,
    SessionStart,
    SessionEnd,
    SubagentStart,
    Prompt,
    SlashCommand,
    /// `/aowl-mode`, sent by a module that can show the answer as a command's output.
    Command,
    Compaction,
    /// After the tool with which the agent asks to leave the host's own plan mode.
    PlanExit,
    Stop,
}

impl Moment {
    /// What the host's event must be about for the hook to run.
    pub fn matcher(self) -> Option<&'static str> {
        match self {
            Self::BeforeTool => Some("*"),
            Self::SessionEnd => Some("clear"),
            Self::SlashCommand => Some("(^|:)aowl-mode$"),
            Self::PlanExit => Some("ExitPlanMode"),
            _ => None,
        }
    }

    /// How long the host is told to wait for the hook. `verify` runs at a stop.
    pub fn seconds(self) -> u64 {
        if self == Self::Stop { 600 } else { 10 }
    }

    /// Whether the lock and the work modes are whole without this event.
    pub fn is_optional(self) -> bool {
        matches!(self, Self::SessionEnd | Self::SubagentStart | Self::Compaction | Self::PlanExit)
    }
}
