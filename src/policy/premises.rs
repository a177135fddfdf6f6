//! The questions that a call leaves to the disk: whether a step can fail, and whether a program that only
//! reads would do more in this folder.

use std::time::Duration;

use super::place::{Place, Step};
use super::survey::{CACHES, Survey, Unsettled};
use super::work::Work;
use super::{Entry, Kind};
use crate::call::{Mishap, Premise, Target, path};

const LARGEST_SETTINGS: u64 = 1 << 20;
const LARGEST_LOCK: u64 = 8 << 20;
/// A checkout writes its files one after another.
const SAME_MOMENT: Duration = Duration::from_secs(2);

impl Work<'_> {
    pub(super) fn may_happen(&self, mishap: &Mishap) -> bool {
        let (Mishap::NoFolder(target)
        | Mishap::NoEntry(target)
        | Mishap::Unmakable(target)
        | Mishap::Taken(target)) = mishap;
        let Some(path) = Place::new(&target.joined).spelled else { return true };
        // Through `/.` it also has to be open to this user.
        let is_folder = |path: &str| self.disk.entry(&[path, "/."].concat()) == Some(Entry::Folder);
        match mishap {
            Mishap::NoFolder(_) => !is_folder(&path),
            Mishap::NoEntry(_) => self.disk.entry(&path).is_none(),
            Mishap::Taken(_) => self.disk.entry(&path).is_some(),
            Mishap::Unmakable(_) => {
                let is_there = |path: &&str| {
                    self.disk.entry(path).is_some() || self.disk.real_path(path) != self.disk.entry_path(path)
                };
                let nearest = path::ancestors(&path).find(is_there).unwrap_or("");
                let own = self
                    .scene
                    .roots()
                    .chain(self.scene.home.as_deref())
                    .chain([&self.scene.temp, "/tmp", "/var/tmp"]);
                let is_own = own.into_iter().any(|folder| path::below(folder, nearest).is_some());
                !is_folder(nearest) || !(is_own || nearest == path)
            }
        }
    }

    pub(super) fn holds(
        &self,
        premise: Premise,
        target: &Target,
        survey: &Survey,
    ) -> Result<bool, Unsettled> {
        let place = Place::new(&target.joined);
        if place.may_be_anywhere || place.may_escape {
            return Ok(false);
        }
        let mut paths = Vec::from_iter(place.spelled.as_deref().map(|path| self.disk.real_path(path)));
        for pattern in &place.patterns {
            paths.extend(survey.matches(&place.base, pattern)?);
        }
        for path in paths {
            let holds = match premise {
                Premise::Exists => self.disk.entry(&path).is_some(),
                Premise::NoModule(modules) => !self.has_module(&path, modules, survey)?,
                Premise::NoSetting { file, words } => {
                    survey.spend(path.matches('/').count())?;
                    !self
                        .up_to_checkout(&path)
                        .any(|folder| self.has_setting(&path::join(folder, file), words))
                }
                Premise::CurrentLock => self.has_current_lock(&path, survey)?,
            };
            if !holds {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The folder and those above it, as far as the top of its checkout. The home's files are the user's own.
    pub(super) fn up_to_checkout<'p>(&self, folder: &'p str) -> impl Iterator<Item = &'p str> {
        let home = self.scene.home.as_deref().map(|home| self.disk.real_path(home));
        let mut is_past_top = false;
        path::ancestors(folder).take_while(move |folder| {
            let is_inside = !is_past_top && !folder.is_empty() && Some(*folder) != home.as_deref();
            is_past_top = self.disk.entry(&path::join(folder, ".git")).is_some();
            is_inside
        })
    }

    fn has_setting(&self, file: &str, words: &str) -> bool {
        let has_word = |text: String| {
            let mut found = text.split(|next: char| !next.is_alphanumeric() && !"-_".contains(next));
            found
                .any(|found| words.split(' ').any(|word| word.eq_ignore_ascii_case(&found.replace('_', "-"))))
        };
        matches!(self.disk.entry(file), Some(Entry::File { .. }))
            && (words.is_empty() || self.disk.text(file, LARGEST_SETTINGS).is_none_or(has_word))
    }

    fn has_module(&self, folder: &str, modules: &str, survey: &Survey) -> Result<bool, Unsettled> {
        let is_module = |(name, kind): &(String, Kind)| {
            let (stem, suffix) = name.split_once('.').unwrap_or((name, ""));
            let is_package =
                |inside: &str| self.disk.entry(&[folder, "/", name, "/", inside].concat()).is_some();
            let is_listed = |own: &str| {
                own.strip_suffix('*')
                    .map_or(own == stem, |start| stem.starts_with(start) && !stem.starts_with("__"))
            };
            let is_code = matches!(suffix.rsplit('.').next(), Some("py" | "pyc" | "so" | "pyd"));
            (is_code || (suffix.is_empty() && *kind != Kind::File))
                && modules.split_ascii_whitespace().any(is_listed)
                && (is_code || ["__init__.py", "__init__.pyc", "__main__.py"].into_iter().any(is_package))
        };
        Ok(survey.names(folder)?.iter().any(is_module))
    }

    /// Whether the lock file is as new as every manifest, and lists what each of them names.
    fn has_current_lock(&self, folder: &str, survey: &Survey) -> Result<bool, Unsettled> {
        let has = |folder: &str, file| self.disk.entry(&path::join(folder, file)).is_some();
        let mut packages = self.up_to_checkout(folder).filter(|folder| has(folder, "Cargo.toml")).peekable();
        let Some(&nearest) = packages.peek() else { return Ok(true) };
        let is_workspace = |folder: &&str| {
            self.has_setting(&path::join(folder, "Cargo.toml"), "workspace") && has(folder, "Cargo.lock")
        };
        let root = if has(nearest, "Cargo.lock") { Some(nearest) } else { packages.find(is_workspace) };
        let Some(lock_file) = root.map(|root| path::join(root, "Cargo.lock")) else { return Ok(false) };
        let Some((lock, locked_at)) =
            self.disk.text(&lock_file, LARGEST_LOCK).zip(self.disk.modified(&lock_file))
        else {
            return Ok(false);
        };
        let lock = lock.replace('\r', "");
        let is_current = |file: &str| {
            let Some(manifest) =
                self.disk.text(file, LARGEST_SETTINGS).and_then(|text| text.parse::<toml::Table>().ok())
            else {
                return false;
            };
            let name = manifest.get("package").and_then(|package| package.get("name")?.as_str());
            let is_needed = [root, Some(nearest)].contains(&Some(path::parent(file)));
            // Any other package that the lock does not list is no member.
            (!is_needed && name.is_none_or(|name| !lock.contains(&format!("name = \"{name}\"\n"))))
                || (self.disk.modified(file).is_some_and(|at| at <= locked_at + SAME_MOMENT)
                    && is_locked(&manifest, &lock))
        };
        let enters = |folder: &str| !CACHES.contains(&path::base_name(folder));
        let manifests = [Step::Deep, Step::Name("Cargo.toml".into())];
        let stale = survey.find(path::parent(&lock_file), &manifests, &enters, &mut |file, _| {
            survey.spend_on_patterns(1)?;
            Ok((!is_current(file)).then_some(()))
        })?;
        Ok(stale.is_none())
    }
}

