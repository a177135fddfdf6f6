//! The words for work modes: what one permits, what a segment does, and the denial.

use super::{Adviser, Question, excerpt};
use crate::NAME;
use crate::call::{Call, Doubt, Effect, Segment, Steering, Target, path};
use crate::policy::lock::Level;
use crate::policy::{Decision, Finding, Globs, Mode, Policy, Regexes, Rule, Shell, Writes};

pub const CONFIG_MISTAKE: &str =
    " A mistake in the config may be the cause; `aowlcode-mode status` names it.";

/// What a segment does, as a phrase: "writes notes.md". Paths below `folder` are given from there.
pub fn describe(effect: &Effect, folder: &str) -> String {
    let place = |target: &Target| {
        let path = target.likely().to_string();
        excerpt(
            path::below(folder, &path).map_or(&path, |rest| if rest.is_empty() { "." } else { rest }),
            120,
        )
    };
    match effect {
        Effect::Read(reading) => {
            let targets: Vec<String> = reading.targets.iter().take(5).map(place).collect();
            format!(
                "{} of {}, {}",
                reading.kind.name(),
                targets.join(", "),
                if reading.is_shown { "shown" } else { "not shown" }
            )
        }
        Effect::Compile(_) => "runs a compiler".into(),
        Effect::Write(target)
        | Effect::WriteTree(target)
        | Effect::WriteInto { destination: target, .. }
        | Effect::MakeFolder(target) => {
            if path::is_absolute(&target.likely()) {
                format!("writes {}", place(target))
            } else {
                "writes a path that is only known as it runs".into()
            }
        }
        Effect::Link => "may make a link".into(),
        Effect::Change(Some(_)) => "changes files or a repository".into(),
        Effect::Change(None) => "changes something".into(),
        Effect::Network => "uses the network".into(),
        Effect::Steer(Steering::Mode { name, .. }) => {
            format!("sets the work mode to {}", excerpt(&name.to_string(), 40))
        }
        Effect::Steer(Steering::Rewire) => format!("may change how {NAME} is set up"),
        Effect::OwnRead => "only reads".into(),
        Effect::BareNames(_) => {
            "passes file names that could be taken for options (start them with ./)".into()
        }
        Effect::Opaque(Doubt::Program) => "runs a program whose effects are not known".into(),
        Effect::Opaque(Doubt::Option(option)) => {
            format!("uses {}, whose effects are not known", excerpt(option, 40))
        }
        Effect::Opaque(Doubt::Word) => {
            "has a word that is only known as it runs (write it out, or quote it after --)".into()
        }
        Effect::Opaque(Doubt::Script) => "runs a script whose effects are not known".into(),
        Effect::Opaque(Doubt::Variable(name)) => {
            format!("sets {}, which changes what programs do", excerpt(name, 40))
        }
        Effect::Opaque(Doubt::Syntax) => "cannot be read as Bash".into(),
        Effect::Opaque(Doubt::Limit(limit)) => format!("cannot be judged: it is past the limit of {limit}"),
    }
}

/// What a mode permits, in a line.
pub fn permits(mode: &Mode) -> String {
    let writes = |policy: &Policy| {
        let plan = (policy.writes == Writes::Plan).then_some("its plan file");
        let paths: Vec<&str> =
            plan.into_iter().chain(policy.allowed_write_paths.iter().flat_map(Globs::sources)).collect();
        if paths.is_empty() { "none".to_owned() } else { paths.join(", ") }
    };
    let mut limits: Vec<String> =
        mode.policies.iter().filter(|policy| policy.limits_writes()).map(writes).collect();
    limits.dedup();
    let writes = if limits.is_empty() { "any".to_owned() } else { limits.join(", and of those only ") };
    let shell = Shell::NAMES.iter().find(|(_, shell)| *shell == mode.shell()).map_or("", |(name, _)| name);
    let mut parts = vec![format!("writes: {writes}"), format!("shell: {shell}")];
    let policies = || mode.policies.iter();
    let lists: [(_, Vec<&str>); 3] = [
        (
            "commands",
            policies().flat_map(|policy| &policy.allowed_bash_commands).flat_map(Regexes::sources).collect(),
        ),
        ("denied tools", policies().flat_map(|policy| &policy.denied_tools).map(String::as_str).collect()),
        ("auto-allowed", mode.auto_allow.iter().map(String::as_str).collect()),
    ];
    parts.extend(
        lists
            .iter()
            .filter(|(_, list)| !list.is_empty())
            .map(|(label, list)| format!("{label}: {}", list.join(", "))),
    );
    parts.extend(policies().any(|policy| policy.denies_network).then(|| "no network".to_owned()));
    excerpt(&parts.join("; "), 600)
}

