//! `/aowl-mode allow`: one run of one command that the mode could not prove harmless.
//!
//! Only a prompt grants it; no subcommand does, so an agent has nothing to call. The state holds digests
//! alone, and the text that the user is shown comes from the host's transcript.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};
use bstr::ByteSlice;
use sha2::{Digest, Sha256};

use super::route;
use crate::call::{Action, Call, path};
use crate::context::Context;
use crate::host::{Payload, Reply, Tool};
use crate::store::session::{Allowance, SessionId};
use crate::store::{fingerprint, hexadecimal};
use crate::terminal::printable_lines;
use crate::{NAME, steer};

const MOST_ALLOWED: usize = 8;
const TRANSCRIPT_TAIL: u64 = 8 << 20;
/// A transcript's row may hold arguments as JSON text, and those a script with the command in quotes.
const DEEPEST_QUOTING: usize = 3;

/// The agent chooses the text, so the digest must be one that it cannot collide.
fn digest(context: &Context, text: &str) -> String {
    let session = context.id.as_ref().map_or("", SessionId::as_str);
    let digest = Sha256::new().chain_update(session).chain_update([0]).chain_update(text).finalize();
    hexadecimal(&digest)
}

fn allowance(context: &Context, call: &Call) -> Option<Allowance> {
    let folder = match &call.action {
        Action::Shell { folder: Some(folder), .. } => path::join(&context.scene.cwd, &path::slashed(folder)),
        _ => context.scene.cwd.clone(),
    };
    let command = digest(context, trimmed(call.action.command()?));
    Some(Allowance { command, folder: digest(context, &path::normalize(&folder)) })
}

fn trimmed(command: &str) -> &str {
    command.trim_matches([' ', '\t', '\n'])
}

fn mark(allowance: &Allowance) -> &str {
    allowance.command.get(..6).unwrap_or("")
}

/// Whether the user has allowed this call. That is used up before the call may run.
pub fn spend(context: &mut Context, payload: &Payload, call: &Call) -> bool {
    if context.session.allowed.is_empty() && context.session.last_allowed.is_none() {
        return false;
    }
    let Some(wanted) = allowance(context, call) else { return false };
    let arrival = payload.id.as_ref().map(|id| fingerprint(id) + &wanted.command).zip(Some(route(payload)));
    let mut is_allowed = false;
    let stored = steer::update(context, |session| {
        // A call reaches the hook twice where both a plugin and the settings wire it.
        let is_echo = |last: &mut (String, String)| {
            arrival.as_ref().is_some_and(|own| last.0 == own.0 && last.1 != own.1)
        };
        if session.last_allowed.take_if(is_echo).is_some() {
            is_allowed = true;
        } else if let Some(at) = session.allowed.iter().position(|own| *own == wanted) {
            session.allowed.remove(at);
            (session.last_allowed, is_allowed) = (arrival, true);
        }
    });
    stored.is_ok() && is_allowed
}

/// A refusal that the user could lift.
pub struct Offer {
    mark: String,
    command: String,
}

impl Offer {
    /// The mark goes into the denial too, since not every host shows a notice beside one.
    pub fn with(self, denial: Option<Reply>) -> Option<Reply> {
        let Self { mark, command } = self;
        let Some(Reply::Permission(verdict, reason)) = denial else { return denial };
        let notice = format!("{NAME}: /aowl-mode allow would let this run once (mark {mark}):\n{command}");
        Some(Reply::Beside(notice, Reply::Permission(verdict, format!("{reason} (mark {mark})")).into()))
    }
}

/// `None` if the refusal cannot be stored, and so could not be lifted.
pub fn offer(context: &mut Context, call: &Call) -> Option<Offer> {
    let refused = allowance(context, call)?;
    let offer = Offer { mark: mark(&refused).to_owned(), command: shown(call.action.command()?) };
    steer::update(context, |session| session.refused = Some(refused)).ok().map(|()| offer)
}

