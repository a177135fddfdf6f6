//! Goes through a folder in the order of names, and keeps account of what it left out.
//!
//! The `ignore` crate's own walker cannot say what it skipped, knows nothing of what git tracks, and
//! waits for ever on an ignore file that is a pipe. Its matchers are used here.

mod ignores;
mod parallel;
mod tracked;

use std::ffi::OsString;
use std::fs::{self, FileType};
use std::path::{Path, PathBuf};

use ignores::Ignores;
pub use parallel::filter_map_parallel;
pub use tracked::{Checkout, is_worktree_of};

use super::scope::Scope;
use crate::environment::is_hidden;
use crate::terminal::counted;

/// Out of view even where no ignore file says so.
const GENERATED_FOLDERS: [&str; 3] = ["nimcache", "node_modules", "__pycache__"];
const MOST_NAMED: usize = 6;

/// Which entries are in view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    /// All that git tracks, and all else that is not hidden, ignored or generated.
    Project,
    /// As ripgrep sees it: nothing ignored, and nothing hidden.
    Ripgrep,
    /// The same, with the hidden files that git tracks.
    RipgrepHidden,
    /// All but hidden entries and generated folders, inside a folder that is itself ignored.
    Ignored,
}

pub struct Entry {
    /// A real path, since links are not followed.
    pub path: PathBuf,
    pub kind: FileType,
    /// 1 for what is directly in the root.
    pub depth: usize,
}

/// Whether the caller wants an entry itself, and what is below it.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub itself: bool,
    pub below: bool,
}

impl Wanted {
    /// For a caller that wants files, and has passed or refused this entry.
    pub fn files(entry: &Entry, passes: bool) -> Self {
        Self { itself: passes && entry.kind.is_file(), below: passes }
    }
}

/// An entry that is hidden or ignored.
#[derive(Debug, PartialEq)]
pub struct Unseen {
    pub path: PathBuf,
    pub is_folder: bool,
    pub is_ignored: bool,
    /// Whether it was wanted itself, and not only for what is below it.
    pub was_wanted: bool,
}

/// What was wanted and not given.
#[derive(Debug, Default)]
pub struct LeftOut {
    pub out_of_view: Vec<Unseen>,
    pub forbidden: usize,
    pub unlisted: usize,
}

impl LeftOut {
    pub fn add(&mut self, more: Self) {
        self.out_of_view.extend(more.out_of_view);
        self.forbidden += more.forbidden;
        self.unlisted += more.unlisted;
    }

    pub fn wanted_out_of_view(&self) -> usize {
        self.out_of_view.iter().filter(|entry| entry.was_wanted).count()
    }

    /// The outermost of the entries that were out of view, by name.
    pub fn view_note(&self, scope: &Scope) -> Option<String> {
        let mut entries: Vec<_> = self.out_of_view.iter().collect();
        entries.sort_by_key(|entry| (entry.path.components().count(), !entry.is_folder, &entry.path));
        entries.dedup();
        let name = |entry: &&Unseen| scope.label(&entry.path) + if entry.is_folder { "/" } else { "" };
        let names: Vec<String> = entries.iter().take(MOST_NAMED).map(name).collect();
        let more = entries.len() - names.len();
        let more = if more > 0 { format!(" and {more} more") } else { String::new() };
        (!names.is_empty()).then(|| format!("not searched, as ignored or hidden: {}{more}", names.join(" ")))
    }

    /// What no command of ours can reach.
    pub fn fault_notes(&self) -> impl Iterator<Item = String> {
        let forbidden =
            format!("left out {} that the user's read rules forbid", counted(self.forbidden, "path"));
        let unlisted = format!("could not list {}", counted(self.unlisted, "folder"));
        [(self.forbidden, forbidden), (self.unlisted, unlisted)]
            .into_iter()
            .filter(|note| note.0 > 0)
            .map(|note| note.1)
    }
}

/// A folder whose entries are still to come.
struct Level {
    folder: PathBuf,
    /// The last name first.
    entries: Vec<(OsString, FileType)>,
    ignores: Ignores,
}

pub struct Traversal<'a, F> {
    scope: &'a Scope,
    sight: Sight,
    wants: F,
    root: &'a Path,
    /// The root as it was named, where a link leads from there. A rule may know it only by that name.
    alias: Option<&'a Path>,
    levels: Vec<Level>,
    pub left_out: LeftOut,
}

impl<'a, F: FnMut(&Entry) -> Wanted> Traversal<'a, F> {
    /// `root` is the real path of `named`.
    pub fn new(scope: &'a Scope, named: &'a Path, root: &'a Path, sight: Sight, wants: F) -> Self {
        let alias = Some(named).filter(|named| *named != root);
        let mut traversal =
            Self { scope, sight, wants, root, alias, levels: Vec::new(), left_out: LeftOut::default() };
        traversal.enter(root.to_owned(), around(scope, root).0);
        traversal
    }

