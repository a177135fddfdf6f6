//! A file's declarations with their line ranges.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};

use super::declarations::{Declaration, Limits, Parsed, Role};
use super::page::{Answer, Page, Paging};
use super::scope::{Scope, language_of};
use super::walk::{Files, Visit};
use crate::language::Language;
use crate::terminal::{counted, printable};

/// The hook must answer at once, and does well enough without an outline.
const HOOK_LIMITS: Limits =
    Limits { parsed_bytes: 256 << 10, scanned_bytes: 4 << 20, time: Duration::from_millis(250) };

pub fn outline(scope: &Scope, operands: &[PathBuf], public: bool, paging: Paging) -> Result<Answer> {
    let mut page = Page::new(paging.cap);
    let whole_page = page.room();
    let is_wanted = |visit: &Visit| (visit.named || language_of(&visit.path).is_some()).then_some(());
    let files = Files { scope, operands, globs: &[] }.collect(&mut page, || is_wanted)?;
    let mut reached = 0;
    for (index, (visit, ())) in files.iter().enumerate() {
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

/// The outline of one file in at most `max_bytes`, or `None` if there is none to be had quickly.
pub fn brief(path: &Path, project: &Path, max_bytes: usize) -> Option<String> {
    let real = Scope::new(project, project).readable_file(path).ok()?;
    let entries = entries(&Parsed::read_within(&real, HOOK_LIMITS).ok()?, false, max_bytes);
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
    let describe = |declaration: &Declaration, owner: &str| match (public, parsed.language) {
        (true, _) => format!("{owner}{}", parsed.signature(declaration)),
        (false, language) => {
            let mark = if language == Language::Nim && declaration.public { "*" } else { "" };
            format!("{} {owner}{}{mark}", declaration.kind, printable(declaration.name.as_bytes(), 120))
        }
    };
    let line = |declaration: &Declaration, in_place: bool| {
        let indent = if in_place { " ".repeat(declaration.depth.min(8)) } else { String::new() };
        let owner = declaration.owner.as_ref().filter(|_| !in_place || (declaration.depth == 0 && !public));
        let owner =
            owner.map(|owner| format!("{owner}{}", if public { ": " } else { "." })).unwrap_or_default();
        format!("{indent}{} {}", declaration.line_range(), describe(declaration, &owner).trim())
    };
    let in_place: Vec<String> = listed.iter().map(|declaration| line(declaration, true)).collect();
    if in_place.iter().map(|entry| entry.len() + 1).sum::<usize>() <= room {
        return in_place;
    }
    listed.sort_by_key(|declaration| declaration.depth);
    listed.iter().map(|declaration| line(declaration, false)).collect()
}
