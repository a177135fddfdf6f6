//! `stats`, on ledgers that the hook wrote.

use aowlcode_mode::store::ledger::{self, Row};
use serde_json::{Value, json};

use crate::support::{World, has};

fn counts(intercepted: u64, escapes: u64) -> Value {
    json!({"intercepted": intercepted, "escapes": escapes})
}

fn add(world: &World, project: &str, at: i64, count: u64) {
    let row = Row { at, count, kind: "walk".into(), program: "find".into(), ..Row::new("s", project, None) };
    ledger::append(&world.state(), &row).unwrap();
}

#[test]
fn counts_by_day_kind_program_and_project() {
    let mut world = World::new();
    world.set("TZ", "XXX-2");
    world.expect("deny", &["cat src/a.nim", "rg x src", "grep -r x src"]);
    world.expect("pass", &["rg x src # aowlcode-mode", "ls"]);
    // 23:00 on the first of January in UTC.
    add(&world, "/else\u{1b}[2J\u{9b}where", 1_577_919_600, 40);
    add(&world, "", 1_500_000_000, 7);

    let all = world.json("stats", &[]);
    assert_eq!([&all["intercepted"], &all["escapes"]], [&world.status()["intercepted"], &json!(1)]);
    assert_eq!(all["by_kind"], json!({"dump": counts(1, 0), "search": counts(2, 1), "walk": counts(47, 0)}));
    assert_eq!(all["by_program"]["rg"], counts(1, 1));
    assert_eq!(all["by_day"]["2020-01-02"], counts(40, 0));
    assert_eq!(all["by_project"][world.project.to_str().unwrap()], counts(3, 1));
    assert_eq!(world.json("stats", &["--since", "1H"])["intercepted"], 3);
    assert_eq!(world.json("stats", &["--since", "2020-01-02"])["intercepted"], 43);
    let own = world.json("stats", &["--project"]);
    assert_eq!([&own["intercepted"], &own["without_project"]], [3, 7]);

    let text = world.run(&["stats"]);
    has(
        &text,
        &["50 intercepts and 1 escape", &format!("2020-01-02  40  {}\n", "█".repeat(30)), "░ 1 escape"],
    );
    assert!(!(text + &all.to_string()).contains(['\u{1b}', '\u{9b}']));
}

#[test]
fn a_long_history_is_summed_and_not_dropped() {
    let world = World::new();
    (0..40).for_each(|day| add(&world, "/app", 1_600_000_000 + day * 86_400, 1));
    has(&world.run(&["stats"]), &["earlier     26"]);
    assert_eq!(world.json("stats", &[])["by_day"].as_object().unwrap().len(), 40);
}

#[test]
fn reset_clears_everything_or_nothing() {
    let world = World::new();
    assert_eq!(world.run(&["stats"]), "0 intercepts and 0 escapes\n");
    assert!(!world.home().exists());
    world.expect("deny", &["cat src/a.nim"]);
    has(&world.complaint(&["stats", "--reset", "--project"]), &["cannot be used with"]);
    assert_eq!(world.run(&["stats", "--reset"]), "Cleared 1 intercept and 0 escapes.\n");
    assert_eq!(world.status()["intercepted"], 0);
}
