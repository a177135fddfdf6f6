//! The settings that keep a host from running a hook that is wired.

use std::path::PathBuf;

use serde_json::Value;

use super::Finding;
use crate::host::Host;
use crate::host::wiring::Switch;
use crate::setup::entry::Found;
use crate::setup::{Machine, server};

/// `hooks` are this program's in the user's and the project's settings, each with its file.
pub fn examine(machine: &Machine, host: Host, hooks: &[(PathBuf, Found)]) -> Vec<Finding> {
    let wiring = &host.profile().wiring;
    let layers: Vec<_> = machine
        .files(host, wiring.layers)
        .map(|(below, path)| (below.is_managed(), server::read_loosely(&path), path))
        .collect();
    let is_managed_too = machine.managed_places(host).next().is_some();
    let mut findings = Vec::new();
    for &(pointer, switch) in wiring.switches {
        let mut set = layers
            .iter()
            .rev()
            .filter_map(|(is_managed, settings, path)| Some((*is_managed, settings.pointer(pointer)?, path)));
        let culprit = match switch {
            Switch::Is(off) => set.next().filter(|(_, value, _)| **value == off),
            Switch::ManagedOnly => {
                let is_on = |value: &Value| *value == true || has(value, "hooks");
                set.find(|(is_managed, ..)| *is_managed)
                    .filter(|(_, value, _)| is_on(value) && !hooks.is_empty() && !is_managed_too)
            }
            Switch::ManagedOnlyForPluginsToo => set
                .find(|(is_managed, ..)| *is_managed)
                .filter(|(_, value, _)| **value == true && !is_managed_too),
            Switch::ListsCommand => {
                set.find(|(_, list, _)| hooks.iter().any(|(_, hook)| has(list, hook.name())))
            }
            Switch::DisablesEntry => set.find(|(_, table, _)| {
                hooks
                    .iter()
                    .any(|(file, hook)| hook.state_in(table, file).is_some_and(|own| own["enabled"] == false))
            }),
        };
        findings.extend(culprit.map(|(is_managed, _, path)| {
            let (file, key) = (machine.show(path), pointer[1..].replace('/', "."));
            let (what, fix) = match switch {
                Switch::Is(_) => ("turns every hook off", format!("remove `{key}` there")),
                Switch::ManagedOnly | Switch::ManagedOnlyForPluginsToo => {
                    ("turns your own hooks off", format!("wire the hook there, or remove `{key}`"))
                }
                Switch::ListsCommand | Switch::DisablesEntry => {
                    ("turns this hook off", format!("enable it in /hooks, or take it out of `{key}` there"))
                }
            };
            let fix = if is_managed { format!("ask your administrator to {fix}") } else { fix };
            Finding::Fault { what: format!("{file} {what}"), fix }
        }));
    }
    findings
}

fn has(list: &Value, text: &str) -> bool {
    list.as_array().is_some_and(|list| list.iter().any(|own| own == text))
}
