//! What an agent means by a pattern, when its habits come from both grep and ripgrep.

use crate::effects::pattern::{Dialect, translate};

pub fn is_regex(pattern: &str) -> bool {
    regex_syntax::parse(pattern).is_ok() && !pattern.replace("\\\\", "").contains("\\n")
}

/// The regexes that a pattern stands for. `None` if a part of it is no regex.
pub fn regexes(pattern: &str, is_extended: bool) -> Option<Vec<String>> {
    let choices: Vec<&str> = pattern.split("\\|").collect();
    // `a \| b` and `\|\|` are about the character itself, as is any pattern that also has a bare `|`.
    let is_choice =
        |choice: &&str| !choice.trim().is_empty() && !choice.contains('|') && !choice.ends_with('\\');
    if is_extended || choices.len() == 1 || !choices.iter().all(is_choice) || pattern.contains(" \\| ") {
        return is_regex(pattern).then(|| vec![pattern.to_owned()]);
    }
    // Beside grep's `\|`, a `(` or a `+` may be meant either way.
    let mut readings = vec![translate(pattern, Dialect::Basic)];
    if pattern.contains("\\(") && is_regex(&readings[0]) && readings[0].replace("\\(", "").contains('(') {
        return Some(readings);
    }
    readings.extend(
        choices.into_iter().flat_map(|choice| [choice.to_owned(), translate(choice, Dialect::Basic)]),
    );
    readings.remove(0);
    readings.retain(|reading| is_regex(reading));
    readings.dedup();
    Some(readings).filter(|readings| !readings.is_empty())
}

/// For a pattern that is no regex: each of its choices as a regex if it is one, and else as plain text.
pub fn leniently(pattern: &str) -> Vec<String> {
    let choices = pattern.split('|');
    if choices.clone().any(|choice| choice.trim().is_empty()) || !pattern.contains('|') {
        return vec![regex::escape(pattern)];
    }
    choices.map(|choice| if is_regex(choice) { choice.to_owned() } else { regex::escape(choice) }).collect()
}
