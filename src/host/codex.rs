//! Codex CLI. It reads and searches through the shell, and runs a call that the hook asks about.

use super::lookup::Habits;
use super::wiring::{Below, Wiring};
use super::{Moment, Notices, Profile, Tool, Wire, claude};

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
    can_allow: false,
    hides_typed_input: true,
    takes_context_before_tools: true,
    takes_context_at_clear: true,
    compaction_mark: None,
    notices: Notices::Key,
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
    encode: |event, reply| Wire::nested(event, reply),
};
