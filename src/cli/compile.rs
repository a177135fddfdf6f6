//! `compile`: a Nim or Nimony compiler's diagnostics, without the noise.

use std::ffi::OsString;

use super::Status;
use crate::tools::compile::compile;
use crate::tools::page::Cap;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    cap: Cap,
    /// nim, nimony, nifc or hexer, and its arguments
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<OsString>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    compile(&arguments.command, arguments.cap)?.print()
}
