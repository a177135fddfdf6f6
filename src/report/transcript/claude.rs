//! The rows of a Claude Code transcript.

use super::{Event, Output, blocks, folder_of, lifts_lock, object_at};
use crate::host::Host;
use crate::host::json::{self, Object};

pub const ROWS: [&str; 3] = ["assistant", "user", "system"];

pub fn read(kind: &str, row: &Object, take: &mut dyn FnMut(Event)) {
    // A subagent starts wherever its parent's shell happens to be.
    folder_of(row, !row.is_true("isSidechain")).into_iter().for_each(&mut *take);
    if kind == "system" && row.text(&["subtype"]).as_deref() == Some("compact_boundary") {
        take(Event::Compaction);
    }
    let message = object_at(row, "message");
    let Some(content) = message.as_ref().unwrap_or(row).raw(&["content"]) else { return };
    if kind != "assistant" && json::string(content).is_some_and(|prompt| lifts_lock(&prompt)) {
        take(Event::Lift);
    }
    blocks(content).filter_map(|block| event(row, &block)).for_each(take);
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
