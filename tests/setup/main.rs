//! `install`, `uninstall`, `doctor` and `completions`, run as a user would, in a throwaway home.
#![cfg(unix)]

mod doctor;
mod install;
mod machine;
mod modules;
mod packaged;
mod rough_ground;
mod round_trip;
mod status_line;
mod toolset;
mod uninstall;
