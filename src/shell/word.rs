//! One word: its quoting, and the expansions in it.

use std::mem;

use super::lexer::{Lexer, is_name_byte, is_separator};
use super::tree::*;
use super::{Fault, MAX_DEPTH, MAX_WORDS, require, spend, unescape};

/// Longest first, so that `:-` is not read as `:`.
const OPERATORS: &[&str] = &[
    ":-", ":=", ":?", ":+", "##", "%%", "//", "^^", ",,", "-", "=", "?", "+", "#", "%", "/", "^", ",", ":",
    "@",
];
const UNARY_TESTS: &[u8] = b"abcdefghknoprstuvwxzGLNORS";

impl<'a> Lexer<'a> {
    /// The next word, which is empty if an operator or the end comes first.
    pub fn word(&mut self) -> Result<Word, Fault> {
        self.word_or_regex(false)
    }

    /// In the regex after `=~`, `|` and all that is in parentheses belong to the word.
    fn word_or_regex(&mut self, is_regex: bool) -> Result<Word, Fault> {
        let mut word = Word::new();
        while let Some(byte) = self.peek() {
            match (byte, self.peek_past(1)) {
                (b'<', Some(b'(')) => word.push(Part::ReadsFrom(self.substitution("<(")?)),
                (b'>', Some(b'(')) => word.push(Part::WritesTo(self.substitution(">(")?.into())),
                (b'|', _) if is_regex => push_bare(&mut word, self.take(1)),
                (b'(', _) if is_regex => {
                    push_bare(&mut word, self.take(1));
                    word.extend(self.enclosed(b')', false)?);
                    push_bare(&mut word, ")");
                }
                (b'(', _) if ends_with(&word, &['=']) && is_assignment(&word) => word.push(self.array()?),
                (b'(', next) if ends_with(&word, &['*', '?', '+', '@', '!']) && next != Some(b')') => {
                    self.at += 1;
                    word.push(Part::Foreign(self.enclosed(b')', false)?));
                }
                _ if is_separator(byte) => break,
                _ => self.unquoted(&mut word, is_separator, false)?,
            }
        }
        Ok(word)
    }

    pub fn required_word(&mut self) -> Result<Word, Fault> {
        self.skip_blanks();
        Some(self.word()?).filter(|word| !word.is_empty()).ok_or(Fault::Syntax)
    }

    /// Reads one piece of a word: plain text up to a byte that `ends` it, a quotation, or an expansion.
    fn unquoted(&mut self, word: &mut Word, ends: impl Fn(u8) -> bool, in_quotes: bool) -> Result<(), Fault> {
        self.count_piece()?;
        match self.peek() {
            Some(b'\\') => {
                self.at += 1;
                match self.take(self.rest().ceil_char_boundary(1)) {
                    "\n" => {}
                    "" => push_quoted(word, "\\"),
                    escaped => push_quoted(word, escaped),
                }
            }
            Some(b'\'') => {
                self.at += 1;
                let text = self.take(self.rest().find('\'').ok_or(Fault::Syntax)?);
                self.at += 1;
                // In "${x:-'$(y)'}" the single quotes pair up but do not quote.
                if in_quotes { word.extend(self.body(text)?) } else { push_quoted(word, text) }
            }
            Some(b'"') => self.quoted(word, Some(b'"'))?,
            Some(b'$') => self.dollar(word, in_quotes)?,
            Some(b'`') => word.push(Part::Output { script: self.backticks(false)?, is_quoted: in_quotes }),
            _ => push_bare(
                word,
                self.take_while(|byte| !ends(byte) && !matches!(byte, b'\\' | b'\'' | b'"' | b'$' | b'`')),
            ),
        }
        Ok(())
    }

    pub fn count_piece(&mut self) -> Result<(), Fault> {
        spend(&mut self.reader.words, 1, MAX_WORDS, "100,000 words")
    }

    /// The parts of a here-document's body or an arithmetic expression.
    pub fn body(&mut self, text: &str) -> Result<Word, Fault> {
        let mut word = Word::new();
        self.within(text, |inner| inner.quoted(&mut word, None))?;
        Ok(word)
    }

    /// Text in which only `$`, backticks and backslashes are special, between two `quote`s or to the end.
    fn quoted(&mut self, word: &mut Word, quote: Option<u8>) -> Result<(), Fault> {
        let in_quotes = quote.is_some();
        let parts_before = word.len();
        self.at += usize::from(in_quotes);
        let is_special = |byte| matches!(byte, b'\\' | b'$' | b'`') || Some(byte) == quote;
        loop {
            let text = self.take_while(|byte| !is_special(byte));
            if !text.is_empty() {
                push_quoted(word, text);
            }
            match self.peek() {
                None if in_quotes => return Err(Fault::Syntax),
                None | Some(b'"') => break,
                Some(b'$') => self.dollar(word, true)?,
                Some(b'`') => word.push(Part::Output { script: self.backticks(in_quotes)?, is_quoted: true }),
                _ => match self.peek_past(1) {
                    Some(b'\n') => self.at += 2,
                    Some(next) if is_special(next) => push_quoted(word, &self.take(2)[1..]),
                    _ => push_quoted(word, self.take(1)),
                },
            }
        }
        self.at += usize::from(in_quotes);
        if word.len() == parts_before {
            push_quoted(word, "");
        }
        Ok(())
    }

