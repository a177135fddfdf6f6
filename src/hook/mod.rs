//! `aowlcode-mode hook`: one payload in, at most one reply out, and always exit 0.

mod briefing;
mod guard;
mod input;
mod prompt;
mod stop;
mod tool;
mod verify;

use bstr::ByteSlice;

use crate::context::Context;
use crate::environment::Folders;
use crate::host::{Event, Host, Payload, Reply};
use crate::steer;
use crate::store::failures::Log;
use crate::store::level::Source;
use crate::store::session::{Session, SessionId};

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
    let mut context = Context::load(host, folders, id, payload.cwd.as_deref(), starts);
    let reply = match &payload.event {
        // The slash command still answers, so that it can say why nothing else does.
        Event::Prompt(text) => prompt::answer(&mut context, payload, text),
        _ if context.lock.source == Source::Disabled => None,
        Event::BeforeTool(call) => return tool::answer(&mut context, payload, call),
        Event::SessionStart(_) => start_session(&mut context),
        Event::Cleared | Event::Command(_) | Event::Compaction | Event::PlanApproved(_) => None,
        Event::SubagentStart => briefing::for_subagent(&context).map(Reply::Context),
        Event::Stop(last_message) => stop::answer(&mut context, last_message),
    };
    send(host, payload, reply);
}

fn send(host: Host, payload: &Payload, reply: Option<Reply>) {
    guard::finish(&reply.map(|reply| host.profile().encode(payload.event_name, &reply)).unwrap_or_default());
}

fn start_session(context: &mut Context) -> Option<Reply> {
    let (told, project) = (briefing::told_now(context), context.scene.project.clone());
    // A mode that was chosen while the config was broken is not pinned: the repaired config may name another.
    let pinned = (!context.settings.modes.is_incomplete).then(|| told.mode.clone());
    let _ = steer::update(context, |session| {
        session.mode = session.mode.take().or(pinned);
        (session.told, session.project) = (Some(told), project);
    });
    if let Some((state, id)) = context.folders.state.as_deref().zip(context.id.as_ref()) {
        Session::prune(state, id);
    }
    briefing::whole(context).map(Reply::Context)
}
