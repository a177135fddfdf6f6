//! Where Claude Code looks for skills, agents and workflows.

use std::path::{Path, PathBuf};
use std::{env, fs};

use ignore::WalkBuilder;
use serde_json::Value;

use super::definition::{Definition, Kind, is_same_name};
use crate::call::Scene;
use crate::host::{Flags, Host};
use crate::store::read_text;

/// Past this many files in one walk, nothing is settled.
const MOST_ENTRIES: usize = 100_000;

pub struct Places<'a> {
    project: &'a Path,
    /// Each folder that holds `skills`, `agents` and the like, with what goes before their names.
    folders: Vec<(String, PathBuf)>,
    /// The JSON of agents that were given on the command line.
    given_agents: Vec<String>,
}

impl<'a> Places<'a> {
    pub fn around(scene: &'a Scene) -> Self {
        let (project, flags) = (Path::new(&scene.project), Flags::of_parents());
        let own = scene.home.as_deref().map(|home| Host::Claude.profile().folder_in(Path::new(home)));
        let mut folders: Vec<PathBuf> =
            [project, Path::new(&scene.cwd)].into_iter().flat_map(Path::ancestors).map(Into::into).collect();
        folders.push(Host::Claude.profile().wiring.managed_folder().into());
        folders.extend(flags.values(&["--add-dir"]).iter().map(|folder| project.join(folder)));
        let mut folders: Vec<_> =
            folders.iter().map(|folder| folder.join(".claude")).chain(own.clone()).collect();
        folders.sort();
        folders.dedup();

        let installed =
            own.map(|own| json_in(&own.join("plugins/installed_plugins.json"))).unwrap_or_default();
        let copies = installed["plugins"].as_object().into_iter().flat_map(|all| all.values());
        let copies = copies.filter_map(Value::as_array).flatten();
        let installed = copies.filter_map(|copy| named(copy["installPath"].as_str()?.into()));
        let plugins = plugins_at_launch(&flags, project, &folders).into_iter().chain(installed);
        let plugins: Vec<_> = plugins.map(|(name, folder)| (name + ":", folder)).collect();
        let folders = folders.into_iter().map(|folder| (String::new(), folder));
        Self {
            project,
            folders: folders.chain(plugins).collect(),
            given_agents: flags.single_values("--agents"),
        }
    }

    /// The files that `name` may stand for. `None` if one may have been missed.
    pub fn find(&self, kind: Kind, name: &str) -> Option<Vec<Definition>> {
        let (mut found, mut is_exact) = (Vec::new(), false);
        for (prefix, folder) in &self.folders {
            // A plugin's own name may be left out.
            let own = name.strip_prefix(prefix.as_str());
            if own.is_some() || !name.contains(':') {
                let files = defined_in(folder, kind, own.unwrap_or(name))?;
                is_exact |= own.is_some() && !files.is_empty();
                found.extend(files);
            }
        }
        if kind == Kind::Skill && !is_exact {
            found.extend(self.in_subfolders(name)?);
        }
        for given in self.given_agents.iter().filter(|_| kind == Kind::Agent) {
            let agents = serde_json::from_str::<Value>(given).ok()?;
            for (_, agent) in agents.as_object()?.iter().filter(|(own, _)| is_same_name(own, name)) {
                let lines = agent.as_object()?.iter().map(|(key, value)| format!("{key}: {value}\n"));
                found.push(Definition { text: format!("---\n{}---", lines.collect::<String>()) });
            }
        }
        Some(found)
    }

    /// A subfolder's skills come to be offered once the agent has read a file there.
    fn in_subfolders(&self, name: &str) -> Option<Vec<Definition>> {
        let mut found = Vec::new();
        for folder in entries(WalkBuilder::new(self.project).min_depth(Some(1)), true)? {
            let prefix = format!("{}:", folder.strip_prefix(self.project).ok()?.display()).replace('\\', "/");
            if folder.join(".claude").is_dir() {
                let name = name.strip_prefix(&prefix).unwrap_or(name);
                found.extend(defined_in(&folder.join(".claude"), Kind::Skill, name)?);
            }
        }
        Some(found)
    }
}

/// The name and folder of each plugin that Claude Code loads without its being installed. Those among the
/// skills are looked for in `folders`.
pub fn plugins_at_launch(flags: &Flags, project: &Path, folders: &[PathBuf]) -> Vec<(String, PathBuf)> {
    let mut plugins: Vec<_> =
        flags.single_values("--plugin-dir").iter().map(|own| project.join(own)).collect();
    plugins.extend(env::var_os("CLAUDE_CODE_PLUGIN_DIRS").iter().flat_map(env::split_paths));
    let among_skills =
        folders.iter().flat_map(|folder| fs::read_dir(folder.join("skills"))).flatten().flatten();
    plugins.into_iter().chain(among_skills.map(|entry| entry.path())).filter_map(named).collect()
}

fn named(plugin: PathBuf) -> Option<(String, PathBuf)> {
    Some((json_in(&plugin.join(".claude-plugin/plugin.json"))["name"].as_str()?.to_owned(), plugin))
}

fn defined_in(folder: &Path, kind: Kind, name: &str) -> Option<Vec<Definition>> {
    let (shelves, suffixes): (&[(&str, usize)], &[&str]) = match kind {
        Kind::Skill => (&[("skills", 2), ("commands", 8)], &["md"]),
        Kind::Agent => (&[("agents", 8)], &["md"]),
        Kind::Workflow => (&[("workflows", 8)], &["js", "mjs"]),
    };
    let mut found = Vec::new();
    for &(shelf, depth) in shelves.iter().filter(|(shelf, _)| folder.join(shelf).is_dir()) {
        let top = folder.join(shelf);
        let mut walk = WalkBuilder::new(&top);
        for file in entries(walk.standard_filters(false).follow_links(true).max_depth(Some(depth)), false)? {
            let has =
                |part: Option<&std::ffi::OsStr>, word| part.is_some_and(|own| own.eq_ignore_ascii_case(word));
            let is_skill = has(file.file_name(), "skill.md");
            if !suffixes.iter().any(|suffix| has(file.extension(), suffix))
                || (shelf == "skills" && !is_skill)
            {
                continue;
            }
            let place = if is_skill { file.parent()?.to_owned() } else { file.with_extension("") };
            let by_place = place.strip_prefix(&top).ok()?.to_string_lossy().replace(['/', '\\'], ":");
            let definition =
                Definition { text: String::from_utf8_lossy(&fs::read(&file).ok()?).into_owned() };
            if is_same_name(&by_place, name) || definition.is_named(name, kind) {
                found.push(definition);
            }
        }
    }
    Some(found)
}

/// The folders of a walk, or its plain files.
fn entries(walk: &WalkBuilder, wants_folders: bool) -> Option<Vec<PathBuf>> {
    let all: Vec<_> = walk.build().flatten().take(MOST_ENTRIES).collect();
    let is_wanted = |kind: fs::FileType| if wants_folders { kind.is_dir() } else { kind.is_file() };
    (all.len() < MOST_ENTRIES).then(|| {
        let wanted = all.into_iter().filter(|entry| entry.file_type().is_some_and(is_wanted));
        wanted.map(|entry| entry.into_path()).collect()
    })
}

fn json_in(file: &Path) -> Value {
    read_text(file).ok().flatten().and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}
