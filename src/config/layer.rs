//! One config file. Every mistake has a line, and spoils only its own key.

use std::ops::Range;
use std::path::Path;
use std::{fs, io};

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::keys::{Flaw, Keys, Languages, List, Located, ModeKeys, ModeName, Trimmed};
use super::{Owner, salvage};
use crate::language::Language;
use crate::store;

/// The file that `install` writes. Most calls read just this, and the parser is a twentieth of their time.
pub const INSTALLED: &str = "toolset = \"builtin\" # set by `aowlcode-mode install`\n\
                             languages = [\"all\"] # set by `aowlcode-mode install`\n";
/// Each mistake costs another reading.
const MOST_MISTAKES: usize = 20;
const LARGEST_PROJECT_FILE: usize = 64 * 1024;

#[derive(Clone, Debug, Default)]
pub struct Layer {
    pub text: String,
    pub keys: Keys,
    /// Each `active_mode`. Only a damaged file has several.
    pub starts: Vec<Located>,
    /// A file with any of these is damaged.
    pub mistakes: Vec<Located>,
}

impl Layer {
    /// `None` if there is no such file.
    pub fn of_file(path: &Path, owner: Owner) -> Option<Self> {
        let unreadable =
            |cause: String| Self { mistakes: vec![Located { at: 0, text: cause }], ..Self::default() };
        // Most projects have none, and this tells so with one system call.
        if owner == Owner::Project
            && fs::symlink_metadata(path).is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
        {
            return None;
        }
        Some(match store::read_bytes(path) {
            Ok(None) => unreadable(is_behind_dead_link(path).then(|| "a link to it leads nowhere".into())?),
            Ok(Some(bytes)) if owner == Owner::Project && bytes.len() > LARGEST_PROJECT_FILE => {
                unreadable("a project's config may be up to 64 KB".into())
            }
            Ok(Some(bytes)) => match String::from_utf8(bytes) {
                Ok(text) => Self::read(text, owner),
                Err(error) => {
                    let text = encoding_rs::UTF_8.decode(error.as_bytes()).0.into_owned();
                    let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
                    let mut layer = Self::read(text, owner);
                    layer.mistakes =
                        vec![Located { at, text: "the file is not UTF-8; save it as that".into() }];
                    layer
                }
            },
            Err(error) if error.kind() == io::ErrorKind::IsADirectory => unreadable("it is a folder".into()),
            Err(error) => unreadable(error.to_string()),
        })
    }

    pub fn read(text: String, owner: Owner) -> Self {
        let (keys, mistakes) = if text == INSTALLED { (installed(), Vec::new()) } else { decode(&text) };
        let starts = keys.active_mode.iter().map(|name| Located::new(name, &name.get_ref().0)).collect();
        let mut layer = Self { text, keys, starts, mistakes };
        if owner == Owner::Project {
            layer.refuse_users_keys();
        }
        if !layer.mistakes.is_empty() {
            layer.mistakes.sort_by_key(|mistake| mistake.at);
            salvage::stray_limits(&mut layer);
        }
        layer
    }

    /// A checkout must not be able to run commands, skip permission prompts or vouch for itself.
    fn refuse_users_keys(&mut self) {
        let Keys { verify, projects, modes, .. } = &self.keys;
        let allowances =
            modes.values().filter_map(|mode| Some(("auto_allow", mode.auto_allow.as_ref()?.span())));
        let keys = verify.iter().map(|command| ("verify", command.span()));
        let keys =
            keys.chain(projects.keys().take(1).map(|folder| ("projects", folder.span()))).chain(allowances);
        self.mistakes.extend(keys.map(|(key, span)| Located {
            at: span.start,
            text: format!("`{key}`: only the user's config may set this"),
        }));
    }

    /// The text as it may be stored: without `verify`'s commands.
    pub fn without_commands(&self) -> String {
        let of_projects = self.keys.projects.values().flat_map(|project| &project.verify);
        let mut spans: Vec<Range<usize>> =
            self.keys.verify.iter().chain(of_projects).map(Spanned::span).collect();
        spans.sort_by_key(|span| span.start);
        let (mut text, mut from) = (String::new(), 0);
        for span in spans {
            text.extend([&self.text[from..span.start], "\"\""]);
            from = span.end;
        }
        text + &self.text[from..]
    }

    pub fn regexes(&self) -> impl Iterator<Item = &Located> {
        let of_modes = self.keys.modes.values().flat_map(|mode| &mode.allowed_bash_commands);
        of_modes.chain([&self.keys.allow]).flat_map(|patterns| &patterns.0)
    }

    pub fn globs(&self) -> impl Iterator<Item = &Located> {
        let of_modes = self.keys.modes.values().flat_map(|mode| &mode.allowed_write_paths);
        of_modes.chain([&self.keys.read_only]).flat_map(|patterns| &patterns.0)
    }
}

