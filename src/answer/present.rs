//! What the programs printed, as the text of an answer: no longer than it must be, and open about any cut.

use std::collections::BTreeMap;

use bstr::ByteSlice;

use super::stream::{Block, Origin, Remarks, SourceFile, content};
use super::{Piece, Setting};
use crate::terminal::{counted, printable, printable_around};
use crate::tools::map::map;
use crate::tools::outline;
use crate::tools::page::{Cap, fair_share};

/// Every host passes on a denial of this size whole.
pub const WHOLE_ANSWER: usize = 40_000;
/// What a host would have given of one command.
pub const WINDOW_BYTES: usize = 30_000;
/// Of the matches or names of one look-up. More than this calls for a narrower question.
pub const SEARCH_BYTES: usize = 10_000;
const LONGEST_ROW: usize = 500;
const LONGEST_NOTE: usize = 500;
const MOST_NOTES: usize = 6;
const MOST_NAMED_FILES: usize = 12;

pub fn present(pieces: &[Piece], setting: &Setting) -> String {
    let render = |piece: &Piece, room: usize| Sheet::new(piece, setting, room).render();
    let texts: Vec<Passage> = pieces.iter().map(|piece| render(piece, WINDOW_BYTES)).collect();
    let sizes = texts.iter().map(|passage| passage.text.len()).collect();
    let share = fair_share(sizes, WHOLE_ANSWER).unwrap_or(WHOLE_ANSWER);
    let mut whole = Passage::default();
    for (index, (piece, own)) in pieces.iter().zip(texts).enumerate() {
        if whole.text.len() > WHOLE_ANSWER {
            return whole.text
                + &format!("[left out the output of {}]\n", counted(pieces.len() - index, "more command"));
        }
        let own =
            if own.text.len() <= share { own } else { render(piece, share.saturating_sub(LONGEST_NOTE)) };
        whole.add(&own.text, own.is_under_name);
    }
    whole.text
}

#[derive(Default)]
struct Passage {
    text: String,
    /// Whether it ends in rows that stand under the name of their file.
    is_under_name: bool,
}

impl Passage {
    /// An empty line keeps other numbered lines from being taken for more of those rows.
    fn add(&mut self, text: &str, is_under_name: bool) {
        if self.is_under_name && text.starts_with(|first: char| first.is_ascii_digit()) {
            self.text.push('\n');
        }
        self.text += text;
        self.is_under_name = if text.is_empty() { self.is_under_name } else { is_under_name };
    }
}

/// The answer to one pipeline.
struct Sheet<'a> {
    piece: &'a Piece,
    setting: &'a Setting<'a>,
    passage: Passage,
    room: usize,
    /// The part of the room that is open to what is not a window of a file.
    search_room: usize,
    is_altered: bool,
}

impl<'a> Sheet<'a> {
    fn new(piece: &'a Piece, setting: &'a Setting<'a>, room: usize) -> Self {
        Self {
            piece,
            setting,
            passage: Passage::default(),
            room,
            search_room: SEARCH_BYTES,
            is_altered: false,
        }
    }

    fn render(mut self) -> Passage {
        let Piece { stream, remarks: told, .. } = self.piece;
        if stream.size() > SEARCH_BYTES
            && !stream.mapped.is_empty()
            && let Some(scope) = self.setting.files.scope()
            && let Ok(map) = map(scope, &stream.mapped, Cap { max_bytes: None })
            && map.text.len() < self.room
        {
            let text =
                format!("[{} names are too many to list; a map:]\n{}", stream.lines().count(), map.text);
            return Passage { text, is_under_name: false };
        }
        let mut notes = Vec::from_iter(self.add_blocks(&stream.blocks));
        let goes_on = notes.is_empty() && !stream.overflow.is_empty();
        let rest = if stream.is_all_told { "all the rest" } else { "what another order of files could give" };
        let has_overflow = goes_on && self.push(&format!("[past the limit, {rest}:]"), true);
        notes.extend(has_overflow.then(|| self.add_blocks(&stream.overflow)).flatten());
        if told.was_cut && !(has_overflow && stream.is_all_told) {
            notes.push("the limit cut more lines".to_owned());
        }
        notes.extend(
            self.is_altered.then(|| "… marks a cut line, and \u{fffd} a byte that is not text".to_owned()),
        );
        notes.extend(remarks(told, stream.blocks.is_empty(), self.setting));
        let notes = notes.iter().map(|note| format!("[{}]\n", printable(note.as_bytes(), LONGEST_NOTE)));
        self.passage.text.extend(notes);
        self.passage
    }

