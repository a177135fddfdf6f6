//! One word: its quoting, and the expansions in it.

use super::lexer::{Lexer, is_name_byte, is_separator};
use super::{Fault, MAX_WORDS, Parameter, Part, Script, Word, is_assignment, spend, unescape};

/// Longest first, so that `:-` is not read as `:`.
const OPERATORS: &[&str] = &[
    ":-", ":=", ":?", ":+", "##", "%%", "//", "^^", ",,", "-", "=", "?", "+", "#", "%", "/", "^", ",", ":",
    "@",
];

/// Where text is read in which only `$`, backticks and backslashes are special.
#[derive(Clone, Copy, PartialEq)]
pub enum Quoting {
    DoubleQuotes,
    /// A here-document or an arithmetic expression, which has been cut out and ends with the text.
    Body,
}

impl Lexer<'_> {
    /// The next word, which is empty if an operator or the end comes first.
    pub fn word(&mut self) -> Result<Word, Fault> {
        let mut word = Word::new();
        while let Some(byte) = self.peek() {
            match (byte, self.peek_past(1)) {
                (b'<' | b'>', Some(b'(')) => {
                    self.at += 2;
                    let script = self.substitution()?;
                    word.push(if byte == b'<' {
                        Part::ReadsFrom(script)
                    } else {
                        Part::WritesTo(script.into())
                    });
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
                match self.take_character() {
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
            Some(b'"') => {
                self.at += 1;
                self.quoted(word, Quoting::DoubleQuotes)?;
            }
            Some(b'$') => self.dollar(word, in_quotes)?,
            Some(b'`') => word.push(Part::Output { script: self.backticks(false)?, is_quoted: in_quotes }),
            _ => push_bare(
                word,
                self.take_while(|byte| !ends(byte) && !matches!(byte, b'\\' | b'\'' | b'"' | b'$' | b'`')),
            ),
        }
        Ok(())
    }

    fn count_piece(&mut self) -> Result<(), Fault> {
        spend(&mut self.reader.words, 1, MAX_WORDS, "100,000 words")
    }

    /// The parts of a here-document's body or an arithmetic expression.
    pub fn body(&mut self, text: &str) -> Result<Word, Fault> {
        let mut word = Word::new();
        self.within(text, |inner| inner.quoted(&mut word, Quoting::Body))?;
        Ok(word)
    }

    fn quoted(&mut self, word: &mut Word, quoting: Quoting) -> Result<(), Fault> {
        let in_quotes = quoting == Quoting::DoubleQuotes;
        let parts_before = word.len();
        loop {
            let text =
                self.take_while(|byte| !(matches!(byte, b'\\' | b'$' | b'`') || (byte == b'"' && in_quotes)));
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
                    Some(next) if matches!(next, b'\\' | b'$' | b'`') || (next == b'"' && in_quotes) => {
                        push_quoted(word, &self.take(2)[1..]);
                    }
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
        self.skip_continuations();
        let part = match self.peek() {
            Some(b'(') => match self.arithmetic()? {
                Some(expression) => Part::Arithmetic(expression),
                None => {
                    self.at += 1;
                    Part::Output { script: self.substitution()?, is_quoted }
                }
            },
            Some(b'[') => {
                self.at += 1;
                Part::Arithmetic(self.enclosed(b']', true)?)
            }
            Some(b'{') => self.braced(is_quoted)?,
            Some(b'\'') if !is_quoted => {
                self.at += 1;
                let text = unescape(self.escaped_until(b'\'')?);
                push_quoted(word, text.split('\0').next().unwrap_or(""));
                return Ok(());
            }
            Some(b'"') if !is_quoted => return Ok(()),
            first => {
                let name = if first.is_some_and(|byte| byte.is_ascii_digit()) {
                    self.take(1).into()
                } else {
                    self.name()
                };
                if name.is_empty() {
                    push_quoted(word, "$");
                    return Ok(());
                }
                // Braces expand first, so `$a{b,c}` names the variables `ab` and `ac`.
                if !is_quoted && self.peek() == Some(b'{') {
                    Part::Foreign(Word::new())
                } else {
                    Part::Parameter {
                        parameter: Box::new(Parameter { name, ..Parameter::default() }),
                        is_quoted,
                    }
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
        Ok(Part::Parameter {
            parameter: Box::new(Parameter { prefix, name, subscript, operator, operand }),
            is_quoted,
        })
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
                } else if matches!(byte, b'<' | b'>') {
                    let arrow = lexer.take(1);
                    if !in_quotes && lexer.eat("(") {
                        word.push(Part::ReadsFrom(lexer.substitution()?));
                    } else {
                        push_bare(&mut word, arrow);
                    }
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
            unclosed == 0
        });
        self.reread(end.unwrap_or(inside.len()))?;
        let Some(end) = end.filter(|&end| inside[end..].starts_with("))")) else { return Ok(None) };
        self.at += end + 4;
        self.body(&inside[..end]).map(Some)
    }

    fn backticks(&mut self, in_quotes: bool) -> Result<Script, Fault> {
        self.at += 1;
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
}

impl<'a> Lexer<'a> {
    /// The text up to and past the first `close` that no backslash escapes.
    fn escaped_until(&mut self, close: u8) -> Result<&'a str, Fault> {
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
