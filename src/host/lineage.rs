//! Copilot gives each subagent a session id of its own, and names only the agent that started it. So a
//! subagent that starts another leaves a note of its session, and all of them share the user's work mode.

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::{Event, Payload};
use crate::call::Action;
use crate::store::atomic::{self, Durability};
use crate::store::fingerprint;
use crate::store::session::SessionId;

const LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

#[derive(Debug, PartialEq)]
pub(super) struct Subagent {
    pub id: String,
    pub starts_another: bool,
}

impl Payload {
    /// Makes `session` the user's session, however deep the subagent that this is about.
    pub fn trace_session(&mut self, state: Option<&Path>) {
        let Some(subagent) = &self.subagent else { return };
        let folder = state.map(|state| state.join("subagents"));
        let note_of = |agent: &str| Some(folder.as_ref()?.join(fingerprint(agent)));
        let noted = note_of(&self.session).and_then(|note| fs::read_dir(note).ok()?.next()?.ok());
        if let Some(entry) = noted {
            self.session = entry.file_name().to_string_lossy().into_owned();
        }
        if subagent.starts_another
            && note_of(&subagent.id).and_then(|note| leave(&note, &self.session)).is_none()
            && let Event::BeforeTool(call) = &mut self.event
        {
            // Its subagent would be under no work mode.
            call.action = Action::Unknown;
        }
    }
}

/// A note is a folder that holds an empty file named after the session, so it has no text that could be damaged.
fn leave(note: &Path, session: &str) -> Option<()> {
    atomic::write_state(&note.join(SessionId::new(session)?.as_str()), b"", Durability::Synced).ok()?;
    for other in fs::read_dir(note.parent()?).into_iter().flatten().flatten() {
        let age = other.metadata().and_then(|facts| facts.modified()).ok().and_then(|at| at.elapsed().ok());
        if age > Some(LIFETIME) {
            let _ = fs::remove_dir_all(other.path());
        }
    }
    Some(())
}
