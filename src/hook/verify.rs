//! Runs the user's `verify` command, and trims what it printed.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::terminal::printable;

/// Hosts are told to wait ten minutes for the Stop hook.
const LONGEST_RUN: Duration = Duration::from_secs(570);
/// Compilers put the cause first and test runners put it last, so both ends are kept.
const HEAD_BYTES: u64 = 1_000;
const TAIL_BYTES: u64 = 2_000;

/// What went wrong, or `None` if the command succeeded.
pub fn failure(command: &str, project: &Path) -> Option<String> {
    run(command, project).unwrap_or_else(|error| Some(format!("It could not be run: {error}")))
}

fn run(command: &str, project: &Path) -> io::Result<Option<String>> {
    // A file, unlike a pipe, cannot be held open by something that the command left running.
    let mut output = tempfile::tempfile()?;
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("/bin/sh", "-c") };
    let mut shell = Command::new(shell);
    shell
        .args([flag, command])
        .current_dir(project)
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(output.try_clone()?);
    let ending = match crate::child::run_within(&mut shell, LONGEST_RUN)? {
        Some(status) if status.success() => return Ok(None),
        Some(status) => format!("[{status}]"),
        None => format!("[stopped after {} seconds]", LONGEST_RUN.as_secs()),
    };
    Ok(Some(trimmed(&mut output)? + &ending))
}

fn trimmed(output: &mut File) -> io::Result<String> {
    let length = output.metadata()?.len();
    let mut piece = |start: u64, count: u64| {
        let mut bytes = Vec::new();
        output.seek(SeekFrom::Start(start))?;
        output.by_ref().take(count).read_to_end(&mut bytes)?;
        let plain = anstream::adapter::strip_bytes(&bytes).into_vec();
        io::Result::Ok(
            bstr::ByteSlice::lines(&plain[..])
                .map(|line| printable(line, usize::MAX) + "\n")
                .collect::<String>(),
        )
    };
    if length <= HEAD_BYTES + TAIL_BYTES {
        return piece(0, length);
    }
    Ok(format!(
        "{}[{} bytes left out]\n{}",
        piece(0, HEAD_BYTES)?,
        length - HEAD_BYTES - TAIL_BYTES,
        piece(length - TAIL_BYTES, TAIL_BYTES)?
    ))
}
