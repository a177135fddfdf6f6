//! The last sound text of each config file.
//!
//! Beside the copy lies an empty file that is named after the text's fingerprint. It tells a tool call with
//! one `stat` that the config is unchanged, and being only a name, it cannot be cut or garbled.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::atomic::{self, Durability};
use super::{VERSION, fingerprint};

const FOLDER: &str = "configs";
const COPY: &str = "copy.json";
/// JSON spells a byte in at most six.
const LARGEST_COPY: u64 = 7 * super::LARGEST_TEXT;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LastSound {
    pub version: u32,
    pub path: String,
    pub text: String,
    /// The limits that edits have taken away, until the user has been told.
    pub gone: Vec<String>,
}

impl LastSound {
    pub fn new(config: &Path, text: String, gone: Vec<String>) -> Self {
        Self { version: VERSION, path: config.display().to_string(), text, gone }
    }
}

/// What is stored of one config file.
#[derive(Clone, Debug)]
pub struct Copies {
    config: PathBuf,
    folder: PathBuf,
}

impl Copies {
    pub fn of(state: &Path, config: &Path) -> Self {
        Self {
            config: config.into(),
            folder: state.join(FOLDER).join(fingerprint(&config.to_string_lossy())),
        }
    }

    pub fn config(&self) -> &Path {
        &self.config
    }

    /// Whether the file had this very text when it was last stored.
    pub fn are_of(&self, text: &str) -> bool {
        fs::symlink_metadata(self.folder.join(fingerprint(text))).is_ok()
    }

    /// An error if there has been a copy that cannot be read now.
    pub fn read(&self) -> io::Result<Option<LastSound>> {
        match super::read_up_to(&self.folder.join(COPY), LARGEST_COPY) {
            Ok(Some(bytes)) => Ok(Some(serde_json::from_slice(&bytes)?)),
            Ok(None) if self.marks().next().is_some() => Err(io::ErrorKind::NotFound.into()),
            Ok(None) if self.folder.is_file() => Err(io::ErrorKind::NotADirectory.into()),
            Err(error) if self.folder.exists() => Err(error),
            _ => Ok(None),
        }
    }

    /// Stores `copy` for a file that has `text`.
    pub fn write(&self, text: &str, copy: &LastSound) -> io::Result<()> {
        super::clear_way(self.folder.ancestors().nth(2).unwrap_or(&self.folder), &self.folder.join(COPY))?;
        let _lock = super::lock(&self.folder.with_file_name(".lock"), fs::File::try_lock)?;
        self.marks().try_for_each(|mark| super::remove(&mark).or_else(|_| super::set_aside(&mark)))?;
        atomic::write_state(&self.folder.join(COPY), &serde_json::to_vec(copy)?, Durability::Synced)?;
        atomic::write_state(&self.folder.join(fingerprint(text)), b"", Durability::Cached)
    }

    pub fn remove(&self) -> io::Result<()> {
        fs::remove_dir_all(&self.folder).or_else(|_| super::remove(&self.folder))
    }

    fn marks(&self) -> impl Iterator<Item = PathBuf> {
        let is_mark = |name: &[u8]| name.iter().all(u8::is_ascii_hexdigit);
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        entries.filter(move |entry| is_mark(entry.file_name().as_encoded_bytes())).map(|entry| entry.path())
    }

    /// Forgets the copies of files that no longer exist.
    pub fn prune(state: &Path) {
        for entry in fs::read_dir(state.join(FOLDER)).into_iter().flatten().flatten() {
            let copies = Self { config: PathBuf::new(), folder: entry.path() };
            if super::is_idle(&copies.folder)
                && copies
                    .read()
                    .is_ok_and(|copy| copy.is_some_and(|copy| fs::symlink_metadata(copy.path).is_err()))
            {
                let _ = copies.remove();
            }
        }
    }
}
