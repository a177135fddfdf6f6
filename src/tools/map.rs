//! A folder on one page, whatever its size: its parts, their sizes, its entry points and its main names.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::declarations::{Limits, Parsed, effort};
use super::in_order::in_order;
use super::page::{Answer, Cap, Page};
use super::scope::{Scope, language_of};
use super::walk::{Files, Visit};
use crate::language::Language;
use crate::syntax::{Category, Declaration, Role};
use crate::terminal::{counted, printable, printable_path};

/// A map is for finding one's way, so it takes less than a whole page.
const USUAL_BYTES: u16 = 5_000;
/// The bytes that a line is planned to take, and the most that it may.
const PLANNED_LINE: usize = 85;
const LONGEST_LINE: usize = 250;
const MOST_ENTRY_POINTS: usize = 6;
/// Bytes to parse for names.
const EFFORT: u64 = 2 << 20;

/// A file, or a folder with the totals of all that is below it.
#[derive(Default)]
struct Node {
    path: PathBuf,
    children: BTreeMap<String, Node>,
    files: usize,
    bytes: u64,
    /// Of source that is no test.
    source_bytes: u64,
}

impl Node {
    fn add(&mut self, file: &Path, bytes: u64, is_source: bool) {
        (self.files, self.bytes) = (self.files + 1, self.bytes + bytes);
        self.source_bytes += if is_source { bytes.max(1) } else { 0 };
        if let Some(name) = file.strip_prefix(&self.path).ok().and_then(|rest| rest.iter().next()) {
            let (path, key) = (self.path.join(name), printable_path(name.as_ref()));
            self.children
                .entry(key)
                .or_insert_with(|| Self { path, ..Self::default() })
                .add(file, bytes, is_source);
        }
    }

    /// Past a chain of folders that hold nothing else, as Java has.
    fn unwrapped(&self) -> &Self {
        match self.children.values().next() {
            Some(only) if self.children.len() == 1 && !only.children.is_empty() => only.unwrapped(),
            _ => self,
        }
    }

    fn largest_first(&self) -> Vec<(&String, &Self)> {
        let mut children: Vec<_> = self.children.iter().collect();
        children
            .sort_by_key(|(_, child)| Reverse((child.source_bytes, !child.children.is_empty(), child.bytes)));
        children
    }
}

pub fn map(scope: &Scope, operands: &[PathBuf], cap: Cap) -> Result<Answer> {
    let mut page = Page::new(Cap { max_bytes: cap.max_bytes.or(Some(USUAL_BYTES)) });
    let size = |visit: &Visit| Some(visit.path.metadata().map_or(0, |facts| facts.len()));
    let files = Files { scope, operands, globs: &[] }.collect(&mut page, || size)?;
    let Some((first, _)) = files.first() else {
        page.note("no files");
        return Ok(page.finish(false));
    };
    let holds_all = |folder: &&Path| files.iter().all(|(visit, _)| visit.path.starts_with(folder));
    let top = first.path.ancestors().skip(1).find(holds_all).unwrap_or(Path::new("/"));
    let is_code = |visit: &Visit| language_of(&visit.path).is_some();
    let is_source = |visit: &Visit| is_code(visit) && !Language::is_test_file(scope.inside(&visit.path));
    // Where there is nothing but tests, or no code at all, that is what is mapped.
    let tests: [&dyn Fn(&Visit) -> bool; 3] = [&is_source, &is_code, &|_| true];
    let counts =
        tests.into_iter().find(|test| files.iter().any(|(visit, _)| test(visit))).unwrap_or(&is_code);
    let mut root = Node { path: top.to_owned(), ..Node::default() };
    files.iter().for_each(|(visit, bytes)| root.add(&visit.path, *bytes, counts(visit)));

    let label = Some(scope.label(top)).filter(|label| !label.is_empty()).unwrap_or_else(|| ".".into());
    page.push(&format!("{label}/ {}", totals(&root)));
    let mut entries: Vec<&Path> = files.iter().map(|(visit, _)| &*visit.path).collect();
    let is_entry = |path: &&Path| Language::is_entry_point(scope.inside(path));
    if entries.iter().any(is_entry) {
        entries.retain(is_entry);
    } else {
        // Without a usual name, a program is named after its folder.
        entries = files.iter().filter(|(visit, _)| is_source(visit)).map(|(visit, _)| &*visit.path).collect();
        entries.retain(|path| path.file_stem() == path.parent().and_then(Path::file_name));
    }
    entries.sort_by_key(|path| {
        (
            path.file_stem().is_none_or(|stem| !stem.to_string_lossy().contains("main")),
            path.components().count(),
        )
    });
    if !entries.is_empty() {
        let names = entries.iter().take(MOST_ENTRY_POINTS).map(|path| scope.label(path));
        page.push(&fitted("entry points:".into(), names, entries.len(), LONGEST_LINE));
    }

    let visible = choose(&root, page.room() / PLANNED_LINE);
    let mut lines = Vec::new();
    lay_out(&root, &visible, 0, &mut lines);
    name_contents(&mut lines);
    let width = fitting_width(&lines, page.room());
    let is_whole = lines.iter().all(|line| page.push(&line.text(width)));
    if !is_whole {
        page.note("the map was cut; name a folder");
    }
    Ok(page.finish(true))
}

