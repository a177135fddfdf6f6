//! What one reading of a file gives, and the reader for tree-sitter grammars. No language is named here.

mod declaration;
pub mod grammar;
mod layout;
mod mend;
mod parse;
pub mod site;
mod walk;

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use bstr::ByteSlice;

pub use declaration::{Category, Declaration, LONGEST_NAME, Role, line_range};

/// A file to be read.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub text: &'a [u8],
    /// In lower case. It chooses among a language's dialects, and may be empty.
    pub suffix: &'a str,
    /// The words that declare a name, with spaces between them.
    pub keywords: &'static str,
    /// Tree-sitter's error recovery is not linear.
    pub deadline: Instant,
    /// Set by another thread when the result is no longer wanted.
    pub abandoned: &'a AtomicBool,
}

impl Input<'_> {
    fn is_overdue(&self) -> bool {
        self.abandoned.load(Ordering::Relaxed) || Instant::now() > self.deadline
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PassageKind {
    Comment,
    /// A string that stands as a statement, as in Python.
    Docstring,
    /// A whole statement.
    Import,
    /// A literal that spans lines, whose blank lines and indentation are content.
    Text,
}

/// Bytes that are not plain code. One may lie inside another, as a comment does in an import.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    pub kind: PassageKind,
    pub span: Range<usize>,
}

/// What a file holds. Each list is in the order of the text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Structure {
    /// One that encloses others comes before them.
    pub declarations: Vec<Declaration>,
    pub passages: Vec<Passage>,
    /// Lines that could not be read, where a declaration may be missing or have the wrong range.
    pub unsure: Vec<RangeInclusive<usize>>,
}

/// A structure as a reader leaves it: in bytes, and in any order.
#[derive(Default)]
pub struct Draft {
    pub declarations: Vec<Declaration>,
    pub passages: Vec<Passage>,
    pub doubts: Vec<Range<usize>>,
}

impl Draft {
    pub fn mark(&mut self, kind: PassageKind, span: Range<usize>) {
        self.passages.push(Passage { kind, span });
    }

    pub fn sort(&mut self) {
        self.declarations.sort_by_key(|declaration| (declaration.span.start, declaration.depth));
    }

    pub fn settle(mut self, text: &[u8]) -> Structure {
        let lines = Lines::of(text);
        let trimmed = |span: &Range<usize>| {
            let end = span.end.min(text.len());
            let start = span.start.min(end);
            start..start + text[start..end].trim_ascii_end().len()
        };
        self.passages.iter_mut().for_each(|passage| passage.span = trimmed(&passage.span));
        self.passages.retain(|it| it.kind != PassageKind::Text || lines.of_span(&it.span).nth(1).is_some());
        self.passages.sort_by_key(|passage| (passage.span.start, passage.kind));
        self.passages.dedup_by_key(|passage| (passage.span.start, passage.kind));
        self.sort();
        let mut in_test = Vec::new();
        for declaration in &mut self.declarations {
            let span =
                trimmed(&without_later_comments(&self.passages, &lines, text, trimmed(&declaration.span)));
            declaration.head = trimmed(&(declaration.head.start..declaration.head.end.min(span.end)));
            (declaration.lines, declaration.span) = (lines.of_span(&span), span);
            in_test.truncate(declaration.depth);
            declaration.is_test |= in_test.last() == Some(&true);
            in_test.push(declaration.is_test);
        }
        self.doubts.sort_by_key(|doubt| doubt.start);
        let mut unsure: Vec<_> = self.doubts.iter().map(|doubt| lines.of_span(&trimmed(doubt))).collect();
        unsure.dedup_by(|next, last| {
            let touches = *next.start() <= last.end() + 1;
            if touches {
                *last = *last.start()..=*last.end().max(next.end());
            }
            touches
        });
        Structure { declarations: self.declarations, passages: self.passages, unsure }
    }
}

/// Comments at the end of a block are about what follows it, from the first that is not indented under it.
fn without_later_comments(
    passages: &[Passage],
    lines: &Lines,
    text: &[u8],
    mut span: Range<usize>,
) -> Range<usize> {
    let (inside, mut code_end) = (passages.partition_point(|it| it.span.start < span.end), span.end);
    for Passage { kind, span: comment } in passages[..inside].iter().rev() {
        let is_last = *kind == PassageKind::Comment && comment.end == code_end && comment.start > span.start;
        if !is_last {
            break;
        }
        code_end = text[..comment.start].trim_ascii_end().len();
        if lines.number(code_end) < lines.number(comment.start)
            && lines.column(comment.start) <= lines.column(span.start)
        {
            span.end = comment.start;
        }
    }
    span
}

/// Where the lines of a text start.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &[u8]) -> Self {
        Self(std::iter::once(0).chain(memchr::memchr_iter(b'\n', text).map(|at| at + 1)).collect())
    }

    /// Counted from 1.
    pub fn number(&self, offset: usize) -> usize {
        self.0.partition_point(|&start| start <= offset)
    }

    pub fn column(&self, offset: usize) -> usize {
        offset - self.0[self.number(offset) - 1]
    }

    pub fn of_span(&self, span: &Range<usize>) -> RangeInclusive<usize> {
        self.number(span.start)..=self.number(span.end)
    }
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80
}

/// Whether `word` is in a list that has spaces between its words.
pub fn is_among(word: &[u8], list: &str) -> bool {
    !word.is_empty() && list.as_bytes().split(|&byte| byte == b' ').any(|own| own == word)
}

/// Whether `text` has, as a whole word, one of a list that has spaces between its words.
pub fn has_word(text: &[u8], list: &str) -> bool {
    text.split(|&byte| !is_word_byte(byte)).any(|word| is_among(word, list))
}

/// The letters, digits and underscores that `text` starts with.
pub fn first_word(text: &[u8]) -> &[u8] {
    &text[..text.iter().take_while(|&&byte| is_word_byte(byte)).count()]
}

/// Where the line that holds `at` ends, before its newline.
pub fn line_end(text: &[u8], at: usize) -> usize {
    text[at..].find_byte(b'\n').map_or(text.len(), |length| at + length)
}

/// Where the line starts that brings the levels of indentation to over `most`. Each of `openers` that leads
/// a line, with a space after it, starts a level of its own.
pub fn past_indentations(text: &[u8], openers: &[u8], most: usize) -> Option<usize> {
    let (mut columns, mut start) = (BTreeSet::new(), 0);
    for line in text.lines_with_terminator() {
        let mut column = 0;
        for pair in line.windows(2) {
            if !b" \t".contains(&pair[0]) {
                columns.insert(column);
                if columns.len() > most {
                    return Some(start);
                } else if !(openers.contains(&pair[0]) && b" \t".contains(&pair[1])) {
                    break;
                }
            }
            column += if pair[0] == b'\t' { 8 } else { 1 };
        }
        start += line.len();
    }
    None
}

/// Overwrites text with spaces, so that a parser passes over it and every offset stays true.
pub fn blank(text: &mut [u8]) {
    text.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
}
