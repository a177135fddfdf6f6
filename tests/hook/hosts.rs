//! Payloads that the real clients sent, and the exact shape of each host's reply.

use std::fs;

use serde_json::{Value, json};

use crate::support::{World, fixture, has};

const RECORDINGS: [(&str, &str); 5] = [
    ("claude", "claude"),
    ("codex", "codex"),
    ("gemini", "gemini"),
    ("copilot", "copilot"),
    ("copilot-pascal", "copilot"),
];

/// The names of a folder's recordings that get `verdict` in a work mode.
fn recordings_that_get(verdict: &str, mode: &str, (folder, host): (&str, &'static str)) -> String {
    let mut world = World::imagined();
    world.host = host;
    let mut names = Vec::new();
    for file in fs::read_dir(fixture("payloads").join(folder)).unwrap().map(|entry| entry.unwrap().path()) {
        let Ok(payload) = serde_json::from_slice::<Value>(&fs::read(&file).unwrap()) else { continue };
        world.session = payload["session_id"].as_str().or(payload["sessionId"].as_str()).unwrap().into();
        world.mode(mode).run(&[if mode == "build" { "guided" } else { "off" }]);
        if world.raw(payload.to_string()).verdict() == verdict {
            names.push(
                file.file_stem()
                    .unwrap()
                    .to_str()
                    .unwrap()
                    .split_once('-')
                    .map_or("", |name| name.1)
                    .to_owned(),
            );
        }
    }
    names.sort();
    names.join(" ")
}

#[test]
fn the_lock_denies_each_hosts_searches() {
    assert_eq!(
        RECORDINGS.map(|recording| recordings_that_get("deny", "build", recording)),
        [
            "Bash Bash-subagent Glob Grep Monitor",
            "Bash Bash-subdir",
            "glob grep_search run_shell_command",
            "bash glob grep",
            "Bash Glob Grep"
        ]
    );
}

#[test]
fn plan_denies_each_hosts_writes() {
    assert_eq!(
        RECORDINGS.map(|recording| recordings_that_get("deny", "plan", recording)),
        ["Edit Write Write-plan", "apply_patch", "replace write_file", "create edit", "Edit Write"]
    );
}

#[test]
fn each_reply_has_exactly_the_keys_that_its_host_reads() {
    let nested = |event: &str| json!({"hookSpecificOutput": {"hookEventName": event, "permissionDecision": "deny", "permissionDecisionReason": "TEXT"}});
    let context =
        json!({"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "TEXT"}});
    let mut world = World::new();
    for (host, event, tool, denial, banner) in [
        ("claude", "PreToolUse", "Bash", nested("PreToolUse"), context.clone()),
        ("codex", "PreToolUse", "Bash", nested("PreToolUse"), context.clone()),
        (
            "gemini",
            "BeforeTool",
            "run_shell_command",
            json!({"decision": "deny", "reason": "TEXT"}),
            context.clone(),
        ),
        (
            "copilot",
            "PreToolUse",
            "Bash",
            json!({"permissionDecision": "deny", "permissionDecisionReason": "TEXT"}),
            json!({"additionalContext": "TEXT"}),
        ),
    ] {
        world.host = host;
        let said = world.event(event, json!({"tool_name": tool, "tool_input": {"command": "rg x"}}));
        for (said, shape) in [(said, denial), (world.start(), banner)] {
            assert_eq!(
                said.0.to_string().replace(&json!(said.text()).to_string(), "\"TEXT\""),
                shape.to_string()
            );
        }
    }
}

#[test]
fn advice_uses_the_hosts_own_read() {
    let mut world = World::imagined();
    world.host = "gemini";
    let said = world.event(
        "BeforeTool",
        json!({"tool_name": "run_shell_command", "tool_input": {"command": "head a.nim", "dir_path": "lib"}}),
    );
    has(said.text(), &[r#"read_file(file_path="/home/dev/app/lib/a.nim", start_line=1, end_line=10)"#]);
    world.host = "copilot";
    has(world.bash("head a.nim").text(), &[r#"view(path="/home/dev/app/a.nim", view_range=[1, 10])"#]);
}

#[test]
fn codex_reads_one_window_through_the_shell() {
    let mut world = World::imagined();
    world.host = "codex";
    world.expect(
        "pass",
        &[
            "sed -n '1,300p' a.nim",
            "nl -ba a.nim | sed -n '100,180p'",
            "tail -n 40 a.nim",
            "cat a.nim | head",
        ],
    );
    world.expect(
        "deny",
        &[
            "sed -n '1,301p' a.nim", "sed -n '1,9p;20,29p' a.nim", "head src/*.nim", "head a.nim b.nim",
            "tail -n +5 a.nim",
        ],
    );
    has(world.bash("sed -n 1,900p a.nim").text(), &["aowlcode-mode show a.nim:1-300"]);
}

#[test]
fn a_patch_is_a_write_to_each_file_that_it_names() {
    let mut world = World::new();
    world.host = "codex";
    let patch = |lines: &str| {
        world.tool("apply_patch", json!({"command": format!("*** Begin Patch\n{lines}\n*** End Patch\n")}))
    };
    assert_eq!(patch("*** Add File: a.sh\ncat src/a.nim").verdict(), "pass");
    world.mode("plan");
    assert_eq!(patch("*** Add File: .aowlcode/plans/one.md\n+rm x").verdict(), "pass");
    for lines in [
        "*** Update File: .aowlcode/plans/one.md\n*** Move to: a.nim",
        "*** Add File: .aowlcode/plans/one.md\r\n*** Delete File: a.nim",
        "junk",
    ] {
        has(patch(lines).text(), &["Plan mode does not allow this change: apply_patch writes"]);
    }
    // Codex would run a call that the hook asked about.
    world.expect("deny", &["aowlcode-mode mode build"]);
}

#[test]
fn an_allow_goes_only_where_it_just_skips_the_prompt() {
    let mut world = World::new();
    world.user_config("[modes.build]\nauto_allow = ['bash']");
    for (host, verdict) in [("claude", "allow"), ("codex", "pass"), ("copilot", "pass")] {
        world.host = host;
        assert_eq!(world.bash("make").verdict(), verdict, "{host}");
    }
}

#[test]
fn a_subagents_prompt_is_not_the_users() {
    let mut world = World::new();
    world.mode("ask");
    for host in ["claude", "codex", "copilot"] {
        world.host = host;
        let said = world.event("UserPromptSubmit", json!({"prompt": "/aowl-mode build", "agent_id": "a"}));
        assert_eq!((said.verdict(), &world.status()["work_mode"]), ("pass", &json!("ask")), "{host}");
    }
}

#[test]
fn copilots_subagents_share_the_sessions_mode_at_any_depth() {
    let mut world = World::new();
    world.host = "copilot";
    world.mode("ask");
    for (parent, agent) in [("one", "a"), ("a", "b"), ("b", "c")] {
        let call = |tool: &str, input: Value| {
            let ids = json!({"session_id": agent, "agent_id": agent, "parent_agent_id": parent, "tool_name": tool, "tool_input": input});
            world.event("PreToolUse", ids).verdict().to_owned()
        };
        assert_eq!(call("Bash", json!({"command": "rm x"})), "deny", "{agent}");
        assert_eq!(call("Agent", json!({"prompt": "go"})), "pass", "{agent}");
        let start = json!({"sessionId": "other", "agentName": "x", "agent_id": "new", "parent_agent_id": agent, "cwd": world.cwd});
        has(world.raw(start.to_string()).text(), &["Work mode: ask"]);
    }
}
