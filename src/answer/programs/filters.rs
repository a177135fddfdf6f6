//! sort, uniq, cut, wc, tr and tac. Text is ordered by its bytes, as in the C locale.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use bstr::ByteSlice;

use super::dump::{file_text, inputs, line_inputs};
use super::{Outcome, scan};
use crate::answer::Gap;
use crate::answer::script::{Interpreter, Job};
use crate::answer::stream::{Origin, Stream, content};
use crate::call::Text;
use crate::shell::unescape;

/// The fields of a line that `sort` compares, and how.
struct Key {
    fields: RangeInclusive<usize>,
    is_numeric: bool,
    is_reversed: bool,
}

pub fn sort(shell: &mut Interpreter, job: Job) -> Outcome {
    let args =
        scan(job.arguments, "-u|--unique -r|--reverse -n|--numeric-sort -k|--key= -t|--field-separator=")?;
    let separator = args.value(&["-t"]).map(one_byte).transpose()?;
    let key_of = |typed: &str| {
        let letters: String = typed.matches(['n', 'r']).collect();
        let has = |letter: char, flag: &str| {
            if letters.is_empty() { args.has(flag) } else { letters.contains(letter) }
        };
        let digits = typed.replace(['n', 'r'], "");
        let (first, last) =
            digits.split_once(',').map_or((&*digits, None), |(first, last)| (first, Some(last)));
        let fields =
            first.parse().ok().filter(|first| *first > 0)?..=last.map_or(Ok(usize::MAX), str::parse).ok()?;
        Some(Key { fields, is_numeric: has('n', "-n"), is_reversed: has('r', "-r") })
    };
    let typed = args.values(&["-k"]).map(Text::as_str).chain((!args.has("-k")).then_some("1"));
    let keys: Vec<Key> = typed.map(key_of).collect::<Option<_>>().ok_or(Gap::Option)?;
    let turned = |order: Ordering, is_reversed: bool| if is_reversed { order.reverse() } else { order };
    let by_keys = |a: &[u8], b: &[u8]| {
        let order_by = |key: &Key| {
            let (a, b) = (fields(a, &key.fields, separator), fields(b, &key.fields, separator));
            turned(
                if key.is_numeric { leading_number(a).total_cmp(&leading_number(b)) } else { a.cmp(b) },
                key.is_reversed,
            )
        };
        keys.iter().map(order_by).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    };
    let text = line_inputs(shell, "sort", &args.operands, job)?;
    if text.has_failed {
        return Ok(Stream::default().failing_if(true));
    }
    let mut lines: Vec<&[u8]> = text.lines().collect();
    let (is_unique, is_reversed) = (args.has("-u"), args.has("-r"));
    lines.sort_by(|a, b| {
        by_keys(a, b).then_with(|| if is_unique { Ordering::Equal } else { turned(a.cmp(b), is_reversed) })
    });
    lines.dedup_by(|a, b| is_unique && by_keys(a, b).is_eq());
    Ok(Stream::of_lines(lines))
}

/// Without a separator, a field starts with the blanks before it.
fn fields<'a>(line: &'a [u8], wanted: &RangeInclusive<usize>, separator: Option<u8>) -> &'a [u8] {
    let is_blank = |at: usize| matches!(line[at], b' ' | b'\t');
    let ends_field =
        |at: &usize| separator.map_or(*at > 0 && is_blank(*at) && !is_blank(at - 1), |own| line[*at] == own);
    let end_of = |field: usize| (0..line.len()).filter(ends_field).nth(field.checked_sub(1)?);
    let start = match wanted.start() {
        1 => 0,
        first => end_of(first - 1).map_or(line.len(), |end| end + usize::from(separator.is_some())),
    };
    let end = if *wanted.end() == usize::MAX { None } else { end_of(*wanted.end()) };
    &line[start..end.unwrap_or(line.len()).max(start)]
}

