//! The status, as JSON, as text and as one short line.

use std::collections::BTreeMap;

use chrono::{DateTime, Local, SubsecRound, Utc};
use serde::Serialize;

use crate::advice::permits;
use crate::context::{Context, documents};
use crate::policy::Mode;
use crate::policy::lock::Level;
use crate::problem::Problem;
use crate::store::failures::Failures;
use crate::store::ledger::Ledger;
use crate::store::level::{LockState, Source};
use crate::store::session::Damage;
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
    pub failures: Failures,
}

impl Status {
    pub fn of(context: &Context) -> Self {
        let mut problems = problems(context);
        let (mut by_kind, mut escapes) = (BTreeMap::<String, u64>::new(), 0_u64);
        let mut by_gap = BTreeMap::<String, u64>::new();
        match context.folders.state.as_deref().map(Ledger::read) {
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
        let mut languages: Vec<_> = context
            .settings
            .lock_at(context.lock.level)
            .layout
            .languages
            .iter()
            .map(|language| language.name())
            .collect();
        languages.dedup();
        Self {
            mode: context.lock.level,
            source: context.lock.source,
            expires_at: context.lock.expires_at.map(|time| time.trunc_subsecs(0)),
            intercepted: total(&by_kind),
            gaps: total(&by_gap),
            by_gap,
            by_kind,
            escapes,
            failures: context.folders.state.as_deref().map(Failures::read).unwrap_or_default(),
            work_mode: context.limits.mode.name.clone(),
            session: context.id.as_ref().map(|id| id.as_str().to_owned()),
            toolset: context.settings.toolset.name().to_owned(),
            languages,
            config_files: context.settings.files.iter().map(|file| file.path.display().to_string()).collect(),
            problems: problems.iter().map(Problem::to_string).collect(),
        }
    }
}

/// The status as labelled lines.
pub fn lines(context: &Context) -> Vec<(&'static str, String)> {
    let status = Status::of(context);
    let kinds = listed(&status.by_kind);
    let mut lines = vec![
        ("lock", lock_line(&context.lock)),
        ("work mode", mode_line(context)),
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
        lines.insert(3, ("gaps", format!("{passed} passed for want of an answer{}", listed(&status.by_gap))));
    }
    lines.extend(
        context
            .session
            .access
            .iter()
            .map(|access| ("access", format!("{} is {}", access.path, access.name()))),
    );
    lines.extend(
        context
            .session
            .goal
            .iter()
            .map(|goal| ("goal", format!("{} left", counted(goal.turns_left as usize, "turn")))),
    );
    let allowed = context.session.allowed.len();
    lines.extend((allowed > 0).then(|| ("allowed", format!("{} may run once", counted(allowed, "command")))));
    lines.extend(status.config_files.into_iter().map(|file| ("config", file)));
    lines.extend(status.failures.sentence().map(|sentence| ("failures", sentence)));
    lines.extend(status.problems.into_iter().map(|problem| ("problem", problem)));
    lines
}

/// The level, where it came from, and when it lapses.
pub fn lock_line(lock: &LockState) -> String {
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

pub fn mode_line(context: &Context) -> String {
    let whose = if context.id.is_some() { "" } else { ", for new sessions" };
    format!("{} ({}){whose}", context.limits.mode.name, permits(&context.limits.mode))
}

/// For a status line: the lock, and the work mode unless it is `build`. It does not read the ledger.
pub fn short(context: &Context) -> String {
    let level = context.lock.level.name();
    if context.limits.mode.name == Mode::DEFAULT {
        level.to_owned()
    } else {
        format!("{level} {}", context.limits.mode.name)
    }
}

/// Every mistake in the variables, the config and the state.
pub fn problems(context: &Context) -> Vec<Problem> {
    let mut problems = [context.lock.problems.clone(), context.settings.problems()].concat();
    problems.extend(context.settings.problem_under_strict().filter(|_| context.lock.level == Level::Strict));
    problems.extend(documents::prompt(context).1);
    problems.extend(context.session.damage.map(|damage| {
        let cause = match damage {
            Damage::Mended => "its file was damaged, and its limits are held from the spare",
            Damage::Lost => {
                "it is damaged or cannot be read, so the session may change nothing until you set its work mode \
                 again, such as with /aowl-mode build, and any access marks"
            }
        };
        Problem::new("this session's state", cause)
    }));
    if context.folders.state.is_none() {
        problems
            .push(Problem::new("HOME", "it is not set, so nothing is stored; set it or AOWLCODE_STATE_DIR"));
    }
    let mode = &context.limits.mode;
    if mode.base.is_none() {
        let place = format!("work mode `{}`", mode.name);
        problems.push(Problem::new(place, "the config does not define it, so the session is read-only"));
    }
    problems
}

fn total(counts: &BTreeMap<String, u64>) -> u64 {
    counts.values().fold(0, |sum, count| sum.saturating_add(*count))
}

fn listed(counts: &BTreeMap<String, u64>) -> String {
    let entries: Vec<String> = counts.iter().map(|(name, count)| format!("{name} {count}")).collect();
    if entries.is_empty() { String::new() } else { format!(" ({})", entries.join(", ")) }
}
