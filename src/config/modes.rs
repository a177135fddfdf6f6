//! `[modes.NAME]` tables, resolved over the built-in modes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Context as _;

use super::keys::{Flaw, List, ModeKeys, ModeName, Trimmed};
use crate::policy::{Globs, Mode, Policy, Regexes, Shell, Writes};

/// A longer chain of `extends` is taken for a loop.
const LONGEST_CHAIN: usize = 16;

/// One file's tables, by their modes' canonical names.
type Tables = BTreeMap<String, Vec<ModeKeys>>;

#[derive(Clone, Debug, Default)]
pub struct Modes {
    /// The user's tables, which may widen a built-in mode.
    trusted: Tables,
    /// Each other layer's tables, which can only narrow.
    narrowing: Vec<Tables>,
    /// The user's starting mode, if they have not defined it. It is read-only, whatever a project calls so.
    undefined: Option<String>,
    /// Whether a layer is damaged, so that some table may be missing.
    pub is_incomplete: bool,
    /// In order of precedence.
    pub(super) prompt_folders: Vec<PromptFolder>,
}

/// A folder with a `NAME/system.md` for a mode's prompt.
#[derive(Clone, Debug)]
pub(super) struct PromptFolder {
    pub path: PathBuf,
    /// Whether a checkout that the user has not vouched for decides what is in it.
    pub is_checkouts: bool,
}

/// A mode as one stack of layers defines it.
struct Definition {
    policy: Policy,
    auto_allow: Vec<String>,
    base: Option<&'static str>,
}

impl Modes {
    /// The name of the mode of a session whose own is no longer known.
    pub const SAFE: &str = "safe";

    pub(super) fn define(&mut self, tables: &BTreeMap<ModeName, ModeKeys>) {
        self.trusted = by_name(tables);
    }

    pub(super) fn narrow(&mut self, tables: &BTreeMap<ModeName, ModeKeys>) {
        self.narrowing.push(by_name(tables));
    }

    pub(super) fn keep_undefined(&mut self, name: &str) {
        let has_own_prompt = || self.prompt_files(name).any(|(_, is_checkouts)| !is_checkouts);
        if self.definitions(name).is_empty() && !has_own_prompt() {
            self.undefined = Some(name.to_owned());
        }
    }

    fn definitions(&self, name: &str) -> Vec<Definition> {
        let narrowed = self.narrowing.iter().filter_map(|tables| define(name, &[&self.trusted, tables], 0));
        define(name, &[&self.trusted], 0).into_iter().chain(narrowed).collect()
    }

    pub fn resolve(&self, name: &str) -> Option<Mode> {
        let name = Some(Mode::canonical(name)).filter(|name| self.undefined.as_ref() != Some(name))?;
        let mut definitions = self.definitions(&name);
        let is_users = self.trusted.contains_key(&name) || Policy::built_in(&name).is_some();
        let auto_allow = definitions.first().filter(|_| is_users).map(|own| own.auto_allow.clone());
        // A prompt alone makes a mode too, unless its table may have been lost to a mistake.
        let is_prompt = || !self.is_incomplete && self.prompt_files(&name).next().is_some();
        if !is_users && (!definitions.is_empty() || is_prompt()) {
            // A new name is no way round what the user forbids in `build`.
            let usual = define(Mode::DEFAULT, &[&self.trusted], 0);
            let is_needed = |usual: &Definition| definitions.is_empty() || usual.policy != Policy::default();
            let usual = usual.filter(is_needed);
            definitions.extend(usual);
        }
        let base = definitions.first()?.base;
        let mut policies: Vec<Policy> = definitions.into_iter().map(|definition| definition.policy).collect();
        policies.dedup();
        Some(Mode { name, policies, auto_allow: auto_allow.unwrap_or_default(), base })
    }

    /// The mode that a user has named.
    pub fn known(&self, name: &str) -> anyhow::Result<Mode> {
        let names = || self.all().into_iter().map(|mode| mode.name).collect::<Vec<_>>().join(", ");
        self.resolve(name)
            .with_context(|| format!("there is no work mode `{}`; there are {}", name.trim(), names()))
    }

    /// A mode that the config no longer defines permits only reading.
    pub fn resolve_or_closed(&self, name: &str) -> Mode {
        self.resolve(name).unwrap_or_else(|| closed(name))
    }

    /// The same, with the limits of each of `floors` as well.
    pub fn resolve_above(&self, name: &str, floors: &[String]) -> Mode {
        let floors = floors.iter().map(|floor| self.resolve_or_closed(floor));
        floors.fold(self.resolve_or_closed(name), limited_by)
    }

    /// A mode that permits only what every mode does.
    pub fn safe(&self) -> Mode {
        self.tabled().fold(Mode { base: Some("ask"), ..closed(Self::SAFE) }, limited_by)
    }

    /// The modes that have a table.
    pub(super) fn tabled(&self) -> impl Iterator<Item = Mode> {
        let names: BTreeSet<&String> =
            self.narrowing.iter().chain([&self.trusted]).flat_map(Tables::keys).collect();
        names.into_iter().filter_map(|name| self.resolve(name))
    }

