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
    assert_eq!(
        project.answer("show 'a b.txt:7-8'"),
        "a b.txt\n7: line 7\n8: line 8\n[goes on: show 'a b.txt:9-']\n"
    );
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