fn size(bytes: u64) -> String {
    match bytes.div_ceil(1024) {
        kilobytes @ ..10_000 => format!("{kilobytes}K"),
        kilobytes => format!("{}M", kilobytes / 1024),
    }
}

fn totals(folder: &Node) -> String {
    format!("{} {}", counted(folder.files, "file"), size(folder.bytes))
}

/// The nodes that get a line of their own: the folders at the top, and then whatever holds the most source.
fn choose(root: &Node, most: usize) -> Vec<&Path> {
    let (mut nodes, mut waiting, mut visible) = (Vec::new(), BinaryHeap::new(), Vec::new());
    let mut opened = Some(root);
    while visible.len() < most {
        for child in opened.take().into_iter().flat_map(|folder| folder.children.values()) {
            let is_top_folder = visible.is_empty() && !child.children.is_empty();
            if is_top_folder || child.source_bytes > 0 {
                // Among many folders, the largest ones' insides matter more than the smallest.
                let is_first = is_top_folder && root.children.len() <= most;
                waiting.push((is_first, child.source_bytes, child.bytes, Reverse(nodes.len())));
                nodes.push(child);
            }
        }
        let Some((.., Reverse(index))) = waiting.pop() else { break };
        visible.push(&*nodes[index].path);
        opened = Some(nodes[index].unwrapped());
    }
    visible
}

struct Line<'a> {
    start: String,
    /// What it lists, the most telling first.
    names: Vec<String>,
    /// A file whose names are still to be read.
    file: Option<&'a Node>,
}

impl Line<'_> {
    fn text(&self, width: usize) -> String {
        fitted(self.start.clone(), self.names.iter().cloned(), self.names.len(), width)
    }
}

/// `start`, as many of `total` names as fit, and a count of the rest.
fn fitted(mut text: String, names: impl Iterator<Item = String>, total: usize, width: usize) -> String {
    let mut left = total;
    for name in names {
        if text.len() + name.len() + 5 > width {
            break;
        }
        text.extend([" ", &name]);
        left -= 1;
    }
    if left > 0 { format!("{text} +{left}") } else { text }
}

fn lay_out<'a>(folder: &'a Node, visible: &[&Path], depth: usize, lines: &mut Vec<Line<'a>>) {
    let (indent, is_visible) = (" ".repeat(depth), |node: &Node| visible.contains(&&*node.path));
    let others = |folder: &Node| {
        let hidden = folder.largest_first().into_iter().filter(|(_, child)| !is_visible(child));
        hidden
            .map(|(name, child)| if child.children.is_empty() { name.clone() } else { format!("{name}/") })
            .collect::<Vec<_>>()
    };
    if depth == 0 {
        let names = others(folder);
        lines.extend((!names.is_empty()).then(|| Line { start: "here:".into(), names, file: None }));
    }
    for (name, child) in
        folder.children.iter().filter(|(_, child)| is_visible(child) && child.children.is_empty())
    {
        lines.push(Line {
            start: format!("{indent}{name} {}", size(child.bytes)),
            names: Vec::new(),
            file: Some(child),
        });
    }
    for child in folder
        .children
        .values()
        .filter(|child| is_visible(child) && !child.children.is_empty())
        .map(Node::unwrapped)
    {
        let (name, names) =
            (printable_path(child.path.strip_prefix(&folder.path).unwrap_or(&child.path)), others(child));
        lines.push(Line {
            start: format!("{indent}{name}/ {}{}", totals(child), if names.is_empty() { "" } else { ":" }),
            names,
            file: None,
        });
        lay_out(child, visible, depth + 1, lines);
    }
}

/// Gives each file its declarations: the public ones first, and of those the largest.
fn name_contents(lines: &mut [Line]) {
    let mut budget = EFFORT;
    let mut is_affordable = |file: &Node| {
        let cost =
            super::declarations::outlined_language(&file.path).map(|language| effort(language, file.bytes));
        cost.and_then(|cost| budget.checked_sub(cost)).map(|left| budget = left).is_some()
    };
    let files: Vec<(usize, &Path)> = lines
        .iter()
        .enumerate()
        .filter_map(|(index, line)| Some((index, &*line.file.filter(|file| is_affordable(file))?.path)))
        .collect();
    let read = |(_, path): &(usize, &Path), _: &_| {
        let mut declarations =
            Parsed::read_within(path, Limits::USUAL).map_or(Vec::new(), |parsed| parsed.declarations);
        declarations.retain(|it| it.role == Role::Item && it.depth <= 1 && !it.is_test && !it.is_forward);
        let is_minor = |it: &Declaration| it.category == Category::Value && it.lines.clone().count() < 5;
        declarations.sort_by_key(|it| (is_minor(it), !it.public, Reverse(it.span.len())));
        let mut seen = std::collections::HashSet::new();
        declarations.retain(|it| seen.insert(it.name.clone()));
        declarations.iter().map(|it| printable(it.name.as_bytes(), 60)).collect::<Vec<_>>()
    };
    in_order(&files, read, |(index, _), names| {
        lines[*index].start.extend((!names.is_empty()).then_some(':'));
        lines[*index].names = names;
        ControlFlow::Continue(())
    });
}

/// The widest that lines can be, for all to fit.
fn fitting_width(lines: &[Line], room: usize) -> usize {
    let fits = |width: &usize| lines.iter().map(|line| line.text(*width).len() + 1).sum::<usize>() < room;
    (0..=LONGEST_LINE).rev().step_by(5).find(fits).unwrap_or(0)
}
