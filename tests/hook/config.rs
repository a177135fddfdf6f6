//! The config's keys, its layers and its mistakes.

use serde_json::json;

use crate::support::{World, documented, has, symlink};

#[test]
fn each_key_changes_what_the_lock_does() {
    let world = World::new();
    let newly_denied =
        ["cat a.rs", "cat lib/x.inc", "cat pkg/core/x.inc", "rtk grep -rn x src", "poetry run cat a.nim"];
    let newly_passed = ["rg x vendor", "nim c -r tests/all.nim", "timeout 9 nim 'c' -r tests/all.nim | tail"];
    world.expect("pass", &newly_denied);
    world.expect("deny", &newly_passed);
    world.user_config("languages = [\"Nim\", \" RUST\"]\nsource_folders = [\"lib/\", \"./pkg/core\"]\nwrappers = [\"rtk\", \"poetry run\"]\nread_limit = 10");
    world.project_config(
        "\u{feff}not_code_folders = \"vendor\"\r\nallow = ['^nim c -r tests/all\\.nim$']\r\n",
    );
    world.expect("deny", &newly_denied);
    world.expect("pass", &newly_passed);
    world.expect("deny", &["nim c -r tests/all.nim; cat a.nim", "cat a.nif"]);
    assert_eq!(
        world.tool("Read", json!({"file_path": world.write("a.rs", "fn main() {}")})).verdict(),
        "deny"
    );
    assert_eq!(world.status()["problems"], json!([]));
}

#[test]
fn the_documented_example_is_sound() {
    let world = World::new();
    world.user_config(&documented("config.md", "read_limit"));
    assert_eq!((&world.status()["problems"], &world.status()["toolset"]), (&json!([]), &json!("builtin")));
}

#[test]
fn a_mistake_is_reported_with_its_line_and_the_sound_layer_goes_on() {
    let world = World::new();
    world.user_config("languages = [\"rust\"]");
    for (line, cause) in [
        ("toolset = ", "string"),
        ("tolset = \"builtin\"", "not a key"),
        ("toolset = \"other\"", "no such toolset"),
        ("languages = [\"cobol\"]", "`cobol` is not a language"),
        ("read_limit = -1", "number of bytes"),
        ("allow = [\"(\"]", "unclosed group"),
        ("read_only = [\"a[\"]", "unclosed character class"),
        ("verify = \"make\"", "only the user's config"),
        ("modes.x.auto_allow = [\"bash\"]", "only the user's config"),
        ("modes.x.shell = \"some\"", "\"read-only\""),
        ("modes.x.extends = \"x\"", "extends itself"),
        ("toolsets.x.text = \"find({query})\"", "not a slot"),
    ] {
        let file = world.project_config(&format!("# first\n\n{line}\n"));
        has(world.status()["problems"][0].as_str().unwrap(), &[&format!("{}:3: ", file.display()), cause]);
        assert_eq!(world.bash("cat a.rs").verdict(), "deny", "{line}");
    }
    world.write(".aowlcode/config.toml", b"\xff\xfea\0");
    has(&world.run(&[]), &["config.toml:1", "UTF-8"]);
}

#[test]
fn a_project_can_only_narrow() {
    let mut world = World::new();
    world.user_config("active_mode = \"plan\"");
    world.project_config("active_mode = \"build\"\nwrappers = [\"wrap\"]\n[modes.plan]\nwrites = \"any\"\nshell = \"any\"\nnetwork = false\nread_only_tools = [\"*\"]");
    assert_eq!(world.status()["work_mode"], "plan");
    world.expect("deny", &["rm x", "curl -s example.org", "wrap ls"]);
    world.expect("pass", &["ls"]);
    assert_eq!(
        (world.edit("a").verdict(), world.tool("mcp__db__drop", json!({})).verdict()),
        ("deny", "ask")
    );
    world.project_config("active_mode = \"ask\"");
    world.session = "two".into();
    assert_eq!(world.status()["work_mode"], "ask");
}

