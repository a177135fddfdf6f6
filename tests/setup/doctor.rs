use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::machine::*;

fn installed(hosts: &str) -> Machine {
    let mut machine = Machine::new();
    machine.place_binary("it's $HERE");
    machine.run(&["install", hosts]);
    machine
}

#[test]
fn a_sound_install_passes_and_the_sample_leaves_no_trace() {
    let machine = installed(EVERY_HOST);
    machine.run(&["off"]);
    let before = machine.snapshot();
    assert_eq!(machine.run(&["doctor"]).matches("denies a sample grep").count(), 7);
    assert_eq!(machine.snapshot(), before);
}

#[test]
fn one_unwired_host_is_a_warning_and_none_wired_is_a_fault() {
    let machine = Machine::new();
    machine.write(GEMINI, "{}");
    assert_has(&machine.fail(&["doctor"]), "no agent runs the hook");
    machine.run(&["install", "--host=claude"]);
    assert_has(&machine.run(&["doctor"]), "fix: run `aowlcode-mode install --host gemini`");
}

#[test]
fn a_moved_binary_is_a_fault_that_its_fix_mends() {
    let mut machine = installed("--host=claude,gemini");
    fs::remove_file(&machine.binary).unwrap();
    machine.place_binary("elsewhere");
    assert_eq!(machine.fail(&["doctor"]).matches("which is gone").count(), 2);
    machine.run(&["install"]);
    machine.run(&["doctor"]);
}

#[test]
fn settings_that_keep_the_hook_from_running_are_faults() {
    for (file, from, to, finding) in [
        (CLAUDE, "{", "{{", "not valid JSON"),
        (CLAUDE, "{", "{ // mine", "which has comments"),
        (CLAUDE, "{", "{\"disableAllHooks\": true,", "remove `disableAllHooks`"),
        (CLAUDE, "\"Stop\"", "\"Notification\"", "does not run the hook on Stop"),
        (GEMINI, "--host gemini", "--host codex", "but it"),
        (GEMINI, "{", "{\"hooksConfig\": {\"enabled\": false},", "turns every hook off"),
    ] {
        let machine = installed("--host=claude,gemini");
        machine.edit(file, from, to);
        assert_has(&machine.fail(&["doctor"]), finding);
    }
}

