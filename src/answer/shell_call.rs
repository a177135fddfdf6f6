//! A shell call, pipeline by pipeline: each is answered whole or named as not run.

use std::mem;

use super::script::{Interpreter, UNSETTLING_VARIABLES, all_within, is_skipped};
use super::{Attempt, Gap, Piece};
use crate::shell::{self, Body, Command, Compound, Condition, Link, Part, bare};

/// Builtins after which it is unknown what a path or a name means.
const UNSETTLING: [&str; 9] = ["cd", "pushd", "popd", "eval", "exec", "alias", "shopt", "set", "setopt"];
/// Builtins that set variables.
const SETTING: [&str; 9] =
    ["source", ".", "export", "read", "declare", "local", "typeset", "unset", "mapfile"];

pub fn attempt(mut interpreter: Interpreter, command: &str) -> Attempt {
    let (script, fault) = shell::Reader::default().read(command);
    let (mut attempt, start) = (Attempt::default(), interpreter.memory.folder.clone());
    for chain in &script {
        // `None` after work that did not run.
        let mut has_failed = None;
        for link in &chain.links {
            if has_failed.is_some_and(|has_failed| is_skipped(link, has_failed)) {
                interpreter.skip(&link.pipeline);
                continue;
            }
            let (settled, Ok(memory)) = (interpreter.settled.len(), interpreter.saved_memory()) else {
                return Attempt { has_failed: true, ..Attempt::default() };
            };
            let outcome = if chain.in_background { Err(Gap::Program) } else { interpreter.pipeline(link) };
            let remarks = mem::take(&mut interpreter.remarks);
            let is_fallback = has_failed.is_none() && link.runs == Condition::OnFailure;
            match outcome {
                // `make || echo failed` must not say that it failed.
                Ok(_) if is_fallback && !remarks.has_read => interpreter.memory = memory,
                Ok(stream) => {
                    has_failed = Some(stream.has_failed)
                        .filter(|_| has_failed.is_some() || link.runs == Condition::Always);
                    let is_at_start = interpreter.memory.folder == start;
                    attempt.pieces.push(Piece { stream, remarks, is_at_start });
                }
                Err(gap) => {
                    interpreter.settled.truncate(settled);
                    interpreter.memory = memory;
                    forget_what_it_may_set(&mut interpreter, link);
                    let sources =
                        all_within(&link.pipeline).into_iter().map(|command| command.source.clone());
                    attempt.not_run.push((sources.filter(|source| !source.is_empty()).collect(), gap));
                    has_failed = None;
                }
            }
        }
    }
    attempt
        .not_run
        .extend(fault.map(|_| (vec!["the rest, which cannot be read as Bash".to_owned()], Gap::Program)));
    attempt.has_moved = interpreter.memory.folder.is_some() && interpreter.memory.folder != start;
    attempt.has_failed = interpreter.is_spent();
    attempt.settled = interpreter.settled;
    attempt
}

fn forget_what_it_may_set(interpreter: &mut Interpreter, link: &Link) {
    let memory = &mut interpreter.memory;
    if !matches!(&link.pipeline[..], [only] if !matches!(only.body, Body::Compound(Compound::Subshell, _))) {
        return;
    }
    for Command { body, .. } in all_within(&link.pipeline) {
        match body {
            Body::Function(name, _) => memory.functions.push(name.clone()),
            Body::Compound(Compound::For { name: Some(name), .. }, _) => drop(memory.variables.remove(name)),
            Body::Simple { assignments, words } => {
                for word in assignments.iter().filter(|_| words.is_empty()) {
                    let name = if let Some(Part::Bare(start)) = word.first() {
                        start.split(['=', '+']).next()
                    } else {
                        None
                    };
                    memory.variables.remove(name.unwrap_or_default());
                    memory.folder.take_if(|_| name.is_some_and(|name| UNSETTLING_VARIABLES.contains(&name)));
                }
                let mut names = words.iter().map(|word| bare(word).unwrap_or_default());
                let name = names.find(|name| !["command", "builtin"].contains(name)).unwrap_or_default();
                let is_function = memory.functions.iter().any(|own| own == name);
                memory.folder.take_if(|_| is_function || UNSETTLING.contains(&name));
                if is_function || SETTING.contains(&name) || name == "eval" {
                    memory.variables.retain(|name, _| name == "HOME");
                }
            }
            _ => {}
        }
    }
}
