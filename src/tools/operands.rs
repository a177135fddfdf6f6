//! Tells a name from a path, where a command takes several of each.

use std::path::Path;

use super::declarations::outlined_language;
use super::scope::{Refusal, Scope};
use super::walk::has_wildcard;

/// A first word is a name unless it reads as a file. A later one is also a path if it is a folder.
pub fn is_path(scope: &Scope, word: &str, is_first: bool) -> bool {
    let is_spelled_so =
        word.contains(['.', '/']) && word.contains(|letter: char| letter.is_alphanumeric() || !is_first);
    let has_suffix =
        || outlined_language(Path::new(word)).is_some_and(|language| language.is_code() || !is_first);
    match scope.operand(Path::new(word)) {
        Ok(place) => is_spelled_so || (place.is_folder && !is_first),
        Err(Refusal::Missing(_)) if is_first => is_spelled_so && has_suffix(),
        Err(_) => {
            is_spelled_so
                && (word.contains('/') || has_suffix() || (has_wildcard(word) && word.starts_with('*')))
        }
    }
}
