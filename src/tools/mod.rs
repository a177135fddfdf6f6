//! The built-in answers: what an agent runs instead of `grep`, `find`, `cat` and a noisy compiler.

mod candidates;
pub mod compile;
pub mod declarations;
mod diagnostics;
pub mod file_names;
pub mod finder;
mod in_order;
mod lines;
mod listing;
mod lookup;
pub mod map;
mod name;
mod operands;
pub mod outline;
pub mod page;
pub mod scope;
pub mod search;
mod search_pattern;
pub mod show;
pub mod symbols;
pub mod traversal;
mod uses;
pub mod walk;
