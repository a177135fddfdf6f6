//! Putting the hook into the hosts' settings, taking it out again, and checking that it works.

mod approval;
pub mod doctor;
pub mod editor;
mod entry;
mod install;
mod json_text;
mod module;
mod own_files;
mod program;
mod receipt;
mod server;
mod settings;
mod status_line;
pub mod toolset;
mod uninstall;

use std::path::{Path, PathBuf};
use std::{env, fs, path};

use anyhow::{Context, Result, ensure};

pub use install::{Extras, install};
use program::on_path;
pub use uninstall::{is_still_used, uninstall};

use crate::NAME;
use crate::environment::{Folders, variable};
use crate::host::wiring::Below;
use crate::host::{Host, Profile};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// The places that set-up reads and writes.
pub struct Machine {
    home: PathBuf,
    project: PathBuf,
    config: PathBuf,
    receipt: PathBuf,
    /// This binary's absolute path, as the text that goes into settings.
    executable: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    User,
    Project,
}

/// One host's settings, the user's or the project's.
pub struct Target {
    pub host: Host,
    pub scope: Scope,
    /// Where the slash command and the policy file go.
    folder: PathBuf,
    settings: PathBuf,
}

impl Target {
    pub fn profile(&self) -> &'static Profile {
        self.host.profile()
    }
}

impl Machine {
    pub fn find() -> Result<Self> {
        Self::around(None)
    }

    /// The same for a project that is already known.
    fn around(project: Option<&Path>) -> Result<Self> {
        let folders = Folders::find();
        let absolute = |path: Option<PathBuf>| anyhow::Ok(path::absolute(path.context("HOME is not set")?)?);
        Ok(Self {
            project: match project {
                Some(project) => project.to_owned(),
                None => crate::project::of_command(&env::current_dir()?, &folders),
            },
            config: absolute(folders.user_config())?,
            receipt: absolute(folders.state)?.join("installed.json"),
            home: absolute(folders.home)?,
            executable: program::lasting_path()?,
        })
    }

    /// The hosts that have a folder in the user's home, or a program on `PATH`.
    pub fn hosts(&self) -> Vec<Host> {
        let is_here =
            |host: &Host| self.host_folder(*host).is_dir() || on_path(host.profile().name).is_some();
        Host::ALL.into_iter().filter(is_here).collect()
    }

    pub fn target(&self, host: Host, scope: Scope) -> Result<Target> {
        let profile = host.profile();
        let (folder, settings) = match scope {
            Scope::User => (self.host_folder(host), self.host_folder(host).join(profile.user_settings)),
            Scope::Project => {
                (self.project.join(profile.folder), self.project.join(profile.project_settings))
            }
        };
        ensure!(
            scope == Scope::User || self.project.canonicalize().ok() != self.home.canonicalize().ok(),
            "the project here is your home folder; go into a project, or leave out --project"
        );
        Ok(Target { host, scope, folder, settings })
    }

    /// A path for the user's eyes.
    pub fn show(&self, path: &Path) -> String {
        let short = path.strip_prefix(&self.home).map(|rest| Path::new("~").join(rest));
        short.as_deref().unwrap_or(path).display().to_string()
    }

    /// How the settings of `scope` name this binary. A project's are shared, so they have no path.
    fn program(&self, scope: Scope) -> &str {
        if scope == Scope::User { &self.executable } else { NAME }
    }

    /// The files that a list in `host`'s profile stands for.
    fn files(&self, host: Host, list: &[(Below, &str)]) -> impl Iterator<Item = (Below, PathBuf)> {
        list.iter().flat_map(move |&(below, name)| {
            let path = match below {
                Below::Home => self.home.join(name),
                Below::HostFolder | Below::Pushed => self.host_folder(host).join(name),
                Below::Project => self.project.join(name),
                Below::Managed => host.profile().wiring.managed_folder().join(name),
                Below::Named => variable(name).unwrap_or_default().into(),
            };
            let mut paths = match path.parent().filter(|_| name.contains('*')) {
                Some(folder) => {
                    let all = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
                    all.filter(|own| own.extension() == path.extension()).collect()
                }
                None => vec![path],
            };
            paths.sort();
            paths.into_iter().map(move |path| (below, path))
        })
    }

    fn host_folder(&self, host: Host) -> PathBuf {
        let folder = host.profile().folder_in(&self.home);
        path::absolute(&folder).unwrap_or(folder)
    }

    /// The files that `host` reads hooks from, the most general first.
    fn settings_files(&self, host: Host) -> Vec<(Scope, PathBuf)> {
        let targets =
            [Scope::User, Scope::Project].into_iter().filter_map(|scope| self.target(host, scope).ok());
        let mut files: Vec<_> = targets.map(|target| (target.scope, target.settings)).collect();
        if host.profile().wiring.has_plugins {
            files
                .push((Scope::Project, self.project.join(host.profile().folder).join("settings.local.json")));
        }
        files
    }

    fn is_wired(&self, settings: &Path) -> bool {
        let is_module = settings.extension().is_some_and(|suffix| suffix == "ts");
        match is_module {
            true => fs::read_to_string(settings).is_ok_and(|text| module::program_in(&text).is_some()),
            false => !entry::found(&server::read_loosely(settings), &self.executable).is_empty(),
        }
    }

    /// The administrator's files that wire the hook into `host`.
    fn managed_places(&self, host: Host) -> impl Iterator<Item = PathBuf> {
        let files = self.files(host, host.profile().wiring.layers);
        files.filter(|(below, path)| below.is_managed() && self.is_wired(path)).map(|(_, path)| path)
    }

    /// The wired places of a host that would run the hook once for each. A second module steps aside.
    fn doubled_places(&self, host: Host) -> Vec<PathBuf> {
        if host.profile().wiring.module.is_some() { Vec::new() } else { self.wired_places(host) }
    }

    /// Each settings file that wires the hook into `host`, and the plugins' folder if the plugin does.
    fn wired_places(&self, host: Host) -> Vec<PathBuf> {
        let files =
            self.settings_files(host).into_iter().map(|(_, path)| path).filter(|path| self.is_wired(path));
        let plugin = server::enabled_plugin(self, host, NAME).map(|_| self.host_folder(host).join("plugins"));
        files.chain(plugin).chain(self.managed_places(host)).collect()
    }
}

fn newline_of(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}
