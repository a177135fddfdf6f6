//! Follows a script's structure: lists, pipelines, compounds, functions and nested shells.

use std::mem;
use std::rc::Rc;

use super::Wrapper;
use super::listings::Listed;
use super::scope::{ARGUMENTS, Binding, FOLDER, Mark, Scope};
use super::streams::{Channel, Descriptors, Flow, INPUT, OUTPUT};
use super::traps::Trap;
use super::whereabouts::{Course, Escape, Whereabouts};
use super::zsh::{self, Difference};
use crate::call::{Doubt, Effect, Hole, Scene, Segment, Target, Text};
use crate::shell::{self, Body, Chain, Command, Compound, Condition, Fault, Script, Word};

/// Work is counted in steps, not time, so that a busy machine cannot change a verdict.
const MAX_STEPS: usize = 1_000_000;
const COMMAND_STEPS: usize = 8;
/// A policy will look each written path up on disk.
const WRITE_STEPS: usize = 48;
const BYTES_PER_STEP: usize = 48;
const MAX_DEPTH: usize = 2 * shell::MAX_DEPTH;

pub fn segments(command: &str, folder: Text, scene: &Scene, wrappers: &[Wrapper]) -> Vec<Segment> {
    let follow = |command: &str, is_zsh| {
        let mut walker = Walker { is_zsh, ..Walker::new(scene, wrappers, folder.clone()) };
        walker.text(command);
        walker.run_traps();
        walker.uncalled_functions();
        (walker.in_zsh, walker.finish())
    };
    let (difference, mut segments) = follow(command, false);
    if let Some(command) = zsh::second_reading(command, difference, &segments) {
        zsh::add_writes(&mut segments, follow(&command, true).1);
    }
    segments
}

pub struct Walker<'a> {
    pub scene: &'a Scene,
    pub wrappers: &'a [Wrapper],
    pub scope: Scope,
    pub descriptors: Descriptors,
    pub pipes: Vec<Flow>,
    pub inputs: Vec<Target>,
    pub segments: Vec<Segment>,
    /// Effects of the words and redirections of the command that is being expanded.
    pub pending: Vec<Effect>,
    /// Each `>(…)` of that command, which reads its pipe once the command has written it.
    pub listeners: Vec<(Channel, Rc<Script>)>,
    pub course: Course,
    pub listings: Vec<Listed>,
    pub traps: Vec<Trap>,
    /// Whether a command of this pipeline reads what is typed at the shell.
    pub reads_terminal: bool,
    pub is_zsh: bool,
    in_zsh: Difference,
    uncalled: Vec<Rc<Command>>,
    reader: shell::Reader,
    steps: usize,
    depth: usize,
    limit: Option<&'static str>,
}

impl<'a> Walker<'a> {
    fn new(scene: &'a Scene, wrappers: &'a [Wrapper], folder: Text) -> Self {
        let mut scope = Scope::default();
        scope.set(FOLDER, folder.clone());
        Self {
            scene,
            wrappers,
            scope,
            course: Course::from(folder),
            listings: Vec::new(),
            traps: Vec::new(),
            reads_terminal: false,
            is_zsh: false,
            in_zsh: Difference::None,
            descriptors: Descriptors::standard(),
            pipes: Vec::new(),
            inputs: Vec::new(),
            segments: Vec::new(),
            pending: Vec::new(),
            listeners: Vec::new(),
            uncalled: Vec::new(),
            reader: shell::Reader::default(),
            steps: 0,
            depth: 0,
            limit: None,
        }
    }

    fn finish(mut self) -> Vec<Segment> {
        if let Some(limit) = self.limit {
            return vec![Segment {
                effects: vec![Effect::Opaque(Doubt::Limit(limit))],
                ..Segment::default()
            }];
        }
        self.segments.retain(|segment| !segment.is_repeat);
        self.segments
    }

    /// Counts work, and says whether to go on.
    pub fn spend(&mut self, steps: usize) -> bool {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MAX_STEPS {
            self.limit.get_or_insert("a million steps of expansion");
        }
        self.limit.is_none()
    }

    pub fn spend_on_text(&mut self, bytes: usize) -> bool {
        self.spend(1 + bytes / BYTES_PER_STEP)
    }

    pub fn spend_on_lookups(&mut self, count: usize) -> bool {
        self.spend(count * self.scope.size() / 64)
    }

    /// Counts an effect's cost, and remembers what it may take away.
    pub fn note(&mut self, effect: &Effect) {
        let effect = if let Effect::Otherwise(_, inner) = effect { inner } else { effect };
        self.course.note_removal(effect, self.scene);
        let Some(target) = effect.written() else { return };
        let paths = if let Effect::WriteInto { transfer, .. } = effect { transfer.sources.len() } else { 1 };
        self.spend(paths * (WRITE_STEPS + target.joined.len() / 4));
    }

