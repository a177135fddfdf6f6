//! JSON edited as text. Removing a member undoes appending it to the byte, in any layout, which a
//! formatting editor cannot promise; jsonc-parser supplies the positions.

use std::ops::Range;

use anyhow::{Context, Result, anyhow};
use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ParseOptions};
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};

use super::{BYTE_ORDER_MARK, newline_of};

/// JSON with comments. No host reads anything looser.
const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// The value of a JSON text; `None` if it has only spaces and comments.
pub fn parse(text: &str) -> Result<Option<Value>> {
    Ok(jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &SYNTAX)?.value.map(Value::from))
}

/// Whether a text that [`parse`] accepts is more than plain JSON.
pub fn has_comments(text: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(text.trim_start_matches(BYTE_ORDER_MARK)).is_err()
}

/// An object or array in a text. A path leads to it by keys and decimal indexes.
pub struct Container<'a> {
    text: &'a str,
    range: Range<usize>,
    /// Each member's key or index, and its place, key included.
    members: Vec<(String, Range<usize>)>,
    commas: Vec<usize>,
    comments: Vec<Range<usize>>,
    /// One level of the file's indentation; `None` in a file that is one line.
    indent: Option<&'a str>,
}

impl<'a> Container<'a> {
    pub fn at(text: &'a str, path: &[&str]) -> Result<Self> {
        let collect = CollectOptions { comments: CommentCollectionStrategy::AsTokens, tokens: true };
        let parsed = jsonc_parser::parse_to_ast(text, &collect, &SYNTAX)?;
        let root = parsed.value.as_ref().context("the file is empty")?;
        // Of two members with one key, the hosts read the last.
        let node = path.iter().try_fold(root, |node, step| {
            let found = members_of(node).into_iter().rfind(|(name, ..)| name == step);
            found.map(|(.., value)| value).ok_or_else(|| anyhow!("`{step}` is missing"))
        })?;
        let range = node.start()..node.end();
        let (mut commas, mut comments) = (Vec::new(), Vec::new());
        for token in parsed.tokens.iter().flatten().filter(|token| range.contains(&token.start())) {
            match token.token {
                Token::Comma => commas.push(token.start()),
                Token::CommentLine(_) | Token::CommentBlock(_) => comments.push(token.start()..token.end()),
                _ => {}
            }
        }
        let indent = match members_of(root).first() {
            None => Some("  "),
            Some(_) if !text[root.start()..root.end()].contains('\n') => None,
            Some((_, first, _)) => {
                Some(indent_at(text, first.start)).filter(|own| !own.is_empty()).or(Some("  "))
            }
        };
        let members = members_of(node).into_iter().map(|(name, place, _)| (name, place)).collect();
        Ok(Self { text, range, members, commas, comments, indent })
    }

    pub fn source(&self) -> &'a str {
        &self.text[self.range.clone()]
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn has_comments(&self) -> bool {
        !self.comments.is_empty()
    }

    /// The whole text, with this container spelled as `source`.
    pub fn respelled(&self, source: &str) -> String {
        [&self.text[..self.range.start], source, &self.text[self.range.end..]].concat()
    }

    /// The whole text, with one more member after the last one and its comments.
    pub fn with(&self, key: Option<&str>, value: &impl Serialize) -> Result<String> {
        let (text, close) = (self.text, self.range.end - 1);
        let at = self.start_of_space_before(close);
        let newline = newline_of(text);
        let own_line = format!("{newline}{}", indent_at(text, self.range.start));
        let is_one_line = !self.source().contains('\n');
        let lead = match (self.members.last(), self.indent) {
            (Some((_, last)), _) if is_one_line => {
                text[self.start_of_space_before(last.start)..last.start].into()
            }
            (Some((_, last)), _) => format!("{newline}{}", indent_at(text, last.start)),
            (None, Some(indent)) => own_line.clone() + indent,
            (None, None) => String::new(),
        };
        let indent = self.indent.filter(|_| lead.contains('\n'));
        let mut member = lead.clone();
        if let Some(key) = key {
            member += &serde_json::to_string(key)?;
            member += if lead.is_empty() { ":" } else { ": " };
        }
        member += &render(value, indent)?.replace('\n', &lead);
        let mut edited = text.to_owned();
        if is_one_line && indent.is_some() {
            edited.replace_range(at..close, &(member + &own_line));
        } else {
            edited.insert_str(at, &member);
        }
        if let Some((_, last)) = self.members.last() {
            edited.insert(last.end, ',');
        }
        Ok(edited)
    }

