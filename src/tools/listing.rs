//! Lines from many files on one page: source first, each line under the declaration around it.

use std::io;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;

use super::declarations::{Limits, Parsed, effort, outlined_language};
use super::in_order::in_order;
use super::page::{Page, fair_share};
use super::scope::Scope;
use super::walk::Visit;
use crate::language::Language;
use crate::syntax::{Category, Declaration, Lines, Role};
use crate::terminal::{counted, printable, printable_around};

const LONGEST_LINE: usize = 160;
/// Past this many lines a question is broad: tests are only counted, and documents give few lines.
const BROAD: usize = 20;
/// When several files match, they share about this many lines, but each gets `LEAST_PER_FILE`.
const SHARED_LINES: usize = 60;
const LEAST_PER_FILE: usize = 6;
const LINES_PER_DOCUMENT: usize = 2;
/// No page has room for more rows than its bytes divided by this.
const SHORTEST_ROW: usize = 4;
/// Under half the bytes of a usual row.
const SHORT_ROW: usize = 32;

/// A file with `count` lines that match.
pub struct Matching {
    pub visit: Visit,
    pub count: usize,
}

pub struct Row {
    pub number: usize,
    indent: String,
    text: String,
    is_match: bool,
}

impl Row {
    /// A long line is cut so that the byte at `focus` stays in view.
    pub fn new(number: usize, line: &[u8], focus: usize, is_match: bool) -> Self {
        let (indent, text) = line.split_at(line.len() - line.trim_ascii_start().len());
        let text = printable_around(text, focus.saturating_sub(indent.len()), LONGEST_LINE);
        Self { number, indent: printable(indent, LONGEST_LINE), text, is_match }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Source,
    Test,
    Other,
}

impl Kind {
    fn of(scope: &Scope, file: &Visit) -> Self {
        match outlined_language(&file.path).is_some_and(Language::is_code) {
            _ if file.named => Self::Source,
            _ if Language::is_test_file(scope.inside(&file.path)) => Self::Test,
            true => Self::Source,
            false => Self::Other,
        }
    }
}

/// How many of a file's `count` lines are listed before those of any later file, whatever those have.
pub fn lines_in_front(scope: &Scope, file: &Visit, count: usize) -> usize {
    if Kind::of(scope, file) == Kind::Source { count.min(LEAST_PER_FILE) } else { 0 }
}

/// How many lines will all but surely fill what is left of a page.
pub fn lines_to_fill(page: &Page) -> usize {
    page.room().div_ceil(SHORT_ROW)
}

struct Planned {
    file: Matching,
    /// How many of its lines are listed, and how many of those an earlier page had.
    share: usize,
    skipped: usize,
    is_parsed: bool,
}

pub struct Listing<'a> {
    pub scope: &'a Scope,
    pub lists_tests: bool,
    pub has_context: bool,
    /// Bytes to parse.
    pub effort: u64,
    /// `None` for a list that `--skip` does not page.
    pub skip: Option<usize>,
    /// Whether more source may follow the files that are given, so that it is not yet the turn of the others.
    pub is_partial: bool,
}

/// What a page came to.
#[derive(Default)]
pub struct Listed {
    pub rows: usize,
    /// The routines that the listed lines lie in, outside tests.
    pub routines: Vec<String>,
}

