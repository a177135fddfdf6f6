//! Runs a grammar's parsers over a file, or over parts of it.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::{ControlFlow, Range};

use bstr::ByteSlice;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Point, Tree};

use super::grammar::{Blocks, Dialect, Grammar};
use super::layout::Layout;
use super::site::children;
use super::walk::{Context, Harvest, Walker};
use super::{Draft, Input, Lines, blank, has_word, is_among, is_word_byte, mend};

/// Macros inside macros are followed this deep.
const DEEPEST_EMBEDDING: usize = 4;

impl Grammar {
    /// `None` if that takes too long.
    pub fn read(&self, input: Input) -> Option<Draft> {
        self.read_view(input, input.text)
    }

    /// Parses `view`, a copy of the text in which what the grammar should not see is blank.
    pub fn read_view(&self, input: Input, view: &[u8]) -> Option<Draft> {
        let mut view = join_comments(view, self.line_comment);
        let unread = (self.too_deep)(&view).map(|start| start..view.len());
        if let Some(unread) = unread.clone() {
            blank(&mut view.to_mut()[unread]);
        }
        let mut dialects: Vec<&Dialect> = self.dialects.iter().collect();
        dialects.sort_by_key(|dialect| !is_among(input.suffix.as_bytes(), dialect.suffixes));
        let mut best = Attempt::new(self, dialects.first()?, input, &view)?;
        let respelled = if best.damage > 0 { respell(&view, self.respellings) } else { None };
        let others = dialects.iter().skip(usize::from(respelled.is_none()));
        for dialect in others {
            if best.damage > 0 {
                let other = Attempt::new(self, dialect, input, respelled.as_deref().unwrap_or(&view))?;
                best = if other.damage < best.damage { other } else { best };
            }
        }
        let Attempt { mut reader, tree, mut harvest, damage } = best;
        if damage > 0 && self.blocks != Blocks::Unmarked {
            let layout = Layout::new(reader.view, &tree, &harvest.draft.passages, self);
            drop(tree);
            harvest = mend::by_statements(&mut reader, &layout)?;
        }
        harvest.draft.doubts.extend(harvest.embedded_doubts.drain(..).chain(unread));
        Some(settle_visibility(harvest, input.text))
    }
}

struct Attempt<'a> {
    reader: Reader<'a>,
    tree: Tree,
    harvest: Harvest,
    /// How much of the text is in errors.
    damage: usize,
}

impl<'a> Attempt<'a> {
    fn new(grammar: &'a Grammar, dialect: &Dialect, input: Input<'a>, view: &'a [u8]) -> Option<Self> {
        let (language, mut parser) = ((dialect.parser)(), Parser::new());
        parser.set_language(&language).ok()?;
        let walker = Walker::new(grammar, &language, input);
        let mut reader = Reader { input, view, parser, walker, lines: None };
        let tree = reader.parse(&[])?;
        let harvest = reader.harvest(&tree)?;
        let damage = harvest.draft.doubts.iter().map(|doubt| doubt.len() + 1).sum();
        Some(Self { reader, tree, harvest, damage })
    }
}

pub(super) struct Reader<'a> {
    pub input: Input<'a>,
    pub view: &'a [u8],
    parser: Parser,
    walker: Walker<'a>,
    lines: Option<Lines>,
}

