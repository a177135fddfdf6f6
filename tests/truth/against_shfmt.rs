//! The simple commands that the front end finds are those that `shfmt --to-json` finds, word for word.
//!
//! It reads the case files, or the `command` of each row in the file that `TRUTH_COMMANDS` names. Nothing is run.

use std::sync::LazyLock;

use aowlcode_mode::shell::{self, Body, Command, Compound, Part, Redirection, Script};
use regex::Regex;
use serde_json::Value;

use crate::support::{fixture, rows};

/// A command's words after quote removal, with `$` for each expansion, and how many assignments and redirections it has.
type Shape = (Vec<String>, usize, usize);

#[derive(Default)]
struct Ours(Vec<Shape>);

impl Ours {
    fn script(&mut self, script: &Script) {
        script
            .iter()
            .flat_map(|chain| &chain.links)
            .flat_map(|link| &link.pipeline)
            .for_each(|command| self.command(command));
    }

    fn command(&mut self, command: &Command) {
        let mut redirects = 0;
        for redirect in &command.redirects {
            use Redirection::*;
            match &redirect.operator {
                HereDocument(body) => body.get().into_iter().for_each(|body| drop(self.word(body))),
                Read(word) | Write(word) | WriteBoth(word) | ReadWrite(word) | CopyInput(word)
                | CopyOutput(word) | HereString(word) => drop(self.word(word)),
            }
            // `|&` stands as a `2>&1` here, so copies are not counted on either side.
            redirects += usize::from(!matches!(redirect.operator, CopyOutput(_)));
        }
        match &command.body {
            Body::Simple { assignments, words } => {
                self.words(assignments);
                let mut words = self.words(words);
                if words.first().is_some_and(|first| {
                    ["export", "local", "declare", "readonly", "typeset"].contains(&first.as_str())
                }) {
                    words.truncate(1);
                }
                self.0.extend((!words.is_empty() || !assignments.is_empty()).then_some((
                    words,
                    assignments.len(),
                    redirects,
                )));
            }
            Body::Test(words) => drop(self.words(words)),
            Body::Function(_, body) => self.command(body),
            Body::Compound(compound, clauses) => {
                match compound {
                    Compound::For { words, .. } => drop(self.words(words)),
                    Compound::Case(subject) => drop(self.word(subject)),
                    _ => {}
                }
                clauses.iter().for_each(|clause| self.script(clause));
            }
        }
    }

    fn words(&mut self, words: &[Vec<Part>]) -> Vec<String> {
        words.iter().map(|word| self.word(word)).collect()
    }

    fn word(&mut self, word: &[Part]) -> String {
        let mut text = String::new();
        for part in word {
            match part {
                Part::Bare(plain) | Part::Quoted(plain) => {
                    text.push_str(plain);
                    continue;
                }
                Part::Parameter { parameter, .. } => drop(self.word(&parameter.operand)),
                Part::Output { script, .. } | Part::ReadsFrom(script) => self.script(script),
                Part::WritesTo(script) => self.script(script),
                Part::Arithmetic(inside) | Part::Foreign(inside) => drop(self.word(inside)),
                Part::Array(elements) => drop(self.words(elements)),
            }
            text.push('$');
        }
        text
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn their_word(parts: &Value, in_quotes: bool) -> String {
    static ESCAPES: LazyLock<[Regex; 2]> =
        LazyLock::new(|| [r"\\(?:\n|(.))", r#"\\(?:\n|([$`"\\]))"#].map(|regex| Regex::new(regex).unwrap()));
    let escape = &ESCAPES[usize::from(in_quotes)];
    let text = |part: &Value| {
        let value = part["Value"].as_str().unwrap_or("");
        match part["Type"].as_str().unwrap() {
            "Lit" => escape.replace_all(value, "$1").into_owned(),
            "SglQuoted" if part["Dollar"] == true => shell::unescape(value),
            "SglQuoted" => value.to_owned(),
            "DblQuoted" => their_word(&part["Parts"], true),
            _ => "$".to_owned(),
        }
    };
    list(parts).iter().map(text).collect()
}

fn theirs(node: &Value, shapes: &mut Vec<Shape>) {
    const COPY_OUTPUT: u64 = 59;
    let (command, redirects) =
        (&node["Cmd"], list(&node["Redirs"]).iter().filter(|redirect| redirect["Op"] != COPY_OUTPUT).count());
    match command["Type"].as_str() {
        Some("CallExpr") => {
            let words = list(&command["Args"]).iter().map(|word| their_word(&word["Parts"], false)).collect();
            shapes.push((words, list(&command["Assigns"]).len(), redirects));
        }
        Some("DeclClause") => {
            shapes.push((vec![command["Variant"]["Value"].as_str().unwrap().to_owned()], 0, redirects))
        }
        _ => {}
    }
    list(node)
        .iter()
        .chain(node.as_object().into_iter().flat_map(|object| object.values()))
        .for_each(|child| theirs(child, shapes));
}

#[test]
#[ignore = "needs shfmt"]
fn the_simple_commands_are_those_that_shfmt_finds() {
    let files = std::env::var_os("TRUTH_COMMANDS")
        .map_or(vec![fixture("lock.jsonl"), fixture("read-only.jsonl")], |file| vec![file.into()]);
    let cases: Vec<Value> = files.iter().flat_map(|file| rows(file)).collect();
    let mut different = 0;
    for command in cases.iter().map(|case| case["command"].as_str().unwrap()) {
        let output = assert_cmd::Command::new("shfmt")
            .args(["-ln", "bash", "--to-json"])
            .write_stdin(command)
            .output()
            .unwrap();
        let expected = output.status.success().then(|| {
            let mut shapes = Vec::new();
            theirs(&serde_json::from_slice(&output.stdout).unwrap(), &mut shapes);
            shapes.sort();
            shapes
        });
        let (script, fault) = shell::Reader::default().read(command);
        let mut ours = Ours::default();
        ours.script(&script);
        ours.0.sort();
        let found = fault.is_none().then_some(ours.0);
        if found != expected {
            println!("{command}\n  ours:  {found:?}\n  shfmt: {expected:?}");
            different += 1;
        }
    }
    println!("{different} of {} commands differ", cases.len());
    assert!(different * 1_000 <= cases.len());
}
