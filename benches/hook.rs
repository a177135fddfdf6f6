//! Times whole hook processes, interleaved with an empty static program and with cc-toolgate.
//!
//!     cargo bench --bench hook -- [COMMANDS.jsonl] [WORD]
//!
//! `COMMANDS.jsonl` has a `command` in each row, and defaults to the lock's cases. The commands are
//! judged, never run. `WORD` keeps only the rows whose name has it. cc-toolgate is taken from `PATH`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

const PEER: &str = "cc-toolgate";
const CONFIG: &str = r#"toolset = "builtin"
languages = ["nim", "rust", "python", "go", "javascript", "typescript", "c"]
wrappers = ["rtk"]
allow = ['^nim c -r tests/all\.nim$']
read_only = ["vendor/**"]

[modes.review]
extends = "ask"
network = false
"#;

/// One row of the table.
#[derive(Clone, Default)]
struct Row {
    name: String,
    host: &'static str,
    /// The commands that put the product in the row's state.
    set_up: Vec<Vec<&'static str>>,
    has_config: bool,
    /// The command to time, if it is not the hook.
    arguments: Option<Vec<String>>,
    payloads: Vec<Value>,
    runs: usize,
}

fn bash(command: &str) -> Value {
    json!({"tool_name": "Bash", "tool_input": {"command": command, "description": "Look at the code"}})
}

fn rows(commands: &[Value]) -> Vec<Row> {
    let row = |name: &str, payloads: Vec<Value>, runs| Row {
        name: name.into(),
        host: "claude",
        payloads,
        runs,
        ..Row::default()
    };
    let prose = |bytes: usize| {
        "  let total = items.iter().map(|item| item.cost(\"net\")).sum(); // as `sum` does\n"
            .repeat(bytes / 80)
    };
    let document = |bytes| bash(&format!("cat > notes.md <<'EOF'\n{}EOF\ngit status", prose(bytes)));
    let write = |bytes| json!({"tool_name": "Write", "tool_input": {"file_path": "/home/dev/app/big.txt", "content": prose(bytes)}});
    let pipeline = "git log --since=1.month --name-only --format= | grep -v '^docs/' | sort | uniq -c | sort -rn | head -40 \
                    | awk '{print $2}' | sed 's/src.//' | cut -d/ -f1 | tr a-z A-Z | column -t | tee /dev/stderr | wc -l";
    let shapes = [
        row("the commands", commands.to_vec(), commands.len().max(2_000)),
        row("short command", vec![bash("git status --short")], 1_000),
        row("denied grep", vec![bash("grep -rn parseExpr src")], 1_000),
        row("long pipeline", vec![bash(pipeline)], 1_000),
        row("loop", vec![bash("for f in a b c; do if [ -f $f ]; then wc -l $f; fi; done")], 1_000),
        row("20 KB here-document", vec![document(20_000)], 1_000),
        row("1 MB Write", vec![write(1_000_000)], 200),
    ];
    let states = [
        ("guided", vec![], false),
        ("guided, config", vec![], true),
        ("strict", vec![vec!["strict"]], false),
        ("plan", vec![vec!["mode", "plan", "--session", "bench"]], false),
        ("plan, config", vec![vec!["mode", "plan", "--session", "bench"]], true),
    ];
    let mut rows: Vec<Row> = Vec::new();
    for shape in &shapes {
        rows.extend(states.iter().map(|(state, set_up, has_config)| Row {
            name: format!("{}: {state}", shape.name),
            set_up: set_up.clone(),
            has_config: *has_config,
            ..shape.clone()
        }));
    }
    rows.push(row("200 KB here-document: guided", vec![document(200_000)], 200));
    rows.push(row("10 MB Write: guided", vec![write(10_000_000)], 30));
    for (host, event, tool) in [
        ("codex", "PreToolUse", "Bash"),
        ("gemini", "BeforeTool", "run_shell_command"),
        ("copilot", "PreToolUse", "Bash"),
    ] {
        let of_host = |payload: &Value| json!({"hook_event_name": event, "tool_name": tool, "tool_input": payload["tool_input"]});
        rows.push(Row {
            host,
            ..row(&format!("the commands: {host}"), commands.iter().map(of_host).collect(), 2_000)
        });
    }
    for event in ["SessionStart", "SubagentStart", "UserPromptSubmit", "Stop"] {
        rows.push(row(
            &format!("event {event}"),
            vec![json!({"hook_event_name": event, "prompt": "go on"})],
            500,
        ));
    }
    let longer = [pipeline; 10].join("; ");
    for (name, arguments) in [
        ("status", &["status"][..]),
        ("explain, long pipeline", &["explain", pipeline]),
        ("explain, ten of them", &["explain", &longer]),
    ] {
        let arguments = Some(arguments.iter().map(|word| word.to_string()).collect());
        rows.push(Row { arguments, ..row(&format!("command {name}"), vec![json!({})], 500) });
    }
    rows
}

