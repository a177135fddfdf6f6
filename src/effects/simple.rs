//! A simple command: its assignments, and which function or program its first word names.

use std::mem;

use super::expand::Fields;
use super::programs;
use super::run::Run;
use super::streams::{Flow, OUTPUT};
use super::walk::Walker;
use crate::call::{Doubt, Effect, Segment, Text, path};
use crate::shell::{Command, Word, bare, is_assignment};

/// Builtins whose arguments are read as assignments.
pub const DECLARERS: &[&str] = &["export", "local", "declare", "typeset", "readonly"];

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
        let mut shadowed = Vec::new();
        for word in assignments {
            let (name, value) = self.assignment(word);
            if fields.words.is_empty() {
                self.show(&value.readings);
            } else {
                shadowed.push((name, self.variable(name)));
            }
            // Before a command, `IFS` only tells `read` where to split.
            if name == "IFS" && !fields.words.is_empty() {
                self.scope.set(name, value)
            } else {
                self.assign(name, value)
            }
        }
        self.redirects(command);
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
            None if fields.words.is_empty() => self.without_program(launch),
            None => self.launch(launch),
        }
        for (name, value) in shadowed.into_iter().rev() {
            self.scope.set(name, value);
        }
        matches!(&fields.words[..], [only] if only.as_str() == "exec")
    }

    fn arguments(&mut self, words: &[Word]) -> Fields {
        if !words.first().and_then(|first| bare(first)).is_some_and(|name| DECLARERS.contains(&name)) {
            return self.fields(words);
        }
        // All values are expanded before any is set.
        let (mut fields, mut declared) = (Fields::default(), Vec::new());
        for word in words {
            if is_assignment(word) {
                declared.push(self.assignment(word))
            } else {
                self.add_fields(word, &mut fields)
            }
        }
        for (name, value) in declared {
            self.show(&value.readings);
            // `declare -a` reads a value in parentheses as an array, and expands it again.
            if fields.words.len() > 1 && (value.first().starts_with('(') || value.first().may_hide_option()) {
                self.doubt(Doubt::Word);
            }
            self.assign(name, value);
        }
        fields
    }

    /// Assignments or redirections alone. `$(< file)` prints the file.
    fn without_program(&mut self, launch: Launch) {
        self.begin(launch);
        if !matches!(self.descriptors.get(super::streams::INPUT), super::streams::Channel::Agent) {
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
            let wrapper = walker.wrappers.iter().find(|wrapper| {
                let typed = std::iter::once(name).chain(arguments.iter().map(|word| word.as_str()));
                typed.take(wrapper.words.len()).eq(wrapper.words.iter().map(String::as_str))
            });
            let mut run = Run::new(walker, segment, launch);
            match (wrapper, programs::find(name)) {
                (Some(wrapper), _) => {
                    if !(wrapper.is_trusted && is_installed) {
                        run.doubt(Doubt::Program);
                    }
                    let rest = &launch.words[wrapper.words.len()..];
                    let options = rest.iter().take_while(|word| word.starts_with('-')).count();
                    if let Some(option) = rest[..options].iter().find(|option| option.as_str() != "--") {
                        run.doubt(Doubt::Option(option.to_string()));
                    }
                    run.start(&rest[options..]);
                }
                (None, Some((name, program))) => {
                    run.name(name);
                    if !is_installed {
                        run.doubt(Doubt::Program);
                    }
                    program.follow(&mut run, arguments);
                }
                (None, None) => run.doubt(Doubt::Program),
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
