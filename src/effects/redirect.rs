//! Redirections: they point descriptors elsewhere, and some write files.

use super::streams::{Channel, ERRORS, Flow, INPUT, OUTPUT};
use super::walk::Walker;
use super::zsh::Difference;
use crate::call::{Effect, Text};
use crate::shell::{Redirect, Redirection, Word};

impl Walker<'_> {
    pub fn redirect(&mut self, redirect: &Redirect) {
        let descriptor_or = |usual| redirect.descriptor.unwrap_or(usual);
        let (descriptor, channel) = match &redirect.operator {
            Redirection::Read(word) => {
                let path = self.path(word);
                (descriptor_or(INPUT), self.input(&path))
            }
            Redirection::Write(word) => {
                let path = self.path(word);
                (descriptor_or(OUTPUT), self.output(&path))
            }
            Redirection::WriteBoth(word) => {
                let path = self.path(word);
                (OUTPUT, self.output_and_errors(&path))
            }
            Redirection::ReadWrite(word) => {
                let path = self.path(word);
                self.output(&path);
                (descriptor_or(INPUT), self.input(&path))
            }
            Redirection::CopyInput(word) => {
                let from = self.path(word);
                (descriptor_or(INPUT), self.copied(&from).unwrap_or(Channel::Away))
            }
            Redirection::CopyOutput(word) => {
                let from = self.path(word);
                (descriptor_or(OUTPUT), self.copied(&from).unwrap_or_else(|| self.output_and_errors(&from)))
            }
            Redirection::HereString(word) => {
                let mut flow = self.joined(word);
                flow.text.push("\n");
                (descriptor_or(INPUT), self.new_pipe(flow))
            }
            Redirection::HereDocument(body) => {
                let flow = body.get().map_or_else(Flow::default, |body| self.joined(body));
                (descriptor_or(INPUT), self.new_pipe(flow))
            }
        };
        self.descriptors.set(descriptor, channel);
    }

    /// Bash refuses a word that expands to several; zsh opens them all, so together they are unknown.
    fn path(&mut self, word: &Word) -> Text {
        let mut fields = self.fields(std::slice::from_ref(word)).words;
        if fields.len() == 1 { fields.remove(0) } else { Flow::unknown().text }
    }

    fn copied(&self, from: &str) -> Option<Channel> {
        match from.strip_suffix('-').unwrap_or(from) {
            "" if from == "-" => Some(Channel::Away),
            number if super::scope::is_number(number) => {
                Some(number.parse().map_or(Channel::Away, |from| self.descriptors.get(from)))
            }
            _ => None,
        }
    }

    fn input(&mut self, path: &Text) -> Channel {
        self.note_socket(path);
        self.device(path).unwrap_or_else(|| {
            self.inputs.push(self.target(path));
            Channel::File(self.inputs.len() - 1)
        })
    }

    fn output(&mut self, path: &Text) -> Channel {
        self.note_socket(path);
        if path.starts_with('!') {
            self.differs_in_zsh(Difference::Syntax);
        }
        let (channel, writes) = self.open_output(path);
        writes.iter().for_each(|write| self.note(write));
        self.pending.extend(writes);
        channel
    }

    fn output_and_errors(&mut self, path: &Text) -> Channel {
        let channel = self.output(path);
        self.descriptors.set(ERRORS, channel);
        channel
    }

    fn note_socket(&mut self, path: &str) {
        if path.starts_with("/dev/tcp/") || path.starts_with("/dev/udp/") {
            self.pending.extend([Effect::Network, Effect::Change(None)]);
        }
    }
}
