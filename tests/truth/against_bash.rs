//! Every program that Bash starts is a segment with the same arguments, or is covered by an opaque one.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use aowlcode_mode::call::{Call, Doubt, Effect, Hole, Scene, Segment};
use aowlcode_mode::effects;

use crate::grammar::{Grammar, Rules, cases};
use crate::support::World;

const RULES: Rules = &[
    (
        "script",
        &[
            "<simple>", "<chain>", "<chain>; <chain>", "<chain>\n<chain>", "<set>; <script>",
            "<set>\n<set>; <chain>", "# it's <x\n<script>", "<document>\n<chain>",
        ],
    ),
    (
        "chain",
        &[
            "<command>",
            "<command> && <chain>",
            "<command> ||\n<chain>",
            "<command> | <command>",
            "<command> |& <command> | <command>",
            "! <command>",
            "<set> && <chain>",
        ],
    ),
    (
        "command",
        &[
            "<simple>",
            "<simple>",
            "<simple>",
            "<simple>",
            "<simple> <redirect>",
            "<redirect> <simple>",
            "A=<word> <simple>",
            "( <script>\n)",
            "{ <script>\n} <redirect>",
            "if <chain>; then <script>\nelse <script>\nfi",
            "if <chain>\nthen <set>; elif <chain>; then <set>; fi",
            "for v in <words>; do <script>\ndone",
            "for ((i = 0; i < 2; i++)); do <chain>; <set>; done",
            "while <simple> && false; do <chain>; done",
            "case <word> in a|b) <script>\n;; (*) <chain> ;; esac",
            "{ f() { <program> \"$@\" $1; <set>; }; f <words>; }",
            "bash -c <'script>",
            "bash -c '<program> \"$1\" \"$@\"' _ <words>",
            "eval <'script>",
            "<wrapper> <program> <words>",
            "[[ <word> > <word> ]]",
            "{ echo <'chain> | bash; }",
            "{ echo <words> | xargs <program> <words>; }",
            "{ <simple> & wait; }",
            "{ time -p <simple>; }",
        ],
    ),
    (
        "document",
        &[
            "<program> <<E\nx $(<simple>) \\$(p0 no)\n  E\n`<`simple>`\nE",
            "<program> <<'E' | <simple>\n$(p0 no)\nE",
            "bash <<-\\END\n\t<simple>\n\tEND",
            "<program> <<A <<B; <simple>\np0 no\nA\n$(<simple>)\nB",
        ],
    ),
    ("wrapper", &["env", "env A=1 -- ", "timeout 5", "nice -n 1", "command", "stdbuf -oL"]),
    (
        "set",
        &[
            "a=<word>", "b=<word>", "v=$a", "a+=<word>", "export b=<word>", "list=(<words>)", "a='x  y'",
            "b=", "unset a", "set -- <words>", "shift", "read a <<< <word>",
        ],
    ),
    (
        "simple",
        &[
            "<program>",
            "<program> <words>",
            "<program> <words>",
            "<program> <words> <redirect> <word>",
            "<program> \\\n <words>",
        ],
    ),
    ("program", &["p0", "p1", "p2", "\\p1", "'p'2", "p\\\n0", "\"p1\""]),
    (
        "redirect",
        &[
            ">out", "2>&1", "2>/dev/null", ">>out", "0</dev/null", "<<<<word>", "&>out", "3<>out",
            "{fd}>out", ">&2",
        ],
    ),
    ("words", &["<word>", "<word> <word>", "<word> <word> <word>"]),
    ("word", &["x", "<piece>", "<piece>", "<piece>", "<piece><piece>", "~", "~/x"]),
    (
        "piece",
        &[
            "a",
            "b",
            "-n",
            "é",
            "x=y",
            "x#y",
            "''",
            "\"\"",
            "'a  b'",
            "\"it's\"",
            "'\"'",
            "\\ ",
            "\\;",
            "\\\\",
            "\"\\a\\\"\\$\"",
            "$'\\x41\\t\\''",
            "$\"x\"",
            "{a,b}",
            "{1..3}",
            "{x}",
            "{,c{d,e}}",
            "${a}",
            "$a.",
            "\"$a\"",
            "${b}",
            "\"$b\"",
            "\"${v}\"",
            "${v}",
            "\"${list[@]}\"",
            "${list[1]}",
            "\"${list[*]}\"",
            "\"$@\"",
            "$1",
            "${#a}",
            "${a:-<piece>}",
            "\"${b:+<piece>}\"",
            "${a#$(<simple>)}",
            "$(<chain>)",
            "\"$(<script>\n)\"",
            "`<`simple>`",
            "$(echo <words>)",
            "\"$(printf '%s\\n' <words>)\"",
            "$((1 + 2))",
            "$(case x in x) <simple>;; esac)",
            "\"$PWD\"",
        ],
    ),
];

