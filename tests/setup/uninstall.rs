use std::fs;

use serde_json::json;

use crate::machine::*;

#[test]
fn an_empty_machine_is_empty_again() {
    for scope in [&[][..], &["--project"]] {
        let machine = Machine::new();
        let before = machine.snapshot();
        machine.run(&[&["install", EVERY_HOST, "--allow-tools"], scope].concat());
        machine.run(&[&["uninstall"], scope].concat());
        assert_eq!(machine.snapshot(), before);
        assert_eq!(machine.run(&[&["uninstall"], scope].concat()), "Nothing to change.\n");
    }
}

#[test]
fn edits_made_after_install_are_kept() {
    let machine = Machine::new();
    machine.write(CLAUDE, "{\n  \"model\": \"a\",\n  \"hooks\": {}\n}");
    machine.run(&["install", "--allow-tools"]);
    machine.edit(CLAUDE, "\"a\"", "\"b\"");
    machine.run(&["uninstall"]);
    assert_eq!(machine.read(CLAUDE), "{\n  \"model\": \"b\",\n  \"hooks\": {}\n}");
}

#[test]
fn a_hook_that_the_user_put_in_our_group_is_kept() {
    let machine = Machine::new();
    machine.run(&["install", "--host=claude"]);
    let mut settings = machine.json(CLAUDE);
    let own = json!({"type": "command", "command": "aowlcode-mode status --short"});
    settings["hooks"]["Stop"][0]["hooks"].as_array_mut().unwrap().push(own.clone());
    machine.write(CLAUDE, settings.to_string());
    assert_has(&machine.run(&["install"]), "Nothing to change.");
    machine.run(&["uninstall"]);
    assert_eq!(machine.json(CLAUDE), json!({"hooks": {"Stop": [{"hooks": [own]}]}}));
}

#[test]
fn a_rule_that_the_user_already_had_is_kept() {
    let machine = Machine::new();
    let before = r#"{"permissions": {"allow": ["Bash(aowlcode-mode show *)"]}}"#;
    machine.write(CLAUDE, before);
    for command in [&["install", "--allow-tools"][..], &["uninstall"], &["uninstall"]] {
        machine.run(command);
    }
    assert_eq!(machine.read(CLAUDE), before);
}

#[test]
fn a_command_file_that_the_user_wrote_or_changed_is_kept() {
    let machine = Machine::new();
    machine.write(SLASH_COMMAND, "mine");
    assert_has(&machine.run(&["install"]), "kept your own");
    machine.run(&["uninstall"]);
    assert_eq!(machine.read(SLASH_COMMAND), "mine");

    fs::remove_file(machine.path(SLASH_COMMAND)).unwrap();
    machine.run(&["install"]);
    machine.edit(SLASH_COMMAND, "Follow", "Please follow");
    machine.run(&["uninstall"]);
    assert_has(&machine.read(SLASH_COMMAND), "Please follow");
}

#[test]
fn without_the_receipt_everything_of_ours_still_goes() {
    let machine = Machine::new();
    let before = "{\n\t\"model\": \"a\"\n}\n";
    machine.write(CLAUDE, before);
    machine.run(&["install", "--host=claude,codex", "--allow-tools"]);
    fs::remove_dir_all(machine.path("home/.local")).unwrap();
    machine.run(&["uninstall"]);
    assert_eq!([machine.read(CLAUDE), machine.read(CODEX), machine.read(CONFIG)], [before, "{}\n", ""]);
    assert!(!machine.path(SLASH_COMMAND).exists());
}

#[test]
fn settings_that_no_longer_parse_are_refused_until_mended() {
    let machine = Machine::new();
    let before = machine.snapshot();
    machine.run(&["install", "--host=claude"]);
    machine.edit(CLAUDE, "{", "{{");
    let broken = machine.snapshot();
    assert_has(&machine.fail(&["uninstall"]), "untouched");
    assert_eq!(machine.snapshot(), broken);
    machine.edit(CLAUDE, "{{", "{");
    machine.run(&["uninstall"]);
    assert_eq!(machine.snapshot(), before);
}
