//! `symbols`: where names are declared, and used.

use super::{Status, scope};
pub use crate::tools::symbols::Query as Arguments;
use crate::tools::symbols::symbols;

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    symbols(&scope()?, arguments)?.print()
}
