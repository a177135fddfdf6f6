//! The tokens of one reading, with their brackets paired.

use std::ops::Range;

use bstr::ByteSlice;

use super::tokens::{Kind, Token};
use crate::syntax::is_among;

/// Tokens in the longest list of template arguments.
const LONGEST_ARGUMENTS: usize = 2000;

pub struct Code<'a> {
    pub text: &'a [u8],
    pub is_cpp: bool,
    tokens: Vec<Token>,
    /// For each token, the one after it, or after the bracket that closes it.
    after: Vec<usize>,
}

/// The index before `at`. That before the first token is past the end, and so reads as `;`.
pub fn before(at: usize) -> usize {
    at.wrapping_sub(1)
}

impl<'a> Code<'a> {
    pub fn new(text: &'a [u8], tokens: Vec<Token>, is_cpp: bool, doubts: &mut Vec<Range<usize>>) -> Self {
        let mut code = Self { text, is_cpp, after: (1..=tokens.len()).collect(), tokens };
        if !code.pair_by_count() {
            code.pair_by_indentation(doubts);
        }
        code
    }

    pub fn all(&self) -> Range<usize> {
        0..self.tokens.len()
    }

    /// Past the end, it is `;`.
    pub fn kind(&self, at: usize) -> Kind {
        self.tokens.get(at).map_or(Kind::Mark(b';'), |token| token.kind)
    }

    /// Whether it is one of these marks.
    pub fn is(&self, at: usize, marks: &str) -> bool {
        matches!(self.kind(at), Kind::Mark(mark) if marks.as_bytes().contains(&mark))
    }

    /// Empty if it is no word.
    pub fn word(&self, at: usize) -> &'a [u8] {
        self.tokens
            .get(at)
            .filter(|token| token.kind == Kind::Word)
            .map_or(&[], |token| token.text(self.text))
    }

    pub fn says(&self, at: usize, words: &str) -> bool {
        is_among(self.word(at), words)
    }

    /// How many lines end before it.
    pub fn newlines(&self, at: usize) -> u8 {
        self.tokens.get(at).map_or(u8::MAX, |token| token.newlines)
    }

    pub fn after(&self, at: usize) -> usize {
        self.after.get(at).copied().unwrap_or(at + 1)
    }

    pub fn start(&self, at: usize) -> usize {
        self.tokens.get(at).map_or(self.text.len(), |token| token.start)
    }

    pub fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        let start = self.start(tokens.start);
        start
            ..self.tokens[..tokens.end.min(self.tokens.len())]
                .last()
                .map_or(start, |last| last.end.max(start))
    }

    /// The tokens from `at` on, outside brackets. It has no end.
    pub fn steps(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(at), |&at| Some(self.after(at)))
    }

    /// The first of these marks outside brackets, or the end of the statement or block.
    pub fn find(&self, at: usize, marks: &str) -> usize {
        self.steps(at).find(|&at| self.is(at, marks) || self.is(at, ";}")).unwrap_or(at)
    }

    fn touches_next(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|token| token.end == self.start(at + 1))
    }

    /// The token after the `>` that closes the `<` at `open`.
    pub fn after_angles(&self, open: usize) -> Option<usize> {
        let mut depth = 1;
        for at in self.steps(open + 1).take(LONGEST_ARGUMENTS).take_while(|&at| !self.is(at, ";})")) {
            let is_tight = self.touches_next(at - 1) || self.touches_next(at);
            let is_operator = |next: &str| self.is(at + 1, next) && self.touches_next(at);
            if self.is(at, "<") && self.kind(at - 1) == Kind::Word && is_tight && !is_operator("<=") {
                depth += 1;
            } else if self.is(at, ">") && (!is_operator("=") || self.touches_next(at - 1)) {
                depth -= 1;
            }
            if depth == 0 {
                return Some(at + 1);
            }
        }
        None
    }

    /// Whether every bracket has its partner.
    fn pair_by_count(&mut self) -> bool {
        let mut open = Vec::new();
        for at in self.all() {
            match self.tokens[at].kind {
                Kind::Mark(b'(' | b'[' | b'{') => open.push(at),
                Kind::Mark(closer @ (b')' | b']' | b'}')) => match open.pop() {
                    Some(opener) if self.closes(closer, opener) => self.after[opener] = at + 1,
                    _ => return false,
                },
                _ => {}
            }
        }
        open.is_empty()
    }

    fn closes(&self, closer: u8, opener: usize) -> bool {
        matches!(
            (self.kind(opener), closer),
            (Kind::Mark(b'('), b')') | (Kind::Mark(b'['), b']') | (Kind::Mark(b'{'), b'}')
        )
    }

    /// A block ends at the first line that is not indented under the statement that opened it.
    fn pair_by_indentation(&mut self, doubts: &mut Vec<Range<usize>>) {
        self.after = (1..=self.tokens.len()).collect();
        // Each open bracket, and the indentation of its statement.
        let mut open: Vec<(usize, isize)> = Vec::new();
        let (mut line_indent, mut statement_indent, mut is_flat) = (0, 0, false);
        for at in 0..=self.tokens.len() {
            let is_end = at == self.tokens.len();
            if self.newlines(at) > 0 {
                let before = &self.text[..self.start(at)];
                line_indent =
                    (before.len() - before.rfind_byte(b'\n').map_or(0, |newline| newline + 1)) as isize;
                let is_label = self.is(at + 1, ":")
                    || self.is(at + 2, ":") && !self.is(at + 1, ")")
                    || self.says(at, "case");
                let reach = line_indent + isize::from(self.is(at, "{})]") || is_label);
                while let Some((opener, _)) = open.pop_if(|(_, indent)| is_end || *indent >= reach) {
                    doubts.push(self.bytes(opener..at));
                    self.after[opener] = if self.is(opener, "{") { at } else { opener + 1 };
                }
            }
            if at == 0 || self.is(at - 1, ";{}") || (self.is(at - 1, ":") && self.newlines(at) > 0) {
                (statement_indent, is_flat) = (line_indent, false);
            }
            // What is inside these is seldom indented.
            is_flat |= self.says(at, "namespace extern");
            match self.kind(at) {
                Kind::Mark(b'(' | b'[' | b'{') => {
                    open.push((at, statement_indent - isize::from(is_flat && self.is(at, "{"))))
                }
                Kind::Mark(closer @ (b')' | b']' | b'}')) => {
                    let is_stray =
                        |indent: isize| closer == b'}' && self.newlines(at) > 0 && indent + 1 < line_indent;
                    while let Some((opener, _)) =
                        open.pop_if(|(opener, _)| closer == b'}' && !self.is(*opener, "{"))
                    {
                        doubts.push(self.bytes(opener..at));
                    }
                    match open.pop_if(|(opener, indent)| self.closes(closer, *opener) && !is_stray(*indent)) {
                        Some((opener, indent)) => {
                            (self.after[opener], statement_indent) = (at + 1, indent.max(0))
                        }
                        None => doubts.push(self.bytes(at..at + 1)),
                    }
                }
                _ => {}
            }
        }
    }
}
