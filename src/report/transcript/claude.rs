//! The rows of a Claude Code transcript.

use super::{Event, Output, Usage, blocks, count_at, folder_of, lifts_lock, object_at};
use crate::host::Host;
use crate::host::json::{self, Object};

pub const ROWS: [&str; 4] = ["assistant", "user", "system", "permission-mode"];

pub fn read(kind: &str, row: &Object, take: &mut dyn FnMut(Event)) {
    // A subagent starts wherever its parent's shell happens to be.
    folder_of(row, !row.is_true("isSidechain")).into_iter().for_each(&mut *take);
    if kind == "system" && row.text(&["subtype"]).as_deref() == Some("compact_boundary") {
        take(Event::Compaction);
    }
    if let Some(mode) = row.raw(&["permissionMode"]) {
        take(Event::Bypass(mode == "\"bypassPermissions\""));
    }
    let message = object_at(row, "message");
    // The client itself writes some messages, such as errors, in the model's place.
    let is_models =
        |message: &&Object| kind == "assistant" && message.raw(&["model"]) != Some("\"<synthetic>\"");
    if let Some(message) = message.as_ref().filter(is_models) {
        take(Event::Reply { id: message.text(&["id"]).unwrap_or_default() });
        usage(message).into_iter().for_each(&mut *take);
    }
    let Some(content) = message.as_ref().unwrap_or(row).raw(&["content"]) else { return };
    if kind != "assistant" && json::string(content).is_some_and(|prompt| lifts_lock(&prompt)) {
        take(Event::Lift);
    }
    blocks(content).filter_map(|block| event(row, &block)).for_each(take);
}

fn usage(message: &Object) -> Option<Event> {
    let usage = object_at(message, "usage")?;
    let keys = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens"];
    let [fresh, cached, written, output] = keys.map(|key| count_at(&usage, key));
    Usage { fresh, cached, written, output }.event()
}

fn event(row: &Object, block: &Object) -> Option<Event> {
    let id = block.text(&["id", "tool_use_id"]).unwrap_or_default();
    match block.text(&["type"])?.as_str() {
        "tool_use" => {
            let call =
                Host::Claude.profile().call(block.text(&["name"])?, block.raw(&["input"]).unwrap_or("{}"));
            Some(Event::Call { id, call })
        }
        "tool_result" => {
            let content = block.raw(&["content"]).unwrap_or_default();
            let is_rejected = || {
                let decision = object_at(row, "permissionDecision").unwrap_or_default();
                decision.text(&["decision"]).as_deref() == Some("reject")
            };
            let may_be_refusal = block.is_true("is_error") || is_rejected();
            Some(Event::Result { id, output: Output::of(content, may_be_refusal) })
        }
        _ => None,
    }
}
