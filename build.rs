//! Links the binary statically on native Linux builds, which saves the hook nearly half its time.
//!
//! `.cargo/config.toml` does not reach `cargo install`, and `+crt-static` there breaks proc-macros.
//! So linker scripts stand in for the shared libraries that std asks for, and name the static ones.
//! Set `AOWLCODE_DYNAMIC=1` to link in the usual way.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const STAND_INS: [&str; 7] = ["c", "gcc_s", "m", "dl", "rt", "util", "pthread"];
const ARCHIVES: &str = "GROUP(-l:libc.a -l:libm.a -l:libgcc_eh.a -l:libgcc.a)";
/// So that the kernel can map the code in 2 MB pages: see `src/hook/pages.rs`.
const ALIGNMENT: &str = "-Wl,-z,max-page-size=0x200000,-z,separate-code";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=AOWLCODE_DYNAMIC");
    let variable = |name| env::var(name).unwrap_or_default();
    let is_native_linux =
        variable("TARGET") == variable("HOST") && variable("TARGET").ends_with("-linux-gnu");
    let is_taken_care_of = variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static")
        || !variable("CARGO_CFG_SANITIZE").is_empty();
    if !is_native_linux || is_taken_care_of || !matches!(&*variable("AOWLCODE_DYNAMIC"), "" | "0") {
        return Ok(());
    }
    let folder = PathBuf::from(variable("OUT_DIR"));
    for library in STAND_INS {
        fs::write(folder.join(format!("lib{library}.so")), ARCHIVES)?;
    }
    let arguments = [&format!("-L{}", folder.display()), "-static", "-no-pie", ALIGNMENT].map(String::from);
    if probe_runs(&folder, &arguments)? {
        arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
    } else {
        println!("cargo::warning=no static C library was found, so the hook will start more slowly");
    }
    Ok(())
}

/// Whether a program that is linked this way builds and runs here.
fn probe_runs(folder: &Path, arguments: &[String]) -> io::Result<bool> {
    let (source, probe) = (folder.join("probe.rs"), folder.join("probe"));
    let main = "fn main() { std::thread::spawn(|| std::env::args().count()).join().unwrap(); }";
    fs::write(&source, main)?;
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
    rustc.args(
        env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default().split('\x1f').filter(|flag| !flag.is_empty()),
    );
    rustc.arg("--edition=2024").args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc
        .args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")))
        .arg(&source)
        .arg("-o")
        .arg(&probe);
    let succeeds = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    Ok(succeeds(&mut rustc) && succeeds(&mut Command::new(probe)))
}
