//! One config file, read key by key, so that every mistake has a line and spoils only its own key.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::modes::Table;
use crate::advice::{Question, Toolset, template_mistake};
use crate::call::path;
use crate::language::Language;
use crate::policy::{Mode, Shell, Writes};

type Value<'a> = Spanned<DeValue<'a>>;
type Outcome<T> = Result<T, Located>;

/// A value or a mistake, and the byte at which it starts in the file.
#[derive(Clone, Debug)]
pub struct Located {
    pub at: usize,
    pub text: String,
}

impl Located {
    /// The mistake that `mistake_in` finds in this value.
    pub fn checked(&self, mistake_in: impl FnOnce(&str) -> Option<String>) -> Option<Self> {
        mistake_in(&self.text)
            .map(|mistake| Self { at: self.at, text: format!("`{}`: {mistake}", self.text) })
    }
}

#[derive(Default)]
pub struct Layer {
    pub toolset: Option<Located>,
    pub toolsets: Vec<Toolset>,
    pub languages: Option<Vec<Language>>,
    pub source_folders: Vec<String>,
    pub not_code_folders: Vec<String>,
    pub wrappers: Vec<Vec<String>>,
    pub read_limit: Option<u64>,
    pub allow: Vec<String>,
    pub read_only: Vec<String>,
    pub active_mode: Option<Located>,
    pub mode_path: Vec<String>,
    pub modes: Vec<Table>,
    pub verify: Option<String>,
    /// Each project's folder and its `verify`.
    pub projects: Vec<(String, String)>,
    /// What can only be checked later: patterns, and the modes that extend others.
    pub regexes: Vec<Located>,
    pub globs: Vec<Located>,
    pub extended: Vec<Located>,
    pub mistakes: Vec<Located>,
    is_users: bool,
}

impl Layer {
    pub fn read(text: &str, is_users: bool) -> Self {
        let (document, errors) = DeTable::parse_recoverable(text);
        let mut layer = Self { is_users, ..Self::default() };
        layer.each_key(document.get_ref(), Self::top_level);
        layer.mistakes.sort_by_key(|mistake| mistake.at);
        // After a syntax error, the later complaints are only its echoes.
        if let Some(error) = errors.first() {
            layer.modes.iter_mut().for_each(|mode| mode.may_lack_limit = true);
            layer.mistakes = vec![Located {
                at: error.span().map_or(0, |span| span.start),
                text: error.message().to_owned(),
            }];
        }
        layer
    }

    pub fn unreadable(cause: String) -> Self {
        Self { mistakes: vec![Located { at: 0, text: cause }], ..Self::default() }
    }

    fn each_key(&mut self, table: &DeTable, mut read: impl FnMut(&mut Self, &str, &Value) -> Outcome<()>) {
        for (key, value) in table {
            if let Err(mistake) = read(self, key.get_ref(), value) {
                self.mistakes
                    .push(Located { text: format!("`{}`: {}", key.get_ref(), mistake.text), ..mistake });
            }
        }
    }

    fn top_level(&mut self, key: &str, value: &Value) -> Outcome<()> {
        let folders =
            || Ok(strings(value)?.iter().map(|folder| path::normalize(&path::slashed(folder))).collect());
        match key {
            "toolset" => self.toolset = Some(at(value, &text(value)?.to_lowercase())),
            "languages" => self.languages = Some(languages(value)?),
            "source_folders" => self.source_folders = folders()?,
            "not_code_folders" => self.not_code_folders = folders()?,
            "wrappers" => {
                let words =
                    |wrapper: &String| wrapper.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
                self.wrappers = strings(value)?.iter().map(words).filter(|words| !words.is_empty()).collect();
            }
            "read_limit" => {
                let bytes = value
                    .get_ref()
                    .as_integer()
                    .and_then(|number| u64::from_str_radix(number.as_str(), number.radix()).ok());
                self.read_limit =
                    Some(bytes.ok_or_else(|| at(value, "expected a number of bytes, such as 15000"))?);
            }
            "allow" => self.allow = patterns(value, &mut self.regexes)?,
            "read_only" => self.read_only = patterns(value, &mut self.globs)?,
            "active_mode" => self.active_mode = Some(at(value, &Mode::canonical(text(value)?))),
            "mode_path" => self.mode_path = strings(value)?,
            "modes" => self.each_key(table(value)?, Self::mode),
            "toolsets" => self.each_key(table(value)?, Self::custom_toolset),
            "verify" => self.verify = Some(text(self.users_only(value)?)?.to_owned()),
            "projects" => self.each_key(table(self.users_only(value)?)?, Self::project),
            _ => {
                return Err(at(
                    value,
                    "not a key; there are toolset, toolsets, languages, source_folders, not_code_folders, \
                     wrappers, read_limit, allow, read_only, active_mode, mode_path, modes, verify and \
                     projects",
                ));
            }
        }
        Ok(())
    }

    /// A checkout must not be able to run commands or skip permission prompts.
    fn users_only<'v, 'a>(&self, value: &'v Value<'a>) -> Outcome<&'v Value<'a>> {
        if self.is_users { Ok(value) } else { Err(at(value, "only the user's config may set this")) }
    }

    fn project(&mut self, folder: &str, value: &Value) -> Outcome<()> {
        self.each_key(table(value)?, |layer, key, value| {
            if key != "verify" {
                return Err(at(value, "not a key of a project; there is verify"));
            }
            layer.projects.push((folder.to_owned(), text(value)?.to_owned()));
            Ok(())
        });
        Ok(())
    }

