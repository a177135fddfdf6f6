//! Everything that holds for one session in one folder, read from the environment, config and state.
//! `steer` changes it, and `status` and the hook put it into words.

pub mod documents;
mod limits;

use std::path::Path;

use anyhow::{Context as _, Result, anyhow};

use crate::call::Scene;
use crate::config::{Care, Owner, Settings, Site};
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

impl Default for Limits {
    fn default() -> Self {
        let mode = Mode { name: String::new(), policies: Vec::new(), auto_allow: Vec::new(), base: None };
        Self { mode, landmarks: Landmarks::default() }
    }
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
        let mut context = Self::unconfigured(host.unwrap_or_default(), Folders::find(), id, None, false);
        context.configure(Care::Thorough, |_| {});
        context
    }

    /// A session that `starts`, or is resumed, takes its project from `cwd` anew.
    pub fn unconfigured(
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
        let (settings, limits, disk) = Default::default();
        Self { host, folders, scene, settings, lock, id, session, limits, disk }
    }

    /// Reads the config files. `before_project` sees the user's own limits, settled before anything of a
    /// checkout's is read.
    pub fn configure(&mut self, care: Care, before_project: impl FnOnce(&Self)) {
        self.settings = Settings::default();
        self.settings.lock.limits_only_nif = self.lock.limits_only_nif;
        if self.session.lacks_server {
            self.settings.toolset = crate::advice::Toolset::BuiltIn;
            self.settings.lock.layout.languages = crate::language::Language::ALL.into();
        }
        self.add_file(Owner::User, care);
        self.limits.mode = limits::mode(&self.settings, &self.session);
        self.limits.landmarks = limits::marks(&self.settings, &self.session);
        before_project(self);
        let known = self.settings.files.len();
        self.add_file(Owner::Project, care);
        // Without a config, a project can still make a mode by its prompt.
        if self.settings.files.len() > known || self.limits.mode.base.is_none() {
            self.limits.mode = limits::mode(&self.settings, &self.session);
        }
        self.find_landmarks();
    }

    fn add_file(&mut self, owner: Owner, care: Care) {
        let site = Site { folders: &self.folders, project: Path::new(&self.scene.project), care };
        self.settings.add_file(owner, &site);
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
