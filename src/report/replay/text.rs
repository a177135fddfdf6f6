//! A replay's report for a terminal.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::tally::{Amount, BYTES_PER_TOKEN, Listed, Report};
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
            self.balance(&mut page);
        }
        breakdown(&mut page, "Denied, by kind", &self.by_kind);
        breakdown(&mut page, "Denied, by program", &self.by_program);
        listing(&mut page, "Costliest denied calls, and their redirects", &self.costliest);
        listing(&mut page, "Largest outputs that pass", &self.largest_passing);
        self.sequels(&mut page);
        page.table("Notes", "<", self.notes().map(|note| vec![note]));
        page.0
    }

    fn balance(&self, page: &mut Page) {
        let row = |label: String, sign: &str, bytes: u64| {
            let sign = if bytes == 0 { "" } else { sign };
            let tokens = format!("~{} tokens", number(bytes / BYTES_PER_TOKEN));
            vec![label, format!("{sign}{}", size(bytes)), tokens]
        };
        let net = if self.net_bytes < 0 { "lost, at least" } else { "saved, at most" };
        let rows = [
            row("results withheld".into(), "", self.withheld_bytes()),
            row(format!("cost of {}", so_many(self.denials.count, "denial")), "-", self.denials.bytes),
            row(format!("cost of {}", so_many(self.banners.count, "banner")), "-", self.banners.bytes),
            row(net.into(), "", self.net_bytes.unsigned_abs()),
        ];
        page.table(&format!("Context (tokens are estimates, at {BYTES_PER_TOKEN} bytes each)"), "<>>", rows);
        if self.denials.count > 0 {
            page.line(
                "  Each denial also costs a turn, and the answer to its redirect, which replay cannot see.",
            );
            page.line(&format!(
                "  In {} ({}) the denial is longer than the result it replaces.",
                so_many(self.denials_longer_than_result, "call"),
                percent(self.denials_longer_than_result, self.denials.count)
            ));
        }
    }

    fn sequels(&self, page: &mut Page) {
        let after = &self.after_denial;
        let outcomes = [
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
            with_sequel(number(respelling.count), &respelling.question, Some(&respelling.respelled_as))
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
    let rows = |listed: &Listed| with_sequel(size(listed.bytes), &listed.call, listed.redirect.as_ref());
    page.table(heading, "><", calls.iter().take(MOST_SHOWN).flat_map(rows));
}

/// A row, and below it what it leads to.
fn with_sequel(figure: String, text: &str, sequel: Option<&String>) -> Vec<Vec<String>> {
    let sequel = sequel.map(|sequel| vec![String::new(), format!("→ {}", excerpt(sequel, LONGEST_CALL))]);
    [vec![figure, excerpt(text, LONGEST_CALL)]].into_iter().chain(sequel).collect()
}
