//! A JSON object read one level deep. Values stay unparsed until asked for, so a large or oddly
//! typed field that nobody needs costs little and spoils nothing.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

#[derive(Debug, Default)]
pub struct Object<'a>(Vec<(Lossy<'a>, &'a RawValue)>);

impl<'a> Object<'a> {
    pub fn parse(json: &'a str) -> Option<Self> {
        serde_json::from_str(json).ok()
    }

    /// The first of `keys` that is present and not null, as JSON.
    pub fn raw(&self, keys: &[&str]) -> Option<&'a str> {
        let value_of =
            |key: &&str| self.0.iter().rev().find(|(name, _)| name.0 == *key).map(|(_, value)| value.get());
        keys.iter().filter_map(value_of).find(|value| *value != "null")
    }

    pub fn text(&self, keys: &[&str]) -> Option<String> {
        string(self.raw(keys)?).map(Cow::into_owned)
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.raw(&[key]) == Some("true")
    }
}

/// The text of a JSON string. A lone surrogate escape becomes replacement characters.
pub fn string(json: &str) -> Option<Cow<'_, str>> {
    json.starts_with('"').then(|| serde_json::from_str::<Lossy>(json).ok())?.map(|text| text.0)
}

/// serde_json refuses a lone surrogate in a string, but accepts it in bytes.
#[derive(Debug)]
struct Lossy<'a>(Cow<'a, str>);

impl<'de> Deserialize<'de> for Lossy<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Bytes;
        impl<'de> Visitor<'de> for Bytes {
            type Value = Lossy<'de>;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("a string")
            }

            fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
                Ok(Lossy(String::from_utf8_lossy(bytes)))
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
                Ok(Lossy(String::from_utf8_lossy(bytes).into_owned().into()))
            }
        }
        deserializer.deserialize_bytes(Bytes)
    }
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entries;
        impl<'de> Visitor<'de> for Entries {
            type Value = Object<'de>;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let mut entries = Vec::with_capacity(16);
                while let Some(entry) = map.next_entry()? {
                    entries.push(entry);
                }
                Ok(Object(entries))
            }
        }
        deserializer.deserialize_map(Entries)
    }
}
