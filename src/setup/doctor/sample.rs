//! Runs an installed command line as its host would, on a call that the lock must deny.

use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::host::{Moment, Permission, Profile, Reply, Tool};
use crate::setup::entry::Handler;

/// What the hosts allow the hook.
const PATIENCE: Duration = Duration::from_secs(10);

pub fn denies_a_grep(handler: &Handler, profile: &Profile) -> Result<()> {
    // The call gets a state, a config and a project of its own: the user's are neither read nor counted in.
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let folder = scratch.path();
    let event = profile.event_name(Moment::BeforeTool).context("the host has no such event")?;
    let payload = json!({
        "hook_event_name": event,
        "session_id": "doctor",
        "cwd": folder.to_string_lossy(),
        "tool_name": profile.tool_name(Tool::Shell),
        "tool_input": { "command": "grep -rn parseExpr src" },
    });
    fs::write(folder.join("payload"), payload.to_string())?;
    let (program, arguments) = match &handler.args {
        Some(args) => (handler.command.as_str(), args.clone()),
        None => ("/bin/sh", vec!["-c".to_owned(), handler.command.clone()]),
    };
    let mut command = Command::new(program);
    command
        .args(arguments)
        .current_dir(folder)
        .envs(
            ["AOWLCODE_STATE_DIR", "XDG_CONFIG_HOME", "APPDATA", "CLAUDE_PROJECT_DIR"]
                .map(|name| (name, folder)),
        )
        .env_remove("AOWLCODE_DEFAULT_MODE")
        .env_remove("AOWLCODE_NO_MODE_GATE")
        .env_remove("COPILOT_PROJECT_DIR")
        .stdin(File::open(folder.join("payload"))?)
        .stdout(File::create(folder.join("reply"))?)
        .stderr(Stdio::null());
    let status = crate::child::run_within(&mut command, PATIENCE)
        .context("it does not start")?
        .with_context(|| format!("it did not answer in {} s", PATIENCE.as_secs()))?;
    ensure!(status.success(), "it ended with {status}");
    let reply = fs::read(folder.join("reply"))?;
    ensure!(!reply.is_empty(), "it let a grep of src through");
    let denial =
        serde_json::from_str(&profile.encode(event, &Reply::Permission(Permission::Deny, String::new())))?;
    let is_denial = serde_json::from_slice(&reply).is_ok_and(|reply| has_shape(&reply, &denial));
    ensure!(is_denial, "its answer is not in {}'s format", profile.title);
    Ok(())
}

/// Whether `value` has all of `shape`, where an empty string stands for any text.
fn has_shape(value: &Value, shape: &Value) -> bool {
    match shape {
        Value::Object(members) => members.iter().all(|(key, own)| has_shape(&value[key], own)),
        _ => value == shape || (shape == "" && value.is_string()),
    }
}
