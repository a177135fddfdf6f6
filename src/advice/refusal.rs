//! The words for work modes: what one permits, what a segment does, and the denial.

use super::{Adviser, Question, excerpt};
use crate::NAME;
use crate::call::{Call, Doubt, Effect, Mishap, Premise, Segment, Steering, Target, path};
use crate::policy::lock::Level;
use crate::policy::{Decision, Finding, Globs, Mode, Policy, Regexes, Rule, Shell, Writes};

pub const CONFIG_MISTAKE: &str =
    " A mistake in the config may be the cause; `aowlcode-mode status` names it.";

const OTHERWISE: &str = "for the rest, tell the user what you would have";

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
        Effect::WriteSome(selection) if selection.spans_checkout => {
            "may rewrite any file of the checkout".into()
        }
        Effect::WriteSome(selection) => format!("may write {}", place(&selection.within)),
        Effect::Patch { file, .. } => format!("writes the files that {} names", place(file)),
        Effect::Otherwise(mishaps, effect) => {
            let cause = mishaps.first().map_or(String::new(), |mishap| match mishap {
                Mishap::NoFolder(path) | Mishap::NoEntry(path) => format!("{} is not there", place(path)),
                Mishap::Unmakable(path) | Mishap::Taken(path) => format!("{} cannot be made", place(path)),
            });
            format!("{} if {cause}", describe(effect, folder))
        }
        Effect::Refresh => "adds to what the repository stores".into(),
        Effect::AwaitsInput => "would run whatever is typed at it later".into(),
        Effect::Presumes(Premise::Exists, file) => format!("creates {} if it is not there", place(file)),
        Effect::Presumes(Premise::NoModule(_), folder) => {
            format!("would run a module in {} that has the name of one of Python's own", place(folder))
        }
        Effect::Presumes(Premise::NoSetting { file, .. }, _) => {
            format!("obeys a `{file}` in its folder, which can make it run a program or write")
        }
        Effect::Presumes(Premise::CurrentLock, _) => "rewrites Cargo.lock if that is out of date".into(),
        Effect::Link => "may make a link".into(),
        Effect::Change(Some(_)) => "changes files or a repository".into(),
        Effect::Change(None) => "changes something outside the project".into(),
        Effect::Network => "uses the network".into(),
        Effect::Steer(Steering::Mode { name, .. }) => {
            format!("sets the work mode to {}", excerpt(&name.to_string(), 40))
        }
        Effect::Steer(Steering::Rewire) => format!("may change how {NAME} is set up"),
        Effect::OwnRead => "only reads".into(),
        Effect::BareNames(_) => "passes file names that could be taken for options".into(),
        Effect::Opaque(Doubt::Program) => "runs a program whose effects are not known".into(),
        Effect::Opaque(Doubt::Option(option)) => {
            format!("uses {}, whose effects are not known", excerpt(option, 40))
        }
        Effect::Opaque(Doubt::Diversion(option)) => {
            format!("uses {}, which may move what it writes", excerpt(option, 40))
        }
        Effect::Opaque(Doubt::Helper(option)) => {
            format!("uses {}, which can run other code", excerpt(option, 40))
        }
        Effect::Opaque(Doubt::Environment(name)) => {
            format!("hands {} to programs, and what they do with it is not known", excerpt(name, 40))
        }
        Effect::Opaque(Doubt::Word) => "has a word that is only known as it runs".into(),
        Effect::Opaque(Doubt::Script) => "runs a script whose effects are not known".into(),
        Effect::Opaque(Doubt::Variable(name)) => {
            format!("sets {}, which changes what programs do", excerpt(name, 40))
        }
        Effect::Opaque(Doubt::Syntax) => "cannot be read as Bash".into(),
        Effect::Opaque(Doubt::Limit(limit)) => format!("cannot be judged: it is past the limit of {limit}"),
    }
}

/// Another way to put the command, where one is known to work.
fn rewording(effect: &Effect) -> Option<&'static str> {
    Some(match effect {
        Effect::Otherwise(..) => "Join `cd` to what follows with `&&`, or use absolute paths.",
        Effect::BareNames(_) => "Start the names with `./`.",
        Effect::Presumes(Premise::NoModule(_), _) => "Add `-I` after `python3`.",
        Effect::Presumes(Premise::CurrentLock, _) => "Add `--locked`.",
        Effect::Opaque(Doubt::Word) => "Write the word out, or quote it after `--`.",
        Effect::Opaque(Doubt::Option(_) | Doubt::Diversion(_) | Doubt::Helper(_) | Doubt::Environment(_)) => {
            "Try it without that."
        }
        Effect::Opaque(Doubt::Variable(_)) => "Leave it as it is, or give your own variable another name.",
        Effect::Opaque(Doubt::Syntax | Doubt::Limit(_)) => "Try a shorter, plainer command.",
        Effect::AwaitsInput => "Give it all its input in the command, with `-c` or a here-document.",
        _ => return None,
    })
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
    if limits.iter().any(|paths| paths == "none") {
        limits = vec!["none".to_owned()];
    }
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
            Rule::MayWrite => (
                "what may write a read-only path",
                match &finding.effect {
                    Some(Effect::Write(target)) if target.joined.literal().is_some() => {
                        format!(
                            "{subject} {}, which is marked read-only.",
                            deed.replacen("writes", "may write", 1)
                        )
                    }
                    _ => did(", so it may reach a path that is marked read-only."),
                },
            ),
            Rule::UnseenInput => ("input that it cannot check", did(".")),
            Rule::Loosening => ("a change to its own limits", did(", which could loosen the mode.")),
            Rule::Unprovable => ("what it cannot prove harmless", did(".")),
            Rule::Network => ("use of the network", did(".")),
            _ => ("this change", did(".")),
        };
        if finding.decision == Decision::Ask {
            return format!("{title} mode needs the user's approval: {why}");
        }
        let until = match finding.rule {
            Rule::ReadOnlyPath | Rule::MayWrite => {
                "the user changes the mode or that path's access (`/aowl-mode access PATH write`)"
            }
            _ => "the user changes the mode (`/aowl-mode build`)",
        };
        let scratch = Call::shell(self.shell_tool, ": > \"$TMPDIR\"/scratch".into());
        let has_scratch =
            || call.action.command().is_some() && self.passes.is_some_and(|passes| passes(&scratch));
        let reworded = finding.effect.as_ref().and_then(rewording);
        let way = match finding.rule {
            _ if let Some(way) = reworded => way.to_owned(),
            Rule::MayWrite => "Name the files to change, and leave the read-only ones out.".to_owned(),
            Rule::Unprovable if self.level != Level::Strict => {
                format!("Commands that provably only read still run; {OTHERWISE} run.")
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
            Rule::Write if has_scratch() => {
                format!("Scratch files may go in the temp folder; {OTHERWISE} done.")
            }
            _ => "Go on with what the mode allows, and tell the user what you would have done.".to_owned(),
        };
        format!(
            "{title} mode does not allow {what}: {why}\n{NAME} ran none of the call, and it will stay \
             denied until {until}. {way}"
        )
    }
}
