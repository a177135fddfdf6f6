//! The end of a turn: run `verify` if it edited files, then keep a goal going.

use std::path::Path;

use super::briefing;
use super::verify;
use crate::advice::workflow;
use crate::context::Context;
use crate::host::{LastMessage, Reply};
use crate::store::session::Goal;
use crate::{NAME, steer};

const MOST_REPAIRS: u32 = 3;

/// Each count is stored before the agent is sent back, so state that cannot be written never makes a loop.
pub fn answer(context: &mut Context, last_message: &LastMessage) -> Option<Reply> {
    after_edits(context).or_else(|| towards_goal(context, last_message))
}

fn after_edits(context: &mut Context) -> Option<Reply> {
    let (repairs, command) = (context.session.repairs?, context.settings.verify.clone()?);
    let failure = verify::failure(&command, Path::new(context.scene.roots().next()?));
    let gives_up = failure.is_some() && repairs >= MOST_REPAIRS;
    let repair = (failure.is_some() && !gives_up).then_some(repairs + 1);
    steer::update(context, |session| {
        session.repairs = repair;
        session.goal.take_if(|_| gives_up);
    })
    .ok()?;
    let failure = failure?;
    Some(match repair {
        Some(repair) => Reply::Continue(format!(
            "{NAME}: `{command}` failed after your edits. Fix the cause (repair {repair} of \
             {MOST_REPAIRS}).\n{failure}"
        )),
        None => Reply::Notice(format!("{NAME}: `{command}` still fails after {MOST_REPAIRS} repairs.")),
    })
}

fn towards_goal(context: &mut Context, last_message: &LastMessage) -> Option<Reply> {
    let goal = context.session.goal.clone()?;
    let is_met = last_message.text().is_some_and(|text| workflow::reports_goal_met(&text));
    let prompt = goal_prompt(context, &goal).filter(|_| !is_met && goal.turns_left > 0);
    let next = prompt.as_ref().map(|_| Goal { turns_left: goal.turns_left - 1, ..goal });
    let turns_left = next.as_ref().map_or(0, |goal| goal.turns_left);
    steer::update(context, |session| session.goal = next).ok()?;
    match prompt {
        Some(prompt) => Some(Reply::Continue(format!(
            "{NAME}: you have not reported the goal met; {turns_left} more turns after this one.\n{prompt}"
        ))),
        None if is_met => None,
        None => {
            Some(Reply::Notice(format!("{NAME}: the goal's turns ran out before the agent reported it met.")))
        }
    }
}

/// The plan is read afresh each time: its Verification holds commands, which are never stored.
pub fn goal_prompt(context: &Context, goal: &Goal) -> Option<String> {
    let plan = briefing::plan(context).unwrap_or_default();
    let objective = goal.objective.clone().or_else(|| workflow::section(&plan, "goal"))?;
    Some(workflow::goal_prompt(&objective, workflow::section(&plan, "verification").as_deref()))
}
