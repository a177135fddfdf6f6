//! The part of sed that picks lines: addresses, blocks, `p`, `d`, `q`, `=`, and plain substitutions.

use std::borrow::Cow;

use regex::bytes::{Regex, RegexBuilder};

use super::dump::line_inputs;
use super::{Outcome, scan};
use crate::answer::Gap;
use crate::answer::script::{Interpreter, Job};
use crate::answer::stream::content;
use crate::effects::pattern::{Dialect, bracket_length, exactly, replace_escape};

const MOST_COMMANDS: usize = 1_000;
/// A short script can double its text again and again.
const MOST_OUTPUT: usize = 128 << 20;

enum Address {
    Line(usize),
    Last,
    Matching(Regex),
    /// So many lines after the start of the range.
    After(usize),
}

enum Action {
    Print,
    Delete,
    Quit,
    Number,
    Substitute {
        regex: Regex,
        replacement: String,
        limit: usize,
        prints: bool,
    },
    /// The index of the first command after the block.
    Block(usize),
}

struct Command {
    from: Option<Address>,
    to: Option<Address>,
    is_negated: bool,
    action: Action,
    /// Where the range that is under way began.
    started: Option<usize>,
    has_started: bool,
}

pub fn sed(shell: &mut Interpreter, job: Job) -> Outcome {
    let args = scan(job.arguments, "-n|--quiet|--silent -e|--expression= -E|-r|--regexp-extended")?;
    let (script, names) = match args.operands.split_first() {
        _ if args.has("-e") => (
            args.values(&["-e"]).map(|text| text.as_str()).collect::<Vec<_>>().join("\n"),
            &args.operands[..],
        ),
        Some((script, names)) => (script.to_string(), names),
        None => return Err(Gap::Option),
    };
    let dialect = if args.has("-E") { Dialect::Extended } else { Dialect::Basic };
    let mut commands = Parser { rest: &script, dialect }.commands().ok_or(Gap::Option)?;
    let is_quiet = args.has("-n");
    let is_bounded = |command: &Command| {
        command.from.is_some() && !command.is_negated && !matches!(command.to, Some(Address::Last))
    };
    let is_window = commands.iter().any(|command| matches!(command.action, Action::Quit))
        || commands.first().is_some_and(|first| is_quiet && is_bounded(first))
        || commands.first().is_some_and(|first| first.is_negated && matches!(first.action, Action::Delete));
    let text = line_inputs(shell, "sed", names, job)?;
    let (total, mut has_quit) = (text.lines().count(), false);
    let (mut room, mut is_too_long) = (MOST_OUTPUT, false);
    let edited = text.edit(is_window, |number, whole, out| {
        if !has_quit {
            let (start, mut printer) = (out.len(), Printer { out, room, ends_in_line: false });
            let end = cycle(&mut commands, content(whole), (number, total), is_quiet, &mut printer);
            // A last line without a newline stays so.
            if printer.ends_in_line && !whole.ends_with(b"\n") {
                out.pop();
            }
            (has_quit, is_too_long) = (end != Some(Flow::Next), end.is_none());
            room = room.saturating_sub(out.len() - start);
        }
    });
    if is_too_long {
        return Err(Gap::Failure);
    }
    Ok(edited.failing_if(text.has_failed))
}

#[derive(PartialEq)]
enum Flow {
    Next,
    Quit,
}

struct Printer<'a> {
    out: &'a mut Vec<u8>,
    room: usize,
    /// Whether the last thing printed is the line, and not its number.
    ends_in_line: bool,
}

impl Printer<'_> {
    fn print(&mut self, text: &[u8], is_line: bool) -> Option<()> {
        self.room = self.room.checked_sub(text.len() + 1)?;
        self.out.extend_from_slice(text);
        self.out.push(b'\n');
        self.ends_in_line = is_line;
        Some(())
    }
}

