//! Plans: which one is meant, and the commands that hand it to the agent.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use chrono::{DateTime, Local};

use super::notices::notice;
use super::prompt::{self, Turn};
use crate::advice::workflow::{self, GRILL_PLAN, GRILL_USER};
use crate::call::path;
use crate::context::{Context, documents};
use crate::host::{Payload, Reply};
use crate::policy::Mode;
use crate::store::read_markdown;
use crate::store::session::{Goal, PLANS, Session, SessionId};
use crate::{status, steer};

const STEPS: [&str; 4] = ["plan", "prepare", "execute", "assess"];
/// Claude Code overrides a Stop hook that blocks a ninth time in a row.
const USUAL_TURNS: u32 = 8;

/// The session's plan file as the agent should name it: one that it has taken over, or else its own.
pub fn path(context: &Context) -> Option<String> {
    let own = || Some(path::join(&context.scene.project, &context.id.as_ref()?.plan_file()));
    Some(short(context, &context.session.plan.clone().or_else(own)?))
}

fn short(context: &Context, file: &str) -> String {
    let inside =
        path::below(&context.scene.project, file).filter(|_| context.scene.cwd == context.scene.project);
    inside.unwrap_or(file).to_owned()
}

/// The text of the session's plan.
pub fn text(context: &Context) -> Option<String> {
    let own = context.id.as_ref()?.plan_file();
    match &context.session.plan {
        Some(file) => read(context, Path::new(file)),
        None => context.scene.roots().find_map(|root| read(context, &Path::new(root).join(&own))),
    }
}

fn read(context: &Context, file: &Path) -> Option<String> {
    let profile = context.host.profile();
    let hosts = context
        .folders
        .home
        .as_deref()
        .zip(profile.plans)
        .map(|(home, plans)| profile.folder_in(home).join(plans));
    let is_hosts = hosts.is_some_and(|folder| file.parent() == Some(&folder));
    (if is_hosts { read_markdown(file) } else { documents::of_checkout(context, file) })
        .filter(|plan| !plan.is_empty())
}

/// The plan that was last written in the project. One that git tracks came with the checkout, and nobody here
/// has seen it, unless a session of this machine wrote it.
fn latest(context: &Context) -> Option<(PathBuf, DateTime<Local>)> {
    let folders = context.scene.roots().flat_map(|root| Path::new(root).join(PLANS).read_dir());
    let dated =
        |entry: std::fs::DirEntry| Some((entry.path(), entry.metadata().ok()?.modified().ok()?.into()));
    let mut plans: Vec<(PathBuf, DateTime<Local>)> = folders.flatten().flatten().filter_map(dated).collect();
    plans.sort_by_key(|(_, written)| std::cmp::Reverse(*written));
    let is_of_session = |file: &Path| {
        let id = file.file_stem().and_then(|stem| SessionId::new(stem.to_str()?));
        Session::of(context.folders.state.as_deref(), id.as_ref()).project == context.scene.project
    };
    let is_tracked = documents::tracking(context);
    plans
        .into_iter()
        .find(|(file, _)| (is_of_session(file) || !is_tracked(file)) && read(context, file).is_some())
}

fn no_plan(context: &Context) -> anyhow::Error {
    match path(context) {
        Some(path) => anyhow::anyhow!("there is no plan yet in {path}; use /aowl-mode plan and ask for one"),
        None => anyhow::anyhow!("the host gave no session id"),
    }
}

fn handed(context: &Context) -> Option<String> {
    let text = text(context);
    // A plan that may not be read here is left to the agent's own tools, and so to the user's rules.
    let is_there =
        text.is_some() || context.session.plan.as_ref().is_some_and(|file| Path::new(file).is_file());
    is_there.then(|| Some(workflow::handed_plan(&path(context)?, text.as_deref())))?
}

pub fn approve(context: &mut Context, typed: &str) -> Result<Turn> {
    step(
        context,
        Mode::DEFAULT,
        typed,
        "The user has approved the plan. Carry it out, then do its Verification.",
    )
}

pub fn next(context: &mut Context, typed: &str) -> Result<Turn> {
    let mode = context.limits.mode.name.as_str();
    // After `/clear`, the session that is to carry the plan out starts in `build`.
    let at = STEPS.iter().position(|step| *step == mode).or((mode == Mode::DEFAULT).then_some(0));
    match at.map(|at| STEPS.get(at + 1)) {
        Some(Some(next)) => step(context, next, typed, "The user has moved on to this step. Begin it."),
        Some(None) => bail!("assess is the last step; /aowl-mode build ends the workflow"),
        None => bail!(
            "`next` steps through {}, and this session is in {mode}; start with /aowl-mode plan",
            STEPS.join(" → ")
        ),
    }
}

