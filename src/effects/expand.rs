//! Words to the arguments that a program would get.

use std::mem;

use super::braces::{self, Atom};
use super::scope::Binding;
use super::streams::Flow;
use super::walk::Walker;
use super::zsh::Difference;
use crate::call::{Doubt, Hole, Text};
use crate::shell::{Part, Script, Word, is_name};

/// Finished words, and the readings whose text was captured into them.
#[derive(Default)]
pub struct Fields {
    pub words: Vec<Text>,
    pub readings: Vec<usize>,
    /// The word being built. It is `None` until something starts it: `$empty` makes no word, `""` does.
    open: Option<Text>,
    /// Set where the shell does not split: assignments, here-documents, `[[ … ]]`.
    is_one_word: bool,
}

impl Fields {
    fn push(&mut self, text: &str) {
        self.open.get_or_insert_default().push(text);
    }

    fn push_literal(&mut self, text: &str) {
        if text.is_ascii() { self.push(text) } else { self.push(&Text::from(text)) }
    }

    fn end_word(&mut self) {
        self.words.extend(self.open.take());
    }

    fn push_value(&mut self, value: Binding, is_quoted: bool) {
        self.readings.extend(value.readings);
        for (index, word) in value.words.iter().enumerate() {
            match index {
                0 => {}
                _ if self.is_one_word => self.push(" "),
                _ => self.end_word(),
            }
            if is_quoted || self.is_one_word { self.push(word) } else { self.push_split(word) }
        }
    }

    fn push_split(&mut self, text: &Text) {
        let is_unsure = text.has(Hole::Unsure);
        for (index, piece) in text.split([' ', '\t', '\n']).enumerate() {
            if index > 0 {
                self.end_word();
            }
            if !piece.is_empty() {
                let piece = Text::marked(piece).unquoted();
                self.push(&if is_unsure { piece.unsure() } else { piece });
            }
        }
    }
}

