//! The hook and its commands, run as a host and a user run them.

mod cases;
mod support;
