//! What a session is told as it starts: the lock's redirect table.

use super::Adviser;
use super::question::Question;
use super::toolset::Answerer;
use crate::NAME;
use crate::policy::lock::{LONGEST_WINDOW, Level};

pub const MAX_BANNER_BYTES: usize = 1_100;

impl Adviser<'_> {
    /// `None` when the lock is off. The rows on NIF and compiling are for projects whose languages have Nim.
    pub fn banner(&self, has_nim: bool) -> Option<String> {
        let mut text = match self.level {
            Level::Off => return None,
            Level::Guided if has_nim => {
                format!("{NAME}: guided. grep, cat and find on source, and nim c, are denied. Use:\n")
            }
            Level::Guided => format!("{NAME}: guided. grep, cat and find on source are denied. Use:\n"),
            Level::Strict => format!("{NAME}: strict. The shell, Grep and Glob are denied. Use:\n"),
        };
        let is_wanted = |question: &Question| match question {
            _ if question.is_for_strict() => self.level == Level::Strict,
            _ => has_nim || !(question.is_about_nif() || question.related().contains(&Question::Build)),
        };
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
                format!("No such tools? Run {} search, symbols, outline or show.\n", self.own_command)
            }),
            (server_row.is_none() && self.own_command != NAME)
                .then(|| format!("Run {NAME} as {}\n", self.own_command)),
            (self.window.is_none() && self.level == Level::Guided)
                .then(|| format!("One window of up to {LONGEST_WINDOW} lines, by sed -n, passes.\n")),
        ];
        for line in
            self.table(Question::all().filter(is_wanted)).into_iter().chain(notes.into_iter().flatten())
        {
            if text.len() + line.len() <= MAX_BANNER_BYTES {
                text.push_str(&line);
            }
        }
        Some(text.trim_end().to_owned())
    }
}
