//! `outline`: declarations with their line ranges.

use std::path::PathBuf;

use super::{Status, scope};
use crate::tools::outline::outline;
use crate::tools::page::Paging;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, folders or globs [default: the current folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Give the signatures of exported declarations
    #[arg(long)]
    public: bool,
    #[command(flatten)]
    paging: Paging,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    outline(&scope()?, &arguments.paths, arguments.public, arguments.paging)?.print()
}
