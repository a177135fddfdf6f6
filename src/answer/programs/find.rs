//! find, with tests of names, paths and kinds.

use std::fs::{self, FileType};
use std::mem::take;
use std::path::Path;

use super::search::Root;
use super::{Outcome, start};
use crate::answer::Gap;
use crate::answer::name_pattern;
use crate::answer::script::{Interpreter, Job};
use crate::answer::stream::{Origin, Stream};
use crate::call::{Text, path};
use crate::tools::traversal::{Entry, Sight, Wanted};
use crate::wildcard::Wildcard;

const MOST_WORDS: usize = 400;

enum Test {
    Name(Wildcard),
    Path(Wildcard),
    Kind(String),
    Empty,
    Always,
    Prune,
    /// The index of an action.
    Act(usize),
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

#[derive(PartialEq)]
enum Action {
    Print(u8),
    /// A command, and whether it takes all the paths at once.
    Run(Vec<String>, bool),
}

struct Candidate<'a> {
    name: &'a str,
    real: &'a Path,
    kind: FileType,
}

#[derive(Default)]
struct Verdict {
    actions: Vec<usize>,
    prunes: bool,
}

impl Test {
    fn holds(&self, candidate: &Candidate, verdict: &mut Verdict) -> bool {
        let &Candidate { name, real, kind } = candidate;
        match self {
            Self::Name(glob) => glob.is_match(name.trim_end_matches('/').rsplit('/').next().unwrap_or(name)),
            Self::Path(glob) => glob.is_match(name),
            Self::Kind(kinds) => [('f', kind.is_file()), ('d', kind.is_dir()), ('l', kind.is_symlink())]
                .iter()
                .any(|(letter, is_so)| *is_so && kinds.contains(*letter)),
            Self::Empty if kind.is_dir() => {
                fs::read_dir(real).is_ok_and(|mut entries| entries.next().is_none())
            }
            Self::Empty => kind.is_file() && real.metadata().is_ok_and(|facts| facts.len() == 0),
            Self::Always => true,
            Self::Prune => {
                verdict.prunes = true;
                true
            }
            Self::Act(index) => {
                verdict.actions.push(*index);
                true
            }
            Self::Not(test) => !test.holds(candidate, verdict),
            Self::All(tests) => tests.iter().all(|test| test.holds(candidate, verdict)),
            Self::Any(tests) => tests.iter().any(|test| test.holds(candidate, verdict)),
        }
    }
}

struct Parser<'a> {
    words: &'a [Text],
    actions: Vec<Action>,
    depths: (usize, usize),
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Result<&'a str, Gap> {
        self.words.split_off_first().map(Text::as_str).ok_or(Gap::Option)
    }

    fn is_at(&self, wanted: &[&str]) -> bool {
        self.words.first().is_some_and(|word| wanted.contains(&word.as_str()))
    }

    fn take(&mut self, wanted: &[&str]) -> bool {
        self.is_at(wanted) && self.next().is_ok()
    }

    fn alternatives(&mut self) -> Result<Test, Gap> {
        let mut alternatives = Vec::new();
        while alternatives.is_empty() || self.take(&["-o", "-or"]) {
            let mut tests = vec![self.test()?];
            while !self.words.is_empty() && !self.is_at(&["-o", "-or", ")"]) {
                self.take(&["-a", "-and"]);
                tests.push(self.test()?);
            }
            alternatives.push(Test::All(tests));
        }
        Ok(Test::Any(alternatives))
    }

    fn test(&mut self) -> Result<Test, Gap> {
        Ok(match self.next()? {
            "!" | "-not" => Test::Not(self.test()?.into()),
            "(" => self.alternatives().ok().filter(|_| self.take(&[")"])).ok_or(Gap::Option)?,
            name @ ("-name" | "-iname") => Test::Name(name_pattern(self.next()?, name == "-iname")?),
            name @ ("-path" | "-ipath" | "-wholename") => {
                Test::Path(name_pattern(self.next()?, name == "-ipath")?)
            }
            "-type" => Test::Kind(
                Some(self.next()?)
                    .filter(|kinds| kinds.split(',').all(|kind| ["f", "d", "l"].contains(&kind)))
                    .ok_or(Gap::Option)?
                    .into(),
            ),
            "-empty" => Test::Empty,
            "-true" => Test::Always,
            "-prune" => Test::Prune,
            name @ ("-mindepth" | "-maxdepth") => {
                let depth = self.next()?.parse().map_err(|_| Gap::Option)?;
                *(if name == "-mindepth" { &mut self.depths.0 } else { &mut self.depths.1 }) = depth;
                Test::Always
            }
            "-print" => self.act(Action::Print(b'\n')),
            "-print0" => self.act(Action::Print(0)),
            "-exec" => {
                let length = self
                    .words
                    .iter()
                    .position(|word| matches!(word.as_str(), ";" | "+"))
                    .ok_or(Gap::Option)?;
                let (command, rest) = self.words.split_at(length);
                let is_batch = rest[0].as_str() == "+";
                // Whatever follows would depend on the command's status.
                if rest.len() > 1 || (is_batch && command.last().is_none_or(|last| last.as_str() != "{}")) {
                    return Err(Gap::Option);
                }
                self.words = &[];
                self.act(Action::Run(super::strings(command), is_batch))
            }
            _ => return Err(Gap::Option),
        })
    }

    fn act(&mut self, action: Action) -> Test {
        self.actions.push(action);
        Test::Act(self.actions.len() - 1)
    }
}

