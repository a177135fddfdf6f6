//! A JSON object read one level deep. Values stay unparsed until asked for, so a large or oddly
//! typed field that nobody needs costs little and spoils nothing.

use std::borrow::Cow;
use std::fmt;

use bstr::ByteSlice;
use serde::de::{Deserialize, DeserializeSeed, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

#[derive(Debug, Default)]
pub struct Object<'a> {
    entries: Vec<(Cow<'a, str>, &'a RawValue)>,
    /// A payload's `tool_input`. It is read in the same pass, since it can be megabytes long.
    pub tool_input: Option<Box<Object<'a>>>,
}

impl<'a> Object<'a> {
    pub fn parse(json: &'a str) -> Option<Self> {
        Self::read(json, Pass::Flat)
    }

    /// The same, with `tool_input` opened if it is an object.
    pub fn parse_payload(json: &'a str) -> Option<Self> {
        Self::read(json, Pass::Payload).or_else(|| Self::parse(json))
    }

    fn read(json: &'a str, pass: Pass) -> Option<Self> {
        let mut deserializer = serde_json::Deserializer::from_str(json);
        let object = pass.deserialize(&mut deserializer).ok()?;
        deserializer.end().ok().map(|()| object)
    }

    /// The first of `keys` that is present and not null, as JSON.
    pub fn raw(&self, keys: &[&str]) -> Option<&'a str> {
        let value_of = |key: &&str| {
            self.entries.iter().rev().find(|(name, _)| name == key).map(|(_, value)| value.get())
        };
        keys.iter().filter_map(value_of).find(|value| *value != "null")
    }

    pub fn text(&self, keys: &[&str]) -> Option<String> {
        string(self.raw(keys)?).map(Cow::into_owned)
    }

    /// The keys whose values are not null.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().filter(|(_, value)| value.get() != "null").map(|(key, _)| &**key)
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.raw(&[key]) == Some("true")
    }
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Pass::Flat.deserialize(deserializer)
    }
}

/// The text of a JSON string. A lone surrogate escape becomes replacement characters.
pub fn string(json: &str) -> Option<Cow<'_, str>> {
    json.starts_with('"').then(|| Text.deserialize(&mut serde_json::Deserializer::from_str(json)).ok())?
}

/// serde_json refuses a lone surrogate in a string, but accepts it in bytes.
struct Text;

impl<'de> DeserializeSeed<'de> for Text {
    type Value = Cow<'de, str>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_bytes(self)
    }
}

impl<'de> Visitor<'de> for Text {
    type Value = Cow<'de, str>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a string")
    }

    fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
        Ok(bytes.to_str_lossy())
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        Ok(bytes.to_str_lossy().into_owned().into())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Payload,
    Flat,
}

impl<'de> DeserializeSeed<'de> for Pass {
    type Value = Object<'de>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for Pass {
    type Value = Object<'de>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut object = Object { entries: Vec::with_capacity(12), tool_input: None };
        while let Some(key) = map.next_key_seed(Text)? {
            if self == Self::Payload && key == "tool_input" {
                object.tool_input = Some(Box::new(map.next_value_seed(Self::Flat)?));
            } else {
                object.entries.push((key, map.next_value()?));
            }
        }
        Ok(object)
    }
}
