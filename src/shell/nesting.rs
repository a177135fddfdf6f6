//! The only user of tree-sitter: it checks the order of the keywords and says where each compound ends.
//!
//! The grammar sees a skeleton in which each run of plain commands is one `x`. It binds pipes and
//! redirections to the wrong commands, takes quadratic time on long pipelines and can crash on odd
//! characters; none of those is in the skeleton.

use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use super::Fault;
use super::token::Token;

const COMPOUNDS: [&str; 6] =
    ["subshell", "compound_statement", "if_statement", "while_statement", "for_statement", "case_statement"];

/// The parser is made on first use: most commands hold no compound, and so have no nesting to find.
#[derive(Default)]
pub struct Grammar(Option<Parser>);

impl Grammar {
    /// The index of each compound's closing token, in the order in which the compounds open.
    pub fn closers(&mut self, tokens: &[Token]) -> Result<Vec<usize>, Fault> {
        if !tokens.iter().any(|token| matches!(token, Token::Open(..))) {
            return Ok(Vec::new());
        }
        let (skeleton, starts) = skeleton(tokens);
        let tree = self.parse(&skeleton).filter(|tree| !tree.root_node().has_error()).ok_or(Fault::Syntax)?;
        let mut closers = Vec::new();
        let mut cursor = tree.walk();
        loop {
            let node = cursor.node();
            if COMPOUNDS.contains(&node.kind()) {
                closers.push(starts.partition_point(|&start| start < node.end_byte()) - 1);
            }
            if !cursor.goto_first_child() {
                while !cursor.goto_next_sibling() {
                    if !cursor.goto_parent() {
                        return Ok(closers);
                    }
                }
            }
        }
    }

    fn parse(&mut self, skeleton: &str) -> Option<Tree> {
        if self.0.is_none() {
            self.0.insert(Parser::new()).set_language(&tree_sitter_bash::LANGUAGE.into()).ok()?;
        }
        let parser = self.0.as_mut()?;
        parser.reset();
        // Recovery from an error is slow, and its result would be thrown away.
        let mut stop_at_error = |state: &ParseState| {
            if state.has_error() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let options = ParseOptions::new().progress_callback(&mut stop_at_error);
        parser.parse_with_options(
            &mut |at, _| skeleton.as_bytes().get(at..).unwrap_or_default(),
            None,
            Some(options),
        )
    }
}

/// The skeleton, and where each token starts in it.
fn skeleton(tokens: &[Token]) -> (String, Vec<usize>) {
    let mut text = String::new();
    let mut starts = Vec::with_capacity(tokens.len());
    let mut follows_command = false;
    for token in tokens {
        starts.push(text.len());
        let (spelling, ending) = match token {
            Token::Command(_) if !follows_command => ("x", "\n"),
            Token::Open(_, spelling) | Token::Divide(spelling) => (*spelling, " "),
            Token::Patterns(_) => ("x)", " "),
            Token::Close(spelling, ..) => (*spelling, "\n"),
            _ => continue,
        };
        follows_command = ending == "\n";
        text.extend([spelling, ending]);
    }
    (text, starts)
}
