//! The plugin comes with no `install`, so a session chooses its toolset as it starts.

use crate::support::{World, has};

const SERVER: &str = r#"{"mcpServers": {"aowlcode": {"command": "x"}}}"#;

fn plugin_world() -> World {
    let mut world = World::new();
    world.set("CLAUDE_PLUGIN_ROOT", "/plugin");
    world
}

/// The toolset, and the verdict on a dump of Python.
fn chosen(world: &World) -> (String, String) {
    world.write("tool.py", "x = 1\n");
    world.start();
    (world.status()["toolset"].as_str().unwrap().into(), world.bash("cat tool.py").verdict().into())
}

#[test]
fn without_a_server_a_session_gets_the_builtin_commands_for_all_languages() {
    let world = plugin_world();
    has(world.start().text(), &["aowlcode-mode search"]);
    assert_eq!(chosen(&world), ("builtin".into(), "deny".into()));
    assert!(!world.home().join(".config").exists());
    world.write(".mcp.json", SERVER);
    assert_eq!(chosen(&world), ("aowlcode".into(), "pass".into()));
}

#[test]
fn a_server_or_a_choice_of_the_users_stays() {
    for (file, text) in [
        (".claude.json", SERVER),
        (".claude/settings.json", r#"{"enabledPlugins": {"aowlcode@market": true}}"#),
        (".claude/skills/x/.claude-plugin/plugin.json", r#"{"name": "aowlcode"}"#),
        ("../.mcp.json", SERVER),
        (".config/aowlcode-mode/config.toml", "toolset = 'aowlcode'"),
    ] {
        let world = plugin_world();
        world.write(world.home().join(file), text);
        assert_eq!(chosen(&world), ("aowlcode".into(), "pass".into()), "{file}");
    }
    let world = plugin_world();
    world.user_config("languages = ['nim']");
    assert_eq!(chosen(&world), ("builtin".into(), "pass".into()));
}

#[test]
fn after_install_the_config_alone_decides() {
    assert_eq!(chosen(&World::new()), ("aowlcode".into(), "pass".into()));
}
