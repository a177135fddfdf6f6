//! The command line: one file per subcommand. `hook` is dispatched before this, in `main`.

mod compile;
mod outline;
mod search;
mod show;
mod symbols;

use std::ffi::OsString;

use clap::{Parser, Subcommand};

use crate::NAME;

/// A subcommand's exit status.
pub type Status = u8;

#[derive(Parser)]
#[command(name = NAME, version, about)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    // lock and modes

    // built-in answers
    /// Search text, grouped by file and capped; or file names with --files
    Search(search::Arguments),
    /// Say where a name is declared, and with --uses where it is used
    Symbols(symbols::Arguments),
    /// List a file's declarations with their line ranges
    Outline(outline::Arguments),
    /// Print one declaration's body, or a window of a file
    Show(show::Arguments),
    /// Run a Nim or Nimony compiler command and print its diagnostics without the noise
    Compile(compile::Arguments),
    // set-up

    // reports
}

pub fn run(arguments: Vec<OsString>) -> Status {
    let outcome: anyhow::Result<Status> = match Cli::parse_from(arguments).command {
        None => Ok(0),
        // lock and modes

        // built-in answers
        Some(Command::Search(arguments)) => search::run(&arguments),
        Some(Command::Symbols(arguments)) => symbols::run(&arguments),
        Some(Command::Outline(arguments)) => outline::run(&arguments),
        Some(Command::Show(arguments)) => show::run(&arguments),
        Some(Command::Compile(arguments)) => compile::run(&arguments),
        // set-up

        // reports
    };
    outcome.unwrap_or_else(|error| {
        anstream::eprintln!("{NAME}: {error:#}");
        2
    })
}
