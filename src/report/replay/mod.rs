//! Past calls through the hook's judge. Each waits for its result, whose size a whole-file read is judged by.

mod after_denial;
mod meter;
mod tally;
mod text;
mod working_folders;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, Hash};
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
use after_denial::DenialWatch;
use meter::Meter;
use tally::Verdict;
use working_folders::WorkingFolders;

/// Once the calls without results take this much memory, they are taken never to get one.
const MOST_WAITING_BYTES: usize = 24 << 20;

pub struct Replay<'a> {
    judge: Judge<'a>,
    report: Report,
    folders: WorkingFolders,
    watch: DenialWatch,
    meter: Meter,
    /// Each call so far, since a resumed session repeats the calls before it.
    seen: Fingerprints,
    /// By id. `None` is a call that does not count, whose result is dropped. A call outlasts its file,
    /// because the session that resumes a cut-off one may hold its result.
    waiting: HashMap<String, Option<Past>>,
    waiting_bytes: usize,
    /// The results in this file whose calls have not come yet.
    early: HashMap<String, Output>,
    has_banner: bool,
    bypasses_permissions: bool,
}

#[derive(Default)]
struct Fingerprints(HashSet<u64>);

impl Fingerprints {
    fn is_new(&mut self, thing: impl Hash) -> bool {
        self.0.insert(self.0.hasher().hash_one(thing))
    }
}

/// A call, and where it was made.
struct Past {
    host: Host,
    scene: Rc<Scene>,
    call: Call,
    is_script: bool,
    bypasses_permissions: bool,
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
            folders: WorkingFolders::new(judge.scene),
            judge,
            watch: DenialWatch::default(),
            meter: Meter::default(),
            seen: Fingerprints::default(),
            waiting: HashMap::new(),
            waiting_bytes: 0,
            early: HashMap::new(),
            has_banner: false,
            bypasses_permissions: false,
        }
    }

    /// Takes one transcript. What came before an error still counts.
    pub fn read(&mut self, transcript: impl Read + Send) -> io::Result<()> {
        let mut counts = take(&mut self.report.row_counts);
        let outcome = transcript::read(transcript, &mut counts, |entry| self.take(entry));
        self.report.row_counts = counts;
        self.report.transcripts += 1;
        self.watch.close();
        self.folders.end_session();
        self.early = HashMap::new();
        self.meter.clear_context();
        (self.has_banner, self.bypasses_permissions) = (false, false);
        outcome
    }

    pub fn finish(mut self) -> Report {
        self.stop_waiting();
        self.report.finished(self.watch, self.meter.finish())
    }

    fn take(&mut self, Entry { host, time, event }: Entry) {
        let is_recent = self.report.since.zip(time).is_none_or(|(since, time)| time >= since);
        if matches!(event, Event::Compaction) {
            self.meter.clear_context();
            self.has_banner = false;
        }
        if is_recent && !self.has_banner {
            self.has_banner = true;
            self.report.add_banner(Judge { host: host.profile(), ..self.judge }.banner(), &mut self.meter);
        }
        let is_script = matches!(event, Event::Script { .. });
        match event {
            Event::Folder { path, is_project } => self.folders.enter(path, is_project),
            Event::Call { id, mut call } | Event::Script { id, mut call } if is_recent => {
                let scene = self.folders.of(&mut call);
                self.call(
                    id,
                    Past { host, scene, call, is_script, bypasses_permissions: self.bypasses_permissions },
                );
            }
            Event::Call { id, .. } | Event::Script { id, .. } => self.ignore(id),
            Event::Result { id, output } => self.result(id, output),
            Event::Reply { id } => self.meter.reply(id, is_recent),
            Event::Usage(usage) => self.meter.usage(usage),
            Event::Bypass(is_so) => self.bypasses_permissions = is_so,
            Event::Lift => self.watch.lift(),
            Event::Compaction => {}
        }
    }

    fn call(&mut self, id: String, past: Past) {
        // Some providers number each session's calls from 1, so an id alone does not make a repeat.
        let call = &past.call;
        let is_repeat = !id.is_empty() && !self.seen.is_new((&id, &call.tool, past.wording()));
        self.meter.call(is_repeat);
        if is_repeat {
            self.report.repeated_calls += 1;
            return self.ignore(id);
        }
        if self.watch.is_watching() {
            self.watch.see(&past, &past.judge(&self.judge, &Recorded(None)).judge(call));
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

    fn result(&mut self, id: String, output: Output) {
        self.meter.result(output.bytes);
        match self.waiting.remove(&id) {
            Some(Some(past)) => {
                self.waiting_bytes -= past.weight();
                self.settle(&past, Some(output));
            }
            Some(None) => {}
            None => drop(self.early.insert(id, output)),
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
        let is_read = matches!(past.call.action, Action::Read { .. });
        let file_bytes = match output.refusal {
            // The lock has denied this read before, so the file was large, however short the denial is.
            Some(Refusal::Lock(_) | Refusal::Answer(_)) if is_read => u64::MAX,
            _ => output.bytes - output.numbering,
        };
        // The lock tells a command's files from its folders by name. An answer asks only about files.
        let (named, opened) = (Recorded(is_read.then_some(file_bytes)), Recorded(Some(file_bytes)));
        let judge = past.judge(&self.judge, &named);
        let mut judgement = judge.judge(&past.call);
        let forecast = judgement.stops_lookup().then(|| {
            let answerer = past.judge(&self.judge, &opened);
            answerer.forecast(&past.call, &mut judgement, output.bytes, past.bypasses_permissions)
        });
        let verdict = Verdict { judge: &judge, judgement: &judgement, forecast: forecast.flatten() };
        self.report.add(past, has_result.then_some(&output), verdict, &mut self.meter);
        if let Some(refusal) = output.refusal {
            self.watch.open(past, &judgement, refusal);
        }
    }
}
