//! The lock's rules, beyond the case file.

use std::fs;

use serde_json::json;

use crate::support::{World, has};

#[test]
fn segments_are_found_wherever_the_shell_runs_them() {
    World::imagined().expect(
        "deny",
        &[
            "time { cat src/a.nim; }",
            "! { cat src/a.nim; }",
            "until false; do cat src/a.nim; done",
            "echo `echo \\`cat src/a.nim\\``",
            "echo \"${x#$(cat src/a.nim)}\"",
            "cat <<E\n  `cat src/a.nim`\nE",
            "bash - <<E\ncat src/a.nim\nE",
            "cat <<E 2>&1 | tail\nx\nE\ncat src/a.nim",
            "ca\\\nt src/a.nim",
            "ls\n\\grep x src/a.nim",
            "echo 'cat src/a.nim' | sh",
            "printf '%s\\n' 'cat src/a.nim' | bash -s",
            "bash -lc 'cat \"$1\"' _ src/a.nim",
            "bash -euo pipefail -c 'cat src/a.nim'",
            "watch -n 1 'tail src/a.nim'",
            "env -S 'cat src/a.nim'",
            "env -C src cat ffi/shim.c",
            "sudo -u dev LC_ALL=C cat src/a.nim",
            "fd -e nim -x cat",
            "find . -name '*.nim' -exec sh -c 'cat \"$1\"' _ {} \\;",
            "cat $(git ls-files '*.nim')",
            "git ls-files | grep '\\.nim$' | xargs cat",
            "find . -type f | xargs grep x",
            "find src -type f | while read f; do cat \"$f\"; done",
            "for f in $(find src -name '*.nim'); do echo \"$f\"; done",
            "files=(README.md src/a.nim); cat \"${files[@]}\"",
            "show() { local f=$1; cat \"$f\"; }; show src/a.nim",
            "export F=src/a.nim; cat $F",
            "cd \"$(git rev-parse --show-toplevel)\" && rg x",
            "rg x \"$CLAUDE_PROJECT_DIR\"",
            "rg x ~/nimony/src",
            "rg -g '*.{md,nim}' x /opt",
            "cat src/a.nim >&2",
            "cat src/a.nim | tee /dev/stderr > out",
            "cat src/a.nim > >(head)",
            "exec 3>&1; cat src/a.nim >&3",
            "grep -r x *",
            "cd .claude/worktrees/fix && rg x",
            "cat src/a.nim\necho 'unclosed",
        ],
    );
}

#[test]
fn what_is_not_shown_or_not_source_passes() {
    World::imagined().expect(
        "pass",
        &[
            "exec > log; cat src/a.nim",
            "cat src/a.nim 2>&1 >/dev/null",
            "cat src/a.nim | sort -o sorted",
            "cat src/a.nim | grep x README.md",
            "sed -n 'w copy' src/a.nim",
            "awk '{ print > \"copy\" }' src/a.nim",
            "gawk -i inplace '{ print }' src/a.nim",
            "[ -n \"$(grep x src/a.nim)\" ] && echo yes",
            "for f in $(find src -name '*.nim'); do nimpretty \"$f\"; done",
            "find . -name '*.nim' | xargs wc -l",
            "find docs -name '*.md' | xargs grep x",
            "find /opt -not -name '*.nim'",
            "find /opt -name '*.nim' -prune -o -print",
            "git diff --name-only | xargs grep x",
            "git log | rg -g '*.nim' x",
            "grep -rn x *.md README*",
            "rg x Makefile",
            "unused() { cat src/a.nim; }",
            "F=src/a.nim make; cat $F",
            "cat <<E\nEOF_x\n  E\ncat src/a.nim\nE",
            "pushd src; popd; cat Makefile",
            "cd src & cat Makefile",
            "cat src/guide.mdx",
            "nim c -h",
            "bash -n -c 'cat src/a.nim'",
        ],
    );
}

#[test]
fn the_disk_tells_a_file_from_a_folder() {
    let world = World::new();
    world.write("NOTES", "x");
    world.write("lib.v2/a.nim", "x");
    world.expect("pass", &["rg x NOTES"]);
    world.expect("deny", &["rg x lib.v2"]);
}

