//! The real disk, as policies may see it.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::fs;
use std::time::{Duration, Instant, SystemTime};

use crate::call::path::{self, MOST_LINKS};
use crate::policy::{Disk, Entry, Kind};

/// No system opens a longer path, so there is nothing to look up.
const LONGEST_PATH: usize = 4096;
/// A host runs the call if the hook is too slow, so a slow disk must end in "cannot tell" before that.
const LONGEST_SEARCH: Duration = Duration::from_secs(if cfg!(debug_assertions) { 8 } else { 1 });

#[derive(Default)]
pub struct RealDisk {
    /// A work mode compares each write with the same few folders.
    real_paths: RefCell<BTreeMap<String, String>>,
    first_listing: OnceCell<Instant>,
}

impl RealDisk {
    /// `fs::canonicalize` needs the file to exist, and a write may be about to create it. The root is
    /// what comes before the first slash: nothing, or a drive.
    fn resolve(&self, path: &str, links: usize) -> String {
        let Some((folder, name)) = path.rsplit_once('/') else { return path.to_ascii_uppercase() };
        if let Some(real) = self.real_paths.borrow().get(path) {
            return real.clone();
        }
        let mut real = self.resolve(folder, links);
        match name {
            "" | "." => {}
            ".." => real.truncate(real.rfind('/').unwrap_or(real.len())),
            _ => {
                let named = stored_path(&real, name);
                real = match fs::read_link(&named) {
                    Ok(link) if links < MOST_LINKS => {
                        self.resolve(&path::join(&real, &path::slashed(&link.to_string_lossy())), links + 1)
                    }
                    _ => named,
                };
            }
        }
        self.real_paths.borrow_mut().insert(path.to_owned(), real.clone());
        real
    }
}

/// The path of an entry under the name that its folder lists. macOS finds a name however its accents are
/// composed, and Windows by its short form or with dots after it.
fn stored_path(folder: &str, name: &str) -> String {
    let path = path::join(folder, name);
    let may_differ =
        !name.is_ascii() || (cfg!(windows) && (name.contains('~') || name.ends_with(['.', ' '])));
    let stored = may_differ.then(|| identity(&path)).flatten().and_then(|wanted| {
        let entries = fs::read_dir([folder, "/"].concat()).ok()?.flatten();
        let names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        let is_same = |own: &String| {
            (cfg!(windows) || !own.is_ascii()) && identity(&path::join(folder, own)).as_ref() == Some(&wanted)
        };
        (!names.iter().any(|own| own == name)).then(|| names.into_iter().find(is_same))?
    });
    stored.map_or(path, |stored| path::join(folder, &stored))
}

/// What is the same for two spellings of one entry.
#[cfg(unix)]
fn identity(path: &str) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    fs::symlink_metadata(path).ok().map(|metadata| (metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
fn identity(path: &str) -> Option<std::path::PathBuf> {
    fs::canonicalize(path).ok()
}

impl Disk for RealDisk {
    fn entry(&self, path: &str) -> Option<Entry> {
        let metadata = fs::metadata(path).ok()?;
        Some(if metadata.is_dir() { Entry::Folder } else { Entry::File { bytes: metadata.len() } })
    }

    fn real_path(&self, path: &str) -> String {
        let path = &*path::slashed(path);
        if path.len() > LONGEST_PATH || !path::is_absolute(path) {
            return path::normalize(path);
        }
        let real = self.resolve(path, 0);
        if real.contains('/') { real } else { real + "/" }
    }

    fn entry_path(&self, path: &str) -> String {
        let path = &*path::slashed(path);
        match path.rsplit_once('/') {
            Some((folder, name)) if !matches!(name, "" | "." | "..") && path.len() <= LONGEST_PATH => {
                stored_path(self.real_path(&[folder, "/"].concat()).trim_end_matches('/'), name)
            }
            _ => self.real_path(path),
        }
    }

    fn has_option_like_name(&self, folder: &str) -> bool {
        fs::read_dir(folder).is_ok_and(|entries| {
            entries.flatten().any(|entry| entry.file_name().as_encoded_bytes().starts_with(b"-"))
        })
    }

    fn names(&self, folder: &str, most: usize) -> Option<Vec<(String, Kind)>> {
        if self.first_listing.get_or_init(Instant::now).elapsed() > LONGEST_SEARCH {
            return None;
        }
        let named = |entry: fs::DirEntry| {
            let kind = match entry.file_type() {
                Ok(kind) if kind.is_dir() => Kind::Folder,
                Ok(kind) if !kind.is_symlink() => Kind::File,
                _ => Kind::Link,
            };
            (entry.file_name().to_string_lossy().into_owned(), kind)
        };
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let names: Vec<_> = entries.take(most.saturating_add(1)).map(named).collect();
        (names.len() <= most).then_some(names)
    }

    fn text(&self, path: &str, most_bytes: u64) -> Option<String> {
        // Opening a pipe would wait for its writer.
        fs::metadata(path).ok().filter(|metadata| metadata.is_file() && metadata.len() <= most_bytes)?;
        Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned())
    }

    fn modified(&self, path: &str) -> Option<SystemTime> {
        fs::metadata(path).ok()?.modified().ok()
    }

    /// Tries one of the folder's names in the other case. An empty folder is taken to be like its parent.
    fn ignores_case(&self, folder: &str) -> bool {
        let probe = |folder: &str| {
            let entries = fs::read_dir([folder, "/"].concat()).ok()?.flatten().take(16);
            let mut names = entries.filter_map(|entry| entry.file_name().into_string().ok());
            let name = names.find(|name| name.contains(|letter: char| letter.is_ascii_alphabetic()))?;
            let other = Some(name.to_ascii_uppercase())
                .filter(|upper| *upper != name)
                .unwrap_or_else(|| name.to_ascii_lowercase());
            Some(
                identity(&path::join(folder, &other))
                    .is_some_and(|found| Some(found) == identity(&path::join(folder, &name))),
            )
        };
        path::ancestors(folder).find_map(probe).unwrap_or(false)
    }
}
