//! Variables: reading them, setting them, and the places where Bash evaluates a value as code.

use super::environment::{exporting_doubt, moves_cache, names_log, steering_doubt};
use super::scope::{ARGUMENTS, Binding, is_number};
use super::streams::Flow;
use super::walk::Walker;
use crate::call::{Doubt, Effect, Hole, Text};
use crate::shell::{Parameter, Part, Word, bare, is_name};

impl Walker<'_> {
    pub fn assign(&mut self, name: &str, value: Binding) {
        self.pending.extend(steering_doubt(name, &value).map(Effect::Opaque));
        self.scope.set(name, value);
    }

    /// Sets a variable that the programs started from here on will see.
    pub fn export(&mut self, name: &str, value: Binding) {
        if !moves_cache(name, &value.first(), self.scene) {
            self.pending.extend(exporting_doubt(name, &value).map(Effect::Opaque));
        }
        if names_log(name, &value.first()) {
            let (_, writes) = self.open_output(&value.first());
            self.pending.extend(writes);
        }
        self.scope.set(name, value);
    }

    /// The name and value of a word for which [`crate::shell::is_assignment`] holds.
    pub fn assignment<'w>(&mut self, word: &'w Word) -> (&'w str, Binding) {
        let Some((Part::Bare(start), rest)) = word.split_first() else { return ("", Binding::default()) };
        let (name, start) = start.split_once('=').unwrap_or_default();
        let (mut value, is_array) = match (start, rest) {
            ("", [Part::Array(elements)]) => (self.array(elements), true),
            _ => (self.joined_after(start, rest).into(), false),
        };
        let Some(name) = name.strip_suffix('+') else { return (name, value) };
        let mut words = self.variable(name).words.to_vec();
        match words.first_mut() {
            Some(first) if !is_array => first.push(&value.first()),
            _ => words.extend_from_slice(&value.words),
        }
        self.spend_on_text(words.iter().map(|word| word.len() + size_of::<Text>()).sum());
        value.words = words.into();
        (name, value)
    }

    pub fn variable(&mut self, name: &str) -> Binding {
        self.spend_on_lookups(1);
        let known = |path: &str| Text::from(path).into();
        self.scope.get(name).unwrap_or_else(|| match (name, &self.scene.home) {
            ("HOME", Some(home)) => known(home),
            ("PWD", _) => self.scope.folder().into(),
            ("CLAUDE_PROJECT_DIR", _) => known(&self.scene.project),
            ("TMPDIR", _) => known(&self.scene.temp),
            ("?" | "#" | "$" | "!" | "RANDOM" | "SECONDS" | "UID" | "PPID", _) => {
                Text::from(Hole::Number).into()
            }
            (ARGUMENTS, _) => Text::from(Hole::Words).into(),
            _ => Flow::unknown().into(),
        })
    }

    pub fn parameter(&mut self, parameter: &Parameter) -> Binding {
        let Parameter { prefix, name, subscript, operator, operand } = parameter;
        let mut value = match (name.as_str(), name.parse::<usize>()) {
            ("@" | "*", _) => self.variable(ARGUMENTS),
            (_, Ok(position @ 1..)) => element(self.variable(ARGUMENTS), Some(position - 1)),
            _ => self.variable(name),
        };
        let selector = subscript.as_ref().map(|subscript| self.joined(subscript).text);
        let selector = selector.as_deref().unwrap_or(name);
        match selector {
            // What is unknown may be an array of any length.
            "@" if subscript.is_some()
                && matches!(&*value.words, [only] if only.starts_with(Hole::Any.mark())) =>
            {
                value.words = [value.first().unquoted()].into();
            }
            // Text around the list joins its first and last words, and an unknown word may be none.
            "@" if value.words.len() > 1 && value.words.iter().any(Text::is_loose) => value = value.unsure(),
            "@" => {}
            "*" => {
                value.words =
                    [Text::marked(value.words.iter().map(|word| word.as_str()).collect::<Vec<_>>().join(" "))]
                        .into()
            }
            index if subscript.is_some() => {
                self.arithmetic(&Text::marked(index));
                value = element(value, index.parse().ok());
            }
            _ if value.words.len() == 1 => {}
            _ => value = element(value, Some(0)),
        }
        let spreads = selector == "@" || operand.iter().any(is_list);
        let operand = self.joined(operand);
        let is_set = value.words.first().is_some_and(|word| !word.is_empty() && !word.may_hide_option());
        match (prefix, *operator) {
            (Some('#'), _) => return Text::from(Hole::Number).into(),
            // Indirection and `@P` evaluate the value.
            (Some(_), _) | (_, "@") => self.doubt(Doubt::Word),
            (_, "" | ":?" | "?") => return value,
            (_, ":-" | "-" | ":=" | "=") if is_set => return value,
            (_, ":=" | "=") => self.assign(name, Flow::unknown().into()),
            (_, ":") => self.arithmetic(&operand.text),
            (_, "%" | "%%" | "#" | "##") if !spreads => {
                if let Some(rest) = trimmed(&value.first(), operator, &operand.text) {
                    return Flow { text: rest, readings: value.readings }.into();
                }
            }
            _ => {}
        }
        let hole = if spreads { Hole::Words } else { Hole::Any };
        value.readings.extend(operand.readings);
        Flow { text: hole.into(), readings: value.readings }.into()
    }

    /// Bash evaluates the value of each name in an expression, and runs a `$(…)` in a subscript there.
    pub fn arithmetic(&mut self, expression: &Text) {
        let mut is_plain = expression.is_known_but_for_numbers() && !expression.contains(['$', '`', '[']);
        let assigns = expression.contains('=') || expression.contains("++") || expression.contains("--");
        for name in expression
            .split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
            .filter(|name| is_name(name))
        {
            if !self.spend(1) || !self.spend_on_lookups(1) {
                return;
            }
            is_plain &= name != "_"
                && self.scope.get(name).is_none_or(|value| value.words.iter().all(|word| is_number(word)));
            if assigns {
                self.assign(name, Text::from(Hole::Number).into());
            }
        }
        if !is_plain {
            self.doubt(Doubt::Word);
        }
    }

    /// The words of `[[ … ]]`, whose numeric comparisons and `-v` evaluate their operands.
    pub fn test(&mut self, words: &[Word]) {
        let operator = |index: Option<usize>| index.and_then(|index| bare(words.get(index)?)).unwrap_or("");
        let compares = |operator: &str| matches!(operator, "-eq" | "-ne" | "-lt" | "-le" | "-gt" | "-ge");
        for (index, word) in words.iter().enumerate() {
            let text = self.joined(word).text;
            let (before, after) = (operator(index.checked_sub(1)), operator(Some(index + 1)));
            if compares(before) || compares(after) {
                self.arithmetic(&text);
            } else if before == "-v" && !is_name(&text) {
                self.doubt(Doubt::Word);
            }
        }
    }
}

