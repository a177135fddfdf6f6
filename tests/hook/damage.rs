//! What holds while a file is damaged, what the user is told, and how they go on.

use std::fs;

use serde_json::json;

use crate::support::{World, has};

const LIMITS: &str = "toolset = \"builtin\"\nactive_mode = \"ask\"\nread_only = [\"vendor\"]\n";

/// Whether a new session starts in a mode that denies writes, and whether `vendor` is read-only in `build`.
fn limits_of_a_new_session(world: &mut World) -> [bool; 2] {
    world.session += "x";
    [world.edit("a").verdict() == "deny", world.mode("build").edit("vendor/a").verdict() == "deny"]
}

#[test]
fn a_damaged_session_keeps_its_limits_and_says_so_once() {
    let world = World::new();
    world.mode("ask").start();
    let file = world.state().join("sessions/one.json");
    for damage in ["", "{\"version\":1,\"mo", "{}", "[]", "{\"version\":1,\"mpde\":\"ask\"}"] {
        world.write(&file, damage);
        has(&world.run(&["status", "--session", "one"]), &["ask (", "damaged"]);
        has(world.prompt("go").notice(), &["damaged", "held"]);
        assert_eq!((world.prompt("go").notice(), world.edit("a").verdict()), ("", "deny"));
        assert_eq!(world.status()["problems"], json!([]));
    }
    fs::remove_dir_all(file.parent().unwrap()).unwrap();
    world.write(file.parent().unwrap(), "");
    let said = world.edit("a");
    assert!(said.verdict() == "deny" && said.notice().contains("damaged"));
    assert_eq!(world.mode("build").edit("a").verdict(), "pass");

    world.write(&file, "");
    assert_eq!(world.edit("a").verdict(), "pass");
}

#[test]
fn a_session_whose_limits_are_lost_changes_nothing_until_the_user_sets_a_mode() {
    let world = World::new();
    world.user_config("[modes.offline]\nnetwork = false");
    world.write(world.state().join("sessions/one.json"), "");
    has(world.start().notice(), &["may change nothing", "/aowl-mode build"]);
    world.prompt("go");
    world.expect("deny", &["touch a", "curl -s example.org"]);
    world.expect("pass", &["git status"]);
    world.expect("ask", &["aowlcode-mode mode build"]);
    world.prompt("/aowl-mode build");
    assert_eq!((world.edit("a").verdict(), &world.status()["problems"]), ("pass", &json!([])));
}

