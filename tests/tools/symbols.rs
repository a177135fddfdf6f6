use crate::project::{Project, assert_has, repeated};

#[test]
fn nim_names_compare_as_in_nim() {
    let project = Project::new();
    for name in ["parseExpr", "parse_expr", "parseexpr", "'parseExpr*'", "parser.parseExpr"] {
        assert_eq!(
            project.answer(&format!("symbols {name}")),
            "src/parser.nim:26-32 proc parseExpr*(text: string): Node\n"
        );
    }
    assert_has(&project.answer("symbols ParseExpr"), "similar names");
    assert_has(&project.answer("symbols '`$`'"), "src/vm.nim:11-12");
}

#[test]
fn other_names_compare_exactly() {
    assert_eq!(
        Project::new().answer("symbols is_full"),
        "bindings/stack.rs:14-16 fn is_full(&self) -> bool (in Stack)\n"
    );
}

#[test]
fn finds_members_and_narrows_by_owner() {
    let project = Project::new();
    assert_eq!(project.answer("symbols tkEnd"), "src/lexer.nim:8 value tkEnd (in TokenKind)\n");
    assert_eq!(project.answer("symbols Token.kind"), "src/lexer.nim:10 field kind*: TokenKind (in Token)\n");
    assert_eq!(project.answer("symbols Stack::items").lines().count(), 4);
    assert_has(&project.answer("symbols high"), "src/ffi/shim.h:5");
}

#[test]
fn uses_follow_the_declaration() {
    let text = Project::new().answer("symbols parseExpr --uses src");
    assert!(text.starts_with("src/parser.nim:26-32"));
    assert_has(&text, "src/app.nim\nin main 3-4\n 4: echo eval(parse_expr(expression()))\n");
}

#[test]
fn falls_back_to_uses_then_to_similar_names() {
    let project = Project::new();
    assert_has(&project.answer("symbols parseInt"), "its uses:]\nsrc/lexer.nim\nin tokens 15-22\n 19:");
    assert_has(&project.answer("symbols clamp"), "int shim_clamp(");
    project.expect(1, "symbols absent");
    project.expect(1, "symbols _");
    project.expect(2, "symbols ''");
}

#[test]
fn nif_files_give_the_forms_that_match() {
    let project = Project::new();
    assert_has(&project.answer("symbols main nimcache/app.s.nif"), "app.s.nif:3-8 (proc");
    assert_has(&project.answer("symbols main.0.app nimcache/app.p.nif"), "app.p.nif:4-8 (proc");
    assert_eq!(
        project.answer("symbols eval nimcache/app.p.nif"),
        "nimcache/app.p.nif:8 (call ~4 eval \"1 + 2\")\n"
    );
    assert_eq!(project.answer("symbols call nimcache/app.s.nif").lines().count(), 4);
}

#[test]
fn code_inside_a_comment_or_string_declares_nothing() {
    let project = Project::new();
    project.write("q/a.py", "text = \"\"\"\n\ndef quoted(): pass\n\nx = 1\n\"\"\"\n");
    project.write("q/a.rs", "const A: &str = r#\"\n\nfn quoted() {}\n\nfn b() {}\n\"#;\n");
    project.write("q/a.go", "package p\nvar a = `\n\nfunc quoted() {}\n\nfunc b() {}\n`\n");
    project.write("q/a.c", "/*\n\nint quoted(void) {}\n\nint b;\n*/\n");
    assert_has(&project.answer("symbols quoted"), "found no declaration");
}

#[test]
fn a_part_of_a_large_file_gives_the_lines_of_the_whole() {
    let project = Project::new();
    project.write("large.rs", repeated(3000, |n| format!("impl T{n} {{\n    fn f{n}() {{}}\n}}\n")));
    assert_eq!(project.answer("symbols f2000"), "large.rs:7998 fn f2000() (in T2000)\n");
}

#[test]
fn pages_hold_every_declaration_once() {
    let project = Project::new();
    for file in 0..25 {
        project
            .write(format!("many/{file}.rs"), repeated(3, |n| format!("impl T{n} {{ fn create() {{}} }}")));
    }
    let text = project.all_pages("symbols create");
    let found: std::collections::HashSet<&str> =
        text.lines().filter(|line| line.starts_with("many")).collect();
    assert_eq!((found.len(), text.matches("fn create").count()), (75, 75));
    assert_eq!(project.answer("symbols T2.create many/7.rs"), "many/7.rs:2 fn create() (in T2)\n");
}

#[test]
fn uses_leave_out_comments_and_follow_callers() {
    let project = Project::new();
    let source = "def leaf():\n    \"\"\"The leaf.\"\"\"\n    leaf()\ndef twig():\n    # leaf\n    leaf()\ndef bough():\n    twig()\ndef trunk():\n    bough()\n";
    project.write("t/a.py", source);
    let first = "t/a.py:1-3 def leaf()\n[uses:]\nt/a.py\nin leaf 1-3\n 3: leaf()\nin twig 4-6\n 6: leaf()\n";
    assert_eq!(project.answer("symbols leaf --uses"), first);
    assert_eq!(
        project.answer("symbols leaf --depth 2"),
        format!("{first}[uses of twig:]\nt/a.py\nin bough 7-8\n 8: twig()\n")
    );
    assert!(
        project.answer("symbols leaf --uses --depth 9").ends_with(" 10: bough()\n[uses of trunk:]\n[none]\n")
    );
    let both = "t/a.py:4-6 def twig()\nt/a.py:7-8 def bough()\n[uses:]\nt/a.py\nin bough 7-8\n 8: twig()\nin trunk 9-10\n 10: bough()\n";
    assert_eq!(project.answer("symbols twig bough t --uses"), both);
}

#[test]
fn callers_that_overflow_the_page_are_not_offered_a_skip_that_pages_something_else() {
    let project = Project::new();
    project.write("t/a.py", "def leaf(): pass\ndef twig():\n    leaf()\n");
    for file in 0..200 {
        project.write(format!("t/{file}.py"), "twig(with_a_long_argument, and_another_one)\n");
    }
    let answer = project.answer("symbols leaf --depth 2");
    assert_has(&answer, " more of 201 lines, in ");
    assert!(answer.ends_with("or ask for the uses of one name]\n") && !answer.contains("--skip"), "{answer}");
}

#[test]
fn a_pattern_finds_names() {
    let project = Project::new();
    project
        .write("p/a.go", "package p\nfunc semCall() {}\nfunc SemType() { semGone() }\nfunc assemble() {}\n");
    assert_eq!(project.answer("symbols 'sem*'"), "p/a.go:2 func semCall()\np/a.go:3 func SemType()\n");
    assert_eq!(project.answer("symbols '*Type' p"), "p/a.go:3 func SemType()\n");
    project.write("p/b.py", repeated(150, |n| format!("def sem_{n}(): pass")));
    assert_eq!(project.all_pages("symbols 'sem_*'").matches(" def sem_").count(), 150);
}
