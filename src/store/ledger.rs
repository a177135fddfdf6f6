//! The ledger: one line of JSON for each intercept. It never holds command text.
//!
//! A hook appends its row in one write, under a shared lock on a file beside it. When the file is full, one process takes
//! the lock alone, folds the old rows into counts, and renames the result into place.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use chrono::{DateTime, Datelike, Local};
use serde::{Deserialize, Serialize};

use super::VERSION;
use super::atomic::{self, Durability};

const FILE: &str = "ledger.jsonl";
const LOCK: &str = "ledger.lock";
/// The size at which the ledger is folded, and the most that its counts may then take.
pub const FULL_BYTES: u64 = 512 * 1024;
const FOLDED_BYTES: usize = 256 * 1024;
/// The newest rows stay whole, so that a call which reaches the hook twice still counts once.
const WHOLE_ROWS: usize = 128;
const LONGEST_PROJECT: usize = 512;
const ROW_START: &str = r#"{"v":"#;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Row<'a> {
    pub v: u32,
    /// Seconds since 1970. For a count, that of the last call in it.
    pub at: i64,
    #[serde(borrow, default, skip_serializing_if = "str::is_empty")]
    pub session: Cow<'a, str>,
    /// Empty in the oldest counts, once there is no room to keep projects apart.
    #[serde(borrow)]
    pub project: Cow<'a, str>,
    #[serde(borrow)]
    pub kind: Cow<'a, str>,
    #[serde(borrow)]
    pub program: Cow<'a, str>,
    #[serde(borrow)]
    pub rule: Cow<'a, str>,
    /// Whether the call passed because it named this program.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub escape: bool,
    /// Whether it passed because no tool could answer it. `rule` then says why.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub gap: bool,
    /// A fingerprint of the host's id for the call.
    #[serde(borrow, default, skip_serializing_if = "str::is_empty")]
    pub call: Cow<'a, str>,
    pub count: u64,
}

impl<'a> Row<'a> {
    /// One call, now.
    pub fn new(session: &'a str, project: &'a str, call_id: Option<&str>) -> Self {
        Self {
            v: VERSION,
            at: chrono::Utc::now().timestamp(),
            session: session.into(),
            project: project[..project.floor_char_boundary(LONGEST_PROJECT)].into(),
            call: call_id.map(super::fingerprint).unwrap_or_default().into(),
            count: 1,
            ..Self::default()
        }
    }

    /// A gap's program and reason: `find: option`.
    pub fn gap_name(&self) -> String {
        format!("{}: {}", self.program, self.rule.trim_start_matches("gap."))
    }

    pub fn time(&self) -> DateTime<Local> {
        DateTime::from_timestamp(self.at, 0).unwrap_or_default().into()
    }

    pub fn line(&self) -> String {
        serde_json::to_string(self).unwrap_or_default() + "\n"
    }
}

/// The ledger's text, from which rows borrow.
pub struct Ledger(String);

impl Ledger {
    pub fn read(state: &Path) -> io::Result<Self> {
        let mut bytes = Vec::new();
        match super::open(&state.join(FILE), OpenOptions::new().read(true)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            file => drop(regular(file?)?.read_to_end(&mut bytes)?),
        }
        Ok(Self(bstr::ByteVec::into_string_lossy(bytes)))
    }

    /// Oldest first, each call once.
    pub fn rows(&self) -> Vec<Row<'_>> {
        let mut seen = HashSet::new();
        // A full disk may have cut a row short, and the next one then shares its line.
        let rows = self
            .0
            .lines()
            .filter_map(|line| serde_json::from_str::<Row>(&line[line.rfind(ROW_START)?..]).ok());
        rows.filter(|row| {
            row.call.is_empty()
                || seen.insert([&row.call, &row.session, &row.rule, &row.program].map(Cow::clone))
        })
        .collect()
    }
}

pub fn append(state: &Path, row: &Row) -> io::Result<()> {
    let sharing = super::lock(&state.join(LOCK), File::try_lock_shared)?;
    let bytes = Entry::new(state, row).append()?;
    drop(sharing);
    if bytes > FULL_BYTES { compact(state) } else { Ok(()) }
}

/// A row that is ready to be written.
pub struct Entry {
    file: PathBuf,
    line: String,
}

impl Entry {
    pub fn new(state: &Path, row: &Row) -> Self {
        Self { file: state.join(FILE), line: row.line() }
    }

    /// Gives the ledger's new size. It takes no lock, which only a dying process may do without.
    pub fn append(&self) -> io::Result<u64> {
        let mut file = super::open_in_private_folder(
            &self.file,
            OpenOptions::new().read(true).append(true).create(true),
        )?;
        file.write_all(self.line.as_bytes())?;
        Ok(file.metadata()?.len())
    }
}

pub fn reset(state: &Path) -> io::Result<()> {
    let _lock = super::lock(&state.join(LOCK), File::try_lock)?;
    atomic::write_state(&state.join(FILE), b"", Durability::Synced)
}

fn regular(file: File) -> io::Result<File> {
    if file.metadata()?.is_file() {
        Ok(file)
    } else {
        Err(io::Error::other("the ledger is not a regular file"))
    }
}

fn compact(state: &Path) -> io::Result<()> {
    let _lock = super::lock(&state.join(LOCK), File::try_lock)?;
    if fs::metadata(state.join(FILE))?.len() <= FULL_BYTES {
        return Ok(());
    }
    let ledger = Ledger::read(state)?;
    let mut old = ledger.rows();
    let whole = old.split_off(old.len().saturating_sub(WHOLE_ROWS));
    let text = |rows: &[Row]| rows.iter().map(Row::line).collect::<String>();
    // Each step gives up some detail of the oldest rows, until the counts fit.
    for (grain, share) in
        [(Grain::Day, 1), (Grain::Month, 2), (Grain::Month, 1), (Grain::AllProjects, 2), (Grain::AllTime, 1)]
    {
        let newer = old.split_off(old.len() / share);
        old = fold(old, grain);
        old.extend(newer);
        if text(&old).len() <= FOLDED_BYTES {
            break;
        }
    }
    atomic::write_state(&state.join(FILE), (text(&old) + &text(&whole)).as_bytes(), Durability::Synced)
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Grain {
    Day,
    Month,
    AllProjects,
    AllTime,
}

fn fold(rows: Vec<Row>, grain: Grain) -> Vec<Row> {
    let mut counts: BTreeMap<(i32, Row), (i64, u64)> = BTreeMap::new();
    for row in rows {
        let time = row.time();
        let period = match grain {
            Grain::Day => time.num_days_from_ce(),
            Grain::Month | Grain::AllProjects => time.year() * 12 + time.month() as i32,
            Grain::AllTime => 0,
        };
        let (at, count) = (row.at, row.count);
        let project = if grain >= Grain::AllProjects { "".into() } else { row.project };
        let key = Row { at: 0, session: "".into(), call: "".into(), count: 0, project, ..row };
        let total = counts.entry((period, key)).or_insert((at, 0));
        *total = (total.0.max(at), total.1.saturating_add(count));
    }
    counts.into_iter().map(|((_, key), (at, count))| Row { at, count, ..key }).collect()
}
