//! Text search. One pass counts matches in every file; a second reads only the files on the page.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use bstr::ByteSlice;
use ignore::types::{Types, TypesBuilder};

use super::file_names::list_paths;
use super::finder::{Case, Finder, OnBinary, Reader, Search};
use super::listing::{Listing, Matching, Row, lines_in_front, lines_to_fill};
use super::page::{Answer, Page, Paging};
use super::scope::Scope;
use super::search_pattern::{leniently, regexes};
use super::walk::{Collected, Files, Visit};
use crate::call::Report;
use crate::language::Language;
use crate::terminal::counted;

/// Bytes to parse for the headings of one page. Files past that are listed without headings.
const EFFORT: u64 = 512 << 10;
const MOST_CONTEXT: usize = 200;
const GENERATED_ENDINGS: [&str; 8] =
    [".lock", "-lock.json", "-lock.yaml", "go.sum", ".min.js", ".min.css", ".js.map", ".css.map"];

#[derive(Clone, Debug, clap::Args)]
pub struct Query {
    /// A regular expression in Rust's syntax, or with grep's `\|`; with --files, a glob too
    pub pattern: Option<String>,
    /// Files, folders or globs [default: the current folder]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// A pattern; may be repeated
    #[arg(short = 'e', long, value_name = "PATTERN", allow_hyphen_values = true)]
    pub regexp: Vec<String>,
    /// Ignore letter case
    #[arg(short, long)]
    pub ignore_case: bool,
    /// Ignore it unless the pattern has a capital
    #[arg(short = 'S', long)]
    pub smart_case: bool,
    /// Take the pattern as plain text
    #[arg(short = 'F', long)]
    pub fixed_strings: bool,
    /// Take `\|` as the character
    #[arg(short = 'E', long, short_alias = 'P')]
    pub extended_regexp: bool,
    /// Match whole words only
    #[arg(short, long)]
    pub word_regexp: bool,
    /// Match whole lines only
    #[arg(short = 'x', long)]
    pub line_regexp: bool,
    /// Give the lines that do not match
    #[arg(short = 'v', long)]
    pub invert_match: bool,
    /// Only files that match GLOB; `!GLOB` leaves files out
    #[arg(short, long = "glob", visible_alias = "include", value_name = "GLOB", allow_hyphen_values = true)]
    pub globs: Vec<String>,
    /// Leave out files and folders that match GLOB
    #[arg(long, visible_alias = "exclude-dir", value_name = "GLOB")]
    pub exclude: Vec<String>,
    /// Only files of this type, as ripgrep names them
    #[arg(short = 't', long = "type", value_name = "TYPE")]
    pub types: Vec<String>,
    /// Leave out files of this type
    #[arg(short = 'T', long, value_name = "TYPE")]
    pub type_not: Vec<String>,
    /// Show N lines after each match
    #[arg(short = 'A', long, value_name = "N")]
    pub after_context: Option<usize>,
    /// Show N lines before each match
    #[arg(short = 'B', long, value_name = "N")]
    pub before_context: Option<usize>,
    /// Show N lines on both sides
    #[arg(short = 'C', long, value_name = "N", default_value_t = 0)]
    pub context: usize,
    /// Stop after N matching lines in each file
    #[arg(short, long, value_name = "N")]
    pub max_count: Option<usize>,
    /// Give only the matching part of each line
    #[arg(short, long)]
    pub only_matching: bool,
    /// Count the matching lines in each file
    #[arg(short, long)]
    pub count: bool,
    /// List the files that match, not their lines
    #[arg(short = 'l', long)]
    pub files_with_matches: bool,
    /// List the files that do not match
    #[arg(short = 'L', long)]
    pub files_without_match: bool,
    /// List matches in tests too, however many there are
    #[arg(long)]
    pub tests: bool,
    #[command(flatten)]
    pub paging: Paging,
}

impl Query {
    /// With `-e`, the first operand is a path too.
    pub fn patterns_and_paths(&self) -> (Vec<&str>, Vec<PathBuf>) {
        if self.regexp.is_empty() {
            return (self.pattern.iter().map(String::as_str).collect(), self.paths.clone());
        }
        let paths = self.pattern.iter().map(PathBuf::from).chain(self.paths.iter().cloned());
        (self.regexp.iter().map(String::as_str).collect(), paths.collect())
    }

    pub(super) fn all_globs(&self) -> Vec<String> {
        self.globs.iter().cloned().chain(self.exclude.iter().map(|glob| format!("!{glob}"))).collect()
    }

    /// ripgrep's types, and each language under its name and suffixes.
    pub(super) fn types(&self) -> Result<Types> {
        let mut builder = TypesBuilder::new();
        for (index, name) in self.types.iter().chain(&self.type_not).enumerate() {
            let name = name.to_lowercase();
            if index == 0 {
                builder.add_defaults();
            }
            if !builder.definitions().iter().any(|known| known.name() == name) {
                let suffixes = Language::named(&name).map_or(&[][..], Language::suffixes);
                suffixes.iter().try_for_each(|suffix| builder.add(&name, &format!("*.{suffix}")))?;
            }
            if index < self.types.len() {
                builder.select(&name)
            } else {
                builder.negate(&name)
            };
        }
        Ok(builder.build()?)
    }

