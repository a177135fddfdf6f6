//! `completions`.

use std::io::{self, Write};

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Status};
use crate::NAME;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  aowlcode-mode completions bash > ~/.local/share/bash-completion/completions/aowlcode-mode
  aowlcode-mode completions zsh > ~/.zfunc/_aowlcode-mode
  aowlcode-mode completions fish > ~/.config/fish/completions/aowlcode-mode.fish")]
pub struct Arguments {
    /// The shell to complete in
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), NAME, &mut script);
    match io::stdout().write_all(&script) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(0),
    }
}
