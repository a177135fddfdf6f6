//! Text search. One pass counts matches in every file; a second reads only the files on the page.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;
use bstr::ByteSlice;
use grep_matcher::Matcher;
use grep_regex::RegexMatcher;

use super::file_names::list_paths;
use super::lines::{LineReader, matcher_builder};
use super::page::{Answer, Page, Paging};
use super::scope::Scope;
use super::walk::{Files, Visit};
use crate::terminal::{counted, printable_around};

const LONGEST_LINE: usize = 200;
/// When several files match, they share about this many lines, but each gets `LEAST_PER_FILE`.
const SHARED_LINES: usize = 60;
const LEAST_PER_FILE: usize = 10;
const GENERATED_ENDINGS: [&str; 8] =
    [".lock", "-lock.json", "-lock.yaml", "go.sum", ".min.js", ".min.css", ".js.map", ".css.map"];

#[derive(Clone, Debug, clap::Args)]
pub struct Query {
    /// A regular expression in Rust's syntax; with --files, a glob too
    pub pattern: String,
    /// Files, folders or globs [default: the current folder]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Ignore letter case
    #[arg(short, long)]
    pub ignore_case: bool,
    /// Take the pattern as plain text
    #[arg(short = 'F', long)]
    pub fixed_strings: bool,
    /// Match whole words only
    #[arg(short, long)]
    pub word_regexp: bool,
    /// Give the lines that do not match
    #[arg(short = 'v', long)]
    pub invert_match: bool,
    /// Only files that match GLOB; `!GLOB` leaves files out
    #[arg(short, long = "glob", value_name = "GLOB", allow_hyphen_values = true)]
    pub globs: Vec<String>,
    /// Show N lines around each match
    #[arg(short = 'C', short_aliases = ['A', 'B'], long, value_name = "N", default_value_t = 0)]
    pub context: usize,
    /// List the files that match, not their lines
    #[arg(short = 'l', long)]
    pub files_with_matches: bool,
    #[command(flatten)]
    pub paging: Paging,
}

impl Query {
    pub(super) fn files<'a>(&'a self, scope: &'a Scope) -> Files<'a> {
        Files { scope, operands: &self.paths, globs: &self.globs }
    }

    pub(super) fn matcher(&self, page: &mut Page) -> Result<RegexMatcher> {
        // As in grep, each line of the pattern is a pattern.
        let patterns: Vec<&str> = self.pattern.split('\n').collect();
        let mut builder = matcher_builder();
        builder.case_insensitive(self.ignore_case).word(self.word_regexp);
        // The builder wraps each pattern in a group, which would balance the likes of `a)(b`.
        let is_regex = |pattern: &&str| regex_syntax::ast::parse::Parser::new().parse(pattern).is_ok();
        if !self.fixed_strings {
            if let Some(Ok(matcher)) = patterns.iter().all(is_regex).then(|| builder.build_many(&patterns)) {
                return Ok(matcher);
            }
            page.note("the pattern is not a valid regex for one line, so it was searched as fixed text");
        }
        Ok(builder.fixed_strings(true).build_many(&patterns)?)
    }
}

/// A file with `count` lines that `matcher` matches.
pub(super) struct Matching<'a> {
    pub path: PathBuf,
    pub count: usize,
    pub matcher: &'a RegexMatcher,
}

enum Outcome {
    Matches(usize),
    Generated,
    Unreadable(io::Error),
}

pub fn search(scope: &Scope, query: &Query) -> Result<Answer> {
    let mut page = Page::new(query.paging.cap);
    let matcher = &query.matcher(&mut page)?;
    let outcomes = query.files(scope).collect(&mut page, || {
        // A matcher's scratch space is slow to share between threads.
        let mut reader = if query.invert_match { LineReader::inverted(0) } else { LineReader::unnumbered() };
        let matcher = matcher.clone();
        move |visit: &Visit| examine(&mut reader, visit, &matcher, query.files_with_matches)
    })?;
    let (mut matching, mut generated, mut unreadable) = (Vec::new(), Vec::new(), Vec::new());
    for (Visit { path, .. }, outcome) in outcomes {
        match outcome {
            Outcome::Matches(count) => matching.push(Matching { path, count, matcher }),
            Outcome::Generated => generated.push(path),
            Outcome::Unreadable(error) => unreadable.push(format!("{}: {error}", scope.label(&path))),
        }
    }
    if let Some(first) = generated.first() {
        let count = counted(generated.len(), "generated file");
        page.note(format!(
            "left out matches in {count}, such as {}; name one to search it",
            scope.label(first)
        ));
    }
    if let Some(first) = unreadable.first() {
        page.note(format!("could not search {}, such as {first}", counted(unreadable.len(), "file")));
    }
    if matching.is_empty() {
        page.note("no matches");
    } else if query.files_with_matches {
        let paths: Vec<&Path> = matching.iter().map(|file| file.path.as_path()).collect();
        list_paths(&mut page, scope, &paths, query.paging.skip);
    } else {
        let reader = if query.invert_match { LineReader::inverted } else { LineReader::numbered };
        list_lines(&mut page, scope, &matching, query.context, query.paging.skip, reader);
    }
    Ok(page.finish(!matching.is_empty()))
}

