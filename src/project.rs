//! Which folder is the project, and the scene of a call in it.

use std::path::{Path, PathBuf};

use crate::call::{Scene, path};
use crate::environment::{self, Folders, is_hidden, variable};
use crate::host::Host;
use crate::store::session::{Session, SessionId};

/// The project of this process or session: the host's word for it, else where the session began. So a `cd`
/// cannot make another folder the project.
pub fn named(session: impl FnOnce() -> String) -> Option<String> {
    variable("CLAUDE_PROJECT_DIR").or_else(|| Some(session()).filter(|project| !project.is_empty()))
}

/// The project that was named, else the checkout around `cwd`. Without either, `cwd` stands in.
fn root<'a>(named: Option<&'a Path>, cwd: &'a Path, home: Option<&Path>) -> Option<&'a Path> {
    named.or_else(|| checkout_around(cwd, home))
}

/// The nearest folder at or above `folder` that is a checkout or has this program's project folder.
/// A home folder that is under version control is no project.
fn checkout_around<'a>(folder: &'a Path, home: Option<&Path>) -> Option<&'a Path> {
    let mut folders = folder.ancestors().take_while(|folder| Some(*folder) != home);
    folders.find(|folder| folder.join(".git").exists() || folder.join(environment::PROJECT_FOLDER).exists())
}

/// Whether a write to this file below `root` would go through a link. A checkout could aim one at any file of
/// the user's.
pub fn is_linked(root: &Path, file: &Path) -> bool {
    file.ancestors().take_while(|path| *path != root).any(Path::is_symlink)
}

/// The host and session whose shell this process runs in.
pub fn shell_session() -> Option<(Host, SessionId)> {
    Host::ALL
        .into_iter()
        .find_map(|host| Some((host, SessionId::new(&variable(host.profile().session_variable?)?)?)))
}

fn root_of_command(cwd: &Path, folders: &Folders) -> Option<PathBuf> {
    let id = shell_session().map(|(_, id)| id);
    let named = named(|| Session::of(folders.state.as_deref(), id.as_ref()).project);
    root(named.as_deref().map(Path::new), cwd, folders.home.as_deref()).map(Path::to_owned)
}

/// The project of a command typed in `cwd`.
pub fn of_command(cwd: &Path, folders: &Folders) -> PathBuf {
    root_of_command(cwd, folders).unwrap_or_else(|| cwd.to_owned())
}

/// The same for a command that reads files. `~/.ssh` does not become a project by being the current
/// folder: seen from the home, it is hidden.
pub fn of_reader(cwd: &Path, folders: &Folders) -> PathBuf {
    let hides_cwd = |home: &&Path| cwd.strip_prefix(home).is_ok_and(|inside| inside.iter().any(is_hidden));
    root_of_command(cwd, folders)
        .unwrap_or_else(|| folders.home.as_deref().filter(hides_cwd).unwrap_or(cwd).to_owned())
}

/// The scene of a call in `cwd`, or else in this process's folder.
pub fn scene(cwd: Option<&str>, named: Option<&str>, home: Option<&Path>) -> Scene {
    let process_folder = || std::env::current_dir().unwrap_or_default().to_string_lossy().into_owned();
    let absolute = |folder: &str| {
        let folder = path::slashed(folder);
        path::normalize(&if path::is_absolute(&folder) {
            folder.into_owned()
        } else {
            path::join(&path::slashed(&process_folder()), &folder)
        })
    };
    let text = |folder: &Path| folder.to_string_lossy().into_owned();
    let (named, cwd) = (named.map(absolute), absolute(cwd.unwrap_or(".")));
    let project =
        text(root(named.as_deref().map(Path::new), Path::new(&cwd), home).unwrap_or(Path::new(&cwd)));
    let checkout = named.filter(|named| *named != cwd).and_then(|_| checkout_around(Path::new(&cwd), home));
    let executable = path::slashed(&environment::executable().to_string_lossy()).into_owned();
    Scene {
        // A checkout that holds the project, as a monorepo does, adds nothing while `cwd` is in the project.
        checkout: checkout.map(text).filter(|checkout| {
            path::below(checkout, &project).is_none() || path::below(&project, &cwd).is_none()
        }),
        home: home.map(|home| absolute(&home.to_string_lossy())),
        temp: absolute(&std::env::temp_dir().to_string_lossy()),
        own_command: environment::command_word(&executable),
        executable,
        cwd,
        project,
    }
}
