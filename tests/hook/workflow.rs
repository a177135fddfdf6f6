//! `grill`, `approve`, `next` and `goal`.

use serde_json::json;

use crate::support::{World, has, symlink};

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
fn words_after_a_mode_are_passed_on_in_that_mode() {
    let world = World::new();
    for (typed, mode) in [("ask how does it's $X work?", "ask"), ("Debug: how does it's $X work?", "debug")] {
        let said = world.prompt(&format!("/aowl-mode {typed}"));
        has(said.text(), &[&format!("Work mode: {mode}"), "how does it's $X work?"]);
        has(said.notice(), &[&format!("the work mode is {mode}")]);
        assert_eq!((said.verdict(), world.edit("a").verdict()), ("text", "deny"));
    }
    let said = world.prompt("/aowl-mode aks delete everything");
    assert!(said.verdict() == "block" && said.text().contains("not understood"));
}

#[test]
fn a_new_session_takes_the_projects_latest_plan_and_names_it() {
    let mut world = planned();
    let old = std::fs::File::create(world.write(".aowlcode/plans/old.md", "")).unwrap();
    std::io::Write::write_all(&mut &old, b"An old plan.").unwrap();
    old.set_modified(std::time::UNIX_EPOCH).unwrap();
    world.write(".aowlcode/plans/empty.md", "");
    for (command, mode) in [("approve", "build"), ("next", "prepare")] {
        world.session = command.into();
        let said = world.prompt(&format!("/aowl-mode {command}"));
        has(said.text(), &["from .aowlcode/plans/one.md", "Ship the lexer."]);
        has(said.notice(), &[mode, ".aowlcode/plans/one.md, the project's latest", "Ship the lexer."]);
    }
    world.write(".aowlcode/plans/later.md", "Another plan.");
    has(world.prompt("/aowl-mode next").text(), &["checklist in .aowlcode/plans/one.md", "Ship the lexer."]);
    has(world.prompt("/aowl-mode goal").text(), &["Ship the lexer."]);
    has(world.prompt("/aowl-mode plan again").text(), &["write the plan to .aowlcode/plans/next.md"]);
}

#[test]
fn a_plan_can_be_named_by_its_path() {
    let world = planned();
    has(world.prompt("/aowl-mode approve nothing.md").text(), &["there is no file"]);
    assert_eq!(world.status()["work_mode"], "plan");
    world.write("docs/my plan.md", "Mine.");
    world.write(world.home().join(".claude/plans/slug.md"), "Mine.");
    for typed in ["docs/my plan.md", "'docs/my plan.md'", "@\"docs/my plan.md\"", "~/.claude/plans/slug.md"] {
        has(world.prompt(&format!("/aowl-mode approve {typed}")).text(), &["Mine."]);
    }
    world.write(world.home().join("notes.md"), "SECRET");
    let said = world.prompt("/aowl-mode next ~/notes.md");
    assert!(said.text().contains("notes.md. Read it first") && !said.0.to_string().contains("SECRET"));
}

#[test]
#[ignore = "needs git"]
fn plans_stay_out_of_git_status_and_a_checkouts_own_is_not_the_latest() {
    let mut world = World::new();
    let git = |world: &World, arguments: &[&str]| {
        String::from_utf8(world.process("git").args(arguments).output().unwrap().stdout).unwrap()
    };
    git(&world, &["init"]);
    world.write(".aowlcode/plans/theirs.md", "Theirs.");
    git(&world, &["add", "."]);
    has(world.prompt("/aowl-mode approve").text(), &["no plan yet"]);
    git(&world, &["rm", "-rf", "."]);

    world.prompt("/aowl-mode plan");
    world.write(".aowlcode/plans/one.md", "Ours.");
    assert_eq!(git(&world, &["status", "--short", "--untracked-files=all"]), "");
    world.session = "two".into();
    has(world.prompt("/aowl-mode approve").text(), &["Ours."]);
}

#[test]
fn the_plans_are_hidden_only_in_a_checkout_and_through_no_link() {
    let world = World::new();
    let ignore = world.project.join(".aowlcode/plans/.gitignore");
    world.prompt("/aowl-mode plan");
    assert!(!world.project.join(".aowlcode").exists());
    world.write(".git/HEAD", "");
    let elsewhere = world.write(world.home().join("elsewhere/a"), "");
    symlink(elsewhere.parent().unwrap(), world.project.join(".aowlcode")).unwrap();
    world.prompt("go");
    assert!(!ignore.exists());
    std::fs::remove_file(world.project.join(".aowlcode")).unwrap();
    world.prompt("go");
    assert_eq!(std::fs::read_to_string(&ignore).unwrap(), "*\n");
    world.write(&ignore, "");
    world.prompt("go");
    assert_eq!(std::fs::read_to_string(&ignore).unwrap(), "");
}

#[test]
fn leaving_the_hosts_plan_mode_ends_plan_and_no_other_mode() {
    let world = World::new();
    let plan = world.write(world.home().join(".claude/plans/slug.md"), "## Goal\nShip the host's plan.");
    let approve = || {
        world.event("PostToolUse", json!({"tool_name": "ExitPlanMode", "tool_response": {"filePath": plan}}))
    };
    world.mode("ask").start();
    assert!(approve().0.is_null() && world.edit("a").verdict() == "deny");
    world.mode("plan").start();
    world.tool("ExitPlanMode", json!({}));
    assert_eq!(world.edit("a").verdict(), "deny");
    let said = approve();
    has(said.text(), &["from plan to build"]);
    has(said.notice(), &["plan mode has ended"]);
    assert_eq!(world.edit("a").verdict(), "pass");
    has(world.prompt("/aowl-mode goal").text(), &["Ship the host's plan."]);
}
