//! One run of one program: the means by which its row in the table says what it does.

use super::scope::{ARGUMENTS, FOLDER, Value};
use super::simple::Launch;
use super::streams::{Channel, Flow, INPUT, OUTPUT};
use super::walk::Walker;
use crate::call::{Doubt, Effect, Reading, Target, Text};

/// How a shell that a program starts relates to the one that started it.
#[derive(Clone, Copy)]
pub enum Shell<'a> {
    /// `eval`
    Same,
    /// `bash -c`, with its arguments from `$1` on.
    New(&'a [Text]),
}

pub struct Run<'r, 'a> {
    pub walker: &'r mut Walker<'a>,
    pub launch: Launch<'r>,
    segment: usize,
    /// Whether its output is accounted for. Otherwise it is unknown text.
    has_printed: bool,
    /// Where the program works, if one of its options moved it: `git -C`.
    folder: Option<Text>,
}

/// What a program reads: files, and text from other programs.
#[derive(Default)]
pub struct Inputs {
    pub files: Vec<Target>,
    pub flow: Flow,
}

impl<'r, 'a> Run<'r, 'a> {
    pub fn new(walker: &'r mut Walker<'a>, segment: usize, launch: Launch<'r>) -> Self {
        Self { walker, launch, segment, has_printed: false, folder: None }
    }

    pub fn finish(mut self) {
        if !self.has_printed {
            self.print(Flow::unknown());
        }
        let pending = std::mem::take(&mut self.walker.pending);
        self.walker.segments[self.segment].effects.extend(pending);
    }

    pub fn name(&mut self, name: &'static str) {
        self.walker.segments[self.segment].program = name;
    }

    pub fn program(&self) -> &'static str {
        self.walker.segments[self.segment].program
    }

    pub fn effect(&mut self, effect: Effect) {
        self.walker.spend_on_effect(&effect);
        self.walker.segments[self.segment].effects.push(effect);
    }

    pub fn doubt(&mut self, doubt: Doubt) {
        self.effect(Effect::Opaque(doubt));
    }

    pub fn move_to(&mut self, folder: &Text) {
        self.folder = Some(self.target(folder).joined);
    }

    pub fn target(&mut self, path: &Text) -> Target {
        self.walker.spend_on_lookups(1);
        let target =
            self.folder.as_ref().map_or_else(|| self.walker.target(path), |folder| Target::new(folder, path));
        self.walker.spend_on_text(target.joined.len());
        target
    }

    pub fn here(&mut self) -> Target {
        self.target(&Text::from("."))
    }

    pub fn write(&mut self, path: &Text) {
        self.open(path);
    }

    /// Writes the file at `path`, or the device. Gives where the text goes.
    pub fn open(&mut self, path: &Text) -> Channel {
        let (channel, effect) = match self.walker.device(path) {
            Some(_) => self.walker.open_output(path),
            None => (Channel::Away, Some(Effect::Write(self.target(path)))),
        };
        effect.into_iter().for_each(|effect| self.effect(effect));
        channel
    }

    pub fn write_tree(&mut self, path: &Text) {
        let target = self.target(path);
        self.effect(Effect::WriteTree(target));
    }

    /// Changes something in the folder that it runs in.
    pub fn change_here(&mut self) {
        let here = self.here();
        self.effect(Effect::Change(Some(here)));
    }

    pub fn print(&mut self, flow: impl Into<Flow>) {
        self.has_printed = true;
        self.walker.send(self.output(), flow.into());
    }

    pub fn output(&self) -> Channel {
        self.walker.descriptors.get(OUTPUT)
    }

    pub fn has_input(&self) -> bool {
        self.walker.descriptors.get(INPUT) != Channel::Agent
    }

    pub fn input(&mut self) -> Flow {
        self.walker.receive(self.walker.descriptors.get(INPUT))
    }

    /// Sorts operands into files and streams. No operand, or `-`, means standard input.
    pub fn inputs(&mut self, operands: &[&Text]) -> Inputs {
        let (mut inputs, dash) = (Inputs::default(), Text::from("-"));
        for operand in operands.iter().copied().chain(operands.is_empty().then_some(&dash)) {
            let channel = if *operand == dash {
                Some(self.walker.descriptors.get(INPUT))
            } else {
                self.walker.device(operand)
            };
            let flow = self.walker.receive(channel.unwrap_or(Channel::Away));
            match channel {
                Some(Channel::File(index)) => inputs.files.push(self.walker.inputs[index].clone()),
                None => inputs.files.push(self.target(operand)),
                Some(_) => {}
            }
            inputs.flow.append(flow);
        }
        inputs
    }

    /// Prints `text`, which holds this program's own reading of files and the readings that it passes on.
    pub fn report(&mut self, reading: Reading, mut passed_on: Vec<usize>, text: Text) {
        // As a filter, it sharpens the question that the earlier programs asked.
        self.walker.each_reading(&passed_on, |earlier| {
            earlier.window = earlier.window.then(reading.window);
            if earlier.query.is_none() && reading.query.as_ref().is_some_and(|query| !query.is_inverted) {
                earlier.query.clone_from(&reading.query);
            }
        });
        if !reading.targets.is_empty() {
            self.effect(Effect::Read(reading));
            passed_on.push(self.segment);
        }
        self.print(Flow { text, readings: passed_on });
    }

    /// Starts another program, or a builtin, with the same streams.
    pub fn start(&mut self, words: &[Text]) {
        self.has_printed |= !words.is_empty();
        let launch = Launch { words, is_wrapped: true, ..self.launch };
        let folder = self.folder.clone();
        self.walker.subshell(|walker| {
            folder.into_iter().for_each(|folder| walker.scope.set(FOLDER, folder));
            walker.launch(launch);
        });
    }

    /// The same, for a program that keeps its standard input to itself.
    pub fn start_without_input(&mut self, words: &[Text]) {
        let outer = self.walker.descriptors;
        self.walker.descriptors.set(INPUT, Channel::Away);
        self.start(words);
        self.walker.descriptors = outer;
    }

    /// Hands text to a shell.
    pub fn evaluate(&mut self, script: &Text, shell: Shell) {
        // A hole could hold any commands. The known text around it still runs, so it is still followed.
        if !script.is_known_but_for_numbers() {
            self.doubt(Doubt::Script);
        }
        self.has_printed = true;
        let (script, folder) = (script.likely(), self.folder.clone());
        match shell {
            Shell::Same => self.walker.text(&script),
            Shell::New(arguments) => self.walker.subshell(|walker| {
                walker.scope.start_shell();
                walker.scope.set(ARGUMENTS, Value::list(arguments));
                folder.into_iter().for_each(|folder| walker.scope.set(FOLDER, folder));
                walker.text(&script);
            }),
        }
    }

    /// Runs the command after `command` or `builtin`, in the same shell.
    pub fn hand_over(&mut self, words: &[Text]) {
        self.has_printed = true;
        self.walker.launch(Launch { words, is_wrapped: true, ..self.launch });
    }
}

/// Words with one space between them.
pub fn spaced<'t>(words: impl IntoIterator<Item = &'t Text>) -> Text {
    Text::marked(words.into_iter().map(|word| word.as_str()).collect::<Vec<_>>().join(" "))
}
