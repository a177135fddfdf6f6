//! What `show` is asked for.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::tools::operands::is_path;
use crate::tools::scope::{Refusal, Scope};

/// Lines in a window with no end, and in one given as a single line number.
const OPEN_WINDOW: usize = 200;
const SMALL_WINDOW: usize = 40;

#[derive(Clone)]
pub struct Window {
    pub lines: RangeInclusive<usize>,
    /// Whether its end was not asked for, so that it is news that the file goes on.
    pub is_open: bool,
}

impl Window {
    pub const START: Self = Self { lines: 1..=OPEN_WINDOW, is_open: true };
}

pub enum Target {
    Lines(PathBuf, Vec<Window>),
    /// A name, and the one file or folder that it is looked for in.
    Name(String, Option<PathBuf>),
}

/// The targets in order, and the paths in which names without a file of their own are looked for.
pub fn parse(scope: &Scope, words: &[String]) -> Result<(Vec<Target>, Vec<PathBuf>)> {
    let (mut targets, mut bare) = (Vec::new(), Vec::new());
    for (index, word) in words.iter().enumerate() {
        // Before a PATH, a word with a slash may be a key or a heading: `@types/node`.
        let is_file = |word: &str| {
            is_path(scope, word, index == 0) || (words.len() == 1 && word.contains('/') && word.len() > 2)
        };
        let exists = |word: &str| scope.operand(Path::new(word)).is_ok_and(|place| !place.is_folder);
        let mut splits = word.match_indices(':').map(|(at, _)| (&word[..at], &word[at + 1..]));
        let is_split = |(file, rest): &(&str, &str)| {
            !file.is_empty()
                && !rest.starts_with(':')
                && (is_file(file) || exists(file) || window(rest.split(',').next().unwrap_or(rest)).is_some())
        };
        match splits.find(is_split).filter(|_| !exists(word)) {
            Some((file, parts)) => add_parts(&mut targets, located(scope, file), parts)?,
            None if is_file(word) => {
                bare.push(targets.len());
                targets.push(Target::Lines(located(scope, word), vec![Window::START]));
            }
            None => targets.push(Target::Name(word.clone(), None)),
        }
    }
    let mut paths = Vec::new();
    if targets.iter().any(|target| matches!(target, Target::Name(_, None))) {
        for index in bare.into_iter().rev() {
            if let Target::Lines(path, _) = targets.remove(index) {
                paths.push(path);
            }
        }
    } else if let [Target::Lines(_, first), others @ ..] = &mut targets[..]
        && bare.len() == others.len()
    {
        // `show a.nim:1-5 b.nim` is the same window of each.
        for target in others {
            if let Target::Lines(_, windows) = target {
                windows.clone_from(first);
            }
        }
    }
    Ok((targets, paths))
}

/// A file's name, or the end of its path, stands for each file that has it.
fn located(scope: &Scope, file: &str) -> PathBuf {
    let is_missing = matches!(scope.operand(Path::new(file)), Err(Refusal::Missing(_)));
    let is_plain = !file.contains(['*', '?', '[', '{']) && !file.starts_with(['/', '.', '~']);
    if is_missing && is_plain { format!("**/{file}").into() } else { file.into() }
}

fn add_parts(targets: &mut Vec<Target>, file: PathBuf, parts: &str) -> Result<()> {
    // As in sed, `10,20` alone is one range.
    let is_range =
        matches!(parts.split_once(','), Some((first, last)) if number(first).zip(number(last)).is_some());
    let parts = if is_range { parts.replace(',', "-") } else { parts.to_owned() };
    for part in parts.split(',').map(str::trim).filter(|part| !part.is_empty() || parts.is_empty()) {
        // Among other parts, a number is that line alone.
        let line = number(part)
            .filter(|_| parts.contains(','))
            .map(|line| Window { lines: line..=line, is_open: false });
        let Some(window) = line.or_else(|| window(part)).or(part.is_empty().then_some(Window::START)) else {
            targets.push(Target::Name(part.to_owned(), Some(file.clone())));
            continue;
        };
        ensure!(!window.lines.is_empty(), "the range {part} ends before it starts");
        match targets.last_mut() {
            Some(Target::Lines(last, windows)) if *last == file => windows.push(window),
            _ => targets.push(Target::Lines(file.clone(), vec![window])),
        }
    }
    Ok(())
}

/// Digits that overflow mean "to the end".
fn number(digits: &str) -> Option<usize> {
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(usize::MAX).max(1))
}

fn window(text: &str) -> Option<Window> {
    let from = |first: usize, length: usize| Window {
        lines: first..=first.saturating_add(length - 1),
        is_open: true,
    };
    match text.split_once('-') {
        None => Some(from(number(text)?, SMALL_WINDOW)),
        Some((first, "")) => Some(from(number(first)?, OPEN_WINDOW)),
        Some((first, last)) => Some(Window { lines: number(first)?..=number(last)?, is_open: false }),
    }
}
