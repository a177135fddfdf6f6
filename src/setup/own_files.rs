//! The files that are wholly this program's: modules, the slash command, and Gemini's policy.

use std::path::PathBuf;

use anyhow::Result;

use super::editor::Editor;
use super::{Machine, Scope, Target, approval, module};
use crate::NAME;
use crate::host::wiring::Approval;

pub struct OwnFile {
    pub path: PathBuf,
    pub text: String,
    pub what: String,
}

/// Those that make the hook and `/aowl-mode` work.
pub fn of(machine: &Machine, target: &Target) -> Vec<OwnFile> {
    let (profile, program) = (target.profile(), machine.program(target.scope));
    let module = profile.wiring.module.map(|part| OwnFile {
        path: target.settings.clone(),
        text: module::text(part, profile, program),
        what: format!("a module that runs {program} hook --host {}", profile.name),
    });
    let command = profile.wiring.slash_command.map(|(name, text)| OwnFile {
        path: target.folder.join(name),
        text: text.to_owned(),
        what: "the /aowl-mode command".to_owned(),
    });
    let plugin = profile.wiring.command_plugin.iter().filter(|_| target.scope == Scope::User);
    let plugin = plugin.map(|(name, text)| OwnFile {
        path: target.folder.join("skills").join(NAME).join(name),
        text: module::aimed(text, program),
        what: "shows the command's answers".to_owned(),
    });
    module.into_iter().chain(command).chain(plugin).collect()
}

/// The file that allows the read commands, for a host that keeps such rules outside its settings.
pub fn policy(machine: &Machine, target: &Target) -> Option<OwnFile> {
    let Approval::PolicyFile(name) = target.profile().wiring.approval else { return None };
    let text = approval::policy(&approval::prefixes(machine, target.scope));
    Some(OwnFile { path: target.folder.join(name), text, what: "the permission rules".to_owned() })
}

impl OwnFile {
    pub fn add(&self, editor: &mut Editor) -> Result<()> {
        if !self.is_ours(editor) {
            return Ok(());
        }
        editor.add(&self.path, &self.what, |found, record| {
            record.whole_text = Some(self.text.clone());
            Ok(if found.lines().eq(self.text.lines()) { found } else { &self.text }.to_owned())
        })
    }

    pub fn take(&self, editor: &mut Editor) -> Result<()> {
        if !self.is_ours(editor) {
            editor.disown(&self.path);
            return Ok(());
        }
        editor.take(&self.path, &self.what, |_, record| {
            record.created = true;
            Ok(String::new())
        })
    }

    fn is_ours(&self, editor: &mut Editor) -> bool {
        // Without a receipt, the path of a binary that has moved must not look like an edit.
        let program = module::program_in(&super::editor::read(&self.path).ok().flatten().unwrap_or_default());
        let as_before = program.map_or(self.text.clone(), |program| module::aimed(&self.text, &program));
        let is_ours = editor.owns(&self.path, &as_before);
        if !is_ours {
            editor.note(format!("kept your own {}", editor.machine.show(&self.path)));
        }
        is_ours
    }
}
