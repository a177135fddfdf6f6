//! `aowlcode-mode hook`: one payload in, at most one reply out, and always exit 0.

mod allow;
mod briefing;
mod edits;
mod guard;
mod input;
mod notices;
pub mod pages;
mod plans;
mod prompt;
mod start;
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
        let starts = matches!(payload.event, Event::SessionStart(_));
        let id = SessionId::new(&payload.session);
        let mut context = Context::unconfigured(host, folders, id, payload.cwd.as_deref(), starts);
        answer(&mut context, &payload);
        // Not only at the start: the cache may drop the pages, and an upgrade replaces the file.
        if !matches!(payload.event, Event::BeforeTool(_)) {
            pages::enlarge();
        }
        // Before anything is freed, which would only take time.
        guard::exit()
    }
    guard::exit()
}

fn answer(context: &mut Context, payload: &Payload) {
    // The slash command still answers, so that it can say why nothing else does.
    let is_command = match &payload.event {
        Event::Prompt(text) => slash_arguments(text).is_some(),
        event => matches!(event, Event::Command(_)),
    };
    if context.lock.source == Source::Disabled && !is_command {
        return;
    }
    match &payload.event {
        Event::BeforeTool(call) => {
            context.configure(Care::Quick, |users| tool::deny_on_failure(users, payload, call));
            tool::answer(context, payload, call);
        }
        _ => between_calls(context, payload),
    }
}

/// Kept apart, so that a tool call pays for none of its code or stack.
#[cold]
#[inline(never)]
fn between_calls(context: &mut Context, payload: &Payload) {
    if matches!(payload.event, Event::SessionStart(_)) {
        start::look_for_server(context);
    }
    context.configure(Care::Thorough, |_| {});
    // The user sees no reply to some events, so notices wait for one of the others.
    let (reply, is_seen) = match &payload.event {
        Event::SessionStart(start) => (start::answer(context, payload, *start), true),
        Event::Prompt(text) => (prompt::answer(context, payload, text), true),
        Event::Command(arguments) => {
            let reply = prompt::answer_command(context, payload, arguments);
            (reply.clone(), reply.is_some())
        }
        Event::PlanApproved(file) => (plans::approved_in_host(context, payload, file.as_deref()), true),
        Event::Stop(last_message) => {
            allow::note_transcript(context, payload);
            (stop::answer(context, last_message), true)
        }
        Event::SubagentStart => (briefing::for_subagent(context).map(Reply::Context), false),
        Event::Compaction => {
            briefing::forget(context, payload);
            (None, false)
        }
        Event::Cleared | Event::BeforeTool(_) => (None, false),
    };
    let notices = is_seen.then(|| notices::due(context, true)).flatten();
    send(context.host, payload, Reply::with_notice(reply, notices));
    if let Some((state, id)) = context.folders.state.as_deref().zip(context.id.as_ref()) {
        let _ = Session::mark_active(state, id);
    }
    steer::hide_plans(context);
}

/// One event can reach the hook twice: under two names, or through both a plugin and the settings.
fn route(payload: &Payload) -> String {
    format!("{} {}", payload.event_name, variable("CLAUDE_PLUGIN_ROOT").is_some())
}

fn send(host: Host, payload: &Payload, reply: Option<Reply>) {
    guard::finish(&reply.map(|reply| host.profile().encode(payload.event_name, &reply)).unwrap_or_default());
}
