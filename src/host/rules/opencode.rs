//! opencode's rules. They come from many files and differ by agent, so the module passes on the list that
//! the client has resolved.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::{Gatherer, Pattern};
use crate::call::path::slashed;
use crate::environment::variable;

pub const VARIABLE: &str = "AOWLCODE_OPENCODE_RULES";

#[derive(Deserialize)]
struct Given {
    root: PathBuf,
    rules: Vec<GivenRule>,
}

#[derive(Deserialize)]
struct GivenRule {
    permission: String,
    pattern: String,
    action: String,
}

/// Patterns, each with whether it allows. The last one that matches decides.
struct Ordered(Vec<(Pattern, bool)>);

pub struct Ruleset {
    root: PathBuf,
    read: Ordered,
    bash: Ordered,
    outside: Ordered,
}

pub fn gather(gatherer: &mut Gatherer) -> Result<()> {
    let Some(text) = variable(VARIABLE) else { return Ok(()) };
    let Given { root, rules } = serde_json::from_str(&text).context("opencode did not give its rules")?;
    let wildcard = |pattern: &str| Pattern::new(&pattern.replace('\\', "/"), true);
    let about = |permission: &str| {
        let own = rules.iter().filter(|rule| wildcard(&rule.permission).matches(permission));
        Ordered(own.map(|rule| (wildcard(&rule.pattern), rule.action == "allow")).collect())
    };
    gatherer.rules.ordered = Some(Ruleset {
        root,
        read: about("read"),
        bash: about("bash"),
        outside: about("external_directory"),
    });
    Ok(())
}

impl Ordered {
    fn allows(&self, text: &str) -> bool {
        self.0.iter().rfind(|(pattern, _)| pattern.matches(text)).is_some_and(|(_, allows)| *allows)
    }
}

impl Ruleset {
    /// The client matches the path from its root, with `..` for one outside it.
    pub fn forbids_file(&self, file: &Path) -> bool {
        let file = slashed(&file.to_string_lossy()).into_owned();
        let file = Path::new(&file);
        let mut ways = self.root.ancestors().enumerate();
        let Some((height, rest)) =
            ways.find_map(|(height, top)| Some((height, file.strip_prefix(top).ok()?)))
        else {
            return true;
        };
        !self.read.allows(&("../".repeat(height) + &slashed(&rest.to_string_lossy())))
    }

    pub fn restricts_command(&self, command: &str) -> bool {
        !self.bash.allows(&command.replace('\\', "/"))
    }

    pub fn opens(&self, path: &Path, is_folder: bool) -> bool {
        let folder = if is_folder { path } else { path.parent().unwrap_or(path) };
        self.outside.allows(&slashed(&folder.join("*").to_string_lossy()))
    }
}
