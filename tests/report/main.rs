//! `replay` and `stats`, run as a user would.

mod after_denial;
mod cost;
mod finding;
mod generated;
mod replay;
mod stats;
#[allow(dead_code, reason = "the hook's tests use the rest")]
#[path = "../hook/support.rs"]
mod support;
mod untidy;

use serde_json::{Value, json};
use support::World;

impl World {
    fn json(&self, command: &str, options: &[&str]) -> Value {
        serde_json::from_str(&self.run(&[&[command, "--json"], options].concat())).unwrap()
    }

    fn replay_bytes(&self, transcript: impl AsRef<[u8]>, options: &[&str]) -> Value {
        self.write("past.jsonl", transcript);
        self.json("replay", &[&["past.jsonl"], options].concat())
    }

    fn replay(&self, rows: &[Value], options: &[&str]) -> Value {
        self.replay_bytes(generated::lines(rows), options)
    }

    /// What a command that fails says.
    fn complaint(&self, arguments: &[&str]) -> String {
        String::from_utf8_lossy(&self.command(arguments).assert().code(2).stdout("").get_output().stderr)
            .into()
    }
}

fn bash(id: &str, command: &str) -> Value {
    generated::call(id, "Bash", json!({"command": command}))
}

fn output(id: &str, bytes: usize) -> Value {
    generated::result(id, json!("x".repeat(bytes)))
}

/// Calls, denied calls, result bytes and denied bytes.
fn totals(report: &Value) -> [u64; 4] {
    ["calls", "denied", "result_bytes", "denied_bytes"].map(|key| report[key].as_u64().unwrap())
}

fn with(mut row: Value, key: &str, value: &str) -> Value {
    row[key] = json!(value);
    row
}