/// Runs the script on one line. `None` if it makes too much text.
fn cycle(
    commands: &mut [Command],
    line: &[u8],
    place: (usize, usize),
    is_quiet: bool,
    printer: &mut Printer,
) -> Option<Flow> {
    let (mut line, mut next, mut flow) = (Cow::Borrowed(line), 0, Flow::Next);
    while let Some(command) = commands.get_mut(next).filter(|_| flow == Flow::Next) {
        next += 1;
        match (command.selects(&line, place) != command.is_negated, &command.action) {
            (false, Action::Block(end)) => next = *end,
            (false, _) | (true, Action::Block(_)) => {}
            (true, Action::Print) => printer.print(&line, true)?,
            (true, Action::Delete) => return Some(Flow::Next),
            (true, Action::Quit) => flow = Flow::Quit,
            (true, Action::Number) => printer.print(place.0.to_string().as_bytes(), false)?,
            (true, Action::Substitute { regex, replacement, limit, prints }) => {
                if regex.is_match(&line) {
                    line.len().checked_mul(replacement.len()).filter(|most| *most <= MOST_OUTPUT)?;
                    line = regex.replacen(&line, *limit, replacement.as_bytes()).into_owned().into();
                    if *prints {
                        printer.print(&line, true)?;
                    }
                }
            }
        }
    }
    if !is_quiet {
        printer.print(&line, true)?;
    }
    Some(flow)
}

impl Command {
    fn selects(&mut self, line: &[u8], (number, total): (usize, usize)) -> bool {
        let Some(from) = &self.from else { return true };
        let is_at = |address: &Address| match address {
            Address::Line(own) => number == *own,
            Address::Last => number == total,
            Address::Matching(regex) => regex.is_match(line),
            Address::After(_) => false,
        };
        let Some(to) = &self.to else { return is_at(from) };
        let was_under_way = self.started.is_some();
        // A first line that an earlier command took away still starts its range.
        let starts =
            matches!(from, Address::Line(first) if !self.has_started && number > *first) || is_at(from);
        let Some(start) = self.started.or(starts.then_some(number)) else { return false };
        let (ends, is_past) = match to {
            Address::Line(last) => (number >= *last, number > *last && (was_under_way || !is_at(from))),
            Address::After(count) => (number - start >= *count, false),
            Address::Last => (number == total, false),
            Address::Matching(_) => (was_under_way && is_at(to), false),
        };
        (self.started, self.has_started) = (Some(start).filter(|_| !ends), true);
        !is_past
    }
}

struct Parser<'a> {
    rest: &'a str,
    dialect: Dialect,
}

