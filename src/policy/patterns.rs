//! Users' regexes and globs. Compiling one costs half as much as the rest of the hook, so each is
//! compiled only for text that has its leading literal.

use std::cell::OnceCell;

use globset::{GlobBuilder, GlobMatcher};
use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::call::{Segment, path};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
struct Lazy<T> {
    source: String,
    /// A pattern that does not compile matches nothing.
    #[serde(skip, default = "OnceCell::new")]
    compiled: OnceCell<Option<T>>,
}

impl<T> From<String> for Lazy<T> {
    fn from(source: String) -> Self {
        Self { source, compiled: OnceCell::new() }
    }
}

impl<T> PartialEq for Lazy<T> {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Regexes(Vec<Lazy<Regex>>);

impl Regexes {
    pub fn extend(&mut self, sources: Vec<String>) {
        self.0.extend(sources.into_iter().map(Lazy::from));
    }

    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|regex| regex.source.as_str())
    }

    pub fn mistake(source: &str) -> Option<String> {
        Some(
            Regex::new(source)
                .err()?
                .to_string()
                .lines()
                .next_back()?
                .trim_start_matches("error: ")
                .to_owned(),
        )
    }

    /// Whether one matches the segment, as it was typed or as its program will see it.
    pub fn matches(&self, segment: &Segment) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let expanded = segment.words.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
        let typed = (!segment.is_wrapped).then_some(&segment.source);
        typed.into_iter().chain([&expanded]).any(|text| {
            self.0.iter().filter(|regex| text.contains(leading_literal(&regex.source))).any(|regex| {
                regex
                    .compiled
                    .get_or_init(|| Regex::new(&regex.source).ok())
                    .as_ref()
                    .is_some_and(|regex| regex.is_match(text))
            })
        })
    }
}

/// Text that every match of the regex must hold. It may be empty.
fn leading_literal(regex: &str) -> &str {
    let start = regex.trim_start_matches('^');
    let length =
        start.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b" -_/:=".contains(byte)).count();
    let is_last_optional = start[length..].starts_with(['*', '?', '{']);
    // An alternative leaves the start optional, unless it is inside the regex's one group.
    let in_one_group = |bar: usize| {
        regex.matches(['(', ')']).count() == 2
            && regex.find('(').is_some_and(|open| open < bar && !regex[..open].contains(['\\', '[']))
            && regex.find(')').is_some_and(|close| bar < close)
    };
    if regex.match_indices('|').all(|(bar, _)| in_one_group(bar)) {
        &start[..length.saturating_sub(is_last_optional.into())]
    } else {
        ""
    }
}

/// Globs of paths: relative to the project unless absolute, and `*` stays within one folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Globs(Vec<String>);

impl Globs {
    pub fn extend(&mut self, sources: impl IntoIterator<Item = String>) {
        self.0.extend(sources.into_iter().map(|source| source.trim_start_matches("./").to_owned()));
    }

    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn mistake(source: &str) -> Option<String> {
        compile(source).err().map(|error| error.kind().to_string())
    }

    /// The folder in which all of each glob's matches lie, as written, and the rest of the glob.
    pub fn parts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.sources().map(split)
    }
}

/// A glob below one real folder. Without wildcards it covers all that is below that.
pub struct Rooted {
    folder: String,
    wild: Lazy<GlobMatcher>,
}

impl Rooted {
    pub fn new(folder: &str, wild: &str) -> Self {
        Self { folder: folder.to_owned(), wild: wild.trim_end_matches('/').to_owned().into() }
    }

    pub fn folder(&self) -> &str {
        &self.folder
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        path::components(&self.wild.source)
    }

    pub fn whole_folder(&self) -> Option<&str> {
        matches!(self.wild.source.as_str(), "" | "**").then_some(&self.folder)
    }

    /// Whether all that is below a match matches too.
    pub fn takes_trees(&self) -> bool {
        self.whole_folder().is_some()
            || self.wild.source.ends_with("/**")
            || self.wild.source.ends_with("**/*")
    }

    pub fn takes_all_in(&self, folder: &str) -> bool {
        self.takes_trees() && self.matches(&[folder, "/*"].concat())
    }

    pub fn matches(&self, path: &str) -> bool {
        let Some(rest) = path::below(&self.folder, path) else { return false };
        let end =
            self.wild.source.rsplit(['*', '?', ']', '}', '\\']).next().unwrap_or("").trim_start_matches('/');
        let matcher = || self.wild.compiled.get_or_init(|| compile(&self.wild.source).ok()).as_ref();
        self.whole_folder().is_some()
            || (rest.ends_with(end) && matcher().is_some_and(|matcher| matcher.is_match(rest)))
    }

    /// Whether the path, or a folder that holds it, matches.
    pub fn covers(&self, path: &str) -> bool {
        let mut inside =
            path::ancestors(path).take_while(|path| path.len() >= self.folder.trim_end_matches('/').len());
        // To `**/gen/**`, the folder `gen` is no match, but it cannot go while what it holds stays.
        inside.any(|path| self.matches(path))
            || (self.wild.source.ends_with("/**") && self.takes_all_in(path))
    }

    pub fn may_match_below(&self, folder: &str) -> bool {
        let has_room = |rest| {
            self.wild.source.contains("**")
                || self.wild.source.is_empty()
                || path::components(rest).count() < self.names().count()
        };
        path::below(folder, &self.folder).is_some() || path::below(&self.folder, folder).is_some_and(has_room)
    }
}

/// A glob's leading folders, and the rest from the first component with a wildcard.
fn split(glob: &str) -> (&str, &str) {
    match glob.find(['*', '?', '[', '{']) {
        Some(wild) => glob.split_at(glob[..wild].rfind('/').map_or(0, |slash| slash + 1)),
        None => (glob, ""),
    }
}

fn compile(glob: &str) -> Result<GlobMatcher, globset::Error> {
    Ok(GlobBuilder::new(glob).literal_separator(true).build()?.compile_matcher())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_leading_literal_is_in_every_match() {
        for (regex, literal) in [
            (r"^nim c -r tests/all\.nim$", "nim c -r tests/all"),
            ("^git (log|diff)", "git "),
            ("^nims? c", "nim"),
            ("^ls|^pwd", ""),
            ("a(b)|c", ""),
            (r"a\(b|c\)", ""),
            ("(?i)git", ""),
        ] {
            assert_eq!(leading_literal(regex), literal, "{regex}");
        }
    }
}