#[test]
fn limits_are_found_in_a_damaged_config_that_was_never_sound() {
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<u8>>();
    let configs: [(Vec<u8>, &str); 14] = [
        (format!("# mine\n{LIMITS}").replace('\n', "\r").into(), "config.toml:1"),
        ("active_mode = 'ask'\n[modes]\nread_only = ['vendor']".into(), "expected a table"),
        ("active_mode = 'ask'\n[projects]\nread_only = ['vendor']".into(), "expected a table"),
        ([b"# caf\xe9\n", LIMITS.as_bytes()].concat(), "not UTF-8"),
        (utf16(format!("\u{feff}{LIMITS}")), "not UTF-8"),
        (utf16(LIMITS.into()), "config.toml:1"),
        (format!("languages = [\"nim\",\n{LIMITS}").into(), "config.toml:"),
        (
            format!("<<<<<<< HEAD\nactive_mode = 'build'\nread_only = []\n=======\n{LIMITS}>>>>>>> b\n")
                .into(),
            "config.toml:1",
        ),
        (
            format!("<<<<<<< HEAD\n{LIMITS}=======\nactive_mode = 'build'\n>>>>>>> b\n").into(),
            "config.toml:1",
        ),
        (format!("[modes.review]\nextends = 'ask'\n{LIMITS}").into(), "move it above the first [table]"),
        (format!("[projects.'/a']\n{LIMITS}").into(), "move it above the first [table]"),
        ("active-mode = 'ask'\nread_onyl = [\n  'a', # b\n  'vendor'\n]".into(), "did you mean `read_only`?"),
        ("active_mode = ask\nread_only = [“vendor”]".into(), "config.toml:1"),
        ("active_mode: 'ask'\nread_only = ['vendor', 3]".into(), "config.toml:1"),
    ];
    for (bytes, cause) in configs {
        let mut world = World::new();
        world.write(world.user_config(""), &bytes);
        has(world.start().notice(), &[cause, "until it is mended"]);
        assert_eq!(limits_of_a_new_session(&mut world), [true; 2], "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn the_user_hears_of_a_mistake_at_the_next_event_and_only_once() {
    let world = World::new();
    world.user_config(LIMITS);
    world.start();
    for (number, event) in ["UserPromptSubmit", "Stop", "PreToolUse"].into_iter().enumerate() {
        world.user_config(&format!("{LIMITS}langauges{number} = []"));
        let fields = json!({"prompt": "go", "tool_name": "Edit", "tool_input": {"file_path": "a"}});
        has(world.event(event, fields.clone()).notice(), &["config.toml:4", "not a key", "limits are held"]);
        assert_eq!(world.event(event, fields).notice(), "");
    }
    world.user_config("oops");
    world.expect("pass", &["ls"]);
    world.user_config(LIMITS);
    assert_eq!(world.prompt("go").notice(), "");
}

#[test]
fn a_config_that_looks_cut_short_is_held_until_the_user_says_that_it_was_meant() {
    for cut in ["", "toolset = \"builtin\"\n"] {
        let mut world = World::new();
        world.user_config(LIMITS);
        world.bash("ls");
        world.user_config(cut);
        has(
            world.start().notice(),
            &["cut short", "active_mode = \"ask\"", "\"vendor\"", "/aowl-mode reload"],
        );
        assert_eq!(limits_of_a_new_session(&mut world), [true; 2]);
        world.prompt("/aowl-mode reload");
        assert_eq!(limits_of_a_new_session(&mut world), [false; 2]);
        assert_eq!(world.status()["problems"], json!([]));
    }
}

#[test]
fn any_other_edit_takes_a_limit_away_at_once_and_the_user_is_told() {
    for edited in [Some("read_only = []"), Some("# nothing"), Some("languages = ['nim']\n"), None] {
        let mut world = World::new();
        let file = world.user_config(LIMITS);
        world.start();
        edited.map_or_else(|| fs::remove_file(&file), |text| fs::write(&file, text)).unwrap();
        assert_eq!(limits_of_a_new_session(&mut world), [false; 2]);
        has(world.prompt("go").notice(), &["have gone", "active_mode = \"ask\"", "read_only \"vendor\""]);
        assert_eq!(world.prompt("go").notice(), "");
    }
}

#[test]
fn a_last_line_that_only_grants_can_simply_be_deleted() {
    let world = World::new();
    world.user_config("read_only = ['vendor']\nallow = ['^cat']\n[modes.build]\nauto_allow = ['bash']\n");
    world.expect("allow", &["cat a.nim"]);
    world.user_config("read_only = ['vendor']\nallow = ['^cat']\noops\n");
    world.expect("pass", &["ls"]);
    world.user_config("read_only = ['vendor']\n");
    world.expect("deny", &["cat a.nim"]);
    assert_eq!(world.prompt("go").notice(), "");
}

#[test]
fn a_mistyped_glob_holds_the_one_that_it_replaced() {
    let world = World::new();
    world.user_config("read_only = ['*.{gen,min}.ts']");
    world.start();
    world.user_config("read_only = ['*.{gen,min,map.ts']");
    assert_eq!(world.edit("a.gen.ts").verdict(), "deny");
}

#[test]
fn a_damaged_copy_is_replaced_and_costs_a_sound_config_nothing() {
    let world = World::new();
    let config = "read_only = ['vendor']\nverify = 'SECRET'\n[projects.'/a']\nverify = \"\"\"\nSECRET\"\"\"";
    world.user_config(config);
    world.start();
    let folders = fs::read_dir(world.state().join("configs")).unwrap().map(|entry| entry.unwrap().path());
    let copy = folders.map(|folder| folder.join("copy.json")).find(|copy| copy.exists()).unwrap();
    let sound = fs::read_to_string(&copy).unwrap();
    assert!(sound.contains("vendor") && !sound.contains("SECRET"));
    world.write(&copy, "");
    assert_eq!((world.prompt("go").notice(), world.edit("a").verdict()), ("", "pass"));
    assert_eq!(fs::read_to_string(&copy).unwrap(), sound);

    world.write(&copy, "");
    world.user_config("");
    has(world.prompt("go").notice(), &["its limits are not known", "/aowl-mode reload"]);
    assert_eq!(world.edit("a").verdict(), "deny");
    world.prompt("/aowl-mode reload");
    assert_eq!(world.edit("vendor/a").verdict(), "pass");
}

#[test]
#[ignore = "needs strace"]
fn a_restriction_is_on_the_disk_before_it_is_confirmed() {
    let world = World::new();
    let syncs = |mode: &str| {
        let mut traced = world.process("strace");
        traced.args(["-e", "trace=fsync", crate::support::BINARY, "mode", mode, "--session", "one"]);
        String::from_utf8(traced.output().unwrap().stderr).unwrap().matches("fsync(").count()
    };
    // The file and its spare, each with its folder.
    assert_eq!([syncs("build"), syncs("ask")], [0, 4]);
}
