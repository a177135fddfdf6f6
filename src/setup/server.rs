//! Looks through a host's registrations for a toolset's MCP server, and for plugins.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Machine, json_text};
use crate::NAME;
use crate::host::Host;
use crate::host::wiring::Below;

pub const AOWLCODE: &str = "aowlcode";
/// The server's name inside aowlcode's plugin.
const AOWLCODE_ALIAS: &str = "nimlang";

/// The file in which `host` registers the server that `toolset` is named after.
pub fn registration(machine: &Machine, host: Host, toolset: &str) -> Option<PathBuf> {
    let path_of = |(below, name): &(Below, &str)| match below {
        Below::Home => machine.home.join(name),
        Below::HostFolder => machine.host_folder(host).join(name),
        Below::Project => machine.project.join(name),
    };
    let registers = |path: &PathBuf| {
        let file = read_loosely(path);
        let of_project = &file["projects"][&*machine.project.to_string_lossy()];
        let lists = [&file["mcpServers"], &file["mcp_servers"], &of_project["mcpServers"]];
        lists
            .into_iter()
            .filter_map(Value::as_object)
            .flatten()
            .any(|(name, server)| serves(toolset, name, server))
    };
    let mut lists = host.profile().wiring.server_lists.iter().map(path_of);
    lists.find(registers).or_else(|| enabled_plugin(machine, host, toolset))
}

fn serves(toolset: &str, name: &str, server: &Value) -> bool {
    let about = format!("{name} {} {}", server["command"], server["args"]).to_lowercase().replace(NAME, "");
    server["enabled"] != false
        && ((toolset, name) == (AOWLCODE, AOWLCODE_ALIAS) || about.contains(&toolset.to_lowercase()))
}

/// The file that enables the plugin called `name`, from any marketplace.
pub fn enabled_plugin(machine: &Machine, host: Host, name: &str) -> Option<PathBuf> {
    if !host.profile().wiring.has_plugins {
        return None;
    }
    let says = |path: PathBuf, key: &str| {
        let file = read_loosely(&path);
        let mut own =
            file[key].as_object()?.iter().filter(|(id, _)| id.split('@').next() == Some(name)).peekable();
        own.peek()?;
        Some(own.any(|(_, state)| *state != false).then_some(path))
    };
    // The most specific settings file that names the plugin decides.
    let decided =
        machine.settings_files(host).into_iter().rev().find_map(|(_, path)| says(path, "enabledPlugins"));
    decided.or_else(|| says(machine.host_folder(host).join("plugins/installed_plugins.json"), "plugins"))?
}

/// Another program's JSON or TOML file; `null` if it cannot be read.
pub fn read_loosely(path: &Path) -> Value {
    let text = fs::read_to_string(path).unwrap_or_default();
    let is_toml = path.extension().is_some_and(|suffix| suffix == "toml");
    let value = if is_toml { toml::from_str(&text).ok() } else { json_text::parse(&text).ok().flatten() };
    value.unwrap_or_default()
}
