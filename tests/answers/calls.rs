//! What is answered, what passes, and what is plainly denied.

use serde_json::{Value, json};

use crate::support::{fixture, has, rows};
use crate::{answer_of, case_world};

#[test]
fn every_same_answer_case_holds() {
    let world = case_world();
    for case in rows(&fixture("same-answer.jsonl")) {
        let said = world.tool(case["tool"].as_str().unwrap(), case["input"].clone());
        if said.verdict() == "pass" && case["may_pass"] == true {
            continue;
        }
        let answer = answer_of(&said);
        let texts = |key: &str| {
            case[key].as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect::<Vec<_>>()
        };
        assert!(
            texts("has").iter().all(|text| text.split('|').any(|one| answer.contains(one))),
            "{case}\n{answer}"
        );
        assert!(!texts("lacks").iter().any(|text| said.text().contains(text)), "{case}\n{}", said.text());
    }
}

#[test]
fn the_frame_names_the_toolsets_calls_and_strict_answers_too() {
    let world = case_world();
    has(
        world.bash("grep -rn load_all src").text(),
        &["`aowlcode-mode symbols load_all src --uses`", "`aowlcode-mode search load_all src`"],
    );
    world.user_config("languages = [\"all\"]");
    world.run(&["strict"]);
    let said = world.bash("grep -rn load_all src");
    has(said.text(), &["strict", "symbols(name=\"load_all\")", "search(pattern=\"load_all\", root=\"src\")"]);
    has(answer_of(&said), &["src/b.py:5:def load_all():"]);
    answer_of(&world.bash(&format!("grep -rn '{}' src", "long pattern ".repeat(40))));
    // The server's search cannot ask the opposite question.
    has(world.bash("grep -v width src/b.py").text(), &["aowlcode-mode search -v width src/b.py"]);
    assert_eq!(world.status()["intercepted"], 4);
}

#[test]
fn a_window_is_verbatim_and_a_large_file_gets_its_whole_outline() {
    let world = case_world();
    world.write("src/crlf.py", "def f():\r\n\treturn 1  \r\n\r\nx = 2\r\n");
    assert_eq!(answer_of(&world.bash("sed -n 1,3p src/crlf.py")), "def f():\r\n\treturn 1  \r\n\r\n");
    let routines: String =
        (0..700).map(|n| format!("proc step{n}*(a: int): int =\n  result = a + {n}\n\n")).collect();
    world.write("src/long.nim", &routines);
    for said in [world.bash("cat src/long.nim"), world.tool("Read", json!({"file_path": "src/long.nim"}))] {
        has(answer_of(&said), &["src/long.nim (2100 lines)", "1-2 proc step0*", "2098-2099 proc step699*"]);
        assert!(!said.text().contains("result ="));
    }
    assert_eq!(answer_of(&world.bash("sed -n 1,1200p src/long.nim")).lines().count(), 1199);
    has(
        answer_of(&world.bash("head -n 9999 src/big.py")),
        &["value_1 = 1\n", "more lines; src/big.py goes on at line "],
    );
    has(
        answer_of(&world.tool("Read", json!({"file_path": "src/long.nim", "offset": 2098}))),
        &["  2099\t  result = a + 699"],
    );
    world.write("src/odd.py", "a = '\x1b[2J'\n");
    assert!(answer_of(&world.bash("cat src/odd.py")).starts_with("a = '\u{fffd}[2J'\n[…"));
}

