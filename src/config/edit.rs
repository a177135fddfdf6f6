//! Changes one top-level key of a config file, and keeps the rest as the user wrote it.

use std::path::Path;
use std::{fs, io};

use anyhow::Result;
use toml_edit::{DocumentMut, Item, Value};

use crate::store::atomic;

/// `None` removes the key.
pub fn set_key(file: &Path, key: &str, value: Option<Value>) -> Result<()> {
    let before = match fs::read_to_string(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
        other => other?,
    };
    let after = with_key(&before, key, value)?;
    if after != before {
        atomic::write(file, after.as_bytes())?;
    }
    Ok(())
}

/// toml_edit drops a byte-order mark, CRLF line ends, and the comments above a key that it removes.
pub fn with_key(text: &str, key: &str, value: Option<Value>) -> Result<String> {
    let body = text.trim_start_matches('\u{feff}');
    let mark = &text[..text.len() - body.len()];
    let parsed = toml_edit::Document::parse(body)?;
    let old = parsed.get_key_value(key).and_then(|(key, item)| key.span().zip(item.as_value()?.span()));
    let line_end = if body.contains("\r\n") { "\r\n" } else { "\n" };
    let (range, new) = match (old, value) {
        (Some((_, old)), Some(value)) => (old, value.to_string()),
        (Some((key, old)), None) => {
            let start = body[..key.start].rfind('\n').map_or(0, |newline| newline + 1);
            (
                start..body[old.end..].find('\n').map_or(body.len(), |newline| old.end + newline + 1),
                String::new(),
            )
        }
        // At the top, it cannot land inside a table.
        (None, Some(value)) => (
            0..0,
            DocumentMut::from(toml_edit::Table::from_iter([(key, Item::Value(value))]))
                .to_string()
                .replace('\n', line_end),
        ),
        (None, None) => (0..0, String::new()),
    };
    let edited = [&body[..range.start], &new, &body[range.end..]].concat();
    edited.parse::<DocumentMut>()?;
    Ok([mark, &edited].concat())
}

#[test]
fn setting_and_removing_a_key_gives_back_the_file() {
    let text = "\u{feff}# mine\r\nlanguages = [ 'nim' ] # here\r\n[modes.x]\r\nshell='none'";
    let set = with_key(text, "active_mode", Some("plan".into())).unwrap();
    assert!(set.starts_with("\u{feff}active_mode = \"plan\"\r\n# mine"));
    let changed = with_key(&set, "active_mode", Some("ask".into())).unwrap();
    assert_eq!(changed, set.replace("plan", "ask"));
    assert_eq!(with_key(&changed, "active_mode", None).unwrap(), text);
}
