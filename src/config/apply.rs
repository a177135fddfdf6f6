//! What each key does to the settings. The user's file may say anything; a project's, and any that is
//! damaged, may only narrow the user's limits.

use std::path::Path;

use super::keys::{Keys, Located};
use super::layer::Layer;
use super::modes::PromptFolder;
use super::{Owner, Settings, Site};
use crate::advice::{Question, Toolset, is_plain_call};
use crate::call::path;
use crate::effects::Wrapper;
use crate::environment::expand_tilde;
use crate::policy::Mode;
use crate::policy::lock::Rules;

pub const HOW_TO_TRUST: &str =
    "; to let it, set `trusted = true` under [projects.\"PATH\"] in your own config";

impl Settings {
    /// Takes a sound file, and gives the keys that it may not set.
    pub(super) fn apply(&mut self, layer: &Layer, owner: Owner, site: &Site) -> Vec<Located> {
        let keys = &layer.keys;
        let is_trusted = owner == Owner::User || self.trusts_project;
        let mut refused = Vec::new();
        if owner == Owner::User {
            self.modes.define(&keys.modes);
            self.active_mode = layer.starts.first().map(|start| Mode::canonical(&start.text));
            self.add_read_only(keys);
            self.apply_to_project(keys, site);
        } else {
            refused = self.narrow(layer, owner);
        }
        if !is_trusted {
            narrow_lock(self.strict_lock.get_or_insert_with(|| self.lock.clone()), keys);
        }
        set_lock(&mut self.lock, keys);
        let wrappers = keys.wrappers.texts().map(|text| text.split_whitespace().map(str::to_owned).collect());
        let wrappers = wrappers.map(|words| Wrapper { words, is_trusted: owner == Owner::User });
        self.wrappers.extend(wrappers.filter(|wrapper| !wrapper.words.is_empty()));
        for folder in keys.mode_path.iter().flat_map(|list| list.get_ref().texts()) {
            let named = expand_tilde(folder, site.folders.home.as_deref());
            let is_checkouts = !self.trusts_project && (owner == Owner::Project || named.is_relative());
            self.modes.prompt_folders.push(PromptFolder { path: site.project.join(named), is_checkouts });
        }
        refused.extend(self.choose_toolset(keys, is_trusted));
        refused
    }

    /// Takes only the keys that limit what may be changed.
    pub(super) fn narrow(&mut self, layer: &Layer, owner: Owner) -> Vec<Located> {
        let usual =
            |settings: &Self| settings.active_mode.clone().unwrap_or_else(|| Mode::DEFAULT.to_owned());
        if owner == Owner::Project && !self.trusts_project {
            self.modes.keep_undefined(&usual(self));
        }
        self.modes.narrow(&layer.keys.modes);
        self.add_read_only(&layer.keys);
        let mut refused = Vec::new();
        for start in &layer.starts {
            let (name, usual) = (Mode::canonical(&start.text), usual(self));
            let is_garbled = !layer.mistakes.is_empty() && self.modes.resolve(&name).is_none();
            if name == usual || self.floors.contains(&name) || (is_garbled && self.active_mode.is_some()) {
                continue;
            }
            if owner == Owner::User && self.active_mode.is_none() {
                self.active_mode = Some(name);
            } else if self.modes.resolve_or_closed(&name).is_within(&self.modes.resolve_or_closed(&usual)) {
                // Its definition may change, and the session is to stay within the user's mode.
                self.floors.push(usual);
                self.active_mode = Some(name);
            } else if owner == Owner::User {
                self.floors.push(name);
            } else {
                let cause = format!("it permits more than `{usual}`, and a project can only narrow");
                refused.extend(start.checked(|_| Some(cause)));
            }
        }
        refused
    }

    fn add_read_only(&mut self, keys: &Keys) {
        if !keys.read_only.0.is_empty() {
            self.read_only.append(&mut keys.read_only.sources());
            self.read_only.sort();
            self.read_only.dedup();
        }
    }

    /// What the user's file says of this project.
    fn apply_to_project(&mut self, keys: &Keys, site: &Site) {
        let real = |folder: &Path| folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let is_here = |folder: &str| {
            let folder = expand_tilde(folder, site.folders.home.as_deref());
            folder.is_absolute() && real(&folder) == real(site.project)
        };
        let own = keys.projects.iter().find(|(folder, _)| is_here(folder.get_ref())).map(|(_, own)| own);
        self.trusts_project = own.is_some_and(|own| own.trusted);
        let verify = own.and_then(|own| own.verify.as_ref()).or(keys.verify.as_ref());
        self.verify = verify.map(|command| command.get_ref().0.clone()).filter(|command| !command.is_empty());
    }

    /// Advice speaks with this program's voice, so a checkout may put no command of its own into it.
    fn choose_toolset(&mut self, keys: &Keys, is_trusted: bool) -> Option<Located> {
        let defined = keys.toolsets.iter().map(|(name, rows)| {
            let rows =
                rows.iter().filter_map(|(key, row)| Some((Question::with_key(&key.0)?, row.0.clone())));
            (name.to_lowercase(), rows.collect::<Vec<_>>())
        });
        let (allowed, refused): (Vec<_>, Vec<_>) = defined.partition(|(name, rows)| {
            is_trusted || (Mode::is_valid_name(name) && rows.iter().all(|(_, row)| is_plain_call(row)))
        });
        self.toolsets.extend(allowed.into_iter().map(|(name, rows)| Toolset::Custom { name, rows }));
        let chosen = keys.toolset.as_ref()?;
        let name = chosen.get_ref().0.to_lowercase();
        let custom = self.toolsets.iter().rfind(|toolset| toolset.name() == name).cloned();
        let cause = match custom.or_else(|| Toolset::shipped(&name)) {
            _ if refused.iter().any(|(own, _)| *own == name) => {
                format!(
                    "a project's toolset may name only look-up tools, with slots as their values{HOW_TO_TRUST}"
                )
            }
            Some(toolset) => {
                self.toolset = toolset;
                return None;
            }
            None => format!("no such toolset; use aowlcode or builtin, or add [toolsets.{name}]"),
        };
        Located::new(chosen, name).checked(|_| Some(cause))
    }
}

fn set_lock(rules: &mut Rules, keys: &Keys) {
    if keys.languages.is_some() {
        rules.layout.languages.clear();
    }
    rules.read_limit = keys.read_limit.unwrap_or(rules.read_limit);
    narrow_lock(rules, keys);
    rules.layout.not_code_folders.extend(keys.not_code_folders.texts().map(folder));
    rules.allow.extend(keys.allow.sources());
}

/// Takes only what makes the lock deny more.
fn narrow_lock(rules: &mut Rules, keys: &Keys) {
    let named = keys.languages.iter().flat_map(|list| &list.0).flat_map(|languages| &languages.0);
    for language in named {
        if !rules.layout.languages.contains(language) {
            rules.layout.languages.push(*language);
        }
    }
    rules.layout.source_folders.extend(keys.source_folders.texts().map(folder));
    rules.read_limit = keys.read_limit.map_or(rules.read_limit, |limit| limit.min(rules.read_limit));
}

fn folder(typed: &str) -> String {
    path::normalize(&path::slashed(typed))
}
