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
    assert_eq!(machine.run(&["doctor"]).matches("denies a sample grep").count(), 4);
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
