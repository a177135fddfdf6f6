//! The keys of a config file, as serde reads them.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use crate::advice::{Question, template_mistake};
use crate::language::Language;
use crate::policy::{Mode, Shell, Writes};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Keys {
    pub toolset: Option<Spanned<Trimmed>>,
    pub toolsets: BTreeMap<String, BTreeMap<QuestionKey, Template>>,
    pub languages: Option<List<Languages>>,
    pub source_folders: List<Trimmed>,
    pub not_code_folders: List<Trimmed>,
    pub wrappers: List<Trimmed>,
    pub read_limit: Option<u64>,
    pub allow: Patterns,
    pub read_only: Patterns,
    pub active_mode: Option<Spanned<Trimmed>>,
    pub mode_path: Option<Spanned<List<Trimmed>>>,
    #[serde(deserialize_with = "tables")]
    pub modes: BTreeMap<ModeName, ModeKeys>,
    pub verify: Option<Spanned<Trimmed>>,
    #[serde(deserialize_with = "tables")]
    pub projects: BTreeMap<Spanned<String>, ProjectKeys>,
}

/// Each key replaces the value that the mode had.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModeKeys {
    pub extends: Option<Spanned<Trimmed>>,
    #[serde(deserialize_with = "writes")]
    pub writes: Option<Writes>,
    #[serde(deserialize_with = "shell")]
    pub shell: Option<Shell>,
    pub network: Option<bool>,
    pub denied_tools: Option<List<Trimmed>>,
    pub read_only_tools: Option<List<Trimmed>>,
    pub allowed_write_paths: Option<Patterns>,
    pub allowed_bash_commands: Option<Patterns>,
    pub auto_allow: Option<Spanned<List<Trimmed>>>,
    #[serde(skip)]
    pub flaw: Flaw,
}

/// What a mistake may have cost a mode's table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    #[default]
    None,
    /// A key is misspelled, or may have been lost to a syntax error.
    MayLackLimit,
    /// A limit's value could not be read. It may have been the tightest.
    UnreadableLimit,
}

impl Flaw {
    /// For a key of a mode whose value is wrong. To lose one that only grants narrows the mode.
    pub fn of_value(key: &str) -> Self {
        if matches!(key, "auto_allow" | "read_only_tools") { Self::None } else { Self::UnreadableLimit }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProjectKeys {
    pub verify: Option<Spanned<Trimmed>>,
    pub trusted: bool,
}

/// A value or a mistake, and the byte at which it starts in the file.
#[derive(Clone, Debug, PartialEq)]
pub struct Located {
    pub at: usize,
    pub text: String,
}

impl Located {
    pub fn new<T>(place: &Spanned<T>, text: impl Into<String>) -> Self {
        Self { at: place.span().start, text: text.into() }
    }

    /// The mistake that `mistake_in` finds in this value.
    pub fn checked(&self, mistake_in: impl FnOnce(&str) -> Option<String>) -> Option<Self> {
        mistake_in(&self.text)
            .map(|mistake| Self { at: self.at, text: format!("`{}`: {mistake}", self.text) })
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "String")]
pub struct Trimmed(pub String);

impl From<String> for Trimmed {
    fn from(text: String) -> Self {
        Self(text.trim().to_owned())
    }
}

/// One value on its own is a list of one.
#[derive(Clone, Debug, PartialEq)]
pub struct List<T>(pub Vec<T>);

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl List<Trimmed> {
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|item| item.0.as_str())
    }
}

/// Reads one text as a `One`, and each item of a list as an `Item`.
struct OneOrMany<One, Item>(PhantomData<(One, Item)>);

enum Given<One, Item> {
    One(One),
    Many(Vec<Item>),
}

impl<'de, One: Deserialize<'de>, Item: Deserialize<'de>> Visitor<'de> for OneOrMany<One, Item> {
    type Value = Given<One, Item>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("text in quotes, or a list of it")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        One::deserialize(text.into_deserializer()).map(Given::One)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Given::Many)
    }
}

