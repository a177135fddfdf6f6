//! A name that is looked up, and how each language compares it.

use std::path::Path;

use anyhow::{Result, ensure};
use grep_regex::RegexMatcher;
use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use regex::Regex;

use super::lines::matcher_builder;
use crate::language::Language;
use crate::syntax::{Category, Declaration, LONGEST_NAME};

/// How well a declaration fits what was typed. Best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Exact,
    /// `save` for `save!`, or a key whose path only ends in what was typed.
    Loose,
}

#[derive(Clone)]
pub struct Name {
    /// The word to search for.
    pub text: String,
    /// All that was typed, which may be a title or a key's path.
    typed: String,
    /// `Lexer` in `Lexer.next` or `Lexer::next`.
    pub owner: Option<Box<Name>>,
    /// For a name with `*` in it, which stands for any letters.
    pattern: Option<Regex>,
    /// The regexes of `loose` and `loose_nim_style`.
    spellings: [String; 2],
    /// The regexes of `exact` and `nim_style`.
    words: [String; 2],
    /// The `loose` ones also match other spellings, and inside longer names.
    loose: RegexMatcher,
    loose_nim_style: RegexMatcher,
    exact: RegexMatcher,
    nim_style: RegexMatcher,
}

impl Name {
    pub fn new(typed: &str) -> Result<Self> {
        let typed = typed.trim().trim_matches('`');
        let typed = &without_space_after_operator(typed);
        let (owner, text) = split(typed);
        ensure!(
            !text.is_empty() && !text.contains(char::is_control),
            "the name is empty or has control codes"
        );
        ensure!(text.len() <= LONGEST_NAME, "the name is over {LONGEST_NAME} bytes");
        let build = |pattern: String| matcher_builder().build(&pattern);
        let is_identifier = text.starts_with(char::is_alphabetic);
        let (first, rest) = text.split_at(text.ceil_char_boundary(1));
        let literal = pattern_for(text);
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
        let spellings = [usual_spellings(text), any_spelling()];
        let words = [whole_word(text, &literal), whole_word(text, &nim_style)];
        Ok(Self {
            loose: build(spellings[0].clone())?,
            loose_nim_style: build(spellings[1].clone())?,
            spellings,
            pattern: None,
            exact: build(words[0].clone())?,
            nim_style: build(words[1].clone())?,
            words,
            owner: owner.and_then(|owner| Self::new(owner).ok()).map(Box::new),
            typed: typed.to_owned(),
            text: text.to_owned(),
        })
    }

    /// A name in which `*` stands for any letters. One in lower case matches any case.
    pub fn with_wildcards(typed: &str) -> Result<Self> {
        let (name, last) = (Self::new(typed)?, typed.trim().rsplit(SEPARATORS).next().unwrap_or(typed));
        let is_plain = |letter: char| letter.is_alphanumeric() || "_*".contains(letter);
        if !last.contains('*') || !last.contains(char::is_alphanumeric) || !last.chars().all(is_plain) {
            return Ok(name);
        }
        let case = if last.contains(char::is_uppercase) { "" } else { "(?i)" };
        let regex = format!("(?:{case}{})", last.replace('*', r"(?-u:\w)*"));
        let word = format!(r"(?-u:\b){regex}(?-u:\b)");
        let matcher = matcher_builder().build(&word)?;
        Ok(Self {
            pattern: Some(Regex::new(&format!("^{regex}$"))?),
            spellings: [regex.clone(), regex],
            words: [word.clone(), word],
            loose: matcher.clone(),
            loose_nim_style: matcher.clone(),
            exact: matcher.clone(),
            nim_style: matcher,
            ..name
        })
    }

    pub fn is_pattern(&self) -> bool {
        self.pattern.is_some()
    }

    /// What finds the loose spellings of any of the names: in most languages, and in those that ignore style.
    pub fn any_near(names: &[Self]) -> Result<[RegexMatcher; 2]> {
        any_of(names.iter().map(|name| &name.spellings))
    }

