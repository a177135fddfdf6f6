//! Codex's rules: the paths that a permission profile or the managed requirements deny. A flag can
//! choose any profile, so the denials of all of them count.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::{Gatherer, texts, toml, with_file};

pub fn gather(gatherer: &mut Gatherer) -> Result<()> {
    let system = gatherer.managed;
    let mut files =
        ["requirements.toml", "managed_config.toml", "config.toml"].map(|name| system.join(name)).to_vec();
    files.extend(gatherer.folder.iter().map(|folder| folder.join("config.toml")));
    files.extend(gatherer.projects.iter().map(|project| project.join(".codex/config.toml")));
    files.iter().try_for_each(|file| with_file(file, |text| add_config(gatherer, &toml(text)?)))
}

fn add_config(gatherer: &mut Gatherer, config: &Value) -> Result<()> {
    let project = gatherer.projects[0];
    for path in texts(config, "/permissions/filesystem/deny_read")? {
        gatherer.forbid_path(project, path)?;
    }
    for folder in texts(config, "/sandbox_workspace_write/writable_roots")? {
        gatherer.open_path(project, folder)?;
    }
    for (_, profile) in entries(&config["permissions"]) {
        for (place, access) in entries(&profile["filesystem"]) {
            let is_workspace = matches!(place.as_str(), ":workspace_roots" | ":project_roots");
            let bases = match place.as_str() {
                _ if is_workspace => gatherer.projects.clone().into_iter().map(Path::to_owned).collect(),
                // The other special places lie outside the project, which is closed in any case.
                special if special.starts_with(':') => Vec::new(),
                path => vec![project.join(crate::environment::expand_tilde(path, gatherer.home))],
            };
            let below = entries(access).map(|(path, access)| (path.as_str(), access));
            for (path, _) in
                below.chain([(".", access)]).filter(|(_, access)| *access == "deny" || *access == "none")
            {
                bases
                    .iter()
                    .try_for_each(|base| gatherer.forbid_path(project, &base.join(path).to_string_lossy()))?;
            }
        }
    }
    Ok(())
}

fn entries(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}
