//! A prompt: answer `/aowl-mode`, or tell the agent what has changed.

use anyhow::{Context as _, Result, bail};

use super::{allow, briefing, notices};
use crate::advice::workflow::{self, GRILL_PLAN, GRILL_USER};
use crate::call::slash_arguments;
use crate::context::Context;
use crate::host::{Payload, Reply};
use crate::policy::Mode;
use crate::policy::lock::Level;
use crate::store::level::Source;
use crate::store::session::Goal;
use crate::terminal::printable_lines;
use crate::{NAME, status, steer};

const USAGE: &str = "/aowl-mode status | guided | strict | off | default
/aowl-mode build | ask | plan | debug | prepare | execute | assess, or a mode of your own
/aowl-mode grill [me|plan] | approve | next | goal [--max-turns N] [objective]
/aowl-mode allow [COMMAND] | access PATH read-only|write | reload";
const STEPS: [&str; 4] = ["plan", "prepare", "execute", "assess"];
/// Claude Code overrides a Stop hook that blocks a ninth time in a row.
const USUAL_TURNS: u32 = 8;

pub fn answer(context: &mut Context, payload: &Payload, text: &str) -> Option<Reply> {
    let Some(arguments) = slash_arguments(text) else {
        // Hosts send reports of background tasks, and a Stop hook's own words, as prompts too.
        let is_users =
            !text.trim_start().starts_with("<task-notification") && !text.contains(&format!("{NAME}:"));
        return tell(context, None, is_users);
    };
    if is_echo(context, payload, arguments) {
        return None;
    }
    match command(context, payload, arguments) {
        Ok(Reply::Context(instructions)) => tell(context, Some(instructions), false),
        Ok(Reply::Answer(text)) => Some(Reply::Answer(printable_lines(&text).trim_end().to_owned())),
        Ok(other) => Some(other),
        Err(error) => {
            Some(Reply::Answer(printable_lines(&format!("{NAME}: {error:#}")).trim_end().to_owned()))
        }
    }
}

/// The news and any `instructions`. A prompt of the user's own ends a goal and a round of repairs.
fn tell(context: &mut Context, instructions: Option<String>, is_users: bool) -> Option<Reply> {
    let (news, told) = (briefing::news(context), briefing::told_now(context));
    let project = context.scene.project.clone();
    let _ = steer::update(context, |session| {
        (session.told, session.project) = (Some(told), project);
        if is_users {
            (session.goal, session.repairs) = (None, session.repairs.map(|_| 0));
        }
    });
    news.into_iter()
        .chain(instructions)
        .reduce(|news, instructions| news + "\n\n" + &instructions)
        .map(Reply::Context)
}

/// One typed command can arrive as two events, and through both a plugin and the settings. `next` must
/// step once.
fn is_echo(context: &mut Context, payload: &Payload, arguments: &str) -> bool {
    let Some(id) = &payload.id else { return false };
    let prompt = format!("{id} {}", crate::store::fingerprint(arguments));
    let route = super::route(payload);
    let mut is_echo = false;
    let _ = steer::update(context, |session| {
        is_echo = session.last_command.as_ref().is_some_and(|last| last.0 == prompt && last.1 != route);
        if !is_echo {
            session.last_command = Some((prompt, route));
        }
    });
    is_echo
}

fn command(context: &mut Context, payload: &Payload, arguments: &str) -> Result<Reply> {
    let (verb, rest) = first_word(arguments);
    let verb = verb.to_lowercase();
    let answer = match (verb.as_str(), rest) {
        ("" | "status", "") => {
            let gone = notices::due(context, false).map(|gone| ("config", gone));
            let lines = status::lines(context).into_iter().chain(gone);
            lines.map(|(label, text)| format!("{label}: {text}\n")).collect()
        }
        ("default" | "off" | "guided" | "strict", "") => {
            steer::set_lock(context, Level::named(&verb))?;
            format!("lock: {}", status::lock_line(&context.lock))
        }
        _ if context.lock.source == Source::Disabled => {
            bail!("AOWLCODE_NO_MODE_GATE is set, so no work mode would hold")
        }
        ("access", _) => access(context, rest)?,
        ("allow", _) => allow::grant(context, payload, rest)?,
        ("reload", "") => {
            steer::reload(context, |_| true)?;
            format!("The config has been read again.\nwork mode: {}", status::mode_line(context))
        }
        ("grill", _) => return grill(context, rest).map(Reply::Context),
        ("approve", "") => {
            return step(
                context,
                Mode::DEFAULT,
                "The user has approved the plan. Carry it out, then do its Verification.",
            );
        }
        ("next", "") => return next(context),
        ("goal", _) => return goal(context, rest).map(Reply::Context),
        ("help" | "--help" | "mode", "") => USAGE.to_owned(),
        ("mode", name) => set_mode(context, name)?,
        (name, "") => set_mode(context, name)?,
        _ => bail!("`{}` is not understood. Use:\n{USAGE}", crate::advice::excerpt(arguments, 80)),
    };
    Ok(Reply::Answer(answer))
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(first, rest)| (first, rest.trim()))
}

