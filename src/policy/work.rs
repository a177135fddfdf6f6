//! Work modes: what may be changed. Unlike the lock, a read-only mode denies what it cannot know.

use std::cmp::Reverse;

use super::survey::Survey;
use super::writes::{Landmarks, Objection, Writer};
use super::{Decision, Disk, Finding, Mode, Policy, Regexes, Rule, Shell};
use crate::NAME;
use crate::call::{Action, Call, Doubt, Effect, Scene, Segment, Steering, Target, Text};

/// MCP servers whose tools below are known to change nothing.
const KNOWN_SERVERS: [&str; 3] = ["aowlcode", "nimlang", "serena"];
const READ_ONLY_TOOLS: [&str; 19] = [
    "search", "symbols", "defs_uses", "decl_of", "outline", "api", "map", "changes", "nif_outline",
    "nif_query", "nif_render", "nif_diff", "find_symbol", "get_symbols_overview", "find_referencing_symbols",
    "search_for_pattern", "find_file", "list_dir", "read_file",
];
/// Their tools that run a command and do nothing else.
const SHELL_RUNNERS: [&str; 2] = ["run", "execute_shell_command"];

pub struct Work<'a> {
    pub mode: &'a Mode,
    pub landmarks: &'a Landmarks,
    pub session: &'a str,
    pub scene: &'a Scene,
    pub disk: &'a dyn Disk,
    pub resolve_mode: &'a dyn Fn(&str) -> Option<Mode>,
}

fn deny_if(is_denied: bool, rule: Rule) -> Option<Objection> {
    is_denied.then(|| Objection::new(Decision::Deny, rule))
}

/// Whether a list of tools from the config names this call. A final `*` matches any rest.
pub fn names_tool(list: &[String], call: &Call) -> bool {
    let own = if let Action::Mcp { name, .. } = &call.action { name } else { &call.tool };
    list.iter().any(|entry| match entry.strip_suffix('*') {
        Some(start) => call.tool.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start)),
        None => [&call.tool, own]
            .into_iter()
            .map(String::as_str)
            .chain(call.aliases.iter().copied())
            .any(|name| name.eq_ignore_ascii_case(entry)),
    })
}

impl Work<'_> {
    fn limits_anything(&self) -> bool {
        self.mode.limits_anything() || self.landmarks.has_read_only_paths()
    }

    pub fn judge(&self, call: &Call, segments: &[Segment]) -> Option<Finding> {
        let (in_shell, is_limited) = (call.action.command().is_some(), self.limits_anything());
        let (mut findings, survey) = (Vec::new(), Survey::new(self.disk));
        for policy in &self.mode.policies {
            let mut writer = Writer::new(self, policy, &survey, in_shell);
            findings.extend(finding(tool(policy, call), None, None));
            for (index, segment) in segments.iter().enumerate() {
                let first = findings.len();
                let matters = |effect: &&Effect| is_limited || matches!(effect, Effect::Steer(_));
                for effect in segment.effects.iter().filter(matters) {
                    findings.extend(finding(
                        self.effect(&mut writer, call, effect),
                        Some(index),
                        Some(effect),
                    ));
                }
                findings.extend(finding(command(policy, segment).filter(|_| in_shell), Some(index), None));
                writer.history.is_unknown |= segment
                    .effects
                    .iter()
                    .any(|effect| matches!(effect, Effect::Opaque(Doubt::Program | Doubt::Script)));
                if findings[first..]
                    .iter()
                    .any(|found| found.decision == Decision::Deny && !found.is_unproved())
                {
                    break;
                }
            }
        }
        // The agent cannot reword a skill's commands, so the user decides on what cannot be proved.
        if matches!(call.action, Action::Inline { .. }) {
            findings
                .iter_mut()
                .filter(|found| found.is_unproved())
                .for_each(|found| found.decision = Decision::Ask);
        }
        // The first of the strictest. What is known explains it better than a doubt does.
        let is_known = |finding: &Finding| !finding.is_unproved();
        findings.into_iter().min_by_key(|finding| Reverse((finding.decision, is_known(finding))))
    }

    fn effect(&self, writer: &mut Writer, call: &Call, effect: &Effect) -> Option<Objection> {
        let policy = writer.policy;
        let must_prove = policy.shell <= Shell::ReadOnly;
        let unprovable_if = |is_denied| deny_if(is_denied, Rule::Unprovable);
        match effect {
            Effect::Read(_) | Effect::Compile(_) | Effect::OwnRead => None,
            Effect::Write(_)
            | Effect::WriteTree(_)
            | Effect::WriteSome(_)
            | Effect::WriteInto { .. }
            | Effect::Patch { .. }
            | Effect::MakeFolder(_)
            | Effect::Change(_) => writer.change(effect),
            Effect::Otherwise(mishaps, effect) => mishaps
                .iter()
                .any(|mishap| self.may_happen(mishap))
                .then(|| self.effect(writer, call, effect))?,
            Effect::Link | Effect::Refresh => deny_if(must_prove, Rule::Write),
            Effect::Network => deny_if(policy.denies_network, Rule::Network),
            Effect::AwaitsInput => {
                deny_if(self.landmarks.input_is_unseen && writer.is_limited(), Rule::UnseenInput)
            }
            Effect::Steer(steering) => {
                self.loosens(steering).then(|| Objection::new(Decision::Ask, Rule::Loosening))
            }
            Effect::BareNames(folder) => {
                unprovable_if(must_prove && self.disk.has_option_like_name(&folder.likely()))
            }
            Effect::Presumes(premise, path) => {
                unprovable_if(must_prove && !self.holds(*premise, path, writer.survey).unwrap_or(false))
            }
            Effect::Opaque(Doubt::Syntax | Doubt::Limit(_)) => {
                // Another shell's text is never read, so asking about it would be asking about every command.
                let is_bash = !matches!(call.action, Action::ForeignShell { .. });
                unprovable_if(policy.limits_shell()).or(writer.anywhere(Rule::Unprovable).filter(|_| is_bash))
            }
            Effect::Opaque(Doubt::Diversion(_)) => writer.anywhere(Rule::Unprovable),
            Effect::Opaque(Doubt::Variable(_)) => {
                unprovable_if(must_prove || policy.allowed_bash_commands.is_some())
            }
            Effect::Opaque(_) => unprovable_if(must_prove),
        }
    }

    fn loosens(&self, steering: &Steering) -> bool {
        match steering {
            Steering::Mode { name, session }
                if session.as_ref().is_none_or(|session| session.as_str() == self.session) =>
            {
                let mode = name.literal().and_then(self.resolve_mode);
                mode.map_or(self.limits_anything(), |mode| !mode.is_within(self.mode))
            }
            _ => self.limits_anything(),
        }
    }
}

