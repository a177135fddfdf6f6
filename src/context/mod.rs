//! Everything that holds for one session in one folder, read from the environment, config and state.

mod briefing;
mod status;
mod steer;

use std::path::{Path, PathBuf};

pub use status::Status;

use crate::call::{Scene, path};
use crate::config::{Problem, Settings};
use crate::disk::RealDisk;
use crate::environment::{self, Folders, is_hidden, variable};
use crate::host::{Host, ReadRules};
use crate::judge::{Judge, Surroundings};
use crate::policy::{Landmarks, Mode};
use crate::store::lock::{self, LockState};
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
    pub mode: Mode,
    pub landmarks: Landmarks,
    disk: RealDisk,
    problems: Vec<Problem>,
}

impl Context {
    /// For a hook, whose payload names the session and may name the folder.
    pub fn of_payload(host: Host, cwd: Option<&str>, session: &str) -> Self {
        let folders = Folders::find();
        let scene = scene(cwd, variable("CLAUDE_PROJECT_DIR").as_deref(), folders.home.as_deref());
        Self::load(host, folders, scene, SessionId::new(session))
    }

    /// For a command. Typed in an agent's shell, it belongs to that session.
    pub fn of_command(session: Option<&str>) -> Self {
        let folders = Folders::find();
        let (host, own_session) = shell_session().unzip();
        let id = session.map_or(own_session, SessionId::new);
        let project = variable("CLAUDE_PROJECT_DIR").or_else(|| session_project(&folders, id.as_ref()?));
        let scene = scene(None, project.as_deref(), folders.home.as_deref());
        Self::load(host.unwrap_or_default(), folders, scene, id)
    }

    pub fn load(host: Host, folders: Folders, scene: Scene, id: Option<SessionId>) -> Self {
        let mut problems = Vec::new();
        let mut settings = Settings::load(&folders, Path::new(&scene.project));
        settings.lock.limits_only_nif = lock::is_set("AOWLCODE_NO_SRC_GUARD", &mut problems);
        let session = folders
            .state
            .as_deref()
            .zip(id.as_ref())
            .map_or(Ok(Session::default()), |(state, id)| Session::read(state, id));
        let session = session.unwrap_or_else(|error| {
            problems.push(Problem {
                place: "this session's state".into(),
                cause: format!("{error}; set its work mode again"),
            });
            Session::default()
        });
        let mut context = Self {
            host,
            lock: LockState::read(folders.state.as_deref()),
            mode: mode_of(&settings, &session),
            landmarks: Landmarks::default(),
            disk: RealDisk::default(),
            folders,
            scene,
            settings,
            id,
            session,
            problems,
        };
        context.landmarks = context.find_landmarks();
        context
    }

    pub fn judge(&self) -> Judge<'_> {
        Judge {
            host: self.host.profile(),
            level: self.lock.level,
            settings: &self.settings,
            mode: &self.mode,
            landmarks: &self.landmarks,
            session: self.id.as_ref().map_or("", SessionId::as_str),
            scene: &self.scene,
            disk: &self.disk,
            own_command: environment::command_word,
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

    /// Every mistake in the variables, the config and the state.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = [&self.lock.problems[..], &self.settings.problems(), &self.problems].concat();
        if self.folders.state.is_none() {
            problems.push(Problem {
                place: "HOME".into(),
                cause: "it is not set, so nothing is stored; set it or AOWLCODE_STATE_DIR".into(),
            });
        }
        if self.mode.base.is_none() {
            let cause = "the config does not define it, so the session is read-only".into();
            problems.push(Problem { place: format!("work mode `{}`", self.mode.name), cause });
        }
        problems
    }

    /// Relative to the project.
    pub fn plan_file(&self) -> Option<String> {
        self.id.as_ref().map(|id| [".aowlcode/plans/", id.as_str(), ".md"].concat())
    }