    /// The note on what did not fit.
    fn add_blocks(&mut self, blocks: &[Block]) -> Option<String> {
        let files: Vec<&SourceFile> = blocks.iter().filter_map(Block::file).collect();
        let (has_many_files, mut last_file) = (files.iter().any(|file| *file != files[0]), None);
        for (index, block) in blocks.iter().enumerate() {
            let before = blocks[..index].last().filter(|before| before.origin == Origin::Other);
            let line_before = before.and_then(|before| before.text.lines().next_back());
            let is_headed =
                line_before.zip(block.file()).is_some_and(|(line, file)| line.contains_str(&file.name));
            let is_new_file = std::mem::replace(&mut last_file, block.file()) != block.file();
            let stopped_at = match &block.origin {
                Origin::Lines { file, is_window, .. } => {
                    self.add_lines(block, file, *is_window, has_many_files && is_new_file && !is_headed)
                }
                Origin::Rows(name) => self.add_rows(block, name),
                Origin::Other => self.add_rows(block, ""),
            };
            if let Some(offset) = stopped_at {
                return Some(cut_note(&blocks[index..], offset, self.piece, self.setting));
            }
        }
        None
    }

    fn push(&mut self, line: &str, is_search: bool) -> bool {
        let size = line.len() + 1;
        let fits = size <= self.room && (!is_search || size <= self.search_room);
        if fits {
            self.room -= size;
            self.search_room -= if is_search { size } else { 0 };
            self.passage.add(&[line, "\n"].concat(), false);
        }
        fits
    }

    /// The index of the first line that did not fit.
    fn add_lines(
        &mut self,
        block: &Block,
        file: &SourceFile,
        is_window: bool,
        needs_name: bool,
    ) -> Option<usize> {
        let name = printable(file.name.as_bytes(), LONGEST_ROW);
        let is_too_large = !is_window && (self.setting.is_too_large)(&file.real, block.text.len());
        if is_too_large {
            let lines = counted(file.line_count, "line");
            let heading = format!("[{name} ({lines}) is too large to read whole; its outline:]\n");
            let room = self.room.checked_sub(heading.len() + 1).filter(|room| *room > LONGEST_NOTE);
            let room = room.filter(|_| self.setting.files.scope().is_some());
            if let Some(outline) = room.and_then(|room| outline::brief(&file.real, room)) {
                return (!self.push(&(heading + &outline), false)).then_some(0);
            }
        }
        let mut heading = needs_name.then(|| format!("==> {name} <==\n"));
        block.text.lines_with_terminator().map(content).position(|line| {
            // A carriage return stays, so that the text can be edited.
            let (plain, ending) = line.strip_suffix(b"\r").map_or((line, ""), |plain| (plain, "\r"));
            let text = printable(plain, usize::MAX);
            self.is_altered |= text.as_bytes() != plain;
            !self.push(&[&heading.take().unwrap_or_default(), &text, ending].concat(), is_too_large)
        })
    }

    /// Numbered rows of one file stand under its name, which they would otherwise each repeat.
    fn add_rows(&mut self, block: &Block, name: &str) -> Option<usize> {
        let short_name = printable(shortened(name, self.piece, self.setting).as_bytes(), LONGEST_ROW);
        let is_numbered = |rest: &[u8]| {
            let digits = rest.iter().skip(1).take_while(|byte| byte.is_ascii_digit()).count();
            digits > 0 && rest.get(digits + 1).is_some_and(|mark| b":-".contains(mark))
        };
        let rows = || {
            block.text.lines().filter(|line| *line != b"--").map(|line| line.strip_prefix(name.as_bytes()))
        };
        let is_grouped =
            !name.is_empty() && rows().nth(1).is_some() && rows().all(|rest| rest.is_some_and(is_numbered));
        let mut heading = is_grouped.then(|| format!("{short_name}\n"));
        block.text.lines().position(|line| {
            self.passage.is_under_name &= !is_grouped || heading.is_some();
            let (start, rest) = match line.strip_prefix(name.as_bytes()) {
                Some(rest) if is_grouped => {
                    (heading.take().unwrap_or_default(), rest.get(1..).unwrap_or(rest))
                }
                Some(rest) => (short_name.clone(), rest),
                None => (String::new(), line),
            };
            let text = self.row(rest);
            let fits = self.push(&(start + &text), true);
            self.passage.is_under_name |= is_grouped;
            !fits
        })
    }

