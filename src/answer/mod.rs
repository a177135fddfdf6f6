//! Answers a denied look-up in this process, with what the real programs would have printed. A question
//! is either understood exactly or not answered at all.

mod imagined;
mod present;
mod programs;
mod script;
mod shell_call;
mod stream;
mod tool_call;
mod words;

use std::path::Path;

pub use imagined::Extent;
pub use present::{SEARCH_BYTES, WINDOW_BYTES};
use script::Interpreter;
use stream::{Remarks, Stream};

use crate::call::{Action, Call, Scene, path};
use crate::effects::Wrapper;
use crate::tools::scope::{Refusal, Scope};
use crate::wildcard::{Wildcard, fnmatch_pattern};

/// Why a look-up has no answer here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    Program,
    Option,
    Pattern,
    Word,
    OutOfView,
    Outside,
    Forbidden,
    /// The host's rules cannot be read.
    Rules,
    /// It reads what an earlier part of the call writes.
    Stale,
    /// Answering went wrong. Unlike the others, this is no reason to let the call pass.
    Failure,
}

impl Gap {
    /// The ledger stores these, so they never change.
    pub fn id(self) -> &'static str {
        match self {
            Self::Program => "gap.program",
            Self::Option => "gap.option",
            Self::Pattern => "gap.pattern",
            Self::Word => "gap.word",
            Self::OutOfView => "gap.ignored",
            Self::Outside => "gap.outside",
            Self::Forbidden => "gap.forbidden",
            Self::Rules => "gap.rules",
            Self::Stale => "gap.after-edit",
            Self::Failure => "gap.failure",
        }
    }
}

impl From<Refusal> for Gap {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Forbidden => Self::Forbidden,
            Refusal::Outside => Self::Outside,
            Refusal::OutOfView => Self::OutOfView,
            Refusal::NotRegular => Self::Option,
            Refusal::Missing(_) => Self::Failure,
        }
    }
}

/// What a look-up reads.
#[derive(Clone, Copy)]
pub enum Files<'a> {
    Real(&'a Scope),
    /// For a past call. The disk is not touched.
    Imagined {
        opens_everything: bool,
    },
}

impl<'a> Files<'a> {
    pub fn scope(self) -> Option<&'a Scope> {
        if let Self::Real(scope) = self { Some(scope) } else { None }
    }
}

pub struct Setting<'a> {
    pub scene: &'a Scene,
    pub files: Files<'a>,
    pub wrappers: &'a [Wrapper],
    /// Whether so many bytes of a file are more than may be read without a window.
    pub is_too_large: &'a dyn Fn(&Path, usize) -> bool,
    /// Whether `**` goes down through folders, as in zsh.
    pub has_recursive_wildcard: bool,
}

/// The output of one pipeline.
struct Piece {
    stream: Stream,
    remarks: Remarks,
    /// Whether it ran in the folder that the call started in.
    is_at_start: bool,
}

/// What came of a call, part by part.
#[derive(Default)]
pub struct Attempt {
    pieces: Vec<Piece>,
    /// The text of each command whose outcome is known.
    settled: Vec<String>,
    /// The commands of each pipeline that has no answer, and why.
    pub not_run: Vec<(Vec<String>, Gap)>,
    /// Whether a `cd` in the call would have left the shell in another folder.
    pub has_moved: bool,
    /// Whether it was too much work, so that no part counts.
    has_failed: bool,
}

impl Attempt {
    pub fn new(call: &Call, setting: &Setting) -> Self {
        let cwd = &setting.scene.cwd;
        let mut interpreter = Interpreter::new(setting, cwd.clone());
        let outcome = match &call.action {
            Action::Shell { command, folder } => {
                let folder =
                    folder.as_deref().map(|folder| path::normalize(&path::join(cwd, &path::slashed(folder))));
                interpreter.memory.folder = folder.or(interpreter.memory.folder);
                return shell_call::attempt(interpreter, command);
            }
            Action::Grep(grep) => tool_call::grep(&mut interpreter, grep),
            Action::Glob(glob) => tool_call::glob(&mut interpreter, glob),
            Action::Read { path, first, .. } => tool_call::read(&mut interpreter, path, *first),
            _ => Err(Gap::Program),
        };
        let tool = vec![call.tool.clone()];
        match outcome {
            Ok(stream) => {
                let piece = Piece { stream, remarks: interpreter.remarks, is_at_start: true };
                Self { pieces: vec![piece], settled: tool, ..Self::default() }
            }
            Err(gap) => Self { not_run: vec![(tool, gap)], ..Self::default() },
        }
    }

    /// Why the command that was written as `source` has no answer, if it has none.
    pub fn gap_of(&self, source: &str) -> Option<Gap> {
        if self.has_failed {
            return Some(Gap::Failure);
        }
        let has = |sources: &[String]| sources.iter().any(|own| own == source);
        let own = self.not_run.iter().find(|(sources, _)| has(sources));
        // A command inside a substitution or a script shares the fate of the one around it.
        let around =
            || self.not_run.iter().find(|(sources, _)| sources.iter().any(|own| own.contains(source)));
        let unsettled = || (!has(&self.settled)).then(|| around().map_or(Gap::Program, |(_, gap)| *gap));
        own.map(|(_, gap)| *gap).or_else(unsettled)
    }

    pub fn text(&self, setting: &Setting) -> String {
        present::present(&self.pieces, setting)
    }
}

fn name_pattern(pattern: &str, ignores_case: bool) -> Result<Wildcard, Gap> {
    fnmatch_pattern(pattern, ignores_case).ok_or(Gap::Word)
}
