//! What the agent is told about its modes: all of it as it starts, and later only what has changed.

use std::path::Path;

use crate::NAME;
use crate::advice::{excerpt, permits};
use crate::call::path;
use crate::context::{Context, documents};
use crate::policy::Mode;
use crate::store::session::{SessionId, Told};

/// Hosts set longer context aside in a file.
const LONGEST_PROMPT: usize = 8_000;

pub fn told_now(context: &Context) -> Told {
    Told {
        lock: context.lock.level,
        mode: context.limits.mode.name.clone(),
        access: context.session.access.clone(),
    }
}

/// The banner, and the work mode if there is anything to say of it.
pub fn whole(context: &Context) -> Option<String> {
    joined([context.judge().banner(), work_briefing(context), access_briefing(context)])
}

/// A subagent has a task of its own, so of the work mode it is told only the limits.
pub fn for_subagent(context: &Context) -> Option<String> {
    joined([
        context.judge().banner(),
        context.limits.mode.limits_anything().then(|| work_limits(context)),
        access_briefing(context),
    ])
}

/// What has changed since the session was last told. One that never was is taken to know the defaults.
pub fn news(context: &Context) -> Option<String> {
    let untold = Told { lock: context.lock.baseline, mode: Mode::DEFAULT.to_owned(), access: Vec::new() };
    let told = context.session.told.as_ref().unwrap_or(&untold);
    let lock = (told.lock != context.lock.level).then(|| {
        let cause = if context.lock.lapsed == Some(told.lock) { "has lapsed to" } else { "has changed to" };
        let rest = context.judge().banner().unwrap_or_else(|| "Search and read as you see fit.".to_owned());
        format!("The {NAME} lock {cause} {}.\n{rest}", context.lock.level.name())
    });
    let mode = (told.mode != context.limits.mode.name).then(|| {
        let rest =
            work_briefing(context).unwrap_or_else(|| "You may edit files and run commands.".to_owned());
        format!(
            "The {NAME} work mode has changed from {} to {}; drop the old mode's instructions.\n{rest}",
            told.mode, context.limits.mode.name
        )
    });
    let access = (told.access != context.session.access).then(|| access_briefing(context)).flatten();
    joined([lock, mode, access])
}

/// The plan file as the agent should name it.
pub fn plan_path(context: &Context) -> Option<String> {
    context.id.as_ref().map(SessionId::plan_file).map(|file| {
        if context.scene.cwd == context.scene.project {
            file
        } else {
            path::join(&context.scene.project, &file)
        }
    })
}

pub fn plan(context: &Context) -> Option<String> {
    let file = context.id.as_ref().map(SessionId::plan_file)?;
    context
        .scene
        .roots()
        .find_map(|root| documents::of_checkout(context, &Path::new(root).join(&file)))
        .filter(|plan| !plan.is_empty())
}

fn work_briefing(context: &Context) -> Option<String> {
    let prompt = documents::prompt(context)
        .0
        .replace("{{PLAN_PATH}}", plan_path(context).as_deref().unwrap_or("your reply"));
    let prompt = &prompt[..prompt.floor_char_boundary(LONGEST_PROMPT)];
    let is_worth_saying = !prompt.is_empty() || context.limits.mode.limits_anything();
    is_worth_saying.then(|| format!("{} {prompt}", work_limits(context)).trim_end().to_owned())
}

fn work_limits(context: &Context) -> String {
    format!("Work mode: {} ({}).", context.limits.mode.name, permits(&context.limits.mode))
}

fn access_briefing(context: &Context) -> Option<String> {
    let marked = context.session.access.iter().map(|access| format!("{} is {}", access.path, access.name()));
    let marks: Vec<String> = context
        .limits
        .landmarks
        .read_only
        .sources()
        .map(|glob| format!("{glob} is read-only"))
        .chain(marked)
        .collect();
    (!context.session.access.is_empty()).then(|| format!("Access: {}.", excerpt(&marks.join("; "), 600)))
}

fn joined(parts: [Option<String>; 3]) -> Option<String> {
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")).filter(|text| !text.is_empty())
}
