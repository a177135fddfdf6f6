//! A call's recorded result: the size of its text, and whether that text is a denial.

use std::fmt;

use bstr::ByteSlice;
use serde::Deserializer;
use serde::de::Visitor;

use super::blocks;
use crate::NAME;
use crate::advice::MAX_DENIAL_BYTES;
use crate::host::json::Object;

/// Enough for a denial and the words that a host puts before it.
const HEAD_BYTES: usize = MAX_DENIAL_BYTES + 400;
/// How hosts start the output of a command that ran. Such a command may well print a denial.
const SIGNS_OF_A_RUN: [&str; 4] = ["Exit code", "exit_code", "Process exited", "Process running"];

#[derive(Debug, Default)]
pub struct Output {
    /// The UTF-8 length of the text. Images count for nothing.
    pub bytes: u64,
    /// The part of that which is a read tool's line numbers.
    pub numbering: u64,
    pub refusal: Option<Refusal>,
}

/// A hook's denial, in place of a result.
#[derive(Debug, PartialEq)]
pub enum Refusal {
    /// With the start of its text, which names the calls to make instead.
    Lock(String),
    /// With its frame, which names the calls to make next time.
    Answer(String),
    WorkMode,
    OtherHook(String),
}

impl Output {
    /// `content` is JSON: a string, a list of blocks, or an object that holds either.
    pub fn of(content: &str, may_be_refusal: bool) -> Self {
        let mut text = Measure::default();
        let wrapper = content.starts_with('{').then(|| Object::parse(content)).flatten();
        let content =
            wrapper.and_then(|wrapper| wrapper.raw(&["content", "output", "text"])).unwrap_or(content);
        text.add(content);
        blocks(content).filter_map(|block| block.raw(&["text"])).for_each(|json| text.add(json));
        let refusal = may_be_refusal.then(|| refusal(&String::from_utf8_lossy(&text.head))).flatten();
        Self { bytes: text.bytes, numbering: text.numbering, refusal }
    }
}

fn refusal(head: &str) -> Option<Refusal> {
    let says = |words: &str| {
        head.contains(words)
            && head.split(words).next().is_some_and(|before| {
                !SIGNS_OF_A_RUN.iter().any(|sign| before.contains(sign))
                    && (!before.starts_with("Script completed") || before.contains("PreToolUse"))
            })
    };
    let opening = format!("{NAME} denied this call");
    let frame = head.find(&opening).and_then(|at| head[at..].lines().next()).filter(|_| says(&opening));
    if let Some(frame) =
        frame.filter(|frame| frame.split('`').next().is_some_and(|own| own.contains("answered it")))
    {
        Some(Refusal::Answer(frame.to_owned()))
    } else if frame.is_some() {
        Some(Refusal::Lock(head.to_owned()))
    } else if head.contains(NAME) && says(" mode does not allow ") {
        Some(Refusal::WorkMode)
    } else {
        let is_from_hook = head.starts_with("PreToolUse:") || says("blocked by PreToolUse hook");
        is_from_hook.then(|| Refusal::OtherHook(head.to_owned()))
    }
}

/// The length and the start of some JSON strings, without a copy of the rest. Read as bytes, a lone
/// surrogate is as long as the replacement character that the model saw.
#[derive(Default)]
struct Measure {
    bytes: u64,
    numbering: u64,
    head: Vec<u8>,
}

impl Measure {
    fn add(&mut self, json: &str) {
        if json.starts_with('"') {
            let _ = serde_json::Deserializer::from_str(json).deserialize_bytes(self);
        }
    }
}

/// The length of the number before a line of a file.
fn number_length(line: &[u8]) -> Option<usize> {
    let number = line.trim_ascii_start();
    let digits = number.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mark =
        ["\t", "→"].into_iter().find(|mark| digits > 0 && number[digits..].starts_with(mark.as_bytes()))?;
    Some(line.len() - number.len() + digits + mark.len())
}

impl Visitor<'_> for &mut Measure {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("text")
    }

    fn visit_bytes<E>(self, text: &[u8]) -> Result<(), E> {
        self.bytes += text.len() as u64;
        self.numbering += text.lines().map_while(number_length).sum::<usize>() as u64;
        self.head.extend_from_slice(&text[..text.len().min(HEAD_BYTES - self.head.len())]);
        Ok(())
    }
}
