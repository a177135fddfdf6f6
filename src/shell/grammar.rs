//! tree-sitter-bash parses the masked text, and its nodes become our tree, with the lifted words put back.
//! A node that is not listed here is a syntax fault, and so is a word for which the grammar had no place.

use std::mem;
use std::ops::ControlFlow::{Break, Continue};
use std::rc::Rc;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::lexer::Lexer;
use super::mask::{PIPE_BREAK, Token, WORDS};
use super::tree::*;
use super::{Fault, is_name, require};

/// Enough of a command to recognise it in a denial or in `explain`.
const QUOTED_BYTES: usize = 1_000;
/// The grammar binds the `>` and `|` of `a && b >f | c` to the whole list. So these nodes are opened,
/// and each operator in them applies to the command next to it.
const OPENED: [&str; 7] =
    ["list", "pipeline", "redirected_statement", "do_group", "elif_clause", "else_clause", "case_item"];

impl Lexer<'_> {
    /// The next line with all that it opens, or a substitution up to its `)`.
    pub fn script(&mut self) -> Result<Script, Fault> {
        let masked = self.mask()?;
        let mut builder = Builder { text: self.text, tokens: masked.tokens, source_start: 0 };
        let mut script = Script::new();
        match masked.text.trim_end() {
            "" => {}
            WORDS => builder.simple(0).and_then(|command| builder.add(&mut script, ";", 0, command))?,
            text => {
                let tree = parse(&mut self.reader.parser, text).ok_or(Fault::Syntax)?;
                script = only(builder.clauses(tree.root_node())?)?;
            }
        }
        require(builder.tokens.iter().all(|token| token.words.is_none())).map(|()| script)
    }
}

fn parse(parser: &mut Option<Parser>, text: &str) -> Option<Tree> {
    if parser.is_none() {
        parser.insert(Parser::new()).set_language(&tree_sitter_bash::LANGUAGE.into()).ok()?;
    }
    let (parser, mut read) = (parser.as_mut()?, |at, _| text.get(at..).unwrap_or_default());
    // Recovery from an error is slow, and its result would be thrown away.
    let mut stop_at_error = |state: &ParseState| if state.has_error() { Break(()) } else { Continue(()) };
    let options = ParseOptions::new().progress_callback(&mut stop_at_error);
    let tree = parser.parse_with_options(&mut read, None, Some(options));
    parser.reset();
    tree.filter(|tree| !tree.root_node().has_error())
}

struct Builder<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    /// Where the source of the last command starts.
    source_start: usize,
}

