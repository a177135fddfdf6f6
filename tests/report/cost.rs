//! What `replay` says that the hook would have saved and cost.

use serde_json::{Value, json};

use crate::generated::{call, codex_call, codex_result, codex_row, codex_usage, in_turn, result};
use crate::support::{World, has};
use crate::{bash, output, with};

/// The one name under `by_reply`, or `gap` or `pass`, and the report.
fn reply_to(row: Value, bytes: usize) -> (String, Value) {
    let report = World::new().replay(&[row, output("a", bytes)], &[]);
    let replies = report["by_reply"].as_object().unwrap();
    let reply = replies.iter().find(|(_, amount)| amount["count"] == 1).map(|(name, _)| name.as_str());
    (reply.unwrap_or(if report["gaps"]["count"] == 1 { "gap" } else { "pass" }).to_owned(), report)
}

#[test]
fn only_what_an_answer_leaves_out_is_saved_and_each_added_turn_is_charged() {
    for (command, bytes, reply, left_out, turns) in [
        ("grep -rn parse src", 9_000, "answered", 0, 0),
        ("grep -rn parse src", 25_000, "capped", 15_000, 0),
        ("rg a src; rg b src; cd src", 19_000, "answered", 0, 0),
        ("sed -n 100,700p src/a.nim", 25_000, "answered", 0, 0),
        ("cat src/a.nim", 15_000, "answered", 0, 0),
        ("cat src/a.nim", 20_000, "outlined", 20_000, 1),
        ("cat -n src/a.nim | head -900", 20_000, "answered", 0, 0),
        ("cat src/a.nim src/b.nim", 20_000, "answered", 0, 0),
        ("for f in src/*.nim; do echo $f; head -1 $f; done", 900, "answered", 0, 0),
        ("cat src/*.nim", 31_000, "capped", 1_000, 0),
        ("n=$(grep -n x src/a.nim | cut -d: -f1); sed -n \"$n,$((n+9))p\" src/a.nim", 400, "answered", 0, 0),
        ("grep -n x src/a.nim && make", 50_000, "with_other_work", 0, 1),
        ("nim c src/a.nim", 50_000, "plain", 0, 1),
        ("awk '{print length}' src/a.nim", 900, "plain", 0, 1),
        ("cat /opt/lib/a.nim", 900, "plain", 0, 1),
        ("find src -size +1k", 50_000, "gap", 0, 0),
        ("find src -name '*.nim' -exec grep -b x {} +", 900, "gap", 0, 0),
        (r"grep -n '\(a\)\1' src/a.nim", 900, "gap", 0, 0),
        ("rg '(?<=a)b' src", 900, "gap", 0, 0),
        ("make", 50_000, "pass", 0, 0),
    ] {
        let (found, report) = reply_to(bash("a", command), bytes);
        assert_eq!(
            json!([found, report["left_out_bytes"], report["added_turns"]]),
            json!([reply, left_out, turns]),
            "{command}"
        );
        assert!(left_out > 0 || report["estimated_net_tokens"].as_i64().unwrap() < 0, "{command}");
    }
    let grep = |input| reply_to(call("a", "Grep", input), 500).0;
    assert_eq!(
        [grep(json!({"pattern": "a"})), grep(json!({"pattern": "a", "novel": 1}))],
        ["answered", "gap"]
    );
    assert_eq!(reply_to(call("a", "Glob", json!({"pattern": "src/**/*.nim"})), 500).0, "answered");
}

/// The hook sees the files, and replay only the call.
#[test]
fn replay_foresees_what_the_hook_does() {
    let world = World::new();
    world.write("src/a.nim", "proc parse() = discard\n");
    for command in [
        "cd src && grep -n parse a.nim | head -3",
        "rg --files | sort",
        "tree src",
        "fd -e nim",
        "rg -uu parse",
        "for f in src/*.nim; do echo $f; head -1 $f; done",
        "grep -q parse src/a.nim || make; cat src/a.nim",
        "rg -l parse | xargs -I{} strings {}; cat src/a.nim",
        "grep -rn parse $UNKNOWN src",
        "cat -s src/a.nim",
        "git status; rg parse",
        "touch src/a.nim; rg parse src",
        "rg parse src | column -t",
        "ls; ls src; rg a",
    ] {
        let said = world.bash(command);
        let expected = match said.text() {
            "" => "gap",
            text if text.contains("This part did not run") => "with_other_work",
            text if text.contains("and answered it") => "answered",
            _ => "plain",
        };
        let (found, report) = reply_to(bash("a", command), 30);
        assert_eq!(found, expected, "{command}");
        if expected == "answered" && !command.contains("cd ") {
            assert_eq!(report["denials"]["bytes"], said.text().find('\n').unwrap() + 1, "{command}");
        }
    }
}