    fn find_landmarks(&self) -> Landmarks {
        let mut landmarks = Landmarks { access: self.session.access.clone(), ..Landmarks::default() };
        let held =
            self.session.held.iter().filter(|_| self.settings.modes.is_incomplete).flat_map(|held| &held.1);
        landmarks.read_only.extend(self.settings.read_only.iter().chain(held).cloned());
        if !self.mode.limits_anything() && !landmarks.has_read_only_paths() {
            return landmarks;
        }
        let text = |path: &Path| path::slashed(&path.to_string_lossy()).into_owned();
        let profile = self.host.profile();
        let host_folder = self.folders.home.as_deref().map(|home| profile.folder_in(home));
        let in_host_folder = vec![profile.user_settings, "config.toml", "config.json", "plugins"];
        let in_project = vec![
            profile.project_settings,
            ".claude/settings.local.json",
            ".aowlcode/config.toml",
            ".aowlcode/modes",
        ];
        landmarks.plan_file = self.plan_file();
        landmarks.host_plans =
            host_folder.as_ref().zip(profile.plans).map(|(folder, plans)| text(&folder.join(plans)));
        let executable = Some(Path::new(&self.scene.executable)).filter(|path| path.is_absolute());
        let whole =
            [self.folders.state.as_deref(), self.folders.config.as_deref(), executable].into_iter().flatten();
        landmarks.controls = whole.map(|path| (text(path), vec!["."])).collect();
        landmarks.controls.extend(host_folder.map(|folder| (text(&folder), in_host_folder)));
        landmarks.controls.push((self.scene.project.clone(), in_project));
        landmarks
    }
}

fn mode_of(settings: &Settings, session: &Session) -> Mode {
    let name = session.mode.as_deref().or(settings.active_mode.as_deref()).unwrap_or(Mode::DEFAULT);
    let mut mode = settings.modes.resolve_or_closed(name);
    mode.policies
        .extend(session.held.iter().filter(|_| settings.modes.is_incomplete).flat_map(|held| held.0.clone()));
    mode
}

/// The host and session whose shell this process runs in.
fn shell_session() -> Option<(Host, SessionId)> {
    Host::ALL
        .into_iter()
        .find_map(|host| Some((host, SessionId::new(&variable(host.profile().session_variable?)?)?)))
}

fn session_project(folders: &Folders, id: &SessionId) -> Option<String> {
    Some(Session::read(folders.state.as_deref()?, id).ok()?.project).filter(|project| !project.is_empty())
}

/// The project of a command typed in `cwd`. Hosts do not tell their shells, but a session's state does,
/// so a `cd` cannot make another folder the project.
pub fn project_of_command(cwd: &Path) -> PathBuf {
    let folders = Folders::find();
    let of_session = || session_project(&folders, &shell_session()?.1);
    let named = variable("CLAUDE_PROJECT_DIR").or_else(of_session).map(PathBuf::from);
    // `~/.ssh` does not become a project by being the current folder: seen from the home, it is hidden.
    let hides_cwd = |home: &&Path| cwd.strip_prefix(home).is_ok_and(|inside| inside.iter().any(is_hidden));
    let home = folders.home.as_deref();
    named.unwrap_or_else(|| {
        environment::checkout_around(cwd, home).or(home.filter(hides_cwd)).unwrap_or(cwd).to_owned()
    })
}

/// Without a `project` from the host, it is the checkout around `cwd`, or else `cwd`.
pub fn scene(cwd: Option<&str>, project: Option<&str>, home: Option<&Path>) -> Scene {
    let process_folder = || std::env::current_dir().unwrap_or_default().to_string_lossy().into_owned();
    let absolute = |folder: &str| {
        let folder = path::slashed(folder);
        path::normalize(&if path::is_absolute(&folder) {
            folder.into_owned()
        } else {
            path::join(&path::slashed(&process_folder()), &folder)
        })
    };
    let project = project.map(absolute);
    let cwd = cwd.map_or_else(|| absolute("."), absolute);
    let checkout = (project.as_ref() != Some(&cwd))
        .then(|| environment::checkout_around(Path::new(&cwd), home))
        .flatten();
    let checkout = checkout.map(|checkout| checkout.to_string_lossy().into_owned());
    let project = project.or_else(|| checkout.clone()).unwrap_or_else(|| cwd.clone());
    Scene {
        // A checkout that holds the project, as a monorepo does, adds nothing while `cwd` is in the project.
        checkout: checkout.filter(|checkout| {
            path::below(checkout, &project).is_none() || path::below(&project, &cwd).is_none()
        }),
        home: home.map(|home| absolute(&home.to_string_lossy())),
        temp: absolute(&std::env::temp_dir().to_string_lossy()),
        executable: path::slashed(&environment::executable().to_string_lossy()).into_owned(),
        cwd,
        project,
    }
}