    /// Runs one command's worth of work, one level deeper.
    pub fn deeper(&mut self, work: impl FnOnce(&mut Self)) {
        if self.depth == MAX_DEPTH {
            self.limit.get_or_insert("200 levels of commands that run commands");
        }
        if self.spend(COMMAND_STEPS) && self.spend_on_lookups(1) {
            self.depth += 1;
            work(self);
            self.depth -= 1;
        }
    }

    pub fn differs_in_zsh(&mut self, difference: Difference) {
        self.in_zsh = self.in_zsh.max(difference);
    }

    pub fn doubt(&mut self, doubt: Doubt) {
        self.pending.push(Effect::Opaque(doubt));
    }

    /// Gives effects that belong to no program, such as a loop's redirection, a segment of their own.
    pub fn flush(&mut self, source: &str) {
        if !self.pending.is_empty() {
            let effects = mem::take(&mut self.pending);
            self.segments.push(Segment { source: source.to_owned(), effects, ..Segment::default() });
        }
    }

    /// Runs shell text in the current shell.
    pub fn text(&mut self, text: &str) {
        let (script, fault) = self.reader.read(text);
        if let Some(Fault::Limit(limit)) = fault {
            self.limit.get_or_insert(limit);
        }
        self.script(&script);
        if fault.is_some() {
            self.differs_in_zsh(Difference::Syntax);
            self.doubt(Doubt::Syntax);
            self.flush("");
        }
    }

    /// Runs `work` with nothing that it sets lasting beyond it.
    pub fn subshell(&mut self, work: impl FnOnce(&mut Self)) {
        let outer = (self.scope.mark(), self.descriptors, mem::take(&mut self.pending));
        let place = self.course.enter_subshell();
        work(self);
        self.course.leave_subshell(place);
        self.scope.undo(outer.0);
        (self.descriptors, self.pending) = (outer.1, outer.2);
    }

    /// Runs `script` in a subshell, and gives the pipe that holds its output.
    pub fn capture(&mut self, script: &Script) -> Channel {
        let pipe = self.new_pipe(Flow::default());
        self.subshell(|walker| {
            walker.descriptors.set(OUTPUT, pipe);
            walker.script(script);
        });
        pipe
    }

    fn script(&mut self, script: &Script) {
        for chain in script {
            if chain.in_background { self.subshell(|walker| walker.chain(chain)) } else { self.chain(chain) }
        }
    }

    fn chain(&mut self, chain: &Chain) {
        let start = self.scope.mark();
        // Within a run of `&&`, or of `||`, each link runs only if the one before it did.
        let mut run: Option<(Condition, Mark)> = None;
        let mut outcome = None;
        for link in &chain.links {
            if link.runs != Condition::Always && run.is_none_or(|(condition, _)| condition != link.runs) {
                if let Some((_, mark)) = run {
                    self.doubt_since(mark);
                }
                if link.runs == Condition::OnFailure {
                    self.scope.doubt_folder_since(start);
                }
                run = Some((link.runs, self.scope.mark()));
            }
            let skipped = self.course.enter_link(link.runs, outcome);
            self.pipeline(&link.pipeline);
            outcome = Some(self.course.leave_link(link, skipped));
        }
        self.course.leave_chain(outcome);
        if let Some((_, mark)) = run {
            self.doubt_since(mark);
        }
        self.scope.doubt_folder_since(start);
    }

    fn doubt_since(&mut self, mark: Mark) -> bool {
        self.spend_on_lookups(self.scope.size_since(mark)) && self.scope.doubt_since(mark)
    }

    fn pipeline(&mut self, stages: &[Command]) {
        if let [only] = stages {
            return self.command(only);
        }
        let mut input = self.descriptors.get(INPUT);
        self.reads_terminal &= input != Channel::Agent;
        for (index, stage) in stages.iter().enumerate() {
            let is_last = index + 1 == stages.len();
            let output = if is_last { self.descriptors.get(OUTPUT) } else { self.new_pipe(Flow::default()) };
            let run = |walker: &mut Self| {
                let (outer, mark) = (walker.descriptors, walker.scope.mark());
                walker.descriptors.set(INPUT, input);
                walker.descriptors.set(OUTPUT, output);
                walker.command(stage);
                walker.descriptors = outer;
                if is_last && walker.scope.size_since(mark) > 0 {
                    walker.differs_in_zsh(Difference::Words);
                }
            };
            if is_last && self.is_zsh {
                run(self)
            } else {
                self.subshell(run)
            }
            input = output;
        }
    }

