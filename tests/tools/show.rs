use crate::project::{Project, assert_has, repeated};

#[test]
fn a_body_comes_with_the_comment_above_it() {
    let expected = "src/ffi/shim.c:6-9\n5: /* The nearest value inside the range. */\n\
        6: int shim_clamp(int value, shim_range range)\n7: {\n\
        8:     return value < range.low ? range.low : smaller(value, range.high);\n9: }\n";
    assert_eq!(Project::new().answer("show shim_clamp '*.c'"), expected);
}

#[test]
fn a_bare_word_is_a_name_before_it_is_a_file() {
    let project = Project::new();
    project.write("main", "\0").write("Makefile", "all:\n");
    assert_has(&project.answer("show main"), "3: proc main() =");
    assert_eq!(project.answer("show Makefile"), "Makefile\n1: all:\n");
}

#[test]
fn windows_are_bounded_and_say_how_to_go_on() {
    let project = Project::new();
    project.write("a b.txt", repeated(5000, |n| format!("line {n}\r")));
    assert_eq!(project.answer("show 'a b.txt:7-8'"), "a b.txt\n7: line 7\n8: line 8\n");
    assert_has(&project.answer("show 'a b.txt'"), "200: line 200\n[goes on");
    assert_has(&project.answer("show 'a b.txt:11'"), "50: line 50\n[goes on");
    assert!(project.answer("show 'a b.txt:4990-'").ends_with("5000: line 5000\n"));
    assert_has(&project.answer("show 'a b.txt:0-99999999999999999999999'"), "[goes on");
    assert_has(&project.expect(1, "show 'a b.txt:6000-6001'"), "only 5000 lines");
    project.expect(2, "show 'a b.txt:9-3'");
    project.expect(2, "show src/gone.nim:1-3");
}

#[test]
fn a_long_body_is_cut_with_the_window_for_the_rest() {
    let project = Project::new();
    project.write("long.nim", format!("proc long() =\n{}", repeated(3000, |n| format!("  echo {n}"))));
    assert!(project.answer("show long").ends_with("-3001]\n"));
}

#[test]
fn a_line_asked_for_alone_is_cut_later() {
    let project = Project::new();
    project.write("wide.txt", "x".repeat(50_000));
    assert!(project.answer("show wide.txt").len() < 1000 && project.answer("show wide.txt:1-1").len() > 6000);
}

#[test]
fn overloads_are_paged() {
    let project = Project::new();
    project.write("many.nim", repeated(12, |n| format!("proc size(x: T{n}): int =\n  body{n}")));
    assert_eq!(project.all_pages("show size many.nim").matches("  body").count(), 12);
}

#[test]
fn a_form_is_cut_out_of_a_crowded_line() {
    let project = Project::new();
    project.write("flat.nif", format!("(stmts{0}(proc :wanted.0 (stmts)){0})", "(call f.0)".repeat(5000)));
    assert_eq!(project.answer("show wanted flat.nif"), "flat.nif:1\n1: (proc :wanted.0 (stmts))\n");
}

#[test]
fn many_targets_come_in_one_call_and_no_line_twice() {
    let project = Project::new();
    project.write("a.txt", repeated(50, |n| format!("line {n}")));
    let text =
        project.answer("show a.txt:2-3,7-7,3-4 main stack.py:push,1-1 Stack::is_full nowhere gone.nim:1-2");
    assert!(
        text.starts_with("a.txt\n2: line 2\n3: line 3\n7: line 7\n4: line 4\nsrc/app.nim:3-4\n3: proc main"),
        "{text}"
    );
    for part in
        ["bindings/stack.py:11-12\n11: ", "\n1: DEPTH", "fn is_full", "has the name nowhere", "gone.nim"]
    {
        assert_has(&text, part);
    }
    assert_eq!(project.answer("show a.txt:2,3"), "a.txt\n2: line 2\n3: line 3\n");
    assert_eq!(project.answer("show a.txt:1,3-4"), "a.txt\n1: line 1\n3: line 3\n4: line 4\n");
    assert_eq!(
        project.answer("show a.txt:1-1 tests/all.nim"),
        "a.txt\n1: line 1\ntests/all.nim\n1: import tlexer, tvm\n"
    );

    project.write(
        "wide.py",
        repeated(8, |n| format!("def f{n}():\n{}", repeated(100, |m| format!("    step({n}, {m}, 'text')")))),
    );
    let output = project.command("show f1 f2 f3 f4 f5 f6 f7 f8").output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap().matches("step(").count(), 800);
}

#[test]
fn a_skim_drops_only_whole_lines_and_keeps_each_citable() {
    let project = Project::new();
    let python = "import os\n\n# Why.\ndef run(job):\n    \"\"\"Runs.\n\n    Long.\"\"\"\n    logger.info(\n        'a)', job)\n    \
        text = '''\n\n    # kept\n    '''\n    if job:   # trailing\n            log.debug('alone')\n    return  text\n";
    project.write("a.py", python.replace('\n', "\r\n"));
    let expected = "a.py\n4|def run(job):\n10| text = '''\n11|\n    # kept\n    '''\n if job:   # trailing\n  log.debug('alone')\n \
        return  text\n[skimmed, not for editing]\n";
    assert_eq!(project.answer("show --skim a.py"), expected);
    project.write(
        "a.go",
        "package a\n\nfunc f() {\n\tif x {\n\t\tg() // note\n\t}\n\n\tif y {\n\t\tlog.Fatal(y)\n\t}\n}\n",
    );
    assert_has(
        &project.answer("show --skim a.go:f"),
        "3|func f() {\n if x {\n  g() // note\n }\n8| if y {\n  log.Fatal(y) } }\n",
    );
}

#[test]
fn every_line_of_a_skim_is_the_line_that_its_count_says() {
    let project = Project::new();
    for file in
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/outlines")).unwrap().flatten()
    {
        let (name, source) =
            (file.file_name().into_string().unwrap(), std::fs::read_to_string(file.path()).unwrap());
        let (lines, mut number): (Vec<&str>, usize) = (source.lines().collect(), 0);
        let text = project.write(&name, &source).answer(&format!("show --skim {name}:1-120"));
        for row in text
            .lines()
            .skip(1)
            .take_while(|row| !row.starts_with("[skimmed") && !row.starts_with("[goes on"))
        {
            let numbered = row.split_once('|').and_then(|(digits, rest)| Some((digits.parse().ok()?, rest)));
            let code;
            (number, code) = numbered.unwrap_or((number + 1, row));
            let rest = code.trim().strip_prefix(lines[number - 1].trim());
            assert!(
                rest.is_some_and(|rest| rest.chars().all(|mark| " )]};,".contains(mark))),
                "{name}:{number}: {row}"
            );
        }
    }
}
