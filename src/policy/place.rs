//! A written path, taken apart: the folder that is known, and the pattern below it.

use globset::{GlobBuilder, GlobMatcher};

use crate::call::{Hole, Text, path};

/// A pattern's states are the bits of one number.
const MOST_STEPS: usize = 60;
const LONGEST_NAME: usize = 255;

/// One component of a pattern.
#[derive(Clone)]
pub enum Step {
    Name(String),
    Wild(Wild),
    /// Any number of folders.
    Deep,
}

#[derive(Clone)]
pub struct Wild {
    text: String,
    /// Whether a program does the matching, as `find` does. Its `*` matches a leading dot, and it may
    /// have been told to ignore case.
    is_lenient: bool,
    matcher: std::cell::OnceCell<Option<GlobMatcher>>,
}

impl Step {
    fn new(text: String, is_lenient: bool) -> Self {
        match text.as_str() {
            "**" => Self::Deep,
            _ if is_wild(&text) => Self::Wild(Wild { text, is_lenient, matcher: Default::default() }),
            _ => Self::Name(text),
        }
    }

    /// As it reads, which is also the name that a shell uses if nothing matches.
    pub fn text(&self) -> &str {
        match self {
            Self::Name(text) | Self::Wild(Wild { text, .. }) => text,
            Self::Deep => "*/*",
        }
    }

    pub fn matches(&self, name: &str) -> bool {
        let wild = match self {
            Self::Deep => return true,
            Self::Name(own) => {
                return own.eq_ignore_ascii_case(name) || (!own.is_ascii() && !name.is_ascii());
            }
            Self::Wild(wild) => wild,
        };
        if name.starts_with('.') && !wild.is_lenient && !wild.text.starts_with('.') {
            return false;
        }
        let is_same =
            |one: &str, other: &str| one == other || (wild.is_lenient && one.eq_ignore_ascii_case(other));
        // Most have one `*`, and compiling a glob costs as much as the rest of the hook.
        if let Some((start, end)) =
            wild.text.split_once('*').filter(|(start, end)| !is_wild(start) && !is_wild(end))
        {
            let rest = name.get(start.len()..).filter(|_| is_same(&name[..start.len()], start));
            return rest
                .and_then(|rest| rest.get(rest.len().checked_sub(end.len())?..))
                .is_some_and(|own| is_same(own, end));
        }
        let compile = || {
            let glob = GlobBuilder::new(&wild.text).case_insensitive(wild.is_lenient).build().ok();
            glob.filter(|_| !wild.text.contains("[:") && wild.text.is_ascii())
                .map(|glob| glob.compile_matcher())
        };
        name == wild.text
            || wild.matcher.get_or_init(compile).as_ref().is_none_or(|matcher| matcher.is_match(name))
    }
}

/// Formatters read braces themselves.
fn is_wild(text: &str) -> bool {
    text.contains(['*', '?', '[']) || (text.contains('{') && text.contains(','))
}

fn is_deep(mark: char) -> bool {
    Hole::of(mark).is_some_and(|hole| hole != Hole::Number)
}

pub struct Place {
    /// The known folder above the pattern, or with no pattern the whole path. Its links are not resolved.
    pub base: String,
    /// What may be written below `base`. A hole inside a name may hold slashes or none, so there may be two.
    pub patterns: Vec<Vec<Step>>,
    /// The path as it reads, unless it has holes. A quoted `[id]` is a name like any other.
    pub spelled: Option<String>,
    /// Whether it may be any path at all, beside those that the rest describes.
    pub may_be_anywhere: bool,
    /// Whether a hole in it could hold `..`.
    pub may_escape: bool,
    /// Whether a slash at its end takes it through a link there.
    pub enters_link: bool,
}

impl Place {
    /// A path that no shell has expanded, in which `[` and `*` are plain characters.
    pub fn exact(path: &str) -> Self {
        let (base, spelled) = (path.to_owned(), Some(path.to_owned()));
        Self {
            base,
            spelled,
            patterns: Vec::new(),
            may_be_anywhere: false,
            may_escape: false,
            enters_link: false,
        }
    }

