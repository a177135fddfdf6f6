//! Past calls through the hook's judge. Each waits for its result, whose size a whole-file read is judged by.

mod scenes;
mod sequel;
mod tally;
mod text;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};
use std::mem::take;
use std::rc::Rc;

use chrono::{DateTime, Utc};

pub use tally::Report;

use super::transcript::{self, Entry, Event, Output, Refusal};
use crate::call::{Action, Call, Scene, path};
use crate::host::Host;
use crate::judge::Judge;
use crate::policy::{self, Disk};
use scenes::Scenes;
use sequel::Sequels;

/// Once the calls without results take this much memory, they are taken never to get one.
const MOST_WAITING_BYTES: usize = 24 << 20;

pub struct Replay<'a> {
    judge: Judge<'a>,
    report: Report,
    scenes: Scenes,
    sequels: Sequels,
    /// A fingerprint of each call so far, since a resumed session repeats the calls before it.
    seen: HashSet<u64>,
    hasher: RandomState,
    /// By id. `None` is a call that does not count, whose result is dropped. A call outlasts its file,
    /// because the session that resumes a cut-off one may hold its result.
    waiting: HashMap<String, Option<Past>>,
    waiting_bytes: usize,
    /// The results in this file whose calls have not come yet.
    early: HashMap<String, Output>,
    has_banner: bool,
}

/// A call, and where it was made.
struct Past {
    host: Host,
    scene: Rc<Scene>,
    call: Call,
    is_script: bool,
}

impl Past {
    /// The command, or else the tool and what it was asked about.
    fn wording(&self) -> Cow<'_, str> {
        let Call { tool, action, .. } = &self.call;
        let about = match action {
            Action::Grep(grep) => Some(grep.pattern.as_str()),
            Action::Glob(glob) => Some(glob.pattern.as_str()),
            Action::Read { path, .. } => Some(path.as_str()),
            Action::Write { paths } => paths.first().map(String::as_str),
            _ => None,
        };
        let about =
            about.map(|about| format!("{tool} {}", path::below(&self.scene.project, about).unwrap_or(about)));
        about.map_or(action.command().unwrap_or(tool).into(), Cow::Owned)
    }

    fn weight(&self) -> usize {
        2 * size_of::<Self>() + self.wording().len()
    }

    fn judge<'a>(&'a self, usual: &Judge<'a>, disk: &'a Recorded) -> Judge<'a> {
        Judge { host: self.host.profile(), scene: &self.scene, disk, ..*usual }
    }
}

/// The disk as a transcript shows it: the size of the file that a call read, and nothing else.
struct Recorded(Option<u64>);

impl Disk for Recorded {
    fn entry(&self, _: &str) -> Option<policy::Entry> {
        self.0.map(|bytes| policy::Entry::File { bytes })
    }
}

impl<'a> Replay<'a> {
    /// `judge` gives the settings and modes. The host, the folders and the disk are those of each call.
    pub fn new(judge: Judge<'a>, since: Option<DateTime<Utc>>) -> Self {
        Self {
            report: Report::new(&judge, since),
            scenes: Scenes::new(judge.scene),
            judge,
            sequels: Sequels::default(),
            seen: HashSet::new(),
            hasher: RandomState::new(),
            waiting: HashMap::new(),
            waiting_bytes: 0,
            early: HashMap::new(),
            has_banner: false,
        }
    }

    /// Takes one transcript. What came before an error still counts.
    pub fn read(&mut self, transcript: impl Read) -> io::Result<()> {
        let mut counts = take(&mut self.report.row_counts);
        let outcome = transcript::read(transcript, &mut counts, |entry| self.take(entry));
        self.report.row_counts = counts;
        self.report.transcripts += 1;
        self.sequels.close();
        self.scenes.end_session();
        self.early = HashMap::new();
        self.has_banner = false;
        outcome
    }

    pub fn finish(mut self) -> Report {
        self.stop_waiting();
        self.report.finished(self.sequels)
    }

    fn take(&mut self, Entry { host, time, event }: Entry) {
        let is_recent = self.report.since.zip(time).is_none_or(|(since, time)| time >= since);
        if is_recent && (!self.has_banner || matches!(event, Event::Compaction)) {
            self.has_banner = true;
            self.report.add_banner(Judge { host: host.profile(), ..self.judge }.banner());
        }
        let is_script = matches!(event, Event::Script { .. });
        match event {
            Event::Folder { path, is_project } => self.scenes.enter(path, is_project),
            Event::Call { id, mut call } | Event::Script { id, mut call } if is_recent => {
                let scene = self.scenes.of(&mut call);
                self.call(id, Past { host, scene, call, is_script });
            }
            Event::Call { id, .. } | Event::Script { id, .. } => self.ignore(id),
            Event::Result { id, output } => match self.waiting.remove(&id) {
                Some(Some(past)) => {
                    self.waiting_bytes -= past.weight();
                    self.settle(&past, Some(output));
                }
                Some(None) => {}
                None => drop(self.early.insert(id, output)),
            },
            Event::Lift => self.sequels.lift(),
            Event::Compaction => {}
        }
    }

    fn call(&mut self, id: String, past: Past) {
        // Some providers number each session's calls from 1, so an id alone does not make a repeat.
        let call = &past.call;
        if !id.is_empty() && !self.seen.insert(self.hasher.hash_one((&id, &call.tool, past.wording()))) {
            self.report.repeated_calls += 1;
            return self.ignore(id);
        }
        if self.sequels.is_watching() {
            self.sequels.watch(&past, &past.judge(&self.judge, &Recorded(None)).judge(call));
        }
        if let Some(output) = self.early.remove(&id) {
            return self.settle(&past, Some(output));
        }
        if self.waiting_bytes > MOST_WAITING_BYTES {
            self.stop_waiting();
        }
        self.waiting_bytes += past.weight();
        if let Some(Some(displaced)) = self.waiting.insert(id, Some(past)) {
            self.waiting_bytes -= displaced.weight();
            self.settle(&displaced, None);
        }
    }

    fn ignore(&mut self, id: String) {
        if self.early.remove(&id).is_none() {
            self.waiting.entry(id).or_insert(None);
        }
    }

    fn stop_waiting(&mut self) {
        take(&mut self.waiting).into_values().flatten().for_each(|past| self.settle(&past, None));
        self.waiting_bytes = 0;
    }

    fn settle(&mut self, past: &Past, output: Option<Output>) {
        let has_result = output.is_some();
        let output = output.unwrap_or_default();
        // The lock has denied this read before, so the file was large, however short the denial is.
        let file_bytes =
            if matches!(output.refusal, Some(Refusal::Lock(_))) { u64::MAX } else { output.bytes };
        let disk = Recorded(matches!(past.call.action, Action::Read { .. }).then_some(file_bytes));
        let judge = past.judge(&self.judge, &disk);
        let judgement = judge.judge(&past.call);
        self.report.add(past, has_result.then_some(&output), &judge, &judgement);
        if let Some(refusal) = output.refusal {
            self.sequels.open(past, &judgement, refusal);
        }
    }
}