/// Whether the lock has the manifest's package at its version, and each dependency at a version that
/// starts as the wanted one does.
fn is_locked(manifest: &toml::Table, lock: &str) -> bool {
    let has = |name: &str, version: &str| lock.contains(&format!("name = \"{name}\"\nversion = \"{version}"));
    let text =
        |table: &'_ toml::Value, key: &str| table.get(key).and_then(|text| text.as_str()).map(str::to_owned);
    let lists = ["dependencies", "dev-dependencies", "build-dependencies"]
        .into_iter()
        .filter_map(|key| manifest.get(key)?.as_table());
    let is_listed = |(name, wanted): (&String, &toml::Value)| {
        let version =
            wanted.as_str().map(str::to_owned).or_else(|| text(wanted, "version")).unwrap_or_default();
        let compatible =
            version.split('.').take(1 + usize::from(version.starts_with("0."))).collect::<Vec<_>>().join(".");
        let is_plain = compatible.chars().all(|next| next.is_ascii_digit() || next == '.');
        wanted.get("workspace").is_some()
            || has(
                &text(wanted, "package").unwrap_or_else(|| name.clone()),
                if is_plain { &compatible } else { "" },
            )
    };
    let package = manifest.get("package");
    package.is_none_or(|package| {
        has(&text(package, "name").unwrap_or_default(), &text(package, "version").unwrap_or_default())
    }) && lists.flatten().all(is_listed)
}
