//! Where a write really lands, after `..` and symlinks.

use super::Disk;
use crate::call::{Hole, Target, path};

pub struct Place {
    /// Absolute, unless nothing is known of it. What is unknown in it is a wildcard.
    pub path: String,
    /// Whether all that is below it is written too.
    is_tree: bool,
    /// Whether it is exactly this one path, whichever way the script goes.
    pub is_certain: bool,
    /// Whether a hole in it could hold `..`.
    pub may_escape: bool,
}

impl Place {
    pub fn new(target: &Target, is_tree: bool, disk: &dyn Disk) -> Self {
        let joined = &target.joined;
        let glob = crate::call::Text::marked(joined.replace(Hole::Number.mark(), "0")).as_glob();
        let wildcard = glob.find(['*', '?', '[']);
        let (known, rest) = glob.split_at(
            wildcard.map_or(glob.len(), |wildcard| glob[..wildcard].rfind('/').map_or(0, |slash| slash + 1)),
        );
        let path = match rest {
            _ if !path::is_absolute(known) => glob.clone(),
            "" => disk.real_path(known),
            _ => path::normalize(&path::join(&disk.real_path(known), rest)),
        };
        Self {
            path,
            is_tree,
            is_certain: wildcard.is_none() && joined.literal().is_some(),
            may_escape: joined.has(Hole::Any) || joined.has(Hole::Words),
        }
    }

    /// A path that no shell has expanded, in which `[` and `*` are plain characters.
    pub fn exact(target: &Target, disk: &dyn Disk) -> Self {
        match target.joined.literal() {
            Some(path) => {
                Self { path: disk.real_path(path), is_tree: false, is_certain: true, may_escape: false }
            }
            None => Self::new(target, false, disk),
        }
    }

    pub fn is_in(&self, folder: &str) -> bool {
        path::below(folder, &self.path).is_some()
    }

    /// Whether writing here may change something at or below `other`.
    pub fn touches(&self, other: &str) -> bool {
        if self.is_in(other) || !path::is_absolute(&self.path) {
            return self.is_in(other);
        }
        let mut theirs = path::components(other);
        for own in path::components(&self.path) {
            let Some(their) = theirs.next() else { return true };
            let matches = match (own.find(['*', '?', '[']), own.rfind(['*', '?', ']'])) {
                _ if own == "**" => return self.path.ends_with('*'),
                (Some(first), Some(last)) if !self.is_certain => {
                    their.starts_with(&own[..first])
                        && their.ends_with(&own[last + 1..])
                        && (first > 0 || !their.starts_with('.'))
                }
                _ => own == their,
            };
            if !matches {
                return false;
            }
        }
        self.is_tree || theirs.next().is_none()
    }
}
