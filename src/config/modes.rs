//! `[modes.NAME]` tables, resolved over the built-in modes.

use std::path::PathBuf;

use anyhow::Context as _;

use crate::advice::built_in_prompt;
use crate::policy::{Globs, Mode, Policy, Regexes, Shell, Writes};
use crate::store;

/// A longer chain of `extends` is taken for a loop.
const LONGEST_CHAIN: usize = 16;

/// The keys that one layer sets for one mode. Each replaces the value that the mode had.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub name: String,
    pub extends: Option<String>,
    pub writes: Option<Writes>,
    pub shell: Option<Shell>,
    pub network: Option<bool>,
    pub denied_tools: Option<Vec<String>>,
    pub read_only_tools: Option<Vec<String>>,
    pub allowed_write_paths: Option<Vec<String>>,
    pub allowed_bash_commands: Option<Vec<String>>,
    pub auto_allow: Option<Vec<String>>,
    /// Whether a limit's value could not be read. It may have been the tightest.
    pub has_unreadable_limit: bool,
    /// Whether a key is misspelled or may have been lost to a syntax error.
    pub may_lack_limit: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Modes {
    /// The user's tables, which may widen a built-in mode.
    trusted: Vec<Table>,
    /// Each other layer's tables, which can only narrow.
    narrowing: Vec<Vec<Table>>,
    /// Whether a layer had a mistake, so that some table may be missing.
    pub is_incomplete: bool,
    /// Folders with a `NAME/system.md` for a mode's prompt, in order of precedence.
    pub prompt_folders: Vec<PathBuf>,
}

/// A mode as one stack of layers defines it.
struct Definition {
    policy: Policy,
    auto_allow: Vec<String>,
    base: Option<&'static str>,
}

impl Modes {
    pub fn add(&mut self, tables: Vec<Table>, is_trusted: bool) {
        if is_trusted { self.trusted = tables } else { self.narrowing.push(tables) }
    }

    pub fn resolve(&self, name: &str) -> Option<Mode> {
        let name = Mode::canonical(name);
        let own = define(&name, &[&self.trusted], 0);
        let auto_allow = own.as_ref().map(|own| own.auto_allow.clone()).unwrap_or_default();
        let narrowed = self.narrowing.iter().filter_map(|tables| define(&name, &[&self.trusted, tables], 0));
        let mut definitions: Vec<Definition> = own.into_iter().chain(narrowed).collect();
        // A prompt alone makes a mode too, unless its table may have been lost to a mistake.
        if definitions.is_empty() && !self.is_incomplete && self.prompt_file(&name).is_some() {
            definitions.extend(define(Mode::DEFAULT, &[&self.trusted], 0));
        }
        let base = definitions.first()?.base;
        let mut policies: Vec<Policy> = definitions.into_iter().map(|definition| definition.policy).collect();
        policies.dedup();
        Some(Mode { name, policies, auto_allow, base })
    }

    /// The mode that a user has named.
    pub fn known(&self, name: &str) -> anyhow::Result<Mode> {
        let names = || self.all().into_iter().map(|mode| mode.name).collect::<Vec<_>>().join(", ");
        self.resolve(name)
            .with_context(|| format!("there is no work mode `{}`; there are {}", name.trim(), names()))
    }

    /// A mode that the config no longer defines permits only reading.
    pub fn resolve_or_closed(&self, name: &str) -> Mode {
        let closed = || Mode {
            name: name.to_owned(),
            policies: vec![Policy::new(Writes::None, Shell::ReadOnly)],
            auto_allow: Vec::new(),
            base: None,
        };
        self.resolve(name).unwrap_or_else(closed)
    }

