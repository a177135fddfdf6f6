//! The totals of a replay. This is also its JSON.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::Serialize;

use super::Past;
use super::sequel::{Outcomes, Respelling, Sequels};
use crate::host::Reply;
use crate::judge::{Judge, Judgement};
use crate::policy::Finding;
use crate::policy::lock::Level;
use crate::report::transcript::{Output, RowCounts};
use crate::terminal::one_line;

/// A rule of thumb, not any model's tokenizer.
pub const BYTES_PER_TOKEN: u64 = 4;
pub const MOST_LISTED: usize = 10;
const LONGEST_QUOTE: usize = 400;

#[derive(Clone, Copy, Default, Serialize)]
pub struct Amount {
    pub count: u64,
    pub bytes: u64,
}

impl Amount {
    fn add(&mut self, bytes: u64) {
        self.count += 1;
        self.bytes += bytes;
    }
}

#[derive(Serialize)]
pub struct Listed {
    pub bytes: u64,
    pub call: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub redirect: Option<String>,
}

#[derive(Default, Serialize)]
pub struct Report {
    pub mode: Level,
    pub work_mode: String,
    pub since: Option<DateTime<Utc>>,
    pub calls: u64,
    pub denied: u64,
    pub result_bytes: u64,
    pub denied_bytes: u64,
    pub by_kind: BTreeMap<&'static str, Amount>,
    pub by_program: BTreeMap<&'static str, Amount>,
    pub asked: u64,
    pub escapes: u64,
    /// The part of `denied` that a hook denied at the time. Their bytes are denials, and no saving.
    pub already_denied: Amount,
    /// The denials that the rest would have been answered with.
    pub denials: Amount,
    /// Of those, the ones that are longer than the result they stand in for.
    pub denials_longer_than_result: u64,
    pub banners: Amount,
    /// The saving before the redirected calls return anything.
    pub net_bytes: i64,
    pub estimated_net_tokens: i64,
    pub costliest: Vec<Listed>,
    pub largest_passing: Vec<Listed>,
    /// Every denial by a hook in the transcripts, whether or not today's settings agree.
    pub real_denials: u64,
    pub after_denial: Outcomes,
    pub most_respelled: Vec<Respelling>,
    pub transcripts: u64,
    #[serde(flatten)]
    pub row_counts: RowCounts,
    pub repeated_calls: u64,
    pub without_result: u64,
    pub unjudged_scripts: Amount,
    pub problems: Vec<String>,
}

impl Report {
    pub(super) fn new(judge: &Judge, since: Option<DateTime<Utc>>) -> Self {
        Self { mode: judge.level, work_mode: judge.mode.name.clone(), since, ..Self::default() }
    }

    pub(super) fn add_banner(&mut self, banner: Option<String>) {
        banner.iter().for_each(|banner| self.banners.add(banner.len() as u64));
    }

    pub(super) fn add(&mut self, past: &Past, result: Option<&Output>, judge: &Judge, judgement: &Judgement) {
        let output = result.unwrap_or(&Output { bytes: 0, refusal: None });
        self.calls += 1;
        self.without_result += u64::from(result.is_none());
        self.result_bytes += output.bytes;
        self.real_denials += u64::from(output.refusal.is_some());
        if past.is_script {
            self.unjudged_scripts.add(output.bytes);
        } else if let Some(finding) = judgement.denial() {
            self.add_denied(finding, judgement, output.bytes);
            if output.refusal.is_some() {
                return self.already_denied.add(output.bytes);
            }
            // The file is not read, so a whole-file denial comes without its outline.
            if let Some(Reply::Permission(_, denial)) = judge.reply(&past.call, judgement) {
                self.denials.add(denial.len() as u64);
                let is_longer = result.is_some_and(|result| denial.len() as u64 > result.bytes);
                self.denials_longer_than_result += u64::from(is_longer);
            }
            rank(&mut self.costliest, past, output.bytes, || judge.redirect(&past.call, judgement));
        } else {
            self.asked += u64::from(judgement.finding.is_some());
            self.escapes += u64::from(judgement.escape.is_some());
            if output.refusal.is_none() {
                rank(&mut self.largest_passing, past, output.bytes, || None);
            }
        }
    }

    fn add_denied(&mut self, finding: &Finding, judgement: &Judgement, bytes: u64) {
        self.denied += 1;
        self.denied_bytes += bytes;
        self.by_kind.entry(finding.rule.kind()).or_default().add(bytes);
        self.by_program.entry(judgement.program(finding)).or_default().add(bytes);
    }

    pub(super) fn finished(mut self, sequels: Sequels) -> Self {
        (self.after_denial, self.most_respelled) = sequels.finish();
        self.net_bytes = self.withheld_bytes() as i64 - (self.denials.bytes + self.banners.bytes) as i64;
        self.estimated_net_tokens = self.net_bytes / BYTES_PER_TOKEN as i64;
        self
    }

    /// The results that the agent saw and would not have seen.
    pub(super) fn withheld_bytes(&self) -> u64 {
        self.denied_bytes - self.already_denied.bytes
    }
}

/// Keeps the largest few, the largest first. A call that was made many times is listed once.
fn rank(list: &mut Vec<Listed>, past: &Past, bytes: u64, redirect: impl FnOnce() -> Option<String>) {
    let place = list.partition_point(|listed| listed.bytes >= bytes);
    if bytes == 0 || place >= MOST_LISTED {
        return;
    }
    let call = quoted(&past.wording());
    if list[..place].iter().all(|listed| listed.call != call) {
        list.retain(|listed| listed.call != call);
        list.insert(place, Listed { bytes, call, redirect: redirect().as_deref().map(quoted) });
        list.truncate(MOST_LISTED);
    }
}

/// Text from a transcript as one short line, which is safe on a terminal even inside JSON.
pub fn quoted(text: &str) -> String {
    one_line(text.as_bytes(), LONGEST_QUOTE)
}