#[test]
fn where_the_host_asks_about_nothing_a_file_outside_is_answered() {
    let row = with(bash("a", "cat /opt/lib/a.nim"), "permissionMode", "bypassPermissions");
    assert_eq!(reply_to(row, 900).0, "answered");
}

#[test]
fn line_numbers_do_not_make_a_file_large() {
    let read = |line: &str| {
        let text: String = (1..=1_000).map(|number| format!("{number:6}→{line}\n")).collect();
        let rows = [call("a", "Read", json!({"file_path": "src/a.nim"})), result("a", json!(text))];
        World::new().replay(&rows, &[])["by_reply"]["outlined"]["count"].clone()
    };
    assert_eq!([read(&"x".repeat(14)), read(&"x".repeat(15))], [0, 1]);
}

/// A capped search, two compiler runs in one turn, and a last word. A token is three bytes.
fn claude_session() -> Vec<Value> {
    vec![
        in_turn(bash("a", "rg x src"), "1", 40_000),
        output("a", 30_000),
        in_turn(bash("b", "nim c a.nim"), "2", 50_096),
        output("b", 10),
        in_turn(bash("c", "nim c b.nim"), "2", 50_096),
        output("c", 10),
        in_turn(crate::generated::reply(json!({"type": "text", "text": "done"})), "3", 51_000),
    ]
}

#[test]
fn sizes_and_costs_come_from_claude_codes_usage() {
    let world = World::new();
    let report = world.replay(&claude_session(), &[]);
    let figures = ["turns", "turns_without_usage", "added_turns", "turns_measured", "bytes_per_token"];
    assert_eq!(json!(figures.map(|key| &report[key])), json!([3, 0, 1, 1, 3.0]));
    let cost = |key: &str| report["cost"][key].as_i64().unwrap();
    assert_eq!(cost("sessions"), (40_000 + 50_096 + 51_000 + 5) / 10 + 3 * 5 * 96);
    assert_eq!(cost("added_turns"), 5_010 + 500);
    assert_eq!(cost("left_out"), (20_000.0_f64 / 3.0 * (1.25 + 2.0 * 0.1)).round() as i64);
    let paid = cost("denials") + cost("banners") + cost("added_turns");
    assert_eq!(report["estimated_net_tokens"], cost("left_out") - paid);
    assert_eq!(report["estimated_net_tokens_if_read_again"], -paid);
    has(
        &world.run(&["replay", "past.jsonl"]),
        &["between a loss of", "and a saving of", "1 added turn", "%)"],
    );

    // Nothing is carried past a compaction, and a resumed session's old turns are not paid twice.
    let mut rows = claude_session();
    rows.insert(2, json!({"type": "system", "subtype": "compact_boundary"}));
    assert_eq!(world.replay(&rows, &[])["cost"]["left_out"], (20_000.0_f64 / 2.94 * 1.25).round() as i64);
    world.write("copy.jsonl", crate::generated::lines(&claude_session()));
    assert_eq!(world.replay(&claude_session(), &["copy.jsonl"])["cost"]["sessions"], cost("sessions"));
}

#[test]
fn codexs_usage_counts_once_wherever_it_stands() {
    let turn = |id, command| codex_call(id, "exec_command", json!({"cmd": command}));
    let rows = [
        codex_row("event_msg", json!({"type": "token_count", "info": null})),
        turn("a", "nim c a.nim"),
        turn("b", "nim c b.nim"),
        codex_usage(20_000, 10_000),
        codex_result("a", json!("x")),
        codex_result("b", json!("x")),
        codex_usage(20_000, 10_000),
        turn("c", "nim c c.nim"),
        codex_result("c", json!("x")),
        codex_usage(30_000, 20_000),
    ];
    let report = World::new().replay(&rows, &[]);
    assert_eq!([&report["turns"], &report["added_turns"]], [2, 2]);
    assert_eq!(report["cost"]["sessions"], 11_000 + 12_000 + 2 * 5 * 96);
    assert_eq!(report["cost"]["added_turns"], 2_000 + 3_000 + 2 * 500);
}

#[test]
fn a_loss_is_called_a_loss_and_missing_usage_is_named() {
    let turn = |id, command| codex_call(id, "exec_command", json!({"cmd": command}));
    let rows = [
        turn("a", "ls"),
        codex_result("a", json!("x".repeat(29_400))),
        turn("b", "nim c a.nim"),
        codex_result("b", json!("x")),
    ];
    let world = World::new();
    let report = world.replay(&rows, &[]);
    assert_eq!([&report["turns_without_usage"], &report["cost"]["added_turns"]], [2, 1_000 + 500]);
    assert!(report["net_bytes"].as_i64().unwrap() < 0);
    let text = world.run(&["replay", "past.jsonl"]);
    has(&text, &["that is a loss of", "2 turns of 2 without usage", "a usual figure", "cannot see"]);
    assert!(!text.contains("saved") && !text.contains("saving of"), "{text}");
}
