//! One session's state: its work mode, and what it has been told.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::VERSION;
use super::atomic::{self, Durability};
use crate::policy::lock::Level;
use crate::policy::{Access, Mode, Policy};

const FOLDER: &str = "sessions";
/// A session that is idle for longer is forgotten, unless it holds something that the user chose.
const IDLE_LIFE: Duration = Duration::from_secs(30 * 24 * 3600);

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
        [".aowlcode/plans/", &self.0, ".md"].concat()
    }

    fn file(&self, state: &Path) -> PathBuf {
        state.join([FOLDER, "/", &self.0, ".json"].concat())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Session {
    pub version: u32,
    pub project: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    /// The mode's policies and read-only globs under the last sound config, if that added any.
    /// They stay in force while the config is broken.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held: Option<(Vec<Policy>, Vec<String>)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub access: Vec<Access>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub told: Option<Told>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<Goal>,
    /// Set once this turn has edited files: how often `verify` has sent the agent back since.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repairs: Option<u32>,
    /// The last slash command's prompt, and the route by which it came.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_command: Option<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Told {
    pub lock: Level,
    pub mode: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub access: Vec<Access>,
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
        state.zip(id).and_then(|(state, id)| Self::read(state, id).ok()).unwrap_or_default()
    }

    pub fn read(state: &Path, id: &SessionId) -> io::Result<Self> {
        Self::read_file(&id.file(state))
    }

    fn read_file(file: &Path) -> io::Result<Self> {
        super::read_text(file)?.map_or_else(|| Ok(Self::default()), |text| Ok(serde_json::from_str(&text)?))
    }

    /// Changes the stored state under a lock, so that a hook and a toggle cannot undo each other.
    pub fn update(state: &Path, id: &SessionId, change: impl FnOnce(&mut Self)) -> io::Result<Self> {
        let _lock = super::lock(&state.join(FOLDER).join(".lock"), File::try_lock)?;
        let before = Self::read(state, id).unwrap_or_default();
        let mut session = before.clone();
        change(&mut session);
        if session != before {
            session.version = VERSION;
            atomic::write_state(&id.file(state), &serde_json::to_vec(&session)?, Durability::Cached)?;
        }
        Ok(session)
    }

    /// The sessions of a project, the most recently changed first.
    pub fn recent(state: &Path, project: &str, most: usize) -> Vec<(String, SystemTime, Self)> {
        let mut files = files(state);
        files.sort_by_key(|(_, changed)| std::cmp::Reverse(*changed));
        let read = |(file, changed): (PathBuf, SystemTime)| {
            Some((file.file_stem()?.to_str()?.to_owned(), changed, Self::read_file(&file).ok()?))
        };
        files
            .into_iter()
            .filter_map(read)
            .filter(|(.., session)| session.project == project)
            .take(most)
            .collect()
    }

    /// Forgets idle sessions that hold nothing but defaults. It looks about once in 64 sessions.
    pub fn prune(state: &Path, id: &SessionId) {
        if super::fingerprint(id.as_str()).as_str() < "04" {
            for (file, changed) in files(state) {
                let is_plain = |session: Self| {
                    session.access.is_empty() && session.mode.is_none_or(|mode| mode == Mode::DEFAULT)
                };
                if changed.elapsed().is_ok_and(|idle| idle > IDLE_LIFE)
                    && Self::read_file(&file).is_ok_and(is_plain)
                {
                    let _ = fs::remove_file(file);
                }
            }
        }
    }
}

fn files(state: &Path) -> Vec<(PathBuf, SystemTime)> {
    let entries = fs::read_dir(state.join(FOLDER)).into_iter().flatten().flatten();
    let entries = entries.filter(|entry| entry.path().extension().is_some_and(|suffix| suffix == "json"));
    entries.filter_map(|entry| Some((entry.path(), entry.metadata().ok()?.modified().ok()?))).collect()
}