impl Reader<'_> {
    /// What the parts give when they are read as one text.
    pub fn read(&mut self, parts: &[Range<usize>]) -> Option<Harvest> {
        let tree = self.parse(parts)?;
        self.harvest(&tree)
    }

    /// No parts means all of the text.
    fn parse(&mut self, parts: &[Range<usize>]) -> Option<Tree> {
        let (view, input) = (self.view, self.input);
        let mut point = |offset: usize| {
            let lines = self.lines.get_or_insert_with(|| Lines::of(view));
            Point { row: lines.number(offset) - 1, column: lines.column(offset) }
        };
        let range = |part: &Range<usize>| tree_sitter::Range {
            start_byte: part.start,
            end_byte: part.end,
            start_point: point(part.start),
            end_point: point(part.end),
        };
        let ranges: Vec<_> = parts.iter().map(range).collect();
        self.parser.set_included_ranges(&ranges).ok().filter(|()| !input.is_overdue())?;
        let mut in_time = |_: &ParseState| {
            if input.is_overdue() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let options = ParseOptions::new().progress_callback(&mut in_time);
        self.parser.parse_with_options(&mut |at, _| view.get(at..).unwrap_or_default(), None, Some(options))
    }

    fn harvest(&mut self, tree: &Tree) -> Option<Harvest> {
        let mut harvest = Harvest::default();
        self.walker.walk(tree, Context::default(), &mut harvest);
        let errors = harvest.draft.doubts.len();
        for _ in 0..DEEPEST_EMBEDDING {
            for (span, context) in std::mem::take(&mut harvest.embedded) {
                let tree = self.parse(&[span])?;
                self.walker.walk(&tree, context, &mut harvest);
                // A macro may take any syntax, so an error matters only if it may hold a declaration or its end.
                let root = tree.root_node();
                let errors =
                    children(root).chain([root]).filter(Node::is_error).map(|error| error.byte_range());
                let may_declare = |error: &Range<usize>| {
                    let text = &self.view[error.clone()];
                    text.starts_with(b"}") || has_word(text, self.input.keywords)
                };
                harvest.embedded_doubts.extend(errors.filter(may_declare));
            }
        }
        harvest.draft.doubts.truncate(errors);
        Some(harvest)
    }
}

/// A member is public only if all that encloses it is.
fn settle_visibility(Harvest { mut draft, exports, .. }: Harvest, text: &[u8]) -> Draft {
    let exported: HashSet<&[u8]> = exports.into_iter().filter_map(|name| text.get(name)).collect();
    let mut enclosing: Vec<bool> = Vec::new();
    draft.sort();
    for declaration in &mut draft.declarations {
        let outermost = declaration.owner.as_ref().unwrap_or(&declaration.name);
        declaration.public |= declaration.depth == 0 && exported.contains(outermost.as_bytes());
        enclosing.truncate(declaration.depth);
        declaration.public &= enclosing.last().is_none_or(|&public| public);
        enclosing.push(declaration.public);
    }
    draft
}

/// Puts each run of lines that start with `mark` on one line. That changes no parse: if the first line ends
/// in a literal or a block comment, the second goes on in it, and otherwise the second is a comment.
fn join_comments<'a>(text: &'a [u8], mark: &str) -> Cow<'a, [u8]> {
    let mut joined = Cow::Borrowed(text);
    let (mut start, mut comment_end) = (0, None);
    for line in text.lines_with_terminator() {
        let words = line.trim_ascii_start();
        if words.starts_with_str(mark) {
            if let Some(end) = comment_end {
                joined.to_mut()[end..start].fill(b' ');
            }
            comment_end = Some(start + line.trim_ascii_end().len());
        } else if !words.is_empty() {
            comment_end = None;
        }
        start += line.len();
    }
    joined
}

/// `None` if the text has none of the spellings.
fn respell(text: &[u8], respellings: &[(&str, &str)]) -> Option<Vec<u8>> {
    let mut respelled = None;
    let splits_word = |at: usize| {
        at > 0 && text.get(at - 1..=at).is_some_and(|pair| pair.iter().all(|&byte| is_word_byte(byte)))
    };
    for (unknown, known) in respellings {
        for at in text.find_iter(unknown).filter(|&at| !splits_word(at) && !splits_word(at + unknown.len())) {
            let place = &mut respelled.get_or_insert_with(|| text.to_vec())[at..at + unknown.len()];
            blank(place);
            place[..known.len()].copy_from_slice(known.as_bytes());
        }
    }
    respelled
}
