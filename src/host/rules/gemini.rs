//! Gemini's rules: `.geminiignore` and its like, and the policies that deny or ask about a read.

use std::path::PathBuf;

use anyhow::Result;
use regex::Regex;
use serde_json::Value;

use super::{Gatherer, files_in, json, texts, toml, with_file};
use crate::environment::{expand_tilde, variable};

const READING_TOOLS: [&str; 4] = ["read_file", "read_many_files", "grep_search", "glob"];

pub fn gather(gatherer: &mut Gatherer) -> Result<()> {
    let system = gatherer.managed;
    let (project, home) = (gatherer.projects[0], gatherer.home);
    let mut folders = vec![system.to_owned(), project.join(".gemini")];
    folders.extend(gatherer.folder.clone());
    let mut settings_files: Vec<PathBuf> =
        folders.iter().map(|folder| folder.join("settings.json")).collect();
    settings_files.push(system.join("system-defaults.json"));
    settings_files.extend(variable("GEMINI_CLI_SYSTEM_SETTINGS_PATH").map(PathBuf::from));

    let mut ignore_files = vec![".geminiignore".to_owned()];
    let mut policies = gatherer.flags.rules(&["--policy", "--admin-policy"]);
    let mut opened = gatherer.flags.rules(&["--include-directories"]);
    for file in settings_files {
        with_file(&file, |text| {
            let settings = json(text)?;
            let owned = |pointer| {
                Ok::<Vec<_>, anyhow::Error>(
                    texts(&settings, pointer)?.into_iter().map(str::to_owned).collect(),
                )
            };
            ignore_files.extend(owned("/context/fileFiltering/customIgnoreFilePaths")?);
            policies.extend([owned("/policyPaths")?, owned("/adminPolicyPaths")?].concat());
            opened.extend(owned("/context/includeDirectories")?);
            Ok(())
        })?;
    }
    opened.iter().try_for_each(|folder| gatherer.open_path(project, folder))?;
    for folder in gatherer.projects.clone() {
        for name in &ignore_files {
            with_file(&folder.join(name), |text| gatherer.forbid(folder, &text.lines().collect::<Vec<_>>()))?;
        }
    }
    let named = policies.iter().map(|path| project.join(expand_tilde(path, home)));
    for place in folders.iter().map(|folder| folder.join("policies")).chain(named) {
        for file in if place.is_dir() { files_in(&place, "toml")? } else { vec![place] } {
            with_file(&file, |text| {
                toml(text)?["rule"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .try_for_each(|rule| add_rule(gatherer, rule))
            })?;
        }
    }
    Ok(())
}

fn add_rule(gatherer: &mut Gatherer, rule: &Value) -> Result<()> {
    if rule["decision"] == "allow" || rule.get("mcpName").is_some() {
        return Ok(());
    }
    let (tools, pattern) = (texts(rule, "/toolName")?, rule["argsPattern"].as_str());
    let covers = |tool: &str| tools.is_empty() || tools.contains(&"*") || tools.contains(&tool);
    let is_about_commands = rule.get("commandPrefix").or(rule.get("commandRegex")).is_some();
    if covers("run_shell_command") {
        texts(rule, "/commandPrefix")?
            .iter()
            .for_each(|prefix| gatherer.restrict_command(&format!("{prefix} *")));
        let of_arguments = pattern.map(|pattern| pattern.replace(r#""command":""#, ""));
        let regexes = rule["commandRegex"].as_str().into_iter().chain(of_arguments.as_deref());
        gatherer.rules.command_regexes.extend(regexes.map(|regex| Regex::new(regex).ok()));
    }
    let project = gatherer.projects[0];
    match pattern {
        _ if is_about_commands => {}
        Some(pattern) if READING_TOOLS.into_iter().any(covers) => {
            gatherer.rules.forbidden_arguments.push((project.to_owned(), Regex::new(pattern)?));
        }
        None if covers("read_file") => gatherer.forbid_path(project, "/")?,
        _ => {}
    }
    Ok(())
}
