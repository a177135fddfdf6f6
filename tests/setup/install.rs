use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use serde_json::{Value, json};

use crate::machine::*;

#[test]
fn claude_gets_the_plugins_wiring_with_an_absolute_path() {
    let mut machine = Machine::new();
    machine.place_binary("my \"tools\"");
    machine.run(&["install", "--host", "claude", "--no-allow-tools"]);
    let plugin = include_str!("../../hooks/hooks.json")
        .replace("\"aowlcode-mode\"", &json!(machine.binary).to_string());
    assert_eq!(
        machine.json(CLAUDE),
        json!({"hooks": serde_json::from_str::<Value>(&plugin).unwrap()["hooks"]})
    );
    let module = machine.read("home/.claude/skills/aowlcode-mode/hooks/claude.ts");
    assert_has(&module, &format!("const PROGRAM = {};", json!(machine.binary)));
    assert_eq!(machine.read(SLASH_COMMAND), include_str!("../../commands/aowl-mode.md"));
}

#[test]
fn the_plugin_has_the_crates_version() {
    let manifest: Value = serde_json::from_str(include_str!("../../.claude-plugin/plugin.json")).unwrap();
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn each_host_gets_its_own_event_names_and_time_unit() {
    let machine = Machine::new();
    assert_has(&machine.run(&["install", EVERY_HOST]), "trust the hooks");
    assert_eq!(machine.json(CODEX)["hooks"]["Stop"][0]["hooks"][0]["timeout"], 600);
    assert_eq!(machine.json(GEMINI)["hooks"]["BeforeTool"][0]["hooks"][0]["timeout"], 10_000);
    assert_eq!(machine.json(COPILOT)["hooks"]["PreToolUse"][0]["timeoutSec"], 10);
    assert_eq!(machine.json(COPILOT)["version"], 1);
}

#[test]
fn with_no_host_it_takes_those_found() {
    let machine = Machine::new();
    assert_has(&machine.fail(&["install"]), "--host");
    machine.write(GEMINI, "{}");
    machine.write("bin/codex", "");
    machine.run(&["install"]);
    assert_eq!(HOSTS.map(|(_, file)| machine.path(file).exists()), [false, true, true, false]);
}

#[test]
fn a_hosts_own_variable_moves_its_folder() {
    let machine = Machine::new();
    let variables = ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME"];
    printed(
        machine.command(&["install", EVERY_HOST]).envs(variables.map(|name| (name, machine.path("moved")))),
        true,
    );
    for file in ["settings.json", "hooks.json", ".gemini/settings.json", "hooks/aowlcode-mode.json"] {
        assert_has(&machine.read(&format!("moved/{file}")), "aowlcode-mode");
    }
}

#[test]
fn a_dry_run_lists_the_changes_and_makes_none() {
    let machine = Machine::new();
    let empty = machine.snapshot();
    assert_has(&machine.run(&["install", EVERY_HOST, "--dry-run"]), "would create  ~/.codex/hooks.json");
    assert_eq!(machine.snapshot(), empty);
    machine.run(&["install", EVERY_HOST]);
    let installed = machine.snapshot();
    assert_has(
        &machine.run(&["uninstall", "--dry-run"]),
        "would remove  ~/.config/aowlcode-mode/config.toml",
    );
    assert_eq!(machine.snapshot(), installed);
}

#[test]
fn settings_that_cannot_take_a_hook_are_refused_untouched() {
    let broken: [(&[u8], &str); 7] = [
        (b"{\n  \"model\": \"x\"\n  \"env\": {}\n}", "line 2"),
        (b"{\"model\": \"x\",}", "not valid JSON"),
        (b"{} {}", "not valid JSON"),
        (b"[]", "not a JSON object"),
        (b"{\"hooks\": []}", "`hooks` is not an object"),
        (b"{\"hooks\": {\"Stop\": null}}", "`hooks.Stop` is not a list"),
        (b"\xff\xfe{\0}\0", "not UTF-8"),
    ];
    for (bytes, cause) in broken {
        let machine = Machine::new();
        machine.write(CLAUDE, bytes);
        let before = machine.snapshot();
        let message = machine.fail(&["install"]);
        assert_has(&message, "left ~/.claude/settings.json untouched");
        assert_has(&message, cause);
        assert_eq!(machine.snapshot(), before);
    }
}

#[test]
fn a_read_only_file_is_refused_and_the_other_hosts_go_on() {
    let machine = Machine::new();
    machine.write(CLAUDE, "{}");
    fs::set_permissions(machine.path(CLAUDE), Permissions::from_mode(0o444)).unwrap();
    assert_has(&machine.fail(&["install", EVERY_HOST]), "read-only");
    assert_eq!(machine.read(CLAUDE), "{}");
    assert_has(&machine.read(CODEX), "--host codex");
}

#[test]
fn symlinks_and_permissions_are_kept() {
    let machine = Machine::new();
    machine.write("home/dotfiles/claude.json", "{}\n");
    fs::set_permissions(machine.path("home/dotfiles/claude.json"), Permissions::from_mode(0o640)).unwrap();
    for (link, target) in [(CLAUDE, "../dotfiles/claude.json"), (CODEX, "../dotfiles/not-yet.json")] {
        fs::create_dir(machine.path(link).parent().unwrap()).unwrap();
        symlink(target, machine.path(link)).unwrap();
    }
    let before = machine.snapshot();
    machine.run(&["install"]);
    assert_has(&machine.read("home/dotfiles/claude.json"), "PreToolUse");
    assert_has(&machine.read("home/dotfiles/not-yet.json"), "PreToolUse");
    machine.run(&["uninstall"]);
    assert_eq!(machine.snapshot(), before);
    assert!(machine.path(CLAUDE).is_symlink() && machine.path(CODEX).is_symlink());
    assert_eq!(fs::metadata(machine.path(CLAUDE)).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_moved_binary_replaces_its_old_entries() {
    let mut machine = Machine::new();
    let before = machine.snapshot();
    for folder in ["old place", "new place"] {
        machine.place_binary(folder);
        machine.run(&["install", EVERY_HOST, "--allow-tools"]);
    }
    let everything: Vec<u8> = machine.snapshot().into_values().flatten().flatten().collect();
    assert!(!String::from_utf8(everything).unwrap().contains("old place"));
    machine.place_binary("third place");
    machine.run(&["uninstall"]);
    assert_eq!(machine.snapshot(), before);
}

#[test]
fn a_removed_binary_leaves_a_silent_hook_that_succeeds() {
    let mut machine = Machine::new();
    machine.place_binary("it's $HERE");
    machine.run(&["install", EVERY_HOST]);
    fs::remove_file(&machine.binary).unwrap();
    for handler in [
        &machine.json(GEMINI)["hooks"]["BeforeTool"][0]["hooks"][0],
        &machine.json(COPILOT)["hooks"]["PreToolUse"][0],
    ] {
        let mut shell = machine.program(Path::new("/bin/sh"));
        assert_eq!(printed(shell.args(["-c", handler["command"].as_str().unwrap()]), true), "");
    }
}

#[test]
fn a_projects_files_name_no_path_of_this_machine() {
    let machine = Machine::new();
    machine.write("app/src/a.nim", "");
    printed(
        machine
            .command(&["install", EVERY_HOST, "--project", "--allow-tools"])
            .current_dir(machine.path("app/src")),
        true,
    );
    for file in [
        ".claude/settings.json",
        ".codex/hooks.json",
        ".gemini/settings.json",
        ".github/hooks/aowlcode-mode.json",
    ] {
        let text = machine.read(&format!("app/{file}"));
        assert_has(&text, "aowlcode-mode hook --host");
        assert!(!text.replace("/dev/null", "").contains('/'), "{text}");
    }
    assert!(!machine.path(CLAUDE).exists());
}

#[test]
fn the_home_folder_is_not_a_project() {
    let machine = Machine::new();
    machine.write("home/.git/HEAD", "");
    let mut command = machine.command(&["install", "--host=claude", "--project"]);
    assert_has(&printed(command.current_dir(machine.path("home")), false), "home folder");
}

#[test]
fn only_the_read_commands_are_allowed_unless_the_user_opts_out() {
    let machine = Machine::new();
    machine.run(&["install", "--host=claude", "--no-allow-tools"]);
    assert_eq!(machine.json(CLAUDE)["permissions"], Value::Null);
    assert!(machine.run(&["install", "--host=claude"]).contains("allows search, symbols, outline, show"));
    machine.run(&["install", "--host=claude", "--allow-tools"]);
    let programs = ["aowlcode-mode".into(), shell_words::quote(machine.binary.to_str().unwrap())];
    let rules = programs.map(|program| {
        ["search", "symbols", "outline", "show"].map(|verb| format!("Bash({program} {verb} *)"))
    });
    assert_eq!(machine.json(CLAUDE)["permissions"]["allow"], json!(rules.as_flattened()));
}

#[test]
fn opting_out_takes_back_the_rules_that_were_added_and_no_others() {
    let machine = Machine::new();
    let own = json!(["Bash(make *)", "Bash(aowlcode-mode show *)"]);
    machine.write(CLAUDE, json!({"permissions": {"allow": own}}).to_string());
    machine.run(&["install", EVERY_HOST, "--no-allow-tools"]);
    let without = (machine.read(CLAUDE), machine.path("home/.gemini/policies").exists());
    machine.run(&["install", EVERY_HOST]);
    assert!(machine.path("home/.gemini/policies/aowlcode-mode.toml").exists());
    machine.run(&["install", EVERY_HOST, "--no-allow-tools"]);
    assert_eq!((machine.read(CLAUDE), machine.path("home/.gemini/policies").exists()), without);
    assert_eq!(machine.json(CLAUDE)["permissions"]["allow"], own);

    // A teammate's `install` left no receipt here.
    machine.run(&["install", "--host=claude", "--project"]);
    fs::remove_dir_all(machine.path("home/.local")).unwrap();
    machine.run(&["install", "--host=claude", "--project", "--no-allow-tools"]);
    assert_eq!(machine.json("app/.claude/settings.json")["permissions"], Value::Null);
}

#[test]
fn it_says_when_the_host_would_not_read_the_file() {
    let machine = Machine::new();
    machine.write(CLAUDE, "// mine\n{}");
    machine.write(GEMINI, "// mine\n{}");
    let report = machine.run(&["install"]);
    assert_has(&report, "Claude Code does not read a settings file with comments");
    assert!(!report.contains("Gemini CLI does not read") && !report.contains('\x1b'), "{report}");
}

#[test]
fn completions_name_the_subcommands() {
    let machine = Machine::new();
    for shell in ["bash", "zsh", "fish"] {
        assert_has(&machine.run(&["completions", shell]), "uninstall");
    }
    assert_has(&machine.fail(&["completions", "csh"]), "possible values");
}
