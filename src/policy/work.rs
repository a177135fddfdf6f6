//! Work modes: what may be changed. Unlike the lock, a read-only mode denies what it cannot know.

use serde::{Deserialize, Serialize};

use super::place::Place;
use super::{Decision, Disk, Entry, Finding, Globs, Mode, Policy, Regexes, Rule, Shell, Writes};
use crate::NAME;
use crate::call::{Action, Call, Doubt, Effect, Scene, Segment, Steering, Target, path};

/// MCP servers whose tools below are known to change nothing.
const KNOWN_SERVERS: [&str; 3] = ["aowlcode", "nimlang", "serena"];
const READ_ONLY_TOOLS: [&str; 19] = [
    "search", "symbols", "defs_uses", "decl_of", "outline", "api", "map", "changes", "nif_outline",
    "nif_query", "nif_render", "nif_diff", "find_symbol", "get_symbols_overview", "find_referencing_symbols",
    "search_for_pattern", "find_file", "list_dir", "read_file",
];

/// The paths that mean something to a work mode.
#[derive(Clone, Debug, Default)]
pub struct Landmarks {
    /// Relative to the project.
    pub plan_file: Option<String>,
    pub host_plans: Option<String>,
    /// This program's state, config and wiring: a write to one could loosen the mode.
    pub controls: Vec<String>,
    pub read_only: Globs,
    pub access: Vec<Access>,
}

impl Landmarks {
    /// Whether no path is read-only.
    pub fn is_empty(&self) -> bool {
        self.read_only.sources().next().is_none() && !self.access.iter().any(|access| access.is_read_only)
    }
}

/// What `/aowl-mode access` said of a path. The innermost mark wins, over the config's too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Access {
    pub path: String,
    pub is_read_only: bool,
}

impl Access {
    pub fn name(&self) -> &'static str {
        if self.is_read_only { "read-only" } else { "writable" }
    }
}

pub struct Work<'a> {
    pub mode: &'a Mode,
    pub landmarks: &'a Landmarks,
    pub session: &'a str,
    pub scene: &'a Scene,
    pub disk: &'a dyn Disk,
    pub resolve_mode: &'a dyn Fn(&str) -> Option<Mode>,
}

type Objection = Option<(Decision, Rule)>;

fn deny_if(is_denied: bool, rule: Rule) -> Objection {
    is_denied.then_some((Decision::Deny, rule))
}

