//! Runs a program for a limited time.

use std::io;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

/// The program's exit status, or `None` if it outlasted `patience` and was killed with all that it started.
pub fn run_within(command: &mut Command, patience: Duration) -> io::Result<Option<ExitStatus>> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let (mut child, start) = (command.spawn()?, Instant::now());
    while start.elapsed() < patience {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        std::thread::sleep(
            (start.elapsed() / 10).clamp(Duration::from_millis(1), Duration::from_millis(200)),
        );
    }
    // std ends only the one process.
    let id = child.id().to_string();
    let _ = match cfg!(windows) {
        true => Command::new("taskkill").args(["/F", "/T", "/PID", &id]).output(),
        false => Command::new("/bin/sh").args(["-c", &format!("kill -KILL -{id}")]).output(),
    };
    child.kill().and_then(|()| child.wait()).map(|_| None)
}

#[cfg(all(test, unix))]
#[test]
fn what_a_slow_program_started_is_killed_with_it() {
    let (mut reader, writer) = io::pipe().unwrap();
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "(sleep 20; echo survived) & wait"]).stdout(writer);
    assert_eq!(run_within(&mut shell, Duration::from_millis(50)).unwrap(), None);
    drop(shell);
    assert_eq!(io::read_to_string(&mut reader).unwrap(), "");
}
