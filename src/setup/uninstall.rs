//! Takes out of one host what `install` put in.

use anyhow::Result;

use super::editor::Editor;
use super::settings::Settings;
use super::{Target, approval, own_files};
use crate::host::Host;

pub fn uninstall(editor: &mut Editor, target: &Target) -> Result<()> {
    let machine = editor.machine;
    if target.profile().wiring.module.is_none() {
        editor.take(&target.settings, "the hook", |text, record| {
            let mut settings = Settings::new(text, record, &machine.executable);
            if !settings.hooks()?.is_empty() {
                settings.claim_rules(&approval::settings_rules(&approval::prefixes(machine, target.scope)));
            }
            settings.drop_status_line()?;
            settings.set_hooks(&[])?;
            settings.set_rules(&[])?;
            settings.drop_added_root();
            Ok(settings.text)
        })?;
    }
    let mut files = own_files::of(machine, target).into_iter().chain(own_files::policy(machine, target));
    files.try_for_each(|file| file.take(editor))
}

/// Whether some host still runs the hook once `removed` are gone, and so still needs the config.
pub fn is_still_used(editor: &Editor, removed: &[Target]) -> bool {
    let machine = editor.machine;
    let nearby = Host::ALL.into_iter().flat_map(|host| machine.wired_places(host));
    let in_other_projects = editor.installed_files().filter(|path| machine.is_wired(path)).cloned();
    nearby.chain(in_other_projects).any(|place| removed.iter().all(|target| target.settings != place))
}
