//! Work modes: whose they are, what they let tools write, and who may change them.

use std::fs;

use serde_json::json;

use crate::support::{World, has, symlink};

const PLAN: &str = ".aowlcode/plans/one.md";

#[test]
fn plan_writes_only_its_plan_files() {
    let world = World::new();
    let said = world.mode("plan").edit("src/a.nim");
    assert!(said.text().starts_with("Plan mode does not allow this change: Edit writes"), "{}", said.text());
    has(said.text(), &["will stay denied until the user changes the mode", PLAN]);
    for (path, verdict) in [
        (PLAN.into(), "pass"),
        (world.home().join(".claude/plans/slug.md"), "pass"),
        (".aowlcode/plans/two.md".into(), "deny"),
        (".aowlcode/plans/../../one.md".into(), "deny"),
        ("/tmp/scratch".into(), "deny"),
    ] {
        assert_eq!(world.edit(&path).verdict(), verdict, "{path:?}");
    }
    world.expect(
        "pass",
        &[
            &format!("mkdir -p .aowlcode/plans && cat > {PLAN} <<'E'\nrm x\nE"),
            "cd .aowlcode/plans && echo x > one.md",
        ],
    );
    world.expect(
        "deny",
        &["echo x > f", "cd .aowlcode/plans; echo x > one.md", &format!("ln -s ../../a {PLAN}"), "mkdir src"],
    );
    assert_eq!(world.tool("EnterWorktree", json!({})).verdict(), "deny");
    assert_eq!(world.tool("PowerShell", json!({"command": "dir"})).verdict(), "deny");

    fs::create_dir_all(world.project.join(".aowlcode/plans")).unwrap();
    symlink("../../not-yet.nim", world.project.join(PLAN)).unwrap();
    assert_eq!(world.edit(PLAN).verdict(), "deny");
}

#[test]
fn allowed_paths_are_checked_on_the_real_path_for_tools_and_the_shell_alike() {
    let world = World::new();
    world.user_config("[modes.docs]\nallowed_write_paths = [\"docs/**\", \"*.md\"]");
    world.write("docs/a.md", "");
    symlink("../src", world.project.join("docs/code")).unwrap();
    world.mode("docs");
    for (path, verdict) in [
        ("docs/x/[y].txt", "pass"),
        ("README.md", "pass"),
        ("src/a.md", "deny"),
        ("docs/../a.nim", "deny"),
        ("docs/code/a.nim", "deny"),
        ("docs/code/../b", "deny"),
    ] {
        assert_eq!(world.edit(path).verdict(), verdict, "{path}");
        world.expect(verdict, &[&format!("echo x > '{path}'")]);
    }
    world.expect("pass", &["make", "cp a.nim docs"]);
    world.expect("deny", &["git commit -am x", "echo x > \"docs/$name\""]);
}

#[test]
fn a_mode_belongs_to_one_session() {
    let mut world = World::new();
    world.start();
    world.prompt("/aowl-mode Plan");
    has(world.prompt("go").text(), &["from build to plan", "Work mode: plan"]);
    assert_eq!(world.prompt("go").verdict(), "pass");
    for event in ["SessionStart", "SubagentStart"] {
        has(world.event(event, json!({"source": "resume"})).text(), &["guided", "Work mode: plan"]);
    }
    assert!(!world.event("SubagentStart", json!({})).text().contains("write the plan"));
    world.run(&["off"]);
    assert_eq!(world.edit("a").verdict(), "deny");
    assert_eq!(world.run(&["status", "--short", "--session", "one"]), "off plan\n");
    for other in ["two", "", "../sessions/one", "one/"] {
        world.session = other.into();
        assert_eq!(world.edit("a").verdict(), "pass", "{other}");
    }
}

#[test]
fn a_session_id_is_never_a_path() {
    let mut world = World::new();
    world.session = "../../../escape".into();
    assert_eq!(world.mode("plan").edit("a").verdict(), "deny");
    assert!(!world.start().text().contains("escape") && !world.home().join(".local/escape.json").exists());
    world.session = String::new();
    has(world.prompt("/aowl-mode plan").text(), &["no session id"]);
    world.command(&["mode", "plan", "--session", ""]).assert().code(2);
}

#[test]
fn the_mode_command_needs_a_session_or_the_project() {
    let mut world = World::new();
    world.start();
    let before = fs::read(world.state().join("sessions/one.json")).unwrap();
    let output = world.command(&["mode", "plan"]).assert().code(2).get_output().clone();
    has(&String::from_utf8_lossy(&output.stderr), &["--session ID", "recent sessions:\n  one "]);
    assert_eq!(fs::read(world.state().join("sessions/one.json")).unwrap(), before);
    has(&world.run(&["mode"]), &["* build", "plan", "writes: its plan file; shell: read-only"]);

    let config = world.project_config("# mine\n[modes.x]\n");
    world.run(&["mode", "ask", "--project"]);
    assert_eq!(world.edit("a").verdict(), "pass");
    world.session = "two".into();
    has(world.start().text(), &["Work mode: ask"]);
    world.run(&["mode", "work", "--project"]);
    assert_eq!(fs::read_to_string(config).unwrap(), "# mine\n[modes.x]\n");
    assert_eq!(world.edit("a").verdict(), "deny");
    world.set("CLAUDE_CODE_SESSION_ID", "two").run(&["mode", "auto"]);
    assert_eq!(world.edit("a").verdict(), "pass");
}

