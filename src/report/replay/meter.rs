//! What the hook's changes would have cost. Text is paid for when it arrives and again in each later turn,
//! and an added turn reads the whole context once more.

use std::mem::take;

use serde::Serialize;

use crate::report::transcript::Usage;

/// Prices, where an uncached input token costs 1.
const NEW_TOKEN: f64 = 1.25;
const CACHED_TOKEN: f64 = 0.1;
const OUTPUT_TOKEN: f64 = 5.0;
/// What a model writes to make one more call.
const TOKENS_OF_A_CALL: f64 = 100.0;
/// For transcripts that do not show their own.
const USUAL_BYTES_PER_TOKEN: f64 = 2.94;
/// Below this, a turn's results explain too little of the context's growth.
const LEAST_SAMPLE: u64 = 8_000;
/// Any other ratio means that something else changed the context, such as an image.
const LIKELY_BYTES_PER_TOKEN: std::ops::Range<f64> = 1.0..8.0;

/// Text that the hook would have kept out of the context, or put there.
#[derive(Clone, Copy)]
pub enum Change {
    LeftOut,
    Denial,
    Banner,
}

/// In input tokens.
#[derive(Default, Serialize)]
pub struct Costs {
    /// What the turns with usage on record cost as they were.
    pub sessions: u64,
    pub left_out: u64,
    pub denials: u64,
    pub banners: u64,
    pub added_turns: u64,
}

#[derive(Default, Serialize)]
pub struct Bill {
    pub turns: u64,
    pub turns_without_usage: u64,
    pub added_turns: u64,
    pub bytes_per_token: f64,
    /// The turns from which that was measured. With none, it is a usual figure.
    pub turns_measured: u64,
    pub cost: Costs,
}

/// One reply of the model, and the results of its calls.
#[derive(Default)]
struct Turn {
    id: String,
    usage: Option<Usage>,
    has_ended: bool,
    has_calls: bool,
    /// Whether it is too old, or was counted in another transcript.
    is_left_out: bool,
    result_bytes: u64,
    needs_another: bool,
}

/// The text in one context, from its start or its last compaction.
#[derive(Default)]
struct Stretch {
    /// By [`Change`]: since the last turn began, and before that.
    new: [f64; 3],
    carried: [f64; 3],
    result_bytes: u64,
    last_turn: Option<Turn>,
}

#[derive(Default)]
pub struct Meter {
    bill: Bill,
    turn: Option<Turn>,
    stretch: Stretch,
    /// Bytes times their prices, since the size of a token is known only at the end.
    priced_bytes: [f64; 3],
    priced_bytes_of_turns: f64,
    cost_of_turns: f64,
    cost_of_sessions: f64,
    sampled_bytes: f64,
    sampled_tokens: f64,
    /// Of the turns without calls. The others are known for repeats by their calls.
    seen: super::Fingerprints,
}

impl Meter {
    /// A part of a reply. Without ids, a turn lasts until its usage or a result comes.
    pub fn reply(&mut self, id: String, is_recent: bool) {
        if self.turn.as_ref().is_none_or(|turn| turn.id != id || (id.is_empty() && turn.has_ended)) {
            self.end_turn();
            let Stretch { new, carried, .. } = &mut self.stretch;
            carried.iter_mut().zip(take(new)).for_each(|(carried, new)| *carried += new);
            self.turn = Some(Turn { id, is_left_out: !is_recent, ..Turn::default() });
        }
    }

    /// Hosts report a turn's usage several times, and the last is complete.
    pub fn usage(&mut self, usage: Usage) {
        self.in_turn(|turn| (turn.usage, turn.has_ended) = (Some(usage), true));
    }

    pub fn call(&mut self, is_repeat: bool) {
        self.in_turn(|turn| (turn.has_calls, turn.is_left_out) = (true, turn.is_left_out || is_repeat));
    }

    pub fn result(&mut self, bytes: u64) {
        self.in_turn(|turn| (turn.result_bytes, turn.has_ended) = (turn.result_bytes + bytes, true));
    }

    pub fn change(&mut self, change: Change, bytes: u64) {
        self.stretch.new[change as usize] += bytes as f64;
        self.priced_bytes[change as usize] += NEW_TOKEN * bytes as f64;
    }

    /// The calls of one turn share the turn that follows it.
    pub fn add_turn(&mut self) {
        self.in_turn(|turn| turn.needs_another = true);
    }

    pub fn clear_context(&mut self) {
        self.end_turn();
        self.stretch = Stretch::default();
    }

    pub fn finish(mut self) -> Bill {
        self.end_turn();
        let measured = (self.bill.turns_measured > 0).then(|| self.sampled_bytes / self.sampled_tokens);
        let bytes_per_token = measured.map_or(USUAL_BYTES_PER_TOKEN, |ratio| (ratio * 100.0).round() / 100.0);
        let [left_out, denials, banners] =
            self.priced_bytes.map(|bytes| (bytes / bytes_per_token).round() as u64);
        let added_turns = (self.cost_of_turns + self.priced_bytes_of_turns / bytes_per_token).round() as u64;
        let cost =
            Costs { sessions: self.cost_of_sessions.round() as u64, left_out, denials, banners, added_turns };
        Bill { bytes_per_token, cost, ..self.bill }
    }

    fn in_turn(&mut self, update: impl FnOnce(&mut Turn)) {
        if let Some(turn) = &mut self.turn {
            update(turn);
        }
    }

    fn end_turn(&mut self) {
        let Some(turn) = self.turn.take() else { return };
        let is_known = !turn.id.is_empty() || turn.usage.is_some();
        let is_repeat = !turn.has_calls && is_known && !self.seen.is_new((&turn.id, turn.usage));
        if !turn.is_left_out && !is_repeat {
            self.charge(&turn);
            self.sample(&turn);
        }
        self.stretch.result_bytes += turn.result_bytes;
        self.stretch.last_turn = Some(turn);
    }

    fn charge(&mut self, turn: &Turn) {
        self.bill.turns += 1;
        self.bill.turns_without_usage += u64::from(turn.usage.is_none());
        for (priced, carried) in self.priced_bytes.iter_mut().zip(self.stretch.carried) {
            *priced += CACHED_TOKEN * carried;
        }
        if let Some(Usage { fresh, cached, written, output }) = turn.usage {
            self.cost_of_sessions += f64::from(fresh)
                + CACHED_TOKEN * f64::from(cached)
                + NEW_TOKEN * f64::from(written)
                + OUTPUT_TOKEN * f64::from(output);
        }
        if turn.needs_another {
            self.bill.added_turns += 1;
            self.cost_of_turns += OUTPUT_TOKEN * TOKENS_OF_A_CALL;
            match turn.usage {
                Some(usage) => self.cost_of_turns += CACHED_TOKEN * usage.context(),
                None => self.priced_bytes_of_turns += CACHED_TOKEN * self.stretch.result_bytes as f64,
            }
        }
    }

    /// The context grew by the last turn's own words and by its results.
    fn sample(&mut self, turn: &Turn) {
        let Some(last) = self.stretch.last_turn.as_ref().filter(|last| last.result_bytes >= LEAST_SAMPLE)
        else {
            return;
        };
        let Some((before, now)) = last.usage.zip(turn.usage) else { return };
        let (bytes, tokens) =
            (last.result_bytes as f64, now.context() - before.context() - f64::from(before.output));
        if LIKELY_BYTES_PER_TOKEN.contains(&(bytes / tokens)) {
            self.bill.turns_measured += 1;
            self.sampled_bytes += bytes;
            self.sampled_tokens += tokens;
        }
    }
}
