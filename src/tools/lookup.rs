//! Finds a name's declarations. A text search ranks the files, so that few have to be parsed.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::Result;
use grep_matcher::Matcher;
use grep_regex::RegexMatcher;

use super::declarations::{Declaration, Parsed, Role, nif};
use super::lines::LineReader;
use super::name::Name;
use super::page::Page;
use super::scope::{Scope, language_of};
use super::search::Matching;
use super::signs::{Sign, sign_of};
use super::walk::{Files, Visit};
use crate::language::Language;
use crate::terminal::counted;

/// Bytes to parse in files with no sign of a declaration, or with a weak one once something has been found.
const SPARE_EFFORT: usize = 48 << 10;
/// Bytes to parse in files with a weak sign while nothing has been found.
const FULL_EFFORT: usize = 512 << 10;

/// In this many of the likeliest files, if they are small, every mention is checked.
const THOROUGH_FILES: usize = 3;

struct Candidate {
    visit: Visit,
    language: Language,
    sign: Sign,
    mentions: usize,
}

/// One file's declarations of the name.
pub struct Hit {
    pub path: PathBuf,
    pub parsed: Parsed,
}

pub struct Lookup<'a> {
    name: &'a Name,
    candidates: Vec<Candidate>,
}

impl<'a> Lookup<'a> {
    pub fn new(scope: &Scope, name: &'a Name, operands: &[PathBuf], page: &mut Page) -> Result<Self> {
        let found = Files { scope, operands, globs: &[] }.collect(page, || {
            let (mut reader, name) = (LineReader::unnumbered(), name.clone());
            move |visit: &Visit| weigh(&mut reader, visit, &name)
        })?;
        let candidates = found.into_iter().map(|(visit, (language, sign, mentions))| Candidate {
            visit,
            language,
            sign,
            mentions,
        });
        Ok(Self { name, candidates: candidates.collect() })
    }

    /// The files that have the name as a word.
    pub fn uses(&self) -> Vec<Matching<'a>> {
        let matching = |file: &Candidate| Matching {
            path: file.visit.path.clone(),
            count: file.mentions,
            matcher: self.name.matcher(file.language),
        };
        self.candidates.iter().filter(|file| file.mentions > 0).map(matching).collect()
    }

    /// More than `enough` declarations if there are that many, likeliest files first.
    pub fn declarations(&self, scope: &Scope, enough: usize, page: &mut Page) -> Vec<Hit> {
        let mut files: Vec<&Candidate> =
            self.candidates.iter().filter(|file| file.sign != Sign::Near).collect();
        files.sort_by_key(|file| file.sign);
        let (mut hits, mut others) = (Vec::new(), Vec::new());
        let (mut count, mut effort, mut passed_over) = (0, 0, 0);
        for (index, file) in files.into_iter().enumerate() {
            if count > enough {
                break;
            }
            let is_spare = file.sign != Sign::Strong && !file.visit.named;
            let allowed = if file.sign == Sign::Weak && count == 0 { FULL_EFFORT } else { SPARE_EFFORT };
            if is_spare && effort >= allowed {
                passed_over += usize::from(file.sign == Sign::Weak);
                continue;
            }
            let (mut hit, cost) = match self.declared_in(file, index < THOROUGH_FILES) {
                Ok(outcome) => outcome,
                Err(fault) => {
                    page.note(format!("{}: {fault}", scope.label(&file.visit.path)));
                    continue;
                }
            };
            effort += if is_spare { cost } else { 0 };
            if hit.parsed.declarations.iter().any(|declaration| self.name.has_owner_of(declaration)) {
                hit.parsed.declarations.retain(|declaration| self.name.has_owner_of(declaration));
                count += hit.parsed.declarations.len();
                hits.push(hit);
            } else if !hit.parsed.declarations.is_empty() && others.len() <= enough {
                others.push(hit);
            }
        }
        if passed_over > 0 && count <= enough {
            let files = counted(passed_over, "more file");
            page.note(format!(
                "did not check {files} for a field or variable of this name; a PATH narrows that"
            ));
        }
        // The qualifier may be a module, which is no declaration's owner.
        if hits.is_empty() { others } else { hits }
    }

    /// The file's declarations of the name, and what they cost to find.
    fn declared_in(&self, file: &Candidate, thorough: bool) -> Result<(Hit, usize)> {
        let &Candidate { language, sign, visit: Visit { ref path, named }, .. } = file;

        let (mut parsed, cost) = Parsed::read_around(path, |source| {
            let every_mention = named || (thorough && source.len() <= SPARE_EFFORT);
            let weakest = if every_mention { Sign::Mention } else { sign.max(Sign::Weak) };
            let found = occurrences(self.name.matcher(language), source);
            found.filter(|at| sign_of(language, source, at.clone()) <= weakest).map(|at| at.start).collect()
        })?;
        let is_name = |other: &str| self.name.is(language, other);
        parsed
            .declarations
            .retain(|declaration| declaration.role != Role::Heading && is_name(&declaration.name));
        if parsed.declarations.is_empty() && language == Language::Nif && named {
            parsed.declarations = nif::forms_with(&parsed.source, &is_name);
        }
        Ok((Hit { path: path.clone(), parsed }, cost))
    }

    /// Declarations whose names hold this one, from as many files as are quick to parse.
    pub fn near_names(&self) -> Vec<Hit> {
        let is_near = |declaration: &Declaration| {
            declaration.role != Role::Heading && self.name.is_part_of(&declaration.name)
        };
        let (mut hits, mut effort) = (Vec::new(), 0);
        for Candidate { visit: Visit { path, .. }, language, .. } in &self.candidates {
            let places = |source: &[u8]| {
                occurrences(self.name.loose_matcher(*language), source).map(|at| at.start).collect()
            };
            let Ok((mut parsed, cost)) = Parsed::read_around(path, places) else { continue };
            parsed.declarations.retain(is_near);
            if !parsed.declarations.is_empty() {
                hits.push(Hit { path: path.clone(), parsed });
            }
            effort += cost;
            if effort > 2 * SPARE_EFFORT {
                break;
            }
        }
        hits
    }
}

/// Where `matcher`, which never matches empty text, matches.
fn occurrences(matcher: &RegexMatcher, text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let find_from =
        |start| matcher.find_at(text, start).ok().flatten().map(|found| found.start()..found.end());
    std::iter::successors(find_from(0), move |previous| find_from(previous.end))
}

/// A source file's language, its best sign of a declaration, and how many lines have the name.
fn weigh(reader: &mut LineReader, visit: &Visit, name: &Name) -> Option<(Language, Sign, usize)> {
    let language = language_of(&visit.path)?;
    let (mut best, mut mentions) = (None, 0);
    let outcome = reader.read(&visit.path, name.loose_matcher(language), |line| {
        let mut found = occurrences(name.matcher(language), line.text).peekable();
        mentions += usize::from(found.peek().is_some());
        if best != Some(Sign::Strong) {
            best = found.map(|at| sign_of(language, line.text, at)).chain(best).min().or(Some(Sign::Near));
        }
        true
    });
    outcome.ok().and(best).map(|sign| (language, sign, mentions))
}
