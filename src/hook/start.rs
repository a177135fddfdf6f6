//! The start of a session: pin its mode, brief the agent, and tell the user what has ended with the last one.

use std::path::Path;
use std::time::Duration;

use super::briefing;
use super::notices::notice;
use crate::context::Context;
use crate::environment::variable;
use crate::host::{Host, Payload, Reply, Start};
use crate::policy::Mode;
use crate::setup::toolset;
use crate::store::session::{Damage, Session};
use crate::{status, steer};

/// A session that has been idle for longer is not taken for the one that was just left.
const LONGEST_PAUSE: Duration = Duration::from_secs(3600);

/// The plugin comes with no `install` to choose a toolset, and a tool call has no time to.
pub fn look_for_server(context: &mut Context) {
    context.session.lacks_server =
        variable("CLAUDE_PLUGIN_ROOT").is_some() && toolset::suits_builtin(Path::new(&context.scene.project));
}

pub fn answer(context: &mut Context, payload: &Payload, start: Start) -> Option<Reply> {
    let (mut told, project) = (briefing::told_now(context, payload), context.scene.project.clone());
    told.is_forgotten = start == Start::Clear && !context.host.profile().takes_context_at_clear;
    let (mode, settings) = (&context.limits.mode, &context.settings);
    // A mode that a mistake has chosen is not pinned: the repaired config may name another.
    let is_meant = mode.base.is_some() && (!settings.modes.is_incomplete || settings.active_mode.is_some());
    let (floors, lacks_server) = (settings.floors.clone(), context.session.lacks_server);
    let _ = steer::update(context, |session| {
        if is_meant && session.mode.is_none() && session.damage != Some(Damage::Lost) {
            (session.mode, session.floors) = (Some(told.mode.clone()), floors);
        }
        session.heard.take_if(|_| start != Start::Compact);
        (session.told, session.project, session.lacks_server) = (Some(told), project, lacks_server);
    });
    if let Some((state, id)) = context.folders.state.as_deref().zip(context.id.as_ref()) {
        Session::prune(state, id);
    }
    let is_limited = start != Start::Compact && context.limits.mode.limits_anything();
    let for_user = ended(context, start)
        .or_else(|| is_limited.then(|| format!("the work mode is {}.", status::mode_line(context))));
    Reply::with_notice(briefing::whole(context).map(Reply::Context), for_user.as_deref().map(notice))
}

/// What the session before this one had and this one has not. No host links the two, so that is the one
/// that was last active in the project.
fn ended(context: &Context, start: Start) -> Option<String> {
    let patience = match start {
        Start::Clear | Start::Fork => Duration::MAX,
        // Its `/clear` looks like any other start.
        Start::New if context.host == Host::Copilot => LONGEST_PAUSE,
        _ => return None,
    };
    let mut recent = Session::recent(context.folders.state.as_deref()?, &context.scene.project);
    let (_, active, last) = recent.find(|(id, ..)| Some(id) != context.id.as_ref())?;
    let mode = last.mode.filter(|mode| ![Mode::DEFAULT, &context.limits.mode.name].contains(&mode.as_str()));
    let has_marks = last.access.iter().any(|access| access.is_read_only);
    let (what, way) = match mode {
        _ if active.elapsed().is_ok_and(|pause| pause > patience) => return None,
        Some(mode) => {
            let marks = if has_marks { " and its read-only marks" } else { "" };
            (format!("{mode} mode{marks}"), format!(" /aowl-mode {mode} sets it again."))
        }
        None => (has_marks.then(|| "read-only marks".to_owned())?, String::new()),
    };
    Some(format!(
        "this is a new session, without the last one's {what}. It is in {}.{way}",
        status::mode_line(context)
    ))
}
