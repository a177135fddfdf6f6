//! What is wrong with the set-up, in words for the user.

use std::fmt;

/// A mistake in a config file, a variable or the stored state.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// A file, with its line if there is one, or a variable's name.
    pub place: String,
    pub cause: String,
}

impl Problem {
    pub fn new(place: impl fmt::Display, cause: impl Into<String>) -> Self {
        Self { place: place.to_string(), cause: cause.into() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.place, self.cause)
    }
}
