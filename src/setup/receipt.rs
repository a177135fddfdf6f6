//! What `install` found and made, which the files themselves cannot tell `uninstall`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::store::atomic;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Receipt {
    pub files: BTreeMap<PathBuf, Record>,
    made_folders: BTreeSet<PathBuf>,
}

/// One file that `install` changed. It never holds the user's settings, which may be secret.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub created: bool,
    /// The text that gave a blank settings file its outermost object.
    pub added_root: Option<String>,
    /// The spelling of each object and list that was there, empty, by its dotted path.
    pub found_empty: BTreeMap<String, String>,
    /// The permission rules that were added; `None` for a file that was wired on another machine.
    pub rules: Option<BTreeSet<String>>,
    /// The text of a file that is wholly this program's.
    pub whole_text: Option<String>,
}

impl Receipt {
    /// Without a readable receipt, `uninstall` still removes the hooks, but may leave `{}` behind.
    pub fn load(path: &Path) -> Self {
        fs::read(path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub fn save(&mut self, path: &Path) -> Result<()> {
        if self.files.is_empty() {
            fs::remove_file(path)?;
            self.remove_folders_made_for(path);
            return Ok(());
        }
        self.note_folders_missing_for(path);
        Ok(atomic::write(path, &serde_json::to_vec_pretty(self)?)?)
    }

    pub fn note_folders_missing_for(&mut self, file: &Path) {
        let missing = file.ancestors().skip(1).take_while(|folder| !folder.exists());
        self.made_folders.extend(missing.map(Path::to_owned));
    }

    /// Removes the folders above `file` that `install` made and that are empty again.
    pub fn remove_folders_made_for(&mut self, file: &Path) {
        for folder in file.ancestors() {
            if self.made_folders.contains(folder) && fs::remove_dir(folder).is_ok() {
                self.made_folders.remove(folder);
            }
        }
    }
}
