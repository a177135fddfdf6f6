//! The CPU time and memory that hostile commands cost the hook, under a cap of 512 MB. It needs GNU time.

#[path = "../tests/hook/hostile.rs"]
mod hostile;

use std::fs;

use anyhow::{Result, ensure};
use assert_cmd::Command;
use serde_json::json;

const BINARY: &str = env!("CARGO_BIN_EXE_aowlcode-mode");

fn main() -> Result<()> {
    let home = tempfile::tempdir()?;
    let command = |program: &str| {
        let mut command = Command::new(program);
        command.env_clear().env("HOME", home.path());
        command
    };
    // With the config that `install` writes, a denied look-up is also answered.
    let config = home.path().join(".config/aowlcode-mode");
    fs::create_dir_all(&config)?;
    fs::write(config.join("config.toml"), "toolset = \"builtin\"\nlanguages = [\"all\"]")?;
    let (mut slowest, mut largest) = (0.0_f64, 0.0_f64);
    for text in [hostile::unjudgeable(), hostile::heavy()].concat() {
        print!("{:<26} {:>9} bytes", format!("{:?}", &text[..16]), text.len());
        for mode in ["build", "plan", "debug"] {
            command(BINARY).args(["mode", mode, "--session", mode]).ok()?;
            let payload = json!({
                "session_id": mode, "cwd": "/home/dev/app", "hook_event_name": "PreToolUse",
                "tool_name": "Bash", "tool_input": {"command": text},
            });
            let script = r#"ulimit -v 524288; exec /usr/bin/time -f '%U %S %M' "$0" hook"#;
            let output =
                command("/bin/sh").args(["-c", script, BINARY]).write_stdin(payload.to_string()).output()?;
            ensure!(output.status.success(), "the hook did not exit with 0");
            let figures: Vec<f64> = String::from_utf8(output.stderr)?
                .split_whitespace()
                .map(str::parse)
                .collect::<Result<_, _>>()?;
            let (milliseconds, megabytes) = ((figures[0] + figures[1]) * 1e3, figures[2] / 1024.0);
            print!("   {mode} {milliseconds:>4.0} ms {megabytes:>4.0} MB");
            (slowest, largest) = (slowest.max(milliseconds), largest.max(megabytes));
        }
        println!();
    }
    println!("at most {slowest:.0} ms and {largest:.0} MB");
    Ok(())
}
