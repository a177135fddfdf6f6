//! What a call does. Shell text is followed as the shell would run it, with whatever values are known.

pub mod braces;
mod environment;
mod expand;
mod listings;
pub mod options;
pub mod pattern;
mod programs;
mod redirect;
mod run;
mod scope;
mod simple;
mod streams;
mod tool_call;
mod traps;
mod variables;
mod walk;
mod whereabouts;
mod zsh;

pub use tool_call::segments;

/// A program from the config that runs its arguments as a command.
#[derive(Clone, Debug, PartialEq)]
pub struct Wrapper {
    /// The words before the command, such as `["poetry", "run"]`.
    pub words: Vec<String>,
    /// A project's wrapper could be anything, so it cannot vouch for itself in a work mode.
    pub is_trusted: bool,
}
