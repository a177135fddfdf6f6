//! The hosts that start the hook from a module.

use std::fs;

use serde_json::json;

use crate::machine::*;

#[test]
fn a_module_is_one_file_that_names_the_binary_and_its_host() {
    let mut machine = Machine::new();
    machine.place_binary("my \"tools\" `$x`\\");
    machine.run(&["install", EVERY_HOST]);
    for (host, file) in MODULES {
        let text = machine.read(file);
        assert_has(&text, &format!("const PROGRAM = {};\nconst HOST = \"{host}\";", json!(machine.binary)));
        assert_eq!((text.matches("\nexport ").count(), text.contains("./start.ts")), (1, false));
    }
    assert_has(&machine.run(&["install"]), "Nothing to change");
}

#[test]
fn the_hosts_variables_move_the_module() {
    let machine = Machine::new();
    let variables = [("XDG_CONFIG_HOME", machine.path("xdg")), ("PI_CODING_AGENT_DIR", "~/agent".into())];
    printed(machine.command(&["install", "--host=opencode,pi"]).envs(variables), true);
    for file in ["xdg/opencode/plugins/aowlcode-mode.ts", "home/agent/extensions/aowlcode-mode.ts"] {
        assert!(machine.path(file).exists(), "{file}");
    }
}

#[test]
fn a_moved_binary_is_mended_even_without_the_receipt() {
    let mut machine = Machine::new();
    machine.place_binary("old");
    machine.run(&["install", "--host=opencode,pi"]);
    fs::remove_dir_all(machine.path("old")).unwrap();
    fs::remove_dir_all(machine.path("home/.local")).unwrap();
    machine.place_binary("new");
    assert_eq!(machine.fail(&["doctor"]).matches("which is gone").count(), 2);
    machine.run(&["install"]);
    assert!(!machine.run(&["doctor"]).contains("warning"));
}

#[test]
fn an_edited_module_is_kept() {
    let (machine, (_, file)) = (Machine::new(), MODULES[1]);
    machine.run(&["install", "--host=pi"]);
    machine.edit(file, "10_000", "20_000");
    for verb in ["install", "uninstall"] {
        assert_has(&machine.run(&[verb]), "kept your own ~/.pi");
    }
    assert_has(&machine.read(file), "20_000");
    assert_has(&machine.run(&["doctor"]), "has been edited");
}

#[test]
fn a_projects_module_names_no_path_and_may_stand_beside_the_users() {
    let mut machine = Machine::new();
    machine.place_binary("bin");
    machine.run(&["install", "--host=opencode"]);
    assert!(!machine.run(&["install", "--project"]).contains("twice"));
    assert_has(&machine.read("app/.opencode/plugins/aowlcode-mode.ts"), "const PROGRAM = \"aowlcode-mode\";");
    assert!(!machine.run(&["doctor"]).contains("warning"));
}
