//! The hook and its commands, run as a host and a user run them.
#![cfg(unix)]

mod advice;
mod cases;
mod config;
mod fail_open;
mod hostile;
mod hosts;
mod instructions;
mod ledger;
mod lock;
mod permissions;
mod read_only;
mod state;
mod support;
mod work_modes;
mod workflow;
