//! A throwaway home and project, and the binary run in them with nothing else in its environment.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use aowlcode_mode::call::path::slashed;
use assert_cmd::Command;
use serde_json::{Value, json};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_aowlcode-mode");

pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(path)
}

pub fn rows(path: &Path) -> Vec<Value> {
    fs::read_to_string(path).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// What the hook printed. `Null` is silence.
#[derive(Debug, PartialEq)]
pub struct Said(pub Value);

impl Said {
    pub fn of(output: &[u8]) -> Self {
        // Copilot takes a notice as a line of its own, before the reply.
        let (mut reply, mut notice) = (Value::Null, None);
        for line in serde_json::Deserializer::from_slice(output).into_iter::<Value>().map(Result::unwrap) {
            if line["type"] == "progress" { notice = Some(line["message"].clone()) } else { reply = line }
        }
        notice.into_iter().for_each(|notice| reply["systemMessage"] = notice);
        Self(reply)
    }

    /// `pass`, `deny`, `ask` or `allow`; `block` for an answered prompt, and for a stop that is put off.
    pub fn verdict(&self) -> &str {
        if self.0["hookSpecificOutput"]["hookEventName"] == "Stop" {
            return "block";
        }
        let places = ["/hookSpecificOutput/permissionDecision", "/permissionDecision", "/decision"];
        places.iter().find_map(|place| self.0.pointer(place)?.as_str()).unwrap_or(if self.0.is_null() {
            "pass"
        } else {
            "text"
        })
    }

    /// What is said to the user alone.
    pub fn notice(&self) -> &str {
        self.0["systemMessage"].as_str().unwrap_or("")
    }

    pub fn text(&self) -> &str {
        let keys = ["permissionDecisionReason", "additionalContext", "reason", "systemMessage"];
        keys.iter()
            .find_map(|key| self.0["hookSpecificOutput"][key].as_str().or(self.0[key].as_str()))
            .unwrap_or("")
    }
}

/// The real path, written so that it can stand in a command or a config on Windows too.
fn below(root: &TempDir, name: &str) -> PathBuf {
    let path = root.path().canonicalize().unwrap().join(name);
    slashed(path.to_str().unwrap()).as_ref().into()
}

pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> std::io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, link);
    #[cfg(windows)]
    match link.as_ref().with_file_name("").join(&target).is_dir() {
        true => std::os::windows::fs::symlink_dir(target, link),
        false => std::os::windows::fs::symlink_file(target, link),
    }
}

pub struct World {
    root: TempDir,
    pub project: PathBuf,
    pub cwd: PathBuf,
    pub session: String,
    pub host: &'static str,
    pub variables: Vec<(String, String)>,
}

impl World {
    pub fn new() -> Self {
        let root = tempfile::Builder::new().prefix("world ").tempdir().unwrap();
        let project = below(&root, "app");
        fs::create_dir_all(&project).unwrap();
        Self {
            root,
            cwd: project.clone(),
            project,
            session: "one".into(),
            host: "claude",
            variables: Vec::new(),
        }
    }

