//! Every folder that the shell may be in. `cd` can fail and a branch can be skipped, and a write then
//! lands in the folder from before. Readings use the likeliest folder alone, which is in the scope.

use std::mem;
use std::rc::Rc;

use super::scope::FOLDER;
use super::walk::Walker;
use crate::call::{Doubt, Effect, Hole, Mishap, Scene, Target, Text, path};
use crate::shell::{Condition, Link};

/// Past these, the folder is unknown, or the reason for being in it.
const MOST_FOLDERS: usize = 8;
const MOST_MISHAPS: usize = 16;
const MOST_REMEMBERED: usize = 32;
/// Each `cd` makes the folder's name longer, and no system opens a longer path.
const LONGEST_FOLDER: usize = 4096;

#[derive(Clone, PartialEq)]
struct Stand {
    folder: Text,
    /// The shell is here only if one of these happens. With none, it may be here anyway.
    after: Vec<Mishap>,
}

/// A folder that the script has made or removed on every way to this point.
#[derive(Clone, PartialEq)]
struct Deed {
    folder: Text,
    /// What would have kept it from being made. `None` if it was removed.
    unless: Option<Mishap>,
    removals_before: usize,
}

/// With no stands, no way leads here.
#[derive(Clone, Default, PartialEq)]
pub struct Whereabouts {
    stands: Vec<Stand>,
    deeds: Vec<Deed>,
}

impl Whereabouts {
    pub fn either(one: &Rc<Self>, other: &Rc<Self>) -> Rc<Self> {
        if Rc::ptr_eq(one, other) || other.stands.is_empty() {
            return one.clone();
        }
        if one.stands.is_empty() {
            return other.clone();
        }
        let mut both = Self::clone(one);
        both.deeds.retain(|deed| other.deeds.contains(deed));
        other.stands.iter().for_each(|stand| both.add(stand.clone()));
        both.into()
    }

    /// After a loop whose second round led from `before` to `after`. If that is further on, so is the third.
    pub fn endless(before: &Rc<Self>, after: &Rc<Self>) -> Rc<Self> {
        let mut all = Self::clone(&Self::either(after, before));
        for new in after.stands.iter().filter(|new| before.stands.iter().all(|old| old.folder != new.folder))
        {
            all.add(Stand { folder: Hole::Any.into(), after: new.after.clone() });
        }
        all.into()
    }

    fn add(&mut self, mut stand: Stand) {
        let is_new = self.stands.iter().all(|own| own.folder != stand.folder);
        if (is_new && self.stands.len() >= MOST_FOLDERS) || stand.folder.len() > LONGEST_FOLDER {
            stand.folder = Hole::Any.into();
        }
        let Some(own) = self.stands.iter_mut().find(|own| own.folder == stand.folder) else {
            return self.stands.push(stand);
        };
        let is_anyway = own.after.is_empty() || stand.after.is_empty();
        stand.after.retain(|mishap| !own.after.contains(mishap));
        own.after.append(&mut stand.after);
        if is_anyway || own.after.len() > MOST_MISHAPS {
            own.after.clear();
        }
    }

    fn without_stands(&self) -> Self {
        Self { stands: Vec::new(), deeds: self.deeds.clone() }
    }
}

/// Whether a step fails.
enum Risk {
    Never,
    On(Mishap),
    Anyway,
}

