//! What the agent did after a denial that really happened.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::mem::take;

use serde::Serialize;

use super::Past;
use super::tally::{MOST_LISTED, quoted};
use crate::NAME;
use crate::call::{Action, Effect, ReadKind, Segment, Text, path};
use crate::judge::Judgement;
use crate::policy::Rule;
use crate::report::transcript::Refusal;

/// An agent may load a tool or update its notes first.
const CALLS_WATCHED: u8 = 3;
/// More denials than any one turn holds.
const MOST_OPEN: usize = 100;
const MOST_CLUES: usize = 8;
const OWN_ANSWERS: [&str; 5] = ["search", "symbols", "outline", "show", "compile"];
/// Ways to read code that the lock does not stop.
const GIT_READERS: [&str; 6] = ["grep", "show", "cat-file", "blame", "ls-files", "ls-tree"];
const OTHER_READERS: [&str; 10] =
    ["python", "perl", "ruby", "node", "bun", "php", "ls", "dd", "strings", "read"];

#[derive(Default, Serialize)]
pub struct Outcomes {
    /// The denial held the answer, and the agent did not ask again.
    pub used_answer: u64,
    pub took_redirect: u64,
    pub respelled: u64,
    /// Ran a denied command by putting this program's name in it.
    pub escaped: u64,
    pub lifted_lock: u64,
    pub moved_on: u64,
}

#[derive(Serialize)]
pub struct Respelling {
    pub question: String,
    pub count: u64,
    /// The first example.
    pub denied: String,
    pub respelled_as: String,
}

#[derive(Default)]
pub struct DenialWatch {
    outcomes: Outcomes,
    respellings: BTreeMap<String, Respelling>,
    open: Vec<Denial>,
}

struct Denial {
    call: String,
    /// The denial as the agent saw it.
    advice: String,
    has_answer: bool,
    question: Question,
    calls_left: u8,
}

/// What a denied call wanted to know.
struct Question {
    /// `None` for a compiler run, and for any other command under `strict`.
    kind: Option<ReadKind>,
    wording: String,
    /// Text that a second try would repeat: the pattern's words, or else the names of the files.
    clues: Vec<String>,
}

impl DenialWatch {
    pub fn open(&mut self, past: &Past, judgement: &Judgement, refusal: Refusal) {
        let finding = judgement.denial().filter(|finding| finding.rule.is_lock());
        let has_answer = matches!(refusal, Refusal::Answer(_));
        let advice = match refusal {
            Refusal::Lock(advice) | Refusal::Answer(advice) => advice,
            Refusal::OtherHook(advice) if finding.is_some_and(|finding| finding.rule != Rule::Strict) => {
                advice
            }
            _ => return,
        };
        if self.open.len() == MOST_OPEN {
            self.close();
        }
        // The settings of the day may have denied what today's pass.
        let denied = finding.and_then(|finding| Question::of(finding.effect.as_ref()?));
        let question = denied.or_else(|| questions(judgement).next()).unwrap_or_else(|| {
            let program = judgement.segments.iter().find_map(|segment| segment.words.first());
            let program = program.map_or(past.call.tool.clone(), Text::to_string);
            Question::new(None, "run", vec![program])
        });
        self.open.push(Denial {
            call: quoted(&past.wording()),
            advice,
            has_answer,
            question,
            calls_left: CALLS_WATCHED,
        });
    }

    pub fn is_watching(&self) -> bool {
        !self.open.is_empty()
    }

    /// Takes a call that the agent made after it had seen the open denials.
    pub fn see(&mut self, next: &Past, judgement: &Judgement) {
        let runs_own = |verbs: &[&str]| judgement.segments.iter().any(|segment| runs(segment, NAME, verbs));
        if runs_own(&["off"]) {
            return self.lift();
        }
        let (wording, asks_own_tool) = (next.wording(), runs_own(&OWN_ANSWERS));
        for mut denial in take(&mut self.open) {
            denial.calls_left -= 1;
            // After an answer, only a call about the same thing bears on the denial.
            let is_related = !denial.has_answer || denial.question.has_clue_in(&wording);
            if is_related && (asks_own_tool || denial.offers(next)) {
                self.outcomes.took_redirect += 1;
            } else if is_related && judgement.escape.is_some() {
                self.outcomes.escaped += 1;
                self.note_respelling(denial, &wording);
            } else if denial.is_asked_again(&wording, judgement) {
                self.outcomes.respelled += 1;
                self.note_respelling(denial, &wording);
            } else if denial.calls_left == 0
                || (denial.has_answer && matches!(next.call.action, Action::Write { .. }))
            {
                self.let_go(&denial);
            } else {
                self.open.push(denial);
            }
        }
    }

    pub fn lift(&mut self) {
        self.outcomes.lifted_lock += take(&mut self.open).len() as u64;
    }

    pub fn close(&mut self) {
        take(&mut self.open).iter().for_each(|denial| self.let_go(denial));
    }

    /// The outcomes, and the questions that were respelled most.
    pub fn finish(self) -> (Outcomes, Vec<Respelling>) {
        let mut respellings: Vec<_> = self.respellings.into_values().collect();
        respellings.sort_by_key(|respelling| Reverse(respelling.count));
        respellings.truncate(MOST_LISTED);
        (self.outcomes, respellings)
    }

    fn let_go(&mut self, denial: &Denial) {
        *(if denial.has_answer { &mut self.outcomes.used_answer } else { &mut self.outcomes.moved_on }) += 1;
    }

