//! The rules of the work modes that need another disk or host than this machine has.

use std::fs;

use aowlcode_mode::call::{Call, Scene};
use aowlcode_mode::disk::RealDisk;
use aowlcode_mode::effects;
use aowlcode_mode::policy::work::Work;
use aowlcode_mode::policy::{Disk, Entry, Finding, Globs, Kind, Landmarks, Mode, Policy, Rule};

use crate::mode_cases::checkout;
use crate::support::World;

/// A disk like macOS's: it finds a name in any case, and with `é` as one character or two.
struct Folding(&'static [&'static str]);

impl Folding {
    fn fold(path: &str) -> String {
        path.to_lowercase().replace("e\u{301}", "é")
    }

    fn names_in(&self, folder: &str) -> Vec<(String, Kind)> {
        let depth = folder.trim_end_matches('/').matches('/').count() + 1;
        let inside = self
            .0
            .iter()
            .filter(|file| Self::fold(file).starts_with(&(Self::fold(folder.trim_end_matches('/')) + "/")));
        let name = |file: &&str| {
            let kind = if file.matches('/').count() == depth { Kind::File } else { Kind::Folder };
            (file.split('/').nth(depth).unwrap().to_owned(), kind)
        };
        inside.map(name).collect()
    }
}

impl Disk for Folding {
    fn entry(&self, path: &str) -> Option<Entry> {
        let is_file = self.0.iter().any(|file| Self::fold(file) == Self::fold(path));
        if is_file {
            Some(Entry::File { bytes: 0 })
        } else {
            self.names_in(path).first().map(|_| Entry::Folder)
        }
    }

    fn real_path(&self, path: &str) -> String {
        aowlcode_mode::call::path::normalize(path).split('/').skip(1).fold(String::new(), |folder, name| {
            let stored = self
                .names_in(&folder)
                .into_iter()
                .find(|(own, _)| !name.is_ascii() && Self::fold(own) == Self::fold(name));
            format!("{folder}/{}", stored.map_or(name.to_owned(), |(own, _)| own))
        })
    }

    fn names(&self, folder: &str, _: usize) -> Option<Vec<(String, Kind)>> {
        Some(self.names_in(folder))
    }

    fn ignores_case(&self, _: &str) -> bool {
        true
    }
}

fn globs(sources: &[&str]) -> Globs {
    let mut globs = Globs::default();
    globs.extend(sources.iter().map(|source| source.to_string()));
    globs
}

fn judge(policy: &Policy, landmarks: &Landmarks, disk: &dyn Disk, command: &str) -> Option<Finding> {
    let mode =
        Mode { name: "test".into(), policies: vec![policy.clone()], auto_allow: Vec::new(), base: None };
    let scene =
        Scene { cwd: "/tmp/App".into(), project: "/tmp/App".into(), temp: "/tmp".into(), ..Scene::default() };
    let call = Call::shell("Bash", command.into());
    let work = Work { mode: &mode, landmarks, session: "", scene: &scene, disk, resolve_mode: &|_| None };
    work.judge(&call, &effects::segments(&call, &scene, &[]))
}

#[test]
fn paths_compare_as_the_disk_compares_them() {
    let disk = Folding(&[
        "/tmp/App/Vendor/v.c",
        "/tmp/App/src/API.Gen.ts",
        "/tmp/App/cafe\u{301}/a",
        "/tmp/App/x/re\u{301}sume\u{301}",
    ]);
    let landmarks = Landmarks {
        read_only: globs(&["vendor/**", "**/*.gen.ts", "café", "**/résumé", "absent"]),
        controls: vec![("/tmp/App".into(), vec![".aowlcode/config.toml"])],
        ..Landmarks::default()
    };
    let rule =
        |policy: &Policy, command| judge(policy, &landmarks, &disk, command).map(|finding| finding.rule);
    let (build, debug) = (Policy::default(), Policy::built_in("debug").unwrap());
    for command in [
        "rm VENDOR/v.c", "rm /TMP/app/vendor/v.c", "rm -r SRC", "rm src/A*", "touch a.GEN.TS",
        "touch ABSENT/a", "rm café/a", "rm CAFE\u{301}/a", "rm x/résumé", "rm -r x",
    ] {
        assert_eq!(rule(&build, command), Some(Rule::ReadOnlyPath), "{command}");
    }
    assert_eq!(rule(&build, "touch .AOWLCODE/Config.toml"), Some(Rule::Loosening));
    assert_eq!(rule(&debug, "rm /tmp/app/a"), Some(Rule::Write));
    assert_eq!(rule(&debug, "rm /tmp/other/a"), None);
    let docs = Policy { allowed_write_paths: Some(globs(&["docs/**"])), ..Policy::default() };
    assert_eq!(rule(&docs, "touch DOCS/a"), None);
}

