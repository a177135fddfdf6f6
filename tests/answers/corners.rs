//! Corners in which an answer could be wrong without saying so.

use serde_json::json;

use crate::support::{World, has};
use crate::{CONFIG, answer_of, check_in};

fn world_of(files: &[(&str, &str)]) -> World {
    let world = World::new();
    world.user_config(CONFIG);
    files.iter().for_each(|(name, text)| drop(world.write(name, text)));
    check_in(&world);
    world
}

#[track_caller]
fn assert_answers(world: &World, cases: &[(&str, &str)]) {
    for (command, expected) in cases {
        assert_eq!(answer_of(&world.bash(command)), *expected, "{command}");
    }
}

#[test]
fn wildcards_and_classes_match_letters_and_not_bytes() {
    let world = world_of(&[("src/é.py", "a\u{a0}b\n"), ("src/a.py", "x → y\n\x07\n"), ("src/[x].py", "")]);
    assert_answers(
        &world,
        &[
            ("grep -c . src/?.py", "src/a.py:2\nsrc/é.py:1"),
            ("find src -name '[!a]*' -iname 'É*'", "src/é.py"),
            (r"find src -name '[[]*' -name '*[\]].*'", "src/[x].py"),
            (r"grep -c '\s' src/é.py", "0"),
            ("grep -c '[^[:print:]]' src/a.py", "1"),
            ("grep -o '[[:punct:]]' src/a.py", "→"),
            ("LC_ALL=C sort src/é.py; cat src/é.py", "a\u{a0}b\na\u{a0}b"),
        ],
    );
    world.expect("pass", &[r"LC_ALL=C grep -P '[\x80-\xff]' src/a.py", "LC_ALL=C; grep -c . src/a.py"]);
    world.expect("pass", &["grep -E '{+' src/a.py", "grep -Ew 'x|' src/a.py"]);
    has(world.bash("sed 's/z*/-/g' src/a.py").text(), &["none of it ran"]);
}

#[test]
fn loops_actions_and_shell_options_are_followed() {
    let world = world_of(&[("src/a.py", "one\ntwo\nthree"), ("src/n/a.py", "inner\n")]);
    assert_answers(
        &world,
        &[
            ("for f in src/*.py; do echo $f; head -1 $f; done", "src/a.py\none"),
            (r"find src -type f -print -exec head -1 {} \;", "src/a.py\none\nsrc/n/a.py\ninner"),
            ("find src -name n -print -o -name '*.py' -print", "src/a.py\nsrc/n\nsrc/n/a.py"),
            ("awk -v s=2 'FNR==s' src/a.py", "two"),
            ("sed -n '$=' src/a.py | wc -l; head -1 src/a.py", "1\none"),
            ("set -o pipefail; grep -c zzz src/a.py | cat || echo none", "0\nnone"),
        ],
    );
    has(answer_of(&world.bash("set -e; grep zzz src/a.py; cat src/n/a.py")), &["`set -e` may have", "inner"]);
    has(answer_of(&world.bash("cd src; builtin cd n; cat a.py")), &["inner"]);
    for unclear in
        ["cd src; command cd \"$X\"; cat a.py; cat /a.py", "tail +2 src/a.py", "awk NR==010 src/a.py"]
    {
        assert!(!world.bash(unclear).text().contains("two"), "{unclear}");
    }
}

#[test]
fn ripgrep_and_fd_keep_their_own_view() {
    let mut world = world_of(&[("src/.ci/old.py", "word\n"), ("src/n/a.py", "Word\n"), ("lib/b.py", "")]);
    world.write("src/.ci/new.py", "word\n");
    for command in ["rg word src/.ci", "fd . src/.ci"] {
        has(
            answer_of(&world.bash(command)),
            &["old.py", "not searched, as ignored or hidden: src/.ci/new.py"],
        );
    }
    has(answer_of(&world.bash("cd src; rg -g 'n/**' Word ../src")), &["[no matches"]);
    world.write("lib/.fdignore", "b.py\n");
    world.expect("pass", &["fd -e py . lib"]);

    let config = world.write(world.home().join("rg"), "# mine\r\n--smart-case\r\n");
    world.set("RIPGREP_CONFIG_PATH", config.to_str().unwrap());
    assert_answers(
        &world,
        &[("rg word src/n", "src/n/a.py:Word"), ("rg --no-config word src/n/a.py", "[no matches]")],
    );
    world.write(config, "--max-columns=3\n");
    world.expect("pass", &["rg word src/n"]);
}

#[test]
fn a_hosts_tools_find_all_that_the_host_would() {
    let world = world_of(&[("src/n/a.py", "word\r\n"), ("src/n/o/b.py", "word\n"), ("src/c.py", "word\n")]);
    let absolute = world.project.join("src/n/*");
    for (tool, input, expected) in [
        ("Grep", json!({"pattern": "word$", "path": "src", "glob": "n/*"}), "src/n/a.py"),
        ("Grep", json!({"pattern": "word", "path": "src", "glob": "!n/**"}), "src/c.py"),
        ("Glob", json!({"pattern": "src/n/*", "path": "src"}), "src/n/a.py"),
        ("Glob", json!({"pattern": absolute}), "src/n/a.py\nsrc/n/o/b.py"),
    ] {
        assert_eq!(answer_of(&world.tool(tool, input.clone())), expected, "{input}");
    }
    let counting = json!({"pattern": "d\\n.", "multiline": true, "output_mode": "count"});
    assert_eq!(world.tool("Grep", counting).verdict(), "pass");
}

#[test]
fn rows_of_another_file_do_not_stand_under_a_name() {
    let world = world_of(&[("src/a.py", "x\nx\n"), ("top.py", "\n\nx\n")]);
    let expected = "src/a.py\n1:x\n2:x\n\n3:x";
    assert_answers(
        &world,
        &[("rg -n x src; rg -n x top.py", expected), ("{ rg -n x src; rg -n x top.py; }", expected)],
    );
}

#[test]
fn past_a_limit_comes_only_what_another_order_of_files_could_give() {
    let world = world_of(&[("src/a.py", &"x\n".repeat(30)), ("src/b.py", &"x\n".repeat(12))]);
    let said = world.bash("grep -rn x src | head");
    let (kept, rest) = answer_of(&said).split_once("[past the limit, what another order").unwrap();
    assert!(kept.ends_with("10:x\n") && !rest.contains("a.py"), "{kept}{rest}");
    assert!(rest.contains("src/b.py\n1:x") && rest.ends_with("10:x\n[the limit cut more lines]"), "{rest}");
}

#[test]
fn too_much_work_is_a_plain_denial() {
    let world = world_of(&[("src/a.py", "some text\n")]);
    for command in [
        "cat src/a.py;".repeat(1_001),
        format!("sed '{}' src/a.py", format!("s/.*/{}/;", "&".repeat(400)).repeat(9)),
    ] {
        has(world.bash(&command).text(), &["none of it ran"]);
    }
}
