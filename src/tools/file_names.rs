//! Search by path: `search --files`.

use std::path::Path;

use anyhow::Result;

use super::page::{Answer, Page};
use super::scope::Scope;
use super::search::Query;
use super::walk::{Files, Visit, path_glob};

pub fn search_names(scope: &Scope, query: &Query) -> Result<Answer> {
    let mut page = Page::new(query.paging.cap);
    let (patterns, operands) = query.patterns_and_paths();
    let (is_wanted, types) = (&path_test(query, &patterns.join("|"), &mut page)?, &query.types()?);
    let is_wanted = |path: &Path| is_wanted(path) && !types.matched(path, false).is_ignore();
    let found = Files { scope, operands: &operands, globs: &query.all_globs() }
        .collect(&mut page, || |visit: &Visit| is_wanted(scope.short(&visit.path)).then_some(()))?;
    let paths: Vec<String> = found.iter().map(|(visit, ())| scope.label(&visit.path)).collect();
    list_paths(&mut page, &paths, query.paging.skip);
    if paths.is_empty() {
        page.note("no file has such a name; -l lists files by their text");
    }
    Ok(page.finish(!paths.is_empty()))
}

type PathTest = Box<dyn Fn(&Path) -> bool + Sync>;

fn path_test(query: &Query, pattern: &str, page: &mut Page) -> Result<PathTest> {
    if !query.fixed_strings && reads_as_glob(pattern) {
        let tail = pattern.trim_start_matches("./").trim_start_matches('/');
        if let Ok(glob) = path_glob(&format!("**/{tail}"), query.ignore_case) {
            let glob = glob.compile_matcher();
            return Ok(Box::new(move |path| glob.is_match(path)));
        }
    }
    let finder = query.finder(&[pattern], page)?;
    Ok(Box::new(move |path| finder.is_match(path.as_os_str().as_encoded_bytes())))
}

/// `t*.nim` is a valid regex too, but nobody means it as one.
fn reads_as_glob(pattern: &str) -> bool {
    let has_regex_syntax = pattern.contains(['^', '$', '\\', '|', '(', '+']) || pattern.contains(".*");
    let has_list = pattern.split_once('{').is_some_and(|(_, rest)| rest.starts_with(char::is_alphabetic));
    pattern.starts_with('*')
        || pattern.contains("**")
        || (!has_regex_syntax && (pattern.contains(['*', '?']) || has_list))
}

pub(super) fn list_paths(page: &mut Page, paths: &[String], skip: usize) {
    let reached = skip + paths.iter().skip(skip).take_while(|path| page.push(path)).count();
    if reached < paths.len() {
        page.note_more(
            &format!("{} more of {} files", paths.len() - reached, paths.len()),
            "a PATH or -g GLOB",
            reached,
        );
    }
}
