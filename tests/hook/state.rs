//! The lock's level: toggles, variables, lapsing, and telling the session.

use std::fs;

use serde_json::json;

use crate::support::{World, has};

const GREP: &str = "grep -rn x src";

fn stored_hours_ago(world: &World, level: &str, hours: f64) {
    let set_at = chrono::Utc::now() - chrono::TimeDelta::seconds((hours * 3600.0) as i64);
    world.write(
        world.state().join("lock.json"),
        json!({"version": 1, "mode": level, "set_at": set_at}).to_string(),
    );
}

#[test]
fn a_toggle_takes_effect_on_the_next_call() {
    let world = World::new();
    for (toggle, mode, source, verdicts) in [
        ("status", "guided", "default", ["deny", "pass"]),
        ("OFF", "off", "state", ["pass", "pass"]),
        ("strict", "strict", "state", ["deny", "deny"]),
        ("guided", "guided", "state", ["deny", "pass"]),
        ("default", "guided", "default", ["deny", "pass"]),
    ] {
        has(&world.run(&[toggle]), &[mode]);
        let status = world.status();
        assert_eq!(
            (&status["mode"], &status["source"], status["expires_at"].is_string()),
            (&json!(mode), &json!(source), source == "state")
        );
        assert_eq!([world.bash(GREP).verdict(), world.bash("ls").verdict()], verdicts);
        assert_eq!(world.run(&["status", "--short"]), format!("{mode}\n"));
    }
}

#[test]
fn a_stored_level_lapses_by_the_ttl_that_holds_when_it_is_read() {
    let mut world = World::new();
    for (age, ttl, mode) in [
        (11.9, "", "off"),
        (12.1, "", "guided"),
        (0.4, " 0.5 ", "off"),
        (0.6, "0.5", "guided"),
        (99.0, "1e300", "off"),
        (-1.0, "", "guided"),
    ] {
        stored_hours_ago(&world, "off", age);
        assert_eq!(world.set("AOWLCODE_MODE_TTL_HOURS", ttl).status()["mode"], mode, "{age} {ttl}");
    }
}

#[test]
fn garbled_state_means_the_baseline() {
    let mut world = World::new();
    world.set("AOWLCODE_DEFAULT_MODE", " Strict ");
    for garbage in [&b""[..], b"off", b"{\"mode\":\"off\"}", b"\xff\xfe"] {
        world.write(world.state().join("lock.json"), garbage);
        let status = world.status();
        assert_eq!((&status["mode"], &status["source"]), (&json!("strict"), &json!("environment")));
        has(status["problems"][0].as_str().unwrap(), &["lock.json"]);
    }
}

#[test]
fn a_bad_variable_means_its_default_and_is_named() {
    for (name, value) in [
        ("AOWLCODE_DEFAULT_MODE", "loose"),
        ("AOWLCODE_MODE_TTL_HOURS", "-1"),
        ("AOWLCODE_MODE_TTL_HOURS", "NaN"),
        ("AOWLCODE_NO_MODE_GATE", "2"),
    ] {
        let mut world = World::new();
        has(&world.set(name, value).run(&[]), &["guided", name, value]);
        assert_eq!(world.bash(GREP).verdict(), "deny");
    }
}

#[test]
fn the_gate_variable_turns_everything_off() {
    let mut world = World::new();
    world.mode("ask").run(&["strict"]);
    assert_eq!(world.set("AOWLCODE_NO_MODE_GATE", "0").bash("ls").verdict(), "deny");
    world.set("AOWLCODE_NO_MODE_GATE", "TRUE");
    assert_eq!(
        [world.bash("rm x"), world.start(), world.prompt("go")].map(|said| said.0.is_null()),
        [true; 3]
    );
    has(world.prompt("/aowl-mode").text(), &["AOWLCODE_NO_MODE_GATE"]);
}

#[test]
fn the_slash_command_is_answered_without_a_model_turn() {
    let world = World::new();
    let said = world.prompt("/aowlcode-mode:aowl-mode  STRICT \r\n");
    assert_eq!(
        (&said.0["decision"], &said.0["hookSpecificOutput"]["suppressOriginalPrompt"]),
        (&json!("block"), &json!(true))
    );
    assert_eq!(world.status()["mode"], "strict");
    has(
        world
            .event("UserPromptExpansion", json!({"command_name": "aowl-mode", "command_args": "off"}))
            .text(),
        &["lock: off"],
    );
    has(world.prompt("/aowl-mode").text(), &["lock: off", "intercepted: 0 calls"]);
    has(world.prompt("/aowl-mode strict; rm x").text(), &["not understood"]);
    has(world.prompt("/aowl-mode nonsense").text(), &["no work mode `nonsense`", "guided"]);
    world.prompt("please run /aowl-mode strict");
    world.prompt("/aowl-modes strict");
    assert_eq!(world.status()["mode"], "off");
}

#[test]
fn a_session_is_told_of_a_change_once() {
    let mut world = World::new();
    world.start();
    assert_eq!(world.prompt("go").verdict(), "pass");
    world.prompt("/aowl-mode off");
    has(world.prompt("go").text(), &["has changed to off"]);
    assert_eq!(world.prompt("go").verdict(), "pass");
    stored_hours_ago(&world, "off", 13.0);
    has(world.prompt("go").text(), &["has lapsed to guided", "symbols("]);
    assert_eq!(world.prompt("go").verdict(), "pass");
    world.session = "two".into();
    assert_eq!(world.prompt("go").verdict(), "pass");
}

#[test]
fn other_commands_fail_with_one_clear_error() {
    let mut world = World::new();
    world.command(&["loose"]).assert().code(2);
    let blocked = world.write("file", "");
    world.set("AOWLCODE_STATE_DIR", blocked.join("state").to_str().unwrap());
    let output = world.command(&["off"]).assert().code(2).stdout("").get_output().clone();
    has(
        &String::from_utf8_lossy(&output.stderr),
        &["aowlcode-mode: cannot write to", &format!("file{}state", std::path::MAIN_SEPARATOR)],
    );
    assert_eq!(fs::read(blocked).unwrap(), b"");
}

/// The formats of version 1, as a release stored them.
#[test]
fn stored_state_opens_whole() {
    let mut world = World::new();
    world.set("AOWLCODE_MODE_TTL_HOURS", "1e6");
    for file in ["lock.json", "ledger.jsonl", "sessions/one.json"] {
        world.write(
            world.state().join(file),
            fs::read(crate::support::fixture("state-v1").join(file)).unwrap(),
        );
    }
    let status = world.status();
    assert_eq!(
        json!([
            status["mode"], status["work_mode"], status["intercepted"], status["escapes"], status["problems"]
        ]),
        json!(["strict", "plan", 42, 1, []])
    );
    has(&world.run(&["status", "--session", "one"]), &["/home/dev/app/vendor is read-only", "3 turns left"]);
    world.project_config("broken");
    has(world.tool("WebFetch", json!({})).text(), &["uses the network"]);
}
