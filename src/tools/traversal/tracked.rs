//! Which files git tracks. The index is read directly: starting `git` takes longer than a whole search
//! of a small project, and would run what the checkout's own config names.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use bstr::ByteSlice;

use crate::store::read_text;

pub struct Checkout {
    pub root: PathBuf,
    index: OnceLock<Index>,
}

/// The tracked paths, sorted, as ranges of one text.
#[derive(Default)]
struct Index {
    text: Vec<u8>,
    paths: Vec<Range<usize>>,
}

impl Checkout {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), index: OnceLock::new() }
    }

    /// In a worktree or a submodule, `.git` is a file that names the folder.
    fn git_folder(&self) -> PathBuf {
        let usual = self.root.join(".git");
        let pointer = read_text(&usual).ok().flatten();
        pointer.and_then(|text| Some(self.root.join(text.strip_prefix("gitdir:")?.trim()))).unwrap_or(usual)
    }

    /// The folder that all worktrees share.
    pub fn common_folder(&self) -> PathBuf {
        let own = self.git_folder();
        read_text(&own.join("commondir"))
            .ok()
            .flatten()
            .map_or_else(|| own.clone(), |path| own.join(path.trim()))
    }

    /// Whether git tracks this file, or any below this folder.
    pub fn tracks(&self, path: &Path) -> bool {
        let Ok(inside) = path.strip_prefix(&self.root) else { return false };
        let Index { text, paths } = self.index.get_or_init(|| self.read_index().unwrap_or_default());
        let file = bstr::join("/", inside.iter().map(|name| name.as_encoded_bytes()));
        let first_from = |start: &[u8]| {
            paths.get(paths.partition_point(|own| text[own.clone()] < *start)).map(|own| &text[own.clone()])
        };
        let folder = [&file, &b"/"[..]].concat();
        first_from(&file) == Some(&file) || first_from(&folder).is_some_and(|own| own.starts_with(&folder))
    }

    fn read_index(&self) -> Option<Index> {
        let file = Some(self.git_folder().join("index")).filter(|file| file.is_file())?;
        let bytes = fs::read(file).ok()?;
        // Only the config tells SHA-1 from SHA-256, but the wrong length does not parse.
        [20, 32].into_iter().find_map(|hash_bytes| parse(&bytes, hash_bytes))
    }
}

/// Whether the project's own git folder lists `folder` as a worktree.
pub fn is_worktree_of(folder: &Path, project: &Path) -> bool {
    let real = |path: PathBuf| fs::canonicalize(path).ok();
    let record = Checkout::new(folder).git_folder();
    let way_back =
        read_text(&record.join("gitdir")).ok().flatten().and_then(|path| real(record.join(path.trim())));
    let records = real(Checkout::new(project).common_folder().join("worktrees"));
    records.is_some() && real(record.join("..")) == records && way_back == real(folder.join(".git"))
}

/// Versions 2 to 4 of the format in git's `gitformat-index`.
fn parse(bytes: &[u8], hash_bytes: usize) -> Option<Index> {
    const TIMES_AND_SIZES: usize = 40;
    const LONG_NAME: usize = 0xfff;
    let number = |at: usize| Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?));
    let (version, count) = (number(4).filter(|_| bytes.starts_with(b"DIRC"))?, number(8)?);
    let (mut index, mut start) = (Index::default(), 12);
    for _ in 0..count {
        let mut at = start + TIMES_AND_SIZES + hash_bytes;
        let flags = usize::from(u16::from_be_bytes(*bytes.get(at..)?.first_chunk()?));
        at += if flags & 0x4000 == 0 { 2 } else { 4 };
        let begin = index.text.len();
        if version >= 4 {
            // A path starts with all but the last `dropped` bytes of the one before it.
            let mut dropped = 0;
            loop {
                let byte = usize::from(*bytes.get(at)?);
                (at, dropped) = (at + 1, dropped + (byte & 0x7f));
                if byte < 0x80 {
                    break;
                }
                dropped = (dropped + 1).checked_mul(0x80).filter(|dropped| *dropped <= bytes.len())?;
            }
            let last = index.paths.last().cloned().unwrap_or_default();
            index.text.extend_from_within(last.start..last.start + last.len().checked_sub(dropped)?);
        }
        let length = bytes.get(at..)?.find_byte(0)?;
        index.text.extend_from_slice(&bytes[at..at + length]);
        index.paths.push(begin..index.text.len());
        if index.text.len() - begin != flags & LONG_NAME {
            return None;
        }
        start = if version >= 4 {
            at + length + 1
        } else {
            start + (at + length + 1 - start).next_multiple_of(8)
        };
    }
    Some(index)
}
