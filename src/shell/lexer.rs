//! A position in shell text, and the small steps that the readers of masks, words and here-documents share.

use super::heredoc::Pending;
use super::mask::Masked;
use super::{Fault, MAX_DEPTH, Reader, Script};

pub struct Lexer<'a> {
    pub reader: &'a mut Reader,
    pub text: &'a str,
    pub at: usize,
    pub depth: usize,
    pub in_substitution: bool,
    /// Here-documents whose bodies start after the next newline.
    pub pending: Vec<Pending>,
    pub masked: Masked,
}

impl<'a> Lexer<'a> {
    pub fn new(reader: &'a mut Reader, text: &'a str, depth: usize) -> Self {
        let (at, in_substitution, pending, masked) = Default::default();
        Self { reader, text, at, depth, in_substitution, pending, masked }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<u8> {
        self.peek_past(0)
    }

    pub fn peek_past(&self, skipped: usize) -> Option<u8> {
        self.text.as_bytes().get(self.at + skipped).copied()
    }

    pub fn eat(&mut self, expected: &str) -> bool {
        let found = self.rest().starts_with(expected);
        self.at += if found { expected.len() } else { 0 };
        found
    }

    /// Takes the first of `choices` that comes next.
    pub fn eat_any(&mut self, choices: &[&'static str]) -> Option<&'static str> {
        choices.iter().copied().find(|choice| self.eat(choice))
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        self.at += length;
        &self.text[self.at - length..self.at]
    }

    /// `wanted` must treat all non-ASCII bytes alike, so that no character is split.
    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let rest = self.rest();
        self.take(rest.bytes().position(|byte| !wanted(byte)).unwrap_or(rest.len()))
    }

    /// Skips spaces, continued lines and a comment, up to the next token or newline.
    pub fn skip_blanks(&mut self) {
        loop {
            match (self.peek(), self.peek_past(1)) {
                (Some(b' ' | b'\t'), _) => self.at += 1,
                (Some(b'\\'), Some(b'\n')) => self.at += 2,
                (Some(b'#'), _) => self.at += self.rest().find('\n').unwrap_or(self.rest().len()),
                _ => return,
            }
        }
    }

    pub fn eat_after_blanks(&mut self, expected: &str) -> bool {
        self.skip_blanks();
        self.eat(expected)
    }

    pub fn lines(&mut self, script: &mut Script) -> Result<(), Fault> {
        while self.peek().is_some() {
            script.extend(self.script()?);
        }
        Ok(())
    }

    pub fn descend(&mut self) -> Result<(), Fault> {
        super::spend(&mut self.depth, 1, MAX_DEPTH, "100 levels of nesting")
    }

    /// Runs `read` one level deeper.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        self.descend()?;
        let value = read(self)?;
        self.depth -= 1;
        Ok(value)
    }

    /// Runs `read` one level deeper, on a piece of text that has been cut out.
    pub fn within<T>(
        &mut self,
        text: &str,
        read: impl FnOnce(&mut Lexer) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.reread(text.len())?;
        Lexer::new(self.reader, text, self.depth).nested(read)
    }

    /// Counts text that is read a second time, so that nesting cannot multiply the work.
    pub fn reread(&mut self, bytes: usize) -> Result<(), Fault> {
        super::spend(&mut self.reader.reread, bytes, 4 * super::MAX_BYTES, "16 MB of nested text")
    }
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Whether this byte ends an unquoted word.
pub fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>')
}
