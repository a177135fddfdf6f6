//! The totals of a replay. This is also its JSON.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::Serialize;

use super::Past;
use super::after_denial::{DenialWatch, Outcomes, Respelling};
use super::meter::{Bill, Change, Meter};
use crate::answer::Extent;
use crate::host::Reply;
use crate::judge::{Forecast, Judge, Judgement};
use crate::policy::Finding;
use crate::policy::lock::Level;
use crate::report::transcript::{Output, RowCounts};
use crate::store::ledger::Row;
use crate::terminal::one_line;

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

/// The calls that would be denied, by what the denial holds.
#[derive(Default, Serialize)]
pub struct Replies {
    pub answered: Amount,
    pub capped: Amount,
    pub outlined: Amount,
    /// Answered, but the call also held work that is left to do.
    pub with_other_work: Amount,
    pub plain: Amount,
}

/// What the hook would have made of one call.
pub(super) struct Verdict<'a> {
    pub judge: &'a Judge<'a>,
    pub judgement: &'a Judgement,
    pub forecast: Option<Forecast>,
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
    /// The rest of `denied`.
    pub by_reply: Replies,
    /// The look-ups that would pass for want of an answer, and their counts by program and reason.
    pub gaps: Amount,
    pub by_gap: BTreeMap<String, u64>,
    /// What outlines and caps keep out of the context.
    pub left_out_bytes: u64,
    /// The hook's own words in those denials: frames, notes, outlines and redirects.
    pub denials: Amount,
    /// Of those, the ones that are longer than the result they stand in for.
    pub denials_longer_than_result: u64,
    pub banners: Amount,
    /// How much smaller the contexts would have been.
    pub net_bytes: i64,
    /// The saving, turns included, if nothing that was left out is asked for again, and if all of it is.
    pub estimated_net_tokens: i64,
    pub estimated_net_tokens_if_read_again: i64,
    #[serde(flatten)]
    pub bill: Bill,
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

    pub(super) fn add_banner(&mut self, banner: Option<String>, meter: &mut Meter) {
        if let Some(banner) = banner {
            self.banners.add(banner.len() as u64);
            meter.change(Change::Banner, banner.len() as u64);
        }
    }

    pub(super) fn add(&mut self, past: &Past, result: Option<&Output>, verdict: Verdict, meter: &mut Meter) {
        let (bytes, was_refused) =
            result.map_or((0, false), |result| (result.bytes, result.refusal.is_some()));
        let Verdict { judge, judgement, .. } = verdict;
        self.calls += 1;
        self.without_result += u64::from(result.is_none());
        self.result_bytes += bytes;
        self.real_denials += u64::from(was_refused);
        if past.is_script {
            self.unjudged_scripts.add(bytes);
        } else if let Some(finding) = judgement.denial() {
            self.add_denied(finding, judgement, bytes);
            if was_refused {
                return self.already_denied.add(bytes);
            }
            let length = self.add_denial(past, bytes, &verdict, meter);
            self.denials_longer_than_result += u64::from(result.is_some() && length > bytes);
            rank(&mut self.costliest, past, bytes, || judge.redirect(&past.call, judgement));
        } else {
            self.asked += u64::from(judgement.finding.is_some());
            self.escapes += u64::from(judgement.escape.is_some());
            if let Some((finding, gap)) = judgement.waived.as_ref().zip(judgement.gap) {
                self.gaps.add(bytes);
                let row = Row {
                    program: judgement.program(finding).into(),
                    rule: gap.id().into(),
                    ..Row::default()
                };
                *self.by_gap.entry(row.gap_name()).or_default() += 1;
            }
            if !was_refused {
                rank(&mut self.largest_passing, past, bytes, || None);
            }
        }
    }

    fn add_denied(&mut self, finding: &Finding, judgement: &Judgement, bytes: u64) {
        self.denied += 1;
        self.denied_bytes += bytes;
        self.by_kind.entry(finding.rule.kind()).or_default().add(bytes);
        self.by_program.entry(judgement.program(finding)).or_default().add(bytes);
    }

    /// Returns the denial's length. What it neither gives nor leaves out, the agent gets in the next turn.
    fn add_denial(&mut self, past: &Past, bytes: u64, verdict: &Verdict, meter: &mut Meter) -> u64 {
        let replies = &mut self.by_reply;
        let (reply, own, left_out, adds_turn) = match verdict.forecast {
            Some(Forecast { own_bytes, extent, leaves_work }) => {
                let own = own_bytes as u64;
                match extent {
                    _ if leaves_work => (&mut replies.with_other_work, own, 0, true),
                    Extent::Whole => (&mut replies.answered, own, 0, false),
                    Extent::Capped { left_out } => (&mut replies.capped, own, left_out, false),
                    Extent::Outlined { left_out, outline } => {
                        (&mut replies.outlined, own + outline, left_out, true)
                    }
                }
            }
            None => match verdict.judge.reply(&past.call, verdict.judgement) {
                Some(Reply::Permission(_, denial)) => (&mut replies.plain, denial.len() as u64, 0, true),
                _ => (&mut replies.plain, 0, 0, true),
            },
        };
        reply.add(bytes);
        self.denials.add(own);
        self.left_out_bytes += left_out;
        meter.change(Change::Denial, own);
        meter.change(Change::LeftOut, left_out);
        if adds_turn {
            meter.add_turn();
        }
        own + if verdict.forecast.is_some() { bytes - left_out } else { 0 }
    }

    pub(super) fn finished(mut self, watch: DenialWatch, bill: Bill) -> Self {
        (self.after_denial, self.most_respelled) = watch.finish();
        self.net_bytes = self.left_out_bytes as i64 - (self.denials.bytes + self.banners.bytes) as i64;
        let cost = &bill.cost;
        self.estimated_net_tokens_if_read_again = -((cost.denials + cost.banners + cost.added_turns) as i64);
        self.estimated_net_tokens = self.estimated_net_tokens_if_read_again + cost.left_out as i64;
        Self { bill, ..self }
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
