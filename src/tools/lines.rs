//! Streams the lines of a file that match a pattern, with ripgrep's searcher.

use std::io;
use std::path::Path;

use bstr::ByteSlice;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{BinaryDetection, Searcher, SearcherBuilder, Sink, SinkMatch};

/// A line has to fit in memory; a file does not.
const LONGEST_LINE: usize = 64 << 20;

pub struct Line<'a> {
    /// From 1, or 0 from a reader that does not count.
    pub number: usize,
    pub text: &'a [u8],
}

/// Matches within one line, where `$` also matches before a carriage return.
pub fn matcher_builder() -> RegexMatcherBuilder {
    let mut builder = RegexMatcherBuilder::new();
    builder.multi_line(true).crlf(true).line_terminator(Some(b'\n'));
    builder
}

pub struct LineReader(Searcher);

impl LineReader {
    /// The faster reader, for a pass over a whole tree.
    pub fn unnumbered() -> Self {
        Self::build(SearcherBuilder::new().line_number(false))
    }

    pub fn numbered() -> Self {
        Self::build(&mut SearcherBuilder::new())
    }

    fn build(builder: &mut SearcherBuilder) -> Self {
        Self(builder.binary_detection(BinaryDetection::quit(0)).build())
    }

    pub fn has_match(&mut self, path: &Path, matcher: &RegexMatcher) -> bool {
        let mut has_match = false;
        let outcome = self.read(path, matcher, |_| {
            has_match = true;
            false
        });
        outcome.is_ok() && has_match
    }

    /// Calls `visit` until it returns false. A binary file is an error of kind `InvalidData`.
    pub fn read(
        &mut self,
        path: &Path,
        matcher: &RegexMatcher,
        visit: impl FnMut(Line) -> bool,
    ) -> io::Result<()> {
        self.0.search_reader(matcher, open(path)?, Visitor(visit))
    }
}

pub(super) fn open(path: &Path) -> io::Result<impl io::Read> {
    Ok(ShortLines { source: std::fs::File::open(path)?, since_newline: 0 })
}

/// Fails on an overlong line. The searcher's own heap limit would allocate that much for every reader.
struct ShortLines<R> {
    source: R,
    since_newline: usize,
}

impl<R: io::Read> io::Read for ShortLines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        self.since_newline =
            buffer[..length].rfind_byte(b'\n').map_or(self.since_newline + length, |at| length - at);
        if self.since_newline > LONGEST_LINE {
            return Err(io::Error::other(format!("a line is over {} MiB", LONGEST_LINE >> 20)));
        }
        Ok(length)
    }
}

struct Visitor<F>(F);

impl<F: FnMut(Line) -> bool> Sink for Visitor<F> {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, found: &SinkMatch) -> io::Result<bool> {
        let text = found.bytes().lines().next().unwrap_or_default();
        Ok(self.0(Line { number: found.line_number().unwrap_or(0) as usize, text }))
    }

    fn binary_data(&mut self, _: &Searcher, _: u64) -> io::Result<bool> {
        Err(io::Error::new(io::ErrorKind::InvalidData, "a binary file"))
    }
}
