//! awk, and a reader for its programs: where they print, and whether they run commands.

use super::text::{dump_of, reworded};
use super::{Args, Program, Run, guarded};
use crate::call::{Doubt, Hole, Reading, Text, Window};
use crate::effects::pattern::{self, LONGEST_BRACKET};
use crate::effects::streams::Channel;
use crate::shell::is_name;

pub const ROWS: &[Program] = &[guarded(
    "awk gawk mawk nawk",
    "-F|--field-separator= -v|--assign= -e|--source= -f|--file=! -i|--include=! -E|--exec=!
        -l|--load=! -W=! -b -k|--csv -P|--posix -c|--traditional -r|--re-interval -S|--sandbox
        -M|--bignum -d|--dump-variables?! -o|--pretty-print?! -p|--profile?! --help|-V|--version",
    awk,
)
.leading()
.examples(&[
    "awk '$1 > 2' a => reads",
    "awk '{ print > \"b\" }' a => writes b",
    "awk '{ system($0) }' a => unknown",
    "gawk -i inplace 1 a => writes a, unknown",
])];

fn awk(run: &mut Run, args: &Args) {
    let (program, operands) = match args.operands.split_first() {
        _ if args.asks_for_help() => return,
        Some((program, operands)) if !args.has_any(&["-e", "-f", "-E"]) => ((*program).clone(), operands),
        _ => (
            Text::marked(args.values(&["-e"]).map(|piece| piece.as_str()).collect::<Vec<_>>().join("\n")),
            &args.operands[..],
        ),
    };
    for (option, usual) in [("-d", "awkvars.out"), ("-o", "awkprof.out"), ("-p", "awkprof.out")] {
        for found in args.options.iter().filter(|found| found.name == option) {
            run.write(found.value.as_ref().unwrap_or(&usual.into()));
        }
    }
    // After `-e`, gawk goes on reading options.
    if args.has("-e") && operands.iter().any(|word| word.may_hide_option()) {
        run.doubt(Doubt::Word);
    }
    let files: Vec<&Text> = operands
        .iter()
        .copied()
        .filter(|word| !word.split_once('=').is_some_and(|(name, _)| is_name(name)))
        .collect();
    let likely = program.likely();
    let reading = run.walker.spend(likely.len() / 8).then(|| read(&likely)).flatten();
    if reading.as_ref().is_none_or(|reading| reading.runs) || !program.is_known_but_for_numbers() {
        run.doubt(Doubt::Script);
    }
    let reading = reading.unwrap_or_default();
    let mut prints = reading.prints || reading.outputs.is_empty();
    for output in reading.outputs {
        prints |= run.open(&output.map_or(Hole::Any.into(), Text::marked)) != Channel::Away;
    }
    if args.values(&["-i"]).any(|library| library.starts_with("inplace")) {
        files.iter().for_each(|file| run.edit(file));
    } else if prints {
        dump_of(
            run,
            &files,
            Reading { window: window(&likely).unwrap_or_default(), ..Reading::default() },
            reworded,
        );
    }
}

#[derive(Default)]
struct Behaviour<'a> {
    /// Whether a `print` goes to standard output.
    prints: bool,
    runs: bool,
    /// Where the other `print`s go: a file's name, or `None` for an expression.
    outputs: Vec<Option<&'a str>>,
}

/// `None` if the text is not a program.
fn read(program: &str) -> Option<Behaviour<'_>> {
    let tokens = tokens(program)?;
    let mut behaviour = Behaviour {
        runs: tokens.iter().any(|token| matches!(*token, "system" | "|" | "@")),
        ..Behaviour::default()
    };
    // Inside a print statement, how many brackets are open. Outside them, `>` redirects.
    let mut printing: Option<usize> = None;
    for (index, &token) in tokens.iter().enumerate() {
        let ends_statement = |token: Option<&&str>| matches!(token, None | Some(&(";" | "}" | "\n")));
        printing = match (printing, token) {
            (None, "print" | "printf") => Some(0),
            (Some(open), "(" | "[") => Some(open + 1),
            (Some(open), ")" | "]") => Some(open.saturating_sub(1)),
            (Some(0), ">" | ">>") => {
                let name = tokens.get(index + 1).and_then(|next| next.strip_prefix('"')?.strip_suffix('"'));
                behaviour
                    .outputs
                    .push(name.filter(|name| !name.contains('\\') && ends_statement(tokens.get(index + 2))));
                None
            }
            (Some(0), "\n") if matches!(tokens[index - 1], "," | "&&" | "||" | "?" | ":") => printing,
            (Some(0), _) if ends_statement(Some(&token)) => {
                behaviour.prints = true;
                None
            }
            _ => printing,
        };
    }
    Some(behaviour)
}