/// `${name%suffix}` and `${name#prefix}`, where the text shows what is taken off. The value may be a
/// wildcard that stands for the names that it matches.
fn trimmed(value: &Text, operator: &str, pattern: &Text) -> Option<Text> {
    let is_plain = |text: &str| Text::marked(text).fixed_start() == text && !text.contains(['\\', ']', '(']);
    let is_suffix = operator.starts_with('%');
    let rest = match pattern.as_str() {
        _ if value.is_loose() => None,
        plain if is_plain(plain) && is_suffix => value.strip_suffix(plain),
        plain if is_plain(plain) => value.strip_prefix(plain),
        _ => None,
    };
    rest.map(Text::marked)
}

/// Whether this may be several words even in quotes, as `"${x:-"$@"}"` is.
fn is_list(part: &Part) -> bool {
    let Part::Parameter { parameter, .. } = part else { return false };
    parameter.name == "@" || parameter.subscript.is_some() || parameter.operand.iter().any(is_list)
}

/// One word of a list. After a word that may be several, the positions are unknown.
fn element(list: Binding, index: Option<usize>) -> Binding {
    let is_placed = |index: &usize| !list.words.iter().take(*index).any(Text::is_plural);
    let text = index
        .filter(is_placed)
        .map_or(Hole::Any.into(), |index| list.words.get(index).map(Text::one_word).unwrap_or_default());
    Flow { text, readings: list.readings }.into()
}
