//! The rows of a Codex rollout.

use super::{Event, Output, Usage, count_at, folder_of, lifts_lock, object_at, script};
use crate::host::Host;
use crate::host::json::{self, Object};

pub fn read(kind: &str, row: &Object, take: &mut dyn FnMut(Event)) {
    let payload = || object_at(row, "payload");
    let event = match kind {
        "session_meta" | "turn_context" => payload().and_then(|payload| folder_of(&payload, false)),
        "compacted" => Some(Event::Compaction),
        "event_msg" if row.raw(&["payload"]).is_some_and(is_copy) => None,
        "response_item" | "event_msg" => payload().and_then(|payload| item(&payload)),
        // The oldest rollouts hold bare items.
        _ => item(row),
    };
    if matches!(event, Some(Event::Call { .. } | Event::Script { .. })) {
        take(Event::Reply { id: String::new() });
    }
    event.into_iter().for_each(take);
}

/// These events repeat an item, with all its output. Codex writes the type first.
fn is_copy(payload: &str) -> bool {
    [r#"{"type":"item_completed""#, r#"{"type":"exec_command_end""#]
        .iter()
        .any(|start| payload.starts_with(start))
}

fn item(item: &Object) -> Option<Event> {
    let id = item.text(&["call_id", "id"]).unwrap_or_default();
    let call = |name: &str, input: &str| Host::Codex.profile().call(name.to_owned(), input);
    Some(match item.text(&["type"])?.as_str() {
        "function_call" | "custom_tool_call" => {
            let raw = item.raw(&["arguments", "input"]).unwrap_or("{}");
            let input = json::string(raw).unwrap_or(raw.into());
            match tool_name(item)?.as_str() {
                "exec" => match script::only_call(&input) {
                    Some((name, input)) => Event::Call { id, call: call(name, &input) },
                    None => Event::Script { id, call: call("exec", "{}") },
                },
                name => Event::Call { id, call: call(name, &input) },
            }
        }
        "local_shell_call" => Event::Call { id, call: call("shell", item.raw(&["action"])?) },
        "function_call_output" | "custom_tool_call_output" => {
            Event::Result { id, output: Output::of(item.raw(&["output"]).unwrap_or_default(), true) }
        }
        "reasoning" => Event::Reply { id: String::new() },
        "message" if item.raw(&["role"]) == Some("\"assistant\"") => Event::Reply { id: String::new() },
        "token_count" => usage(&object_at(&object_at(item, "info")?, "last_token_usage")?)?,
        "user_message" if lifts_lock(&item.text(&["message"])?) => Event::Lift,
        _ => return None,
    })
}

fn usage(usage: &Object) -> Option<Event> {
    let keys = ["input_tokens", "cached_input_tokens", "cache_write_input_tokens", "output_tokens"];
    let [input, cached, written, output] = keys.map(|key| count_at(usage, key));
    Usage { fresh: input.saturating_sub(cached).saturating_sub(written), cached, written, output }.event()
}

/// As the hook sees it: a rollout keeps an MCP tool's server apart from its name.
fn tool_name(item: &Object) -> Option<String> {
    let name = item.text(&["name"])?;
    Some(match item.text(&["namespace"]).filter(|namespace| namespace.starts_with("mcp__")) {
        Some(server) => format!("{}__{name}", server.trim_end_matches('_')),
        None => name,
    })
}
