//! The command line: one file per subcommand. `hook` is dispatched before this, in `main`.

mod compile;
mod completions;
mod doctor;
mod explain;
mod install;
mod mode;
mod outline;
mod replay;
mod search;
mod show;
mod stats;
mod status;
mod symbols;
mod uninstall;

use std::ffi::OsString;
use std::io::Write;

use anyhow::Context as _;
use clap::{Parser, Subcommand};

use crate::NAME;
use crate::environment::Folders;
use crate::host::{Host, ReadRules};
use crate::policy::lock::Level;
use crate::project::{self, scene};
use crate::terminal::printable_lines;
use crate::tools::scope::Scope;

/// A subcommand's exit status.
pub type Status = u8;

#[derive(Parser)]
#[command(name = NAME, version, about, args_conflicts_with_subcommands = true)]
#[command(after_help = "Examples:
  aowlcode-mode install                       wire the hook into each agent on this machine
  aowlcode-mode                               show the lock, the work mode and the intercepts
  aowlcode-mode explain 'grep -rn foo src'    see what the hook would say
  aowlcode-mode off                           lift the lock for 12 hours
  aowlcode-mode replay                        see what it would have done to past sessions

Inside an agent, type /aowl-mode.")]
struct Cli {
    #[command(flatten)]
    status: status::Arguments,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Show the lock, the work mode, the intercepts and any mistake in the set-up (the default)
    Status(status::Arguments),
    /// Deny searches, dumps and walks of source, and raw compiler runs
    Guided,
    /// Deny the shell as well
    Strict,
    /// Lift the lock; work modes still hold
    Off,
    /// Forget the chosen level and go back to the baseline
    Default,
    /// List the work modes, or set one
    Mode(mode::Arguments),
    /// Show how a shell command would be judged, without running or recording it
    Explain(explain::Arguments),
    /// Judge one payload from standard input; agents run this, and it always exits 0
    Hook {
        /// The agent that sent the payload
        #[arg(long, default_value = "claude")]
        host: Host,
    },
    /// Search text, grouped by file and capped; or file names with --files
    Search(Box<search::Arguments>),
    /// Say where names are declared, and with --uses where they are used
    Symbols(symbols::Arguments),
    /// List a file's declarations with their line ranges, or map a folder
    Outline(outline::Arguments),
    /// Print declarations' bodies and windows of files
    Show(show::Arguments),
    /// Run a Nim or Nimony compiler command and print its diagnostics without the noise
    Compile(compile::Arguments),
    /// Wire the hook into your agents' settings
    Install(install::Arguments),
    /// Take the hook out of your agents' settings
    Uninstall(uninstall::Arguments),
    /// Check that the hook runs, and name the fix where it does not
    Doctor(doctor::Arguments),
    /// Print a completion script for your shell
    Completions(completions::Arguments),
    /// Show what the hook would have done to past sessions, from their transcripts
    Replay(replay::Arguments),
    /// Show the intercepts and escapes by day, kind, program and project
    Stats(stats::Arguments),
}

/// The printing macros panic when the disk is full. That is an error like any other.
fn guard_output() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let failure = panic.payload_as_str().and_then(|text| text.strip_prefix("failed printing to "));
        let Some(failure) = failure else { return usual(panic) };
        let _ = writeln!(std::io::stderr(), "{NAME}: cannot write to {failure}");
        std::process::exit(2)
    }));
    // The next file to be opened would take the place of a closed stream, and what is printed to it.
    #[cfg(unix)]
    while let Some(null) =
        std::fs::File::open("/dev/null").ok().filter(|null| std::os::fd::AsRawFd::as_raw_fd(null) <= 2)
    {
        std::mem::forget(null);
    }
}

pub fn run(mut arguments: Vec<OsString>) -> Status {
    guard_output();
    if let Some(subcommand) = arguments.get_mut(1).filter(|word| !word.as_encoded_bytes().starts_with(b"-")) {
        subcommand.make_ascii_lowercase();
    }
    let cli = Cli::parse_from(arguments);
    let outcome: anyhow::Result<Status> = match cli.command {
        None => status::run(&cli.status),
        Some(Command::Status(arguments)) => status::run(&arguments),
        Some(Command::Guided) => status::set_lock(Some(Level::Guided)),
        Some(Command::Strict) => status::set_lock(Some(Level::Strict)),
        Some(Command::Off) => status::set_lock(Some(Level::Off)),
        Some(Command::Default) => status::set_lock(None),
        Some(Command::Mode(arguments)) => mode::run(&arguments),
        Some(Command::Explain(arguments)) => explain::run(&arguments),
        Some(Command::Hook { .. }) => unreachable!("`main` runs the hook before clap"),
        Some(Command::Search(arguments)) => search::run(&arguments),
        Some(Command::Symbols(arguments)) => symbols::run(&arguments),
        Some(Command::Outline(arguments)) => outline::run(&arguments),
        Some(Command::Show(arguments)) => show::run(&arguments),
        Some(Command::Compile(arguments)) => compile::run(&arguments),
        Some(Command::Install(arguments)) => install::run(&arguments),
        Some(Command::Uninstall(arguments)) => uninstall::run(&arguments),
        Some(Command::Doctor(arguments)) => doctor::run(&arguments),
        Some(Command::Completions(arguments)) => completions::run(&arguments),
        Some(Command::Replay(arguments)) => replay::run(&arguments),
        Some(Command::Stats(arguments)) => stats::run(&arguments),
    };
    outcome.unwrap_or_else(|error| {
        anstream::eprint!("{}", printable_lines(&format!("{NAME}: {error:#}")));
        2
    })
}

/// Where a built-in answer looks.
fn scope() -> anyhow::Result<Scope> {
    let cwd = std::env::current_dir().context("cannot find the current folder")?;
    let folders = Folders::find();
    let project = project::of_reader(&cwd, &folders);
    let scene =
        scene(Some(&cwd.to_string_lossy()), Some(&project.to_string_lossy()), folders.home.as_deref());
    Ok(Scope::new(&cwd, &project).under(ReadRules::load(None, &scene)?))
}

fn print_json(value: &impl serde::Serialize) -> anyhow::Result<Status> {
    anstream::println!("{}", serde_json::to_string_pretty(value)?);
    Ok(0)
}
