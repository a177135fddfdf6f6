//! Transcripts with known totals, shaped like those that the real clients write. The benchmark uses them too.

use serde_json::{Value, json};

pub const PROJECT: &str = "/home/dev/app";
const TIME: &str = "2026-03-01T12:00:00.000Z";

fn claude_row(kind: &str, content: Value) -> Value {
    json!({
        "parentUuid": "759917c7-7d20-41d4-8146-3ca7a93a8b5a", "isSidechain": false, "type": kind,
        "message": {"role": kind, "content": content}, "uuid": "ee458f55-d5a9-4041-8f18-9fa7be842eed",
        "timestamp": TIME, "userType": "external", "entrypoint": "cli", "cwd": PROJECT,
        "sessionId": "04bb82e1-9f41-429f-a53a-96dc00d620f2", "version": "2.1.0", "gitBranch": "main",
    })
}

pub fn prompt(text: &str) -> Value {
    claude_row("user", json!(text))
}

pub fn reply(block: Value) -> Value {
    let mut row = claude_row("assistant", json!([block]));
    row["message"]["usage"] = json!({
        "input_tokens": 3, "cache_creation_input_tokens": 1840, "cache_read_input_tokens": 52114,
        "output_tokens": 96, "service_tier": "standard",
        "cache_creation": {"ephemeral_5m_input_tokens": 1840, "ephemeral_1h_input_tokens": 0},
    });
    row
}

/// Makes a row a part of the reply `id`, whose whole context was cached.
pub fn in_turn(mut row: Value, id: &str, context: u32) -> Value {
    row["message"]["id"] = json!(id);
    let usage = &mut row["message"]["usage"];
    (usage["input_tokens"], usage["cache_creation_input_tokens"]) = (json!(0), json!(0));
    usage["cache_read_input_tokens"] = json!(context);
    row
}

pub fn call(id: &str, tool: &str, input: Value) -> Value {
    reply(json!({"type": "tool_use", "id": id, "name": tool, "input": input}))
}

pub fn result(id: &str, content: Value) -> Value {
    let mut row = claude_row("user", json!([{"tool_use_id": id, "type": "tool_result", "content": content}]));
    row["toolUseResult"] = json!({"stdout": content, "stderr": "", "interrupted": false});
    row
}

pub fn codex_row(kind: &str, payload: Value) -> Value {
    json!({"timestamp": TIME, "type": kind, "payload": payload})
}

pub fn codex_call(id: &str, tool: &str, input: Value) -> Value {
    let item = json!({"type": "function_call", "name": tool, "arguments": input.to_string(), "call_id": id});
    codex_row("response_item", item)
}

pub fn codex_result(id: &str, output: Value) -> Value {
    codex_row("response_item", json!({"type": "function_call_output", "call_id": id, "output": output}))
}

pub fn codex_usage(input: u32, cached: u32) -> Value {
    let last = json!({"input_tokens": input, "cached_input_tokens": cached, "output_tokens": 96});
    codex_row("event_msg", json!({"type": "token_count", "info": {"last_token_usage": last}}))
}

pub fn lines(rows: &[Value]) -> String {
    rows.iter().map(|row| row.to_string() + "\n").collect()
}

#[derive(Debug, Default, PartialEq, serde::Deserialize)]
pub struct Totals {
    pub calls: u64,
    pub denied: u64,
    pub result_bytes: u64,
    pub denied_bytes: u64,
}

/// Each command, and whether `guided` denies it.
const COMMANDS: [(&str, bool); 9] = [
    ("cd /home/dev/app && rg -n \"parseExpr|parseStmt\" src tests -g '*.nim' | head -n 50", true),
    ("git status --short && git diff --stat HEAD~1", false),
    ("cat src/parser.nim", true),
    ("nimble test 2>&1 | grep -E 'FAIL|Error' | tail -20", false),
    ("for f in src/*.nim; do echo \"== $f\"; grep -c proc \"$f\"; done", true),
    ("git commit -m \"$(cat <<'EOF'\nFix the parser\n\nIt lost the last token.\nEOF\n)\"", false),
    ("find . -name '*.nim' -not -path './build/*' | sort", true),
    ("gh pr view 12 --json title,body,reviews | jq -r .body", false),
    ("sed -n '1,80p' README.md", false),
];
/// Skewed as real results are, with the same mean of about 3,400 bytes.
const RESULT_LINES: [usize; 11] = [0, 1, 3, 7, 12, 22, 35, 55, 90, 140, 250];
const LINE: &str = "src/parser.nim:120:  result = parse(\"état\", depth + 1) # ok\n";

/// One session of `calls` calls, whose totals are added to `totals`. Every third session is Codex's.
pub fn session(number: usize, calls: usize, totals: &mut Totals) -> String {
    let is_codex = number % 3 == 2;
    let mut rows =
        vec![if is_codex { codex_row("session_meta", json!({"cwd": PROJECT})) } else { prompt("go") }];
    for index in 0..calls {
        let id = format!("toolu_{number:08}{index:016}");
        let (command, is_denied) = COMMANDS[index % COMMANDS.len()];
        let output = LINE.repeat(RESULT_LINES[index % RESULT_LINES.len()]);
        let context = 20_000 + 1_300 * index as u32;
        let thought = "I should look at how the parser handles this first. ".repeat(index % 12);
        rows.extend(if is_codex {
            vec![
                codex_row(
                    "response_item",
                    json!({"type": "reasoning", "encrypted_content": thought.repeat(3)}),
                ),
                codex_call(&id, "exec_command", json!({"cmd": command, "workdir": PROJECT})),
                codex_row(
                    "event_msg",
                    json!({"type": "item_completed", "item": {"aggregated_output": output}}),
                ),
                codex_result(&id, json!(output)),
                codex_usage(context, context - 1_000),
            ]
        } else {
            vec![
                in_turn(reply(json!({"type": "text", "text": thought})), &id, context),
                in_turn(
                    call(&id, "Bash", json!({"command": command, "description": "Look at the parser"})),
                    &id,
                    context,
                ),
                json!({"type": "last-prompt", "lastPrompt": "go"}),
                result(&id, json!(output)),
            ]
        });
        totals.calls += 1;
        totals.result_bytes += output.len() as u64;
        totals.denied += u64::from(is_denied);
        totals.denied_bytes += if is_denied { output.len() as u64 } else { 0 };
    }
    lines(&rows)
}
