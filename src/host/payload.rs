//! A hook payload. The hosts share its core fields, in snake case or camel case.

use super::copilot_log::Log;
use super::json::{self, Object};
use super::{Moment, Profile};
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
}

#[derive(Debug, PartialEq)]
pub enum Event {
    BeforeTool(Call),
    SessionStart,
    SubagentStart,
    Prompt(String),
    Stop(LastMessage),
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
    /// `None` for bad JSON and for events that the hook does not answer.
    pub fn decode(&self, text: &str) -> Option<Payload> {
        let text = text.trim_start_matches('\u{feff}');
        let fields = Object::parse_payload(text)?;
        let &(event_name, moment) = match fields.text(&["hook_event_name"]) {
            Some(name) => self.events.iter().find(|(own, _)| *own == name)?,
            None => self.events.iter().find(|(_, own)| Some(*own) == unnamed_moment(&fields))?,
        };
        let event = match moment {
            Moment::BeforeTool => {
                let name = fields.text(&["tool_name", "toolName"])?;
                let input = fields.raw(&["tool_input", "toolArgs"]).unwrap_or("{}");
                Event::BeforeTool(match &fields.tool_input {
                    Some(input) => self.call_with(name, input, ""),
                    None => self.call(name, json::string(input).as_deref().unwrap_or(input)),
                })
            }
            Moment::SessionStart => Event::SessionStart,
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
        Some(Payload {
            event_name,
            event,
            session: fields.text(&["session_id", "sessionId"]).unwrap_or_default(),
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
    const TELLS: [(&str, Option<Moment>); 5] = [
        ("toolResult", None),
        ("toolName", Some(Moment::BeforeTool)),
        ("stopReason", Some(Moment::Stop)),
        ("source", Some(Moment::SessionStart)),
        ("prompt", Some(Moment::Prompt)),
    ];
    fields.raw(&["sessionId"])?;
    TELLS.iter().find(|(key, _)| fields.raw(&[key]).is_some())?.1
}
