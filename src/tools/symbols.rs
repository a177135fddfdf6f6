//! Where a name is declared, and used.

use std::path::PathBuf;

use anyhow::Result;

use super::lookup::{Hit, Lookup, ROUND};
use super::name::Name;
use super::page::{Answer, Page, Paging};
use super::scope::Scope;
use super::search::list_matches;

/// Each declaration may cost a parse, and more than this many call for a narrower question.
const PER_PAGE: usize = ROUND;

pub fn symbols(scope: &Scope, name: &str, paths: &[PathBuf], uses: bool, paging: Paging) -> Result<Answer> {
    let mut page = Page::new(paging.cap);
    let name = Name::new(name)?;
    let lookup = Lookup::new(scope, &name, paths, &mut page)?;
    // With --uses, --skip pages the uses.
    let skip = if uses { 0 } else { paging.skip };
    let hits = lookup.declarations(skip.saturating_add(PER_PAGE), &mut page);
    if hits.is_empty() {
        return Ok(without_declaration(scope, &name, &lookup, paging.skip, page));
    }
    if !uses {
        if let Some(reached) = list_declarations(&mut page, scope, &hits, skip, PER_PAGE) {
            page.note_more("more declarations", "a PATH or Owner.name", reached);
        }
        return Ok(page.finish(true));
    }
    if paging.skip == 0 {
        // The uses get at least half of the page.
        let most = PER_PAGE.min(page.room() / 800);
        if list_declarations(&mut page, scope, &hits, 0, most).is_some() {
            page.note("more declarations: ask without --uses");
        }
        page.push("[every line with the name:]");
    }
    list_matches(&mut page, scope, &lookup.uses(), 0, paging.skip);
    Ok(page.finish(true))
}

/// The next best answer: the name's uses, or else similar names.
pub(super) fn without_declaration(
    scope: &Scope,
    name: &Name,
    lookup: &Lookup,
    skip: usize,
    mut page: Page,
) -> Answer {
    let uses = lookup.uses();
    if !uses.is_empty() {
        page.push(&format!("[found no declaration of {}; its uses:]", name.text));
        list_matches(&mut page, scope, &uses, 0, skip);
        return page.finish(true);
    }
    let near = lookup.near_names();
    if near.is_empty() {
        page.note(format!("no source file has the name {}; `search` reads other files too", name.text));
    } else {
        page.push(&format!("[found no {}; some similar names:]", name.text));
        if let Some(reached) = list_declarations(&mut page, scope, &near, skip, PER_PAGE) {
            page.note_more("more similar names", "a PATH or a longer name", reached);
        }
    }
    page.finish(!near.is_empty())
}

/// Prints up to `most` declarations. If some are left, returns the index of the first.
pub(super) fn list_declarations(
    page: &mut Page,
    scope: &Scope,
    hits: &[Hit],
    skip: usize,
    most: usize,
) -> Option<usize> {
    for (index, hit) in hits.iter().enumerate().skip(skip) {
        let declaration = &hit.declaration;
        let owner = declaration.owner.as_ref().map(|owner| format!(" (in {owner})")).unwrap_or_default();
        let signature = hit.parsed.signature(declaration);
        let line = format!("{}:{} {signature}{owner}", scope.label(&hit.path), declaration.line_range());
        if index - skip == most || !page.push(&line) {
            return Some(index);
        }
    }
    None
}
