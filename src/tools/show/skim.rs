//! Code with fewer bytes, for reading. Whole lines are dropped and indentation shrinks; no code is altered.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::SourceLine;
use crate::syntax::PassageKind;
use crate::terminal::printable;
use crate::tools::declarations::Parsed;

/// A line is numbered after a gap, and at least this often.
const NUMBER_EVERY: usize = 20;
const LONGEST_LOGGING: usize = 8;
/// Errors are left in, as they tell a failing path, and so is whatever may be the program's real output.
const LOGGING: &str = r"(?-u)^(?:(?:self\.|this\.|\w+\.)?_?(?i:log|logger|logging|slog)\.(?i:trace|debug|info|warn|warning)(?:f|ln|Context)?|console\.(?:debug|trace)|(?:log::|tracing::)?(?:trace|debug|info|warn)!)\(";

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Code,
    Nothing,
    /// It starts inside a string, so its indentation is text.
    Text,
}

/// Each line to print, with its number in the file.
pub fn skim(lines: &[SourceLine], parsed: Option<&Parsed>, width: usize) -> Vec<(usize, String)> {
    let parsed = parsed.filter(|parsed| parsed.language.is_code());
    let kinds = lines.iter().map(|line| match parsed.zip(line.offset) {
        Some((parsed, offset)) => content(parsed, offset, &line.text),
        None if line.text.trim_ascii().is_empty() => Content::Nothing,
        None => Content::Text,
    });
    let mut kept: Vec<(&SourceLine, Content)> =
        lines.iter().zip(kinds).filter(|(_, kind)| *kind != Content::Nothing).collect();
    drop_logging(&mut kept);
    let (mut out, mut levels) = (Vec::<(usize, String)>::new(), Vec::new());
    let (mut expected, mut last_numbered) = (0, 0);
    // The levels that the excerpt starts inside.
    for (line, _) in kept.iter().filter(|(_, kind)| *kind == Content::Code) {
        if levels.first().is_none_or(|outer| indent(line) < *outer) {
            levels.insert(0, indent(line));
        }
    }
    for (index, &(line, kind)) in kept.iter().enumerate() {
        let text = if kind == Content::Code { line.text.trim_ascii() } else { &line.text[..] };
        if kind == Content::Code {
            levels.retain(|level| *level < indent(line));
            levels.push(indent(line));
        }
        if let Some((_, last)) = out.last_mut().filter(|_| joins(&kept, index, parsed)) {
            last.extend([" ", &printable(text, width)]);
            continue;
        }
        let spaces = if kind == Content::Code { levels.len() - 1 } else { 0 };
        let text = " ".repeat(spaces) + &printable(text, width);
        let looks_numbered = text.trim_start_matches(|digit: char| digit.is_ascii_digit()).starts_with('|')
            && !text.starts_with('|');
        if line.number != expected
            || line.number >= last_numbered + NUMBER_EVERY
            || looks_numbered
            || text.is_empty()
        {
            last_numbered = line.number;
            out.push((line.number, format!("{}|{text}", line.number)));
        } else {
            out.push((line.number, text));
        }
        expected = line.number + 1;
    }
    out
}

fn indent(line: &SourceLine) -> usize {
    line.text
        .iter()
        .map_while(|byte| [(b' ', 1), (b'\t', 8)].into_iter().find(|(own, _)| own == byte))
        .map(|(_, width)| width)
        .sum()
}

/// The passages that overlap the bytes from `start` to `end`. Only an import holds others.
fn passages(parsed: &Parsed, start: usize, end: usize) -> impl Iterator<Item = &crate::syntax::Passage> {
    let before = &parsed.passages[..parsed.passages.partition_point(|passage| passage.span.start < end)];
    let earlier = before.partition_point(|passage| passage.span.start < start).saturating_sub(NUMBER_EVERY);
    before[earlier..].iter().filter(move |passage| passage.span.end > start)
}

