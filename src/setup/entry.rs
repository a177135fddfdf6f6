//! The hook's entries in a settings file: the ones to write, and how to know one again.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use heck::ToSnakeCase;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Scope, Target};
use crate::NAME;
use crate::host::Host;
use crate::host::wiring::TimeoutUnit;

/// Gemini and Copilot deny every call when a hook fails, as it does once the binary is gone.
const NEVER_FAIL: &str = " 2>/dev/null || true";

/// Copilot also runs the hooks in a project's Claude Code settings, and would run ours beside its own.
const UNLESS_IN_COPILOT: &str = "test -n \"$COPILOT_PROJECT_DIR\" || ";

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Handler {
    r#type: String,
    #[serde(alias = "bash")]
    pub command: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub args: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    timeout: Option<serde_json::Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    timeout_sec: Option<serde_json::Number>,
}

impl Handler {
    /// The words of the command line, if it starts the hook and does nothing else.
    fn hook_words(&self, executable: &str) -> Option<Vec<String>> {
        let words = match &self.args {
            Some(args) => [&self.command].into_iter().chain(args).cloned().collect(),
            None => shell_words::split(
                self.command.trim_start_matches(UNLESS_IN_COPILOT).trim_end_matches(NEVER_FAIL),
            )
            .ok()?,
        };
        let [program, verb, options @ ..] = &words[..] else { return None };
        let file_name = Path::new(program).file_name()?.to_str()?;
        let is_this_program = program == executable || file_name.trim_end_matches(".exe") == NAME;
        let is_host_option = |word: &String| {
            word == "--host" || Host::named(word.strip_prefix("--host=").unwrap_or(word)).is_some()
        };
        (is_this_program && verb == "hook" && options.iter().all(is_host_option)).then_some(words)
    }

    /// The command line as one would type it.
    pub fn command_line(&self) -> String {
        match &self.args {
            Some(args) => shell_words::join([&self.command].into_iter().chain(args)),
            None => self.command.clone(),
        }
    }
}

#[derive(Serialize)]
struct Group {
    #[serde(skip_serializing_if = "Option::is_none")]
    matcher: Option<String>,
    hooks: [Handler; 1],
}

/// One event's hook, as `install` writes it.
pub struct Wanted {
    pub event: &'static str,
    group: Group,
    grouped: bool,
}

impl Wanted {
    pub fn handler(&self) -> &Handler {
        &self.group.hooks[0]
    }

    pub fn is(&self, found: &Found) -> bool {
        self.event == found.event
            && self.group.matcher == found.matcher
            && serde_json::to_value(self.handler()).is_ok_and(|own| own == found.source)
    }
}

/// The element of the event's list.
impl Serialize for Wanted {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.grouped { self.group.serialize(serializer) } else { self.handler().serialize(serializer) }
    }
}

/// The hook as the plugin starts it, from which every host's is derived.
pub fn plugin_handler() -> Handler {
    let args = Some(vec!["hook".into()]);
    Handler { r#type: "command".into(), command: NAME.into(), args, ..Handler::default() }
}

pub fn wanted(target: &Target, program: &str) -> Result<Vec<Wanted>> {
    let wiring = &target.profile().wiring;
    let mut entries = Vec::new();
    for (event, moment) in target.profile().wired_events() {
        let (mut handler, seconds) = (plugin_handler(), moment.seconds());
        aim(&mut handler, target, program)?;
        match wiring.timeout {
            TimeoutUnit::Seconds => handler.timeout = Some(seconds.into()),
            TimeoutUnit::Milliseconds => handler.timeout = Some((seconds * 1000).into()),
            TimeoutUnit::NamedSeconds => handler.timeout_sec = Some(seconds.into()),
        }
        let matcher = moment.matcher().filter(|_| wiring.grouped).map(str::to_owned);
        entries.push(Wanted { event, group: Group { matcher, hooks: [handler] }, grouped: wiring.grouped });
    }
    Ok(entries)
}

/// Points the plugin's handler at this binary, in the form that the target needs.
fn aim(handler: &mut Handler, target: &Target, program: &str) -> Result<()> {
    let profile = target.profile();
    // A project's file is also read by people without the binary, and by Copilot, which drops `args`.
    if profile.wiring.exec_form && target.scope == Scope::User {
        program.clone_into(&mut handler.command);
        return Ok(());
    }
    ensure!(
        cfg!(unix),
        "this hook needs a POSIX shell; on Windows, it cannot be installed for this agent or project"
    );
    // Gemini expands `$NAME` anywhere in its settings, even inside the shell's quotes.
    let program = crate::call::quote(program).replace('$', "$''");
    let arguments = handler.args.take().unwrap_or_default().join(" ");
    let condition = if target.host == Host::Claude { UNLESS_IN_COPILOT } else { "" };
    handler.command = format!("{condition}{program} {arguments} --host {}{NEVER_FAIL}", profile.name);
    Ok(())
}

/// A hook in a settings file that starts this program.
pub struct Found {
    pub event: String,
    pub matcher: Option<String>,
    pub handler: Handler,
    pub program: String,
    /// The path of what to remove with it: its whole group, unless that holds other hooks.
    pub path: Vec<String>,
    source: Value,
}

impl Found {
    /// What Gemini knows the hook by.
    pub fn name(&self) -> &str {
        self.source["name"].as_str().unwrap_or(&self.handler.command)
    }

    /// What Codex has recorded of the hook, which is in `file`, in its table of hooks.
    pub fn state_in<'a>(&self, table: &'a Value, file: &Path) -> Option<&'a Value> {
        let inner = self.path.get(4).map_or("0", String::as_str);
        let key = |file: PathBuf| {
            format!("{}:{}:{}:{inner}", file.display(), self.event.to_snake_case(), self.path[2])
        };
        [Some(file.to_owned()), file.canonicalize().ok()].into_iter().find_map(|file| table.get(key(file?)))
    }
}

/// This program's hooks in `settings`.
pub fn found(settings: &Value, executable: &str) -> Vec<Found> {
    let mut all = Vec::new();
    for (event, list) in settings["hooks"].as_object().into_iter().flatten() {
        for (index, element) in list.as_array().into_iter().flatten().enumerate() {
            let handlers = element["hooks"].as_array().map_or(std::slice::from_ref(element), Vec::as_slice);
            for (inner, source) in handlers.iter().enumerate() {
                let Ok(handler) = Handler::deserialize(source) else { continue };
                let Some(mut words) = handler.hook_words(executable) else { continue };
                let mut path = vec!["hooks".to_owned(), event.clone(), index.to_string()];
                if handlers.len() > 1 {
                    path.extend(["hooks".to_owned(), inner.to_string()]);
                }
                let matcher = element["matcher"].as_str().map(str::to_owned);
                let (event, program, source) = (event.clone(), words.swap_remove(0), source.clone());
                all.push(Found { event, matcher, handler, program, path, source });
            }
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_command_that_just_starts_the_hook_is_ours() {
        let is_ours = |command: &str| {
            Handler { command: command.into(), ..Handler::default() }.hook_words("/opt/renamed").is_some()
        };
        assert!(is_ours("aowlcode-mode hook"));
        assert!(is_ours("'/old place/aowlcode-mode' hook --host gemini 2>/dev/null || true"));
        assert!(is_ours("/opt/renamed hook --host=codex"));
        assert!(!is_ours("aowlcode-mode status --short"));
        assert!(!is_ours("aowlcode-mode hook | tee log"));
        assert!(!is_ours("/bin/aowlcode-mode-notify hook"));
        assert!(!is_ours("echo aowlcode-mode hook"));
    }
}
