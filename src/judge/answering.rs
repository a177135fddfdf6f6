//! What becomes of a call that the lock would deny: it is answered, let pass for want of an answer, or
//! plainly denied.

use std::path::Path;

use super::{Judge, Judgement};
use crate::advice::{CD_NOTE, Reader, not_run_note};
use crate::answer::{Attempt, Extent, Files, Gap, Setting};
use crate::call::{Call, Effect, ReadKind, Segment, Target, path};
use crate::language::Language;
use crate::policy::lock::Level;
use crate::policy::{Finding, Rule};
use crate::tools::scope::{Refusal, Scope};

/// A longer call is a program, and is not answered.
const MOST_SEGMENTS: usize = 1_000;

/// What answering needs from outside. It is gathered only for a call that the lock stops.
pub struct Surroundings {
    /// An error if the host's rules cannot be read.
    pub scope: anyhow::Result<Scope>,
    pub shell_is_zsh: bool,
}

impl Judgement {
    /// Whether the lock stops a look-up, which may have an answer.
    pub fn stops_lookup(&self) -> bool {
        self.stopped.iter().any(|finding| matches!(finding.effect, Some(Effect::Read(_))))
    }
}

/// The denial that would have answered a past call.
#[derive(Clone, Copy)]
pub struct Forecast {
    /// The frame, and the notes on what did not run.
    pub own_bytes: usize,
    pub extent: Extent,
    /// Whether a part of the call is left for another turn.
    pub leaves_work: bool,
}

impl Judge<'_> {
    pub fn answer(&self, call: &Call, judgement: &mut Judgement, surroundings: &Surroundings) {
        let answer = surroundings.scope.as_ref().map_err(|_| Gap::Rules).and_then(|scope| {
            if !scope.cwd().is_dir() {
                return Err(Gap::Failure);
            }
            if judgement.segments.iter().any(|segment| is_for_the_host(segment, scope)) {
                return Err(Gap::Forbidden);
            }
            self.with_setting(Files::Real(scope), surroundings.shell_is_zsh, |setting| {
                let (opening, attempt) = self.attempt(call, judgement, setting)?;
                let is_carried_out = |segment: &&Segment| {
                    targets_read(segment).next().is_none() && attempt.gap_of(&segment.source).is_none()
                };
                if judgement
                    .segments
                    .iter()
                    .filter(is_carried_out)
                    .any(|segment| is_restricted(segment, scope))
                {
                    return Err(Gap::Forbidden);
                }
                let mut text = opening + &attempt.text(setting) + closing(&attempt);
                // A last line that ends in CRLF keeps both.
                text.truncate(text.len() - usize::from(!text.ends_with("\r\n")));
                Ok(text)
            })
        });
        match answer {
            Ok(text) => judgement.answer = Some(text),
            Err(gap) => self.go_without(gap, judgement),
        }
    }

    /// The same for a past call that printed so many bytes. It reads no file.
    pub fn forecast(
        &self,
        call: &Call,
        judgement: &mut Judgement,
        printed: u64,
        opens_everything: bool,
    ) -> Option<Forecast> {
        let forecast = self.with_setting(Files::Imagined { opens_everything }, false, |setting| {
            let (opening, attempt) = self.attempt(call, judgement, setting)?;
            let leaves_work = !attempt.not_run.is_empty();
            // What the other work printed cannot be told from the rest.
            let extent = if leaves_work { Extent::Whole } else { attempt.extent(printed, setting) };
            Ok(Forecast { own_bytes: opening.len() + closing(&attempt).len(), extent, leaves_work })
        });
        forecast.map_err(|gap| self.go_without(gap, judgement)).ok()
    }

    fn go_without(&self, gap: Gap, judgement: &mut Judgement) {
        let is_search = |finding: &Finding| matches!(&finding.effect, Some(Effect::Read(reading)) if reading.kind != ReadKind::Dump);
        let passes = match gap {
            _ if self.level == Level::Strict => false,
            Gap::Failure => false,
            // The host refuses or asks in its own words. No tool of ours would work in any case.
            Gap::Forbidden | Gap::Rules => true,
            _ => judgement.stopped.iter().all(is_search),
        };
        judgement.gap = Some(gap);
        if passes {
            judgement.waived = std::mem::replace(&mut judgement.finding, judgement.question_for_user.take());
        }
    }

    fn with_setting<T>(&self, files: Files, is_zsh: bool, task: impl FnOnce(&Setting) -> T) -> T {
        let lock = self.lock();
        let is_too_large = |file: &Path, bytes: usize| {
            let inside = files.scope().and_then(|scope| file.strip_prefix(scope.project()).ok());
            let named = inside.map(|inside| Path::new(&self.scene.project).join(inside));
            let likely = path::slashed(&named.as_deref().unwrap_or(file).to_string_lossy()).as_ref().into();
            bytes as u64 > lock.rules.read_limit && lock.is_large_source(&likely)
        };
        task(&Setting {
            scene: self.scene,
            files,
            wrappers: &self.settings.wrappers,
            is_too_large: &is_too_large,
            has_recursive_wildcard: is_zsh,
        })
    }

    /// What came of the call, after the words that go before its answer.
    fn attempt(
        &self,
        call: &Call,
        judgement: &Judgement,
        setting: &Setting,
    ) -> Result<(String, Attempt), Gap> {
        let Judgement { segments, stopped, .. } = judgement;
        if segments.len() > MOST_SEGMENTS {
            return Err(Gap::Failure);
        }
        let is_dump = |finding: &&Finding| {
            finding.rule == Rule::Compiler
                || matches!(&finding.effect, Some(Effect::Read(reading)) if reading.kind == ReadKind::Dump)
        };
        let has_dump = stopped.iter().any(|finding| is_dump(&finding));
        if !has_dump && stopped.iter().any(|finding| reads_what_is_written(finding, segments)) {
            return Err(Gap::Stale);
        }
        let attempt = Attempt::new(call, setting);
        let gap_of = |finding: &Finding| attempt.gap_of(&judgement.segment_of(finding)?.source);
        let mut gaps = stopped.iter().filter_map(gap_of);
        let answered =
            stopped.iter().find(|finding| finding.rule != Rule::Compiler && gap_of(finding).is_none());
        // Where the rest of the call could pass, half an answer would only cost a turn.
        let could_pass = !has_dump && self.level != Level::Strict;
        let finding = match (answered, gaps.clone().find(|gap| *gap == Gap::Forbidden).or(gaps.next())) {
            (_, Some(gap)) if could_pass || gap == Gap::Forbidden => return Err(gap),
            (Some(finding), _) => finding,
            (None, gap) => return Err(gap.unwrap_or(Gap::Failure)),
        };
        let segment = judgement.segment_of(finding).ok_or(Gap::Failure)?;
        let mut text = self.advise(|adviser| adviser.frame(call, segment, finding));
        if !attempt.not_run.is_empty() {
            text += &not_run_note(attempt.not_run.iter().map(|(commands, _)| &commands[..]));
        }
        if let Some(denied) = stopped.iter().filter(is_dump).find(|finding| gap_of(finding).is_some()) {
            text += &self
                .advise(|adviser| {
                    adviser.way_round(call, judgement.segment_of(denied)?, denied, reader_of(gap_of(denied)))
                })
                .unwrap_or_default();
        }
        Ok((text, attempt))
    }
}

