//! Which paths are source, and which folders hold code.

use crate::call::{Hole, Scene, Text, inside_worktree, path};
use crate::language::Language;

const SOURCE_FOLDERS: [&str; 2] = ["src", "nimcache"];
const NOT_CODE_FOLDERS: [&str; 5] = ["build", "dist", "target", "node_modules", "logs"];
const DOCUMENT_SUFFIXES: &[&str] = &[
    "md", "mdx", "markdown", "adoc", "txt", "rst", "json", "jsonc", "jsonl", "toml", "yaml", "yml", "cfg",
    "log",
];

#[derive(Clone, Debug)]
pub struct Layout {
    pub languages: Vec<Language>,
    /// A name counts at any depth; a path with a `/` counts from the project's root.
    pub source_folders: Vec<String>,
    pub not_code_folders: Vec<String>,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            languages: vec![Language::Nim, Language::Nif],
            source_folders: Vec::new(),
            not_code_folders: Vec::new(),
        }
    }
}

/// What the outermost telling component of a path in the project makes of it.
#[derive(Clone, Copy, PartialEq)]
enum Region {
    Source,
    /// Code, but not every file in it is source: `tests`, `lib`, the root.
    Code,
    NotCode,
    Unknown,
}

impl Layout {
    /// Whether a path or glob ends in a source suffix. `*.{nim,md}` does.
    pub fn has_source_suffix(&self, name: &str) -> bool {
        let is_source =
            |name: &str| Language::each_of_path(name).any(|language| self.languages.contains(&language));
        match name.strip_suffix('}').and_then(|open| open.rsplit_once('{')) {
            Some((start, choices)) => {
                choices.split(',').any(|choice| is_source(&[path::base_name(start), choice].concat()))
            }
            None => is_source(name),
        }
    }

    pub fn is_source(&self, scene: &Scene, likely: &Text) -> bool {
        let is_document = |suffix: &str| DOCUMENT_SUFFIXES.iter().any(|own| own.eq_ignore_ascii_case(suffix));
        self.has_source_suffix(likely)
            || (self.region(scene, likely) == Some(Region::Source)
                && !path::suffix(likely).is_some_and(is_document))
    }

    /// Whether going through this folder is a sweep of code.
    pub fn holds_code(&self, scene: &Scene, likely: &Text) -> bool {
        match self.region(scene, likely) {
            Some(region) => matches!(region, Region::Source | Region::Code),
            None => path::components(likely).any(|component| component == "src"),
        }
    }

    /// `None` outside the project.
    fn region(&self, scene: &Scene, likely: &str) -> Option<Region> {
        let inside = scene.roots().find_map(|root| path::below(root, likely))?;
        let inside = inside_worktree(inside).unwrap_or(inside);
        let mut end = 0;
        for component in path::components(inside) {
            end += usize::from(end > 0) + component.len();
            let is_listed = |folders: &[String]| {
                folders.iter().any(|folder| folder == component || *folder == inside[..end])
            };
            let is_unknown = component.chars().filter_map(Hole::of).any(|hole| hole != Hole::Tree);
            return Some(match component {
                _ if is_listed(&self.not_code_folders) => Region::NotCode,
                _ if is_listed(&self.source_folders) || SOURCE_FOLDERS.contains(&component) => Region::Source,
                _ if self
                    .source_folders
                    .iter()
                    .any(|folder| path::below(&inside[..end], folder).is_some()) =>
                {
                    continue;
                }
                _ if component.starts_with('.') || NOT_CODE_FOLDERS.contains(&component) => Region::NotCode,
                _ if is_unknown => Region::Unknown,
                _ => continue,
            });
        }
        Some(Region::Code)
    }
}
