//! The lock's denial: what was stopped, the call to make instead, and its neighbours in the table.

use super::question::Question;
use super::redirect::Redirect;
use super::template::{self, Value, Values};
use super::toolset::{Answerer, Row};
use super::{Adviser, excerpt};
use crate::NAME;
use crate::call::{Call, Segment};
use crate::policy::lock::Level;
use crate::policy::{Finding, Rule};

pub const MAX_DENIAL_BYTES: usize = 800;
const LONGEST_QUOTE: usize = 160;
const SHORTEST_QUOTE: usize = 40;
const CLOSING: &str = "Don't respell the command. If no tool answers, report that to the user.";

struct Offer<'a> {
    row: Row<'a>,
    call: String,
}

impl Adviser<'_> {
    /// The call that a denial leads with.
    pub fn lead(&self, call: &Call, segment: &Segment, finding: &Finding) -> Option<String> {
        let redirect = self.redirect(call.action.command(), segment, finding.effect.as_ref());
        self.offer(&redirect, Self::row).map(|offer| offer.call)
    }

    /// `outline` is that of a file too large to read whole. It comes on top of the size limit.
    pub fn denial(&self, call: &Call, segment: &Segment, finding: &Finding, outline: Option<&str>) -> String {
        let mut redirect = self.redirect(call.action.command(), segment, finding.effect.as_ref());
        let why = match finding.rule {
            Rule::Strict => {
                "The lock is strict, so there is no shell. If you need one, ask the user for `/aowl-mode \
                 guided`.\n"
            }
            Rule::WholeFile => {
                "The file is too large to read whole. Read the lines that you need, with an offset and a \
                 limit.\n"
            }
            _ => "",
        };
        let lead = self.offer(&redirect, Self::row);
        let related = redirect.questions[0].related();
        let names_server = related
            .iter()
            .filter_map(|&question| self.row(question))
            .any(|row| row.answerer == Answerer::Server);
        if redirect.questions[0].is_for_strict() {
            redirect.questions.push(Question::Files);
            redirect.values.push(("pattern", Value::Text(".".into())));
        }
        let fallback = self.offer(&redirect, Self::built_in_row).filter(|_| names_server);

        let subject = if call.action.command().is_some() { &segment.source } else { &call.tool };
        let opening = |most| {
            format!(
                "{NAME} denied this call on purpose, and none of it ran: `{}`\n{why}",
                excerpt(subject, most)
            )
        };
        let spell = |offer: &Option<Offer>, before: &str, after: &str, is_blank: bool| {
            let call = |offer: &Offer| {
                if is_blank { template::blank(offer.row.template, NAME) } else { offer.call.clone() }
            };
            offer.as_ref().map_or(String::new(), |offer| [before, &call(offer), after].concat())
        };
        let verb = if lead.as_ref().is_some_and(|lead| lead.row.answerer == Answerer::Shell) {
            "Run instead: "
        } else {
            "Call instead: "
        };
        let frame = |(quote, blanks)| {
            let head = opening(quote) + &spell(&lead, verb, "\n", blanks > 0);
            (head, CLOSING.to_owned() + &spell(&fallback, "\nWithout those tools, run: ", "", blanks > 1))
        };
        // Where all does not fit, the calls shrink to their blank forms: the built-in command last.
        let mut frames =
            [(LONGEST_QUOTE, 0), (SHORTEST_QUOTE, 0), (SHORTEST_QUOTE, 1)].into_iter().map(frame);
        let fitting = frames.find(|(head, tail)| head.len() + tail.len() <= MAX_DENIAL_BYTES);
        let (mut head, tail) = fitting.unwrap_or_else(|| frame((SHORTEST_QUOTE, 2)));

        let is_wanted = |question: &Question| self.level == Level::Strict || !question.is_for_strict();
        for line in self.table(related.iter().copied().filter(is_wanted)) {
            if head.len() + line.len() + tail.len() <= MAX_DENIAL_BYTES {
                head.push_str(&line);
            }
        }
        head.extend(outline.into_iter().flat_map(|outline| ["Its outline:\n", outline.trim_end(), "\n"]));
        head + &tail
    }

    /// The first of the redirect's questions whose call can be filled in, else the first one blank.
    fn offer<'s>(
        &'s self,
        redirect: &Redirect,
        row_of: fn(&'s Self, Question) -> Option<Row<'s>>,
    ) -> Option<Offer<'s>> {
        let mut rows = redirect.questions.iter().filter_map(|&question| row_of(self, question));
        let filled = |row: Row<'s>| {
            Some(Offer {
                row,
                call: template::fill(row.template, &values_for(row.template, &redirect.values))?,
            })
        };
        let blank = |row: Row<'s>| Offer { row, call: template::blank(row.template, &self.own_command) };
        rows.clone().find_map(filled).or_else(|| rows.next().map(blank))
    }
}

/// A tool with no slot for letter case, whole words or fixed text is told of them in the pattern.
fn values_for(template: &str, values: &Values) -> Values {
    let is_set = |slot: &str| values.iter().any(|(name, _)| *name == slot);
    let is_lost = |slot: &str| is_set(slot) && !template.contains(&["{", slot, "}"].concat());
    let (case, word) = (is_lost("ignore_case"), is_lost("word"));
    let mut values_for = values.clone();
    if case || word || is_lost("fixed") {
        values_for.retain(|(name, _)| *name != "fixed");
        if let Some((_, Value::Text(pattern))) = values_for.iter_mut().find(|(name, _)| *name == "pattern") {
            let regex = if is_set("fixed") { regex::escape(pattern) } else { pattern.clone() };
            *pattern =
                [if case { "(?i)" } else { "" }, &if word { format!(r"\b(?:{regex})\b") } else { regex }]
                    .concat();
        }
    }
    values_for
}
