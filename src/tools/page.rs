//! One capped answer: lines while they fit, then notes on what was left out.

use std::io::{self, Write};

use crate::terminal::printable;

/// Room kept for notes, so that a full page can still say how to go on.
const NOTE_ROOM: usize = 400;

const USUAL_BYTES: u16 = 8_000;
/// Claude Code sets longer output aside in a file.
const MOST_BYTES: u16 = 29_000;

/// How much of an answer to give, and from where.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Paging {
    /// Leave out the first N results, to get a later page
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub skip: usize,
    #[command(flatten)]
    pub cap: Cap,
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Cap {
    /// Keep the output under N bytes [default: 8000, and more for several targets]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(2000..=30_000))]
    pub max_bytes: Option<u16>,
}

impl Cap {
    /// With room for this many usual answers, unless a size was asked for.
    pub(super) fn for_answers(self, count: usize) -> Self {
        let bytes = USUAL_BYTES.saturating_mul(count.try_into().unwrap_or(u16::MAX)).min(MOST_BYTES);
        Self { max_bytes: self.max_bytes.or(Some(bytes)) }
    }
}

/// The most that one may take of `room`, when the small come whole and the large share the rest. None if all fit.
pub fn fair_share(mut sizes: Vec<usize>, mut room: usize) -> Option<usize> {
    sizes.sort_unstable();
    for (size, sharers) in sizes.iter().zip((1..=sizes.len()).rev()) {
        if size * sharers > room {
            return Some(room / sharers);
        }
        room -= size;
    }
    None
}

/// What a command prints, and whether that is a success.
#[derive(Debug)]
pub struct Answer {
    pub text: String,
    pub found: bool,
}

pub(super) struct Page {
    text: String,
    notes: Vec<String>,
    max_bytes: usize,
    full: bool,
    /// What a walk left out. It is worth its bytes only beside an empty answer.
    pub unsearched: Option<String>,
}

impl Page {
    pub fn new(cap: Cap) -> Self {
        Self {
            text: String::new(),
            notes: Vec::new(),
            max_bytes: cap.max_bytes.unwrap_or(USUAL_BYTES).into(),
            full: false,
            unsearched: None,
        }
    }

    /// Bytes still free for lines.
    pub fn room(&self) -> usize {
        if self.full { 0 } else { self.max_bytes.saturating_sub(NOTE_ROOM + self.text.len()) }
    }

    /// Adds printable text and a newline, if they fit. After one refusal nothing fits, so a page has no
    /// holes.
    pub fn push(&mut self, line: &str) -> bool {
        self.full = line.len() >= self.room();
        if !self.full {
            self.text.push_str(line);
            self.text.push('\n');
        }
        !self.full
    }

    /// Adds `line`, and before it `heading` if that is still to be printed.
    pub fn push_under(&mut self, heading: &mut Option<String>, line: &str) -> bool {
        match heading.take() {
            Some(heading) => self.push(&format!("{heading}\n{line}")),
            None => self.push(line),
        }
    }

    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Says what is left, and how to narrow or page. This note goes first, so it is never the one cut.
    pub fn note_more(&mut self, left_out: &str, narrow: &str, next: usize) {
        self.notes.insert(0, format!("{left_out}; narrow with {narrow}, or page with --skip {next}"));
    }

    pub fn finish(mut self, found: bool) -> Answer {
        self.notes.extend(self.unsearched.take().filter(|_| !found));
        for note in &self.notes {
            let Some(room) = self.max_bytes.checked_sub(self.text.len() + "[…]\n".len() + 8) else { break };
            self.text.push_str(&format!("[{}]\n", printable(note.as_bytes(), room.min(NOTE_ROOM))));
        }
        Answer { text: self.text, found }
    }
}

impl Answer {
    /// Prints the answer and gives its exit status. A reader that has gone away is no error.
    pub fn print(&self) -> anyhow::Result<u8> {
        match io::stdout().write_all(self.text.as_bytes()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(u8::from(!self.found)),
        }
    }
}