/// The denial for a call whose judging crashed or ran out of time.
pub fn failure(mode: &str, tool: &str) -> String {
    [
        &title(mode),
        " mode does not allow a call that it could not judge: ",
        NAME,
        " failed or ran out of time while judging this use of ",
        &excerpt(tool, 80),
        ", so none of it ran. Try a shorter, plainer one.",
    ]
    .concat()
}

fn title(mode: &str) -> String {
    let mut letters = mode.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

impl Adviser<'_> {
    /// `writable` lists what the mode does let the agent write.
    pub fn refusal(
        &self,
        mode: &str,
        call: &Call,
        segment: Option<&Segment>,
        finding: &Finding,
        writable: &[String],
    ) -> String {
        let (title, tool) = (title(mode), excerpt(&call.tool, 80));
        let subject =
            match segment.filter(|segment| call.action.command().is_some() && !segment.source.is_empty()) {
                Some(segment) => format!("`{}`", excerpt(&segment.source, 120)),
                None if call.action.command().is_some() => "the command".to_owned(),
                None => tool.clone(),
            };
        let deed = finding.effect.as_ref().map_or(String::new(), |effect| describe(effect, &self.scene.cwd));
        let did = |end: &str| format!("{subject} {deed}{end}");
        let (what, why) = match finding.rule {
            Rule::DeniedTool => (tool.as_str(), "it is among the mode's denied tools.".to_owned()),
            Rule::NoShell => ("shell commands", "it has no shell.".to_owned()),
            Rule::UnlistedCommand => {
                ("this command", format!("{subject} is not among its allowed commands."))
            }
            Rule::UnknownTool => (
                "a tool that may write",
                format!("{tool} is not known to only read; `read_only_tools` in the config can say so."),
            ),
            Rule::ReadOnlyPath => ("a write to a read-only path", did(", and that is marked read-only.")),
            Rule::Loosening => ("a change to its own limits", did(", which could loosen the mode.")),
            Rule::Unprovable => ("what it cannot prove harmless", did(".")),
            Rule::Network => ("use of the network", did(".")),
            _ => ("this change", did(".")),
        };
        if finding.decision == Decision::Ask {
            return format!("{title} mode needs the user's approval: {why}");
        }
        let until = match finding.rule {
            Rule::ReadOnlyPath => {
                "the user changes the mode or that path's access (`/aowl-mode access PATH write`)"
            }
            _ => "the user changes the mode (`/aowl-mode build`)",
        };
        let way = match finding.rule {
            Rule::Unprovable if self.level != Level::Strict => {
                "Commands that provably only read still run; for the rest, tell the user what you would have run.".to_owned()
            }
            Rule::Unprovable | Rule::NoShell | Rule::UnlistedCommand | Rule::DeniedTool
                if self.built_in_row(Question::Text).is_some() =>
            {
                format!(
                    "To read code, run `{}` with search, symbols, outline or show.",
                    excerpt(&self.own_command, 120)
                )
            }
            Rule::Write if !writable.is_empty() => {
                format!("You may write {}.", excerpt(&writable.join(", "), 140))
            }
            _ => "Go on with what the mode allows, and tell the user what you would have done.".to_owned(),
        };
        format!(
            "{title} mode does not allow {what}: {why}\n{NAME} ran none of the call, and it will stay \
             denied until {until}. {way}"
        )
    }
}
