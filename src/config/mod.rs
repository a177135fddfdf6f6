//! The user's and the project's config, resolved to settings.

pub mod edit;
mod layer;
mod modes;

use std::mem::take;
use std::path::{Path, PathBuf};

pub use modes::Modes;

use crate::advice::Toolset;
use crate::effects::Wrapper;
use crate::environment::{self, Folders};
use crate::policy::lock::Rules;
use crate::policy::{Globs, Mode, Regexes};
use crate::problem::Problem;
use crate::store;
use layer::{Layer, Located};

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub toolset: Toolset,
    pub lock: Rules,
    pub wrappers: Vec<Wrapper>,
    pub read_only: Vec<String>,
    pub modes: Modes,
    /// The mode that a new session starts in, if not `build`.
    pub active_mode: Option<String>,
    pub verify: Option<String>,
    /// The config files that exist.
    pub files: Vec<File>,
    toolsets: Vec<Toolset>,
}

/// A config file, and what is needed to report on it.
#[derive(Clone, Debug, Default)]
pub struct File {
    pub path: PathBuf,
    text: String,
    mistakes: Vec<Located>,
    /// These are compiled only when a call needs them; a bad one then matches nothing.
    regexes: Vec<Located>,
    globs: Vec<Located>,
}

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    User,
    Project,
}

impl Settings {
    pub fn load(folders: &Folders, project: &Path) -> Self {
        let mut settings = Self::default();
        let project_file = environment::project_config(project);
        let prompt_folders = project_file.parent().into_iter().chain(folders.config.as_deref());
        settings.modes.prompt_folders.extend(prompt_folders.map(|folder| folder.join("modes")));
        for (path, owner) in folders
            .user_config()
            .map(|path| (path, Owner::User))
            .into_iter()
            .chain([(project_file, Owner::Project)])
        {
            let (text, mut layer) = match store::read_text(&path) {
                Ok(None) => continue,
                Ok(Some(text)) => (text.clone(), Layer::read(&text, owner == Owner::User)),
                Err(error) => (String::new(), Layer::unreadable(error.to_string())),
            };
            let toolset = settings.choose_toolset(&mut layer);
            let is_sound = layer.mistakes.is_empty();
            settings.narrow(&mut layer, owner, is_sound);
            let (mistakes, regexes, globs) =
                (take(&mut layer.mistakes), take(&mut layer.regexes), take(&mut layer.globs));
            settings.files.push(File { path, text, mistakes, regexes, globs });
            if is_sound {
                settings.toolset = toolset.unwrap_or(settings.toolset);
                settings.apply(layer, owner, folders, project);
            }
        }
        settings
    }

    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for file in &self.files {
            let regexes = file.regexes.iter().filter_map(|regex| regex.checked(Regexes::mistake));
            let globs = file.globs.iter().filter_map(|glob| glob.checked(Globs::mistake));
            problems.extend(file.mistakes.iter().cloned().chain(regexes).chain(globs).map(|mistake| {
                let line = 1 + file.text.bytes().take(mistake.at).filter(|&byte| byte == b'\n').count();
                Problem { place: format!("{}:{line}", file.path.display()), cause: mistake.text }
            }));
        }
        problems
    }

    fn choose_toolset(&mut self, layer: &mut Layer) -> Option<Toolset> {
        self.toolsets.append(&mut layer.toolsets);
        let name = layer.toolset.as_ref()?;
        let found = self
            .toolsets
            .iter()
            .rfind(|toolset| toolset.name() == name.text)
            .cloned()
            .or_else(|| Toolset::shipped(&name.text));
        let mistake = |name: &str| {
            found
                .is_none()
                .then(|| format!("no such toolset; use aowlcode or builtin, or add [toolsets.{name}]"))
        };
        layer.mistakes.extend(name.checked(mistake));
        found
    }

    /// Takes the keys about what may be changed. A layer with a mistake still narrows, so that a typo
    /// never widens a mode.
    fn narrow(&mut self, layer: &mut Layer, owner: Owner, is_sound: bool) {
        self.modes.is_incomplete |= !is_sound;
        self.modes.add(take(&mut layer.modes), is_sound && owner == Owner::User);
        self.read_only.append(&mut layer.read_only);
        let named = layer.extended.iter().chain(&layer.active_mode);
        layer.mistakes.extend(named.filter_map(|name| name.checked(|name| self.modes.mistake_in(name))));
        let Some(start) = &layer.active_mode else { return };
        let usual = self.active_mode.as_deref().unwrap_or(Mode::DEFAULT);
        if owner == Owner::User
            || self.modes.resolve_or_closed(&start.text).is_within(&self.modes.resolve_or_closed(usual))
        {
            self.active_mode = Some(start.text.clone());
        } else {
            layer.mistakes.extend(
                start.checked(|_| {
                    Some(format!("it permits more than `{usual}`, and a project can only narrow"))
                }),
            );
        }
    }

    fn apply(&mut self, layer: Layer, owner: Owner, folders: &Folders, project: &Path) {
        let layout = &mut self.lock.layout;
        if let Some(languages) = layer.languages {
            layout.languages = languages;
        }
        layout.source_folders.extend(layer.source_folders);
        layout.not_code_folders.extend(layer.not_code_folders);
        self.lock.read_limit = layer.read_limit.unwrap_or(self.lock.read_limit);
        self.lock.allow.extend(layer.allow);
        self.wrappers.extend(
            layer.wrappers.into_iter().map(|words| Wrapper { words, is_trusted: owner == Owner::User }),
        );
        let expand = |path: &str| environment::expand_tilde(path, folders.home.as_deref());
        self.modes.prompt_folders.extend(layer.mode_path.iter().map(|folder| project.join(expand(folder))));
        let real = |folder: &Path| folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let for_project =
            layer.projects.into_iter().find(|(folder, _)| real(&expand(folder)) == real(project));
        self.verify = for_project
            .map(|(_, command)| command)
            .or(layer.verify)
            .or(self.verify.take())
            .filter(|command| !command.is_empty());
    }
}