impl<'de, One: Deserialize<'de>, Item: Deserialize<'de>> Deserialize<'de> for Given<One, Item> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(OneOrMany(PhantomData))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(Self(match Given::<T, T>::deserialize(from)? {
            Given::One(one) => vec![one],
            Given::Many(items) => items,
        }))
    }
}

/// Regexes or globs. Spaces matter in them, and each keeps its place, since it is checked only later.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patterns(pub Vec<Located>);

impl Patterns {
    pub fn sources(&self) -> Vec<String> {
        self.0.iter().map(|pattern| pattern.text.clone()).collect()
    }
}

impl<'de> Deserialize<'de> for Patterns {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let given = Spanned::<Given<String, Spanned<String>>>::deserialize(from)?;
        Ok(Self(match given.get_ref() {
            Given::One(one) => vec![Located::new(&given, one)],
            Given::Many(items) => items.iter().map(|item| Located::new(item, item.get_ref())).collect(),
        }))
    }
}

/// As it was typed, so that `Plan` and `plan` stay two tables.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct ModeName(pub String);

impl TryFrom<String> for ModeName {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let is_valid = Mode::is_valid_name(&Mode::canonical(&name));
        is_valid.then_some(Self(name)).ok_or("a mode's name is up to 40 letters, digits, `-` and `_`")
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct QuestionKey(pub String);

impl TryFrom<String> for QuestionKey {
    type Error = String;

    fn try_from(key: String) -> Result<Self, String> {
        let keys = || Question::all().map(Question::key).collect::<Vec<_>>().join(", ");
        Question::with_key(&key)
            .map(|_| Self(key))
            .ok_or_else(|| format!("not a question; there are {}", keys()))
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Trimmed")]
pub struct Template(pub String);

impl TryFrom<Trimmed> for Template {
    type Error = String;

    fn try_from(Trimmed(template): Trimmed) -> Result<Self, String> {
        template_mistake(&template).map_or(Ok(Self(template)), Err)
    }
}

/// The languages that one name stands for.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Trimmed")]
pub struct Languages(pub Vec<Language>);

impl TryFrom<Trimmed> for Languages {
    type Error = String;

    fn try_from(Trimmed(name): Trimmed) -> Result<Self, String> {
        // First, as `install` writes it, and the hook then reads no table of names.
        if name.eq_ignore_ascii_case("all") {
            return Ok(Self(Language::ALL.into()));
        }
        match Language::named(&name) {
            Some(Language::Nim) => Ok(Self(vec![Language::Nim, Language::Nif])),
            Some(language) => Ok(Self(vec![language])),
            None => Err(format!(
                "`{name}` is not a language; there are {} and all",
                Language::ALL.map(Language::name).join(", ")
            )),
        }
    }
}

/// serde would also fill a struct from a list, and so take a list that has slipped under `[modes]` for a mode.
struct Table<T>(T);

impl<'de, T: Default + Deserialize<'de>> Deserialize<'de> for Table<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(Self(T::default()))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Table<T> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a table")
    }

    fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<Self, A::Error> {
        T::deserialize(MapAccessDeserializer::new(keys)).map(Self)
    }
}

fn tables<'de, D: Deserializer<'de>, Name: Ord + Deserialize<'de>, T: Default + Deserialize<'de>>(
    from: D,
) -> Result<BTreeMap<Name, T>, D::Error> {
    Ok(BTreeMap::<Name, Table<T>>::deserialize(from)?
        .into_iter()
        .map(|(name, table)| (name, table.0))
        .collect())
}

fn writes<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Writes>, D::Error> {
    choice(from, &Writes::NAMES)
}

fn shell<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Shell>, D::Error> {
    choice(from, &Shell::NAMES)
}

fn choice<'de, D: Deserializer<'de>, T: Copy>(from: D, choices: &[(&str, T)]) -> Result<Option<T>, D::Error> {
    let typed = String::deserialize(from).unwrap_or_default().trim().replace('_', "-");
    let names = || choices.iter().map(|(name, _)| format!("\"{name}\"")).collect::<Vec<_>>().join(", ");
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&typed));
    found
        .map(|(_, choice)| Some(*choice))
        .ok_or_else(|| Error::custom(format!("expected one of {}", names())))
}
