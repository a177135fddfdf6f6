//! Takes out of one host what `install` put in.

use anyhow::Result;

use super::editor::Editor;
use super::settings::Settings;
use super::{Target, approval};
use crate::host::Host;
use crate::host::wiring::Approval;

pub fn uninstall(editor: &mut Editor, target: &Target) -> Result<()> {
    let (machine, wiring) = (editor.machine, &target.profile().wiring);
    let prefixes = approval::prefixes(machine, target.scope);
    editor.take(&target.settings, "the hook", |text, record| {
        let mut settings = Settings::new(text, record, &machine.executable);
        if !settings.hooks()?.is_empty() {
            settings
                .record
                .rules
                .get_or_insert_with(|| approval::settings_rules(&prefixes).into_iter().collect());
        }
        settings.set_hooks(&[])?;
        settings.set_rules(&[])?;
        settings.drop_added_root();
        Ok(settings.text)
    })?;
    let policy = approval::policy(&prefixes);
    let slash_command = wiring.slash_command.map(|(name, text)| (name, text, "the /aowl-mode command"));
    let policy_file = match wiring.approval {
        Approval::PolicyFile(name) => Some((name, policy.as_str(), "the permission rules")),
        _ => None,
    };
    for (name, text, what) in slash_command.into_iter().chain(policy_file) {
        let path = target.folder.join(name);

        if editor.owns(&path, text) {
            editor.take(&path, what, |_, record| {
                record.created = true;
                Ok(String::new())
            })?;
        } else {
            editor.disown(&path);
            editor.note(format!("kept your own {}", machine.show(&path)));
        }
    }
    Ok(())
}

/// Whether some host still runs the hook once `removed` are gone, and so still needs the config.
pub fn is_still_used(editor: &Editor, removed: &[Target]) -> bool {
    let machine = editor.machine;
    let nearby = Host::ALL.into_iter().flat_map(|host| machine.wired_places(host));
    let in_other_projects = editor.installed_files().filter(|path| machine.is_wired(path)).cloned();
    nearby.chain(in_other_projects).any(|place| removed.iter().all(|target| target.settings != place))
}