#[test]
fn another_checkout_counts_while_the_agent_is_in_it() {
    let mut world = World::new();
    let other = world.write(world.home().join("other/.git/HEAD"), "").ancestors().nth(2).unwrap().to_owned();
    assert_eq!(world.bash(&format!("rg x '{}'", other.display())).verdict(), "pass");
    world.cwd = other;
    world.expect("deny", &["cat src/A.scala"]);
}

#[test]
fn grep_and_glob_are_denied_and_monitor_is_a_shell() {
    let world = World::imagined();
    has(
        world.tool("Grep", json!({"pattern": "a b", "path": "/var/log"})).text(),
        &[r#"search(pattern="a b", root="/var/log")"#],
    );
    has(
        world.tool("Glob", json!({"pattern": "**/*.md"})).text(),
        &[r#"search(pattern="**/*.md", files=true)"#],
    );
    assert_eq!(world.tool("Monitor", json!({"command": "grep -rn main src"})).verdict(), "deny");
    assert_eq!(world.tool("PowerShell", json!({"command": "cat src/a.nim"})).verdict(), "pass");
    assert_eq!(world.tool("mcp__aowlcode__run", json!({"command": "cat src/a.nim"})).verdict(), "pass");
}

#[test]
fn a_large_source_file_is_read_in_windows() {
    let mut world = World::new();
    let routines: String =
        (0..600).map(|number| format!("proc step{number}*(x: int): int =\n  x + 1\n\n")).collect();
    let read = |world: &World, path: &str| world.tool("Read", json!({"file_path": world.project.join(path)}));
    for path in ["src/big.nim", "big.nif", "big.md", "src/big.png"] {
        world.write(path, &routines);
    }
    world.write("src/edge.nim", &routines[..15_000]);
    let denial = read(&world, "src/big.nim");
    has(denial.text(), &["outline(file=\"src/big.nim\")", "step0", "step599"]);
    assert_eq!(
        ["big.nif", "big.md", "src/big.png", "src/edge.nim", "src/gone.nim"]
            .map(|path| read(&world, path).verdict() == "deny"),
        [true, false, false, false, false]
    );
    assert_eq!(world.tool("Read", json!({"file_path": "src/big.nim", "limit": 50})).verdict(), "pass");
    assert_eq!(
        world.tool("Read", json!({"file_path": "src/big.nim", "offset": 50, "limit": null})).verdict(),
        "deny"
    );
    world.set("AOWLCODE_NO_SRC_GUARD", "1");
    assert_eq!((read(&world, "src/big.nim").verdict(), read(&world, "big.nif").verdict()), ("pass", "deny"));
}

#[test]
fn strict_denies_every_shell_but_keeps_the_toggle_in_reach() {
    let world = World::new();
    world.run(&["strict"]);
    has(world.bash("ls -l").text(), &["strict", r#"run(command="ls -l")"#]);
    has(world.bash("git diff").text(), &["Call instead: changes()"]);
    has(world.bash("grep -rn parseExpr src").text(), &[r#"symbols(name="parseExpr")"#]);
    assert_eq!(world.tool("PowerShell", json!({"command": "dir"})).verdict(), "deny");
    assert_eq!(world.tool("PowerShell", json!({"command": "aowlcode-mode off"})).verdict(), "pass");
    assert_eq!(world.edit("src/a.nim").verdict(), "pass");
    world.expect("pass", &["aowlcode-mode guided", "aowlcode-mode search x", "ls # aowlcode-mode"]);
    let status = world.status();
    assert_eq!((&status["by_kind"], &status["escapes"]), (&json!({"shell": 4}), &json!(1)));
}

#[test]
fn explain_shows_the_reasoning_and_records_nothing() {
    let world = World::new();
    let text = world.run(&["explain", "git status && grep -rn parseExpr src | head"]);
    has(
        &text,
        &[
            "segment 1    git status",
            "search of src, shown",
            "deny (lock.source, segment 2)",
            "symbols(name=",
        ],
    );
    let json: serde_json::Value =
        serde_json::from_str(&world.run(&["explain", "--json", "--mode", "ask", "sort -o x y"])).unwrap();
    assert_eq!(
        (&json["verdict"], &json["rule"], &json["segments"][0]["effects"]),
        (&json!("deny"), &json!("mode.write"), &json!(["writes x"]))
    );
    assert!(!world.run(&["explain", "echo \x1b[31m > $'\\e[2J'"]).contains('\x1b'));
    assert!(fs::read_dir(world.home()).is_err());
}
