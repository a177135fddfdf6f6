//! Times `replay`, `status` and `stats` as whole processes: `cargo bench --bench report [-- MEGABYTES]`.
//!
//! The transcripts are generated in a temporary folder, so they are read from the page cache. Each time is a
//! median, and each run's totals are checked. Peak memory needs Linux.

#[path = "../tests/report/generated.rs"]
mod generated;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use aowlcode_mode::store::ledger::{self, Row};
use generated::Totals;
use serde_json::Value;
use tempfile::TempDir;

const CALLS_IN_A_SESSION: usize = 400;
const INTERCEPTS: u64 = 1_000_000;

fn main() {
    let megabytes = std::env::args().skip(1).find_map(|argument| argument.parse().ok()).unwrap_or(1_000);
    replay(megabytes * 100_000);
    replay(megabytes * 1_000_000);
    ledger();
}

fn replay(bytes: usize) {
    let home = TempDir::new().unwrap();
    let (mut totals, mut written, mut sessions) = (Totals::default(), 0, 0);
    while written < bytes {
        let text = generated::session(sessions, CALLS_IN_A_SESSION, &mut totals);
        fs::write(home.path().join(format!("{sessions}.jsonl")), &text).unwrap();
        (written, sessions) = (written + text.len(), sessions + 1);
    }
    let command = || product(home.path(), &["replay", ".", "--json"]);
    let time =
        median(5, command, |report| assert_eq!(serde_json::from_value::<Totals>(report).unwrap(), totals));
    let megabytes = written as f64 / 1e6;
    println!(
        "replay of {megabytes:.0} MB, {} calls: {time:.2?}, {:.0} MB/s, peak memory {}",
        totals.calls,
        megabytes / time.as_secs_f64(),
        peak_kibibytes(command()).map_or("unknown".into(), |peak| format!("{:.1} MB", peak * 1024.0 / 1e6))
    );
}

/// A year of intercepts in twenty projects.
fn ledger() {
    const RULES: [(&str, &str, &str); 4] = [
        ("search", "grep", "lock.sweep"),
        ("search", "rg", "lock.source"),
        ("dump", "cat", "lock.source"),
        ("walk", "find", "lock.sweep"),
    ];
    let home = TempDir::new().unwrap();
    for index in 0..INTERCEPTS {
        let (kind, program, rule) = RULES[index as usize % RULES.len()];
        let (session, project) =
            (format!("{:036}", index / 200), format!("/home/dev/app{}", index / 200 % 20));
        let now = Row::new(&session, &project, Some(&index.to_string()));
        let at = now.at - ((INTERCEPTS - index) * 365 * 86_400 / INTERCEPTS) as i64;
        let row = Row { at, kind: kind.into(), program: program.into(), rule: rule.into(), ..now };
        ledger::append(home.path(), &row).unwrap();
    }
    let bytes = fs::metadata(home.path().join("ledger.jsonl")).unwrap().len();
    for name in ["status", "stats"] {
        let command = || product(home.path(), &[name, "--json"]);
        let time = median(31, command, |answer| assert_eq!(answer["intercepted"], INTERCEPTS));
        println!("{name} after {INTERCEPTS} intercepts, in a ledger of {bytes} bytes: {time:.1?}");
    }
}

fn product(home: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_aowlcode-mode"));
    command.args(arguments).current_dir(home).env_clear().env("HOME", home).env("AOWLCODE_STATE_DIR", home);
    command
}

fn median(rounds: usize, command: impl Fn() -> Command, check: impl Fn(Value)) -> Duration {
    let timed = |_| {
        let start = Instant::now();
        let output = command().output().unwrap();
        let time = start.elapsed();
        check(serde_json::from_slice(&output.stdout).unwrap());
        time
    };
    *(0..rounds).map(timed).collect::<Vec<_>>().select_nth_unstable(rounds / 2).1
}

/// The kernel's high-water mark, as last seen before the process ends.
fn peak_kibibytes(mut command: Command) -> Option<f64> {
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    let (status_file, mut peak) = (format!("/proc/{}/status", child.id()), None);
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(&status_file).unwrap_or_default();
        let mark = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
        peak = mark.and_then(|mark| mark.parse().ok()).or(peak);
        std::thread::sleep(Duration::from_millis(1));
    }
    peak
}