/// Some hosts name their transcript at the end of a turn, and not with a prompt.
pub fn note_transcript(context: &mut Context, payload: &Payload) {
    if context.session.refused.is_some() && payload.transcript.is_some() {
        let _ = steer::update(context, |session| session.transcript.clone_from(&payload.transcript));
    }
}

fn shown(command: &str) -> String {
    let lines: Vec<String> =
        printable_lines(trimmed(command)).lines().map(|line| format!("    {line}")).collect();
    lines.join("\n")
}

/// Allows the command that was `typed`, or without one the last that was refused.
pub fn grant(context: &mut Context, payload: &Payload, typed: &str) -> Result<String> {
    let (allowed, what) =
        if typed.is_empty() { last_refused(context, payload)? } else { spelled_out(context, typed)? };
    steer::update(context, |session| {
        session.refused.take_if(|refused| *refused == allowed);
        session.allowed.retain(|own| *own != allowed);
        session.allowed.insert(0, allowed);
        session.allowed.truncate(MOST_ALLOWED);
    })?;
    Ok(format!("Allowed to run once in this session:\n{what}\nTell the agent to try it again."))
}

fn last_refused(context: &Context, payload: &Payload) -> Result<(Allowance, String)> {
    let refused = context.session.refused.clone().context(
        "no command is waiting. `allow` is for one that the mode could not prove harmless, never for a known write",
    )?;
    let named = payload.transcript.as_ref().or(context.session.transcript.as_ref());
    let Some(transcript) = named.and_then(|file| tail(Path::new(file))) else {
        let what =
            format!("    the command that was last refused, shown above with the mark {}", mark(&refused));
        return Ok((refused, what));
    };
    let is_it = |text: &str| digest(context, trimmed(text)) == refused.command;
    let command = transcript.lines().rev().find_map(|row| quoted(row, &is_it, DEEPEST_QUOTING)).context(
        "the last refused command is not in this transcript (a subagent's?), so you could not see what you \
         allow. Type it out: /aowl-mode allow COMMAND",
    )?;
    Ok((refused, shown(&command)))
}

fn spelled_out(context: &Context, command: &str) -> Result<(Allowance, String)> {
    let judge = context.judge();
    let call = Call::shell(judge.host.tool_name(Tool::Shell).unwrap_or_default(), command.to_owned());
    let (judgement, mode) = (judge.judge(&call), &judge.mode.name);
    let Some(finding) = &judgement.finding else { bail!("{mode} mode passes that command as it is") };
    ensure!(
        judgement.is_allowable,
        "`allow` lifts only a doubt, and more than that stops this command ({}); `{NAME} explain` says what",
        finding.rule.id()
    );
    let here = allowance(context, &call).context("that is no command")?;
    let refused = context.session.refused.clone().filter(|refused| refused.command == here.command);
    Ok((refused.unwrap_or(here), shown(command)))
}

fn tail(transcript: &Path) -> Option<Vec<u8>> {
    let length = transcript.metadata().ok().filter(|facts| facts.is_file() && facts.len() > 0)?.len();
    let (mut file, mut bytes) = (File::open(transcript).ok()?, Vec::new());
    file.seek(SeekFrom::Start(length.saturating_sub(TRANSCRIPT_TAIL))).ok()?;
    file.take(TRANSCRIPT_TAIL).read_to_end(&mut bytes).ok().map(|_| bytes)
}

/// The wanted one among the JSON strings in `text`, and those in them.
fn quoted(mut text: &[u8], is_it: &dyn Fn(&str) -> bool, depth: usize) -> Option<String> {
    while let Some(start) = text.find_byte(b'"').filter(|_| depth > 0) {
        let mut strings = serde_json::Deserializer::from_slice(&text[start..]).into_iter::<String>();
        let string = strings.next()?.ok()?;
        if is_it(&string) {
            return Some(string);
        }
        if let Some(inner) = quoted(string.as_bytes(), is_it, depth - 1) {
            return Some(inner);
        }
        text = &text[start + strings.byte_offset()..];
    }
    None
}
