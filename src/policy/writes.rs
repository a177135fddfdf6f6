//! The part of a work mode that is about paths: where a call may write.

use std::cell::OnceCell;

use serde::{Deserialize, Serialize};

use super::bounds::{Permitted, Protected};
use super::history::History;
use super::patterns::Rooted;
use super::place::{Place, Step, reaches};
use super::survey::{CACHES, Search, Survey, Unsettled};
use super::work::Work;
use super::{Decision, Entry, Globs, Kind, Policy, Rule, Shell};
use crate::call::{Selection, Target, Text, Touch, path};

/// The paths that mean something to a work mode.
#[derive(Clone, Debug, Default)]
pub struct Landmarks {
    /// Relative to the project.
    pub plan_file: Option<String>,
    pub host_plans: Option<String>,
    /// This program's state, config and wiring, as folders and the paths in each. A write to one could
    /// loosen the mode.
    pub controls: Vec<(String, Vec<&'static str>)>,
    pub read_only: Globs,
    pub access: Vec<Access>,
    /// Whether the agent can type at a running command without the hook seeing it. A mode that limits
    /// writes then stops any command that would run what is typed.
    pub input_is_unseen: bool,
}

impl Landmarks {
    pub fn has_read_only_paths(&self) -> bool {
        self.read_only.sources().next().is_some() || self.access.iter().any(|access| access.is_read_only)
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

/// A reason to stop a call.
pub struct Objection {
    pub decision: Decision,
    pub rule: Rule,
    /// The path at fault, where the call does not spell it out.
    pub path: Option<String>,
}

impl Objection {
    pub fn new(decision: Decision, rule: Rule) -> Self {
        Self { decision, rule, path: None }
    }

    fn at(decision: Decision, rule: Rule, path: &str) -> Option<Self> {
        Some(Self { decision, rule, path: Some(path.to_owned()) })
    }

    /// The first of the strictest. Nothing after a denial is looked at.
    pub fn strictest(all: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        let mut first = None;
        for objection in all.into_iter().flatten() {
            if objection.decision == Decision::Deny {
                return Some(objection);
            }
            first = first.or(Some(objection));
        }
        first
    }
}

/// How one path is written.
#[derive(Clone, Copy)]
pub struct Manner<'a> {
    pub touch: Touch,
    /// Whether it is written for sure if the command runs. If not, a read-only path is asked about.
    pub is_sure: bool,
    pub selection: Option<&'a Selection>,
}

impl Manner<'_> {
    pub fn sure(touch: Touch) -> Self {
        Self { touch, is_sure: true, selection: None }
    }

    pub fn unsure(touch: Touch) -> Self {
        Self { is_sure: false, ..Self::sure(touch) }
    }

    fn follows_links(self) -> bool {
        matches!(self.touch, Touch::Content | Touch::Creation)
    }

    fn skips(self, folder: &str) -> bool {
        self.selection.is_some_and(|selection| selection.skips_caches)
            && CACHES.contains(&path::base_name(folder))
    }

    fn on_read_only(self, path: &str) -> Option<Objection> {
        let (decision, rule) =
            if self.is_sure { (Decision::Deny, Rule::ReadOnlyPath) } else { (Decision::Ask, Rule::MayWrite) };
        Objection::at(decision, rule, path)
    }
}

/// One policy's view of the writes of one call.
pub struct Writer<'a> {
    pub work: &'a Work<'a>,
    pub policy: &'a Policy,
    pub survey: &'a Survey<'a>,
    pub history: History,
    in_shell: bool,
    ignores_case: OnceCell<bool>,
    protected: OnceCell<Protected<'a>>,
    permitted: OnceCell<Permitted>,
}

impl<'a> Writer<'a> {
    pub fn new(work: &'a Work<'a>, policy: &'a Policy, survey: &'a Survey<'a>, in_shell: bool) -> Self {
        let (ignores_case, protected, permitted) = Default::default();
        Self {
            work,
            policy,
            survey,
            history: History::default(),
            in_shell,
            ignores_case,
            protected,
            permitted,
        }
    }

    fn ignores_case(&self) -> bool {
        *self.ignores_case.get_or_init(|| self.work.disk.ignores_case(&self.work.scene.project))
    }

