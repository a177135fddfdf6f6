//! The one judge behind `hook`, `explain` and `replay`: a call in, a verdict and its words out.

mod answering;
mod doubts;

pub use answering::{Forecast, Surroundings};

use crate::advice::{Adviser, CONFIG_MISTAKE};
use crate::answer::Gap;
use crate::call::{Call, Scene, Segment};
use crate::config::Settings;
use crate::effects;
use crate::host::{Permission, Profile, Reply, Tool};
use crate::policy::lock::{Level, Lock, Outcome};
use crate::policy::work::{Work, names_tool};
use crate::policy::{Decision, Disk, Finding, Globs, Landmarks, Mode, Writes};

pub struct Judge<'a> {
    pub host: &'static Profile,
    pub level: Level,
    pub settings: &'a Settings,
    pub mode: &'a Mode,
    pub landmarks: &'a Landmarks,
    pub session: &'a str,
    pub scene: &'a Scene,
    pub disk: &'a dyn Disk,
}

#[derive(Debug, Default)]
pub struct Judgement {
    pub segments: Vec<Segment>,
    /// Why the call is denied or asked about. Without one, it passes.
    pub finding: Option<Finding>,
    /// Whether `/aowl-mode allow` could lift the denial.
    pub is_allowable: bool,
    /// What the lock would have denied if the command had not named this program.
    pub escape: Option<Finding>,
    /// Where the lock denies the call: each look-up or compiler run that `guided` stops in it.
    pub stopped: Vec<Finding>,
    /// The whole text of a denial that answers the call.
    pub answer: Option<String>,
    /// Why the call has no answer, and what the lock would have denied if the call passes for that reason.
    pub gap: Option<Gap>,
    pub waived: Option<Finding>,
    /// What the work mode would have asked, had the lock not denied the call.
    question_for_user: Option<Finding>,
}

impl Judgement {
    pub fn segment_of(&self, finding: &Finding) -> Option<&Segment> {
        self.segments.get(finding.segment?)
    }

    /// The deciding program's name. One that is not in the table would be command text, so it is `other`.
    pub fn program(&self, finding: &Finding) -> &'static str {
        self.segment_of(finding)
            .map(|segment| segment.program)
            .filter(|program| !program.is_empty())
            .unwrap_or("other")
    }

    pub fn denial(&self) -> Option<&Finding> {
        self.finding.as_ref().filter(|finding| finding.decision == Decision::Deny)
    }
}

impl Judge<'_> {
    pub fn judge(&self, call: &Call) -> Judgement {
        let segments = effects::segments(call, self.scene, &self.settings.wrappers);
        let lock = self.lock();
        let work = self.with_work(|work| work.judge(call, &segments));
        let work = work.map(|finding| {
            if self.host.can_ask { finding } else { Finding { decision: Decision::Deny, ..finding } }
        });
        // The work mode speaks first: the lock's advice would not get round its denial.
        let mut judgement = Judgement::default();
        match (work, lock.judge(call, &segments)) {
            (Some(work), outcome) if work.decision == Decision::Deny => {
                judgement.is_allowable =
                    !matches!(outcome, Outcome::Deny(_)) && self.is_only_doubted(call, &segments, &work);
                judgement.finding = Some(work);
            }
            (work, Outcome::Deny(finding)) => {
                judgement.stopped = lock.all_stopped(call, &segments);
                (judgement.finding, judgement.question_for_user) = (Some(finding), work);
            }
            (work, Outcome::Escape(finding)) => (judgement.finding, judgement.escape) = (work, Some(finding)),
            (work, Outcome::Pass) => judgement.finding = work,
        }
        Judgement { segments, ..judgement }
    }

    fn lock(&self) -> Lock<'_> {
        Lock {
            level: self.level,
            rules: self.settings.lock_at(self.level),
            scene: self.scene,
            disk: self.disk,
            host_has_read_tool: self.host.window_call.is_some(),
        }
    }

    /// What to tell the host.
    pub fn reply(&self, call: &Call, judgement: &Judgement) -> Option<Reply> {
        let Some(finding) = &judgement.finding else {
            let why = || format!("`auto_allow` in your {} config", crate::NAME);
            return names_tool(&self.mode.auto_allow, call)
                .then(|| Reply::Permission(Permission::Allow, why()));
        };
        let segment = judgement.segment_of(finding);
        let reason = if let Some(answer) = &judgement.answer {
            answer.clone()
        } else if finding.rule.is_lock() {
            let reader = answering::reader_of(judgement.gap);
            self.advise(|adviser| {
                adviser.denial(call, segment.unwrap_or(&Segment::default()), finding, reader)
            })
        } else {
            let refusal = self
                .advise(|adviser| adviser.refusal(&self.mode.name, call, segment, finding, &self.writable()));
            refusal
                + if judgement.is_allowable { doubts::HOW_TO_ALLOW } else { "" }
                + if self.settings.modes.is_incomplete { CONFIG_MISTAKE } else { "" }
        };
        Some(Reply::Permission(
            if finding.decision == Decision::Ask { Permission::Ask } else { Permission::Deny },
            reason,
        ))
    }

    /// The call that the lock's denial leads with.
    pub fn redirect(&self, call: &Call, judgement: &Judgement) -> Option<String> {
        let finding = judgement.finding.as_ref().filter(|finding| finding.rule.is_lock())?;
        self.advise(|adviser| adviser.lead(call, judgement.segment_of(finding)?, finding))
    }

    pub fn banner(&self) -> Option<String> {
        let has_nim = self.lock().rules.layout.languages.contains(&crate::language::Language::Nim);
        self.advise(|adviser| adviser.banner(has_nim))
    }

    /// What the mode lets the agent write, if it limits that.
    fn writable(&self) -> Vec<String> {
        let Some(policy) = self.mode.policies.iter().rfind(|policy| policy.limits_writes()) else {
            return Vec::new();
        };
        let plan = self.landmarks.plan_file.iter().filter(|_| policy.writes == Writes::Plan).cloned();
        plan.chain(policy.allowed_write_paths.iter().flat_map(Globs::sources).map(str::to_owned)).collect()
    }

    fn with_work<T>(&self, task: impl FnOnce(&Work) -> T) -> T {
        let resolve_mode = |name: &str| self.settings.modes.resolve(name);
        let &Self { mode, landmarks, session, scene, disk, .. } = self;
        task(&Work { mode, landmarks, session, scene, disk, resolve_mode: &resolve_mode })
    }

    fn advise<T>(&self, task: impl FnOnce(&Adviser) -> T) -> T {
        let passes = |call: &Call| {
            self.with_work(|work| work.judge(call, &effects::segments(call, self.scene, &[])).is_none())
        };
        task(&Adviser {
            toolset: &self.settings.toolset,
            level: self.level,
            scene: self.scene,
            own_command: self.scene.own_command.clone(),
            window: self.host.tool_name(Tool::Read).zip(self.host.window_call),
            shell_tool: self.host.tool_name(Tool::Shell).unwrap_or("Bash"),
            defers_tools: self.host.defers_tools,
            passes: self.mode.limits_anything().then_some(&passes),
            passes_own_reads: Default::default(),
        })
    }
}
