//! What a session is told as it starts: how to read, the lock's level, and the redirect table.

use super::question::Question;
use super::toolset::{Answerer, Toolset};
use super::{Adviser, template};
use crate::NAME;
use crate::policy::lock::{LONGEST_WINDOW, Level};

pub const MAX_BANNER_BYTES: usize = 1_100;

/// This saves more than any tool does, so it comes first.
const ADVICE: &str = "Every line that you read is paid for again in each later turn; about 60 lines should answer a \
    question. Locate first with narrow searches, whose lines often settle it. Then read only the 3 to 15 lines \
    that decide each point, all in one call: no whole files or long functions, and nothing just to confirm. Stop \
    when you have the answer.\n";
const SHORT_ADVICE: &str =
    "Each line read costs again every turn: locate first, read only the deciding lines, batch, stop.\n";

/// The built-in commands' rows, with the forms that a template cannot show.
const COMMANDS: [(Question, &str); 6] = [
    (
        Question::Text,
        "search REGEX [PATH…]: takes grep's flags; each match costs two lines, so keep the regex tight",
    ),
    (Question::Files, "search --files GLOB: file names"),
    (Question::Symbol, "symbols NAME… or 'pat*': declarations; --uses adds callers, --depth 2 theirs"),
    (
        Question::Body,
        "show --skim FILE:10-18,90-95 FILE:NAME…: many at once, with no margins; a name only if it is short; drop --skim to edit",
    ),
    (Question::Outline, "outline FILE [--public], or FOLDER for a map"),
    (Question::Check, "compile -- nim c FILE"),
];

impl Adviser<'_> {
    /// `None` when the lock is off. The rows on NIF and compiling are for projects whose languages have Nim.
    pub fn banner(&self, has_nim: bool) -> Option<String> {
        let level = match self.level {
            Level::Off => return None,
            Level::Guided if has_nim => "guided. grep, cat and find on source, and nim c, are denied",
            Level::Guided => "guided. grep, cat and find on source are denied",
            Level::Strict => "strict. The shell, Grep and Glob are denied",
        };
        let is_wanted = |question: &Question| match question {
            _ if question.is_for_strict() => self.level == Level::Strict,
            _ => has_nim || !(question.is_about_nif() || question.related().contains(&Question::Build)),
        };
        let questions = || Question::all().filter(is_wanted);
        let (heading, notes) = (format!("{NAME}: {level}. Use:\n"), self.notes());
        let table = match self.toolset {
            Toolset::BuiltIn if self.built_in_row(Question::Text).is_some() => {
                let rows = COMMANDS
                    .iter()
                    .filter(|(question, _)| is_wanted(question) && self.built_in_row(*question).is_some());
                rows.map(|(_, row)| format!("- {NAME} {row}\n")).collect()
            }
            _ => self.table(questions()),
        };
        // Where all does not fit, the advice gets shorter, and then the table loses its wording.
        let mut calls: Vec<String> = questions()
            .filter_map(|question| self.row(question))
            .map(|row| template::blank(row.template, NAME) + "\n")
            .collect();
        calls.dedup();
        let forms = [(ADVICE, &table), (SHORT_ADVICE, &table), (SHORT_ADVICE, &calls)];
        let size = |(advice, rows): &(&str, &Vec<String>)| {
            advice.len() + heading.len() + rows.concat().len() + notes.len()
        };
        let (advice, rows) =
            forms.into_iter().find(|form| size(form) <= MAX_BANNER_BYTES).unwrap_or(forms[2]);
        let mut text = [advice, &heading].concat();
        for line in rows.iter().map(String::as_str).chain(notes.split_inclusive('\n')) {
            if text.len() + line.len() <= MAX_BANNER_BYTES {
                text.push_str(line);
            }
        }
        Some(text.trim_end().to_owned())
    }

    fn notes(&self) -> String {
        let server_row = Question::all()
            .filter_map(|question| self.row(question))
            .find(|row| row.answerer == Answerer::Server);
        let has_shell = self.built_in_row(Question::Text).is_some();
        let notes = [
            server_row.filter(|_| self.defers_tools).map(|row| {
                format!(
                    "Load a deferred tool first: ToolSearch select:{}{}\n",
                    self.toolset.tool_prefix(),
                    row.tool()
                )
            }),
            (server_row.is_some() && has_shell).then(|| {
                format!("No such tools? Run {} search, symbols, outline or show --skim.\n", self.own_command)
            }),
            (server_row.is_none() && self.own_command != NAME)
                .then(|| format!("Run {NAME} as {}\n", self.own_command)),
            (self.window.is_none() && self.level == Level::Guided)
                .then(|| format!("One window of up to {LONGEST_WINDOW} lines, by sed -n, passes.\n")),
        ];
        notes.into_iter().flatten().collect()
    }
}
