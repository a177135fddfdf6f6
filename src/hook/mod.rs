//! `aowlcode-mode hook`: one payload in, at most one reply out, and always exit 0.

mod allow;
mod briefing;
mod edits;
mod guard;
mod input;
mod notices;
mod prompt;
mod stop;
mod tool;
mod verify;

use bstr::ByteSlice;

use crate::call::slash_arguments;
use crate::config::Care;
use crate::context::Context;
use crate::environment::{Folders, variable};
use crate::host::{Event, Host, Payload, Reply};
use crate::steer;
use crate::store::failures::Log;
use crate::store::level::Source;
use crate::store::session::{Damage, Session, SessionId};

/// Runs the hook with the arguments after `hook`. clap is not used: it costs a sixth of the hook's
/// time, and hosts read its exit status for a usage error as a denial.
pub fn run<'a>(arguments: impl Iterator<Item = &'a str>) -> ! {
    guard::install();
    let folders = Folders::find();
    if let Some(state) = &folders.state {
        guard::count_failures_in(Log::in_folder(state));
    }
    let mut words = arguments.flat_map(|word| word.splitn(2, '='));
    let host = match (words.next(), words.next(), words.next()) {
        (None, ..) => Some(Host::default()),
        (Some("--host"), Some(name), None) => Host::named(name.trim()),
        _ => None,
    };
    // Even a call that will be ignored is read, so that the host does not write into a closed pipe.
    if let (Ok(bytes), Some(host)) = (input::read(guard::input()), host)
        && let Some(mut payload) = host.profile().decode(&bytes.to_str_lossy())
    {
        payload.trace_session(folders.state.as_deref());
        answer(host, folders, &payload);
    }
    guard::exit()
}

fn answer(host: Host, folders: Folders, payload: &Payload) {
    let (id, starts) = (SessionId::new(&payload.session), matches!(payload.event, Event::SessionStart(_)));
    let mut context = Context::unconfigured(host, folders, id, payload.cwd.as_deref(), starts);
    // The slash command still answers, so that it can say why nothing else does.
    let is_command = matches!(&payload.event, Event::Prompt(text) if slash_arguments(text).is_some());
    if context.lock.source == Source::Disabled && !is_command {
        return;
    }
    match &payload.event {
        Event::BeforeTool(call) => {
            context.configure(Care::Quick, |users| tool::deny_on_failure(users, payload, call))
        }
        _ => context.configure(Care::Thorough, |_| {}),
    }
    let reply = match &payload.event {
        Event::BeforeTool(call) => return tool::answer(&mut context, payload, call),
        Event::SubagentStart => {
            return send(host, payload, briefing::for_subagent(&context).map(Reply::Context));
        }
        Event::Prompt(text) => prompt::answer(&mut context, payload, text),
        Event::SessionStart(_) => start_session(&mut context),
        Event::Cleared | Event::Command(_) | Event::Compaction | Event::PlanApproved(_) => return,
        Event::Stop(last_message) => stop::answer(&mut context, last_message),
    };
    send(host, payload, Reply::with_notice(reply, notices::due(&mut context, true)));
}

/// One event can reach the hook twice: under two names, or through both a plugin and the settings.
fn route(payload: &Payload) -> String {
    format!("{} {}", payload.event_name, variable("CLAUDE_PLUGIN_ROOT").is_some())
}

fn send(host: Host, payload: &Payload, reply: Option<Reply>) {
    guard::finish(&reply.map(|reply| host.profile().encode(payload.event_name, &reply)).unwrap_or_default());
}

fn start_session(context: &mut Context) -> Option<Reply> {
    let (told, project) = (briefing::told_now(context), context.scene.project.clone());
    let (mode, settings) = (&context.limits.mode, &context.settings);
    // A mode that a mistake has chosen is not pinned: the repaired config may name another.
    let is_meant = mode.base.is_some() && (!settings.modes.is_incomplete || settings.active_mode.is_some());
    let floors = settings.floors.clone();
    let _ = steer::update(context, |session| {
        if is_meant && session.mode.is_none() && session.damage != Some(Damage::Lost) {
            (session.mode, session.floors) = (Some(told.mode.clone()), floors);
        }
        (session.told, session.heard, session.project) = (Some(told), None, project);
    });
    if let Some((state, id)) = context.folders.state.as_deref().zip(context.id.as_ref()) {
        Session::prune(state, id);
    }
    briefing::whole(context).map(Reply::Context)
}
