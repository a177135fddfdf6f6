//! The end of a turn: run `verify` if it edited files or reports its goal met, then keep a goal going.

use std::path::Path;

use super::notices::notice;
use super::{edits, guard, plans, verify};
use crate::advice::workflow;
use crate::context::Context;
use crate::host::{Host, LastMessage, Reply};
use crate::policy::{Mode, Shell, Writes};
use crate::store::session::Goal;
use crate::terminal::counted;
use crate::{NAME, steer};

const MOST_REPAIRS: u32 = 3;

/// Each count is stored before the agent is sent back, so state that cannot be written never makes a loop.
pub fn answer(context: &mut Context, last_message: &LastMessage) -> Option<Reply> {
    let claims_goal = context.session.goal.is_some()
        && last_message.text().is_some_and(|text| workflow::reports_goal_met(&text));
    verified(context, claims_goal).or_else(|| towards_goal(context, claims_goal))
}

fn may_edit(mode: &Mode) -> bool {
    mode.policies.iter().all(|policy| {
        policy.writes == Writes::Any || policy.allowed_write_paths.is_some() || policy.shell == Shell::Any
    })
}

/// The reply if `verify` is due and fails.
fn verified(context: &mut Context, claims_goal: bool) -> Option<Reply> {
    let (command, session, mode) = (context.settings.verify.clone()?, &context.session, &context.limits.mode);
    // Edits wait for a mode in which they can be repaired. A goal is checked wherever tests may run.
    if !(may_edit(mode) || (claims_goal && mode.shell() > Shell::ReadOnly)) {
        return None;
    }
    guard::lift_time_limit();
    let (seen, mut roots) = (session.watches.clone(), session.edited.clone());
    roots.extend(edits::edited_roots(&seen).into_iter().filter(|root| !session.edited.contains(root)));
    if roots.is_empty() && (claims_goal || session.repairs.is_some()) {
        roots.push(edits::plain(&edits::root_around(context, &context.scene.cwd)));
    }
    roots.retain(|root| Path::new(root).is_dir());
    let repairs = session.repairs.unwrap_or(0);
    let failure = verify::first_failure(&command, &roots);
    let gives_up = failure.is_some() && repairs >= MOST_REPAIRS;
    let repair = (failure.is_some() && !gives_up).then_some(repairs + 1);
    let had_goal = session.goal.is_some();
    steer::update(context, |session| {
        session.watches.retain(|watch| !seen.contains(watch));
        (session.repairs, session.edited) = (repair, repair.map_or(Vec::new(), |_| roots));
        session.goal.take_if(|_| gives_up);
    })
    .ok()?;
    let failure = failure?;
    let when = if claims_goal { ", so the goal is not met" } else { " after your edits" };
    Some(match repair {
        Some(repair) => {
            let count = format!("repair {repair} of {MOST_REPAIRS}");
            let text = format!("{NAME}: `{command}` failed{when}. Fix the cause ({count}).\n{failure}");
            go_on(context, text, &format!("`{command}` failed, so the agent goes on ({count})"))
        }
        None => {
            let goal = if had_goal { ", so the goal ends unmet" } else { "" };
            Reply::Notice(notice(&format!("`{command}` still fails after {MOST_REPAIRS} repairs{goal}.")))
        }
    })
}

fn towards_goal(context: &mut Context, is_met: bool) -> Option<Reply> {
    let goal = context.session.goal.clone()?;
    let prompt = plans::goal_prompt(context, &goal).filter(|_| !is_met && goal.turns_left > 0);
    let next = prompt.as_ref().map(|_| Goal { turns_left: goal.turns_left - 1, ..goal });
    let turns_left = next.as_ref().map_or(0, |goal| goal.turns_left);
    steer::update(context, |session| session.goal = next).ok()?;
    match prompt {
        Some(prompt) => {
            let count = format!("{} left", counted(turns_left as usize + 1, "turn"));
            let text =
                format!("{NAME}: the goal goes on, as it is not yet reported met ({count}).\n{prompt}");
            Some(go_on(context, text, &format!("the goal goes on ({count})")))
        }
        None if is_met => None,
        None => Some(Reply::Notice(notice("the goal's turns ran out before the agent reported it met."))),
    }
}

/// Another turn. Where the host heads that as a blocked one, the user is told what it is.
fn go_on(context: &Context, text: String, what: &str) -> Reply {
    match context.host {
        Host::Claude => Reply::Continue(text),
        _ => Reply::Beside(notice(&format!("{what}; nothing is blocked.")), Reply::Continue(text).into()),
    }
}
