//! Checks what every host's hook reads: the variables, the config, the state and the toolset's server.

use std::path::Path;

use super::Finding;
use crate::NAME;
use crate::context::Context;
use crate::host::Host;
use crate::setup::toolset::BUILTIN;
use crate::setup::{Machine, server};
use crate::status::{self, Status};
use crate::store::level::Source;

pub fn examine(machine: &Machine, wired: &[Host]) -> Vec<Finding> {
    let context = Context::of_command(None);
    let status = Status::of(&context);
    let mut findings: Vec<_> = status
        .problems
        .into_iter()
        .map(|what| Finding::Fault { what, fix: "correct or remove it".into() })
        .collect();
    if let Some(state) = context.folders.state.as_deref().filter(|state| !is_writable(state)) {
        findings.push(Finding::Fault {
            what: format!("{} cannot be written, so no mode can be set", machine.show(state)),
            fix: "change its permissions, or point AOWLCODE_STATE_DIR at another folder".into(),
        });
    }
    if findings.is_empty() {
        findings.push(Finding::Fine("the variables, the config and the state are sound".into()));
    }
    findings.extend(status.failures.sentence().map(|what| Finding::Warning {
        what,
        fix: format!("upgrade, and report it if it goes on; `{NAME} stats --reset` clears the count"),
    }));
    findings.push(match status.source {
        Source::Disabled => Finding::Warning {
            what: "the whole hook is turned off".into(),
            fix: "unset AOWLCODE_NO_MODE_GATE".into(),
        },
        _ => Finding::Fine(format!("the lock is {}", status::lock_line(&context.lock))),
    });
    findings.extend(toolset(machine, &status.toolset, wired));
    findings
}

/// Whether the folder, or the one in which it would be made, takes a file.
fn is_writable(folder: &Path) -> bool {
    let nearest = folder.ancestors().find(|folder| folder.exists()).unwrap_or(Path::new("."));
    tempfile::tempfile_in(nearest).is_ok()
}

fn toolset(machine: &Machine, name: &str, wired: &[Host]) -> Vec<Finding> {
    if name == BUILTIN {
        return vec![Finding::Fine("denials offer the built-in commands".into())];
    }
    let is_chosen = server::read_loosely(&machine.config).get("toolset").is_some();
    let has_plugin = |host| server::enabled_plugin(machine, host, NAME).is_some();
    let check = |host: &Host| match (server::registration(machine, *host, name), host.profile().title) {
        (Some(path), title) => {
            Finding::Fine(format!("{title} has the {name} server, from {}", machine.show(&path)))
        }
        (None, title) if name == server::AOWLCODE && !is_chosen && has_plugin(*host) => {
            Finding::Fine(format!("{title} has no {name} server, so the plugin offers the built-in commands"))
        }
        (None, title) => Finding::Warning {
            what: format!("denials name the tools of {name}, but {title} has no such server registered"),
            fix: format!("register it, or put toolset = \"{BUILTIN}\" in {}", machine.show(&machine.config)),
        },
    };
    wired.iter().map(check).collect()
}