/// The program's tokens, without comments, and with one `\n` for any run of line ends.
fn tokens(program: &str) -> Option<Vec<&str>> {
    const BEFORE_REGEX: [&str; 8] = ["print", "printf", "return", "in", "else", "do", "case", "exit"];
    let (mut tokens, mut rest) = (Vec::<&str>::new(), program);
    // A `/` after a value divides. The `)` of `if (…)` ends no value.
    let (mut follows_value, mut conditions) = (false, Vec::new());
    let is_word = |next: char| next.is_ascii_alphanumeric() || next == '_';
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '#' => rest.find('\n').unwrap_or(rest.len()),
            '"' => closed_length(rest, '"')?,
            '/' if !follows_value => closed_length(rest, '/')?,
            // awks differ on whether `length /x/` divides.
            '/' if tokens.last() == Some(&"length") => return None,
            '\\' => rest.strip_prefix("\\\n").map(|_| 2)?,
            '0'..='9' => rest.find(|next: char| !next.is_ascii_digit()).unwrap_or(rest.len()),
            _ if is_word(first) => rest.find(|next| !is_word(next)).unwrap_or(rest.len()),
            _ if ["||", "&&", ">>", ">=", "++", "--"].iter().any(|pair| rest.starts_with(pair)) => 2,
            _ => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        follows_value = match first {
            ' ' | '\t' | '\r' | '#' | '\\' => continue,
            '\n' if tokens.last() == Some(&"\n") => continue,
            '(' => {
                conditions.push(matches!(tokens.last(), Some(&("if" | "while" | "for"))));
                false
            }
            ')' => !conditions.pop()?,
            '/' => length > 1,
            '+' | '-' => length > 1 && follows_value,
            _ => {
                matches!(first, '"' | ']' | '.')
                    || !first.is_ascii()
                    || (is_word(first) && !BEFORE_REGEX.contains(&token))
            }
        };
        tokens.push(token);
    }
    Some(tokens)
}

/// The length of the string or regex that starts `text`.
fn closed_length(text: &str, quote: char) -> Option<usize> {
    let mut at = 1;
    loop {
        at += text[at..].find([quote, '\\', '\n', '['])?;
        at += match text.as_bytes()[at] {
            b'\n' => return None,
            b'\\' => 1 + text[at + 1..].chars().next()?.len_utf8(),
            b'[' if quote == '/' => bracket_length(&text[at..])?,
            b'[' => 1,
            _ => return Some(at + 1),
        };
    }
}

/// Unlike grep, awk reads a backslash in brackets as an escape.
fn bracket_length(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    let masked = text.bytes().take(LONGEST_BRACKET).map(|byte| {
        let is_plain = is_escaped || byte == b'\\' || !byte.is_ascii();
        is_escaped = byte == b'\\' && !is_escaped;
        if is_plain { '_' } else { char::from(byte) }
    });
    let masked: String = masked.collect();
    // With both an escape and a bare slash inside, awks disagree on where the regex ends.
    pattern::bracket_length(&masked)
        .filter(|&length| !(text[..length].contains('\\') && masked[..length].contains('/')))
}

/// The lines that a program of one rule selects by `NR`: `NR>=40 && NR<=90`, or `NR==40,NR==90`.
fn window(program: &str) -> Option<Window> {
    let (condition, action) = program.split_once('{').unwrap_or((program, "}"));
    if action.contains('{') || !action.trim_end().ends_with('}') {
        return None;
    }
    let condition: String = condition.split_whitespace().collect();
    let (mut first, mut last) = (None, None);
    for bound in condition.split(['&', ',']).filter(|bound| !bound.is_empty()) {
        let comparison = bound.trim_start_matches('F').strip_prefix("NR")?;
        let (operator, number) = comparison.split_at(comparison.find(|next: char| next.is_ascii_digit())?);
        let number: u32 = number.parse().ok()?;
        match operator {
            ">=" => first = Some(number),
            ">" => first = Some(number.saturating_add(1)),
            "<=" => last = Some(number),
            "<" => last = Some(number.saturating_sub(1)),
            "==" => (first, last) = (first.or(Some(number)), Some(number)),
            _ => return None,
        }
    }
    first.or(last).map(|_| Window::Lines { first: first.unwrap_or(1).max(1), last })
}
