//! Operands to files: visits, in parallel and under the read rule, every file that they name.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use anyhow::{Result, bail};
use globset::{Glob, GlobBuilder, GlobSet};
use ignore::overrides::{Override, OverrideBuilder};
use ignore::{DirEntry, WalkState};

use super::page::Page;
use super::scope::{Scope, is_hidden, language_of, walker};
use crate::terminal::{counted, printable_path};

/// Skipped unless named, even where no ignore file says so.
const GENERATED_FOLDERS: [&str; 3] = ["nimcache", "node_modules", "__pycache__"];

/// The files that a command is about.
pub struct Files<'a> {
    pub scope: &'a Scope,
    /// Files, folders and globs. None means the current folder.
    pub operands: &'a [PathBuf],
    /// Globs that files found in folders must match, or with a leading `!` must not.
    pub globs: &'a [String],
}

/// A file that may be opened.
#[derive(Clone, Debug)]
pub struct Visit {
    pub path: PathBuf,
    /// The file itself was an operand, and was not found in a folder.
    pub named: bool,
}

/// A folder to walk, and the glob that paths below it must match.
struct Root {
    folder: PathBuf,
    glob: Option<GlobSet>,
    depth: Option<usize>,
}

impl Files<'_> {
    /// What the workers return, sorted by path. A bad operand is a note, or an error if all are bad.
    pub fn collect<T: Send, W: FnMut(&Visit) -> Option<T> + Send>(
        &self,
        page: &mut Page,
        new_worker: impl Fn() -> W,
    ) -> Result<Vec<(Visit, T)>> {
        let current_folder = [PathBuf::from(".")];
        let operands = if self.operands.is_empty() { &current_folder } else { self.operands };
        let filter = self.filter()?;
        let (results, unlisted) = (Mutex::new(Vec::new()), AtomicUsize::new(0));
        let new_visitor = || {
            let (mut worker, results) = (new_worker(), &results);
            move |visit: Visit| {
                if let Some(result) = worker(&visit) {
                    results.lock().unwrap_or_else(|poison| poison.into_inner()).push((visit, result));
                }
            }
        };
        let faults: Vec<String> = operands
            .iter()
            .filter_map(|operand| self.visit_operand(operand, &filter, &unlisted, &new_visitor).err())
            .map(|fault| format!("{fault:#}"))
            .collect();
        let summary =
            faults[..faults.len().min(3)].join("; ") + if faults.len() > 3 { "; and more" } else { "" };
        if faults.len() == operands.len() {
            bail!(summary);
        } else if !faults.is_empty() {
            page.note(summary);
        }
        if let count @ 1.. = unlisted.into_inner() {
            page.note(format!("could not list {}", counted(count, "folder")));
        }
        let mut results = results.into_inner().unwrap_or_else(|poison| poison.into_inner());
        results.sort_unstable_by(|(a, _), (b, _)| {
            (a.path.as_os_str(), b.named).cmp(&(b.path.as_os_str(), a.named))
        });
        results.dedup_by(|(a, _), (b, _)| a.path.as_os_str() == b.path.as_os_str());
        Ok(results)
    }

    fn filter(&self) -> Result<Override> {
        let mut builder = OverrideBuilder::new(self.scope.cwd());
        for glob in self.globs {
            let glob = glob.strip_prefix("./").unwrap_or(glob);
            if builder.add(glob).is_err() {
                builder.add(&globset::escape(glob).replace('\\', "[\\]"))?;
            }
        }
        Ok(builder.build()?)
    }

    fn visit_operand<V: FnMut(Visit) + Send>(
        &self,
        operand: &Path,
        filter: &Override,
        unlisted: &AtomicUsize,
        new_visitor: &impl Fn() -> V,
    ) -> Result<()> {
        let root = match self.scope.resolve(operand) {
            Ok(folder) if folder.is_dir() => Root { folder, glob: None, depth: None },
            Err(_) if has_wildcard(&operand.to_string_lossy()) => self.root_of_glob(operand)?,
            _ => {
                new_visitor()(Visit { path: self.scope.readable_file(operand)?, named: true });
                return Ok(());
            }
        };
        let in_plain_view = self.scope.is_in_plain_view(&root.folder);
        let is_set_aside = !in_plain_view && self.scope.contains(&root.folder);
        let reach = if in_plain_view { Reach::Unignored } else { Reach::UnignoredSource };
        let mut outcome =
            if is_set_aside { Walked::default() } else { root.walk(reach, filter, new_visitor) };
        // A rule such as `nimcache/*` ignores a folder by ignoring all that it holds.
        if outcome.saw_nothing() && !self.scope.is_project(&root.folder) {
            outcome = root.walk(Reach::AllSource, filter, new_visitor);
        }
        unlisted.fetch_add(outcome.unlisted.load(Ordering::Relaxed), Ordering::Relaxed);
        if outcome.saw_nothing() && root.glob.is_some() {
            bail!("{}: no file that may be read matches this glob", printable_path(operand));
        }
        Ok(())
    }

    fn root_of_glob(&self, operand: &Path) -> Result<Root> {
        let parts = operand.iter().map(|part| part.to_string_lossy());
        let literal = parts.clone().take_while(|part| !has_wildcard(part)).count();
        let folder = self.scope.resolve(&operand.iter().take(literal).collect::<PathBuf>())?;
        let mut parts: Vec<_> = parts.skip(literal).collect();
        if literal == 0 && parts.len() == 1 {
            parts.insert(0, "**".into());
        }
        let pattern = parts.join("/");
        let glob = GlobSet::new([path_glob(&pattern, false)?, path_glob(&format!("{pattern}/**"), false)?])?;
        let names_only_files = !pattern.contains("**") && language_of(Path::new(&pattern)).is_some();
        Ok(Root { folder, glob: Some(glob), depth: names_only_files.then_some(parts.len()) })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Unignored,
    UnignoredSource,
    AllSource,
}

