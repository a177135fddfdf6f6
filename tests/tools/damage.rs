//! Files as an unfinished edit leaves them: each declaration is right, or on lines that are called unsure.
//!
//! `LANGUAGE_SAMPLES=FOLDER` runs this on the files in a folder, in place of the samples.

use std::fs;
use std::path::PathBuf;

use aowlcode_mode::language::Language;
use aowlcode_mode::syntax::{Category, Declaration, Role};
use aowlcode_mode::tools::declarations::{Parsed, outlined_language};

use crate::declarations::parse;
use crate::languages::sample;
use crate::project::{Project, assert_has, repeated};

pub fn files() -> Vec<(Language, PathBuf)> {
    let Some(folder) = std::env::var_os("LANGUAGE_SAMPLES") else {
        return Language::OUTLINED.iter().map(|&language| (language, sample(language))).collect();
    };
    let paths =
        ignore::Walk::new(folder).flatten().map(ignore::DirEntry::into_path).filter(|path| path.is_file());
    paths.filter_map(|path| Some((outlined_language(&path)?, path))).collect()
}

/// Each keeps the number of lines, and gives `None` for a line that it does not apply to.
const DAMAGES: [fn(&str) -> Option<String>; 5] = [
    |line| line.trim().is_empty().then(|| "<<<<<<< HEAD".into()),
    |line| (line.trim() == "}" || line.trim() == "end").then(String::new),
    |line| (line.trim() == "}").then(|| format!("{line} }}")),
    |line| line.ends_with([')', ';']).then(|| format!("{line} unfinished(1, ")),
    |line| line.ends_with([')', ';']).then(|| format!("{line} = = ]")),
];

fn outlined(parsed: &Parsed) -> impl Iterator<Item = &Declaration> {
    parsed
        .declarations
        .iter()
        .filter(|it| it.role == Role::Item && matches!(it.category, Category::Routine | Category::Type))
}

/// What `one` has and `other` lacks, outside the unsure lines. A range may end early or late at the damage.
fn silent_differences(one: &Parsed, other: &Parsed, damaged: &Parsed, line: usize) -> Vec<String> {
    let is_same = |a: &Declaration, b: &Declaration| {
        let (early, late) = (*a.lines.end().min(b.lines.end()), *a.lines.end().max(b.lines.end()));
        a.name == b.name
            && a.lines.start() == b.lines.start()
            && (early == late || (early..=late).contains(&line))
    };
    let is_unsure = |it: &Declaration| {
        damaged.unsure.iter().any(|lines| lines.start() <= it.lines.end() && it.lines.start() <= lines.end())
    };
    let differing = outlined(one).filter(|own| !outlined(other).any(|theirs| is_same(own, theirs)));
    let is_flagged = |it: &&Declaration| {
        is_unsure(it) || outlined(other).any(|theirs| theirs.name == it.name && is_unsure(theirs))
    };
    differing.filter(|it| !is_flagged(it)).map(|it| format!("{} {}", it.line_range(), it.name)).collect()
}

#[test]
fn no_damage_is_misread_in_silence() {
    let (mut trials, mut kept, mut total, mut faults) = (0, 0, 0, Vec::new());
    let is_sample = std::env::var_os("LANGUAGE_SAMPLES").is_none();
    let mut random = fastrand::Rng::with_seed(1);
    for (language, path) in
        files().into_iter().filter(|(language, _)| language.is_code() && *language != Language::Nif)
    {
        let Ok(text) = fs::read_to_string(&path) else { continue };
        let (whole, lines) = (parse(language, &text), text.lines().collect::<Vec<_>>());
        for damage in DAMAGES.iter().filter(|_| whole.unsure.is_empty()) {
            let places: Vec<_> =
                lines.iter().enumerate().filter_map(|(index, line)| Some((index, damage(line)?))).collect();
            for (index, line) in random.choose_multiple(places, if is_sample { 100 } else { 1 }) {
                let damaged =
                    parse(language, [&lines[..index], &[&line], &lines[index + 1..]].concat().join("\n"));
                let differences = [
                    silent_differences(&whole, &damaged, &damaged, index + 1),
                    silent_differences(&damaged, &whole, &damaged, index + 1),
                ];
                if differences.iter().any(|names| !names.is_empty()) {
                    faults.push(format!("{}:{} {line:?}: {differences:?}", path.display(), index + 1));
                }
                kept += outlined(&whole)
                    .filter(|own| {
                        outlined(&damaged).any(|it| (&it.name, &it.lines) == (&own.name, &own.lines))
                    })
                    .count();
                (trials, total) = (trials + 1, total + outlined(&whole).count());
            }
        }
    }
    println!(
        "{trials} damaged files, {} misread; {kept} of {total} declarations kept their ranges",
        faults.len()
    );
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(kept * 10 > total * 9);
}

#[test]
fn each_command_names_the_unsure_lines_that_bear_on_its_answer() {
    let project = Project::new();
    project.write("a.java", "class A {\n    void first() {\n        call();\n    }\n\n    void broken(int , {\n        call();\n    }\n\n    void last() {}\n}\n");
    let outline = project.answer("outline a.java");
    assert_has(&outline, "[unsure of lines 6-8, which did not parse]\n1-11 class A\n 2-4 method first\n");
    assert_has(&outline, " 10 method last\n");
    for line in ["symbols broken", "show A"] {
        assert_has(&project.answer(line), "[a.java: unsure of lines 6-8");
    }
    assert_eq!(project.answer("symbols last"), "a.java:10 void last() (in A)\n");
}

#[test]
fn a_file_that_would_overflow_a_grammars_scanner_is_read_as_far_as_it_can_be() {
    let stairs = |line: &'static str| repeated(600, move |depth| " ".repeat(depth) + line);
    let project = Project::new();
    for (file, text) in [
        ("list.yaml", format!("first: 1\nk:\n{}a\n", "- ".repeat(300))),
        ("stairs.yaml", format!("first: 1\nk:\n{}", stairs("a:"))),
        ("a.py", format!("def first(): pass\nif a:\n{}{:601}x = 'a'\n", stairs("if a:"), "")),
        ("a.kt", format!("fun first() {{}}\nval a = {}1{}\n", "\"${".repeat(600), "}\"".repeat(600))),
        ("unclosed.rb", format!("def first\nend\nputs <<~'TEXT\n{}", repeated(99, |_| "text".into()))),
    ] {
        let outline = project.write(file, text).answer(&format!("outline {file}"));
        assert_has(&outline, "[unsure of lines ");
        assert_has(&outline, "first\n");
    }
    project.write("a.rb", format!("def a\n  out <<\"{}\"\nend\ndef b\nend\n", "x ".repeat(200)));
    assert_eq!(project.answer("outline a.rb"), "a.rb (5 lines)\n1-3 def a\n4-5 def b\n");
}
