//! The hook exits 0 whatever happens. The lock then passes the call; a read-only mode denies it.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::hostile;
use crate::support::{BINARY, Said, World, has};

const GREP: &str = "grep -rn x src";

#[test]
fn bad_input_is_passed_in_silence() {
    let world = World::new();
    let deep = "[".repeat(1_000_000);
    let odd_fields = [
        json!({"tool_name": 7}),
        json!({"tool_name": "Bash", "tool_input": [1]}),
        json!({"tool_name": "Read", "tool_input": {"file_path": {}}}),
    ];
    let mut payloads = ["", "{", "null", "[]", "\0", "{\"hook_event_name\":\"PreToolUse\"}", &deep]
        .map(str::to_owned)
        .to_vec();
    payloads.extend(odd_fields.map(|fields| world.payload("PreToolUse", fields)));
    payloads.push(world.bash_payload(GREP).replace("PreToolUse", "PostToolUse"));
    for payload in payloads {
        assert_eq!(world.raw(payload).verdict(), "pass");
    }
    for arguments in
        [&["hook", "--nonsense"][..], &["hook", "--host"], &["hook", "--host", "emacs"], &["hook", "extra"]]
    {
        world.command(arguments).write_stdin(world.bash_payload(GREP)).assert().code(0).stdout("").stderr("");
    }
}

#[test]
fn untidy_input_keeps_its_verdict() {
    let world = World::new();
    let payload = world.bash_payload("grep -rn MARK src");
    let not_utf8 = bstr::ByteSlice::replace(payload.as_bytes(), "MARK", b"\xff");
    let in_key = payload.replace("\"command\"", "\"\\udc00\":1,\"command\"");
    for payload in [
        format!("\u{feff}{payload}\r\n").into_bytes(),
        payload.replace("MARK", "\\ud83d").into(),
        in_key.into(),
        not_utf8,
    ] {
        assert_eq!(world.raw(payload).verdict(), "deny");
    }
    let mut homeless = world.command(&["hook", "--host=claude"]);
    let output = homeless.env_clear().write_stdin(payload).assert().code(0);
    has(&String::from_utf8_lossy(&output.get_output().stdout), &["\"deny\""]);
}

#[test]
fn large_ordinary_commands_are_still_judged() {
    let line = "it's \"text\" with a \\ and $HOME, and enough words to be a line of a usual length\n";
    let body = line.repeat(1_000_000 / line.len());
    World::new().expect(
        "deny",
        &[
            &format!("cat > notes <<'E'\n{body}E\n{GREP}"),
            &format!("cat > notes <<E\n{body}E\n{GREP}"),
            &format!("{}{GREP}", "true && ".repeat(10_000)),
            &format!("{}{GREP}{}", "echo $(".repeat(50), ")".repeat(50)),
            &format!("echo {{\u{10FFFF}; {GREP}"),
        ],
    );
}

#[test]
fn what_cannot_be_judged_passes_the_lock_and_fails_a_read_only_mode() {
    let world = World::new();
    for command in hostile::unjudgeable() {
        assert_eq!(world.mode("build").bash(&command).verdict(), "pass", "{}", &command[..16]);
        let said = world.mode("ask").bash(&command);
        assert!(
            said.text().contains("past the limit of") || said.text().contains("cannot be read as Bash"),
            "{}: {}",
            &command[..16],
            said.text()
        );
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs a limit on a process's memory")]
fn heavy_commands_are_judged_within_half_a_gigabyte() {
    let world = World::new();
    world.mode("debug");
    for command in hostile::heavy() {
        // Only a hook that has got through the command, or to a stated limit, has this to say of it.
        let command = format!("{command}\nrm -r {}", shell_words::quote(world.project.to_str().unwrap()));
        let mut capped = assert_cmd::Command::from_std(world.process("/bin/sh"));
        capped
            .args(["-c", "ulimit -v 524288; exec \"$0\" hook", BINARY])
            .write_stdin(world.bash_payload(&command));
        let said = Said::of(&capped.assert().code(0).stderr("").get_output().stdout);
        let is_judged = [" writes ", "past the limit of", "cannot be read as Bash"]
            .iter()
            .any(|cause| said.text().contains(cause));
        assert!(said.verdict() == "deny" && is_judged, "{}: {}", &command[..20], said.text());
    }
    assert_eq!(world.status()["failures"], json!({"crashes": 0, "time_outs": 0, "last": null}));
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_crash_or_a_closed_pipe_exits_zero_and_a_crash_is_counted() {
    let world = World::new();
    for signal in ["SEGV", "ABRT", "BUS", "PROF"] {
        let mut child =
            world.process(BINARY).arg("hook").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        // More than a pipe holds, so the hook has started reading when this returns.
        let mut input = child.stdin.take().unwrap();
        input.write_all(&vec![b' '; 1 << 20]).unwrap();
        assert!(
            world
                .process("/bin/sh")
                .args(["-c", &format!("kill -{signal} {}", child.id())])
                .status()
                .unwrap()
                .success()
        );
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(0), 0), "{signal}");
    }
    let mut child =
        world.process(BINARY).arg("hook").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(world.bash_payload(GREP).as_bytes()).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
    has(&world.run(&[]), &["the hook crashed 3 times and ran out of time 1 time in the last 7 days"]);
    world.run(&["stats", "--reset"]);
    assert_eq!(world.status()["failures"]["crashes"], 0);
    world.write(world.state().join("failures.log"), "1000000000 crash\nx\n");
    assert_eq!(world.status()["failures"]["crashes"], 0);
}
