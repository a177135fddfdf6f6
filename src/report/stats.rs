//! The ledger's intercepts, escapes and gaps, by day, kind, program and project.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::Serialize;

use super::layout::{Page, number, so_many};
use super::since;
use crate::store::ledger::Row;
use crate::terminal::printable;

const BAR_WIDTH: f64 = 30.0;
const MOST_DAYS: usize = 14;
const MOST_NAMES: usize = 10;
const LONGEST_NAME: usize = 100;
/// Stands for the project of counts so old that the ledger no longer keeps projects apart.
const ANY_PROJECT: &str = "(older, any project)";

#[derive(Clone, Copy, Default, Serialize)]
pub struct Counts {
    pub intercepted: u64,
    pub escapes: u64,
}

impl Counts {
    fn plus(self, other: Self) -> Self {
        Self {
            intercepted: self.intercepted.saturating_add(other.intercepted),
            escapes: self.escapes.saturating_add(other.escapes),
        }
    }

    fn both(self) -> u64 {
        self.intercepted.saturating_add(self.escapes)
    }
}

type Breakdown = BTreeMap<String, Counts>;

#[derive(Default, Serialize)]
pub struct Stats {
    #[serde(flatten)]
    pub total: Counts,
    since: Option<DateTime<Utc>>,
    project: Option<String>,
    by_day: Breakdown,
    by_kind: Breakdown,
    by_program: Breakdown,
    by_project: Breakdown,
    /// The look-ups that passed because no tool could answer them, by program and reason.
    by_gap: BTreeMap<String, u64>,
    pub gaps: u64,
    /// The calls that the ledger holds only as counts, each dated by the last call in it.
    folded: u64,
    /// The calls that `project` left out because the ledger no longer knows theirs.
    without_project: u64,
}

impl Stats {
    pub fn of(rows: &[Row], since: Option<DateTime<Utc>>, project: Option<&str>) -> Self {
        let mut stats = Self { since, project: project.map(str::to_owned), ..Self::default() };
        let own = project.map(|project| Row::new("", project, None).project);
        for row in rows.iter().filter(|row| since.is_none_or(|since| row.at >= since.timestamp())) {
            if own.as_ref().is_none_or(|own| *own == row.project) {
                stats.add(row);
            } else if row.project.is_empty() {
                stats.without_project = stats.without_project.saturating_add(row.count);
            }
        }
        stats
    }

    fn add(&mut self, row: &Row) {
        if row.gap {
            let total = self.by_gap.entry(printable(row.gap_name().as_bytes(), LONGEST_NAME)).or_default();
            *total = total.saturating_add(row.count);
            return self.gaps = self.gaps.saturating_add(row.count);
        }
        let (intercepted, escapes) = if row.escape { (0, row.count) } else { (row.count, 0) };
        let counts = Counts { intercepted, escapes };
        self.total = self.total.plus(counts);
        if row.count > 1 {
            self.folded = self.folded.saturating_add(row.count);
        }
        for (breakdown, name) in [
            (&mut self.by_day, row.time().date_naive().to_string().as_str()),
            (&mut self.by_kind, &row.kind),
            (&mut self.by_program, &row.program),
            (&mut self.by_project, if row.project.is_empty() { ANY_PROJECT } else { &row.project }),
        ] {
            let total = breakdown.entry(printable(name.as_bytes(), usize::MAX)).or_default();
            *total = total.plus(counts);
        }
    }

    pub fn summary(&self) -> String {
        format!(
            "{} and {}",
            so_many(self.total.intercepted, "intercept"),
            so_many(self.total.escapes, "escape")
        )
    }

    pub fn text(&self) -> String {
        let mut page = Page::default();
        let place = self.project.as_ref().map_or(String::new(), |project| format!(" in {project}"));
        page.heading(&format!("{}{place}{}", self.summary(), since::phrase(self.since)));
        let mut days = shortened(self.by_day.iter().rev().collect(), MOST_DAYS, "earlier");
        days.reverse();
        chart(&mut page, "By day", &days);
        for (heading, breakdown) in
            [("By kind", &self.by_kind), ("By program", &self.by_program), ("By project", &self.by_project)]
        {
            let mut names: Vec<_> = breakdown.iter().collect();
            names.sort_by_key(|(_, counts)| Reverse(counts.both()));
            chart(&mut page, heading, &shortened(names, MOST_NAMES, "others"));
        }
        let mut gaps: Vec<_> = self.by_gap.iter().collect();
        gaps.sort_by_key(|(_, count)| Reverse(**count));
        let heading =
            format!("{}: look-ups that passed because no tool could answer them", so_many(self.gaps, "gap"));
        page.table(&heading, "<>", gaps.iter().map(|(name, count)| vec![name.to_string(), number(**count)]));
        let notes = [
            (self.total.escapes, "(░) passed the lock only by naming this program: the escapes."),
            (self.folded, "are kept as counts of a day or longer, each shown on its last day."),
            (self.without_project, "are left out: the ledger no longer knows their project."),
        ];
        let notes = notes.iter().filter(|(count, _)| *count > 0);
        page.table("Notes", "><", notes.map(|(count, note)| vec![number(*count), (*note).to_owned()]));
        page.0
    }
}

/// The first `most` rows, and one more for the sum of the rest.
fn shortened<'a>(
    rows: Vec<(&'a String, &Counts)>,
    most: usize,
    rest_name: &'a str,
) -> Vec<(&'a str, Counts)> {
    let rest = rows.iter().skip(most).map(|(_, counts)| **counts).reduce(Counts::plus);
    let first = rows.iter().take(most).map(|(name, counts)| (name.as_str(), **counts));
    first.chain(rest.map(|rest| (rest_name, rest))).collect()
}

fn chart(page: &mut Page, heading: &str, rows: &[(&str, Counts)]) {
    let largest = rows.iter().map(|(_, counts)| counts.both()).fold(1, u64::max);
    let bar =
        |block: &str, count: u64| block.repeat((count as f64 / largest as f64 * BAR_WIDTH).ceil() as usize);
    let line = |(name, counts): &(&str, Counts)| {
        let escapes = if counts.escapes > 0 { so_many(counts.escapes, "escape") } else { String::new() };
        vec![
            printable(name.as_bytes(), LONGEST_NAME),
            number(counts.intercepted),
            format!("{}{} {escapes}", bar("█", counts.intercepted), bar("░", counts.escapes)),
        ]
    };
    page.table(heading, "<><", rows.iter().map(line));
}