    /// The same for the names themselves, as whole words.
    pub fn any_word(names: &[Self]) -> Result<[RegexMatcher; 2]> {
        any_of(names.iter().map(|name| &name.words))
    }

    /// Finds the name as a whole word.
    pub fn matcher(&self, language: Language) -> &RegexMatcher {
        if language.descriptor().ignores_style { &self.nim_style } else { &self.exact }
    }

    /// Finds the name, and names that are near it.
    pub fn loose_matcher(&self, language: Language) -> &RegexMatcher {
        if language.descriptor().ignores_style { &self.loose_nim_style } else { &self.loose }
    }

    pub fn is(&self, language: Language, other: &str) -> bool {
        let other = if language == Language::Nif { without_nif_suffix(other) } else { other };
        let same_in_nim =
            || self.text.chars().next() == other.chars().next() && folded(&self.text).eq(folded(other));
        self.text == other || (language.descriptor().ignores_style && same_in_nim())
    }

    pub fn is_part_of(&self, other: &str) -> bool {
        let part: String = folded(&self.text).collect();
        !part.is_empty() && folded(other).collect::<String>().contains(&part)
    }

    /// Whether it has spaces, so that a line that has it is most likely its title.
    pub fn is_phrase(&self) -> bool {
        self.text.contains(' ')
    }

    /// Whether its qualifier names this file, or the folder that holds it.
    pub fn is_in_module(&self, path: &Path) -> bool {
        let names = [path.file_stem(), path.parent().and_then(Path::file_name)];
        self.owner.as_ref().is_some_and(|owner| names.contains(&Some(owner.text.as_ref())))
    }

    /// `None` if the declaration is not of this name and owner.
    pub fn likeness(&self, language: Language, declaration: &Declaration) -> Option<Likeness> {
        if !language.is_code() {
            return self.likeness_of_key(declaration);
        } else if declaration.name == self.typed {
            return Some(Likeness::Exact);
        }
        let is_owner = |owner: &Name| {
            let own = declaration.owner.as_deref().unwrap_or_default();
            owner.is(language, own) || own.rsplit_once('.').is_some_and(|(_, last)| last == owner.text)
        };
        self.likeness_of_member(language, declaration).filter(|_| self.owner.as_deref().is_none_or(is_owner))
    }

    /// The same, whatever its owner.
    pub fn likeness_of_member(&self, language: Language, declaration: &Declaration) -> Option<Likeness> {
        let name = &declaration.name;
        let ends_typed = name.contains(&self.text)
            && self
                .typed
                .strip_suffix(name)
                .is_some_and(|start| start.is_empty() || start.ends_with(SEPARATORS));
        let likeness =
            if ends_typed || !self.typed.ends_with('!') { Likeness::Exact } else { Likeness::Loose };
        let fits_pattern = || self.pattern.as_ref().is_some_and(|pattern| pattern.is_match(name));
        let likeness = (ends_typed || self.is(language, name)).then_some(likeness);
        likeness.or_else(|| fits_pattern().then_some(Likeness::Loose)).filter(|_| language.is_code())
    }

    /// A heading is known by its letters and digits, as in a link to it. A key is known by the end of its path,
    /// with or without the indices.
    fn likeness_of_key(&self, declaration: &Declaration) -> Option<Likeness> {
        let path = declaration.path();
        if declaration.category == Category::Group {
            let letters = |text: &str| text.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
            let likeness = if declaration.name == self.typed { Likeness::Exact } else { Likeness::Loose };
            let typed = letters(&self.typed);
            let is_same = declaration.name == self.typed
                || (!typed.is_empty() && [letters(&declaration.name), letters(&path)].contains(&typed));
            return is_same.then_some(likeness);
        }
        let (typed, own) = (steps(self.typed.strip_prefix("$.").unwrap_or(&self.typed)), steps(&path));
        let is_named = |step: &&str| !path.contains(&format!("[{step}]"));
        let unindexed = || own.iter().copied().filter(is_named).collect::<Vec<_>>();
        if own == typed {
            return Some(Likeness::Exact);
        }
        let is_end = !typed.is_empty()
            && own.contains(typed.last()?)
            && (own.ends_with(&typed)
                || (!declaration.name.starts_with('[') && unindexed().ends_with(&typed)));
        is_end.then_some(Likeness::Loose)
    }
}

