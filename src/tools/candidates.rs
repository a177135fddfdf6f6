//! The files that have a name, and how likely each is to declare it. One text search finds them.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use grep_matcher::Matcher;
use grep_regex::RegexMatcher;

use super::declarations::outlined_language;
use super::lines::LineReader;
use super::name::Name;
use super::page::Page;
use super::scope::Scope;
use super::walk::{Files, Visit};
use crate::language::Language;
use crate::language::clue::Sign;

pub struct Candidate {
    pub visit: Visit,
    pub language: Language,
    /// The best in the file. `None` if only a longer or differently spelled name is there.
    pub sign: Option<Sign>,
    /// The same for the name's owner, if it has one.
    pub owner_sign: Option<Sign>,
    /// How many lines have the name.
    pub mentions: usize,
}

/// The candidates for each of the names, from one pass over the files.
pub fn find(
    scope: &Scope,
    names: &[Name],
    operands: &[PathBuf],
    page: &mut Page,
) -> Result<Vec<Vec<Candidate>>> {
    let any_name = (names.len() > 1).then(|| Name::any_near(names)).transpose()?;
    let found = Files { scope, operands, globs: &[] }.collect(page, || {
        let (mut reader, names, any_name) = (LineReader::unnumbered(), names.to_vec(), any_name.clone());
        move |visit: &Visit| {
            let ignores_style = outlined_language(&visit.path)?.descriptor().ignores_style;
            if let Some(matchers) = any_name.as_ref().filter(|_| !visit.named) {
                reader.has_match(&visit.path, &matchers[usize::from(ignores_style)]).then_some(())?;
            }
            let weighed = names
                .iter()
                .enumerate()
                .filter_map(|(index, name)| Some((index, weigh(&mut reader, visit, name)?)));
            Some(weighed.collect::<Vec<_>>()).filter(|weighed| !weighed.is_empty())
        }
    })?;
    let mut candidates: Vec<Vec<Candidate>> = names.iter().map(|_| Vec::new()).collect();
    for (index, candidate) in found.into_iter().flat_map(|(_, weighed)| weighed) {
        candidates[index].push(candidate);
    }
    Ok(candidates)
}

fn weigh(reader: &mut LineReader, visit: &Visit, name: &Name) -> Option<Candidate> {
    let language = outlined_language(&visit.path)?;
    if !language.is_code() && !visit.named && is_lock_file(&visit.path) {
        return None;
    }
    let (clues, mut is_near) = (language.descriptor().clues, false);
    let (mut sign, mut mentions) = (None, 0);
    let outcome = reader.read(&visit.path, name.loose_matcher(language), |line| {
        // A heading may be in another letter case.
        let matcher = if language.is_code() { name.matcher(language) } else { name.loose_matcher(language) };
        let mut found = occurrences(matcher, line.text).peekable();
        (is_near, mentions) = (true, mentions + usize::from(found.peek().is_some()));
        if sign != Some(Sign::Strong) {
            sign = found.map(|at| clues.sign(line.text, at)).chain(sign).min();
        }
        true
    });
    outcome.ok().filter(|()| is_near || visit.named)?;
    if visit.named || (name.is_phrase() && sign.is_some()) {
        sign = Some(Sign::Strong);
    }
    let mut owner_sign = None;
    if let Some(owner) = name.owner.as_ref().filter(|_| sign.is_some_and(|sign| sign < Sign::Use)) {
        let outcome = reader.read(&visit.path, owner.matcher(language), |line| {
            let found = occurrences(owner.matcher(language), line.text);
            owner_sign = found.map(|at| clues.sign(line.text, at)).chain(owner_sign).min();
            owner_sign != Some(Sign::Strong)
        });
        outcome.ok()?;
    }
    Some(Candidate { visit: visit.clone(), language, sign, owner_sign, mentions })
}

/// `package-lock.json` and its like have a key for every package, and none that anyone wrote.
fn is_lock_file(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().as_encoded_bytes();
    ["-lock", ".lock", "-shrinkwrap"].iter().any(|ending| stem.ends_with(ending.as_bytes()))
}

/// Where `matcher`, which never matches empty text, matches.
pub fn occurrences(matcher: &RegexMatcher, text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let find_from =
        |start| matcher.find_at(text, start).ok().flatten().map(|found| found.start()..found.end());
    std::iter::successors(find_from(0), move |previous| find_from(previous.end))
}
