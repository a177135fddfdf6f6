//! Here-documents: the delimiter after `<<`, and the body after the end of that line.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::rc::Rc;

use super::lexer::Lexer;
use super::{Fault, Part, Redirection, Word};

pub struct Pending {
    delimiter: String,
    /// A delimiter with any quoting makes the body plain text.
    is_quoted: bool,
    strips_tabs: bool,
    body: Rc<OnceCell<Word>>,
}

impl<'a> Lexer<'a> {
    pub fn here_document(&mut self, word: Word, strips_tabs: bool) -> Result<Redirection, Fault> {
        let (mut delimiter, mut is_quoted) = (String::new(), false);
        for part in word {
            is_quoted |= matches!(part, Part::Quoted(_));
            let (Part::Bare(text) | Part::Quoted(text)) = part else { return Err(Fault::Syntax) };
            delimiter.push_str(&text);
        }
        let body = Rc::new(OnceCell::new());
        self.pending.push(Pending { delimiter, is_quoted, strips_tabs, body: body.clone() });
        Ok(Redirection::HereDocument(body))
    }

    /// Passes a newline, and the bodies that start after it.
    pub fn newline(&mut self) -> Result<bool, Fault> {
        if !self.eat("\n") {
            return Ok(false);
        }
        for pending in std::mem::take(&mut self.pending) {
            let text = self.body_text(&pending);
            let word = if pending.is_quoted { vec![Part::Quoted(text)] } else { self.body(&text)? };
            pending.body.get_or_init(|| word);
        }
        Ok(true)
    }

    pub fn skip_lines(&mut self) -> Result<(), Fault> {
        self.skip_blanks();
        while self.newline()? {
            self.skip_blanks();
        }
        Ok(())
    }

    /// Like Bash, takes the end of the text for a missing delimiter.
    fn body_text(&mut self, pending: &Pending) -> String {
        let first = self.at;
        // Most bodies are the text as it stands, and are copied once, at the end.
        let (mut end, mut rewritten) = (first, None::<String>);
        while self.peek().is_some() {
            let start = self.at;
            let whole_line = self.body_line(!pending.is_quoted);
            let line = if pending.strips_tabs { whole_line.trim_start_matches('\t') } else { &whole_line };
            match line.strip_prefix(&pending.delimiter) {
                Some("") => break,
                // Inside `$(…)`, Bash lets the delimiter share its line with the closing parenthesis.
                Some(after)
                    if self.in_substitution
                        && after.contains(')')
                        && matches!(whole_line, Cow::Borrowed(_)) =>
                {
                    self.at = start + whole_line.len() - after.len();
                    break;
                }
                _ if rewritten.is_none() && start + line.len() + 1 == self.at => end = self.at,
                _ => rewritten.get_or_insert_with(|| self.text[first..end].to_owned()).extend([line, "\n"]),
            }
        }
        rewritten.unwrap_or_else(|| self.text[first..end].to_owned())
    }

    fn body_line(&mut self, joins_lines: bool) -> Cow<'a, str> {
        let mut joined = String::new();
        loop {
            let rest = self.rest();
            let line = self.take(rest.find('\n').unwrap_or(rest.len()));
            let continues =
                self.eat("\n") && joins_lines && (line.len() - line.trim_end_matches('\\').len()) % 2 == 1;
            match continues {
                true => joined.push_str(&line[..line.len() - 1]),
                false if joined.is_empty() => return line.into(),
                false => return (joined + line).into(),
            }
        }
    }
}