    /// The built-in modes, then the custom ones.
    pub fn all(&self) -> Vec<Mode> {
        let folders =
            self.prompt_folders.iter().flat_map(|folder| folder.path.read_dir()).flatten().flatten();
        let prompted = folders.map(|folder| folder.file_name().to_string_lossy().into_owned());
        let custom = self.tabled().map(|mode| mode.name).chain(prompted);
        let custom: BTreeSet<String> =
            custom.filter(|name| Policy::built_in(&Mode::canonical(name)).is_none()).collect();
        let names = Mode::BUILT_IN.iter().map(|mode| mode.0).chain(custom.iter().map(String::as_str));
        names.filter_map(|name| self.resolve(name)).collect()
    }

    /// Why `name` does not lead to a sound definition.
    pub(super) fn mistake_in(&self, name: &str) -> Option<String> {
        match self.resolve(name) {
            None if self.undefined.as_deref() == Some(name) => {
                Some("your own config has no such mode, so its sessions are read-only".to_owned())
            }
            None => Some("there is no such mode, so its sessions are read-only".to_owned()),
            Some(Mode { base: None, .. }) => {
                Some("it extends itself, or a mode that does not exist".to_owned())
            }
            Some(_) => None,
        }
    }

    /// The files that could be a mode's prompt, each with whether it is a checkout's.
    pub fn prompt_files(&self, name: &str) -> impl Iterator<Item = (PathBuf, bool)> {
        let folders = self.prompt_folders.iter().filter(|_| Mode::is_valid_name(name));
        let files =
            folders.map(move |folder| (folder.path.join(name).join("system.md"), folder.is_checkouts));
        files.filter(|(file, _)| file.is_file())
    }
}

fn by_name(tables: &BTreeMap<ModeName, ModeKeys>) -> Tables {
    let mut by_name = Tables::new();
    for (name, table) in tables {
        by_name.entry(Mode::canonical(&name.0)).or_default().push(table.clone());
    }
    by_name
}

fn closed(name: &str) -> Mode {
    let policies = vec![Policy::new(Writes::None, Shell::ReadOnly)];
    Mode { name: name.to_owned(), policies, auto_allow: Vec::new(), base: None }
}

fn limited_by(mut mode: Mode, other: Mode) -> Mode {
    if !mode.is_within(&other) {
        mode.auto_allow.retain(|tool| other.auto_allow.contains(tool));
        mode.policies.extend(other.policies);
    }
    mode
}

fn define(name: &str, layers: &[&Tables], depth: usize) -> Option<Definition> {
    let tables = || layers.iter().filter_map(|tables| tables.get(name)).flatten();
    let plain = |policy, base| Definition { policy, auto_allow: Vec::new(), base };
    let shut = |base| plain(Policy::new(Writes::None, Shell::None), base);
    let parent = tables().filter_map(|table| table.extends.as_ref()).next_back();
    let mut definition = match (parent, Mode::BUILT_IN.iter().find(|mode| mode.0 == name)) {
        (Some(parent), _) => {
            let parent = Mode::canonical(&parent.get_ref().0);
            match (depth < LONGEST_CHAIN).then(|| define(&parent, layers, depth + 1)).flatten() {
                Some(parent) if parent.base.is_some() => parent,
                _ => return Some(shut(None)),
            }
        }
        (None, Some(&(base, writes, shell))) => plain(Policy::new(writes, shell), Some(base)),
        (None, None) => tables().next().map(|_| plain(Policy::default(), Some(Mode::DEFAULT)))?,
    };
    for table in tables() {
        apply(table, &mut definition);
        // A built-in mode keeps its own limits, but a custom one has no others to fall back on.
        let shell = match table.flaw {
            Flaw::UnreadableLimit => Shell::None,
            Flaw::MayLackLimit if Policy::built_in(name).is_none() => Shell::ReadOnly,
            _ => continue,
        };
        let policy = &mut definition.policy;
        (policy.writes, policy.allowed_write_paths, policy.shell) =
            (Writes::None, None, policy.shell.min(shell));
    }
    Some(definition)
}

fn apply(table: &ModeKeys, definition: &mut Definition) {
    let policy = &mut definition.policy;
    if let Some(writes) = table.writes {
        (policy.writes, policy.allowed_write_paths) = (writes, None);
    }
    policy.shell = table.shell.unwrap_or(policy.shell);
    policy.denies_network = table.network.map_or(policy.denies_network, |allowed| !allowed);
    let lists: [(Option<&List<Trimmed>>, _); 3] = [
        (table.denied_tools.as_ref(), &mut policy.denied_tools),
        (table.read_only_tools.as_ref(), &mut policy.read_only_tools),
        (table.auto_allow.as_ref().map(AsRef::as_ref), &mut definition.auto_allow),
    ];
    for (new, list) in lists {
        new.into_iter().for_each(|new| *list = new.texts().map(str::to_owned).collect());
    }
    if let Some(globs) = &table.allowed_write_paths {
        policy.allowed_write_paths.insert(Globs::default()).extend(globs.sources());
    }
    if let Some(regexes) = &table.allowed_bash_commands {
        policy.allowed_bash_commands.insert(Regexes::default()).extend(regexes.sources());
    }
}
