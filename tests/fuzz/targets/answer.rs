#![no_main]
//! Answers a denial over a small project, in which one file is forbidden and one lies outside.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::sync::LazyLock;

use aowlcode_mode::advice::MAX_FRAME_BYTES;
use aowlcode_mode::call::{Call, Scene};
use aowlcode_mode::config::Settings;
use aowlcode_mode::disk::RealDisk;
use aowlcode_mode::host::{Host, ReadRules};
use aowlcode_mode::judge::{Judge, Surroundings};
use aowlcode_mode::policy::Landmarks;
use aowlcode_mode::policy::lock::Level;
use aowlcode_mode::tools::scope::Scope;

/// Every host passes on a denial of this size.
const LONGEST_DENIAL: usize = 48_000;
/// Random, so that no input holds it unless the fuzzer has learned it from a comparison.
static SECRET: LazyLock<String> = LazyLock::new(|| format!("secret{:x}", fastrand::u64(..)));

static PROJECT: LazyLock<PathBuf> = LazyLock::new(|| {
    let project = tempfile::tempdir().unwrap().keep().canonicalize().unwrap().join("app");
    let (kept_back, long) =
        (format!("proc {}() = discard\n", *SECRET), "proc step() =\n  discard\n".repeat(800));
    for (name, text) in [
        (".claude/settings.json", r#"{"permissions": {"deny": ["Read(./src/private/**)"]}}"#),
        (".gitignore", "out/\n"),
        ("src/a.nim", "proc one*(a: int) =\n  echo \"é\"\n\nproc two() = discard"),
        ("src/b c.py", "\u{feff}x = 1\r\ny = 2\r\n"),
        ("src/deep/long.nim", &long),
        ("src/data.nim", "a\0b\n"),
        ("src/names", "src/private/key.nim\n../far.nim\n"),
        ("src/private/key.nim", &kept_back),
        ("out/made.nim", "proc made() = discard\n"),
        ("../far.nim", &kept_back),
    ] {
        let file = project.join(name);
        fs::create_dir_all(file.parent().unwrap()).and_then(|()| fs::write(file, text)).unwrap();
    }
    for (link, target) in
        [("src/key.nim", "private/key.nim"), ("src/far.nim", "../../far.nim"), ("src/up", "../..")]
    {
        symlink(target, project.join(link)).unwrap();
    }
    project
});

// `Grep {…}`, `Glob {…}` and `Read {…}` are calls of those tools. Anything else is a shell command.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (text, host) = (String::from_utf8_lossy(bytes), Host::Claude.profile());
    let call = match text.split_once(' ') {
        Some((tool @ ("Grep" | "Glob" | "Read"), input)) => host.call(tool.to_owned(), input),
        _ => Call::shell("Bash", text.to_string()),
    };
    let folder = PROJECT.to_string_lossy().into_owned();
    let scene = Scene { cwd: folder.clone(), project: folder, temp: "/tmp".into(), ..Scene::default() };
    let (settings, landmarks, disk) = (&Settings::default(), &Landmarks::default(), &RealDisk::default());
    let mode = &settings.modes.resolve_or_closed("build");
    let judge =
        Judge { host, level: Level::Guided, settings, mode, landmarks, session: "", scene: &scene, disk };
    let mut judgement = judge.judge(&call);
    if judgement.stops_lookup() {
        judge.forecast(&call, &mut judge.judge(&call), 20_000, false);
        let scope = ReadRules::load(Some(Host::Claude), &scene)
            .map(|rules| Scope::new(&PROJECT, &PROJECT).under(rules));
        judge.answer(&call, &mut judgement, &Surroundings { scope, shell_is_zsh: bytes.len() % 2 == 0 });
    }
    if let Some(answer) = judgement.answer {
        assert!(text.contains(&SECRET[6..]) || !answer.contains(&*SECRET), "{answer}");
        assert!(answer.lines().next().is_some_and(|frame| frame.len() <= MAX_FRAME_BYTES), "{answer}");
        assert!(answer.len() <= LONGEST_DENIAL, "{} bytes", answer.len());
    }
});
