//! Where the statements of a file with errors seem to start and end. The parser then checks each one.

use std::ops::Range;

use bstr::ByteSlice;
use tree_sitter::Tree;

use super::grammar::{Blocks, Grammar};
use super::{Passage, PassageKind, first_word, is_among};

/// Lines that start with these go on with the statement above them.
const CONTINUING_MARKS: [&str; 12] = ["{", "}", ")", "]", ".", "?", ":", "=", "|", "&&", ">", "</"];
const CONTINUING_WORDS: &str = "else elif elsif except catch finally rescue ensure end where";
/// Lines that start with these belong to the statement below them.
const LEADING_MARKS: [&str; 3] = ["@", "#[", "["];

/// A line of code, with the blank lines, comments and lines of literals after it.
struct Line {
    start: usize,
    indent: usize,
    /// Brackets that are open at its start, and the fewest that are at any point in it.
    depth: usize,
    least_depth: usize,
    continues: bool,
    leads: bool,
    /// It ends with `;` or `}`.
    closes: bool,
}

pub struct Layout {
    lines: Vec<Line>,
    end: usize,
    /// The bytes that must come before any statement. The lines start after them.
    pub opening: Range<usize>,
    /// Brackets tell what is inside what. Otherwise indentation does.
    pub by_brackets: bool,
}

impl Layout {
    /// `tree` and `passages` come from a parse with errors, whose tokens are still mostly right.
    pub fn new(text: &[u8], tree: &Tree, passages: &[Passage], grammar: &Grammar) -> Self {
        let opening =
            text.find(grammar.opening).map_or(0..0, |at| at..text.len().min(at + grammar.opening.len()));
        let mut brackets = brackets_in(tree);
        if !is_balanced(&brackets) {
            brackets.retain(|(_, bracket)| b"{}".contains(bracket));
        }
        let is_usable = is_balanced(&brackets);
        let by_brackets = is_usable && grammar.blocks == Blocks::Braces;
        let mut brackets = brackets.into_iter().filter(|_| is_usable).peekable();
        let mut prose: Vec<&Passage> = passages.iter().filter(|it| it.kind != PassageKind::Import).collect();
        prose.sort_by_key(|passage| passage.span.start);
        let mut prose = prose.into_iter().peekable();
        let (mut lines, mut start, mut depth) = (Vec::<Line>::new(), opening.end, 0);
        for whole in text[opening.end..].lines_with_terminator() {
            let words = whole.trim_ascii();
            let indent = whole.len() - whole.trim_ascii_start().len();
            while prose.next_if(|passage| passage.span.end <= start + indent).is_some() {}
            let is_prose = prose.peek().is_some_and(|Passage { kind, span }| {
                span.start < start || (span.start == start + indent && *kind == PassageKind::Comment)
            });
            if !words.is_empty() && !is_prose && (by_brackets || depth == 0) {
                lines.push(Line {
                    start: if lines.is_empty() { opening.end } else { start },
                    indent,
                    depth,
                    least_depth: depth,
                    continues: CONTINUING_MARKS.iter().any(|mark| words.starts_with_str(mark))
                        || is_among(first_word(words), CONTINUING_WORDS),
                    leads: LEADING_MARKS.iter().any(|mark| words.starts_with_str(mark)),
                    closes: words.ends_with(b";") || words.ends_with(b"}"),
                });
            }
            start += whole.len();
            while let Some((_, bracket)) = brackets.next_if(|&(at, _)| at < start) {
                depth = if closer_of(bracket).is_some() { depth + 1 } else { depth - 1 };
                lines.last_mut().into_iter().for_each(|line| line.least_depth = line.least_depth.min(depth));
            }
        }
        Self { lines, end: text.len(), opening, by_brackets }
    }

    /// All lines, by index, as the other methods take them.
    pub fn all(&self) -> Range<usize> {
        0..self.lines.len()
    }

    pub fn start(&self, line: usize) -> usize {
        self.lines.get(line).map_or(self.end, |line| line.start)
    }

    pub fn bytes(&self, lines: &Range<usize>) -> Range<usize> {
        self.start(lines.start)..self.start(lines.end)
    }

    fn level(&self, line: &Line) -> usize {
        if self.by_brackets { line.least_depth } else { line.indent }
    }

    fn outer_level(&self, lines: &Range<usize>) -> usize {
        self.lines[lines.clone()].iter().map(|line| self.level(line)).min().unwrap_or(0)
    }

    /// The statements in a block.
    pub fn statements(&self, block: Range<usize>) -> Vec<Range<usize>> {
        let level = self.outer_level(&block);
        let mut statements: Vec<Range<usize>> = Vec::new();
        let mut is_led = false;
        for index in block {
            let line = &self.lines[index];
            let is_outer = self.level(line) == level && line.depth == line.least_depth && !line.continues;
            let starts_after = |last: &Range<usize>| {
                is_outer
                    && !is_led
                    && (line.indent <= self.lines[last.start].indent || self.lines[index - 1].closes)
            };
            match statements.last_mut() {
                Some(last) if !starts_after(last) => last.end = index + 1,
                _ => statements.push(index..index + 1),
            }
            let is_aligned =
                statements.last().is_some_and(|last| line.indent <= self.lines[last.start].indent);
            if is_aligned {
                is_led = if is_outer { line.leads } else { is_led } && !line.closes;
            }
        }
        statements
    }

    /// The runs of lines that are nested in a statement.
    pub fn blocks(&self, statement: &Range<usize>) -> Vec<Range<usize>> {
        let level = self.outer_level(statement);
        let mut blocks: Vec<Range<usize>> = Vec::new();
        for index in statement.clone().filter(|&index| self.level(&self.lines[index]) > level) {
            match blocks.last_mut() {
                Some(last) if last.end == index => last.end += 1,
                _ => blocks.push(index..index + 1),
            }
        }
        blocks
    }
}

fn closer_of(bracket: u8) -> Option<u8> {
    b"([{".find_byte(bracket).map(|index| b")]}"[index])
}

fn is_balanced(brackets: &[(usize, u8)]) -> bool {
    let mut open = Vec::new();
    let fits = |&(_, bracket): &(usize, u8)| match closer_of(bracket) {
        Some(closer) => {
            open.push(closer);
            true
        }
        None => open.pop() == Some(bracket),
    };
    brackets.iter().all(fits) && open.is_empty()
}

/// Each bracket that is a token or part of one, such as `${`, and its offset.
fn brackets_in(tree: &Tree) -> Vec<(usize, u8)> {
    let (mut brackets, mut cursor) = (Vec::new(), tree.walk());
    loop {
        if cursor.goto_first_child() {
            continue;
        }
        let token = cursor.node();
        if !token.is_named() && !token.is_missing() {
            let marks = token.kind().bytes().filter(|byte| b"([{}])".contains(byte));
            brackets.extend(marks.map(|bracket| (token.start_byte(), bracket)));
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return brackets;
            }
        }
    }
}
