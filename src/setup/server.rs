//! Looks through a host's registrations for a toolset's MCP server, and for plugins.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Machine, json_text};
use crate::NAME;
use crate::call::path::slashed;
use crate::host::{Flags, Host, plugins_at_launch};

pub const AOWLCODE: &str = "aowlcode";
/// The server's name inside aowlcode's plugin.
const AOWLCODE_ALIAS: &str = "nimlang";

/// The file in which `host` registers the server that `toolset` is named after.
pub fn registration(machine: &Machine, host: Host, toolset: &str) -> Option<PathBuf> {
    let lists = machine.files(host, host.profile().wiring.server_lists);
    let listed = lists.map(|(_, path)| path).find(|path| registers(&read_loosely(path), machine, toolset));
    listed.or_else(|| enabled_plugin(machine, host, toolset))
}

/// Whether the Claude Code session that has started this process has aowlcode's server.
pub fn is_in_session(machine: &Machine) -> bool {
    let (host, flags) = (Host::Claude, Flags::of_parents());
    let is_given = |given: &String| {
        let inline = serde_json::from_str(given).ok();
        registers(&inline.unwrap_or_else(|| read_loosely(&machine.project.join(given))), machine, AOWLCODE)
    };
    let folders = [machine.host_folder(host), machine.project.join(host.profile().folder)];
    // The client also reads the server lists of the folders above the project.
    let mut lists = machine.project.ancestors().map(|folder| read_loosely(&folder.join(".mcp.json")));
    registration(machine, host, AOWLCODE).is_some()
        || lists.any(|list| registers(&list, machine, AOWLCODE))
        || flags.values(&["--mcp-config"]).iter().any(is_given)
        || plugins_at_launch(&flags, &machine.project, &folders).iter().any(|(name, _)| name == AOWLCODE)
}

fn registers(file: &Value, machine: &Machine, toolset: &str) -> bool {
    let of_project =
        machine.project.ancestors().map(|folder| &file["projects"][&*slashed(&folder.to_string_lossy())]);
    let lists = [&file["mcpServers"], &file["mcp_servers"], &file["mcp"]];
    let lists = lists.into_iter().chain(of_project.map(|project| &project["mcpServers"]));
    lists.filter_map(Value::as_object).flatten().any(|(name, server)| serves(toolset, name, server))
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
