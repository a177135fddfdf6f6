//! The real disk, as policies may see it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;

use crate::call::path;
use crate::policy::{Disk, Entry};

/// As many as Linux follows before it gives up on a path.
const MOST_LINKS: usize = 40;
/// No system opens a longer path, so there is nothing to look up.
const LONGEST_PATH: usize = 4096;

/// It remembers real paths, since a work mode compares each write with the same few folders.
#[derive(Default)]
pub struct RealDisk(RefCell<BTreeMap<String, String>>);

impl RealDisk {
    /// `fs::canonicalize` needs the file to exist, and a write may be about to create it.
    fn resolve(&self, path: &str, links: usize) -> String {
        let Some((folder, name)) = path.rsplit_once('/') else { return String::new() };
        if let Some(real) = self.0.borrow().get(path) {
            return real.clone();
        }
        let mut real = self.resolve(folder, links);
        match name {
            "" | "." => {}
            ".." => real.truncate(real.rfind('/').unwrap_or(0)),
            _ => {
                let named = path::join(&real, name);
                real = match fs::read_link(&named) {
                    Ok(link) if links < MOST_LINKS => {
                        self.resolve(&path::join(&real, &link.to_string_lossy()), links + 1)
                    }
                    _ => named,
                };
            }
        }
        self.0.borrow_mut().insert(path.to_owned(), real.clone());
        real
    }
}

impl Disk for RealDisk {
    fn entry(&self, path: &str) -> Option<Entry> {
        let metadata = fs::metadata(path).ok()?;
        Some(if metadata.is_dir() { Entry::Folder } else { Entry::File { bytes: metadata.len() } })
    }

    fn real_path(&self, path: &str) -> String {
        if path.len() > LONGEST_PATH || !path.starts_with('/') {
            return path::normalize(path);
        }
        Some(self.resolve(path, 0)).filter(|real| !real.is_empty()).unwrap_or_else(|| "/".to_owned())
    }

    fn has_option_like_name(&self, folder: &str) -> bool {
        fs::read_dir(folder).is_ok_and(|entries| {
            entries.flatten().any(|entry| entry.file_name().as_encoded_bytes().starts_with(b"-"))
        })
    }
}
