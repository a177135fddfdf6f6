//! A host's tool and its input, as a [`Call`].

use super::Profile;
use super::json::Object;
use super::lookup::{self, Habits};
use crate::call::{self, Action, Call, Delegation};

/// The kinds of tool that matter to a policy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Shell,
    ForeignShell,
    Grep,
    Glob,
    Read,
    Write,
    Edit,
    Patch,
    Change,
    Schedule,
    /// Starts a subagent, whose calls pass the hook.
    Subagent,
    /// The same, but the subagent's file may ask for more.
    DefinedAgent,
    Skill,
    Workflow,
    Network,
    /// Harmless unless the text under this key has one of these words.
    HarmlessWithout(&'static str, &'static [&'static str]),
}

impl Tool {
    fn aliases(self) -> &'static [&'static str] {
        match self {
            Self::Shell => &["bash"],
            Self::Grep => &["grep"],
            Self::Glob => &["glob"],
            Self::Read => &["read"],
            Self::Write => &["write"],
            Self::Edit => &["edit"],
            Self::Patch => &["edit", "write"],
            _ => &[],
        }
    }
}

impl Profile {
    /// The call of the tool `name` with `input`: a JSON object, or the bare text of a patch.
    pub fn call(&self, name: String, input: &str) -> Call {
        self.call_with(name, &Object::parse(input).unwrap_or_default(), input)
    }

    pub(super) fn tool(&self, name: &str) -> Option<Tool> {
        self.tools.iter().find(|(own, _)| *own == name).map(|(_, tool)| *tool)
    }

    pub(super) fn call_with(&self, name: String, fields: &Object, input: &str) -> Call {
        let tool = self.tool(&name);
        let action = match tool {
            Some(tool) => action(tool, fields, input, &self.habits),
            None if self.harmless_tools.contains(&name.as_str()) => Action::Other,
            None => match (self.mcp_tool)(&name) {
                Some(own) => Action::Mcp { name: own.to_owned(), command: placed_command(fields) },
                None => Action::Unknown,
            },
        };
        Call { tool: name, aliases: tool.map_or(&[], Tool::aliases), action }
    }
}

fn action(tool: Tool, fields: &Object, input: &str, habits: &Habits) -> Action {
    const PATH_KEYS: [&str; 4] = ["file_path", "filePath", "path", "notebook_path"];
    match tool {
        Tool::Shell => match command(fields) {
            Some(command) => Action::Shell { command, folder: fields.text(&["dir_path", "workdir"]) },
            None if fields.raw(&["ws"]).is_some() => Action::Network,
            None => Action::ForeignShell { command: String::new() },
        },
        Tool::ForeignShell => Action::ForeignShell { command: command(fields).unwrap_or_default() },
        Tool::Grep => Action::Grep(Box::new(lookup::grep(fields, habits))),
        Tool::Glob => Action::Glob(lookup::glob(fields, habits)),
        Tool::Read => lookup::read(fields, fields.text(&PATH_KEYS).unwrap_or_default()),
        // Copilot calls a patch `Edit` too.
        Tool::Write | Tool::Edit | Tool::Patch => {
            let mut paths: Vec<String> =
                PATH_KEYS.into_iter().filter_map(|key| filled(fields, key)).collect();
            let patch = fields.text(&["command", "input", "patch", "patchText"]);
            paths.extend(call::patched_paths(patch.as_deref().unwrap_or(input)));
            // hoocode drops a leading `@`, and pi takes a URL. With no path, a write may be anywhere.
            let bare: Vec<String> =
                paths.iter().filter_map(|path| Some(path.strip_prefix('@')?.into())).collect();
            paths.extend(bare);
            let has_url = paths.iter().any(|path| path.starts_with("file:"));
            Action::Write { paths: if has_url { Vec::new() } else { paths } }
        }
        Tool::Change => Action::Change,
        Tool::Schedule if fields.is_true("durable") => Action::Change,
        Tool::Schedule => Action::Prompt { text: fields.text(&["prompt", "message"]).unwrap_or_default() },
        // An isolated subagent gets a new worktree and branch.
        Tool::Subagent | Tool::DefinedAgent if fields.raw(&["isolation"]).is_some() => Action::Change,
        Tool::Subagent => Action::Other,
        Tool::DefinedAgent => Action::Delegate(Delegation::Agent(filled(fields, "subagent_type"))),
        Tool::Skill => {
            filled(fields, "skill").map(Delegation::Skill).map_or(Action::Unknown, Action::Delegate)
        }
        Tool::Workflow => {
            let given = |key, kind: fn(String) -> Delegation| filled(fields, key).map(kind);
            let saved = given("name", Delegation::Workflow);
            let inline = match (given("script", Delegation::Script), saved) {
                (Some(_), Some(_)) => None,
                (script, saved) => script.or(saved),
            };
            given("scriptPath", Delegation::ScriptFile).or(inline).map_or(Action::Unknown, Action::Delegate)
        }
        Tool::Network => Action::Network,
        Tool::HarmlessWithout(key, words) => {
            let text = fields.text(&[key]).unwrap_or_default().to_lowercase();
            let mut own = text.split(|letter: char| !letter.is_alphabetic());
            if own.any(|word| words.contains(&word)) { Action::Unknown } else { Action::Other }
        }
    }
}

fn filled(fields: &Object, key: &str) -> Option<String> {
    fields.text(&[key]).filter(|text| !text.is_empty())
}

/// The command of a server's tool, with the move to any folder that it names.
fn placed_command(fields: &Object) -> Option<String> {
    let command = command(fields)?;
    Some(match ["cwd", "workdir"].into_iter().find_map(|key| filled(fields, key)) {
        Some(folder) => format!("cd -- {} || exit\n{command}", call::quote(&folder)),
        None => command,
    })
}

/// The command of a tool that takes one, as text or as a list of words, with any separate `args`.
fn command(fields: &Object) -> Option<String> {
    const KEYS: &[&str] = &["command", "cmd"];
    let joined =
        |keys: &[&str]| serde_json::from_str::<Vec<String>>(fields.raw(keys)?).ok().map(shell_words::join);
    let command = fields.text(KEYS).or_else(|| joined(KEYS))?;
    Some(match joined(&["args"]) {
        Some(arguments) => format!("{command} {arguments}"),
        None => command,
    })
}
