//! The part of awk that picks lines and fields: tests of `NR`, regexes and flags, and `print`.

use std::collections::HashMap;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::dump::line_inputs;
use super::{Outcome, scan};
use crate::answer::Gap;
use crate::answer::script::{Interpreter, Job};
use crate::answer::stream::content;
use crate::effects::options::Args;
use crate::effects::pattern::{Dialect, bracket_length, exactly};
use crate::shell::{is_name, unescape};

const TOKEN: &str =
    r#"^(?:"(?:[^"\\]|\\[tn"\\])*"|/(?:[^/\\\n]|\\.)+/|\$?[0-9A-Z_a-z]+|&&|\|\||[<>=!]=|[<>=!{},;\n])"#;

enum Test {
    Matches(Regex),
    /// A variable, an operator and a number. A variable alone is compared with 0.
    Compares(String, String, i64),
}

/// Alternatives, each of which is tests that must all come out as stated.
type Condition = Vec<Vec<(Test, bool)>>;

enum Printed {
    Text(String),
    /// 0 is the whole line, and `None` the last field.
    Field(Option<usize>),
    LineNumber {
        width: usize,
    },
}

enum Statement {
    Print(Vec<Printed>),
    Set(String, i64),
    Next,
    Exit,
}

struct Rule {
    from: Condition,
    to: Option<Condition>,
    is_under_way: bool,
    statements: Vec<Statement>,
}

pub fn awk(shell: &mut Interpreter, job: Job) -> Outcome {
    let args = scan(job.arguments, "-F= -v=")?;
    let (script, names) = args.operands.split_first().ok_or(Gap::Option)?;
    let separator = args.value(&["-F"]).map(|separator| separator.as_bytes());
    let is_plain = separator.is_none_or(|own| own.len() == 1 && !b" t\\".contains(&own[0]))
        && !names.iter().any(|name| name.contains('='));
    let tokens = tokens(script).filter(|_| is_plain).and_then(|tokens| with_constants(tokens, &args));
    let mut rules = tokens.and_then(|tokens| Parser(&tokens).rules()).ok_or(Gap::Option)?;
    let is_window = script.contains("NR") && script.contains(['<', '='])
        || script.contains("exit")
        || rules.iter().any(|rule| rule.to.is_some());
    let text = line_inputs(shell, "awk", names, job)?;
    let (mut variables, mut has_left) = (HashMap::from([("NR".to_owned(), 0)]), text.has_failed);
    let edited = text.edit(is_window, |number, line, out| {
        let line = content(line);
        variables.entry("NR".to_owned()).insert_entry(number as i64);
        for rule in rules.iter_mut().filter(|_| !has_left).collect::<Vec<_>>() {
            let is_selected = rule.is_under_way || holds(&rule.from, line, &variables);
            rule.is_under_way =
                is_selected && rule.to.as_ref().is_some_and(|to| !holds(to, line, &variables));
            for statement in rule.statements.iter().filter(|_| is_selected) {
                match statement {
                    Statement::Print(items) => {
                        items.iter().for_each(|item| print(item, line, number, separator, out))
                    }
                    Statement::Set(name, value) => drop(variables.insert(name.clone(), *value)),
                    Statement::Next => return,
                    Statement::Exit => return has_left = true,
                }
            }
        }
    });
    if text.has_failed && names.len() > 1 { Err(Gap::Option) } else { Ok(edited.failing_if(text.has_failed)) }
}

fn holds(condition: &Condition, line: &[u8], variables: &HashMap<String, i64>) -> bool {
    let passes = |test: &Test| match test {
        Test::Matches(regex) => regex.is_match(line),
        Test::Compares(name, operator, number) => match variables.get(name).unwrap_or(&0).cmp(number) {
            std::cmp::Ordering::Less => operator.starts_with(['<', '!']),
            std::cmp::Ordering::Equal => matches!(operator.as_str(), "==" | "<=" | ">="),
            std::cmp::Ordering::Greater => operator.starts_with(['>', '!']),
        },
    };
    condition.iter().any(|tests| tests.iter().all(|(test, wanted)| passes(test) == *wanted))
}

