//! Patterns in which `*` crosses a `/`, and braces are plain text. `globset` matches bytes, so to it
//! `?.py` would not name `é.py`.

use std::ops::RangeInclusive;
use std::path::Path;

const LONGEST_PATTERN: usize = 4_096;

enum Token {
    Star,
    /// One character that is in these ranges, or that is not.
    One(Vec<RangeInclusive<char>>, bool),
}

pub struct Wildcard {
    tokens: Vec<Token>,
    ignores_case: bool,
}

/// A pattern in which only `*` is special, and `?` if `has_question_marks`.
pub fn simple_pattern(pattern: &str, has_question_marks: bool) -> Wildcard {
    let token = |letter: char| match letter {
        '*' => Token::Star,
        '?' if has_question_marks => Token::One(Vec::new(), false),
        _ => Token::One(vec![letter..=letter], true),
    };
    Wildcard { tokens: pattern.chars().map(token).collect(), ignores_case: false }
}

/// A pattern of `fnmatch`. `None` if it is too long, has a named class, or ends in a backslash.
pub fn fnmatch_pattern(pattern: &str, ignores_case: bool) -> Option<Wildcard> {
    if pattern.len() > LONGEST_PATTERN || ["[:", "[=", "[[."].iter().any(|class| pattern.contains(class)) {
        return None;
    }
    let (mut tokens, mut rest) = (Vec::new(), pattern);
    while !rest.is_empty() {
        let (token, after) = match rest.as_bytes()[0] {
            b'*' => (Token::Star, &rest[1..]),
            b'?' => (Token::One(Vec::new(), false), &rest[1..]),
            // An unclosed bracket is plain text.
            b'[' if let Some(set) = bracket(&rest[1..]) => set,
            _ => {
                let (letter, after) = letter(rest)?;
                (Token::One(vec![letter..=letter], true), after)
            }
        };
        tokens.push(token);
        rest = after;
    }
    Some(Wildcard { tokens, ignores_case })
}

/// The first character, which may be escaped, and the text after it.
fn letter(text: &str) -> Option<(char, &str)> {
    let mut letters = text.strip_prefix('\\').unwrap_or(text).chars();
    Some((letters.next()?, letters.as_str()))
}

fn bracket(inside: &str) -> Option<(Token, &str)> {
    let negated = inside.strip_prefix(['!', '^']);
    let (mut ranges, mut rest) = (Vec::new(), negated.unwrap_or(inside));
    while ranges.is_empty() || !rest.starts_with(']') {
        let (first, after) = letter(rest)?;
        let end = after.strip_prefix('-').filter(|end| !end.starts_with(']')).and_then(letter);
        let (last, after) = end.unwrap_or((first, after));
        ranges.push(first..=last);
        rest = after;
    }
    Some((Token::One(ranges, negated.is_none()), &rest[1..]))
}

impl Wildcard {
    pub fn is_match(&self, name: impl AsRef<Path>) -> bool {
        let name = name.as_ref().to_string_lossy();
        // Only the last star is ever given more text, so the time is at most the product of the lengths.
        let (mut tokens, mut rest, mut last_star) = (&self.tokens[..], name.chars(), None);
        loop {
            match tokens {
                [] if rest.as_str().is_empty() => return true,
                [Token::Star] => return true,
                [Token::Star, later @ ..] => (tokens, last_star) = (later, Some((later, rest.clone()))),
                [Token::One(ranges, is_in), later @ ..]
                    if rest.next().is_some_and(|letter| self.has(ranges, letter) == *is_in) =>
                {
                    tokens = later;
                }
                _ => {
                    let Some((later, start)) = &mut last_star else { return false };
                    if start.next().is_none() {
                        return false;
                    }
                    (tokens, rest) = (later, start.clone());
                }
            }
        }
    }

    fn has(&self, ranges: &[RangeInclusive<char>], letter: char) -> bool {
        let is_in = |letter: char| ranges.iter().any(|range| range.contains(&letter));
        is_in(letter) || (self.ignores_case && letter.to_lowercase().chain(letter.to_uppercase()).any(is_in))
    }
}
