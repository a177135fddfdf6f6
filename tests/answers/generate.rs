//! A seeded project, and look-ups in it.

use fastrand::Rng;

use crate::support::World;

pub const FILES: [&str; 14] = [
    "src/a.py", "src/b.py", "src/b_test.py", "src/deep/c.go", "src/deep/er/d.rs", "src/two words.py",
    "src/crlf.py", "src/open.ts", "src/empty.py", "src/Main.java", "lib/e.py", "lib/notes.md", "lib/f.nim",
    "top.py",
];
/// Only a sweep of the whole project comes to these. The last three are out of view.
pub const ODD_FILES: [&str; 5] = [".github/ci.yml", "data.bin", "run.log", "out/made.py", ".env"];
const WORDS: [&str; 26] = [
    "foo", "Foo", "FOO", "foobar", "bar", "bar_2", "baz(x)", "a.b", "a+b", "12", "7", "def", "end", "# note",
    "é", "École", "[i]", "{k}", "a|b", "-v", "x*y", "\t", "  ", "$v", "^", "a:b",
];

pub fn write_project(world: &World, rng: &mut Rng) {
    for name in FILES.iter().chain(&ODD_FILES) {
        let line = |rng: &mut Rng| {
            (0..rng.usize(0..5)).map(|_| *rng.choice(&WORDS).unwrap()).collect::<Vec<_>>().join(" ")
        };
        let lines: Vec<String> = (0..rng.usize(12..30)).map(|_| line(rng)).collect();
        let text = match *name {
            "src/empty.py" => String::new(),
            "src/crlf.py" => lines.join("\r\n") + "\r\n",
            "src/open.ts" => lines.join("\n") + "last",
            "data.bin" => "\0 foo bar\n".to_owned(),
            _ => lines.join("\n") + "\n",
        };
        world.write(name, text);
    }
    world.write(".gitignore", "*.log\nout/\n.env\n");
    std::fs::create_dir(world.project.join("src/void")).unwrap();
}

pub struct Lookup {
    pub command: String,
    /// Whether the real program's order of files is the disk's.
    pub is_unordered: bool,
}

fn pick(rng: &mut Rng, choices: &[&str]) -> String {
    rng.choice(choices).unwrap().to_string()
}

fn some(rng: &mut Rng, most: usize, choices: &[&str]) -> String {
    (0..rng.usize(0..=most)).map(|_| pick(rng, choices) + " ").collect()
}

fn file(rng: &mut Rng) -> String {
    format!("'{}'", pick(rng, &FILES[..9]))
}

fn files(rng: &mut Rng) -> String {
    match rng.usize(0..8) {
        0 => pick(
            rng,
            &["src/*.py", "src/{a,b}.py", "*/?.py", "src/[ab]*", "src/a.py src/gone.py", "src/*/*.go lib/*"],
        ),
        1 | 2 => format!("{} {}", file(rng), file(rng)),
        _ => file(rng),
    }
}

fn pattern(rng: &mut Rng, pieces: &[&str]) -> String {
    const SHARED: [&str; 20] = [
        "foo", "Foo", "bar", "o", "ba", "a", ".", "é", "É", "[0-9]", "[[:alpha:]]", "[^a-z ]", r"\w", r"\s",
        r"\b", " ", r"\.", r"\[", "def", r"\$",
    ];
    let piece = |rng: &mut Rng| {
        if rng.usize(0..3) == 0 && !pieces.is_empty() { pick(rng, pieces) } else { pick(rng, &SHARED) }
    };
    let body: String = (0..rng.usize(1..4)).map(|_| piece(rng)).collect();
    format!("-e '{}{body}{}'", pick(rng, &["", "", "", "^"]), pick(rng, &["", "", "", "$"]))
}

const BASIC: [&str; 14] =
    ["o*", r"\|", r"\|foobar", "(", "+", "|", r"o\+", r"\(ba\)", r"o\{2\}", "{", r"\<", r"\>", "*", r"b\?"];
const EXTENDED: [&str; 10] = ["o*", "|bar", "|foobar", r"\(", "o+", "(ba|b)", "o{2}", "b?", ".*", r"\|"];

