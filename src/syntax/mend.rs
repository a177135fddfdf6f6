//! Reads a file with errors one statement at a time, so that an error spoils only the statement that it is in.
//!
//! Each is parsed inside its frame: the first and last lines of the statements around it. One that fails is
//! parsed without its blocks, and then each statement in those. What fails even so is unsure.

use std::ops::Range;

use super::layout::Layout;
use super::parse::Reader;
use super::walk::Harvest;
use super::{Category, Declaration, has_word};

/// All the parses together may take this many times the file's size, and a little more for a small file.
const EFFORT_FACTOR: usize = 12;
const LEAST_EFFORT: usize = 1 << 16;
const DEEPEST: usize = 32;

#[derive(Default)]
struct Frame {
    parts: Vec<Range<usize>>,
    depth: usize,
    /// It has errors of its own.
    is_flawed: bool,
    /// Its statements are code, so most of them declare nothing.
    in_routine: bool,
}

struct Mender<'a, 'r> {
    reader: &'a mut Reader<'r>,
    layout: &'a Layout,
    effort_left: usize,
    kept: Harvest,
}

pub fn by_statements(reader: &mut Reader, layout: &Layout) -> Option<Harvest> {
    let effort_left = LEAST_EFFORT + EFFORT_FACTOR * reader.view.len();
    let mut mender = Mender { reader, layout, effort_left, kept: Harvest::default() };
    let parts = Vec::from_iter(Some(layout.opening.clone()).filter(|opening| !opening.is_empty()));
    mender.block(layout.all(), &Frame { parts, ..Frame::default() })?;
    Some(mender.kept)
}

fn is_within(parts: &[Range<usize>], at: usize) -> bool {
    parts.get(parts.partition_point(|part| part.end <= at)).is_some_and(|part| part.start <= at)
}

fn joined(frame: &Frame, own: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut parts = [&frame.parts, own].concat();
    parts.sort_by_key(|part| part.start);
    parts
}

impl Mender<'_, '_> {
    /// What the `own` parts declare, when they are parsed in the frame.
    fn read(&mut self, own: &[Range<usize>], frame: &Frame) -> Option<Harvest> {
        let parts = joined(frame, own);
        self.effort_left = self.effort_left.saturating_sub(parts.iter().map(Range::len).sum());
        let mut harvest = self.reader.read(&parts)?;
        let draft = &mut harvest.draft;
        draft.declarations.retain(|declaration| is_within(own, declaration.name_at));
        draft.passages.retain(|passage| is_within(own, passage.span.start));
        draft.doubts.retain(|doubt| !frame.is_flawed || is_within(own, doubt.start));
        Some(harvest)
    }

    fn block(&mut self, lines: Range<usize>, frame: &Frame) -> Option<()> {
        let mut statements = self.layout.statements(lines.clone()).into_iter().peekable();
        while let Some(mut statement) = statements.next() {
            if self.effort_left == 0 || frame.depth == DEEPEST {
                statement.end = lines.end;
                let rest = self.layout.bytes(&statement);
                let harvest = self.read(std::slice::from_ref(&rest), frame)?;
                self.keep_whole(harvest, rest, frame);
                break;
            }
            let span = self.layout.bytes(&statement);
            let harvest = self.read(std::slice::from_ref(&span), frame)?;
            if harvest.draft.doubts.is_empty() {
                self.keep(harvest, &span);
                continue;
            }
            // The cut may have fallen inside a statement.
            if let Some(next) = statements.peek() {
                let both = span.start..self.layout.bytes(next).end;
                let harvest = self.read(std::slice::from_ref(&both), frame)?;
                if harvest.draft.doubts.is_empty() {
                    self.keep(harvest, &both);
                    statements.next();
                    continue;
                }
            }
            if !self.take_apart(&statement, frame)? {
                self.keep_whole(harvest, span, frame);
            }
        }
        Some(())
    }

