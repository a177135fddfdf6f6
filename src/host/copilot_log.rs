//! The agent's last message in Copilot, whose Stop payload leaves it out. Only the session's log has it.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use chrono::DateTime;
use serde_json::Value;

use super::json::Object;

const TAIL_BYTES: u64 = 1 << 20;
/// Copilot writes its log about 100 ms after it starts the hook.
const PAUSE: Duration = Duration::from_millis(20);
const MOST_TRIES: usize = 50;

/// Where to look. Looking means waiting, so it is left until a goal needs the message.
#[derive(Debug, PartialEq)]
pub struct Log {
    file: PathBuf,
    stopped_at: i64,
}

impl Log {
    pub fn of(stop: &Object) -> Option<Self> {
        let file = PathBuf::from(stop.text(&["transcript_path", "transcriptPath"])?);
        let stopped_at = match stop.text(&["timestamp"]) {
            Some(date) => DateTime::parse_from_rfc3339(&date).ok()?.timestamp_millis(),
            None => stop.raw(&["timestamp"])?.parse().ok()?,
        };
        file.ends_with("events.jsonl").then_some(Self { file, stopped_at })
    }

    pub fn last_message(&self) -> Option<String> {
        self.file.parent().filter(|folder| folder.is_dir())?;
        (0..MOST_TRIES).find_map(|_| {
            thread::sleep(PAUSE);
            message_before_stop(&tail(&self.file)?, self.stopped_at)
        })
    }
}

fn tail(log: &Path) -> Option<String> {
    let length = log.metadata().ok().filter(|own| own.is_file())?.len();
    let (mut file, mut bytes) = (File::open(log).ok()?, Vec::new());
    file.seek(SeekFrom::Start(length.saturating_sub(TAIL_BYTES))).ok()?;
    file.read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// `None` until the log has reached this stop, so that an earlier turn's message is never taken for it.
fn message_before_stop(log: &str, stopped_at: i64) -> Option<String> {
    let mut rows = log.lines().rev().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    rows.find(|row| {
        row["data"]["hookType"] == "agentStop" && row["data"]["input"]["timestamp"] == stopped_at
    })?;
    let message = rows.find(|row| row["type"] == "assistant.message").unwrap_or_default();
    Some(message["data"]["content"].as_str().unwrap_or_default().to_owned())
}

#[test]
fn takes_the_message_before_this_stop_and_no_other() {
    let log = r#"a row that the tail cut"}
{"type":"assistant.message","data":{"content":"first"}}
{"type":"hook.start","data":{"hookType":"agentStop","input":{"timestamp":1}}}
{"type":"assistant.message","data":{"content":"second"}}"#;
    assert_eq!(message_before_stop(log, 1).as_deref(), Some("first"));
    assert_eq!(message_before_stop(log, 2), None);
}
