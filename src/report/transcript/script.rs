//! The call inside one of Codex's JavaScript `exec` scripts.

use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, parse_to_ast};
use serde_json::Value;

/// The tool's name and input, if the script names one tool and gives it one literal. With more calls than
/// one, the script's single result could not be shared out among them.
pub fn only_call(script: &str) -> Option<(&str, String)> {
    let (name, rest) = script.split_once("tools.")?.1.split_once('(')?;
    let (literal, rest) = rest.split_at(literal_end(rest)?);
    if !crate::shell::is_name(name) || !rest.trim_start().starts_with(')') || rest.contains("tools.") {
        return None;
    }
    let parsed = parse_to_ast(literal, &CollectOptions::default(), &ParseOptions::default()).ok()?;
    Some(match Value::from(parsed.value?) {
        Value::String(text) => (name, text),
        input => (name, input.to_string()),
    })
}

/// Where the value at the start of `text` ends.
fn literal_end(text: &str) -> Option<usize> {
    const DEEPEST: usize = 8;
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut depth = 0_usize;
    loop {
        match scanner.scan().ok()?? {
            Token::OpenBrace | Token::OpenBracket => depth += 1,
            Token::CloseBrace | Token::CloseBracket => depth = depth.checked_sub(1)?,
            _ => {}
        }
        match depth {
            0 => return Some(scanner.token_end()),
            DEEPEST => return None,
            _ => {}
        }
    }
}