#[derive(Default)]
struct Walked {
    saw_a_file: AtomicBool,
    unlisted: AtomicUsize,
}

impl Walked {
    fn saw_nothing(&self) -> bool {
        !self.saw_a_file.load(Ordering::Relaxed)
    }
}

impl Root {
    /// Links are not followed, so each path is a real one.
    fn walk<V: FnMut(Visit) + Send>(
        &self,
        reach: Reach,
        filter: &Override,
        new_visitor: &impl Fn() -> V,
    ) -> Walked {
        let walked = Walked::default();
        // The walker's own overrides, and `!name` in an ignore file, would bring hidden files back.
        let filter = filter.clone();
        let mut builder = walker(&self.folder);
        builder.standard_filters(reach != Reach::AllSource).hidden(false).max_depth(self.depth);
        builder.filter_entry(move |entry| !is_skipped(entry, &filter));
        builder.build_parallel().run(|| {
            let (mut visitor, walked) = (new_visitor(), &walked);
            Box::new(move |entry| {
                if entry.as_ref().is_err_and(ignore::Error::is_io) {
                    walked.unlisted.fetch_add(1, Ordering::Relaxed);
                } else if let Some(entry) = entry.ok().filter(|entry| self.admits(entry, reach)) {
                    walked.saw_a_file.store(true, Ordering::Relaxed);
                    visitor(Visit { path: entry.into_path(), named: false });
                }
                WalkState::Continue
            })
        });
        walked
    }

    fn admits(&self, entry: &DirEntry, reach: Reach) -> bool {
        let matches =
            |glob: &GlobSet| entry.path().strip_prefix(&self.folder).is_ok_and(|rest| glob.is_match(rest));
        entry.file_type().is_some_and(|kind| kind.is_file())
            && (reach == Reach::Unignored || language_of(entry.path()).is_some())
            && self.glob.as_ref().is_none_or(matches)
    }
}

fn is_skipped(entry: &DirEntry, filter: &Override) -> bool {
    let (name, is_folder) = (entry.file_name(), entry.file_type().is_some_and(|kind| kind.is_dir()));
    is_hidden(name)
        || (is_folder && GENERATED_FOLDERS.iter().any(|generated| name == *generated))
        || filter.matched(entry.path(), is_folder).is_ignore()
}

pub fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '[', '{'])
}

/// A glob in which `*` stays inside one path component.
pub fn path_glob(pattern: &str, ignore_case: bool) -> Result<Glob> {
    Ok(GlobBuilder::new(pattern).literal_separator(true).case_insensitive(ignore_case).build()?)
}
