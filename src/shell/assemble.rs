//! Tokens to a tree: pipes and `&&` join the commands, within the nesting that the grammar found.

use std::iter::{Enumerate, Peekable};
use std::rc::Rc;
use std::vec;

use super::nesting::Grammar;
use super::token::Token;
use super::{Body, Chain, Command, Condition, Fault, Link, Part, Redirect, Redirection, Script};

pub fn assemble(grammar: &mut Grammar, tokens: Vec<Token>) -> Result<Script, Fault> {
    let closers = grammar.closers(&tokens)?.into_iter();
    let mut assembler = Assembler { tokens: tokens.into_iter().enumerate().peekable(), closers };
    let script = assembler.script()?;
    if assembler.peek().is_none() { Ok(script) } else { Err(Fault::Syntax) }
}

struct Assembler {
    tokens: Peekable<Enumerate<vec::IntoIter<Token>>>,
    closers: vec::IntoIter<usize>,
}

impl Assembler {
    fn peek(&mut self) -> Option<&Token> {
        self.tokens.peek().map(|(_, token)| token)
    }

    /// Chains, up to a keyword that divides or closes a compound.
    fn script(&mut self) -> Result<Script, Fault> {
        let mut script = Script::new();
        loop {
            match self.peek() {
                None | Some(Token::Divide(_) | Token::Close(..)) => return Ok(script),
                Some(Token::Newline) => drop(self.tokens.next()),
                _ => script.push(self.chain()?),
            }
        }
    }

    fn chain(&mut self) -> Result<Chain, Fault> {
        let are_patterns = matches!(self.peek(), Some(Token::Patterns(_)));
        let mut chain = Chain { links: vec![self.link(Condition::Always)?], in_background: false };
        while let Some(&Token::Join(runs)) = self.peek() {
            self.tokens.next();
            chain.links.push(self.link(runs)?);
        }
        match self.peek() {
            Some(Token::Semicolon | Token::Ampersand) => {
                chain.in_background = matches!(self.tokens.next(), Some((_, Token::Ampersand)));
            }
            Some(Token::Command(_) | Token::Function(_) | Token::Open(..)) if !are_patterns => {
                return Err(Fault::Syntax);
            }
            _ => {}
        }
        Ok(chain)
    }

    fn link(&mut self, runs: Condition) -> Result<Link, Fault> {
        let (mut is_negated, mut is_timed) = (false, false);
        while let Some((_, prefix)) =
            self.tokens.next_if(|(_, token)| matches!(token, Token::Not | Token::Time))
        {
            is_negated ^= matches!(prefix, Token::Not);
            is_timed |= matches!(prefix, Token::Time);
        }
        Ok(Link { runs, is_negated, is_timed, pipeline: self.pipeline()? })
    }

    fn pipeline(&mut self) -> Result<Vec<Command>, Fault> {
        let mut stages = Vec::with_capacity(1);
        loop {
            let mut stage = self.command()?;
            let Some(&Token::Pipe { with_stderr }) = self.peek() else {
                stages.push(stage);
                return Ok(stages);
            };
            self.tokens.next();
            if with_stderr {
                let operator = Redirection::CopyOutput(vec![Part::Bare("1".into())]);
                stage.redirects.push(Redirect { descriptor: Some(2), operator });
            }
            stages.push(stage);
        }
    }

    fn command(&mut self) -> Result<Command, Fault> {
        let plain = |body| Command { body, redirects: Vec::new(), source: String::new() };
        match self.tokens.next().ok_or(Fault::Syntax)?.1 {
            Token::Command(command) => Ok(command),
            Token::Patterns(words) => Ok(plain(Body::Test(words))),
            Token::Function(name) if !matches!(self.peek(), Some(Token::Function(_))) => {
                Ok(plain(Body::Function(name, Rc::new(self.command()?))))
            }
            Token::Open(compound, _) => {
                let closer = self.closers.next().ok_or(Fault::Syntax)?;
                let mut clauses = Vec::new();
                loop {
                    clauses.push(self.script()?);
                    match self.tokens.next() {
                        Some((_, Token::Divide(_))) => {}
                        Some((index, Token::Close(_, redirects, source))) if index == closer => {
                            return Ok(Command {
                                body: Body::Compound(compound, clauses),
                                redirects,
                                source,
                            });
                        }
                        _ => return Err(Fault::Syntax),
                    }
                }
            }
            _ => Err(Fault::Syntax),
        }
    }
}
