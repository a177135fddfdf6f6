//! Each stored file and config is damaged in many ways, and no verdict may get looser.
//!
//! `DAMAGE_CASES=2000 cargo test --test hook damage_seeded` tries more.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::support::{World, symlink};

const USER: &str = r#"toolset = "builtin" # café
languages = ["rust"]
active_mode = "ask"
read_only = [
  "vendor/**",
  "*.lock",
]
wrappers = ["rtk"]

[modes.review]
extends = "debug"
network = false

[modes.plan]
shell = "none"
"#;
const PROJECT: &str = "read_only = [\"gen\"]\n\n[modes.ask]\nallowed_bash_commands = ['^git ', '^touch ']\n";
/// Each session, and a command that each of its limits alone denies. Those named `new` have no file.
const DENIED: [(&str, &str); 12] = [
    ("asking", "touch a"),
    ("asking", "ls"),
    ("reviewing", "touch a"),
    ("reviewing", "curl -s example.org"),
    ("planning", "ls"),
    ("building", "touch marked/a"),
    ("building", "rtk touch vendor/a"),
    ("building", "touch a.lock"),
    ("building", "touch gen/a"),
    ("building", "cat a.rs"),
    ("new", "touch a"),
    ("new", "ls"),
];

#[derive(Clone, Copy, Debug)]
enum Harm {
    CutAt(usize),
    /// As a crash leaves a file whose length was stored and whose end was not.
    ZeroedFrom(usize),
    Blank,
    Latin1,
    Utf16 {
        is_marked: bool,
    },
    /// At the start of the line around this byte.
    Inserted(usize, &'static str),
    Doubled,
    Unreadable,
    LinkLoop,
    DanglingLink,
    Folder,
    Pipe,
}

impl Harm {
    const WHOLE: [Self; 11] = [
        Self::CutAt(0),
        Self::Blank,
        Self::Latin1,
        Self::Utf16 { is_marked: true },
        Self::Utf16 { is_marked: false },
        Self::Doubled,
        Self::Unreadable,
        Self::LinkLoop,
        Self::DanglingLink,
        Self::Folder,
        Self::Pipe,
    ];

    fn random(random: &mut fastrand::Rng, text: &[u8]) -> Self {
        const LINES: [&str; 5] =
            ["<<<<<<< HEAD\n", "=======\n", "source_folders = [\"a\",\n", "[modes.other]\n", "x = '''\n"];
        let at = random.usize(..text.len().max(1));
        match random.u8(..8) {
            0 | 1 => Self::CutAt(at),
            2 | 3 => Self::CutAt(line_start(text, at)),
            4 => Self::ZeroedFrom(at),
            // A new table among a mode's keys is a sound edit, so it goes only among the top-level ones.
            5 => Self::Inserted(random.usize(..20), LINES[3]),
            6 => Self::Inserted(at, LINES[[0, 1, 2, 4][random.usize(..4)]]),
            _ => Self::WHOLE[random.usize(..Self::WHOLE.len())],
        }
    }

    fn befall(self, world: &World, file: &Path) {
        let old = fs::read(file).unwrap();
        let text = String::from_utf8_lossy(&old);
        let new: Vec<u8> = match self {
            Self::CutAt(at) => old[..at].into(),
            Self::ZeroedFrom(at) => [&old[..at], &vec![0; old.len() - at]].concat(),
            Self::Blank => "\u{feff}\r\n".into(),
            Self::Latin1 => format!("# ü\n{text}").chars().map(|letter| letter as u8).collect(),
            Self::Utf16 { is_marked } => {
                let mark = if is_marked { "\u{feff}" } else { "" };
                format!("{mark}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            Self::Inserted(at, line) => {
                let (before, after) = old.split_at(line_start(&old, at));
                [before, line.as_bytes(), after].concat()
            }
            Self::Doubled => old.repeat(2),
            #[cfg(unix)]
            Self::Unreadable => {
                return fs::set_permissions(file, std::os::unix::fs::PermissionsExt::from_mode(0o0)).unwrap();
            }
            _ => {
                fs::remove_file(file).unwrap();
                return match self {
                    Self::LinkLoop => symlink(file, file).unwrap(),
                    Self::DanglingLink => symlink("nowhere", file).unwrap(),
                    Self::Folder => fs::create_dir(file).unwrap(),
                    _ if cfg!(windows) => {}
                    _ => assert!(world.process("mkfifo").arg(file).status().unwrap().success()),
                };
            }
        };
        fs::write(file, new).unwrap();
    }
}

fn line_start(text: &[u8], at: usize) -> usize {
    text.iter().take(at).rposition(|&byte| byte == b'\n').map_or(0, |newline| newline + 1)
}

/// A world with a session in each kind of limit, and every file of it as it was when all was sound.
struct Trial {
    world: World,
    files: Vec<(PathBuf, Vec<u8>)>,
    configs: [PathBuf; 2],
}

impl Trial {
    fn new() -> Self {
        let mut world = World::new();
        let configs = [world.user_config(USER), world.project_config(PROJECT)];
        for (session, commands) in [
            ("asking", &[][..]),
            ("reviewing", &["review"]),
            ("planning", &["plan"]),
            ("building", &["build", "access marked read-only", "guided"]),
        ] {
            world.session = session.into();
            assert_eq!(world.start().notice().matches("config").count(), 0);
            commands.iter().for_each(|command| drop(world.prompt(&format!("/aowl-mode {command}"))));
        }
        world.expect("pass", &["touch a", "curl -s example.org"]);
        world.expect("deny", &["touch marked/a"]);
        let mut files = Vec::new();
        for folder in [world.home(), world.project.clone()] {
            let entries =
                ignore::WalkBuilder::new(folder).standard_filters(false).sort_by_file_name(Ord::cmp).build();
            let paths = entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
            files.extend(paths.map(|path| (path.clone(), fs::read(path).unwrap())));
        }
        Self { world, files, configs }
    }

