//! The ledger under races, kills and a failing disk.

use std::fs;
use std::io::Write;
use std::process::{Child, Stdio};
use std::time::Duration;

use aowlcode_mode::store::ledger::{self, FULL_BYTES, Ledger, Row};
use serde_json::json;

use crate::support::{BINARY, World};

const GREP: &str = "grep -rn SECRET src";

fn start(world: &World, arguments: &[&str], input: &str) -> Child {
    let mut child =
        world.process(BINARY).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child
}

/// Leaves the ledger `room` bytes short of being folded, and gives its count.
fn nearly_fill(world: &World, room: u64) -> u64 {
    let row = r#"{"v":1,"at":1767225600,"project":"/p","kind":"dump","program":"cat","rule":"lock.source","count":1}"#;
    let rows = (FULL_BYTES - room) / (row.len() as u64 + 1);
    world.write(world.state().join("ledger.jsonl"), format!("{row}\n").repeat(rows as usize));
    rows
}

#[test]
fn it_is_private_and_holds_no_command_text() {
    let world = World::new();
    world.expect("deny", &[GREP, "cat src/SECRET.nim"]);
    world.run(&["strict"]);
    world.mode("ask").expect("deny", &["SECRET --SECRET", "ls SECRET"]);
    let file = world.state().join("ledger.jsonl");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(&file).unwrap()) & 0o777, 0o600);
    for file in [file, world.state().join("sessions/one.json")] {
        assert!(!fs::read_to_string(file).unwrap().contains("SECRET"));
    }
    assert_eq!(world.status()["by_kind"], json!({"search": 1, "dump": 1, "mode": 1, "shell": 1}));
}

#[test]
fn a_call_that_arrives_twice_counts_once() {
    let world = World::new();
    let payload = world.bash_payload(GREP);
    let without_id = world.payload("PreToolUse", json!({"tool_name": "Grep", "tool_use_id": null}));
    for payload in [&payload, &payload, &without_id, &without_id] {
        assert_eq!(world.raw(payload.clone()).verdict(), "deny");
    }
    assert_eq!(world.status()["intercepted"], 3);
}

#[test]
fn a_thousand_parallel_denials_count_exactly_across_a_fold_and_toggles() {
    let world = World::new();
    let before = nearly_fill(&world, 50_000);
    std::thread::scope(|scope| {
        for worker in 0..32 {
            let world = &world;
            scope.spawn(move || {
                (worker..1_000).step_by(32).for_each(|_| assert_eq!(world.bash(GREP).verdict(), "deny"))
            });
        }
        // Each of these levels denies the call.
        scope.spawn(|| {
            ["strict", "guided", "default"]
                .iter()
                .cycle()
                .take(90)
                .for_each(|level| drop(world.run(&[level])))
        });
    });
    assert_eq!(world.status()["intercepted"], before + 1_000);
    assert!(fs::metadata(world.state().join("ledger.jsonl")).unwrap().len() < FULL_BYTES / 2);
}

#[test]
fn it_stays_bounded_and_keeps_its_totals_over_many_days_and_projects() {
    let world = World::new();
    for call in 0..30_000_i64 {
        let project = format!("/home/dev/project-{}", call % 997);
        let row = Row {
            at: 1_700_000_000 + call * 3_000,
            kind: "dump".into(),
            escape: call % 10 == 0,
            ..Row::new("s", &project, None)
        };
        ledger::append(&world.state(), &row).unwrap();
    }
    assert!(fs::metadata(world.state().join("ledger.jsonl")).unwrap().len() <= FULL_BYTES + 1_000);
    assert_eq!((&world.status()["intercepted"], &world.status()["escapes"]), (&json!(27_000), &json!(3_000)));
}

