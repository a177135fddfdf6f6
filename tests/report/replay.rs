//! What `replay` counts.

use serde_json::{Value, json};

use crate::generated::{self, PROJECT, Totals, call, codex_call, codex_result, codex_row};
use crate::support::{World, fixture, has};
use crate::{bash, output, totals, with};

fn replay_fixture(path: &str) -> Value {
    World::new().json("replay", &[fixture(path).to_str().unwrap()])
}

#[test]
fn reads_what_the_real_clients_wrote() {
    let sample = replay_fixture("payloads/claude/transcript.jsonl");
    assert_eq!(totals(&sample), [3, 2, 48 + 25 + 29, 48 + 25]);
    assert_eq!(sample["already_denied"], json!({"count": 1, "bytes": 48}));

    let claude = replay_fixture("transcripts/claude");
    assert_eq!(totals(&claude)[..2], [6, 2]);
    assert_eq!([&claude["transcripts"], &claude["unreadable_rows"]], [2, 0]);
    let codex = replay_fixture("transcripts/codex");
    assert_eq!(totals(&codex)[..2], [4, 2]);
    for report in [claude, codex] {
        assert_eq!([&report["after_denial"]["took_redirect"], &report["after_denial"]["respelled"]], [1, 1]);
        // Both denials really happened, so nothing is claimed as saved.
        assert_eq!(report["already_denied"]["bytes"], report["denied_bytes"]);
        assert_eq!(report["net_bytes"], -report["banners"]["bytes"].as_i64().unwrap());
    }
}

#[test]
fn generated_totals_come_back_and_nothing_is_recorded() {
    let (world, mut expected) = (World::new(), Totals::default());
    for number in 0..3 {
        world.write(format!("past/{number}.jsonl"), generated::session(number, 99, &mut expected));
    }
    let report = world.json("replay", &["past"]);
    for breakdown in ["by_kind", "by_program"] {
        let amounts = report[breakdown].as_object().unwrap().values();
        assert_eq!(
            amounts.map(|amount| amount["bytes"].as_u64().unwrap()).sum::<u64>(),
            expected.denied_bytes
        );
    }
    assert_eq!(serde_json::from_value::<Totals>(report).unwrap(), expected);
    assert!(!world.home().exists());
}

#[test]
fn costs_are_those_of_the_hooks_own_words() {
    let world = World::imagined();
    let (denial, banner) = (world.bash("nim c src/a.nim").text().len(), world.start().text().len());
    let compaction = json!({"type": "system", "subtype": "compact_boundary"});
    let rows = [
        bash("a", "nim c src/a.nim"),
        output("a", 9_000),
        compaction,
        bash("b", "nim c src/a.nim"),
        output("b", 5),
    ];
    let report = World::new().replay(&rows, &[]);
    assert_eq!(report["denials"], json!({"count": 2, "bytes": 2 * denial}));
    assert_eq!(report["banners"], json!({"count": 2, "bytes": 2 * banner}));
    assert_eq!(report["net_bytes"], -2 * (denial + banner) as i64);
    assert_eq!(report["denials_longer_than_result"], 1);
}

#[test]
fn lists_the_costliest_and_the_largest_that_pass() {
    let world = World::new();
    let rows = (1..=30).flat_map(|size| {
        let command = if size % 2 == 0 { format!("cat src/{size}.nim") } else { format!("make {size}") };
        [bash(&command, &command), output(&command, size * 100)]
    });
    let report = world.replay(&rows.collect::<Vec<_>>(), &[]);
    let first = json!({"bytes": 3_000, "call": "cat src/30.nim", "redirect": "outline(file=\"src/30.nim\")"});
    assert_eq!(report["costliest"][0], first);
    assert_eq!(report["costliest"][9]["bytes"], 1_200);
    assert_eq!(report["largest_passing"][0], json!({"bytes": 2_900, "call": "make 29"}));
    has(
        &world.run(&["replay", "past.jsonl"]),
        &["30 calls", "denied 15 (50%)", "estimates", "→ outline(", "make 29"],
    );
}

#[test]
fn a_whole_read_is_judged_by_its_result_and_not_by_the_disk() {
    let world = World::new();
    let path = world.write("src/big.nim", "x".repeat(90_000));
    let read = |id, input| with(call(id, "Read", input), "cwd", world.project.to_str().unwrap());
    let rows = [
        read("small", json!({"file_path": path})),
        output("small", 15_000),
        read("large", json!({"file_path": "src/gone.nim"})),
        output("large", 15_001),
        read("window", json!({"file_path": path, "limit": 900})),
        output("window", 40_000),
    ];
    assert_eq!(totals(&world.replay(&rows, &[])), [3, 1, 70_001, 15_001]);
}