const SEPARATORS: [char; 4] = ['.', ':', '#', '\\'];

fn any_of<'a>(regexes: impl Iterator<Item = &'a [String; 2]>) -> Result<[RegexMatcher; 2]> {
    let (usual, nim_style): (Vec<_>, Vec<_>) = regexes.map(|[usual, nim_style]| (usual, nim_style)).unzip();
    Ok([matcher_builder().build_many(&usual)?, matcher_builder().build_many(&nim_style)?])
}

/// `a`, `b` and `0` of `a."b"[0]`.
fn steps(path: &str) -> Vec<&str> {
    path.split(['.', '[', ']', '"']).filter(|step| !step.is_empty()).collect()
}

/// Owner and name, without what an agent copies along: `parse*`, `parse()`, `:parse.0.app`, `steps[0]`.
fn split(typed: &str) -> (Option<&str>, &str) {
    if !typed.contains(char::is_alphanumeric) {
        return (None, typed);
    }
    let is_operator = typed.rsplit(SEPARATORS).next().is_some_and(|last| last.starts_with("operator"));
    let plain =
        typed.trim_start_matches([':', '#', ' ']).trim_end_matches(|it| !is_operator && "*()!".contains(it));
    let plain = plain
        .strip_suffix(']')
        .and_then(|open| open.rsplit_once('['))
        .filter(|_| !is_operator)
        .map_or(plain, |(list, _)| list);
    let plain = Some(without_nif_suffix(plain)).filter(|plain| !plain.is_empty()).unwrap_or(typed);
    let mut parts = plain.rsplit(SEPARATORS).map(str::trim).filter(|part| !part.is_empty());
    let name = parts.next().unwrap_or(plain);
    (parts.next(), name)
}

/// Declarations have `operator==` for `operator ==`.
fn without_space_after_operator(typed: &str) -> String {
    match typed
        .split_once("operator ")
        .filter(|(_, marks)| !marks.starts_with(|it: char| it.is_alphabetic() || it == '_'))
    {
        Some((start, marks)) => format!("{start}operator{}", marks.replace(' ', "")),
        None => typed.to_owned(),
    }
}

/// Source may have `operator ==` for `operator==`.
fn pattern_for(text: &str) -> String {
    match text
        .strip_prefix("operator")
        .filter(|marks| marks.starts_with(|it: char| it.is_ascii_punctuation() && it != '_'))
    {
        Some(marks) => format!("operator ?{}", regex::escape(marks)),
        None => regex::escape(text),
    }
}

/// `parse` of `parse.0.app`.
fn without_nif_suffix(symbol: &str) -> &str {
    let numbered = symbol.as_bytes().windows(2).position(|pair| pair[0] == b'.' && pair[1].is_ascii_digit());
    &symbol[..numbered.unwrap_or(symbol.len())]
}

fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|&character| character != '_').map(|character| character.to_ascii_lowercase())
}

fn any_style(text: &str) -> String {
    let either_case = |character: char| match character {
        'a'..='z' => format!("[{character}{}]", character.to_ascii_uppercase()),
        _ => regex::escape(&character.to_string()),
    };
    // Nim has no `__` in a name, and a pattern of bounded length is found much faster.
    folded(text).map(either_case).collect::<Vec<_>>().join(if text.contains("__") { "_*" } else { "_?" })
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
    spellings.map(pattern_for).collect::<Vec<_>>().join("|")
}

fn whole_word(text: &str, pattern: &str) -> String {
    let edge = |end: Option<char>| match end {
        Some(end) if end.is_ascii_alphanumeric() || end == '_' => r"(?-u:\b)",
        _ => "",
    };
    format!("{}(?:{pattern}){}", edge(text.chars().next()), edge(text.chars().next_back()))
}
