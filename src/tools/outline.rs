//! A file's declarations with their line ranges.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use bstr::ByteSlice;

use super::declarations::{Limits, Parsed, outlined_language};
use super::page::{Answer, Page, Paging};
use super::scope::Scope;
use super::walk::{Files, Visit};
use crate::language::Language;
use crate::syntax::{Declaration, Role};
use crate::terminal::{counted, one_line, printable};

const LONGEST_ENTRY: usize = 120;

/// The hook has two seconds for all of its answer.
const HOOK_LIMITS: Limits = Limits { parsed_bytes: 2 << 20, time: Duration::from_secs(1), ..Limits::USUAL };

pub fn outline(scope: &Scope, operands: &[PathBuf], public: bool, paging: Paging) -> Result<Answer> {
    let is_folder = |operand: &PathBuf| scope.operand(operand).is_ok_and(|place| place.is_folder);
    if !public && operands.iter().all(is_folder) {
        return super::map::map(scope, operands, paging.cap);
    }
    let mut page = Page::new(paging.cap.for_answers(operands.len().max(1)));
    let whole_page = page.room();
    let is_code = |visit: &Visit| {
        outlined_language(&visit.path).map(Language::is_code).or(visit.named.then_some(false))
    };
    let mut files = Files { scope, operands, globs: &[] }.collect(&mut page, || is_code)?;
    // Documents and data would crowd out the code beside them.
    if files.iter().any(|(visit, is_code)| *is_code && !visit.named) {
        files.retain(|(visit, is_code)| *is_code || visit.named);
    }
    let mut reached = 0;
    for (index, (visit, _)) in files.iter().enumerate() {
        let label = scope.label(&visit.path);
        let parsed = match Parsed::read(&visit.path) {
            Ok(parsed) => parsed,
            Err(fault) if files.len() == 1 => {
                bail!("{label}: {fault}; `search` and `show FILE:A-B` read any text file")
            }
            Err(fault) => {
                page.note(format!("{label}: {fault}"));
                continue;
            }
        };
        let entries = entries(&parsed, public, whole_page.saturating_sub(label.len() + 20));
        let mut heading = Some(format!("{label} ({})", counted(parsed.line_count(), "line")));
        for (position, entry) in entries.iter().enumerate() {
            if reached >= paging.skip && !page.push_under(&mut heading, entry) {
                let later = counted(files.len() - index - 1, "more file");
                let left_out = format!("{} more in {label}, and {later}", entries.len() - position);
                page.note_more(&left_out, "one FILE or `symbols NAME`", reached);
                return Ok(page.finish(true));
            }
            reached += 1;
        }
    }
    if reached == 0 {
        page.note(format!(
            "no {}declarations; `show FILE` gives the first lines",
            if public { "public " } else { "" }
        ));
    }
    Ok(page.finish(reached > 0))
}

/// The outline of a file that may be read, in at most `max_bytes`, or `None` if there is none to be had quickly.
pub fn brief(real: &Path, max_bytes: usize) -> Option<String> {
    let entries = entries(&Parsed::read_within(real, HOOK_LIMITS).ok()?, false, max_bytes);
    let whole = entries.join("\n");
    if whole.len() <= max_bytes {
        return Some(whole).filter(|whole| !whole.is_empty());
    }
    let left_out = |count: usize| format!("[{count} more]");
    let mut room = max_bytes.checked_sub(left_out(entries.len()).len())?;
    let fits = |entry: &&String| room.checked_sub(entry.len() + 1).map(|left| room = left).is_some();
    let shown = entries.iter().take_while(fits).count();
    (shown > 0).then(|| format!("{}\n{}", entries[..shown].join("\n"), left_out(entries.len() - shown)))
}

/// One line per declaration. If they exceed `room`, the top level comes first, as that is what must not
/// be cut.
fn entries(parsed: &Parsed, public: bool, room: usize) -> Vec<String> {
    let is_listed =
        |declaration: &&Declaration| declaration.role != Role::Detail && (declaration.public || !public);
    let mut listed: Vec<&Declaration> = parsed.declarations.iter().filter(is_listed).collect();
    let line = |declaration: &Declaration, in_place: bool| {
        let indent = if in_place { " ".repeat(declaration.depth.min(8)) } else { String::new() };
        format!(
            "{indent}{} {}",
            declaration.line_range(),
            describe(parsed, declaration, public, in_place).trim()
        )
    };
    let caution = parsed.caution(|_| true).map(|caution| format!("[{caution}]"));
    let lines = |listed: &[&Declaration], in_place| -> Vec<String> {
        caution.iter().cloned().chain(listed.iter().map(|declaration| line(declaration, in_place))).collect()
    };
    let in_place = lines(&listed, true);
    if in_place.iter().map(|entry| entry.len() + 1).sum::<usize>() <= room {
        return in_place;
    }
    listed.sort_by_key(|declaration| declaration.depth);
    lines(&listed, false)
}

/// An entry that is not `in_place` does not stand under its owner, so it names it, unless that is a title.
fn describe(parsed: &Parsed, declaration: &Declaration, public: bool, in_place: bool) -> String {
    let owner = declaration.owner.as_ref().filter(|owner| !in_place && !owner.contains(' '));
    if public {
        let owner = owner.map(|owner| format!("{owner}: ")).unwrap_or_default();
        return owner + &parsed.signature(declaration);
    }
    let name =
        if owner.is_some() || declaration.is_qualified { &declaration.path() } else { &declaration.name };
    let name = printable(name.as_bytes(), LONGEST_ENTRY);
    if !parsed.language.is_code() && declaration.name.starts_with('[') {
        // An index says nothing, so an entry of a list comes with its first key.
        let first_key =
            parsed.source[declaration.span.clone()].trim_start_with(|it| "-{ \t\r\n".contains(it));
        let first_key = first_key[..first_key.len().min(LONGEST_ENTRY)].lines().next().unwrap_or_default();
        return format!(
            "{name} {}",
            one_line(first_key, LONGEST_ENTRY / 2).trim_end_matches([',', '}', ' '])
        );
    }
    let mark = if declaration.public { parsed.language.descriptor().export_mark } else { "" };
    format!("{} {name}{mark}", declaration.kind)
}
