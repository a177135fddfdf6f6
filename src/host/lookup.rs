//! The inputs of the hosts' search, file-name and read tools. No two hosts give one key two meanings.

use super::json::Object;
use crate::call::{Action, GlobCall, GrepCall, Report};

pub struct Habits {
    pub ignores_case: bool,
    /// Whether a search gives the files that match, and not their lines.
    pub lists_files: bool,
    pub numbers_lines: bool,
    pub searches_hidden: bool,
    pub most_results: Option<usize>,
    pub globs_at_any_depth: bool,
    pub globs_from_cwd: bool,
    /// Whether a glob in lower case ignores case, and folders match it too.
    pub globs_with_fd: bool,
}

impl Habits {
    pub const USUAL: Self = Self {
        ignores_case: false,
        lists_files: true,
        numbers_lines: true,
        searches_hidden: true,
        most_results: Some(250),
        globs_at_any_depth: true,
        globs_from_cwd: false,
        globs_with_fd: false,
    };
}

/// Reads a tool's input, and notes whether anything in it was passed over.
struct Input<'a> {
    fields: &'a Object<'a>,
    known: Vec<&'static str>,
    has_odd_value: bool,
}

impl<'a> Input<'a> {
    fn new(fields: &'a Object<'a>) -> Self {
        Self { fields, known: vec!["description"], has_odd_value: false }
    }

    fn get<T>(&mut self, keys: &[&'static str], decode: impl Fn(&str) -> Option<T>) -> Option<T> {
        self.known.extend(keys);
        let value = decode(self.fields.raw(keys)?);
        self.has_odd_value |= value.is_none();
        value
    }

    fn text(&mut self, keys: &[&'static str]) -> Option<String> {
        self.get(keys, |json| super::json::string(json).map(String::from))
    }

    /// Models also write numbers and switches in quotes, and the hosts take those.
    fn parsed<T: std::str::FromStr>(&mut self, keys: &[&'static str]) -> Option<T> {
        self.get(keys, |json| json.trim_matches('"').parse().ok())
    }

    fn paths(&mut self) -> Vec<String> {
        let one_or_many = |json: &str| {
            super::json::string(json).map(|one| vec![one.into()]).or_else(|| serde_json::from_str(json).ok())
        };
        let mut paths: Vec<String> =
            self.get(&["path", "dir_path", "paths"], one_or_many).unwrap_or_default();
        paths.retain(|path| !path.is_empty());
        // Some hosts expand these, and some do not.
        self.has_odd_value |=
            paths.iter().any(|path| path.starts_with(['~', '@']) || path.starts_with("file:"));
        if paths.is_empty() { vec![".".into()] } else { paths }
    }

    fn ignores_case(&mut self, habits: &Habits) -> bool {
        let is_sensitive: Option<bool> = self.parsed(&["case_sensitive"]);
        self.parsed(&["-i", "ignoreCase"]).or(is_sensitive.map(|it| !it)).unwrap_or(habits.ignores_case)
    }

    fn is_understood(&mut self) -> bool {
        let wants_ignored = self.parsed(&["no_ignore"]) == Some(true)
            || self.parsed(&["respect_git_ignore"]) == Some(false)
            || self.parsed(&["respect_gemini_ignore"]) == Some(false);
        !wants_ignored && !self.has_odd_value && self.fields.keys().all(|key| self.known.contains(&key))
    }
}

pub fn grep(fields: &Object, habits: &Habits) -> GrepCall {
    let mut input = Input::new(fields);
    let mode = input.get(&["output_mode"], |json| match json.trim_matches('"') {
        "content" => Some(Report::Lines),
        "files_with_matches" => Some(Report::FilesWith),
        "count" => Some(Report::Count),
        _ => None,
    });
    let lists_files = input.parsed(&["names_only"]).unwrap_or(habits.lists_files);
    let report = mode.unwrap_or(if lists_files { Report::FilesWith } else { Report::Lines });
    let only_matches = input.parsed(&["-o"]) == Some(true) && report == Report::Lines;
    let around = input.parsed(&["context", "-C"]);
    let limit = input.parsed(&["head_limit", "total_max_matches", "limit"]).or(habits.most_results);
    GrepCall {
        pattern: input.text(&["pattern"]).unwrap_or_default(),
        paths: input.paths(),
        globs: split_globs(&input.text(&["glob", "include_pattern", "include"]).unwrap_or_default()),
        file_type: input.text(&["type"]).filter(|name| !name.is_empty()),
        is_fixed: input.parsed(&["fixed_strings", "literal"]).unwrap_or(false),
        ignores_case: input.ignores_case(habits),
        spans_lines: input.parsed(&["multiline"]).unwrap_or(false),
        searches_hidden: habits.searches_hidden,
        report: if only_matches { Report::Matches } else { report },
        numbers_lines: input.parsed(&["-n"]).unwrap_or(habits.numbers_lines),
        before: input.parsed(&["-B", "before"]).max(around).unwrap_or(0),
        after: input.parsed(&["-A", "after"]).max(around).unwrap_or(0),
        most_per_file: input.parsed(&["max_matches_per_file"]),
        unless: input.text(&["exclude_pattern"]).filter(|pattern| !pattern.is_empty()),
        offset: input.parsed(&["offset"]).unwrap_or(0),
        limit: limit.filter(|limit| *limit > 0),
        is_understood: input.is_understood(),
    }
}

/// Spaces, and commas outside braces, part the globs.
fn split_globs(list: &str) -> Vec<String> {
    let mut depth = 0;
    let is_gap = |letter: char| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth <= 0 && (letter == ',' || letter.is_whitespace())
    };
    list.split(is_gap).filter(|glob| !glob.is_empty()).map(str::to_owned).collect()
}

pub fn glob(fields: &Object, habits: &Habits) -> GlobCall {
    let mut input = Input::new(fields);
    let pattern = input.text(&["pattern"]).unwrap_or_default();
    let is_lower_case = habits.globs_with_fd && !pattern.contains(char::is_uppercase);
    // An answer lists only files, so the pattern must be for a kind of file.
    let is_for_files =
        !habits.globs_with_fd || pattern.rsplit('/').next().is_some_and(|name| name.contains("*."));
    input.known.extend(habits.globs_with_fd.then_some("limit"));
    GlobCall {
        pattern,
        paths: input.paths(),
        ignores_case: input.ignores_case(habits) || is_lower_case,
        at_any_depth: habits.globs_at_any_depth,
        from_cwd: habits.globs_from_cwd,
        is_understood: input.is_understood() && is_for_files,
    }
}

/// A limit of 0 and a last line of -1 both mean the end of the file.
pub fn read(fields: &Object, path: String) -> Action {
    let bound = fields.raw(&["limit", "end_line", "view_range"]);
    let start = fields.raw(&["offset", "start_line", "view_range"]).unwrap_or("");
    let first = start.trim_start_matches(['[', '"', ' ']).split(|next: char| !next.is_ascii_digit()).next();
    Action::Read {
        path,
        windowed: bound.is_some_and(|bound| bound != "0" && !bound.contains('-')),
        first: first.and_then(|digits| digits.parse().ok()).unwrap_or(1).max(1),
    }
}
