//! `grill`, `approve`, `next`, `goal` and `verify`.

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

#[test]
fn verify_runs_after_edits_for_at_most_three_repairs() {
    let world = World::new();
    let command = "echo run >> runs; echo first; seq 9000; echo last >&2; test -e fixed";
    world.user_config(&format!(
        "[projects.'{}']\nverify = '{command}'\n[projects.'/other']\nverify = 'true'",
        world.project.display()
    ));
    world.bash("ls > /tmp/listing");
    assert_eq!(world.stop("done").verdict(), "pass");
    assert!(!world.project.join("runs").exists());

    world.edit("a.nim");
    let said = world.stop("done");
    has(said.text(), &["repair 1 of 3", "first", "left out", "last", "exit status: 1"]);
    assert!(said.text().len() < 3_500);
    assert_eq!([(); 4].map(|()| world.stop("done").verdict().to_owned()), ["block", "block", "text", "pass"]);

    world.write("fixed", "");
    world.bash("sed -i s/a/b/ a.nim");
    assert_eq!([world.stop("done"), world.stop("done")].map(|said| said.0.is_null()), [true, true]);
    assert_eq!(std::fs::read_to_string(world.project.join("runs")).unwrap().lines().count(), 5);
}

#[test]
fn a_projects_own_verify_never_runs() {
    let world = World::new();
    world.project_config("verify = 'touch ran'");
    world.edit("a.nim");
    assert!(world.stop("done").0.is_null() && !world.project.join("ran").exists());
}
