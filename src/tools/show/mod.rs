//! Declarations' bodies and windows of files, many in one call.

mod skim;
mod target;

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;
use target::{Target, Window};

use super::declarations::{Parsed, outlined_language};
use super::lines::{LineReader, matcher_builder};
use super::lookup::{Hit, Lookup};
use super::name::Name;
use super::page::{Answer, Page, Paging};
use super::scope::Scope;
use super::symbols::{list_declarations, without_declaration};
use super::walk::{Files, Visit};
use crate::terminal::{printable, printable_path};

const LONGEST_LINE: usize = 800;
const MOST_BODIES: usize = 5;
/// A later body of one name is shown only if it is this small; otherwise it is listed.
const LARGEST_OTHER_BODY: usize = 2_000;
/// A file is parsed for a skim only up to this size.
const LARGEST_SKIMMED: u64 = 2 << 20;

#[derive(Clone, Debug, clap::Args)]
pub struct Query {
    /// NAME, Owner.name, FILE:NAME, FILE:A-B,C-D, FILE:A, FILE:A- or FILE. Beside a NAME, a path says where to look
    #[arg(required = true, value_name = "TARGET")]
    pub targets: Vec<String>,
    /// For reading, not editing: without blank lines, comments, imports and logging, and with less indentation
    #[arg(long)]
    pub skim: bool,
    #[command(flatten)]
    pub paging: Paging,
}

struct SourceLine {
    number: usize,
    /// Where it starts in the parsed text.
    offset: Option<usize>,
    text: Vec<u8>,
}

struct Shower<'a> {
    scope: &'a Scope,
    query: &'a Query,
    page: Page,
    /// The file whose name was printed last, and the lines that were printed of each.
    last_file: Option<PathBuf>,
    shown: HashMap<PathBuf, Vec<RangeInclusive<usize>>>,
    /// Targets for what did not fit, or lies past an open window.
    rest: Vec<String>,
    is_found: bool,
}

pub fn show(scope: &Scope, query: &Query) -> Result<Answer> {
    let (targets, paths) = target::parse(scope, &query.targets)?;
    let count =
        targets.iter().map(|target| if let Target::Lines(_, windows) = target { windows.len() } else { 1 });
    let page = Page::new(query.paging.cap.for_answers(count.sum::<usize>() + usize::from(query.skim)));
    let mut shower = Shower {
        scope,
        query,
        page,
        last_file: None,
        shown: HashMap::new(),
        rest: Vec::new(),
        is_found: false,
    };
    let unplaced = targets.iter().filter_map(|target| {
        if let Target::Name(typed, None) = target { Some(Name::new(typed)) } else { None }
    });
    let names = unplaced.collect::<Result<Vec<_>>>()?;
    let lookups =
        if names.is_empty() { Vec::new() } else { Lookup::all(scope, &names, &paths, &mut shower.page)? };
    let (mut lookups, mut faults) = (lookups.iter(), Vec::new());
    for target in &targets {
        let outcome = match target {
            Target::Lines(file, windows) => shower.windows(file, windows),
            Target::Name(typed, None) => lookups.next().map_or(Ok(()), |lookup| shower.name(typed, lookup)),
            Target::Name(typed, Some(file)) => Name::new(typed).and_then(|name| {
                let lookups = Lookup::all(
                    scope,
                    std::slice::from_ref(&name),
                    std::slice::from_ref(file),
                    &mut shower.page,
                )?;
                shower.name(typed, &lookups[0])
            }),
        };
        faults.extend(outcome.err().map(|fault| format!("{fault:#}")));
    }
    faults.dedup();
    if !faults.is_empty() && !shower.is_found && shower.last_file.is_none() {
        bail!(faults.join("; "));
    }
    let Shower { mut page, rest, is_found, .. } = shower;
    if !rest.is_empty() {
        page.note(format!("goes on: show {}", shell_words::join(&rest)));
    }
    faults.into_iter().for_each(|fault| page.note(fault));
    if query.skim && is_found {
        page.note("skimmed, not for editing");
    }
    Ok(page.finish(is_found))
}

