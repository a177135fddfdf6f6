use crate::project::{Project, assert_has};

#[test]
fn runs_only_compilers() {
    let project = Project::new();
    for command in
        ["touch made", "sh -c 'touch made'", "env nim", "'nim; touch made'", "nimble test", "nim.sh"]
    {
        assert_has(
            &project.expect(2, &format!("compile -- {command}")),
            "runs only nim, nimony, nifc, hexer",
        );
    }
    assert!(!project.path("made").exists());
    assert_has(&project.expect(2, "compile -- bin/nifc x"), "cannot run bin/nifc");
}

#[cfg(unix)]
mod with_a_stand_in {
    use crate::project::{Project, assert_has, repeated};

    /// A `nimony` that prints `output` and exits with 0. A link, as a script just written can be too busy to run.
    fn printing(output: &str) -> Project {
        let project = Project::new();
        std::os::unix::fs::symlink("/bin/sh", project.path("nimony")).unwrap();
        project.write("output", output).write("c", "cat output");
        project
    }

    #[test]
    fn an_error_fails_whatever_the_exit_status() {
        for error in ["a.nim(1, 2) \x1b[31mError: \x1b[0mundeclared ‘x’\n", "Error: undeclared ‘x’\n"]
        {
            let text = printing(error).expect(1, "compile -- ./nimony c");
            assert_has(&text, "Error: undeclared ‘x’\n[failed: the compiler printed an error");
        }
    }

    #[test]
    fn warnings_cannot_crowd_out_an_error() {
        let warnings = repeated(5000, |n| format!("a.nim({n}, 1) Warning: old [Deprecated]"));
        let text = printing(&format!("{warnings}a.nim(9, 1) Error: bad\n{warnings}"))
            .expect(1, "compile -- ./nimony c");
        assert_has(&text, "Error: bad");
        assert_has(&text, "lines of warnings]");
    }

    #[test]
    fn long_output_keeps_both_ends() {
        let output =
            format!("Hint: ./a [Exec]\n{}{}\nlast", repeated(50_000, |n| n.to_string()), "x".repeat(1 << 20));
        let text = printing(&output).answer("compile -- ./nimony c -r");
        assert!(text.starts_with("1\n2\n") && text.ends_with("x…\nlast\n[ok]\n"), "{text}");
    }
}

#[test]
#[ignore = "needs nim"]
fn nim_prints_only_the_programs_output() {
    let project = Project::new();
    assert_eq!(project.answer("compile -- nim c -r src/app.nim 2 '*' 21"), "42\n[ok]\n");
    project.write("noisy.nim", "echo \"Error: mine\"\necho \"Hint: mine\"\n");
    for options in ["", "--hints:off", "--colors:on"] {
        assert_eq!(
            project.answer(&format!("compile -- nim c {options} -r noisy.nim")),
            "Error: mine\nHint: mine\n[ok]\n"
        );
    }
    project.write("fails.nim", "echo 1\nquit 3\n");
    assert_has(&project.expect(1, "compile -- nim r fails.nim"), "1\nError: execution");
}

#[test]
#[ignore = "needs nim"]
fn nim_errors_keep_their_explanations() {
    let project = Project::new();
    project.write("bad.nim", "import std/os\nproc f(x: int) = discard\nproc g[T](x: T) = f(x)\ng(\"a\")\n");
    let text = project.expect(1, "compile -- nim check bad.nim");
    for part in
        ["instantiation of `g` from here", "bad.nim(3, 20) Error: type mismatch", "proc f(x: int)", "[failed"]
    {
        assert_has(&text, part);
    }
    assert!(!text.contains("Hint") && !text.contains("...."), "{text}");
}
