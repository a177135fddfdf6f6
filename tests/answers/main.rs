//! Denials that answer: the same question, exactly, and nothing that the user forbade.

mod against_programs;
mod calls;
mod corners;
mod forbidden;
mod generate;
#[allow(dead_code)]
#[path = "../hook/support.rs"]
mod support;

use serde_json::Value;
use support::{World, fixture};

const CONFIG: &str = "toolset = \"builtin\"\nlanguages = [\"all\"]\n";

/// Makes the project a checkout that tracks all that is not ignored.
fn check_in(world: &World) {
    for words in [&["init", "-q"][..], &["add", "-A"]] {
        assert!(world.process("git").args(words).status().unwrap().success());
    }
}

/// A checkout of the project that the cases assume.
fn case_world() -> World {
    let world = World::new();
    world.user_config(CONFIG);
    let files: Value =
        serde_json::from_slice(&std::fs::read(fixture("same-answer-project.json")).unwrap()).unwrap();
    for (name, text) in files.as_object().unwrap() {
        match text.as_str().unwrap() {
            _ if name.ends_with('/') => std::fs::create_dir_all(world.project.join(name)).unwrap(),
            "LINES" => {
                drop(world.write(name, (1..=4000).map(|n| format!("value_{n} = {n}\n")).collect::<String>()))
            }
            text => drop(world.write(name, text)),
        }
    }
    check_in(&world);
    world
}

/// What follows the frame in a denial that answers.
#[track_caller]
fn answer_of(said: &support::Said) -> &str {
    let (frame, answer) = said.text().split_once('\n').unwrap_or((said.text(), ""));
    assert_eq!(said.verdict(), "deny", "{said:?}");
    assert!(
        frame.contains("and answered it") && frame.len() < 300 && !answer.contains(" instead: "),
        "{}",
        said.text()
    );
    answer
}