    /// The built-in modes, then the custom ones.
    pub fn all(&self) -> Vec<Mode> {
        let tables =
            self.trusted.iter().chain(self.narrowing.iter().flatten()).map(|table| table.name.clone());
        let folders = self.prompt_folders.iter().flat_map(std::fs::read_dir).flatten().flatten();
        let mut custom: Vec<String> =
            tables.chain(folders.map(|folder| folder.file_name().to_string_lossy().into_owned())).collect();
        custom.retain(|name| Policy::built_in(&Mode::canonical(name)).is_none());
        custom.sort();
        custom.dedup();
        Mode::BUILT_IN
            .iter()
            .map(|mode| mode.0)
            .chain(custom.iter().map(String::as_str))
            .filter_map(|name| self.resolve(name))
            .collect()
    }

    /// Why `name` does not lead to a sound definition.
    pub fn mistake_in(&self, name: &str) -> Option<String> {
        match self.resolve(name) {
            None => Some("there is no such mode, so its sessions are read-only".to_owned()),
            Some(Mode { base: None, .. }) => {
                Some("it extends itself, or a mode that does not exist".to_owned())
            }
            Some(_) => None,
        }
    }

    pub fn prompt(&self, mode: &Mode) -> String {
        self.prompt_file(&mode.name).unwrap_or_else(|| mode.base.map_or("", built_in_prompt).to_owned())
    }

    fn prompt_file(&self, name: &str) -> Option<String> {
        let folders = self.prompt_folders.iter().filter(|_| Mode::is_valid_name(name));
        folders.map(|folder| folder.join(name).join("system.md")).find_map(|file| store::read_markdown(&file))
    }
}

fn define(name: &str, layers: &[&Vec<Table>], depth: usize) -> Option<Definition> {
    let tables = || layers.iter().flat_map(|tables| tables.iter()).filter(|table| table.name == name);
    let plain = |policy, base| Definition { policy, auto_allow: Vec::new(), base };
    let closed = |base| plain(Policy::new(Writes::None, Shell::None), base);
    let parent = tables().filter_map(|table| table.extends.as_ref()).next_back();
    let mut definition = match (parent, Mode::BUILT_IN.iter().find(|mode| mode.0 == name)) {
        (Some(parent), _) => {
            match (depth < LONGEST_CHAIN).then(|| define(parent, layers, depth + 1)).flatten() {
                Some(parent) if parent.base.is_some() => parent,
                _ => return Some(closed(None)),
            }
        }
        (None, Some(&(base, writes, shell))) => plain(Policy::new(writes, shell), Some(base)),
        (None, None) => tables().next().map(|_| plain(Policy::default(), Some(Mode::DEFAULT)))?,
    };
    for table in tables() {
        if table.has_unreadable_limit {
            return Some(closed(definition.base));
        }
        table.apply(&mut definition);
        // A built-in mode keeps its own limits, but a custom one has no others to fall back on.
        if table.may_lack_limit && Policy::built_in(name).is_none() {
            let policy = &mut definition.policy;
            (policy.writes, policy.allowed_write_paths) = (Writes::None, None);
            policy.shell = policy.shell.min(Shell::ReadOnly);
        }
    }
    Some(definition)
}

impl Table {
    fn apply(&self, definition: &mut Definition) {
        let policy = &mut definition.policy;
        if let Some(writes) = self.writes {
            (policy.writes, policy.allowed_write_paths) = (writes, None);
        }
        policy.shell = self.shell.unwrap_or(policy.shell);
        policy.denies_network = self.network.map_or(policy.denies_network, |allowed| !allowed);
        let lists = [
            (&self.denied_tools, &mut policy.denied_tools),
            (&self.read_only_tools, &mut policy.read_only_tools),
            (&self.auto_allow, &mut definition.auto_allow),
        ];
        for (new, list) in lists {
            new.iter().for_each(|new| list.clone_from(new));
        }
        if let Some(globs) = &self.allowed_write_paths {
            policy.allowed_write_paths.insert(Globs::default()).extend(globs.iter().cloned());
        }
        if let Some(regexes) = &self.allowed_bash_commands {
            policy.allowed_bash_commands.insert(Regexes::default()).extend(regexes.clone());
        }
    }
}
