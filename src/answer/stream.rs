//! What a program prints: the very bytes, in blocks that remember where they came from.

use std::path::PathBuf;
use std::sync::Arc;

use bstr::ByteSlice;

use crate::tools::finder::Finder;
use crate::tools::traversal::LeftOut;

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Other,
    /// Rows of a search, each of which starts with this name of its file.
    Rows(Arc<str>),
    /// One run of a file's lines.
    Lines {
        file: Arc<SourceFile>,
        first: usize,
        is_window: bool,
    },
}

#[derive(Debug, PartialEq)]
pub struct SourceFile {
    pub name: String,
    pub real: PathBuf,
    /// Of as much of it as was read.
    pub line_count: usize,
}

pub struct Block {
    pub origin: Origin,
    pub text: Vec<u8>,
}

impl Block {
    pub fn file(&self) -> Option<&SourceFile> {
        if let Origin::Lines { file, .. } = &self.origin { Some(file) } else { None }
    }
}

/// What the reader must know beside the text. No filter drops it.
#[derive(Default)]
pub struct Remarks {
    pub notes: Vec<String>,
    /// What the programs would have written to standard error.
    pub errors: Vec<String>,
    /// The same, where it was sent to `/dev/null`. It is told only beside an empty answer.
    pub silenced: Vec<String>,
    pub left_out: LeftOut,
    /// Whether the real program would have gone into what `left_out` names.
    pub falls_short: bool,
    /// Whether a limit cut a sweep, whose order of files is not the real program's.
    pub was_cut: bool,
    pub has_read: bool,
    pub has_dumped: bool,
    pub has_searched: bool,
    pub has_swept: bool,
    /// The last search, by which a long line is cut around its match.
    pub finder: Option<Arc<Finder>>,
}

#[derive(Default)]
pub struct Stream {
    pub blocks: Vec<Block>,
    pub has_failed: bool,
    /// The few lines that a limit cut from a sweep. They reach the agent only if nothing else handles the stream.
    pub overflow: Vec<Block>,
    /// Whether the limit cut nothing but those.
    pub is_all_told: bool,
    /// The folders of a `tree`, whose map stands in for a listing that is too long. The same holds for it.
    pub mapped: Vec<PathBuf>,
}

/// A smaller limit asks for a sample, and a larger one guards against a flood.
const LEAST_GUARD: usize = 10;
/// Which lines a limit keeps of a sweep depends on the order of files on the disk. If all that any order
/// could give are at most this many times the limit, they are all given.
const MOST_PER_GUARD: usize = 4;

/// The lines of a sweep to gather for a limit of `count`, and one more to tell whether there are others.
pub fn lines_for_limit(count: usize) -> usize {
    count.saturating_mul(if count < LEAST_GUARD { 1 } else { MOST_PER_GUARD + 2 }).saturating_add(1)
}

/// A line without its newline. A carriage return is text, as it is to the real programs.
pub fn content(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\n").unwrap_or(line)
}

impl Stream {
    pub fn of_text(text: impl Into<Vec<u8>>) -> Self {
        let mut stream = Self::default();
        stream.push(Origin::Other, text.into());
        stream
    }

    pub fn of_lines(lines: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut text = Vec::new();
        for line in lines {
            text.extend_from_slice(line.as_ref());
            text.push(b'\n');
        }
        Self::of_text(text)
    }

    pub fn failing_if(self, has_failed: bool) -> Self {
        Self { has_failed, ..self }
    }

    pub fn push(&mut self, origin: Origin, text: Vec<u8>) {
        if !text.is_empty() {
            self.blocks.push(Block { origin, text });
        }
    }

    /// The status is that of the later one.
    pub fn append(&mut self, later: Self) {
        self.blocks.extend(later.blocks);
        self.has_failed = later.has_failed;
    }

    pub fn size(&self) -> usize {
        self.blocks.iter().map(|block| block.text.len()).sum()
    }

    pub fn bytes(&self) -> Vec<u8> {
        bstr::concat(self.blocks.iter().map(|block| &block.text))
    }

    /// As the next program sees it: a last line without a newline runs on into the next block.
    pub fn piped(self) -> Self {
        let runs_on = self.blocks.iter().rev().skip(1).any(|block| !block.text.ends_with(b"\n"));
        if runs_on { Self::of_text(self.bytes()) } else { self }
    }

    /// Without their newlines.
    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        self.blocks.iter().flat_map(|block| block.text.lines_with_terminator()).map(content)
    }

    /// The first `count` lines of a sweep.
    pub fn limited(&self, count: usize, remarks: &mut Remarks) -> Self {
        let (total, mut kept) = (self.lines().count(), self.retain(true, |number, _| number <= count));
        let mut given = total.min(count);
        if total < lines_for_limit(count) {
            let is_early = |block: &Block| (0..block.text.lines().count()).map(move |index| index < count);
            let may_be_kept: Vec<bool> = self.blocks.iter().flat_map(is_early).collect();
            let others = self.retain(true, |number, _| number > count && may_be_kept[number - 1]);
            if given + others.lines().count() <= count.saturating_mul(MOST_PER_GUARD) {
                given += others.lines().count();
                kept.overflow = others.blocks;
            }
        }
        kept.is_all_told = given == total;
        remarks.was_cut |= total > count;
        kept
    }

    /// The lines that `keeps` picks by their number from 1 and their text.
    pub fn retain(&self, is_window: bool, mut keeps: impl FnMut(usize, &[u8]) -> bool) -> Self {
        self.edit(is_window, |number, line, out| {
            if keeps(number, content(line)) {
                out.extend_from_slice(line);
            }
        })
    }

    /// What `write` makes of each line, which it is given with its number and its newline.
    pub fn edit(&self, is_window: bool, mut write: impl FnMut(usize, &[u8], &mut Vec<u8>)) -> Self {
        let (mut edited, mut number) = (Self::default(), 0);
        for block in &self.blocks {
            let origin_at = |offset: usize| match &block.origin {
                Origin::Lines { file, first, is_window: was } => {
                    Origin::Lines { file: file.clone(), first: first + offset, is_window: is_window || *was }
                }
                other => other.clone(),
            };
            let (mut text, mut start) = (Vec::new(), 0);
            for (offset, line) in block.text.lines_with_terminator().enumerate() {
                let before = text.len();
                number += 1;
                write(number, line, &mut text);
                if text.len() == before && matches!(block.origin, Origin::Lines { .. }) {
                    if before > 0 {
                        edited.push(origin_at(start), std::mem::take(&mut text));
                    }
                    start = offset + 1;
                }
            }
            edited.push(origin_at(start), text);
        }
        edited
    }
}
