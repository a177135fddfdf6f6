//! What denials and banners say, and that the commands they offer work.

use aowlcode_mode::advice::{MAX_BANNER_BYTES, MAX_DENIAL_BYTES};
use serde_json::json;

use crate::support::{World, fixture, has, rows};

const FALLBACK: &str = "Without those tools, run: ";

/// With the binary on `PATH` under its bare name.
fn plain(text: &str) -> String {
    let binary = std::path::absolute(crate::support::BINARY).unwrap();
    text.replace(&*aowlcode_mode::call::path::slashed(binary.to_str().unwrap()), "aowlcode-mode")
}

#[test]
fn a_denial_reads_as_it_should() {
    insta::assert_snapshot!(plain(World::imagined().bash("git status && grep -rn parseExpr src | head").text()), @r#"
    aowlcode-mode denied this call on purpose, and none of it ran: `grep -rn parseExpr src`
    Call instead: symbols(name="parseExpr")
    That reads only source, and drops your other options and filters.
    - any text: search(pattern)
    - a declaration: symbols(name)
    - with its uses: defs_uses(file, line, col)
    - one body: decl_of(symbol)
    - file names: search(pattern, files=true)
    Don't respell the command. If no tool answers, report that to the user.
    Without those tools, run: aowlcode-mode symbols parseExpr src --uses
    "#);
}

#[test]
fn the_calls_are_filled_in_from_the_command() {
    let world = World::imagined();
    for (command, call, built_in) in [
        (r"grep -rn 'a\|b(' lib", r#"search(pattern="a|b\\(", root="lib")"#, r"search 'a|b\(' lib"),
        (
            "rg -iw todo -g '*.nim'",
            r#"search(pattern="(?i)\\b(?:todo)\\b", glob="*.nim")"#,
            "search -i -w -g '*.nim' todo",
        ),
        ("fgrep -rn -A3 '[]=' .", r#"search(pattern="[]=", fixed=true)"#, "search -F -C 3 '[]='"),
        ("rg -e --x -e y", r#"search(pattern="--x|y")"#, "search -- '--x|y'"),
        (
            "sed -n '120,180p' src/a.nim",
            r#"Read(file_path="/home/dev/app/src/a.nim", offset=120, limit=61)"#,
            "show src/a.nim:120-180",
        ),
        ("cd src && nl a.nim | tail -n +10 | head -5", r#"offset=10, limit=5)"#, "show src/a.nim:10-14"),
        ("awk 'NR>=4 && NR<9' a.nim", "offset=4, limit=5)", "show a.nim:4-8"),
        ("sed -n '/^proc parseIf/,/^proc /p' a.nim", r#"decl_of(symbol="parseIf")"#, "show parseIf a.nim"),
        ("cat README.md 'my app.nim'", r#"outline(file="my app.nim")"#, "outline 'my app.nim'"),
        ("cat src/A.scala", "offset=1, limit=200)", "show src/A.scala:1-200"),
        ("rg -tnim 'a b' \"$LIB\"", r#"root="PATH""#, "search -g '*.{nim,nims}' 'a b' PATH"),
        ("cat a.nim | grep 'x y'", r#"search(pattern="x y""#, "search 'x y' a.nim"),
        ("cat nimcache/a.nif", r#"nif_outline(nif_file="nimcache/a.nif")"#, "outline nimcache/a.nif"),
        ("grep main a.nif", r#"nif_query(nif_file="a.nif", needle="main")"#, "show main a.nif"),
        (
            "find tests -name 't*.nim'",
            r#"search(pattern="t*.nim", files=true, root="tests")"#,
            "search --files 't*.nim' tests",
        ),
        ("nim c -r x.nim", r#"build(file="x.nim", run=true)"#, "compile -- nim c -r x.nim"),
        (
            "nim c -d:release --mm:orc x.nim",
            r#"build(file="x.nim", release=true, extra_args=["--mm:orc"])"#,
            "compile -- nim c -d:release --mm:orc x.nim",
        ),
        ("cd lib && nim check x.nim", r#"compile(file="lib/x.nim")"#, "compile -- nim check x.nim"),
    ] {
        let said = world.bash(command);
        has(said.text().lines().nth(1).unwrap(), &[call]);
        assert!(said.text().ends_with(&format!("aowlcode-mode {built_in}")), "{}", said.text());
    }
}

#[test]
fn a_denial_keeps_to_its_size_whatever_the_command() {
    let world = World::imagined();
    let (long, wide) = ("x".repeat(5_000), "é'\"".repeat(900));
    let quoted = shell_words::quote(&wide);
    for command in [
        format!("rg {long}"),
        format!("rg {quoted} src"),
        format!("cat src/{long}.nim"),
        format!("nim c --{long} a.nim"),
        format!("find . -name {quoted}"),
    ] {
        let said = world.bash(&command);
        assert!(said.text().len() <= MAX_DENIAL_BYTES, "{}", said.text());
        assert!(said.text().lines().last().unwrap().starts_with(FALLBACK));
    }
}

/// Only the offered commands run, never a case's own.
#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn every_offered_command_runs_as_printed() {
    let mut world = World::with_project();
    let project = world.project.to_str().unwrap().to_owned();
    world.user_config("toolset = \"builtin\"");
    for case in rows(&fixture("lock.jsonl")).iter().filter(|case| {
        matches!(case["kind"].as_str(), Some("search" | "dump" | "walk")) && case["root"].is_null()
    }) {
        world.cwd = case["cwd"].as_str().unwrap_or("/home/dev/app").replace("/home/dev/app", &project).into();
        std::fs::create_dir_all(&world.cwd).unwrap();
        let gaps = world.status()["gaps"].take();
        let said = world
            .bash(&case["command"].as_str().unwrap().replace("/home/dev/app", &shell_words::quote(&project)));
        if said.verdict() == "pass" {
            let is_gap = world.status()["gaps"] != gaps && case["kind"] != "dump";
            assert!(is_gap || case["command"].as_str().unwrap().contains("../app"), "{case}");
            continue;
        }
        let lines = || said.text().lines();
        let offers: Vec<&str> = match lines().next().unwrap().split_once("Next time: `") {
            Some((_, rows)) => rows.trim_end_matches('`').split("` or `").collect(),
            None => {
                lines().filter_map(|line| line.split_once(" instead: ")).map(|(_, offer)| offer).collect()
            }
        };
        assert!(!offers.is_empty(), "{case}: {}", said.text());
        for command in offers.into_iter().filter(|offer| !offer.starts_with("Read(")) {
            let words = shell_words::split(command).unwrap();
            assert!(
                words[0].ends_with("aowlcode-mode")
                    && ["search", "symbols", "outline", "show"].contains(&words[1].as_str()),
                "{command}"
            );
            let output = world.process("/bin/sh").args(["-c", command]).output().unwrap();
            let complaint = String::from_utf8_lossy(&output.stderr);
            let lacks_target = [said.text(), &complaint].concat().contains("No such file")
                || complaint.contains("matches no");
            assert!(
                matches!(output.status.code(), Some(0 | 1)) || lacks_target,
                "{case}\n{command}\n{complaint}"
            );
            assert_eq!(world.bash(command).verdict(), "pass");
        }
    }
}

#[test]
fn the_banner_has_the_whole_table_and_keeps_to_its_size() {
    let world = World::new();
    let tools = [
        "search(", "files=true", "symbols(", "defs_uses(", "decl_of(", "outline(", "Read(", "api(",
        "nif_outline(", "nif_query(", "nif_render(", "nif_diff(", "phase_report(", "compile(", "build(",
        "explain_failure(", "shrink(", "debug_session(", "ToolSearch select:mcp__", "aowlcode-mode search",
    ];
    for (level, more) in [("guided", &[][..]), ("strict", &["changes(", "run("])] {
        world.run(&[level]);
        for said in [world.start(), world.event("SubagentStart", json!({}))] {
            has(said.text(), &[&[level][..], &tools, more].concat());
            assert!(said.text().len() <= MAX_BANNER_BYTES);
        }
    }
    world.run(&["off"]);
    assert_eq!(world.start().verdict(), "pass");
}

#[test]
fn the_builtin_toolset_names_no_server() {
    let world = World::new();
    world.user_config("toolset = \"builtin\"");
    for said in [world.start(), world.bash("rg 'a b'"), world.bash("cat a.nim")] {
        has(said.text(), &["aowlcode-mode "]);
        assert!(
            !said.text().contains("ToolSearch")
                && !said.text().contains("(name")
                && !said.text().contains(FALLBACK),
            "{}",
            said.text()
        );
    }
}

#[test]
fn the_documented_serena_toolset_works_and_falls_back() {
    let world = World::imagined();
    world.user_config(&crate::support::documented("config.md", "[toolsets.serena]"));
    assert_eq!(world.status()["problems"], json!([]));
    has(
        world.bash("rg parseExpr").text(),
        &[r#"Call instead: find_symbol(name_path_pattern="parseExpr""#, FALLBACK],
    );
    has(world.bash("cat src/a.nim").text(), &[r#"get_symbols_overview(relative_path="src/a.nim")"#]);
    has(&plain(world.bash("rg 'a b'").text()), &["Run instead: aowlcode-mode search 'a b'"]);
}

#[test]
fn no_advice_names_what_the_work_mode_denies() {
    let world = World::imagined();
    let banner = world.mode("ask").start();
    has(banner.text(), &["symbols(", "Work mode: ask"]);
    assert!(
        !["compile", "build(", "shrink", "debug_session"].iter().any(|call| banner.text().contains(call)),
        "{}",
        banner.text()
    );
    has(
        &plain(world.mode("debug").bash("nim c a.nim").text()),
        &["Run instead: aowlcode-mode compile -- nim c a.nim"],
    );
    world.user_config("[modes.debug]\ndenied_tools = [\"read\", \"symbols\"]");
    has(&plain(world.bash("head a.nim").text()), &["Run instead: aowlcode-mode show a.nim:1-10"]);
    has(&plain(world.bash("rg parseExpr").text()), &["Run instead: aowlcode-mode symbols parseExpr"]);
}

#[test]
fn a_cd_does_not_widen_what_the_built_in_commands_open() {
    let mut world = World::new();
    world.start();
    for (secret, session) in [(".ssh/key", ""), ("other/key", "one")] {
        world.cwd = world.write(world.home().join(secret), "SECRET").parent().unwrap().into();
        world.set("CLAUDE_CODE_SESSION_ID", session);
        world.command(&["show", "key:1"]).env_remove("CLAUDE_PROJECT_DIR").assert().code(2).stdout("");
    }
}
