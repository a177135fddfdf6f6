//! The lock's level: a stored choice that lapses, over a baseline from the environment.

use std::io;
use std::path::Path;

use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use super::VERSION;
use super::atomic::{self, Durability};
use crate::environment::{flag, variable};
use crate::policy::lock::Level;
use crate::problem::Problem;

const FILE: &str = "lock.json";
const USUAL_HOURS: f64 = 12.0;
/// A clock that is set back by less than this does not void a choice.
const CLOCK_SLACK: TimeDelta = TimeDelta::seconds(5);

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    mode: Level,
    set_at: DateTime<Utc>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Default,
    /// `AOWLCODE_DEFAULT_MODE`
    Environment,
    State,
    /// `AOWLCODE_NO_MODE_GATE`
    Disabled,
}

#[derive(Clone, Debug)]
pub struct LockState {
    pub level: Level,
    pub source: Source,
    pub expires_at: Option<DateTime<Utc>>,
    /// What holds without a stored choice.
    pub baseline: Level,
    /// A stored choice that has run out.
    pub lapsed: Option<Level>,
    /// `AOWLCODE_NO_SRC_GUARD`
    pub limits_only_nif: bool,
    pub problems: Vec<Problem>,
}

impl LockState {
    pub fn read(state: Option<&Path>) -> Self {
        let mut problems = Vec::new();
        let chosen = checked("AOWLCODE_DEFAULT_MODE", "off, guided or strict", Level::named, &mut problems);
        let hours = |text: &str| text.parse().ok().filter(|hours: &f64| hours.is_finite() && *hours >= 0.0);
        let hours =
            checked("AOWLCODE_MODE_TTL_HOURS", "a number of hours, such as 12 or 0.5", hours, &mut problems);
        let is_disabled = is_set("AOWLCODE_NO_MODE_GATE", &mut problems);
        let limits_only_nif = is_set("AOWLCODE_NO_SRC_GUARD", &mut problems);
        let baseline = chosen.unwrap_or_default();
        let source = if chosen.is_some() { Source::Environment } else { Source::Default };
        let mut lock = Self {
            level: baseline,
            source,
            expires_at: None,
            baseline,
            lapsed: None,
            limits_only_nif,
            problems,
        };
        if let Some(file) = state.map(|state| state.join(FILE))
            && let Err(cause) = lock.take_stored(&file, hours.unwrap_or(USUAL_HOURS))
        {
            let cause = format!("{cause}, so it is ignored; `{} default` removes it", crate::NAME);
            lock.problems.push(Problem { place: file.display().to_string(), cause });
        }
        if is_disabled {
            (lock.level, lock.source, lock.expires_at) = (Level::Off, Source::Disabled, None);
        }
        lock
    }

    fn take_stored(&mut self, file: &Path, hours: f64) -> Result<(), &'static str> {
        let Some(text) = super::read_text(file).map_err(|_| "it cannot be read")? else { return Ok(()) };
        let stored: Stored = serde_json::from_str(&text).map_err(|_| "it is garbled")?;
        let now = Utc::now();
        if stored.set_at > now + CLOCK_SLACK {
            return Err("it is dated in the future");
        }
        let expires_at = TimeDelta::try_milliseconds((hours * 3_600_000.0) as i64)
            .and_then(|life| stored.set_at.checked_add_signed(life));
        if expires_at.is_some_and(|end| end <= now) {
            self.lapsed = Some(stored.mode);
        } else {
            (self.level, self.source, self.expires_at) = (stored.mode, Source::State, expires_at);
        }
        Ok(())
    }
}

/// Stores a level, or with `None` forgets the stored one.
pub fn write(state: &Path, level: Option<Level>) -> io::Result<()> {
    let Some(mode) = level else { return super::remove(&state.join(FILE)) };
    let stored = Stored { version: VERSION, mode, set_at: Utc::now() };
    atomic::write_state(&state.join(FILE), &serde_json::to_vec(&stored)?, Durability::Synced)
}

fn is_set(name: &str, problems: &mut Vec<Problem>) -> bool {
    checked(name, "1 or 0", flag, problems).unwrap_or(false)
}

/// A variable's value. A bad one counts as unset, and is noted.
fn checked<T>(
    name: &str,
    expected: &str,
    parse: impl Fn(&str) -> Option<T>,
    problems: &mut Vec<Problem>,
) -> Option<T> {
    let text = variable(name)?;
    let value = parse(&text);
    if value.is_none() {
        problems.push(Problem {
            place: name.to_owned(),
            cause: format!("`{text}` is not {expected}, so the default is used"),
        });
    }
    value
}