#[test]
fn an_agent_may_tighten_its_mode_but_must_ask_to_loosen_it() {
    let world = World::new();
    world.expect("pass", &["aowlcode-mode mode plan", "aowlcode-mode uninstall"]);
    world.mode("debug").expect(
        "pass",
        &["aowlcode-mode mode ask", "aowlcode-mode mode assess --session one", "aowlcode-mode mode"],
    );
    let state = format!("rm '{}/sessions/one.json'", world.state().display());
    world.expect(
        "ask",
        &[
            "aowlcode-mode mode build",
            "aowlcode-mode MODE execute",
            "env aowlcode-mode mode \"$m\"",
            "aowlcode-mode mode ask --session two",
            "aowlcode-mode mode ask --project",
            "bash -c 'aowlcode-mode uninstall'",
            "echo > ~/.claude/settings.json",
            &state,
        ],
    );
    world.expect("deny", &["aowlcode-mode mode build; rm x"]);
    for path in [
        ".aowlcode/config.toml".into(),
        ".claude/settings.local.json".into(),
        world.home().join(".config/aowlcode-mode/config.toml"),
    ] {
        assert_eq!(world.edit(path).verdict(), "ask");
    }
    assert_eq!(world.tool("CronCreate", json!({"prompt": "/aowl-mode build"})).verdict(), "ask");
}

#[test]
fn mcp_tools_pass_only_if_they_are_known_to_read() {
    let world = World::new();
    world.user_config("[modes.ask]\nread_only_tools = [\"mcp__docs__*\", \"get_issue\"]");
    assert_eq!(world.tool("mcp__db__drop", json!({})).verdict(), "pass");
    world.mode("ask");
    for (tool, input, verdict) in [
        ("mcp__plugin_aowlcode_nimlang__symbols", json!({}), "pass"),
        ("mcp__docs__fetch", json!({}), "pass"),
        ("mcp__github__get_issue", json!({}), "pass"),
        ("mcp__aowlcode__run", json!({"command": "git log"}), "pass"),
        ("mcp__aowlcode__run", json!({"command": "git", "args": ["commit"]}), "deny"),
        ("mcp__aowlcode__build", json!({}), "ask"),
        ("mcp__payments__api", json!({}), "ask"),
    ] {
        assert_eq!(world.tool(tool, input).verdict(), verdict, "{tool}");
    }
}

#[test]
fn every_segment_must_match_an_allowed_command() {
    let world = World::new();
    world.user_config("[modes.git]\nallowed_bash_commands = ['^git\\s', '^head']\nnetwork = false");
    world.mode("git").expect("pass", &["git log | head", "git commit -m x", "aowlcode-mode search x"]);
    world.expect(
        "deny",
        &["git log; rm x", "git log $(rm x)", "PATH=. git log", "git fetch", "git log 'unclosed"],
    );
    assert_eq!(world.tool("WebSearch", json!({"query": "x"})).verdict(), "deny");
}

#[test]
fn read_only_paths_hold_in_every_mode() {
    let world = World::new();
    world.project_config("read_only = [\"vendor/**\", \"*.lock\"]");
    let writes = [
        "echo x > vendor/a", "rm -rf vendor", "rm -rf .", "rm -rf *", "mv vendor old", "cp a vendor/",
        "git -C vendor/x commit", "sed -i s/a/b/ a.lock", "rm a.lock",
    ];
    world.expect("deny", &writes);
    world.expect(
        "pass",
        &["cat vendor/a", "cp vendor/a .", "rm -rf build", "rm *.o", "git commit -m x", "make"],
    );
    world.expect("ask", &["echo x > \"$OUT\""]);
    assert_eq!(
        [world.edit("vendor/x/a"), world.edit("vendored")].map(|said| said.verdict() == "deny"),
        [true, false]
    );

    has(world.prompt("/aowl-mode access vendor/mine write").text(), &["is writable"]);
    world.prompt("/aowl-mode access \"my notes\" READ-ONLY");
    has(world.prompt("go").text(), &["my notes is read-only"]);
    assert_eq!(
        ["vendor/mine/a", "vendor/a", "my notes/a"].map(|path| world.edit(path).verdict() == "deny"),
        [false, true, true]
    );
    world.prompt("/aowl-mode access my notes write");
    assert_eq!(world.edit("my notes/a").verdict(), "pass");
}

#[test]
fn every_level_and_mode_leaves_a_way_to_read_code() {
    let world = World::new();
    world.user_config(
        "[modes.closed]\nwrites = \"none\"\nshell = \"none\"\nnetwork = false\nallowed_bash_commands = []",
    );
    for level in ["off", "guided", "strict"] {
        world.run(&[level]);
        for mode in ["build", "ask", "plan", "debug", "prepare", "execute", "assess", "closed"] {
            world.mode(mode).expect("pass", &["aowlcode-mode search x src", "aowlcode-mode show a.nim:1-9"]);
            assert_eq!(world.tool("Read", json!({"file_path": "a.nim", "limit": 9})).verdict(), "pass");
        }
    }
}
