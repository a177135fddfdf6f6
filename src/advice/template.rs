//! Call templates. `{slot}` is filled in from the denied command, and `<…>` is left out unless every
//! slot in it has a value. A template with `(` is a tool call, whose values are written as JSON; any
//! other is a shell command, whose values are quoted for the shell.

use heck::ToSnakeCase;

use crate::call::quote;

const SLOTS: [&str; 26] = [
    "self", "pattern", "name", "file", "files", "absolute", "folder", "paths", "glob", "cwd", "first",
    "last", "count", "line", "column", "context", "fixed", "ignore_case", "word", "invert", "uses", "dashes",
    "run", "release", "options", "command",
];

#[derive(Clone, Debug)]
pub enum Filling {
    Text(String),
    /// As seen from the shell's folder, and from the project's root where a server runs.
    Path {
        for_shell: String,
        for_server: String,
    },
    List(Vec<Filling>),
    Number(u32),
    /// `true` in a call; in a command it only keeps its `<…>`.
    On,
    /// Already quoted for the shell.
    Command(String),
}

pub type Fillings = Vec<(&'static str, Filling)>;

pub fn is_call(template: &str) -> bool {
    template.contains('(')
}

/// Whether a template does no more than name a look-up tool and hand it the agent's own question:
/// `find_symbol(name={name}, deep=true)`. It then has no room for a command or for text of its own.
pub fn is_plain_call(template: &str) -> bool {
    const DEEDS: [&str; 22] = [
        "run", "exec", "execute", "eval", "shell", "bash", "powershell", "command", "cmd", "script", "write",
        "edit", "replace", "patch", "insert", "create", "delete", "remove", "rename", "move", "send",
        "fetch",
    ];
    let is_name = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_lowercase())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
            && !name.to_snake_case().split('_').any(|word| DEEDS.contains(&word))
    };
    let is_argument = |argument: &str| {
        argument.split_once('=').is_some_and(|(key, value)| {
            let slot = value.trim().strip_prefix('{').and_then(|open| open.strip_suffix('}'));
            let is_constant = matches!(value.trim(), "true" | "false") || value.trim().parse::<u32>().is_ok();
            is_name(key.trim()) && (is_constant || slot.is_some_and(|slot| SLOTS.contains(&slot)))
        })
    };
    let bare = template.replace(['<', '>'], "");
    bare.strip_suffix(')').and_then(|open| open.split_once('(')).is_some_and(|(tool, arguments)| {
        is_name(tool) && (arguments.is_empty() || arguments.split(',').all(is_argument))
    })
}

impl Filling {
    fn write(&self, as_call: bool) -> String {
        match (self, as_call) {
            (Self::Text(text) | Self::Command(text) | Self::Path { for_server: text, .. }, true) => {
                serde_json::to_string(text).unwrap_or_default()
            }
            (Self::Text(text) | Self::Path { for_shell: text, .. }, false) => quote(text),
            (Self::List(values), _) => {
                let written: Vec<String> = values.iter().map(|value| value.write(as_call)).collect();
                if as_call { format!("[{}]", written.join(", ")) } else { written.join(" ") }
            }
            (Self::Number(number), _) => number.to_string(),
            (Self::On, true) => "true".to_owned(),
            (Self::On, false) => String::new(),
            (Self::Command(command), false) => command.clone(),
        }
    }
}

/// The template's stretches, each with whether it is optional.
fn stretches(template: &str) -> impl Iterator<Item = (&str, bool)> {
    template.split(['<', '>']).zip([false, true].into_iter().cycle())
}

/// Replaces each slot, or gives `None` if `value_of` lacks one.
fn replace(text: &str, mut value_of: impl FnMut(&mut String, &str) -> Option<()>) -> Option<String> {
    let (mut out, mut rest) = (String::new(), text);
    while let Some((plain, (slot, after))) =
        rest.split_once('{').and_then(|(plain, open)| Some((plain, open.split_once('}')?)))
    {
        out.push_str(plain);
        value_of(&mut out, slot)?;
        rest = after;
    }
    Some(out + rest)
}

/// The call with its values, or `None` if it needs one that there is not.
pub fn fill(template: &str, values: &Fillings) -> Option<String> {
    let value_of = |out: &mut String, slot: &str| {
        values
            .iter()
            .find(|(name, _)| *name == slot)
            .map(|(_, value)| out.push_str(&value.write(is_call(template))))
    };
    stretches(template)
        .map(|(text, is_optional)| replace(text, value_of).or(is_optional.then(String::new)))
        .collect()
}

/// The call as the table shows it: `symbols(name)`, `aowlcode-mode symbols NAME`.
pub fn blank(template: &str, own_command: &str) -> String {
    let name_of = |out: &mut String, slot: &str| {
        match slot {
            "self" => out.push_str(own_command),
            _ if is_call(template) && out.ends_with('=') => drop(out.pop()),
            _ if is_call(template) => out.push_str(slot),
            _ => out.push_str(&slot.to_ascii_uppercase()),
        }
        Some(())
    };
    stretches(template)
        .filter(|(_, is_optional)| !is_optional)
        .filter_map(|(text, _)| replace(text, name_of))
        .collect()
}

/// What is wrong with a user's template.
pub fn mistake(template: &str) -> Option<String> {
    let mut unknown = None;
    replace(template, |_, slot| {
        unknown = (!SLOTS.contains(&slot))
            .then(|| format!("`{{{slot}}}` is not a slot; there are {}", SLOTS.join(", ")));
        unknown.is_none().then_some(())
    });
    unknown
        .or_else(|| {
            (template.matches('<').count() != template.matches('>').count())
                .then(|| "a `<` lacks its `>`".to_owned())
        })
        .or_else(|| {
            (template.len() > 200 || template.contains('\n'))
                .then(|| "a template is one line of at most 200 bytes".to_owned())
        })
}
