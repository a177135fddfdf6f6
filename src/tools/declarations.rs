//! A file on disk to its declarations, within limits.

use std::fs::File;
use std::io::Read;
use std::ops::{Range, RangeInclusive};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;

use crate::language::{Language, Reader};
use crate::syntax::{Declaration, Input, Passage, PassageKind, Structure, line_range};
use crate::terminal::one_line;

const LONGEST_SIGNATURE: usize = 200;
const MOST_COMMENT_LINES: usize = 20;
const MOST_UNSURE_RANGES: usize = 5;
/// Scanning a byte costs about this many times less than parsing it with tree-sitter.
const SCANNER_DISCOUNT: u64 = 10;

/// What one file may cost.
#[derive(Clone, Copy, Debug)]
pub struct Limits<'a> {
    /// The largest file for tree-sitter, and for the much cheaper scanners.
    pub parsed_bytes: u64,
    pub scanned_bytes: u64,
    pub time: Duration,
    /// Another thread sets this to end a parse that is no longer wanted.
    pub abandoned: &'a AtomicBool,
}

static NEVER: AtomicBool = AtomicBool::new(false);

impl Limits<'_> {
    pub const USUAL: Limits<'static> = Limits {
        parsed_bytes: 10 << 20,
        scanned_bytes: 32 << 20,
        time: Duration::from_secs(10),
        abandoned: &NEVER,
    };
}

/// The language that gives a file an outline, which may be that of a document or of data.
pub fn outlined_language(path: &Path) -> Option<Language> {
    Language::outlining(&path.file_name()?.to_string_lossy())
}

/// What it costs to read this many bytes, in bytes for tree-sitter.
pub fn effort(language: Language, size: u64) -> u64 {
    match language.descriptor().reader {
        Reader::Parser(_) => size,
        Reader::Scanner(_) => size / SCANNER_DISCOUNT,
    }
}

/// A file, and all that one parse of it gives. Each list is in the order of the text.
pub struct Parsed {
    pub language: Language,
    /// Without a byte-order mark. All offsets are into this.
    pub source: Vec<u8>,
    pub declarations: Vec<Declaration>,
    /// Comments, imports, and literals that span lines.
    pub passages: Vec<Passage>,
    /// Lines that could not be read, where a declaration may be missing or have the wrong range.
    pub unsure: Vec<RangeInclusive<usize>>,
}

impl Parsed {
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_within(path, Limits::USUAL)
    }

    pub fn read_within(path: &Path, limits: Limits) -> Result<Self> {
        let language = outlined_language(path).context("not in a language that has outlines")?;
        let limit = match language.descriptor().reader {
            Reader::Parser(_) => limits.parsed_bytes,
            Reader::Scanner(_) => limits.scanned_bytes,
        };
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        ensure!(size <= limit, "over {} MiB, too large to parse", limit >> 20);
        // The same decoding as in a search: a byte-order mark is dropped, and UTF-16 becomes UTF-8.
        let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
        let mut source = Vec::with_capacity(size as usize + 1);
        decoder.utf8_passthru(true).strip_bom(true).build(file.take(limit)).read_to_end(&mut source)?;
        ensure!(source.find_byte(0).is_none(), "a binary file");
        let suffix = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        Self::of_text(language, &suffix, source, limits)
    }

    /// Any bytes are accepted. `suffix` chooses among dialects, and may be empty.
    pub fn of_text(language: Language, suffix: &str, source: Vec<u8>, limits: Limits) -> Result<Self> {
        let descriptor = language.descriptor();
        let input = Input {
            text: &source,
            suffix,
            keywords: descriptor.clues.keywords,
            deadline: Instant::now() + limits.time,
            abandoned: limits.abandoned,
        };
        let draft = match descriptor.reader {
            Reader::Parser(read) => read(input).context("took too long to parse")?,
            Reader::Scanner(read) => read(input),
        };
        let Structure { declarations, passages, unsure } = draft.settle(&source);
        Ok(Self { language, source, declarations, passages, unsure })
    }

    pub fn line_count(&self) -> usize {
        self.source.lines().count()
    }

    /// On one line, without comments.
    pub fn signature(&self, declaration: &Declaration) -> String {
        let Range { start, end } = declaration.head;
        let mut head = self.source[start..end.min(start + 8 * LONGEST_SIGNATURE)].to_vec();
        let (end, later) = (start + head.len(), &self.passages[self.passages_before(start).len()..]);
        for Passage { kind, span } in later.iter().take_while(|passage| passage.span.start < end) {
            if *kind == PassageKind::Comment {
                head[span.start - start..span.end.min(end) - start].fill(b' ');
            }
        }
        let text = one_line(&head, LONGEST_SIGNATURE);
        let text = text.trim_end_matches([' ', '{', ':', ';', ',']);
        let is_bare = self.language.descriptor().has_sections
            && !text.starts_with(&format!("{} ", declaration.kind))
            && !text.contains("func(");
        if is_bare { format!("{} {text}", declaration.kind) } else { text.to_owned() }
    }

    /// Where the comments directly above a line begin, or else `line_start`.
    pub fn start_of_comments(&self, line_start: usize) -> usize {
        let mut start = line_start;
        let above = self
            .passages_before(line_start)
            .iter()
            .rev()
            .filter(|_| self.language.descriptor().comments_lead);
        for Passage { span, .. } in above.take_while(|passage| passage.kind == PassageKind::Comment) {
            let own_start = self.source[..span.start].rfind_byte(b'\n').map_or(0, |newline| newline + 1);
            let gap = self.source.get(span.end..start).unwrap_or_default();
            let is_next_line = gap.trim_ascii().is_empty() && gap.lines().count() == 1;
            if !is_next_line || !self.source[own_start..span.start].trim_ascii().is_empty() {
                break;
            }
            start = own_start;
        }
        let kept = self.source[start..line_start].lines_with_terminator().rev().take(MOST_COMMENT_LINES);
        line_start - kept.map(<[u8]>::len).sum::<usize>()
    }

    fn passages_before(&self, offset: usize) -> &[Passage] {
        &self.passages[..self.passages.partition_point(|passage| passage.span.start < offset)]
    }

    /// Words on the unsure lines that `matters` picks, if there are any.
    pub fn caution(&self, matters: impl Fn(&RangeInclusive<usize>) -> bool) -> Option<String> {
        let mut ranges = self.unsure.iter().filter(|lines| matters(lines));
        let named: Vec<String> = ranges.by_ref().take(MOST_UNSURE_RANGES).map(line_range).collect();
        let rest =
            ranges.next_back().map(|last| format!(" and more up to {}", last.end())).unwrap_or_default();
        (!named.is_empty())
            .then(|| format!("unsure of lines {}{rest}, which did not parse", named.join(", ")))
    }
}
