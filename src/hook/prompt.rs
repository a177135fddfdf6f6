//! A prompt: answer `/aowl-mode`, or tell the agent what has changed.

use anyhow::{Result, anyhow, bail, ensure};

use super::notices::notice;
use super::{allow, briefing, notices, plans};
use crate::advice::{excerpt, workflow};
use crate::call::slash_arguments;
use crate::context::Context;
use crate::host::{Payload, Reply};
use crate::policy::lock::Level;
use crate::store::level::Source;
use crate::terminal::printable_lines;
use crate::{NAME, status, steer};

const USAGE: &str = "/aowl-mode status | guided | strict | off | default
/aowl-mode build | ask | plan | debug | prepare | execute | assess, or a mode of your own [your prompt]
/aowl-mode grill [me|plan] | approve [PATH] | next [PATH] | goal [--max-turns N] [objective]
/aowl-mode allow [COMMAND] | access PATH read-only|write | reload";

/// What the words after `/aowl-mode` ask for.
enum Request<'a> {
    /// The hook answers these itself.
    Answered(Answered<'a>),
    /// These bring a turn of the model.
    PassedOn(PassedOn<'a>),
}

enum Answered<'a> {
    Status,
    Help,
    Lock(Option<Level>),
    Mode(&'a str),
    Access(&'a str),
    Allow(&'a str),
    Reload,
    Unknown(&'a str),
}

enum PassedOn<'a> {
    Prompt { mode: &'a str, text: &'a str },
    Grill(&'a str),
    Approve(&'a str),
    Next(&'a str),
    Goal(&'a str),
}

/// A turn of the model that a command starts.
pub struct Turn {
    pub instructions: String,
    pub for_user: Option<String>,
}

pub fn answer(context: &mut Context, payload: &Payload, text: &str) -> Option<Reply> {
    let Some(arguments) = slash_arguments(text) else {
        // Hosts send reports of background tasks, and a Stop hook's own words, as prompts too.
        let is_users =
            !text.trim_start().starts_with("<task-notification") && !text.contains(&format!("{NAME}:"));
        return tell(context, payload, None, is_users);
    };
    if is_echo(context, payload, arguments) {
        return None;
    }
    let outcome = match request(context, arguments) {
        Request::Answered(request) => answered(context, payload, request),
        Request::PassedOn(request) => {
            let is_users = matches!(request, PassedOn::Prompt { .. });
            match passed_on(context, request) {
                Ok(Turn { instructions, for_user }) => {
                    let reply = tell(context, payload, Some(instructions), is_users);
                    return Reply::with_notice(reply, for_user.as_deref().map(notice));
                }
                Err(error) => Err(error),
            }
        }
    };
    Some(shown(outcome.unwrap_or_else(|error| format!("{NAME}: {error:#}"))))
}

/// For a host that can show a command's output. What needs the model comes again as a prompt.
pub fn answer_command(context: &mut Context, payload: &Payload, arguments: &str) -> Option<Reply> {
    let Request::Answered(request) = request(context, arguments.trim()) else { return None };
    Some(shown(answered(context, payload, request).unwrap_or_else(|error| format!("{error:#}"))))
}

fn shown(text: String) -> Reply {
    Reply::Answer(printable_lines(&text).trim_end().to_owned())
}

/// The news and any `instructions`. A prompt of the user's own ends a goal and a round of repairs.
pub fn tell(
    context: &mut Context,
    payload: &Payload,
    instructions: Option<String>,
    is_users: bool,
) -> Option<Reply> {
    let (told, project) = (briefing::told_now(context, payload), context.scene.project.clone());
    let news = briefing::news(context, &told);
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

/// One typed command can arrive twice, and `next` must step once.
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

fn request<'a>(context: &Context, arguments: &'a str) -> Request<'a> {
    let (verb, rest) = first_word(arguments);
    let of_mode = |(name, text): (&'a str, &'a str)| {
        let mode = name.trim_end_matches([':', ',']);
        match text {
            "" => Request::Answered(Answered::Mode(mode)),
            _ if context.settings.modes.resolve(mode).is_some() => {
                Request::PassedOn(PassedOn::Prompt { mode, text })
            }
            _ => Request::Answered(Answered::Unknown(arguments)),
        }
    };
    match (verb.to_lowercase().as_str(), rest) {
        ("" | "status", "") => Request::Answered(Answered::Status),
        ("default" | "off" | "guided" | "strict", "") => {
            Request::Answered(Answered::Lock(Level::named(verb)))
        }
        ("help" | "--help" | "mode", "") => Request::Answered(Answered::Help),
        ("reload", "") => Request::Answered(Answered::Reload),
        ("access", _) => Request::Answered(Answered::Access(rest)),
        ("allow", _) => Request::Answered(Answered::Allow(rest)),
        ("grill", _) => Request::PassedOn(PassedOn::Grill(rest)),
        ("approve", _) => Request::PassedOn(PassedOn::Approve(rest)),
        ("next", _) => Request::PassedOn(PassedOn::Next(rest)),
        ("goal", _) => Request::PassedOn(PassedOn::Goal(rest)),
        ("mode", _) => of_mode(first_word(rest)),
        _ => of_mode((verb, rest)),
    }
}

pub fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(first, rest)| (first, rest.trim()))
}

fn ensure_enabled(context: &Context) -> Result<()> {
    ensure!(
        context.lock.source != Source::Disabled,
        "AOWLCODE_NO_MODE_GATE is set, so no work mode would hold"
    );
    Ok(())
}

fn answered(context: &mut Context, payload: &Payload, request: Answered) -> Result<String> {
    if !matches!(request, Answered::Status | Answered::Lock(_)) {
        ensure_enabled(context)?;
    }
    Ok(match request {
        Answered::Status => {
            let lines = status::lines(context).into_iter().map(|(label, text)| format!("{label}: {text}\n"));
            lines.chain(notices::due(context, false)).collect()
        }
        Answered::Help => USAGE.to_owned(),
        Answered::Lock(level) => {
            steer::set_lock(context, level)?;
            format!("lock: {}", status::lock_line(&context.lock))
        }
        Answered::Mode(name) => {
            context.settings.modes.known(name).map_err(|error| anyhow!("{error}. Use:\n{USAGE}"))?;
            steer::set_mode(context, name)?;
            format!("work mode: {}", status::mode_line(context))
        }
        Answered::Access(arguments) => access(context, arguments)?,
        Answered::Allow(command) => allow::grant(context, payload, command)?,
        Answered::Reload => {
            steer::reload(context, |_| true)?;
            format!("The config has been read again.\nwork mode: {}", status::mode_line(context))
        }
        Answered::Unknown(arguments) => {
            bail!("`{}` is not understood. Use:\n{USAGE}", excerpt(arguments, 80))
        }
    })
}

fn passed_on(context: &mut Context, request: PassedOn) -> Result<Turn> {
    ensure_enabled(context)?;
    let plain = |instructions| Turn { instructions, for_user: None };
    match request {
        PassedOn::Prompt { mode, text } => {
            steer::set_mode(context, mode)?;
            let for_user = Some(format!("the work mode is {}.", status::mode_line(context)));
            Ok(Turn { instructions: workflow::passed_prompt(text), for_user })
        }
        PassedOn::Grill(whom) => plans::grill(context, whom).map(plain),
        PassedOn::Approve(path) => plans::approve(context, path),
        PassedOn::Next(path) => plans::next(context, path),
        PassedOn::Goal(arguments) => plans::set_goal(context, arguments).map(plain),
    }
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
