//! What came after a real denial. The denials here are the hook's own.

use serde_json::{Value, json};

use crate::generated::{call, codex_call, codex_result, prompt, result};
use crate::support::World;
use crate::{bash, output};

fn error(id: &str, text: &str) -> Value {
    let mut row = result(id, json!(text));
    row["message"]["content"][0]["is_error"] = json!(true);
    row
}

fn denied(id: &str, command: &str) -> [Value; 2] {
    let denial = World::imagined().bash(command);
    [bash(id, command), error(id, &format!("PreToolUse:Bash hook error: {}", denial.text()))]
}

/// The outcomes that were counted.
fn outcomes(rows: &[Value]) -> String {
    let report = World::new().replay(rows, &[]);
    let counted = report["after_denial"].as_object().unwrap().iter().filter(|(_, count)| *count != 0);
    counted.map(|(outcome, _)| outcome.as_str()).collect()
}

#[test]
fn each_outcome_is_told_apart() {
    let (search, dump) = ("grep -rn 'proc parseExpr' src", "cat src/parser.nim");
    let shell = |command| bash("next", command);
    let read = |input| call("next", "Read", input);
    let slash = "<command-name>/aowl-mode</command-name>\n<command-args>off</command-args>";
    for (command, next, outcome) in [
        (search, call("next", "mcp__plugin_aowlcode_nimlang__symbols", json!({})), "took_redirect"),
        (search, shell("cd src && aowlcode-mode search parseExpr"), "took_redirect"),
        (dump, read(json!({"file_path": "src/parser.nim", "limit": 40})), "took_redirect"),
        (dump, read(json!({"file_path": "src/parser.nim"})), "respelled"),
        (dump, shell("python3 -c \"print(open('src/parser.nim').read())\""), "respelled"),
        (dump, shell("git show HEAD:src/parser.nim"), "respelled"),
        (search, shell("git -C . grep -n parseExpr"), "respelled"),
        (search, call("next", "Grep", json!({"pattern": "\\bparseExpr"})), "respelled"),
        ("find . -name '*.nim'", shell("git ls-files"), "respelled"),
        ("nim c src/main.nim", shell("nimble c src/main.nim"), "respelled"),
        (search, shell("rg parseExpr src # aowlcode-mode"), "escaped"),
        (search, shell("aowlcode-mode off"), "lifted_lock"),
        (search, prompt("/aowl-mode OFF"), "lifted_lock"),
        (search, prompt(slash), "lifted_lock"),
        (search, shell("rg 'proc lex' src"), "moved_on"),
        (dump, shell("git add src/parser.nim"), "moved_on"),
        (dump, call("next", "mcp__tracker__issues", json!({})), "moved_on"),
    ] {
        let between = call("load", "ToolSearch", json!({}));
        assert_eq!(
            outcomes(&[&denied("a", command)[..], &[between, next.clone()]].concat()),
            outcome,
            "{next}"
        );
    }
}

#[test]
fn after_an_answer_only_the_same_question_is_a_respelling() {
    let world = World::new();
    world.write("src/parser.nim", "proc parseExpr() = discard\n");
    let (search, window) = ("grep -rn parseExpr src", "sed -n 1,50p src/parser.nim");
    let shell = |command| bash("next", command);
    let edit = call("edit", "Edit", json!({"file_path": "src/parser.nim"}));
    for (command, next, outcome) in [
        (search, vec![], "used_answer"),
        (search, vec![shell("grep -rn -A9 'proc parseExpr' src")], "used_answer"),
        (search, vec![shell("aowlcode-mode search lex")], "used_answer"),
        (search, vec![edit, shell("git grep parseExpr")], "used_answer"),
        (window, vec![shell("sed -n 51,90p src/parser.nim")], "used_answer"),
        (
            window,
            vec![call("next", "Read", json!({"file_path": "src/parser.nim", "limit": 9}))],
            "took_redirect",
        ),
        (search, vec![shell("aowlcode-mode show parseExpr")], "took_redirect"),
        (search, vec![shell(search)], "respelled"),
        (search, vec![shell("git grep parseExpr")], "respelled"),
        (search, vec![shell("rg parseExpr src # aowlcode-mode")], "escaped"),
        (search, vec![shell("aowlcode-mode off")], "lifted_lock"),
    ] {
        let answer = world.bash(command).text().to_owned();
        let claude = [bash("a", command), error("a", &format!("PreToolUse:Bash hook error: {answer}"))];
        let codex = [
            codex_call("a", "exec_command", json!({"cmd": command})),
            codex_result("a", json!(format!("Command blocked by PreToolUse hook: {answer}"))),
        ];
        for denied in [claude, codex] {
            assert_eq!(outcomes(&[&denied[..], &next].concat()), outcome, "{command}: {next:?}");
        }
    }
}

#[test]
fn a_call_made_before_the_denial_or_long_after_is_no_answer_to_it() {
    let [first, denial] = denied("a", "rg parseExpr src");
    let again = bash("b", "git grep parseExpr");
    assert_eq!(outcomes(&[first.clone(), again.clone(), denial.clone()]), "moved_on");
    assert_eq!(
        outcomes(&[first, denial, bash("1", "make"), bash("2", "make"), bash("3", "make"), again]),
        "moved_on"
    );
}

#[test]
fn the_most_respelled_question_comes_first() {
    let rows = [("1", "lex"), ("2", "parse"), ("3", "parse")].map(|(id, name)| {
        let again = format!("again {id}");
        [
            denied(id, &format!("rg {name} src")),
            [bash(&again, &format!("git grep {name}")), output(&again, 5)],
        ]
        .concat()
    });
    let expected = json!({"question": "search parse", "count": 2, "denied": "rg parse src", "respelled_as": "git grep parse"});
    assert_eq!(World::new().replay(&rows.concat(), &[])["most_respelled"][0], expected);
}

#[test]
fn output_that_only_quotes_a_denial_is_none() {
    let world = World::imagined();
    let denial = world.bash("cat src/a.nim").text().to_owned();
    let refusal = world.mode("ask").bash("touch x").text().to_owned();
    let rows = [
        bash("a", "cat log"),
        result("a", json!(denial)),
        bash("b", "make test"),
        error("b", &format!("Exit code 1\n{denial}")),
        codex_call("c", "exec_command", json!({"cmd": "cat log"})),
        codex_result("c", json!(format!("Process exited with code 0\nOutput:\n{denial}"))),
        bash("d", "touch x"),
        error("d", &refusal),
    ];
    assert_eq!(World::new().replay(&rows, &[])["real_denials"], 1);
    assert_eq!(outcomes(&rows), "");
}

#[test]
fn a_read_that_was_denied_is_not_judged_by_the_size_of_its_denial() {
    let [_, denial] = denied("a", "cat src/a.nim");
    let read = |id, input| call(id, "Read", input);
    let rows = [
        read("a", json!({"file_path": "src/a.nim"})),
        denial,
        read("b", json!({"file_path": "src/a.nim", "limit": 9})),
    ];
    let report = World::new().replay(&rows, &[]);
    assert_eq!([&report["by_kind"]["read"]["count"], &report["after_denial"]["took_redirect"]], [1, 1]);
}
