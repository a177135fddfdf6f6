//! What the agent is told: denials, the banner and the work modes' prompts.

mod banner;
mod denial;
mod frame;
mod prompts;
mod question;
mod redirect;
mod refusal;
mod template;
mod toolset;
pub mod workflow;

use std::cell::OnceCell;

pub use banner::MAX_BANNER_BYTES;
pub use denial::{MAX_DENIAL_BYTES, Reader};
pub use frame::{CD_NOTE, MAX_FRAME_BYTES, not_run_note};
pub use prompts::built_in_prompt;
pub use question::Question;
pub use refusal::{CONFIG_MISTAKE, describe, failure, permits};
pub use template::{is_plain_call, mistake as template_mistake};
pub use toolset::Toolset;

use crate::call::{Call, Scene};
use crate::policy::lock::Level;

/// Everything that shapes the advice for one session.
pub struct Adviser<'a> {
    pub toolset: &'a Toolset,
    pub level: Level,
    pub scene: &'a Scene,
    /// The word that starts this program in the agent's shell.
    pub own_command: String,
    /// The host's windowed read: its tool's name, and a template of the call.
    pub window: Option<(&'a str, &'a str)>,
    pub shell_tool: &'a str,
    pub defers_tools: bool,
    /// Whether a work mode that limits anything passes a call. No advice names one that it does not.
    pub passes: Option<&'a dyn Fn(&Call) -> bool>,
    /// What it said of the built-in commands that only read, which all get the same answer.
    pub passes_own_reads: OnceCell<bool>,
}

/// The first line of `text` in at most `most` bytes, with an ellipsis where it was cut.
pub fn excerpt(text: &str, most: usize) -> String {
    let line = text.lines().next().unwrap_or("");
    let is_whole = line.len() == text.len() && line.len() <= most;
    let kept = if is_whole {
        line
    } else {
        &line[..line.floor_char_boundary(most.saturating_sub('…'.len_utf8()))]
    };
    kept.chars()
        .map(|character| if character.is_control() { ' ' } else { character })
        .chain((!is_whole).then_some('…'))
        .collect()
}
