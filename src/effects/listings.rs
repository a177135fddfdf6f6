//! What `find`, `grep -l` and the like print, and what a write to one of those paths may reach.
//!
//! A line of a listing is text with holes, such as `src/…/*.ts`, made to tell the lock what is read.
//! What it leaves out or gets too narrow is kept here, for the writes.

use super::walk::Walker;
use crate::call::{Effect, Hole, Selection, Target, Text, Touch, path};

/// Roots times names could be a great many lines.
const MOST_LINES: usize = 64;

pub struct Listed {
    line: Text,
    /// The line, or a wider one if more may be printed than it says.
    truth: Text,
    spared: Vec<String>,
}

/// What a walk looks for.
#[derive(Clone, Default)]
pub struct Filter {
    /// Globs of the names. With none, it is every path.
    pub names: Vec<String>,
    /// Whether paths with other names may be printed too.
    pub is_wider: bool,
    pub follows_links: bool,
    /// Globs of the paths that are never printed, from the root.
    pub spared: Vec<String>,
}

impl Walker<'_> {
    /// The paths that a walk of `roots` prints, one line for each root and name.
    pub fn listing(&mut self, roots: &[&Text], filter: &Filter, depth: Hole) -> Text {
        let names: Vec<Option<&str>> = match filter.names.is_empty() {
            true => vec![None],
            false => filter.names.iter().map(|name| Some(path::base_name(name))).collect(),
        };
        if roots.is_empty() || roots.len() * names.len() > MOST_LINES {
            return Hole::Any.into();
        }
        let mut text = Text::default();
        for (root, name) in roots.iter().flat_map(|root| names.iter().map(move |name| (*root, name))) {
            let all = root.and("/").and(&Text::from(depth));
            let line = match name {
                Some(name) => all.and("/").and(&Text::from(*name)),
                None if path::suffix(root).is_some() => root.and(&Text::from(Hole::Below)),
                None => all.clone(),
            };
            let truth = match filter {
                Filter { follows_links: true, .. } => Hole::Any.into(),
                Filter { is_wider: true, .. } => all,
                _ => line.clone(),
            };
            let spared = if root.fixed_start() == root.as_str() { filter.spared.clone() } else { Vec::new() };
            text.push(&line.and("\n"));
            self.list(line, truth, spared);
        }
        text
    }

    pub fn list(&mut self, line: Text, truth: Text, mut spared: Vec<String>) {
        spared.truncate(MOST_LINES);
        if self.spend_on_text(line.len() + spared.iter().map(|glob| glob.len() + 24).sum::<usize>()) {
            self.listings.push(Listed { line, truth, spared });
        }
    }

    /// All that a path may be, if it comes from a listing, and what it is not.
    pub fn widened(&mut self, path: &Text) -> (Text, Vec<String>) {
        if path.literal().is_some() || !self.spend(self.listings.len() * (1 + path.len() / 48)) {
            return (path.clone(), Vec::new());
        }
        let sources = || self.listings.iter().filter(|listed| path.contains(listed.line.as_str()));
        let mut wider = sources().filter(|listed| listed.truth != listed.line);
        let whole = match wider.next() {
            Some(first) if wider.all(|other| other.truth == first.truth) => {
                Text::marked(path.replacen(first.line.as_str(), &first.truth, 1))
            }
            Some(_) => return (Hole::Any.into(), Vec::new()),
            None => path.clone(),
        };
        // Two walks may print the same line, and only what both leave out is safe.
        let mut same = self.listings.iter().filter(|listed| listed.line == *path);
        let mut spared = same.next().map_or(Vec::new(), |listed| listed.spared.clone());
        same.for_each(|listed| spared.retain(|glob| listed.spared.contains(glob)));
        (whole, spared)
    }

    /// The effects of writing `path`.
    pub fn writes(&mut self, path: &Text, touch: Touch) -> Vec<Effect> {
        let is_listed = path.literal().is_none() && self.listings.iter().any(|listed| listed.line == *path);
        let (path, spared) = self.widened(path);
        let some = |within, touch| {
            Effect::WriteSome(Selection { spared: spared.clone(), ..Selection::new(within, touch) }.into())
        };
        let is_pattern = path.is_plural() || path.literal().is_none();
        let mut effects = self.in_each_folder(|folder| match (Target::new(folder, &path), touch) {
            (target, Touch::Creation) if !spared.is_empty() => some(target, Touch::Content),
            (target, _) if !spared.is_empty() => some(target, touch),
            (target, Touch::Content | Touch::Creation) => Effect::Write(target),
            (target, Touch::Entry | Touch::Tree) => Effect::WriteTree(target),
        });
        // `"$f.bak"` matches nothing on the disk, and is still written.
        if touch == Touch::Creation && is_pattern && !is_listed {
            effects.extend(self.in_each_folder(|folder| some(Target::new(folder, &path), touch)));
        }
        effects
    }
}
