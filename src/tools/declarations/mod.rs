//! Source text to declarations, for every language that the product knows.

mod excerpt;
mod grammars;
pub(super) mod nif;
mod nim;
mod nim_mask;
mod tree;

use std::fs::File;
use std::io::Read;
use std::ops::{Range, RangeInclusive};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;

use super::scope::language_of;
use crate::language::Language;
use crate::terminal::one_line;

const LONGEST_SIGNATURE: usize = 200;
const LONGEST_OWNER: usize = 80;
/// Scanning a byte costs about this many times less than parsing it with tree-sitter.
const SCANNER_DISCOUNT: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// In outlines, and found by name.
    Item,
    /// Only in outlines, as it declares no name: a Rust `impl`, a NIF statement.
    Heading,
    /// Only found by name: a field, an enum value, a routine inside a routine.
    Detail,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub name: String,
    /// The language's own word: `proc`, `fn`, `class`.
    pub kind: String,
    /// The type or routine that it belongs to.
    pub owner: Option<String>,
    pub role: Role,
    /// How many declarations enclose it.
    pub depth: usize,
    pub public: bool,
    /// Counted from 1.
    pub lines: RangeInclusive<usize>,
    /// Its bytes, and those of its signature.
    pub span: Range<usize>,
    pub head: Range<usize>,
}

impl Declaration {
    /// A private, top-level item whose signature is all of it. `number_lines` fills in its lines.
    fn new(kind: &str, name: String, span: Range<usize>) -> Self {
        let (kind, head) = (kind.to_owned(), span.clone());
        Self { name, kind, owner: None, role: Role::Item, depth: 0, public: false, lines: 0..=0, span, head }
    }

    fn place_inside(&mut self, parent: &Self) {
        self.owner = Some(one_line(parent.name.as_bytes(), LONGEST_OWNER));
        self.depth = parent.depth + 1;
    }

    /// `12-30`, or `12` for one line.
    pub fn line_range(&self) -> String {
        let (first, last) = (self.lines.start(), self.lines.end());
        if first == last { first.to_string() } else { format!("{first}-{last}") }
    }
}

/// What one file may cost.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The largest file for tree-sitter, and for the much cheaper scanners of Nim and NIF.
    pub parsed_bytes: u64,
    pub scanned_bytes: u64,
    /// Tree-sitter's error recovery is not linear.
    pub time: Duration,
}

const USUAL_LIMITS: Limits =
    Limits { parsed_bytes: 10 << 20, scanned_bytes: 32 << 20, time: Duration::from_secs(10) };

/// The declarations in `source`, in order. Any bytes are accepted; a parse that takes too long finds nothing.
pub fn declarations(language: Language, source: &[u8]) -> Vec<Declaration> {
    find(language, source, USUAL_LIMITS.time).unwrap_or_default()
}

fn find(language: Language, source: &[u8], time: Duration) -> Option<Vec<Declaration>> {
    let found = match grammars::of(language) {
        Some(grammar) => tree::declarations(grammar, source, time)?.0,
        None if language == Language::Nif => nif::declarations(source),
        None => nim::declarations(source),
    };
    Some(number_lines(found, source))
}

/// The declarations in the items around `places`, and how many bytes that took to parse.
fn find_around(language: Language, source: &[u8], places: &[usize]) -> Option<(Vec<Declaration>, usize)> {
    let grammar = grammars::of(language)?;
    let (mut found, mut effort) = (Vec::new(), 0);
    for Range { start, end } in excerpt::around(language, source, places)? {
        let (declarations, has_error) =
            tree::declarations(grammar, &source[start..end], USUAL_LIMITS.time / 10)?;
        // An error hints at a bad cut, except in C, whose macros cause them in any case.
        if has_error && language != Language::C && end - start < source.len() {
            return None;
        }
        let shift = |range: &Range<usize>| range.start + start..range.end + start;
        found.extend(declarations.into_iter().map(|it| Declaration {
            span: shift(&it.span),
            head: shift(&it.head),
            ..it
        }));
        effort += end - start;
    }
    Some((number_lines(found, source), effort))
}

fn number_lines(mut found: Vec<Declaration>, source: &[u8]) -> Vec<Declaration> {
    let newlines: Vec<usize> = memchr::memchr_iter(b'\n', source).collect();
    let line_of = |offset: usize| newlines.partition_point(|&newline| newline < offset) + 1;
    for Declaration { span, lines, .. } in &mut found {
        span.end = span.start + source[span.clone()].trim_ascii_end().len();
        *lines = line_of(span.start)..=line_of(span.end);
    }
    found
}

/// A source file and its declarations.
pub(super) struct Parsed {
    pub language: Language,
    pub source: Vec<u8>,
    pub declarations: Vec<Declaration>,
}

impl Parsed {
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_within(path, USUAL_LIMITS)
    }

    pub fn read_within(path: &Path, limits: Limits) -> Result<Self> {
        Self::unparsed(path, limits)?.parse_all(limits.time)
    }

    /// At least the declarations at the places that `choose` picks, and their cost in bytes parsed.
    pub fn read_around(path: &Path, choose: impl FnOnce(&[u8]) -> Vec<usize>) -> Result<(Self, usize)> {
        let file = Self::unparsed(path, USUAL_LIMITS)?;
        if grammars::of(file.language).is_none() {
            let effort = file.source.len() / SCANNER_DISCOUNT;
            return Ok((file.parse_all(USUAL_LIMITS.time)?, effort));
        }
        let size = file.source.len();
        Ok(match find_around(file.language, &file.source, &choose(&file.source)) {
            Some((declarations, effort)) => (Self { declarations, ..file }, effort + size / SCANNER_DISCOUNT),
            None => (file.parse_all(USUAL_LIMITS.time)?, size),
        })
    }

    fn unparsed(path: &Path, limits: Limits) -> Result<Self> {
        let language = language_of(path).context("not in a language that has outlines")?;
        let limit = if grammars::of(language).is_some() { limits.parsed_bytes } else { limits.scanned_bytes };
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        ensure!(size <= limit, "over {} MiB, too large to parse", limit >> 20);
        // The same decoding as in a search: a byte-order mark is dropped, and UTF-16 becomes UTF-8.
        let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
        let mut source = Vec::with_capacity(size as usize + 1);
        decoder.utf8_passthru(true).strip_bom(true).build(file.take(limit)).read_to_end(&mut source)?;
        ensure!(source.find_byte(0).is_none(), "a binary file");
        Ok(Self { language, source, declarations: Vec::new() })
    }

    fn parse_all(self, time: Duration) -> Result<Self> {
        let declarations = find(self.language, &self.source, time).context("took too long to parse")?;
        Ok(Self { declarations, ..self })
    }

    pub fn line_count(&self) -> usize {
        self.source.lines().count()
    }

    pub fn signature(&self, declaration: &Declaration) -> String {
        let head = &self.source[declaration.head.clone()];
        let head = &head[..head.len().min(8 * LONGEST_SIGNATURE)];
        let text = match self.language {
            Language::Nim => one_line(&nim_mask::without_comments(head), LONGEST_SIGNATURE),
            _ => one_line(head, LONGEST_SIGNATURE),
        };
        let text = text.trim_end_matches([' ', '{', ':', ';']);
        // Inside a `type` or `const` section, or an object, the text does not say what it declares.
        let is_bare = matches!(self.language, Language::Nim | Language::Go)
            && !text.starts_with(&format!("{} ", declaration.kind));
        if is_bare && !text.starts_with("func") {
            format!("{} {text}", declaration.kind)
        } else {
            text.to_owned()
        }
    }
}
