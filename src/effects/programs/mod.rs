//! The one table of programs. A row names a program, lists its options (see [`super::options`]) and
//! points at the function that says what it does. A program without a row is opaque.

mod agent_tools;
mod awk;
mod builtins;
mod compiler;
mod files;
mod find;
mod git;
mod network;
mod own;
mod search;
mod sed;
mod system;
mod text;
mod toolchains;
mod wrappers;

use super::options::{Args, Hazard};
use super::run::Run;
use crate::call::{Doubt, Effect, Hole, Text};

/// The commonest programs come first.
const TABLE: &[&[Program]] = &[
    search::ROWS,
    sed::ROWS,
    git::ROWS,
    text::ROWS,
    builtins::ROWS,
    find::ROWS,
    awk::ROWS,
    system::ROWS,
    files::ROWS,
    wrappers::ROWS,
    network::ROWS,
    compiler::ROWS,
    toolchains::ROWS,
    toolchains::FORMATTERS,
    agent_tools::ROWS,
    own::ROWS,
];

/// Far more than any real command has; the scanner stops there.
const MOST_OPTIONS: usize = 20_000;

type Role = fn(&mut Run, &Args);

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// Options and operands in any order.
    Mixed,
    /// Options end at the first operand.
    Leading,
    /// The role reads the words itself.
    Raw,
}

pub struct Program {
    names: &'static [&'static str],
    options: &'static str,
    role: Role,
    style: Style,
    /// Whether an unlisted option, or a word that could be one, makes the program opaque.
    is_guarded: bool,
}

/// A program that no unlisted option can make write or run anything.
const fn plain(names: &'static [&'static str], options: &'static str, role: Role) -> Program {
    Program { names, options, role, style: Style::Mixed, is_guarded: false }
}

/// A program with options that write or run things, so only the listed ones are understood.
const fn guarded(names: &'static [&'static str], options: &'static str, role: Role) -> Program {
    Program { is_guarded: true, ..plain(names, options, role) }
}

const fn raw(names: &'static [&'static str], role: Role) -> Program {
    Program { style: Style::Raw, ..plain(names, "", role) }
}

pub fn find(name: &str) -> Option<(&'static str, &'static Program)> {
    TABLE.iter().find_map(|rows| find_in(rows, name))
}

fn find_in(rows: &'static [Program], name: &str) -> Option<(&'static str, &'static Program)> {
    rows.iter().find_map(|row| row.names.iter().find(|own| **own == name).map(|own| (*own, row)))
}

impl Program {
    const fn leading(self) -> Self {
        Self { style: Style::Leading, ..self }
    }

    pub fn follow(&self, run: &mut Run, arguments: &[Text]) {
        if matches!(arguments, [only] if matches!(only.as_str(), "--help" | "--version")) {
            return;
        }
        let args = match self.style {
            Style::Raw => Args::raw(arguments),
            style => Args::scan(arguments, self.options, style == Style::Leading, MOST_OPTIONS),
        };
        let steps = if args.lookups > MOST_OPTIONS {
            usize::MAX
        } else {
            args.lookups * (1 + self.options.len() / 48)
        };
        if !run.walker.spend(steps) {
            return;
        }
        if self.is_guarded {
            args.unknown.iter().for_each(|option| run.doubt(Doubt::Option(option.clone())));
            guard_words(run, args.operands[..args.exposed].iter().copied());
            if args.is_loose {
                run.doubt(Doubt::Word);
            }
        }
        (self.role)(run, &args);
        for option in &args.options {
            match (option.hazard, &option.value) {
                (Some(Hazard::Writes), Some(path)) if path.as_str() != "-" => run.write(path),
                (Some(Hazard::Runs), _) => run.doubt(Doubt::Option(option.name.to_owned())),
                (Some(Hazard::Changes), _) => run.change_here(),
                _ => {}
            }
        }
    }
}

/// Notes the words that do not read as options but could reach the program as one.
fn guard_words<'t>(run: &mut Run, words: impl Iterator<Item = &'t Text> + Clone) {
    if words.clone().any(Text::may_hide_option) {
        run.doubt(Doubt::Word);
    } else if words
        .clone()
        .any(|word| word.starts_with(['*', '?', '[', Hole::Names.mark(), Hole::Tree.mark()]))
    {
        let here = run.here();
        run.effect(Effect::BareNames(here));
    }
}

/// Follows the row that the first word names. Returns whether there was one.
fn try_subcommand(run: &mut Run, words: &[Text], rows: &'static [Program]) -> bool {
    let found = words.split_first().and_then(|(name, rest)| Some((find_in(rows, name)?.1, rest)));
    found.map(|(row, rest)| row.follow(run, rest)).is_some()
}

/// With no subcommand a program prints its usage; an unlisted one is opaque.
fn subcommand(run: &mut Run, words: &[Text], rows: &'static [Program]) {
    if !try_subcommand(run, words, rows) && !words.is_empty() {
        run.doubt(Doubt::Program);
    }
}

/// Whether the operands may come to more than `count` once the shell has expanded them.
fn may_exceed(args: &Args, count: usize) -> bool {
    args.operands.len() > count || args.operands.iter().any(|operand| operand.is_plural())
}

/// One line of output that is a hole.
fn line_of(hole: Hole) -> Text {
    Text::marked(format!("{}\n", hole.mark()))
}

fn only_reads(_: &mut Run, _: &Args) {}

fn prints_names(run: &mut Run, _: &Args) {
    run.print(line_of(Hole::Names));
}

fn prints_some_path(run: &mut Run) {
    run.print(Text::marked(format!("/{}", line_of(Hole::Names).as_str())));
}

fn unknown(run: &mut Run, _: &Args) {
    run.doubt(Doubt::Program);
}

fn changes_here(run: &mut Run, _: &Args) {
    run.change_here();
}

fn changes_elsewhere(run: &mut Run, _: &Args) {
    run.effect(Effect::Change(None));
}

fn fetches(run: &mut Run, _: &Args) {
    run.effect(Effect::Network);
}

fn fetches_and_changes(run: &mut Run, _: &Args) {
    run.effect(Effect::Network);
    run.change_here();
}

fn changes_remotely(run: &mut Run, _: &Args) {
    run.effect(Effect::Network);
    run.effect(Effect::Change(None));
}

fn acts_remotely(run: &mut Run, _: &Args) {
    run.effect(Effect::Network);
    run.doubt(Doubt::Program);
}

fn writes_operands(run: &mut Run, args: &Args) {
    args.operands.iter().for_each(|path| run.write(path));
}

fn writes_trees(run: &mut Run, args: &Args) {
    args.operands.iter().for_each(|path| run.write_tree(path));
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn no_program_or_option_is_listed_twice() {
        let mut names = BTreeSet::new();
        for row in TABLE.iter().copied().flatten() {
            assert!(row.names.iter().all(|name| names.insert(name)), "{:?}", row.names);
            let mut options = BTreeSet::new();
            for entry in row.options.split_ascii_whitespace() {
                for spelling in entry.trim_end_matches(['=', '?', '>', '!', '*']).split('|') {
                    assert!(
                        spelling.starts_with('-') && options.insert(spelling),
                        "{:?} {spelling}",
                        row.names
                    );
                }
            }
        }
    }
}
