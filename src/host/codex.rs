//! Codex CLI. It reads and searches through the shell, and runs a call that the hook asks about.

use super::lookup::Habits;
use super::wiring::{Below, Wiring};
use super::{Moment, Permission, Profile, Reply, Tool, Wire, claude};

pub const PROFILE: Profile = Profile {
    name: "codex",
    title: "Codex CLI",
    events: &[
        ("PreToolUse", Moment::BeforeTool),
        ("SessionStart", Moment::SessionStart),
        ("SubagentStart", Moment::SubagentStart),
        ("UserPromptSubmit", Moment::Prompt),
        ("Stop", Moment::Stop),
    ],
    // Hooks see every shell tool as `Bash`; transcripts keep the other names.
    tools: &[
        ("Bash", Tool::Shell),
        ("exec_command", Tool::Shell),
        ("shell_command", Tool::Shell),
        ("shell", Tool::Shell),
        ("apply_patch", Tool::Patch),
        ("web_search", Tool::Network),
    ],
    mcp_tool: claude::mcp_tool,
    window_call: None,
    defers_tools: false,
    can_ask: false,
    session_variable: Some("CODEX_SESSION_ID"),
    child_variables: &["CODEX_SESSION_ID"],
    read_rules: super::rules::codex::gather,
    habits: Habits::USUAL,
    folder: ".codex",
    folder_variable: Some("CODEX_HOME"),
    home_variable: None,
    user_settings: "hooks.json",
    project_settings: ".codex/hooks.json",
    wiring: Wiring {
        needs_trust: true,
        server_lists: &[(Below::HostFolder, "config.toml"), (Below::Project, ".codex/config.toml")],
        ..Wiring::USUAL
    },
    plans: None,
    encode,
};

fn encode<'a>(event: &'a str, reply: &'a Reply) -> Wire<'a> {
    match reply {
        // A pre-tool hook cannot approve a call in Codex.
        Reply::Permission(Permission::Allow, _) => Wire::default(),
        _ => Wire::nested(event, reply),
    }
}
