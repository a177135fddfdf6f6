//! How a language describes its tree-sitter grammar: a rule for each kind of node that matters.

use super::Declaration;
use super::site::{Found, Site};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Has code inside, whose variables are local.
    Routine,
    /// Has members inside.
    Type,
    Module,
    /// Has code inside, and gathers tests.
    Suite,
    /// Has members inside, but declares no name.
    Extension,
    /// Is not declared inside code, and is left out of outlines as a member of a type.
    Variable,
    /// Is in outlines even as a member of a type: a constant, a property with code, a key.
    Property,
    /// A field or an enum value, which outlines leave out.
    Field,
    /// Code without a name.
    Code,
    /// Starts before the declaration inside it, and is part of it: `export`, `const`.
    Prefix,
    /// A decorator or annotation, before a declaration or at its start.
    Attribute,
    /// Holds the attributes and the first words of a declaration.
    Modifiers,
    /// Code that belongs to the declaration before it: a getter.
    Accessor,
    /// Sets the visibility of the declarations after it: `private`.
    Label,
    Comment,
    Docstring,
    Import,
    /// A string literal.
    Text,
    /// An error that the grammar accepts, such as a keyword that it takes for a name.
    Misread,
    /// Nothing, unless the rule's function says otherwise.
    Plain,
}

/// Where a node has its name.
#[derive(Clone, Copy)]
pub enum Naming {
    /// The first node in this field.
    Field(&'static str),
    /// Each node in this field, or else that node's own `name`.
    Each(&'static str),
    /// Each child of this kind.
    Child(&'static str),
    /// It has none, and goes by this.
    Fixed(&'static str),
    /// The rule's function gives it.
    Unnamed,
}

/// Adjusts what a rule found. A declaration that is left without names declares nothing.
pub type Refine = for<'a> fn(&Site<'a>, &mut Found<'a>);

#[derive(Clone, Copy)]
pub struct Rule {
    /// Kinds of node, with spaces between them.
    pub(super) nodes: &'static str,
    pub(super) shape: Shape,
    pub(super) word: &'static str,
    pub(super) naming: Naming,
    pub(super) refine: Option<Refine>,
}

/// These nodes declare the name in their `name` field, and outlines call them `word`.
pub const fn declare(nodes: &'static str, shape: Shape, word: &'static str) -> Rule {
    Rule { nodes, shape, word, naming: Naming::Field("name"), refine: None }
}

/// These nodes have no name of their own.
pub const fn treat(nodes: &'static str, shape: Shape) -> Rule {
    declare(nodes, shape, "").named(Naming::Unnamed)
}

impl Rule {
    pub const fn named(self, naming: Naming) -> Self {
        Self { naming, ..self }
    }

    pub const fn refined(self, refine: Refine) -> Self {
        Self { refine: Some(refine), ..self }
    }
}

/// What shows where a block ends, for cutting a file with errors into statements.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blocks {
    Braces,
    Indentation,
    /// Nothing does, so the file is never cut.
    Unmarked,
}

pub struct Dialect {
    /// Suffixes for which it is tried first, with spaces between them.
    pub suffixes: &'static str,
    pub parser: fn() -> tree_sitter::Language,
}

pub const fn dialect(parser: fn() -> tree_sitter::Language) -> Dialect {
    Dialect { suffixes: "", parser }
}

pub struct Grammar {
    /// Tried in turn while the tree has errors.
    pub dialects: &'static [Dialect],
    pub rules: &'static [Rule],
    pub blocks: Blocks,
    /// What must come before any code, such as `<?php`.
    pub opening: &'static str,
    /// What starts a comment that ends with its line. Runs of them are joined, as some scanners look ahead
    /// over the whole run at each one.
    pub line_comment: &'static str,
    /// Syntax that the grammar lacks, and something no longer that it can read instead. Only tried on errors.
    pub respellings: &'static [(&'static str, &'static str)],
    /// Where a text first nests more deeply than the grammar's scanner can hold. The scanner would abort
    /// there, so the rest is left unread.
    pub too_deep: fn(&[u8]) -> Option<usize>,
    /// Whether it is public if all that encloses it is.
    pub is_public: fn(&Site, &Declaration) -> bool,
    pub is_test: fn(&Site, &Declaration) -> bool,
}

impl Grammar {
    /// The usual values, for a grammar to start from.
    pub const USUAL: Self = Self {
        dialects: &[],
        rules: &[],
        blocks: Blocks::Braces,
        opening: "",
        line_comment: "//",
        respellings: &[],
        too_deep: |_| None,
        is_public: |_, _| true,
        is_test: |_, _| false,
    };
}
