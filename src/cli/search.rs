//! `search`: text search, or file names with `--files`.

use clap::Parser;

use super::{Status, scope};
use crate::NAME;
use crate::tools::file_names::search_names;
use crate::tools::search::{Query, search};

#[derive(clap::Args)]
#[command(args_override_self = true, disable_help_flag = true)]
pub struct Arguments {
    /// Match the pattern against paths, and list them
    #[arg(long)]
    files: bool,
    #[command(flatten)]
    query: Query,
    /// Flags typed from habit, for what a search does anyway.
    #[arg(short = 'n', short_aliases = ['r', 'R', 'H', 'I', 's'], long = "line-number", aliases = ["recursive", "no-heading", "with-filename", "hidden"], hide = true)]
    _habit: bool,
    #[arg(long = "color", require_equals = true, num_args = 0..=1, hide = true)]
    _color: Option<Option<String>>,
    /// With a pattern, `-h` is grep's flag, and the help would cost a turn.
    #[arg(short = 'h', long, hide = true)]
    no_filename: bool,
    /// Print help
    #[arg(long, action = clap::ArgAction::Help)]
    help: Option<bool>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    if arguments.no_filename && arguments.query.patterns_and_paths().0.is_empty() {
        super::Cli::parse_from([NAME, "search", "--help"]);
    }
    let tool = if arguments.files { search_names } else { search };
    tool(&scope()?, &arguments.query)?.print()
}
