//! Search by path: `search --files`.

use std::path::Path;

use anyhow::Result;
use grep_matcher::Matcher;

use super::page::{Answer, Page};
use super::scope::Scope;
use super::search::Query;
use super::walk::{Visit, path_glob};

pub fn search_names(scope: &Scope, query: &Query) -> Result<Answer> {
    let mut page = Page::new(query.paging.cap);
    let is_wanted = &path_test(query, &mut page)?;
    let found = query
        .files(scope)
        .collect(&mut page, || |visit: &Visit| is_wanted(scope.short(&visit.path)).then_some(()))?;
    let paths: Vec<&Path> = found.iter().map(|(visit, ())| visit.path.as_path()).collect();
    list_paths(&mut page, scope, &paths, query.paging.skip);
    if paths.is_empty() {
        page.note("no such files");
    }
    Ok(page.finish(!paths.is_empty()))
}

type PathTest = Box<dyn Fn(&Path) -> bool + Sync>;

fn path_test(query: &Query, page: &mut Page) -> Result<PathTest> {
    if !query.fixed_strings && reads_as_glob(&query.pattern) {
        let tail = query.pattern.trim_start_matches("./").trim_start_matches('/');
        if let Ok(glob) = path_glob(&format!("**/{tail}"), query.ignore_case) {
            let glob = glob.compile_matcher();
            return Ok(Box::new(move |path| glob.is_match(path)));
        }
    }
    let matcher = query.matcher(page)?;
    Ok(Box::new(move |path| matcher.is_match(path.as_os_str().as_encoded_bytes()).unwrap_or(false)))
}

/// `t*.nim` is a valid regex too, but nobody means it as one.
fn reads_as_glob(pattern: &str) -> bool {
    let has_regex_syntax = pattern.contains(['^', '$', '\\', '|', '(', '+']) || pattern.contains(".*");
    let has_list = pattern.split_once('{').is_some_and(|(_, rest)| rest.starts_with(char::is_alphabetic));
    pattern.starts_with('*')
        || pattern.contains("**")
        || (!has_regex_syntax && (pattern.contains(['*', '?']) || has_list))
}

pub(super) fn list_paths(page: &mut Page, scope: &Scope, paths: &[&Path], skip: usize) {
    let reached = skip + paths.iter().skip(skip).take_while(|path| page.push(&scope.label(path))).count();
    if reached < paths.len() {
        page.note_more(
            &format!("{} more of {} files", paths.len() - reached, paths.len()),
            "a PATH or -g GLOB",
            reached,
        );
    }
}