impl Shower<'_> {
    fn windows(&mut self, typed: &Path, windows: &[Window]) -> Result<()> {
        let (operands, skip) = ([typed.to_owned()], self.query.paging.skip);
        let files = Files { scope: self.scope, operands: &operands, globs: &[] }
            .collect(&mut self.page, || |_: &Visit| Some(()))?;
        for (index, (visit, ())) in files.iter().enumerate().skip(if files.len() > 1 { skip } else { 0 }) {
            if files.len() > 1 && self.is_found && self.page.room() < 2 * LONGEST_LINE {
                self.page.note_more(
                    &format!("{} more of {} files", files.len() - index, files.len()),
                    "one FILE",
                    index,
                );
                break;
            }
            let can_skim =
                self.query.skim && outlined_language(&visit.path).is_some_and(|language| language.is_code());
            let is_small = || visit.path.metadata().is_ok_and(|facts| facts.len() <= LARGEST_SKIMMED);
            let parsed = (can_skim && is_small()).then(|| Parsed::read(&visit.path).ok()).flatten();
            match windows.iter().try_for_each(|window| self.window(&visit.path, window, parsed.as_ref())) {
                Err(fault) if files.len() > 1 => self.page.note(format!("{fault:#}")),
                outcome => outcome?,
            }
        }
        Ok(())
    }

    fn window(
        &mut self,
        path: &Path,
        Window { lines: wanted, is_open }: &Window,
        parsed: Option<&Parsed>,
    ) -> Result<()> {
        let (label, mut lines, mut last, mut bytes) = (self.scope.label(path), Vec::new(), 0, 0);
        // A skim drops much, so more is read for it than a page holds.
        let most_bytes = 8 * self.page.room().max(LONGEST_LINE);
        let mut take = |number: usize, offset: Option<usize>, text: &[u8]| {
            let goes_on = number <= *wanted.end() && bytes <= most_bytes;
            if goes_on && number >= *wanted.start() {
                bytes += text.len().min(LONGEST_LINE) + 1;
                lines.push(SourceLine { number, offset, text: text[..text.len().min(most_bytes)].to_vec() });
            }
            last = number;
            goes_on
        };
        match parsed {
            Some(parsed) => drop(
                lines_of(&parsed.source, 0, 1).all(|(number, offset, text)| take(number, Some(offset), text)),
            ),
            None => {
                let every_line = matcher_builder().build("")?;
                LineReader::numbered()
                    .read(path, &every_line, |line| take(line.number, None, line.text))
                    .with_context(|| label.clone())?;
            }
        }
        let Some(last_taken) = lines.last().map(|line| line.number) else {
            self.page.note(format!("{label} has only {last} lines"));
            return Ok(());
        };
        let end = if *is_open { String::new() } else { wanted.end().to_string() };
        let heading = Some(label).filter(|_| self.last_file.as_deref() != Some(path));
        let goes_on = last > last_taken && (*is_open || last <= *wanted.end());
        if let Some(next) = self.print(path, heading, lines, parsed, wanted).or(goes_on.then_some(last)) {
            self.rest.push(format!("{}:{next}-{end}", printable_path(self.scope.short(path))));
        }
        Ok(())
    }

    fn name(&mut self, typed: &str, lookup: &Lookup) -> Result<()> {
        let (scope, skip) = (self.scope, self.query.paging.skip);
        let hits = lookup.declarations(skip.saturating_add(2 * MOST_BODIES), &mut self.page);
        if hits.is_empty() {
            if let Ok(file) = scope.readable_file(Path::new(typed))
                && self.window(&file, &Window::START, None).is_ok()
            {
                return Ok(());
            }
            self.is_found |= without_declaration(scope, lookup, skip, &mut self.page);
            self.last_file = None;
            return Ok(());
        }
        let mut reached = skip;
        for hit in hits.iter().skip(skip).take(MOST_BODIES) {
            // Prototypes and tests after a definition are only listed.
            let size = hit.declaration.span.len() + 8 * hit.declaration.lines.clone().count();
            if reached > skip
                && (size > LARGEST_OTHER_BODY.min(self.page.room()) || hit.rank != hits[skip].rank)
            {
                break;
            }
            self.body(hit);
            reached += 1;
        }
        // The line of a forward declaration adds nothing to the definition.
        if hits.iter().skip(reached).any(|hit| !hit.declaration.is_forward) {
            self.page.push("[also declared:]");
            self.last_file = None;
            if list_declarations(&mut self.page, scope, &hits, reached, MOST_BODIES).is_some()
                || self.query.targets.len() <= 2
            {
                self.page.note_more("more bodies", "FILE:NAME", reached);
            }
        }
        Ok(())
    }

    fn body(&mut self, Hit { path, parsed, declaration, .. }: &Hit) {
        let (parsed, span): (&Arc<Parsed>, _) = (parsed, &declaration.span);
        let source = &parsed.source;
        let line_start = source[..span.start].rfind_byte(b'\n').map_or(0, |newline| newline + 1);
        let line_end = crate::syntax::line_end(source, span.end);
        // Generated code puts many declarations on one line.
        let is_crowded = span.start - line_start + line_end - span.end > LONGEST_LINE / 4;
        let (start, end) = if is_crowded {
            (span.start, span.end)
        } else {
            (parsed.start_of_comments(line_start), line_end)
        };
        let first = declaration.lines.start() - source[start..span.start].find_iter("\n").count();
        let line = |(number, offset, text): (usize, usize, &[u8])| SourceLine {
            number,
            offset: Some(offset),
            text: text.to_vec(),
        };
        let lines = lines_of(&source[..end], start, first).map(line).collect();
        if is_crowded {
            self.shown.remove(path);
        }
        let label = self.scope.label(path);
        let is_same_file = self.query.skim && self.last_file.as_ref() == Some(path);
        let heading = (!is_same_file).then(|| format!("{label}:{}", declaration.line_range()));
        if let Some(next) = self.print(path, heading, lines, Some(parsed), &declaration.lines) {
            self.rest.push(format!(
                "{}:{next}-{}",
                printable_path(self.scope.short(path)),
                declaration.lines.end()
            ));
        }
    }

    /// Prints the lines that this call has not printed yet. Returns the number of the first that did not fit.
    fn print(
        &mut self,
        path: &Path,
        mut heading: Option<String>,
        mut lines: Vec<SourceLine>,
        parsed: Option<&Parsed>,
        wanted: &RangeInclusive<usize>,
    ) -> Option<usize> {
        // A line that is asked for alone may fill the page.
        let width = if wanted.start() == wanted.end() {
            self.page.room().saturating_sub(LONGEST_LINE).max(LONGEST_LINE)
        } else {
            LONGEST_LINE
        };
        let (shown, range) =
            (self.shown.entry(path.to_owned()).or_default(), lines.first()?.number..=lines.last()?.number);
        lines.retain(|line| !shown.iter().any(|earlier| earlier.contains(&line.number)));
        shown.push(range);
        let mut texts = if self.query.skim { skim::skim(&lines, parsed, width) } else { Vec::new() };
        // What is nothing but comments was asked for as such.
        if texts.is_empty() {
            texts = lines
                .iter()
                .map(|line| (line.number, format!("{}: {}", line.number, printable(&line.text, width))))
                .collect();
        }
        self.is_found = true;
        if !texts.is_empty() {
            self.last_file = Some(path.to_owned());
        }
        texts
            .into_iter()
            .find(|(_, text)| !self.page.push_under(&mut heading, text))
            .map(|(number, _)| number)
    }
}

/// The lines from the byte `start` on, each with its number and its offset, and without its ending.
fn lines_of(source: &[u8], start: usize, first: usize) -> impl Iterator<Item = (usize, usize, &[u8])> {
    source[start..].lines_with_terminator().zip(first..).scan(start, |offset, (line, number)| {
        let text = line.lines().next().unwrap_or_default();
        Some((
            number,
            std::mem::replace(offset, *offset + line.len()),
            text.strip_suffix(b"\r").unwrap_or(text),
        ))
    })
}
