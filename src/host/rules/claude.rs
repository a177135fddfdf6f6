//! Claude Code's rules: `permissions` and the sandbox's `denyRead`, in every layer of its settings.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::{Gatherer, files_in, json, split_rule, texts, with_file};

pub fn gather(gatherer: &mut Gatherer) -> Result<()> {
    let (managed, project) = (gatherer.managed, gatherer.projects[0]);
    // Each file, with the folder that a rule's leading `/` stands for in it.
    let mut files = vec![(managed.join("managed-settings.json"), project.to_owned())];
    files.extend(
        files_in(&managed.join("managed-settings.d"), "json")?.into_iter().map(|file| (file, project.into())),
    );
    if let Some(folder) = &gatherer.folder {
        files.push((folder.join("settings.json"), folder.clone()));
        files.push((folder.join("remote-settings.json"), project.into()));
    }
    for project in &gatherer.projects {
        let names = [".claude/settings.json", ".claude/settings.local.json"];
        files.extend(names.map(|name| (project.join(name), project.to_path_buf())));
    }
    for given in gatherer.flags.single_values("--settings") {
        if given.trim_start().starts_with('{') {
            add_settings(gatherer, &json(&given)?, project)?;
        } else {
            let file = project.join(given);
            files.extend([file.parent().unwrap_or(project), project].map(|base| (file.clone(), base.into())));
        }
    }
    for (file, base) in files {
        with_file(&file, |text| add_settings(gatherer, &json(text)?, &base))?;
    }
    let denied = gatherer.flags.rules(&["--disallowedTools", "--disallowed-tools"]);
    forbid(gatherer, denied.iter().map(String::as_str), project)?;
    gatherer.flags.values(&["--add-dir"]).iter().try_for_each(|folder| gatherer.open_path(project, folder))
}

fn add_settings(gatherer: &mut Gatherer, settings: &Value, base: &Path) -> Result<()> {
    let project = gatherer.projects[0];
    for list in ["/permissions/deny", "/permissions/ask"] {
        forbid(gatherer, texts(settings, list)?.into_iter(), base)?;
    }
    for path in texts(settings, "/sandbox/filesystem/denyRead")? {
        // A region that `allowRead` opens again for the project, such as the home folder, does not close it.
        let opens_project =
            |opened: &&str| matches!(opened.trim_end_matches('/'), "." | "./**") && base == project;
        let (folder, line) = gatherer.anchored(base, path);
        let holds_project = project.starts_with(folder.join(line.trim_start_matches('/')));
        if !(holds_project && texts(settings, "/sandbox/filesystem/allowRead")?.iter().any(opens_project)) {
            gatherer.forbid_path(base, path)?;
            gatherer.forbid_path(project, path)?;
        }
    }
    for folder in texts(settings, "/permissions/additionalDirectories")? {
        gatherer.open_path(project, folder)?;
    }
    for rule in texts(settings, "/permissions/allow")? {
        match split_rule(rule) {
            ("Read", None) => gatherer.rules.open_everything()?,
            ("Read", Some(pattern)) => {
                gatherer.open_path(project, &rooted(pattern, base).unwrap_or(pattern.into()))?
            }
            _ => {}
        }
    }
    Ok(())
}

fn forbid<'r>(gatherer: &mut Gatherer, rules: impl Iterator<Item = &'r str>, base: &Path) -> Result<()> {
    let mut lines = Vec::new();
    for (tool, argument) in rules.map(split_rule) {
        match (tool, argument) {
            ("Bash", Some(command)) => gatherer.restrict_command(command),
            ("Read" | "*", None) => gatherer.forbid_path(base, "/")?,
            ("Read" | "Grep" | "Glob", Some(pattern)) => match rooted(pattern, base) {
                Some(path) => gatherer.forbid_path(base, &path)?,
                // The client drops both ends, so `./secrets/**` holds at any depth.
                None => lines.push(pattern.trim_start_matches("./").trim_end_matches("/**")),
            },
            _ => {}
        }
    }
    gatherer.forbid_in_projects(&lines)
}

/// The path of a pattern that does not start from the current folder.
fn rooted(pattern: &str, base: &Path) -> Option<String> {
    match pattern.strip_prefix('/') {
        Some(absolute) if absolute.starts_with('/') => Some(absolute.to_owned()),
        Some(rest) => Some(base.join(rest).to_string_lossy().into_owned()),
        None => (pattern.starts_with('~') || pattern.starts_with("../")).then(|| pattern.to_owned()),
    }
}
