//! Where transcripts are: below the paths that the user names, or in the hosts' own folders.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Context;
use ignore::WalkBuilder;

use super::{Event, RowCounts, compressed};
use crate::call::path;
use crate::host::Host;

/// Claude Code cuts a longer folder name here, and adds a hash.
const LONGEST_FOLDER_NAME: usize = 200;
/// A transcript names its folder near its start: nearly always within the first of these.
const PEEK_BYTES: [u64; 2] = [64 << 10, 8 << 20];

#[derive(Default)]
pub struct Found {
    pub files: Vec<PathBuf>,
    pub bytes: u64,
    /// Where the search looked.
    pub places: Vec<PathBuf>,
    /// What could not be listed.
    pub problems: Vec<String>,
    real_paths: HashSet<PathBuf>,
}

impl Found {
    /// Each file, whatever its name, and the `.jsonl` and `.jsonl.zst` files below each folder.
    pub fn at(paths: &[PathBuf]) -> anyhow::Result<Self> {
        let mut found = Self { places: paths.to_vec(), ..Self::default() };
        for path in paths {
            let cannot_read = || format!("cannot read {}", path.display());
            let metadata = fs::metadata(path).with_context(cannot_read)?;
            if metadata.is_file() || metadata.is_dir() {
                let opened =
                    if metadata.is_dir() { fs::read_dir(path).map(drop) } else { File::open(path).map(drop) };
                opened.with_context(cannot_read)?;
            }
            if metadata.is_dir() { found.add_below(path, |_| Ok(true)) } else { found.add(path) }
        }
        Ok(found)
    }

    /// The transcripts of the sessions that started in `project` or below it.
    pub fn of_project(project: &str, home: &Path) -> Self {
        // Hosts record the real path of a project that is reached through a link.
        let real = fs::canonicalize(project).map(|real| path::slashed(&real.to_string_lossy()).into_owned());
        let spellings = [project, real.as_deref().unwrap_or(project)];
        let is_ours = |file: &Path| {
            let is_inside = |folder: String| spellings.iter().any(|own| path::below(own, &folder).is_some());
            Ok(first_folder(file)?.is_some_and(is_inside))
        };
        let [claude, codex] = [Host::Claude, Host::Codex].map(|host| host.profile().folder_in(home));
        let (projects, sessions) = (claude.join("projects"), codex.join("sessions"));
        let mut found = Self { places: vec![projects.clone(), sessions.clone()], ..Self::default() };

        let names = spellings.map(folder_name);
        let mut folders: Vec<_> = fs::read_dir(projects).into_iter().flatten().flatten().collect();
        folders.sort_by_key(fs::DirEntry::file_name);
        for folder in folders {
            let name = folder_name(&folder.file_name().to_string_lossy());
            if names.contains(&name) {
                found.add_below(&folder.path(), |_| Ok(true));
            } else if names.iter().any(|own| name.starts_with(&own[..own.len().min(LONGEST_FOLDER_NAME)])) {
                // By name alone, `app/docs` cannot be told from its neighbour `app-docs`.
                found.add_below(&folder.path(), is_ours);
            }
        }
        for folder in [codex.join("archived_sessions"), sessions].iter().filter(|folder| folder.exists()) {
            found.add_below(folder, is_ours);
        }
        found
    }

    fn add_below(&mut self, folder: &Path, is_wanted: impl Fn(&Path) -> io::Result<bool>) {
        let mut walk = WalkBuilder::new(folder);
        for entry in walk.standard_filters(false).follow_links(true).sort_by_file_name(Ord::cmp).build() {
            match entry {
                Ok(entry) => {
                    let name = entry.file_name().to_string_lossy().to_ascii_lowercase();
                    let is_transcript = entry.file_type().is_some_and(|kind| kind.is_file())
                        && name.strip_suffix(".zst").unwrap_or(&name).ends_with(".jsonl");
                    match is_transcript.then(|| is_wanted(entry.path())) {
                        Some(Ok(true)) => self.add(entry.path()),
                        Some(Err(error)) => {
                            self.problems.push(format!("cannot read {}: {error}", entry.path().display()))
                        }
                        _ => {}
                    }
                }
                Err(error) => self.problems.push(error.to_string()),
            }
        }
    }

    fn add(&mut self, file: &Path) {
        if self.real_paths.insert(fs::canonicalize(file).unwrap_or_else(|_| file.to_owned())) {
            self.bytes += fs::metadata(file).map_or(0, |metadata| metadata.len());
            self.files.push(file.to_owned());
        }
    }
}

/// Claude Code's name for a project's folder: a dash for each UTF-16 unit that is no letter or digit.
fn folder_name(project: &str) -> String {
    let kept = |unit| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric);
    project.encode_utf16().map(|unit| kept(unit).map_or('-', char::from)).collect()
}

fn first_folder(file: &Path) -> io::Result<Option<String>> {
    let mut first = None;
    for bytes in PEEK_BYTES {
        let start = compressed::opened(File::open(file)?)?.take(bytes);
        let outcome = super::read_batches(start, &mut RowCounts::default(), |batch| {
            for entry in batch {
                if let Event::Folder { path, .. } = entry.event {
                    first.get_or_insert_with(|| path::normalize(&path::slashed(&path)));
                }
            }
        });
        if first.is_some() {
            break;
        }
        outcome?;
    }
    Ok(first)
}
