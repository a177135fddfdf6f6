//! The status line that shows the lock and the work mode.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

use super::settings::Settings;
use crate::NAME;
use crate::call::{path, quote};

const KEY: &str = "statusLine";
const ARGUMENTS: [&str; 2] = ["status", "--short"];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    r#type: &'static str,
    command: String,
    /// In seconds. The host redraws the line after a model's turn, and `/aowl-mode` brings none.
    refresh_interval: u32,
}

#[derive(PartialEq)]
pub enum Owner {
    Nobody,
    Install,
    User,
}

pub fn command(executable: &str) -> String {
    format!("{} {}", quote(&path::slashed(executable)), ARGUMENTS.join(" "))
}

fn entry(command: String) -> Entry {
    Entry { r#type: "command", command, refresh_interval: 2 }
}

impl Settings<'_> {
    /// A line is `install`'s only in the very form that it writes.
    pub fn status_line_owner(&self) -> Result<Owner> {
        let settings = super::settings::parse(&self.text)?;
        let Some(line) = settings.get(KEY) else { return Ok(Owner::Nobody) };
        let own = line["command"].as_str().unwrap_or_default();
        let words = shell_words::split(own).unwrap_or_default();
        let starts_this = words.split_first().is_some_and(|(program, rest)| {
            rest == ARGUMENTS
                && (program == self.executable || Path::new(program).file_stem() == Some(NAME.as_ref()))
        });
        let is_ours =
            starts_this && serde_json::to_value(entry(own.to_owned())).is_ok_and(|own: Value| own == *line);
        Ok(if is_ours { Owner::Install } else { Owner::User })
    }

    /// Adds the line, or points it at this binary. One of the user's stays.
    pub fn set_status_line(&mut self) -> Result<()> {
        let wanted = command(self.executable);
        if super::settings::parse(&self.text)?[KEY]["command"] != wanted {
            self.drop_status_line()?;
        }
        if self.status_line_owner()? == Owner::Nobody {
            self.insert(KEY, &entry(wanted))?;
        }
        Ok(())
    }

    pub fn drop_status_line(&mut self) -> Result<()> {
        if self.status_line_owner()? == Owner::Install { self.remove(&[KEY]) } else { Ok(()) }
    }
}