    /// Reads a statement without its blocks, and then each of those. `false` if that does not help.
    fn take_apart(&mut self, statement: &Range<usize>, frame: &Frame) -> Option<bool> {
        let (span, blocks) = (self.layout.bytes(statement), self.layout.blocks(statement));
        let holes: Vec<_> = blocks.iter().map(|block| self.layout.bytes(block)).collect();
        let starts = std::iter::once(span.start).chain(holes.iter().map(|hole| hole.end));
        let ends = holes.iter().map(|hole| hole.start).chain([span.end]);
        let own: Vec<_> =
            starts.zip(ends).map(|(start, end)| start..end).filter(|it| !it.is_empty()).collect();
        let (Some(last_hole), Some(last_own)) = (holes.last(), own.last()) else { return Some(false) };
        let mut shell = self.read(&own, frame)?;
        // A block that only indentation marks is not in the range of its shell.
        if last_hole.end == span.end {
            let opening_line = self.layout.start(blocks[blocks.len() - 1].start - 1);
            let is_open = |declaration: &&mut Declaration| declaration.span.end > opening_line;
            shell.draft.declarations.iter_mut().filter(is_open).for_each(|open| open.span.end = span.end);
        }
        let is_flawed = !shell.draft.doubts.is_empty();
        let holds =
            |hole: &Range<usize>, it: &Declaration| it.span.start < hole.start && hole.start <= it.span.end;
        if is_flawed && !own.iter().any(|part| self.may_declare(&shell, part, frame)) {
            shell.draft.doubts.clear();
        } else if is_flawed && !shell.draft.declarations.iter().any(|it| holds(last_hole, it)) {
            return Some(false);
        }
        let mut inner = Frame {
            parts: joined(frame, &own),
            depth: frame.depth + 1,
            is_flawed: frame.is_flawed || is_flawed,
            in_routine: false,
        };
        // Its errors are in its own lines, or else it lacks its end.
        for doubt in &mut shell.draft.doubts {
            let part = own.iter().find(|part| doubt.start < part.end).unwrap_or(last_own);
            let is_own = part.contains(&doubt.start) && doubt.end <= part.end && self.layout.by_brackets;
            *doubt = if is_own { doubt.clone() } else { span.clone() };
        }
        for (block, hole) in blocks.into_iter().zip(&holes) {
            let around = shell.draft.declarations.iter().rfind(|it| holds(hole, it));
            inner.in_routine = around.map_or(frame.in_routine, |it| it.category == Category::Routine);
            self.block(block, &inner)?;
        }
        self.keep(shell, &span);
        Some(true)
    }

    fn may_declare(&self, harvest: &Harvest, span: &Range<usize>, frame: &Frame) -> bool {
        !frame.in_routine
            || !harvest.draft.declarations.is_empty()
            || has_word(&self.reader.view[span.clone()], self.reader.input.keywords)
    }

    /// Keeps what the parser made of a statement in spite of its errors.
    fn keep_whole(&mut self, mut harvest: Harvest, mut span: Range<usize>, frame: &Frame) {
        let is_unsure = self.may_declare(&harvest, &span, frame) && !harvest.draft.doubts.is_empty();
        harvest.draft.doubts.clear();
        self.keep(harvest, &span);
        if is_unsure {
            span.start +=
                self.reader.view[span.clone()].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
            self.kept.draft.doubts.push(span);
        }
    }

    fn keep(&mut self, Harvest { draft, exports, embedded_doubts, .. }: Harvest, span: &Range<usize>) {
        let kept = &mut self.kept.draft;
        let clip = |bytes: &mut Range<usize>| *bytes = bytes.start.max(span.start)..bytes.end.min(span.end);
        kept.declarations.extend(draft.declarations.into_iter().map(|mut declaration| {
            clip(&mut declaration.span);
            clip(&mut declaration.head);
            declaration
        }));
        kept.passages.extend(draft.passages);
        kept.doubts.extend(draft.doubts);
        self.kept.exports.extend(exports);
        self.kept
            .embedded_doubts
            .extend(embedded_doubts.into_iter().filter(|doubt| span.contains(&doubt.start)));
    }
}
