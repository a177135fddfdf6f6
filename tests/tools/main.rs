//! The built-in answers, run as an agent runs them.

mod compile;
mod declarations;
mod libraries;
mod outline;
mod project;
mod read_rule;
mod search;
mod show;
mod symbols;
