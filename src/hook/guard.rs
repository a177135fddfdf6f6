//! The hook's exit is always 0. A panic, a crash in C, a closed pipe or runaway CPU time ends the
//! process at once, in silence or with the reply that was set aside for that case.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

pub use platform::{exit, input};

static LAST_WORDS: OnceLock<String> = OnceLock::new();
static HAS_SPOKEN: AtomicBool = AtomicBool::new(false);

pub fn install() {
    std::panic::set_hook(Box::new(|_| give_up()));
    platform::catch_signals();
}

/// Sets aside the reply to print if the hook fails from here on.
pub fn if_it_fails(reply: String) {
    let _ = LAST_WORDS.set(reply);
}

/// Prints the hook's reply, which may be empty. Whatever fails afterwards cannot change it.
pub fn finish(reply: &str) {
    if !HAS_SPOKEN.swap(true, Ordering::SeqCst) && !reply.is_empty() {
        platform::print(reply.as_bytes());
    }
}

/// It runs in a signal handler, so it neither locks nor allocates.
fn give_up() -> ! {
    finish(LAST_WORDS.get().map_or("", String::as_str));
    platform::exit()
}

#[cfg(unix)]
mod platform {
    use std::fs::File;
    use std::io::{Read, Write};
    use std::mem::{self, ManuallyDrop, MaybeUninit};
    use std::os::fd::FromRawFd;
    use std::ptr;

    /// Counted limits bound the work long before this. It is CPU time, so a busy machine cannot change
    /// a verdict.
    const CPU_SECONDS: libc::time_t = if cfg!(debug_assertions) { 20 } else { 2 };
    const SIGNALS: [libc::c_int; 9] = [
        libc::SIGSEGV,
        libc::SIGBUS,
        libc::SIGILL,
        libc::SIGFPE,
        libc::SIGABRT,
        libc::SIGPIPE,
        libc::SIGPROF,
        libc::SIGXCPU,
        libc::SIGXFSZ,
    ];
    const STACK_BYTES: usize = 64 * 1024;

    /// The handler needs a stack of its own to survive the overflow of the main one.
    static mut STACK: MaybeUninit<[u8; STACK_BYTES]> = MaybeUninit::uninit();

    extern "C" fn on_signal(_: libc::c_int) {
        super::give_up()
    }

    pub fn catch_signals() {
        // SAFETY: std has no interface to signals or timers. The structures are plain C data for which
        // zero is valid, only the kernel uses `STACK`, and the handler calls only `write` and `_exit`.
        unsafe {
            let stack = libc::stack_t { ss_sp: (&raw mut STACK).cast(), ss_flags: 0, ss_size: STACK_BYTES };
            libc::sigaltstack(&stack, ptr::null_mut());
            let mut action: libc::sigaction = mem::zeroed();
            action.sa_sigaction = on_signal as extern "C" fn(libc::c_int) as usize;
            action.sa_flags = libc::SA_ONSTACK;
            for signal in SIGNALS {
                libc::sigaction(signal, &action, ptr::null_mut());
            }
            let mut timer: libc::itimerval = mem::zeroed();
            timer.it_value.tv_sec = CPU_SECONDS;
            libc::setitimer(libc::ITIMER_PROF, &timer, ptr::null_mut());
        }
    }

    /// std's handles take a lock, which a signal handler must not, and allocate a buffer.
    fn standard(descriptor: libc::c_int) -> File {
        // SAFETY: the hook reaches descriptors 0 and 1 only through this, once each.
        unsafe { File::from_raw_fd(descriptor) }
    }

    pub fn input() -> impl Read {
        &*Box::leak(Box::new(standard(libc::STDIN_FILENO)))
    }

    pub fn print(bytes: &[u8]) {
        let _ = ManuallyDrop::new(standard(libc::STDOUT_FILENO)).write_all(bytes);
    }

    pub fn exit() -> ! {
        // SAFETY: `_exit` runs no exit handlers, so it is safe in a signal handler.
        unsafe { libc::_exit(0) }
    }
}

#[cfg(not(unix))]
mod platform {
    use std::io::Write;

    pub fn catch_signals() {}

    pub fn input() -> impl std::io::Read {
        std::io::stdin()
    }

    pub fn print(bytes: &[u8]) {
        let mut out = std::io::stdout();
        let _ = out.write_all(bytes).and_then(|()| out.flush());
    }

    pub fn exit() -> ! {
        std::process::exit(0)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::Command;

    use super::*;

    fn overflow(depth: usize) -> usize {
        if std::hint::black_box(depth) == usize::MAX {
            0
        } else {
            overflow(depth + 1) + std::hint::black_box([depth; 64])[0]
        }
    }

    /// The test runs itself again as a child, which fails in the way that the variable names.
    #[test]
    fn a_failure_prints_the_reply_that_was_set_aside() {
        const VARIABLE: &str = "GUARD_TEST_FAILURE";
        if let Ok(failure) = std::env::var(VARIABLE) {
            install();
            if_it_fails("last words".into());
            match failure.as_str() {
                "panic" => panic!("on purpose"),
                "abort" => std::process::abort(),
                _ => std::process::exit(overflow(0) as i32 + 1),
            }
        }
        for failure in ["panic", "abort", "overflow"] {
            let mut child = Command::new(std::env::current_exe().unwrap());
            let output = child
                .arg("a_failure_prints_the_reply_that_was_set_aside")
                .env(VARIABLE, failure)
                .output()
                .unwrap();
            assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{failure}");
            assert!(output.stdout.ends_with(b"last words"), "{failure}");
        }
    }
}
