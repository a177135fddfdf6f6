//! `install`, `uninstall`, `doctor` and `completions`, run as a user would, in a throwaway home.
#![cfg(unix)]

mod doctor;
mod install;
mod machine;
mod packaged;
mod round_trip;
mod toolset;
mod uninstall;
