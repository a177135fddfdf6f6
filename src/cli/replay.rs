//! `replay`: what the hook would have done to past sessions. It runs nothing and records nothing.

use std::fs::File;
use std::path::PathBuf;

use anyhow::Context as _;
use chrono::{DateTime, Utc};
use indicatif::{ProgressBar, ProgressStyle};

use super::{Status, print_json};
use crate::context::Context;
use crate::policy::Mode;
use crate::policy::lock::Level;
use crate::report::replay::Replay;
use crate::report::since;
use crate::report::transcript::find::Found;
use crate::store::session::Session;
use crate::terminal::printable;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  aowlcode-mode replay                          this project's Claude Code and Codex sessions
  aowlcode-mode replay --since 7d --mode strict
  aowlcode-mode replay ~/.claude/projects --json")]
pub struct Arguments {
    /// Transcripts, or folders of them [default: this project's]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Judge under this lock level or work mode; give it twice for both [default: guided, build]
    #[arg(long, value_name = "NAME")]
    mode: Vec<String>,
    #[arg(long, value_name = "WHEN", value_parser = since::parse, help = since::HELP)]
    since: Option<DateTime<Utc>>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let mut context = Context::of_command(None);
    // The report must not depend on the session that asks for it.
    context.id = None;
    context.adopt(Session::default());
    let chosen = arguments.mode.iter().map(String::as_str);
    [Level::Guided.name(), Mode::DEFAULT]
        .into_iter()
        .chain(chosen)
        .try_for_each(|name| context.suppose(name))?;
    let found = if arguments.paths.is_empty() {
        let home =
            context.folders.home.as_deref().context("HOME is not set; name the transcripts to replay")?;
        Found::of_project(&context.scene.project, home)
    } else {
        Found::at(&arguments.paths)?
    };

    let mut problems: Vec<String> = context.settings.problems().iter().map(ToString::to_string).collect();
    problems.extend_from_slice(&found.problems);
    if found.files.is_empty() {
        let places: Vec<_> = found.places.iter().map(|place| place.display().to_string()).collect();
        let whose =
            if arguments.paths.is_empty() { format!(" of {}", context.scene.project) } else { String::new() };
        problems.push(format!("found no transcripts{whose} in {}", places.join(" or ")));
    }
    // It draws on standard error, and only if that is a terminal.
    let progress = ProgressBar::new(found.bytes)
        .with_style(ProgressStyle::with_template("{bar:30} {decimal_bytes} of {decimal_total_bytes}")?);
    let mut replay = Replay::new(context.judge(), arguments.since);
    for path in &found.files {
        if let Err(error) = File::open(path).and_then(|file| replay.read(progress.wrap_read(file))) {
            problems.push(format!("cannot read {}: {error}", path.display()));
        }
    }
    progress.finish_and_clear();

    let mut report = replay.finish();
    report.problems = problems.iter().map(|problem| printable(problem.as_bytes(), usize::MAX)).collect();
    if arguments.json {
        return print_json(&report);
    }
    anstream::print!("{}", report.text());
    Ok(0)
}
