//! The Nim and Nimony compilers.

use super::{Args, Program, Run, raw};
use crate::call::{Build, Doubt, Effect, Text};

pub const ROWS: &[Program] =
    &[raw("nim nimony nifc hexer", compiler).examples(&["nim --version => reads", "nim c a.nim => unknown"])];

/// Nim's options carry their values after a colon, so every other word is a verb, a file or an argument.
fn compiler(run: &mut Run, args: &Args) {
    let words: Vec<Text> = args.all.iter().map(Text::likely).collect();
    let mut operands = words.iter().enumerate().filter(|(_, word)| !word.starts_with('-'));
    let has_verb = matches!(run.program(), "nim" | "nimony");
    let verb =
        if has_verb { operands.next().map(|(_, verb)| verb.to_ascii_lowercase()) } else { Some("c".into()) };
    let file = operands.next();
    let is_run = |word: &&Text| matches!(word.as_str(), "-r" | "--run");
    // After the file of a run, the words are the program's own.
    let end = file
        .map(|(at, _)| at)
        .filter(|&at| words[..at].iter().any(|word| is_run(&word)))
        .unwrap_or(words.len());
    let options = || words[..end].iter().filter(|word| word.starts_with('-'));
    let is_help = |word: &Text| {
        matches!(word.as_str(), "-h" | "--help" | "--fullhelp" | "--advanced" | "-v" | "--version")
    };
    if args.all.iter().all(is_help) {
        return;
    }
    // Compiling writes a cache and runs macros, and so may do anything.
    run.doubt(Doubt::Program);
    if matches!(verb.as_deref(), Some("c" | "cc" | "compile" | "compiletoc" | "check"))
        && !options().any(is_help)
    {
        let is_release = |word: &&Text| matches!(word.as_str(), "-d:release" | "--define:release");
        let folder = run.here();
        run.effect(Effect::Compile(Build {
            file: file.map(|(_, file)| file.clone()),
            checks_only: verb.as_deref() == Some("check"),
            runs: options().any(|word| is_run(&word)),
            is_release: options().any(|word| is_release(&word)),
            other_options: options().filter(|word| !is_run(word) && !is_release(word)).cloned().collect(),
            folder,
        }));
    }
}
