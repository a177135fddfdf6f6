//! `show`: a declaration's body, or a window of a file.

use std::path::PathBuf;

use super::{Status, scope};
use crate::tools::page::Paging;
use crate::tools::show::show;

#[derive(clap::Args)]
pub struct Arguments {
    /// NAME, Owner.name, FILE, FILE:A, FILE:A- or FILE:A-B
    target: String,
    /// Files, folders or globs [default: the current folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    paging: Paging,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    show(&scope()?, &arguments.target, &arguments.paths, arguments.paging)?.print()
}
