//! The top-level items around some places in a file, so that a lookup need not parse all of it.

use std::ops::Range;

use bstr::ByteSlice;

use crate::language::Language;

/// Past this many, one parse of the whole file is as cheap.
const MOST_EXCERPTS: usize = 64;

/// Ranges of whole items that hold every one of the ascending `places`, or `None` if that is in doubt.
pub fn around(language: Language, source: &[u8], places: &[usize]) -> Option<Vec<Range<usize>>> {
    let mut excerpts: Vec<Range<usize>> = Vec::new();
    for &place in places {
        let covered = excerpts.last().map_or(0, |last| last.end);
        if place < covered {
            continue;
        }
        let is_boundary = |line: &usize| starts_item(source, *line);
        let start =
            memchr::memrchr_iter(b'\n', &source[covered..place]).map(|at| covered + at + 1).find(is_boundary);
        let end = memchr::memchr_iter(b'\n', &source[place..]).map(|at| place + at + 1).find(is_boundary);
        let end = end.unwrap_or(source.len());
        match (start, excerpts.last_mut()) {
            (None, Some(last)) => last.end = end,
            _ => excerpts.push(start.unwrap_or(0)..end),
        }
    }
    let is_sound = |excerpt: &Range<usize>| !may_end_inside_literal(language, &source[..excerpt.start]);
    (excerpts.len() <= MOST_EXCERPTS && excerpts.iter().all(is_sound)).then_some(excerpts)
}

/// An unindented word, other than a label, after a blank line or the end of an unindented statement.
fn starts_item(source: &[u8], line: usize) -> bool {
    let word =
        source[line..].iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count();
    if word == 0 || source.get(line + word) == Some(&b':') {
        return false;
    }
    let previous = source[..line].lines().next_back().unwrap_or_default();
    let is_unindented = previous.first().is_some_and(|first| !first.is_ascii_whitespace());
    let is_preamble =
        ["//", "#[", "# "].iter().any(|mark| previous.starts_with_str(mark)) || previous.ends_with(b"*/");
    previous.is_empty() || is_preamble || (is_unindented && (previous.ends_with(b";") || previous == b"}"))
}

/// Whether `text` may stop inside a comment or a string of many lines, where code is only text.
fn may_end_inside_literal(language: Language, text: &[u8]) -> bool {
    let is_odd = |quote: &str| text.find_iter(quote).count() % 2 == 1;
    let is_open = |open: &str, close: &str| {
        text.rfind(open).is_some_and(|at| !text[at + open.len()..].contains_str(close))
    };
    match language {
        Language::Python => is_odd("\"\"\"") || is_odd("'''"),
        Language::Rust => {
            is_open("/*", "*/")
                || is_open("#\"", "\"#")
                || ["\"\\\n", "r\"\n", " \"\n", "(\"\n"].iter().any(|open| is_open(open, "\""))
        }
        Language::C => is_open("/*", "*/"),
        _ => is_open("/*", "*/") || is_odd("`"),
    }
}
