//! `grill`, `approve`, `next` and `goal`.

use serde_json::json;

use crate::support::{World, has};

fn planned() -> World {
    let world = World::new();
    world.mode("plan").start();
    world.write(
        ".aowlcode/plans/one.md",
        "\u{feff}## Goal\r\nShip the lexer.\r\n\r\n## Verification\r\n`touch ran` works.\r\n",
    );
    world
}

#[test]
fn approve_needs_a_plan_and_hands_it_on() {
    let world = World::new();
    let said = world.mode("plan").prompt("/aowl-mode approve");
    assert_eq!((said.verdict(), world.status()["work_mode"].as_str()), ("block", Some("plan")));
    has(said.text(), &["no plan yet"]);

    let world = planned();
    let said = world.prompt("/aowl-mode approve");
    assert_eq!((said.verdict(), world.edit("a").verdict()), ("text", "pass"));
    has(said.text(), &["from plan to build", "approved", "Ship the lexer."]);
    assert_eq!(world.prompt("go").verdict(), "pass");
}

#[test]
fn next_steps_once_however_often_the_command_arrives() {
    let mut world = planned();
    for mode in ["prepare", "execute", "assess"] {
        let fields = json!({"prompt_id": mode, "prompt": "/aowl-mode next", "command_name": "aowl-mode", "command_args": "next"});
        has(
            world.event("UserPromptExpansion", fields.clone()).text(),
            &[&format!("Work mode: {mode}"), "Ship the lexer."],
        );
        assert_eq!(world.event("UserPromptSubmit", fields.clone()).verdict(), "pass");
        assert_eq!(
            world.set("CLAUDE_PLUGIN_ROOT", "/plugin").event("UserPromptExpansion", fields).verdict(),
            "pass"
        );
        world.variables.clear();
        assert_eq!(world.status()["work_mode"], mode);
    }
    has(world.prompt("/aowl-mode next").text(), &["last step"]);
}

#[test]
fn grill_questions_the_user_or_the_plan_or_both() {
    let world = planned();
    let asks = |whom: &str| {
        ["Question the user", "Attack the plan"]
            .map(|text| world.prompt(&format!("/aowl-mode grill {whom}")).text().contains(text))
    };
    assert_eq!([asks("me"), asks("plan"), asks("")], [[true, false], [false, true], [true, true]]);
    has(World::new().prompt("/aowl-mode grill plan").text(), &["no plan yet"]);
}

#[test]
fn a_goal_goes_on_until_it_is_reported_met() {
    let world = planned();
    assert_eq!(world.stop("done").verdict(), "pass");
    has(world.prompt("/aowl-mode goal").text(), &["Ship the lexer.", "`touch ran` works.", "GOAL MET"]);
    let said = world.stop("Nearly; I will say GOAL MET later.");
    assert_eq!(said.verdict(), "block");
    has(said.text(), &["Ship the lexer."]);
    assert_eq!(
        [world.stop("Checked.\nGOAL MET"), world.stop("done")].map(|said| said.0.is_null()),
        [true, true]
    );
    assert!(!world.project.join("ran").exists());
}

#[test]
fn a_goal_ends_when_its_turns_run_out_or_the_user_speaks() {
    let world = World::new();
    has(world.prompt("/aowl-mode goal").text(), &["name an objective"]);
    has(world.prompt("/aowl-mode goal --max-turns x y").text(), &["whole number"]);
    has(world.prompt("/aowl-mode goal --max-turns 3 fix it's $HOME").text(), &["fix it's $HOME"]);
    world.prompt("<task-notification>x</task-notification>");
    assert_eq!([(); 4].map(|()| world.stop("no").verdict().to_owned()), ["block", "block", "text", "pass"]);
    world.prompt("/aowl-mode goal again");
    world.prompt("never mind");
    assert_eq!(world.stop("no").verdict(), "pass");
}