/// The stand-in prints two words and fails for `p2`, so that both sides of `&&` and `||` run.
const STAND_IN: &str = "#!/bin/sh\nIFS='\u{1f}'\nprintf '%s\\036' \"${0##*/}${1+\u{1f}}$*\" >> \"$RECORD\"\necho 'o  p'\n[ \"${0##*/}\" != p2 ]\n";

/// Whether the segment's words, whatever its holes hold, could be these.
fn covers(segment: &Segment, started: &str) -> bool {
    let mut pattern = String::from("(?s)^");
    for (index, word) in segment.words.iter().enumerate() {
        let gap = if index == 0 { "" } else { "\u{1f}" };
        if word.is_loose() {
            pattern.push_str(".*");
            continue;
        }
        let piece = |character: char| match Hole::of(character) {
            Some(Hole::Number) => "[0-9]+".to_owned(),
            Some(_) => "[^\u{1f}]*".to_owned(),
            None => regex::escape(&character.to_string()),
        };
        pattern.extend([gap.to_owned()].into_iter().chain(word.chars().map(piece)));
    }
    !segment.words.is_empty() && regex::Regex::new(&(pattern + "$")).unwrap().is_match(started)
}

#[test]
fn every_started_program_is_a_segment() {
    let mut world = World::new();
    for name in ["p0", "p1", "p2"] {
        fs::set_permissions(
            world.write(world.home().join("bin").join(name), STAND_IN),
            fs::Permissions::from_mode(0o755),
        )
        .unwrap();
    }
    let (record, path) =
        (world.home().join("record"), format!("{}:/usr/bin:/bin", world.home().join("bin").display()));
    world.set("RECORD", record.to_str().unwrap()).set("PATH", &path).set("LC_ALL", "C.UTF-8");
    let project = world.project.to_str().unwrap().to_owned();
    let scene = Scene {
        cwd: project.clone(),
        project,
        home: world.home().to_str().map(str::to_owned),
        ..Scene::default()
    };

    let mut grammar = Grammar::new(RULES);
    let (mut started, mut exact, mut opaque, mut missed) = (0, 0, 0, Vec::new());
    for _ in 0..cases(300) {
        let script = grammar.generate("script", 0);
        fs::write(&record, "").unwrap();
        world.process("timeout").args(["20", "bash", "-c", &script]).stdin(Stdio::null()).output().unwrap();
        let segments = effects::segments(&Call::shell("Bash", script.clone()), &scene, &[]);
        let hides_commands = |effect: &Effect| {
            matches!(effect, Effect::Opaque(Doubt::Syntax | Doubt::Script | Doubt::Limit(_)))
        };
        let is_opaque = segments.iter().flat_map(|segment| &segment.effects).any(hides_commands);
        for program in String::from_utf8_lossy(&fs::read(&record).unwrap()).split_terminator('\u{1e}') {
            let is_exact = segments
                .iter()
                .any(|segment| segment.words.iter().map(|word| word.as_str()).eq(program.split('\u{1f}')));
            let is_covered = is_exact || segments.iter().any(|segment| covers(segment, program));
            if !is_covered && !is_opaque {
                let words: Vec<_> = segments
                    .iter()
                    .map(|segment| segment.words.iter().map(ToString::to_string).collect::<Vec<_>>())
                    .collect();
                missed.push(format!("Bash started {program:?} in:\n{script}\n{words:?}"));
            }
            (started, exact, opaque) =
                (started + 1, exact + usize::from(is_exact), opaque + usize::from(!is_covered));
        }
    }
    println!(
        "{started} programs started: {exact} exact, {} with unknown words, {opaque} under an opaque segment",
        started - exact - opaque
    );
    missed.sort_by_key(String::len);
    assert!(
        missed.is_empty(),
        "{} were missed:\n{}",
        missed.len(),
        missed[..missed.len().min(12)].join("\n----\n")
    );
    assert!(exact > started / 2 && opaque < started / 20);
}
