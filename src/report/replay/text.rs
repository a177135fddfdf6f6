//! A replay's report for a terminal.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::tally::{Amount, Listed, Report};
use crate::advice::excerpt;
use crate::policy::Mode;
use crate::report::layout::{Page, number, percent, size, so_many};
use crate::report::since;
use crate::report::transcript::LONGEST_ROW;

const MOST_SHOWN: usize = 5;
const MOST_PROGRAMS: usize = 8;
const LONGEST_CALL: usize = 96;

impl Report {
    pub fn text(&self) -> String {
        let mut page = Page::default();
        let work_mode =
            if self.work_mode == Mode::DEFAULT { String::new() } else { format!(" and {}", self.work_mode) };
        page.heading(&format!(
            "Replayed {} from {}{}, under {}{work_mode}",
            so_many(self.calls, "call"),
            so_many(self.transcripts, "transcript"),
            since::phrase(self.since),
            self.mode.name()
        ));
        if self.calls > 0 {
            page.line(&format!(
                "It would have denied {} ({}), which returned {} of {} ({}).",
                number(self.denied),
                percent(self.denied, self.calls),
                size(self.denied_bytes),
                size(self.result_bytes),
                percent(self.denied_bytes, self.result_bytes)
            ));
            page.line(&self.bottom_line());
            self.replies(&mut page);
            self.balance(&mut page);
        }
        breakdown(&mut page, "Denied, by kind", &self.by_kind);
        breakdown(&mut page, "Denied, by program", &self.by_program);
        let mut gaps: Vec<_> = self.by_gap.iter().collect();
        gaps.sort_by_key(|(_, count)| Reverse(**count));
        let gaps =
            gaps.into_iter().take(MOST_PROGRAMS).map(|(name, count)| vec![name.clone(), number(*count)]);
        page.table("Gaps, by program and reason", "<>", gaps);
        listing(&mut page, "Costliest denied calls, and their redirects", &self.costliest);
        listing(&mut page, "Largest outputs that pass", &self.largest_passing);
        self.outcomes(&mut page);
        page.table("Notes", "<", self.notes().map(|note| vec![note]));
        page.0
    }

    fn bottom_line(&self) -> String {
        let (best, worst) = (self.estimated_net_tokens, self.estimated_net_tokens_if_read_again);
        let (best_text, worst_text) = (self.tokens(best), self.tokens(worst));
        match best {
            0 if worst == 0 => "That would have saved nothing and cost nothing.".to_owned(),
            _ if best == worst => format!("With the same calls, that is a loss of {best_text}."),
            ..=0 => format!("With the same calls, that is a loss of {best_text} to {worst_text}."),
            _ => format!(
                "With the same calls, that is between a loss of {worst_text} and a saving of {best_text}."
            ),
        }
    }

    /// With their share of the sessions' cost, if most of that is on record.
    fn tokens(&self, count: i64) -> String {
        let (bill, count) = (&self.bill, count.unsigned_abs());
        let is_on_record = bill.cost.sessions > 0 && bill.turns_without_usage * 10 <= bill.turns;
        let share =
            is_on_record.then(|| format!(" ({:.1}%)", 100.0 * count as f64 / bill.cost.sessions as f64));
        so_many(count, "token") + &share.unwrap_or_default()
    }

    fn replies(&self, page: &mut Page) {
        let replies = &self.by_reply;
        let rows = [
            ("answered in full", replies.answered, "saves nothing"),
            ("answered up to a cap", replies.capped, "saves the rest"),
            ("answered with an outline", replies.outlined, "saves the file; adds a turn"),
            ("answered, with other work not run", replies.with_other_work, "adds a turn"),
            ("denied without an answer", replies.plain, "adds a turn"),
            ("passed, as a gap", self.gaps, "changes nothing"),
        ];
        let rows =
            rows.into_iter().filter(|(_, amount, _)| amount.count > 0).map(|(reply, amount, effect)| {
                vec![reply.to_owned(), number(amount.count), size(amount.bytes), effect.to_owned()]
            });
        page.table("What the hook would have done", "<>><", rows);
    }

