//! Shell text of which only a part may be known before the command runs.

use std::fmt;
use std::ops::Deref;

/// A stretch of text that is unknown, and what can still be said of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hole {
    /// Anything, and any number of words: an unquoted `$x`.
    Words,
    /// Anything, within one word: `"$x"`.
    Any,
    /// File names, branch names or hashes: never an option.
    Names,
    /// Every path below a folder, as `find` lists them.
    Tree,
    Number,
    /// Marks the text around it as the likely value, which another branch of the script may not have set.
    Unsure,
    /// Follows a path that reads as a file. If it is a folder, this stands for all that is below it.
    Below,
}

impl Hole {
    const ALL: [Self; 7] =
        [Self::Words, Self::Any, Self::Names, Self::Tree, Self::Number, Self::Unsure, Self::Below];

    /// Holes are Unicode noncharacters, so they follow their text through joining and splitting.
    pub const fn mark(self) -> char {
        char::from_u32(0xFDD0 + self as u32).unwrap()
    }

    pub fn of(mark: char) -> Option<Self> {
        Self::ALL.get((mark as usize).checked_sub(Self::Words.mark() as usize)?).copied()
    }
}

/// Text with [`Hole`]s. It reads as a `str` in which each hole is its mark.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text(String);

impl Text {
    /// Wraps text whose marks are meant as holes: a piece of another `Text`.
    pub fn marked(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The text, if all of it is known.
    pub fn literal(&self) -> Option<&str> {
        self.holes().next().is_none().then_some(&self.0)
    }

    pub fn holes(&self) -> impl Iterator<Item = Hole> {
        let searched = if self.0.is_ascii() { "" } else { &self.0 };
        searched.chars().filter_map(Hole::of)
    }

    /// Digits cannot turn a script into another one.
    pub fn is_known_but_for_numbers(&self) -> bool {
        self.holes().all(|hole| hole == Hole::Number)
    }

    pub fn has(&self, hole: Hole) -> bool {
        self.holes().any(|own| own == hole)
    }

    /// Whether this word may turn out to be several, or other than it reads.
    pub fn is_loose(&self) -> bool {
        self.holes().any(|hole| matches!(hole, Hole::Words | Hole::Unsure))
    }

    /// Whether the shell may hand this over as an option although it does not read as one.
    pub fn may_hide_option(&self) -> bool {
        self.is_loose() || self.0.starts_with(Hole::Any.mark())
    }

    /// Whether this may stand for any number of paths.
    pub fn is_plural(&self) -> bool {
        self.0.contains(['*', '?', '[']) || self.holes().any(|hole| !matches!(hole, Hole::Any | Hole::Number))
    }

    /// The likely value: the text without its [`Hole::Unsure`] and [`Hole::Below`] marks.
    pub fn likely(&self) -> Self {
        if self.0.is_ascii() {
            self.clone()
        } else {
            Self(self.0.replace([Hole::Unsure.mark(), Hole::Below.mark()], ""))
        }
    }

    pub fn unsure(&self) -> Self {
        if self.has(Hole::Unsure) { self.clone() } else { Self(format!("{}{}", self.0, Hole::Unsure.mark())) }
    }

    /// What is unknown in it may be split into words.
    pub fn unquoted(&self) -> Self {
        self.with(Hole::Any, Hole::Words)
    }

    /// One of the words that this may come to. The text around a hole may belong to another of them.
    pub fn one_word(&self) -> Self {
        let word = self.with(Hole::Words, Hole::Any);
        if self.has(Hole::Words) && self.chars().count() > 1 { word.unsure() } else { word }
    }

    fn with(&self, old: Hole, new: Hole) -> Self {
        if self.has(old) { Self(self.0.replace(old.mark(), &Self::from(new))) } else { self.clone() }
    }

    /// The known start: the text before its first hole or wildcard.
    pub fn fixed_start(&self) -> &str {
        self.0.split(|next| matches!(next, '*' | '?' | '[') || Hole::of(next).is_some()).next().unwrap_or("")
    }

    /// This text with more after it.
    pub fn and(&self, more: &str) -> Self {
        Self([&self.0, more].concat())
    }

    pub fn push(&mut self, text: &str) {
        self.0.push_str(text);
    }

    pub fn push_hole(&mut self, hole: Hole) {
        self.0.push(hole.mark());
    }

    /// The glob that matches what this may be.
    pub fn as_glob(&self) -> String {
        self.spelled(|hole| if hole == Hole::Tree { "**/*" } else { "*" })
    }

    fn spelled(&self, spell: impl Fn(Hole) -> &'static str) -> String {
        let mut out = String::with_capacity(self.0.len());
        for character in self.0.chars() {
            match Hole::of(character) {
                Some(Hole::Unsure | Hole::Below) => {}
                Some(hole) => out.push_str(spell(hole)),
                None => out.push(character),
            }
        }
        out
    }
}

/// Text from outside. A mark in it must not promise more than [`Hole::Words`] does.
impl From<&str> for Text {
    fn from(text: &str) -> Self {
        if text.is_ascii() {
            return Self(text.to_owned());
        }
        Self(
            text.chars()
                .map(|character| Hole::of(character).map_or(character, |_| Hole::Words.mark()))
                .collect(),
        )
    }
}

impl From<Hole> for Text {
    fn from(hole: Hole) -> Self {
        Self(hole.mark().into())
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// For people: each hole is an ellipsis.
impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.spelled(|_| "…"))
    }
}
