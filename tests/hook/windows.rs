//! What only Windows spells or runs differently.
#![cfg(windows)]

use serde_json::json;

use crate::mode_cases::{checkout, each};
use crate::support::{World, has};

#[test]
fn a_path_is_protected_in_each_of_its_spellings() {
    let world = checkout("build", "read_only = ['vendor/**']");
    let project = world.project.to_str().unwrap();
    let (drive, rest) = (project[..1].to_lowercase(), &project[2..]);
    let spellings = |file: &str| {
        let whole = format!("{project}/{file}");
        let native = [whole.replace('/', "\\"), file.replace('/', "\\"), format!("{drive}:{rest}/{file}")];
        [&native[..], &[whole.to_uppercase(), format!("/{drive}{rest}/{file}"), whole]].concat()
    };
    for (file, verdict) in [("vendor/lib/v.c", "deny"), ("src/a.nim", "pass")] {
        for path in spellings(file) {
            each(&world, verdict, &format!("rm '{path}'\necho x > '{path}'"));
            assert_eq!(world.tool("Edit", json!({"file_path": path})).verdict(), verdict, "{path}");
        }
        let real = world.project.join(file).canonicalize().unwrap();
        assert_eq!(world.tool("Edit", json!({"file_path": real})).verdict(), verdict, "{real:?}");
    }
    each(&world, "deny", &format!("cd '/{drive}{rest}/vendor' && rm -r lib\nrm.exe vendor/lib/v.c"));
}

#[test]
fn the_lock_knows_the_project_as_git_bash_spells_it() {
    let world = checkout("build", "");
    world.run(&["guided"]);
    let project = world.project.to_str().unwrap();
    let said = world.bash(&format!("grep -rn old '/{}{}/src'", project[..1].to_lowercase(), &project[2..]));
    assert_eq!(said.verdict(), "deny");
    assert!(said.text().contains("a.nim"), "{}", said.text());
}

#[test]
fn verify_keeps_its_quotes() {
    let world = checkout("build", r#"verify = 'echo "a b"> "it ran"'"#);
    world.edit("src/a.nim");
    world.write("src/a.nim", "new text\n");
    world.stop("done");
    assert_eq!(std::fs::read_to_string(world.project.join("it ran")).unwrap().trim(), r#""a b""#);
}

#[test]
fn a_read_rule_holds_in_each_of_its_spellings() {
    let world = checkout("build", "");
    world.run(&["guided"]);
    world.write("src/private/key.nim", "let old = \"SECRET\"\n");
    let project = world.project.to_str().unwrap();
    let whole = format!("//{}{}/src/private/**", project[..1].to_lowercase(), &project[2..]);
    assert!(world.bash("grep -rn old src").text().contains("SECRET"));
    for rule in ["./src/private/**", "/src/private/**", "**/KEY.nim", &whole] {
        let settings = json!({"permissions": {"deny": [format!("Read({rule})")]}});
        world.write(".claude/settings.json", settings.to_string());
        let said = world.bash("grep -rn old src");
        assert!(said.text().contains("a.nim") && !said.text().contains("SECRET"), "{rule}: {}", said.text());
    }
}

#[test]
fn the_hosts_that_need_no_shell_are_wired_and_unwired() {
    let world = World::new();
    let settings =
        world.write(world.home().join(".claude/settings.json"), "{\r\n  \"model\": \"x\"\r\n}\r\n");
    let before = std::fs::read(&settings).unwrap();
    world.run(&["install", "--host", "claude,opencode,pi,hoocode", "--status-line"]);
    assert_eq!(world.run(&["doctor"]).matches("denies a sample grep").count(), 4);
    has(&std::fs::read_to_string(&settings).unwrap(), &["/aowlcode-mode.exe search *)", "statusLine"]);
    world.command(&["install", "--host", "codex"]).assert().code(2);
    world.run(&["uninstall"]);
    assert_eq!(std::fs::read(&settings).unwrap(), before);
}
