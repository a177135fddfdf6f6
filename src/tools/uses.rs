//! Where names are used in code, and where the routines that use them are.

use std::io;
use std::path::PathBuf;

use anyhow::Result;
use bstr::ByteSlice;

use super::candidates::occurrences;
use super::declarations::{Parsed, outlined_language};
use super::lines::LineReader;
use super::listing::{Listed, Listing, Matching, Row, lines_in_front, lines_to_fill};
use super::lookup::Lookup;
use super::name::Name;
use super::page::Page;
use super::scope::Scope;
use super::walk::{Collected, Files, Visit};
use crate::syntax::{Lines, PassageKind, Role};

/// Bytes to parse for one list of uses. In files past that, comments are listed too.
const EFFORT: u64 = 1 << 20;
/// The routines of one level whose own callers are followed.
const MOST_CALLERS: usize = 12;

pub struct Uses<'a> {
    pub scope: &'a Scope,
    pub lists_tests: bool,
    pub skip: usize,
}

impl Uses<'_> {
    /// The uses of all of the names, as one list.
    pub fn print(&self, page: &mut Page, lookups: &[&Lookup]) -> Listed {
        let mut files: Vec<Matching> = Vec::new();
        let mut mentions: Vec<_> = lookups.iter().flat_map(|lookup| lookup.mentions()).collect();
        mentions.sort_by_key(|file| file.visit.path.as_os_str());
        for same in mentions.chunk_by(|a, b| a.visit.path == b.visit.path) {
            files.push(Matching {
                visit: same[0].visit.clone(),
                count: same.iter().map(|file| file.mentions).sum(),
            });
        }
        let names: Vec<&Name> = lookups.iter().map(|lookup| lookup.name).collect();
        Self::list(page, &names, files, &self.listing())
    }

    fn listing(&self) -> Listing<'_> {
        let Self { scope, lists_tests, skip } = *self;
        Listing {
            scope,
            lists_tests,
            has_context: false,
            effort: EFFORT,
            skip: Some(skip),
            is_partial: false,
        }
    }

    /// The uses of routines that were reached by following callers. Their declarations need no search.
    fn print_callers(&self, page: &mut Page, names: &[Name], operands: &[PathBuf]) -> Result<Listed> {
        let (scope, matchers, enough) = (self.scope, Name::any_word(names)?, lines_to_fill(page));
        let weight = |(visit, count): &(Visit, usize)| lines_in_front(scope, visit, *count);
        let Collected { results, is_partial } =
            Files { scope, operands, globs: &[] }.collect_until(page, enough, weight, || {
                let (mut reader, matchers) = (LineReader::unnumbered(), matchers.clone());
                move |visit: &Visit| {
                    let language = outlined_language(&visit.path).filter(|it| it.is_code() || visit.named)?;
                    let (matcher, mut count) =
                        (&matchers[usize::from(language.descriptor().ignores_style)], 0);
                    let outcome = reader.read(&visit.path, matcher, |_| {
                        count += 1;
                        true
                    });
                    (outcome.is_ok() && count > 0).then_some(count)
                }
            })?;
        let files = results.into_iter().map(|(visit, count)| Matching { visit, count }).collect();
        let listing = Listing { skip: None, is_partial, ..self.listing() };
        Ok(Self::list(page, &names.iter().collect::<Vec<_>>(), files, &listing))
    }

    fn list(page: &mut Page, names: &[&Name], files: Vec<Matching>, listing: &Listing) -> Listed {
        if files.is_empty() {
            return Listed::default();
        }
        listing.print(page, files, |file, most, parsed| {
            let mut rows = match parsed {
                Some(parsed) => in_code(names, parsed),
                None => in_text(names, file, most)?,
            };
            rows.sort_by_key(|row| row.number);
            rows.dedup_by_key(|row| row.number);
            rows.truncate(most);
            Ok(rows)
        })
    }

    /// Lists the uses of `routines`, then of the routines around those, and so on.
    pub fn follow(
        &self,
        page: &mut Page,
        mut routines: Vec<String>,
        mut seen: Vec<String>,
        levels: usize,
        operands: &[PathBuf],
    ) -> Result<()> {
        for _ in 0..levels {
            routines.retain(|name| {
                !seen.contains(name) && name.starts_with(|first: char| first.is_alphabetic() || first == '_')
            });
            if routines.len() > MOST_CALLERS {
                page.note(format!("did not follow {}", routines.split_off(MOST_CALLERS).join(", ")));
            }
            if routines.is_empty() || page.room() == 0 {
                break;
            }
            let names: Vec<Name> = routines.iter().filter_map(|name| Name::new(name).ok()).collect();
            page.push(&format!("[uses of {}:]", routines.join(", ")));
            seen.append(&mut routines);
            let listed = self.print_callers(page, &names, operands)?;
            if listed.rows == 0 {
                page.push("[none]");
            }
            routines = listed.routines;
        }
        Ok(())
    }
}

/// Without comments, and without the places that declare the name.
fn in_code(names: &[&Name], parsed: &Parsed) -> Vec<Row> {
    let Parsed { source, language, .. } = parsed;
    let lines = Lines::of(source);
    let comments: Vec<_> = parsed
        .passages
        .iter()
        .filter(|it| matches!(it.kind, PassageKind::Comment | PassageKind::Docstring))
        .collect();
    let is_comment = |at: usize| {
        let before = &comments[..comments.partition_point(|comment| comment.span.start <= at)];
        before.last().is_some_and(|comment| comment.span.contains(&at))
    };
    let mut declared: Vec<usize> =
        parsed.declarations.iter().filter(|it| it.role != Role::Heading).map(|it| it.name_at).collect();
    declared.sort_unstable();
    let mut rows = Vec::<Row>::new();
    for found in names.iter().flat_map(|name| occurrences(name.matcher(*language), source)) {
        let (number, column) = (lines.number(found.start), lines.column(found.start));
        if rows.last().is_none_or(|last| last.number != number)
            && !is_comment(found.start)
            && declared.binary_search(&found.start).is_err()
        {
            rows.push(Row::new(
                number,
                source[found.start - column..].lines().next().unwrap_or_default(),
                column,
                true,
            ));
        }
    }
    rows
}

fn in_text(names: &[&Name], file: &Matching, most: usize) -> io::Result<Vec<Row>> {
    let (mut rows, mut reader) = (Vec::new(), LineReader::numbered());
    for (name, language) in names.iter().filter_map(|name| Some((name, outlined_language(&file.visit.path)?)))
    {
        let (matcher, end) = (name.matcher(language), rows.len() + most);
        reader.read(&file.visit.path, matcher, |line| {
            let focus = occurrences(matcher, line.text).next().map_or(0, |found| found.start);
            rows.push(Row::new(line.number, line.text, focus, true));
            rows.len() < end
        })?;
    }
    Ok(rows)
}
