//! A built-in command's operands to files: visits, in parallel and under the read rule, each that they name.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use globset::{Glob, GlobBuilder, GlobSet};
use ignore::overrides::{Override, OverrideBuilder};

use super::page::Page;
use super::scope::{Place, Refusal, Scope, language_of};
use super::traversal::{Entry, LeftOut, Sight, Traversal, Wanted, filter_map_parallel, is_in_view};
use crate::terminal::printable_path;

/// The files of one folder that are visited whatever they give, so that counts in most projects are whole.
const ALWAYS_VISITED: usize = 2_000;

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

pub(super) struct Collected<T> {
    pub results: Vec<(Visit, T)>,
    /// Whether there may be more results after the last.
    pub is_partial: bool,
}

/// A folder to walk, and the glob that paths below it must match.
struct Root {
    place: Place,
    glob: Option<GlobSet>,
    depth: usize,
}

impl Files<'_> {
    /// What the workers return, sorted by path. A bad operand is a note, or an error if all are bad.
    pub(super) fn collect<T: Send, W: FnMut(&Visit) -> Option<T> + Send>(
        &self,
        page: &mut Page,
        new_worker: impl Fn() -> W + Sync,
    ) -> Result<Vec<(Visit, T)>> {
        Ok(self.collect_until(page, usize::MAX, |_| 0, new_worker)?.results)
    }

    /// The same, but the walk of a large folder ends, with a note, once its results weigh `enough`.
    pub(super) fn collect_until<T: Send, W: FnMut(&Visit) -> Option<T> + Send>(
        &self,
        page: &mut Page,
        enough: usize,
        weight: impl Fn(&(Visit, T)) -> usize + Sync,
        new_worker: impl Fn() -> W + Sync,
    ) -> Result<Collected<T>> {
        let current_folder = [PathBuf::from(".")];
        let operands = if self.operands.is_empty() { &current_folder } else { self.operands };
        let filter = self.filter()?;
        let (mut results, mut left_out, mut faults) = (Vec::new(), LeftOut::default(), Vec::new());
        let mut ends = Vec::new();
        let mut visit_all = |visits: &mut (dyn Iterator<Item = Visit> + Send)| {
            let new_visitor = || {
                let mut worker = new_worker();
                move |visit: Visit| worker(&visit).map(|result| (visit, result))
            };
            let weigh = |found: &[(Visit, T)]| found.iter().map(&weight).sum::<usize>();
            let mut visits = visits.peekable();
            let mut found =
                filter_map_parallel(visits.by_ref().take(ALWAYS_VISITED), usize::MAX, |_| 0, new_visitor);
            if let Some(next) = visits.peek() {
                let wanted = if next.named { usize::MAX } else { enough.saturating_sub(weigh(&found)) };
                let more = filter_map_parallel(visits, wanted, &weight, new_visitor);
                let has_enough = weigh(&more) >= wanted;
                found.extend(more);
                ends.extend(found.last().filter(|_| has_enough).map(|(last, _)| last.path.clone()));
            }
            results.append(&mut found);
        };
        let mut named = Vec::new();
        for operand in operands {
            let root = match self.scope.operand(operand) {
                Ok(place) if place.is_folder => Ok(Root { place, glob: None, depth: usize::MAX }),
                Err(Refusal::Missing(_) | Refusal::Outside) if has_wildcard(&operand.to_string_lossy()) => {
                    self.root_of_glob(operand)
                }
                _ => {
                    match self.scope.readable_file(operand) {
                        Ok(path) => named.push(Visit { path, named: true }),
                        Err(fault) => faults.push(format!("{fault:#}")),
                    }
                    continue;
                }
            };
            match root.map(|root| (self.walk(&root, &filter, &mut left_out, &mut visit_all), root)) {
                Ok((false, Root { glob: Some(_), .. })) => {
                    faults.push(format!(
                        "{}: no file that may be read matches this glob",
                        printable_path(operand)
                    ));
                }
                Ok(_) => {}
                Err(fault) => faults.push(format!("{fault:#}")),
            }
        }
        visit_all(&mut named.into_iter());
        let summary =
            faults[..faults.len().min(3)].join("; ") + if faults.len() > 3 { "; and more" } else { "" };
        if faults.len() == operands.len() {
            bail!(summary);
        } else if !faults.is_empty() {
            page.note(summary);
        }
        left_out.fault_notes().for_each(|note| page.note(note));
        page.unsearched = left_out.view_note(self.scope);
        results.sort_by(|(a, _), (b, _)| (&a.path, b.named).cmp(&(&b.path, a.named)));
        results.dedup_by(|(a, _), (b, _)| a.path.as_os_str() == b.path.as_os_str());
        if let Some(end) = ends.iter().min() {
            results.retain(|(visit, _)| visit.path <= *end);
            page.note(format!("stopped after {}, and counted no further", self.scope.label(end)));
        }
        Ok(Collected { results, is_partial: !ends.is_empty() })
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

    /// Whether it came to any file.
    fn walk(
        &self,
        root: &Root,
        filter: &Override,
        left_out: &mut LeftOut,
        visit_all: &mut impl FnMut(&mut (dyn Iterator<Item = Visit> + Send)),
    ) -> bool {
        let Root { place: Place { named, real, .. }, glob, depth } = root;
        let matches = |entry: &Entry| {
            glob.as_ref()
                .is_none_or(|glob| entry.path.strip_prefix(real).is_ok_and(|rest| glob.is_match(rest)))
        };
        let mut walk = |sight: Sight| {
            let wants = |entry: &Entry| {
                let wanted =
                    Wanted::files(entry, !filter.matched(&entry.path, entry.kind.is_dir()).is_ignore());
                let may_open = || sight == Sight::Project || language_of(&entry.path).is_some();
                Wanted {
                    itself: wanted.itself && may_open() && matches(entry),
                    below: wanted.below && entry.depth < *depth,
                }
            };
            let (mut traversal, mut saw_a_file) =
                (Traversal::new(self.scope, named, real, sight, wants), false);
            visit_all(&mut traversal.by_ref().map(|entry| {
                saw_a_file = true;
                Visit { path: entry.path, named: false }
            }));
            left_out.add(traversal.left_out);
            saw_a_file
        };
        // A rule such as `nimcache/*` ignores a folder by ignoring all that it holds.
        (is_in_view(self.scope, real) && walk(Sight::Project))
            || (real != self.scope.project() && walk(Sight::Ignored))
    }

    fn root_of_glob(&self, operand: &Path) -> Result<Root> {
        let parts = operand.iter().map(|part| part.to_string_lossy());
        let literal = parts.clone().take_while(|part| !has_wildcard(part)).count();
        let folder: PathBuf = operand.iter().take(literal).collect();
        let place = self.scope.operand(&folder).map_err(|refusal| refusal.about(&folder))?;
        let mut parts: Vec<_> = parts.skip(literal).collect();
        if literal == 0 && parts.len() == 1 {
            parts.insert(0, "**".into());
        }
        let pattern = parts.join("/");
        let glob = GlobSet::new([path_glob(&pattern, false)?, path_glob(&format!("{pattern}/**"), false)?])?;
        let names_only_files = !pattern.contains("**") && language_of(Path::new(&pattern)).is_some();
        Ok(Root { place, glob: Some(glob), depth: if names_only_files { parts.len() } else { usize::MAX } })
    }
}

pub fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '[', '{'])
}

/// A glob in which `*` stays inside one path component.
pub fn path_glob(pattern: &str, ignore_case: bool) -> Result<Glob> {
    Ok(GlobBuilder::new(pattern).literal_separator(true).case_insensitive(ignore_case).build()?)
}
