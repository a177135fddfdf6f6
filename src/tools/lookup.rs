//! Finds a name's declarations. Files are parsed whole, the likeliest first, until the page is full or a budget
//! of bytes is spent.

use std::ops::{ControlFlow, RangeInclusive};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use bstr::ByteSlice;
use grep_matcher::Matcher;

use super::candidates::{self, Candidate};
use super::declarations::{Limits, Parsed, effort};
use super::in_order::in_order;
use super::name::{Likeness, Name};
use super::page::Page;
use super::scope::Scope;
use crate::language::clue::Sign;
use crate::language::{Language, nif};
use crate::syntax::{Declaration, Role};
use crate::terminal::counted;

/// Hits are put in order in rounds of more than this many, so that a later page does not reorder an earlier one.
pub const ROUND: usize = 20;

/// Bytes to parse in vain in files that seem to declare the name.
const STRONG_EFFORT: u64 = 4 << 20;
/// Bytes to parse in the other files while no definition has been found, and after that.
const FULL_EFFORT: u64 = 512 << 10;
const SPARE_EFFORT: u64 = 64 << 10;
/// Opening a file costs as much as parsing this many bytes.
const LEAST_EFFORT: u64 = 256;
/// After this many files that are too large for what is left of a budget, no more are tried.
const MOST_MISFITS: usize = 64;

/// A declaration of the name.
pub struct Hit {
    pub path: PathBuf,
    pub parsed: Arc<Parsed>,
    pub declaration: Declaration,
    pub rank: Rank,
}

/// The least is what was most likely meant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    likeness: Likeness,
    is_forward: bool,
    is_test: bool,
    is_detail: bool,
}

pub struct Lookup<'a> {
    scope: &'a Scope,
    pub name: &'a Name,
    /// Code, and any file that was named.
    files: Vec<Candidate>,
    /// Other documents and data. They count only where no code declares the name.
    documents: Vec<Candidate>,
}

/// Which declarations of a file are wanted.
type Wanted<'w> = &'w (dyn Fn(Language, &Declaration) -> Option<Likeness> + Sync);

/// What the files have given so far.
#[derive(Default)]
struct Tally {
    hits: Vec<Hit>,
    /// How many hits are in their final order.
    settled: usize,
    notes: Vec<String>,
    unchecked: usize,
}

impl<'a> Lookup<'a> {
    /// One for each name.
    pub fn all(
        scope: &'a Scope,
        names: &'a [Name],
        operands: &[PathBuf],
        page: &mut Page,
    ) -> Result<Vec<Self>> {
        let lookup = |(name, candidates): (&'a Name, Vec<Candidate>)| {
            let (files, documents) =
                candidates.into_iter().partition(|file| file.language.is_code() || file.visit.named);
            Self { scope, name, files, documents }
        };
        Ok(names.iter().zip(candidates::find(scope, names, operands, page)?).map(lookup).collect())
    }

    /// The files that have the name as a word.
    pub fn mentions(&self) -> impl Iterator<Item = &Candidate> {
        self.files.iter().filter(|file| file.mentions > 0)
    }

    /// More than `enough` declarations if there are that many, the best first. Headings and keys in files that
    /// were not named are given only if no code has the name, and are otherwise a note.
    pub fn declarations(&self, enough: usize, page: &mut Page) -> Vec<Hit> {
        let is_wanted = |language, declaration: &Declaration| self.name.likeness(language, declaration);
        let has_owner =
            |file: &&Candidate| self.name.owner.is_none() || file.owner_sign.is_some() || file.visit.named;
        let mut tally = self.check(self.files.iter().filter(has_owner), &is_wanted, enough);
        if tally.hits.is_empty() && self.name.owner.is_some() {
            // The qualifier may be a module, or a type that inherits the member.
            let is_wanted =
                |language, declaration: &Declaration| self.name.likeness_of_member(language, declaration);
            let unchecked = tally.unchecked;
            tally = self.check(self.files.iter(), &is_wanted, enough);
            tally.unchecked = tally.unchecked.max(unchecked);
        }
        if tally.hits.is_empty() {
            let documents = self.documents.iter().filter(|file| file.sign == Some(Sign::Strong));
            let keys = self.check(documents, &is_wanted, enough);
            if self.files.iter().all(|file| file.mentions == 0) {
                tally = Tally { notes: [tally.notes, keys.notes].concat(), ..keys };
            } else if !keys.hits.is_empty() {
                let place =
                    |hit: &Hit| format!("{}:{}", self.scope.label(&hit.path), hit.declaration.line_range());
                let places: Vec<String> = keys.hits.iter().take(3).map(place).collect();
                tally.notes.push(format!("also a key or heading: {}", places.join(", ")));
            }
        }
        if tally.unchecked > 0 && tally.hits.len() <= enough {
            let files = counted(tally.unchecked, "more file");
            page.note(format!("did not check {files} with the name; a PATH narrows that"));
        }
        tally.notes.into_iter().take(3).for_each(|note| page.note(note));
        tally.hits
    }

    /// Declarations whose names hold this one, from as many files as are quick to parse.
    pub fn near_names(&self) -> Vec<Hit> {
        let is_near =
            |_, declaration: &Declaration| self.name.is_part_of(&declaration.name).then_some(Likeness::Loose);
        let mut hits = Vec::new();
        let files: Vec<&Candidate> = self.files.iter().collect();
        in_order(
            &within(&files, 2 * SPARE_EFFORT),
            |(file, _), abandoned| self.hits_in(file, &is_near, abandoned),
            |_, found| {
                hits.extend(found.into_iter().flat_map(|(hits, _)| hits));
                ControlFlow::Continue(())
            },
        );
        hits
    }

