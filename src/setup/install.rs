//! Wires the hook into one host.

use std::collections::BTreeSet;

use anyhow::Result;

use super::editor::Editor;
use super::own_files::{self, OwnFile};
use super::receipt::Record;
use super::settings::{self, Settings};
use super::status_line::{self, Owner};
use super::{Scope, Target, approval, entry, on_path, server};
use crate::NAME;
use crate::host::wiring::Approval;

pub const TRUST_STEP: &str = "start it and trust the hooks when it asks, or in /hooks";

#[derive(Clone, Copy)]
pub struct Extras {
    /// Rules that let the agent run the read commands unasked.
    pub allows_tools: bool,
    pub status_line: bool,
}

pub fn install(editor: &mut Editor, target: &Target, extras: Extras) -> Result<()> {
    let (machine, profile) = (editor.machine, target.profile());
    let (title, wiring) = (profile.title, &profile.wiring);
    // Those who use the plugin come here only for what a plugin cannot set.
    let leaves_hooks_to_plugin = extras.status_line
        && server::enabled_plugin(machine, target.host, NAME).is_some()
        && !machine.is_wired(&target.settings);
    if wiring.module.is_none() {
        edit_settings(editor, target, extras, leaves_hooks_to_plugin)?;
    }
    for file in own_files::of(machine, target).iter().filter(|_| !leaves_hooks_to_plugin) {
        file.add(editor)?;
    }
    approve_elsewhere(editor, target, extras.allows_tools)?;

    if extras.status_line && !wiring.has_status_line {
        editor.note(format!("{title} gets no status line"));
    }
    if wiring.needs_trust {
        editor.note(format!("{title} skips untrusted hooks in silence: {TRUST_STEP}"));
    }
    if target.scope == Scope::Project {
        editor.note(format!("the hook runs for those who trust this folder and have {NAME} on their PATH"));
        if on_path(NAME).is_none() {
            editor.note(format!("{NAME} is not on your PATH; add its folder"));
        }
    }
    if leaves_hooks_to_plugin {
        editor.note("the plugin runs the hook, so it was not wired again".into());
    } else if machine.doubled_places(target.host).iter().any(|place| *place != target.settings) {
        editor.note(format!("the hook is wired elsewhere too, so it would run twice; see `{NAME} doctor`"));
    }
    Ok(())
}

fn edit_settings(editor: &mut Editor, target: &Target, extras: Extras, omits_hooks: bool) -> Result<()> {
    let (machine, profile) = (editor.machine, target.profile());
    let wiring = &profile.wiring;
    let wanted = if omits_hooks { Vec::new() } else { entry::wanted(target, machine.program(target.scope))? };
    let has_rules = matches!(wiring.approval, Approval::SettingsRule);
    let rules = approval::settings_rules(&approval::prefixes(machine, target.scope));
    let adds_line = extras.status_line && wiring.has_status_line;

    let events: Vec<_> = wanted.iter().map(|entry| entry.event).collect();
    let what = [
        wanted
            .first()
            .map(|entry| format!("runs {}\non {}", entry.handler().command_line(), events.join(", "))),
        (has_rules && extras.allows_tools).then(allowance),
        adds_line.then(|| "shows the modes in the status line, unless you have one".to_owned()),
    ];
    let mut notes = Vec::new();
    editor.add(
        &target.settings,
        &what.into_iter().flatten().collect::<Vec<_>>().join("\n"),
        |text, record| {
            let mut settings = Settings::new(text, record, &machine.executable);
            let line = settings.status_line_owner()?;
            if settings.hooks()?.is_empty() && line != Owner::Install {
                // An older record describes a file that has since been replaced.
                let created = settings.record.created && text.is_empty();
                *settings.record = Record { created, rules: Some(BTreeSet::new()), ..Record::default() };
            }
            settings.ensure_root(wiring.empty_settings)?;
            settings.set_hooks(&wanted)?;
            if has_rules {
                settings.claim_rules(&rules);
                settings.set_rules(if extras.allows_tools { &rules } else { &[] })?;
            }
            if adds_line || (line == Owner::Install && target.scope == Scope::User) {
                settings.set_status_line()?;
            }
            if adds_line && line == Owner::User {
                let command = status_line::command(&machine.executable);
                notes.push(format!("kept your status line; to show the modes, have it print `{command}`"));
            }
            notes.extend(settings::unreadable_part(&settings.text, profile).map(|part| {
                format!(
                    "{} does not read a settings file with {part}; the hook runs once you fix that",
                    profile.title
                )
            }));
            Ok(settings.text)
        },
    )?;
    notes.into_iter().for_each(|note| editor.note(note));
    Ok(())
}

fn allowance() -> String {
    format!(
        "allows {} unasked, within your read rules (--no-allow-tools opts out)",
        approval::READ_COMMANDS.join(", ")
    )
}

/// Approves the read commands in a host that keeps such rules outside its settings, or takes that back.
fn approve_elsewhere(editor: &mut Editor, target: &Target, allows_tools: bool) -> Result<()> {
    let (title, policy) = (target.profile().title, own_files::policy(editor.machine, target));
    match (target.profile().wiring.approval, policy) {
        (_, Some(policy)) if !allows_tools => policy.take(editor)?,
        _ if !allows_tools => {}
        (_, Some(_)) if target.scope == Scope::Project => {
            editor.note(format!("{title} reads no permission rules from a project, so none were added"));
        }
        (_, Some(policy)) => OwnFile { what: allowance(), ..policy }.add(editor)?,
        (Approval::Unneeded, _) => editor.note(format!("{title} needs no rule to run the read commands")),
        (Approval::TooCoarse, _) => {
            editor.note(format!(
                "{title} cannot allow the read commands without `compile`, so no rule was added"
            ));
        }
        _ => {}
    }
    Ok(())
}
