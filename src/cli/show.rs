//! `show`: declarations' bodies, and windows of files.

use super::{Status, scope};
pub use crate::tools::show::Query as Arguments;
use crate::tools::show::show;

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    show(&scope()?, arguments)?.print()
}
