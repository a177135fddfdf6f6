//! `stats`: what the ledger holds.

use anyhow::Context as _;
use chrono::{DateTime, Utc};

use super::{Status, print_json};
use crate::context::Context;
use crate::report::since;
use crate::report::stats::Stats;
use crate::store::failures::Failures;
use crate::store::ledger::{self, Ledger};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  aowlcode-mode stats
  aowlcode-mode stats --project --since 7d
  aowlcode-mode stats --reset")]
pub struct Arguments {
    #[arg(long, value_name = "WHEN", value_parser = since::parse, help = since::HELP)]
    since: Option<DateTime<Utc>>,
    /// Only this project
    #[arg(long)]
    project: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Clear the whole ledger and the count of the hook's failures, and say what the ledger held
    #[arg(long, conflicts_with_all = ["since", "project"])]
    reset: bool,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let context = Context::of_command(None);
    let state = context.state_folder()?;
    let cannot = |verb: &str| format!("cannot {verb} the ledger in {}", state.display());
    let ledger = Ledger::read(state).with_context(|| cannot("read"))?;
    let stats =
        Stats::of(&ledger.rows(), arguments.since, arguments.project.then_some(&context.scene.project));
    if arguments.reset {
        ledger::reset(state).and_then(|()| Failures::clear(state)).with_context(|| cannot("clear"))?;
    }
    if arguments.json {
        return print_json(&stats);
    }
    if arguments.reset {
        anstream::println!("Cleared {}.", stats.summary());
    } else {
        anstream::print!("{}", stats.text());
    }
    Ok(0)
}
