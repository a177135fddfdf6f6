//! The hook's exit is always 0. A panic, a crash in C, a closed pipe or runaway CPU time ends the
//! process at once, in silence or with the reply that was set aside for that case.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub use platform::{exit, input};

use crate::store::failures::{Failure, Log};
use crate::store::ledger::Entry;

const LONGEST_ANSWERING: Duration = Duration::from_secs(if cfg!(debug_assertions) { 8 } else { 2 });

static LAST_WORDS: OnceLock<String> = OnceLock::new();
/// Once answering has begun: the plain denial, and the row that counts it.
static UNANSWERED: OnceLock<(String, Option<Entry>)> = OnceLock::new();
static LOG: OnceLock<Log> = OnceLock::new();
static HAS_FAILED: AtomicBool = AtomicBool::new(false);
static HAS_SPOKEN: AtomicBool = AtomicBool::new(false);

pub fn install() {
    std::panic::set_hook(Box::new(|_| give_up(Some(Failure::Crash))));
    platform::catch_signals();
}

/// A failure from here on is counted.
pub fn count_failures_in(log: Log) {
    let _ = LOG.set(log);
}

/// Sets aside the reply to print if the hook fails from here on.
pub fn if_it_fails(reply: String) {
    let _ = LAST_WORDS.set(reply);
}

/// From here on a failure gives `denial`, and so does the clock: answering waits on the disk and uses
/// several threads, so CPU time is no measure of it.
pub fn while_answering(denial: String, record: Option<Entry>) {
    let _ = UNANSWERED.set((denial, record));
    let watch = || {
        std::thread::sleep(LONGEST_ANSWERING);
        if !HAS_SPOKEN.load(Ordering::SeqCst) {
            give_up(Some(Failure::TimeOut));
        }
    };
    if std::thread::Builder::new().spawn(watch).is_ok() {
        platform::limit_cpu_time(0);
    }
}

/// For the end of a turn, which the host gives minutes.
pub fn lift_time_limit() {
    platform::limit_cpu_time(0);
}

/// Prints the hook's reply, which may be empty. Whatever fails afterwards cannot change it.
pub fn finish(reply: &str) {
    if HAS_SPOKEN.swap(true, Ordering::SeqCst) {
        // Another thread is giving up, and ends the process once it has printed all of its reply.
        std::thread::sleep(LONGEST_ANSWERING);
    } else if !reply.is_empty() {
        platform::print(reply.as_bytes());
    }
}

/// It runs in a signal handler, so it neither locks nor allocates.
fn give_up(failure: Option<Failure>) -> ! {
    if HAS_SPOKEN.swap(true, Ordering::SeqCst) {
        // Another thread may be in the middle of its reply.
        std::thread::sleep(Duration::from_millis(if UNANSWERED.get().is_some() { 20 } else { 0 }));
    } else if let Some((denial, record)) = UNANSWERED.get() {
        platform::print(denial.as_bytes());
        let _ = record.as_ref().map(Entry::append);
    } else if let Some(reply) = LAST_WORDS.get() {
        platform::print(reply.as_bytes());
    }
    if let Some((failure, log)) = failure.zip(LOG.get())
        && !HAS_FAILED.swap(true, Ordering::SeqCst)
    {
        let _ = log.note(failure);
    }
    platform::exit()
}

#[cfg(unix)]
mod platform {
    use std::fs::File;
    use std::io::{Read, Write};
    use std::mem::{self, ManuallyDrop, MaybeUninit};
    use std::os::fd::FromRawFd;
    use std::ptr;

    use super::Failure;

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

    extern "C" fn on_signal(signal: libc::c_int) {
        super::give_up(match signal {
            // The host has stopped listening, or the state cannot be written.
            libc::SIGPIPE | libc::SIGXFSZ => None,
            libc::SIGPROF | libc::SIGXCPU => Some(Failure::TimeOut),
            _ => Some(Failure::Crash),
        })
    }

    pub fn catch_signals() {
        // SAFETY: std has no interface to signals. The structures are plain C data for which
        // zero is valid, only the kernel uses `STACK`, and the handler only makes system calls.
        unsafe {
            let stack = libc::stack_t { ss_sp: (&raw mut STACK).cast(), ss_flags: 0, ss_size: STACK_BYTES };
            libc::sigaltstack(&stack, ptr::null_mut());
            let mut action: libc::sigaction = mem::zeroed();
            action.sa_sigaction = on_signal as extern "C" fn(libc::c_int) as usize;
            action.sa_flags = libc::SA_ONSTACK;
            for signal in SIGNALS {
                libc::sigaction(signal, &action, ptr::null_mut());
            }
        }
        limit_cpu_time(CPU_SECONDS);
    }

    /// 0 is no limit.
    pub fn limit_cpu_time(seconds: libc::time_t) {
        // SAFETY: std has no interface to timers, and zero is valid for this plain C structure.
        unsafe {
            let mut timer: libc::itimerval = mem::zeroed();
            timer.it_value.tv_sec = seconds;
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

    pub fn limit_cpu_time(_: u8) {}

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
