//! The built-in answers, run as an agent runs them.

mod compile;
mod damage;
mod declarations;
mod languages;
mod libraries;
mod lookup;
mod outline;
mod project;
mod read_rule;
mod search;
mod show;
mod symbols;