impl Listing<'_> {
    /// `rows_of` gives up to so many matches of a file, which it is handed parsed if that was affordable.
    pub fn print(
        &self,
        page: &mut Page,
        files: Vec<Matching>,
        rows_of: impl Fn(&Matching, usize, Option<&Parsed>) -> io::Result<Vec<Row>> + Sync,
    ) -> Listed {
        let mut files: Vec<(Kind, Matching)> =
            files.into_iter().map(|file| (Kind::of(self.scope, &file.visit), file)).collect();
        files.sort_by_key(|(kind, _)| *kind);
        let is_broad =
            files.iter().map(|(_, file)| file.count).sum::<usize>() > BROAD && files[0].0 == Kind::Source;
        let hides_tests = is_broad && !self.lists_tests;
        let tests: Vec<_> = files.extract_if(.., |(kind, _)| hides_tests && *kind == Kind::Test).collect();
        let (mut test_lines, mut test_files) =
            (tests.iter().map(|(_, file)| file.count).sum::<usize>(), tests.len());
        files.retain(|(kind, _)| !self.is_partial || *kind == Kind::Source);
        let total: usize = files.iter().map(|(_, file)| file.count).sum();
        let (plan, mut position) = self.plan(files, is_broad);

        let (mut listed, mut done, most_rows) = (Listed::default(), 0, page.room() / SHORTEST_ROW);
        let read = |planned: &Planned, abandoned: &AtomicBool| {
            let limits = Limits { abandoned, ..Limits::USUAL };
            let parsed = planned
                .is_parsed
                .then(|| Parsed::read_within(&planned.file.visit.path, limits).ok())
                .flatten();
            (rows_of(&planned.file, planned.share.min(planned.skipped + most_rows), parsed.as_ref()), parsed)
        };
        in_order(&plan, read, |planned, (rows, parsed)| {
            let label = self.scope.label(&planned.file.visit.path);
            let rows = rows.unwrap_or_else(|error| {
                page.note(format!("{label}: {error}"));
                Vec::new()
            });
            let mut sheet =
                Sheet::new(self, planned, label, parsed.as_ref(), hides_tests && !planned.file.visit.named);
            let reached = sheet.print(page, &rows, &mut listed);
            (test_lines, test_files) =
                (test_lines + sheet.test_lines, test_files + usize::from(sheet.test_lines > 0));
            if let Some(reached) = reached {
                let left = plan[done..].iter().map(|planned| planned.file.count).sum::<usize>() - reached;
                let left_out =
                    format!("{left} more of {total} lines, in {}", counted(plan.len() - done, "file"));
                self.note_more(
                    page,
                    &left_out,
                    position + reached.max(planned.skipped + usize::from(listed.rows == 0)),
                );
                return ControlFlow::Break(());
            }
            (done, position) = (done + 1, position + planned.share);
            ControlFlow::Continue(())
        });
        if self.is_partial && done == plan.len() {
            self.note_more(page, "there may be more", position);
        } else if let Some(skip @ 1..) = self.skip.filter(|_| plan.is_empty()) {
            page.note(format!("--skip {skip} is past the last of {position} results"));
        }
        if test_lines > 0 {
            page.note(format!("{test_lines} more in tests, in {}: --tests", counted(test_files, "file")));
        }
        listed
    }

    fn note_more(&self, page: &mut Page, left_out: &str, next: usize) {
        match self.skip {
            Some(_) => page.note_more(left_out, "a PATH", next),
            None => page.note(format!("{left_out}; narrow with a PATH, or ask for the uses of one name")),
        }
    }

    /// The files from `skip` on, and the number of lines that those before them list.
    fn plan(&self, files: Vec<(Kind, Matching)>, is_broad: bool) -> (Vec<Planned>, usize) {
        let shared: Vec<usize> = files
            .iter()
            .filter(|(kind, _)| !is_broad || *kind != Kind::Other)
            .map(|(_, file)| file.count)
            .collect();
        // One file alone is never cut.
        let share =
            Some(shared).filter(|counts| counts.len() > 1).and_then(|all| fair_share(all, SHARED_LINES));
        let per_file = share.unwrap_or(usize::MAX).max(LEAST_PER_FILE);
        let (mut plan, mut passed, mut before, mut budget) = (Vec::new(), 0, 0, self.effort);
        for (kind, file) in files {
            let share =
                file.count.min(if is_broad && kind == Kind::Other { LINES_PER_DOCUMENT } else { per_file });
            let skipped = self.skip.unwrap_or(0).saturating_sub(passed);
            passed += share;
            if skipped >= share {
                before = passed;
                continue;
            }
            let language = outlined_language(&file.visit.path)
                .filter(|language| language.is_code() && plan.len() < SHARED_LINES * 4);
            let cost =
                language.and_then(|language| Some(effort(language, file.visit.path.metadata().ok()?.len())));
            let is_parsed =
                cost.and_then(|cost| budget.checked_sub(cost)).map(|left| budget = left).is_some();
            plan.push(Planned { file, share, skipped, is_parsed });
        }
        (plan, before)
    }
}

