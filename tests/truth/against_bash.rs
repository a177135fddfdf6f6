//! Every program that Bash starts is a segment with the same arguments, or is covered by an opaque one.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use aowlcode_mode::call::{Call, Doubt, Effect, Hole, Scene, Segment};
use aowlcode_mode::effects;
use aowlcode_mode::shell::{Body, Fault, Reader, Script};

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
            "{ ! time { <chain>; } <redirect>; }",
            "for v in <words>; { <script>\n}",
            "{ g() for v do <chain>; done <redirect> <redirect>; g <words>; }",
            "{ function g ( <chain> ); g; }",
            "if [[ <word> =~ ^(#|a ;)|x ]] then <chain>; else <chain>; fi",
            "case done in if|done) <chain> ;& (esac) <chain> ;;& *) esac",
            "<simple> | <simple> <redirect> | <simple> | <simple>",
            ">&-<program> <words>",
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
        let mut bash = assert_cmd::Command::from_std(world.process("bash"));
        bash.args(["-c", &script]).timeout(std::time::Duration::from_secs(20)).output().unwrap();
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

/// Nearly right scripts, in which most of Bash's reserved words and operators meet each other.
const SHAPES: Rules = &[
    ("list", &["<chain> ;", "<chain> \n", "<chain> & <list>", "<chain> ; <list>", "<compound>"]),
    ("chain", &["<stage>", "<stage>", "<stage> <joint> <chain>", "! <stage>", "time <stage>"]),
    ("joint", &["&&", "||", "|", "|&", "| \n"]),
    (
        "stage",
        &["a", "a done", "v=1", "a >f b", "2>&1 a", "<compound>", "<compound> <f >f", "f ( ) <compound>"],
    ),
    (
        "compound",
        &[
            "[[ a ]]",
            "((1))",
            "( <list> )",
            "{ <list> }",
            "if <list> then <list> elif <list> then <list> else <list> fi",
            "until <list> do <list> done",
            "for i in a b ; do <list> done",
            "for i do <list> done",
            "select i \n in ; { <list> }",
            "for ((;;)) { <list> }",
            "case a in ( if | b ) <list> ;& c ) ;; d ) <list> esac",
        ],
    ),
];

#[test]
fn whatever_bash_can_parse_is_read() {
    let (world, mut grammar, mut random) = (World::new(), Grammar::new(SHAPES), fastrand::Rng::with_seed(1));
    let mut parsed = 0;
    for round in 0..cases(400) {
        let script = grammar.generate("list", 4);
        let mut tokens: Vec<&str> = script.split(' ').collect();
        let (one, other) = (random.usize(..tokens.len()), random.usize(..tokens.len()));
        match round % 3 {
            0 => tokens.swap(one, other),
            1 => drop(tokens.remove(one)),
            _ => {}
        }
        // Bash gives up on some scripts in silence, so it is asked to echo each line that it reads.
        let script = tokens.join(" ") + "\n# end\n";
        let output = world.process("bash").args(["-nv", "-c", &script]).output().unwrap();
        if output.status.success() && output.stderr.trim_ascii() == script.trim().as_bytes() {
            assert_eq!(Reader::default().read(&script).1, None, "{script}");
            parsed += 1;
        }
    }
    assert!(parsed > cases(400) / 4, "Bash parsed only {parsed}");
}

/// Chains are parted by `;`, links are in `[]`, and each command is its source.
fn outline(script: &Script) -> String {
    let mut text = String::new();
    for chain in script {
        for link in &chain.links {
            text.extend(
                [(link.is_negated, "!"), (link.is_timed, "time")]
                    .map(|(is, mark)| if is { mark } else { "" }),
            );
            let stages = link.pipeline.iter().map(|command| match &command.body {
                Body::Compound(_, clauses) => {
                    let clauses: Vec<_> = clauses.iter().map(outline).collect();
                    format!("({}){}", clauses.join("/"), command.source)
                }
                _ => command.source.clone(),
            });
            text += &format!("[{}]", stages.collect::<Vec<_>>().join(","));
        }
        text.push(if chain.in_background { '&' } else { ';' });
    }
    text
}

#[test]
fn operators_bind_as_in_bash() {
    for (text, expected) in [
        ("a && b >f c | d || e &", "[a][b >f c,d][e]&"),
        ("a | b | c\nd 2>/dev/null", "[a,b,c];[d 2>/dev/null];"),
        ("a || 0<f b <<E | c\nd\nE\ne", "[a][0<f b <<E,c];[e];"),
        ("! a | b && time ! { c; } >f; ! ! d", "![a,b]!time[([c];)} >f];[d];"),
        ("!(a)\n!\nb", "![([a];))];![!];[b];"),
        ("for f in a; { b; } | c", "[(/[b];)},c];"),
        ("while a; do\\\n b; done <f", "[([a];/[b];)done <f];"),
        ("[[ $x =~ ^(#|a) ]] && b # c", "[[[ $x =~ ^(#|a) ]]][b];"),
        ("[[ -n =~ ]]; b; [[ c ]]", "[[[ -n =~ ]]];[b];[[[ c ]]];"),
    ] {
        let (script, fault) = Reader::default().read(text);
        assert_eq!((outline(&script).as_str(), fault), (expected, None), "{text}");
    }
}

#[test]
fn only_the_lines_before_a_syntax_error_are_read() {
    let errors = [
        "c |", "c && && d", "c; fi", "{ c; } d", "c ;; d", "c (d)", "(c) >f d", "if c; then d; done", "c 'd",
        "c $(d", "c >", "for x; { c; done", "c | ! d", "[[ c; ]]", "c d() { e; }", "{ c\n} }",
    ];
    for error in errors {
        let (script, fault) = Reader::default().read(&format!("a &&\n{{\nb\n}}\nb; {error}"));
        assert_eq!((outline(&script).as_str(), fault), ("[a][([b];)}];", Some(Fault::Syntax)), "{error}");
    }
}
