//! A host's settings file, with entries added and taken out so that nothing else moves.

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde_json::{Value, json};

use super::entry::{self, Found, Wanted};
use super::json_text::{self, Container};
use super::receipt::Record;
use super::{BYTE_ORDER_MARK, newline_of};
use crate::host::Profile;

const RULES: [&str; 2] = ["permissions", "allow"];

pub struct Settings<'a> {
    pub text: String,
    pub record: &'a mut Record,
    pub executable: &'a str,
}

/// The settings in `text`. A file with none reads as `null`.
pub fn parse(text: &str) -> Result<Value> {
    let value = json_text::parse(text).context("not valid JSON")?;
    ensure!(value.as_ref().is_none_or(Value::is_object), "not a JSON object");
    Ok(value.unwrap_or_default())
}

/// What in `text` makes the host ignore the file, although it is sound.
pub fn unreadable_part(text: &str, profile: &Profile) -> Option<&'static str> {
    if text.starts_with(BYTE_ORDER_MARK) && !profile.wiring.reads_byte_order_mark {
        return Some("a byte-order mark");
    }
    (!profile.wiring.reads_comments && json_text::has_comments(text)).then_some("comments")
}

impl<'a> Settings<'a> {
    pub fn new(text: &str, record: &'a mut Record, executable: &'a str) -> Self {
        Self { text: text.to_owned(), record, executable }
    }

    pub fn hooks(&self) -> Result<Vec<Found>> {
        Ok(entry::found(&parse(&self.text)?, self.executable))
    }

    /// Gives a file without settings its outermost object.
    pub fn ensure_root(&mut self, empty_settings: &str) -> Result<()> {
        if parse(&self.text)?.is_null() {
            // A last line that is a comment would swallow the brace.
            let gap = if self.text.contains("//") && !self.text.ends_with('\n') { "\n" } else { "" };
            let root = format!("{gap}{empty_settings}\n").replace('\n', newline_of(&self.text));
            self.text += &root;
            self.record.added_root = Some(root);
        }
        Ok(())
    }

    /// Takes back the outermost object, if nobody has put anything in it since.
    pub fn drop_added_root(&mut self) {
        let root = self.record.added_root.as_deref();
        if let Some(rest) = root.and_then(|root| self.text.trim_end().strip_suffix(root.trim_end())) {
            self.text.truncate(rest.len());
        }
    }

    /// Leaves exactly the `wanted` hooks of this program in the file.
    pub fn set_hooks(&mut self, wanted: &[Wanted]) -> Result<()> {
        // Adding comes first, so that a list that is only being updated keeps its place.
        for entry in wanted {
            if !self.hooks()?.iter().any(|found| entry.is(found)) {
                self.append(["hooks", entry.event], entry)?;
            }
        }
        loop {
            let mut hooks = self.hooks()?;
            for entry in wanted {
                hooks.iter().position(|found| entry.is(found)).map(|kept| hooks.remove(kept));
            }
            let Some(stale) = hooks.pop() else { return Ok(()) };
            self.remove(&stale.path.iter().map(String::as_str).collect::<Vec<_>>())?;
        }
    }

    /// A file that was wired on another machine has no record of its rules, so these count as `install`'s.
    pub fn claim_rules(&mut self, rules: &[String]) {
        self.record.rules.get_or_insert_with(|| rules.iter().cloned().collect());
    }

    /// Adds a key to the outermost object.
    pub fn insert(&mut self, key: &str, member: &impl Serialize) -> Result<()> {
        self.note_if_empty(&[])?;
        self.text = Container::at(&self.text, &[])?.with(Some(key), member)?;
        Ok(())
    }

    fn note_if_empty(&mut self, path: &[&str]) -> Result<()> {
        let container = Container::at(&self.text, path)?;
        if container.is_empty() {
            self.record.found_empty.insert(path.join("."), container.source().to_owned());
        }
        Ok(())
    }

    /// Leaves exactly the `wanted` permission rules, beside those that the user wrote.
    pub fn set_rules(&mut self, wanted: &[String]) -> Result<()> {
        let mut added = self.record.rules.take().unwrap_or_default();
        for rule in wanted {
            if self.rule_index(rule)?.is_none() {
                self.append(RULES, rule)?;
                added.insert(rule.clone());
            }
        }
        for stale in added.extract_if(.., |rule| !wanted.contains(rule)) {
            if let Some(index) = self.rule_index(&stale)? {
                self.remove(&[RULES[0], RULES[1], &index.to_string()])?;
            }
        }
        self.record.rules = Some(added);
        Ok(())
    }

    fn rule_index(&self, rule: &str) -> Result<Option<usize>> {
        let settings = parse(&self.text)?;
        Ok(settings[RULES[0]][RULES[1]]
            .as_array()
            .and_then(|rules| rules.iter().rposition(|own| own == rule)))
    }

    /// Adds `element` to the list at `path`, making the list and its parent if need be.
    fn append(&mut self, path: [&str; 2], element: &impl Serialize) -> Result<()> {
        let [section, list] = path;
        let settings = parse(&self.text)?;
        let depth = match settings.get(section).map(|own| (own, own.get(list))) {
            None => 0,
            Some((Value::Object(_), None)) => 1,
            Some((Value::Object(_), Some(Value::Array(_)))) => 2,
            Some((Value::Object(_), _)) => bail!("`{section}.{list}` is not a list"),
            Some(_) => bail!("`{section}` is not an object"),
        };
        self.note_if_empty(&path[..depth])?;
        for (level, empty) in [json!({}), json!([])].iter().enumerate().skip(depth) {
            self.text = Container::at(&self.text, &path[..level])?.with(Some(path[level]), empty)?;
        }
        self.text = Container::at(&self.text, &path)?.with(None, element)?;
        Ok(())
    }

    /// Removes the member at `path`, and each container that was made only to hold it.
    pub fn remove(&mut self, path: &[&str]) -> Result<()> {
        let Some((name, outer)) = path.split_last() else { return Ok(()) };
        self.text = Container::at(&self.text, outer)?.without(name)?;
        let parent = Container::at(&self.text, outer)?;
        if !parent.is_empty() {
            return Ok(());
        }
        let as_found = self.record.found_empty.get(&outer.join(".")).map(String::as_str);
        let unspaced = |text: &str| text.split_whitespace().collect::<String>();
        match as_found.or(outer.is_empty().then_some("{}")) {
            Some(source) if unspaced(source) == unspaced(parent.source()) => {
                self.text = parent.respelled(source)
            }
            None if !parent.has_comments() => self.remove(outer)?,
            _ => {}
        }
        Ok(())
    }
}
