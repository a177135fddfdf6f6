//! Changes that a user asks for, by a command or a slash command alike.

use std::path::Path;

use anyhow::{Context as _, Result, anyhow};

use super::{Context, mode_of};
use crate::call::path;
use crate::environment::expand_tilde;
use crate::policy::lock::Level;
use crate::policy::{Access, Mode, Policy};
use crate::store::lock::{self, LockState};
use crate::store::session::Session;

impl Context {
    pub fn state_folder(&self) -> Result<&Path> {
        self.folders.state.as_deref().context("there is no state folder; set HOME or AOWLCODE_STATE_DIR")
    }

    /// `None` goes back to the baseline.
    pub fn set_lock(&mut self, level: Option<Level>) -> Result<()> {
        let state = self.state_folder()?;
        lock::write(state, level).with_context(|| cannot_write(state))?;
        self.lock = LockState::read(Some(state));
        Ok(())
    }

    pub fn known_mode(&self, name: &str) -> Result<Mode> {
        let names =
            || self.settings.modes.all().into_iter().map(|mode| mode.name).collect::<Vec<_>>().join(", ");
        self.settings
            .modes
            .resolve(name)
            .ok_or_else(|| anyhow!("there is no work mode `{}`; there are {}", name.trim(), names()))
    }

    /// Takes a lock level or a work mode for this process alone, to see what it would do.
    pub fn suppose(&mut self, name: &str) -> Result<()> {
        match Level::named(name.trim()) {
            Some(level) => self.lock.level = level,
            None => {
                self.mode = self
                    .known_mode(name)
                    .map_err(|error| anyhow!("{error}, and the lock's guided, strict and off"))?
            }
        }
        self.landmarks = self.find_landmarks();
        Ok(())
    }

    pub fn set_mode(&mut self, name: &str) -> Result<()> {
        let name = self.known_mode(name)?.name;
        self.update_session(|session| {
            if session.mode.as_ref() != Some(&name) {
                (session.mode, session.held) = (Some(name), None);
            }
        })
    }

    /// Returns the absolute path that was marked.
    pub fn set_access(&mut self, typed: &str, is_read_only: bool) -> Result<String> {
        let typed =
            expand_tilde(typed.trim_start_matches('@').trim_end_matches("/**"), self.folders.home.as_deref());
        let path = path::normalize(&path::join(&self.scene.cwd, &path::slashed(&typed.to_string_lossy())));
        anyhow::ensure!(
            !path.contains('*'),
            "`access` takes a file or a folder; globs go in the config's `read_only`"
        );
        self.update_session(|session| {
            session.access.retain(|earlier| path::below(&path, &earlier.path).is_none());
            session.access.push(Access { path: path.clone(), is_read_only });
        })?;
        Ok(path)
    }

    /// Stores a change to the session, and brings the mode up to date with it.
    pub fn update_session(&mut self, change: impl FnOnce(&mut Session)) -> Result<()> {
        let (state, settings) = (self.state_folder()?, &self.settings);
        let id = self.id.as_ref().context("the host gave no session id")?;
        let session = Session::update(state, id, |session| {
            change(session);
            if session.project.is_empty() {
                session.project.clone_from(&self.scene.project);
            }
            if !settings.modes.is_incomplete {
                let mode = mode_of(settings, session);
                let is_built_in =
                    Policy::built_in(&mode.name).as_slice() == mode.policies && settings.read_only.is_empty();
                session.held = (!is_built_in).then(|| (mode.policies, settings.read_only.clone()));
            }
        });
        self.session = session.with_context(|| cannot_write(state))?;
        self.mode = mode_of(&self.settings, &self.session);
        self.landmarks = self.find_landmarks();
        Ok(())
    }
}

fn cannot_write(state: &Path) -> String {
    format!(
        "cannot write to {} (inside an agent's sandbox, type the /aowl-mode command instead)",
        state.display()
    )
}