/// One file's part of the page.
struct Sheet<'a> {
    has_context: bool,
    hides_tests: bool,
    skipped: usize,
    label: Option<String>,
    /// Each declaration, with the line of its name.
    declarations: Vec<(&'a Declaration, usize)>,
    test_lines: usize,
}

impl<'a> Sheet<'a> {
    fn new(
        listing: &Listing,
        planned: &Planned,
        mut label: String,
        parsed: Option<&'a Parsed>,
        hides_tests: bool,
    ) -> Self {
        if planned.share < planned.file.count {
            label += &format!(" (first {} of {})", planned.share, planned.file.count);
        }
        let declarations = parsed.map_or(Vec::new(), |parsed| {
            let lines = Lines::of(&parsed.source);
            let listed = parsed.declarations.iter().filter(|declaration| declaration.role != Role::Detail);
            listed.map(|declaration| (declaration, lines.number(declaration.name_at))).collect()
        });
        let has_context = listing.has_context;
        Self {
            has_context,
            hides_tests,
            skipped: planned.skipped,
            label: Some(label),
            declarations,
            test_lines: 0,
        }
    }

    /// The innermost declaration around a line. A one-line value in a routine says less than the routine.
    fn around(&self, number: usize) -> Option<(&'a Declaration, usize)> {
        let before =
            self.declarations.partition_point(|(declaration, _)| *declaration.lines.start() <= number);
        let mut depth = usize::MAX;
        let outwards = self.declarations[..before]
            .iter()
            .rev()
            .take_while(|(declaration, _)| std::mem::replace(&mut depth, declaration.depth) > 0);
        outwards.copied().find(|(declaration, _)| declaration.lines.contains(&number))
    }

    /// If the page ends in this file, the number of its matches that came before.
    fn print(&mut self, page: &mut Page, rows: &[Row], listed: &mut Listed) -> Option<usize> {
        let (mut reached, mut open) = (0, None);
        let shared_indent =
            rows.iter().filter(|row| !row.text.is_empty()).map(|row| row.indent.len()).min().unwrap_or(0);
        // A row of context goes with the match before it, or if there is a gap with the one after it.
        let runs = rows.chunk_by(|a, b| self.has_context && a.number + 1 == b.number).collect::<Vec<_>>();
        for run in runs {
            let mut anchor = run.iter().find(|row| row.is_match).unwrap_or(&run[0]);
            for row in run {
                anchor = if row.is_match { row } else { anchor };
                let index = reached - usize::from(!row.is_match && anchor.number < row.number);
                reached += usize::from(row.is_match);
                let around = self.around(anchor.number);
                if index < self.skipped {
                    continue;
                } else if self.hides_tests && around.is_some_and(|(declaration, _)| declaration.is_test) {
                    self.test_lines += usize::from(row.is_match);
                    continue;
                }
                let indent =
                    if self.has_context { row.indent.get(shared_indent..).unwrap_or("") } else { "" };
                let is_head =
                    !self.has_context && around.is_some_and(|(_, name_line)| name_line == anchor.number);
                let is_new = around.map(|(declaration, _)| &declaration.span)
                    != std::mem::replace(&mut open, around.map(|(declaration, _)| &declaration.span));
                let (mark, text) = (if row.is_match { ':' } else { '-' }, &row.text);
                let line = match around {
                    Some((declaration, _)) if is_head && row.is_match => {
                        format!("{}: {indent}{text}", declaration.line_range())
                    }
                    Some((declaration, _)) if is_new && !is_head => {
                        let name = printable(declaration.path().as_bytes(), LONGEST_LINE / 2);
                        format!(
                            "in {name} {}\n {}{mark} {indent}{text}",
                            declaration.line_range(),
                            row.number
                        )
                    }
                    Some(_) => format!(" {}{mark} {indent}{text}", row.number),
                    None => format!("{}{mark} {indent}{text}", row.number),
                };
                if !page.push_under(&mut self.label, &line) {
                    return Some(reached - usize::from(row.is_match));
                }
                listed.rows += usize::from(row.is_match);
                let routine = around.map(|(declaration, _)| declaration);
                let routine = routine.filter(|it| it.category == Category::Routine && !it.is_test);
                listed
                    .routines
                    .extend(routine.map(|it| it.name.clone()).filter(|name| !listed.routines.contains(name)));
            }
        }
        None
    }
}
