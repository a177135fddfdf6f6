//! What the process learns from its surroundings: its folders and its own name.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use etcetera::BaseStrategy;

use crate::NAME;
use crate::call::quote;

pub const CONFIG_FILE: &str = "config.toml";
/// This program's folder in a project.
pub const PROJECT_FOLDER: &str = ".aowlcode";

/// A variable's value without surrounding spaces. An empty one counts as unset.
pub fn variable(name: &str) -> Option<String> {
    let value = env::var_os(name)?;
    Some(value.to_string_lossy().trim().to_owned()).filter(|value| !value.is_empty())
}

/// A yes or no, as people write them in variables.
pub fn flag(text: &str) -> Option<bool> {
    let is_among = |words: [&str; 4]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    is_among(["1", "true", "yes", "on"])
        .then_some(true)
        .or(is_among(["0", "false", "no", "off"]).then_some(false))
}

static STARTED_AS: OnceLock<PathBuf> = OnceLock::new();

pub fn remember_executable(started_as: &OsStr) {
    let _ = STARTED_AS.set(started_as.into());
}

/// This program as it was started: by an absolute path, or by its bare name from `PATH`.
pub fn executable() -> PathBuf {
    let started_as = STARTED_AS.get().map_or(Path::new(NAME), PathBuf::as_path);
    if started_as.components().count() > 1 {
        std::path::absolute(started_as).unwrap_or_default()
    } else {
        started_as.to_owned()
    }
}

/// Where this user's files live. Each is `None` for a user without a home folder.
#[derive(Clone, Debug, Default)]
pub struct Folders {
    pub home: Option<PathBuf>,
    pub config: Option<PathBuf>,
    pub state: Option<PathBuf>,
}

impl Folders {
    pub fn find() -> Self {
        // Without `HOME`, a static glibc would load name-service libraries to look the user up.
        let has_home = cfg!(windows) || variable("HOME").is_some();
        let base = has_home.then(etcetera::choose_base_strategy).and_then(Result::ok);
        let home = base.as_ref().map(|base| base.home_dir().to_owned());
        let chosen_state = variable("AOWLCODE_STATE_DIR").map(|path| expand_tilde(&path, home.as_deref()));
        let usual_state =
            || base.as_ref().map(|base| base.state_dir().unwrap_or_else(|| base.data_dir()).join(NAME));
        Self {
            config: base.as_ref().map(|base| base.config_dir().join(NAME)),
            state: chosen_state.or_else(usual_state),
            home,
        }
    }

    pub fn user_config(&self) -> Option<PathBuf> {
        self.config.as_ref().map(|folder| folder.join(CONFIG_FILE))
    }
}

/// Settings files pass `~` on as typed, where a shell would have expanded it.
pub fn expand_tilde(path: &str, home: Option<&Path>) -> PathBuf {
    match (Path::new(path).strip_prefix("~"), home) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}

pub fn project_config(project: &Path) -> PathBuf {
    project.join(PROJECT_FOLDER).join(CONFIG_FILE)
}

/// The word that starts `executable` in the agent's shell: its name if its folder is on `PATH`, else
/// its path.
pub fn command_word(executable: &str) -> String {
    let folder = Path::new(executable).parent().filter(|folder| folder.is_absolute());
    let is_on_path = |folder: &Path| {
        env::var_os("PATH").is_some_and(|path| env::split_paths(&path).any(|entry| entry == folder))
    };
    if folder.is_none_or(is_on_path) { NAME.to_owned() } else { quote(executable) }
}

pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}
