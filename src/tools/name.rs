//! A name that is looked up, and how each language compares it.

use anyhow::{Result, ensure};
use grep_regex::RegexMatcher;
use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

use super::declarations::Declaration;
use super::lines::matcher_builder;
use crate::language::Language;

const LONGEST_NAME: usize = 256;

#[derive(Clone)]
pub struct Name {
    pub text: String,
    /// `Lexer` in `Lexer.next` or `Lexer::next`.
    pub owner: Option<String>,
    /// The `loose` ones also match other spellings, and inside longer names.
    loose: RegexMatcher,
    loose_nim_style: RegexMatcher,
    exact: RegexMatcher,
    nim_style: RegexMatcher,
}

impl Name {
    pub fn new(typed: &str) -> Result<Self> {
        let (owner, text) = split(typed.trim().trim_matches('`'));
        ensure!(
            !text.is_empty() && !text.contains(char::is_control),
            "the name is empty or has control codes"
        );
        ensure!(text.len() <= LONGEST_NAME, "the name is over {LONGEST_NAME} bytes");
        let build = |pattern: String| matcher_builder().build(&pattern);
        let is_identifier = text.starts_with(char::is_alphabetic);
        let (first, rest) = text.split_at(text.ceil_char_boundary(1));
        let literal = regex::escape(text);
        // NIF writes the bytes of an operator as hex escapes.
        let escaped: String = text.bytes().map(|byte| format!(r"\\{byte:02X}")).collect();
        let any_spelling = || {
            if text.contains(char::is_alphanumeric) {
                any_style(text)
            } else {
                format!("{literal}|{escaped}")
            }
        };
        let nim_style = match (is_identifier, text.starts_with('_')) {
            (true, _) => format!("{}_?{}", regex::escape(first), any_style(rest)),
            (false, true) => literal.clone(),
            (false, false) => any_spelling(),
        };
        Ok(Self {
            loose: build(usual_spellings(text))?,
            loose_nim_style: build(any_spelling())?,
            exact: build(whole_word(text, &literal))?,
            nim_style: build(whole_word(text, &nim_style))?,
            owner: owner.map(str::to_owned),
            text: text.to_owned(),
        })
    }

    /// Finds the name as a whole word.
    pub fn matcher(&self, language: Language) -> &RegexMatcher {
        if ignores_style(language) { &self.nim_style } else { &self.exact }
    }

    /// Finds the name, and names that are near it.
    pub fn loose_matcher(&self, language: Language) -> &RegexMatcher {
        if ignores_style(language) { &self.loose_nim_style } else { &self.loose }
    }

    pub fn is(&self, language: Language, other: &str) -> bool {
        let other = if language == Language::Nif { without_nif_suffix(other) } else { other };
        let same_in_nim =
            || self.text.chars().next() == other.chars().next() && folded(&self.text).eq(folded(other));
        self.text == other || (ignores_style(language) && same_in_nim())
    }

    pub fn is_part_of(&self, other: &str) -> bool {
        let part: String = folded(&self.text).collect();
        !part.is_empty() && folded(other).collect::<String>().contains(&part)
    }

    pub fn has_owner_of(&self, declaration: &Declaration) -> bool {
        self.owner.as_ref().is_none_or(|owner| declaration.owner.as_ref() == Some(owner))
    }
}

/// Owner and name, without what an agent copies along: `parse*`, `parse()`, `:parse.0.app`.
fn split(typed: &str) -> (Option<&str>, &str) {
    if !typed.contains(char::is_alphanumeric) {
        return (None, typed);
    }
    let plain = without_nif_suffix(typed.trim_start_matches(':').trim_end_matches(['*', '(', ')', '!']));
    let mut parts = plain.rsplit(['.', ':']).filter(|part| !part.is_empty());
    let name = parts.next().unwrap_or(plain);
    (parts.next(), name)
}

/// `parse` of `parse.0.app`.
fn without_nif_suffix(symbol: &str) -> &str {
    let numbered = symbol.as_bytes().windows(2).position(|pair| pair[0] == b'.' && pair[1].is_ascii_digit());
    &symbol[..numbered.unwrap_or(symbol.len())]
}

fn ignores_style(language: Language) -> bool {
    matches!(language, Language::Nim | Language::Nif)
}

fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|&character| character != '_').map(|character| character.to_ascii_lowercase())
}

fn any_style(text: &str) -> String {
    let either_case = |character: char| match character {
        'a'..='z' => format!("[{character}{}]", character.to_ascii_uppercase()),
        _ => regex::escape(&character.to_string()),
    };
    folded(text).map(either_case).collect::<Vec<_>>().join("_*")
}

/// A few literals are found much faster than a pattern for every spelling.
fn usual_spellings(text: &str) -> String {
    let styled = [
        text.to_snake_case(),
        text.to_shouty_snake_case(),
        text.to_lower_camel_case(),
        text.to_upper_camel_case(),
    ];
    let spellings = styled.iter().map(String::as_str).filter(|spelling| !spelling.is_empty()).chain([text]);
    spellings.map(regex::escape).collect::<Vec<_>>().join("|")
}

fn whole_word(text: &str, pattern: &str) -> String {
    let edge = |end: Option<char>| match end {
        Some(end) if end.is_ascii_alphanumeric() || end == '_' => r"(?-u:\b)",
        _ => "",
    };
    format!("{}(?:{pattern}){}", edge(text.chars().next()), edge(text.chars().next_back()))
}
