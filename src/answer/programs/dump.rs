//! cat, nl, head and tail.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;

use super::{Outcome, number, scan};
use crate::answer::script::{Interpreter, Job};
use crate::answer::stream::{Origin, SourceFile, Stream, content};
use crate::answer::{Gap, imagined};
use crate::call::Text;

pub const USUAL_LINES: usize = 10;
const LONGEST_SEPARATOR: usize = 20;
const LARGEST_FILE: u64 = 64 << 20;

/// The first `most_lines` of a file, or `None` after the program's complaint.
pub fn file_text(
    shell: &mut Interpreter,
    program: &str,
    name: &str,
    most_lines: usize,
) -> Result<Option<Stream>, Gap> {
    shell.remarks.has_dumped = true;
    let is_missing = |shell: &Interpreter| {
        !shell.imagines() && shell.path(name).is_ok_and(|path| path.try_exists().is_ok_and(|exists| !exists))
    };
    let place = match shell.operand(program, name) {
        // A dump stays denied, and it would waste a turn to send the agent to a file that is not there.
        Err(Gap::Outside) if is_missing(shell) => {
            shell.complain(program, name, "No such file or directory");
            None
        }
        place => place?,
    };
    let Some(place) = place else { return Ok(None) };
    if place.is_folder {
        shell.complain(program, name, "Is a directory");
        return Ok(None);
    }
    let text =
        if shell.imagines() { Ok(imagined::LINE.into()) } else { first_lines(&place.real, most_lines) };
    let is_whole_text = |text: &Vec<u8>| (text.len() as u64) < LARGEST_FILE && text.find_byte(0).is_none();
    let text = text.ok().filter(is_whole_text).ok_or(Gap::Failure)?;
    shell.spend(text.len())?;
    let line_count = text.lines_with_terminator().count();
    let file = Arc::new(SourceFile { name: name.to_owned(), real: place.real, line_count });
    let mut stream = Stream::default();
    stream.push(Origin::Lines { file, first: 1, is_window: false }, text);
    Ok(Some(stream))
}

fn first_lines(path: &Path, most_lines: usize) -> io::Result<Vec<u8>> {
    let (mut file, mut text) = (BufReader::new(File::open(path)?.take(LARGEST_FILE)), Vec::new());
    if most_lines == usize::MAX {
        return file.read_to_end(&mut text).map(|_| text);
    }
    for _ in 0..most_lines {
        if file.read_until(b'\n', &mut text)? == 0 {
            break;
        }
    }
    Ok(text)
}

/// The text of the operands one after another, or else the input. A missing file makes it a failure.
pub(super) fn inputs(
    shell: &mut Interpreter,
    program: &str,
    names: &[&Text],
    job: Job,
    most_lines: usize,
) -> Outcome {
    let (mut all, mut has_failed, mut input) = (Stream::default(), false, job.input);
    for name in names.iter().map(|name| name.as_str()).chain(names.is_empty().then_some("-")) {
        let text = if name == "-" {
            Some(input.take().ok_or(Gap::Option)?)
        } else {
            file_text(shell, program, name, most_lines)?
        };
        has_failed |= text.is_none();
        all.append(text.unwrap_or_default());
    }
    Ok(all.failing_if(has_failed))
}

/// The same for a program that ends each file's last line itself.
pub(super) fn line_inputs(shell: &mut Interpreter, program: &str, names: &[&Text], job: Job) -> Outcome {
    let mut all = inputs(shell, program, names, job, usize::MAX)?;
    for block in all.blocks.iter_mut().rev().skip(1).filter(|block| !block.text.ends_with(b"\n")) {
        block.text.push(b'\n');
    }
    Ok(all)
}

pub fn cat(shell: &mut Interpreter, program: &str, job: Job) -> Outcome {
    let args = scan(
        job.arguments,
        if program == "cat" {
            "-n|--number -u -A|--show-all -E|--show-ends -T|--show-tabs -v|--show-nonprinting -e -t"
        } else {
            ""
        },
    )?;
    let demand = job.demand;
    let text = inputs(shell, program, &args.operands, job, demand)?;
    let has_failed = text.has_failed;
    let marks = (
        args.has_any(&["-A", "-E", "-e"]),
        args.has_any(&["-A", "-T", "-t"]),
        args.has_any(&["-A", "-v", "-e", "-t"]),
    );
    let text = if marks == (false, false, false) { text } else { marked(&text, marks) };
    Ok(if args.has("-n") { numbered(&text.piped(), 1) } else { text }.failing_if(has_failed))
}

