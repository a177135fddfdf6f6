//! The notation for a program with subcommands, and what each kind of subcommand does.
//!
//! The text is parts that end in `;`. The first lists the options that may come anywhere. Each other is a
//! rule: a deed, any files that it is about, a colon, and then verbs and their own options. The first rule
//! with a verb that matches decides, and a verb that none has is unknown.
//!
//! ```text
//! -C=@ --global^; reads: ls config/get --depth=; installs package.json: install add --dry-run~!
//! ```
//!
//! | Verb | Matches |
//! |---|---|
//! | `config/get` | those operands, and any after them |
//! | `version$`, `$` | only if no operand follows; the program alone |
//! | `*/ls`, `describe-*`, `*-list` | any one operand there, or any with that start or end |
//! | `image,volume/ls` | either operand there |
//! | `**/list` | any operands before it |
//!
//! | Deed | The subcommand |
//! |---|---|
//! | `reads`, `fetches` | changes nothing; `fetches` uses the network |
//! | `resolves` | reads, and writes Cargo's lock file if that is out of date |
//! | `edits`, `installs` | changes its folder and the rule's files; `installs` uses the network |
//! | `creates` | fills the folder that it names, or else the one that it works in |
//! | `formats` | rewrites its operands, or all files that have the rule's suffixes |
//! | `alters`, `sends` | changes something elsewhere; `sends` uses the network |
//! | `runs`, `script` | runs the rest as a command, or the project's script of that name |
//! | `converses` | runs whatever is typed at it |
//! | `unknown`, `remote` | may do anything; `remote` uses the network |
//! | `helps` | is unknown, but is sure to be the program's own, and so has a `--help` |
//!
//! A tool that lists `--help` prints its help for that after a verb, and does nothing else.

use super::roles::{acts_remotely, changes_elsewhere, changes_here_or_where_named, converses, unknown};
use super::{Args, Hazard, Program, Run, Style, formatters, guard, note_hazards, note_moves, scan};
use crate::call::{Doubt, Effect, Premise, Selection, Text, Touch, path};

/// No program's verbs go deeper.
const DEEPEST: usize = 8;

#[derive(Clone, Copy)]
pub struct Rule {
    pub deed: &'static str,
    files: &'static str,
    /// Its verbs and options.
    pub body: &'static str,
}

/// The options that may come anywhere, and the rules.
pub fn parts(text: &'static str) -> (&'static str, impl Iterator<Item = Rule> + Clone) {
    let (options, rules) = text.split_once(';').unwrap_or((text, ""));
    let rule = |rule: &'static str| {
        let (head, body) = rule.trim_start().split_once(':')?;
        let (deed, files) = head.split_once(' ').unwrap_or((head, ""));
        Some(Rule { deed, files, body })
    };
    (options, rules.split(';').filter_map(rule))
}

/// How many of the operands a verb takes up, if it matches them.
fn matched(verb: &str, operands: &[&Text]) -> Option<usize> {
    if let Some(rest) = verb.strip_prefix("**/") {
        let skippable = operands.iter().take(DEEPEST).take_while(|word| is_spelled_out(word)).count();
        return (0..skippable).find_map(|skipped| Some(skipped + matched(rest, &operands[skipped..])?));
    }
    let (path, is_whole) = verb.strip_suffix('$').map_or((verb, false), |path| (path, true));
    let mut count = 0;
    for step in path.split('/').filter(|step| !step.is_empty()) {
        let word = operands.get(count)?;
        let fits = step.split(',').any(|choice| match (choice.strip_suffix('*'), choice.strip_prefix('*')) {
            (Some(start), _) => word.starts_with(start) && is_spelled_out(word),
            (_, Some(end)) => word.ends_with(end) && is_spelled_out(word),
            _ => word.eq_ignore_ascii_case(choice),
        });
        count += fits.then_some(1)?;
    }
    (!is_whole || count == operands.len()).then_some(count)
}

