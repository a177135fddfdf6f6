//! The permission tables of other agents' modes, from the configs in `docs/work-modes.md`.

use serde_json::json;

use crate::support::{World, documented};

/// The verdicts, in `mode`, on: Read, Write, Edit, a shell command, WebFetch, and a Write of the plan file.
fn table(agent: &str, mode: &str) -> String {
    let world = World::new();
    world.user_config(&documented("work-modes.md", agent));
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
fn caide() {
    assert_eq!(table("Caide", "plan"), "pass deny deny deny pass pass");
    assert_eq!(table("Caide", "build"), "pass pass pass pass pass pass");
}

#[test]
fn avl_code() {
    assert_eq!(table("AVL Code", "plan"), "pass deny deny deny pass pass");
    assert_eq!(table("AVL Code", "assess"), "pass deny deny pass pass deny");
    for mode in ["auto", "prepare", "execute"] {
        assert_eq!(table("AVL Code", mode), "pass pass pass pass pass pass");
    }
}

#[test]
fn crystal() {
    assert_eq!(table("Crystal", "plan"), "pass deny deny deny pass pass");
    assert_eq!(table("Crystal", "work"), "pass pass pass pass pass pass");
}
