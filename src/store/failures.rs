//! The times that the hook crashed or ran out of time. It exits 0 all the same, so this is their only trace.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use chrono::{DateTime, Local, TimeDelta, Utc};
use serde::Serialize;

use crate::terminal::counted;

const FILE: &str = "failures.log";
/// The log begins again at this size, some 3,000 lines.
const FULL_BYTES: u64 = 64 * 1024;
const RECENT_DAYS: i64 = 7;

#[derive(Clone, Copy, PartialEq)]
pub enum Failure {
    Crash,
    TimeOut,
}

impl Failure {
    fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::TimeOut => "time-out",
        }
    }
}

/// The log's path, worked out while the process is sound.
pub struct Log(PathBuf);

impl Log {
    pub fn in_folder(state: &Path) -> Self {
        Self(state.join(FILE))
    }

    /// A signal handler calls this, so it takes no lock and builds its line on the stack.
    pub fn note(&self, failure: Failure) -> io::Result<()> {
        let is_full = fs::metadata(&self.0).is_ok_and(|file| file.len() >= FULL_BYTES);
        let mut options = OpenOptions::new();
        options.create(true).write(true).append(!is_full).truncate(is_full);
        let mut line = io::Cursor::new([0; 40]);
        writeln!(line, "{} {}", Utc::now().timestamp(), failure.name())?;
        super::open_in_private_folder(&self.0, &mut options)?
            .write_all(&line.get_ref()[..line.position() as usize])
    }
}

/// The failures of the last week.
#[derive(Debug, Default, Serialize)]
pub struct Failures {
    pub crashes: usize,
    pub time_outs: usize,
    pub last: Option<DateTime<Utc>>,
}

impl Failures {
    pub fn read(state: &Path) -> Self {
        let text = super::read_text(&state.join(FILE)).ok().flatten().unwrap_or_default();
        let entries = text.lines().filter_map(|line| {
            let (seconds, name) = line.split_once(' ')?;
            Some((DateTime::from_timestamp(seconds.parse().ok()?, 0)?, name))
        });
        let (mut failures, since) = (Self::default(), Utc::now() - TimeDelta::days(RECENT_DAYS));
        for (time, name) in entries.filter(|(time, _)| *time > since) {
            *if name == Failure::TimeOut.name() { &mut failures.time_outs } else { &mut failures.crashes } +=
                1;
            failures.last = failures.last.max(Some(time));
        }
        failures
    }

    pub fn clear(state: &Path) -> io::Result<()> {
        super::remove(&state.join(FILE))
    }

    /// `None` if there were none.
    pub fn sentence(&self) -> Option<String> {
        let last = self.last?.with_timezone(&Local).format("%Y-%m-%d %H:%M");
        let deeds = [("crashed", self.crashes), ("ran out of time", self.time_outs)];
        let deeds = deeds.iter().filter(|(_, count)| *count > 0);
        let deeds: Vec<String> =
            deeds.map(|(deed, count)| format!("{deed} {}", counted(*count, "time"))).collect();
        Some(format!("the hook {} in the last {RECENT_DAYS} days, last at {last}", deeds.join(" and ")))
    }
}