impl Row {
    fn arguments(&self) -> Vec<String> {
        self.arguments.clone().unwrap_or_else(|| ["hook", "--host", self.host].map(String::from).into())
    }
}

/// A throwaway home and project.
struct World(tempfile::TempDir);

impl World {
    fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("HOME", self.0.path()).env("CLAUDE_PROJECT_DIR", self.0.path().join("app"));
        command
            .env("PATH", program.parent().unwrap_or(program))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        command
    }

    fn payload(&self, fields: &Value, call: usize) -> String {
        let mut payload = json!({
            "session_id": "bench", "transcript_path": "/home/dev/.claude/projects/-home-dev-app/bench.jsonl", "cwd": "/home/dev/app",
            "permission_mode": "default", "hook_event_name": "PreToolUse", "tool_use_id": format!("toolu_{call:024}"),
        });
        fields.as_object().into_iter().flatten().for_each(|(key, value)| payload[key] = value.clone());
        payload.to_string().replace("/home/dev", &self.0.path().to_string_lossy())
    }
}

/// From before the process is made until it has been reaped, in microseconds.
fn time(command: &mut Command, payload: &str) -> Result<f64> {
    let start = Instant::now();
    let mut child = command.spawn()?;
    // The empty program does not read.
    let _ = child.stdin.take().context("no input")?.write_all(payload.as_bytes());
    child.wait_with_output()?;
    Ok(start.elapsed().as_secs_f64() * 1e6)
}