    fn dollar(&mut self, word: &mut Word, is_quoted: bool) -> Result<(), Fault> {
        self.at += 1;
        while self.eat("\\\n") {}
        let part = match self.peek() {
            Some(b'(') => match self.arithmetic()? {
                Some(expression) => Part::Arithmetic(expression),
                None => Part::Output { script: self.substitution("(")?, is_quoted },
            },
            _ if self.eat("[") => Part::Arithmetic(self.enclosed(b']', true)?),
            Some(b'{') => self.braced(is_quoted)?,
            Some(b'\'') if !is_quoted => {
                let text = unescape(self.escaped_until(b'\'')?);
                push_quoted(word, text.split('\0').next().unwrap_or(""));
                return Ok(());
            }
            Some(b'"') if !is_quoted => return Ok(()),
            first => {
                let is_digit = first.is_some_and(|byte| byte.is_ascii_digit());
                let name = if is_digit { self.take(1).into() } else { self.name() };
                if name.is_empty() {
                    push_quoted(word, "$");
                    return Ok(());
                }
                let parameter = Box::new(Parameter { name, ..Parameter::default() });
                // Braces expand first, so `$a{b,c}` names the variables `ab` and `ac`.
                let joins_braces = !is_quoted && self.peek() == Some(b'{');
                if joins_braces {
                    Part::Foreign(Word::new())
                } else {
                    Part::Parameter { parameter, is_quoted }
                }
            }
        };
        word.push(part);
        self.count_piece()
    }

    fn name(&mut self) -> String {
        if self.peek().is_some_and(|byte| b"@*#?-$!".contains(&byte)) {
            return self.take(1).to_owned();
        }
        let mut name = self.take_while(is_name_byte).to_owned();
        while self.eat("\\\n") {
            name.push_str(self.take_while(is_name_byte));
        }
        name
    }

    /// `${…}`
    fn braced(&mut self, is_quoted: bool) -> Result<Part, Fault> {
        self.at += 1;
        let has_prefix = matches!(self.peek(), Some(b'#' | b'!'))
            && self.peek_past(1).is_some_and(|next| is_name_byte(next) || b"@*".contains(&next));
        let prefix = if has_prefix { self.take(1).chars().next() } else { None };
        let name = self.name();
        let subscript = if self.eat("[") { Some(self.enclosed(b']', true)?) } else { None };
        let operator = self.eat_any(OPERATORS).unwrap_or("");
        let operand = self.enclosed(b'}', is_quoted)?;
        if name.is_empty() || (operator.is_empty() && !operand.is_empty()) {
            return Ok(Part::Foreign(subscript.into_iter().flatten().chain(operand).collect()));
        }
        let parameter = Box::new(Parameter { prefix, name, subscript, operator, operand });
        Ok(Part::Parameter { parameter, is_quoted })
    }

    /// Text that may hold spaces, up to and past the bracket `close`.
    fn enclosed(&mut self, close: u8, in_quotes: bool) -> Result<Word, Fault> {
        // Bash pairs up inner brackets and parentheses, but not inner braces.
        let open = [(b']', b'['), (b')', b'(')].iter().find(|pair| pair.0 == close).map(|pair| pair.1);
        self.nested(|lexer| {
            let (mut word, mut unclosed) = (Word::new(), 1_usize);
            loop {
                let byte = lexer.peek().ok_or(Fault::Syntax)?;
                if byte == close || Some(byte) == open {
                    unclosed = if byte == close { unclosed - 1 } else { unclosed + 1 };
                    let bracket = lexer.take(1);
                    if unclosed == 0 {
                        return Ok(word);
                    }
                    push_bare(&mut word, bracket);
                } else if !in_quotes && matches!((byte, lexer.peek_past(1)), (b'<' | b'>', Some(b'('))) {
                    lexer.at += 1;
                    word.push(Part::ReadsFrom(lexer.substitution("(")?));
                } else if matches!(byte, b'<' | b'>') {
                    push_bare(&mut word, lexer.take(1));
                } else {
                    let ends = |byte| byte == close || Some(byte) == open || matches!(byte, b'<' | b'>');
                    lexer.unquoted(&mut word, ends, in_quotes)?;
                }
            }
        })
    }

