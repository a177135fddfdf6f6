//! Times the built-in answers as whole processes: `cargo bench --bench tools [-- TREE [NAME...]]`.
//!
//! `search` and `symbols` run against ripgrep, on TREE or on a generated tree. Then each tool runs on an input of
//! the usual size and on one ten times that. Runs are interleaved, and each figure is a median.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use aowlcode_mode::tools::outline::brief;
use serde_json::json;
use tempfile::TempDir;

const ROUNDS: usize = 15;
const PRODUCT: &str = env!("CARGO_BIN_EXE_aowlcode-mode");

fn main() {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    Command::new("rg").arg("--version").output().expect("rg must be on PATH");
    let home = TempDir::new().unwrap();
    let tree = arguments.next().map_or_else(|| generate_tree(home.path(), 10_000), PathBuf::from);
    let mut names: Vec<String> = arguments.collect();
    if names.is_empty() {
        names = ["step_7_3", "new", "value", "no_such_name"].map(String::from).into();
    }
    against_ripgrep(home.path(), &tree, &names);
    denials(home.path(), &tree, &names);
    denials(home.path(), &generate_tree(home.path(), 100), &names);
    growth(home.path());
}

fn against_ripgrep(home: &Path, tree: &Path, names: &[String]) {
    println!("{:<32} {:>9} {:>9} {:>6}", "", "ours", "rg", "ratio");
    let compare = |ours: &[&str], theirs: &[&str]| {
        let [own, other] = medians([&|| run(home, tree, PRODUCT, ours), &|| run(home, tree, "rg", theirs)]);
        println!("{:<32} {own:>9.1?} {other:>9.1?} {:>6.2}", ours.join(" "), own.div_duration_f64(other));
    };
    for name in names {
        compare(&["search", name], &["-n", name, "."]);
        compare(&["symbols", name], &["-n", "-w", name, "."]);
        compare(&["symbols", name, "--uses", "--depth", "2"], &["-n", "-w", name, "."]);
    }
    compare(&["search", "-i", r"fn \w+_mut\("], &["-n", "-i", r"fn \w+_mut\(", "."]);
    compare(&["search", "--files", "*.rs"], &["--files", "-g", "*.rs", "."]);
}

/// The hook on a denied `rg`, which it answers, against running that `rg`.
fn denials(home: &Path, tree: &Path, names: &[String]) {
    println!("\n{:<32} {:>9} {:>9} {:>6}", "answered denial", "hook", "rg", "ratio");
    let others = [r"-n -i -A2 'fn \w+_mut\('", "-l new", "--files"].map(String::from);
    for options in names.iter().map(|name| format!("-n {name}")).chain(others) {
        let input = json!({"command": format!("rg {options} .")});
        let payload = json!({"session_id": "s", "cwd": tree, "hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": input});
        fs::write(home.join("payload"), payload.to_string()).unwrap();
        let answer = || {
            let stdin = fs::File::open(home.join("payload")).unwrap();
            let reply = command(home, tree, PRODUCT, &["hook"]).stdin(stdin).output().unwrap().stdout;
            assert!(String::from_utf8_lossy(&reply).contains("and answered it"), "{options}");
        };
        let words = shell_words::split(&options).unwrap();
        let words: Vec<&str> = words.iter().map(String::as_str).chain(["."]).collect();
        let [own, other] = medians([&answer, &|| run(home, tree, "rg", &words)]);
        println!("rg {options:<29} {own:>9.1?} {other:>9.1?} {:>6.2}", own.div_duration_f64(other));
    }
}

fn growth(home: &Path) {
    println!("\n{:<32} {:>9} {:>9} {:>6}", "", "usual", "10 times", "ratio");
    let report = |what: &str, [usual, large]: [Duration; 2]| {
        println!("{what:<32} {usual:>9.1?} {large:>9.1?} {:>6.1}", large.div_duration_f64(usual));
    };
    let [small, large] = [(1_000, 200), (10_000, 2_000)].map(|(files, routines)| {
        let tree = generate_tree(home, files);
        for suffix in ["nim", "rs"] {
            fs::write(tree.join(format!("one.{suffix}")), source(suffix, 0, routines)).unwrap();
        }
        tree
    });
    for line in [
        "search value", "symbols step_7_3", "show step_7_3", "outline one.nim", "outline one.rs",
        "show one.rs:900-", "show --skim one.rs:900-", "outline .",
    ] {
        let words: Vec<&str> = line.split(' ').collect();
        report(
            line,
            medians([&|| run(home, &small, PRODUCT, &words), &|| run(home, &large, PRODUCT, &words)]),
        );
    }
    for file in ["one.nim", "one.rs"] {
        let in_hook = |tree: &Path| assert!(brief(&tree.join(file), 2000).is_some());
        report(&format!("brief {file}, in process"), medians([&|| in_hook(&small), &|| in_hook(&large)]));
    }
}

fn command(home: &Path, folder: &Path, program: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command.args(arguments).current_dir(folder).env("HOME", home).env("CLAUDE_PROJECT_DIR", folder);
    command
}

fn run(home: &Path, folder: &Path, program: &str, arguments: &[&str]) {
    let output = command(home, folder, program, arguments).output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1)), "{}", String::from_utf8_lossy(&output.stderr));
}

fn medians(jobs: [&dyn Fn(); 2]) -> [Duration; 2] {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (job, times) in jobs.iter().zip(&mut times) {
            let start = Instant::now();
            job();
            times.push(start.elapsed());
        }
    }
    times.map(|mut times| *times.select_nth_unstable(ROUNDS / 2).1)
}

fn generate_tree(parent: &Path, files: usize) -> PathBuf {
    let tree = parent.join(files.to_string());
    for file in 0..files {
        let (folder, suffix) = (tree.join(format!("part{}", file / 25)), ["nim", "rs", "py"][file % 3]);
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(format!("module{file}.{suffix}")), source(suffix, file, 80)).unwrap();
    }
    tree
}

fn source(suffix: &str, file: usize, routines: usize) -> String {
    let routine = |number: usize| {
        let name = if number == 0 { "new".to_owned() } else { format!("step_{file}_{number}") };
        let callee = format!("step_{}_{}", file / 2, number.max(2) - 1);
        match suffix {
            "nim" => format!(
                "proc {name}*(value: int): int =\n  ## Scales.\n  let twice = value * 2\n  {callee}(twice)\n\n"
            ),
            "rs" => format!(
                "/// Scales.\npub fn {name}(value: u32) -> u32 {{\n    let twice = value * 2;\n    {callee}(twice)\n}}\n\n"
            ),
            _ => format!(
                "def {name}(value):\n    \"\"\"Scales.\"\"\"\n    twice = value * 2\n    return {callee}(twice)\n\n"
            ),
        }
    };
    (0..routines).map(routine).collect()
}
