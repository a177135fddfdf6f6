//! The lock's denial: what was stopped, the call to make instead, and its neighbours in the table.

use super::question::Question;
use super::redirect::{OPEN_WINDOW, Redirect};
use super::template::{self, Filling, Fillings};
use super::toolset::{Answerer, Row};
use super::{Adviser, excerpt};
use crate::NAME;
use crate::call::{Call, Effect, Segment};
use crate::policy::lock::Level;
use crate::policy::{Finding, Rule};

pub const MAX_DENIAL_BYTES: usize = 800;
const LONGEST_QUOTE: usize = 160;
const SHORTEST_QUOTE: usize = 40;
const CLOSING: &str = "Don't respell the command. If no tool answers, report that to the user.";

const HOST_ONLY: &str = "It is outside the project, hidden or ignored, so read only the lines that you need with the host's own tool.\n";

/// Who may read what a denied call names.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    Any,
    /// The built-in commands would refuse it.
    HostOnly,
}

struct Offer<'a> {
    row: Row<'a>,
    call: String,
}

impl Adviser<'_> {
    /// The call that a denial leads with.
    pub fn lead(&self, call: &Call, segment: &Segment, finding: &Finding) -> Option<String> {
        let redirect = self.redirect(call.action.command(), segment, finding.effect.as_ref());
        self.offer(&redirect, |question| self.row_for(question, &redirect)).map(|offer| offer.call)
    }

    /// What works in place of a part of a call that was denied and not answered, as a note.
    pub fn way_round(
        &self,
        call: &Call,
        segment: &Segment,
        finding: &Finding,
        reader: Reader,
    ) -> Option<String> {
        let way = match reader {
            Reader::HostOnly => self.hosts_window(call, segment, finding),
            Reader::Any => self.lead(call, segment, finding)?,
        };
        Some(format!("[For `{}`, use: {way}]\n", excerpt(&segment.source, SHORTEST_QUOTE)))
    }

    /// The host's windowed read, or on a host without one the window that passes the lock.
    fn hosts_window(&self, call: &Call, segment: &Segment, finding: &Finding) -> String {
        let mut values = self.redirect(call.action.command(), segment, finding.effect.as_ref()).values;
        values.extend(
            [("first", 1), ("count", OPEN_WINDOW), ("last", OPEN_WINDOW)]
                .map(|(slot, number)| (slot, Filling::Number(number))),
        );
        let template = self.window.map_or("sed -n {first},{last}p {absolute}", |(_, template)| template);
        template::fill(template, &values).unwrap_or_else(|| template::blank(template, NAME))
    }

    pub fn denial(&self, call: &Call, segment: &Segment, finding: &Finding, reader: Reader) -> String {
        let subject = if call.action.command().is_some() { &segment.source } else { &call.tool };
        let opening = |most| {
            format!("{NAME} denied this call on purpose, and none of it ran: `{}`\n", excerpt(subject, most))
        };
        if reader == Reader::HostOnly && (self.level != Level::Strict || self.window.is_some()) {
            let verb = if self.window.is_some() { "Call" } else { "Run" };
            let way = excerpt(&self.hosts_window(call, segment, finding), MAX_DENIAL_BYTES / 2);
            return format!("{}{HOST_ONLY}{verb} instead: {way}", opening(LONGEST_QUOTE));
        }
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
        let lead = self.offer(&redirect, |question| self.row_for(question, &redirect));
        let related = redirect.questions[0].related();
        let names_server = related
            .iter()
            .filter_map(|&question| self.row(question))
            .any(|row| row.answerer == Answerer::Server);
        if redirect.questions[0].is_for_strict() {
            redirect.questions.push(Question::Files);
            redirect.values.push(("pattern", Filling::Text(".".into())));
        }
        let fallback = self.offer(&redirect, |question| self.built_in_row(question)).filter(|_| names_server);

        let caveat = match (&finding.effect, redirect.questions[0]) {
            (Some(Effect::Read(_)), _) if finding.rule == Rule::WholeFile => "",
            (Some(Effect::Read(_)), Question::Symbol | Question::Body) => {
                "That reads only source, and drops your other options and filters.\n"
            }
            (Some(Effect::Read(_)), _) => "That drops your other options and filters.\n",
            _ => "",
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
            let head = opening(quote) + why + &spell(&lead, verb, "\n", blanks > 0) + caveat;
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
        head + &tail
    }

    /// The toolset's row, unless it could only ask the opposite question.
    pub(super) fn row_for(&self, question: Question, redirect: &Redirect) -> Option<Row<'_>> {
        let is_inverted = redirect.values.iter().any(|(slot, _)| *slot == "invert");
        let can_ask = |row: &Row| !is_inverted || row.template.contains("{invert}");
        self.row(question).filter(can_ask).or_else(|| self.built_in_row(question))
    }

    /// The first of the redirect's questions whose call can be filled in, else the first one blank.
    fn offer<'s>(
        &'s self,
        redirect: &Redirect,
        row_of: impl Fn(Question) -> Option<Row<'s>>,
    ) -> Option<Offer<'s>> {
        let mut rows = redirect.questions.iter().filter_map(|&question| row_of(question));
        let filled = |row: Row<'s>| Some(Offer { row, call: row.filled(redirect)? });
        let blank = |row: Row<'s>| Offer { row, call: template::blank(row.template, &self.own_command) };
        rows.clone().find_map(filled).or_else(|| rows.next().map(blank))
    }
}

impl Row<'_> {
    pub(super) fn filled(&self, redirect: &Redirect) -> Option<String> {
        template::fill(self.template, &values_for(self.template, &redirect.values))
    }
}

/// A tool with no slot for letter case, whole words or fixed text is told of them in the pattern.
fn values_for(template: &str, values: &Fillings) -> Fillings {
    let is_set = |slot: &str| values.iter().any(|(name, _)| *name == slot);
    let is_lost = |slot: &str| is_set(slot) && !template.contains(&["{", slot, "}"].concat());
    let (case, word) = (is_lost("ignore_case"), is_lost("word"));
    let mut values_for = values.clone();
    if case || word || is_lost("fixed") {
        values_for.retain(|(name, _)| *name != "fixed");
        if let Some((_, Filling::Text(pattern))) = values_for.iter_mut().find(|(name, _)| *name == "pattern")
        {
            let regex = if is_set("fixed") { regex::escape(pattern) } else { pattern.clone() };
            *pattern =
                [if case { "(?i)" } else { "" }, &if word { format!(r"\b(?:{regex})\b") } else { regex }]
                    .concat();
        }
    }
    values_for
}
