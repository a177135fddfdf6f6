//! Runs the user's `verify` command, and trims what it printed.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::terminal::printable;

/// Hosts are told to wait ten minutes for the Stop hook.
const LONGEST_RUN: Duration = Duration::from_secs(570);
/// Compilers put the cause first and test runners put it last, so both ends are kept.
const HEAD_BYTES: u64 = 1_000;
const TAIL_BYTES: u64 = 2_000;

/// Runs the command in each root, and says what went wrong in the first where it fails.
pub fn first_failure(command: &str, roots: &[String]) -> Option<String> {
    let start = Instant::now();
    roots.iter().find_map(|root| {
        let outcome = run(command, Path::new(root), LONGEST_RUN.saturating_sub(start.elapsed()));
        let failure = outcome.unwrap_or_else(|error| Some(format!("It could not be run: {error}")))?;
        Some(if roots.len() > 1 { format!("In {root}:\n{failure}") } else { failure })
    })
}

fn run(command: &str, project: &Path, patience: Duration) -> io::Result<Option<String>> {
    // A file, unlike a pipe, cannot be held open by something that the command left running.
    let mut output = tempfile::tempfile()?;
    let mut shell = Command::new(if cfg!(windows) { "cmd" } else { "/bin/sh" });
    #[cfg(unix)]
    shell.args(["-c", command]);
    // `cmd` does not undo the usual escaping of quotes.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(&mut shell, format!("/S /C \"{command}\""));
    shell.current_dir(project).stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output.try_clone()?);
    let ending = match crate::child::run_within(&mut shell, patience)? {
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
