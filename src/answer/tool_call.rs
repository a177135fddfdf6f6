//! The hosts' own search, file-name and read tools.

use std::collections::BTreeSet;
use std::path::Path;

use regex::bytes::RegexBuilder;

use super::Gap;
use super::programs::ripgrep::{Selection, search_files};
use super::programs::search::{Root, Searching, Style};
use super::programs::{file_text, numbered};
use super::script::Interpreter;
use super::stream::{Origin, Stream, lines_for_limit};
use crate::call::{GlobCall, GrepCall, Report, path};
use crate::tools::finder::{Case, Manner, Search};
use crate::tools::traversal::{Entry, Sight, Wanted};
use crate::tools::walk::{has_wildcard, path_glob};

/// The hosts print paths from the current folder.
fn roots(shell: &mut Interpreter, tool: &str, paths: &[String]) -> Result<Vec<Root>, Gap> {
    let mut roots = shell.roots(tool, &paths.iter().map(String::as_str).collect::<Vec<_>>())?;
    for root in &mut roots {
        let named = root.place.named.strip_prefix(shell.real_folder()?).ok();
        let inside = named.or_else(|| root.place.named.strip_prefix(&shell.setting.scene.cwd).ok());
        root.name = path::slashed(&inside.unwrap_or(&root.place.named).to_string_lossy()).into_owned();
    }
    Ok(roots)
}

pub fn grep(shell: &mut Interpreter, call: &GrepCall) -> Result<Stream, Gap> {
    let filters_rows = call.unless.is_some();
    let is_plain = call.report == Report::Lines && call.before == 0 && call.after == 0;
    let counts_matches = call.spans_lines && call.report == Report::Count;
    if !call.is_understood || (filters_rows && !is_plain) || counts_matches {
        return Err(Gap::Option);
    }
    let pattern = if call.is_fixed { regex::escape(&call.pattern) } else { call.pattern.clone() };
    let search = Search {
        patterns: vec![if call.spans_lines { format!("(?s){pattern}") } else { pattern }],
        // In Claude Code, `$` matches before a carriage return.
        manner: Manner::Own,
        case: if call.ignores_case { Case::Ignored } else { Case::Exact },
        spans_lines: call.spans_lines,
        before: call.before,
        after: call.after,
        most_per_file: call.most_per_file,
        report: call.report,
        ..Search::default()
    };
    let roots = roots(shell, "Grep", &call.paths)?;
    let style = Style {
        names_files: call.report == Report::Count
            || roots.len() > 1
            || roots.iter().any(|root| root.place.is_folder),
        numbers_lines: call.numbers_lines,
        parts_runs: call.report == Report::Lines && !is_plain,
        skips_binary: true,
    };
    let end = call.offset.saturating_add(call.limit.unwrap_or(usize::MAX));
    let Some(searching) = Searching::new(
        shell,
        "Grep",
        search,
        style,
        if filters_rows { usize::MAX } else { lines_for_limit(end) },
    )?
    else {
        return Ok(Stream::default());
    };
    let globs: Vec<String> = call.globs.iter().flat_map(|glob| readings(glob, &roots)).collect();
    let globs = globs.iter().map(|glob| (glob.as_str(), Case::Exact));
    let selection =
        Selection::new(&shell.real_folder()?, globs, call.file_type.as_slice(), call.searches_hidden)?;
    let mut found = search_files(shell, &searching, &roots, &selection)?;
    if let Some(unless) = &call.unless {
        let unless = RegexBuilder::new(unless).case_insensitive(true).build().map_err(|_| Gap::Pattern)?;
        for block in std::mem::take(&mut found.blocks) {
            let name = if let Origin::Rows(name) = &block.origin { name.len() + 1 } else { 0 };
            let is_kept = |_, row: &[u8]| {
                !unless.is_match(row[name..].splitn(2, |byte| *byte == b':').last().unwrap_or(row))
            };
            found.append(Stream { blocks: vec![block], ..Stream::default() }.retain(false, is_kept));
        }
    }
    if call.offset == 0 && found.blocks.len() > 1 {
        return Ok(found.limited(end, &mut shell.remarks));
    }
    shell.remarks.was_cut |= found.lines().count() > end;
    Ok(found.retain(false, |number, _| number > call.offset && number <= end))
}