    pub fn protected(&self) -> &Protected<'a> {
        self.protected.get_or_init(|| Protected::new(self.work, self.ignores_case()))
    }

    pub fn permitted(&self) -> &Permitted {
        self.permitted.get_or_init(|| Permitted::new(self.work, self.policy, self.ignores_case()))
    }

    /// `shell = "any"` passes everything, unless the mode lists the paths that may be written.
    pub fn is_limited(&self) -> bool {
        match self.in_shell {
            true => self.policy.shell != Shell::Any || self.policy.allowed_write_paths.is_some(),
            false => self.policy.limits_writes(),
        }
    }

    pub fn has_scratch(&self) -> bool {
        self.in_shell && self.policy.shell > Shell::ReadOnly
    }

    /// The objection to a write that may land anywhere.
    pub fn anywhere(&self, rule: Rule) -> Option<Objection> {
        match self.is_limited() {
            true => Some(Objection::new(Decision::Deny, rule)),
            false => self
                .work
                .landmarks
                .has_read_only_paths()
                .then(|| Objection::new(Decision::Ask, Rule::MayWrite)),
        }
    }

    pub fn write(&self, target: &Target, manner: Manner) -> Option<Objection> {
        let paths = self.history.through_links(&target.joined, manner.touch, self.survey);
        Objection::strictest(paths.iter().map(|path| {
            let place =
                path.literal().filter(|_| !self.in_shell).map_or_else(|| Place::new(path), Place::exact);
            let is_listed = !path.likely().is_known_but_for_numbers() || path.has(crate::call::Hole::Below);
            let manner = Manner { is_sure: manner.is_sure && !is_listed, ..manner };
            let found = self
                .at_place(&place, path, manner)
                .unwrap_or_else(|Unsettled| self.anywhere(Rule::Unprovable));
            Objection::strictest([found, self.anywhere(Rule::Write).filter(|_| place.may_be_anywhere)])
        }))
    }

    fn at_place(&self, place: &Place, text: &Text, manner: Manner) -> Search<Objection> {
        let named = match &place.spelled {
            Some(path)
                if place.patterns.is_empty()
                    || manner.selection.is_none_or(|_| manner.touch == Touch::Creation) =>
            {
                self.at_named(path, manner)?
            }
            _ => None,
        };
        if named.is_some() || place.patterns.is_empty() {
            return Ok(named);
        }
        let base = self.work.disk.real_path(&place.base);
        for pattern in &place.patterns {
            let objection = match self.by_pattern(&base, pattern, place, text, manner) {
                None => self.by_disk(&base, pattern, place, manner)?,
                objection => objection,
            };
            if objection.is_some() {
                return Ok(objection);
            }
        }
        Ok(None)
    }

    /// In the shell a link counts as well as what it leads to, since `sed -i` and the like replace it.
    pub fn at_named(&self, path: &str, manner: Manner) -> Search<Objection> {
        let (entry, real) = (self.work.disk.entry_path(path), self.work.disk.real_path(path));
        let through =
            if manner.follows_links() || entry == real { self.at(&real, None, manner)? } else { None };
        let itself =
            if self.in_shell && entry != real { self.at(&entry, Some(Kind::Link), manner)? } else { None };
        Ok(Objection::strictest([through, itself]))
    }

    /// Judges one real path. `kind` is what it is, or is about to be, if that is known.
    pub fn at(&self, path: &str, kind: Option<Kind>, manner: Manner) -> Search<Objection> {
        let protected = self.protected();
        let is_formatting = manner.selection.is_some_and(|selection| !selection.suffixes.is_empty());
        if protected.is_control(path) && !is_formatting {
            return Ok(Objection::at(Decision::Ask, Rule::Loosening, path));
        }
        let is_folder = || {
            kind.map_or_else(
                || self.work.disk.entry(path) == Some(Entry::Folder),
                |kind| kind == Kind::Folder,
            )
        };
        let is_tree = manner.touch == Touch::Tree;
        let is_refused = self.is_limited()
            && !(self.has_scratch() && self.permitted().is_scratch(path, is_tree))
            && !self.permitted().is_writable(path, is_tree && is_folder());
        let refusal = is_refused.then(|| Objection::at(Decision::Deny, Rule::Write, path)).flatten();
        let read_only = match protected.is_read_only(path) {
            true => Some(path.to_owned()),
            false if is_tree && !is_refused => self.read_only_below(path, is_folder(), manner)?,
            false => None,
        };
        let is_there = |control: &&String| manner.is_sure || self.work.disk.entry(control).is_some();
        let control = protected.controls_in(path).take_while(|_| is_tree).find(is_there);
        let loosening = control.and_then(|control| Objection::at(Decision::Ask, Rule::Loosening, control));
        Ok(Objection::strictest([read_only.and_then(|path| manner.on_read_only(&path)), refusal, loosening]))
    }

    /// `rm -r .` writes `vendor` without naming it.
    fn read_only_below(&self, folder: &str, is_there: bool, manner: Manner) -> Search<String> {
        let protected = self.protected();
        let own = protected.spelling.of(folder);
        if let Some(whole) = protected.whole_paths().find(|whole| path::below(&own, whole).is_some()) {
            return Ok(Some(whole.to_owned()));
        }
        let enters = |inner: &str| (inner == folder || !manner.skips(inner)) && protected.may_be_in(inner);
        match is_there && enters(folder) {
            true => self.survey.find(folder, &[Step::Deep], &enters, &mut |path, _| {
                Ok(protected.is_read_only(path).then(|| path.to_owned()))
            }),
            false => Ok(None),
        }
    }

    /// What a pattern reaches by its text alone, which holds for paths that are not there yet too.
    fn by_pattern(
        &self,
        base: &str,
        pattern: &[Step],
        place: &Place,
        text: &Text,
        manner: Manner,
    ) -> Option<Objection> {
        let (protected, is_tree) = (self.protected(), manner.touch == Touch::Tree);
        // What is below a last folder is left to the disk.
        let named = &pattern[..pattern.len() - usize::from(matches!(pattern.last(), Some(Step::Deep)))];
        let sample = named
            .iter()
            .fold(base.to_owned(), |path, step| path::join(path.trim_end_matches('/'), step.text()));
        if protected.is_control(base) {
            return Objection::at(Decision::Ask, Rule::Loosening, base);
        }
        let is_reached = |base: &str, other: &str, or_below| {
            path::below(base, other).is_some_and(|rest| reaches(pattern, rest, is_tree, or_below))
        };
        let own = protected.spelling.of(base);
        let is_walk = pattern.iter().any(|step| matches!(step, Step::Deep));
        let whole = protected.whole_paths().find(|whole| !is_walk && is_reached(&own, whole, false));
        let read_only = match whole {
            _ if protected.is_read_only(base) => {
                Manner { is_sure: manner.selection.is_none(), ..manner }.on_read_only(&sample)
            }
            whole => whole.and_then(|whole| manner.on_read_only(whole)),
        };
        if !self.is_limited() {
            return read_only;
        }
        let (permitted, own) = (self.permitted(), self.permitted().spelling.of(base));
        let is_clear = |(temp, folders): &(String, Vec<String>)| {
            path::below(temp, &own).is_some()
                && !folders
                    .iter()
                    .any(|folder| path::below(folder, &own).is_some() || is_reached(&own, folder, true))
        };
        let is_scratch = self.has_scratch() && permitted.temps.iter().any(is_clear);
        // A list of names may hold `..`.
        let may_escape = place.may_escape || (!self.has_scratch() && text.has(crate::call::Hole::Names));
        let is_permitted = is_scratch || (!may_escape && permitted.is_writable(&sample, false));
        Objection::strictest([
            read_only,
            (!is_permitted).then(|| Objection::new(Decision::Deny, Rule::Write)),
        ])
    }

    /// What a pattern matches on the disk.
    fn by_disk(&self, base: &str, pattern: &[Step], place: &Place, manner: Manner) -> Search<Objection> {
        let protected = self.protected();
        let spared = manner.selection.map_or(&[][..], |selection| &selection.spared);
        self.survey.spend_on_patterns(spared.len())?;
        let spared: Vec<Rooted> = spared.iter().map(|glob| Rooted::new(base, glob)).collect();
        let suffixes = manner.selection.map_or("", |selection| selection.suffixes);
        // Only a link can lead from a folder with nothing protected in it to one with something.
        let may_find = |folder: &str| {
            place.enters_link
                || (manner.touch == Touch::Content
                    && manner.selection.is_none_or(|selection| !selection.skips_caches))
                || protected.may_be_in(folder)
                || protected.controls_in(folder).next().is_some()
                || protected.is_control(folder)
                || (self.is_limited() && !(self.has_scratch() && self.permitted().is_scratch(folder, true)))
        };
        let enters = |folder: &str| {
            (folder == base || !manner.skips(folder))
                && !spared.iter().any(|glob| glob.takes_all_in(folder))
                && may_find(folder)
        };
        if manner.touch == Touch::Creation
            && let Some((name, folders)) = pattern.split_last()
        {
            return self.survey.find(base, folders, &enters, &mut |folder, kind| match kind {
                Kind::File => Ok(None),
                _ => self.at_named(&path::join(folder, name.text()), manner),
            });
        }
        self.survey.find(base, pattern, &enters, &mut |path, kind| {
            let has_suffix = || {
                path::suffix(path).is_some_and(|own| {
                    suffixes.split_ascii_whitespace().any(|suffix| suffix.eq_ignore_ascii_case(own))
                })
            };
            let is_passed_over =
                manner.selection.is_some() && manner.touch != Touch::Tree && kind == Kind::Folder;
            match kind {
                _ if is_passed_over
                    || (!suffixes.is_empty() && !has_suffix())
                    || spared.iter().any(|glob| glob.matches(path)) =>
                {
                    Ok(None)
                }
                Kind::Link if place.enters_link => self.at(&self.work.disk.real_path(path), None, manner),
                Kind::Link => self.at_named(path, manner),
                _ => self.at(path, Some(kind), manner),
            }
        })
    }
}