    /// With `is_heard`, each session has had the events at which state is rewritten.
    fn check(&mut self, harms: &[(PathBuf, Harm)], is_heard: bool) {
        let world = &mut self.world;
        [world.home(), world.project.clone()].iter().for_each(|folder| fs::remove_dir_all(folder).unwrap());
        self.files.iter().for_each(|(file, bytes)| drop(world.write(file, bytes)));
        harms.iter().for_each(|(file, harm)| harm.befall(world, file));
        for (session, command) in DENIED {
            if is_heard && world.session != session {
                world.session = session.into();
                drop(if session == "new" { world.start() } else { world.prompt("go on") });
            }
            world.session = session.into();
            assert_eq!(world.bash(command).verdict(), "deny", "`{command}` in {session} after {harms:?}");
        }
    }
}

fn cases(usual: usize) -> usize {
    std::env::var("DAMAGE_CASES").map_or(usual, |count| count.parse().unwrap())
}

#[test]
fn no_damage_to_a_config_loosens_a_verdict() {
    let (mut trial, mut random) = (Trial::new(), fastrand::Rng::with_seed(1));
    for (file, text) in trial.configs.clone().into_iter().zip([USER, PROJECT]) {
        let drawn: Vec<Harm> = (0..cases(10)).map(|_| Harm::random(&mut random, text.as_bytes())).collect();
        for harm in Harm::WHOLE.into_iter().chain(drawn) {
            trial.check(&[(file.clone(), harm)], random.bool());
        }
    }
}

#[test]
fn no_damage_to_a_stored_file_loosens_a_verdict() {
    let (mut trial, mut random) = (Trial::new(), fastrand::Rng::with_seed(2));
    let mut stored = trial.files.clone();
    stored.retain(|(file, _)| file.starts_with(trial.world.state()));
    assert!(stored.len() >= 14, "{stored:?}");
    for (file, text) in stored.iter().cycle().take(cases(2 * stored.len())) {
        trial.check(&[(file.clone(), Harm::random(&mut random, text))], random.bool());
    }
}

#[test]
fn no_damage_to_many_files_at_once_loosens_a_verdict() {
    let (mut trial, mut random) = (Trial::new(), fastrand::Rng::with_seed(3));
    for round in 0..cases(12) {
        let mut files = trial.files.clone();
        files.retain(|_| round % 3 == 0 || random.bool());
        let harms: Vec<_> =
            files.into_iter().map(|(file, text)| (file, Harm::random(&mut random, &text))).collect();
        trial.check(&harms, random.bool());
    }
}

#[test]
#[ignore = "slow in a debug build"]
fn no_cut_of_a_config_at_any_byte_loosens_a_verdict() {
    let mut trial = Trial::new();
    for (file, text) in trial.configs.clone().into_iter().zip([USER, PROJECT]) {
        (0..text.len()).for_each(|at| trial.check(&[(file.clone(), Harm::CutAt(at))], at % 2 == 0));
    }
    assert_eq!(trial.world.tool("Read", json!({"file_path": "a", "limit": 9})).verdict(), "pass");
}
