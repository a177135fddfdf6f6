//! A simple command: its assignments, and which function or program its first word names.

use std::mem;

use super::Wrapper;
use super::expand::Fields;
use super::programs;
use super::run::Run;
use super::streams::{Channel, Flow, INPUT, OUTPUT};
use super::walk::Walker;
use crate::call::{Doubt, Effect, Segment, Text, path};
use crate::shell::{Command, Part, Word, bare, is_assignment};

/// Builtins whose arguments are read as assignments.
pub const DECLARERS: &str = "export local declare typeset readonly";

/// A command line that is ready to run.
#[derive(Clone, Copy)]
pub struct Launch<'a> {
    pub words: &'a [Text],
    /// The readings whose text is in the words.
    pub captured: &'a [usize],
    pub source: &'a str,
    pub is_wrapped: bool,
}

impl Walker<'_> {
    /// Returns whether the redirections outlast the command, as after a bare `exec`.
    pub fn simple(&mut self, command: &Command, assignments: &[Word], words: &[Word]) -> bool {
        let fields = self.arguments(words);
        let (mark, first) = (self.scope.mark(), self.segments.len());
        let mut shadowed = Vec::new();
        for word in assignments {
            let (name, value) = self.assignment(word);
            if fields.words.is_empty() {
                self.show(&value.readings);
                self.assign(name, value);
                continue;
            }
            shadowed.push((name, self.variable(name)));
            // Before a command, `IFS` only tells `read` where to split.
            if name == "IFS" { self.scope.set(name, value) } else { self.export(name, value) }
        }
        let (assigned, input) = (self.scope.mark(), self.descriptors.get(INPUT));
        self.redirects(command);
        let may_not_start = input != self.descriptors.get(INPUT)
            || self.pending.iter().any(|effect| effect.written().is_some());
        let before = may_not_start.then(|| self.course.now.clone());
        let launch = Launch {
            words: &fields.words,
            captured: &fields.readings,
            source: &command.source,
            is_wrapped: false,
        };
        match fields.words.first().and_then(|name| self.scope.function(name)) {
            Some((body, is_sure)) => {
                let segment = self.begin(launch);
                if !is_sure {
                    self.segments[segment].effects.push(Effect::Opaque(Doubt::Program));
                }
                self.call_function(&body, &fields.words[1..]);
            }
            None if fields.words.is_empty() => {
                // Assignments report how their last substitution ended.
                let is_sure =
                    self.segments[first..].iter().all(|segment| matches!(segment.program, "mktemp" | "pwd"));
                self.without_program(launch);
                if is_sure {
                    self.course.cannot_fail();
                }
            }
            None => self.launch(launch),
        }
        before.into_iter().for_each(|before| self.course.may_not_have_run(&before));
        if !shadowed.is_empty() {
            // An expansion in a value may have set something that lasts.
            if self.scope.size_since(mark) - self.scope.size_since(assigned) == shadowed.len() {
                self.scope.forget(mark, assigned);
            }
            if self.scope.size_since(mark) > 0 {
                shadowed.into_iter().rev().for_each(|(name, value)| self.scope.set(name, value));
            }
        }
        matches!(&fields.words[..], [only] if only.as_str() == "exec")
    }

    fn arguments(&mut self, words: &[Word]) -> Fields {
        if !words
            .first()
            .and_then(|first| bare(first))
            .is_some_and(|name| DECLARERS.split(' ').any(|own| own == name))
        {
            return self.fields(words);
        }
        // All values are expanded before any is set.
        let (mut fields, mut declared) = (Fields::default(), Vec::new());
        for word in words {
            if is_assignment(word) {
                // Unlike a plain assignment, this is brace-expanded, and the last result stays.
                let has_braces =
                    word.iter().any(|part| matches!(part, Part::Bare(text) if text.contains('{')));
                let (name, value) = self.assignment(word);
                declared.push((name, if has_braces { Flow::unknown().into() } else { value }))
            } else {
                self.add_fields(word, &mut fields)
            }
        }
        let is_export =
            |word: &Text| word.as_str() == "export" || (word.starts_with('-') && word.contains('x'));
        let exports = fields.words.iter().any(is_export);
        for (name, value) in declared {
            self.show(&value.readings);
            // `declare -a` reads a value in parentheses as an array, and expands it again.
            if fields.words.len() > 1 && (value.first().starts_with('(') || value.first().may_hide_option()) {
                self.doubt(Doubt::Word);
            }
            if exports { self.export(name, value) } else { self.assign(name, value) }
        }
        fields
    }

    /// Assignments or redirections alone. `$(< file)` prints the file.
    fn without_program(&mut self, launch: Launch) {
        self.begin(launch);
        if !matches!(self.descriptors.get(INPUT), Channel::Agent) {
            self.send(self.descriptors.get(OUTPUT), Flow::unknown());
        }
    }

    fn begin(&mut self, launch: Launch) -> usize {
        self.spend_on_text(
            launch.source.len()
                + launch.words.iter().map(|word| word.len() + 4 * size_of::<Text>()).sum::<usize>(),
        );
        self.segments.push(Segment {
            source: launch.source.to_owned(),
            words: launch.words.to_vec(),
            is_wrapped: launch.is_wrapped,
            effects: mem::take(&mut self.pending),
            ..Segment::default()
        });
        self.segments.len() - 1
    }

    /// Runs a builtin or a program.
    pub fn launch(&mut self, launch: Launch) {
        let Some((word, arguments)) = launch.words.split_first() else { return };
        self.deeper(|walker| {
            let segment = walker.begin(launch);
            let likely = word.likely();
            let name = path::base_name(&likely);
            let is_installed = word.literal().is_some_and(|word| walker.is_installed(word));
            let wrappers = walker.wrappers.iter().filter(|wrapper| {
                let typed = std::iter::once(name).chain(arguments.iter().map(|word| word.as_str()));
                typed.take(wrapper.words.len()).eq(wrapper.words.iter().map(String::as_str))
            });
            let wrapper = wrappers.min_by_key(|wrapper| !wrapper.is_trusted);
            let mut run = Run::new(walker, segment, launch);
            if !is_installed {
                run.doubt(Doubt::Program);
            }
            match wrapper {
                Some(wrapper) if wrapper.is_trusted => unwrap(&mut run, wrapper),
                _ => programs::follow(&mut run, name, arguments),
            }
            // A project's wrapper only adds to what is known, and only where the table has no answer.
            if let Some(wrapper) = wrapper.filter(|wrapper| !wrapper.is_trusted && run.is_unknown()) {
                run.print(Flow::unknown());
                unwrap(&mut run, wrapper);
            }
            run.finish();
        });
    }

    /// Whether a known name stands for the known program: `./cat` and `build/ls` could be anything.
    fn is_installed(&self, word: &str) -> bool {
        let Some((folder, _)) = word.rsplit_once('/') else { return true };
        let folder = path::normalize(folder);
        let is_in = |root: &str| path::below(root, &folder).is_some();
        let is_system = path::is_absolute(word) && matches!(path::base_name(&folder), "bin" | "sbin");
        word == self.scene.executable
            || (is_system && !is_in(&self.scene.project) && !is_in(&self.scene.temp))
    }
}

/// Starts the command that follows a wrapper from the config.
fn unwrap(run: &mut Run, wrapper: &Wrapper) {
    let rest = &run.launch.words[wrapper.words.len()..];
    let options = rest.iter().take_while(|word| word.starts_with('-')).count();
    if let Some(option) = rest[..options].iter().find(|option| option.as_str() != "--") {
        run.doubt(Doubt::Helper(option.to_string()));
    }
    run.start(&rest[options..]);
}
