//! The one table of programs. A row names a program, lists its options (see [`super::options`]) and
//! points at the function that says what it does. A program without a row is opaque.
//!
//! Names, options and [`verbs`] are text, not lists: a pointer in a static table has to be relocated at
//! every start. Each row has [`Program::examples`], which only a test sees.

mod agent_tools;
mod archives;
mod awk;
mod builtins;
mod cloud;
mod compiler;
mod containers;
mod databases;
mod editors;
#[cfg(test)]
mod examples;
mod files;
mod find;
mod folders;
mod formatters;
mod git;
mod index;
mod interpreters;
mod macos;
mod network;
mod own;
mod packages;
mod roles;
mod search;
mod sed;
mod services;
mod system;
mod system_packages;
mod text;
mod toolchains;
mod verbs;
mod version_control;
mod wrappers;

use super::options::{Args, Hazard};
use super::run::Run;
use crate::call::{Doubt, Effect, Hole, Text};

const TABLE: &[&[Program]] = &[
    search::ROWS,
    sed::ROWS,
    git::ROWS,
    version_control::ROWS,
    text::ROWS,
    builtins::ROWS,
    folders::ROWS,
    find::ROWS,
    awk::ROWS,
    system::ROWS,
    services::ROWS,
    macos::ROWS,
    files::ROWS,
    archives::ROWS,
    editors::ROWS,
    wrappers::ROWS,
    network::ROWS,
    cloud::ROWS,
    containers::ROWS,
    databases::ROWS,
    compiler::ROWS,
    toolchains::ROWS,
    interpreters::ROWS,
    packages::ROWS,
    system_packages::ROWS,
    formatters::ROWS,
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
    /// The options are followed by rules for the [`verbs`]. The role only adds to them.
    Verbs,
    /// The same for a program whose long options have one dash, as Go's do.
    VerbsWithOneDash,
}

pub struct Program {
    /// With white space between them.
    names: &'static str,
    options: &'static str,
    role: Role,
    style: Style,
    /// Whether an unlisted option, or a word that could be one, makes the program opaque.
    is_guarded: bool,
    #[cfg(test)]
    examples: &'static [&'static str],
}

/// A program that no unlisted option can make write or run anything.
const fn plain(names: &'static str, options: &'static str, role: Role) -> Program {
    Program {
        names,
        options,
        role,
        style: Style::Mixed,
        is_guarded: false,
        #[cfg(test)]
        examples: &[],
    }
}

/// A program with options that write or run things, so only the listed ones are understood.
const fn guarded(names: &'static str, options: &'static str, role: Role) -> Program {
    Program { is_guarded: true, ..plain(names, options, role) }
}

const fn raw(names: &'static str, role: Role) -> Program {
    Program { style: Style::Raw, ..plain(names, "", role) }
}

/// A program with subcommands, in the notation of [`verbs`].
const fn tool(names: &'static str, rules: &'static str) -> Program {
    Program { style: Style::Verbs, ..guarded(names, rules, roles::only_reads) }
}

/// Says what the program of this name does.
pub fn follow(run: &mut Run, name: &str, arguments: &[Text]) {
    // `python3.12` and `pip3.12` are their unnumbered namesakes.
    let unnumbered =
        || name.split_once('.').filter(|(start, rest)| start.ends_with('3') && rest.parse::<u8>().is_ok());
    if let Some((name, row)) = index::find(name).or_else(|| index::find(unnumbered()?.0)) {
        run.name(name);
        return row.follow(run, arguments);
    }
    run.doubt(Doubt::Program);
    // Where the disk ignores case, `RM` starts `rm`.
    let lower = name.get(..name.len().min(40)).unwrap_or("").to_ascii_lowercase();
    match index::find(lower.trim_end_matches(".exe")) {
        Some((name, _)) => run.start_tool(&[&[Text::from(name)], arguments].concat()),
        None => {
            formatters::note_fixing(run, arguments);
            interpreters::note_console(run, arguments);
        }
    }
}

