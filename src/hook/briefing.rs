//! What the agent is told about its modes: all of it as it starts, and later only what has changed.

use super::plans;
use crate::advice::{excerpt, permits};
use crate::context::{Context, documents};
use crate::host::Payload;
use crate::policy::Mode;
use crate::store::session::Told;
use crate::{NAME, steer};

/// Hosts set longer context aside in a file.
const LONGEST_PROMPT: usize = 8_000;

pub fn told_now(context: &Context, payload: &Payload) -> Told {
    Told {
        lock: context.lock.level,
        mode: context.limits.mode.name.clone(),
        access: context.session.access.clone(),
        compactions: context.host.profile().compactions(payload),
        is_forgotten: false,
    }
}

/// Notes that the model is about to lose what it has been told.
pub fn forget(context: &mut Context, payload: &Payload) {
    let told = context.session.told.clone().unwrap_or_else(|| told_now(context, payload));
    let told = Told { is_forgotten: true, ..told };
    let _ = steer::update(context, |session| session.told = Some(told));
}

/// All of it again, if the model has lost it in the middle of a turn and can be reached before a tool call.
pub fn reminder(context: &mut Context, payload: &Payload) -> Option<String> {
    context.session.told.as_ref().filter(|told| told.is_forgotten)?;
    if payload.is_subagents || !context.host.profile().takes_context_before_tools {
        return None;
    }
    let (told, mut is_first) = (told_now(context, payload), false);
    steer::update(context, |session| {
        is_first = session.told.replace(told).is_some_and(|old| old.is_forgotten)
    })
    .ok()?;
    is_first.then(|| whole(context))?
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
pub fn news(context: &Context, now: &Told) -> Option<String> {
    let untold = Told {
        lock: context.lock.baseline,
        mode: Mode::DEFAULT.to_owned(),
        access: Vec::new(),
        ..now.clone()
    };
    let told = context.session.told.as_ref().unwrap_or(&untold);
    if told.is_forgotten || told.compactions != now.compactions {
        // Its summary may still speak of an earlier mode.
        let change = (told.mode != now.mode).then(|| mode_change(told, now));
        return joined([change, whole(context), None]);
    }
    let lock = (told.lock != context.lock.level).then(|| {
        let cause = if context.lock.lapsed == Some(told.lock) { "has lapsed to" } else { "has changed to" };
        let rest = context.judge().banner().unwrap_or_else(|| "Search and read as you see fit.".to_owned());
        format!("The {NAME} lock {cause} {}.\n{rest}", context.lock.level.name())
    });
    let mode = (told.mode != context.limits.mode.name).then(|| {
        let rest =
            work_briefing(context).unwrap_or_else(|| "You may edit files and run commands.".to_owned());
        format!("{}\n{rest}", mode_change(told, now))
    });
    let access = (told.access != context.session.access).then(|| access_briefing(context)).flatten();
    joined([lock, mode, access])
}

fn mode_change(told: &Told, now: &Told) -> String {
    format!(
        "The {NAME} work mode has changed from {} to {}; drop the old mode's instructions.",
        told.mode, now.mode
    )
}

fn work_briefing(context: &Context) -> Option<String> {
    let prompt = documents::prompt(context)
        .0
        .replace("{{PLAN_PATH}}", plans::path(context).as_deref().unwrap_or("your reply"));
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