impl Walker<'_> {
    pub fn fields(&mut self, words: &[Word]) -> Fields {
        let mut fields = Fields { words: Vec::with_capacity(words.len()), ..Fields::default() };
        words.iter().for_each(|word| self.add_fields(word, &mut fields));
        fields
    }

    pub fn add_fields(&mut self, word: &Word, fields: &mut Fields) {
        let has_bare = |wanted: u8| {
            word.iter().any(|part| matches!(part, Part::Bare(text) if text.as_bytes().contains(&wanted)))
        };
        if !(has_bare(b'{') && has_bare(b'}')) {
            self.parts(word, fields);
            return fields.end_word();
        }
        // Bash pairs quotes differently here, so those in `"${x:-"…"}"` may hide the braces.
        let has_operand =
            |part: &Part| matches!(part, Part::Parameter { parameter, .. } if !parameter.operand.is_empty());
        let is_unsure = word.iter().any(has_operand);
        for atoms in braces::expand(word, |bytes| self.spend_on_text(bytes)) {
            let mut bare = String::new();
            for (index, atom) in atoms.iter().enumerate() {
                match atom {
                    Atom::Bare(character) => bare.push(*character),
                    Atom::Hole(hole) => fields.push(&Text::from(*hole)),
                    Atom::Part(part) => self.part(part, fields),
                }
                if !bare.is_empty() && !matches!(atoms.get(index + 1), Some(Atom::Bare(_))) {
                    self.bare(&mem::take(&mut bare), index + 1 == atoms.len(), fields);
                }
            }
            if is_unsure {
                fields.push(&Text::from(Hole::Unsure));
            }
            fields.end_word();
        }
    }

    /// A word that is neither split nor brace-expanded.
    pub fn joined(&mut self, word: &[Part]) -> Flow {
        self.joined_after("", word)
    }

    /// The same for a word whose unquoted start has been cut off as `start`: the value of an assignment.
    pub fn joined_after(&mut self, start: &str, rest: &[Part]) -> Flow {
        let mut fields = Fields { is_one_word: true, ..Fields::default() };
        if !start.is_empty() {
            self.bare(start, rest.is_empty(), &mut fields);
        }
        self.parts(rest, &mut fields);
        Flow { text: fields.open.unwrap_or_default(), readings: fields.readings }
    }

    fn parts(&mut self, parts: &[Part], fields: &mut Fields) {
        for (index, part) in parts.iter().enumerate() {
            match part {
                Part::Bare(text) => self.bare(text, index + 1 == parts.len(), fields),
                _ => self.part(part, fields),
            }
        }
    }

    /// Unquoted text, with a tilde expanded if it starts the word, or its value as in `dd of=~/a`.
    fn bare(&mut self, text: &str, ends_word: bool, fields: &mut Fields) {
        if !self.spend_on_text(text.len()) {
            return;
        }
        let starts_word = fields.open.is_none();
        let (name, value) = match text.bytes().position(|byte| !byte.is_ascii_alphanumeric() && byte != b'_')
        {
            Some(at) if text.as_bytes()[at] == b'=' && !fields.is_one_word && is_name(&text[..at]) => {
                text.split_at(at + 1)
            }
            _ => ("", text),
        };
        let Some(after) =
            value.strip_prefix('~').filter(|after| starts_word && (ends_word || after.contains('/')))
        else {
            return fields.push_literal(text);
        };
        fields.push(name);
        let (user, rest) = after.split_at(after.find('/').unwrap_or(after.len()));
        let home = if user.is_empty() { self.variable("HOME").first() } else { Hole::Any.into() };
        fields.push(&home);
        fields.push_literal(rest);
    }

    fn part(&mut self, part: &Part, fields: &mut Fields) {
        let (value, is_quoted) = match part {
            Part::Bare(text) | Part::Quoted(text) => {
                if self.spend_on_text(text.len()) {
                    fields.push_literal(text);
                }
                return;
            }
            Part::Parameter { parameter, is_quoted } => {
                let value = self.parameter(parameter);
                let is_split = !*is_quoted
                    && !fields.is_one_word
                    && value.words.iter().any(|word| word.contains([' ', '\t', '\n']));
                if is_split {
                    self.differs_in_zsh(Difference::Words);
                }
                (value, *is_quoted || (is_split && self.is_zsh))
            }
            Part::Output { script, is_quoted } => (self.output_of(script).into(), *is_quoted),
            Part::ReadsFrom(script) => {
                let pipe = self.capture(script);
                (self.pipe_path(pipe).into(), true)
            }
            Part::WritesTo(script) => {
                let pipe = self.new_pipe(Flow::default());
                self.listeners.push((pipe, script.clone()));
                (self.pipe_path(pipe).into(), true)
            }
            Part::Arithmetic(expression) => {
                let expression = self.joined(expression);
                self.arithmetic(&expression.text);
                (Text::from(Hole::Number).into(), true)
            }
            Part::Array(elements) => (self.array(elements), true),
            Part::Foreign(inside) => {
                self.joined(inside);
                self.doubt(Doubt::Word);
                (Text::from(Hole::Words).into(), true)
            }
        };
        let bytes: usize = value.words.iter().map(|word| word.len() + size_of::<Text>()).sum();
        // Splitting may make a word of every other byte.
        let words: usize = if is_quoted {
            0
        } else {
            value.words.iter().map(|word| word.split_ascii_whitespace().count()).sum()
        };
        if self.spend_on_text(bytes + value.readings.len() * size_of::<usize>()) && self.spend(words) {
            fields.push_value(value, is_quoted);
        }
    }

    pub fn array(&mut self, elements: &[Word]) -> Binding {
        let fields = self.fields(elements);
        // `[index]=value` puts the words in another order, and evaluates the index.
        if fields.words.iter().any(|word| word.starts_with('[')) {
            self.doubt(Doubt::Word);
        }
        Binding { words: fields.words.into(), readings: fields.readings }
    }

    fn output_of(&mut self, script: &Script) -> Flow {
        let pipe = self.capture(script);
        let flow = self.receive(pipe);
        // Final newlines go, and so do those before unknown text, since that may be empty.
        let (kept, end) = flow.text.split_at(flow.text.trim_end_matches(['\n', Hole::Any.mark()]).len());
        let mut text = Text::marked(kept);
        if end.contains(Hole::Any.mark()) {
            text.push_hole(Hole::Any);
        }
        Flow { text, readings: flow.readings }
    }
}
