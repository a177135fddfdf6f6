//! `verify`: when it runs, where, and what it means for a goal.

use std::fs;

use crate::support::{World, has};

/// A world whose `verify` logs the folder of each run in the home, and passes once `fixed` exists.
fn checked() -> World {
    let world = World::new();
    world.user_config(
        "verify = 'basename \"$PWD\" >> ~/runs; echo first; seq 9000; echo last >&2; test -e fixed'",
    );
    world.write("src/deep/a.nim", "old");
    world
}

/// The folders in which it has run since the last look.
fn runs(world: &World) -> Vec<String> {
    let log = world.home().join("runs");
    let text = fs::read_to_string(&log).unwrap_or_default();
    world.write(log, "");
    text.lines().map(str::to_owned).collect()
}

#[test]
fn it_runs_after_edits_for_at_most_three_repairs() {
    let world = checked();
    world.bash("ls > /tmp/listing");
    assert!(world.stop("done").0.is_null() && runs(&world).is_empty());

    world.edit("a.nim");
    world.write("a.nim", "new");
    let said = world.stop("done");
    has(said.text(), &["repair 1 of 3", "first", "left out", "last", "exit status: 1"]);
    assert!(said.text().len() < 3_500);
    assert_eq!([(); 4].map(|()| world.stop("done").verdict().to_owned()), ["block", "block", "text", "pass"]);

    world.bash("touch fixed");
    world.write("fixed", "");
    assert_eq!([world.stop("done"), world.stop("done")].map(|said| said.0.is_null()), [true, true]);
    assert_eq!(runs(&world), ["app"; 5]);
}

#[test]
fn it_runs_after_a_write_that_happened_and_not_after_one_that_was_refused() {
    let world = checked();
    world.write("fixed", "");
    for command in [
        "echo new > src/deep/a.nim",
        "cp src/deep/a.nim src/b.nim && mv src/b.nim src/deep/a.nim",
        "for f in src/*/*.nim; do echo x >> \"$f\"; done",
        "find . -name '*.nim' | xargs touch",
        "cd src/deep && echo x > '[SECRET].nim'",
        "cp -p fixed src/deep/",
        "rm src/deep/fixed",
        "rm -r src",
    ] {
        world.expect("pass", &[command]);
        assert!(!fs::read_to_string(world.state().join("sessions/one.json")).unwrap().contains("SECRET"));
        world.stop("The user said no.");
        assert_eq!(runs(&world), [""; 0], "{command}");

        world.bash(command);
        assert!(world.process("/bin/sh").args(["-c", command]).status().unwrap().success());
        world.stop("Done.");
        assert_eq!(runs(&world), ["app"], "{command}");
    }
    world.edit("app/[id]/page.tsx");
    world.write("app/other.tsx", "by the user");
    world.stop("The user said no.");
    assert_eq!(runs(&world), [""; 0]);

    (0..40).for_each(|number| drop(world.edit(number.to_string())));
    world.write("39", "");
    world.stop("Done.");
    assert_eq!(runs(&world), ["app"]);
}

#[test]
fn it_runs_in_the_project_or_its_worktree_and_never_in_another_checkout() {
    for (edited, standing, ran) in [
        ("src/a.nim", "vendor/dep", &["app"][..]),
        ("vendor/dep/a.c", "vendor/dep", &["app"]),
        ("../other/a.c", "../other", &[]),
        ("src/a.nim", "../other", &["app"]),
        (".claude/worktrees/tree/a.nim", ".", &["tree"]),
        ("src/a.nim", ".claude/worktrees/tree", &["app"]),
        (".aowlcode/plans/one.md", ".", &[]),
    ] {
        let mut world = checked();
        for checkout in [".", "vendor/dep", "../other", ".claude/worktrees/tree"] {
            world.write(format!("{checkout}/.git/HEAD"), "");
        }
        world.cwd = world.project.join(standing);
        world.edit(edited);
        world.write(edited, "new");
        world.stop("done");
        assert_eq!(runs(&world), ran, "{edited} from {standing}");
    }
}

#[test]
fn a_projects_own_verify_never_runs_and_a_read_only_mode_runs_none() {
    let world = World::new();
    world.project_config("verify = 'touch ran'");
    world.edit("a.nim");
    world.write("a.nim", "");
    assert!(world.stop("done").verdict() != "block" && !world.project.join("ran").exists());

    let world = checked();
    world.edit("a.nim");
    world.write("a.nim", "");
    assert!(world.mode("ask").stop("done").0.is_null() && runs(&world).is_empty());
    assert_eq!(world.mode("build").stop("done").verdict(), "block");
}

#[test]
fn a_goal_is_not_met_while_it_fails() {
    let world = checked();
    world.prompt("/aowl-mode goal fix it");
    has(world.stop("GOAL MET").text(), &["the goal is not met", "exit status: 1"]);
    world.write("fixed", "");
    has(world.stop("still working").text(), &["fix it"]);
    assert!(world.stop("GOAL MET").verdict() != "block" && world.stop("done").0.is_null());

    fs::remove_file(world.project.join("fixed")).unwrap();
    world.prompt("/aowl-mode goal fix it");
    assert_eq!([(); 3].map(|()| world.stop("GOAL MET").verdict() == "block"), [true; 3]);
    has(world.stop("GOAL MET").notice(), &["still fails", "the goal ends unmet"]);
}
