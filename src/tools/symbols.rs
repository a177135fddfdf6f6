//! Where names are declared, and used.

use std::path::PathBuf;

use anyhow::Result;

use super::lookup::{Hit, Lookup, ROUND};
use super::name::Name;
use super::operands::is_path;
use super::page::{Answer, Page, Paging};
use super::scope::Scope;
use super::uses::Uses;
use crate::terminal::printable;

/// Each declaration may cost a parse, and more than this many call for a narrower question.
const PER_PAGE: usize = ROUND;
const NAMES_PER_PAGE: usize = 5 * ROUND;
/// Beside the uses of a name.
const MOST_WITH_USES: usize = 6;

#[derive(Clone, Debug, clap::Args)]
pub struct Query {
    /// NAME, Owner.name or a pattern such as 'sem*'; then any files, folders or globs to look in
    #[arg(required = true, value_name = "NAME|PATH")]
    pub words: Vec<String>,
    /// Also list the lines of code that use the names
    #[arg(long)]
    pub uses: bool,
    /// Follow callers this many levels up; implies --uses
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=10))]
    pub depth: Option<u8>,
    /// List uses in tests too, however many there are
    #[arg(long)]
    pub tests: bool,
    #[command(flatten)]
    pub paging: Paging,
}

pub fn symbols(scope: &Scope, query: &Query) -> Result<Answer> {
    let (lists_uses, skip) = (query.uses || query.depth.is_some(), query.paging.skip);
    let (mut names, mut paths) = (Vec::new(), Vec::new());
    for (index, word) in query.words.iter().enumerate() {
        if index > 0 && is_path(scope, word, false) {
            paths.push(PathBuf::from(word));
        } else {
            // Beside --uses, a last `*` is Nim's mark of an export.
            let is_plain = lists_uses && !word.trim_end_matches('*').contains('*');
            names.push(if is_plain { Name::new(word) } else { Name::with_wildcards(word) }?);
        }
    }
    let mut page = Page::new(query.paging.cap.for_answers(names.len().min(2)));
    let lookups = Lookup::all(scope, &names, &paths, &mut page)?;
    let (mut declared, mut is_found) = (Vec::new(), false);
    for lookup in &lookups {
        // With --uses, --skip pages the uses.
        let (skipped, most) = match lookup.name.is_pattern() {
            _ if lists_uses => (0, MOST_WITH_USES),
            true => (skip, NAMES_PER_PAGE),
            false => (skip, PER_PAGE),
        };
        let hits = lookup.declarations(skipped.saturating_add(most), &mut page);
        if hits.is_empty() && (!lists_uses || lookup.mentions().next().is_none()) {
            is_found |= without_declaration(scope, lookup, skip, &mut page);
            continue;
        }
        declared.push(lookup);
        is_found = true;
        let list = if lookup.name.is_pattern() && hits.len() > MOST_WITH_USES {
            list_names
        } else {
            list_declarations
        };
        match (!lists_uses || skip == 0).then(|| list(&mut page, scope, &hits, skipped, most)).flatten() {
            Some(_) if lists_uses => {
                page.note(format!("more declarations of {}: ask without --uses", lookup.name.text))
            }
            Some(reached) => page.note_more("more declarations", "a PATH or Owner.name", reached),
            None if hits.is_empty() => {
                page.push(&format!("[found no declaration of {}]", lookup.name.text));
            }
            None => {}
        }
    }
    if lists_uses && !declared.is_empty() {
        page.push("[uses:]");
        let uses = Uses { scope, lists_tests: query.tests, skip };
        let listed = uses.print(&mut page, &declared);
        if listed.rows == 0 {
            page.push("[none outside comments and tests]");
        }
        let seen = names.iter().map(|name| name.text.clone()).collect();
        let levels = usize::from(query.depth.unwrap_or(1) - 1);
        uses.follow(&mut page, listed.routines, seen, levels, &paths)?;
    }
    Ok(page.finish(is_found))
}

/// The next best answer: the name's uses, or else similar names. Returns whether there was one.
pub(super) fn without_declaration(scope: &Scope, lookup: &Lookup, skip: usize, page: &mut Page) -> bool {
    let name = &lookup.name.text;
    if lookup.mentions().next().is_some() {
        page.push(&format!("[found no declaration of {name}; its uses:]"));
        if (Uses { scope, lists_tests: false, skip }).print(page, &[lookup]).rows == 0 {
            page.push("[none outside comments]");
        }
        return true;
    }
    let near = lookup.near_names();
    if near.is_empty() {
        page.note(format!("no source file has the name {name}; `search` reads other files too"));
    } else {
        page.push(&format!("[found no {name}; some similar names:]"));
        if let Some(reached) = list_declarations(page, scope, &near, skip, PER_PAGE / 2) {
            page.note_more("more similar names", "a PATH or a longer name", reached);
        }
    }
    !near.is_empty()
}

/// Prints up to `most` declarations. If some are left, returns the index of the first.
pub(super) fn list_declarations(
    page: &mut Page,
    scope: &Scope,
    hits: &[Hit],
    skip: usize,
    most: usize,
) -> Option<usize> {
    list(page, hits, skip, most, |hit| {
        let declaration = &hit.declaration;
        let owner = declaration.owner.as_ref().filter(|_| !declaration.is_qualified);
        let owner = owner.map(|owner| format!(" (in {owner})")).unwrap_or_default();
        format!(
            "{}:{} {}{owner}",
            scope.label(&hit.path),
            declaration.line_range(),
            hit.parsed.signature(declaration)
        )
    })
}

/// The same for many, as in an outline.
fn list_names(page: &mut Page, scope: &Scope, hits: &[Hit], skip: usize, most: usize) -> Option<usize> {
    let mut file = None;
    list(page, hits, skip, most, |hit| {
        let heading = (file.replace(hit.path.clone()).as_ref() != Some(&hit.path))
            .then(|| scope.label(&hit.path) + "\n");
        let (declaration, heading) = (&hit.declaration, heading.unwrap_or_default());
        let name = printable(declaration.path().as_bytes(), crate::syntax::LONGEST_NAME);
        format!("{heading}{} {} {name}", declaration.line_range(), declaration.kind)
    })
}

fn list(
    page: &mut Page,
    hits: &[Hit],
    skip: usize,
    most: usize,
    mut line: impl FnMut(&Hit) -> String,
) -> Option<usize> {
    let mut rest = hits.iter().enumerate().skip(skip);
    rest.find(|(index, hit)| index - skip == most || !page.push(&line(hit))).map(|(index, _)| index)
}
