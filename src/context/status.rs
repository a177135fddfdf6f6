//! The status, as JSON, as text and as one short line.

use std::collections::BTreeMap;

use chrono::{DateTime, Local, SubsecRound, Utc};
use serde::Serialize;

use super::Context;
use crate::advice::permits;
use crate::config::Problem;
use crate::policy::Mode;
use crate::policy::lock::Level;
use crate::store::ledger::Ledger;
use crate::store::lock::Source;
use crate::terminal::counted;

#[derive(Serialize)]
pub struct Status {
    pub mode: Level,
    pub source: Source,
    pub expires_at: Option<DateTime<Utc>>,
    pub intercepted: u64,
    pub by_kind: BTreeMap<String, u64>,
    pub escapes: u64,
    /// Look-ups that passed because no tool could answer them.
    pub gaps: u64,
    pub by_gap: BTreeMap<String, u64>,
    pub work_mode: String,
    pub session: Option<String>,
    pub toolset: String,
    pub languages: Vec<&'static str>,
    pub config_files: Vec<String>,
    pub problems: Vec<String>,
}

impl Context {
    pub fn status(&self) -> Status {
        let mut problems = self.problems();
        let (mut by_kind, mut escapes) = (BTreeMap::<String, u64>::new(), 0_u64);
        let mut by_gap = BTreeMap::<String, u64>::new();
        match self.folders.state.as_deref().map(Ledger::read) {
            Some(Ok(ledger)) => {
                for row in ledger.rows() {
                    let total = if row.escape {
                        &mut escapes
                    } else if row.gap {
                        by_gap.entry(row.gap_name()).or_default()
                    } else {
                        by_kind.entry(row.kind.into_owned()).or_default()
                    };
                    *total = total.saturating_add(row.count);
                }
            }
            Some(Err(error)) => {
                problems.push(Problem { place: "the ledger".into(), cause: error.to_string() })
            }
            None => {}
        }
        let mut languages: Vec<_> =
            self.settings.lock.layout.languages.iter().map(|language| language.name()).collect();
        languages.dedup();
        Status {
            mode: self.lock.level,
            source: self.lock.source,
            expires_at: self.lock.expires_at.map(|time| time.trunc_subsecs(0)),
            intercepted: total(&by_kind),
            gaps: total(&by_gap),
            by_gap,
            by_kind,
            escapes,
            work_mode: self.mode.name.clone(),
            session: self.id.as_ref().map(|id| id.as_str().to_owned()),
            toolset: self.settings.toolset.name().to_owned(),
            languages,
            config_files: self.settings.files.iter().map(|file| file.path.display().to_string()).collect(),
            problems: problems.iter().map(Problem::to_string).collect(),
        }
    }

    /// The status as labelled lines.
    pub fn status_lines(&self) -> Vec<(&'static str, String)> {
        let status = self.status();
        let kinds = listed(&status.by_kind);
        let mut lines = vec![
            ("lock", self.lock_line()),
            ("work mode", self.mode_line()),
            (
                "intercepted",
                format!(
                    "{}{kinds}, {}",
                    counted(status.intercepted as usize, "call"),
                    counted(status.escapes as usize, "escape")
                ),
            ),
            ("toolset", format!("{}, for {}", status.toolset, status.languages.join(", "))),
        ];
        if status.gaps > 0 {
            let passed = counted(status.gaps as usize, "look-up");
            lines.insert(
                3,
                ("gaps", format!("{passed} passed for want of an answer{}", listed(&status.by_gap))),
            );
        }
        lines.extend(
            self.session
                .access
                .iter()
                .map(|access| ("access", format!("{} is {}", access.path, access.name()))),
        );
        lines.extend(
            self.session
                .goal
                .iter()
                .map(|goal| ("goal", format!("{} left", counted(goal.turns_left as usize, "turn")))),
        );
        lines.extend(status.config_files.into_iter().map(|file| ("config", file)));
        lines.extend(status.problems.into_iter().map(|problem| ("problem", problem)));
        lines
    }

    /// The level, where it came from, and when it lapses.
    pub fn lock_line(&self) -> String {
        let lock = &self.lock;
        let source = match (lock.source, lock.expires_at) {
            (Source::Default, _) => "the default".to_owned(),
            (Source::Environment, _) => "from AOWLCODE_DEFAULT_MODE".to_owned(),
            (Source::Disabled, _) => "AOWLCODE_NO_MODE_GATE turns the whole hook off".to_owned(),
            (Source::State, None) => "set explicitly".to_owned(),
            (Source::State, Some(end)) => {
                format!(
                    "set explicitly; lapses to {} at {}",
                    lock.baseline.name(),
                    end.with_timezone(&Local).format("%Y-%m-%d %H:%M")
                )
            }
        };
        let lapsed = lock.lapsed.map_or(String::new(), |level| format!("; {} has lapsed", level.name()));
        format!("{} ({source}{lapsed})", lock.level.name())
    }

    pub fn mode_line(&self) -> String {
        let whose = if self.id.is_some() { "" } else { ", for new sessions" };
        format!("{} ({}){whose}", self.mode.name, permits(&self.mode))
    }

    /// For a status line: the lock, and the work mode unless it is `build`. It does not read the ledger.
    pub fn short_status(&self) -> String {
        let level = self.lock.level.name();
        if self.mode.name == Mode::DEFAULT { level.to_owned() } else { format!("{level} {}", self.mode.name) }
    }
}

fn total(counts: &BTreeMap<String, u64>) -> u64 {
    counts.values().fold(0, |sum, count| sum.saturating_add(*count))
}

fn listed(counts: &BTreeMap<String, u64>) -> String {
    let entries: Vec<String> = counts.iter().map(|(name, count)| format!("{name} {count}")).collect();
    if entries.is_empty() { String::new() } else { format!(" ({})", entries.join(", ")) }
}
