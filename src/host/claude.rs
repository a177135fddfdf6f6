//! Claude Code.

use super::lookup::Habits;
use super::wiring::{Approval, Below, Switch, Wiring};
use super::{Moment, Notices, Profile, Reply, Tool, Wire};

pub const PROFILE: Profile = Profile {
    name: "claude",
    title: "Claude Code",
    events: &[
        ("PreToolUse", Moment::BeforeTool),
        ("SessionStart", Moment::SessionStart),
        ("SubagentStart", Moment::SubagentStart),
        ("UserPromptSubmit", Moment::Prompt),
        ("UserPromptExpansion", Moment::SlashCommand),
        ("Stop", Moment::Stop),
        ("SessionEnd", Moment::SessionEnd),
        ("PostToolUse", Moment::PlanExit),
        ("Command", Moment::Command),
    ],
    tools: &[
        ("Bash", Tool::Shell),
        ("Monitor", Tool::Shell),
        ("PowerShell", Tool::ForeignShell),
        ("Read", Tool::Read),
        ("Grep", Tool::Grep),
        ("Glob", Tool::Glob),
        ("Write", Tool::Write),
        ("Edit", Tool::Edit),
        ("MultiEdit", Tool::Edit),
        ("NotebookEdit", Tool::Edit),
        ("EnterWorktree", Tool::Change),
        ("ExitWorktree", Tool::Change),
        ("CronCreate", Tool::Schedule),
        ("ScheduleWakeup", Tool::Schedule),
        ("SendMessage", Tool::Schedule),
        ("Agent", Tool::DefinedAgent),
        ("Task", Tool::DefinedAgent),
        ("Skill", Tool::Skill),
        ("Workflow", Tool::Workflow),
        ("WebFetch", Tool::Network),
        ("WebSearch", Tool::Network),
    ],
    harmless_tools: &[
        "AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "TodoWrite", "TaskCreate", "TaskGet", "TaskList",
        "TaskUpdate", "TaskStop", "TaskOutput", "GetTask", "BashOutput", "KillShell", "ToolSearch", "LSP",
        "LS", "NotebookRead", "CronList", "ListAgents", "ListSkills", "ListPlugins", "ListConnectors",
        "SearchSkills", "SearchPlugins", "SearchMcpRegistry", "ListMcpResourcesTool", "ReadMcpResourceTool",
        "ReadMcpResourceDirTool", "RefreshMcpTools", "WaitForMcpServers", "McpTaskCheck",
        "McpTaskResumePolling", "McpTaskShowQuestion", "ReportFindings", "StructuredOutput",
        "SubagentHandback", "SendUserMessage", "PushNotification", "ReadNotifications", "FetchInboxMessage",
        "ThreadsReadMessages", "GetGoal", "SetGoal", "ProposeGoal", "PauseGoal", "GitStatusCheck",
        "OtherAgentsCheck", "MarkChapter", "WrapUp", "NoReplyNeeded", "EndConversation", "Poll", "Yield",
        "wait", "memory_list", "memory_read",
    ],
    mcp_tool,
    window_call: Some("Read(file_path={absolute}, offset={first}, limit={count})"),
    defers_tools: true,
    can_ask: true,
    can_allow: true,
    hides_typed_input: false,
    takes_context_before_tools: true,
    takes_context_at_clear: true,
    compaction_mark: None,
    notices: Notices::Key,
    session_variable: Some("CLAUDE_CODE_SESSION_ID"),
    child_variables: &["CLAUDECODE"],
    read_rules: super::rules::claude::gather,
    habits: Habits::USUAL,
    folder: ".claude",
    folder_variable: Some("CLAUDE_CONFIG_DIR"),
    parent_variable: None,
    user_settings: "settings.json",
    project_settings: ".claude/settings.json",
    wiring: Wiring {
        exec_form: true,
        reads_byte_order_mark: true,
        managed_folders: [
            "/etc/claude-code",
            "/Library/Application Support/ClaudeCode",
            "C:/Program Files/ClaudeCode",
        ],
        layers: &[
            (Below::HostFolder, "settings.json"),
            (Below::Project, ".claude/settings.json"),
            (Below::Project, ".claude/settings.local.json"),
            (Below::Managed, "managed-settings.json"),
            (Below::Managed, "managed-settings.d/*.json"),
            (Below::Pushed, "remote-settings.json"),
        ],
        switches: &[
            ("/disableAllHooks", Switch::Is(true)),
            ("/allowManagedHooksOnly", Switch::ManagedOnlyForPluginsToo),
            ("/strictPluginOnlyCustomization", Switch::ManagedOnly),
        ],
        command_plugin: &[
            (".claude-plugin/plugin.json", "{ \"name\": \"aowlcode-mode\" }\n"),
            ("hooks/hooks.json", "{ \"modules\": [\"./claude.ts\"] }\n"),
            ("hooks/claude.ts", include_str!("../../hooks/claude.ts")),
        ],
        has_status_line: true,
        slash_command: Some(("commands/aowl-mode.md", include_str!("../../commands/aowl-mode.md"))),
        approval: Approval::SettingsRule,
        has_plugins: true,
        server_lists: &[
            (Below::Home, ".claude.json"),
            (Below::HostFolder, ".claude.json"),
            (Below::Project, ".mcp.json"),
            (Below::Managed, "managed-mcp.json"),
        ],
        ..Wiring::USUAL
    },
    plans: Some("plans"),
    encode,
};

/// `mcp__<server>__<tool>`
pub fn mcp_tool(name: &str) -> Option<&str> {
    Some(name.strip_prefix("mcp__")?.split_once("__")?.1)
}

fn encode<'a>(event: &'a str, reply: &'a Reply) -> Wire<'a> {
    match reply {
        Reply::Answer(_) => Wire::flat(reply).with(event, Wire::without_prompt()),
        // Context brings another turn just as a block does, and is not shown as a problem.
        Reply::Continue(text) => Wire::default().with(event, Wire::context(text)),
        _ => Wire::nested(event, reply),
    }
}
