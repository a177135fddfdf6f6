//! GitHub Copilot CLI. It spells tools one way under PascalCase events and another under camelCase
//! ones; top-level reply keys work under both.

use super::lookup::Habits;
use super::wiring::{Approval, Below, TimeoutUnit, Wiring};
use super::{Moment, Notices, Profile, Tool, Wire};

pub const PROFILE: Profile = Profile {
    name: "copilot",
    title: "GitHub Copilot CLI",
    events: &[
        ("PreToolUse", Moment::BeforeTool),
        ("SessionStart", Moment::SessionStart),
        ("UserPromptSubmit", Moment::Prompt),
        ("Stop", Moment::Stop),
        ("SubagentStart", Moment::SubagentStart),
        ("PreCompact", Moment::Compaction),
    ],
    tools: &[
        ("bash", Tool::Shell),
        ("Bash", Tool::Shell),
        ("powershell", Tool::ForeignShell),
        ("write_bash", Tool::ForeignShell),
        ("view", Tool::Read),
        ("Read", Tool::Read),
        ("grep", Tool::Grep),
        ("rg", Tool::Grep),
        ("Grep", Tool::Grep),
        ("glob", Tool::Glob),
        ("Glob", Tool::Glob),
        ("create", Tool::Write),
        ("Write", Tool::Write),
        ("edit", Tool::Edit),
        ("Edit", Tool::Edit),
        ("apply_patch", Tool::Patch),
        ("task", Tool::Subagent),
        ("Agent", Tool::Subagent),
        ("web_fetch", Tool::Network),
        ("WebFetch", Tool::Network),
        ("web_search", Tool::Network),
        ("WebSearch", Tool::Network),
    ],
    // `<server>-<tool>`
    mcp_tool: |name| Some(name.rsplit_once('-')?.1),
    window_call: Some("view(path={absolute}, view_range=[{first}, {last}])"),
    defers_tools: false,
    can_ask: true,
    // It would also override the user's deny rules.
    can_allow: false,
    hides_typed_input: false,
    takes_context_before_tools: true,
    takes_context_at_clear: true,
    compaction_mark: None,
    notices: Notices::ProgressLine,
    session_variable: Some("COPILOT_AGENT_SESSION_ID"),
    child_variables: &["COPILOT_CLI", "COPILOT_AGENT_SESSION_ID"],
    read_rules: super::rules::copilot::gather,
    habits: Habits { numbers_lines: false, most_results: None, globs_from_cwd: true, ..Habits::USUAL },
    folder: ".copilot",
    folder_variable: Some("COPILOT_HOME"),
    home_variable: None,
    user_settings: "hooks/aowlcode-mode.json",
    project_settings: ".github/hooks/aowlcode-mode.json",
    wiring: Wiring {
        grouped: false,
        timeout: TimeoutUnit::NamedSeconds,
        empty_settings: "{\n  \"version\": 1\n}",
        off_switch: Some(("/disableAllHooks", true)),
        approval: Approval::TooCoarse,
        server_lists: &[(Below::HostFolder, "mcp-config.json"), (Below::Project, ".mcp.json")],
        ..Wiring::USUAL
    },
    plans: None,
    encode: |_, reply| Wire::flat(reply),
};