    /// A long row keeps its start, which has its number, and the text around its first match.
    fn row(&mut self, line: &[u8]) -> String {
        let finder = self.piece.remarks.finder.as_ref().filter(|_| line.len() > LONGEST_ROW);
        let text = match finder.and_then(|finder| finder.matches(line).next()) {
            Some(found) if found.start > LONGEST_ROW / 2 => {
                printable(line, LONGEST_ROW / 8)
                    + printable_around(line, found.start, LONGEST_ROW).trim_start_matches('…')
            }
            _ => printable(line, LONGEST_ROW),
        };
        self.is_altered |= text.as_bytes() != line;
        text
    }
}

/// An absolute name from the current folder.
fn shortened<'n>(name: &'n str, piece: &Piece, setting: &Setting) -> &'n str {
    let inside = crate::call::path::below(&setting.scene.cwd, name);
    inside.filter(|inside| piece.is_at_start && !inside.is_empty()).unwrap_or(name)
}

/// Says what follows line `offset` of the first block.
fn cut_note(blocks: &[Block], offset: usize, piece: &Piece, setting: &Setting) -> String {
    let (mut total, mut files) = (0, BTreeMap::<&str, usize>::new());
    for (index, block) in blocks.iter().enumerate() {
        let count = block.text.lines().count() - if index == 0 { offset } else { 0 };
        total += count;
        match &block.origin {
            Origin::Rows(name) => *files.entry(name).or_default() += count,
            Origin::Lines { file, .. } => *files.entry(&file.name).or_default() += count,
            Origin::Other => {}
        }
    }
    let mut note = format!("left out {}", counted(total, "more line"));
    if let Origin::Lines { file, first, .. } = &blocks[0].origin {
        note += &format!("; {} goes on at line {}", file.name, first + offset);
        files.remove(file.name.as_str());
    }
    let count = |(name, count): (&&str, &usize)| format!("{} {count}", shortened(name, piece, setting));
    let named: Vec<String> = files.iter().take(MOST_NAMED_FILES).map(count).collect();
    match files.len() {
        0 => note,
        count => format!(
            "{note}; in {}: {}{}",
            counted(count, "file"),
            named.join(", "),
            if count > named.len() { ", …" } else { "" }
        ),
    }
}

fn remarks(remarks: &Remarks, is_empty: bool, setting: &Setting) -> Vec<String> {
    let told =
        remarks.errors.iter().chain(&remarks.notes).chain(remarks.silenced.iter().filter(|_| is_empty));
    let mut notes: Vec<String> = told.cloned().collect();
    notes.dedup();
    if notes.len() > MOST_NOTES {
        let more = notes.split_off(MOST_NOTES).len();
        notes.push(format!("and {more} more such notes"));
    }
    let left_out = &remarks.left_out;
    notes.extend(left_out.fault_notes());
    let is_only_git = left_out.out_of_view.iter().all(|entry| entry.path.ends_with(".git"));
    let unsearched = setting.files.scope().and_then(|scope| left_out.view_note(scope));
    let unsearched = unsearched.filter(|_| is_empty || (remarks.falls_short && !is_only_git));
    if is_empty && remarks.has_read && (remarks.errors.is_empty() || remarks.has_swept) {
        let nothing = if remarks.has_searched { "no matches" } else { "no output" };
        let whole = (remarks.has_swept && notes.is_empty())
            .then(|| "nothing was skipped as ignored or hidden".to_owned());
        notes.insert(0, unsearched.or(whole).map_or(nothing.to_owned(), |why| format!("{nothing}; {why}")));
    } else {
        notes.extend(unsearched);
    }
    notes
}
