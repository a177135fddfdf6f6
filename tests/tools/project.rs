//! A throwaway copy of the fixture project, with a throwaway home beside it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub struct Project {
    home: TempDir,
}

pub struct Reply {
    pub status: i32,
    /// Standard output, then standard error.
    pub text: String,
}

impl Project {
    pub fn new() -> Self {
        let project = Self { home: TempDir::new().unwrap() };
        let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/project");
        for entry in ignore::WalkBuilder::new(&fixture).standard_filters(false).build().flatten() {
            if entry.path().is_file() {
                project.write(entry.path().strip_prefix(&fixture).unwrap(), fs::read(entry.path()).unwrap());
            }
        }
        fs::create_dir(project.path(".git")).unwrap();
        project
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.home.path().join("app").join(relative)
    }

    pub fn write(&self, relative: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Any program, started in the project with nothing of the user's settings.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).env_clear().env("HOME", self.home.path());
        command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_aowlcode-mode"));
        command.args(shell_words::split(line).unwrap());
        command
    }

    /// Also checks what holds for every answer: it is under the cap, and has no control codes.
    pub fn run(&self, line: &str) -> Reply {
        let output = self.command(line).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(text.len() < 8000, "{line}: {} bytes", text.len());
        assert!(!text.contains(|c: char| c.is_control() && c != '\n' && c != '\t'), "{line}: {text:?}");
        Reply { status: output.status.code().unwrap(), text }
    }

    /// The text of a command that must exit with `status`.
    #[track_caller]
    pub fn expect(&self, status: i32, line: &str) -> String {
        let reply = self.run(line);
        assert_eq!(reply.status, status, "{line}: {}", reply.text);
        reply.text
    }

    #[track_caller]
    pub fn answer(&self, line: &str) -> String {
        self.expect(0, line)
    }

    /// Every page of an answer, by following its `--skip` notes.
    pub fn all_pages(&self, line: &str) -> String {
        let mut text = self.answer(line);
        let mut last = text.clone();
        while let Some((_, rest)) = last.split_once("page with --skip ") {
            last = self.answer(&format!("{line} --skip {}", rest.split(']').next().unwrap()));
            text.push_str(&last);
        }
        text
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

pub fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|number| line(number) + "\n").collect()
}
