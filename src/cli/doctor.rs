//! `doctor`.

use anstyle::AnsiColor;
use anyhow::Result;

use super::Status;
use super::install::{row, title_line};
use crate::host::Host;
use crate::setup::Machine;
use crate::setup::doctor::{self, Finding};

#[derive(clap::Args)]
#[command(after_help = "\
Exits 1 on a fault. A warning leaves the status at 0.

Examples:
  aowlcode-mode doctor                 every agent found on this machine
  aowlcode-mode doctor --host codex    one agent")]
pub struct Arguments {
    /// The agent; may be repeated [default: each one found]
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    host: Vec<Host>,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let mut has_fault = false;
    for (title, findings) in doctor::examine(&Machine::find()?, &arguments.host) {
        anstream::print!("{}", title_line(title));
        for finding in findings {
            has_fault |= matches!(finding, Finding::Fault { .. });
            let (label, colour, text) = match finding {
                Finding::Fine(what) => ("ok", AnsiColor::Green, what),
                Finding::Warning { what, fix } => {
                    ("warning", AnsiColor::Yellow, format!("{what}\nfix: {fix}"))
                }
                Finding::Fault { what, fix } => ("fault", AnsiColor::Red, format!("{what}\nfix: {fix}")),
            };
            anstream::print!("{}", row(label, colour.on_default(), &text));
        }
    }
    Ok(has_fault.into())
}
