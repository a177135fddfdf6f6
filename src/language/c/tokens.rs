//! The tokens of C, C++ and C#. A preprocessor directive is one token.

use std::ops::Range;

use bstr::ByteSlice;

use crate::syntax::{Draft, PassageKind, first_word, is_word_byte, line_end};

/// The longest delimiter of a raw string.
const LONGEST_DELIMITER: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Flavor {
    /// A backslash joins lines, and `R"(` opens a raw string.
    C,
    /// `@"` and `"""` open raw strings.
    CSharp,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Word,
    /// A number, a string or a character.
    Literal,
    /// `::`
    Scope,
    /// `->`
    Arrow,
    Mark(u8),
    Directive,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
    /// How many lines end between the token before it and it, up to 255. The first token has one.
    pub newlines: u8,
}

impl Token {
    pub fn span(&self) -> Range<usize> {
        self.start..self.end
    }

    pub fn text<'a>(&self, text: &'a [u8]) -> &'a [u8] {
        &text[self.span()]
    }

    /// The word after the `#`, and all that follows it.
    pub fn directive<'a>(&self, text: &'a [u8]) -> (&'a [u8], &'a [u8]) {
        let line = self.text(text)[1..].trim_ascii_start();
        let word = first_word(line);
        (word, line[word.len()..].trim_ascii_start())
    }
}

/// Comments, and literals that span lines, go to the draft.
pub fn of(text: &[u8], flavor: Flavor, draft: &mut Draft) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::with_capacity(text.len() / 6);
    let (mut at, mut newlines, mut in_directive) = (0, 1_u8, false);
    while let Some(&byte) = text.get(at) {
        let (start, rest) = (at, &text[at..]);
        let (kind, length) = match rest {
            [b'\n', ..] => {
                (at, newlines, in_directive) = (at + 1, newlines.saturating_add(1), false);
                continue;
            }
            [..=b' ', ..] => (None, 1),
            [b'\\', b'\n', ..] => (None, 2),
            [b'\\', b'\r', b'\n', ..] => (None, 3),
            [b'/', b'/' | b'*', ..] => {
                let length = comment_length(rest, flavor).unwrap_or_else(|| {
                    draft.doubts.push(start..text.len());
                    rest.len()
                });
                draft.mark(PassageKind::Comment, start..start + length);
                (None, length)
            }
            [b'#', ..] if newlines > 0 => (Some(Kind::Directive), 1),
            [b':', b':', ..] => (Some(Kind::Scope), 2),
            [b'-', b'>', ..] => (Some(Kind::Arrow), 2),
            [b'0'..=b'9', ..] => (Some(Kind::Literal), number_length(rest)),
            [b'"' | b'\'', ..] => match literal_length(&text[..start], rest, flavor) {
                Some(length) => {
                    if rest[..length].contains(&b'\n') {
                        draft.mark(PassageKind::Text, start..start + length);
                    }
                    (Some(Kind::Literal), length)
                }
                None => (Some(Kind::Mark(byte)), 1),
            },
            _ if is_word_byte(byte) || byte == b'$' => (Some(Kind::Word), 1 + first_word(&rest[1..]).len()),
            _ => (Some(Kind::Mark(byte)), 1),
        };
        at += length;
        let Some(kind) = kind else { continue };
        match tokens.last_mut() {
            Some(directive) if in_directive => directive.end = at,
            // The prefix of `L"text"`.
            Some(prefix)
                if kind == Kind::Literal
                    && prefix.kind == Kind::Word
                    && prefix.end == start
                    && prefix.text(text) != b"operator" =>
            {
                (prefix.kind, prefix.end) = (kind, at);
            }
            _ => tokens.push(Token { kind, start, end: at, newlines }),
        }
        (newlines, in_directive) = (0, in_directive || kind == Kind::Directive);
    }
    tokens
}

/// `None` if it is never closed.
fn comment_length(text: &[u8], flavor: Flavor) -> Option<usize> {
    if text[1] == b'*' {
        return text[2..].find("*/").map(|length| length + 4);
    }
    let mut end = line_end(text, 0);
    while flavor == Flavor::C && end < text.len() && matches!(text[..end], [.., b'\\'] | [.., b'\\', b'\r']) {
        end = line_end(text, end + 1);
    }
    Some(end)
}

/// With the separators of `1'000`.
fn number_length(text: &[u8]) -> usize {
    let is_inside = |at: &usize| match text[*at..] {
        [b'\'', next, ..] => next.is_ascii_alphanumeric(),
        [byte, ..] => is_word_byte(byte) || byte == b'.',
        [] => false,
    };
    (0..).take_while(is_inside).count()
}

/// `None` for a quote that opens nothing, as in the prose of `#error`.
fn literal_length(before: &[u8], text: &[u8], flavor: Flavor) -> Option<usize> {
    let quote = text[0];
    let up_to =
        |start: usize, end: &[u8]| text[start..].find(end).map_or(text.len(), |at| start + at + end.len());
    if quote == b'"' && flavor == Flavor::C && before.ends_with(b"R") {
        let prefix = before.iter().rev().take(4).take_while(|&&byte| is_word_byte(byte)).count();
        let is_raw = matches!(&before[before.len() - prefix..], b"R" | b"LR" | b"uR" | b"UR" | b"u8R");
        if let Some(open) =
            text.iter().take(LONGEST_DELIMITER + 2).position(|&byte| byte == b'(').filter(|_| is_raw)
        {
            return Some(up_to(open, &[b")", &text[1..open], b"\""].concat()));
        }
    } else if quote == b'"' && flavor == Flavor::CSharp {
        let quotes = text.iter().take_while(|&&byte| byte == b'"').count();
        if before.ends_with(b"@") || before.ends_with(b"@$") {
            let mut end = up_to(1, b"\"");
            while text.get(end) == Some(&b'"') {
                end = up_to(end + 1, b"\"");
            }
            return Some(end);
        } else if quotes >= 3 {
            return Some(up_to(quotes, &text[..quotes]));
        }
    }
    let mut at = 1;
    loop {
        match *text.get(at..)? {
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', ..] => at += 2,
            // Otherwise each quote of `\"\"\"…` would read on to the end of the line.
            [] | [b'\n', ..] => return (at > 200).then_some(at),
            [byte, ..] if byte == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
}