fn print(item: &Printed, line: &[u8], number: usize, separator: Option<&[u8]>, out: &mut Vec<u8>) {
    let fields = || match separator {
        Some(separator) => line.split_str(separator).collect::<Vec<_>>(),
        None => line.split(|byte| b" \t".contains(byte)).filter(|field| !field.is_empty()).collect(),
    };
    match item {
        Printed::Text(text) => out.extend(text.bytes()),
        Printed::LineNumber { width } => out.extend(format!("{number:width$}").bytes()),
        Printed::Field(Some(0)) => out.extend(line),
        Printed::Field(Some(index)) => out.extend(fields().get(index - 1).copied().unwrap_or_default()),
        Printed::Field(None) => out.extend(fields().last().copied().unwrap_or(line)),
    }
}

fn tokens(script: &str) -> Option<Vec<&str>> {
    let (token, mut rest, mut tokens) = (regex::Regex::new(TOKEN).ok()?, script.trim(), Vec::new());
    while !rest.is_empty() {
        let (found, after) = rest.split_at(token.find(rest)?.end());
        tokens.push(found);
        rest = after.trim_start_matches([' ', '\t']);
    }
    Some(tokens)
}

/// Puts in the numbers that `-v` names. With one input, `FNR` is `NR`.
fn with_constants<'a>(mut tokens: Vec<&'a str>, args: &'a Args) -> Option<Vec<&'a str>> {
    let mut constants: HashMap<&str, &str> =
        HashMap::from_iter((args.operands.len() <= 2).then_some(("FNR", "NR")));
    for given in args.values(&["-v"]) {
        let is_number = |(name, digits): &(&str, &str)| is_own_variable(name) && is_decimal(digits);
        constants.extend([given.split_once('=').filter(is_number)?]);
    }
    tokens.iter_mut().for_each(|token| *token = constants.get(token).unwrap_or(token));
    let is_odd_number =
        |token: &&str| token.starts_with(|first: char| first.is_ascii_digit()) && !is_decimal(token);
    (!tokens.iter().any(is_odd_number)).then_some(tokens)
}

/// Some awks read `010` as octal.
fn is_decimal(digits: &str) -> bool {
    digits.parse::<u32>().is_ok_and(|number| number.to_string() == digits)
}

