//! The command line: one file per subcommand. `hook` is dispatched before this, in `main`.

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

    // set-up

    // reports
}

pub fn run(arguments: Vec<OsString>) -> Status {
    let outcome: anyhow::Result<Status> = match Cli::parse_from(arguments).command {
        None => Ok(0),
        // lock and modes

        // built-in answers

        // set-up

        // reports
    };
    outcome.unwrap_or_else(|error| {
        anstream::eprintln!("{NAME}: {error:#}");
        2
    })
}