fn closing(attempt: &Attempt) -> &'static str {
    if attempt.has_moved { CD_NOTE } else { "" }
}

pub(super) fn reader_of(gap: Option<Gap>) -> Reader {
    if matches!(gap, Some(Gap::Outside | Gap::OutOfView | Gap::Forbidden | Gap::Rules)) {
        Reader::HostOnly
    } else {
        Reader::Any
    }
}

fn targets_read(segment: &Segment) -> impl Iterator<Item = &Target> {
    segment
        .effects
        .iter()
        .flat_map(|effect| if let Effect::Read(reading) = effect { &reading.targets[..] } else { &[] })
}

/// Whether the segment reads, and names a file or is a command that one of the host's own rules is about.
fn is_for_the_host(segment: &Segment, scope: &Scope) -> bool {
    let is_forbidden = |target: &Target| {
        let joined = target.joined.likely();
        joined.literal().is_some_and(|named| matches!(scope.place(Path::new(named)), Err(Refusal::Forbidden)))
    };
    targets_read(segment).next().is_some()
        && ((scope.rules().forbids_anything() && targets_read(segment).any(is_forbidden))
            || is_restricted(segment, scope))
}

fn is_restricted(segment: &Segment, scope: &Scope) -> bool {
    let expanded = segment.words.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
    scope.rules().restricts_command(&segment.source)
        || (expanded != segment.source && scope.rules().restricts_command(&expanded))
}

/// A search that checks an edit made earlier in the same call has no answer until the edit is made.
fn reads_what_is_written(finding: &Finding, segments: &[Segment]) -> bool {
    let (earlier, rest) = segments.split_at(finding.segment.unwrap_or(0));
    let is_read = |written: &Target| {
        let written = written.likely();
        let overlaps = |read: &Target| path::below(&read.likely(), &written).is_some();
        Language::of_path(&written).is_some() && rest.iter().take(1).flat_map(targets_read).any(overlaps)
    };
    earlier
        .iter()
        .flat_map(|segment| &segment.effects)
        .any(|effect| matches!(effect, Effect::Write(target) if is_read(target)))
}
