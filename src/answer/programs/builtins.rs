//! What stands between look-ups, and the programs that only start another.

use super::{MOST_OPTIONS, Outcome, checked, number, start, start_in_bytes, strings};
use crate::answer::Gap;
use crate::answer::script::{Interpreter, Job};
use crate::answer::stream::Stream;
use crate::call::path;
use crate::effects::options::Args;
use crate::shell::unescape;

const LONGEST_TEXT: usize = 16 << 20;

pub fn builtin(shell: &mut Interpreter, name: &str, job: Job) -> Outcome {
    let words = strings(job.arguments);
    let typed: Vec<&str> = words.iter().map(String::as_str).collect();
    let skipping = |count: usize, shell: &mut Interpreter, job: Job| {
        start(shell, &words[count..], job.input, job.demand)
    };
    match (name, &typed[..]) {
        ("true" | ":", _) => Ok(Stream::default()),
        ("false", _) => Ok(Stream::default().failing_if(true)),
        ("pwd", []) => Ok(Stream::of_lines([shell.variable("PWD")?])),
        ("cd", [folder]) if !folder.starts_with('-') => cd(shell, folder),
        ("echo", ["-n", rest @ ..]) if !is_flag(rest) => Ok(Stream::of_text(rest.join(" "))),
        ("echo", ["-e", rest @ ..]) if !is_flag(rest) => Ok(Stream::of_lines([unescaped(&rest.join(" "))?])),
        ("echo", rest) if !is_flag(rest) => Ok(Stream::of_lines([rest.join(" ")])),
        ("printf", ["--", format, rest @ ..] | [format, rest @ ..]) => printf(format, rest),
        ("set", [flags] | [flags, "pipefail"])
            if flags.strip_prefix('-').is_some_and(|own| own.chars().all(|flag| "euo".contains(flag))) =>
        {
            shell.memory.fails_with_any_stage |= typed.len() == 2;
            shell.memory.stops_on_failure |= flags.contains('e');
            Ok(Stream::default())
        }
        ("test", [kind, path]) | ("[", [kind, path, "]"]) if ["-e", "-f", "-d"].contains(kind) => {
            let is_so =
                shell.place(path)?.is_ok_and(|place| *kind == "-e" || place.is_folder == (*kind == "-d"));
            Ok(Stream::default().failing_if(!is_so))
        }
        ("builtin", ["cd", folder]) if !folder.starts_with('-') => cd(shell, folder),
        ("command" | "env" | "nice", [next, ..]) if !next.starts_with('-') && !next.contains('=') => {
            skipping(0, shell, job)
        }
        ("env", ["LC_ALL=C", _, ..]) => start_in_bytes(shell, &words[1..], job.input, job.demand),
        ("timeout", [time, _, ..]) if time.starts_with(|first: char| first.is_ascii_digit()) => {
            skipping(1, shell, job)
        }
        ("bash" | "sh" | "zsh", ["-c" | "-lc", script]) if job.input.is_none() => shell.subshell(|inner| {
            inner.memory.variables.retain(|name, _| name == "HOME");
            inner.text(script)
        }),
        _ => Err(Gap::Program),
    }
}

fn is_flag(words: &[&str]) -> bool {
    words
        .first()
        .and_then(|first| first.strip_prefix('-'))
        .is_some_and(|own| !own.is_empty() && own.chars().all(|flag| "neE".contains(flag)))
}

/// Only the escapes that `echo -e` and `printf` share.
fn unescaped(text: &str) -> Result<String, Gap> {
    let is_usual = text.split('\\').skip(1).all(|after| after.starts_with(['n', 't']));
    is_usual.then(|| unescape(text)).ok_or(Gap::Option)
}

fn printf(format: &str, values: &[&str]) -> Outcome {
    let format = unescaped(format)?;
    let pieces: Vec<&str> = format.split("%s").collect();
    if pieces.iter().any(|piece| piece.contains('%')) || format.starts_with("-v") {
        return Err(Gap::Option);
    }
    if format.len().saturating_mul(values.len()) > LONGEST_TEXT {
        return Err(Gap::Failure);
    }
    let (mut text, mut values) = (String::new(), values.iter().peekable());
    loop {
        text.push_str(pieces[0]);
        text.extend(pieces[1..].iter().flat_map(|piece| [*values.next().unwrap_or(&""), piece]));
        if pieces.len() == 1 || values.peek().is_none() {
            return Ok(Stream::of_text(text));
        }
    }
}

fn cd(shell: &mut Interpreter, folder: &str) -> Outcome {
    let named = path::normalize(&shell.path(folder)?.to_string_lossy());
    match shell.place(&named) {
        Ok(Ok(place)) if !place.is_folder && !shell.imagines() => {
            shell.complain("cd", folder, "Not a directory")
        }
        Ok(Err(error)) => shell.complain("cd", folder, &error.to_string()),
        // Nothing is read there, so it does not matter whether it exists.
        _ => {
            shell.memory.folder = Some(named);
            return Ok(Stream::default());
        }
    }
    Ok(Stream::default().failing_if(true))
}

pub fn xargs(shell: &mut Interpreter, job: Job) -> Outcome {
    const HONOURED: &str = "-0|--null -r|--no-run-if-empty -n|--max-args= -I=";
    let args = checked(Args::scan(job.arguments, HONOURED, true, MOST_OPTIONS), HONOURED)?;
    let text = String::from_utf8(job.input.ok_or(Gap::Option)?.bytes()).map_err(|_| Gap::Word)?;
    let mark = args.value(&["-I"]);
    let items: Vec<&str> = match mark {
        _ if args.has("-0") => text.split_terminator('\0').collect(),
        _ if text.contains(['\'', '"', '\\', '\0']) => return Err(Gap::Word),
        Some(_) => text.split('\n').map(str::trim_start).filter(|line| !line.is_empty()).collect(),
        None => text.split([' ', '\t', '\n']).filter(|word| !word.is_empty()).collect(),
    };
    let command = if args.rest.is_empty() { vec!["echo".to_owned()] } else { strings(args.rest) };
    let size = if mark.is_some() { 1 } else { number(&args, &["-n"])?.unwrap_or(usize::MAX).max(1) };
    let runs_empty = items.is_empty() && mark.is_none() && !args.has("-r");
    let (mut printed, mut has_failed) = (Stream::default(), false);
    for batch in items.chunks(size).chain(runs_empty.then_some(&[][..])) {
        let words: Vec<String> = match mark {
            Some(mark) => command.iter().map(|word| word.replace(mark.as_str(), batch[0])).collect(),
            None => command.iter().cloned().chain(batch.iter().map(|item| item.to_string())).collect(),
        };
        // With no item, `rg` would search the whole folder and `grep` an empty input.
        let input = (batch.is_empty() && words[0] != "rg").then(Stream::default);
        let output = shell.subshell(|inner| start(inner, &words, input, job.demand))?;
        shell.spend(output.size())?;
        printed.append(output);
        has_failed |= printed.has_failed;
    }
    Ok(printed.failing_if(has_failed))
}
