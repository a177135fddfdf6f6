//! One search of text. A denied `grep`, a host's search tool and `search` all come down to a [`Search`].

use std::io;
use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use bstr::ByteSlice;
use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{BinaryDetection, Searcher, SearcherBuilder, Sink, SinkContext, SinkMatch};
use regex_automata::{Anchored, Input, MatchKind, meta, util::syntax};

use crate::call::Report;

/// Whose habits a search has where programs differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Manner {
    /// Bytes as they are, and the longest of the matches that start at one place.
    Grep,
    /// A byte-order mark is dropped, and UTF-16 is read.
    Ripgrep,
    /// The same, and `$` matches before a carriage return.
    #[default]
    Own,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Case {
    #[default]
    Exact,
    Ignored,
    /// Ignored unless the pattern has a capital.
    Smart,
}

#[derive(Clone, Debug, Default)]
pub struct Search {
    /// In the syntax of the `regex` crate. A line matches if any does.
    pub patterns: Vec<String>,
    pub manner: Manner,
    pub case: Case,
    pub whole_words: bool,
    pub whole_lines: bool,
    pub is_inverted: bool,
    pub spans_lines: bool,
    pub before: usize,
    pub after: usize,
    pub most_per_file: Option<usize>,
    pub report: Report,
}

pub struct Finder {
    pub search: Search,
    matcher: RegexMatcher,
    longest: Option<meta::Regex>,
}

impl Finder {
    pub fn new(search: Search) -> Result<Self> {
        // The builder wraps each pattern in a group, which would balance the likes of `a)(b`.
        for pattern in &search.patterns {
            regex_syntax::ast::parse::Parser::new().parse(pattern)?;
        }
        let mut builder = RegexMatcherBuilder::new();
        builder.multi_line(true).crlf(search.manner == Manner::Own);
        builder.line_terminator(Some(b'\n').filter(|_| !search.spans_lines));
        builder.case_insensitive(search.case == Case::Ignored).case_smart(search.case == Case::Smart);
        builder.word(search.whole_words).whole_line(search.whole_lines);
        let longest = (search.manner == Manner::Grep && search.report == Report::Matches).then(|| {
            let end = if search.whole_lines {
                "$"
            } else if search.whole_words {
                r"\b{end-half}"
            } else {
                ""
            };
            meta::Builder::new()
                .configure(meta::Config::new().match_kind(MatchKind::All).utf8_empty(false))
                .syntax(syntax::Config::new().utf8(false).case_insensitive(search.case == Case::Ignored))
                .build(&format!("(?:{}){end}", search.patterns.join("|")))
                .map_err(anyhow::Error::from)
        });
        Ok(Self { matcher: builder.build_many(&search.patterns)?, longest: longest.transpose()?, search })
    }

    pub fn is_match(&self, text: &[u8]) -> bool {
        self.matcher.is_match(text).unwrap_or(false)
    }

    /// Whether a match may be empty.
    pub fn may_match_empty(&self) -> bool {
        let shortest = |pattern: &String| regex_syntax::parse(pattern).ok()?.properties().minimum_len();
        self.search.patterns.iter().any(|pattern| shortest(pattern) == Some(0))
    }

    /// The matches in one line that are not empty.
    pub fn matches<'a>(&'a self, line: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
        let find_from = move |start: usize| {
            let found =
                self.matcher.find_at(line, Some(start).filter(|start| *start <= line.len())?).ok()??;
            let rest = Input::new(line).range(found.start()..).anchored(Anchored::Yes);
            let longest = self.longest.as_ref().and_then(|regex| regex.search_half(&rest));
            Some(found.start()..longest.map_or(found.end(), |end| end.offset()))
        };
        std::iter::successors(find_from(0), move |last| find_from(last.end.max(last.start + 1)))
            .filter(|found| !found.is_empty())
    }

    /// Each thread needs its own, as a matcher's scratch space is slow to share.
    pub fn reader(&self, counts_lines: bool) -> Reader<'_> {
        let search = &self.search;
        let mut builder = SearcherBuilder::new();
        builder.invert_match(search.is_inverted).multi_line(search.spans_lines).line_number(counts_lines);
        builder.bom_sniffing(search.manner != Manner::Grep);
        if search.report == Report::Lines {
            builder.before_context(search.before).after_context(search.after);
        }
        Reader { search, matcher: self.matcher.clone(), searcher: builder.build() }
    }
}

