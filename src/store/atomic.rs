//! The one way a file is replaced: a reader sees the old bytes or the new, never a mix.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{MOST_WAITS, WAIT};
use crate::call::path::MOST_LINKS;

/// Whether a write waits for the disk.
#[derive(Clone, Copy, PartialEq)]
pub enum Durability {
    /// A power cut may leave the file as it was, or empty.
    Cached,
    Synced,
}

/// Replaces a file of the user's, keeping its permissions, its owner and any symlink to it. A new file is
/// private.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = behind_links(path)?;
    fs::create_dir_all(folder_of(&target)?)?;
    replace(&target, bytes, Durability::Synced, |file, existing| file.set_permissions(existing.permissions()))
}

/// Replaces a file in the state folder, whatever has taken its place.
pub fn write_state(path: &Path, bytes: &[u8], durability: Durability) -> io::Result<()> {
    super::create_private_folder(folder_of(path)?)?;
    if fs::symlink_metadata(path).is_ok_and(|entry| entry.is_dir()) {
        super::set_aside(path)?;
    }
    replace(path, bytes, durability, |_, _| Ok(()))
}

fn folder_of(path: &Path) -> io::Result<&Path> {
    path.parent().ok_or(io::ErrorKind::InvalidInput.into())
}

fn replace(
    target: &Path,
    bytes: &[u8],
    durability: Durability,
    inherit: fn(&File, &fs::Metadata) -> io::Result<()>,
) -> io::Result<()> {
    let folder = folder_of(target)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    if let Ok(existing) = fs::metadata(target) {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and only root is likely to be writing another's.
            let _ = fchown(file.as_file(), Some(existing.uid()), Some(existing.gid()));
        }
        inherit(file.as_file(), &existing)?;
    }
    if durability == Durability::Synced {
        file.as_file().sync_all()?;
    }
    let mut outcome = file.into_temp_path().persist(target);
    // Windows does not replace a file that another process has open, as a hook has for a moment.
    for _ in (0..MOST_WAITS).take_while(|_| cfg!(windows)) {
        let Err(refused) = outcome else { break };
        std::thread::sleep(WAIT);
        outcome = refused.path.persist(target);
    }
    outcome?;
    if durability == Durability::Synced {
        // The new name is the folder's to remember. Not every system can sync a folder.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
    }
    Ok(())
}

/// The file that a write to `path` reaches. It need not exist yet.
pub fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut target = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(link) = fs::read_link(&target) else { return Ok(target) };
        target.pop();
        target.push(link);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}
