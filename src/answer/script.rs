//! Carries out the look-ups of a shell command in this process. It starts nothing and writes nothing.

use std::collections::HashMap;
use std::path::PathBuf;
use std::{io, mem};

use super::stream::{Origin, Remarks, Stream};
use super::{Files, Gap, Setting, imagined, programs};
use crate::call::{Text, path};
use crate::shell::{
    self, Body, Command, Compound, Condition, Link, Part, Redirect, Redirection, Script, Word, bare,
};
use crate::tools::scope::{Place, Refusal, Scope};

/// All the text that one call may handle.
const MOST_BYTES: usize = 512 << 20;
/// What a command and a copy of a variable count for, so that a loop that prints nothing ends too.
const BYTES_OF_A_START: usize = 4 << 10;
const BYTES_OF_A_NAME: usize = 512;
/// Variables after which it is unknown what a word means.
pub const UNSETTLING_VARIABLES: [&str; 4] = ["IFS", "CDPATH", "GLOBIGNORE", "LC_ALL"];
const LOCALE: [&str; 3] = ["LC_ALL", "LANG", "LC_COLLATE"];

/// What the shell remembers.
#[derive(Clone)]
pub struct Memory {
    /// `None` after something that did not run may have changed it.
    pub folder: Option<String>,
    pub variables: HashMap<String, String>,
    /// Names that the command gave a meaning of its own.
    pub functions: Vec<String>,
    /// `set -o pipefail`.
    pub fails_with_any_stage: bool,
    /// `set -e`.
    pub stops_on_failure: bool,
}

pub struct Interpreter<'a> {
    pub setting: &'a Setting<'a>,
    pub memory: Memory,
    /// Of the pipeline that is being carried out.
    pub remarks: Remarks,
    /// The text of each command that was carried out, or that the real shell would have skipped.
    pub settled: Vec<String>,
    spent: usize,
}

/// One run of a program.
pub struct Job<'a> {
    pub arguments: &'a [Text],
    pub input: Option<Stream>,
    /// How many lines the next program will look at.
    pub demand: usize,
}

impl<'a> Interpreter<'a> {
    pub fn new(setting: &'a Setting<'a>, folder: String) -> Self {
        let home = setting.scene.home.clone().map(|home| ("HOME".to_owned(), home));
        let memory = Memory {
            folder: Some(folder),
            variables: home.into_iter().collect(),
            functions: Vec::new(),
            fails_with_any_stage: false,
            stops_on_failure: false,
        };
        Self { setting, memory, remarks: Remarks::default(), settled: Vec::new(), spent: 0 }
    }

    pub fn imagines(&self) -> bool {
        self.setting.files.scope().is_none()
    }

