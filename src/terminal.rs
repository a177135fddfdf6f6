//! Bytes from outside to short text that is safe on a terminal.

use std::path::Path;

use bstr::ByteSlice;

const LONGEST_PATH: usize = 300;

/// At most `limit` bytes of `bytes`, without control codes. An ellipsis marks a cut.
pub fn printable(bytes: &[u8], limit: usize) -> String {
    let mut text = String::new();
    for character in bytes.chars() {
        if text.len() + character.len_utf8() > limit {
            text.push('…');
            break;
        }
        text.push(if steers_terminal(character) { char::REPLACEMENT_CHARACTER } else { character });
    }
    text
}

fn steers_terminal(character: char) -> bool {
    let reorders_text = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders_text || (character.is_control() && character != '\t')
}

/// Like `printable`, but a long line is cut so that the byte at `focus` stays in view.
pub fn printable_around(line: &[u8], focus: usize, limit: usize) -> String {
    if line.len() <= limit || focus < limit / 2 {
        return printable(line, limit);
    }
    let rest = &line[(focus - limit / 4).min(line.len())..];
    let inside_character = rest.iter().take(3).take_while(|&&byte| byte & 0xc0 == 0x80).count();
    format!("…{}", printable(&rest[inside_character..], limit))
}

/// Source text that may span lines, as one line with single spaces.
pub fn one_line(bytes: &[u8], limit: usize) -> String {
    let start = &bytes[..bytes.len().min(limit * 8)];
    printable(&bstr::join(" ", start.fields()), limit)
}

pub fn printable_path(path: &Path) -> String {
    printable(path.as_os_str().as_encoded_bytes(), LONGEST_PATH)
}

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Text of any length and any number of lines, without control codes.
pub fn printable_lines(text: &str) -> String {
    text.lines().map(|line| printable(line.as_bytes(), usize::MAX) + "\n").collect()
}
