//! A hook that keeps coding agents from emptying their context, and holds them to read-only modes.

pub mod advice;
pub mod answer;
pub mod call;
pub mod child;
pub mod cli;
pub mod config;
pub mod context;
pub mod disk;
pub mod effects;
pub mod environment;
pub mod hook;
pub mod host;
pub mod judge;
pub mod language;
pub mod policy;
pub mod problem;
pub mod project;
pub mod report;
pub mod setup;
pub mod shell;
pub mod status;
pub mod steer;
pub mod store;
pub mod syntax;
pub mod terminal;
pub mod tools;
pub mod wildcard;

/// The binary's name. A shell command that contains it opens the lock.
pub const NAME: &str = "aowlcode-mode";
