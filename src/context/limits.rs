//! What a session may change, worked out from the config and its state.

use std::path::Path;

use crate::call::{Scene, path};
use crate::config::{Settings, Standing};
use crate::environment::Folders;
use crate::host::Profile;
use crate::policy::{Landmarks, Mode, Policy, Shell, Writes};
use crate::store::session::{Damage, Session, SessionId};

pub fn mode(settings: &Settings, session: &Session) -> Mode {
    let mut mode = match &session.mode {
        _ if session.damage == Some(Damage::Lost) => settings.modes.safe(),
        Some(name) => settings.modes.resolve_above(name, &session.floors),
        None => settings.starting_mode(),
    };
    if settings.files.iter().any(|file| file.standing == Standing::Unknown) {
        mode.policies.push(Policy { denies_network: true, ..Policy::new(Writes::None, Shell::None) });
    }
    mode.policies
        .extend(session.held.iter().filter(|_| settings.modes.is_incomplete).flat_map(|held| held.0.clone()));
    mode
}

/// The paths that are marked read-only or writable.
pub fn marks(settings: &Settings, session: &Session) -> Landmarks {
    let mut landmarks = Landmarks { access: session.access.clone(), ..Landmarks::default() };
    let held = session.held.iter().filter(|_| settings.modes.is_incomplete).flat_map(|held| &held.1);
    landmarks.read_only.extend(settings.read_only.iter().chain(held).cloned());
    landmarks
}

/// Adds the paths that matter only while something is restricted: the plans, and this program's controls.
pub fn add_own_paths(
    landmarks: &mut Landmarks,
    host: &Profile,
    folders: &Folders,
    scene: &Scene,
    id: Option<&SessionId>,
) {
    let text = |path: &Path| path::slashed(&path.to_string_lossy()).into_owned();
    let host_folder = folders.home.as_deref().map(|home| host.folder_in(home));
    let in_host_folder = vec![host.user_settings, "config.toml", "config.json", "plugins"];
    let in_project = vec![
        host.project_settings,
        ".claude/settings.local.json",
        ".aowlcode/config.toml",
        ".aowlcode/modes",
    ];
    landmarks.input_is_unseen = host.hides_typed_input;
    landmarks.plan_file = id.map(SessionId::plan_file);
    landmarks.host_plans =
        host_folder.as_ref().zip(host.plans).map(|(folder, plans)| text(&folder.join(plans)));
    let executable = Some(Path::new(&scene.executable)).filter(|path| path.is_absolute());
    let whole = [folders.state.as_deref(), folders.config.as_deref(), executable].into_iter().flatten();
    landmarks.controls = whole.map(|path| (text(path), vec!["."])).collect();
    landmarks.controls.extend(host_folder.map(|folder| (text(&folder), in_host_folder)));
    landmarks.controls.push((scene.project.clone(), in_project));
}
