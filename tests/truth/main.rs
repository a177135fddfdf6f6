//! The judge against ground truth: what Bash runs, what changes on disk, and what shfmt parses.
//!
//! Only generated commands are run. `TRUTH_CASES` sets how many, and `TRUTH_SEED` which.
#![cfg(unix)]

mod against_bash;
mod against_disk;
mod against_shfmt;
mod grammar;
#[allow(dead_code)]
#[path = "../hook/support.rs"]
mod support;