fn measure(row: &Row, hook: &Path, floor: &Path, peer: Option<&Path>) -> Result<String> {
    let world = World(tempfile::tempdir()?);
    fs::create_dir_all(world.0.path().join("app/.git"))?;
    if row.has_config {
        fs::create_dir_all(world.0.path().join(".config/aowlcode-mode"))?;
        fs::write(world.0.path().join(".config/aowlcode-mode/config.toml"), CONFIG)?;
    }
    let mut ours = world.command(hook);
    ours.args(row.arguments());
    time(
        &mut ours,
        &world
            .payload(&json!({"hook_event_name": if row.host == "claude" { "SessionStart" } else { "" }}), 0),
    )?;
    for arguments in &row.set_up {
        ensure!(world.command(hook).args(arguments).output()?.status.success(), "{arguments:?} failed");
    }
    let is_peers_job = row.host == "claude" && row.payloads[0]["tool_name"].is_string();
    let mut commands = vec![ours, world.command(floor)];
    commands.extend(peer.filter(|_| is_peers_job).map(|peer| world.command(peer)));
    let mut times = vec![Vec::new(); commands.len()];
    for run in 0..row.runs {
        let payload = world
            .payload(&row.payloads[run * row.payloads.len().div_ceil(row.runs) % row.payloads.len()], run);
        for turn in 0..commands.len() {
            let index = (run + turn) % commands.len();
            times[index].push(time(&mut commands[index], &payload)?);
        }
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    let at = |index: usize, percent: usize| times.get(index).map(|times| times[times.len() * percent / 100]);
    let ratio = |above: Option<f64>, below: Option<f64>| {
        above.zip(below).map_or("".into(), |(above, below)| format!("{:.2}", above / below))
    };
    let memory =
        peak_kilobytes(&world, hook, row).map_or("".into(), |kilobytes| format!("{:.1}", kilobytes / 1024.0));
    let (median, floor, peer, tail) = (
        at(0, 50).unwrap_or(0.0),
        ratio(at(0, 50), at(1, 50)),
        ratio(at(2, 50), at(0, 50)),
        ratio(at(2, 99), at(0, 99)),
    );
    Ok(format!("| {} | {median:.0} | {floor} | {peer} | {tail} | {memory} |", row.name))
}

/// By GNU time: a child's own count would start from this large process's.
fn peak_kilobytes(world: &World, hook: &Path, row: &Row) -> Option<f64> {
    let peaks = row.payloads.iter().step_by(row.payloads.len().div_ceil(100)).map(|fields| {
        let mut timed = world.command(Path::new("/usr/bin/time"));
        let mut child =
            timed.args(["-f", "%M"]).arg(hook).args(row.arguments()).stderr(Stdio::piped()).spawn().ok()?;
        child.stdin.take()?.write_all(world.payload(fields, 0).as_bytes()).ok();
        String::from_utf8(child.wait_with_output().ok()?.stderr).ok()?.trim().parse::<u32>().ok()
    });
    peaks.max()?.map(f64::from)
}

/// A copy that will be read from disk, as an installed program is. A fresh copy lies in larger pages of
/// the cache, and starts faster than it will after a restart; `BENCH_FRESH=1` measures that.
fn copy_uncached(from: &Path, to: PathBuf) -> Result<PathBuf> {
    fs::copy(from, &to)?;
    if env::var_os("BENCH_FRESH").is_some() {
        return Ok(to);
    }
    fs::File::open(&to)?.sync_all()?;
    Command::new("dd").arg(format!("if={}", to.display())).args(["iflag=nocache", "count=0"]).output()?;
    Ok(to)
}

fn main() -> Result<()> {
    let (files, words): (Vec<String>, Vec<String>) =
        env::args().skip(1).filter(|word| word != "--bench").partition(|word| word.ends_with(".jsonl"));
    let source = files
        .first()
        .map_or(Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/lock.jsonl"), PathBuf::from);
    let text = fs::read_to_string(&source).with_context(|| source.display().to_string())?;
    let commands: Vec<Value> = text
        .lines()
        .filter_map(|line| Some(bash(serde_json::from_str::<Value>(line).ok()?["command"].as_str()?)))
        .collect();
    ensure!(!commands.is_empty(), "{} has no commands", source.display());

    let folder = tempfile::tempdir()?;
    let copy = |from: &Path, name: &str| copy_uncached(from, folder.path().join(name));
    let (source, built) = (folder.path().join("empty.c"), folder.path().join("built"));
    fs::write(&source, "int main(void) { return 0; }")?;
    ensure!(
        Command::new("cc").args(["-O2", "-static", "-o"]).args([&built, &source]).status()?.success(),
        "cc failed"
    );
    let floor = copy(&built, "empty")?;
    let hook = copy(Path::new(env!("CARGO_BIN_EXE_aowlcode-mode")), "aowlcode-mode")?;
    let peer = env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .find_map(|folder| copy(&folder.join(PEER), PEER).ok());
    if peer.is_none() {
        eprintln!("{PEER} is not on PATH; get it with `cargo install {PEER} --version 0.6.3`");
    }

    println!(
        "| Payload and state | Median, µs | ÷ empty program | {PEER} ÷ ours | The same at p99 | Peak MB |\n|---|--:|--:|--:|--:|--:|"
    );
    for row in rows(&commands).iter().filter(|row| words.iter().all(|word| row.name.contains(word))) {
        println!("{}", measure(row, &hook, &floor, peer.as_deref())?);
    }
    Ok(())
}
