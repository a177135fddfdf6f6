//! Wires the hook into one host.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;

use super::editor::Editor;
use super::receipt::Record;
use super::settings::{self, Settings};
use super::{Scope, Target, approval, entry, on_path};
use crate::NAME;
use crate::host::wiring::Approval;

pub const TRUST_STEP: &str = "start it and trust the hooks when it asks, or in /hooks";

pub fn install(editor: &mut Editor, target: &Target, allow_tools: bool) -> Result<()> {
    let (machine, profile) = (editor.machine, target.profile());
    let wiring = &profile.wiring;
    let wanted = entry::wanted(target, &machine.executable)?;
    let prefixes = approval::prefixes(machine, target.scope);
    let adds_rules = allow_tools && matches!(wiring.approval, Approval::SettingsRule);

    let command = wanted.first().map(|entry| entry.handler().command_line()).unwrap_or_default();
    let events: Vec<_> = wanted.iter().map(|entry| entry.event).collect();
    let mut what = format!("runs {command}\non {}", events.join(", "));
    if adds_rules {
        what += &format!("\n{}", allowance());
    }
    let mut unreadable = None;
    editor.add(&target.settings, &what, |text, record| {
        let mut settings = Settings::new(text, record, &machine.executable);
        if settings.hooks()?.is_empty() {
            // An older record describes a file that has since been replaced.
            let created = settings.record.created && text.is_empty();
            *settings.record = Record { created, rules: Some(BTreeSet::new()), ..Record::default() };
        }
        settings.ensure_root(wiring.empty_settings)?;
        settings.set_hooks(&wanted)?;
        if adds_rules {
            settings.set_rules(&approval::settings_rules(&prefixes))?;
        }
        unreadable = settings::unreadable_part(&settings.text, profile);
        Ok(settings.text)
    })?;
    if let Some((name, text)) = wiring.slash_command {
        add_own_file(editor, &target.folder.join(name), "the /aowl-mode command", text)?;
    }
    if allow_tools {
        approve_elsewhere(editor, target, &prefixes)?;
    }

    let title = profile.title;
    if let Some(part) = unreadable {
        editor.note(format!(
            "{title} does not read a settings file with {part}; the hook runs once you fix that"
        ));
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
    if machine.wired_places(target.host).iter().any(|place| *place != target.settings) {
        editor.note(format!("the hook is wired elsewhere too, so it would run twice; see `{NAME} doctor`"));
    }
    Ok(())
}

fn allowance() -> String {
    format!(
        "allows {} unasked, within your read rules (--no-allow-tools opts out)",
        approval::READ_COMMANDS.join(", ")
    )
}

/// Approves the read commands in a host that keeps such rules outside its settings.
fn approve_elsewhere(editor: &mut Editor, target: &Target, prefixes: &[String]) -> Result<()> {
    let title = target.profile().title;
    match target.profile().wiring.approval {
        Approval::SettingsRule => {}
        Approval::PolicyFile(_) if target.scope == Scope::Project => {
            editor.note(format!("{title} reads no permission rules from a project, so none were added"));
        }
        Approval::PolicyFile(name) => {
            add_own_file(editor, &target.folder.join(name), &allowance(), &approval::policy(prefixes))?;
        }
        Approval::Unneeded => editor.note(format!("{title} needs no rule to run the read commands")),
        Approval::TooCoarse => {
            editor.note(format!(
                "{title} cannot allow the read commands without `compile`, so no rule was added"
            ));
        }
    }
    Ok(())
}

fn add_own_file(editor: &mut Editor, path: &Path, what: &str, text: &str) -> Result<()> {
    if !editor.owns(path, text) {
        editor.note(format!("kept your own {}", editor.machine.show(path)));
        return Ok(());
    }
    editor.add(path, what, |found, record| {
        record.whole_text = Some(text.to_owned());
        Ok(if found.lines().eq(text.lines()) { found } else { text }.to_owned())
    })
}