#[test]
fn a_broken_config_never_widens_a_mode() {
    let mut world = World::new();
    world.user_config(
        "read_only = [\"vendor\"]\n[modes.plan]\nshell = \"none\"\n[modes.review]\nextends = \"ask\"",
    );
    for mode in ["plan", "review", "build"] {
        world.session = mode.into();
        world.mode(mode);
    }
    for broken in [
        "[[[",
        "[modes.plan]\nshell = \"nnoe\"",
        "oops = 1\n[modes.plan]\nshell = \"any\"\n[modes.review]\nwrites = \"any\"",
    ] {
        world.user_config(broken);
        for (session, command) in [("plan", "ls"), ("review", "touch x"), ("build", "touch vendor/x")] {
            world.session = session.into();
            world.prompt("go");
            world.expect("deny", &[command]);
            world.expect("pass", &["aowlcode-mode search x"]);
        }
    }
    world.user_config("active_mode = \"ask\"\noops");
    world.session = "new".into();
    world.expect("deny", &["touch x"]);
    world.user_config("# no modes");
    world.session = "review".into();
    world.expect("deny", &["touch x"]);
    has(&world.run(&["status", "--session", "review"]), &["does not define it"]);
}

#[test]
fn a_slip_closes_a_custom_mode_but_not_the_default_one() {
    let mut world = World::new();
    for (session, slip) in ["writs = \"none\"", "writes \"none\"", "writes = none please"].iter().enumerate()
    {
        world.user_config(&format!("[modes.build]\nauto_alow = []\n[modes.review]\n{slip}"));
        world.session = session.to_string();
        assert_eq!(world.edit("a").verdict(), "pass", "{slip}");
        has(
            world.mode("review").edit("a").text(),
            &["Review mode does not allow this change: Edit writes", "mistake in the config"],
        );
    }
}

#[test]
fn only_the_users_auto_allow_ever_says_allow() {
    let world = World::new();
    world.project_config("[modes.build]\nauto_allow = [\"bash\"]");
    world.expect("pass", &["ls"]);
    world.user_config("[modes.build]\nauto_allow = [\"Bash\"]");
    world.expect("allow", &["ls"]);
    world.expect("deny", &["cat a.nim"]);
    assert_eq!(world.edit("a").verdict(), "pass");
}

#[test]
fn a_prompt_comes_from_the_first_folder_that_has_one() {
    let world = World::new();
    world.user_config("mode_path = \"~/modes\"");
    has(
        world.mode("plan").start().text(),
        &["Goal, Files, Tests and Verification", ".aowlcode/plans/one.md"],
    );
    for folder in [
        world.home().join("modes"),
        world.home().join(".config/aowlcode-mode/modes"),
        world.project.join(".aowlcode/modes"),
    ] {
        world.write(
            folder.join("plan/system.md"),
            format!("\u{feff}From {}: {{{{PLAN_PATH}}}}\r\n", folder.display()),
        );
        assert!(
            world.start().text().ends_with(&format!("From {}: .aowlcode/plans/one.md", folder.display()))
        );
    }
    let linked = world.write(".aowlcode/modes/review/system.md", "Review it.");
    has(world.mode("review").start().text(), &["Review it."]);
    std::fs::remove_file(&linked).unwrap();
    symlink(world.write(world.home().join("key"), "SECRET"), linked).unwrap();
    assert!(!world.start().text().contains("SECRET"));
}

#[test]
fn every_mistake_is_named_in_plain_words() {
    let world = World::new();
    world.user_config(
        "toolset = 3\nwrappers = [1]\n[modes]\nx = 1\n'a b' = {}\ny = { network = 'no', shel = 'none' }\n\
         [toolsets.z]\ntxt = ''\n[projects.'/a']\nverfy = ''\n[other.table]",
    );
    let expected = [
        ":1: `toolset`: expected text in quotes",
        ":2: `wrappers`: expected text in quotes",
        ":4: `x`: expected a table",
        ":5: `a b`: a mode's name is",
        ":6: `network`: expected true or false",
        ":6: `shel`: not a key (did you mean `shell`?); there are extends, writes, shell,",
        ":8: `txt`: not a question; there are text,",
        ":10: `verfy`: not a key (did you mean `verify`?)",
        ":11: `other`: not a key; there are toolset, toolsets,",
    ];
    has(&world.run(&[]), &expected);
    world.user_config("r\0e\0a\0d\0");
    has(&world.run(&[]), &["NUL bytes", "UTF-8"]);
}

#[test]
fn install_writes_the_file_that_needs_no_parser() {
    let world = World::new();
    world.run(&["install", "--host", "claude"]);
    let written = std::fs::read_to_string(world.home().join(".config/aowlcode-mode/config.toml"));
    assert_eq!(written.unwrap(), aowlcode_mode::config::INSTALLED);
}
