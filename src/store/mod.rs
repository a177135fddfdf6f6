//! What is kept between calls: the lock's level, each session's state, the configs' copies and the ledger.

pub mod atomic;
pub mod copies;
pub mod failures;
pub mod ledger;
pub mod level;
pub mod session;
pub mod twice;

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

/// The version of the formats in the state folder.
const VERSION: u32 = 1;
const LARGEST_TEXT: u64 = 1 << 20;
/// A stopped process must not hold up every tool call, so no wait for another lasts over two seconds.
const WAIT: Duration = Duration::from_millis(1);
const MOST_WAITS: usize = 2_000;
const IDLE_LIFE: Duration = Duration::from_secs(30 * 24 * 3600);

/// A small file's text without its byte-order mark, or `None` if there is no such file.
pub fn read_text(path: &Path) -> io::Result<Option<String>> {
    let text = read_bytes(path)?.map(String::from_utf8).transpose();
    text.map_err(|_| io::Error::new(io::ErrorKind::InvalidData, "stream did not contain valid UTF-8"))
}

pub fn read_bytes(path: &Path) -> io::Result<Option<Vec<u8>>> {
    read_up_to(path, LARGEST_TEXT)
}

fn read_up_to(path: &Path, most: u64) -> io::Result<Option<Vec<u8>>> {
    let file = match open(path, OpenOptions::new().read(true)) {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        other => other?,
    };
    let mut bytes = Vec::with_capacity(512);
    if (&file).take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        return Err(io::Error::other("the file is larger than 1 MB"));
    }
    #[cfg(unix)]
    if bytes.is_empty() && std::os::unix::fs::FileTypeExt::is_fifo(&file.metadata()?.file_type()) {
        return Err(io::Error::other("it is a pipe"));
    }
    if bytes.starts_with("\u{feff}".as_bytes()) {
        bytes.drain(..3);
    }
    Ok(Some(bytes))
}

/// Text that will be sent to the model. Behind any links, the file must be Markdown.
pub fn read_markdown(path: &Path) -> Option<String> {
    let real =
        path.canonicalize().ok().filter(|real| real.extension().is_some_and(|suffix| suffix == "md"))?;
    Some(read_text(&real).ok()??.trim().replace("\r\n", "\n"))
}

/// A new file is private, and a pipe in a file's place cannot make the hook wait.
fn open(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        std::os::unix::fs::OpenOptionsExt::mode(options, 0o600),
        libc::O_NONBLOCK,
    );
    options.open(path)
}

fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Makes the file's folder too, if it has to.
fn open_in_private_folder(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    open(path, options).or_else(|error| {
        create_private_folder(path.parent().ok_or(error)?)?;
        open(path, options)
    })
}

fn remove(file: &Path) -> io::Result<()> {
    fs::remove_file(file)
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// Whether it is long enough since this was last changed for it to be forgotten.
fn is_idle(path: &Path) -> bool {
    let changed = fs::metadata(path).and_then(|facts| facts.modified());
    changed.is_ok_and(|changed| changed.elapsed().is_ok_and(|idle| idle > IDLE_LIFE))
}

/// Sets aside any file that stands where one of the folders between `state` and `file` belongs.
fn clear_way(state: &Path, file: &Path) -> io::Result<()> {
    let folders = file.ancestors().skip(1).take_while(|folder| *folder != state);
    folders.filter(|folder| folder.symlink_metadata().is_ok() && !folder.is_dir()).try_for_each(set_aside)
}

/// Makes way for a file or folder of ours, and destroys nothing.
fn set_aside(path: &Path) -> io::Result<()> {
    fs::rename(path, path.with_extension(format!("damaged-{}", chrono::Utc::now().timestamp_micros())))
}

/// Holds the lock on `file` until the result is dropped. The file is only ever locked: Windows forbids a
/// write under a shared lock, and a file that is replaced would take its lock with it.
fn lock(file: &Path, try_lock: fn(&File) -> Result<(), TryLockError>) -> io::Result<Option<File>> {
    // A file system without locks is still worth writing to.
    let Ok(lock) = open_in_private_folder(file, OpenOptions::new().read(true).write(true).create(true))
    else {
        return Ok(None);
    };
    for _ in 0..MOST_WAITS {
        match try_lock(&lock) {
            Err(TryLockError::WouldBlock) => std::thread::sleep(WAIT),
            _ => return Ok(Some(lock)),
        }
    }
    Err(io::Error::other("another process has held the state folder's lock for two seconds"))
}

/// FNV-1a. Stored names depend on it, so it cannot be std's hasher, which may change.
pub fn fingerprint(text: &str) -> String {
    let hash = text
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    hexadecimal(&hash.to_be_bytes())
}

pub fn hexadecimal(bytes: &[u8]) -> String {
    let mut digits = String::with_capacity(2 * bytes.len());
    for byte in bytes {
        digits.extend([byte >> 4, byte & 15].map(|half| char::from(b"0123456789abcdef"[usize::from(half)])));
    }
    digits
}

#[test]
fn a_fingerprint_never_changes() {
    assert_eq!([fingerprint(""), fingerprint("a")], ["cbf29ce484222325", "af63dc4c8601ec8c"]);
}
