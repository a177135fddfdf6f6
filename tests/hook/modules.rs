//! What the modules of opencode and pi send, and the read rules that come with it.

use serde_json::json;

use crate::support::{World, has, symlink};

fn world_of(host: &'static str) -> World {
    let mut world = World::new();
    world.host = host;
    world.user_config("toolset = 'builtin'\nlanguages = ['all']\nread_only = ['vendor/**']");
    for file in ["src/a.py", "src/private/Key.py", "src/private/open.py", "src/.hidden.py"] {
        world.write(file, format!("needle = '{file}'\n"));
    }
    world
}

#[test]
fn searches_are_answered_with_each_hosts_defaults() {
    for host in ["opencode", "pi"] {
        let said = world_of(host).tool("grep", json!({"pattern": "needle", "path": "src"}));
        has(said.text(), &["answered it", "1:needle = 'src/a.py'"]);
    }
    let pi = world_of("pi");
    has(pi.tool("find", json!({"pattern": "key*.py", "limit": 50})).text(), &["src/private/Key.py"]);
    // pi would list the folder too, and expand the tilde.
    for (tool, input) in
        [("find", json!({"pattern": "priv*"})), ("grep", json!({"pattern": "needle", "path": "~/src"}))]
    {
        assert!(!pi.tool(tool, input).text().contains("answered it"));
    }
    assert!(!world_of("opencode").tool("glob", json!({"pattern": "key*.py"})).text().contains("Key.py"));
}

#[test]
fn a_path_is_protected_however_the_host_lets_it_be_spelled() {
    let mut world = world_of("pi");
    let above = world.project.parent().unwrap().to_str().unwrap().to_owned();
    let config = world.home().join(".config");
    world.set("HOME", &above).set("XDG_CONFIG_HOME", config.to_str().unwrap());
    for path in [
        "vendor/a.c",
        "@vendor/a.c",
        "~/app/vendor/a.c",
        &format!("file:///{}/app/vendor/a.c", above.trim_start_matches('/')),
    ] {
        assert_ne!(world.tool("write", json!({"path": path})).verdict(), "pass", "{path}");
    }
    assert_eq!(world.tool("write", json!({"path": "@types/a.ts"})).verdict(), "pass");
    world.host = "opencode";
    let patch = json!({"patchText": "*** Begin Patch\n*** Delete File: vendor/a.c\n*** End Patch"});
    for (tool, input) in [("apply_patch", patch), ("edit", json!({"filePath": "vendor/a.c"}))] {
        has(world.tool(tool, input).text(), &["read-only"]);
    }
}

#[test]
fn the_last_of_opencodes_rules_that_matches_decides() {
    let mut world = world_of("opencode");
    let rules = [
        ("*", "*", "allow"),
        ("read", "*/priv?te/*", "ask"),
        ("re*", "*/open.py", "allow"),
        ("bash", "*", "ask"),
        ("bash", "grep *", "allow"),
    ];
    let rules = rules.map(|(permission, pattern, action)| json!({"permission": permission, "pattern": pattern, "action": action}));
    let given = json!({"root": world.project, "rules": rules}).to_string();
    world.set("AOWLCODE_OPENCODE_RULES", &given);
    let shell =
        |world: &World, command: &str| world.tool("bash", json!({"command": command})).text().to_owned();
    for text in [shell(&world, "grep -r needle src"), world.run(&["search", "needle"])] {
        has(&text, &["'src/a.py'", "'src/private/open.py'", "read rules forbid"]);
        assert!(!text.contains("Key.py'"), "{text}");
    }
    assert!(!shell(&world, "cat src/a.py").contains("needle"));
    world.set("AOWLCODE_OPENCODE_RULES", r#"{"root": "/", "rules": null}"#);
    assert!(!shell(&world, "grep -r needle src").contains("'src/a.py'"));
}

#[test]
fn a_rule_that_names_a_link_covers_what_it_leads_to() {
    for rule in ["./src/named/**", "/src/named", "src/named/*.py", "./src/named/Key.py"] {
        let world = world_of("claude");
        for (target, link) in [("private", "src/named"), ("named", "src/via")] {
            symlink(target, world.project.join(link)).unwrap();
        }
        world.write(
            ".claude/settings.json",
            json!({"permissions": {"deny": [format!("Read({rule})")]}}).to_string(),
        );
        for command in ["cat src/via/Key.py", "cat src/private/Key.py", "grep -r needle src"] {
            assert!(!world.bash(command).text().contains("Key.py'"), "{rule}: {command}");
        }
        has(world.bash("grep -r needle src").text(), &["'src/a.py'"]);
    }
}
