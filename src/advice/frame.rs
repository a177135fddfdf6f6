//! The few words around an answer: that the call was denied, the calls to make next time, and what did not run.

use super::question::Question;
use super::{Adviser, excerpt, template};
use crate::NAME;
use crate::call::{Call, Segment};
use crate::policy::Finding;
use crate::policy::lock::Level;

pub const MAX_FRAME_BYTES: usize = 300;
const MOST_ROWS: usize = 3;
const MOST_NAMED_COMMANDS: usize = 6;
const LONGEST_COMMAND: usize = 70;

impl Adviser<'_> {
    pub fn frame(&self, call: &Call, segment: &Segment, finding: &Finding) -> String {
        let redirect = self.redirect(call.action.command(), segment, finding.effect.as_ref());
        let mut questions = redirect.questions.clone();
        match questions[0] {
            Question::Symbol => questions.push(Question::Body),
            Question::Outline | Question::NifOutline => {
                questions.splice(1.., [Question::Window, Question::Body]).for_each(drop)
            }
            Question::Body | Question::NifQuery => {}
            _ => questions.truncate(1),
        }
        if segment.program == "tree" {
            questions.insert(0, Question::Outline);
        }
        let strict = if self.level == Level::Strict { " (strict: no shell)" } else { "" };
        let mut frame = format!("{NAME} denied this call{strict} and answered it.");
        let mut joint = " Next time: ";
        for row in
            questions.into_iter().filter_map(|question| self.row_for(question, &redirect)).take(MOST_ROWS)
        {
            let blanks = [&*self.own_command, NAME].map(|command| template::blank(row.template, command));
            let mut calls = row.filled(&redirect).into_iter().chain(blanks);
            let fits = |call: &String| {
                frame.len() + joint.len() + call.len() + 2 < MAX_FRAME_BYTES
                    && !call.contains(char::is_control)
            };
            if let Some(call) = calls.find(fits).filter(|call| !frame.contains(call)) {
                frame.extend([joint, "`", &call, "`"]);
                joint = " or ";
            }
        }
        frame + "\n"
    }
}

/// Names each pipeline by its commands.
pub fn not_run_note<'a>(pipelines: impl ExactSizeIterator<Item = &'a [String]>) -> String {
    let more = pipelines.len().saturating_sub(MOST_NAMED_COMMANDS);
    let quote = |commands: &[String]| format!("`{}`", excerpt(&commands.join(" | "), LONGEST_COMMAND));
    let named: Vec<String> = pipelines.take(MOST_NAMED_COMMANDS).map(quote).collect();
    let more = if more > 0 { format!(" and {more} more") } else { String::new() };
    format!(
        "[This part did not run, so the answer is from the files as they were: {}{more}]\n",
        named.join(", ")
    )
}

pub const CD_NOTE: &str = "[cd did not run, so the shell has not moved]\n";