struct Parser<'a>(&'a [&'a str]);

impl<'a> Parser<'a> {
    fn next(&mut self) -> Option<&'a str> {
        self.0.split_off_first().copied()
    }

    fn take(&mut self, wanted: &[&str]) -> Option<&'a str> {
        wanted.contains(self.0.first()?).then(|| self.next())?
    }

    fn rules(mut self) -> Option<Vec<Rule>> {
        let mut rules = Vec::new();
        while !self.0.is_empty() {
            let from = if self.0[0] == "{" { vec![Vec::new()] } else { self.condition()? };
            let to = if self.take(&[","]).is_some() { Some(self.condition()?) } else { None };
            let has_body = self.take(&["{"]).is_some();
            let mut statements = if has_body { Vec::new() } else { vec![Statement::Print(whole_line())] };
            while has_body && self.take(&["}"]).is_none() {
                if self.take(&[";", "\n"]).is_none() {
                    statements.push(self.statement().filter(|_| self.is_at_end())?);
                }
            }
            rules.push(
                Some(Rule { from, to, is_under_way: false, statements })
                    .filter(|_| has_body || self.is_at_end())?,
            );
            while self.take(&[";", "\n"]).is_some() {}
        }
        Some(rules)
    }

    fn is_at_end(&self) -> bool {
        self.0.first().is_none_or(|next| [";", "\n", "}"].contains(next))
    }

    fn condition(&mut self) -> Option<Condition> {
        let mut alternatives = vec![Vec::new()];
        loop {
            let is_plain = self.take(&["!"]).is_none();
            let test = match self.next()? {
                regex if regex.starts_with('/') => {
                    // Unlike grep, awk reads escapes inside brackets too, and `\b` is a backspace.
                    let pattern = &regex[1..regex.len() - 1];
                    let has_escape = |(at, _)| {
                        bracket_length(&pattern[at..])
                            .is_some_and(|length| pattern[at..at + length].contains('\\'))
                    };
                    if pattern.match_indices('[').any(has_escape) || pattern.contains("\\b") {
                        return None;
                    }
                    Test::Matches(Regex::new(&exactly(pattern, Dialect::Extended)?).ok()?)
                }
                name if name == "NR" || is_own_variable(name) => {
                    match self.take(&["<", "<=", ">", ">=", "==", "!="]) {
                        Some(operator) => Test::Compares(
                            name.into(),
                            operator.into(),
                            self.next()?.parse().ok().filter(|_| is_plain)?,
                        ),
                        None => Test::Compares(name.into(), "!=".into(), 0),
                    }
                }
                _ => return None,
            };
            alternatives.last_mut()?.push((test, is_plain));
            match self.take(&["&&", "||"]) {
                Some("||") => alternatives.push(Vec::new()),
                Some(_) => {}
                None => return Some(alternatives),
            }
        }
    }

    fn statement(&mut self) -> Option<Statement> {
        Some(match self.next()? {
            "next" => Statement::Next,
            "exit" => Statement::Exit,
            "print" if self.is_at_end() => Statement::Print(whole_line()),
            "print" => {
                let mut items = Vec::new();
                while !self.is_at_end() {
                    let follows_comma = !items.is_empty() && self.take(&[","]).is_some();
                    items.extend(follows_comma.then(|| Printed::Text(" ".into())));
                    items.push(self.item()?);
                }
                items.push(Printed::Text("\n".into()));
                Statement::Print(items)
            }
            "printf" => Statement::Print(self.formatted()?),
            name if is_own_variable(name) => {
                Statement::Set(name.into(), self.take(&["="]).and(self.next())?.parse().ok()?)
            }
            _ => return None,
        })
    }

    fn item(&mut self) -> Option<Printed> {
        Some(match self.next()? {
            "NR" => Printed::LineNumber { width: 0 },
            "$NF" => Printed::Field(None),
            text if text.starts_with('"') => Printed::Text(unescape(&text[1..text.len() - 1])),
            field => Printed::Field(Some(field.strip_prefix('$')?.parse().ok()?)),
        })
    }

    fn formatted(&mut self) -> Option<Vec<Printed>> {
        let Printed::Text(format) = self.item()? else { return None };
        let mut pieces = format.split('%');
        let mut items = vec![Printed::Text(pieces.next()?.into())];
        for piece in pieces {
            let (digits, rest) = piece.split_at(piece.bytes().take_while(u8::is_ascii_digit).count());
            self.take(&[","]).filter(|_| !digits.starts_with('0') && digits.len() < 3)?;
            items.push(match (self.item()?, rest.chars().next()?) {
                (Printed::LineNumber { .. }, 'd' | 's') => {
                    Printed::LineNumber { width: digits.parse().unwrap_or(0) }
                }
                (item, 's') if digits.is_empty() => item,
                _ => return None,
            });
            items.push(Printed::Text(rest[1..].into()));
        }
        Some(items)
    }
}

fn whole_line() -> Vec<Printed> {
    vec![Printed::Field(Some(0)), Printed::Text("\n".into())]
}

/// awk's own names are in capitals, or among these.
fn is_own_variable(name: &str) -> bool {
    is_name(name)
        && name.starts_with(char::is_lowercase)
        && !["length", "getline", "function", "rand", "if", "delete"].contains(&name)
}