impl Builder<'_> {
    /// The scripts between the keywords of `parent`.
    fn clauses(&mut self, parent: Node) -> Result<Vec<Script>, Fault> {
        let (mut clauses, mut script, mut joint) = (Vec::new(), Script::new(), ";");
        // A list is as deep as it is long, so this does not recurse.
        let (mut nodes, mut cursor) = (vec![parent], parent.walk());
        while let Some(node) = nodes.pop() {
            let (kind, at, first_child) = (node.kind(), node.start_byte(), nodes.len());
            match kind {
                _ if node == parent || OPENED.contains(&kind) => {
                    nodes.extend(node.children(&mut cursor));
                    nodes[first_child..].reverse();
                }
                "&&" | "||" | "|" | "|&" => joint = kind,
                "&" => script.last_mut().ok_or(Fault::Syntax)?.in_background = true,
                "file_redirect" => self.redirect(node, last_command(&mut script)?)?,
                "then" | "elif" | "else" | "do" | ";;" => clauses.push(mem::take(&mut script)),
                "extglob_pattern" => {
                    let patterns = command(Body::Test(self.words(at)?), String::new());
                    self.add(&mut script, ";", at, patterns)?;
                }
                // The words of a header have been taken by their compound.
                "word" | "variable_name" | "in" | ";" | "(" | ")" | "{" | "}" => {}
                "if" | "fi" | "while" | "for" | "done" | "case" | "esac" => {}
                _ => {
                    let command = self.command(node)?;
                    self.add(&mut script, mem::replace(&mut joint, ";"), at, command)?;
                }
            }
        }
        clauses.push(script);
        Ok(clauses)
    }

    /// Adds a command after the operator `joint`.
    fn add(&mut self, script: &mut Script, joint: &str, at: usize, command: Command) -> Result<(), Fault> {
        let &mut Token { is_negated, is_timed, .. } = self.token(at);
        let link = |runs| Link { runs, is_negated, is_timed, pipeline: Vec::with_capacity(1) };
        match (joint, script.last_mut()) {
            ("&&", Some(chain)) => chain.links.push(link(Condition::OnSuccess)),
            ("||", Some(chain)) => chain.links.push(link(Condition::OnFailure)),
            ("|", _) => {}
            ("|&", _) => {
                let operator = Redirection::CopyOutput(vec![Part::Bare("1".into())]);
                let stage = last_pipeline(script)?.last_mut().ok_or(Fault::Syntax)?;
                stage.redirects.push(Redirect { descriptor: Some(2), operator });
            }
            _ => script.push(Chain { links: vec![link(Condition::Always)], in_background: false }),
        }
        last_pipeline(script).map(|pipeline| pipeline.push(command))
    }

    fn command(&mut self, node: Node) -> Result<Command, Fault> {
        let field = |name| node.child_by_field_name(name).map(|node| node.start_byte()).ok_or(Fault::Syntax);
        let at = node.start_byte();
        let compound = match node.kind() {
            "command" => return self.simple(at),
            "test_command" => return Ok(command(Body::Test(self.words(at)?), self.source_of(at))),
            "function_definition" => {
                let name = bare(&only(self.words(at)?)?).ok_or(Fault::Syntax)?.to_owned();
                let body = only(only(only(only(self.clauses(node)?)?)?.links)?.pipeline)?;
                return Ok(command(Body::Function(name, Rc::new(body)), String::new()));
            }
            "subshell" => Compound::Subshell,
            "compound_statement" => Compound::Group,
            "if_statement" => Compound::If,
            "while_statement" => Compound::Loop,
            "case_statement" => Compound::Case(only(self.words(field("value")?)?)?),
            "for_statement" => {
                let header = self.words(field("variable")?)?;
                let name = bare(&header[0]).filter(|name| is_name(name)).map(str::to_owned);
                let parameter = Box::new(Parameter { name: "@".into(), ..Parameter::default() });
                let words = match field("value") {
                    Ok(list) => self.words(list)?,
                    _ if name.is_some() => vec![vec![Part::Parameter { parameter, is_quoted: true }]],
                    _ => header,
                };
                Compound::For { name, words }
            }
            _ => return Err(Fault::Syntax),
        };
        Ok(command(Body::Compound(compound, self.clauses(node)?), self.source_of(node.end_byte() - 1)))
    }

    fn simple(&mut self, at: usize) -> Result<Command, Fault> {
        let mut simple = command(Body::Simple { assignments: vec![], words: vec![] }, self.source_of(at));
        add_words(self.words(at)?, &mut simple).map(|()| simple)
    }

    fn redirect(&mut self, node: Node, command: &mut Command) -> Result<(), Fault> {
        let with_word = match node.child(0).map(|operator| operator.kind()) {
            Some(PIPE_BREAK) => return Ok(()),
            Some("<") => Redirection::Read,
            Some(">" | ">>" | ">|") => Redirection::Write,
            Some("&>" | "&>>") => Redirection::WriteBoth,
            Some("<&") => Redirection::CopyInput,
            Some(">&") => Redirection::CopyOutput,
            _ => return Err(Fault::Syntax),
        };
        let at = node.end_byte() - 1;
        let (mut words, token) = (self.words(at)?.into_iter(), self.token(at));
        let operator = token.redirection.take().or_else(|| words.next().map(with_word));
        command
            .redirects
            .push(Redirect { descriptor: token.descriptor, operator: operator.ok_or(Fault::Syntax)? });
        command.source = self.source_until(at);
        add_words(words, command)
    }

    /// The token that holds this byte of the masked text.
    fn token(&mut self, at: usize) -> &mut Token {
        let after = self.tokens.partition_point(|token| token.masked_at <= at);
        &mut self.tokens[after - 1]
    }

    fn words(&mut self, at: usize) -> Result<Vec<Word>, Fault> {
        self.token(at).words.take().ok_or(Fault::Syntax)
    }

    fn source_of(&mut self, at: usize) -> String {
        self.source_start = self.token(at).source.start;
        self.source_until(at)
    }

    fn source_until(&mut self, at: usize) -> String {
        let source = &self.text[self.source_start..self.token(at).source.end];
        source[..source.floor_char_boundary(QUOTED_BYTES)].to_owned()
    }
}

fn command(body: Body, source: String) -> Command {
    Command { body, redirects: Vec::new(), source }
}

fn add_words(more: impl IntoIterator<Item = Word>, command: &mut Command) -> Result<(), Fault> {
    for word in more {
        let Body::Simple { assignments, words } = &mut command.body else { return Err(Fault::Syntax) };
        if words.is_empty() && is_assignment(&word) { assignments.push(word) } else { words.push(word) }
    }
    Ok(())
}

fn only<T>(mut items: Vec<T>) -> Result<T, Fault> {
    items.pop().filter(|_| items.is_empty()).ok_or(Fault::Syntax)
}

fn last_pipeline(script: &mut Script) -> Result<&mut Vec<Command>, Fault> {
    script.last_mut().and_then(|chain| Some(&mut chain.links.last_mut()?.pipeline)).ok_or(Fault::Syntax)
}

/// The command that a redirection belongs to. After a function's definition, that is its body.
fn last_command(script: &mut Script) -> Result<&mut Command, Fault> {
    match last_pipeline(script)?.last_mut() {
        Some(Command { body: Body::Function(_, body), .. }) => Rc::get_mut(body).ok_or(Fault::Syntax),
        other => other.ok_or(Fault::Syntax),
    }
}
