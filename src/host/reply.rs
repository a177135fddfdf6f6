//! What the hook says, and the JSON that carries it.

use serde::Serialize;

use super::{Moment, Profile};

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
    /// Text for the user alone, beside another reply. Made by [`Reply::with_notice`].
    Beside(String, Box<Reply>),
}

impl Reply {
    /// `reply` and `notice` as one, if there is either.
    pub fn with_notice(reply: Option<Self>, notice: Option<String>) -> Option<Self> {
        let Some(notice) = notice else { return reply };
        Some(match reply {
            None => Self::Notice(notice),
            Some(Self::Notice(text)) => Self::Notice(format!("{text}\n{notice}")),
            Some(Self::Answer(text)) => Self::Answer(format!("{text}\n{notice}")),
            Some(Self::Beside(text, reply)) => Self::Beside(format!("{text}\n{notice}"), reply),
            Some(reply) => Self::Beside(notice, Box::new(reply)),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Permission {
    Allow,
    Ask,
    Deny,
}

/// Hosts head the answer to a prompt with "blocked by hook", or with a warning sign.
const NOT_A_FAILURE: &str = "Nothing is blocked: aowlcode-mode answers this itself, with no model turn.";

impl Profile {
    fn is_from_module(&self, event: &str) -> bool {
        self.wiring.module.is_some() || self.event_name(Moment::Command) == Some(event)
    }

    /// What to print in answer to the event named `event`. It is empty if the host must not be told.
    pub fn encode(&self, event: &str, reply: &Reply) -> String {
        let (notice, reply) = match reply {
            Reply::Notice(notice) => (Some(notice), None),
            Reply::Beside(notice, reply) => (Some(notice), Some(&**reply)),
            reply => (None, Some(reply)),
        };
        let explained;
        let reply = match reply {
            Some(Reply::Permission(Permission::Allow, _)) if !self.can_allow => None,
            Some(Reply::Answer(text)) if !self.is_from_module(event) => {
                explained = Reply::Answer(format!("{NOT_A_FAILURE}\n{text}"));
                Some(&explained)
            }
            reply => reply,
        };
        let wire = reply.map(|reply| (self.encode)(event, reply));
        let wires = match (notice, self.notices) {
            (None, _) => [None, wire],
            (Some(text), Notices::Key) => {
                [None, Some(Wire { system_message: Some(text), ..wire.unwrap_or_default() })]
            }
            // A client that takes the two lines for one would lose the verdict.
            (_, Notices::ProgressLine) if matches!(reply, Some(Reply::Permission(..))) => [None, wire],
            (Some(text), Notices::ProgressLine) => {
                [Some(Wire { r#type: Some("progress"), message: Some(text), ..Wire::default() }), wire]
            }
        };
        wires.iter().flatten().map(|wire| serde_json::to_string(wire).unwrap_or_default() + "\n").collect()
    }
}

/// How a host takes text for the user alone.
#[derive(Clone, Copy)]
pub(super) enum Notices {
    /// As `systemMessage` in the reply.
    Key,
    /// As a line of its own before the reply.
    ProgressLine,
}

/// Every key that a host reads. Absent ones are left out: one stray key voids a denial in Codex.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Wire<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    r#type: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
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
    pub fn flat(reply: &'a Reply) -> Self {
        match reply {
            Reply::Permission(decision, why) => Self {
                permission_decision: Some(*decision),
                permission_decision_reason: Some(why),
                ..Self::default()
            },
            Reply::Context(text) => Self::context(text),
            Reply::Answer(text) | Reply::Continue(text) => Self::decided("block", text),
            Reply::Notice(_) | Reply::Beside(..) => Self::default(),
        }
    }

    /// The reply with the keys of one event under `hookSpecificOutput`.
    pub fn nested(event: &'a str, reply: &'a Reply) -> Self {
        match reply {
            Reply::Permission(..) | Reply::Context(_) => Self::default().with(event, Self::flat(reply)),
            _ => Self::flat(reply),
        }
    }

    pub fn context(text: &'a str) -> Self {
        Self { additional_context: Some(text), ..Self::default() }
    }

    pub fn decided(decision: &'a str, reason: &'a str) -> Self {
        Self { decision: Some(decision), reason: Some(reason), ..Self::default() }
    }

    pub fn without_prompt() -> Self {
        Self { suppress_original_prompt: Some(true), ..Self::default() }
    }

    pub fn with(self, event: &'a str, specific: Self) -> Self {
        Self {
            hook_specific_output: Some(Box::new(Self { hook_event_name: Some(event), ..specific })),
            ..self
        }
    }
}
