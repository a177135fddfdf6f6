//! A host's tool and its input, as a [`Call`].

use super::Profile;
use super::json::Object;
use super::lookup::{self, Habits};
use crate::call::{self, Action, Call};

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
    Subagent,
    Network,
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
            None => match (self.mcp_tool)(&name) {
                Some(own) => Action::Mcp { name: own.to_owned(), command: command(fields) },
                None => Action::Other,
            },
        };
        Call { tool: name, aliases: tool.map_or(&[], Tool::aliases), action }
    }
}

fn action(tool: Tool, fields: &Object, input: &str, habits: &Habits) -> Action {
    let path = || fields.text(&["file_path", "path", "notebook_path", "dir_path"]);
    match tool {
        Tool::Shell => match command(fields) {
            Some(command) => Action::Shell { command, folder: fields.text(&["dir_path", "workdir"]) },
            None if fields.raw(&["ws"]).is_some() => Action::Network,
            None => Action::ForeignShell { command: String::new() },
        },
        Tool::ForeignShell => Action::ForeignShell { command: command(fields).unwrap_or_default() },
        Tool::Grep => Action::Grep(Box::new(lookup::grep(fields, habits))),
        Tool::Glob => Action::Glob(lookup::glob(fields, habits)),
        Tool::Read => lookup::read(fields, path().unwrap_or_default()),
        Tool::Write | Tool::Edit => Action::Write { paths: path().into_iter().collect() },
        Tool::Patch => {
            let patch = fields.text(&["command", "input", "patch"]);
            Action::Write { paths: call::patched_paths(patch.as_deref().unwrap_or(input)) }
        }
        Tool::Change => Action::Change,
        Tool::Schedule if fields.is_true("durable") => Action::Change,
        Tool::Schedule => Action::Prompt { text: fields.text(&["prompt"]).unwrap_or_default() },
        // An isolated subagent gets a new worktree and branch.
        Tool::Subagent if fields.raw(&["isolation"]).is_some() => Action::Change,
        Tool::Subagent => Action::Other,
        Tool::Network => Action::Network,
    }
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
