//! The pass before the grammar. It lifts out the words, and leaves a text of operators, reserved words
//! and masks: `A=1 git log "$r" 2>/dev/null | head` becomes `x > f | x`.
//!
//! It builds no structure. It only keeps count of what is open, to see where a line or a `$(…)` ends.

use std::mem;
use std::ops::Range;

use super::lexer::Lexer;
use super::{Fault, MAX_COMPOUNDS, Part, Redirection, Word, bare, is_name, require, spend};

/// Stands for a run of words.
pub const WORDS: &str = "x";
/// Stands for the run after a redirection's operator: its target, and any more arguments.
const TARGET: &str = "f";
/// The grammar forks at each pipe after the first, which can take quadratic time. A redirection before
/// the pipe prevents that. This one is left out of our tree.
pub const PIPE_BREAK: &str = ">&-";
/// Longest first.
const REDIRECTIONS: &[&str] = &["<<<", "<<-", "<<", "<>", "<&", "<", "&>>", "&>", ">&", ">>", ">|", ">"];
const OPERATORS: &[&str] = &["&&", "&", "||", "|&", "|", ";;&", ";;", ";&", ";", "(", ")"];

#[derive(Default)]
pub struct Masked {
    pub text: String,
    pub tokens: Vec<Token>,
    next: Token,
    /// The last token's spelling. As in Bash, it decides whether a word is reserved.
    last: &'static str,
    open: Vec<&'static str>,
    /// How many the next pipe needs. A function's definition may take one as its own.
    pipe_breaks: usize,
    has_misfit: bool,
}

/// A piece of the masked text, and what was lifted out of it.
#[derive(Default)]
pub struct Token {
    pub masked_at: usize,
    pub source: Range<usize>,
    pub words: Option<Vec<Word>>,
    pub descriptor: Option<u32>,
    /// One that the grammar lacks or misreads: `<>`, a here-string or a here-document.
    pub redirection: Option<Redirection>,
    /// The grammar takes `!` and `time` for programs if a compound follows them.
    pub is_negated: bool,
    pub is_timed: bool,
}