fn leading_number(text: &[u8]) -> f64 {
    let text = text.trim_ascii_start();
    let sign = usize::from(text.starts_with(b"-"));
    let digits = |from: usize| from + text[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let end = if text.get(digits(sign)) == Some(&b'.') { digits(digits(sign) + 1) } else { digits(sign) };
    text[..end].to_str().ok().and_then(|number| number.parse::<f64>().ok()).unwrap_or(0.0) + 0.0
}

fn one_byte(text: &Text) -> Result<u8, Gap> {
    if let [byte] = text.as_bytes() { Ok(*byte) } else { Err(Gap::Option) }
}

pub fn uniq(shell: &mut Interpreter, job: Job) -> Outcome {
    let args = scan(job.arguments, "-c|--count -d|--repeated -u|--unique")?;
    // A second operand is a file to write.
    let text = if args.operands.len() > 1 {
        Err(Gap::Option)
    } else {
        line_inputs(shell, "uniq", &args.operands, job)
    }?;
    let lines: Vec<&[u8]> = text.lines().collect();
    let runs = lines.chunk_by(|a, b| a == b).filter(|run| !args.has(if run.len() > 1 { "-u" } else { "-d" }));
    let count = |run: &[&[u8]]| if args.has("-c") { format!("{:7} ", run.len()) } else { String::new() };
    Ok(Stream::of_lines(runs.map(|run| [count(run).as_bytes(), run[0]].concat())).failing_if(text.has_failed))
}

pub fn cut(shell: &mut Interpreter, job: Job) -> Outcome {
    let args = scan(job.arguments, "-c|--characters|-b|--bytes= -f|--fields= -d|--delimiter=")?;
    let range = |typed: &str| {
        let (first, last) = typed.split_once('-').unwrap_or((typed, typed));
        let end =
            |digits: &str, open: usize| if digits.is_empty() { Some(open) } else { digits.parse().ok() };
        Some(end(first, 1)?..=end(last, usize::MAX)?)
            .filter(|range| *range.start() > 0 && !range.is_empty() && !typed.trim_matches('-').is_empty())
    };
    let list = args
        .value(&["-c", "-f"])
        .filter(|_| args.has("-c") != args.has_any(&["-f", "-d"]))
        .ok_or(Gap::Option)?;
    let ranges: Vec<RangeInclusive<usize>> =
        list.split(',').map(range).collect::<Option<_>>().ok_or(Gap::Option)?;
    let is_wanted = |index: usize| ranges.iter().any(|range| range.contains(&(index + 1)));
    let (delimiter, cuts_bytes) = (args.value(&["-d"]).map_or(Ok(b'\t'), one_byte)?, args.has("-c"));
    let text = line_inputs(shell, "cut", &args.operands, job)?;
    let cut = text.edit(false, |_, line, out| {
        let line = content(line);
        if cuts_bytes {
            out.extend(line.iter().enumerate().filter(|(index, _)| is_wanted(*index)).map(|(_, byte)| byte));
        } else {
            let fields = line.split(|byte| *byte == delimiter).enumerate();
            let is_one_field = !line.contains(&delimiter);
            out.extend(bstr::join(
                [delimiter],
                fields.filter(|(index, _)| is_one_field || is_wanted(*index)).map(|(_, field)| field),
            ));
        }
        out.push(b'\n');
    });
    Ok(cut.failing_if(text.has_failed))
}

pub fn wc(shell: &mut Interpreter, job: Job) -> Outcome {
    let args = scan(job.arguments, "-l|--lines -c|--bytes")?;
    let measure = |text: &Stream| match (args.has("-l"), args.has("-c")) {
        (true, false) => Ok(text.blocks.iter().map(|block| block.text.find_iter("\n").count()).sum()),
        (false, true) => Ok(text.size()),
        _ => Err(Gap::Option),
    };
    if args.operands.is_empty() {
        return Ok(Stream::of_lines([measure(&job.input.ok_or(Gap::Option)?)?.to_string()]));
    }
    let (mut counts, mut bytes) = (Vec::new(), 0);
    for name in &args.operands {
        if let Some(text) = file_text(shell, "wc", name, usize::MAX)? {
            counts.push((measure(&text)?, name.as_str()));
            bytes += text.size();
        }
    }
    let (has_failed, has_many) = (counts.len() < args.operands.len(), args.operands.len() > 1);
    counts.extend(has_many.then_some((counts.iter().map(|count| count.0).sum(), "total")));
    let width = if has_many { bytes.to_string().len() } else { 1 };
    Ok(Stream::of_lines(counts.iter().map(|(count, name)| format!("{count:width$} {name}")))
        .failing_if(has_failed))
}

/// Only plain lists of ASCII characters.
pub fn tr(job: Job) -> Outcome {
    let args = scan(job.arguments, "-d|--delete")?;
    let list = |typed: &&Text| {
        let is_plain = typed.is_ascii()
            && !typed.contains(['[', '-'])
            && typed.split('\\').skip(1).all(|after| after.starts_with(['n', 't', 'r']));
        is_plain.then(|| unescape(typed).into_bytes()).ok_or(Gap::Option)
    };
    let lists: Vec<Vec<u8>> = args.operands.iter().map(list).collect::<Result<_, _>>()?;
    let mut bytes = job.input.ok_or(Gap::Option)?.bytes();
    match (&lists[..], args.has("-d")) {
        ([dropped], true) => bytes.retain(|byte| !dropped.contains(byte)),
        ([from, to], false) if !to.is_empty() => {
            for byte in &mut bytes {
                *byte = from.iter().rposition(|own| own == byte).map_or(*byte, |at| to[at.min(to.len() - 1)]);
            }
        }
        _ => return Err(Gap::Option),
    }
    Ok(Stream::of_text(bytes))
}

pub fn tac(shell: &mut Interpreter, job: Job) -> Outcome {
    let args = scan(job.arguments, "")?;
    let text = if args.operands.len() > 1 {
        Err(Gap::Option)
    } else {
        inputs(shell, "tac", &args.operands, job, usize::MAX)
    }?;
    let mut reversed = Stream::default();
    reversed.push(Origin::Other, bstr::concat(text.bytes().lines_with_terminator().rev()));
    Ok(reversed.failing_if(text.has_failed))
}