#[test]
fn a_cap_and_an_empty_answer_say_what_was_left_out() {
    let world = case_world();
    world.write("src/z.py", "value_z = 1\n");
    let said = world.bash("grep -rn value_ src");
    assert!(said.text().len() < 11_000);
    has(answer_of(&said), &["[left out 3", " more lines; in 2 files: src/big.py 3", "src/z.py 1]"]);
    assert_eq!(
        answer_of(&world.bash("grep -rn rotate_keys .")),
        "[no matches; not searched, as ignored or hidden: .git/ node_modules/ scripts/ run.log]"
    );
    assert_eq!(
        answer_of(&world.bash("rg nowhere src")),
        "[no matches; nothing was skipped as ignored or hidden]"
    );
    has(answer_of(&world.bash("grep -n x src/gone.py 2>/dev/null")), &["src/gone.py: No such file"]);
    let limited = |count: usize| {
        answer_of(&world.bash(&format!("grep -rn -e value_z -e 'value_1[0-9] ' src | head -{count}")))
            .to_owned()
    };
    assert!(limited(2).ends_with("11:value_11 = 11\n[the limit cut more lines]"));
    assert!(
        limited(10).ends_with("19:value_19 = 19\n[past the limit, all the rest:]\nsrc/z.py:1:value_z = 1")
    );
    world.write("src/min.js", format!("{}needle{}\n", "x".repeat(9000), "y".repeat(9000)));
    has(answer_of(&world.bash("grep -n needle src/min.js")), &["1:xx", "xneedley", "marks a cut"]);
    assert_eq!(answer_of(&world.bash("head -1000 src/big.py; tail -1000 src/big.py")).lines().count(), 2000);
    let three =
        answer_of(&world.bash("head -3000 src/big.py; tail -3000 src/big.py; cat src/c.py")).to_owned();
    assert!(three.len() < 41_000 && three.contains("value_1001 ") && three.ends_with("FIXME soon"));
}

#[test]
fn other_work_is_named_and_not_run() {
    let world = case_world();
    let said = world
        .bash("touch made && grep -n width src/b.py; make test | tail -3 || echo broke; cd src; cat c.py");
    has(
        answer_of(&said),
        &[
            "did not run",
            "`touch made`, `make test | tail -3`",
            "2:width = 1",
            "depth = 3",
            "the shell has not moved",
        ],
    );
    assert!(!said.text().contains("broke") && !world.project.join("made").exists());
    has(
        answer_of(&world.bash("nim c src/app.nim; cat src/c.py")),
        &["aowlcode-mode compile -- nim c src/app.nim", "depth = 3"],
    );
    // After a `cd` to nobody knows where, `src` could be any folder.
    has(world.bash("cd \"$(git rev-parse --show-toplevel)\"; cat src/c.py").text(), &["instead: "]);
}

#[test]
fn a_search_without_an_answer_passes_as_a_gap_and_a_dump_does_not() {
    let world = case_world();
    let gaps = [
        "grep -rnb width src",
        "find src -size +1k",
        "find src -newer src/b.py",
        "grep -rnP '(?<=w)idth' src",
        r"grep -n '\(t\)\1' src/b.py",
        "grep -rn spun scripts",
        "find . -name '*.log'",
        "grep -n width src/b.py | column -t | head; rg -uu boom",
        "sed -i s/width/size/ src/b.py && grep -n size src/b.py",
    ];
    world.expect("pass", &gaps);
    assert_eq!(world.tool("Grep", json!({"pattern": "a", "brand_new": true})).verdict(), "pass");
    let status = world.status();
    assert_eq!(
        (&status["gaps"], &status["intercepted"], &status["by_gap"]["find: option"]),
        (&json!(10), &json!(0), &json!(2))
    );
    has(&world.run(&["status"]), &["10 look-ups passed", "grep: pattern 2"]);
    has(&world.run(&["stats"]), &["10 gaps", "grep: ignored"]);
    assert_eq!(serde_json::from_str::<Value>(&world.run(&["stats", "--json"])).unwrap()["gaps"], 10);

    for dump in
        ["cat -s src/b.py", "awk '{print length}' src/b.py", "find src -size +1k -name '*.py' -exec cat {} +"]
    {
        has(world.bash(dump).text(), &["none of it ran", " instead: "]);
    }
    world.run(&["strict"]);
    world.expect("deny", &gaps);
}

#[test]
fn a_gap_does_not_get_round_the_work_mode() {
    let world = case_world();
    world.mode("ask");
    assert_eq!(world.bash("find src -size +1k; rm src/b.py").verdict(), "deny");
    let state = world.state().join("lock.json");
    assert_eq!(world.bash(&format!("find src -size +1k; echo x > '{}'", state.display())).verdict(), "ask");
}

