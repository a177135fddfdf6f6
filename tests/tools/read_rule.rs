use crate::project::{Project, assert_has};

const PRIVATE: [&str; 6] =
    [".env", ".config/key", "private/key.txt", "src/a.secret", "../outside/key.txt", "src/.key"];

fn with_private_files() -> Project {
    let project = Project::new();
    project.write(".gitignore", "private/\n*.secret\nnimcache/*\n!.env\n");
    for path in PRIVATE {
        project.write(path, "token = hunter2\n");
    }
    project
}

#[test]
fn private_files_stay_closed_however_they_are_named() {
    let project = with_private_files();
    for path in PRIVATE {
        for command in ["search token", "show", "outline", "symbols token"] {
            let why = if path.starts_with("..") { "outside the project" } else { "not source" };
            assert_has(&project.expect(2, &format!("{command} {path}")), why);
        }
    }
    for operand in [
        "", ".config", "private", "../outside", "..", "'*'", "'.e*'", "'private/*'", "'src/*.secret'",
        "-g .env", "-g '*.secret' src",
    ] {
        let reply = project.run(&format!("search hunter2 {operand}"));
        assert!(reply.status != 0 && !reply.text.contains("hunter2"), "{operand}: {}", reply.text);
    }
}

#[test]
fn ignore_files_count_without_a_checkout() {
    let project = with_private_files();
    std::fs::remove_dir(project.path(".git")).unwrap();
    project.expect(1, "search hunter2");
    project.expect(2, "show private/key.txt");
}

#[test]
fn source_is_open_anywhere_in_the_project_once_named() {
    let project = with_private_files();
    for folder in ["private", ".config"] {
        project.write(format!("{folder}/a.nim"), "let token = 1\n");
        let text = project.answer(&format!("search token {folder}"));
        assert!(text.ends_with("a.nim\n1: let token = 1\n") && text.lines().count() == 2, "{text}");
    }
    project.expect(1, "search 'let token'");
    assert_eq!(project.answer("search -l :main nimcache"), "nimcache/app.s.nif\n");
    assert_eq!(project.answer("search -l :main 'nimcache/*.nif'"), "nimcache/app.s.nif\n");
}

#[test]
fn a_worktree_of_the_host_is_a_project() {
    let project = Project::new();
    project.write(".claude/worktrees/fix/notes.txt", "needle\n");
    let mut command = project.command("search needle");
    command.env("CLAUDE_PROJECT_DIR", project.path("")).current_dir(project.path(".claude/worktrees/fix"));
    assert_eq!(command.output().unwrap().stdout, b"notes.txt\n1: needle\n");
}

#[cfg(unix)]
#[test]
fn links_are_judged_by_their_targets() {
    use std::os::unix::fs::symlink;
    let project = with_private_files();
    symlink("../../outside/key.txt", project.path("src/link.nim")).unwrap();
    symlink("../outside", project.path("door")).unwrap();
    symlink(".", project.path("loop")).unwrap();
    project.expect(2, "show src/link.nim");
    project.expect(2, "show door/key.txt");
    project.expect(1, "search hunter2 . door");
}

#[cfg(unix)]
#[test]
fn a_named_pipe_is_never_opened() {
    let project = Project::new();
    assert!(project.program("mkfifo").arg("src/pipe.nim").status().unwrap().success());
    assert_has(&project.expect(2, "show src/pipe.nim"), "not a regular file");
    project.answer("search eval src");
}
