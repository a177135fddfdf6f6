//! The model-labelled case files.

use aowlcode_mode::advice::MAX_DENIAL_BYTES;
use serde_json::Value;

use crate::support::{World, fixture, rows};

fn expected(case: &Value) -> &str {
    if case["expect"] == "allow" { "pass" } else { "deny" }
}

#[test]
fn every_lock_case_gets_its_verdict_and_kind() {
    let mut world = World::imagined();
    let mut wrong = Vec::new();
    for case in rows(&fixture("lock.jsonl")) {
        world.project = case["root"].as_str().unwrap_or("/home/dev/app").into();
        world.cwd = case["cwd"].as_str().unwrap_or("/home/dev/app").into();
        let said = world.bash(case["command"].as_str().unwrap());
        let kind = || rows(&world.state().join("ledger.jsonl")).pop().unwrap()["kind"].take();
        let is_right = said.verdict() == expected(&case)
            && (said.verdict() == "pass" || [&case["kind"], &case["also_kind"]].contains(&&kind()));
        if !is_right || said.text().len() > MAX_DENIAL_BYTES {
            wrong.push(format!("{case}\n{}", said.text()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_read_only_case_gets_its_verdict_in_ask() {
    let world = World::imagined();
    world.mode("ask").run(&["off"]);
    let cases = rows(&fixture("read-only.jsonl"));
    for verdict in ["pass", "deny"] {
        let commands = cases
            .iter()
            .filter(|case| expected(case) == verdict)
            .map(|case| case["command"].as_str().unwrap());
        world.expect(verdict, &commands.collect::<Vec<_>>());
    }
}
