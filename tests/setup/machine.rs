//! A throwaway home and project.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

pub const CLAUDE: &str = "home/.claude/settings.json";
pub const CODEX: &str = "home/.codex/hooks.json";
pub const GEMINI: &str = "home/.gemini/settings.json";
pub const COPILOT: &str = "home/.copilot/hooks/aowlcode-mode.json";
pub const HOSTS: [(&str, &str); 4] =
    [("claude", CLAUDE), ("codex", CODEX), ("gemini", GEMINI), ("copilot", COPILOT)];
pub const MODULES: [(&str, &str); 3] = [
    ("opencode", "home/.config/opencode/plugins/aowlcode-mode.ts"),
    ("pi", "home/.pi/agent/extensions/aowlcode-mode.ts"),
    ("hoocode", "home/.hoocode/extensions/aowlcode-mode.ts"),
];
pub const EVERY_HOST: &str = "--host=claude,codex,gemini,copilot,opencode,pi,hoocode";
pub const SLASH_COMMAND: &str = "home/.claude/commands/aowl-mode.md";
pub const CONFIG: &str = "home/.config/aowlcode-mode/config.toml";

pub struct Machine {
    root: TempDir,
    pub binary: PathBuf,
}

impl Machine {
    pub fn new() -> Self {
        // Beside the build, so that the binary can be hard-linked in.
        let root = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        for folder in ["home", "app/.git"] {
            fs::create_dir_all(root.path().join(folder)).unwrap();
        }
        Self { root, binary: env!("CARGO_BIN_EXE_aowlcode-mode").into() }
    }

    /// Runs the binary from `folder` from now on.
    pub fn place_binary(&mut self, folder: &str) {
        let placed = self.path(folder).join("aowlcode-mode");
        fs::create_dir_all(self.path(folder)).unwrap();
        fs::hard_link(env!("CARGO_BIN_EXE_aowlcode-mode"), &placed).unwrap();
        self.binary = placed;
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().canonicalize().unwrap().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        jsonc_parser::parse_to_ast(&self.read(name), &Default::default(), &Default::default())
            .unwrap()
            .value
            .unwrap()
            .into()
    }

    pub fn edit(&self, name: &str, from: &str, to: &str) {
        assert!(self.read(name).contains(from), "{name} lacks {from}");
        self.write(name, self.read(name).replacen(from, to, 1));
    }

    /// Any program, with none of the real user's environment.
    pub fn program(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("HOME", self.path("home"))
            .env("PATH", self.path("bin"))
            .current_dir(self.path("app"));
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(&self.binary);
        command.args(arguments);
        command
    }

    /// Runs the binary, which must succeed, and returns what it printed.
    pub fn run(&self, arguments: &[&str]) -> String {
        printed(&mut self.command(arguments), true)
    }

    pub fn fail(&self, arguments: &[&str]) -> String {
        printed(&mut self.command(arguments), false)
    }

    /// Every folder and file, with its bytes.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let walk = ["home", "app"]
            .map(|top| ignore::WalkBuilder::new(self.path(top)).standard_filters(false).build());
        let paths = walk.into_iter().flatten().map(|entry| entry.unwrap().into_path());
        paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
    }
}

pub fn printed(command: &mut Command, should_succeed: bool) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.success(), should_succeed, "{text}");
    text
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
