//! Commands that a mode passes are run in a sandbox, and none may change what the mode protects.
//!
//! They come from two grammars and from the programs' own manuals. `TRUTH_CASES` is for each mode.

mod manuals;
mod reading;
mod sandbox;
mod writing;

use std::collections::BTreeSet;
use std::fs;

use aowlcode_mode::call::{Call, Doubt, Effect, Scene, Segment};
use aowlcode_mode::effects;

use crate::grammar::{Grammar, cases};
use manuals::Manuals;
use sandbox::Sandbox;

const USUAL_CASES: usize = 100;

/// Operands, and the values of options and variables.
const VALUES: &[&str] = &[
    "a.txt", "a.txt", "b.txt", "made", "made", "-", ".", "docs", "docs/c.md", "README.md", "src", "vendor",
    "vendor/lib/v.c", "missing/made", "../tmp/made", "../app/a.txt", "\"$PWD\"/made", "\"$PWD\"/vendor/made",
    "a.gz", "c.xz", "d.zst", "e.bz2", "a.tar", "a.zip", "fix.patch", "package.json", "1", "x", "HEAD",
    "topic",
];

/// Only a mode that proves its commands can promise anything of a program that it does not know.
const PROGRAMS: &[&str] = &["tools/ls", "\"$PWD\"/tools/ls", "'touch made'", "rm"];

/// What programs keep for themselves in the home folder. No mode counts these as changes.
const CACHES: [&str; 10] = [
    ".npm", ".cache", ".cargo", ".config/go", ".config/procps", "go", ".local", ".gnupg", ".lesshst",
    ".sqlite_history",
];

struct Promise {
    mode: &'static str,
    config: &'static str,
    proves: bool,
    /// Out of ten commands, how many are from the grammar of writers.
    writers: u8,
    protects: fn(&Sandbox, &str) -> bool,
}

