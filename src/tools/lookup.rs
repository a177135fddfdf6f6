//! Finds a name's declarations. A text search ranks the files, so that few have to be parsed.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::Result;
use bstr::ByteSlice;

use super::declarations::{Declaration, Parsed, Role, nif};
use super::lines::LineReader;
use super::name::Name;
use super::page::Page;
use super::scope::{Scope, language_of};
use super::search::Matching;
use super::text::counted;
use super::walk::{Files, Visit};
use crate::language::Language;

/// Bytes to parse in files that show no sign of a declaration, or after better signs were borne out.
const SPARE_EFFORT: u64 = 128 << 10;
/// Bytes to parse in files with some sign of one, while nothing has been found.
const FULL_EFFORT: u64 = 8 << 20;
/// The scanners for Nim and NIF cost about this many times less than a tree-sitter parse.
const SCANNER_DISCOUNT: u64 = 16;

const KEYWORDS: &str = "class const converter def define enum fn func function interface iterator let macro \
    macro_rules method mod module namespace proc static struct template trait type union var";

/// How much a line looks like a declaration of the name, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    /// `fn name`
    Strong,
    /// `name: int`, which is a field or an argument.
    Weak,
    Mention,
    /// Only a longer or differently spelled name is there.
    Near,
}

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
        for file in files {
            if count > enough {
                break;
            }
            if file.sign != Sign::Strong && !file.visit.named {
                let allowed = if file.sign == Sign::Weak && count == 0 { FULL_EFFORT } else { SPARE_EFFORT };
                let cost = if effort < allowed { file.cost() } else { allowed };
                if effort + cost > allowed {
                    passed_over += usize::from(file.sign == Sign::Weak);
                    continue;
                }
                effort += cost;
            }
            let Some(mut hit) = self.declared_in(file, scope, page) else { continue };
            if hit.parsed.declarations.iter().any(|declaration| self.name.has_owner_of(declaration)) {
                hit.parsed.declarations.retain(|declaration| self.name.has_owner_of(declaration));
                count += hit.parsed.declarations.len();
                hits.push(hit);
            } else if others.len() <= enough {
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

    fn declared_in(&self, file: &Candidate, scope: &Scope, page: &mut Page) -> Option<Hit> {
        let path = file.visit.path.clone();
        let mut parsed = Parsed::read(&path)
            .map_err(|fault| page.note(format!("{}: {fault}", scope.label(&path))))
            .ok()?;
        let is_name = |other: &str| self.name.is(file.language, other);
        parsed
            .declarations
            .retain(|declaration| declaration.role != Role::Heading && is_name(&declaration.name));
        if parsed.declarations.is_empty() && file.language == Language::Nif && file.visit.named {
            parsed.declarations = nif::forms_with(&parsed.source, &is_name);
        }
        (!parsed.declarations.is_empty()).then_some(Hit { path, parsed })
    }

    /// Declarations whose names hold this one, from as many files as are quick to parse.
    pub fn near_names(&self) -> Vec<Hit> {
        let is_near = |declaration: &Declaration| {
            declaration.role != Role::Heading && self.name.is_part_of(&declaration.name)
        };
        let mut effort = 0;
        let affordable = self.candidates.iter().take_while(|file| {
            let before = effort;
            effort += file.cost();
            before < 2 * SPARE_EFFORT
        });
        let hits = affordable.filter_map(|file| {
            let mut parsed = Parsed::read(&file.visit.path).ok()?;
            parsed.declarations.retain(is_near);
            Some(Hit { path: file.visit.path.clone(), parsed })
        });
        hits.filter(|hit| !hit.parsed.declarations.is_empty()).collect()
    }
}

impl Candidate {
    fn cost(&self) -> u64 {
        let size = self.visit.path.metadata().map_or(0, |metadata| metadata.len());
        if matches!(self.language, Language::Nim | Language::Nif) { size / SCANNER_DISCOUNT } else { size }
    }
}

/// A source file's language, its best sign of a declaration, and how many lines have the name.
fn weigh(reader: &mut LineReader, visit: &Visit, name: &Name) -> Option<(Language, Sign, usize)> {
    let language = language_of(&visit.path)?;
    let (mut best, mut mentions) = (None, 0);
    let outcome = reader.read(&visit.path, &name.loose, |line| {
        let mut sign = Sign::Near;
        name.occurrences(language, line.text, |at| sign = sign.min(sign_of(language, line.text, at)));
        mentions += usize::from(sign != Sign::Near);
        best = Some(sign.min(best.unwrap_or(sign)));
        true
    });
    outcome.ok().and(best).map(|sign| (language, sign, mentions))
}

fn sign_of(language: Language, line: &[u8], at: Range<usize>) -> Sign {
    // A short view keeps a minified line linear.
    let before = &line[at.start.saturating_sub(200)..at.start];
    let after = line[at.end..line.len().min(at.end + 200)].trim_ascii();
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let lead = before.trim_ascii_start();
    if [&b"//"[..], b"/*", b"* ", b"# ", b"##"].iter().any(|comment| lead.starts_with(comment))
        && !lead.contains_str("define")
    {
        return Sign::Mention;
    }
    let words = lead.trim_end_with(|character| " \t*!`#".contains(character));
    let last_word = words.rsplit(|byte| !is_word(byte)).next().unwrap_or_default();
    let follows_keyword = !last_word.is_empty()
        && KEYWORDS.as_bytes().split(|&byte| byte == b' ').any(|word| word == last_word);
    let is_unindented = lead.len() == before.len();
    let leads_line = words.iter().all(|byte| is_word(byte) || b" \t,*".contains(byte));
    let next = after.first().copied().unwrap_or(b'\n');
    let is_strong = match language {
        Language::Nif => before.ends_with(b":") || lead.contains_str("(proc") || lead.contains_str("(type"),
        Language::Nim => follows_keyword || matches!(next, b'*' | b'`'),
        Language::Rust => {
            (follows_keyword && !words.ends_with(b"*const"))
                || words.ends_with(b"static mut")
                || words.ends_with(b"fn r")
        }
        Language::Python => follows_keyword || (is_unindented && leads_line && b"=:,".contains(&next)),
        Language::Go => {
            follows_keyword || (lead.starts_with(b"func") && words.ends_with(b")") && next == b'(')
        }
        Language::JavaScript | Language::TypeScript => {
            let is_method = leads_line && b"(<".contains(&next) && after.ends_with(b"{");
            let is_bound =
                b"=:".contains(&next) && (after.contains_str("function") || after.contains_str("=>"));
            follows_keyword || is_method || is_bound
        }
        Language::C => {
            let ends_typedef = lead.starts_with(b"typedef") && b";)([,".contains(&next);
            let is_declared =
                is_unindented && (leads_line || lead.starts_with(b"}")) && b"(;=[,".contains(&next);
            last_word == b"define"
                || (follows_keyword && b"{\n".contains(&next))
                || ends_typedef
                || is_declared
        }
    };
    let is_listed = leads_line || lead.starts_with(b"pub") || words.ends_with(b",") || words.ends_with(b"{");
    match (is_strong, follows_keyword || is_listed) {
        (true, _) => Sign::Strong,
        (false, true) if could_end_name(language, next, leads_line) => Sign::Weak,
        _ => Sign::Mention,
    }
}

/// Whether `next` can follow a field, variant or grouped variable.
fn could_end_name(language: Language, next: u8, leads_line: bool) -> bool {
    b":=,;[?{}\n".contains(&next) || (leads_line && (language == Language::Go || b"(<".contains(&next)))
}