/// Whether a file that cannot be found is, or is in, a link to something that has gone.
fn is_behind_dead_link(file: &Path) -> bool {
    let Some((folder, Ok(facts))) = file.parent().map(|folder| (folder, folder.symlink_metadata())) else {
        return false;
    };
    file.is_symlink() || (facts.is_symlink() && !folder.exists())
}

fn installed() -> Keys {
    let name = INSTALLED.find('"').unwrap_or(0);
    Keys {
        toolset: Some(Spanned::new(name..name + "\"builtin\"".len(), Trimmed("builtin".into()))),
        languages: Some(List(vec![Languages(Language::ALL.into())])),
        ..Keys::default()
    }
}

/// serde stops at the first mistake, so the key that has it is taken out and the rest is read again.
fn decode(text: &str) -> (Keys, Vec<Located>) {
    if let Ok(keys) = toml::from_str(text) {
        return (keys, Vec::new());
    }
    let (mut document, syntax_errors) = DeTable::parse_recoverable(text);
    let (mut keys, mut mistakes, mut flaws) = (Keys::default(), Vec::new(), Vec::new());
    while mistakes.len() < MOST_MISTAKES {
        let error = match Keys::deserialize(Deserializer::from(document.clone())) {
            Ok(rest) => {
                keys = rest;
                break;
            }
            Err(error) => error,
        };
        let at = error.span().map_or(0, |span| span.start);
        let path = take_out(document.get_mut(), &|key, _| key.start == at)
            .or_else(|| take_out(document.get_mut(), &|_, value| value.start == at || value.contains(&at)))
            .unwrap_or_default();
        let unknown =
            error.message().strip_prefix("unknown field").and_then(|rest| rest.rsplit_once("`, expected"));
        if let [key, mode, table] = &path[..]
            && table == "modes"
        {
            flaws.push((ModeName(mode.clone()), unknown.map_or(Flaw::of_value(key), |_| Flaw::MayLackLimit)));
        }
        let cause = unknown.map_or_else(|| plainly(error.message()), |(_, known)| not_a_key(&path, known));
        mistakes
            .push(Located { at, text: format!("`{}`: {cause}", path.first().map_or("", String::as_str)) });
    }
    for (name, flaw) in flaws {
        let mode: &mut ModeKeys = keys.modes.entry(name).or_default();
        mode.flaw = mode.flaw.max(flaw);
    }
    // After a syntax error, the later complaints are only its echoes.
    if let Some(error) = syntax_errors.first() {
        keys.modes.values_mut().for_each(|mode| mode.flaw = mode.flaw.max(Flaw::MayLackLimit));
        mistakes = vec![match text.find('\0') {
            Some(at) => {
                Located { at, text: "the file has NUL bytes; restore it, or save it as UTF-8".into() }
            }
            None => Located { at: error.span().map_or(0, |span| span.start), text: error.message().into() },
        }];
    }
    (keys, mistakes)
}

/// Removes the innermost entry whose key and value are where `is_it` wants them. Gives its key, then those
/// of the tables around it.
fn take_out(table: &mut DeTable, is_it: &dyn Fn(Range<usize>, Range<usize>) -> bool) -> Option<Vec<String>> {
    for (key, value) in table.iter_mut() {
        if let DeValue::Table(inner) = value.get_mut()
            && let Some(mut path) = take_out(inner, is_it)
        {
            path.push(key.get_ref().to_string());
            return Some(path);
        }
    }
    let key = table.iter().find(|(key, value)| is_it(key.span(), value.span()))?.0.clone();
    table.remove(&key);
    Some(vec![key.get_ref().to_string()])
}

/// serde names Rust's types.
fn plainly(message: &str) -> String {
    let expected = message.rsplit_once(", expected ").filter(|_| message.starts_with("invalid "));
    match expected.map(|(_, expected)| expected) {
        None => message.to_owned(),
        Some("a string") => "expected text in quotes".into(),
        Some("a map") => "expected a table".into(),
        Some("a boolean") => "expected true or false".into(),
        Some("u64") => "expected a number of bytes, such as 15000".into(),
        Some(other) => format!("expected {other}"),
    }
}

/// `known` is serde's list of the keys that may stand there.
fn not_a_key(path: &[String], known: &str) -> String {
    let key = path.first().map_or("", String::as_str);
    let known: Vec<&str> = known.split('`').skip(1).step_by(2).collect();
    let is_top_level = || {
        let alone = toml::from_str::<Keys>(&format!("{key} = 0"));
        !key.contains(['\n', '#', '='])
            && alone.err().is_none_or(|error| error.message().starts_with("invalid "))
    };
    let hint = match known.iter().find(|own| salvage::resembles(key, own)) {
        Some(own) => format!(" (did you mean `{own}`?)"),
        None if path.len() > 1 && is_top_level() => " here (move it above the first [table])".to_owned(),
        None => String::new(),
    };
    format!("not a key{hint}; there are {}", known.join(", "))
}

#[test]
fn the_installed_file_means_what_the_parser_makes_of_it() {
    assert_eq!(decode(INSTALLED), (installed(), Vec::new()));
}