    fn balance(&self, page: &mut Page) {
        let (bill, cost) = (&self.bill, &self.bill.cost);
        let row = |label: String, bytes: Option<u64>, sign: &str, tokens: u64| {
            let sign = if tokens == 0 { "" } else { sign };
            vec![label, bytes.map(size).unwrap_or_default(), format!("{sign}{}", number(tokens))]
        };
        let net = |saved: i64, condition: &str| {
            let (word, sign) = if saved > 0 { ("saved", "-") } else { ("lost", "+") };
            row(format!("{word}{condition}"), None, sign, saved.unsigned_abs())
        };
        let mut rows = vec![
            row("text left out".into(), Some(self.left_out_bytes), "-", cost.left_out),
            row(
                format!("own words in {}", so_many(self.denials.count, "denial")),
                Some(self.denials.bytes),
                "+",
                cost.denials,
            ),
            row(so_many(self.banners.count, "banner"), Some(self.banners.bytes), "+", cost.banners),
            row(so_many(bill.added_turns, "added turn"), None, "+", cost.added_turns),
        ];
        if cost.left_out == 0 {
            rows.push(net(self.estimated_net_tokens, ""));
        } else {
            rows.push(net(self.estimated_net_tokens, ", if none of that text is read later"));
            rows.push(net(self.estimated_net_tokens_if_read_again, ", if all of it is"));
        }
        let whole = if cost.sessions > 0 {
            format!(", from {} on record", number(cost.sessions))
        } else {
            String::new()
        };
        page.table(&format!("Change in cost, in input tokens{whole}"), "<>>", rows);
        let source = match bill.turns_measured {
            0 => "a usual figure, as these transcripts do not show theirs".to_owned(),
            turns => format!("as measured in {}", so_many(turns, "turn")),
        };
        page.line(&format!("  These are estimates, at {:.2} bytes a token: {source}.", bill.bytes_per_token));
        if self.banners.count > 0 {
            page.line("  Replay cannot see how the banner changes what a model asks for, which is where a saving comes from.");
        }
    }

    fn outcomes(&self, page: &mut Page) {
        let after = &self.after_denial;
        let outcomes = [
            ("went on from its answer", after.used_answer),
            ("took the redirect", after.took_redirect),
            ("respelled the command", after.respelled),
            ("escaped by naming this program", after.escaped),
            ("lifted the lock", after.lifted_lock),
            ("moved on", after.moved_on),
        ];
        let total: u64 = outcomes.iter().map(|(_, count)| count).sum();
        let rows =
            outcomes.map(|(outcome, count)| vec![outcome.to_owned(), number(count), percent(count, total)]);
        if total > 0 {
            page.table(&format!("What came after {}", so_many(total, "real denial")), "<>>", rows);
        }
        let rows = self.most_respelled.iter().take(MOST_SHOWN).flat_map(|respelling| {
            with_follower(number(respelling.count), &respelling.question, Some(&respelling.respelled_as))
        });
        page.table("Questions respelled most, and how", "><", rows);
    }

    fn notes(&self) -> impl Iterator<Item = String> {
        let (rows, scripts) = (&self.row_counts, self.unjudged_scripts);
        let notes = [
            (
                self.already_denied.count,
                "call",
                "denied at the time: what that saved is not on record".to_owned(),
            ),
            (
                self.bill.turns_without_usage,
                "turn",
                format!(
                    "of {} without usage on record: there the context is taken to be the results so far, which is too little",
                    number(self.bill.turns)
                ),
            ),
            (self.asked, "call", "would have needed the user's approval".into()),
            (self.escapes, "call", "passed only by naming this program".into()),
            (
                scripts.count,
                "Codex script",
                format!("({}) not judged: not one literal call", size(scripts.bytes)),
            ),
            (self.without_result, "call", "without a result".into()),
            (self.repeated_calls, "repeated call", "left out".into()),
            (rows.unreadable_rows, "row", format!("of {} could not be read", number(rows.rows))),
            (rows.overlong_rows, "row", format!("of those past the limit of {}", size(LONGEST_ROW as u64))),
        ];
        let notes = notes.into_iter().filter(|(count, ..)| *count > 0);
        notes
            .map(|(count, noun, note)| format!("{} {note}", so_many(count, noun)))
            .chain(self.problems.iter().map(|problem| excerpt(problem, 10 * LONGEST_CALL)))
    }
}

fn breakdown(page: &mut Page, heading: &str, amounts: &BTreeMap<&str, Amount>) {
    let mut rows: Vec<(&str, Amount)> = amounts.iter().map(|(name, amount)| (*name, *amount)).collect();
    rows.sort_by_key(|(_, amount)| Reverse((amount.bytes, amount.count)));
    let rest = rows.split_off(rows.len().min(MOST_PROGRAMS)).into_iter().map(|(_, amount)| amount);
    let sum =
        |sum: Amount, next: Amount| Amount { count: sum.count + next.count, bytes: sum.bytes + next.bytes };
    rows.extend(rest.reduce(sum).map(|rest| ("the rest", rest)));
    let row =
        |(name, amount): (&str, Amount)| vec![name.to_owned(), number(amount.count), size(amount.bytes)];
    page.table(heading, "<>>", rows.into_iter().map(row));
}

fn listing(page: &mut Page, heading: &str, calls: &[Listed]) {
    let rows = |listed: &Listed| with_follower(size(listed.bytes), &listed.call, listed.redirect.as_ref());
    page.table(heading, "><", calls.iter().take(MOST_SHOWN).flat_map(rows));
}

/// A row, and below it what it leads to.
fn with_follower(figure: String, text: &str, follower: Option<&String>) -> Vec<Vec<String>> {
    let follower =
        follower.map(|follower| vec![String::new(), format!("→ {}", excerpt(follower, LONGEST_CALL))]);
    [vec![figure, excerpt(text, LONGEST_CALL)]].into_iter().chain(follower).collect()
}