#[test]
fn each_hosts_defaults_are_honoured() {
    let mut world = case_world();
    assert_eq!(
        answer_of(&world.tool("Grep", json!({"pattern": "API_URL_KEY"}))),
        ".github/workflows/ci.yml\ndeploy/app.yaml\nsrc/b.py"
    );
    assert_eq!(
        answer_of(
            &world.tool(
                "Grep",
                json!({"pattern": "load_all", "output_mode": "count", "glob": "*.md,*_test.py"})
            )
        ),
        "src/b_test.py:1"
    );
    let page = json!({"pattern": "value_", "path": "src/big.py", "output_mode": "content", "offset": 5, "head_limit": 1});
    assert_eq!(answer_of(&world.tool("Grep", page)), "6:value_6 = 6\n[the limit cut more lines]");
    has(answer_of(&world.tool("Glob", json!({"pattern": "c.py"}))), &["src/c.py"]);

    world.host = "copilot";
    let said = world.tool(
        "grep",
        json!({"pattern": "API_URL|rewind", "paths": ["docs", "deploy"], "output_mode": "content"}),
    );
    assert_eq!(answer_of(&said), "docs/guide.md:Call rewind_all to undo.\ndeploy/app.yaml:name: API_URL_KEY");

    world.host = "gemini";
    let gemini = |tool: &str, input: Value| {
        answer_of(&world.event("BeforeTool", json!({"tool_name": tool, "tool_input": input}))).to_owned()
    };
    assert_eq!(gemini("grep_search", json!({"pattern": "WIDTH"})), "src/b.py:2:width = 1");
    assert_eq!(
        gemini("grep_search", json!({"pattern": "second", "exclude_pattern": "return"})),
        "src/b.py:7:    second = first"
    );
    assert!(
        gemini("grep_search", json!({"pattern": "WIDTH", "case_sensitive": true})).starts_with("[no matches")
    );
    assert_eq!(gemini("glob", json!({"pattern": "src/main.*"})), "src/Main.java");
    assert_eq!(
        gemini("run_shell_command", json!({"command": "cat c.py", "dir_path": "src"})),
        "depth = 3  # FIXME soon"
    );
}

#[test]
fn tracked_files_are_ordinary_in_every_format_of_the_index() {
    let world = case_world();
    world.write(".github/untracked.yml", "runs-on: secret\n");
    world.write("scripts/kept.py", "runs-on = 1\n");
    let git = |words: &[&str]| assert!(world.process("git").args(words).status().unwrap().success());
    git(&["add", "-f", "--intent-to-add", "scripts/kept.py"]);
    for version in ["3", "4"] {
        git(&["update-index", "--index-version", version]);
        let said = world.bash("grep -rn runs-on .");
        has(answer_of(&said), &["ci.yml:1:runs-on: big", "kept.py:1:", ".github/untracked.yml"]);
        assert!(!said.text().contains("secret"));
    }
}

#[cfg(unix)]
#[test]
fn pipes_hold_nothing_up_and_a_failure_is_a_plain_denial() {
    let world = case_world();
    for name in ["src/.gitignore", "src/pipe.py"] {
        assert!(world.process("mkfifo").arg(name).status().unwrap().success());
    }
    has(answer_of(&world.bash("grep -rn width src")), &["width = 1"]);
    has(&world.run(&["search", "width"]), &["width = 1"]);
    world.write("src/wide.py", "a\0b\0");
    for command in ["cat src/pipe.py", "cat src/wide.py"] {
        has(world.bash(command).text(), &["none of it ran", " instead: "]);
    }
}

#[test]
#[ignore = "waits for the time limit"]
fn an_answer_that_takes_too_long_is_a_plain_denial_and_is_counted() {
    let world = case_world();
    let endless =
        "find src | xargs -I% sh -c 'cat src/big.py | xargs -n1 grep -c src/big.py -e'; cat src/c.py";
    has(world.bash(endless).text(), &["none of it ran", " instead: "]);
    assert_eq!(world.status()["intercepted"], 1);
}

#[test]
fn a_tree_is_listed_or_else_mapped() {
    let world = case_world();
    let said = world.bash("tree deploy src -L 1");
    assert!(answer_of(&said).starts_with("deploy\n app.yaml\nsrc\n Main.java\n b.py\n"));
    has(said.text(), &["`aowlcode-mode outline deploy src`"]);
    (0..900).for_each(|n| drop(world.write(format!("lib/part{}/module{n}.py", n % 9), "def f(): pass\n")));
    has(answer_of(&world.bash("tree")), &["too many to list; a map:", "lib/ 900 files", "src/ 5 files"]);
}
