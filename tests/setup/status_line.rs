use serde_json::Value;

use crate::machine::*;

const INSTALL: [&str; 3] = ["install", "--host=claude", "--status-line"];

fn line(machine: &Machine) -> String {
    machine.json(CLAUDE)["statusLine"]["command"].as_str().unwrap().to_owned()
}

#[test]
fn the_line_shows_the_sessions_modes_and_follows_the_binary() {
    let mut machine = Machine::new();
    machine.write(CLAUDE, "{ }\r\n");
    let before = machine.snapshot();
    machine.place_binary("it's old");
    machine.run(&INSTALL);
    assert_has(&machine.run(&INSTALL), "Nothing to change");
    machine.place_binary("it's $NEW");
    machine.run(&["install"]);
    assert!(!machine.read(CLAUDE).contains("old"));
    let command = line(&machine);
    machine.run(&["uninstall"]);
    assert_eq!(machine.snapshot(), before);

    machine.run(&["mode", "ask", "--session=one"]);
    let mut shell = machine.program("/bin/sh".as_ref());
    assert_eq!(
        printed(shell.args(["-c", &command]).env("CLAUDE_CODE_SESSION_ID", "one"), true),
        "guided ask\n"
    );
}

#[test]
fn it_is_added_only_when_asked_for() {
    let machine = Machine::new();
    machine.run(&["install", "--host=claude"]);
    assert_eq!(machine.json(CLAUDE)["statusLine"], Value::Null);
}

#[test]
fn a_line_of_the_users_is_never_touched() {
    for own in [
        r#"{"type": "command", "command": "~/line.sh"}"#,
        r#"{"type": "command", "command": "aowlcode-mode status --short"}"#,
        r#"{"type": "command", "command": "aowlcode-mode status --short | rev", "refreshInterval": 2}"#,
        "null",
    ] {
        let (machine, text) = (Machine::new(), format!("{{\"statusLine\": {own}}}"));
        machine.write(CLAUDE, &text);
        assert_has(&machine.run(&INSTALL), "kept your status line");
        assert_has(&machine.read(CLAUDE), own);
        machine.run(&["uninstall"]);
        assert_eq!(machine.read(CLAUDE), text);
    }
}

#[test]
fn beside_the_plugin_it_wires_no_second_hook() {
    let machine = Machine::new();
    machine.write(CLAUDE, r#"{"enabledPlugins": {"aowlcode-mode@aowlcode-mode": true}}"#);
    let before = machine.read(CLAUDE);
    for _ in 0..2 {
        assert_has(&machine.run(&INSTALL), "the plugin runs the hook");
    }
    assert_has(&line(&machine), "status --short");
    assert_eq!((&machine.json(CLAUDE)["hooks"], machine.path(SLASH_COMMAND).exists()), (&Value::Null, false));
    machine.run(&["uninstall"]);
    assert_eq!(machine.read(CLAUDE), before);
}
