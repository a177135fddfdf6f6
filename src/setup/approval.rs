//! The permission rules that let an agent run the built-in read commands unasked.

use super::{Machine, Scope};
use crate::NAME;
use crate::call::{path, quote};

/// Never `compile`, which runs whatever it is given.
pub const READ_COMMANDS: [&str; 4] = ["search", "symbols", "outline", "show"];

/// How each read command starts: by name, and by path, as a denial spells it when the binary is off `PATH`.
pub fn prefixes(machine: &Machine, scope: Scope) -> Vec<String> {
    let by_path = (scope == Scope::User).then(|| quote(&path::slashed(&machine.executable)));
    let programs = [Some(NAME), by_path.as_deref()];
    let commands_of = |program| READ_COMMANDS.map(|command| format!("{program} {command}"));
    programs.into_iter().flatten().flat_map(commands_of).collect()
}

pub fn settings_rules(prefixes: &[String]) -> Vec<String> {
    prefixes.iter().map(|prefix| format!("Bash({prefix} *)")).collect()
}

pub fn policy(prefixes: &[String]) -> String {
    let list: String =
        prefixes.iter().map(|prefix| format!("  {},\n", toml_edit::Value::from(prefix))).collect();
    format!(
        "[[rule]]\ntoolName = \"run_shell_command\"\ncommandPrefix = [\n{list}]\ndecision = \
         \"allow\"\npriority = 100\n"
    )
}
