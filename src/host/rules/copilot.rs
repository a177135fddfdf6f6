//! Copilot's rules: `--deny-tool` on its command line, and its sandbox's denied paths.

use anyhow::Result;

use super::{Gatherer, json, split_rule, texts, with_file};

pub fn gather(gatherer: &mut Gatherer) -> Result<()> {
    let project = gatherer.projects[0];
    let mut files: Vec<_> = gatherer
        .folder
        .iter()
        .flat_map(|folder| ["settings.json", "config.json"].map(|name| folder.join(name)))
        .collect();
    files.extend(
        ["settings.json", "settings.local.json"].map(|name| project.join(".github/copilot").join(name)),
    );
    for file in files {
        with_file(&file, |text| {
            let settings = json(text)?;
            let denied = texts(&settings, "/sandbox/userPolicy/filesystem/deniedPaths")?;
            denied.into_iter().try_for_each(|path| gatherer.forbid_path(project, path))
        })?;
    }
    for rule in gatherer.flags.rules(&["--deny-tool"]) {
        match split_rule(&rule) {
            ("read", None) => gatherer.forbid_path(project, "/")?,
            ("read", Some(path)) if path.starts_with(['/', '~']) || path.starts_with("..") => {
                gatherer.forbid_path(project, path)?;
            }
            // A relative path holds at any depth.
            ("read", Some(path)) => {
                gatherer.forbid_path(project, &format!("/**/{}", path.trim_start_matches("./")))?
            }
            ("shell", Some(command)) => {
                gatherer.restrict_command(&format!("{} *", command.trim_end_matches(":*")))
            }
            _ => {}
        }
    }
    gatherer.flags.values(&["--add-dir"]).iter().try_for_each(|folder| gatherer.open_path(project, folder))
}