/// Where the objection is to one path of many, the finding's effect is the write of that path.
fn finding(objection: Option<Objection>, segment: Option<usize>, effect: Option<&Effect>) -> Option<Finding> {
    let Objection { decision, rule, path } = objection?;
    let write = path.map(|path| Effect::Write(Target { joined: Text::marked(path) }));
    let effect = match (effect, write) {
        (Some(Effect::Otherwise(mishaps, _)), Some(write)) => {
            Some(Effect::Otherwise(mishaps.clone(), write.into()))
        }
        (effect, write) => write.or(effect.cloned()),
    };
    Some(Finding { decision, rule, segment, effect })
}

fn tool(policy: &Policy, call: &Call) -> Option<Objection> {
    let is_other_shell = matches!(call.action, Action::ForeignShell { .. })
        && policy.denied_tools.iter().any(|tool| tool.eq_ignore_ascii_case("bash"));
    deny_if(is_other_shell || names_tool(&policy.denied_tools, call), Rule::DeniedTool).or_else(|| {
        let is_known = match &call.action {
            Action::Mcp { name, command } => {
                let known: &[&str] = if command.is_some() { &SHELL_RUNNERS } else { &READ_ONLY_TOOLS };
                KNOWN_SERVERS.iter().any(|server| call.tool.contains(server))
                    && known.contains(&name.as_str())
            }
            Action::Unknown | Action::Delegate(_) => false,
            _ => return None,
        };
        (policy.limits_writes() && !is_known && !names_tool(&policy.read_only_tools, call))
            .then(|| Objection::new(Decision::Ask, Rule::UnknownTool))
    })
}

/// This program's own commands pass both lists, so that every mode leaves a way to read code.
fn command(policy: &Policy, segment: &Segment) -> Option<Objection> {
    let is_own = segment.program == NAME
        && segment.effects.iter().all(|effect| matches!(effect, Effect::OwnRead | Effect::Steer(_)));
    let is_unlisted = |allowed: &Regexes| !segment.words.is_empty() && !allowed.matches(segment);
    let is_unlisted = !is_own && policy.allowed_bash_commands.as_ref().is_some_and(is_unlisted);
    deny_if(!is_own && policy.shell == Shell::None, Rule::NoShell)
        .or(deny_if(is_unlisted, Rule::UnlistedCommand))
}