fn find_in(rows: &'static [Program], name: &str) -> Option<&'static Program> {
    rows.iter().find(|row| row.name(name).is_some())
}

impl Program {
    const fn leading(self) -> Self {
        Self { style: Style::Leading, ..self }
    }

    const fn with_one_dash(self) -> Self {
        Self { style: Style::VerbsWithOneDash, ..self }
    }

    /// For a tool none of whose reading verbs has an unlisted option that writes or runs anything.
    const fn unguarded(self) -> Self {
        Self { is_guarded: false, ..self }
    }

    /// Gives a tool a role, which runs before its rules.
    const fn also(self, role: Role) -> Self {
        Self { role, ..self }
    }

    /// Each is `command => effects`, in the words of `examples.rs`.
    #[cfg_attr(not(test), expect(unused_variables))]
    const fn examples(self, examples: &'static [&'static str]) -> Self {
        Self {
            #[cfg(test)]
            examples,
            ..self
        }
    }

    /// The row's own copy of `name`, if it has it.
    fn name(&self, name: &str) -> Option<&'static str> {
        let mut start = 0;
        for own in self.names.as_bytes().split(|&byte| byte <= b' ') {
            if own == name.as_bytes() && !own.is_empty() {
                return Some(&self.names[start..start + own.len()]);
            }
            start += own.len() + 1;
        }
        None
    }

    fn follow(&self, run: &mut Run, arguments: &[Text]) {
        self.follow_with(run, arguments, "");
    }

    /// The same with a list of options that several rows share.
    fn follow_with(&self, run: &mut Run, arguments: &[Text], shared: &'static str) {
        if matches!(self.style, Style::Verbs | Style::VerbsWithOneDash) {
            return verbs::follow(self, run, arguments);
        }
        if asks_about_program(arguments) {
            return;
        }
        let args = match self.style {
            Style::Raw => Some(Args::raw(arguments)),
            style => scan(run, arguments, &[self.options, shared], style == Style::Leading),
        };
        let Some(args) = args else { return };
        if self.is_guarded {
            guard(run, &args);
        }
        note_moves(run, &args);
        (self.role)(run, &args);
        note_hazards(run, &args);
    }
}

fn asks_about_program(arguments: &[Text]) -> bool {
    matches!(arguments, [only] if matches!(only.as_str(), "--help" | "--version"))
}

/// `None` once the work is past its limit.
fn scan<'t>(run: &mut Run, words: &'t [Text], lists: &[&'static str], is_leading: bool) -> Option<Args<'t>> {
    let mut args = Args::scan_lists(words, lists, is_leading, MOST_OPTIONS);
    // Versions of a program differ on whether an option takes the next word, which may be one itself.
    let values = args
        .options
        .iter()
        .filter_map(|option| option.value.as_ref())
        .filter(|value| value.starts_with("--"));
    let is_hazard = |value: &Text| {
        Args::scan_lists(std::slice::from_ref(value), lists, false, 2)
            .options
            .iter()
            .any(|option| option.hazard.is_some())
    };
    if values.take(MOST_OPTIONS / 100).any(is_hazard) {
        run.doubt(Doubt::Word);
    }
    // In `touch -r {} +`, the option takes the first of the paths, and the others are operands.
    if let [.., option, last] = words
        && option.starts_with('-')
        && last.holes().any(|hole| matches!(hole, Hole::Names | Hole::Tree | Hole::Below))
        && args.options.last().is_some_and(|found| found.value.as_ref() == Some(last))
    {
        args.operands.push(last);
        args.exposed += 1;
    }
    let length: usize = lists.iter().map(|list| list.len()).sum();
    let steps = if args.lookups > MOST_OPTIONS { usize::MAX } else { args.lookups * (1 + length / 48) };
    run.walker.spend(steps.saturating_add(words.len() / 16)).then_some(args)
}

fn guard(run: &mut Run, args: &Args) {
    args.unknown.iter().for_each(|option| run.doubt(Doubt::Option(option.clone())));
    guard_words(run, args.operands[..args.exposed].iter().copied());
    if args.is_loose {
        run.doubt(Doubt::Word);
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
        run.affect(&Text::from("."), Effect::BareNames);
    }
}

/// Programs differ on whether a second folder is taken from the first, so then it is not sure.
fn note_moves(run: &mut Run, args: &Args) {
    let moves = args.options.iter().filter(|option| option.hazard == Some(Hazard::Moves));
    for (index, folder) in moves.filter_map(|option| option.value.as_ref()).enumerate() {
        run.move_to(&if index == 0 { folder.clone() } else { folder.unsure() });
    }
}

fn note_hazards(run: &mut Run, args: &Args) {
    for option in &args.options {
        match (option.hazard, &option.value) {
            (Some(Hazard::WritesUnlessDash), Some(path)) if path.as_str() == "-" => {}
            (Some(Hazard::Writes | Hazard::WritesUnlessDash), Some(path)) => run.write(path),
            (Some(Hazard::WritesBelow), Some(folder)) => run.write_below(folder),
            (Some(Hazard::Runs | Hazard::RehearsesAndRuns), _) => {
                run.doubt(Doubt::Helper(option.name.to_owned()))
            }
            (Some(Hazard::Changes), _) => run.change_here(),
            (Some(Hazard::ChangesElsewhere), _) => run.effect(Effect::Change(None)),
            _ => {}
        }
    }
}

/// Follows the row that the first word names. Returns whether there was one.
fn try_subcommand(run: &mut Run, words: &[Text], rows: &'static [Program]) -> bool {
    let found = words.split_first().and_then(|(name, rest)| Some((find_in(rows, name)?, rest)));
    found.map(|(row, rest)| row.follow(run, rest)).is_some()
}

/// Whether a list with white space between its words has this one.
fn is_among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|own| own == word)
}