/// With marks for line ends, tabs and other bytes that do not print.
fn marked(text: &Stream, (ends, tabs, others): (bool, bool, bool)) -> Stream {
    text.edit(false, |_, line, out| {
        for (at, &byte) in line.iter().enumerate() {
            match byte {
                b'\n' if ends => out.extend(b"$\n"),
                b'\t' if tabs => out.extend(b"^I"),
                b'\r' if ends && line.get(at + 1) == Some(&b'\n') => out.extend(b"^M"),
                _ if !others || b"\n\t".contains(&byte) => out.push(byte),
                _ => {
                    out.extend(if byte < 0x80 { &b""[..] } else { b"M-" });
                    let low = byte & 0x7f;
                    out.extend(if low.is_ascii_control() { vec![b'^', low ^ 0x40] } else { vec![low] });
                }
            }
        }
    })
}

/// As `cat -n` does, from the number `first` on.
pub fn numbered(text: &Stream, first: usize) -> Stream {
    text.edit(false, |number, line, out| {
        let _ = write!(out, "{:6}\t", number + first - 1);
        out.extend_from_slice(line);
    })
}

pub fn nl(shell: &mut Interpreter, job: Job) -> Outcome {
    let args = scan(
        job.arguments,
        "-b|--body-numbering= -w|--number-width= -s|--number-separator= -v|--starting-line-number=",
    )?;
    let counts_empty = match args.value(&["-b"]).map(Text::as_str) {
        None | Some("t") => false,
        Some("a") => true,
        _ => return Err(Gap::Option),
    };
    let width = Some(number(&args, &["-w"])?.unwrap_or(6))
        .filter(|width| (1..100).contains(width))
        .ok_or(Gap::Option)?;
    let (separator, mut next) =
        (args.value(&["-s"]).map_or("\t", Text::as_str), number(&args, &["-v"])?.unwrap_or(1));
    let text = line_inputs(shell, "nl", &args.operands, job)?;
    // A line of `\:` starts a new page.
    if separator.len() > LONGEST_SEPARATOR || text.lines().any(|line| line.starts_with(b"\\:")) {
        return Err(Gap::Option);
    }
    let numbered = text.edit(false, |_, line, out| {
        if counts_empty || !content(line).is_empty() {
            let _ = write!(out, "{next:width$}{separator}");
            next = next.saturating_add(1);
        } else {
            out.resize(out.len() + width + separator.len(), b' ');
        }
        out.extend_from_slice(content(line));
        out.push(b'\n');
    });
    Ok(numbered.failing_if(text.has_failed))
}

/// `head` and `tail`.
pub fn end(shell: &mut Interpreter, program: &str, job: Job) -> Outcome {
    let args = scan(job.arguments, "-n|--lines= -# -c|--bytes= -q|--quiet")?;
    let typed = args.value(&["-n", "-#", "-c"]).map(Text::as_str);
    let digits = typed.map(|typed| typed.strip_prefix(['+', '-']).unwrap_or(typed));
    let count = digits.map_or(Ok(USUAL_LINES), str::parse).map_err(|_| Gap::Option)?;
    if args.operands.iter().any(|name| name.as_str() == "-" || name.starts_with('+')) {
        return Err(Gap::Option);
    }
    let is_head = program == "head";
    let is_turned = typed.is_some_and(|typed| typed.starts_with(if is_head { '-' } else { '+' }));
    let counts_bytes = super::last_of(&args, &["-n", "-#", "-c"]) == Some("-c");
    let kept_of = |total: usize| match (is_head, is_turned) {
        (true, false) => 0..count.min(total),
        (true, true) => 0..total.saturating_sub(count),
        (false, false) => total.saturating_sub(count)..total,
        (false, true) => count.saturating_sub(1).min(total)..total,
    };
    let cut = |text: &Stream| {
        if counts_bytes {
            return Stream::of_text(&text.bytes()[kept_of(text.size())]);
        }
        let kept = kept_of(text.lines().count());
        text.retain(!is_turned, |number, _| kept.contains(&(number - 1)))
    };
    if args.operands.is_empty() {
        let text = job.input.ok_or(Gap::Option)?;
        let has_many_files =
            text.blocks.iter().filter(|block| matches!(block.origin, Origin::Rows(_))).nth(1).is_some();
        if shell.remarks.has_swept && has_many_files && is_head && !is_turned && !counts_bytes {
            return Ok(text.limited(count, &mut shell.remarks));
        }
        let kept = cut(&text);
        shell.remarks.was_cut |= shell.remarks.has_swept && kept.size() < text.size();
        return Ok(kept);
    }
    let (mut printed, mut has_failed, mut gap) = (Stream::default(), false, "");
    let most_lines = if is_head && !is_turned { count } else { usize::MAX };
    for name in &args.operands {
        let Some(text) = file_text(shell, program, name, most_lines)? else {
            has_failed = true;
            continue;
        };
        if args.operands.len() > 1 && !args.has("-q") {
            printed.push(Origin::Other, format!("{gap}==> {name} <==\n").into());
            gap = "\n";
        }
        printed.append(cut(&text));
    }
    Ok(printed.failing_if(has_failed))
}