    fn check(
        &'a self,
        files: impl Iterator<Item = &'a Candidate>,
        is_wanted: Wanted,
        enough: usize,
    ) -> Tally {
        let mut files: Vec<&Candidate> =
            files.filter(|file| file.sign.is_some_and(|sign| sign < Sign::Use)).collect();
        files.sort_by_cached_key(|file| {
            let path = self.scope.short(&file.visit.path);
            (
                file.sign,
                !self.name.is_in_module(path),
                file.owner_sign != Some(Sign::Strong),
                Language::is_test_file(path),
            )
        });
        let (strong, others) = files.split_at(files.partition_point(|file| file.sign == Some(Sign::Strong)));
        let mut tally = Tally { unchecked: files.len(), ..Tally::default() };
        let mut wasted = 0;
        in_order(
            strong,
            |file, abandoned| self.hits_in(file, is_wanted, abandoned),
            |file, found| {
                if !tally.add(found, self.scope, file) && !file.visit.named {
                    wasted += cost(file);
                }
                stop_if(tally.settled > enough || wasted > STRONG_EFFORT)
            },
        );
        let budget = |tally: &Tally| {
            let is_defined = tally.hits.iter().any(|hit| !hit.rank.is_forward && !hit.rank.is_test);
            if is_defined { SPARE_EFFORT } else { FULL_EFFORT }
        };
        if tally.settled <= enough {
            let mut spent = 0;
            in_order(
                &within(others, budget(&tally)),
                |(file, _), abandoned| self.hits_in(file, is_wanted, abandoned),
                |(file, cost), found| {
                    spent += cost;
                    tally.add(found, self.scope, file);
                    stop_if(tally.settled > enough || spent > budget(&tally))
                },
            );
        }
        tally.settle();
        tally
    }

    /// The file's hits, and a caution if they or the name are on unsure lines.
    fn hits_in(
        &self,
        file: &Candidate,
        is_wanted: Wanted,
        abandoned: &AtomicBool,
    ) -> Result<(Vec<Hit>, Option<String>)> {
        let (path, language) = (&file.visit.path, file.language);
        let mut parsed = Parsed::read_within(path, Limits { abandoned, ..Limits::USUAL })?;
        let liken = |declaration: Declaration| Some((is_wanted(language, &declaration)?, declaration));
        let named =
            std::mem::take(&mut parsed.declarations).into_iter().filter(|it| it.role != Role::Heading);
        let mut found: Vec<_> = named.filter_map(liken).collect();
        if found.is_empty() && language == Language::Nif && file.visit.named {
            let forms = nif::forms_with(&parsed.source, &|atom| self.name.is(language, atom));
            found = forms.into_iter().map(|form| (Likeness::Loose, form)).collect();
        }
        let lines: Vec<&[u8]> =
            if parsed.unsure.is_empty() { Vec::new() } else { parsed.source.lines().collect() };
        let has_name = |number: usize| {
            lines
                .get(number - 1)
                .is_some_and(|line| self.name.matcher(language).is_match(line).unwrap_or(false))
        };
        let overlaps = |unsure: &RangeInclusive<usize>, own: &RangeInclusive<usize>| {
            unsure.start() <= own.end() && own.start() <= unsure.end()
        };
        let caution = parsed.caution(|unsure| {
            unsure.clone().any(has_name)
                || found.iter().take(ROUND).any(|(_, it)| overlaps(unsure, &it.lines))
        });
        let (parsed, in_tests) = (Arc::new(parsed), Language::is_test_file(self.scope.short(path)));
        let hit = |(likeness, declaration): (Likeness, Declaration)| {
            let (is_forward, is_detail) = (declaration.is_forward, declaration.role == Role::Detail);
            let rank = Rank { likeness, is_forward, is_test: in_tests || declaration.is_test, is_detail };
            Hit { path: path.clone(), parsed: Arc::clone(&parsed), declaration, rank }
        };
        Ok((found.into_iter().map(hit).collect(), caution))
    }
}

impl Tally {
    /// Whether the file had a hit.
    fn add(&mut self, found: Result<(Vec<Hit>, Option<String>)>, scope: &Scope, file: &Candidate) -> bool {
        let (hits, note) = found.unwrap_or_else(|fault| (Vec::new(), Some(fault.to_string())));
        self.notes.extend(note.map(|note| format!("{}: {note}", scope.label(&file.visit.path))));
        let has_hit = !hits.is_empty();
        self.unchecked -= 1;
        self.hits.extend(hits);
        if self.hits.len() - self.settled > ROUND {
            self.settle();
        }
        has_hit
    }

    fn settle(&mut self) {
        self.hits[self.settled..].sort_by_key(|hit| hit.rank);
        self.settled = self.hits.len();
    }
}

fn stop_if(is_done: bool) -> ControlFlow<()> {
    if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

fn cost(file: &Candidate) -> u64 {
    let size = Path::metadata(&file.visit.path).map_or(0, |metadata| metadata.len());
    effort(file.language, size).max(LEAST_EFFORT)
}

/// The first files that fit in a budget together, each with its cost. Files that were named always fit.
fn within<'f>(files: &[&'f Candidate], mut budget: u64) -> Vec<(&'f Candidate, u64)> {
    let (mut fitting, mut misfits) = (Vec::new(), 0);
    for &file in files {
        let cost = if file.visit.named { 0 } else { cost(file) };
        if cost <= budget {
            fitting.push((file, cost));
            budget -= cost;
        } else if misfits == MOST_MISFITS {
            break;
        } else {
            misfits += 1;
        }
    }
    fitting
}
