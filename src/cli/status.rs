//! `status`, and the four commands that set the lock.

use anstyle::{AnsiColor, Style};

use super::{Status, print_json};
use crate::context::Context;
use crate::policy::lock::Level;
use crate::terminal::printable;
use crate::{status, steer};

#[derive(clap::Args)]
pub struct Arguments {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print one word or two, for a status line
    #[arg(long, conflicts_with = "json")]
    short: bool,
    /// The session whose work mode to show [default: the one that this shell belongs to]
    #[arg(long, value_name = "ID")]
    session: Option<String>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let context = Context::of_command(arguments.session.as_deref());
    if arguments.json {
        return print_json(&status::Status::of(&context));
    }
    if arguments.short {
        anstream::println!("{}", status::short(&context));
    } else {
        status::lines(&context).iter().for_each(|(label, text)| print_line(label, text));
    }
    Ok(0)
}

/// `None` forgets the stored level.
pub fn set_lock(level: Option<Level>) -> anyhow::Result<Status> {
    let mut context = Context::of_command(None);
    steer::set_lock(&mut context, level)?;
    print_line("lock", &status::lock_line(&context.lock));
    context.lock.problems.iter().for_each(|problem| print_line("problem", &problem.to_string()));
    Ok(0)
}

pub fn print_line(label: &str, text: &str) {
    let style = if label == "problem" { AnsiColor::Yellow.on_default().bold() } else { Style::new().bold() };
    anstream::println!("{style}{label:<12}{style:#} {}", printable(text.as_bytes(), usize::MAX));
}