    fn enter(&mut self, folder: PathBuf, outer: Ignores) {
        let Ok(listing) = fs::read_dir(&folder) else { return self.left_out.unlisted += 1 };
        let mut entries: Vec<_> = listing
            .flatten()
            .filter_map(|entry| Some((entry.file_name(), entry.file_type().ok()?)))
            .collect();
        entries.sort_unstable_by(|a, b| b.0.cmp(&a.0));
        let has = |name: &str| {
            entries.binary_search_by(|entry| name.as_bytes().cmp(entry.0.as_encoded_bytes())).is_ok()
        };
        let ignores = outer.inside(&folder, has);
        self.levels.push(Level { folder, entries, ignores });
    }

    fn is_forbidden(&self, entry: &Entry) -> bool {
        let rules = self.scope.rules();
        let by_alias = |alias: &Path| {
            entry
                .path
                .strip_prefix(self.root)
                .is_ok_and(|rest| rules.forbids(&alias.join(rest), entry.kind.is_dir()))
        };
        rules.forbids_anything()
            && (rules.forbids(&entry.path, entry.kind.is_dir()) || self.alias.is_some_and(by_alias))
    }
}

impl<F: FnMut(&Entry) -> Wanted> Iterator for Traversal<'_, F> {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        loop {
            let depth = self.levels.len();
            let level = self.levels.last_mut()?;
            let Some((name, kind)) = level.entries.pop() else {
                self.levels.pop();
                continue;
            };
            let entry = Entry { path: level.folder.join(name), kind, depth };
            let wanted = (self.wants)(&entry);
            let goes_below = wanted.below && kind.is_dir();
            if !wanted.itself && !goes_below {
                continue;
            }
            let ignores = &self.levels[depth - 1].ignores;
            let view = view_of(self.sight, ignores, &entry.path, kind.is_dir());
            if self.is_forbidden(&entry) {
                self.left_out.forbidden += 1;
            } else if view == View::Out {
                let is_folder = kind.is_dir();
                let is_ignored =
                    entry.path.ends_with(".git") || ignores.matched(&entry.path, is_folder).is_ignore();
                self.left_out.out_of_view.push(Unseen {
                    path: entry.path,
                    is_folder,
                    is_ignored,
                    was_wanted: wanted.itself,
                });
            } else {
                if goes_below {
                    let outer = Ignores { needs_tracking: view == View::Tracked, ..ignores.clone() };
                    self.enter(entry.path.clone(), outer);
                }
                if wanted.itself {
                    return Some(entry);
                }
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum View {
    Plain,
    /// Hidden or ignored, and in view only as far as git tracks it.
    Tracked,
    Out,
}

fn view_of(sight: Sight, ignores: &Ignores, path: &Path, is_folder: bool) -> View {
    let name = path.file_name().unwrap_or_default();
    let is_generated = is_folder && GENERATED_FOLDERS.iter().any(|generated| name == *generated);
    if sight == Sight::Ignored || name == ".git" {
        return if is_hidden(name) || is_generated { View::Out } else { View::Plain };
    }
    let verdict = ignores.matched(path, is_folder);
    let is_unusual = verdict.is_ignore() || is_hidden(name) || (is_generated && sight == Sight::Project);
    let may_be_tracked = match sight {
        Sight::Project => true,
        Sight::Ripgrep if is_hidden(name) => verdict.is_whitelist(),
        _ => !verdict.is_ignore(),
    };
    match (is_unusual || ignores.needs_tracking, may_be_tracked) {
        (false, _) => View::Plain,
        (true, true) if ignores.tracks(path) => View::Tracked,
        _ => View::Out,
    }
}

/// The ignore files that hold around a real path, and whether it is in view from the project's root.
fn around(scope: &Scope, path: &Path) -> (Ignores, View) {
    let base = if scope.contains(path) { scope.project() } else { path };
    let top = scope.checkout_around(base).unwrap_or(base);
    let seen_from = if scope.contains(path) { base } else { top };
    let is_hidden_outside = !scope.contains(path) && top.iter().any(is_hidden);
    let (mut ignores, mut view) =
        (Ignores::default(), if is_hidden_outside { View::Out } else { View::Plain });
    let steps: Vec<&Path> = path.ancestors().take_while(|step| *step != top).collect();
    for step in steps.into_iter().rev() {
        let folder = step.parent().unwrap_or(top);
        ignores = ignores.inside(folder, |name| folder.join(name).exists());
        if view != View::Out && !seen_from.starts_with(step) {
            view = view_of(Sight::Project, &ignores, step, step != path || path.is_dir());
            ignores.needs_tracking |= view == View::Tracked;
        }
    }
    (ignores, view)
}

/// Whether a real path is one that a walk of the project would come to.
pub fn is_in_view(scope: &Scope, path: &Path) -> bool {
    around(scope, path).1 != View::Out
}
