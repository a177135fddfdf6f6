//! Nim's comments and literals, blanked out so that the rest can be read by indentation.

use bstr::ByteSlice;

use crate::syntax::{Draft, PassageKind, is_word_byte};

pub const COMMENT: u8 = b'#';
pub const LITERAL: u8 = b'"';

/// `source` with every byte of a comment or literal, newlines too, replaced by `COMMENT` or `LITERAL`.
/// The inside of backticks becomes underscores, so that an operator reads as a name.
pub fn mask(source: &[u8], draft: &mut Draft) -> Vec<u8> {
    let mut masked = source.to_vec();
    let mut at = 0;
    while let Some(distance) = source[at..].iter().position(|byte| matches!(byte, b'#' | b'"' | b'\'' | b'`'))
    {
        at += distance;
        let rest = &source[at..];
        let follows_name = at > 0 && is_word_byte(source[at - 1]);
        let (length, filler) = match rest[0] {
            b'#' => (comment_length(rest), COMMENT),
            b'"' => (string_length(rest, follows_name), LITERAL),
            b'`' => (quoted_name_length(rest), b'_'),
            _ => (character_length(rest), LITERAL),
        };
        masked[at..at + length].fill(filler);
        let (text, span) = (&rest[..length], at..at + length);
        let is_open =
            |open: &str, close: &str| text.starts_with_str(open) && !text[open.len()..].ends_with_str(close);
        if is_open("\"\"\"", "\"\"\"") || is_open("#[", "]#") || is_open("##[", "]##") {
            draft.doubts.push(span);
        } else if filler == COMMENT {
            draft.mark(PassageKind::Comment, span);
        } else if text.starts_with(b"\"\"\"") {
            draft.mark(PassageKind::Text, span);
        }
        at += length;
    }
    masked
}

fn comment_length(text: &[u8]) -> usize {
    let (open, close): (&[u8], &[u8]) = match text {
        [b'#', b'[', ..] => (b"#[", b"]#"),
        [b'#', b'#', b'[', ..] => (b"##[", b"]##"),
        _ => return text.find_byte(b'\n').unwrap_or(text.len()),
    };
    let (mut at, mut depth) = (open.len(), 1);
    while at < text.len() && depth > 0 {
        if text[at..].starts_with(open) {
            (at, depth) = (at + open.len(), depth + 1);
        } else if text[at..].starts_with(close) {
            (at, depth) = (at + close.len(), depth - 1);
        } else {
            at += 1;
        }
    }
    at
}

/// A string directly after a name, as in `r"\"`, is raw.
fn string_length(text: &[u8], is_raw: bool) -> usize {
    if let Some(inside) = text.strip_prefix(b"\"\"\"") {
        let close = inside.find("\"\"\"").unwrap_or(inside.len());
        return 3 + close + inside[close..].iter().take_while(|&&byte| byte == b'"').count();
    }
    let mut at = 1;
    loop {
        match text[at..] {
            [] | [b'\n', ..] => return at,
            [b'"', b'"', ..] if is_raw => at += 2,
            [b'"', ..] => return at + 1,
            [b'\\', next, ..] if !is_raw && next != b'\n' => at += 2,
            _ => at += 1,
        }
    }
}

/// The quote of `1'u8` opens no literal.
fn character_length(text: &[u8]) -> usize {
    match text {
        [_, b'\\', _, rest @ ..] => {
            rest.iter().take(4).position(|&byte| byte == b'\'').map_or(1, |length| length + 4)
        }
        [_, inside, b'\'', ..] if *inside != b'\n' => 3,
        _ => 1,
    }
}

fn quoted_name_length(text: &[u8]) -> usize {
    text[1..].find_byteset(b"`\n").filter(|&length| text[length + 1] == b'`').map_or(1, |length| length + 2)
}
