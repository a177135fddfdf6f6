//! The permission tables of the example configs in `docs/work-modes.md`.

use serde_json::json;

use crate::support::{World, documented};

/// The verdicts, in `mode`, on: Read, Write, Edit, a shell command, WebFetch, and a Write of the plan file.
fn table(example: &str, mode: &str) -> String {
    let world = World::new();
    world.user_config(&documented("work-modes.md", example));
    assert_eq!(world.mode(mode).status()["problems"], json!([]));
    let file = |tool: &str, path: &str| world.tool(tool, json!({"file_path": path}));
    let said = [
        file("Read", "a"),
        file("Write", "a"),
        file("Edit", "a"),
        world.bash("ls"),
        world.tool("WebFetch", json!({})),
        file("Write", ".aowlcode/plans/one.md"),
    ];
    said.map(|said| said.verdict().to_owned()).join(" ")
}

#[test]
fn hoocode() {
    assert_eq!(table("hoocode", "ask"), "allow deny deny pass pass deny");
    assert_eq!(table("hoocode", "plan"), "allow deny deny pass pass allow");
    assert_eq!(table("hoocode", "build"), "allow pass pass pass pass pass");
    assert_eq!(table("hoocode", "debug"), "allow deny deny allow pass deny");
}

#[test]
fn planning_without_a_shell_leaves_the_other_steps_as_they_are() {
    let table = |mode| table("[modes.plan]", mode);
    assert_eq!(table("plan"), "pass deny deny deny pass pass");
    assert_eq!(table("assess"), "pass deny deny pass pass deny");
    for mode in ["build", "work", "auto", "prepare", "execute"] {
        assert_eq!(table(mode), "pass pass pass pass pass pass");
    }
}
