//! The model-labelled cases of the work modes, and the checkout that they are judged in.

use std::collections::BTreeMap;

use crate::support::{World, fixture, rows};

pub const READ_ONLY: &str = "read_only = [\"vendor/**\", \"**/*.gen.ts\"]\n";
pub const DOCS: &str = "[modes.docs]\nextends = \"ask\"\nallowed_write_paths = [\"docs/**\", \"*.md\"]\n";

/// A small checkout in a session with this mode and user config, and with the lock off.
pub fn checkout(mode: &str, config: &str) -> World {
    let mut world = World::new();
    world.session = "s1".into();
    let files = "README.md notes.txt data.json package.json src/a.nim src/b.ts src/api.gen.ts vendor/lib/v.c docs/a.md
        .git/HEAD";
    files.split_whitespace().for_each(|file| drop(world.write(file, "old\n")));
    let temp = world.write("../tmp/there/file", "");
    world.set("TMPDIR", temp.parent().unwrap().parent().unwrap().canonicalize().unwrap().to_str().unwrap());
    world.user_config(config);
    world.mode(mode).run(&["off"]);
    world
}

/// Checks each line of `commands`. `stop` is either `deny` or `ask`, and `⏎` is a line break.
#[track_caller]
pub fn each(world: &World, verdict: &str, commands: &str) {
    let mut wrong = Vec::new();
    for command in commands.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let said = world.bash(&command.replace('⏎', "\n"));
        if said.verdict() != verdict && !(verdict == "stop" && matches!(said.verdict(), "deny" | "ask")) {
            wrong.push(format!(
                "{command}\n    {} {}",
                said.verdict(),
                said.text().lines().next().unwrap_or("")
            ));
        }
    }
    assert!(wrong.is_empty(), "expected {verdict}:\n{}", wrong.join("\n"));
}

#[test]
fn every_work_mode_case_gets_its_verdict() {
    let mut groups: BTreeMap<[String; 3], Vec<String>> = BTreeMap::new();
    for case in rows(&fixture("work-modes.jsonl")) {
        let text = |key: &str| case[key].as_str().unwrap_or("").to_owned();
        groups
            .entry(["mode", "config", "expect"].map(text))
            .or_default()
            .push(text("command").replace('\n', "⏎"));
    }
    for ([mode, config, verdict], commands) in groups {
        let world = checkout(&mode, &config);
        let project = format!("'{}'", world.project.display());
        each(&world, &verdict, &commands.join("\n").replace("/home/dev/app", &project));
    }
}