#[test]
fn a_hook_that_is_wired_twice_is_a_warning() {
    let mut machine = installed("--host=claude");
    machine.place_binary("bin");
    machine.edit(CLAUDE, "{", r#"{"enabledPlugins": {"aowlcode-mode@market": true},"#);
    assert_has(&machine.run(&["doctor"]), "wired twice: in ~/.claude/settings.json and ~/.claude/plugins");
    machine.edit(CLAUDE, "true", "false");
    assert!(!machine.run(&["doctor"]).contains("twice"));
    assert_has(&machine.run(&["install", "--project"]), "would run twice");
    assert_has(&machine.run(&["doctor"]), "wired twice");
}

#[test]
fn codex_is_asked_about_until_it_trusts_the_hooks() {
    let machine = installed("--host=codex");
    assert_has(&machine.run(&["doctor"]), "trust the hooks");
    let key = format!("{}:pre_tool_use:0:0", machine.path(CODEX).display());
    machine.write("home/.codex/config.toml", format!("[hooks.state.{key:?}]\ntrusted_hash = 'sha256:0'"));
    assert!(!machine.run(&["doctor"]).contains("trust"));
}

#[test]
fn a_program_that_a_project_names_is_not_run() {
    let machine = installed("--host=claude");
    machine.write("app/aowlcode-mode", format!("#!/bin/sh\n: > '{}'", machine.path("ran").display()));
    fs::set_permissions(machine.path("app/aowlcode-mode"), Permissions::from_mode(0o755)).unwrap();
    machine.run(&["install", "--project"]);
    let file = "app/.claude/settings.json";
    let stranger =
        format!("{} hook", shell_words::quote(machine.path("app/aowlcode-mode").to_str().unwrap()));
    machine.write(file, machine.read(file).replace("aowlcode-mode hook", &stranger));
    assert_has(&machine.run(&["doctor"]), "was not tried");
    assert!(!machine.path("ran").exists());
}

#[test]
fn config_variables_state_and_server_are_checked() {
    let machine = installed("--host=claude");
    let with =
        |name: &str, value: &str, passes| printed(machine.command(&["doctor"]).env(name, value), passes);
    assert_has(&with("AOWLCODE_NO_MODE_GATE", "1", true), "unset AOWLCODE_NO_MODE_GATE");
    assert_has(&with("AOWLCODE_DEFAULT_MODE", "loose", false), "AOWLCODE_DEFAULT_MODE");
    assert_has(&with("AOWLCODE_STATE_DIR", "/dev/null/state", false), "cannot be written");
    machine.write(CONFIG, "");
    assert_has(&machine.run(&["doctor"]), "toolset = \"builtin\"");
    machine.write(CONFIG, "\ntoolset = 3");
    assert_has(&machine.fail(&["doctor"]), "config.toml:2");
}

#[test]
fn settings_beside_the_hooks_that_turn_them_off_are_faults() {
    let machine = installed(EVERY_HOST);
    let command = &machine.json(GEMINI)["hooks"]["BeforeTool"][0]["hooks"][0]["command"];
    let entry = format!("{}:pre_tool_use:0:0", machine.path(CODEX).display());
    let (codex, pushed) = ("home/.codex/config.toml", "home/.claude/remote-settings.json");
    for (file, text, finding) in [
        (codex, "\u{feff}[features]\r\nhooks = false".into(), "remove `features.hooks`"),
        ("app/.codex/config.toml", "features.codex_hooks = false".into(), "turns every hook off"),
        (codex, format!("[hooks.state.{entry:?}]\nenabled = false"), "turns this hook off"),
        (
            "app/.gemini/settings.json",
            format!(r#"{{"hooksConfig": {{"disabled": [{command}]}}}}"#),
            "hooksConfig.disabled",
        ),
        ("system.json", r#"{"hooksConfig": {"enabled": false}}"#.into(), "ask your administrator"),
        ("app/.github/copilot/settings.json", r#"{"disableAllHooks": true}"#.into(), "turns every hook off"),
        (pushed, r#"{"allowManagedHooksOnly": true}"#.into(), "turns your own hooks off"),
        (pushed, r#"{"strictPluginOnlyCustomization": ["hooks"]}"#.into(), "turns your own hooks off"),
    ] {
        machine.write(file, text);
        let mut doctor = machine.command(&["doctor"]);
        assert_has(
            &printed(doctor.env("GEMINI_CLI_SYSTEM_SETTINGS_PATH", machine.path("system.json")), false),
            finding,
        );
        fs::remove_file(machine.path(file)).unwrap();
    }
}

#[test]
fn settings_that_only_look_as_if_they_turned_the_hook_off_are_no_faults() {
    let machine = installed("--host=claude,codex,gemini");
    machine.edit(CLAUDE, "{", r#"{"allowManagedHooksOnly": true, "disableAllHooks": true,"#);
    machine.write("app/.claude/settings.local.json", r#"{"disableAllHooks": false}"#);
    machine.edit(GEMINI, "{", r#"{"hooksConfig": {"disabled": ["another"]},"#);
    machine.write("home/.codex/config.toml", "[hooks.state.'other.json:stop:0:0']\nenabled = false");
    machine.run(&["doctor"]);
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_administrators_files_are_read() {
    let machine = installed("--host=claude,codex");
    let doctor = |passes| {
        let mut sandbox = machine.program("/usr/bin/bwrap".as_ref());
        sandbox.args(["--dev-bind", "/", "/", "--bind"]).args([machine.path("etc"), "/etc".into()]);
        printed(sandbox.arg(&machine.binary).arg("doctor"), passes)
    };
    machine.write("etc/claude-code/managed-settings.d/10.json", r#"{"allowManagedHooksOnly": true}"#);
    machine.write("etc/codex/requirements.toml", "allow_managed_hooks_only = true");
    assert_eq!(doctor(false).matches("turns your own hooks off").count(), 2);
    machine.write("etc/claude-code/managed-settings.json", machine.read(CLAUDE));
    machine.run(&["uninstall"]);
    assert_has(&doctor(true), "/etc/claude-code/managed-settings.json wires the hook");
}

#[test]
fn entries_from_before_the_later_events_are_only_a_warning() {
    let machine = installed("--host=claude");
    let mut settings = machine.json(CLAUDE);
    settings["hooks"]
        .as_object_mut()
        .unwrap()
        .retain(|event, _| !["SessionEnd", "PostToolUse"].contains(&&**event));
    machine.write(CLAUDE, settings.to_string());
    assert_has(&machine.run(&["doctor"]), "does not run the hook on SessionEnd, PostToolUse");
    machine.run(&["install"]);
    assert!(!machine.run(&["doctor"]).contains("warning"));
}

#[test]
fn the_hooks_crashes_are_reported_until_they_are_cleared() {
    let machine = installed("--host=claude");
    let log = format!("{} crash\n", chrono::Utc::now().timestamp());
    machine.write("home/.local/state/aowlcode-mode/failures.log", log);
    assert_has(&machine.run(&["doctor"]), "the hook crashed 1 time");
    machine.run(&["stats", "--reset"]);
    assert!(!machine.run(&["doctor"]).contains("crashed"));
}