impl Stand {
    /// The stand that is left when a step from this one fails.
    fn failing(&self, risk: Risk) -> Option<Self> {
        match risk {
            Risk::Never => None,
            Risk::On(mishap) if self.after.is_empty() => {
                Some(Self { folder: self.folder.clone(), after: vec![mishap] })
            }
            _ => Some(self.clone()),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Escape {
    Loop,
    Function,
}

/// Where the shell is if the last pipeline succeeded, and if it failed.
pub struct Outcome {
    success: Rc<Whereabouts>,
    failure: Rc<Whereabouts>,
}

/// Whether the shell is in a loop, and in a function.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Nesting {
    in_loop: bool,
    in_function: bool,
}

pub struct Course {
    pub now: Rc<Whereabouts>,
    /// Where the last command leaves the shell if it fails, unless that is `now`.
    on_failure: Option<Rc<Whereabouts>>,
    /// Where `break`, `continue` and `return` have left from.
    escaped: Rc<Whereabouts>,
    nowhere: Rc<Whereabouts>,
    nesting: Nesting,
    /// The known start of each path that may have been removed.
    removals: Vec<String>,
    /// What `mktemp -d` printed. If it failed it printed nothing, and `cd ""` stays where it is.
    temporary: Vec<Text>,
    /// Whether the shell's own name for a folder may be one with its links resolved, as after `cd -P`.
    has_resolved_links: bool,
}

impl From<Text> for Course {
    fn from(folder: Text) -> Self {
        let nowhere = Rc::<Whereabouts>::default();
        Self {
            now: Whereabouts { stands: vec![Stand { folder, after: Vec::new() }], deeds: Vec::new() }.into(),
            on_failure: None,
            escaped: nowhere.clone(),
            nowhere,
            nesting: Nesting::default(),
            removals: Vec::new(),
            temporary: Vec::new(),
            has_resolved_links: false,
        }
    }
}

impl Course {
    /// Moves to where the link runs, and gives where it is skipped.
    pub fn enter_link(&mut self, runs: Condition, last: Option<Outcome>) -> Rc<Whereabouts> {
        self.on_failure = None;
        let Some(Outcome { success, failure }) = last else { return self.nowhere.clone() };
        let skipped;
        (self.now, skipped) = match runs {
            Condition::OnSuccess => (success, failure),
            Condition::OnFailure => (failure, success),
            Condition::Always => (Whereabouts::either(&success, &failure), self.nowhere.clone()),
        };
        skipped
    }

    pub fn leave_link(&mut self, link: &Link, skipped: Rc<Whereabouts>) -> Outcome {
        let (mut success, mut failure) =
            (self.now.clone(), self.on_failure.take().unwrap_or_else(|| self.now.clone()));
        if link.is_negated {
            mem::swap(&mut success, &mut failure);
        }
        let passed_on = if link.runs == Condition::OnFailure { &mut success } else { &mut failure };
        *passed_on = Whereabouts::either(passed_on, &skipped);
        Outcome { success, failure }
    }

    pub fn leave_chain(&mut self, last: Option<Outcome>) {
        self.enter_link(Condition::Always, last);
    }

    pub fn enter_subshell(&mut self) -> (Rc<Whereabouts>, Rc<Whereabouts>, Nesting) {
        (
            self.now.clone(),
            mem::replace(&mut self.escaped, self.nowhere.clone()),
            mem::take(&mut self.nesting),
        )
    }

    pub fn leave_subshell(&mut self, outer: (Rc<Whereabouts>, Rc<Whereabouts>, Nesting)) {
        (self.now, self.escaped, self.nesting) = outer;
        self.on_failure = None;
    }

    pub fn enter(&mut self, escape: Escape) -> Nesting {
        let in_function = self.nesting.in_function || escape == Escape::Function;
        mem::replace(&mut self.nesting, Nesting { in_loop: escape == Escape::Loop, in_function })
    }

    /// An escape may be from a loop further out, so it is kept until the outermost ends.
    pub fn leave(&mut self, outer: Nesting) {
        let failure = self.on_failure.take().unwrap_or_else(|| self.nowhere.clone());
        self.now = Whereabouts::either(&Whereabouts::either(&self.now, &failure), &self.escaped);
        self.nesting = outer;
        if outer == Nesting::default() {
            self.escaped = self.nowhere.clone();
        }
    }

    /// `break` or `return`. Outside a loop or a function, it is only a command that fails.
    pub fn escape(&mut self, escape: Escape) {
        if if escape == Escape::Loop { self.nesting.in_loop } else { self.nesting.in_function } {
            self.escaped = Whereabouts::either(&self.escaped, &self.now);
            self.exit();
        }
    }

    /// How much there is to copy at each `cd`.
    pub fn size(&self) -> usize {
        self.now.deeds.len() + self.now.stands.iter().map(|stand| 1 + stand.after.len()).sum::<usize>()
    }

    pub fn exit(&mut self) {
        self.now = self.nowhere.clone();
    }

    pub fn cannot_fail(&mut self) {
        self.on_failure = Some(self.nowhere.clone());
    }

    /// A redirection that cannot be opened keeps its command from running.
    pub fn may_not_have_run(&mut self, before: &Rc<Whereabouts>) {
        self.on_failure = Some(Whereabouts::either(self.on_failure.as_ref().unwrap_or(&self.now), before));
    }

    pub fn note_removal(&mut self, effect: &Effect, scene: &Scene) {
        let likely;
        let start = match effect {
            Effect::WriteTree(_) | Effect::WriteSome(_) => {
                likely = effect.written().map(Target::likely).unwrap_or_default();
                likely.fixed_start()
            }
            // `make clean` may remove any of the project's folders.
            Effect::Opaque(Doubt::Program | Doubt::Script) => &scene.project,
            _ => return,
        };
        let is_full = self.removals.len() >= MOST_REMEMBERED;
        self.removals.truncate(MOST_REMEMBERED);
        self.removals.push(if is_full { String::new() } else { start.to_owned() });
    }

    fn may_be_removed(&self, folder: &str, since: usize) -> bool {
        self.removals.iter().skip(since.min(MOST_REMEMBERED)).any(|start| folder.starts_with(start))
    }

    fn risk_of_entering(&self, folder: &Text) -> Risk {
        let made = self.now.deeds.iter().rev().find_map(|deed| {
            path::below(folder, &deed.folder).and(deed.unless.as_ref()).zip(Some(deed.removals_before))
        });
        match made {
            Some((mishap, since)) if !self.may_be_removed(folder, since) => Risk::On(mishap.clone()),
            _ if self.may_be_removed(folder, 0) => Risk::Anyway,
            _ => Risk::On(Mishap::NoFolder(Target { joined: folder.clone() })),
        }
    }

    /// `cd`, which takes `..` as text unless it is `physical`.
    pub fn change_folder(&mut self, way: &Text, is_physical: bool) {
        let way = &if self.has_resolved_links && way.contains("..") { way.unsure() } else { way.clone() };
        self.has_resolved_links |= is_physical;
        let (mut success, mut failure) = (self.now.without_stands(), self.now.without_stands());
        for stand in &self.now.stands {
            let folder = if is_physical {
                Target::new(&stand.folder, way).joined
            } else {
                entered(&stand.folder, way)
            };
            let risk = if self.temporary.contains(&folder) {
                let missing = Mishap::NoFolder(Target { joined: Text::marked(path::parent(&folder)) });
                success.add(Stand { folder: folder.clone(), after: stand.after.clone() });
                stand.failing(Risk::On(missing)).into_iter().for_each(|stand| success.add(stand));
                Risk::Never
            } else if path::below(&folder, &stand.folder).is_some()
                && !way.ends_with("..")
                && self.removals.is_empty()
            {
                Risk::Never
            } else {
                self.risk_of_entering(&folder)
            };
            stand.failing(risk).into_iter().for_each(|stand| failure.add(stand));
            success.add(Stand { folder, after: stand.after.clone() });
        }
        (self.now, self.on_failure) = (success.into(), Some(failure.into()));
    }

    /// `mkdir`. Only a folder that is the same on every way here is remembered.
    pub fn make_folders(&mut self, folders: &[&Text], with_parents: bool) {
        let mut now = Whereabouts::clone(&self.now);
        let mut mishaps = Vec::new();
        for folder in folders {
            let Some(folder) = self.settled(folder).filter(|_| now.deeds.len() < MOST_REMEMBERED) else {
                return;
            };
            let target = Target { joined: folder.clone() };
            let was_removed = now.deeds.iter().rfind(|deed| path::below(&folder, &deed.folder).is_some());
            if !with_parents && was_removed.is_none_or(|deed| deed.unless.is_some()) {
                mishaps.push(Mishap::Taken(target.clone()));
            }
            let unless = match with_parents {
                true => Mishap::Unmakable(target),
                false => match self.risk_of_entering(&Text::marked(path::parent(&folder))) {
                    Risk::On(mishap) => mishap,
                    _ => return,
                },
            };
            mishaps.push(unless.clone());
            now.deeds.push(Deed { folder, unless: Some(unless), removals_before: self.removals.len() });
        }
        let mut failure = now.without_stands();
        for (stand, mishap) in
            now.stands.iter().flat_map(|stand| mishaps.iter().map(move |mishap| (stand, mishap)))
        {
            stand.failing(Risk::On(mishap.clone())).into_iter().for_each(|stand| failure.add(stand));
        }
        (self.now, self.on_failure) = (now.into(), Some(failure.into()));
    }

    /// `rm -rf`, which does not mind a missing folder.
    pub fn remove_folders(&mut self, folders: &[&Text]) {
        for folder in folders.iter().take(MOST_REMEMBERED.saturating_sub(self.now.deeds.len())) {
            let deed = self.settled(folder).map(|folder| Deed { folder, unless: None, removals_before: 0 });
            Rc::make_mut(&mut self.now).deeds.extend(deed);
        }
        self.cannot_fail();
    }

    pub fn made_temporary(&mut self, folder: &Text) {
        if self.temporary.len() < MOST_REMEMBERED {
            self.temporary.extend(self.settled(folder));
        }
    }

    fn settled(&self, way: &Text) -> Option<Text> {
        let mut folders = self.now.stands.iter().map(|stand| entered(&stand.folder, way));
        let first = folders.next().filter(|first| !first.is_plural() && first.is_known_but_for_numbers())?;
        folders.all(|other| other == first).then_some(first)
    }
}

/// The folder that `cd way` leads to.
pub fn entered(folder: &str, way: &Text) -> Text {
    let target = Target::new(folder, way);
    let likely = if target.joined.has(Hole::Below) { target.joined.clone() } else { target.likely() };
    if target.joined.has(Hole::Unsure) { likely.unsure() } else { likely }
}

impl Walker<'_> {
    /// Moves without fail, as `env -C` does for the command that it starts.
    pub fn move_to(&mut self, way: &Text) {
        self.scope.set(FOLDER, self.target(way).joined);
        let mut moved = self.course.now.without_stands();
        for stand in &self.course.now.stands {
            moved.add(Stand { folder: Target::new(&stand.folder, way).joined, after: stand.after.clone() });
        }
        (self.course.now, self.course.has_resolved_links) = (moved.into(), true);
    }

    /// The effect in each folder that the shell may be in.
    pub fn in_each_folder(&self, effect: impl Fn(&str) -> Effect) -> Vec<Effect> {
        let Some((first, others)) = self.course.now.stands.split_first() else {
            return vec![effect(&self.scope.folder().likely())];
        };
        let mut effects = vec![effect(&first.folder)];
        for stand in others {
            match effect(&stand.folder) {
                same if same == effects[0] => {}
                other if stand.after.is_empty() => effects.push(other),
                other => effects.push(Effect::Otherwise(stand.after.clone(), other.into())),
            }
        }
        effects
    }
}
