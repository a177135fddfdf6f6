//! An agent's transcript as a stream of calls and results. Each row shows by its shape which host wrote it.

mod claude;
mod codex;
mod compressed;
pub mod find;
mod output;
mod script;

use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc;
use std::{mem, thread};

use chrono::{DateTime, Utc};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Serialize;
use serde_json::value::RawValue;

pub use output::{Output, Refusal};

use crate::call::Call;
use crate::host::Host;
use crate::host::json::{self, Object};

/// A longer row is skipped, so that memory does not depend on the input.
pub const LONGEST_ROW: usize = 32_000_000;
const BUFFER_BYTES: usize = 256 * 1024;
const USUAL_ARRAY_BYTES: usize = 64 * 1024;

#[derive(Debug)]
pub struct Entry {
    pub host: Host,
    /// That of its row, or else of the last row that had one.
    pub time: Option<DateTime<Utc>>,
    pub event: Event,
}

#[derive(Debug)]
pub enum Event {
    /// The folder that calls run in from here on. `is_project` if a session that starts here has it as
    /// its project.
    Folder {
        path: String,
        is_project: bool,
    },
    /// The context was summarized, after which a host asks for the banner again.
    Compaction,
    /// A part of one of the model's replies. Codex gives those no id.
    Reply {
        id: String,
    },
    /// What the last reply cost.
    Usage(Usage),
    /// Whether the host asks about nothing from here on, so that it reads outside the project too.
    Bypass(bool),
    Call {
        id: String,
        call: Call,
    },
    /// A script that makes calls which cannot be read from its text.
    Script {
        id: String,
        call: Call,
    },
    Result {
        id: String,
        output: Output,
    },
    /// The user typed `/aowl-mode off`.
    Lift,
}

/// The tokens of one request.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Usage {
    /// Input that was neither read from the cache nor written to it.
    pub fresh: u32,
    pub cached: u32,
    pub written: u32,
    pub output: u32,
}

impl Usage {
    pub fn context(self) -> f64 {
        [self.fresh, self.cached, self.written].map(f64::from).iter().sum()
    }

    /// A host reports zeros where it has no figures.
    fn event(self) -> Option<Event> {
        (self.context() > 0.0).then_some(Event::Usage(self))
    }
}

#[derive(Debug, Default, Serialize)]
pub struct RowCounts {
    pub rows: u64,
    /// Rows that are not JSON objects, and those that are too long.
    pub unreadable_rows: u64,
    pub overlong_rows: u64,
}

/// The entries of a whole transcript. It is pure, and takes any bytes.
pub fn entries(bytes: &[u8]) -> (Vec<Entry>, RowCounts) {
    let (mut entries, mut counts) = (Vec::new(), RowCounts::default());
    // What comes before damaged compressed data counts.
    let _ = read_batches(bytes, &mut counts, |batch| entries.extend(batch));
    (entries, counts)
}