#[test]
fn a_kill_at_any_point_tears_nothing_and_loses_no_count() {
    let (world, mut random) = (World::new(), fastrand::Rng::with_seed(1));
    let timed = |arguments: &[&str], input: &str| {
        let begun = std::time::Instant::now();
        start(&world, arguments, input).wait().unwrap();
        begun.elapsed()
    };
    let mut kill = |arguments: &[&str], input: &str, span: Duration| {
        let mut child = start(&world, arguments, input);
        std::thread::sleep(span.mul_f64(random.f64() * 1.2));
        child.kill().and_then(|()| child.wait()).unwrap();
    };
    let overfill = || {
        let rows = nearly_fill(&world, 0);
        let mut file = fs::OpenOptions::new().append(true).open(world.state().join("ledger.jsonl")).unwrap();
        file.write_all(&[b'\n'; 200]).unwrap();
        rows
    };
    overfill();
    let (folding, toggling) = (timed(&["hook"], &world.bash_payload(GREP)), timed(&["guided"], ""));
    world.mode("ask");
    for round in 0..40 {
        let before = overfill();
        kill(&["hook"], &world.bash_payload(GREP), folding);
        kill(&[["strict", "guided"][round % 2]], "", toggling);
        kill(&["mode", ["plan", "ask"][round % 2], "--session", "one"], "", toggling);
        let status = world.status();
        assert!((before..=before + 1).contains(&status["intercepted"].as_u64().unwrap()), "{status}");
        assert!(
            status["source"] == "state" && status["work_mode"] != "build" && status["problems"] == json!([]),
            "{status}"
        );
    }
}

#[test]
fn a_row_that_a_full_disk_cut_short_costs_no_other() {
    let world = World::new();
    world.write(world.state().join("ledger.jsonl"), b"\xff\n{\"v\":1,\"at\":17");
    world.expect("deny", &[GREP, GREP]);
    assert_eq!(Ledger::read(&world.state()).unwrap().rows().len(), 2);
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn state_that_cannot_be_written_changes_no_verdict() {
    let mut world = World::new();
    world.run(&["strict"]);
    let ledger = world.state().join("ledger.jsonl");
    // A limit of zero on the size of files fails each write, as a full disk does, and sends a signal besides.
    let mut limited = assert_cmd::Command::from_std(world.process("/bin/sh"));
    let output = limited
        .args(["-c", "ulimit -f 0; exec \"$0\" hook", BINARY])
        .write_stdin(world.bash_payload("ls"))
        .assert()
        .code(0);
    assert!(String::from_utf8_lossy(&output.get_output().stdout).contains("\"deny\""));
    assert!(
        !world
            .process("/bin/sh")
            .args(["-c", "ulimit -f 0; exec \"$0\" off", BINARY])
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(world.status()["mode"], "strict");

    fs::remove_file(&ledger).unwrap();
    assert!(world.process("mkfifo").arg(&ledger).status().unwrap().success());
    world.expect("deny", &["ls"]);
    world.set("AOWLCODE_STATE_DIR", "/dev/null/state");
    world.expect("deny", &[GREP]);
    assert!(world.start().text().contains("guided"));
}

/// A real full disk and a real read-only folder, in a mount namespace of their own.
#[test]
#[ignore = "needs bubblewrap"]
fn a_full_or_read_only_state_folder_changes_no_verdict() {
    let world = World::new();
    world.mode("ask").expect("deny", &[GREP]);
    let (state, payload) = (world.state(), world.write("payload.json", world.bash_payload("touch x")));
    let run = |mount: &[&str], script: &str| {
        let mut sandbox = world.process("bwrap");
        sandbox
            .args(["--unshare-all", "--dev-bind", "/", "/"])
            .args(mount)
            .args(["sh", "-c", script, BINARY])
            .args([&payload, &state]);
        String::from_utf8(sandbox.output().unwrap().stdout).unwrap()
    };
    let attempts = r#"for i in $(seq 40); do "$0" hook < "$1"; done | grep -c deny; "$0" mode build --session one 2>/dev/null; echo $?
        "$0" status --short --session one"#;
    let folder = state.to_str().unwrap();
    assert_eq!(run(&["--ro-bind", folder, folder], attempts), "40\n2\nguided ask\n");
    let fill = format!(
        r#""$0" mode ask --session one >/dev/null; cat /dev/zero > "$2/filler" 2>/dev/null; {attempts}"#
    );
    assert_eq!(run(&["--size", "65536", "--tmpfs", folder], &fill), "40\n2\nguided ask\n");
}
