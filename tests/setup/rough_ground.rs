//! Links, runs side by side, and output that cannot be written.

use std::fs;
use std::os::unix::fs::symlink;

use crate::machine::*;

#[test]
fn a_link_to_the_binary_is_written_in_place_of_its_versioned_path() {
    for typed in ["aowlcode-mode", "../bin/aowlcode-mode", "../Cellar/1.0/aowlcode-mode"] {
        let mut machine = Machine::new();
        machine.place_binary("Cellar/1.0");
        fs::create_dir(machine.path("bin")).unwrap();
        symlink("../Cellar/1.0/aowlcode-mode", machine.path("bin/aowlcode-mode")).unwrap();
        printed(
            machine.program("/bin/sh".as_ref()).args(["-c", &format!("{typed} install {EVERY_HOST}")]),
            true,
        );

        fs::remove_dir_all(machine.path("Cellar")).unwrap();
        fs::remove_file(machine.path("bin/aowlcode-mode")).unwrap();
        machine.place_binary("Cellar/2.0");
        symlink(&machine.binary, machine.path("bin/aowlcode-mode")).unwrap();
        assert_eq!(machine.run(&["doctor"]).matches("denies a sample grep").count(), 7, "{typed}");
    }
}

#[test]
fn a_hard_linked_file_stays_one_file() {
    let (machine, text) = (Machine::new(), "{\"model\": \"x\"}\n");
    machine.write(CLAUDE, text);
    fs::hard_link(machine.path(CLAUDE), machine.path("home/dotfile")).unwrap();
    machine.run(&["install"]);
    assert_has(&machine.read("home/dotfile"), "PreToolUse");
    machine.run(&["uninstall"]);
    assert_eq!([machine.read("home/dotfile"), machine.read(CLAUDE)], [text; 2]);
}

#[test]
fn a_file_that_cannot_grow_is_left_as_it_was() {
    let machine = Machine::new();
    machine.write(CLAUDE, "{}");
    fs::hard_link(machine.path(CLAUDE), machine.path("home/dotfile")).unwrap();
    let before = machine.snapshot();
    let mut shell = machine.program("/bin/sh".as_ref());
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" install --host=claude,codex";
    assert_eq!(
        printed(shell.args(["-c", script]).arg(&machine.binary), false).matches("untouched").count(),
        2
    );
    assert_eq!(machine.snapshot(), before);
}

#[test]
fn runs_side_by_side_leave_nothing_behind() {
    let machine = Machine::new();
    let before = machine.snapshot();
    for verb in ["install", "uninstall"] {
        std::thread::scope(|scope| {
            for hosts in [EVERY_HOST, "--host=claude", "--host=pi,codex"].repeat(3) {
                scope.spawn(|| machine.run(&[verb, hosts]));
            }
        });
    }
    assert_eq!(machine.snapshot(), before);
}

#[test]
fn output_that_cannot_be_written_is_an_error_and_stops_no_work() {
    let machine = Machine::new();
    let run = |line: &str| {
        let mut shell = machine.program("/bin/sh".as_ref());
        let output =
            shell.args(["-c", &format!("exec \"$0\" {line}")]).arg(&machine.binary).output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    assert_eq!(run("install --host=pi <&- >&- 2>&-"), (Some(0), String::new()));
    machine.run(&["doctor"]);
    if !std::path::Path::new("/dev/full").exists() {
        return;
    }
    machine.write("app/a.py", "def f(): pass");
    for command in [
        "install --host=claude,codex",
        "doctor",
        "status",
        "status --json",
        "stats",
        "mode",
        "off",
        "explain ls",
        "search f",
        "outline a.py",
        "completions bash",
    ] {
        let (status, errors) = run(&format!("{command} >/dev/full"));
        assert_eq!((status, errors.lines().count()), (Some(2), 1), "{command}: {errors}");
        assert_has(&errors, "No space left");
        assert_eq!(run(&format!("{command} >/dev/full 2>&1")).0, Some(2), "{command}");
    }
    assert_has(&machine.read(CODEX), "--host codex");
}