pub struct Row<'a> {
    /// From 1, or 0 from a reader that does not count.
    pub number: usize,
    /// Without its newline, but with any carriage return.
    pub text: &'a [u8],
    pub is_match: bool,
    /// Whether lines were left out between this and the row before it.
    pub follows_gap: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub matching_lines: usize,
    pub is_binary: bool,
}

/// What to do on meeting a NUL byte.
#[derive(Clone, Copy, PartialEq)]
pub enum OnBinary {
    Stop,
    GoOn,
}

pub struct Reader<'a> {
    search: &'a Search,
    matcher: RegexMatcher,
    searcher: Searcher,
}

impl Reader<'_> {
    /// Calls `visit` with each row until it returns false.
    pub fn file(
        &mut self,
        path: &Path,
        on_binary: OnBinary,
        visit: impl FnMut(Row) -> bool,
    ) -> io::Result<Tally> {
        self.read(super::lines::open(path)?, on_binary, visit)
    }

    pub fn read(
        &mut self,
        text: impl io::Read,
        on_binary: OnBinary,
        visit: impl FnMut(Row) -> bool,
    ) -> io::Result<Tally> {
        let detection =
            if on_binary == OnBinary::Stop { BinaryDetection::quit } else { BinaryDetection::convert };
        self.searcher.set_binary_detection(detection(0));
        let mut sink = Rows {
            search: self.search,
            visit,
            tally: Tally::default(),
            follows_gap: false,
            trailing: 0,
            is_done: false,
        };
        if self.search.most_per_file != Some(0) {
            self.searcher.search_reader(&self.matcher, text, &mut sink)?;
        }
        Ok(sink.tally)
    }
}

struct Rows<'a, F> {
    search: &'a Search,
    visit: F,
    tally: Tally,
    follows_gap: bool,
    /// The lines of context that are still owed after the last match that counts.
    trailing: usize,
    /// In an inverted search, the searcher goes on to a last line that has no newline after it was told to stop.
    is_done: bool,
}

impl<F: FnMut(Row) -> bool> Rows<'_, F> {
    fn add(&mut self, number: Option<u64>, lines: &[u8], is_match: bool) -> bool {
        self.is_done = self.is_done
            || !lines.lines_with_terminator().zip(number.unwrap_or(0) as usize..).all(|(line, number)| {
                let is_past_limit = Some(self.tally.matching_lines) == self.search.most_per_file;
                if is_past_limit {
                    self.trailing = self.trailing.saturating_sub(1);
                } else if is_match {
                    self.tally.matching_lines += 1;
                    self.trailing = if self.search.report == Report::Lines { self.search.after } else { 0 };
                }
                let (text, follows_gap) =
                    (line.strip_suffix(b"\n").unwrap_or(line), std::mem::take(&mut self.follows_gap));
                let is_match = is_match && !(is_past_limit && self.search.manner == Manner::Grep);
                let is_last =
                    Some(self.tally.matching_lines) == self.search.most_per_file && self.trailing == 0;
                let is_settled = matches!(self.search.report, Report::FilesWith | Report::FilesWithout);
                (self.visit)(Row { number, text, is_match, follows_gap }) && !is_last && !is_settled
            });
        !self.is_done
    }
}

impl<F: FnMut(Row) -> bool> Sink for Rows<'_, F> {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, found: &SinkMatch) -> io::Result<bool> {
        Ok(self.add(found.line_number(), found.bytes(), true))
    }

    fn context(&mut self, _: &Searcher, context: &SinkContext) -> io::Result<bool> {
        Ok(self.add(context.line_number(), context.bytes(), false))
    }

    fn context_break(&mut self, _: &Searcher) -> io::Result<bool> {
        self.follows_gap = true;
        Ok(true)
    }

    fn binary_data(&mut self, _: &Searcher, _: u64) -> io::Result<bool> {
        self.tally.is_binary = true;
        Ok(true)
    }
}
