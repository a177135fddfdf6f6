//! What `install` and `doctor` need to know about a host's settings.

pub struct Wiring {
    /// Whether a hook may be a program and its `args`, started with no shell.
    pub exec_form: bool,
    /// Whether an event lists groups of hooks under a matcher, rather than the hooks themselves.
    pub grouped: bool,
    pub timeout: TimeoutUnit,
    /// A settings file with nothing in it.
    pub empty_settings: &'static str,
    /// Whether the host still reads a settings file that has comments, or a byte-order mark.
    pub reads_comments: bool,
    pub reads_byte_order_mark: bool,
    /// The setting, as a JSON pointer into `settings.json`, and its value that turns every hook off.
    pub off_switch: Option<(&'static str, bool)>,
    /// The slash command's file below the host's folder, and its text.
    pub slash_command: Option<(&'static str, &'static str)>,
    pub approval: Approval,
    /// Whether the host skips a hook until the user has trusted it.
    pub needs_trust: bool,
    /// Whether the host loads Claude Code's plugins, and its `settings.local.json`.
    pub has_plugins: bool,
    /// The files that register MCP servers.
    pub server_lists: &'static [(Below, &'static str)],
}

impl Wiring {
    /// What most hosts share.
    pub const USUAL: Self = Self {
        exec_form: false,
        grouped: true,
        timeout: TimeoutUnit::Seconds,
        empty_settings: "{}",
        reads_comments: false,
        reads_byte_order_mark: false,
        off_switch: None,
        slash_command: None,
        approval: Approval::Unneeded,
        needs_trust: false,
        has_plugins: false,
        server_lists: &[],
    };
}

#[derive(Clone, Copy)]
pub enum TimeoutUnit {
    Seconds,
    Milliseconds,
    /// Seconds, under the key `timeoutSec`.
    NamedSeconds,
}

/// How a host is told to run a command without asking the user.
#[derive(Clone, Copy)]
pub enum Approval {
    /// Commands that only read run unasked, in a sandbox.
    Unneeded,
    /// `Bash(PREFIX *)` under `permissions.allow` in the settings.
    SettingsRule,
    /// A policy file below the user's host folder.
    PolicyFile(&'static str),
    /// A rule covers a whole program, and so would cover `compile`.
    TooCoarse,
}

#[derive(Clone, Copy)]
pub enum Below {
    Home,
    HostFolder,
    Project,
}