/// The first of the strictest.
fn strictest<T>(all: impl Iterator<Item = T>, decision: impl Fn(&T) -> Decision) -> Option<T> {
    all.min_by_key(|one| std::cmp::Reverse(decision(one)))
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
    pub fn limits_anything(&self) -> bool {
        self.mode.limits_anything() || !self.landmarks.is_empty()
    }

    pub fn judge(&self, call: &Call, segments: &[Segment]) -> Option<Finding> {
        let finding = |segment, effect: Option<&Effect>, (decision, rule)| Finding {
            decision,
            rule,
            segment,
            effect: effect.cloned(),
        };
        let in_shell = call.action.command().is_some();
        let is_limited = self.limits_anything();
        let mut findings = Vec::new();
        for policy in &self.mode.policies {
            findings.extend(tool(policy, call).map(|objection| finding(None, None, objection)));
            for (index, segment) in segments.iter().enumerate() {
                for effect in
                    segment.effects.iter().filter(|effect| is_limited || matches!(effect, Effect::Steer(_)))
                {
                    findings.extend(
                        self.effect(policy, effect, in_shell)
                            .map(|objection| finding(Some(index), Some(effect), objection)),
                    );
                }
                if in_shell {
                    findings.extend(
                        command(policy, segment).map(|objection| finding(Some(index), None, objection)),
                    );
                }
                if findings.last().is_some_and(|last| last.decision == Decision::Deny) {
                    break;
                }
            }
        }
        // A known write explains a denial better than a doubt about the same call does.
        findings.sort_by_key(|finding| finding.rule == Rule::Unprovable);
        strictest(findings.into_iter(), |finding| finding.decision)
    }

    fn effect(&self, policy: &Policy, effect: &Effect, in_shell: bool) -> Objection {
        let must_prove = policy.shell <= Shell::ReadOnly;
        let write = |target: &Target, is_tree| {
            let place = if in_shell {
                Place::new(target, is_tree, self.disk)
            } else {
                Place::exact(target, self.disk)
            };
            self.write(policy, &place, in_shell)
        };
        match effect {
            Effect::Read(_) | Effect::Compile(_) | Effect::OwnRead => None,
            Effect::Write(target) => write(target, false),
            Effect::WriteTree(target) => write(target, true),
            Effect::WriteInto { destination, names } => {
                let joined = &destination.joined;
                let is_folder = names.len() > 1
                    || joined.ends_with('/')
                    || self.disk.entry(&joined.likely()) == Some(Entry::Folder);
                match names
                    .iter()
                    .filter(|_| is_folder)
                    .map(|name| Target::new(joined, name))
                    .collect::<Vec<_>>()
                {
                    inside if inside.is_empty() => write(destination, true),
                    inside => {
                        strictest(inside.iter().filter_map(|target| write(target, true)), |objection| {
                            objection.0
                        })
                    }
                }
            }
            Effect::MakeFolder(folder) if self.leads_to_writable(policy, folder) => None,
            Effect::MakeFolder(folder) => write(folder, false),
            // What changes in a repository or a package tree is no file of a writable path.
            Effect::Change(folder) => {
                let place = folder.as_ref().map(|folder| Place::new(folder, false, self.disk));
                let is_scratch = !must_prove && place.as_ref().is_some_and(|place| self.is_scratch(place));
                deny_if(place.is_some_and(|place| self.is_read_only(&place)), Rule::ReadOnlyPath)
                    .or(deny_if(checks_writes(policy, in_shell) && !is_scratch, Rule::Write))
            }
            Effect::Link => deny_if(must_prove, Rule::Write),
            Effect::Network => deny_if(policy.denies_network, Rule::Network),
            Effect::Steer(steering) => self.loosens(steering).then_some((Decision::Ask, Rule::Loosening)),
            Effect::BareNames(folder) => deny_if(
                must_prove
                    && folder.likely().literal().is_some_and(|folder| self.disk.has_option_like_name(folder)),
                Rule::Unprovable,
            ),
            Effect::Opaque(Doubt::Syntax | Doubt::Limit(_)) => {
                deny_if(policy.limits_shell(), Rule::Unprovable)
            }
            Effect::Opaque(Doubt::Variable(_)) => {
                deny_if(must_prove || policy.allowed_bash_commands.is_some(), Rule::Unprovable)
            }
            Effect::Opaque(_) => deny_if(must_prove, Rule::Unprovable),
        }
    }

    fn write(&self, policy: &Policy, place: &Place, in_shell: bool) -> Objection {
        let controls: Vec<String> =
            self.landmarks.controls.iter().map(|control| self.disk.real_path(control)).collect();
        if controls.iter().any(|control| place.is_in(control)) {
            return Some((Decision::Ask, Rule::Loosening));
        }
        let is_permitted = match policy.shell {
            _ if !checks_writes(policy, in_shell) => true,
            _ if !in_shell => self.is_writable(policy, place),
            Shell::None | Shell::ReadOnly => place.is_certain && self.is_writable(policy, place),
            _ => self.is_scratch(place) || (!place.may_escape && self.is_writable(policy, place)),
        };
        deny_if(self.is_read_only(place), Rule::ReadOnlyPath).or(deny_if(!is_permitted, Rule::Write)).or_else(
            || {
                controls
                    .iter()
                    .any(|control| place.touches(control))
                    .then_some((Decision::Ask, Rule::Loosening))
            },
        )
    }

    /// A path from the config in each root. Only the root's own symlinks are followed, so that a
    /// writable folder cannot be a link to one that is not.
    fn locate(&self, path: &str) -> Vec<String> {
        let roots: Vec<String> = match (path.strip_prefix("~/"), &self.scene.home) {
            (Some(rest), Some(home)) => {
                return vec![path::normalize(&path::join(&self.disk.real_path(home), rest))];
            }
            _ if path::is_absolute(path) => return vec![self.disk.real_path(path)],
            _ => self.scene.roots().map(|root| self.disk.real_path(root)).collect(),
        };
        roots.iter().map(|root| path::normalize(&path::join(root, path))).collect()
    }

    fn plan_files(&self, policy: &Policy) -> Vec<String> {
        self.landmarks
            .plan_file
            .iter()
            .filter(|_| policy.writes == Writes::Plan)
            .flat_map(|file| self.locate(file))
            .collect()
    }

    fn is_writable(&self, policy: &Policy, place: &Place) -> bool {
        let is_hosts_plan =
            |folder: &String| place.path.ends_with(".md") && place.is_in(&self.disk.real_path(folder));
        self.plan_files(policy).contains(&place.path)
            || (policy.writes == Writes::Plan && self.landmarks.host_plans.iter().any(is_hosts_plan))
            || policy
                .allowed_write_paths
                .as_ref()
                .is_some_and(|globs| globs.matches(&place.path, |folder| self.locate(folder)))
    }

    fn leads_to_writable(&self, policy: &Policy, folder: &Target) -> bool {
        let place = Place::new(folder, false, self.disk);
        let plan_folders =
            self.plan_files(policy).into_iter().filter_map(|file| Some(file.rsplit_once('/')?.0.to_owned()));
        let allowed =
            policy.allowed_write_paths.iter().flat_map(Globs::folders).flat_map(|folder| self.locate(folder));
        place.is_certain
            && plan_folders.chain(allowed).any(|writable| path::below(&place.path, &writable).is_some())
    }

    fn is_read_only(&self, place: &Place) -> bool {
        let Landmarks { read_only: globs, access, .. } = self.landmarks;
        let real = |folder: &str| {
            self.locate(folder).iter().map(|folder| self.disk.real_path(folder)).collect::<Vec<_>>()
        };
        let marks = access.iter().map(|access| (self.disk.real_path(&access.path), access.is_read_only));
        // `rm -r .` writes `vendor` without naming it.
        let holds = |folder: &str| !place.is_in(folder) && place.touches(folder);
        let by_config = || {
            let mut enclosing =
                std::iter::successors(Some(place.path.as_str()), |path| Some(path.rsplit_once('/')?.0));
            enclosing.any(|path| globs.matches(path, real))
                || globs.folders().flat_map(real).any(|folder| holds(&folder))
        };
        let innermost =
            marks.clone().filter(|(path, _)| place.is_in(path)).max_by_key(|(path, _)| path.len());
        marks.clone().any(|(path, is_read_only)| is_read_only && holds(&path))
            || innermost.map_or_else(by_config, |mark| mark.1)
    }

    /// In the temp folder, and clear of the project and the home folder, which may be there too.
    fn is_scratch(&self, place: &Place) -> bool {
        let real = |folder: &str| self.disk.real_path(folder);
        let mut temps =
            [&self.scene.temp, "/tmp", "/var/tmp"].map(real).into_iter().filter(|temp| place.is_in(temp));
        temps.any(|temp| {
            let home = self
                .scene
                .home
                .as_deref()
                .map(real)
                .filter(|home| path::below(&temp, home).is_some_and(|rest| !rest.is_empty()));
            !self.scene.roots().map(real).chain(home).any(|folder| place.touches(&folder))
        })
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

/// `shell = "any"` passes everything, unless the mode lists the paths that may be written.
fn checks_writes(policy: &Policy, in_shell: bool) -> bool {
    if in_shell {
        policy.shell != Shell::Any || policy.allowed_write_paths.is_some()
    } else {
        policy.limits_writes()
    }
}

fn tool(policy: &Policy, call: &Call) -> Objection {
    let is_other_shell = matches!(call.action, Action::ForeignShell { .. })
        && policy.denied_tools.iter().any(|tool| tool.eq_ignore_ascii_case("bash"));
    deny_if(is_other_shell || names_tool(&policy.denied_tools, call), Rule::DeniedTool).or_else(|| {
        let Action::Mcp { name, command: None } = &call.action else { return None };
        let is_known = KNOWN_SERVERS.iter().any(|server| call.tool.contains(server))
            && READ_ONLY_TOOLS.contains(&name.as_str());
        (policy.limits_writes() && !is_known && !names_tool(&policy.read_only_tools, call))
            .then_some((Decision::Ask, Rule::UnknownTool))
    })
}

/// This program's own commands pass both lists, so that every mode leaves a way to read code.
fn command(policy: &Policy, segment: &Segment) -> Objection {
    let is_own = segment.program == NAME
        && segment.effects.iter().all(|effect| matches!(effect, Effect::OwnRead | Effect::Steer(_)));
    let is_unlisted = |allowed: &Regexes| !segment.words.is_empty() && !allowed.matches(segment);
    deny_if(!is_own && policy.shell == Shell::None, Rule::NoShell).or_else(|| {
        deny_if(
            !is_own && policy.allowed_bash_commands.as_ref().is_some_and(is_unlisted),
            Rule::UnlistedCommand,
        )
    })
}
