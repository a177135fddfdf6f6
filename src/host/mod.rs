//! The agents that run the hook. Each is a [`Profile`]: how to decode its payloads and encode a reply.

mod claude;
mod codex;
mod copilot;
mod copilot_log;
mod gemini;
pub mod json;
mod lookup;
mod payload;
mod rules;
mod tool;
pub mod wiring;

use std::path::{Path, PathBuf};

use serde::Serialize;

pub use payload::{Event, LastMessage, Payload};
pub use rules::ReadRules;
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
}

impl Host {
    pub const ALL: [Self; 4] = [Self::Claude, Self::Codex, Self::Gemini, Self::Copilot];

    pub fn profile(self) -> &'static Profile {
        match self {
            Self::Claude => &claude::PROFILE,
            Self::Codex => &codex::PROFILE,
            Self::Gemini => &gemini::PROFILE,
            Self::Copilot => &copilot::PROFILE,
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
    /// A tool's own name, if the host's name for it marks it as an MCP server's.
    pub mcp_tool: fn(&str) -> Option<&str>,
    /// The host's windowed read, as a call template. Without one, the shell does that job.
    pub window_call: Option<&'static str>,
    /// Whether the model sees MCP tools by name only until it loads them.
    pub defers_tools: bool,
    /// Whether the hook can have the user asked about a call.
    pub can_ask: bool,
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
    /// A variable that stands in for the home folder.
    pub home_variable: Option<&'static str>,
    /// The file that holds the hooks, below the host's folder and below a project.
    pub user_settings: &'static str,
    pub project_settings: &'static str,
    pub wiring: Wiring,
    /// The host's own plan files, below its folder.
    pub plans: Option<&'static str>,
    encode: for<'a> fn(&'a str, &'a Reply) -> Wire<'a>,
}

impl Profile {
    pub fn folder_in(&self, home: &Path) -> PathBuf {
        let named_by = |variable: Option<&str>| variable.and_then(environment::variable).map(PathBuf::from);
        named_by(self.folder_variable)
            .unwrap_or_else(|| named_by(self.home_variable).as_deref().unwrap_or(home).join(self.folder))
    }

    /// The host's name for the first of its tools of this kind.
    pub fn tool_name(&self, kind: Tool) -> Option<&'static str> {
        self.tools.iter().find(|(_, own)| *own == kind).map(|(name, _)| *name)
    }

    pub fn event_name(&self, moment: Moment) -> Option<&'static str> {
        self.events.iter().find(|(_, own)| *own == moment).map(|(name, _)| *name)
    }

    /// The line to print in answer to the event named `event`.
    pub fn encode(&self, event: &str, reply: &Reply) -> String {
        serde_json::to_string(&(self.encode)(event, reply)).unwrap_or_default() + "\n"
    }
}

/// When a host runs the hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    BeforeTool,
    SessionStart,
    SubagentStart,
    Prompt,
    SlashCommand,
    Stop,
}

/// What the hook says. To pass a call, it says nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    Permission(Permission, String),
    /// Text for the model.
    Context(String),
    /// Text for the user in place of a model turn.
    Answer(String),
    /// Another model turn in place of stopping.
    Continue(String),
    /// Text for the user alone.
    Notice(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Permission {
    Allow,
    Ask,
    Deny,
}

/// Every key that a host reads. Absent ones are left out: one stray key voids a denial in Codex.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Wire<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    hook_event_name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    decision: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    permission_decision: Option<Permission>,
    #[serde(skip_serializing_if = "Option::is_none")]
    permission_decision_reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    additional_context: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    system_message: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suppress_original_prompt: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hook_specific_output: Option<Box<Wire<'a>>>,
}

impl<'a> Wire<'a> {
    /// The reply with its keys at the top level.
    fn flat(reply: &'a Reply) -> Self {
        let none = Self::default();
        match reply {
            Reply::Permission(decision, why) => {
                Self { permission_decision: Some(*decision), permission_decision_reason: Some(why), ..none }
            }
            Reply::Context(text) => Self { additional_context: Some(text), ..none },
            Reply::Answer(text) | Reply::Continue(text) => Self::decided("block", text),
            Reply::Notice(text) => Self { system_message: Some(text), ..none },
        }
    }

    /// The reply with the keys of one event under `hookSpecificOutput`.
    fn nested(event: &'a str, reply: &'a Reply) -> Self {
        match reply {
            Reply::Permission(..) | Reply::Context(_) => Self::default().with(event, Self::flat(reply)),
            _ => Self::flat(reply),
        }
    }

    fn decided(decision: &'a str, reason: &'a str) -> Self {
        Self { decision: Some(decision), reason: Some(reason), ..Self::default() }
    }

    fn with(self, event: &'a str, specific: Self) -> Self {
        Self {
            hook_specific_output: Some(Box::new(Self { hook_event_name: Some(event), ..specific })),
            ..self
        }
    }
}
