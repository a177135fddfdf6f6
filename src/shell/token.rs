//! Shell text to tokens. A whole simple command is one token, so only operators and keywords remain.

use std::mem;

use super::assemble::assemble;
use super::lexer::{Lexer, is_separator};
use super::{
    Body, Command, Compound, Condition, Fault, MAX_COMPOUNDS, MAX_WORDS, Part, Redirect, Redirection, Script,
    Word,
};
use super::{bare, is_assignment, is_name, spend};

pub enum Token {
    Command(Command),
    /// `name()`, before the function's body.
    Function(String),
    Pipe {
        with_stderr: bool,
    },
    Join(Condition),
    Not,
    Time,
    Semicolon,
    Ampersand,
    Newline,
    /// A compound's start, with its spelling in the skeleton.
    Open(Compound, &'static str),
    /// `then`, `do`, `;;` and the like.
    Divide(&'static str),
    /// The patterns before one arm of a `case`.
    Patterns(Vec<Word>),
    /// A compound's end, with the redirections after it and their source.
    Close(&'static str, Vec<Redirect>, String),
}

/// Where a run of tokens stops.
#[derive(Clone, Copy, PartialEq)]
enum Until {
    EndOfLine,
    Parenthesis,
}

impl Lexer<'_> {
    pub fn lines(&mut self, script: &mut Script) -> Result<(), Fault> {
        while self.peek().is_some() {
            let tokens = self.tokens(Until::EndOfLine)?;
            script.extend(assemble(&mut self.reader.grammar, tokens)?);
        }
        Ok(())
    }

    /// The script after `$(`, up to and past its `)`.
    pub fn substitution(&mut self) -> Result<Script, Fault> {
        let outer = (mem::take(&mut self.pending), mem::replace(&mut self.in_substitution, true));
        let tokens = self.nested(|lexer| lexer.tokens(Until::Parenthesis))?;
        // A body that starts outside the substitution is read differently by each shell.
        if !self.pending.is_empty() {
            return Err(Fault::Syntax);
        }
        (self.pending, self.in_substitution) = outer;
        assemble(&mut self.reader.grammar, tokens)
    }

    fn tokens(&mut self, until: Until) -> Result<Vec<Token>, Fault> {
        let outer_depth = self.depth;
        let mut tokens = Vec::new();
        loop {
            self.skip_blanks();
            let is_outermost = self.depth == outer_depth;
            let last = tokens.last();
            if self.peek().is_none() {
                return if until == Until::EndOfLine && is_outermost {
                    Ok(tokens)
                } else {
                    Err(Fault::Syntax)
                };
            }
            if until == Until::Parenthesis && is_outermost && self.eat(")") {
                return Ok(tokens);
            }
            if self.newline()? {
                match last {
                    None
                    | Some(Token::Pipe { .. } | Token::Join(_) | Token::Function(_) | Token::Newline) => {}
                    _ if until == Until::EndOfLine && is_outermost => return Ok(tokens),
                    _ => tokens.push(Token::Newline),
                }
                continue;
            }
            spend(&mut self.reader.words, 1, MAX_WORDS, "100,000 words")?;
            let token = self.token(matches!(last, Some(Token::Pipe { .. })))?;
            match token {
                Token::Open(..) => {
                    spend(&mut self.reader.compounds, 1, MAX_COMPOUNDS, "5,000 compound commands")?;
                    self.descend()?;
                }
                Token::Close(..) | Token::Divide(_) if is_outermost => return Err(Fault::Syntax),
                Token::Close(..) => self.depth -= 1,
                _ => {}
            }
            let expects_patterns = matches!(token, Token::Open(Compound::Case(_), _) | Token::Divide(";;"));
            tokens.push(token);
            if expects_patterns {
                tokens.extend(self.patterns()?);
            }
        }
    }

    fn token(&mut self, after_pipe: bool) -> Result<Token, Fault> {
        let start = self.at;
        let test = |lexer: &mut Self, words: Vec<Word>| {
            let redirects = lexer.redirects()?;
            let source = lexer.source(start, lexer.at).trim_end().to_owned();
            Ok(Token::Command(Command { body: Body::Test(words), redirects, source }))
        };
        let token = match self.peek() {
            Some(b'|' | b';' | b')') => self.operator()?,
            Some(b'&') if self.peek_past(1) != Some(b'>') => self.operator()?,
            Some(b'(') => match self.arithmetic()? {
                Some(expression) => test(self, vec![vec![Part::Arithmetic(expression)]])?,
                None => {
                    self.at += 1;
                    Token::Open(Compound::Subshell, "(")
                }
            },
            _ => match self.keyword() {
                "if" => Token::Open(Compound::If, "if"),
                "while" | "until" => Token::Open(Compound::Loop, "while"),
                "{" => Token::Open(Compound::Group, "{"),
                "for" | "select" => Token::Open(self.for_header()?, "for x\n"),
                "case" => Token::Open(self.case_header()?, "case x in\n"),
                divider @ ("then" | "elif" | "else" | "do") => Token::Divide(divider),
                closer @ ("fi" | "done" | "esac" | "}") => self.close(closer)?,
                "[[" => self.condition().and_then(|words| test(self, words))?,
                "function" => self.required_word().and_then(|name| self.function(&name))?,
                "!" => Token::Not,
                "time" if !after_pipe && self.time_options() => Token::Time,
                _ => {
                    self.at = start;
                    self.simple_command()?
                }
            },
        };
        Ok(token)
    }

    fn operator(&mut self) -> Result<Token, Fault> {
        Ok(match self.eat_any(&["&&", "||", "|&", "|", ";;&", ";;", ";&", ";", "&", ")"]) {
            Some("&&") => Token::Join(Condition::OnSuccess),
            Some("||") => Token::Join(Condition::OnFailure),
            Some(pipe @ ("|&" | "|")) => Token::Pipe { with_stderr: pipe == "|&" },
            Some(";") => Token::Semicolon,
            Some("&") => Token::Ampersand,
            Some(")") => self.close(")")?,
            _ => Token::Divide(";;"),
        })
    }

    /// Takes the next word if it is a reserved one, and is empty otherwise.
    fn keyword(&mut self) -> &'static str {
        const RESERVED: &[&str] = &[
            "if", "then", "elif", "else", "fi", "while", "until", "for", "select", "in", "do", "done",
            "case", "esac", "function", "time", "{", "}", "[[", "]]", "!",
        ];
        let length = self.rest().bytes().take(9).take_while(|&byte| !is_separator(byte)).count();
        let found = RESERVED.iter().find(|word| word.len() == length && self.eat(word));
        found.copied().unwrap_or("")
    }

    fn eat_keyword(&mut self, expected: &str) -> bool {
        let start = self.at;
        let found = self.keyword() == expected;
        self.at = if found { self.at } else { start };
        found
    }

    /// Passes `-p`. Any other option belongs to the program `time`, which other shells would run.
    fn time_options(&mut self) -> bool {
        self.skip_blanks();
        self.eat("-p ");
        self.skip_blanks();
        self.peek() != Some(b'-')
    }

    fn close(&mut self, closer: &'static str) -> Result<Token, Fault> {
        let start = self.at - closer.len();
        let redirects = self.redirects()?;
        Ok(Token::Close(closer, redirects, self.source(start, self.at).trim_end().to_owned()))
    }

    fn function(&mut self, name: &Word) -> Result<Token, Fault> {
        self.skip_blanks();
        if self.eat("(") {
            self.skip_blanks();
            self.expect(")")?;
        }
        Ok(Token::Function(bare(name).ok_or(Fault::Syntax)?.to_owned()))
    }

    fn for_header(&mut self) -> Result<Compound, Fault> {
        self.skip_blanks();
        let (name, mut words) = match self.arithmetic()? {
            Some(header) => (None, vec![vec![Part::Arithmetic(header)]]),
            None => (
                Some(bare(&self.word()?).filter(|name| is_name(name)).ok_or(Fault::Syntax)?.to_owned()),
                Vec::new(),
            ),
        };
        self.skip_lines()?;
        if name.is_some() && self.eat_keyword("in") {
            self.skip_blanks();
            while !matches!(self.peek(), Some(b';' | b'\n')) {
                words.push(self.required_word()?);
                self.skip_blanks();
            }
        } else if name.is_some() {
            words.push(self.body("$@")?);
        }
        self.eat(";");
        Ok(Compound::For { name, words })
    }

    fn case_header(&mut self) -> Result<Compound, Fault> {
        let subject = self.required_word()?;
        self.skip_lines()?;
        self.eat_keyword("in").then_some(Compound::Case(subject)).ok_or(Fault::Syntax)
    }

    fn patterns(&mut self) -> Result<Option<Token>, Fault> {
        self.skip_lines()?;
        let start = self.at;
        if self.eat_keyword("esac") {
            self.at = start;
            return Ok(None);
        }
        self.eat("(");
        let mut patterns = Vec::new();
        loop {
            patterns.push(self.required_word()?);
            self.skip_blanks();
            if self.eat(")") {
                return Ok(Some(Token::Patterns(patterns)));
            }
            self.expect("|")?;
        }
    }

    /// The words of `[[ … ]]`, in which `<`, `>`, `&&` and parentheses only compare and group.
    fn condition(&mut self) -> Result<Vec<Word>, Fault> {
        let mut words = Vec::new();
        loop {
            self.skip_lines()?;
            if self.eat_keyword("]]") {
                return Ok(words);
            }
            match self.word()? {
                word if !word.is_empty() => words.push(word),
                // In a regex such as `(#|;)`, a `#` starts no comment.
                _ if self.take_character().is_empty() || self.peek() == Some(b'#') => {
                    return Err(Fault::Syntax);
                }
                _ => {}
            }
        }
    }

    fn simple_command(&mut self) -> Result<Token, Fault> {
        let (start, mut end) = (self.at, self.at);
        let (mut assignments, mut words, mut redirects) = (Vec::new(), Vec::new(), Vec::new());
        loop {
            match self.redirect()? {
                Some(redirect) => redirects.push(redirect),
                None => match self.word()? {
                    word if word.is_empty() => break,
                    word if words.is_empty() && is_assignment(&word) => assignments.push(word),
                    word => words.push(word),
                },
            }
            end = self.at;
            self.skip_blanks();
        }
        match (self.peek(), &words[..]) {
            (Some(b'('), [name]) if assignments.is_empty() && redirects.is_empty() => self.function(name),
            (Some(b'('), _) => Err(Fault::Syntax),
            _ => Ok(Token::Command(Command {
                body: Body::Simple { assignments, words },
                redirects,
                source: self.source(start, end),
            })),
        }
    }

    fn redirects(&mut self) -> Result<Vec<Redirect>, Fault> {
        let mut redirects = Vec::new();
        loop {
            self.skip_blanks();
            let Some(redirect) = self.redirect()? else { return Ok(redirects) };
            redirects.push(redirect);
        }
    }

    fn redirect(&mut self) -> Result<Option<Redirect>, Fault> {
        /// Bash gives `{name}>file` a free descriptor from 10 up.
        const FREE_DESCRIPTOR: u32 = 10;
        let start = self.at;
        let descriptor = if self.eat("{") {
            let is_named = is_name(self.take_while(super::lexer::is_name_byte)) && self.eat("}");
            is_named.then_some(FREE_DESCRIPTOR)
        } else {
            self.take_while(|byte| byte.is_ascii_digit()).parse().ok()
        };
        let is_redirect = match (self.peek(), self.peek_past(1)) {
            _ if descriptor.is_none() && self.at != start => false,
            (Some(b'<' | b'>'), next) => next != Some(b'('),
            (Some(b'&'), Some(b'>')) => descriptor.is_none(),
            _ => false,
        };
        if !is_redirect {
            self.at = start;
            return Ok(None);
        }
        let with_word =
            match self.eat_any(&["<<<", "<<-", "<<", "<>", "<&", "<", "&>>", "&>", ">&", ">>", ">|", ">"]) {
                Some(arrows @ ("<<-" | "<<")) => {
                    return Ok(Some(Redirect { descriptor, operator: self.here_document(arrows == "<<-")? }));
                }
                Some("<<<") => Redirection::HereString,
                Some("<>") => Redirection::ReadWrite,
                Some("<&") => Redirection::CopyInput,
                Some("<") => Redirection::Read,
                Some("&>>" | "&>") => Redirection::WriteBoth,
                Some(">&") => Redirection::CopyOutput,
                _ => Redirection::Write,
            };
        Ok(Some(Redirect { descriptor, operator: with_word(self.required_word()?) }))
    }
}