/// Hosts differ on whether a glob with a `/` starts from the current folder or from the one searched.
fn readings(glob: &str, roots: &[Root]) -> Vec<String> {
    let (sign, rest) = glob.split_at(usize::from(glob.starts_with('!')));
    let is_anchored = rest.trim_end_matches('/').contains('/') && !rest.starts_with("**/");
    let from = |root: &Root| {
        let (start, folder) = root.name.strip_prefix('/').map_or(("", &*root.name), |rest| ("**/", rest));
        format!("{sign}{start}{}/{}", globset::escape(folder), rest.trim_start_matches('/'))
    };
    let below = roots.iter().filter(|root| is_anchored && !root.name.is_empty()).map(from);
    below.chain([glob.to_owned()]).collect()
}

pub fn glob(shell: &mut Interpreter, call: &GlobCall) -> Result<Stream, Gap> {
    let pattern = path::slashed(call.pattern.trim_start_matches("./"));
    if !call.is_understood || pattern.contains(['!', '(']) {
        return Err(Gap::Option);
    }
    // The folders before the first wildcard are the target, which may be one that is out of view.
    let literal =
        pattern.split('/').take_while(|part| !has_wildcard(part)).count().min(pattern.matches('/').count());
    let parts: Vec<&str> = pattern.split('/').collect();
    let (start, rest) = (
        parts[..literal].iter().map(|part| format!("{part}/")).collect::<String>(),
        parts[literal..].join("/"),
    );
    let is_alone = parts.len() == 1 || (path::is_absolute(&pattern) && parts.len() == literal + 1);
    let is_unanchored = is_alone && call.at_any_depth;
    let glob = path_glob(&if is_unanchored { format!("**/{rest}") } else { rest.clone() }, call.ignores_case);
    let glob = glob.ok().and_then(|glob| globset::GlobSet::new([glob]).ok()).ok_or(Gap::Pattern)?;
    let depth = if is_unanchored || rest.contains("**") { usize::MAX } else { parts.len() - literal };
    // To this library `?` is one byte, and to Gemini one letter.
    let fits = |inside: &Path| {
        let narrowed = || inside.to_string_lossy().replace(|letter: char| !letter.is_ascii(), "\u{1}");
        glob.is_match(inside) || (rest.contains('?') && glob.is_match(narrowed()))
    };
    let mut names = BTreeSet::new();
    for searched in &call.paths {
        let within = shell.place(searched)?.map(|place| place.real).unwrap_or_default();
        let (from_searched, from_cwd) = (path::join(searched, &start), path::join(".", &start));
        // A pattern that leads nowhere from one of the two folders is meant from the other.
        let prefers_cwd = call.from_cwd && parts.len() > 1;
        let [first, second] =
            if prefers_cwd { [&from_cwd, &from_searched] } else { [&from_searched, &from_cwd] };
        let is_there = |folder: &str| shell.place(folder).map(|place| place.is_ok());
        let folder =
            if literal > 0 && !is_there(first)? && is_there(second) == Ok(true) { second } else { first };
        let stays_within = from_cwd != from_searched && *folder == from_cwd;
        for root in
            roots(shell, "Glob", std::slice::from_ref(folder))?.iter().filter(|root| root.place.is_folder)
        {
            let wants = |entry: &Entry| {
                let matches = entry.path.strip_prefix(&root.place.real).is_ok_and(fits);
                let is_within = !stays_within || entry.path.starts_with(&within);
                Wanted { itself: entry.kind.is_file() && matches && is_within, below: entry.depth < depth }
            };
            shell.sweep(root, Sight::Project, wants, |entries| {
                names.extend(entries.map(|entry| root.name_of(&entry.path)))
            })?;
        }
    }
    if names.is_empty() && shell.remarks.left_out.wanted_out_of_view() > 0 {
        Err(Gap::OutOfView)
    } else {
        Ok(Stream::of_lines(names))
    }
}

/// From the line `first` to the end, numbered as the hosts number it.
pub fn read(shell: &mut Interpreter, path: &str, first: usize) -> Result<Stream, Gap> {
    let text = file_text(shell, "Read", path, usize::MAX)?.unwrap_or_default();
    Ok(numbered(&text.retain(false, |number, _| number >= first), first))
}
