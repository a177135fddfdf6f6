//! Points denials at the built-in commands on a machine without aowlcode's server.

use std::path::Path;

use anyhow::{Context, Result};
use toml_edit::{Array, DocumentMut, Item, Value};

use super::editor::{self, Editor};
use super::{Machine, server};
use crate::config::edit::with_key;
use crate::host::Host;

pub const BUILTIN: &str = "builtin";

/// Marks the lines that `uninstall` may take back.
const MARK: &str = " # set by `aowlcode-mode install`";

/// The keys that are set, in the order in which they are put at the top of the file.
fn keys() -> [(&'static str, Value); 2] {
    [("languages", all_languages()), ("toolset", Value::from(BUILTIN))]
        .map(|(key, value)| (key, value.decorated(" ", MARK)))
}

fn all_languages() -> Value {
    Array::from_iter(["all"]).into()
}

/// Version 0.1.0 wrote out the languages that it knew, where it meant all of them.
fn updated(text: &str) -> String {
    let listed = r#"["nim", "rust", "python", "go", "javascript", "typescript", "c"]"#;
    text.replace(&format!("languages = {listed}{MARK}"), &format!("languages = {}{MARK}", all_languages()))
}

/// Whether the Claude Code session that is starting in `project` is to get what [`choose`] would write.
pub fn suits_builtin(project: &Path) -> bool {
    let suits = |machine: Machine| {
        server::read_loosely(&machine.config).get("toolset").is_none_or(|chosen| chosen == BUILTIN)
            && !server::is_in_session(&machine)
    };
    Machine::around(Some(project)).is_ok_and(suits)
}

pub fn choose(editor: &mut Editor) -> Result<()> {
    let machine = editor.machine;
    let config = machine.show(&machine.config);
    let untouched = || format!("left {config} untouched");
    let text = editor::read(&machine.config).with_context(untouched)?.unwrap_or_default();
    let document: DocumentMut = text.parse().with_context(untouched)?;
    if updated(&text) != text {
        editor.add(&machine.config, "all languages, in place of a list", |text, _| Ok(updated(text)))?;
    }
    let chosen = document.get("toolset").and_then(Item::as_str);
    if let Some(path) =
        Host::ALL.into_iter().find_map(|host| server::registration(machine, host, server::AOWLCODE))
    {
        editor.note(format!("found an aowlcode server in {}", machine.show(&path)));
        if chosen == Some(BUILTIN) {
            editor.note(format!(
                "for denials that name its tools, remove `toolset` and `languages` from {config}"
            ));
        }
    } else if let Some(name) = chosen.filter(|name| *name != BUILTIN) {
        editor.note(format!("found no aowlcode server; kept toolset = {name:?} in {config}"));
    } else {
        let mut missing = keys().into_iter().filter(|(key, _)| !document.contains_key(key));
        let languages = if document.contains_key("languages") { "" } else { " and all languages" };
        let what = format!("toolset = \"{BUILTIN}\"{languages}, as no aowlcode server was found");
        editor.add(&machine.config, &what, |text, _| {
            missing.try_fold(text.to_owned(), |text, (key, value)| with_key(&text, key, Some(value)))
        })?;
    }
    Ok(())
}

/// Takes back the lines that [`choose`] wrote, unless the user has changed them.
pub fn forget(editor: &mut Editor) -> Result<()> {
    let machine = editor.machine;
    editor.take(&machine.config, "the toolset that `install` chose", |text, _| {
        let text = updated(text);
        let mut ours = keys().into_iter().filter(|(key, value)| text.contains(&format!("{key} ={value}")));
        ours.try_fold(text.clone(), |text, (key, _)| with_key(&text, key, None))
    })
}