fn set_mode(context: &mut Context, name: &str) -> Result<String> {
    context.settings.modes.known(name).map_err(|error| anyhow::anyhow!("{error}. Use:\n{USAGE}"))?;
    steer::set_mode(context, name)?;
    Ok(format!("work mode: {}", status::mode_line(context)))
}

fn access(context: &mut Context, arguments: &str) -> Result<String> {
    let (typed, access) = arguments.rsplit_once(char::is_whitespace).unwrap_or_default();
    let is_read_only = match access.to_lowercase().as_str() {
        "read-only" | "readonly" => true,
        "write" => false,
        _ => bail!("use /aowl-mode access PATH read-only, or /aowl-mode access PATH write"),
    };
    let path = steer::set_access(context, typed, is_read_only)?;
    Ok(format!("{path} is {} for this session", if is_read_only { "read-only" } else { "writable" }))
}

fn handed_plan(context: &Context) -> Result<String> {
    let path = briefing::plan_path(context).context("the host gave no session id")?;
    let plan = briefing::plan(context)
        .with_context(|| format!("there is no plan yet in {path}; use /aowl-mode plan and ask for one"))?;
    Ok(workflow::handed_plan(&path, &plan))
}

fn grill(context: &Context, whom: &str) -> Result<String> {
    let plan = handed_plan(context);
    Ok(match (whom.to_lowercase().as_str(), plan) {
        ("me", Ok(plan)) => format!("{GRILL_USER}\n\n{plan}"),
        ("me" | "", Err(_)) => GRILL_USER.to_owned(),
        ("plan", plan) => format!("{GRILL_PLAN}\n\n{}", plan?),
        ("", Ok(plan)) => format!("{GRILL_PLAN}\n\nThen: {GRILL_USER}\n\n{plan}"),
        _ => bail!("use /aowl-mode grill, /aowl-mode grill me or /aowl-mode grill plan"),
    })
}

fn next(context: &mut Context) -> Result<Reply> {
    match STEPS.iter().position(|step| *step == context.limits.mode.name).map(|at| STEPS.get(at + 1)) {
        Some(Some(next)) => step(context, next, "The user has moved on to this step. Begin it."),
        Some(None) => bail!("assess is the last step; /aowl-mode build ends the workflow"),
        None => bail!(
            "`next` steps through {}, and this session is in {}; start with /aowl-mode plan",
            STEPS.join(" → "),
            context.limits.mode.name
        ),
    }
}

fn step(context: &mut Context, mode: &str, instruction: &str) -> Result<Reply> {
    let plan = handed_plan(context)?;
    steer::set_mode(context, mode)?;
    Ok(Reply::Context(format!("{instruction}\n\n{plan}")))
}

fn goal(context: &mut Context, arguments: &str) -> Result<String> {
    let (turns, objective) = match arguments.split_once("--max-turns") {
        Some((before, after)) => {
            let (number, after) = first_word(after.trim_start_matches(['=', ' ']));
            let turns = number
                .parse::<u32>()
                .ok()
                .filter(|turns| *turns > 0)
                .context("--max-turns takes a whole number from 1 up")?;
            (turns, format!("{before}{after}"))
        }
        None => (USUAL_TURNS, arguments.to_owned()),
    };
    let goal = Goal {
        objective: Some(objective.trim().to_owned()).filter(|objective| !objective.is_empty()),
        turns_left: turns - 1,
    };
    let prompt = super::stop::goal_prompt(context, &goal)
        .context("name an objective, or write a plan with a Goal section first")?;
    steer::update(context, |session| session.goal = Some(goal))?;
    Ok(prompt)
}
