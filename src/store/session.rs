//! One session's state: its work mode, and what it has been told.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::VERSION;
use super::atomic::Durability;
use super::twice::{Found, Twice};
use crate::policy::lock::Level;
use crate::policy::{Access, Mode, Policy};

const FOLDER: &str = "sessions";
/// The folder of the plan files, from the project's root.
pub const PLANS: &str = ".aowlcode/plans";

/// A session's id in a form that is safe as a file's name.
#[derive(Clone, Debug, PartialEq)]
pub struct SessionId(String);

impl SessionId {
    /// An empty id matches no session. One that is not a plain name stands as its fingerprint.
    pub fn new(text: &str) -> Option<Self> {
        let text = text.trim();
        let is_plain = text.len() <= 80
            && !text.starts_with('-')
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        (!text.is_empty()).then(|| {
            Self(if is_plain { text.to_owned() } else { format!("id-{}", super::fingerprint(text)) })
        })
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Relative to the project.
    pub fn plan_file(&self) -> String {
        [PLANS, "/", &self.0, ".md"].concat()
    }

    fn files<'a>(&self, state: &'a Path) -> Twice<'a> {
        Twice { state, name: [FOLDER, "/", &self.0, ".json"].concat() }
    }
}

/// A key that is not known may be a garbled limit, so it makes the file a damaged one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Session {
    pub version: u32,
    pub project: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    /// The user's starting mode, where a project has put another in its place. Its limits hold too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub floors: Vec<String>,
    /// Policies and read-only globs that hold while the config is damaged. Older releases stored them here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held: Option<(Vec<Policy>, Vec<String>)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub access: Vec<Access>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damage: Option<Damage>,
    /// Set where the plugin runs the hook and the host has no aowlcode server.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lacks_server: bool,
    /// What the agent was last told.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub told: Option<Told>,
    /// A fingerprint of the problems that the user was last told of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heard: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<Goal>,
    /// The absolute path of a plan that the session has taken over in place of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<String>,
    /// What this turn's calls were about to write.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub watches: Vec<Watch>,
    /// While `verify` fails: where it runs, and how often it has sent the agent back.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub edited: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repairs: Option<u32>,
    /// The last command that `/aowl-mode allow` could let run, and those that it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refused: Option<Allowance>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub allowed: Vec<Allowance>,
    /// Where the text of the refused command can be found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcript: Option<String>,
    /// The last call that was allowed, and the route by which it came.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_allowed: Option<(String, String)>,
    /// The last slash command's prompt, and the route by which it came.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_command: Option<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Damage {
    /// The limits are from the spare, and the user has yet to hear of it.
    Mended,
    /// The limits are not known, until the user sets a mode.
    Lost,
}

/// Digests of a command and of the folder that it runs in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Allowance {
    pub command: String,
    pub folder: String,
}

/// A file or folder as it was before a call that may write it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Watch {
    pub root: String,
    /// Its path from there is command text, so this has the fingerprint of each name.
    pub names: Vec<String>,
    /// Empty if there was nothing.
    pub look: String,
    /// For a folder, the time after which a change anywhere in it counts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since: Option<SystemTime>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Told {
    pub lock: Level,
    pub mode: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub access: Vec<Access>,
    /// How often the session had been compacted by then, on a host that has no event for it.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub compactions: usize,
    /// Whether the model has lost it since.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_forgotten: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    /// `None` for the plan's own Goal.
    pub objective: Option<String>,
    pub turns_left: u32,
}

impl Session {
    /// What is stored of a session, if anything is.
    pub fn of(state: Option<&Path>, id: Option<&SessionId>) -> Self {
        state.zip(id).map(|(state, id)| Self::read(state, id).0).unwrap_or_default()
    }

    /// The session, and whether its file needs no mending.
    fn read(state: &Path, id: &SessionId) -> (Self, bool) {
        let decode =
            |bytes: &[u8]| serde_json::from_slice(bytes).ok().filter(|own: &Self| own.version == VERSION);
        match id.files(state).read(decode) {
            Found::Nothing => (Self::default(), true),
            Found::Sound(session) => (session, true),
            Found::Spare(spare) => (Self { damage: spare.damage.or(Some(Damage::Mended)), ..spare }, false),
            Found::Lost => (Self { damage: Some(Damage::Lost), ..Self::default() }, false),
        }
    }

    /// The part that decides the session's verdicts.
    fn limits(&self) -> Self {
        let Self { project, mode, floors, held, access, lacks_server, .. } = self.clone();
        let damage = self.damage.filter(|damage| *damage == Damage::Lost);
        Self {
            version: VERSION,
            project,
            mode,
            floors,
            held,
            access,
            damage,
            lacks_server,
            ..Self::default()
        }
    }

    fn has_only_defaults(&self) -> bool {
        let limits = self.limits();
        limits.access.is_empty()
            && limits.floors.is_empty()
            && limits.damage.is_none()
            && limits.mode.is_none_or(|mode| mode == Mode::DEFAULT)
    }

    /// Changes the stored state under a lock, so that a hook and a toggle cannot undo each other.
    pub fn update(state: &Path, id: &SessionId, change: impl FnOnce(&mut Self)) -> io::Result<Self> {
        let _lock = super::lock(&state.join(FOLDER).join(".lock"), File::try_lock)?;
        let (before, is_sound) = Self::read(state, id);
        let mut session = before.clone();
        change(&mut session);
        let (files, limits) = (id.files(state), serde_json::to_vec(&session.limits())?);
        if session != before || !is_sound || (session.version == VERSION && !files.has_spare(&limits)) {
            session.version = VERSION;
            let durability =
                if session.has_only_defaults() { Durability::Cached } else { Durability::Synced };
            files.write(&serde_json::to_vec(&session)?, &limits, durability)?;
        }
        Ok(session)
    }

    pub fn mark_active(state: &Path, id: &SessionId) -> io::Result<()> {
        super::open(&id.files(state).file(), File::options().write(true))?.set_modified(SystemTime::now())
    }

    /// The sessions of a project, the most recently active first.
    pub fn recent(state: &Path, project: &str) -> impl Iterator<Item = (SessionId, SystemTime, Self)> {
        let dated = |(id, file): (SessionId, PathBuf)| Some((id, file.metadata().ok()?.modified().ok()?));
        let mut ids: Vec<_> = stored(state).filter_map(dated).collect();
        ids.sort_by_key(|(_, changed)| std::cmp::Reverse(*changed));
        let sessions = ids.into_iter().map(move |(id, changed)| (Self::read(state, &id).0, id, changed));
        sessions
            .filter(move |(session, ..)| session.project == project)
            .map(|(session, id, changed)| (id, changed, session))
    }

    /// Forgets idle sessions that hold nothing but defaults, and the copies of configs that have gone. It
    /// looks about once in 64 sessions.
    pub fn prune(state: &Path, id: &SessionId) {
        if super::fingerprint(id.as_str()).as_str() < "04" {
            for (id, _) in stored(state).filter(|(_, file)| super::is_idle(file)) {
                if Self::read(state, &id).0.has_only_defaults() {
                    let _ = id.files(state).remove();
                }
            }
            super::copies::Copies::prune(state);
        }
    }
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

fn stored(state: &Path) -> impl Iterator<Item = (SessionId, PathBuf)> {
    let entries = fs::read_dir(state.join(FOLDER)).into_iter().flatten().flatten();
    entries.filter_map(|entry| {
        Some((SessionId::new(entry.file_name().to_str()?.strip_suffix(".json")?)?, entry.path()))
    })
}