    fn command(&mut self, command: &Command) {
        let (outer, listeners) = (self.descriptors, self.listeners.len());
        let mut keeps_descriptors = command.redirects.is_empty();
        self.deeper(|walker| match &command.body {
            Body::Simple { assignments, words } => {
                keeps_descriptors |= walker.simple(command, assignments, words)
            }
            Body::Test(words) => {
                walker.redirects(command);
                walker.test(words);
                walker.flush(&command.source);
            }
            Body::Compound(compound, clauses) => {
                walker.redirects(command);
                walker.flush(&command.source);
                walker.compound(compound, clauses);
            }
            Body::Function(name, body) => {
                walker.scope.define(name, body.clone());
                walker.uncalled.push(body.clone());
            }
        });
        let inner = mem::replace(&mut self.descriptors, outer);
        for (pipe, script) in self.listeners.split_off(listeners) {
            self.subshell(|walker| {
                walker.descriptors.set(INPUT, pipe);
                walker.script(&script);
            });
        }
        if keeps_descriptors {
            self.descriptors = inner;
        }
    }

    pub fn redirects(&mut self, command: &Command) {
        command.redirects.iter().for_each(|redirect| self.redirect(redirect));
    }

    fn compound(&mut self, compound: &Compound, clauses: &[Script]) {
        let in_order = |walker: &mut Self| clauses.iter().for_each(|clause| walker.script(clause));
        match compound {
            Compound::Group => in_order(self),
            Compound::Subshell => self.subshell(in_order),
            Compound::If => {
                self.script(&clauses[0]);
                self.branches(&clauses[1..]);
            }
            Compound::Case(subject) => {
                self.joined(subject);
                self.flush("case");
                self.branches(clauses);
            }
            Compound::Loop => self.repeatedly(&in_order),
            Compound::For { name, words } => self.for_each(name.as_deref(), words, &in_order),
        }
    }

    fn branches(&mut self, clauses: &[Script]) {
        for clause in clauses {
            let (mark, before) = (self.scope.mark(), self.course.now.clone());
            self.script(clause);
            self.doubt_since(mark);
            self.course.now = Whereabouts::either(&self.course.now, &before);
        }
    }

    fn for_each(&mut self, name: Option<&str>, words: &[Word], body: &dyn Fn(&mut Self)) {
        let mut list = self.fields(words);
        if list.words.is_empty() {
            list.words.push(Hole::Any.into());
        }
        self.repeatedly(&|walker| {
            for item in &list.words {
                // `break` and `continue` may cut any round short.
                let mark = walker.scope.mark();
                if let Some(name) = name {
                    walker
                        .assign(name, Flow { text: item.one_word(), readings: list.readings.clone() }.into());
                }
                walker.flush("for");
                walker.escapable(Escape::Loop, body);
                walker.doubt_since(mark);
            }
        });
    }

    /// A loop's body may change what its next round sees. If it does, the round is followed once more.
    fn repeatedly(&mut self, round: &dyn Fn(&mut Self)) {
        let (mark, first, before) = (self.scope.mark(), self.segments.len(), self.course.now.clone());
        self.escapable(Escape::Loop, round);
        self.course.now = Whereabouts::either(&self.course.now, &before);
        let defines_functions = self.scope.defines_functions_since(mark);
        if self.doubt_since(mark) || defines_functions || self.course.now != before {
            let (mark, second, before) = (self.scope.mark(), self.segments.len(), self.course.now.clone());
            self.escapable(Escape::Loop, round);
            self.course.now = Whereabouts::endless(&before, &self.course.now);
            self.doubt_since(mark);
            for index in second..self.segments.len() {
                let (earlier, later) = (&self.segments[first + index - second], &self.segments[index]);
                self.segments[index].is_repeat =
                    (&earlier.words, &earlier.effects) == (&later.words, &later.effects);
            }
        }
    }

    /// Runs a loop's round or a function's body, which `break` or `return` may leave early.
    fn escapable(&mut self, escape: Escape, work: &dyn Fn(&mut Self)) {
        let outer = self.course.enter(escape);
        work(self);
        self.course.leave(outer);
    }

    pub fn call_function(&mut self, body: &Rc<Command>, arguments: &[Text]) {
        if !self.spend(self.uncalled.len() / 64) {
            return;
        }
        self.uncalled.retain(|other| !Rc::ptr_eq(other, body));
        let (mark, outer) = (self.scope.mark(), self.scope.get(ARGUMENTS));
        self.scope.set(ARGUMENTS, Binding::list(arguments));
        self.escapable(Escape::Function, &|walker| walker.command(body));
        // `local` and `return` leave it open what the function set.
        self.doubt_since(mark);
        self.scope.set(ARGUMENTS, outer.unwrap_or_else(|| Text::from(Hole::Words).into()));
    }

    /// A shell that lives on may run these later. They show nothing now, but what they change counts.
    fn uncalled_functions(&mut self) {
        let first = self.segments.len();
        while let Some(body) = self.uncalled.pop() {
            self.subshell(|walker| walker.call_function(&body, &[Hole::Words.into()]));
        }
        for segment in &mut self.segments[first..] {
            segment.effects.retain(|effect| !matches!(effect, Effect::Read(_) | Effect::Compile(_)));
        }
    }
}