    /// The whole text, without the member of this key or index.
    pub fn without(&self, name: &str) -> Result<String> {
        let index = self.members.iter().rposition(|(own, _)| own == name).context("the member is missing")?;
        let member = &self.members[index].1;
        let comma = match self.members.get(index + 1) {
            Some(_) => self.commas.iter().find(|comma| **comma >= member.end),
            None => self.commas.iter().rfind(|comma| **comma < member.start),
        };
        let mut start = self.start_of_space_before(member.start);
        // The line break after a comment must stay if more follows on the member's line.
        let follows_comment =
            self.comments.iter().any(|own| own.end == start && self.text[own.start..].starts_with("//"));
        if follows_comment && !self.text[member.end..].trim_start_matches(',').starts_with(['\r', '\n']) {
            start = member.start;
        }
        let is_cut = |at: &usize| (start..member.end).contains(at) || comma == Some(at);
        Ok(self.text.char_indices().filter(|(at, _)| !is_cut(at)).map(|(_, kept)| kept).collect())
    }

    /// Where the white space before `at` starts. A comment's trailing spaces belong to the comment.
    fn start_of_space_before(&self, at: usize) -> usize {
        let comment_ends = self.comments.iter().map(|comment| comment.end).filter(|end| *end <= at);
        comment_ends.fold(self.text[..at].trim_end().len(), usize::max)
    }
}

fn members_of<'n, 'a>(node: &'n Node<'a>) -> Vec<(String, Range<usize>, &'n Node<'a>)> {
    match node {
        Node::Object(object) => {
            let properties = object.properties.iter();
            properties.map(|own| (own.name.as_str().to_owned(), own.start()..own.end(), &own.value)).collect()
        }
        Node::Array(array) => {
            let elements = array.elements.iter().enumerate();
            elements.map(|(index, own)| (index.to_string(), own.start()..own.end(), own)).collect()
        }
        _ => Vec::new(),
    }
}

/// The indentation of the line that holds `at`.
fn indent_at(text: &str, at: usize) -> &str {
    let line = text[..at].rsplit('\n').next().unwrap_or_default();
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn render(value: &impl Serialize, indent: Option<&str>) -> Result<String> {
    let Some(indent) = indent else { return Ok(serde_json::to_string(value)?) };
    let mut bytes = Vec::new();
    value.serialize(&mut Serializer::with_formatter(
        &mut bytes,
        PrettyFormatter::with_indent(indent.as_bytes()),
    ))?;
    Ok(String::from_utf8(bytes)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_member_follows_the_layout_and_leaves_without_a_trace() {
        for (before, after) in [
            (r#"{"a":1}"#, r#"{"a":1,"b":[2]}"#),
            (r#"{ "a": 1 }"#, r#"{ "a": 1, "b": [2] }"#),
            ("{\r\n\t\"a\": 1\r\n}", "{\r\n\t\"a\": 1,\r\n\t\"b\": [\r\n\t\t2\r\n\t]\r\n}"),
            ("\u{feff}{\n \"a\": 1 // one \n}", "\u{feff}{\n \"a\": 1, // one \n \"b\": [\n  2\n ]\n}"),
        ] {
            assert_eq!(Container::at(before, &[]).unwrap().with(Some("b"), &[2]).unwrap(), after);
            assert_eq!(Container::at(after, &[]).unwrap().without("b").unwrap(), before);
        }
    }

    #[test]
    fn a_comment_never_swallows_what_followed_a_removed_member() {
        let edited = Container::at("[1, // one\n 2]", &[]).unwrap().without("1").unwrap();
        assert_eq!(edited, "[1 // one\n ]");
    }
}