fn grep(rng: &mut Rng, operands: &str, more: &str) -> String {
    const OPTIONS: [&str; 22] = [
        "-n", "-n", "-n", "-i", "-v", "-w", "-x", "-c", "-l", "-L", "-o", "-h", "-H", "-A1", "-B 2", "-C1",
        "-2", "-m1", "-m 3", "-s", "--color=never", "-e end",
    ];
    let (program, pieces): (_, &[&str]) = match rng.usize(0..7) {
        0 | 1 => ("grep -E", &EXTENDED),
        2 => ("grep -F", &["a+b", "(x)", "x*y", "a|b"]),
        3 if rng.bool() => ("grep -P", &[r"\d+", "o+", "(?:ba|b)"]),
        _ => ("grep", &BASIC),
    };
    let mut pattern = pattern(rng, pieces);
    if program == "grep -P" {
        // Whether these know letters beyond ASCII depends on grep's version.
        pattern = pattern.replace(r"\b", "").replace(r"\w", "o").replace("[[:alpha:]]", "a");
    }
    let options = some(rng, 3, &OPTIONS);
    format!("{program} {more}{options}{pattern} {operands}")
}

fn ripgrep(rng: &mut Rng) -> String {
    const OPTIONS: [&str; 29] = [
        "-n", "-n", "-n", "-i", "-S", "-v", "-w", "-x", "-c", "-l", "--files-without-match", "-o", "-I",
        "-H", "-A1", "-B 2", "-C1", "-m2", "-F", "-g '*.py'", "-g '!*_test.py'", "-g '!deep'",
        "-g 'src/**/*.{go,rs}'", "--iglob '*.PY'", "-tpy", "-T py", "--max-depth 2", "--hidden", "-N",
    ];
    let operands = if rng.bool() { files(rng) } else { pick(rng, &["src", "src lib", "./lib/", "src/deep"]) };
    format!("rg {}{} {operands}", some(rng, 3, &OPTIONS), pattern(rng, &EXTENDED))
}

fn picker(rng: &mut Rng) -> String {
    let (a, b) = (rng.usize(1..14), rng.usize(1..30));
    let choices = [
        format!("head -{a}"),
        format!("head -n {a}"),
        format!("head -n -{a}"),
        "head".into(),
        format!("tail -n {a}"),
        format!("tail -n +{a}"),
        format!("sed -n '{a},{b}p'"),
        format!("sed -n '{a}p;{b},$p'"),
        format!("sed -n -e {a},+2p -e '$p'"),
        format!("sed '{a},{b}d'"),
        format!("sed {a}q"),
        format!("sed '{a},{b}!d'"),
        "sed -n '/foo/,/bar/p'".into(),
        format!("sed -n '/def/,{b}{{/end/d;p}}'"),
        format!("sed -n '{a},/o/p'"),
        "sed -n '/Foo/{=;p}'".into(),
        "sed 's/o\\+/<&>/g'".into(),
        "sed -nE 's|^(f)(o*)|\\2\\1|p'".into(),
        "sed 's/^[[:space:]]*//'".into(),
        format!("sed -n '{a}d;{},{b}p'", a + rng.usize(0..2)),
        format!("awk 'NR>={a} && NR<={b}'"),
        format!("awk 'NR=={a},NR=={b} {{print NR\": \"$0}}'"),
        "awk '/foo/,/bar/'".into(),
        "awk '/def/{p=1} p{print} p&&/end/{exit}'".into(),
        format!("awk 'NR<{b} {{printf \"%6d\\t%s\\n\", NR, $0}}'"),
        "awk '!/o/ || NR==2 {print $2, $NF}'".into(),
        "awk -F: '{print $1}'".into(),
        "cat -n".into(),
        "nl".into(),
        "nl -ba".into(),
        "cat".into(),
        "cat -A".into(),
        "cat -E".into(),
        r"awk '/^def \(x\)|a/,/}$/'".into(),
    ];
    rng.choice(choices).unwrap()
}

fn filter(rng: &mut Rng) -> String {
    match rng.usize(0..4) {
        0 => grep(rng, "", ""),
        1 => pick(
            rng,
            &[
                "sort", "sort -u", "sort -r", "sort -rn", "sort -t: -k2,2n", "sort -k2",
                "sort | uniq -c | sort -rn", "uniq", "wc -l", "cut -d: -f1", "cut -d' ' -f2-",
                "cut -d: -f1,3", "tr -d 'o'", "tr '\\n' ' '", "tac",
            ],
        ),
        _ => picker(rng),
    }
}

