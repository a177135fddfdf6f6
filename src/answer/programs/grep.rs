//! GNU grep.

use std::path::Path;

use super::search::{Root, Searching, Style};
use super::{Outcome, last_of, number, scan};
use crate::answer::Gap;
use crate::answer::name_pattern;
use crate::answer::script::{Interpreter, Job};
use crate::answer::stream::Stream;
use crate::call::Report;
use crate::effects::options::Args;
use crate::effects::pattern::{Dialect, exactly, replace_escape};
use crate::tools::finder::{Case, Manner, Search};
use crate::tools::traversal::{Entry, Sight};
use crate::wildcard::Wildcard;

const HONOURED: &str = "-n|--line-number -r|--recursive -R|--dereference-recursive -i|-y|--ignore-case
    -E|--extended-regexp -F|--fixed-strings -G|--basic-regexp -P|--perl-regexp -v|--invert-match
    -A|--after-context= -B|--before-context= -C|--context= -# -e|--regexp= -l|--files-with-matches
    -L|--files-without-match -c|--count -o|--only-matching -w|--word-regexp -x|--line-regexp
    -m|--max-count= -q|--quiet|--silent -s|--no-messages -H|--with-filename -h|--no-filename -I
    --include= --exclude= --exclude-dir= --color|--colour? --line-buffered";

pub fn grep(shell: &mut Interpreter, program: &str, job: Job) -> Outcome {
    let args = scan(job.arguments, HONOURED)?;
    let (patterns, names) = patterns_and_paths(&args)?;
    let search = Search {
        patterns: regexes(program, &args, &patterns)?,
        manner: Manner::Grep,
        case: if args.has("-i") { Case::Ignored } else { Case::Exact },
        report: match last_of(&args, &["-l", "-L"]) {
            Some("-L") if !args.has("-q") => Report::FilesWithout,
            None if args.has("-c") => Report::Count,
            None if args.has("-o") => Report::Matches,
            None if !args.has("-q") => Report::Lines,
            _ => Report::FilesWith,
        },
        ..shared_search(&args)?
    };
    let is_recursive = program == "rgrep" || args.has_any(&["-r", "-R"]);
    let reads_input = names == ["-"] || (names.is_empty() && !is_recursive);
    let earlier_errors = shell.remarks.errors.len();
    let mut roots = if reads_input { Vec::new() } else { shell.roots("grep", &names)? };
    let filter = Filter::new(&args)?;
    for root in roots.iter().filter(|root| root.place.is_folder && !is_recursive) {
        shell.complain("grep", &root.name, "Is a directory");
    }
    let has_many = names.len() > 1 || roots.iter().any(|root| root.place.is_folder);
    roots.retain(|root| {
        let tails = || std::iter::successors(Some(&*root.name), |name| Some(name.split_once('/')?.1));
        let is_named = |glob: &Wildcard| tails().any(|tail| glob.is_match(tail));
        (is_recursive || !root.place.is_folder)
            && (root.name.is_empty() || filter.passes(root.place.is_folder, is_named))
    });
    let style = Style {
        names_files: last_of(&args, &["-H", "-h"]).map_or(has_many, |last| last == "-H"),
        numbers_lines: args.has("-n"),
        parts_runs: args.has_any(&["-A", "-B", "-C", "-#"]),
        skips_binary: args.has("-I"),
    };
    if style.parts_runs && search.before + search.after == 0 || names.len() > 1 && names.contains(&"-") {
        return Err(Gap::Option);
    }
    let Some(searching) = Searching::new(shell, "grep", search, style, job.demand)? else {
        return if reads_input && job.input.is_none() { Err(Gap::Option) } else { Ok(Stream::default()) };
    };
    let mut printed = if reads_input {
        searching.input(shell, &job.input.ok_or(Gap::Option)?, "(standard input)")?
    } else {
        let links = std::sync::atomic::AtomicBool::new(false);
        let passes = |_: &Root, entry: &Entry| {
            let name = Path::new(entry.path.file_name().unwrap_or_default());
            links.fetch_or(entry.kind.is_symlink(), std::sync::atomic::Ordering::Relaxed);
            filter.passes(entry.kind.is_dir(), |glob| glob.is_match(name))
        };
        let printed = searching.files(shell, &roots, Sight::Project, passes)?;
        shell
            .remarks
            .notes
            .extend((args.has("-R") && links.into_inner()).then(|| "links were not followed".into()));
        printed
    };
    if args.has("-q") {
        printed.blocks.clear();
    } else {
        printed.has_failed |= shell.remarks.errors.len() > earlier_errors;
    }
    if args.has("-s") {
        let errors = shell.remarks.errors.split_off(earlier_errors);
        shell.remarks.silenced.extend(errors);
    }
    Ok(printed)
}

