//! pi, and hoocode, which stems from it. One module starts the binary in both. Neither has read rules.

use super::lookup::Habits;
use super::wiring::{Below, Wiring};
use super::{Moment, Notices, Profile, Tool, Wire, claude, gemini};

pub const PROFILE: Profile = Profile {
    name: "pi",
    title: "pi",
    events: &[
        ("PreToolUse", Moment::BeforeTool),
        ("SessionStart", Moment::SessionStart),
        ("SessionEnd", Moment::SessionEnd),
        ("SubagentStart", Moment::SubagentStart),
        ("UserPromptSubmit", Moment::Prompt),
        ("Stop", Moment::Stop),
    ],
    tools: &[
        ("bash", Tool::Shell),
        ("powershell", Tool::ForeignShell),
        ("read", Tool::Read),
        ("grep", Tool::Grep),
        ("find", Tool::Glob),
        ("write", Tool::Write),
        ("edit", Tool::Edit),
        ("Task", Tool::Subagent),
        ("webfetch", Tool::Network),
        ("websearch", Tool::Network),
    ],
    // Each call that a `codemode` script makes passes the hook.
    harmless_tools: &[
        "ls", "codemode", "tool_search", "SearchCodebase", "SearchHooCode", "TodoWrite", "TaskOutput",
        "ask_options", "CronList", "ListPlugins", "SearchPlugins",
    ],
    mcp_tool: |name| claude::mcp_tool(name).or_else(|| gemini::mcp_tool(name)),
    window_call: Some("read(path={absolute}, offset={first}, limit={count})"),
    defers_tools: false,
    can_ask: true,
    can_allow: false,
    hides_typed_input: false,
    takes_context_before_tools: true,
    takes_context_at_clear: true,
    compaction_mark: None,
    notices: Notices::Key,
    session_variable: Some("AOWLCODE_PI_SESSION"),
    child_variables: &["AOWLCODE_PI_SESSION"],
    read_rules: |_| Ok(()),
    habits: Habits { lists_files: false, most_results: Some(100), globs_with_fd: true, ..Habits::USUAL },
    folder: ".pi/agent",
    folder_variable: Some("PI_CODING_AGENT_DIR"),
    parent_variable: None,
    user_settings: "extensions/aowlcode-mode.ts",
    project_settings: ".pi/extensions/aowlcode-mode.ts",
    wiring: Wiring {
        module: Some(include_str!("../../hooks/pi.ts")),
        server_lists: &[(Below::HostFolder, "mcp.json"), (Below::Project, ".pi/mcp.json")],
        ..Wiring::USUAL
    },
    plans: None,
    encode: |_, reply| Wire::flat(reply),
};

pub const HOOCODE: Profile = Profile {
    name: "hoocode",
    title: "hoocode",
    folder: ".hoocode",
    folder_variable: Some("HOOCODE_CODING_AGENT_DIR"),
    project_settings: ".hoocode/extensions/aowlcode-mode.ts",
    ..PROFILE
};
