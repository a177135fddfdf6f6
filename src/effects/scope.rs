//! What the shell remembers while it runs: variables, functions and the current folder.
//!
//! It is a log that only grows. A subshell is undone by cutting the log back, and whatever a branch
//! may have set is the log since the branch began.

use std::rc::Rc;

use super::streams::Flow;
use crate::call::{Hole, Text};
use crate::shell::Command;

/// Entries under names that no variable can have.
pub const FOLDER: &str = ".";
pub const PUSHED_FOLDERS: &str = "..";
pub const ARGUMENTS: &str = "@";
/// Set once `shopt` or `setopt` has changed what wildcards match.
pub const WILDCARD_RULES: &str = "shell options";

/// A variable's words; more than one for an array.
#[derive(Clone, Default)]
pub struct Binding {
    pub words: Rc<[Text]>,
    /// The readings whose text it holds.
    pub readings: Vec<usize>,
}

impl From<Text> for Binding {
    fn from(text: Text) -> Self {
        Self { words: [text].into(), readings: Vec::new() }
    }
}

impl From<Flow> for Binding {
    fn from(flow: Flow) -> Self {
        Self { words: [flow.text].into(), readings: flow.readings }
    }
}

impl Binding {
    pub fn list(words: &[Text]) -> Self {
        Self { words: words.into(), readings: Vec::new() }
    }

    pub fn first(&self) -> Text {
        self.words.first().cloned().unwrap_or_default()
    }

    fn is_numeric(&self) -> bool {
        matches!(&*self.words, [word] if is_number(word))
    }

    pub fn unsure(&self) -> Self {
        let words = if self.words.is_empty() {
            [Hole::Words.into()].into()
        } else {
            self.words.iter().map(Text::unsure).collect()
        };
        Self { words, readings: self.readings.clone() }
    }
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|digit| digit.is_ascii_digit() || digit == Hole::Number.mark())
}

#[derive(Clone)]
enum Entry {
    Variable(String, Binding),
    Function {
        name: String,
        body: Rc<Command>,
        is_sure: bool,
    },
    /// The start of a new shell, which sees only what was exported.
    NewShell,
}

#[derive(Clone, Copy)]
pub struct Mark(usize);

#[derive(Clone, Default)]
pub struct Scope {
    log: Vec<Entry>,
    /// The names that were set since [`Scope::watch`], in order.
    watched: Option<Vec<String>>,
    has_functions: bool,
}

impl Scope {
    pub fn mark(&self) -> Mark {
        Mark(self.log.len())
    }

    /// How many entries a look-up may have to pass.
    pub fn size(&self) -> usize {
        self.log.len()
    }

    pub fn size_since(&self, mark: Mark) -> usize {
        self.log.len() - mark.0
    }

    pub fn undo(&mut self, mark: Mark) {
        self.log.truncate(mark.0);
    }

    /// Takes back what was set between two marks, and keeps what came after.
    pub fn forget(&mut self, from: Mark, to: Mark) {
        self.log.drain(from.0..to.0);
    }

    /// A copy of what is set now, and the place from which [`Scope::set_since`] lists later changes.
    pub fn watch(&mut self) -> (Self, usize) {
        let copy = Self { log: self.log.clone(), watched: None, has_functions: self.has_functions };
        (copy, self.watched.get_or_insert_default().len())
    }

    pub fn set_since(&self, place: usize) -> &[String] {
        self.watched.as_ref().and_then(|names| names.get(place..)).unwrap_or_default()
    }

    /// The variables that have been set, the newest first.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.log.iter().rev().filter_map(|entry| match entry {
            Entry::Variable(name, _) => Some(name.as_str()),
            _ => None,
        })
    }

    pub fn set(&mut self, name: &str, value: impl Into<Binding>) {
        self.watched.iter_mut().for_each(|names| names.push(name.to_owned()));
        self.log.push(Entry::Variable(name.to_owned(), value.into()));
    }

    pub fn get(&self, name: &str) -> Option<Binding> {
        self.get_before(self.mark(), name)
    }

    fn get_before(&self, mark: Mark, name: &str) -> Option<Binding> {
        let mut is_inherited = false;
        self.log[..mark.0].iter().rev().find_map(|entry| match entry {
            Entry::Variable(own, value) if own == name => {
                Some(if is_inherited && name != FOLDER { value.unsure() } else { value.clone() })
            }
            _ => {
                is_inherited |= matches!(entry, Entry::NewShell);
                None
            }
        })
    }

    pub fn folder(&self) -> Text {
        self.get(FOLDER).unwrap_or_default().first()
    }

    pub fn start_shell(&mut self) {
        self.log.push(Entry::NewShell);
    }

    pub fn define(&mut self, name: &str, body: Rc<Command>) {
        self.has_functions = true;
        self.log.push(Entry::Function { name: name.to_owned(), body, is_sure: true });
    }

    /// A function's body, and whether the name surely means it and not a program.
    pub fn function(&self, name: &str) -> Option<(Rc<Command>, bool)> {
        let mut is_inherited = false;
        self.log.iter().rev().take_while(|_| self.has_functions).find_map(|entry| match entry {
            Entry::Function { name: own, body, is_sure } if own == name => {
                Some((body.clone(), *is_sure && !is_inherited))
            }
            _ => {
                is_inherited |= matches!(entry, Entry::NewShell);
                None
            }
        })
    }

    pub fn defines_functions_since(&self, mark: Mark) -> bool {
        self.log[mark.0..].iter().any(|entry| matches!(entry, Entry::Function { .. }))
    }

    /// Replaces what was set since `mark` with what holds whether or not that ran.
    /// Returns whether something that was sure before no longer is.
    pub fn doubt_since(&mut self, mark: Mark) -> bool {
        let mut lost_certainty = false;
        let mut doubted: Vec<Entry> = Vec::new();
        for entry in self.log.split_off(mark.0).into_iter().rev() {
            match entry {
                Entry::Variable(name, value) => {
                    // The newest value wins; older ones only decide whether it is always a number.
                    let newer = doubted.iter_mut().find_map(|entry| match entry {
                        Entry::Variable(own, value) if *own == name => Some(value),
                        _ => None,
                    });
                    if let Some(newer) = newer {
                        *newer = if newer.is_numeric() && value.is_numeric() {
                            Text::from(Hole::Number).into()
                        } else {
                            newer.unsure()
                        };
                        continue;
                    }
                    let before = self.get_before(mark, &name);
                    let merged = match &before {
                        Some(before) if before.words == value.words => value,
                        _ if value.is_numeric() && before.as_ref().is_none_or(Binding::is_numeric) => {
                            Text::from(Hole::Number).into()
                        }
                        _ => value.unsure(),
                    };
                    lost_certainty |= before.is_some_and(|before| !before.words.iter().any(Text::is_loose));
                    doubted.push(Entry::Variable(name, merged));
                }
                Entry::Function { name, body, .. } => {
                    doubted.push(Entry::Function { name, body, is_sure: false })
                }
                Entry::NewShell => {}
            }
        }
        self.log.extend(doubted.into_iter().rev());
        lost_certainty
    }

    /// `cd` can fail, and only `&&` stops what comes next when it does.
    pub fn doubt_folder_since(&mut self, mark: Mark) {
        if self.log.len() > mark.0
            && self.get_before(mark, FOLDER).is_some_and(|before| before.first() != self.folder())
        {
            self.set(FOLDER, self.folder().unsure());
        }
    }
}