    /// A world whose project is a copy of the fixture project.
    pub fn with_project() -> Self {
        fn copy(from: &Path, to: &Path) {
            fs::create_dir_all(to).unwrap();
            for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
                let to = to.join(entry.file_name());
                if entry.path().is_dir() {
                    copy(&entry.path(), &to)
                } else {
                    fs::copy(entry.path(), to).map(drop).unwrap()
                }
            }
        }
        let world = Self::new();
        copy(&fixture("project"), &world.project);
        world
    }

    /// The world that the case files assume. Its folders do not exist, and nothing is written to them.
    pub fn imagined() -> Self {
        let mut world = Self::new();
        let (state, config) = (world.state(), world.home().join(".config"));
        world
            .set("AOWLCODE_STATE_DIR", state.to_str().unwrap())
            .set("XDG_CONFIG_HOME", config.to_str().unwrap())
            .set("HOME", "/home/dev");
        (world.project, world.cwd) = ("/home/dev/app".into(), "/home/dev/app".into());
        world
    }

    pub fn home(&self) -> PathBuf {
        below(&self.root, "home")
    }

    pub fn state(&self) -> PathBuf {
        self.home().join(".local/state/aowlcode-mode")
    }

    pub fn set(&mut self, name: &str, value: &str) -> &mut Self {
        let on_windows = [("TMPDIR", "TMP"), ("HOME", "USERPROFILE")];
        let twin = on_windows.into_iter().find(|(own, _)| cfg!(windows) && *own == name);
        self.variables.extend(twin.map(|(_, twin)| (twin.into(), value.into())));
        self.variables.push((name.into(), value.into()));
        self
    }

    /// Writes a file, at a path from the project or an absolute one.
    pub fn write(&self, path: impl AsRef<Path>, text: impl AsRef<[u8]>) -> PathBuf {
        let path = self.project.join(path);
        assert!(path.starts_with(self.home().parent().unwrap()));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    pub fn user_config(&self, text: &str) -> PathBuf {
        self.write(self.home().join(".config/aowlcode-mode/config.toml"), text)
    }

    pub fn project_config(&self, text: &str) -> PathBuf {
        self.write(Path::new(".aowlcode").join("config.toml"), text)
    }

    pub fn process(&self, program: &str) -> std::process::Command {
        let mut command = std::process::Command::new(program);
        let own = std::path::absolute(BINARY).unwrap();
        let path =
            std::env::join_paths([own.parent().unwrap(), "/usr/bin".as_ref(), "/bin".as_ref()]).unwrap();
        command
            .env_clear()
            .env("HOME", self.home())
            .env("PATH", path)
            .env("CLAUDE_PROJECT_DIR", &self.project);
        if cfg!(windows) {
            let config = self.home().join(".config");
            command.envs([
                ("USERPROFILE", self.home()),
                ("APPDATA", config),
                ("AOWLCODE_STATE_DIR", self.state()),
            ]);
            command.envs(
                ["SystemRoot", "TEMP"].into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))),
            );
        }
        command.envs(self.variables.iter().cloned()).current_dir(if self.cwd.exists() {
            &self.cwd
        } else {
            self.root.path()
        });
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::from_std(self.process(BINARY));
        command.args(arguments);
        command
    }

    /// The output of a command that succeeds.
    pub fn run(&self, arguments: &[&str]) -> String {
        String::from_utf8(self.command(arguments).assert().success().get_output().stdout.clone()).unwrap()
    }

    pub fn status(&self) -> Value {
        serde_json::from_str(&self.run(&["status", "--json", "--session", &self.session])).unwrap()
    }

    pub fn mode(&self, name: &str) -> &Self {
        self.run(&["mode", name, "--session", &self.session]);
        self
    }

    pub fn raw(&self, payload: impl Into<Vec<u8>>) -> Said {
        let output = self
            .command(&["hook", "--host", self.host])
            .write_stdin(payload)
            .assert()
            .code(0)
            .stderr("")
            .get_output()
            .stdout
            .clone();
        Said::of(&output)
    }

    pub fn payload(&self, event: &str, mut fields: Value) -> String {
        static CALLS: AtomicU64 = AtomicU64::new(0);
        let id = json!(format!("id_{}", CALLS.fetch_add(1, Ordering::Relaxed)));
        let usual = [
            ("session_id", json!(self.session)),
            ("cwd", json!(self.cwd)),
            ("hook_event_name", json!(event)),
            ("tool_use_id", id.clone()),
            ("prompt_id", id),
        ];
        for (key, value) in usual {
            fields.as_object_mut().unwrap().entry(key).or_insert(value);
        }
        fields.to_string()
    }

    pub fn event(&self, event: &str, fields: Value) -> Said {
        self.raw(self.payload(event, fields))
    }

    pub fn bash_payload(&self, command: &str) -> String {
        self.payload("PreToolUse", json!({"tool_name": "Bash", "tool_input": {"command": command}}))
    }

    pub fn tool(&self, name: &str, input: Value) -> Said {
        self.event("PreToolUse", json!({"tool_name": name, "tool_input": input}))
    }

    pub fn bash(&self, command: &str) -> Said {
        self.raw(self.bash_payload(command))
    }

    pub fn edit(&self, path: impl AsRef<Path>) -> Said {
        self.tool("Edit", json!({"file_path": self.project.join(path)}))
    }

    pub fn start(&self) -> Said {
        self.event("SessionStart", json!({"source": "startup"}))
    }

    pub fn prompt(&self, text: &str) -> Said {
        self.event("UserPromptSubmit", json!({"prompt": text}))
    }

    pub fn stop(&self, message: &str) -> Said {
        self.event("Stop", json!({"last_assistant_message": message}))
    }

    /// Checks that each command gets `verdict`, and lists all that do not.
    #[track_caller]
    pub fn expect(&self, verdict: &str, commands: &[&str]) {
        let wrong: Vec<_> = commands
            .iter()
            .map(|command| (command, self.bash(command)))
            .filter(|(_, said)| said.verdict() != verdict)
            .collect();
        assert!(
            wrong.is_empty(),
            "expected {verdict}: {:#?}",
            wrong.iter().map(|(command, said)| (command, said.text())).collect::<Vec<_>>()
        );
    }
}

/// Checks that the text holds each of the pieces.
#[track_caller]
pub fn has(text: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(text.contains(piece), "no {piece:?} in:\n{text}");
    }
}

/// The TOML example in a page of the docs that holds `marker`.
pub fn documented(page: &str, marker: &str) -> String {
    let text = fs::read_to_string(fixture("../docs").join(page)).unwrap();
    let mut examples = text.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    examples.find(|example| example.contains(marker)).unwrap().to_owned()
}
