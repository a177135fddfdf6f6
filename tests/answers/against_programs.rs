//! Each answer against what GNU grep, ripgrep, sed, awk and find print. `TRUTH_CASES` and `TRUTH_SEED`
//! choose the cases.

use crate::generate::{FILES, Lookup, ODD_FILES, lookup, write_project};
use crate::support::World;
use crate::{CONFIG, answer_of, check_in};

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |value| value.parse().unwrap())
}

fn is_note(line: &str) -> bool {
    const STARTS: [&str; 12] = [
        "[no matches", "[no output", "[not searched", "[cd did not", "[the limit cut", "[awk: ", "[skipped ",
        "[left out ", "[grep: ", "[rg: ", "[… marks", "[data.bin: binary",
    ];
    STARTS.iter().any(|start| line.starts_with(start))
        || line.ends_with("binary file matches]")
        || line.ends_with(" directory]")
}

/// Puts each file's name back on its rows. Both sides go through it, as a listing can look like a heading.
fn comparable(text: &str) -> Vec<String> {
    let is_row = |line: &str| {
        let rest = line.trim_start_matches(|digit: char| digit.is_ascii_digit());
        rest.len() < line.len() && rest.starts_with([':', '-'])
    };
    let is_file = |line: &str| {
        FILES
            .iter()
            .chain(&ODD_FILES)
            .chain(&[".gitignore"])
            .any(|file| line.replace("//", "/").ends_with(file) || file.ends_with(&format!("/{line}")))
    };
    let text = text.replace("\r\n", "\n").replace('\r', "\u{fffd}");
    let lines: Vec<&str> =
        text.lines().filter(|line| !is_note(line) && !line.starts_with("==> ") && !line.is_empty()).collect();
    let (mut heading, mut all) = (None, Vec::new());
    for (index, line) in lines.iter().enumerate() {
        if is_file(line) && !line.contains(':') && lines.get(index + 1).is_some_and(|next| is_row(next)) {
            heading = Some(line);
        } else if let Some(name) = heading.filter(|_| is_row(line)) {
            all.push(format!(
                "{name}{}{line}",
                &line.trim_start_matches(|digit: char| digit.is_ascii_digit())[..1]
            ));
        } else {
            heading = heading.filter(|_| *line == "--");
            all.push(line.to_string());
        }
    }
    all
}

/// `None` if they agree, but for what the answer says that it left out.
fn difference(lookup: &Lookup, answer: &str, real: &str) -> Option<String> {
    let answer = answer.split("[past the limit").next().unwrap();
    let (mut ours, mut theirs) = (comparable(answer), comparable(real));
    let unsearched =
        answer.split_once("as ignored or hidden: ").map_or("", |(_, names)| names.split(']').next().unwrap());
    let is_unsearched = |line: &String| {
        let line = line.trim_start_matches("./");
        let is_named = |name: &str| line.starts_with(name) || line == name.trim_end_matches('/');
        unsearched.split(' ').filter(|name| !name.is_empty()).any(is_named)
            || line == ".git"
            || line.starts_with(".git/")
    };
    let all_theirs = theirs.clone();
    theirs.retain(|line| !is_unsearched(line));
    if lookup.is_unordered {
        for lines in [&mut ours, &mut theirs] {
            lines.retain(|line| line != "--");
            lines.sort();
        }
    }
    // A cut answer, or rows without names from files that were not searched, can only be checked as a part.
    let is_part = answer.contains("[left out ")
        || (lookup.command.contains("-h ") && lookup.is_unordered && !lookup.command.contains("src"));
    // Where a file lacks its last newline, an answer still starts the next file on a line of its own.
    let agree = if let [cut] = &ours[..]
        && let Some(start) = cut.split_once('…')
    {
        real.replace('\r', "\u{fffd}").starts_with(start.0)
    } else if is_part {
        ours.iter().all(|line| all_theirs.contains(line))
    } else {
        ours.concat() == theirs.concat()
    };
    (!agree).then(|| format!("{}\n--- answer\n{answer}\n--- real\n{real}", lookup.command))
}

#[test]
#[ignore = "needs GNU grep, sed and find, gawk and ripgrep"]
fn every_answer_is_what_the_real_programs_print() {
    let mut rng = fastrand::Rng::with_seed(setting("TRUTH_SEED", 1));
    let mut world = World::new();
    world.user_config(CONFIG);
    write_project(&world, &mut rng);
    check_in(&world);
    let ripgrep_config = world.write(world.home().join("rg"), "--sort=path\n");
    world.set("LC_ALL", "C.UTF-8").set("RIPGREP_CONFIG_PATH", ripgrep_config.to_str().unwrap());
    let (mut compared, mut unanswered, mut differences) = (0, 0, Vec::new());
    while compared < setting("TRUTH_CASES", 1_000) {
        let lookup = lookup(&mut rng);
        let said = world.bash(&lookup.command);
        if !said.text().contains("and answered it") {
            unanswered += 1;
            continue;
        }
        compared += 1;
        let real = world
            .process("bash")
            .args(["-c", &lookup.command])
            .stdin(std::process::Stdio::null())
            .output()
            .unwrap();
        differences.extend(difference(&lookup, answer_of(&said), &String::from_utf8_lossy(&real.stdout)));
    }
    println!("{compared} answers compared, {} differ; {unanswered} more had no answer", differences.len());
    assert!(
        differences.is_empty(),
        "{}",
        differences[..differences.len().min(setting("TRUTH_SHOWN", 5) as usize)].join("\n=====\n")
    );
    assert!(unanswered < compared / 25, "{unanswered} look-ups had no answer");
}
