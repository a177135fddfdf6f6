//! One run of one program: the means by which its row in the table says what it does.

use super::environment;
use super::scope::{ARGUMENTS, Binding};
use super::simple::Launch;
use super::streams::{Channel, Flow, INPUT, OUTPUT};
use super::walk::Walker;
use crate::call::{Doubt, Effect, Hole, Premise, Reading, Selection, Target, Text, Touch};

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
    /// Where the segment's effects stop being those of its words and redirections.
    own_effects: usize,
    /// Whether its output is accounted for. Otherwise it is unknown text.
    has_printed: bool,
    /// The way from the shell's folder to where the program works, if an option moved it: `git -C`.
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
        let own_effects = walker.segments[segment].effects.len();
        Self { walker, launch, segment, own_effects, has_printed: false, folder: None }
    }

    pub fn finish(mut self) {
        if !self.has_printed {
            self.print(Flow::unknown());
        }
        let effects = &self.walker.segments[self.segment].effects[self.own_effects..];
        if effects.iter().any(|effect| effect.written().is_some()) && self.walker.spend_on_lookups(8) {
            for effect in &mut self.walker.segments[self.segment].effects[self.own_effects..] {
                if let Effect::Opaque(Doubt::Option(option)) = effect {
                    *effect = Effect::Opaque(Doubt::Diversion(std::mem::take(option)));
                }
            }
            let moving = self.walker.scope.names().find(|name| environment::moves_writes(name));
            moving.map(str::to_owned).into_iter().for_each(|name| self.doubt(Doubt::Diversion(name)));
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
        self.walker.note(&effect);
        self.walker.segments[self.segment].effects.push(effect);
    }

    pub fn doubt(&mut self, doubt: Doubt) {
        self.effect(Effect::Opaque(doubt));
    }

    /// Whether the table left open what this runs.
    pub fn is_unknown(&self) -> bool {
        self.walker.segments[self.segment].effects.contains(&Effect::Opaque(Doubt::Program))
    }

    pub fn move_to(&mut self, folder: &Text) {
        self.folder = Some(self.moved(folder));
    }

    /// Does `work` as if the program had moved to `folder`.
    pub fn within(&mut self, folder: Option<&Text>, work: impl FnOnce(&mut Self)) {
        let outer = self.folder.clone();
        folder.into_iter().for_each(|folder| self.move_to(folder));
        work(self);
        self.folder = outer;
    }

    /// A path that the program names, as the shell would have to name it.
    pub fn moved(&mut self, path: &Text) -> Text {
        let moved =
            self.folder.as_ref().map_or_else(|| path.clone(), |folder| Target::new(folder, path).joined);
        self.walker.spend_on_text(moved.len());
        moved
    }

    /// The path in the folder that the program most likely works in.
    pub fn target(&mut self, path: &Text) -> Target {
        self.walker.spend_on_lookups(1);
        let path = self.moved(path);
        let target = self.walker.target(&path);
        self.walker.spend_on_text(target.joined.len());
        target
    }

    pub fn here(&mut self) -> Target {
        self.target(&Text::from("."))
    }

    /// Has an effect on `path`, in each folder that the program may work in.
    pub fn affect(&mut self, path: &Text, effect: impl Fn(Target) -> Effect) {
        let path = self.moved(path);
        self.in_each_folder(|folder| effect(Target::new(folder, &path)));
    }

    /// The same for an effect on several paths, which have been [`Run::moved`].
    pub fn in_each_folder(&mut self, effect: impl Fn(&str) -> Effect) {
        self.walker.in_each_folder(effect).into_iter().for_each(|effect| self.effect(effect));
    }

    pub fn touch(&mut self, path: &Text, touch: Touch) {
        let path = self.moved(path);
        self.walker.writes(&path, touch).into_iter().for_each(|effect| self.effect(effect));
    }

    /// Writes a file, and makes it if it is not there.
    pub fn write(&mut self, path: &Text) {
        self.open(path);
    }

    /// Writes the file at `path`, or the device. Gives where the text goes.
    pub fn open(&mut self, path: &Text) -> Channel {
        let path = self.moved(path);
        let (channel, effects) = self.walker.open_output(&path);
        effects.into_iter().for_each(|effect| self.effect(effect));
        channel
    }

    /// Changes a file that is there.
    pub fn edit(&mut self, path: &Text) {
        self.touch(path, Touch::Content);
    }

    pub fn write_tree(&mut self, path: &Text) {
        self.touch(path, Touch::Tree);
    }

    /// May write any path in a folder, as unpacking an archive does.
    pub fn write_below(&mut self, folder: &Text) {
        self.change(folder);
        self.affect(&folder.and("/."), |within| {
            Effect::WriteSome(Selection::new(within, Touch::Tree).into())
        });
    }

    /// Writes a path of which nothing is known.
    pub fn write_anywhere(&mut self) {
        self.write(&Hole::Any.into());
    }

    /// Changes something in a folder that is none of its ordinary files, such as a ref or a package.
    pub fn change(&mut self, folder: &Text) {
        self.affect(folder, |folder| Effect::Change(Some(folder)));
    }

    pub fn change_here(&mut self) {
        self.change(&Text::from("."));
    }

    pub fn presume(&mut self, premise: Premise, path: &Text) {
        self.affect(path, |path| Effect::Presumes(premise, path));
    }

    /// Says that the program takes commands from its input, if that may be typed later.
    pub fn obey_input(&mut self) {
        let input = self.walker.descriptors.get(INPUT);
        if input == Channel::Agent || (matches!(input, Channel::Pipe(_)) && self.walker.reads_terminal) {
            self.effect(Effect::AwaitsInput);
        }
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
            folder.iter().for_each(|folder| walker.move_to(folder));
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

    /// Starts a command in surroundings of the program's own making, as `uv run` does. What it changes
    /// counts; what it reads or prints is left unknown.
    pub fn start_tool(&mut self, words: &[Text]) {
        self.doubt(Doubt::Program);
        self.print(Flow::unknown());
        let (first, outer) = (self.walker.segments.len(), self.walker.descriptors);
        self.walker.descriptors.set(OUTPUT, Channel::Away);
        self.start(words);
        self.walker.descriptors = outer;
        for segment in self.walker.segments.split_off(first) {
            let changes = segment
                .effects
                .into_iter()
                .filter(|effect| !matches!(effect, Effect::Read(_) | Effect::Compile(_)));
            self.walker.segments[self.segment].effects.extend(changes);
        }
    }

    /// Starts a command on another machine or in a container, where any change is a change elsewhere.
    pub fn start_remotely(&mut self, words: &[Text]) {
        let first = self.walker.segments[self.segment].effects.len();
        self.within(Some(&"/".into()), |run| run.start_tool(words));
        let is_scratch = |target: &Target| target.joined.starts_with("/tmp/");
        let changes = |effect: &Effect| {
            *effect == Effect::Change(None) || effect.written().is_some_and(|target| !is_scratch(target))
        };
        let has_change = self.walker.segments[self.segment].effects.split_off(first).iter().any(changes);
        self.doubt(Doubt::Program);
        if has_change {
            self.effect(Effect::Change(None));
        }
    }

    /// Hands text to a shell.
    pub fn evaluate(&mut self, script: &Text, shell: Shell) {
        // A hole could hold any commands. The known text around it still runs, so it is still followed.
        if !script.is_known_but_for_numbers() {
            self.doubt(Doubt::Script);
            if self.walker.reads_terminal
                && !self.walker.segments[self.segment].effects.contains(&Effect::AwaitsInput)
            {
                self.effect(Effect::AwaitsInput);
            }
        }
        self.has_printed = true;
        let (script, folder) = (script.likely(), self.folder.clone());
        match shell {
            Shell::Same => self.walker.text(&script),
            Shell::New(arguments) => self.walker.subshell(|walker| {
                walker.scope.start_shell();
                walker.scope.set(ARGUMENTS, Binding::list(arguments));
                folder.iter().for_each(|folder| walker.move_to(folder));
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
