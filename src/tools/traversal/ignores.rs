//! The ignore files that hold in a folder, with ripgrep's order of precedence.

use std::path::Path;
use std::sync::Arc;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder, gitconfig_excludes_path};

use super::tracked::Checkout;
use crate::environment::variable;
use crate::store::read_bytes;

/// The weakest first.
const FILES: [&str; 3] = [".gitignore", ".ignore", ".rgignore"];

#[derive(Clone, Default)]
pub struct Ignores {
    /// For each of `FILES`, the outermost first.
    pub(super) matchers: [Vec<Arc<Gitignore>>; 3],
    pub(super) checkout: Option<Arc<Checkout>>,
    /// Inside a hidden or ignored folder, only what git tracks is in view.
    pub needs_tracking: bool,
}

impl Ignores {
    /// What holds inside `folder`, which is in the folder of `self`. `has` says whether it has such an entry.
    pub fn inside(self, folder: &Path, has: impl Fn(&str) -> bool) -> Self {
        let mut inner = self;
        if has(".git") {
            let checkout = Checkout::new(folder);
            // Without `HOME`, a static glibc would load name-service libraries to look the user up.
            let users = (cfg!(windows) || variable("HOME").is_some()).then(gitconfig_excludes_path).flatten();
            let files = users.into_iter().chain([checkout.common_folder().join("info/exclude")]);
            inner.matchers[0] = files.filter_map(|file| read(folder, &file)).collect();
            (inner.checkout, inner.needs_tracking) = (Some(checkout.into()), false);
        }
        for (name, matchers) in FILES.iter().zip(&mut inner.matchers).filter(|(name, _)| has(name)) {
            matchers.extend(read(folder, &folder.join(name)));
        }
        inner
    }

    pub fn matched(&self, path: &Path, is_folder: bool) -> Match<()> {
        let mut verdicts =
            self.matchers.iter().flatten().rev().map(|matcher| matcher.matched(path, is_folder));
        verdicts.find(|verdict| !verdict.is_none()).map_or(Match::None, |verdict| verdict.map(drop))
    }

    pub fn tracks(&self, path: &Path) -> bool {
        self.checkout.as_ref().is_some_and(|checkout| checkout.tracks(path))
    }
}

/// As in git, a line that is no pattern is passed over.
fn read(folder: &Path, file: &Path) -> Option<Arc<Gitignore>> {
    let mut builder = GitignoreBuilder::new(folder);
    for line in String::from_utf8_lossy(&read_bytes(file).ok()??).lines() {
        let _ = builder.add_line(None, line);
    }
    builder.build().ok().filter(|matcher| !matcher.is_empty()).map(Arc::new)
}
