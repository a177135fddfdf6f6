use aowlcode_mode::tools::outline::brief;

use crate::project::{Project, assert_has, repeated};

#[test]
fn lists_declarations_with_line_ranges() {
    let project = Project::new();
    for (file, expected) in [
        ("src/lexer.nim", "6-8 type TokenKind*|9-11 type Token*|13 const Operators|15-22 iterator tokens*"),
        ("nimcache/app.s.nif", "3-8 proc main.0.app|9 call main.0.app"),
        ("src/ffi/shim.h", "2 define SHIM_H|4-6 typedef shim_range|8 declare shim_clamp"),
        ("bindings/stack.go", "4 const Depth|7-9 type Stack|11-13 func Stack.Push|15 func isFull"),
        ("bindings/stack.js", "1 const DEPTH|3-9 class Stack| 6-8 method push|11 function isFull"),
        (
            "bindings/stack.py",
            "1 var DEPTH|4-12 class Stack| 7-9 def empty| 11-12 def push|15-17 def _is_full",
        ),
        (
            "bindings/stack.rs",
            "1 const DEPTH|4-7 struct Stack|9-17 impl Stack| 10-12 fn push| 14-16 fn is_full",
        ),
        ("bindings/stack.ts", "1-4 interface Stack| 3 method push|6-9 function isFull|11-13 enum Limit"),
    ] {
        let entries =
            || project.answer(&format!("outline {file}")).lines().skip(1).collect::<Vec<_>>().join("|");
        assert_eq!(entries(), expected);
        let source = std::fs::read_to_string(project.path(file)).unwrap();
        project.write(file, format!("\u{feff}{}", source.replace('\n', "\r\n")));
        assert_eq!(entries(), expected, "with a byte-order mark and CRLF");
    }
}

#[test]
fn the_labelled_cases_hold() {
    #[derive(serde::Deserialize)]
    struct Case {
        file: String,
        run: Vec<String>,
        has: Vec<String>,
        lacks: Vec<String>,
    }
    for row in include_str!("../../fixtures/outlines.jsonl").lines() {
        let (case, project): (Case, _) = (serde_json::from_str(row).unwrap(), Project::new());
        let source = format!("{}/fixtures/outlines/{}", env!("CARGO_MANIFEST_DIR"), case.file);
        project.write(format!("alone/{}", case.file), std::fs::read(source).unwrap());
        let output =
            project.command(&case.run.join(" ")).current_dir(project.path("alone")).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        case.has.iter().for_each(|part| assert_has(&text, part));
        assert!(!case.lacks.iter().any(|part| text.contains(part)) && !text.contains("unsure"), "{text}");
    }
}

#[test]
fn public_gives_exported_signatures() {
    let project = Project::new();
    let expected = "src/parser.nim (32 lines)\n7-11 type Node* = ref object\n26-32 proc parseExpr*(text: string): Node\n";
    assert_eq!(project.answer("outline --public 'src/p*.nim'"), expected);
    let text = project.answer("outline --public bindings src/ffi");
    assert_eq!(text.to_lowercase().matches("push(").count(), 5);
    assert!(
        ["is_full", "func isFull", "Limit", "smaller"].iter().all(|private| !text.contains(private)),
        "{text}"
    );
}

#[test]
fn a_long_outline_gives_the_top_level_first_and_pages() {
    let project = Project::new();
    let class = |n| format!("class C{n}:\n{}", repeated(20, |m| format!("    def m{m}(self): pass")));
    project.write("big.py", repeated(60, class));
    assert_has(&project.answer("outline big.py"), "class C60\n2 def C1.m1\n");
    assert_eq!(project.all_pages("outline big.py").matches(" def ").count(), 1200);
}

#[test]
fn says_why_there_is_no_outline() {
    let project = Project::new();
    assert_has(&project.expect(2, "outline app.nimble"), "show FILE:A-B");
    assert_has(&project.expect(1, "outline tests/all.nim"), "no declarations");
    project.write("huge.py", "#".repeat(11 << 20));
    assert_has(&project.expect(2, "outline huge.py"), "too large");
}

#[test]
fn brief_keeps_to_its_cap() {
    let project = Project::new();
    let brief = |file: &str, cap| brief(&project.path(file), cap);
    assert_eq!(brief("src/vm.nim", 100).unwrap(), "5-9 proc eval*\n11-12 proc $*");
    assert_eq!(brief("src/vm.nim", 25).unwrap(), "5-9 proc eval*\n[1 more]");
    assert!((0..120).all(|cap| brief("src/parser.nim", cap).is_none_or(|text| text.len() <= cap)));
    project.write("huge.py", "def f(): pass\n".repeat(200_000));
    for file in ["huge.py", "app.nimble", "gone.nim", "src", "tests/all.nim"] {
        assert_eq!(brief(file, 1000), None, "{file}");
    }
}

#[test]
fn a_folder_is_mapped_on_one_page_at_any_size() {
    let project = Project::new();
    let text = project.answer("outline src");
    for part in ["src/ 7 files ", "parser.nim 1K: parseExpr Node ", "ffi/ 2 files 1K"] {
        assert_has(&text, part);
    }
    for file in 0..1200 {
        let (folder, size) = (["alpha", "mid/one/two", "zulu"][file % 3], if file == 1199 { 900 } else { 3 });
        project.write(
            format!("{folder}/p{}/m{file}.py", file % 40),
            repeated(size, |n| format!("def work{file}_{n}(): pass")),
        );
    }
    project.write("zulu/cmd/main.go", "package main\nfunc main() {}\n");
    let text = project.answer("outline");
    for part in [
        "entry points: zulu/cmd/main.go",
        "alpha/ 400 files",
        "mid/one/two/ 400 files",
        "zulu/ 401 files",
        "tests/ 3 files",
        "m1199.py 22K: work1199_",
    ] {
        assert_has(&text, part);
    }
    assert!(!text.contains("cut") && !text.contains("--skip"), "{text}");
}
