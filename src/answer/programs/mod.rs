//! The programs whose output can be worked out here. Each lists the options that it honours, in the
//! notation of [`crate::effects::options`]; any other makes the run a [`Gap`].

mod awk;
mod builtins;
mod dump;
mod filters;
mod find;
mod grep;
mod listing;
pub mod ripgrep;
pub mod search;
mod sed;

pub use dump::{file_text, numbered};

use super::Gap;
use super::script::{Interpreter, Job};
use super::stream::{Stream, lines_for_limit};
use crate::call::Text;
use crate::effects::options::Args;
use crate::shell::{Body, Command, bare};

const MOST_OPTIONS: usize = 2_000;
/// Where a program with a known name is that program.
const SYSTEM_FOLDERS: [&str; 4] = ["/bin/", "/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/"];

type Outcome = Result<Stream, Gap>;

pub fn start(shell: &mut Interpreter, words: &[String], input: Option<Stream>, demand: usize) -> Outcome {
    let wrapper = shell
        .setting
        .wrappers
        .iter()
        .find(|wrapper| words.len() > wrapper.words.len() && words.starts_with(&wrapper.words));
    let words = &words[wrapper.map_or(0, |wrapper| wrapper.words.len())..];
    let Some((name, arguments)) = words.split_first() else { return Ok(Stream::default()) };
    let name = SYSTEM_FOLDERS.iter().find_map(|folder| name.strip_prefix(folder)).unwrap_or(name);
    let arguments: Vec<Text> = arguments.iter().map(|word| Text::from(word.as_str())).collect();
    if arguments.iter().any(|word| word.literal().is_none()) {
        return Err(Gap::Word);
    }
    let job = Job { arguments: &arguments, input, demand };
    match name {
        "grep" | "egrep" | "fgrep" | "rgrep" | "ggrep" => grep::grep(shell, name, job),
        "rg" => ripgrep::ripgrep(shell, job),
        "cat" | "less" | "more" | "bat" => dump::cat(shell, name, job),
        "nl" => dump::nl(shell, job),
        "head" | "tail" => dump::end(shell, name, job),
        "sed" | "gsed" => sed::sed(shell, job),
        "awk" | "gawk" | "mawk" => awk::awk(shell, job),
        "sort" => filters::sort(shell, job),
        "uniq" => filters::uniq(shell, job),
        "cut" => filters::cut(shell, job),
        "wc" => filters::wc(shell, job),
        "tr" => filters::tr(job),
        "tac" => filters::tac(shell, job),
        "find" | "bfs" => find::find(shell, job),
        "fd" | "fdfind" => listing::fd(shell, job),
        "tree" => listing::tree(shell, job),
        "ls" => listing::ls(shell, job),
        "xargs" => builtins::xargs(shell, job),
        _ => builtins::builtin(shell, name, job),
    }
}

/// In the C locale, where `.` and a class match one byte of a letter.
pub fn start_in_bytes(
    shell: &mut Interpreter,
    words: &[String],
    input: Option<Stream>,
    demand: usize,
) -> Outcome {
    const UNAFFECTED: [&str; 11] =
        ["sort", "uniq", "cut", "wc", "tr", "cat", "head", "tail", "nl", "ls", "rg"];
    let is_unaffected = words.first().is_some_and(|name| UNAFFECTED.contains(&name.as_str()));
    if is_unaffected { start(shell, words, input, demand) } else { Err(Gap::Pattern) }
}

/// The lines that a `head` looks at.
pub fn demand_of(next: &Command) -> usize {
    let Body::Simple { words, .. } = &next.body else { return usize::MAX };
    let words: Option<Vec<&str>> = words.iter().map(|word| bare(word)).collect();
    let count = match words.as_deref() {
        Some(["head"]) => Some(dump::USUAL_LINES),
        Some(["head", "-n", count]) => count.parse().ok(),
        Some(["head", option]) => {
            option.strip_prefix("-n").or(option.strip_prefix('-')).and_then(|count| count.parse().ok())
        }
        _ => None,
    };
    count.map_or(usize::MAX, lines_for_limit)
}

fn scan<'a>(arguments: &'a [Text], honoured: &'static str) -> Result<Args<'a>, Gap> {
    checked(Args::scan(arguments, honoured, false, MOST_OPTIONS), honoured)
}

fn checked<'a>(args: Args<'a>, honoured: &str) -> Result<Args<'a>, Gap> {
    let takes_value = |name: &str| {
        honoured
            .split_ascii_whitespace()
            .any(|entry| entry.ends_with('=') && entry.split(['|', '=']).next() == Some(name))
    };
    let lacks_value = args.options.last().is_some_and(|last| last.value.is_none() && takes_value(last.name));
    if args.unknown.is_some() || lacks_value || args.lookups > MOST_OPTIONS {
        Err(Gap::Option)
    } else {
        Ok(args)
    }
}

fn number(args: &Args, names: &[&str]) -> Result<Option<usize>, Gap> {
    // Two such numbers can be added.
    let parse = |digits: &Text| digits.parse::<u32>().map(|number| number as usize).map_err(|_| Gap::Option);
    args.value(names).map(parse).transpose()
}

/// Which of these options came last.
fn last_of(args: &Args, names: &[&str]) -> Option<&'static str> {
    args.options.iter().rev().map(|option| option.name).find(|name| names.contains(name))
}

fn strings(words: &[Text]) -> Vec<String> {
    words.iter().map(|word| word.as_str().to_owned()).collect()
}
