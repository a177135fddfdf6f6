//! Times whole hook processes, interleaved with an empty static program and with cc-toolgate.
//!
//!     cargo bench --bench hook -- [COMMANDS.jsonl] [WORD]
//!
//! `COMMANDS.jsonl` has a `command` in each row, and defaults to the lock's cases. The commands are
//! judged, never run, and only those that pass are timed. `WORD` keeps only the rows whose name has it.
//! Each row starts from fresh copies of the programs and an empty home in which `install` has run.
//! cc-toolgate is taken from `PATH`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

const PEER: &str = "cc-toolgate";
const HOOK: &[&str] = &["hook", "--host", "claude"];

/// One row of the table.
#[derive(Clone)]
struct Row {
    name: &'static str,
    arguments: Vec<&'static str>,
    payloads: Vec<Value>,
    runs: usize,
    mode: Option<&'static str>,
    /// A program that was just written lies in larger pages of the cache than one that is read from disk.
    is_after_restart: bool,
    /// Without them, the hook runs as on a kernel that refuses its request.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    has_large_pages: bool,
}

fn bash(command: &str) -> Value {
    json!({"tool_name": "Bash", "tool_input": {"command": command, "description": "Look at the code"}})
}

fn rows(commands: Vec<Value>) -> Vec<Row> {
    let row = |name, payloads, runs| Row {
        name,
        arguments: HOOK.into(),
        payloads,
        runs,
        mode: None,
        is_after_restart: false,
        has_large_pages: true,
    };
    let event = |name: &str| vec![json!({"hook_event_name": name, "prompt": "go on"})];
    let prose = |bytes: usize| {
        "  let total = items.iter().map(|item| item.cost(\"net\")).sum(); // as `sum` does\n"
            .repeat(bytes / 80)
    };
    let document = bash(&format!("cat > notes.md <<'EOF'\n{}EOF\ngit status", prose(20_000)));
    let write = json!({"tool_name": "Write", "tool_input": {"file_path": "/home/dev/app/big.txt", "content": prose(1_000_000)}});
    let pipeline = "git log --since=1.month --name-only --format= | grep -v '^docs/' | sort | uniq -c | sort -rn | head -40 \
                    | awk '{print $2}' | sed 's/src.//' | cut -d/ -f1 | tr a-z A-Z | column -t | tee /dev/stderr | wc -l";
    let passing = row("The commands that pass", commands, 6_000);
    vec![
        passing.clone(),
        Row { name: "The same in `plan`", mode: Some("plan"), ..passing.clone() },
        Row { name: "The same after a restart", is_after_restart: true, ..passing.clone() },
        Row { name: "The same without 2 MB pages", has_large_pages: false, ..passing },
        row("`git status --short`", vec![bash("git status --short")], 1_000),
        row("A pipeline of 13 programs", vec![bash(pipeline)], 1_000),
        row("A 20 KB here-document", vec![document], 1_000),
        row("A 1 MB Write", vec![write], 200),
        row("A session's start", event("SessionStart"), 500),
        row("A prompt", event("UserPromptSubmit"), 500),
        Row { arguments: vec!["status"], ..row("`status`", vec![json!({})], 500) },
        Row {
            arguments: vec!["explain", pipeline],
            ..row("`explain` of that pipeline", vec![json!({})], 500)
        },
    ]
}

/// A throwaway home and project.
struct World(tempfile::TempDir);

impl World {
    /// A copy of a program, as an installer would leave it.
    fn copy(&self, from: &Path, is_after_restart: bool) -> Result<PathBuf> {
        let to = self.0.path().join("bin").join(from.file_name().context("no name")?);
        fs::copy(from, &to)?;
        if is_after_restart {
            fs::File::open(&to)?.sync_all()?;
            Command::new("dd")
                .arg(format!("if={}", to.display()))
                .args(["iflag=nocache", "count=0"])
                .output()?;
        }
        Ok(to)
    }

    fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("HOME", self.0.path()).env("CLAUDE_PROJECT_DIR", self.0.path().join("app"));
        command
            .current_dir(self.0.path().join("app"))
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

/// What the process printed, and the microseconds from before it was made until it was reaped.
fn run(command: &mut Command, payload: &str) -> Result<(Vec<u8>, f64)> {
    let start = Instant::now();
    let mut child = command.spawn()?;
    // The empty program does not read.
    let _ = child.stdin.take().context("no input")?.write_all(payload.as_bytes());
    let output = child.wait_with_output()?;
    let microseconds = start.elapsed().as_secs_f64() * 1e6;
    ensure!(output.status.success(), "{command:?} failed");
    Ok((output.stdout, microseconds))
}

fn measure(row: &Row, floor: &Path, peer: Option<&Path>) -> Result<String> {
    // SAFETY: this only sets a flag of the process, which its children inherit.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::prctl(libc::PR_SET_THP_DISABLE, libc::c_ulong::from(!row.has_large_pages), 0_u64, 0_u64, 0_u64)
    };
    let world = World(tempfile::tempdir()?);
    for folder in ["app/.git", ".claude", "bin"] {
        fs::create_dir_all(world.0.path().join(folder))?;
    }
    let copy = |program| world.copy(program, row.is_after_restart);
    let hook = copy(Path::new(env!("CARGO_BIN_EXE_aowlcode-mode")))?;
    let product = |arguments: &[&str], payload: &str| {
        Ok::<_, anyhow::Error>(run(world.command(&hook).args(arguments), payload)?.0)
    };
    product(&["install"], "")?;
    ensure!(world.0.path().join(".config/aowlcode-mode/config.toml").exists(), "`install` wrote no config");
    product(HOOK, &world.payload(&json!({"hook_event_name": "SessionStart"}), 0))?;
    if let Some(mode) = row.mode {
        product(&["mode", mode, "--session", "bench"], "")?;
    }
    let is_tool_call = row.payloads[0]["tool_name"].is_string();
    let mut payloads = Vec::new();
    for (call, fields) in row.payloads.iter().enumerate() {
        let payload = world.payload(fields, call);
        if !is_tool_call || product(HOOK, &payload)?.is_empty() {
            payloads.push(payload);
        }
    }
    ensure!(!payloads.is_empty(), "no call passes in the row {}", row.name);

    let mut commands = vec![world.command(&hook), world.command(&copy(floor)?)];
    commands[0].args(&row.arguments);
    if let Some(peer) = peer.filter(|_| is_tool_call) {
        commands.push(world.command(&copy(peer)?));
    }
    let (mut times, mut random) = (vec![Vec::new(); commands.len()], fastrand::Rng::with_seed(1));
    let mut order: Vec<usize> = (0..commands.len()).collect();
    for payload in payloads.iter().cycle().take(row.runs.next_multiple_of(payloads.len())) {
        // What ran before a program changes its time, so no program always follows another.
        random.shuffle(&mut order);
        for &index in &order {
            times[index].push(run(&mut commands[index], payload)?.1);
        }
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    let at = |index: usize, percent: usize| times.get(index).map(|times| times[times.len() * percent / 100]);
    let ratio = |above: Option<f64>, below: Option<f64>| {
        above.zip(below).map_or("".into(), |(above, below)| format!("{:.2}", above / below))
    };
    let memory = peak_kilobytes(&world, &hook, row, &payloads)
        .map_or("".into(), |kilobytes| format!("{:.1}", kilobytes / 1024.0));
    let (median, floor, peer, tail) = (
        at(0, 50).unwrap_or(0.0),
        ratio(at(0, 50), at(1, 50)),
        ratio(at(2, 50), at(0, 50)),
        ratio(at(2, 99), at(0, 99)),
    );
    let count = if row.payloads.len() > 1 { format!(" ({})", payloads.len()) } else { String::new() };
    Ok(format!("| {}{count} | {median:.0} | {floor} | {peer} | {tail} | {memory} |", row.name))
}

/// By GNU time: a child's own count would start from this large process's.
fn peak_kilobytes(world: &World, hook: &Path, row: &Row, payloads: &[String]) -> Option<f64> {
    let peaks = payloads.iter().step_by(payloads.len().div_ceil(100)).map(|payload| {
        let mut timed = world.command(Path::new("/usr/bin/time"));
        let mut child =
            timed.args(["-f", "%M"]).arg(hook).args(&row.arguments).stderr(Stdio::piped()).spawn().ok()?;
        child.stdin.take()?.write_all(payload.as_bytes()).ok();
        String::from_utf8(child.wait_with_output().ok()?.stderr).ok()?.trim().parse::<u32>().ok()
    });
    peaks.max()?.map(f64::from)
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
    let (source, floor) = (folder.path().join("empty.c"), folder.path().join("empty"));
    fs::write(&source, "int main(void) { return 0; }")?;
    ensure!(
        Command::new("cc").args(["-O2", "-static", "-o"]).args([&floor, &source]).status()?.success(),
        "cc failed"
    );
    let path = env::var_os("PATH").unwrap_or_default();
    let peer = env::split_paths(&path).map(|folder| folder.join(PEER)).find(|peer| peer.exists());
    if peer.is_none() {
        eprintln!("{PEER} is not on PATH; get it with `cargo install {PEER} --version 0.6.3`");
    }

    println!(
        "| Call | Median, µs | ÷ empty program | {PEER} ÷ ours | The same at p99 | Peak MB |\n|---|--:|--:|--:|--:|--:|"
    );
    for row in rows(commands).iter().filter(|row| words.iter().all(|word| row.name.contains(word))) {
        println!("{}", measure(row, &floor, peer.as_deref())?);
    }
    Ok(())
}