fn content(parsed: &Parsed, offset: usize, text: &[u8]) -> Content {
    let (end, mut code) = (offset + text.len(), text.to_vec());
    let mut is_in_text = false;
    for passage in passages(parsed, offset, end + 1) {
        if passage.kind == PassageKind::Text {
            is_in_text |= passage.span.start < offset;
        } else {
            code[passage.span.start.clamp(offset, end) - offset..passage.span.end.min(end) - offset]
                .fill(b' ');
        }
    }
    let is_in_docstring =
        || passages(parsed, offset, end + 1).any(|passage| passage.kind == PassageKind::Docstring);
    match (code.trim_ascii().is_empty(), is_in_text) {
        (true, true) if is_in_docstring() => Content::Nothing,
        (_, true) => Content::Text,
        (true, _) => Content::Nothing,
        _ => Content::Code,
    }
}

/// Closing brackets join the line above where that saves the next line no number.
fn joins(kept: &[(&SourceLine, Content)], index: usize, parsed: Option<&Parsed>) -> bool {
    let is_closer = |(line, kind): &(&SourceLine, Content)| {
        let text = line.text.trim_ascii();
        *kind == Content::Code && b")]}".contains(&text[0]) && text.iter().all(|byte| b")]};,".contains(byte))
    };
    let Some((above, kind)) = index.checked_sub(1).map(|above| kept[above]) else { return false };
    let run = kept[index..].iter().take(NUMBER_EVERY).take_while(|line| is_closer(line)).count();
    let ends_in_comment = || {
        let end = above.offset.unwrap_or(0) + above.text.trim_ascii_end().len();
        parsed.is_none_or(|parsed| passages(parsed, end.saturating_sub(1), end).next().is_some())
    };
    let is_before_gap =
        || kept.get(index + run).is_none_or(|(next, _)| next.number != kept[index + run - 1].0.number + 1);
    run > 0
        && kind == Content::Code
        && (is_before_gap() || run > 1 || is_closer(&kept[index - 1]))
        && !ends_in_comment()
}

/// A call that only logs, unless it is all of a block.
fn drop_logging(kept: &mut Vec<(&SourceLine, Content)>) {
    static START: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(LOGGING).ok());
    let (mut index, mut left) = (0, Vec::<(&SourceLine, Content)>::with_capacity(kept.len()));
    while let Some(&(line, kind)) = kept.get(index) {
        let text = line.text.trim_ascii();
        let may_log =
            kind == Content::Code && ["og", "OG", "!(", "console"].iter().any(|part| text.contains_str(part));
        let follows_statement = || {
            let above = left.last().map(|(above, _)| above.text.trim_ascii_end());
            above.is_none_or(|above| !above.last().is_some_and(|last| b"=(,>&|?[\\".contains(last)))
        };
        let length =
            (may_log && follows_statement() && START.as_ref().is_some_and(|start| start.is_match(text)))
                .then(|| call_length(&kept[index..]))
                .flatten();
        let has_neighbour = |length: &usize| {
            left.last().is_some_and(|(above, _)| indent(above) == indent(line))
                || kept.get(index + length).is_some_and(|(next, _)| {
                    indent(next) == indent(line) && !next.text.trim_ascii().starts_with(b".")
                })
        };
        match length.filter(has_neighbour) {
            Some(length) => index += length,
            None => {
                left.push((line, kind));
                index += 1;
            }
        }
    }
    *kept = left;
}

/// The lines of a statement that is one call and nothing more.
fn call_length(lines: &[(&SourceLine, Content)]) -> Option<usize> {
    let (mut depth, mut quote, mut is_escaped) = (0, None, false);
    for (index, (line, _)) in lines.iter().take(LONGEST_LOGGING).enumerate() {
        for (at, &byte) in line.text.iter().enumerate() {
            match (quote, byte) {
                (Some(_), _) if is_escaped || byte == b'\\' => is_escaped = !is_escaped,
                (Some(open), _) => quote = Some(open).filter(|open| *open != byte),
                (None, b'"' | b'\'' | b'`') => quote = Some(byte),
                (None, b'(') => depth += 1,
                (None, b')') if depth == 1 => {
                    return matches!(line.text[at + 1..].trim_ascii(), b"" | b";").then_some(index + 1);
                }
                (None, b')') => depth -= 1,
                _ => {}
            }
        }
    }
    None
}
