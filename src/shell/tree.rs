//! The tree that the rest of the program sees.

use std::cell::OnceCell;
use std::rc::Rc;

pub type Script = Vec<Chain>;

/// Pipelines joined by `&&` and `||`.
#[derive(Debug)]
pub struct Chain {
    pub links: Vec<Link>,
    pub in_background: bool,
}

#[derive(Debug)]
pub struct Link {
    pub runs: Condition,
    /// `!` stands before the pipeline, an odd number of times.
    pub is_negated: bool,
    /// The keyword `time` stands before the pipeline.
    pub is_timed: bool,
    /// A stage that `|&` follows has `2>&1` as its last redirection, though not in its `source`.
    pub pipeline: Vec<Command>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Always,
    OnSuccess,
    OnFailure,
}

#[derive(Debug)]
pub struct Command {
    pub body: Body,
    pub redirects: Vec<Redirect>,
    /// How it was written, cut to a length worth quoting. For a compound, its redirections.
    pub source: String,
}

#[derive(Debug)]
pub enum Body {
    Simple {
        assignments: Vec<Word>,
        words: Vec<Word>,
    },
    /// Words that are expanded and not run: `[[ … ]]`, `(( … ))`, the patterns of a `case`.
    Test(Vec<Word>),
    /// The scripts between a compound's keywords, in order.
    Compound(Compound, Vec<Script>),
    Function(String, Rc<Command>),
}

#[derive(Debug)]
pub enum Compound {
    Subshell,
    Group,
    If,
    /// `while` and `until`.
    Loop,
    /// `for` and `select`. An arithmetic header has no name, and is its one word.
    For {
        name: Option<String>,
        words: Vec<Word>,
    },
    Case(Word),
}

#[derive(Debug)]
pub struct Redirect {
    /// The number before the operator.
    pub descriptor: Option<u32>,
    pub operator: Redirection,
}

#[derive(Debug)]
pub enum Redirection {
    Read(Word),
    /// `>`, `>>` and `>|`.
    Write(Word),
    /// `&>` and `&>>`.
    WriteBoth(Word),
    ReadWrite(Word),
    /// `<&`.
    CopyInput(Word),
    /// `>&`, whose word may also be a file.
    CopyOutput(Word),
    HereString(Word),
    /// Filled in when the end of the line is reached.
    HereDocument(Rc<OnceCell<Word>>),
}

pub type Word = Vec<Part>;

#[derive(Debug)]
pub enum Part {
    /// Unquoted text, in which braces, a tilde and wildcards have their meaning.
    Bare(String),
    Quoted(String),
    Parameter {
        parameter: Box<Parameter>,
        is_quoted: bool,
    },
    /// `$(…)` and backticks.
    Output {
        script: Script,
        is_quoted: bool,
    },
    /// `<(…)`.
    ReadsFrom(Script),
    /// `>(…)`.
    WritesTo(Rc<Script>),
    Arithmetic(Word),
    /// The value of `name=(…)`.
    Array(Vec<Word>),
    /// Syntax of zsh or of an optional feature, such as `${(f)x}` or `*(.)`, with the text inside it.
    Foreign(Word),
}

/// `$name`, or `${<prefix>name[subscript]<operator><operand>}`.
#[derive(Debug, Default)]
pub struct Parameter {
    pub prefix: Option<char>,
    pub name: String,
    pub subscript: Option<Word>,
    pub operator: &'static str,
    pub operand: Word,
}

/// The word's text, if it has no quoting or expansion.
pub fn bare(word: &[Part]) -> Option<&str> {
    match word {
        [Part::Bare(text)] => Some(text),
        _ => None,
    }
}

/// Whether the word starts with `name=` or `name+=`.
pub fn is_assignment(word: &[Part]) -> bool {
    let Some(Part::Bare(start)) = word.first() else { return false };
    start.split_once('=').is_some_and(|(name, _)| super::is_name(name.strip_suffix('+').unwrap_or(name)))
}