pub fn find(shell: &mut Interpreter, job: Job) -> Outcome {
    let count = job.arguments.iter().take_while(|word| !word.starts_with(['-', '(', '!'])).count();
    let (names, words) = job.arguments.split_at(count);
    let mut parser = Parser { words, actions: Vec::new(), depths: (0, usize::MAX) };
    let mut test = match words.len() {
        0 => Test::Always,
        1..=MOST_WORDS => {
            parser.alternatives().ok().filter(|_| parser.words.is_empty()).ok_or(Gap::Option)?
        }
        _ => return Err(Gap::Option),
    };
    if parser.actions.is_empty() {
        test = Test::All(vec![test, parser.act(Action::Print(b'\n'))]);
    }
    let only_prints = parser.actions.iter().all(|action| *action == Action::Print(b'\n'));
    let demand = if only_prints { job.demand } else { usize::MAX };
    let names: Vec<&str> = names.iter().map(Text::as_str).chain(names.is_empty().then_some(".")).collect();
    let (roots, mut found) = (shell.roots("find", &names)?, Vec::new());
    let out_of_view = shell.remarks.left_out.wanted_out_of_view();
    for root in &roots {
        walk(shell, root, &test, &parser, demand, &mut found)?;
    }
    // All that was asked for is hidden or ignored.
    if found.is_empty() && shell.remarks.left_out.wanted_out_of_view() > out_of_view {
        return Err(Gap::OutOfView);
    }
    let mut printed = act(shell, &parser.actions, found)?;
    printed.has_failed |= roots.len() < names.len();
    Ok(printed)
}

/// A name, and the indexes of the actions that it came to.
type Found = (String, Vec<usize>);

fn act(shell: &mut Interpreter, actions: &[Action], found: Vec<Found>) -> Outcome {
    let (mut printed, mut listed, mut batch) = (Stream::default(), Vec::new(), Vec::new());
    for (name, indexes) in &found {
        for index in indexes {
            match &actions[*index] {
                Action::Print(end) => listed.extend(name.bytes().chain([*end])),
                Action::Run(_, true) => batch.push(name.clone()),
                Action::Run(command, false) => {
                    let words: Vec<String> = command.iter().map(|word| word.replace("{}", name)).collect();
                    printed.push(Origin::Other, take(&mut listed));
                    printed.append(start(shell, &words, None, usize::MAX)?.failing_if(false));
                }
            }
        }
    }
    printed.push(Origin::Other, listed);
    if let Some(Action::Run(command, _)) = actions.last().filter(|_| !batch.is_empty()) {
        printed.append(start(shell, &[&command[..command.len() - 1], &batch].concat(), None, usize::MAX)?);
    }
    Ok(printed)
}

fn walk(
    shell: &mut Interpreter,
    root: &Root,
    test: &Test,
    parser: &Parser,
    demand: usize,
    found: &mut Vec<Found>,
) -> Result<(), Gap> {
    if shell.imagines() {
        found.push((format!("{}/*", root.name), (0..parser.actions.len()).collect()));
        return Ok(());
    }
    let (least, most) = parser.depths;
    let verdict_on = |name: &str, real: &Path, kind: FileType, depth: usize| {
        let mut verdict = Verdict::default();
        if depth >= least {
            test.holds(&Candidate { name, real, kind }, &mut verdict);
        }
        Verdict { prunes: verdict.prunes || depth >= most, ..verdict }
    };
    // A link that is named without a last slash is not followed.
    let kind = fs::symlink_metadata(shell.path(&root.name)?).map_err(|_| Gap::Failure)?.file_type();
    let top = verdict_on(&path::slashed(&root.name), &root.place.real, kind, 0);
    found.extend((!top.actions.is_empty()).then(|| (root.name.clone(), top.actions)));
    if !top.prunes && kind.is_dir() {
        let verdict_of = |name: &str, entry: &Entry| verdict_on(name, &entry.path, entry.kind, entry.depth);
        let wants = |entry: &Entry| {
            let verdict = verdict_of(&root.name_of(&entry.path), entry);
            Wanted { itself: !verdict.actions.is_empty(), below: !verdict.prunes }
        };
        let with_actions = |entry: Entry| {
            let name = root.name_of(&entry.path);
            let actions = if parser.actions.len() == 1 { vec![0] } else { verdict_of(&name, &entry).actions };
            (name, actions)
        };
        shell.sweep(root, Sight::Project, wants, |entries| {
            found.extend(entries.take(demand).map(with_actions))
        })?;
    }
    Ok(())
}
