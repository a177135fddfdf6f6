//! The lock: how code may be read. When a target cannot be known, the call passes.

use serde::{Deserialize, Serialize};

use super::{Decision, Disk, Entry, Finding, Layout, Regexes, Rule};
use crate::NAME;
use crate::call::{Action, Call, Effect, Hole, ReadKind, Reading, Scene, Segment, Text, path};
use crate::language::Language;

/// A host without a Read tool may dump one window of up to this many lines.
pub const LONGEST_WINDOW: u32 = 300;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Off,
    #[default]
    Guided,
    Strict,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Guided => "guided",
            Self::Strict => "strict",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::Off, Self::Guided, Self::Strict]
            .into_iter()
            .find(|level| level.name().eq_ignore_ascii_case(name))
    }
}

/// The part of the config that the lock reads.
#[derive(Clone, Debug)]
pub struct Rules {
    pub layout: Layout,
    /// The size in bytes above which source must be read in windows.
    pub read_limit: u64,
    /// Whether that limit is for NIF files alone.
    pub limits_only_nif: bool,
    pub allow: Regexes,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            layout: Layout::default(),
            read_limit: 15_000,
            limits_only_nif: false,
            allow: Regexes::default(),
        }
    }
}

#[derive(Debug, PartialEq)]
pub enum Outcome {
    Pass,
    Deny(Finding),
    /// The call passes only because it names this program.
    Escape(Finding),
}

pub struct Lock<'a> {
    pub level: Level,
    pub rules: &'a Rules,
    pub scene: &'a Scene,
    pub disk: &'a dyn Disk,
    pub host_has_read_tool: bool,
}

impl Lock<'_> {
    pub fn judge(&self, call: &Call, segments: &[Segment]) -> Outcome {
        let whole_call = |rule| Outcome::Deny(deny(rule, Some(0), segments[0].effects.first()));
        match &call.action {
            _ if self.level == Level::Off => Outcome::Pass,
            Action::Grep { .. } => whole_call(Rule::Tool(ReadKind::Search)),
            Action::Glob { .. } => whole_call(Rule::Tool(ReadKind::Walk)),
            Action::Read { windowed: false, .. } if self.reads_large_source(&segments[0]) => {
                whole_call(Rule::WholeFile)
            }
            Action::Shell { command, .. } | Action::ForeignShell { command } => match self.shell(segments) {
                Some(finding) if !command.contains(NAME) => Outcome::Deny(finding),
                Some(finding) if matches!(call.action, Action::Shell { .. }) => Outcome::Escape(finding),
                _ => Outcome::Pass,
            },
            _ => Outcome::Pass,
        }
    }

    /// Each part of a denied call that `guided` stops.
    pub fn all_stopped(&self, call: &Call, segments: &[Segment]) -> Vec<Finding> {
        match self.judge(call, segments) {
            Outcome::Deny(finding) if call.action.command().is_none() => vec![finding],
            _ => self.stopped_in_shell(segments).collect(),
        }
    }

    fn stopped_in_shell(&self, segments: &[Segment]) -> impl Iterator<Item = Finding> {
        segments.iter().enumerate().filter_map(|(index, segment)| {
            let (rule, effect) =
                segment.effects.iter().find_map(|effect| Some((self.rule(effect)?, effect)))?;
            (!self.rules.allow.matches(segment)).then(|| deny(rule, Some(index), Some(effect)))
        })
    }

    fn shell(&self, segments: &[Segment]) -> Option<Finding> {
        let (mut indexed, guided) = (segments.iter().enumerate(), self.stopped_in_shell(segments).next());
        match (self.level, guided) {
            (Level::Strict, Some(finding)) => Some(Finding { rule: Rule::Strict, ..finding }),
            (Level::Strict, None) if segments.is_empty() => Some(deny(Rule::Strict, None, None)),
            (Level::Strict, None) => indexed
                .find(|(_, segment)| segment.program != NAME && !self.rules.allow.matches(segment))
                .map(|(index, _)| deny(Rule::Strict, Some(index), None)),
            (_, guided) => guided,
        }
    }

    fn rule(&self, effect: &Effect) -> Option<Rule> {
        match effect {
            Effect::Compile(_) => Some(Rule::Compiler),
            Effect::Read(reading) if reading.is_shown && !self.is_windowed_read(reading) => {
                let layout = &self.rules.layout;
                let paths: Vec<Text> = reading.targets.iter().map(|target| target.likely()).collect();
                if reading.names.iter().any(|name| layout.has_source_suffix(name))
                    || paths.iter().any(|path| layout.is_source(self.scene, path))
                {
                    Some(Rule::Source(reading.kind))
                } else {
                    paths.iter().any(|path| self.is_sweep(reading, path)).then_some(Rule::Sweep(reading.kind))
                }
            }
            _ => None,
        }
    }

    fn is_windowed_read(&self, reading: &Reading) -> bool {
        let is_many = |path: &Text| path.contains(['*', '?', Hole::Tree.mark()]);
        let is_one_file = matches!(&reading.targets[..], [only] if !is_many(&only.joined));
        let is_short = reading.window.line_count().is_some_and(|lines| lines <= LONGEST_WINDOW);
        !self.host_has_read_tool && reading.kind == ReadKind::Dump && is_one_file && is_short
    }

    fn is_sweep(&self, reading: &Reading, path: &Text) -> bool {
        // A search of every file that `find` lists is a recursive search.
        let is_whole_tree = reading.kind == ReadKind::Search && path.ends_with(Hole::Tree.mark());
        (is_whole_tree || reading.is_recursive)
            && self.rules.layout.holds_code(self.scene, path)
            && (is_whole_tree || self.is_folder(path))
    }

    fn is_folder(&self, path: &Text) -> bool {
        const FILES: [&str; 10] = [
            "makefile", "dockerfile", "justfile", "gemfile", "rakefile", "readme", "license", "changelog",
            "codeowners", "version",
        ];
        let name = path::base_name(path);
        if name.contains(['*', '?', '[']) {
            return name.bytes().all(|byte| byte == b'*');
        }
        match path.literal().and_then(|path| self.disk.entry(path)) {
            Some(entry) => entry == Entry::Folder,
            None if self.scene.roots().any(|root| root == path.as_str()) => true,
            None => path::suffix(name).is_none() && !FILES.iter().any(|file| file.eq_ignore_ascii_case(name)),
        }
    }

    fn reads_large_source(&self, segment: &Segment) -> bool {
        matches!(segment.effects.first(), Some(Effect::Read(reading)) if self.is_large_source(&reading.targets[0].likely()))
    }

    pub fn is_large_source(&self, path: &Text) -> bool {
        // Images and PDFs are not read as text, so no window could be asked of them.
        let is_picture = path::suffix(path).is_some_and(|suffix| {
            ["png", "jpg", "jpeg", "gif", "webp", "pdf", "ipynb"]
                .iter()
                .any(|own| own.eq_ignore_ascii_case(suffix))
        });
        (!self.rules.limits_only_nif || Language::of_path(path) == Some(Language::Nif))
            && !is_picture
            && self.rules.layout.is_source(self.scene, path)
            && matches!(self.disk.entry(path), Some(Entry::File { bytes }) if bytes > self.rules.read_limit)
    }
}

fn deny(rule: Rule, segment: Option<usize>, effect: Option<&Effect>) -> Finding {
    Finding { decision: Decision::Deny, rule, segment, effect: effect.cloned() }
}
