//! `symbols`: where a name is declared, and used.

use std::path::PathBuf;

use super::{Status, scope};
use crate::tools::page::Paging;
use crate::tools::symbols::symbols;

#[derive(clap::Args)]
pub struct Arguments {
    /// A name, or Owner.name
    name: String,
    /// Files, folders or globs [default: the current folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also list every line that has the name
    #[arg(long)]
    uses: bool,
    #[command(flatten)]
    paging: Paging,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    symbols(&scope()?, &arguments.name, &arguments.paths, arguments.uses, arguments.paging)?.print()
}