/// A quick test, since most of a tool's text is passed over on every call.
fn may_start_with(verb: &str, letter: u8) -> bool {
    match verb.as_bytes() {
        [b'-', ..] | [] => false,
        [first, rest @ ..] => first.eq_ignore_ascii_case(&letter) || *first == b'*' || rest.contains(&b','),
    }
}

fn is_spelled_out(word: &Text) -> bool {
    word.fixed_start() == word.as_str()
}

pub fn follow(program: &Program, run: &mut Run, arguments: &[Text]) {
    let respell = |word: &Text| match word.strip_prefix('-') {
        Some(name) if name.starts_with(|first: char| first.is_ascii_alphabetic()) => {
            Text::from("-").and(word)
        }
        _ => word.clone(),
    };
    let respelled: Vec<Text>;
    let words = if program.style == Style::VerbsWithOneDash {
        respelled = arguments.iter().map(respell).collect();
        &respelled
    } else {
        arguments
    };
    let (options, rules) = parts(program.options);
    let Some(rough) = scan(run, words, &[options], false) else { return };
    if !run.walker.spend(program.options.len() / 16) {
        return;
    }
    let rule_for = |skipped: usize| {
        rules.clone().find_map(|rule| {
            let first = rough.operands.get(skipped).and_then(|word| word.bytes().next()).unwrap_or(b'$');
            let mut verbs = rule.body.split_ascii_whitespace().filter(|verb| may_start_with(verb, first));
            Some((rule, skipped + verbs.find_map(|verb| matched(verb, rough.operands.get(skipped..)?))?))
        })
    };
    let end_of = |count: usize| {
        let last = count.checked_sub(1).map(|last| rough.operands[last]);
        words.iter().position(|word| last.is_some_and(|last| std::ptr::eq(word, last))).map_or(0, |at| at + 1)
    };
    // An unlisted option may have taken the first operand for its value.
    let is_shifted = Args::scan(&words[..end_of(rough.operands.len().min(1))], options, false, DEEPEST * 8)
        .unknown
        .is_some();
    let is_vague =
        |found: &(Rule, usize)| matches!(found.0.deed, "runs" | "script" | "remote" | "helps" | "unknown");
    let shifted = || {
        (1..=2)
            .filter(|_| is_shifted)
            .find_map(|skipped| rule_for(skipped).filter(|found| !is_vague(found) && found.1 > skipped))
    };
    let direct = rule_for(0);
    let found = direct.filter(|found| !is_vague(found)).or_else(shifted).or(direct);
    let (rule, count) = found.unwrap_or((Rule { deed: "unknown", files: "", body: "" }, 0));
    let (head, tail) = words.split_at(end_of(count));
    let takes_command = matches!(rule.deed, "runs" | "script");
    let (Some(before), Some(args)) =
        (scan(run, head, &[options], false), scan(run, tail, &[rule.body, options], rule.deed == "runs"))
    else {
        return;
    };
    note_moves(run, &before);
    if !takes_command || rule.deed == "runs" || !args.all.iter().any(|word| word.as_str() == "--") {
        note_moves(run, &args);
    }
    (program.role)(run, &rough);
    if super::asks_about_program(words) || (words.is_empty() && found.is_none_or(|found| is_vague(&found))) {
        return;
    }
    if args.asks_for_help() && before.unknown.is_none() && is_only_help(rule.deed, tail) {
        guard(run, &before);
        return note_hazards(run, &before);
    }
    let has = |hazard| before.has_hazard(hazard) || args.has_hazard(hazard);
    let deed = match rule.deed {
        // What follows `--` goes to another program.
        "formats" if !args.rest.is_empty() && has(Hazard::Rehearses) => "unknown",
        "edits" | "installs" | "creates" | "formats" | "alters" | "sends" | "resolves"
            if has(Hazard::Rehearses) || has(Hazard::RehearsesAndRuns) =>
        {
            // `--dry-run=false` rehearses nothing.
            let is_undone = args.options.iter().chain(&before.options).any(|option| {
                matches!(option.hazard, Some(Hazard::Rehearses | Hazard::RehearsesAndRuns))
                    && option
                        .value
                        .as_ref()
                        .is_some_and(|value| !matches!(value.as_str(), "true" | "client" | "server"))
            });
            match rule.deed {
                deed if is_undone || words.iter().any(|word| word.as_str() == "false") => deed,
                "installs" | "sends" => "fetches",
                _ => "reads",
            }
        }
        "edits" | "creates" if has(Hazard::Widens) => "alters",
        "installs" if has(Hazard::Widens) => "sends",
        deed => deed,
    };
    if matches!(deed, "reads" | "fetches" | "resolves") {
        guard(run, &before);
        if program.is_guarded {
            guard(run, &args);
            // An option that is a flag for this verb may have been read as taking the next for its value.
            let is_option = |value: &&Text| value.starts_with("--") || value.may_hide_option();
            let mut values = args
                .options
                .iter()
                .filter(|option| option.name.len() == 2)
                .filter_map(|option| option.value.as_ref());
            values.find(is_option).into_iter().for_each(|_| run.doubt(Doubt::Word));
        }
    }
    act(run, Rule { deed, ..rule }, &args, words);
    note_hazards(run, &before);
    if rule.deed != "script" {
        note_hazards(run, &args);
    }
}

