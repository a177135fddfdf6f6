//! What the agent is told about its modes: all of it as it starts, and later only what has changed.

use std::path::Path;

use super::Context;
use crate::NAME;
use crate::advice::{excerpt, permits};
use crate::call::path;
use crate::policy::Mode;
use crate::store::session::Told;

/// Hosts set longer context aside in a file.
const LONGEST_PROMPT: usize = 8_000;

impl Context {
    pub fn told_now(&self) -> Told {
        Told { lock: self.lock.level, mode: self.mode.name.clone(), access: self.session.access.clone() }
    }

    /// The banner, and the work mode if there is anything to say of it.
    pub fn briefing(&self) -> Option<String> {
        joined([self.judge().banner(), self.work_briefing(), self.access_briefing()])
    }

    /// A subagent has a task of its own, so of the work mode it is told only the limits.
    pub fn subagent_briefing(&self) -> Option<String> {
        joined([
            self.judge().banner(),
            self.mode.limits_anything().then(|| self.work_limits()),
            self.access_briefing(),
        ])
    }

    /// What has changed since the session was last told. One that never was is taken to know the defaults.
    pub fn news(&self) -> Option<String> {
        let untold = Told { lock: self.lock.baseline, mode: Mode::DEFAULT.to_owned(), access: Vec::new() };
        let told = self.session.told.as_ref().unwrap_or(&untold);
        let lock = (told.lock != self.lock.level).then(|| {
            let cause = if self.lock.lapsed == Some(told.lock) { "has lapsed to" } else { "has changed to" };
            let rest = self.judge().banner().unwrap_or_else(|| "Search and read as you see fit.".to_owned());
            format!("The {NAME} lock {cause} {}.\n{rest}", self.lock.level.name())
        });
        let mode = (told.mode != self.mode.name).then(|| {
            let rest =
                self.work_briefing().unwrap_or_else(|| "You may edit files and run commands.".to_owned());
            format!(
                "The {NAME} work mode has changed from {} to {}; drop the old mode's instructions.\n{rest}",
                told.mode, self.mode.name
            )
        });
        let access = (told.access != self.session.access).then(|| self.access_briefing()).flatten();
        joined([lock, mode, access])
    }

    /// The plan file as the agent should name it.
    pub fn plan_path(&self) -> Option<String> {
        self.plan_file().map(|file| {
            if self.scene.cwd == self.scene.project { file } else { path::join(&self.scene.project, &file) }
        })
    }

    pub fn plan(&self) -> Option<String> {
        let file = self.plan_file()?;
        self.scene
            .roots()
            .find_map(|root| crate::store::read_markdown(&Path::new(root).join(&file)))
            .filter(|plan| !plan.is_empty())
    }

    fn work_briefing(&self) -> Option<String> {
        let prompt = self
            .settings
            .modes
            .prompt(&self.mode)
            .replace("{{PLAN_PATH}}", self.plan_path().as_deref().unwrap_or("your reply"));
        let prompt = &prompt[..prompt.floor_char_boundary(LONGEST_PROMPT)];
        let is_worth_saying = !prompt.is_empty() || self.mode.limits_anything();
        is_worth_saying.then(|| format!("{} {prompt}", self.work_limits()).trim_end().to_owned())
    }

    fn work_limits(&self) -> String {
        format!("Work mode: {} ({}).", self.mode.name, permits(&self.mode))
    }

    fn access_briefing(&self) -> Option<String> {
        let marked = self.session.access.iter().map(|access| format!("{} is {}", access.path, access.name()));
        let marks: Vec<String> = self
            .landmarks
            .read_only
            .sources()
            .map(|glob| format!("{glob} is read-only"))
            .chain(marked)
            .collect();
        (!self.session.access.is_empty()).then(|| format!("Access: {}.", excerpt(&marks.join("; "), 600)))
    }
}

fn joined(parts: [Option<String>; 3]) -> Option<String> {
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")).filter(|text| !text.is_empty())
}
