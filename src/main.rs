//! The entry point. On Unix it is C's `main`: Rust's own start-up reads `/proc` and maps a signal
//! stack, which the hook would pay for on every tool call.

#![cfg_attr(unix, no_main)]

use std::ffi::OsStr;
use std::io::{ErrorKind, Write};

use aowlcode_mode::{cli, environment, hook};

fn start<'a>(arguments: impl Iterator<Item = &'a OsStr> + Clone) -> u8 {
    let mut words = arguments.clone();
    environment::remember_executable(words.next().unwrap_or_default());
    let mut words = words.map(|word| word.to_str().unwrap_or(""));
    let is_hook = words.next().is_some_and(|first| first.eq_ignore_ascii_case("hook"));
    if is_hook && !words.clone().any(|word| matches!(word, "-h" | "--help")) {
        hook::run(words);
    }
    // SAFETY: this is the call that Rust's own start-up makes, so that a closed pipe is an error and no
    // signal.
    #[cfg(unix)]
    unsafe {
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
    }
    let status = cli::run(match is_hook {
        // clap gets no other word of the hook's, since its usage error would read as a denial.
        true => arguments.take(2).chain([OsStr::new("--help")]).map(OsStr::to_owned).collect(),
        false => arguments.map(OsStr::to_owned).collect(),
    });
    match std::io::stdout().flush() {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => 2,
        _ => status,
    }
}

// SAFETY: with `no_main`, nothing else defines this symbol.
#[cfg(unix)]
#[unsafe(no_mangle)]
extern "C" fn main(count: libc::c_int, pointers: *const *const libc::c_char) -> libc::c_int {
    // SAFETY: the C runtime passes `count` strings that end in NUL and live as long as the process.
    let argument = |index| unsafe { std::ffi::CStr::from_ptr(*pointers.add(index)) }.to_bytes();
    start((0..count as usize).map(argument).map(std::os::unix::ffi::OsStrExt::from_bytes)).into()
}

#[cfg(not(unix))]
fn main() -> std::process::ExitCode {
    let arguments: Vec<_> = std::env::args_os().collect();
    start(arguments.iter().map(|argument| argument.as_os_str())).into()
}
