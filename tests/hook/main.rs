//! The hook and its commands, run as a host and a user run them.
#![cfg(unix)]

mod advice;
mod allow;
mod cases;
mod checkout;
mod config;
mod damage;
mod damage_seeded;
mod fail_open;
mod hostile;
mod hosts;
mod instructions;
mod known_writers;
mod ledger;
mod lock;
mod mode_cases;
mod modules;
mod permissions;
mod plugin;
mod protected_paths;
mod read_only;
mod sessions;
mod state;
mod support;
mod tools;
mod verify;
mod work_modes;
mod work_rules;
mod workflow;
