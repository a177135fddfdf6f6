//! One declaration's body, or a bounded window of a file.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;

use super::lines::{LineReader, matcher_builder};
use super::lookup::{Hit, Lookup};
use super::name::Name;
use super::page::{Answer, Page, Paging};
use super::scope::{Scope, language_of};
use super::symbols::{list_declarations, without_declaration};
use super::walk::{Files, Visit};
use crate::terminal::{printable, printable_path};

const LONGEST_LINE: usize = 800;
/// Lines in a window with no end, and in one given as a single line number.
const OPEN_WINDOW: usize = 200;
const SMALL_WINDOW: usize = 40;
const MOST_BODIES: usize = 5;

pub fn show(scope: &Scope, target: &str, paths: &[PathBuf], paging: Paging) -> Result<Answer> {
    let mut page = Page::new(paging.cap);
    let Some((file, lines)) = window_of(scope, target, !paths.is_empty())? else {
        return show_name(scope, target, paths, paging.skip, page);
    };
    let operands = [&[file], paths].concat();
    let files =
        Files { scope, operands: &operands, globs: &[] }.collect(&mut page, || |_: &Visit| Some(()))?;
    let mut found = false;
    for (index, (visit, ())) in files.iter().enumerate().skip(paging.skip) {
        if page.room() < 2 * LONGEST_LINE && found {
            page.note_more(
                &format!("{} more of {} files", files.len() - index, files.len()),
                "one FILE",
                index,
            );
            break;
        }
        match show_window(&mut page, scope, &visit.path, lines.clone()) {
            Err(fault) if files.len() > 1 => page.note(format!("{fault:#}")),
            shown => found |= shown?,
        }
    }
    Ok(page.finish(found))
}

/// The file and lines that `target` names, or `None` if it is a name.
fn window_of(
    scope: &Scope,
    target: &str,
    has_paths: bool,
) -> Result<Option<(PathBuf, RangeInclusive<usize>)>> {
    // A bare word is a name first: `show main` is not about the binary `main`.
    let exists = target.contains(['.', '/']) && scope.resolve(Path::new(target)).is_ok();
    if let Some((file, range)) = target.rsplit_once(':').filter(|(file, _)| !exists && !file.is_empty())
        && let Some(lines) = line_range(range)
    {
        ensure!(!lines.is_empty(), "the range {range} ends before it starts");
        return Ok(Some((file.into(), lines)));
    }
    // Before a PATH, it may be a key or a heading: `@types/node`.
    let looks_like_path = (target.contains('/') && !has_paths) || language_of(Path::new(target)).is_some();
    Ok((target.contains(char::is_alphanumeric) && (exists || looks_like_path))
        .then(|| (target.into(), 1..=OPEN_WINDOW)))
}

fn line_range(text: &str) -> Option<RangeInclusive<usize>> {
    // Digits that overflow mean "to the end".
    let number = |digits: &str| {
        let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| digits.parse().unwrap_or(usize::MAX).max(1))
    };
    let from = |first: usize, length: usize| first..=first.saturating_add(length - 1);
    match text.split_once(['-', ',']) {
        None => Some(from(number(text)?, SMALL_WINDOW)),
        Some((first, "")) => Some(from(number(first)?, OPEN_WINDOW)),
        Some((first, last)) => Some(number(first)?..=number(last)?),
    }
}

/// Whether the file reaches the window.
fn show_window(page: &mut Page, scope: &Scope, path: &Path, lines: RangeInclusive<usize>) -> Result<bool> {
    let label = scope.label(path);
    let mut heading = Some(label.clone());
    let (mut last, mut stopped) = (0, false);
    let width = line_width(page, &lines);
    let every_line = matcher_builder().build("")?;
    let outcome = LineReader::numbered(0).read(path, &every_line, |line| {
        last = line.number;
        stopped = last > *lines.end()
            || (lines.contains(&last) && !page.push_under(&mut heading, &numbered(last, line.text, width)));
        !stopped
    });
    outcome.with_context(|| label.clone())?;
    if stopped {
        note_rest(page, scope, path, &format!("{last}-"));
    } else if heading.is_some() {
        page.note(format!("{label} has only {last} lines"));
    }
    Ok(heading.is_none())
}

/// A line that is asked for alone may fill the page.
fn line_width(page: &Page, lines: &RangeInclusive<usize>) -> usize {
    if lines.start() == lines.end() {
        page.room().saturating_sub(LONGEST_LINE).max(LONGEST_LINE)
    } else {
        LONGEST_LINE
    }
}

fn numbered(number: usize, line: &[u8], width: usize) -> String {
    format!("{number}: {}", printable(line, width))
}

fn note_rest(page: &mut Page, scope: &Scope, path: &Path, range: &str) {
    let target = format!("{}:{range}", printable_path(scope.short(path)));
    page.note(format!("goes on: show {}", shell_words::quote(&target)));
}

fn show_name(scope: &Scope, typed: &str, paths: &[PathBuf], skip: usize, mut page: Page) -> Result<Answer> {
    let name = Name::new(typed)?;
    let lookup = Lookup::new(scope, &name, paths, &mut page)?;
    let hits = lookup.declarations(skip.saturating_add(2 * MOST_BODIES), &mut page);
    if hits.is_empty() {
        return Ok(match scope.readable_file(Path::new(typed)) {
            Ok(file) if show_window(&mut page, scope, &file, 1..=OPEN_WINDOW).is_ok() => page.finish(true),
            _ => without_declaration(scope, &name, &lookup, skip, page),
        });
    }

    let mut reached = skip;
    for hit in hits.iter().skip(skip).take(MOST_BODIES) {
        // A later body is shown whole or only listed, as are prototypes and tests after a definition.
        let size = hit.declaration.span.len() + 8 * hit.declaration.lines.clone().count() + 400;
        if reached > skip && (size > page.room() || hit.rank != hits[skip].rank) {
            break;
        }
        show_body(&mut page, scope, hit);
        reached += 1;
    }
    if reached < hits.len() {
        page.push("[also declared:]");
        let is_cut = list_declarations(&mut page, scope, &hits, reached, MOST_BODIES).is_some();
        // The line of a forward declaration is all of it.
        if is_cut || hits[reached..].iter().any(|hit| !hit.declaration.is_forward) {
            page.note_more("more bodies", "a PATH or Owner.name", reached);
        }
    }
    Ok(page.finish(true))
}

fn show_body(page: &mut Page, scope: &Scope, hit: &Hit) {
    let declaration = &hit.declaration;
    let (source, span) = (&hit.parsed.source, &declaration.span);
    let line_start = source[..span.start].rfind_byte(b'\n').map_or(0, |newline| newline + 1);
    let line_end = source[span.end..].find_byte(b'\n').map_or(source.len(), |length| span.end + length);
    // Generated code puts many declarations on one line.
    let is_crowded = span.start - line_start + line_end - span.end > LONGEST_LINE / 4;
    let start = if is_crowded { span.start } else { hit.parsed.start_of_comments(line_start) };
    let end = if is_crowded { span.end } else { line_end };
    let first = declaration.lines.start() - source[start..span.start].find_iter("\n").count();
    let mut heading = Some(format!("{}:{}", scope.label(&hit.path), declaration.line_range()));
    let width = line_width(page, &declaration.lines);
    for (number, line) in (first..).zip(source[start..end].split_str("\n")) {
        if !page.push_under(&mut heading, &numbered(number, line.strip_suffix(b"\r").unwrap_or(line), width))
        {
            return note_rest(page, scope, &hit.path, &format!("{number}-{}", declaration.lines.end()));
        }
    }
}
