//! The small modules through which some hosts start the hook.

use serde_json::Value;

use crate::host::Profile;

const START: &str = include_str!("../../hooks/start.ts");
const HEADING: &str = "// Starts the aowlcode-mode hook. `aowlcode-mode install` wrote this file.\n";
const PROGRAM_LINE: &str = "const PROGRAM = ";

/// The one file that a host loads: the part that starts `program`, and then its own `part`.
pub fn text(part: &str, profile: &Profile, program: &str) -> String {
    // A host takes whatever is exported for a plugin.
    let start = START.replace("export ", "").replace("\"HOST\"", &format!("\"{}\"", profile.name));
    let own: String = part.split_inclusive('\n').filter(|line| !line.contains("\"./start.ts\"")).collect();
    aimed(&format!("{HEADING}{start}\n{own}"), program)
}

/// A module's text, made to start `program`. Any other text stays as it is.
pub fn aimed(text: &str, program: &str) -> String {
    let aim = |line: &str| match line.starts_with(PROGRAM_LINE) {
        true => format!("{PROGRAM_LINE}{};\n", Value::from(program)),
        false => line.to_owned(),
    };
    text.split_inclusive('\n').map(aim).collect()
}

/// The program that a module of ours starts.
pub fn program_in(text: &str) -> Option<String> {
    let line = text.lines().find_map(|line| line.strip_prefix(PROGRAM_LINE))?;
    serde_json::from_str(line.trim_end().trim_end_matches(';')).ok()
}
