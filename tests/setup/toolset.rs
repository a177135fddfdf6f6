use crate::machine::*;

fn config_after_install(machine: &Machine) -> toml::Table {
    machine.run(&["install", "--host=claude"]);
    machine.read(CONFIG).parse().unwrap()
}

#[test]
fn without_a_server_the_builtin_commands_answer_for_all_languages() {
    let machine = Machine::new();
    // Neither this program, nor another project's server, nor a disabled one is a server here.
    machine.write(CLAUDE, r#"{"enabledPlugins": {"aowlcode-mode@x": true, "aowlcode@x": false}}"#);
    machine.write("home/.claude.json", r#"{"projects": {"/other": {"mcpServers": {"aowlcode": {}}}}}"#);
    machine.write("home/.codex/config.toml", "[mcp_servers.aowlcode]\nenabled = false");
    let expected = toml::toml! {
        toolset = "builtin"
        languages = ["all"]
    };
    assert_eq!(config_after_install(&machine), expected);
}

#[test]
fn a_registered_server_leaves_the_default_toolset() {
    let servers = r#"{"mcpServers": {"aowlcode": {"command": "x"}}}"#;
    for (file, text) in [
        ("home/.claude.json", servers),
        ("home/.claude.json", r#"{"projects": {"PROJECT": {"mcpServers": {"nimlang": {}}}}}"#),
        (
            "app/.mcp.json",
            r#"{"mcpServers": {"nim": {"command": "python3", "args": ["/opt/aowlcode/server.py"]}}}"#,
        ),
        (CLAUDE, r#"{"enabledPlugins": {"aowlcode@market": true}}"#),
        ("home/.claude/plugins/installed_plugins.json", r#"{"plugins": {"aowlcode@market": [{}]}}"#),
        ("home/.codex/config.toml", "[mcp_servers.aowlcode]\ncommand = 'x'"),
        (GEMINI, servers),
        ("home/.copilot/mcp-config.json", servers),
    ] {
        let machine = Machine::new();
        machine.write(file, text.replace("PROJECT", machine.path("app").to_str().unwrap()));
        assert_has(&machine.run(&["install", "--host=claude"]), "found an aowlcode server");
        assert!(!machine.path(CONFIG).exists(), "{file}");
    }
}

#[test]
fn the_users_keys_win_and_their_file_comes_back() {
    for (before, toolset, languages) in [
        ("\u{feff}# mine\r\nlanguages = ['go', 'c']\r\n[modes.x]\r\nextends = 'ask'", "builtin", Some(2)),
        ("[modes.x]\nextends = 'ask'\n", "builtin", Some(1)),
        ("toolset = \"builtin\"\n", "builtin", Some(1)),
        ("toolset = 'aowlcode'", "aowlcode", None),
        ("", "builtin", Some(1)),
    ] {
        let machine = Machine::new();
        machine.write(CONFIG, before);
        let config = config_after_install(&machine);
        assert_eq!(config["toolset"].as_str(), Some(toolset));
        assert_eq!(config.get("languages").map(|list| list.as_array().unwrap().len()), languages);
        machine.run(&["uninstall"]);
        assert_eq!(machine.read(CONFIG), before);
    }
}

#[test]
fn a_list_of_languages_that_install_wrote_becomes_all_and_is_taken_back() {
    let list = r#"languages = ["nim", "rust", "python", "go", "javascript", "typescript", "c"]"#;
    let mark = " # set by `aowlcode-mode install`";
    for (toolset, kept) in [
        (format!("toolset = \"builtin\"{mark}\r\n"), ""),
        ("toolset = 'aowlcode'\r\n".into(), "toolset = 'aowlcode'\r\n"),
    ] {
        let earlier = format!("{toolset}{list}{mark}\r\n# mine\r\n");
        for reinstalls in [true, false] {
            let machine = Machine::new();
            machine.run(&["install", "--host=claude"]);
            machine.write(CONFIG, &earlier);
            if reinstalls {
                assert_eq!(config_after_install(&machine)["languages"], toml::Value::from(vec!["all"]));
            }
            machine.run(&["uninstall"]);
            assert_eq!(machine.read(CONFIG), format!("{kept}# mine\r\n"));
        }
    }
    let machine = Machine::new();
    machine.write(CONFIG, list);
    assert_eq!(
        config_after_install(&machine)["languages"].as_array().unwrap().len(),
        7,
        "the user's own list"
    );
}

#[test]
fn the_toolset_stays_while_any_host_or_project_is_wired() {
    let machine = Machine::new();
    machine.write("other/.git/HEAD", "");
    let in_other_project = |verb| {
        printed(
            machine.command(&[verb, "--host=codex", "--project"]).current_dir(machine.path("other")),
            true,
        )
    };
    machine.run(&["install", "--host=claude,codex"]);
    machine.run(&["uninstall", "--host=claude"]);
    assert_has(&machine.read(CONFIG), "builtin");
    in_other_project("install");
    machine.run(&["uninstall"]);
    assert_has(&machine.read(CONFIG), "builtin");
    in_other_project("uninstall");
    assert!(!machine.path(CONFIG).exists());
}

#[test]
fn a_config_that_does_not_parse_is_left_alone() {
    let machine = Machine::new();
    machine.write(CONFIG, "toolset = ");
    assert_has(&machine.fail(&["install", "--host=claude"]), "config.toml untouched");
    assert_eq!(machine.read(CONFIG), "toolset = ");
}