    /// Only a real folder is ever walked or listed.
    pub fn scope(&self) -> Result<&'a Scope, Gap> {
        self.setting.files.scope().ok_or(Gap::Failure)
    }

    pub fn spend(&mut self, bytes: usize) -> Result<(), Gap> {
        self.spent += bytes;
        if self.is_spent() { Err(Gap::Failure) } else { Ok(()) }
    }

    pub fn is_spent(&self) -> bool {
        self.spent > MOST_BYTES
    }

    pub fn variable(&self, name: &str) -> Result<String, Gap> {
        let value = if name == "PWD" { self.memory.folder.as_ref() } else { self.memory.variables.get(name) };
        value.cloned().ok_or(Gap::Word)
    }

    pub fn path(&self, typed: &str) -> Result<PathBuf, Gap> {
        let typed = path::slashed(typed);
        let folder =
            if path::is_absolute(&typed) { "" } else { self.memory.folder.as_deref().ok_or(Gap::Word)? };
        Ok(path::join(folder, &typed).into())
    }

    /// The current folder, without links.
    pub fn real_folder(&self) -> Result<PathBuf, Gap> {
        let folder = self.path(".")?;
        if self.imagines() { Ok(folder) } else { folder.canonicalize().map_err(|_| Gap::Word) }
    }

    /// The inner error is one that the real program would meet too.
    pub fn place(&self, typed: &str) -> Result<io::Result<Place>, Gap> {
        if typed.is_empty() {
            return Ok(Err(io::ErrorKind::NotFound.into()));
        }
        let place = match self.setting.files {
            Files::Real(scope) => scope.place(&self.path(typed)?),
            Files::Imagined { opens_everything } => {
                imagined::place(&self.path(typed)?, self.setting.scene, opens_everything)
            }
        };
        match place {
            Err(Refusal::Missing(error)) => Ok(Err(error)),
            place => Ok(Ok(place?)),
        }
    }

    /// A file that may be opened, or a folder. One that is missing is reported as the program would.
    pub fn operand(&mut self, program: &str, typed: &str) -> Result<Option<Place>, Gap> {
        self.remarks.has_read = true;
        match self.place(typed)? {
            Ok(place) => {
                if let Some(scope) = self.setting.files.scope().filter(|_| !place.is_folder) {
                    scope.check_file(&place.real)?;
                }
                Ok(Some(place))
            }
            Err(error) => {
                self.complain(program, typed, &error.to_string());
                Ok(None)
            }
        }
    }

    pub fn complain(&mut self, program: &str, subject: &str, problem: &str) {
        let problem = problem.split(" (os error").next().unwrap_or(problem);
        self.remarks.errors.push(format!("{program}: {subject}: {problem}"));
    }

    pub fn saved_memory(&mut self) -> Result<Memory, Gap> {
        let Memory { variables, functions, .. } = &self.memory;
        self.spend(variables.values().chain(functions).map(|text| text.len() + BYTES_OF_A_NAME).sum())?;
        Ok(self.memory.clone())
    }

    pub fn subshell(&mut self, work: impl FnOnce(&mut Self) -> Result<Stream, Gap>) -> Result<Stream, Gap> {
        let outer = self.saved_memory()?;
        let outcome = work(self);
        self.memory = outer;
        outcome
    }

    /// All of a script, or none of it.
    pub fn script(&mut self, script: &Script) -> Result<Stream, Gap> {
        let mut printed = Stream::default();
        for chain in script {
            if chain.in_background {
                return Err(Gap::Program);
            }
            for link in &chain.links {
                if is_skipped(link, printed.has_failed) {
                    self.skip(&link.pipeline);
                } else {
                    printed.append(self.pipeline(link)?);
                }
            }
        }
        Ok(printed)
    }

    pub fn text(&mut self, text: &str) -> Result<Stream, Gap> {
        match shell::Reader::default().read(text) {
            (script, None) => self.script(&script),
            _ => Err(Gap::Program),
        }
    }

    pub fn skip(&mut self, commands: &[Command]) {
        self.settled.extend(all_within(commands).into_iter().map(|command| command.source.clone()));
    }

    pub fn pipeline(&mut self, link: &Link) -> Result<Stream, Gap> {
        let (mut output, mut any_failed) = (None, false);
        for (index, stage) in link.pipeline.iter().enumerate() {
            let next = link.pipeline.get(index + 1);
            let (input, demand) =
                (output.take().map(Stream::piped), next.map_or(usize::MAX, programs::demand_of));
            let run = |inner: &mut Self| inner.command(stage, input, demand, next.is_some());
            let printed = if link.pipeline.len() == 1 { run(self)? } else { self.subshell(run)? };
            any_failed |= printed.has_failed && self.memory.fails_with_any_stage;
            output = Some(printed);
        }
        let output = output.unwrap_or_default();
        let has_failed = (output.has_failed || any_failed) != link.is_negated;
        // The later look-ups were asked for too, so they are answered.
        if has_failed && self.memory.stops_on_failure {
            self.remarks.notes.push("a command failed, so `set -e` may have stopped the shell here".into());
        }
        Ok(output.failing_if(has_failed))
    }

    fn command(
        &mut self,
        command: &Command,
        mut input: Option<Stream>,
        demand: usize,
        is_piped: bool,
    ) -> Result<Stream, Gap> {
        let (mut output_goes, mut errors_go) = (Goes::Out, Goes::Aside);
        for Redirect { descriptor, operator } in &command.redirects {
            match (descriptor, operator) {
                (None | Some(1), Redirection::Write(word)) if is_null(word) => output_goes = Goes::Away,
                (Some(2), Redirection::Write(word)) if is_null(word) => errors_go = Goes::Away,
                (None, Redirection::WriteBoth(word)) if is_null(word) => {
                    (output_goes, errors_go) = (Goes::Away, Goes::Away)
                }
                (Some(2), Redirection::CopyOutput(word)) if bare(word) == Some("1") => {
                    errors_go = output_goes
                }
                (None | Some(0), Redirection::Read(word)) => {
                    let [name] = &self.arguments(std::slice::from_ref(word))?[..] else {
                        return Err(Gap::Word);
                    };
                    let Some(file) = programs::file_text(self, "bash", name, usize::MAX)? else {
                        self.skip(std::slice::from_ref(command));
                        return Ok(Stream::default().failing_if(true));
                    };
                    input = Some(file);
                }
                _ => return Err(Gap::Program),
            }
        }
        self.spend(BYTES_OF_A_START)?;
        let earlier_errors = self.remarks.errors.len();
        let mut printed = match &command.body {
            Body::Simple { assignments, words } => self.simple(assignments, words, input, demand)?,
            Body::Compound(compound, clauses) if input.is_none() => self.compound(compound, clauses)?,
            _ => return Err(Gap::Program),
        };
        if self.imagines() && self.remarks.has_read && (printed.has_failed || printed.blocks.is_empty()) {
            printed = Stream::of_text(imagined::LINE);
        }
        self.spend(printed.size())?;
        self.settled.push(command.source.clone());
        if output_goes == Goes::Away {
            printed.blocks.clear();
        }
        if errors_go == Goes::Away || (errors_go == Goes::Out && is_piped) {
            let errors = self.remarks.errors.split_off(earlier_errors);
            if errors_go == Goes::Out {
                let later = mem::take(&mut printed.blocks);
                printed.push(Origin::Other, Stream::of_lines(&errors).bytes());
                printed.blocks.extend(later);
            }
            self.remarks.silenced.extend(errors);
        }
        Ok(printed)
    }

    fn simple(
        &mut self,
        assignments: &[Word],
        words: &[Word],
        input: Option<Stream>,
        demand: usize,
    ) -> Result<Stream, Gap> {
        let mut in_bytes = false;
        for word in assignments {
            let Some((Part::Bare(start), rest)) = word.split_first() else { return Err(Gap::Word) };
            let (name, start) =
                start.split_once('=').filter(|(name, _)| shell::is_name(name)).ok_or(Gap::Word)?;
            if words.is_empty() && !UNSETTLING_VARIABLES.contains(&name) {
                let value = self.joined(start, rest)?;
                self.memory.variables.insert(name.to_owned(), value);
            } else if LOCALE.contains(&name) && rest.is_empty() && !words.is_empty() {
                in_bytes |= name != "LC_COLLATE" && !start.to_ascii_lowercase().ends_with("utf-8");
            } else {
                return Err(Gap::Word);
            }
        }
        let words = self.arguments(words)?;
        if words.first().is_some_and(|name| self.memory.functions.contains(name)) {
            return Err(Gap::Program);
        }
        if in_bytes {
            programs::start_in_bytes(self, &words, input, demand)
        } else {
            programs::start(self, &words, input, demand)
        }
    }

    fn compound(&mut self, compound: &Compound, clauses: &[Script]) -> Result<Stream, Gap> {
        let mut printed = Stream::default();
        match (compound, clauses) {
            (Compound::Group, [body]) => return self.script(body),
            (Compound::Subshell, [body]) => return self.subshell(|inner| inner.script(body)),
            (Compound::For { name: Some(name), words }, [.., body]) => {
                for item in self.arguments(words)? {
                    self.memory.variables.insert(name.clone(), item);
                    printed.append(self.script(body)?);
                }
            }
            (Compound::If, _) => {
                for branch in clauses.chunks(2) {
                    printed.append(self.script(&branch[0])?);
                    if let [_, body] = branch
                        && !mem::take(&mut printed.has_failed)
                    {
                        printed.append(self.script(body)?);
                        break;
                    }
                }
                clauses.iter().flat_map(links_of).for_each(|link| self.skip(&link.pipeline));
            }
            _ => return Err(Gap::Program),
        }
        Ok(printed)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Goes {
    Out,
    /// To the agent, past any pipe.
    Aside,
    Away,
}

fn is_null(word: &Word) -> bool {
    bare(word) == Some("/dev/null")
}

pub fn is_skipped(link: &Link, last_failed: bool) -> bool {
    link.runs == if last_failed { Condition::OnSuccess } else { Condition::OnFailure }
}

fn links_of(script: &Script) -> impl Iterator<Item = &Link> {
    script.iter().flat_map(|chain| &chain.links)
}

/// These commands, and those in their compounds, in order.
pub fn all_within(commands: &[Command]) -> Vec<&Command> {
    let mut all = Vec::new();
    for command in commands {
        all.push(command);
        if let Body::Compound(_, clauses) = &command.body {
            all.extend(clauses.iter().flat_map(links_of).flat_map(|link| all_within(&link.pipeline)));
        }
    }
    all
}