fn step(context: &mut Context, mode: &str, typed: &str, instruction: &str) -> Result<Turn> {
    let (mut which, mut taken) = (String::new(), None);
    if !typed.is_empty() {
        let file = steer::typed_path(context, typed);
        ensure!(Path::new(&file).is_file(), "there is no file {file}; give the path of a plan, or nothing");
        taken = Some(file);
    } else if handed(context).is_none() {
        let (file, written) = latest(context).ok_or_else(|| no_plan(context))?;
        which = format!(", the project's latest, of {}", written.format("%Y-%m-%d %H:%M"));
        taken = Some(path::slashed(&file.to_string_lossy()).into_owned());
    }
    if taken.is_some() {
        steer::update(context, |session| session.plan = taken)?;
    }
    let (plan, path) = handed(context).zip(path(context)).ok_or_else(|| no_plan(context))?;
    let title = text(context)
        .and_then(|text| workflow::title(&text))
        .map_or(String::new(), |title| format!(": {title}"));
    steer::set_mode(context, mode)?;
    Ok(Turn {
        instructions: format!("{instruction}\n\n{plan}"),
        for_user: Some(format!("the work mode is {mode}, with the plan {path}{which}{title}")),
    })
}

/// The user has said yes to leaving the host's own plan mode, and means ours too.
pub fn approved_in_host(context: &mut Context, payload: &Payload, file: Option<&str>) -> Option<Reply> {
    if context.limits.mode.name != STEPS[0] {
        return None;
    }
    if let Err(error) = steer::set_mode(context, Mode::DEFAULT) {
        return Some(Reply::Notice(notice(&format!("{error:#}"))));
    }
    if let Some(file) = file.filter(|file| text(context).is_none() && Path::new(file).is_file()) {
        let _ = steer::update(context, |session| session.plan = Some(file.to_owned()));
    }
    let for_user =
        notice(&format!("plan mode has ended too; the work mode is {}.", status::mode_line(context)));
    Reply::with_notice(prompt::tell(context, payload, None, false), Some(for_user))
}

pub fn grill(context: &Context, whom: &str) -> Result<String> {
    Ok(match (whom.to_lowercase().as_str(), handed(context)) {
        ("me", Some(plan)) => format!("{GRILL_USER}\n\n{plan}"),
        ("me" | "", None) => GRILL_USER.to_owned(),
        ("plan", plan) => format!("{GRILL_PLAN}\n\n{}", plan.ok_or_else(|| no_plan(context))?),
        ("", Some(plan)) => format!("{GRILL_PLAN}\n\nThen: {GRILL_USER}\n\n{plan}"),
        _ => bail!("use /aowl-mode grill, /aowl-mode grill me or /aowl-mode grill plan"),
    })
}

pub fn set_goal(context: &mut Context, arguments: &str) -> Result<String> {
    let (turns, objective) = match arguments.split_once("--max-turns") {
        Some((before, after)) => {
            let (number, after) = prompt::first_word(after.trim_start_matches(['=', ' ']));
            let turns = number.parse::<u32>().ok().filter(|turns| *turns > 0);
            (turns.context("--max-turns takes a whole number from 1 up")?, format!("{before}{after}"))
        }
        None => (USUAL_TURNS, arguments.to_owned()),
    };
    let objective = Some(objective.trim().to_owned()).filter(|objective| !objective.is_empty());
    let goal = Goal { objective, turns_left: turns - 1 };
    let prompt = goal_prompt(context, &goal)
        .context("name an objective, or write a plan with a Goal section first")?;
    steer::update(context, |session| session.goal = Some(goal))?;
    Ok(prompt)
}

/// The plan is read afresh each time: its Verification holds commands, which are never stored.
pub fn goal_prompt(context: &Context, goal: &Goal) -> Option<String> {
    let plan = text(context).unwrap_or_default();
    let objective = goal.objective.clone().or_else(|| workflow::section(&plan, "goal"))?;
    Some(workflow::goal_prompt(&objective, workflow::section(&plan, "verification").as_deref()))
}