    pub fn new(joined: &Text) -> Self {
        let text = joined.replace(Hole::Unsure.mark(), "");
        // More text after a path makes another name of it.
        let text = match text.trim_end_matches(['/', '.']).strip_suffix(Hole::Below.mark()) {
            Some(path) => format!("{}/{}", path.replace(Hole::Below.mark(), ""), Hole::Tree.mark()),
            None => text.replace(Hole::Below.mark(), ""),
        };
        let numbered = text.replace(Hole::Number.mark(), "0");
        let mut place = Self {
            spelled: Text::marked(&*numbered).literal().map(str::to_owned),
            may_be_anywhere: joined.has(Hole::Unsure),
            may_escape: joined.has(Hole::Any) || joined.has(Hole::Words),
            enters_link: text.ends_with('/') || text.ends_with("/."),
            ..Self::exact(&numbered)
        };
        let is_open = |name: &str| is_wild(name) || name.contains(|mark| Hole::of(mark).is_some());
        let known: usize = text.split_inclusive('/').take_while(|name| !is_open(name)).map(str::len).sum();
        let (base, rest) = text.split_at(known);
        let names: Vec<&str> = path::components(rest).take(MOST_STEPS).collect();
        let is_everywhere = path::components(base).next().is_none() && rest.starts_with(is_deep);
        let is_too_long =
            names.len() > MOST_STEPS / 3 || names.iter().any(|name| name.len() > 2 * LONGEST_NAME);
        if !path::is_absolute(base) || is_everywhere || is_too_long {
            return Self { base: String::new(), spelled: None, may_be_anywhere: true, ..place };
        }
        if !names.is_empty() {
            place.base = base.to_owned();
            place.add_patterns(&names);
        }
        place
    }

    fn add_patterns(&mut self, names: &[&str]) {
        self.patterns = vec![Vec::new()];
        let mut is_lenient = false;
        for name in names {
            is_lenient |= name.contains(is_deep);
            let step = |text: &str| {
                Step::new(text.replace(is_deep, "*").replace(Hole::Number.mark(), "[0-9]*"), is_lenient)
            };
            let (Some(first), Some(last)) = (name.find(is_deep), name.rfind(is_deep)) else {
                // What a wildcard matches may be a link, from which `..` leads anywhere.
                self.may_be_anywhere |= *name == "..";
                self.patterns.iter_mut().for_each(|pattern| pattern.push(step(name)));
                continue;
            };
            let mark_length = Hole::Any.mark().len_utf8();
            let mut deep = vec![Step::Deep];
            deep.extend((name.len() > last + mark_length).then(|| step(&name[last..])));
            if first > 0 && self.patterns.len() == 1 {
                let shallow = [&self.patterns[0][..], &[step(name)]].concat();
                self.patterns[0].push(step(&name[..first + mark_length]));
                self.patterns[0].extend(deep);
                self.patterns.insert(0, shallow);
            } else {
                self.patterns.iter_mut().for_each(|pattern| pattern.extend(deep.clone()));
            }
        }
    }
}

/// The places that a path has reached in a pattern.
#[derive(Clone, Copy, PartialEq)]
pub struct States(u64);

impl States {
    pub fn start(pattern: &[Step]) -> Self {
        Self(1).with_skips(pattern)
    }

    fn has(self, step: usize) -> bool {
        self.0 >> step & 1 == 1
    }

    fn with_skips(mut self, pattern: &[Step]) -> Self {
        for (at, step) in pattern.iter().enumerate() {
            self.0 |= u64::from(self.has(at) && matches!(step, Step::Deep)) << (at + 1);
        }
        self
    }

    /// The states after one more name. A walk does not go on through a link, but a wildcard does.
    pub fn after(self, pattern: &[Step], name: &str, is_link: bool) -> Self {
        let mut next = 0;
        for (at, step) in pattern.iter().enumerate().filter(|(at, step)| self.has(*at) && step.matches(name))
        {
            next |= 1 << (at + usize::from(is_link || !matches!(step, Step::Deep)));
        }
        Self(next).with_skips(pattern)
    }

    pub fn is_walking(self, pattern: &[Step]) -> bool {
        pattern.iter().enumerate().any(|(at, step)| self.has(at) && matches!(step, Step::Deep))
    }

    pub fn is_match(self, pattern: &[Step]) -> bool {
        self.has(pattern.len())
    }

    pub fn goes_on(self, pattern: &[Step]) -> bool {
        self.0 & !(1 << pattern.len()) != 0
    }
}

/// Whether the pattern matches `path`, a folder above it, or with `or_below` something below it.
pub fn reaches(pattern: &[Step], path: &str, is_tree: bool, or_below: bool) -> bool {
    let mut states = States::start(pattern);
    for name in path::components(path) {
        if is_tree && states.is_match(pattern) {
            return true;
        }
        states = states.after(pattern, name, false);
    }
    states.is_match(pattern) || (or_below && states.goes_on(pattern))
}