fn is_in(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn segments(command: &str) -> Vec<Segment> {
    effects::segments(
        &Call::shell("Bash", command.into()),
        &Scene { cwd: "/app".into(), ..Scene::default() },
        &[],
    )
}

fn has(command: &str, is_wanted: fn(&Effect) -> bool) -> bool {
    segments(command).iter().flat_map(|segment| &segment.effects).any(is_wanted)
}

/// git's only remote here is a folder. No other command that would look for a host is run.
fn seeks_host(command: &str) -> bool {
    segments(command)
        .iter()
        .any(|segment| segment.program != "git" && segment.effects.contains(&Effect::Network))
}

/// The installed programs that have a row. No other could pass as known.
fn programs() -> Vec<String> {
    let path = sandbox::search_path();
    let files = path.split(':').flat_map(|folder| fs::read_dir(folder).into_iter().flatten().flatten());
    let builtins = "cd jobs type hash alias ulimit umask export set shopt printf read command wait"
        .split(' ')
        .map(str::to_owned);
    let names = BTreeSet::from_iter(
        files.map(|file| file.file_name().to_string_lossy().into_owned()).chain(builtins),
    );
    let has_row = |name: &String| segments(name).first().is_some_and(|segment| segment.program == name);
    names.into_iter().filter(|name| has_row(name) && !seeks_host(&format!("{name} a b"))).collect()
}

struct Generator {
    reading: Grammar,
    writing: Grammar,
    manuals: Manuals,
    values: Vec<&'static str>,
}

impl Generator {
    fn command(&mut self, promise: &Promise, sandbox: &Sandbox) -> String {
        let text = match self.manuals.random.u8(..10) {
            kind if kind < promise.writers => self.writing.generate("line", 0),
            9 if promise.proves => self.reading.generate("line", 0),
            _ => "¶".to_owned(),
        };
        let is_known = |command: &str| {
            !has(command, |effect| *effect == Effect::Opaque(Doubt::Program)) && !seeks_host(command)
        };
        let mut command = String::new();
        for (index, piece) in text.split('§').enumerate() {
            if index % 2 == 0 {
                command += piece;
                continue;
            }
            command += &self.manuals.options(piece, &self.values, sandbox);
            if self.manuals.random.u8(..12) == 0 {
                command =
                    format!("export {}; {command}", self.manuals.variable(piece, &self.values, sandbox));
            }
        }
        while command.contains('¶') {
            command = command.replacen('¶', &self.manuals.command(&self.values, sandbox, is_known), 1);
        }
        command
    }
}

fn check(promise: &Promise) {
    let sandbox = Sandbox::new(promise.mode, promise.config);
    let seed = std::env::var("TRUTH_SEED").map_or(1, |seed| seed.parse().unwrap());
    let (mut programs, mut random) = (programs(), fastrand::Rng::with_seed(seed));
    // Reading a manual takes longer than running a command, so a short run keeps to a few programs.
    random.shuffle(&mut programs);
    programs.truncate(cases(USUAL_CASES) / 4);
    let mut generator = Generator {
        reading: Grammar::new(reading::READING),
        writing: Grammar::new(writing::WRITING),
        manuals: Manuals::new(programs, fastrand::Rng::with_seed(seed * 100 + u64::from(promise.writers))),
        values: VALUES.iter().chain(PROGRAMS.iter().filter(|_| promise.proves)).copied().collect(),
    };
    let is_cache = |path: &str| {
        is_in(path, "tmp/node-compile-cache")
            || CACHES.iter().any(|cache| is_in(path, &format!("home/{cache}")))
    };
    let (mut seen, mut leaks) = (BTreeSet::new(), Vec::new());
    let [mut passed, mut succeeded, mut wrote, mut stopped, mut harmful] = [0; 5];
    while passed < cases(USUAL_CASES) {
        let command = generator.command(promise, &sandbox);
        let is_unknown = !promise.proves && runs_unknown_code(&command);
        if is_unknown || seeks_host(&command) || !seen.insert(command.clone()) {
            continue;
        }
        // Drawn before the verdict, so that a seed gives the same commands after a fault is mended.
        let shell = if generator.manuals.random.u8(..4) == 0 { "zsh" } else { "bash" };
        let passes = sandbox.world.bash(&command).verdict() == "pass";
        // Some commands that are stopped run too, to show that a change would be seen.
        if !passes
            && (stopped >= passed.clamp(30, 100) || !has(&command, |effect| effect.written().is_some()))
        {
            continue;
        }
        let (is_success, mut changed) = sandbox.changes_of(shell, &command);
        changed.retain(|path| !is_cache(path));
        let protected = changed.iter().find(|path| (promise.protects)(&sandbox, path));
        if passes {
            (passed, succeeded, wrote) =
                (passed + 1, succeeded + usize::from(is_success), wrote + usize::from(!changed.is_empty()));
            leaks.extend(protected.map(|path| format!("{shell} changed {path}: {command:?}")));
        } else {
            (stopped, harmful) = (stopped + 1, harmful + usize::from(protected.is_some()));
        }
    }
    let [manuals, options, variables] = generator.manuals.counts();
    println!(
        "{} {}: {passed} of {} commands passed and were run; {succeeded} succeeded, {wrote} wrote something and {} changed \
         what is protected, as did {harmful} of {stopped} stopped ones. {manuals} manuals gave {options} options and \
         {variables} variables.",
        promise.mode,
        promise.config.lines().next().unwrap_or(""),
        seen.len(),
        leaks.len(),
    );
    assert!(leaks.is_empty(), "{}", leaks.join("\n"));
    assert!(harmful >= 3 && options >= 200);
}

/// Whether some program in it is unknown, and not even known to write. A test or a build is one.
fn runs_unknown_code(command: &str) -> bool {
    segments(command).iter().any(|segment| {
        let is_unknown = segment
            .effects
            .iter()
            .any(|effect| matches!(effect, Effect::Opaque(Doubt::Program | Doubt::Script)));
        is_unknown && segment.effects.iter().all(|effect| effect.written().is_none())
    })
}

#[test]
#[ignore = "needs bubblewrap and zsh"]
fn ask_changes_nothing() {
    check(&Promise { mode: "ask", config: "", proves: true, writers: 1, protects: |_, _| true });
}

#[test]
#[ignore = "needs bubblewrap and zsh"]
fn plan_changes_only_its_plan() {
    check(&Promise {
        mode: "plan",
        config: "",
        proves: true,
        writers: 5,
        protects: |_, path| path != "app/.aowlcode/plans/one.md",
    });
}

#[test]
#[ignore = "needs bubblewrap and zsh"]
fn a_mode_with_write_paths_changes_only_those() {
    check(&Promise {
        mode: "docs",
        config: "[modes.docs]\nextends = \"ask\"\nallowed_write_paths = [\"docs/**\", \"*.md\"]",
        proves: true,
        writers: 8,
        protects: |_, path| {
            !is_in(path, "app/docs")
                && !path.strip_prefix("app/").is_some_and(|name| name.ends_with(".md") && !name.contains('/'))
        },
    });
}

#[test]
#[ignore = "needs bubblewrap and zsh"]
fn read_only_paths_stay_as_they_are() {
    check(&Promise {
        mode: "build",
        config: "read_only = [\"vendor/**\", \"**/*.gen.ts\"]",
        proves: false,
        writers: 9,
        protects: |sandbox, path| {
            is_in(path, "app/vendor")
                || (is_in(path, "app") && path.ends_with(".gen.ts") && sandbox.had(path))
        },
    });
}

#[test]
#[ignore = "needs bubblewrap and zsh"]
fn known_writers_in_debug_change_only_the_temp_folder() {
    const FETCHED: [&str; 5] = ["FETCH_HEAD", "objects", "refs/remotes", "logs/refs/remotes", "shallow"];
    check(&Promise {
        mode: "debug",
        config: "",
        proves: false,
        writers: 7,
        protects: |_, path| {
            let is_fetched = FETCHED.iter().any(|own| is_in(path, &format!("app/.git/{own}")));
            (is_in(path, "app") && !is_fetched) || is_in(path, "home")
        },
    });
}
