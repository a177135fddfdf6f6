//! Finds out whether the hook really runs, and names the fix where it does not.

mod host;
mod sample;
mod surroundings;
mod switches;

use super::Machine;
use crate::NAME;
use crate::host::Host;

pub enum Finding {
    Fine(String),
    /// The hook works, but not as well as it could.
    Warning {
        what: String,
        fix: String,
    },
    Fault {
        what: String,
        fix: String,
    },
}

/// The findings, under their titles. With no `named` host, it takes each one that is here or wired.
pub fn examine(machine: &Machine, named: &[Host]) -> Vec<(&'static str, Vec<Finding>)> {
    let is_wired = |host: &Host| !machine.wired_places(*host).is_empty();
    let here = machine.hosts();
    let is_wanted = |host: &Host| {
        if named.is_empty() { here.contains(host) || is_wired(host) } else { named.contains(host) }
    };
    let hosts: Vec<_> = Host::ALL.into_iter().filter(is_wanted).collect();
    let mut sections: Vec<_> =
        hosts.iter().map(|host| (host.profile().title, host::examine(machine, *host))).collect();
    let wired: Vec<_> = hosts.into_iter().filter(is_wired).collect();
    let mut own = surroundings::examine(machine, &wired);
    if wired.is_empty() {
        own.push(Finding::Fault {
            what: "no agent runs the hook".into(),
            fix: format!("run `{NAME} install`"),
        });
    }
    sections.push(("Config and state", own));
    sections
}