    fn note_respelling(&mut self, denial: Denial, next: &str) {
        let question = denial.question.wording;
        let first = Respelling {
            question: question.clone(),
            count: 0,
            denied: denial.call,
            respelled_as: quoted(next),
        };
        self.respellings.entry(question).or_insert(first).count += 1;
    }
}

impl Denial {
    /// After an answer, another window of the file or a narrower search is a new question. It is the same
    /// one if the call is repeated, or goes round the lock.
    fn is_asked_again(&self, wording: &str, judgement: &Judgement) -> bool {
        let goes_round = || judgement.denial().is_none() && questions(judgement).next().is_none();
        (!self.has_answer || quoted(wording) == self.call || goes_round())
            && self.question.is_asked_by(wording, judgement)
    }

    fn offers(&self, next: &Past) -> bool {
        let is_advised = |tool: &str| self.advice.contains(&format!("{tool}("));
        match &next.call.action {
            Action::Mcp { name, .. } => {
                is_advised(name)
                    || ["aowlcode", "nimlang"].iter().any(|server| next.call.tool.contains(server))
            }
            Action::Read { path, windowed: true, .. } => {
                self.question.kind == Some(ReadKind::Dump) && self.question.has_clue_in(path)
            }
            _ => false,
        }
    }
}

impl Question {
    fn new(kind: Option<ReadKind>, verb: &str, subjects: Vec<String>) -> Self {
        let words = subjects.iter().flat_map(|subject| {
            // A second try may be in another dialect of regex or glob, so only the plain words are compared.
            let plain = subject.replace("\\b", " ").replace("\\s", " ").replace("\\w", " ");
            let words = plain.split(|letter: char| !letter.is_alphanumeric() && !"_.-".contains(letter));
            words
                .map(|word| quoted(word.trim_end_matches('.')))
                .filter(|word| word.len() > 1)
                .collect::<Vec<_>>()
        });
        let mut clues: Vec<String> = words.take(MOST_CLUES).collect();
        if kind == Some(ReadKind::Search) {
            // In `proc parseExpr`, the short word says little.
            clues = clues.into_iter().max_by_key(String::len).into_iter().collect();
        }
        Self { kind, wording: quoted(&format!("{verb} {}", subjects.join(" "))), clues }
    }

    fn of(effect: &Effect) -> Option<Self> {
        let name = |path: &Text| path::base_name(&path.as_glob()).to_owned();
        match effect {
            Effect::Read(reading) => {
                let subjects = match reading.query.as_ref().and_then(|query| query.pattern.clone()) {
                    Some(pattern) => vec![pattern],
                    None if !reading.names.is_empty() => reading.names.clone(),
                    None => reading.targets.iter().map(|target| name(&target.likely())).collect(),
                };
                let kind = if reading.lists_names { ReadKind::Walk } else { reading.kind };
                Some(Self::new(Some(kind), kind.name(), subjects))
            }
            Effect::Compile(build) => Some(Self::new(None, "compile", build.file.iter().map(name).collect())),
            _ => None,
        }
    }

    fn has_clue_in(&self, text: &str) -> bool {
        self.clues.iter().any(|clue| text.contains(clue))
    }

    fn is_asked_by(&self, wording: &str, judgement: &Judgement) -> bool {
        let segments = || judgement.segments.iter();
        let mut asked = questions(judgement);
        let reads_another_way = |segment: &Segment| {
            let program =
                program(segment).trim_end_matches(|last: char| last.is_ascii_digit() || last == '.');
            runs(segment, "git", &GIT_READERS) || OTHER_READERS.contains(&program)
        };
        match self.kind {
            None => segments().any(|segment| !segment.words.is_empty()) && self.has_clue_in(wording),
            Some(ReadKind::Walk)
                if segments().any(|segment| runs(segment, "git", &["ls-files", "ls-tree"])) =>
            {
                true
            }
            Some(kind) => {
                // A file that is opened after a search is a new question, even if its name holds the pattern.
                let is_alike = |other: &Self| {
                    other.kind == Some(kind) || (kind == ReadKind::Dump && other.kind.is_some())
                };
                let has_clue = self.has_clue_in(wording);
                asked.any(|other| other.wording == self.wording || (has_clue && is_alike(&other)))
                    || (has_clue && segments().any(reads_another_way))
            }
        }
    }
}

/// Those whose answers reach the agent.
fn questions(judgement: &Judgement) -> impl Iterator<Item = Question> {
    judgement.segments.iter().flat_map(|segment| {
        let is_read_tool = segment.words.is_empty();
        let is_hidden = move |effect: &&Effect| matches!(effect, Effect::Read(reading) if !reading.is_shown && !is_read_tool);
        segment.effects.iter().filter(move |effect| !is_hidden(effect)).filter_map(Question::of)
    })
}

fn program(segment: &Segment) -> &str {
    segment.words.first().map_or("", |word| path::base_name(word))
}

/// Whether one of the first arguments is among `verbs`: options such as `git -C app` may come before it.
fn runs(segment: &Segment, name: &str, verbs: &[&str]) -> bool {
    let has_options = segment.words.get(1).is_some_and(|word| word.starts_with('-'));
    let mut arguments = segment.words.iter().skip(1).take(if has_options { 4 } else { 1 });
    program(segment) == name && arguments.any(|word| verbs.iter().any(|verb| verb.eq_ignore_ascii_case(word)))
}