impl Parser<'_> {
    fn take(&mut self, letter: char) -> bool {
        self.rest = self.rest.trim_start_matches([' ', '\t']);
        self.rest.strip_prefix(letter).map(|rest| self.rest = rest).is_some()
    }

    fn commands(mut self) -> Option<Vec<Command>> {
        let (mut commands, mut open) = (Vec::<Command>::new(), Vec::<usize>::new());
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\t', ';', '\n']);
            if self.rest.is_empty() || commands.len() > MOST_COMMANDS {
                return (open.is_empty() && self.rest.is_empty()).then_some(commands);
            }
            if self.take('}') {
                let end = commands.len();
                commands[open.pop()?].action = Action::Block(end);
                continue;
            }
            let from = self.address()?;
            let to = if from.is_some() && self.take(',') { Some(self.address()??) } else { None };
            let is_negated = self.take('!');
            let action = self.action()?;
            if matches!(action, Action::Block(_)) {
                open.push(commands.len());
            } else if !self
                .rest
                .trim_start_matches(' ')
                .chars()
                .next()
                .is_none_or(|next| ";\n}".contains(next))
            {
                return None;
            }
            if matches!(from, Some(Address::After(_) | Address::Line(0)))
                || (to.is_some() && matches!(action, Action::Quit))
            {
                return None;
            }
            commands.push(Command { from, to, is_negated, action, started: None, has_started: false });
        }
    }

    fn number(&mut self) -> Option<usize> {
        let (digits, rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        self.rest = rest;
        digits.parse().ok()
    }

    /// The inner `None` is no address.
    fn address(&mut self) -> Option<Option<Address>> {
        Some(if self.take('$') {
            Some(Address::Last)
        } else if self.take('+') {
            Some(Address::After(self.number()?))
        } else if self.take('/') {
            let pattern = self.delimited('/', true)?;
            Some(Address::Matching(self.regex(&pattern, false)?))
        } else {
            self.number().map(Address::Line)
        })
    }

    fn action(&mut self) -> Option<Action> {
        let mut letters = self.rest.trim_start_matches(' ').chars();
        let name = letters.next()?;
        let delimiter = if name == 's' { letters.next()? } else { ' ' };
        self.rest = letters.as_str();
        Some(match name {
            'p' => Action::Print,
            'd' => Action::Delete,
            'q' => Action::Quit,
            '=' => Action::Number,
            '{' => Action::Block(0),
            's' => {
                let (pattern, replacement) =
                    (self.delimited(delimiter, true)?, self.delimited(delimiter, false)?);
                let (flags, rest) =
                    self.rest.split_at(self.rest.bytes().take_while(|flag| b"gpI".contains(flag)).count());
                self.rest = rest;
                let regex = self.regex(&pattern, flags.contains('I'))?;
                // Of two choices sed takes the longer, and this library the first.
                let has_choice = regex.as_str().replace("\\\\", "").replace("\\|", "").contains('|')
                    || regex.as_str().contains("*?");
                // This library finds an empty match between the bytes of one letter too.
                let splits_letters = flags.contains('g') && !replacement.is_empty() && regex.is_match(b"");
                let replacement = template(&replacement, regex.captures_len())
                    .filter(|_| !has_choice && !splits_letters)?;
                Action::Substitute {
                    regex,
                    replacement,
                    limit: usize::from(!flags.contains('g')),
                    prints: flags.contains('p'),
                }
            }
            _ => return None,
        })
    }

    /// The text up to the next delimiter that is neither escaped nor in a regex's brackets.
    fn delimited(&mut self, delimiter: char, is_regex: bool) -> Option<String> {
        let mut text = String::new();
        loop {
            let mut letters = self.rest.chars();
            let length = match (letters.next()?, bracket_length(self.rest).filter(|_| is_regex)) {
                (letter, _) if letter == delimiter => {
                    self.rest = letters.as_str();
                    return Some(text);
                }
                // An escaped delimiter that is an operator too means different things in different seds.
                ('\\', _) => {
                    1 + letters
                        .next()
                        .filter(|next| *next != delimiter || "/#,@:".contains(*next))?
                        .len_utf8()
                }
                (_, Some(length)) if self.rest[..length].contains('\\') => return None,
                (letter, length) => length.unwrap_or(letter.len_utf8()),
            };
            text.push_str(&self.rest[..length]);
            self.rest = &self.rest[length..];
        }
    }

    fn regex(&self, pattern: &str, ignores_case: bool) -> Option<Regex> {
        let pattern = replace_escape(pattern, r"\t", "\t");
        let regex = exactly(&pattern, self.dialect).filter(|regex| !regex.is_empty())?;
        RegexBuilder::new(&regex).case_insensitive(ignores_case).build().ok()
    }
}

/// A replacement in the syntax of the `regex` crate.
fn template(replacement: &str, groups: usize) -> Option<String> {
    let (mut out, mut letters) = (String::new(), replacement.chars());
    while let Some(first) = letters.next() {
        match (first == '\\', if first == '\\' { letters.next()? } else { first }) {
            (false, '&') => out.push_str("${0}"),
            (true, group @ '1'..='9') if group.to_digit(10)? < groups as u32 => {
                out.extend(['$', '{', group, '}'])
            }
            (true, 't') => out.push('\t'),
            (true, letter) if letter.is_alphanumeric() => return None,
            (_, '$') => out.push_str("$$"),
            (_, letter) => out.push(letter),
        }
    }
    Some(out)
}
