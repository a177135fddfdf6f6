//! A compiler's output without the noise, in bounded memory: errors first, then its last lines.

use std::collections::{HashSet, VecDeque};
use std::process::ExitStatus;

use super::page::{Answer, Cap, Page};
use crate::terminal::{counted, printable};

const LONGEST_LINE: usize = 400;

/// The start and the end of a stream of lines.
struct Excerpt {
    head: Vec<String>,
    tail: VecDeque<String>,
    total: usize,
}

impl Excerpt {
    /// More than fit on any page, but for very short lines.
    const KEPT: usize = 2000;

    fn new() -> Self {
        Self { head: Vec::new(), tail: VecDeque::new(), total: 0 }
    }

    fn push(&mut self, line: String) {
        self.total += 1;
        if self.head.len() < Self::KEPT {
            return self.head.push(line);
        }
        if self.tail.len() == Self::KEPT {
            self.tail.pop_front();
        }
        self.tail.push_back(line);
    }

    fn lines(&self) -> impl DoubleEndedIterator<Item = &String> {
        self.head.iter().chain(&self.tail)
    }

    fn size(&self) -> usize {
        self.lines().map(|line| line.len() + 1).sum()
    }

    /// Prints about `room` bytes, leaving out the middle.
    fn print(&self, page: &mut Page, room: usize, what: &str) {
        let kept = self.head.len() + self.tail.len();
        let (mut first, mut last) = (kept, 0);
        if self.size() >= room || kept < self.total {
            let half = room.saturating_sub(60) / 2;
            first = count_fitting(self.head.iter(), half);
            last = count_fitting(self.lines().rev().take(Self::KEPT.min(kept - first)), half);
        }
        let left_out = self.total - first - last;
        let gap = (left_out > 0).then(|| format!("[left out {} of {what}]", counted(left_out, "line")));
        for line in self.lines().take(first).chain(&gap).chain(self.lines().skip(kept - last)) {
            page.push(line);
        }
    }
}

fn count_fitting<'a>(lines: impl Iterator<Item = &'a String>, room: usize) -> usize {
    let mut used = 0;
    lines
        .take_while(|line| {
            used += line.len() + 1;
            used <= room
        })
        .count()
}

pub struct Diagnostics {
    cap: Cap,
    warnings: Excerpt,
    /// Errors with their explanations, and any line that is not known to be noise.
    messages: Excerpt,
    program_output: Excerpt,
    /// "instantiation from here" lines, which share the fate of the message after them.
    trace: Excerpt,
    seen_warnings: HashSet<String>,
    /// With hints off, nothing marks where the program's output starts; it may print `Error:` itself.
    trusts_exit_status: bool,
    program_started: bool,
    errors: usize,
}

impl Diagnostics {
    pub fn new(cap: Cap, trusts_exit_status: bool) -> Self {
        Self {
            cap,
            warnings: Excerpt::new(),
            messages: Excerpt::new(),
            program_output: Excerpt::new(),
            trace: Excerpt::new(),
            seen_warnings: HashSet::new(),
            trusts_exit_status,
            program_started: false,
            errors: 0,
        }
    }

    pub fn add(&mut self, raw: &[u8]) {
        let plain = anstream::adapter::strip_bytes(raw).into_vec();
        let whole = String::from_utf8_lossy(plain.trim_ascii_end());
        if self.program_started {
            return self.program_output.push(printable(whole.as_bytes(), LONGEST_LINE));
        }
        // Progress dots have no newline of their own.
        let undotted = whole.trim_start_matches('.');
        let line =
            if undotted.starts_with("Hint: ") || undotted.starts_with("Error: ") { undotted } else { &whole };
        let text = printable(line.as_bytes(), LONGEST_LINE);
        let (is_located, message) = split_location(line);
        if is_located && message.ends_with("from here") {
            return self.trace.push(text);
        }
        let trace = std::mem::replace(&mut self.trace, Excerpt::new());
        let section = if message.starts_with("Warning: ") {
            if self.seen_warnings.len() < Excerpt::KEPT && !self.seen_warnings.insert(text.clone()) {
                return;
            }
            &mut self.warnings
        } else if is_noise(message) {
            self.program_started = message.starts_with("Hint: ") && message.ends_with("[Exec]");
            return;
        } else {
            let is_error =
                message.starts_with("Error:") || (!self.trusts_exit_status && line.contains(" Error: "));
            self.errors += usize::from(is_error && (is_located || !self.trusts_exit_status));
            &mut self.messages
        };
        trace.lines().cloned().chain([text]).for_each(|line| section.push(line));
    }

    pub fn finish(self, status: ExitStatus) -> Answer {
        let mut page = Page::new(self.cap);
        let room = page.room();
        let others = self.messages.size() + self.program_output.size();
        self.warnings.print(&mut page, room.saturating_sub(others).clamp(room / 8, room / 2), "warnings");
        let room = page.room();
        self.messages.print(
            &mut page,
            room.saturating_sub(self.program_output.size()).max(room / 2),
            "messages",
        );
        let room = page.room();
        self.program_output.print(&mut page, room, "the program's output");
        page.note(match (status.success(), self.errors) {
            (true, 0) => "ok".to_owned(),
            (true, _) => "failed: the compiler printed an error, though it exited with 0".to_owned(),
            (false, _) => format!("failed: {status}"),
        });
        page.finish(status.success() && self.errors == 0)
    }
}

/// Whether the line starts with `file(line, column) `, and what follows that.
fn split_location(line: &str) -> (bool, &str) {
    let is_position = |head: &str| {
        let position = head.rsplit_once('(').and_then(|(_, position)| position.split_once(", "));
        position.is_some_and(|(row, column)| row.parse::<u32>().is_ok() && column.parse::<u32>().is_ok())
    };
    let end = line.match_indices(") ").map(|(at, _)| at).take(8).find(|&at| is_position(&line[..at]));
    end.map_or((false, line), |end| (true, &line[end + 2..]))
}

fn is_noise(message: &str) -> bool {
    let is_tagged_hint =
        message.starts_with("Hint: ") && message.ends_with(']') && !message.ends_with("[User]");
    let is_progress = !message.is_empty() && message.bytes().all(|byte| byte == b'.');
    is_tagged_hint
        || is_progress
        || ["CC: ", "Hint: mm: ", "Hint: gc: ", "Hint: opt: "].iter().any(|start| message.starts_with(start))
        || message.ends_with("[SuccessX]")
}
