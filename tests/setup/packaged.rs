//! The two ways that users install the binary, which see none of the checkout's own cargo settings.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;

use crate::machine::*;

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");
const PAYLOAD: &str = r#"{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"Bash","tool_input":{"command":"grep -rn x src"}}"#;

fn run_in(folder: &Path, program: &str, arguments: &[&str]) -> String {
    // A build folder of its own, as the running `cargo test` may hold the usual one.
    let builds = Path::new(env!("CARGO_TARGET_TMPDIR")).join("packaged");
    printed(Command::new(program).args(arguments).current_dir(folder).env("CARGO_TARGET_DIR", builds), true)
}

fn install(outside: &Path, source: &[&str]) -> PathBuf {
    run_in(outside, env!("CARGO"), &[&["install", "--locked", "--force", "--root", "root"], source].concat());
    outside.join("root/bin/aowlcode-mode")
}

/// The instructions that `binary` takes to deny a grep, start-up included.
fn instructions_to_deny(binary: &Path) -> f64 {
    let machine = Machine::new();
    let mut valgrind = machine.program(Path::new("/usr/bin/valgrind"));
    valgrind.args(["--tool=callgrind", "--callgrind-out-file=counts"]).arg(binary).arg("hook");
    assert_has(&printed(valgrind.write_stdin(PAYLOAD), true), r#""permissionDecision":"deny""#);
    let counts = machine.read("app/counts");
    counts.lines().find_map(|line| line.strip_prefix("summary: ")).unwrap().parse().unwrap()
}

#[test]
#[ignore = "needs git, tar and valgrind, and makes two release builds"]
fn an_installed_binary_denies_as_cheaply_as_the_checkouts() {
    let scratch = tempfile::tempdir().unwrap();
    let outside = scratch.path();
    run_in(Path::new(CHECKOUT), env!("CARGO"), &["package", "--locked", "--allow-dirty", "--no-verify"]);
    let name = concat!(env!("CARGO_PKG_NAME"), "-", env!("CARGO_PKG_VERSION"));
    let archive = format!("{}/packaged/package/{name}.crate", env!("CARGO_TARGET_TMPDIR"));
    run_in(outside, "tar", &["-xzf", &archive]);
    run_in(outside, "git", &["clone", "--quiet", CHECKOUT, "clone"]);
    let url = format!("file://{}/clone", fs::canonicalize(outside).unwrap().display());

    let own = instructions_to_deny(Path::new(env!("CARGO_BIN_EXE_aowlcode-mode")));
    for source in [&["--path", name][..], &["--git", &url, env!("CARGO_PKG_NAME")]] {
        let installed = instructions_to_deny(&install(outside, source));
        println!("{source:?}: {installed} instructions; the checkout's build: {own}");
        assert!(installed < own * 1.05);
    }
}
