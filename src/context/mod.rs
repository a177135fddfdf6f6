//! Everything that holds for one session in one folder, read from the environment, config and state.
//! `steer` changes it, and `status` and the hook put it into words.

mod limits;

use std::path::Path;

use anyhow::{Context as _, Result, anyhow};

use crate::call::Scene;
use crate::config::Settings;
use crate::disk::RealDisk;
use crate::environment::{Folders, variable};
use crate::host::{Host, ReadRules};
use crate::judge::{Judge, Surroundings};
use crate::policy::lock::Level;
use crate::policy::{Landmarks, Mode};
use crate::project;
use crate::store::level::LockState;
use crate::store::session::{Session, SessionId};
use crate::tools::scope::Scope;

pub struct Context {
    pub host: Host,
    pub folders: Folders,
    pub scene: Scene,
    pub settings: Settings,
    pub lock: LockState,
    pub id: Option<SessionId>,
    pub session: Session,
    pub limits: Limits,
    disk: RealDisk,
}

/// What the session may change.
pub struct Limits {
    pub mode: Mode,
    pub landmarks: Landmarks,
}

impl Limits {
    pub fn restrict_anything(&self) -> bool {
        self.mode.limits_anything() || self.landmarks.has_read_only_paths()
    }
}

impl Context {
    /// For a command. Typed in an agent's shell, it belongs to that session.
    pub fn of_command(session: Option<&str>) -> Self {
        let (host, own_session) = project::shell_session().unzip();
        let id = session.map_or(own_session, SessionId::new);
        Self::load(host.unwrap_or_default(), Folders::find(), id, None, false)
    }

    /// A session that `starts`, or is resumed, takes its project from `cwd` anew.
    pub fn load(
        host: Host,
        folders: Folders,
        id: Option<SessionId>,
        cwd: Option<&str>,
        starts: bool,
    ) -> Self {
        let session = Session::of(folders.state.as_deref(), id.as_ref());
        let named = project::named(|| if starts { String::new() } else { session.project.clone() });
        let scene = project::scene(cwd, named.as_deref(), folders.home.as_deref());
        let lock = LockState::read(folders.state.as_deref());
        let mut settings = Settings::load(&folders, Path::new(&scene.project));
        settings.lock.limits_only_nif = lock.limits_only_nif;
        let limits = Limits { mode: limits::mode(&settings, &session), landmarks: Landmarks::default() };
        let mut context =
            Self { host, folders, scene, settings, lock, id, session, limits, disk: RealDisk::default() };
        context.find_landmarks();
        context
    }

    /// Takes this state for the session's.
    pub fn adopt(&mut self, session: Session) {
        self.limits.mode = limits::mode(&self.settings, &session);
        self.session = session;
        self.find_landmarks();
    }

    /// Takes a lock level or a work mode for this process alone, to see what it would do.
    pub fn suppose(&mut self, name: &str) -> Result<()> {
        match Level::named(name.trim()) {
            Some(level) => self.lock.level = level,
            None => {
                let known = self.settings.modes.known(name);
                self.limits.mode =
                    known.map_err(|error| anyhow!("{error}, and the lock's guided, strict and off"))?
            }
        }
        self.find_landmarks();
        Ok(())
    }

    fn find_landmarks(&mut self) {
        self.limits.landmarks = limits::marks(&self.settings, &self.session);
        if self.limits.restrict_anything() {
            let Self { host, folders, scene, id, .. } = self;
            limits::add_own_paths(&mut self.limits.landmarks, host.profile(), folders, scene, id.as_ref());
        }
    }

    pub fn judge(&self) -> Judge<'_> {
        Judge {
            host: self.host.profile(),
            level: self.lock.level,
            settings: &self.settings,
            mode: &self.limits.mode,
            landmarks: &self.limits.landmarks,
            session: self.id.as_ref().map_or("", SessionId::as_str),
            scene: &self.scene,
            disk: &self.disk,
        }
    }

    pub fn surroundings(&self, bypasses_permissions: bool) -> Surroundings {
        let scope = ReadRules::load(Some(self.host), &self.scene).and_then(|mut rules| {
            if bypasses_permissions {
                rules.open_everything()?;
            }
            Ok(Scope::new(Path::new(&self.scene.cwd), Path::new(&self.scene.project)).under(rules))
        });
        Surroundings { scope, shell_is_zsh: variable("SHELL").is_some_and(|shell| shell.ends_with("zsh")) }
    }

    pub fn state_folder(&self) -> Result<&Path> {
        self.folders.state.as_deref().context("there is no state folder; set HOME or AOWLCODE_STATE_DIR")
    }
}
