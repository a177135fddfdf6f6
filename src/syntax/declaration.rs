//! A name that a file declares.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};

use crate::terminal::one_line;

pub const LONGEST_NAME: usize = 256;
const LONGEST_OWNER: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// In outlines, and found by name.
    Item,
    /// Only in outlines, as it declares no name: a Rust `impl`, a NIF statement.
    Heading,
    /// Only found by name: a field, an enum value.
    Detail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    /// A function, method or macro, or a single test.
    Routine,
    Type,
    /// A variable, constant, field, property or key.
    Value,
    /// It gathers others: a module, an `impl`, a `describe` block, a section of a document.
    Group,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub name: String,
    /// The language's own word: `proc`, `fn`, `class`. A key has none.
    pub kind: Cow<'static, str>,
    pub category: Category,
    /// The type or routine that it belongs to, or the path to a key.
    pub owner: Option<String>,
    /// It names its owner, and does not stand inside it: `func (s *Stack) Push`, `void Stack::push`.
    pub is_qualified: bool,
    pub role: Role,
    /// How many declarations enclose it.
    pub depth: usize,
    pub public: bool,
    /// Its body is elsewhere: a prototype, a forward declaration, an overload's signature, an abstract method.
    pub is_forward: bool,
    /// It is a test or a group of them, or lies inside one.
    pub is_test: bool,
    /// Counted from 1.
    pub lines: RangeInclusive<usize>,
    /// Its bytes, with decorators and attributes.
    pub span: Range<usize>,
    /// The bytes of its signature.
    pub head: Range<usize>,
    /// Where its name starts.
    pub name_at: usize,
}

impl Declaration {
    /// A private, top-level item whose signature is all of it. `Draft::settle` fills in its lines.
    pub fn new(
        kind: impl Into<Cow<'static, str>>,
        category: Category,
        name: String,
        span: Range<usize>,
    ) -> Self {
        Self {
            name,
            kind: kind.into(),
            category,
            owner: None,
            is_qualified: false,
            role: Role::Item,
            depth: 0,
            public: false,
            is_forward: false,
            is_test: false,
            lines: 0..=0,
            head: span.clone(),
            name_at: span.start,
            span,
        }
    }

    pub fn place_inside(&mut self, parent: &Self) {
        self.owner = Some(one_line(parent.name.as_bytes(), LONGEST_OWNER));
        self.depth = parent.depth + 1;
    }

    pub fn qualify(&mut self, owner: &[u8]) {
        (self.owner, self.is_qualified) = (Some(one_line(owner, LONGEST_OWNER)), true);
    }

    /// `Owner.name`, or `list[2]` for an entry.
    pub fn path(&self) -> String {
        match &self.owner {
            Some(owner) if self.kind.is_empty() && self.name.starts_with('[') => {
                format!("{owner}{}", self.name)
            }
            Some(owner) => format!("{owner}.{}", self.name),
            None => self.name.clone(),
        }
    }

    pub fn line_range(&self) -> String {
        line_range(&self.lines)
    }
}

/// `12-30`, or `12` for one line.
pub fn line_range(lines: &RangeInclusive<usize>) -> String {
    let (first, last) = (lines.start(), lines.end());
    if first == last { first.to_string() } else { format!("{first}-{last}") }
}
