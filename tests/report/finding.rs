//! Which transcripts `replay` reads.

use std::path::Path;

use serde_json::json;

use crate::generated::{codex_call, codex_row, lines};
use crate::support::{World, has};
use crate::{bash, with};

fn add_claude(world: &World, folder: &Path, cwd: &str, file: &str) {
    let name = cwd.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
    let row = with(bash(&format!("{cwd}{file}"), "ls"), "cwd", cwd);
    world.write(folder.join("projects").join(name).join(file), lines(&[row]));
}

fn add_codex(world: &World, folder: &Path, cwd: &str, id: &str) {
    let meta = codex_row("session_meta", json!({"cwd": cwd, "instructions": "long ".repeat(20_000)}));
    let rows = [meta, codex_call(id, "exec_command", json!({"cmd": "ls"}))];
    world.write(folder.join(format!("sessions/2026/03/01/rollout-{id}.jsonl")), lines(&rows));
}

#[test]
fn finds_this_projects_sessions_and_no_others() {
    let mut world = World::new();
    let (project, home) = (world.project.to_str().unwrap().to_owned(), world.home());
    has(&world.run(&["replay"]), &["0 calls", "found no transcripts", ".claude/projects", ".codex/sessions"]);

    add_claude(&world, &home.join(".claude"), &project, "one/subagents/agent-1.jsonl");
    for (id, below) in [("a", ""), ("b", "/docs"), ("c", "-neighbour")] {
        add_claude(&world, &home.join(".claude"), &format!("{project}{below}"), "one.jsonl");
        add_codex(&world, &home.join(".codex"), &format!("{project}{below}"), id);
    }
    assert_eq!(world.json("replay", &[])["calls"], 5);

    let moved = home.join("moved");
    add_claude(&world, &moved, &project, "two.jsonl");
    add_codex(&world, &moved, &project, "d");
    world.set("CLAUDE_CONFIG_DIR", moved.to_str().unwrap()).set("CODEX_HOME", moved.to_str().unwrap());
    assert_eq!(world.json("replay", &[])["calls"], 2);
}

#[test]
fn a_missing_path_is_an_error_that_names_it() {
    has(&World::new().complaint(&["replay", "gone.jsonl"]), &["cannot read gone.jsonl"]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_once_and_pipes_are_read() {
    let (world, text) = (World::new(), lines(&[bash("a", "ls")]));
    world.write("past/.hidden/one.JSONL", &text);
    world.write("past/notes.txt", "not a transcript");
    for (link, target) in [("past/up", "."), ("past/again.jsonl", ".hidden/one.JSONL"), ("itself", "itself")]
    {
        std::os::unix::fs::symlink(target, world.project.join(link)).unwrap();
    }
    let report = world.json("replay", &["past"]);
    assert_eq!(["calls", "transcripts", "unreadable_rows"].map(|key| &report[key]), [1, 1, 0]);
    has(&world.complaint(&["replay", "itself"]), &["cannot read itself"]);
    let piped = world.command(&["replay", "/dev/stdin"]).write_stdin(text).assert().success().stderr("");
    has(&String::from_utf8_lossy(&piped.get_output().stdout), &["1 call from 1 transcript"]);
}