    pub(super) fn finder(&self, typed: &[&str], page: &mut Page) -> Result<Finder> {
        let mut patterns = Vec::new();
        // As in grep, each line of a pattern is a pattern.
        for pattern in typed.iter().flat_map(|pattern| pattern.split('\n')) {
            patterns.extend(match regexes(pattern, self.extended_regexp) {
                _ if self.fixed_strings => vec![regex::escape(pattern)],
                Some(regexes) => regexes,
                None => {
                    page.note("what is not a valid regex for one line was searched as fixed text");
                    leniently(pattern)
                }
            });
        }
        let reports = [
            (self.files_without_match, Report::FilesWithout),
            (self.files_with_matches, Report::FilesWith),
            (self.count, Report::Count),
            (self.only_matching && !self.invert_match, Report::Matches),
        ];
        let (before, after) =
            (self.before_context.unwrap_or(self.context), self.after_context.unwrap_or(self.context));
        if before.max(after) > MOST_CONTEXT {
            page.note(format!("context was cut to {MOST_CONTEXT} lines"));
        }
        Finder::new(Search {
            patterns,
            case: if self.ignore_case {
                Case::Ignored
            } else if self.smart_case {
                Case::Smart
            } else {
                Case::Exact
            },
            whole_words: self.word_regexp && !self.line_regexp,
            whole_lines: self.line_regexp,
            is_inverted: self.invert_match,
            before: before.min(MOST_CONTEXT),
            after: after.min(MOST_CONTEXT),
            most_per_file: self.max_count,
            report: reports
                .into_iter()
                .find(|(is_asked, _)| *is_asked)
                .map_or(Report::Lines, |(_, report)| report),
            ..Search::default()
        })
    }
}

enum Outcome {
    Matches(usize),
    Generated,
    Unreadable(io::Error),
}

pub fn search(scope: &Scope, query: &Query) -> Result<Answer> {
    let mut page = Page::new(query.paging.cap);
    let (patterns, operands) = query.patterns_and_paths();
    ensure!(!patterns.is_empty(), "search needs a PATTERN");
    let (finder, types) = (&query.finder(&patterns, &mut page)?, &query.types()?);
    let report = finder.search.report;
    let lists_lines = matches!(report, Report::Lines | Report::Matches);
    let enough = query.paging.skip.saturating_add(lines_to_fill(&page));
    let weight = |(visit, outcome): &(Visit, Outcome)| match outcome {
        Outcome::Matches(count) if lists_lines => lines_in_front(scope, visit, *count),
        _ => 0,
    };
    let files = Files { scope, operands: &operands, globs: &query.all_globs() };
    let Collected { results, is_partial } = files.collect_until(&mut page, enough, weight, || {
        let mut reader = finder.reader(false);
        move |visit: &Visit| {
            let is_of_type = visit.named || !types.matched(&visit.path, false).is_ignore();
            is_of_type.then(|| examine(&mut reader, visit, report))?
        }
    })?;
    let (mut matching, mut generated, mut unreadable) = (Vec::new(), Vec::new(), Vec::new());
    for (visit, outcome) in results {
        match outcome {
            Outcome::Matches(count) => matching.push(Matching { visit, count }),
            Outcome::Generated => generated.push(visit.path),
            Outcome::Unreadable(error) => unreadable.push(format!("{}: {error}", scope.label(&visit.path))),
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
    let is_found = !matching.is_empty();
    if !is_found {
        page.note(if report == Report::FilesWithout { "no such files" } else { "no matches" });
    } else if lists_lines {
        let has_context = finder.search.before + finder.search.after > 0 && report == Report::Lines;
        let skip = Some(query.paging.skip);
        let listing =
            Listing { scope, lists_tests: query.tests, has_context, effort: EFFORT, skip, is_partial };
        listing.print(&mut page, matching, |file, most, _| rows(finder, &file.visit.path, most));
    } else {
        let count = |file: &Matching| {
            if report == Report::Count { format!(":{}", file.count) } else { String::new() }
        };
        let lines: Vec<String> =
            matching.iter().map(|file| scope.label(&file.visit.path) + &count(file)).collect();
        list_paths(&mut page, &lines, query.paging.skip);
    }
    Ok(page.finish(is_found))
}

fn examine(reader: &mut Reader, visit: &Visit, report: Report) -> Option<Outcome> {
    match reader.file(&visit.path, OnBinary::Stop, |_| true) {
        Ok(tally) if tally.is_binary => {
            visit.named.then(|| Outcome::Unreadable(io::Error::other("a binary file")))
        }
        Ok(tally) if (tally.matching_lines == 0) != (report == Report::FilesWithout) => None,
        Ok(_) if !visit.named && is_generated(&visit.path) => Some(Outcome::Generated),
        Ok(tally) => Some(Outcome::Matches(tally.matching_lines)),
        Err(error) => Some(Outcome::Unreadable(error)),
    }
}

/// The first `most` matches of a file, with their context.
fn rows(finder: &Finder, path: &Path, most: usize) -> io::Result<Vec<Row>> {
    let (mut rows, mut count, mut last_match) = (Vec::new(), 0, 0);
    finder.reader(true).file(path, OnBinary::Stop, |row| {
        if count == most && (row.is_match || row.number > last_match + finder.search.after) {
            return false;
        }
        let text = row.text.strip_suffix(b"\r").unwrap_or(row.text);
        if finder.search.report == Report::Matches {
            let parts: Vec<&[u8]> = finder.matches(text).map(|found| &text[found]).collect();
            rows.push(Row::new(row.number, &bstr::join(" ", parts), 0, true));
        } else {
            rows.push(Row::new(
                row.number,
                text,
                finder.matches(text).next().map_or(0, |found| found.start),
                row.is_match,
            ));
        }
        if row.is_match {
            (count, last_match) = (count + 1, row.number);
        }
        true
    })?;
    Ok(rows)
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