/// A program may hand what follows an operand to another, so `--help` has to come straight after the verb.
fn is_only_help(deed: &str, tail: &[Text]) -> bool {
    let Some((last, verbs)) = tail.split_last() else { return false };
    let has_only_verbs = match deed {
        "helps" => verbs.iter().all(|word| is_spelled_out(word) && !word.starts_with('-')),
        "runs" | "script" | "unknown" | "remote" | "converses" => false,
        _ => verbs.is_empty(),
    };
    has_only_verbs && last.starts_with("--")
}

fn act(run: &mut Run, rule: Rule, args: &Args, words: &[Text]) {
    if matches!(rule.deed, "fetches" | "installs" | "sends") {
        run.effect(Effect::Network);
    }
    match rule.deed {
        "reads" | "fetches" => {}
        "resolves" => run.presume(Premise::CurrentLock, &Text::from(".")),
        "edits" | "installs" => edit_files(run, words, rule.files),
        "creates" => {
            changes_here_or_where_named(run, &Args::raw(words));
            args.operands.iter().for_each(|folder| run.change(folder));
        }
        // Cargo hands what follows `--` to the formatter.
        "formats" if args.rest.iter().any(|word| word.as_str() == "--check") => unknown(run, args),
        "formats" => formatters::rewrite(run, &args.operands[..args.exposed], rule.files),
        "alters" | "sends" => changes_elsewhere(run, args),
        "runs" => start_package(run, args.rest),
        "script" => {
            unknown(run, args);
            formatters::note_script(run, args);
        }
        "converses" => converses(run, args),
        "remote" => acts_remotely(run, args),
        _ => unknown(run, args),
    }
}

/// Changes the folder, and may write these paths in it. One that ends in a slash stands for all below it;
/// a folder of packages goes without, since it may hold a great many files.
pub fn edit_files(run: &mut Run, words: &[Text], files: &str) {
    changes_here_or_where_named(run, &Args::raw(words));
    for file in files.split_ascii_whitespace() {
        let touch = if file.ends_with('/') { Touch::Tree } else { Touch::Entry };
        run.affect(&Text::marked(file), |within| {
            Effect::WriteSome(Selection { skips_caches: true, ..Selection::new(within, touch) }.into())
        });
    }
}

/// Starts a program that may be named with its package's scope and version: `@biomejs/biome@1`.
pub fn start_package(run: &mut Run, words: &[Text]) {
    let Some((name, arguments)) = words.split_first() else { return converses(run, &Args::default()) };
    let name = Text::marked(path::base_name(name).split('@').next().unwrap_or(""));
    run.start_tool(&[&[name], arguments].concat());
}
