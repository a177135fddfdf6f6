//! Calls of a host's own search tools, with the host's defaults filled in.

/// What a search prints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Report {
    #[default]
    Lines,
    /// Each match alone, without the rest of its line.
    Matches,
    /// The number of matching lines in each file.
    Count,
    FilesWith,
    FilesWithout,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GrepCall {
    pub pattern: String,
    /// Never empty.
    pub paths: Vec<String>,
    pub globs: Vec<String>,
    pub file_type: Option<String>,
    pub is_fixed: bool,
    pub ignores_case: bool,
    pub spans_lines: bool,
    pub searches_hidden: bool,
    pub report: Report,
    pub numbers_lines: bool,
    pub before: usize,
    pub after: usize,
    pub most_per_file: Option<usize>,
    /// A regex for matching lines that are left out.
    pub unless: Option<String>,
    /// How many lines of the result are skipped, and how many are then given.
    pub offset: usize,
    pub limit: Option<usize>,
    /// Whether the input held nothing else that bears on the result.
    pub is_understood: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GlobCall {
    pub pattern: String,
    /// Never empty.
    pub paths: Vec<String>,
    pub ignores_case: bool,
    /// Whether a pattern without a `/` matches at any depth.
    pub at_any_depth: bool,
    /// Whether a pattern with a `/` starts from the current folder, and not from the one searched.
    pub from_cwd: bool,
    pub is_understood: bool,
}