#[test]
fn the_real_disk_is_asked_whether_it_ignores_case() {
    let world = World::new();
    let (file, folder) = (world.write("name", ""), world.project.to_str().unwrap());
    let other = file.with_file_name("NAME");
    assert_eq!(RealDisk::default().ignores_case(folder), other.exists());
    // Two spellings of one file are what such a disk shows.
    let _ = fs::hard_link(&file, other);
    assert!(RealDisk::default().ignores_case(&format!("{folder}/not/there")));
}

#[test]
fn where_typed_input_is_unseen_nothing_may_wait_for_it() {
    let (debug, disk) = (Policy::built_in("debug").unwrap(), Folding(&[]));
    let unseen = Landmarks { input_is_unseen: true, ..Landmarks::default() };
    for command in [
        "bash",
        "sh -i",
        "zsh -s",
        "env python3",
        "python3 -",
        "python3 -i a.py",
        "python3 -m pdb a.py",
        "pytest --pdb",
        "node",
        "psql pets",
        "sqlite3",
        "irb",
        "perl -de1",
        "cat | bash",
        "bash /dev/stdin",
        "bash -c bash",
        "less a",
        "while read line; do eval \"$line\"; done",
        "ssh host",
        "docker exec -it a sh",
        "uv run python",
        "sudo -s",
        "gdb a",
        "bin/rails console",
    ] {
        assert_eq!(
            judge(&debug, &unseen, &disk, command).map(|finding| finding.rule),
            Some(Rule::UnseenInput),
            "{command}"
        );
        assert_eq!(judge(&debug, &Landmarks::default(), &disk, command), None, "{command}");
        assert_eq!(judge(&Policy::default(), &unseen, &disk, command), None, "{command}");
    }
    for command in [
        "bash a.sh", "bash -c ls", "echo ls | sh", "python3 a.py", "python3 <<E\nf()\nE", "python3 < a.py",
        "node -e 'f()'", "psql -c 'select 1'", "ssh host ls", "docker run a", "cargo test",
    ] {
        assert_eq!(judge(&debug, &unseen, &disk, command), None, "{command}");
    }
}

#[test]
fn a_finding_is_only_unproved_if_nothing_in_the_call_is_known_to_break_a_limit() {
    let ask = Policy::built_in("ask").unwrap();
    let is_unproved =
        |command| judge(&ask, &Landmarks::default(), &Folding(&[]), command).unwrap().is_unproved();
    assert!(["make", "A=1 ls", "sort --frobnicate a"].into_iter().all(is_unproved));
    assert!(
        !["rm a", "make; ls; rm a", "make > a", "sed --frobnicate -i p a", "git commit"]
            .into_iter()
            .any(is_unproved)
    );
}

/// Each aims at a part whose work could grow faster than its input.
#[test]
fn large_commands_are_judged_without_failing() {
    let world = checkout("debug", crate::mode_cases::READ_ONLY);
    let numbered = |count: usize, text: &dyn Fn(usize) -> String| (0..count).map(text).collect::<String>();
    for command in [
        numbered(3_000, &|number| format!("cd /tmp/{number}; rm a; ")),
        numbered(3_000, &|number| format!("mkdir -p /tmp/{number} && cd /tmp/{number} || exit; ")),
        numbered(2_000, &|number| {
            format!("ln -s /tmp/l{} /tmp/l{number}; rm /tmp/l{number}/a/b/c; ", number + 1)
        }),
        numbered(3_000, &|number| format!("find /tmp/{number} -name '?[a]' | xargs rm; ")),
        numbered(3_000, &|number| format!("trap 'rm $a{number}' EXIT; a{number}=1; ")),
        format!("grep -rl x /tmp {} | xargs rm", numbered(9_000, &|number| format!("--exclude={number}? "))),
        format!("python3 -c '{}'", ":import ".repeat(3_900)).repeat(30).replace("'python3", "';python3"),
        format!("node -e '{}'", "rmSync(".repeat(4_000)),
        format!("psql -c '{}'", "a(".repeat(500_000)),
        format!("npm {} install", "-s a ".repeat(9_000)),
        format!("parallel '{}' ::: {}", "a;".repeat(50_000), "a ".repeat(20_000)),
        format!("rm /tmp/{}", "*a*/".repeat(100_000)),
    ] {
        let said = world.bash(&command);
        assert!(!said.text().contains("failed or ran out of time"), "{}", &command[..40]);
    }
}