impl Lexer<'_> {
    /// Masks as much as Bash reads before it runs anything: a line with all that it opens, or a `$(…)`.
    pub fn mask(&mut self) -> Result<Masked, Fault> {
        let outer = mem::take(&mut self.masked);
        loop {
            self.skip_blanks();
            self.masked.next.source.start = self.at;
            require(!self.masked.has_misfit)?;
            let ends_line = self.peek().is_none() || self.newline()?;
            let ends = if self.in_substitution { !ends_line && self.peek() == Some(b')') } else { ends_line };
            if ends && !self.must_go_on() && self.masked.open.is_empty() {
                return Ok(mem::replace(&mut self.masked, outer));
            } else if ends_line && self.peek().is_some() {
                // The grammar may take the line after a pipeline for more arguments, so it sees no newline.
                self.end_command();
            } else {
                self.token()?;
            }
        }
    }

    fn token(&mut self) -> Result<(), Fault> {
        let may_be_reserved = !matches!(self.masked.last, WORDS | TARGET);
        // Without `extglob`, `!(…)` is a negated subshell and no pattern.
        let negates = may_be_reserved && self.rest().starts_with("!(");
        let word = if negates { vec![Part::Bare(self.take(1).into())] } else { self.word()? };
        let text = bare(&word).unwrap_or_default();
        let number = descriptor(text).filter(|_| matches!(self.peek(), Some(b'<' | b'>')));
        if word.is_empty() || number.is_some() {
            self.count_piece()?;
            return self.operator(number);
        } else if may_be_reserved && self.reserved_word(text)? {
            return Ok(());
        }
        match self.masked.tokens.last_mut() {
            Some(Token { words: Some(words), source, .. }) if !may_be_reserved => {
                words.push(word);
                source.end = self.at;
            }
            _ => self.count_piece().map(|()| self.lift(WORDS, vec![word]))?,
        }
        Ok(())
    }

    fn operator(&mut self, descriptor: Option<u32>) -> Result<(), Fault> {
        if let Some(operator) = self.eat_any(REDIRECTIONS) {
            return self.redirection(descriptor, operator);
        } else if let Some(expression) = self.arithmetic()? {
            self.lift("[[ x ]]", vec![vec![Part::Arithmetic(expression)]]);
            return Ok(());
        }
        let operator = self.eat_any(OPERATORS).ok_or(Fault::Syntax)?;
        match operator {
            "(" if !self.eat_after_blanks(")") => self.open("(")?,
            "(" if self.masked.last == "( )" => {}
            "(" => self.push("( )"),
            ")" => self.close(")")?,
            ";;" | ";&" | ";;&" if self.masked.open.last() == Some(&"case") => self.arm(";;")?,
            ";;" | ";&" | ";;&" => return Err(Fault::Syntax),
            "|" | "|&" => {
                (0..self.masked.pipe_breaks).for_each(|_| self.push(PIPE_BREAK));
                self.masked.pipe_breaks = self.masked.pipe_breaks.max(1);
                self.push(operator);
            }
            _ => self.push(operator),
        }
        Ok(())
    }

    fn redirection(&mut self, descriptor: Option<u32>, operator: &'static str) -> Result<(), Fault> {
        // Before a command's name, a redirection is ambiguous to the grammar.
        if !self.follows_command() {
            self.lift(WORDS, Vec::new());
        }
        // Bash reads `>&-rm` as `>&- rm`.
        let closes = operator.ends_with('&') && self.eat_after_blanks("-");
        let target = if closes { vec![Part::Bare("-".into())] } else { self.required_word()? };
        let (operator, words, redirection) = match operator {
            "<<" | "<<-" => ("<", vec![], Some(self.here_document(target, operator == "<<-")?)),
            "<<<" => ("<", vec![], Some(Redirection::HereString(target))),
            "<>" => ("<", vec![], Some(Redirection::ReadWrite(target))),
            _ => (operator, vec![target], None),
        };
        self.push(operator);
        (self.masked.next.descriptor, self.masked.next.redirection) = (descriptor, redirection);
        self.lift(TARGET, words);
        Ok(())
    }

    /// Masks `word` if it is reserved here.
    fn reserved_word(&mut self, word: &str) -> Result<bool, Fault> {
        const ENDINGS: [&str; 8] = ["fi", "done", "esac", "}", "then", "elif", "else", "do"];
        let follows_pipe = matches!(self.masked.last, "|" | "|&");
        match word {
            "if" => self.open("if")?,
            "while" | "until" => self.open("while")?,
            "for" | "select" => {
                self.open("for")?;
                self.skip_blanks();
                let header = self.arithmetic()?.map(|header| vec![Part::Arithmetic(header)]);
                header.map_or_else(|| self.required_word(), Ok).map(|name| self.lift("name", vec![name]))?;
            }
            "in" if self.masked.last == "name" => {
                self.push("in");
                self.lift(WORDS, Vec::new());
            }
            // The grammar's `for` needs a `;` before its body, and takes no body in braces.
            "do" | "{" if self.masked.open.pop_if(|open| *open == "for").is_some() => {
                self.masked.open.push(if word == "{" { "for {" } else { "do" });
                self.push(if self.masked.last == "name" { "; do" } else { "do" });
            }
            "{" => self.open("{")?,
            "case" => {
                self.open("case")?;
                self.required_word().map(|subject| self.lift(WORDS, vec![subject]))?;
                self.skip_lines()?;
                require(bare(&self.word()?) == Some("in"))?;
                self.arm("in")?;
            }
            "[[" => self.condition().map(|words| self.lift("[[ x ]]", words))?,
            "function" => {
                self.required_word().map(|name| self.lift(WORDS, vec![name]))?;
                self.push("( )");
            }
            "!" if follows_pipe => return Err(Fault::Syntax),
            "!" => self.masked.next.is_negated ^= true,
            "time" if !follows_pipe && self.time_options() => self.masked.next.is_timed = true,
            _ => match ENDINGS.into_iter().find(|ending| *ending == word) {
                Some(closer @ ("fi" | "done" | "esac" | "}")) => self.close(closer)?,
                Some(divider) => {
                    self.end_command();
                    self.push(divider);
                }
                None => return Ok(false),
            },
        }
        self.skip_blanks();
        if matches!(word, "!" | "time") && matches!(self.peek(), None | Some(b';' | b'\n')) {
            self.lift(WORDS, Vec::new());
        }
        Ok(true)
    }

    /// Passes `-p`. Any other option belongs to the program `time`, which other shells would run.
    fn time_options(&mut self) -> bool {
        let after_name = self.at;
        self.eat_after_blanks("-p ");
        let is_program = self.eat_after_blanks("-");
        self.at = if is_program { after_name } else { self.at };
        !is_program
    }

    /// After `in` or `;;`: the patterns of an arm, in which no word but a first `esac` is reserved.
    fn arm(&mut self, after: &'static str) -> Result<(), Fault> {
        self.push(after);
        self.skip_lines()?;
        self.masked.next.source.start = self.at;
        let (has_parenthesis, mut patterns) = (self.eat("("), vec![self.required_word()?]);
        if !has_parenthesis && bare(&patterns[0]) == Some("esac") {
            return self.close("esac");
        }
        while !self.eat_after_blanks(")") {
            require(self.eat("|"))?;
            patterns.push(self.required_word()?);
        }
        self.lift("x )", patterns);
        Ok(())
    }

    fn open(&mut self, keyword: &'static str) -> Result<(), Fault> {
        spend(&mut self.reader.compounds, 1, MAX_COMPOUNDS, "5,000 compound commands")?;
        // The grammar takes these as a function's body only in braces.
        if self.masked.last == "( )" && matches!(keyword, "while" | "for" | "case") {
            self.masked.open.push("function");
            self.push("{");
        }
        self.masked.open.push(keyword);
        self.push(keyword);
        self.descend()
    }

    fn close(&mut self, closer: &'static str) -> Result<(), Fault> {
        let closer = match (self.masked.open.pop(), closer) {
            (Some("for {"), "}") => "done",
            (Some("for {") | None, _) => return Err(Fault::Syntax),
            _ => closer,
        };
        self.depth -= 1;
        self.end_command();
        self.push(closer);
        if self.masked.open.pop_if(|open| *open == "function").is_some() {
            self.end_command();
            self.push("}");
        }
        Ok(())
    }

    fn follows_command(&self) -> bool {
        matches!(
            self.masked.last,
            WORDS | TARGET | PIPE_BREAK | "[[ x ]]" | "fi" | "done" | "esac" | "}" | ")"
        )
    }

    fn must_go_on(&self) -> bool {
        matches!(self.masked.last, "|" | "|&" | "&&" | "||" | "( )")
    }

    fn end_command(&mut self) {
        if self.follows_command() {
            self.push(";");
        }
    }

    fn lift(&mut self, mask: &'static str, words: Vec<Word>) {
        self.masked.next.words = Some(words);
        self.push(mask);
    }

    fn push(&mut self, spelling: &'static str) {
        // The grammar would make up each missing word or `;`, slowly and without saying so until the end.
        self.masked.has_misfit |= match spelling {
            ";" if self.masked.last == "name" => false,
            "&&" | "||" | "&" | ";" | "|" | "|&" | PIPE_BREAK => !self.follows_command(),
            "(" | "{" | "if" | "while" | "for" | "case" | "[[ x ]]" => self.follows_command(),
            WORDS => self.follows_command() || self.masked.last == "( )",
            "( )" => self.masked.last != WORDS,
            _ => self.must_go_on(),
        };
        let Masked { text, tokens, next, last, pipe_breaks, .. } = &mut self.masked;
        *pipe_breaks = if spelling == "( )" { 2 } else { *pipe_breaks };
        (next.masked_at, next.source.end, *last) = (text.len(), self.at, spelling);
        tokens.push(mem::replace(next, Token { source: next.source.clone(), ..Token::default() }));
        text.extend([spelling, " "]);
    }
}

/// The descriptor that a word names when it touches a redirection's operator.
fn descriptor(word: &str) -> Option<u32> {
    match word.strip_prefix('{') {
        // Bash gives `{name}>file` a free descriptor from 10 up.
        Some(rest) => rest.strip_suffix('}').is_some_and(is_name).then_some(10),
        None => word.parse().ok().filter(|_| !word.starts_with('+')),
    }
}
