//! Runs a search over files and folders, and prints what grep and ripgrep print.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use regex_syntax::ast::parse::Parser;

use super::Outcome;
use crate::answer::Gap;
use crate::answer::script::Interpreter;
use crate::answer::stream::{Origin, Stream};
use crate::call::Report;
use crate::terminal::counted;
use crate::tools::finder::{Finder, Manner, OnBinary, Reader, Row, Search, Tally};
use crate::tools::scope::Place;
use crate::tools::traversal::{Entry, Sight, Traversal, Wanted, filter_map_parallel, is_in_view};

/// A search with more lines than this is given up.
const MOST_LINES: usize = 4_000_000;

#[derive(Clone, Copy, Default)]
pub struct Style {
    pub names_files: bool,
    pub numbers_lines: bool,
    /// Whether `--` stands between runs of lines.
    pub parts_runs: bool,
    pub skips_binary: bool,
}

/// A file or folder, and how its name is printed. An empty name is the current folder, left unsaid.
pub struct Root {
    pub name: String,
    pub place: Place,
}

impl Root {
    pub fn name_of(&self, path: &Path) -> String {
        let below = path.strip_prefix(&self.place.real).unwrap_or(path).to_string_lossy();
        let slash = if self.name.is_empty() || self.name.ends_with('/') { "" } else { "/" };
        [&self.name, slash, &crate::call::path::slashed(&below)].concat()
    }
}

impl Interpreter<'_> {
    /// The operands that exist. No operand is the current folder.
    pub fn roots(&mut self, program: &str, names: &[&str]) -> Result<Vec<Root>, Gap> {
        let mut roots = Vec::new();
        for (name, typed) in
            names.iter().map(|name| (*name, *name)).chain(names.is_empty().then_some(("", ".")))
        {
            roots.extend(self.operand(program, typed)?.map(|place| Root { name: name.to_owned(), place }));
        }
        Ok(roots)
    }

    /// Hands `work` the entries below a folder, and keeps account of those left out.
    pub fn sweep<T>(
        &mut self,
        root: &Root,
        sight: Sight,
        wants: impl FnMut(&Entry) -> Wanted + Send,
        work: impl FnOnce(&mut (dyn Iterator<Item = Entry> + Send)) -> T,
    ) -> Result<T, Gap> {
        let (scope, Place { named, real, .. }) = (self.scope()?, &root.place);
        if !is_in_view(scope, real) {
            return Err(Gap::OutOfView);
        }
        let mut traversal = Traversal::new(scope, named, real, sight, wants);
        let result = work(&mut traversal);
        self.remarks.left_out.add(traversal.left_out);
        self.remarks.falls_short |= sight == Sight::Project;
        self.remarks.has_swept = true;
        Ok(result)
    }
}

pub struct Searching {
    pub program: &'static str,
    pub finder: Arc<Finder>,
    pub style: Style,
    pub demand: usize,
}

/// What one file adds to the output.
struct Printed {
    name: Arc<str>,
    text: Vec<u8>,
    lines: usize,
    tally: io::Result<Tally>,
}

impl Searching {
    /// `None` for a past call whose pattern is plainly sound, as building its matcher takes most of the time.
    pub fn new(
        shell: &mut Interpreter,
        program: &'static str,
        search: Search,
        style: Style,
        demand: usize,
    ) -> Result<Option<Self>, Gap> {
        shell.remarks.has_searched = true;
        if search.report == Report::Matches && (search.is_inverted || search.spans_lines || style.parts_runs)
        {
            return Err(Gap::Option);
        }
        let is_sound = |pattern: &String| {
            !pattern.contains('\n') && !pattern.contains(r"\n") && Parser::new().parse(pattern).is_ok()
        };
        if shell.imagines() && search.report != Report::Matches && search.patterns.iter().all(is_sound) {
            return Ok(None);
        }
        let finder = Finder::new(search).map_err(|_| Gap::Pattern)?;
        // ripgrep prints a line for each empty match, and greps differ on whether one is a word.
        let Search { report, manner, whole_words, .. } = finder.search;
        let minds_empty = if manner == Manner::Grep { whole_words } else { report == Report::Matches };
        if minds_empty && finder.may_match_empty() {
            return Err(Gap::Pattern);
        }
        Ok(Some(Self { program, finder: finder.into(), style, demand }))
    }

    /// As a filter. Lines that come through unchanged keep their origin.
    pub fn input(&self, shell: &mut Interpreter, input: &Stream, name: &str) -> Outcome {
        let (bytes, mut reader) = (input.bytes(), self.finder.reader(true));
        let Style { names_files, numbers_lines, parts_runs, .. } = self.style;
        if self.finder.search.report != Report::Lines || names_files || numbers_lines || parts_runs {
            let printed =
                self.print(name, OnBinary::GoOn, |visit| reader.read(&bytes[..], OnBinary::GoOn, visit));
            let mut printed = self.gather(shell, printed.into_iter().collect())?;
            printed.blocks.iter_mut().for_each(|block| block.origin = Origin::Other);
            return Ok(printed);
        }
        let mut numbers = Vec::new();
        let visit = |row: Row| {
            numbers.push(row.number);
            true
        };
        reader.read(&bytes[..], OnBinary::GoOn, visit).map_err(|_| Gap::Failure)?;
        let mut kept = input.retain(false, |number, _| numbers.binary_search(&number).is_ok());
        for block in &mut kept.blocks {
            if matches!(block.origin, Origin::Lines { .. }) {
                block.origin = Origin::Other;
            }
            block.text.extend(Some(b'\n').filter(|newline| block.text.last() != Some(newline)));
        }
        shell.remarks.finder.get_or_insert_with(|| self.finder.clone());
        Ok(kept.failing_if(numbers.is_empty()))
    }

