//! A hook that keeps coding agents from emptying their context, and holds them to read-only modes.

pub mod call;
pub mod cli;
pub mod environment;
pub mod host;
pub mod language;
pub mod store;
pub mod tools;

/// The binary's name. A shell command that contains it opens the lock.
pub const NAME: &str = "aowlcode-mode";
