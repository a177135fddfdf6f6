//! opencode. It has no command hooks, so a module starts the binary.

use super::lookup::Habits;
use super::wiring::{Below, Wiring};
use super::{Moment, Notices, Profile, Tool, Wire};

pub const PROFILE: Profile = Profile {
    name: "opencode",
    title: "opencode",
    events: &[
        ("PreToolUse", Moment::BeforeTool),
        ("SessionStart", Moment::SessionStart),
        ("SubagentStart", Moment::SubagentStart),
        ("UserPromptSubmit", Moment::Prompt),
        ("PreCompact", Moment::Compaction),
        ("Stop", Moment::Stop),
    ],
    tools: &[
        ("bash", Tool::Shell),
        ("read", Tool::Read),
        ("grep", Tool::Grep),
        ("glob", Tool::Glob),
        ("write", Tool::Write),
        ("edit", Tool::Edit),
        ("apply_patch", Tool::Patch),
        ("task", Tool::Subagent),
        ("webfetch", Tool::Network),
        ("websearch", Tool::Network),
    ],
    harmless_tools: &[
        "question",
        "todowrite",
        "skill",
        "lsp",
        "plan_exit",
        "invalid",
        "list_mcp_resources",
        "list_mcp_resource_templates",
        "read_mcp_resource",
    ],
    // `<server>_<tool>`
    mcp_tool: |name| Some(name.split_once('_')?.1),
    window_call: Some("read(filePath={absolute}, offset={first}, limit={count})"),
    defers_tools: false,
    can_ask: false,
    can_allow: false,
    hides_typed_input: false,
    takes_context_before_tools: true,
    takes_context_at_clear: true,
    compaction_mark: None,
    notices: Notices::Key,
    session_variable: Some("AOWLCODE_OPENCODE_SESSION"),
    child_variables: &[super::rules::opencode::VARIABLE],
    read_rules: super::rules::opencode::gather,
    habits: Habits { lists_files: false, most_results: Some(100), ..Habits::USUAL },
    folder: ".config/opencode",
    folder_variable: None,
    parent_variable: Some("XDG_CONFIG_HOME"),
    user_settings: "plugins/aowlcode-mode.ts",
    project_settings: ".opencode/plugins/aowlcode-mode.ts",
    wiring: Wiring {
        module: Some(include_str!("../../hooks/opencode.ts")),
        server_lists: &[
            (Below::HostFolder, "opencode.json"),
            (Below::HostFolder, "opencode.jsonc"),
            (Below::Project, "opencode.json"),
            (Below::Project, "opencode.jsonc"),
        ],
        ..Wiring::USUAL
    },
    plans: None,
    encode: |_, reply| Wire::flat(reply),
};
