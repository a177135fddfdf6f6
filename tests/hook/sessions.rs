//! What the user and the agent are told as sessions start, are cleared and are compacted.

use serde_json::json;

use crate::support::{Said, World, has};

fn begin(world: &mut World, session: &str, source: &str) -> Said {
    world.session = session.into();
    world.event("SessionStart", json!({"source": source}))
}

#[test]
fn the_user_is_told_when_clear_or_a_fork_ends_a_mode() {
    let mut world = World::new();
    assert_eq!(begin(&mut world, "asking", "startup").notice(), "");
    world.prompt("/aowl-mode ask");
    assert_eq!(begin(&mut world, "beside", "startup").notice(), "");
    world.session = "asking".into();
    assert!(world.event("SessionEnd", json!({"reason": "clear"})).0.is_null());
    has(begin(&mut world, "cleared", "clear").notice(), &["ask mode", "It is in build", "/aowl-mode ask"]);
    assert_eq!(begin(&mut world, "again", "clear").notice(), "");

    world.prompt("/aowl-mode access vendor read-only");
    has(begin(&mut world, "forked", "fork").notice(), &["read-only marks"]);
    has(begin(&mut world, "asking", "resume").notice(), &["the work mode is ask"]);
    assert_eq!(begin(&mut world, "asking", "compact").notice(), "");
    world.host = "copilot";
    has(begin(&mut world, "copilots", "new").notice(), &["ask mode"]);
}

#[test]
fn copilot_is_briefed_again_after_compaction_at_its_next_prompt_or_call() {
    let mut world = World::new();
    world.host = "copilot";
    world.mode("plan").start();
    for next in [|world: &World| world.prompt("go"), |world: &World| world.bash("ls")] {
        assert!(
            next(&world).0.is_null() && world.event("PreCompact", json!({"trigger": "auto"})).0.is_null()
        );
        assert_eq!(world.edit("a").verdict(), "deny");
        let said = next(&world);
        has(said.text(), &["guided", "Work mode: plan", "write the plan"]);
        assert!(said.verdict() == "text" && next(&world).0.is_null());
    }
}

#[test]
fn gemini_is_briefed_again_after_compaction_and_after_clear() {
    let mut world = World::new();
    world.host = "gemini";
    let transcript = world.write("chat.jsonl", "{}\n");
    let prompt =
        |world: &World| world.event("BeforeAgent", json!({"prompt": "go", "transcript_path": transcript}));
    world.mode("plan").start();
    assert!(prompt(&world).0.is_null());
    world.write(
        &transcript,
        r#"{"type":"gemini","content":[{"text":"Got it. Thanks for the additional context!"}]}"#,
    );
    has(prompt(&world).text(), &["guided", "write the plan"]);
    assert!(prompt(&world).0.is_null());

    world.write(&transcript, "{}\n");
    has(begin(&mut world, "two", "clear").notice(), &["plan mode"]);
    has(prompt(&world).text(), &["guided"]);
}

#[test]
fn a_command_is_answered_as_output_or_left_untouched_for_its_prompt() {
    let mut world = World::new();
    let command = |world: &World, words: &str| world.event("Command", json!({"command_args": words}));
    assert!(command(&world, " plan ").text().starts_with("work mode: plan"));
    assert!(command(&world, "nonsense").text().starts_with("there is no work mode"));
    world.write(".aowlcode/plans/one.md", "A plan.");
    world.user_config("oops");
    for words in ["approve", "next", "grill", "goal x", "ask why?"] {
        assert!(command(&world, words).0.is_null(), "{words}");
    }
    assert_eq!((world.status()["work_mode"].as_str(), world.stop("done").verdict()), (Some("plan"), "text"));
    has(command(world.set("AOWLCODE_NO_MODE_GATE", "1"), "ask").text(), &["AOWLCODE_NO_MODE_GATE"]);
}

#[test]
fn a_goals_turn_is_not_left_to_read_as_a_fault() {
    let mut world = World::new();
    world.prompt("/aowl-mode goal fix it");
    assert_eq!(world.stop("no").0["decision"], json!(null));
    world.host = "codex";
    let said = world.stop("no");
    assert_eq!(said.verdict(), "block");
    has(said.notice(), &["the goal goes on", "nothing is blocked"]);
}