    fn custom_toolset(&mut self, name: &str, value: &Value) -> Outcome<()> {
        let mut rows = Vec::new();
        self.each_key(table(value)?, |_, key, value| {
            let keys = || Question::all().map(Question::key).collect::<Vec<_>>().join(", ");
            let question = Question::with_key(key)
                .ok_or_else(|| at(value, &format!("not a question; there are {}", keys())))?;
            let template = text(value)?;
            template_mistake(template).map_or(Ok(()), |mistake| Err(at(value, &mistake)))?;
            rows.push((question, template.to_owned()));
            Ok(())
        });
        self.toolsets.push(Toolset::Custom { name: name.to_lowercase(), rows });
        Ok(())
    }

    fn mode(&mut self, name: &str, value: &Value) -> Outcome<()> {
        let mut mode = Table { name: Mode::canonical(name), ..Table::default() };
        if !Mode::is_valid_name(&mode.name) {
            return Err(at(value, "a mode's name is up to 40 letters, digits, `-` and `_`"));
        }
        self.each_key(table(value)?, |layer, key, value| {
            let outcome = layer.mode_key(&mut mode, key, value);
            match key {
                _ if outcome.is_ok() => {}
                "extends"
                | "writes"
                | "shell"
                | "network"
                | "denied_tools"
                | "allowed_write_paths"
                | "allowed_bash_commands" => {
                    mode.has_unreadable_limit = true;
                }
                "auto_allow" | "read_only_tools" => {}
                _ => mode.may_lack_limit = true,
            }
            outcome
        });
        self.modes.push(mode);
        Ok(())
    }

    fn mode_key(&mut self, mode: &mut Table, key: &str, value: &Value) -> Outcome<()> {
        match key {
            "extends" => {
                mode.extends = Some(Mode::canonical(text(value)?));
                self.extended.push(at(value, &mode.name));
            }
            "writes" => mode.writes = Some(choice(value, &Writes::NAMES)?),
            "shell" => mode.shell = Some(choice(value, &Shell::NAMES)?),
            "network" => {
                mode.network =
                    Some(value.get_ref().as_bool().ok_or_else(|| at(value, "expected true or false"))?)
            }
            "denied_tools" => mode.denied_tools = Some(strings(value)?),
            "read_only_tools" => mode.read_only_tools = Some(strings(value)?),
            "allowed_write_paths" => mode.allowed_write_paths = Some(patterns(value, &mut self.globs)?),
            "allowed_bash_commands" => mode.allowed_bash_commands = Some(patterns(value, &mut self.regexes)?),
            "auto_allow" => mode.auto_allow = Some(strings(self.users_only(value)?)?),
            _ => {
                return Err(at(
                    value,
                    "not a key of a mode; there are extends, writes, shell, network, denied_tools, \
                     read_only_tools, allowed_write_paths, allowed_bash_commands and auto_allow",
                ));
            }
        }
        Ok(())
    }
}

fn at(value: &Value, text: &str) -> Located {
    Located { at: value.span().start, text: text.to_owned() }
}

fn table<'v, 'a>(value: &'v Value<'a>) -> Outcome<&'v DeTable<'a>> {
    value.get_ref().as_table().ok_or_else(|| at(value, "expected a table"))
}

fn exact_text<'v>(value: &'v Value) -> Outcome<&'v str> {
    value.get_ref().as_str().ok_or_else(|| at(value, "expected text in quotes"))
}

fn text<'v>(value: &'v Value) -> Outcome<&'v str> {
    exact_text(value).map(str::trim)
}

/// The items of a list. One value on its own is a list of one.
fn items<'v, 'a>(value: &'v Value<'a>) -> &'v [Value<'a>] {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |array| array)
}

fn strings(value: &Value) -> Outcome<Vec<String>> {
    items(value).iter().map(|item| text(item).map(str::to_owned)).collect()
}

/// Spaces matter in a pattern. Each is also noted in `unchecked`.
fn patterns(value: &Value, unchecked: &mut Vec<Located>) -> Outcome<Vec<String>> {
    let start = unchecked.len();
    for item in items(value) {
        unchecked.push(at(item, exact_text(item)?));
    }
    Ok(unchecked[start..].iter().map(|pattern| pattern.text.clone()).collect())
}

fn choice<T: Copy>(value: &Value, choices: &[(&str, T)]) -> Outcome<T> {
    let typed = value.get_ref().as_str().unwrap_or("").trim().replace('_', "-");
    let names = || choices.iter().map(|(name, _)| format!("\"{name}\"")).collect::<Vec<_>>().join(", ");
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&typed));
    found.map(|(_, choice)| *choice).ok_or_else(|| at(value, &format!("expected one of {}", names())))
}

fn languages(value: &Value) -> Outcome<Vec<Language>> {
    let mut languages = Vec::new();
    for item in items(value) {
        match (text(item)?, Language::named(text(item)?)) {
            (_, Some(Language::Nim)) => languages.extend([Language::Nim, Language::Nif]),
            (_, Some(language)) => languages.push(language),
            (all, None) if all.eq_ignore_ascii_case("all") => languages.extend(Language::ALL),
            (name, None) => {
                return Err(at(
                    item,
                    &format!(
                        "`{name}` is not a language; there are {} and all",
                        Language::ALL.map(Language::name).join(", ")
                    ),
                ));
            }
        }
    }
    Ok(languages)
}