fn examine(
    reader: &mut LineReader,
    visit: &Visit,
    matcher: &RegexMatcher,
    one_is_enough: bool,
) -> Option<Outcome> {
    let mut count = 0;
    let outcome = reader.read(&visit.path, matcher, |_| {
        count += 1;
        !one_is_enough
    });
    match outcome {
        Err(error) if error.kind() == io::ErrorKind::InvalidData && !visit.named => None,
        Err(error) => Some(Outcome::Unreadable(error)),
        Ok(()) if count == 0 => None,
        Ok(()) if !visit.named && is_generated(&visit.path) => Some(Outcome::Generated),
        Ok(()) => Some(Outcome::Matches(count)),
    }
}

/// By its name, or by one of the two marks that tools agree to put in a comment at the top.
fn is_generated(path: &Path) -> bool {
    let name = path.as_os_str().as_encoded_bytes();
    let is_mark = |line: &[u8]| {
        line.first().is_some_and(|first| b"/#* ".contains(first))
            && (line.contains_str(" @generated")
                || (line.contains_str("generated") && line.contains_str("DO NOT EDIT")))
    };
    let mut head = [0; 256];
    GENERATED_ENDINGS.iter().any(|ending| name.ends_with_str(ending))
        || File::open(path)
            .and_then(|mut file| file.read(&mut head))
            .is_ok_and(|size| head[..size].lines().any(is_mark))
}

/// Prints matching lines grouped by file, from the `skip`th on.
pub(super) fn list_matches(page: &mut Page, scope: &Scope, files: &[Matching], context: usize, skip: usize) {
    list_lines(page, scope, files, context, skip, LineReader::numbered);
}

fn list_lines(
    page: &mut Page,
    scope: &Scope,
    files: &[Matching],
    context: usize,
    skip: usize,
    reader: fn(usize) -> LineReader,
) {
    let total: usize = files.iter().map(|file| file.count).sum();
    let per_file = if files.len() == 1 || total <= SHARED_LINES {
        total
    } else {
        LEAST_PER_FILE.max(SHARED_LINES / files.len())
    };
    // The lines before a match must leave room for the match.
    let most_context = page.room().saturating_sub(3 * LONGEST_LINE) / (LONGEST_LINE + 30);
    if context > most_context {
        page.note(format!("context was cut to {most_context} lines"));
    }
    let mut reader = reader(context.min(most_context));
    let mut passed = 0;
    for (index, file) in files.iter().enumerate() {
        let wanted = skip.saturating_sub(passed)..file.count.min(per_file);
        if !wanted.is_empty() {
            let reached =
                list_file(page, scope, &mut reader, file, wanted.clone(), context.min(most_context));
            if reached < wanted.end && page.room() == 0 {
                let left = files[index..].iter().map(|file| file.count).sum::<usize>() - reached;
                let left_out = format!(
                    "{left} more of {total} matching lines, in {}",
                    counted(files.len() - index, "file")
                );
                return page.note_more(&left_out, "a PATH or a longer pattern", passed + reached);
            }
        }
        passed += wanted.end;
    }
    if skip >= passed && total > 0 {
        page.note(format!("--skip {skip} is past the last of {passed} results"));
    }
}

/// Prints the `wanted` matches of one file, and returns the index of the first that it did not print.
fn list_file(
    page: &mut Page,
    scope: &Scope,
    reader: &mut LineReader,
    file: &Matching,
    wanted: std::ops::Range<usize>,
    context: usize,
) -> usize {
    let mut heading = Some(scope.label(&file.path));
    if wanted.end < file.count {
        heading = heading
            .map(|label| format!("{label} (first {} of {}; name the file for all)", wanted.end, file.count));
    }
    let (mut reached, mut last_match) = (0, 0);
    let outcome = reader.read(&file.path, file.matcher, |line| {
        if reached == wanted.end && (line.is_match || line.number > last_match + context) {
            return false;
        }
        let trails_skipped_match = reached > 0 && !line.is_match && line.number <= last_match + context;
        if reached > wanted.start || (reached == wanted.start && !trails_skipped_match) {
            // Indentation matters only next to other lines.
            let indent = if context == 0 { line.text.len() - line.text.trim_ascii_start().len() } else { 0 };
            let focus = file.matcher.find(line.text).ok().flatten().map_or(0, |found| found.start());
            let text = printable_around(&line.text[indent..], focus.saturating_sub(indent), LONGEST_LINE);
            let mark = if line.is_match { ':' } else { '-' };
            if !page.push_under(&mut heading, &format!("{}{mark} {text}", line.number)) {
                return false;
            }
        }
        if line.is_match {
            (reached, last_match) = (reached + 1, line.number);
        }
        true
    });
    if let Err(error) = outcome {
        page.note(format!("{}: {error}", scope.label(&file.path)));
    }
    reached
}
