//! Links the binary statically on native Linux builds, which saves the hook nearly half its time.
//!
//! `.cargo/config.toml` does not reach `cargo install`, and `+crt-static` there breaks proc-macros.
//! So linker scripts stand in for the shared libraries that std asks for, and name the static ones.
//! The functions that the hook runs are also placed together, so that it faults in fewer pages.
//! Set `AOWLCODE_DYNAMIC=1` to link in the usual way.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const STAND_INS: [&str; 7] = ["c", "gcc_s", "m", "dl", "rt", "util", "pthread"];
const ARCHIVES: &str = "GROUP(-l:libc.a -l:libm.a -l:libgcc_eh.a -l:libgcc.a)";
/// Written by `benches/hot_functions.py`. A stale list only costs a little time.
const HOT_FUNCTIONS: &str = include_str!("src/hook/hot-functions.txt");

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
    let layout = folder.join("layout.ld");
    fs::write(&layout, layout_script())?;
    let linking = [format!("-L{}", folder.display()), "-static".into(), "-no-pie".into()];
    // Without RELRO there is one mapping fewer to make and protect, which is 3% of the hook's time.
    let tuning = [format!("-T{}", layout.display()), "-Wl,-z,norelro,--wrap=_dl_get_origin".into()];
    let tuned = [&linking[..], &tuning].concat();
    for arguments in [&tuned[..], &linking] {
        if probe_runs(&folder, arguments)? {
            arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
            return Ok(());
        }
    }
    println!("cargo::warning=no static C library was found, so the hook will start more slowly");
    Ok(())
}

/// The kernel maps 64 KB around each fault, and each such window costs the hook about 1% of its time.
fn layout_script() -> String {
    let mut code = String::from("*crt*.o(.text) *(.iplt)\n");
    let mut constants = String::from("*.rcgu.o(.rodata.cst* .rodata..Lswitch*)\n");
    for name in HOT_FUNCTIONS.lines() {
        if name.ends_with(".o") {
            code += &format!("*.a:{name}(.text .text.*)\n");
            constants += &format!("*.a:{name}(.rodata .rodata.*)\n");
        } else {
            code += &format!("*(.text.{name} .text.unlikely.{name})\n");
            constants += &format!("*(.rodata.{name})\n");
        }
    }
    // Rust's nameless constants cannot be picked out, so the large named ones are moved away from them.
    let cold = "*.a:*(.rodata .rodata.*) *.rlib:*(.rodata .rodata.*) \
                *(.rodata._ZN11encoding_rs* .rodata._ZN*regex* .rodata._ZN*clap*)";
    format!(
        "SECTIONS {{ .text.hook : {{ {code} }} }} INSERT AFTER .init;\n\
         SECTIONS {{ .rodata.hook : {{ {constants} *.rcgu.o(.rodata.str*) }} }} INSERT BEFORE .rodata;\n\
         SECTIONS {{ .rodata.cold : {{ {cold} }} .eh_frame_hdr : {{ *(.eh_frame_hdr) }} }} INSERT AFTER .eh_frame;\n"
    )
}

/// Whether a program that is linked this way builds and runs here.
fn probe_runs(folder: &Path, arguments: &[String]) -> io::Result<bool> {
    let (source, probe) = (folder.join("probe.rs"), folder.join("probe"));
    let main = "fn main() { std::thread::spawn(|| std::env::args().count()).join().unwrap(); }";
    fs::write(&source, [include_str!("src/no_libraries.rs"), main].concat())?;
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