fn find(rng: &mut Rng, roots: &str) -> String {
    const TESTS: [&str; 14] = [
        "-name '*.py'",
        "-iname 'MAIN*'",
        "-type f",
        "-type d",
        "! -name '*_test.py'",
        "-not -path '*/deep/*'",
        "-path '*/deep*'",
        r"\( -name '*.go' -o -name '*.rs' \)",
        "-name '[a-c].*'",
        "-empty",
        "-name '*.py' -o -type d",
        "-name '?.*'",
        "-name deep -prune -o -type f",
        "-name '*.{py,go}'",
    ];
    let depth = some(rng, 1, &["-maxdepth 2", "-mindepth 2", "-maxdepth 3 -mindepth 1"]);
    format!("find {roots} {depth}{}{}", some(rng, 2, &TESTS), pick(rng, &["", "", "-print"]))
}

pub fn lookup(rng: &mut Rng) -> Lookup {
    const SELECTIONS: [&str; 6] = [
        "--include='*.py'", "--include '*.go'", "--exclude='*_test.py'", "--exclude-dir=deep",
        "--exclude-dir={er,lib}", "-I",
    ];
    let ordered = |command: String| Lookup { command, is_unordered: false };
    let mut lookup = match rng.usize(0..12) {
        0 | 1 => {
            let operands = files(rng);
            ordered(grep(rng, &operands, ""))
        }
        2 | 3 => {
            let (roots, more) = (
                pick(rng, &["src", "src lib", "./src/", "src/deep top.py", ".", ""]),
                some(rng, 2, &SELECTIONS),
            );
            Lookup { command: grep(rng, &roots, &format!("-r {more}")), is_unordered: true }
        }
        4 | 5 => ordered(ripgrep(rng)),
        6..=8 => ordered(format!("{} {}", picker(rng), files(rng))),
        9 => {
            let roots = pick(rng, &["src", "src lib", "./src/", "."]);
            Lookup { command: find(rng, &roots), is_unordered: true }
        }
        10 => {
            let rest = pick(
                rng,
                &[
                    "-name '*.py' -print0 | xargs -0 grep -n foo",
                    "-type f -exec grep -l bar {} +",
                    "-name '*.go' -exec cat {} \\;",
                ],
            );
            Lookup { command: format!("find src {rest}"), is_unordered: true }
        }
        _ => ordered(pick(
            rng,
            &[
                "rg --files src",
                "rg --files -g '*.py' src lib",
                "rg -n foo",
                "rg -l bar .",
                "cd src && rg -c o",
                "rg -U 'o\\n.' src",
                "for f in src/?.py; do echo \"== $f\"; head -2 \"$f\"; done",
                "d=src; grep -c foo $d/a.py \"$d\"/b.py",
                "grep -q zzz src/a.py || sed -n 2p src/b.py",
                "grep -n o src/a.py && echo yes; ls src",
                "grep -n foo < src/a.py",
                "n=$(grep -n o src/a.py | head -1 | cut -d: -f1); sed -n \"$n,$((n + 2))p\" src/a.py",
                "wc -l src/?.py; head -1 src/a.py",
                "if grep -q foo src/a.py; then echo a; else echo b; fi; cat src/b.py",
                "(cd src/deep; grep -n a c.go); cat top.py",
                "grep -rl foo src/deep | sort | xargs head -n 2",
                "head -c 40 src/Main.java | tr -d 'z' | wc -c",
            ],
        )),
    };
    let sweeps_all =
        lookup.command.ends_with([' ', '.']) && lookup.is_unordered || lookup.command.starts_with("find . ");
    for _ in 0..if sweeps_all { 0 } else { rng.usize(0..3) } {
        // What a filter keeps may depend on the order, and `--` on the neighbours.
        if std::mem::take(&mut lookup.is_unordered) {
            lookup.command += " | grep -v -x -e -- | sort";
        }
        lookup.command += &format!(" | {}", filter(rng));
    }
    lookup
}
