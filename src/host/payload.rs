//! A hook payload. The hosts share its core fields, in snake case or camel case.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use super::copilot_log::Log;
use super::json::{self, Object};
use super::lineage::Subagent;
use super::{Moment, Profile, Tool};
use crate::call::Call;

#[derive(Debug, PartialEq)]
pub struct Payload {
    /// The host's name for the event, which a reply repeats.
    pub event_name: &'static str,
    pub event: Event,
    pub session: String,
    pub cwd: Option<String>,
    /// Equal in two payloads only if they are about the same call or prompt.
    pub id: Option<String>,
    /// Whether the user has told the host to ask about nothing.
    pub bypasses_permissions: bool,
    /// The host's record of the session. It is not taken from the payload of a tool call.
    pub transcript: Option<String>,
    /// Whether a subagent made the call.
    pub is_subagents: bool,
    /// Set only where `session` may be another subagent's.
    pub(super) subagent: Option<Subagent>,
}

#[derive(Debug, PartialEq)]
pub enum Event {
    BeforeTool(Call),
    SessionStart(Start),
    /// `/clear` has ended this session. The start of the next one follows at once.
    Cleared,
    SubagentStart,
    /// Never a prompt that an agent gave its subagent.
    Prompt(String),
    /// What the user typed after `/aowl-mode`. Unless this gets a [`super::Reply::Answer`], the same words
    /// come again as a prompt.
    Command(String),
    /// The model is about to lose what it has been told, and no start of a session follows.
    Compaction,
    /// The user has approved the plan of the host's own plan mode, which is in this file.
    PlanApproved(Option<String>),
    /// Never the end of a subagent's turn.
    Stop(LastMessage),
}

/// Why a session starts. It keeps its id only when it is resumed or compacted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    New,
    Resume,
    Fork,
    Clear,
    Compact,
}

impl Start {
    fn named(source: Option<&str>) -> Self {
        match source {
            Some("resume") => Self::Resume,
            Some("fork") => Self::Fork,
            Some("clear") => Self::Clear,
            Some("compact") => Self::Compact,
            _ => Self::New,
        }
    }
}

/// What the agent said last in its turn.
#[derive(Debug, PartialEq)]
pub struct LastMessage {
    given: Option<String>,
    log: Option<Log>,
}

impl LastMessage {
    pub fn text(&self) -> Option<String> {
        self.given.clone().or_else(|| self.log.as_ref()?.last_message())
    }
}

impl Profile {
    /// How often the session has been compacted, for a host that has no event for it; else 0. It reads the
    /// whole transcript.
    pub fn compactions(&self, payload: &Payload) -> usize {
        let count = || {
            let (mark, transcript) = (self.compaction_mark?, Path::new(payload.transcript.as_ref()?));
            let rows = BufReader::new(transcript.is_file().then(|| File::open(transcript).ok())??);
            let mark = memchr::memmem::Finder::new(mark);
            Some(rows.split(b'\n').map_while(Result::ok).filter(|row| mark.find(row).is_some()).count())
        };
        count().unwrap_or(0)
    }

    /// `None` for bad JSON and for events that the hook does not answer.
    pub fn decode(&self, text: &str) -> Option<Payload> {
        let text = text.trim_start_matches('\u{feff}');
        let fields = Object::parse_payload(text)?;
        let &(event_name, moment) = match fields.text(&["hook_event_name"]) {
            Some(name) => self.events.iter().find(|(own, _)| *own == name)?,
            None => self.events.iter().find(|(_, own)| Some(*own) == unnamed_moment(&fields))?,
        };
        let (is_subagents, parent) = (fields.raw(&["agent_id"]).is_some(), fields.text(&["parent_agent_id"]));
        let event = match moment {
            Moment::Prompt | Moment::SlashCommand | Moment::Stop | Moment::PlanExit | Moment::Compaction
                if is_subagents =>
            {
                return None;
            }
            Moment::BeforeTool => {
                let name = fields.text(&["tool_name", "toolName"])?;
                let input = fields.raw(&["tool_input", "toolArgs"]).unwrap_or("{}");
                Event::BeforeTool(match &fields.tool_input {
                    Some(input) => self.call_with(name, input, ""),
                    None => self.call(name, json::string(input).as_deref().unwrap_or(input)),
                })
            }
            Moment::SessionStart => Event::SessionStart(Start::named(fields.text(&["source"]).as_deref())),
            Moment::SessionEnd => (fields.text(&["reason"])? == "clear").then_some(Event::Cleared)?,
            Moment::Command => Event::Command(fields.text(&["command_args"])?),
            Moment::Compaction => Event::Compaction,
            Moment::PlanExit if fields.text(&["tool_name"]).as_deref() != moment.matcher() => return None,
            Moment::PlanExit => {
                Event::PlanApproved(Object::parse(fields.raw(&["tool_response"])?)?.text(&["filePath"]))
            }
            Moment::SubagentStart => Event::SubagentStart,
            Moment::Prompt => {
                // Gemini puts the context from earlier hooks in front of the prompt.
                let prompt = fields.text(&["prompt"])?;
                let context =
                    prompt.strip_prefix("<hook_context>").and_then(|rest| rest.split_once("</hook_context>"));
                Event::Prompt(context.map_or(&*prompt, |(_, typed)| typed).to_owned())
            }
            Moment::SlashCommand => {
                let arguments = fields.text(&["command_args"]).unwrap_or_default();
                Event::Prompt(format!("/{} {arguments}", fields.text(&["command_name"])?))
            }
            Moment::Stop => {
                let given = fields.text(&["last_assistant_message", "prompt_response"]);
                Event::Stop(LastMessage { given, log: Log::of(&fields) })
            }
        };
        let id_keys: &[&str] = match moment {
            Moment::BeforeTool => &["tool_use_id", "timestamp"],
            _ => &["prompt_id", "turn_id", "timestamp"],
        };
        let subagent = parent.as_ref().map(|_| Subagent {
            id: fields.text(&["agent_id"]).unwrap_or_default(),
            starts_another: matches!(&event, Event::BeforeTool(call) if self.tool(&call.tool) == Some(Tool::Subagent)),
        });
        Some(Payload {
            event_name,
            event,
            session: parent.or_else(|| fields.text(&["session_id", "sessionId"])).unwrap_or_default(),
            transcript: (moment != Moment::BeforeTool)
                .then(|| fields.text(&["transcript_path", "transcriptPath"]))
                .flatten(),
            is_subagents,
            subagent,
            cwd: fields.text(&["cwd"]).filter(|cwd| !cwd.is_empty()),
            // Codex says so of any session that cannot ask, however its sandbox is set.
            bypasses_permissions: self.can_ask
                && fields.raw(&["permission_mode"]) == Some("\"bypassPermissions\""),
            id: fields.raw(id_keys).filter(|id| *id != "\"\"").map(str::to_owned),
        })
    }
}

/// Copilot's camel-case payloads do not name their event; their fields give it away.
fn unnamed_moment(fields: &Object) -> Option<Moment> {
    const TELLS: [(&str, Option<Moment>); 6] = [
        ("toolResult", None),
        ("toolName", Some(Moment::BeforeTool)),
        ("stopReason", Some(Moment::Stop)),
        ("agentName", Some(Moment::SubagentStart)),
        ("source", Some(Moment::SessionStart)),
        ("prompt", Some(Moment::Prompt)),
    ];
    fields.raw(&["sessionId"])?;
    TELLS.iter().find(|(key, _)| fields.raw(&[key]).is_some())?.1
}