/// Another thread reads a little ahead, since that takes as long as judging does.
pub fn read(source: impl Read + Send, counts: &mut RowCounts, take: impl FnMut(Entry)) -> io::Result<()> {
    let (sender, batches) = mpsc::sync_channel(1);
    thread::scope(|scope| {
        let reading = move || read_batches(source, counts, |batch| drop(sender.send(batch)));
        let reader = thread::Builder::new().spawn_scoped(scope, reading)?;
        batches.into_iter().flatten().for_each(take);
        reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Each batch comes from about a buffer's worth of rows. Those before an error are handed over too.
fn read_batches(
    source: impl Read,
    counts: &mut RowCounts,
    mut take: impl FnMut(Vec<Entry>),
) -> io::Result<()> {
    let (mut batch, mut bytes, mut time) = (Vec::new(), 0, None);
    let outcome = read_rows(source, counts, |row, length| {
        read_row(row, &mut time, &mut |entry| batch.push(entry));
        bytes += length;
        if bytes >= BUFFER_BYTES {
            take(mem::take(&mut batch));
            bytes = 0;
        }
    });
    take(batch);
    outcome
}

fn read_rows(
    source: impl Read,
    counts: &mut RowCounts,
    mut take: impl FnMut(&Object, usize),
) -> io::Result<()> {
    let text = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(compressed::opened(source)?);
    let mut lines = BufReader::with_capacity(BUFFER_BYTES, text);
    let mut line = Vec::new();
    while lines.by_ref().take(LONGEST_ROW as u64 + 1).read_until(b'\n', &mut line)? > 0 {
        if line.len() > LONGEST_ROW && !line.ends_with(b"\n") {
            lines.skip_until(b'\n')?;
            counts.rows += 1;
            counts.unreadable_rows += 1;
            counts.overlong_rows += 1;
        } else if !line.trim_ascii().is_empty() {
            counts.rows += 1;
            let text = match str::from_utf8(&line) {
                Ok(text) => text,
                Err(_) => repaired(&mut line),
            };
            // Joined files have byte-order marks in the middle, and a crash can leave NULs before the next row.
            match Object::parse(text.trim_start_matches(['\u{feff}', '\0'])) {
                Some(row) => take(&row, text.len()),
                None => counts.unreadable_rows += 1,
            }
        }
        line.clear();
    }
    Ok(())
}

/// A byte that is not UTF-8 becomes `?` in place: a lossy copy could be three times the size.
fn repaired(line: &mut [u8]) -> &str {
    let mut checked = 0;
    while let Err(error) = str::from_utf8(&line[checked..]) {
        checked += error.valid_up_to();
        line[checked] = b'?';
    }
    str::from_utf8(line).unwrap_or_default()
}

fn read_row(row: &Object, time: &mut Option<DateTime<Utc>>, take: &mut impl FnMut(Entry)) {
    let stamp = row.raw(&["timestamp"]).and_then(json::string);
    *time = stamp.and_then(|stamp| stamp.parse().ok()).or(*time);
    let kind = row.text(&["type"]).unwrap_or_default();
    let host = if claude::ROWS.contains(&kind.as_str()) { Host::Claude } else { Host::Codex };
    let read = if host == Host::Claude { claude::read } else { codex::read };
    read(&kind, row, &mut |event| take(Entry { host, time: *time, event }));
}

fn object_at<'a>(parent: &Object<'a>, key: &str) -> Option<Object<'a>> {
    Object::parse(parent.raw(&[key])?)
}

fn count_at(parent: &Object, key: &str) -> u32 {
    parent.raw(&[key]).and_then(|digits| digits.parse().ok()).unwrap_or(0)
}

fn folder_of(row: &Object, is_project: bool) -> Option<Event> {
    let path = row.text(&["cwd"]).filter(|path| !path.is_empty())?;
    Some(Event::Folder { path, is_project })
}

/// The objects in a JSON array. A usual array is read in one pass; a huge or mixed one is read an item at
/// a time, since an object takes far more memory than its shortest text.
fn blocks(json: &str) -> impl Iterator<Item = Object<'_>> {
    let array = json.starts_with('[').then_some(json);
    let at_once: Option<Vec<Object>> =
        array.filter(|json| json.len() <= USUAL_ARRAY_BYTES).and_then(|json| serde_json::from_str(json).ok());
    let items: Option<Vec<&RawValue>> =
        array.filter(|_| at_once.is_none()).and_then(|json| serde_json::from_str(json).ok());
    at_once
        .into_iter()
        .flatten()
        .chain(items.into_iter().flatten().filter_map(|item| Object::parse(item.get())))
}

/// Whether a prompt is `/aowl-mode off`, as typed or as Claude Code records a slash command.
fn lifts_lock(prompt: &str) -> bool {
    let tagged = |tag: &str| prompt.split_once(tag)?.1.split('<').next();
    let recorded = tagged("<command-name>").zip(tagged("<command-args>"));
    let recorded = recorded.map(|(name, arguments)| format!("{name} {arguments}"));
    crate::call::slash_arguments(recorded.as_deref().unwrap_or(prompt))
        .is_some_and(|arguments| arguments.eq_ignore_ascii_case("off"))
}