    /// `((…))`, unless the parentheses close apart and so hold a subshell.
    pub fn arithmetic(&mut self) -> Result<Option<Word>, Fault> {
        let Some(inside) = self.rest().strip_prefix("((") else { return Ok(None) };
        let (mut unclosed, mut quote, mut is_escaped) = (1_usize, None, false);
        let end = inside.bytes().position(|byte| {
            match (byte, quote) {
                _ if is_escaped => is_escaped = false,
                (b'\\', None | Some(b'"')) => is_escaped = true,
                (_, Some(open)) => quote = quote.filter(|_| byte != open),
                (b'"' | b'\'' | b'`', None) => quote = Some(byte),
                (b'(', None) => unclosed += 1,
                (b')', None) => unclosed -= 1,
                _ => {}
            }
            unclosed == 0 || unclosed > MAX_DEPTH
        });
        self.reread(end.unwrap_or(inside.len()))?;
        let Some(end) = end.filter(|&end| inside[end..].starts_with("))")) else { return Ok(None) };
        self.at += end + 4;
        self.body(&inside[..end]).map(Some)
    }

    /// The script after `opener`, up to and past its `)`.
    fn substitution(&mut self, opener: &str) -> Result<Script, Fault> {
        self.at += opener.len();
        let outer = (mem::take(&mut self.pending), mem::replace(&mut self.in_substitution, true));
        let script = self.nested(Self::script)?;
        self.at += 1;
        // A body that starts outside the substitution is read differently by each shell.
        require(self.pending.is_empty())?;
        (self.pending, self.in_substitution) = outer;
        Ok(script)
    }

    /// The words of `[[ … ]]`, in which `<`, `>`, `&&` and parentheses only compare and group.
    pub fn condition(&mut self) -> Result<Vec<Word>, Fault> {
        let (mut words, mut term_start) = (Vec::<Word>::new(), 0);
        loop {
            self.skip_lines()?;
            let word = self.word_or_regex(awaits_regex(&words[term_start..]))?;
            match bare(&word) {
                Some("]]") => return Ok(words),
                Some("!") if term_start == words.len() => term_start += 1,
                _ if word.is_empty() => {
                    self.eat_any(&["&&", "||", "(", ")", "<", ">"]).ok_or(Fault::Syntax)?;
                    term_start = words.len();
                    continue;
                }
                _ => {}
            }
            words.push(word);
        }
    }

    fn backticks(&mut self, in_quotes: bool) -> Result<Script, Fault> {
        let mut escaped = self.escaped_until(b'`')?.chars().peekable();
        let mut text = String::new();
        while let Some(character) = escaped.next() {
            let is_special = |next: &char| {
                character == '\\' && (matches!(next, '\\' | '`' | '$') || (*next == '"' && in_quotes))
            };
            text.push(escaped.next_if(is_special).unwrap_or(character));
        }
        let mut script = Script::new();
        self.within(&text, |inner| inner.lines(&mut script))?;
        self.count_piece()?;
        Ok(script)
    }

    fn array(&mut self) -> Result<Part, Fault> {
        self.at += 1;
        self.nested(|lexer| {
            let mut elements = Vec::new();
            loop {
                lexer.skip_lines()?;
                if lexer.eat(")") {
                    return Ok(Part::Array(elements));
                }
                elements.push(lexer.required_word()?);
            }
        })
    }

    /// The text between the quote that comes next and the first `close` that no backslash escapes.
    fn escaped_until(&mut self, close: u8) -> Result<&'a str, Fault> {
        self.at += 1;
        let mut is_escaped = false;
        let length = self.rest().bytes().position(|byte| {
            let closes = byte == close && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            closes
        });
        let text = self.take(length.ok_or(Fault::Syntax)?);
        self.at += 1;
        Ok(text)
    }
}

/// Whether this much of a condition is an operand and `=~`. In `-n =~`, the `=~` is the operand.
fn awaits_regex(term: &[Word]) -> bool {
    let is_unary = |text: &str| matches!(text.as_bytes(), [b'-', test] if UNARY_TESTS.contains(test));
    matches!(term, [left, operator] if bare(operator) == Some("=~") && !bare(left).is_some_and(is_unary))
}

fn ends_with(word: &Word, last: &[char]) -> bool {
    matches!(word.last(), Some(Part::Bare(text)) if text.ends_with(last))
}

fn push_bare(word: &mut Word, text: &str) {
    match word.last_mut() {
        Some(Part::Bare(last)) => last.push_str(text),
        _ => word.push(Part::Bare(text.to_owned())),
    }
}

fn push_quoted(word: &mut Word, text: &str) {
    match word.last_mut() {
        Some(Part::Quoted(last)) => last.push_str(text),
        _ => word.push(Part::Quoted(text.to_owned())),
    }
}