#[test]
fn the_mode_is_the_options_and_the_config_is_the_users() {
    let world = World::new();
    world.run(&["off"]);
    let edit = call("c", "Edit", json!({"file_path": "src/a.nim"}));
    let rows = [bash("a", "cat src/a.nim"), bash("b", "git status"), edit, bash("d", "cat lib/a.py")];
    let denied = |options: &[&str]| world.replay(&rows, options)["denied"].clone();
    assert_eq!(denied(&[]), 1);
    assert_eq!(denied(&["--mode", "STRICT"]), 3);
    assert_eq!(denied(&["--mode", "off"]), 0);
    assert_eq!(denied(&["--mode", "ask"]), 2);
    assert_eq!(denied(&["--mode", "ask", "--mode", "off"]), 1);
    world.user_config("languages = [\"all\"]");
    assert_eq!(denied(&[]), 2);
    has(&world.complaint(&["replay", "--mode", "lax"]), &["lax", "guided"]);
}

#[test]
fn the_project_is_where_the_session_started() {
    let at = |cwd, id, command| with(bash(id, command), "cwd", cwd);
    let rows = [
        at("/home/dev/src/app", "a", "cat notes.py"),
        at("/home/dev/src/app/src", "b", "cat main.py"),
        at("/home/dev/src/app/build", "c", "rg x"),
        at("/home/dev/deleted-worktree", "d", "rg x"),
        at("/", "e", "rg x"),
    ];
    assert_eq!(
        World::new().replay(&rows, &[])["by_kind"],
        json!({"dump": {"count": 1, "bytes": 0}, "search": {"count": 1, "bytes": 0}})
    );
}

#[test]
fn since_takes_spans_dates_and_times() {
    let mut world = World::new();
    world.set("TZ", "XXX-2");
    let recent = (chrono::Utc::now() - chrono::TimeDelta::days(3)).to_rfc3339();
    let times = ["2020-01-01T10:00:00Z", "2020-02-01T10:00:00.000Z", &recent];
    let rows: Vec<_> =
        times.iter().flat_map(|time| [with(bash(time, "ls"), "timestamp", time), output(time, 7)]).collect();
    for (calls, spellings) in [
        (0, &["2d", "90m", "1.5H", "Today", "YESTERDAY", "00:00"][..]),
        (1, &["7d", "7D", " 1 Week ", "4 days ago", "2020-02-01 12:01", "2020-02-01t10:00:01z", "2020-2-2"]),
        (
            2,
            &[
                "2020-02-01", "2020/02/01", "2020-02-01T12:00", "2020-02-01T10:00Z",
                "2020-02-01T11:00:00+01:00",
            ],
        ),
        (3, &["0001-01-01", "99999999999999999999w"]),
    ] {
        for since in spellings {
            assert_eq!(
                totals(&world.replay(&rows, &["--since", since])),
                [calls, 0, calls * 7, 0],
                "{since}"
            );
        }
    }
    for since in ["01/02/2020", "7", "-7d", "7ms", "2020-13-01", "soon", ""] {
        has(&world.complaint(&["replay", &format!("--since={since}")]), &["7d", "2026-03-01"]);
    }
}

#[test]
fn reads_each_of_codexs_shell_tools() {
    let item = |item| codex_row("response_item", item);
    let script =
        |id, text| item(json!({"type": "custom_tool_call", "name": "exec", "call_id": id, "input": text}));
    let patch = "*** Begin Patch\n*** Add File: a.nim\n+x\n*** End Patch";
    let rows = [
        codex_row("session_meta", json!({"cwd": PROJECT})),
        codex_call("a", "shell", json!({"command": ["bash", "-lc", "cat src/a.nim"]})),
        codex_result(
            "a",
            json!([{"type": "input_text", "text": "four"}, {"type": "input_image", "image_url": "x"}]),
        ),
        codex_call("b", "shell_command", json!({"command": "cat a.py", "workdir": "src"})),
        codex_result("b", json!({"content": "12", "success": true})),
        codex_call("c", "exec_command", json!({"cmd": "sed -n 1,200p src/a.nim"})),
        item(json!({"type": "local_shell_call", "call_id": "d", "action": {"command": ["rg", "x"]}})),
        item(json!({"type": "custom_tool_call", "name": "apply_patch", "call_id": "e", "input": patch})),
        script(
            "f",
            "const r = await tools.exec_command({cmd: 'rg -F \"a)}\" src', tty: false,}); text(r.output)",
        ),
        script("g", "text(await tools.exec_command({cmd: 'rg x ' + folder}))"),
        script("h", "await tools.exec_command({cmd: 'rg x'}); await tools.exec_command({cmd: 'ls'})"),
        script("i", "await tools.exec_command({cmd: command})"),
        item(json!({"type": "custom_tool_call_output", "call_id": "h", "output": "abc"})),
    ];
    let world = World::new();
    let report = world.replay(&rows, &[]);
    assert_eq!(totals(&report), [9, 4, 9, 6]);
    assert_eq!(report["unjudged_scripts"], json!({"count": 3, "bytes": 3}));
    has(&world.run(&["replay", "past.jsonl"]), &["3 Codex scripts"]);
    assert_eq!(world.replay(&rows, &["--mode", "off", "--mode", "ask"])["by_kind"]["mode"]["count"], 1);
}
