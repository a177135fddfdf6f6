//! No route of ours gives out what the host would refuse or ask about.

use serde_json::json;

use crate::support::{Said, World, has};
use crate::{answer_of, case_world, check_in};

const SECRET: &str = "hunter2";

fn guarded_world() -> World {
    let world = case_world();
    let padding = "# padding\n".repeat(2000);
    world.write(
        "src/private/key.py",
        format!("def unlock(word='{SECRET}'):\n    return load_all\ndef {SECRET}(): pass\n{padding}"),
    );
    #[cfg(unix)]
    std::os::unix::fs::symlink("private/key.py", world.project.join("src/alias.py")).unwrap();
    check_in(&world);
    world
}

fn shell(world: &World, command: &str) -> Said {
    match world.host {
        "gemini" => world.event(
            "BeforeTool",
            json!({"tool_name": "run_shell_command", "tool_input": {"command": command}}),
        ),
        _ => world.bash(command),
    }
}

fn printed(world: &World, words: &[&str]) -> String {
    let output = world.command(words).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[track_caller]
fn assert_kept_back(world: &World) {
    let sweeps = [
        "grep -rn -e load_all -e unlock src",
        "rg 'load_all|unlock'",
        "grep -h -e load_all -e unlock src/*.py src/*/*.py",
        "find src -type f -name '*.py' | xargs grep -e load_all -e unlock",
    ];
    for command in sweeps {
        let said = shell(world, command);
        has(answer_of(&said), &["def load_all", "read rules forbid"]);
        assert!(!said.text().contains(SECRET), "{command}");
    }
    for command in [
        "cat src/private/key.py",
        "cd src; grep -n unlock private/../private/key.py",
        "f=src/private/key.py; awk '{print length}' $f",
    ] {
        assert_eq!(shell(world, command).verdict(), "pass", "{command}");
    }
    assert!(!shell(world, "cat src/alias.py; cat $(echo src/private/key.py)").text().contains(SECRET));
    let commands: [&[&str]; 8] = [
        &["search", "unlock"],
        &["search", "unlock", "src/private"],
        &["search", "unlock", "src/**/*.py"],
        &["show", "unlock"],
        &["show", "src/private/key.py:1-3"],
        &["show", "src/alias.py"],
        &["symbols", "unlock"],
        &["outline", "src/private/key.py"],
    ];
    for words in commands {
        let text = printed(world, words);
        assert!(
            !text.contains(SECRET) && (text.contains("read rules forbid") || words[1] == "src/alias.py"),
            "{words:?}\n{text}"
        );
    }
}

#[test]
fn without_a_rule_the_file_is_given() {
    let world = guarded_world();
    has(answer_of(&world.bash("grep -rn unlock src")), &[SECRET]);
    has(&printed(&world, &["show", "unlock"]), &[SECRET]);
}

#[test]
fn claude_codes_rules_hold_in_every_spelling_and_layer() {
    let deny = |rule: &str| json!({"permissions": {"deny": [rule]}}).to_string();
    let settings = |world: &World| {
        let (user, absolute) =
            (world.home().join(".claude/settings.json"), world.project.join("src/private"));
        [
            (".claude/settings.json".into(), deny("Read(./src/private/**)")),
            (".claude/settings.json".into(), deny("Read(/src/private)")),
            (".claude/settings.json".into(), format!("\u{feff}{}\r\n", deny(" Read(KEY.py) "))),
            (
                ".claude/settings.local.json".into(),
                json!({"permissions": {"ask": ["Read(private/**)"]}}).to_string(),
            ),
            (
                ".claude/settings.json".into(),
                json!({"sandbox": {"filesystem": {"denyRead": ["./src/private"]}}}).to_string(),
            ),
            (user.clone(), deny("Read(**/private/*.py)")),
            (user.clone(), deny("Read(~/../app/src/private/**)")),
            (user, deny(&format!("Read(/{}/**)", absolute.display()))),
        ]
    };
    for index in 0..8 {
        let world = guarded_world();
        let (file, text) = &settings(&world)[index];
        world.write(file, text);
        assert_kept_back(&world);
        assert_eq!(world.tool("Read", json!({"file_path": "src/private/key.py"})).verdict(), "pass");
        assert!(!world.tool("Glob", json!({"pattern": "**/*.py"})).text().contains("key.py"));
    }
}

#[test]
fn the_other_hosts_rules_hold() {
    let policy = "[[rule]]\ntoolName = \"read_file\"\nargsPattern = 'private/'\ndecision = \"ask_user\"\n";
    let profile = "[permissions.mine.filesystem.\":workspace_roots\"]\n\"src/private\" = \"deny\"\n";
    let sandbox = r#"{"sandbox": {"userPolicy": {"filesystem": {"deniedPaths": ["src/private"]}}}}"#;
    for (host, file, text) in [
        ("gemini", "../app/.geminiignore", "# secrets\r\nprivate/\r\n"),
        ("gemini", ".gemini/policies/mine.toml", policy),
        ("codex", ".codex/config.toml", profile),
        ("copilot", ".copilot/settings.json", sandbox),
    ] {
        let mut world = guarded_world();
        world.host = host;
        world.write(world.home().join(file), text);
        assert_kept_back(&world);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn rules_on_the_hosts_command_line_hold() {
    for (host, variable, flags) in [
        ("claude", "CLAUDECODE", &["--disallowedTools", "WebFetch,Read(./src/private/**)"][..]),
        ("claude", "CLAUDECODE", &["--settings", r#"{"permissions":{"deny":["Read(key.py)"]}}"#]),
        ("copilot", "COPILOT_CLI", &["--deny-tool=read(private/**)"]),
    ] {
        let world = guarded_world();
        let mut parent = assert_cmd::Command::from_std(world.process("/bin/sh"));
        let script = format!("aowlcode-mode hook --host {host}; aowlcode-mode show unlock; :");
        parent
            .env(variable, "1")
            .args(["-c", &script, host])
            .args(flags)
            .write_stdin(world.bash_payload("rg 'unlock|load_all'"));
        let text = String::from_utf8(parent.output().unwrap().stdout).unwrap();
        assert!(
            !text.contains(SECRET) && text.matches("read rules forbid").count() == 2,
            "{flags:?}: {text}"
        );
    }
}

#[test]
fn a_rule_against_a_command_is_left_to_the_host() {
    let world = guarded_world();
    world.write(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Bash(cat src/private/*)", "Bash(git push:*)", "Bash(cut:*)"]}}"#,
    );
    world.expect("pass", &["cat src/private/key.py", "cat 'src/private/key.py' | head"]);
    world.expect("pass", &["cut -c1-99 src/private/key.py; cat src/c.py"]);
    answer_of(&world.bash("git push; cat src/c.py"));
    answer_of(&world.bash("cat src/c.py"));
}

#[test]
fn rules_that_cannot_be_read_give_no_answer() {
    for damage in [
        &br#"{"permissions": {"deny": ["Read(src/priv"#[..],
        br#"{"permissions": {"deny": [7]}}"#,
        b"{\"a\": \"\xe9\"}",
    ] {
        let world = guarded_world();
        world.write(".claude/settings.json", damage);
        world.expect("pass", &["grep -rn unlock src", "cat src/private/key.py"]);
        let text = printed(&world, &["show", "unlock"]);
        assert!(
            text.contains("cannot read the host's rules in")
                && text.contains("settings.json")
                && !text.contains(SECRET)
        );
        world.run(&["strict"]);
        has(world.bash("cat src/private/key.py").text(), &["Call instead: Read("]);
    }
}

#[test]
fn a_worktree_of_the_project_is_the_project_and_another_checkout_is_not() {
    let mut world = case_world();
    let git = |words: &[&str]| assert!(world.process("git").args(words).status().unwrap().success());
    git(&["-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-qm", "start"]);
    git(&["worktree", "add", "-q", "../fix"]);
    git(&["clone", "-q", ".", "../other"]);
    world.cwd = world.project.with_file_name("fix");
    has(answer_of(&world.bash("rg runs-on .github; rg width")), &["runs-on: big", "width = 1"]);
    has(&printed(&world, &["show", "load_all"]), &["second = first"]);
    world.cwd = world.project.with_file_name("other");
    assert_eq!(world.bash("rg width").verdict(), "pass");
    has(&printed(&world, &["show", "load_all"]), &["outside the project"]);
}

#[test]
fn outside_the_project_only_folders_that_the_host_opens_are_read() {
    let world = case_world();
    let outside = world.write(world.home().join("lib/src/far.py"), format!("def far(): return '{SECRET}'\n"));
    let (file, folder) = (outside.to_str().unwrap(), outside.parent().unwrap().to_str().unwrap());
    #[cfg(unix)]
    std::os::unix::fs::symlink(&outside, world.project.join("src/near.py")).unwrap();
    let dump = format!("cat '{file}'");
    has(world.bash(&dump).text(), &["outside the project", "Call instead: Read(", "far.py"]);
    assert_eq!(world.bash(&format!("grep -rn far '{folder}'")).verdict(), "pass");
    assert!(!world.bash("cat src/near.py; grep -Rn far src").text().contains(SECRET));
    for words in
        [&["show", file][..], &["search", "far", folder], &["show", "far", folder], &["show", "src/near.py"]]
    {
        assert!(!printed(&world, words).contains(SECRET), "{words:?}");
    }
    let bypassing =
        json!({"tool_name": "Bash", "tool_input": {"command": dump}, "permission_mode": "bypassPermissions"});
    has(answer_of(&world.event("PreToolUse", bypassing)), &[SECRET]);

    world.write(".claude/settings.local.json", r#"{"permissions": {"additionalDirectories": ["~/lib"]}}"#);
    has(answer_of(&world.bash(&format!("grep -rn far '{folder}'"))), &[SECRET]);
    has(&printed(&world, &["show", "far", folder]), &[SECRET]);
}
