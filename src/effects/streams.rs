//! Where text goes: descriptors, pipes, and which readings reach the agent.

use super::walk::Walker;
use crate::call::{Effect, Hole, Reading, Target, Text, Touch};

/// Text on its way somewhere.
#[derive(Clone, Debug, Default)]
pub struct Flow {
    pub text: Text,
    /// The segments whose searches, dumps and walks are in it.
    pub readings: Vec<usize>,
}

impl Flow {
    pub fn append(&mut self, more: Self) {
        if self.text.is_empty() {
            self.text = more.text
        } else {
            self.text.push(&more.text)
        }
        self.readings.extend(more.readings);
    }

    pub fn unknown() -> Self {
        Text::from(Hole::Any).into()
    }
}

impl From<Text> for Flow {
    fn from(text: Text) -> Self {
        Self { text, readings: Vec::new() }
    }
}

/// What a descriptor is open on. The numbers index the walker's pipes and input files.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Channel {
    /// As output, the tool's result. As input, nothing was redirected.
    Agent,
    /// A file that is written, or nothing.
    Away,
    Pipe(usize),
    File(usize),
}

/// Descriptors 0 to 9, and one slot for all higher ones.
#[derive(Clone, Copy, PartialEq)]
pub struct Descriptors([Channel; 11]);

pub const INPUT: u32 = 0;
pub const OUTPUT: u32 = 1;
pub const ERRORS: u32 = 2;

/// Process substitutions are named `/dev/fd/<this + the pipe's index>`.
const FIRST_PIPE_DESCRIPTOR: usize = 1000;

impl Descriptors {
    pub fn standard() -> Self {
        let mut channels = [Channel::Away; 11];
        channels[..3].fill(Channel::Agent);
        Self(channels)
    }

    pub fn get(&self, descriptor: u32) -> Channel {
        self.0[descriptor.min(10) as usize]
    }

    pub fn set(&mut self, descriptor: u32, channel: Channel) {
        self.0[descriptor.min(10) as usize] = channel;
    }
}

impl Walker<'_> {
    pub fn new_pipe(&mut self, flow: Flow) -> Channel {
        self.pipes.push(flow);
        Channel::Pipe(self.pipes.len() - 1)
    }

    pub fn pipe_path(&self, pipe: Channel) -> Text {
        let Channel::Pipe(index) = pipe else { return Text::from("/dev/null") };
        Text::marked(format!("/dev/fd/{}", FIRST_PIPE_DESCRIPTOR + index))
    }

    /// The channel that a path stands for, if it is a device and not a file.
    pub fn device(&self, path: &str) -> Option<Channel> {
        Some(match path.strip_prefix("/dev/")? {
            "null" | "zero" => Channel::Away,
            "tty" => Channel::Agent,
            "stdin" => self.descriptors.get(INPUT),
            "stdout" => self.descriptors.get(OUTPUT),
            "stderr" => self.descriptors.get(ERRORS),
            other => match other.strip_prefix("fd/")?.parse::<usize>().ok()? {
                low @ 0..10 => self.descriptors.get(low as u32),
                high => Channel::Pipe(
                    high.checked_sub(FIRST_PIPE_DESCRIPTOR).filter(|&index| index < self.pipes.len())?,
                ),
            },
        })
    }

    /// Opens `path` for writing, and gives the effects if that changes a file.
    pub fn open_output(&mut self, path: &Text) -> (Channel, Vec<Effect>) {
        match self.device(path) {
            // `/dev/stdin` and the like open the file behind the descriptor afresh.
            Some(Channel::File(index)) => (Channel::Away, vec![Effect::Write(self.inputs[index].clone())]),
            Some(channel) => (channel, Vec::new()),
            None => (Channel::Away, self.writes(path, Touch::Creation)),
        }
    }

    pub fn target(&self, path: &Text) -> Target {
        Target::new(&self.scope.folder(), path)
    }

    pub fn send(&mut self, channel: Channel, flow: Flow) {
        match channel {
            Channel::Agent => self.show(&flow.readings),
            Channel::Pipe(index) if self.spend_on_flow(&flow) => self.pipes[index].append(flow),
            _ => {}
        }
    }

    /// What can be read from a channel. Of a file or the terminal, nothing is known.
    pub fn receive(&mut self, channel: Channel) -> Flow {
        self.reads_terminal |= channel == Channel::Agent;
        let Channel::Pipe(index) = channel else { return Flow::unknown() };
        let flow = self.pipes[index].clone();
        if self.spend_on_flow(&flow) { flow } else { Flow::unknown() }
    }

    fn spend_on_flow(&mut self, flow: &Flow) -> bool {
        self.spend_on_text(flow.text.len() + flow.readings.len() * size_of::<usize>())
    }

    pub fn show(&mut self, readings: &[usize]) {
        self.each_reading(readings, |reading| reading.is_shown = true);
    }

    pub fn each_reading(&mut self, segments: &[usize], change: impl Fn(&mut Reading)) {
        for &segment in segments {
            for effect in self.segments.get_mut(segment).into_iter().flat_map(|segment| &mut segment.effects)
            {
                if let Effect::Read(reading) = effect {
                    change(reading);
                }
            }
        }
    }
}