/// As grep and ripgrep both take them.
pub(super) fn patterns_and_paths<'a>(args: &'a Args) -> Result<(Vec<&'a str>, Vec<&'a str>), Gap> {
    let mut paths: Vec<&str> = args.operands.iter().map(|operand| operand.as_str()).collect();
    let mut patterns: Vec<&str> = args.values(&["-e"]).map(|pattern| pattern.as_str()).collect();
    if patterns.is_empty() {
        patterns.push(paths.first().ok_or(Gap::Option)?);
        paths.remove(0);
    }
    Ok((patterns, paths))
}

/// The options that mean the same to grep and ripgrep.
pub(super) fn shared_search(args: &Args) -> Result<Search, Gap> {
    let around = number(args, &["-C", "-#"])?;
    Ok(Search {
        whole_words: args.has("-w") && !args.has("-x"),
        whole_lines: args.has("-x"),
        is_inverted: args.has("-v"),
        before: number(args, &["-B"])?.or(around).unwrap_or(0),
        after: number(args, &["-A"])?.or(around).unwrap_or(0),
        most_per_file: number(args, &["-m"])?
            .map(|most| (most > 0).then_some(most).ok_or(Gap::Option))
            .transpose()?,
        ..Search::default()
    })
}

fn regexes(program: &str, args: &Args, patterns: &[&str]) -> Result<Vec<String>, Gap> {
    let by_name = [("egrep", "-E"), ("fgrep", "-F")]
        .into_iter()
        .find(|(name, _)| *name == program)
        .map(|(_, flag)| flag);
    let mut syntaxes =
        ["-E", "-F", "-G", "-P"].into_iter().filter(|flag| args.has(flag) || by_name == Some(flag));
    let (syntax, None) = (syntaxes.next(), syntaxes.next()) else { return Err(Gap::Option) };
    let regex = |pattern: &str| match syntax {
        Some("-F") => Some(regex::escape(pattern)),
        // With `-i`, these classes take letters that have no case too.
        _ if args.has("-i") && ["[:upper:]", "[:lower:]"].iter().any(|class| pattern.contains(class)) => None,
        // Of two matches that start at one place, Perl takes the first and the other dialects the longest.
        Some("-P") if patterns.len() > 1 => None,
        Some("-P") if args.has("-o") && (pattern.contains('|') || pattern.contains('?')) => None,
        Some("-P") => Some(replace_escape(pattern, r"\d", "[0-9]"))
            .filter(|_| !["\\<", "\\>", "++", "*+", "&&"].iter().any(|odd| pattern.contains(odd))),
        Some("-E") => exactly(pattern, Dialect::Extended),
        _ => exactly(pattern, Dialect::Basic),
    };
    patterns
        .iter()
        .flat_map(|pattern| pattern.split('\n'))
        .map(regex)
        .collect::<Option<_>>()
        .ok_or(Gap::Pattern)
}

/// `--include` and `--exclude` in order, each with whether it includes, and `--exclude-dir`.
struct Filter {
    files: Vec<(Wildcard, bool)>,
    folders: Vec<Wildcard>,
}

impl Filter {
    fn new(args: &Args) -> Result<Self, Gap> {
        let mut filter = Self { files: Vec::new(), folders: Vec::new() };
        for option in args.options.iter().filter(|option| option.name.contains("clude")) {
            // Some hosts put a grep in place that expands braces, and GNU's does not.
            let glob = option.value.as_deref().filter(|glob| !glob.contains('{')).ok_or(Gap::Pattern)?;
            match option.name {
                "--exclude-dir" => filter.folders.push(name_pattern(glob.trim_end_matches('/'), false)?),
                name => filter.files.push((name_pattern(glob, false)?, name == "--include")),
            }
        }
        Ok(filter)
    }

    /// The last glob that matches decides. If none does, a file passes unless the first one includes.
    fn passes(&self, is_folder: bool, matches: impl Fn(&Wildcard) -> bool) -> bool {
        if is_folder {
            return !self.folders.iter().any(matches);
        }
        let decided = self.files.iter().rev().find(|(glob, _)| matches(glob));
        decided.map_or_else(
            || self.files.first().is_none_or(|(_, includes)| !includes),
            |(_, includes)| *includes,
        )
    }
}