    pub fn files(
        &self,
        shell: &mut Interpreter,
        roots: &[Root],
        sight: Sight,
        passes: impl Fn(&Root, &Entry) -> bool + Sync,
    ) -> Outcome {
        if shell.imagines() {
            return Ok(Stream::default());
        }
        let (mut all, mut wanted) = (Vec::<Printed>::new(), self.demand.min(MOST_LINES));
        let mut named_reader = None;
        for root in roots {
            let before = all.len();
            if wanted == 0 {
                break;
            } else if root.place.is_folder {
                let new_worker = || {
                    let mut reader = self.finder.reader(self.style.numbers_lines);
                    move |entry: Entry| {
                        self.file(&mut reader, &entry.path, || root.name_of(&entry.path), false)
                    }
                };
                let search = |entries: &mut (dyn Iterator<Item = Entry> + Send)| {
                    filter_map_parallel(entries, wanted, |printed: &Printed| printed.lines, new_worker)
                };
                all.extend(shell.sweep(
                    root,
                    sight,
                    |entry| Wanted::files(entry, passes(root, entry)),
                    search,
                )?);
            } else {
                let reader = named_reader.get_or_insert_with(|| self.finder.reader(self.style.numbers_lines));
                all.extend(self.file(reader, &root.place.real, || root.name.clone(), true));
            }
            wanted = wanted.saturating_sub(all[before..].iter().map(|printed| printed.lines).sum());
        }
        if wanted == 0 && self.demand > MOST_LINES { Err(Gap::Failure) } else { self.gather(shell, all) }
    }

    fn file(
        &self,
        reader: &mut Reader,
        path: &Path,
        name: impl Fn() -> String,
        is_named: bool,
    ) -> Option<Printed> {
        let stops = self.style.skips_binary && (!is_named || self.finder.search.manner == Manner::Grep);
        let on_binary = if stops { OnBinary::Stop } else { OnBinary::GoOn };
        self.print(&name(), on_binary, |visit| reader.file(path, on_binary, visit))
    }

    fn print(
        &self,
        name: &str,
        on_binary: OnBinary,
        read: impl FnOnce(&mut dyn FnMut(Row) -> bool) -> io::Result<Tally>,
    ) -> Option<Printed> {
        let (Search { report, manner, .. }, style) = (&self.finder.search, self.style);
        let (mut text, mut lines) = (Vec::new(), 0);
        let mut line = |number: Option<usize>, mark: u8, content: &[u8]| {
            if style.names_files && mark != b'\n' {
                text.extend_from_slice(name.as_bytes());
                text.push(mark);
            }
            if let Some(number) = number.filter(|_| style.numbers_lines) {
                let _ = write!(text, "{number}");
                text.push(mark);
            }
            text.extend_from_slice(content);
            text.push(b'\n');
            lines += 1;
            lines < self.demand
        };
        let tally = read(&mut |row| match report {
            Report::Lines => {
                if row.follows_gap {
                    line(None, b'\n', b"--");
                }
                line(Some(row.number), if row.is_match { b':' } else { b'-' }, row.text)
            }
            Report::Matches => {
                self.finder.matches(row.text).all(|found| line(Some(row.number), b':', &row.text[found]))
            }
            _ => true,
        });
        if let Ok(Tally { matching_lines: count, is_binary }) = tally {
            let is_passed_over = is_binary && on_binary == OnBinary::Stop && *manner != Manner::Grep;
            match report {
                _ if is_passed_over => {}
                Report::Count if count > 0 || *manner == Manner::Grep => {
                    _ = line(None, b':', count.to_string().as_bytes())
                }
                Report::FilesWith if count > 0 => _ = line(None, b'\n', name.as_bytes()),
                Report::FilesWithout if count == 0 => _ = line(None, b'\n', name.as_bytes()),
                _ => {}
            }
            if is_binary && matches!(report, Report::Lines | Report::Matches) {
                (text, lines) = (Vec::new(), 0);
            }
        }
        let is_worth_keeping =
            lines > 0 || tally.as_ref().map_or(true, |tally| tally.matching_lines > 0 || tally.is_binary);
        is_worth_keeping.then(|| Printed { name: name.into(), text, lines, tally })
    }

    fn gather(&self, shell: &mut Interpreter, files: Vec<Printed>) -> Outcome {
        let (report, style) = (self.finder.search.report, self.style);
        let (mut stream, mut has_match, mut skipped) = (Stream::default(), false, 0);
        for Printed { name, text, tally, .. } in files {
            match tally {
                Err(error) => shell.complain(self.program, &name, &error.to_string()),
                Ok(Tally { matching_lines: 0, is_binary }) => {
                    skipped += usize::from(is_binary && style.skips_binary)
                }
                Ok(Tally { is_binary, .. }) => {
                    has_match = true;
                    if is_binary && text.is_empty() {
                        shell.remarks.notes.push(format!("{name}: binary file matches"));
                    }
                }
            }
            if style.parts_runs && report == Report::Lines && !text.is_empty() && !stream.blocks.is_empty() {
                stream.push(Origin::Other, b"--\n".into());
            }
            let has_rows = style.names_files && matches!(report, Report::Lines | Report::Matches);
            stream.push(if has_rows { Origin::Rows(name) } else { Origin::Other }, text);
        }
        shell
            .remarks
            .silenced
            .extend((skipped > 0).then(|| format!("skipped {}", counted(skipped, "binary file"))));
        shell.remarks.finder = Some(self.finder.clone());
        let lists_misses = report == Report::FilesWithout && self.finder.search.manner != Manner::Grep;
        let has_failed = if lists_misses { stream.blocks.is_empty() } else { !has_match };
        Ok(stream.failing_if(has_failed))
    }
}
