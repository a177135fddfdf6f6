//! What `install` and `doctor` need to know about a host's settings.

use std::path::Path;

pub struct Wiring {
    /// For a host without command hooks: its part of the module that starts the binary.
    pub module: Option<&'static str>,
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
    /// The administrator's folder on Linux, macOS and Windows.
    pub managed_folders: [&'static str; 3],
    /// The files of settings, the one that yields to all others first. A `*` stands for any name.
    pub layers: &'static [(Below, &'static str)],
    /// The settings that turn hooks off, as JSON pointers.
    pub switches: &'static [(&'static str, Switch)],
    /// The slash command's file below the host's folder, and its text.
    pub slash_command: Option<(&'static str, &'static str)>,
    /// The files of a plugin that shows the slash command's answer as its output.
    pub command_plugin: &'static [(&'static str, &'static str)],
    pub has_status_line: bool,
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
        module: None,
        exec_form: false,
        grouped: true,
        timeout: TimeoutUnit::Seconds,
        empty_settings: "{}",
        reads_comments: false,
        reads_byte_order_mark: false,
        managed_folders: [""; 3],
        layers: &[],
        switches: &[],
        command_plugin: &[],
        has_status_line: false,
        slash_command: None,
        approval: Approval::Unneeded,
        needs_trust: false,
        has_plugins: false,
        server_lists: &[],
    };

    pub fn managed_folder(&self) -> &'static Path {
        let [linux, mac, windows] = self.managed_folders;
        Path::new(if cfg!(windows) {
            windows
        } else if cfg!(target_os = "macos") {
            mac
        } else {
            linux
        })
    }
}

/// How a setting turns hooks off.
#[derive(Clone, Copy)]
pub enum Switch {
    /// All of them, when it has this value.
    Is(bool),
    /// Those in the user's and the project's settings, when the administrator sets it.
    ManagedOnly,
    /// The same, and those of plugins.
    ManagedOnlyForPluginsToo,
    /// Those whose name or command line it lists.
    ListsCommand,
    /// Those whose entry in it is not `enabled`.
    DisablesEntry,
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
    Managed,
    /// The host's folder, for settings that an organization sends there.
    Pushed,
    /// Nowhere: the name is that of a variable, which holds the path of the administrator's file.
    Named,
}

impl Below {
    pub fn is_managed(self) -> bool {
        matches!(self, Self::Managed | Self::Pushed | Self::Named)
    }
}
