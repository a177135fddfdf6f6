//! Runs a Nim or Nimony compiler, and nothing else.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::diagnostics::Diagnostics;
use super::page::{Answer, Cap};
use crate::terminal::printable_path;

const COMPILERS: [&str; 4] = ["nim", "nimony", "nifc", "hexer"];
/// Of a longer line, only the start is kept in memory.
const LONGEST_LINE: u64 = 8192;

pub fn compile(command: &[OsString], cap: Cap) -> Result<Answer> {
    let (program, arguments) = command.split_first().context("no command was given")?;
    let program = Path::new(program);
    let base_name = program.file_name().unwrap_or_default().to_string_lossy();
    let compiler = base_name.strip_suffix(std::env::consts::EXE_SUFFIX).unwrap_or(&base_name);
    if !COMPILERS.contains(&compiler) {
        bail!("compile runs only {}, not {}", COMPILERS.join(", "), printable_path(program));
    }
    // One pipe for both streams keeps diagnostics and the program's output in order.
    let (output, input) = io::pipe()?;
    let mut child = Command::new(program)
        .args(arguments)
        .stdout(input.try_clone()?)
        .stderr(input)
        .spawn()
        .with_context(|| format!("cannot run {}", printable_path(program)))?;
    let runs_program =
        arguments.iter().any(|argument| ["-r", "--run", "r", "e"].iter().any(|run| argument == *run));
    let mut diagnostics = Diagnostics::new(cap, compiler == "nim" && runs_program);
    let (mut output, mut line) = (BufReader::new(output), Vec::new());
    while output.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? > 0 {
        if !line.ends_with(b"\n") {
            output.skip_until(b'\n')?;
        }
        diagnostics.add(&line);
        line.clear();
    }
    Ok(diagnostics.finish(child.wait()?))
}
