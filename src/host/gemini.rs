//! Gemini CLI. It ignores `permissionDecision` and reads `decision`.

use super::lookup::Habits;
use super::wiring::{Approval, Below, Switch, TimeoutUnit, Wiring};
use super::{Moment, Notices, Permission, Profile, Reply, Tool, Wire};

pub const PROFILE: Profile = Profile {
    name: "gemini",
    title: "Gemini CLI",
    events: &[
        ("BeforeTool", Moment::BeforeTool),
        ("SessionStart", Moment::SessionStart),
        ("BeforeAgent", Moment::Prompt),
        ("AfterAgent", Moment::Stop),
        ("SessionEnd", Moment::SessionEnd),
    ],
    tools: &[
        ("run_shell_command", Tool::Shell),
        ("read_file", Tool::Read),
        ("grep_search", Tool::Grep),
        ("search_file_content", Tool::Grep),
        ("glob", Tool::Glob),
        ("write_file", Tool::Write),
        ("replace", Tool::Edit),
        ("save_memory", Tool::Change),
        ("web_fetch", Tool::Network),
        ("google_web_search", Tool::Network),
    ],
    harmless_tools: &[
        "list_directory", "read_many_files", "write_todos", "update_topic", "ask_user", "activate_skill",
        "invoke_agent", "complete_task", "enter_plan_mode", "exit_plan_mode", "get_internal_docs",
        "list_background_processes", "read_background_output", "list_mcp_resources", "read_mcp_resource",
        "tracker_create_task", "tracker_update_task", "tracker_get_task", "tracker_list_tasks",
        "tracker_add_dependency", "tracker_visualize",
    ],
    mcp_tool,
    window_call: Some("read_file(file_path={absolute}, start_line={first}, end_line={last})"),
    defers_tools: false,
    can_ask: false,
    can_allow: true,
    hides_typed_input: false,
    takes_context_before_tools: false,
    takes_context_at_clear: false,
    // `PreCompress` comes before every request to the model, whether or not anything is compressed.
    compaction_mark: Some(
        r#""type":"gemini","content":[{"text":"Got it. Thanks for the additional context!"}]"#,
    ),
    notices: Notices::Key,
    session_variable: None,
    child_variables: &["GEMINI_CLI", "GEMINI_SESSION_ID"],
    read_rules: super::rules::gemini::gather,
    habits: Habits {
        ignores_case: true,
        lists_files: false,
        searches_hidden: false,
        most_results: None,
        globs_at_any_depth: false,
        ..Habits::USUAL
    },
    folder: ".gemini",
    folder_variable: None,
    parent_variable: Some("GEMINI_CLI_HOME"),
    user_settings: "settings.json",
    project_settings: ".gemini/settings.json",
    wiring: Wiring {
        timeout: TimeoutUnit::Milliseconds,
        reads_comments: true,
        managed_folders: [
            "/etc/gemini-cli",
            "/Library/Application Support/GeminiCli",
            "C:/ProgramData/gemini-cli",
        ],
        layers: &[
            (Below::Managed, "system-defaults.json"),
            (Below::HostFolder, "settings.json"),
            (Below::Project, ".gemini/settings.json"),
            (Below::Managed, "settings.json"),
            (Below::Named, "GEMINI_CLI_SYSTEM_SETTINGS_PATH"),
        ],
        switches: &[
            ("/hooksConfig/enabled", Switch::Is(false)),
            ("/hooksConfig/disabled", Switch::ListsCommand),
        ],
        // A shell rule under `tools.allowed` would make Gemini deny every other command.
        approval: Approval::PolicyFile("policies/aowlcode-mode.toml"),
        server_lists: &[(Below::HostFolder, "settings.json"), (Below::Project, ".gemini/settings.json")],
        ..Wiring::USUAL
    },
    plans: None,
    encode,
};

/// `mcp_<server>_<tool>`
pub fn mcp_tool(name: &str) -> Option<&str> {
    Some(name.strip_prefix("mcp_")?.split_once('_')?.1)
}

fn encode<'a>(event: &'a str, reply: &'a Reply) -> Wire<'a> {
    match reply {
        Reply::Permission(Permission::Allow, why) => Wire::decided("allow", why),
        Reply::Permission(_, why) => Wire::decided("deny", why),
        _ => Wire::nested(event, reply),
    }
}
