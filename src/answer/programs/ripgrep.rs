//! ripgrep, as it prints to a pipe.

use std::path::Path;

use ignore::Match;
use ignore::overrides::{Override, OverrideBuilder};
use ignore::types::{Types, TypesBuilder};

use super::grep::{patterns_and_paths, shared_search};
use super::search::{Root, Searching, Style};
use super::{Outcome, last_of, number, scan};
use crate::answer::Gap;
use crate::answer::script::{Interpreter, Job};
use crate::answer::stream::Stream;
use crate::call::{Report, Text};
use crate::effects::options::Args;
use crate::environment::{is_hidden, variable};
use crate::store::read_text;
use crate::tools::finder::{Case, Manner, Search};
use crate::tools::traversal::{Entry, Sight, Unseen, Wanted};

const HONOURED: &str = "-n|--line-number -N|--no-line-number -g|--glob= --iglob= -S|--smart-case
    -i|--ignore-case -s|--case-sensitive --files -l|--files-with-matches --files-without-match
    -e|--regexp= -A|--after-context= -B|--before-context= -C|--context= -F|--fixed-strings
    -w|--word-regexp -x|--line-regexp -t|--type= -T|--type-not= -v|--invert-match -c|--count
    -o|--only-matching -q|--quiet -m|--max-count= -.|--hidden -U|--multiline --multiline-dotall
    -H|--with-filename -I|--no-filename --no-heading --color= --colors= --no-messages --no-config --sort=
    -d|--max-depth|--maxdepth= --line-buffered";

/// Which files a walk takes.
pub struct Selection {
    globs: Override,
    types: Types,
    pub depth: usize,
    pub sight: Sight,
}

impl Selection {
    /// `base` is the real folder that a glob with a `/` starts from. A type that starts with `!` is left out.
    pub fn new<'a>(
        base: &Path,
        globs: impl IntoIterator<Item = (&'a str, Case)>,
        types: &[String],
        has_hidden: bool,
    ) -> Result<Self, Gap> {
        let (mut overrides, mut known) = (OverrideBuilder::new(base), TypesBuilder::new());
        for (glob, case) in globs {
            overrides
                .case_insensitive(case == Case::Ignored)
                .and_then(|builder| builder.add(glob))
                .map_err(|_| Gap::Pattern)?;
        }
        if !types.is_empty() {
            known.add_defaults();
        }
        for name in types {
            match name.strip_prefix('!') {
                Some(name) => known.negate(name),
                None => known.select(name),
            };
        }
        let (globs, types) = overrides.build().ok().zip(known.build().ok()).ok_or(Gap::Pattern)?;
        Ok(Self {
            globs,
            types,
            depth: usize::MAX,
            sight: if has_hidden { Sight::RipgrepHidden } else { Sight::Ripgrep },
        })
    }

    /// A glob is matched against a path as it is printed, with any link or `..` still in it.
    pub fn passes(&self, root: &Root, entry: &Entry) -> bool {
        let is_folder = entry.kind.is_dir();
        let by_glob = if self.globs.is_empty() {
            Match::None
        } else {
            self.globs.matched(root.name_of(&entry.path), is_folder)
        };
        let by_type = || !self.types.matched(&entry.path, is_folder).is_ignore();
        entry.depth + usize::from(is_folder) <= self.depth
            && (by_glob.is_whitelist() || (by_glob.is_none() && by_type()))
    }

    /// Whether ripgrep itself would have gone there. A glob or a type that names a file outweighs the rest.
    fn reaches(&self, entry: &Unseen) -> bool {
        let is_named = !entry.is_folder && (self.globs.num_whitelists() > 0 || !self.types.is_empty());
        is_named || is_seen_by_ripgrep(entry, self.sight)
    }
}

/// As in a hidden folder that it was sent to, where only tracked files are in view here.
pub(super) fn is_seen_by_ripgrep(entry: &Unseen, sight: Sight) -> bool {
    !entry.is_ignored && (sight == Sight::RipgrepHidden || !entry.path.file_name().is_some_and(is_hidden))
}

/// The options in the user's config file, which come before those typed.
fn configured(typed: &[Text]) -> Result<Vec<Text>, Gap> {
    let is_heeded = !typed.iter().any(|word| word.as_str() == "--no-config");
    let Some(file) = variable("RIPGREP_CONFIG_PATH").filter(|_| is_heeded) else { return Ok(Vec::new()) };
    let text = read_text(Path::new(&file)).map_err(|_| Gap::Option)?.unwrap_or_default();
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    Ok(lines.map(Text::from).collect())
}

pub fn ripgrep(shell: &mut Interpreter, job: Job) -> Outcome {
    let mut words = if shell.imagines() { Vec::new() } else { configured(job.arguments)? };
    words.extend_from_slice(job.arguments);
    let args = scan(&words, HONOURED)?;
    // Versions differ in how `-C` combines with `-A` and `-B`.
    let mixes_context = args.has("-C") && args.has_any(&["-A", "-B"]);
    let counts_matches = args.has("-c") && args.has_any(&["-o", "-U"]);
    let mixes_edges = args.has("-w") && args.has("-x");
    if mixes_context
        || counts_matches
        || mixes_edges
        || args.value(&["--sort"]).is_some_and(|by| by.as_str() != "path")
    {
        return Err(Gap::Option);
    }
    let earlier_errors = shell.remarks.errors.len();
    if args.has("--files") {
        let names: Vec<&str> = args.operands.iter().map(|name| name.as_str()).collect();
        let (roots, selection) = (shell.roots("rg", &names)?, selection(shell, &args)?);
        return list_files(shell, &roots, &selection, job.demand);
    }
    let (patterns, names) = patterns_and_paths(&args)?;
    let dot_all = if args.has("--multiline-dotall") && args.has("-U") { "(?s)" } else { "" };
    let regex =
        |pattern: &&str| if args.has("-F") { regex::escape(pattern) } else { [dot_all, pattern].concat() };
    let search = Search {
        patterns: patterns.iter().map(regex).collect(),
        manner: Manner::Ripgrep,
        case: match last_of(&args, &["-i", "-S", "-s"]) {
            Some("-i") => Case::Ignored,
            Some("-S") => Case::Smart,
            _ => Case::Exact,
        },
        spans_lines: args.has("-U"),
        report: report(&args)?,
        ..shared_search(&args)?
    };
    let input = job.input.filter(|_| names.is_empty() || names == ["-"]);
    let roots = if input.is_some() { Vec::new() } else { shell.roots("rg", &names)? };
    let has_many = names.len() > 1 || roots.iter().any(|root| root.place.is_folder);
    let style = Style {
        names_files: last_of(&args, &["-H", "-I"]).map_or(has_many, |last| last == "-H"),
        numbers_lines: last_of(&args, &["-n", "-N"]) == Some("-n"),
        parts_runs: search.before + search.after > 0,
        skips_binary: true,
    };
    let Some(searching) = Searching::new(shell, "rg", search, style, job.demand)? else {
        return Ok(Stream::default());
    };
    let mut printed = match input {
        Some(input) => searching.input(shell, &input, "<stdin>")?,
        None if names.contains(&"-") => return Err(Gap::Option),
        None => {
            let selection = selection(shell, &args)?;
            search_files(shell, &searching, &roots, &selection)?
        }
    };
    if args.has("-q") {
        printed.blocks.clear();
    } else {
        printed.has_failed |= shell.remarks.errors.len() > earlier_errors;
    }
    Ok(printed)
}

pub fn search_files(
    shell: &mut Interpreter,
    searching: &Searching,
    roots: &[Root],
    selection: &Selection,
) -> Outcome {
    let printed =
        searching.files(shell, roots, selection.sight, |root, entry| selection.passes(root, entry))?;
    note_reach(shell, selection);
    Ok(printed)
}

/// Outside a checkout, ripgrep does not heed `.gitignore`.
fn note_reach(shell: &mut Interpreter, selection: &Selection) {
    let Some(scope) = shell.setting.files.scope() else { return };
    shell.remarks.falls_short |=
        shell.remarks.left_out.out_of_view.iter().any(|entry| selection.reaches(entry))
            || scope.checkout_around(scope.project()).is_none();
}

fn report(args: &Args) -> Result<Report, Gap> {
    let asked =
        [("-l", Report::FilesWith), ("--files-without-match", Report::FilesWithout), ("-c", Report::Count)];
    match asked.iter().filter(|(flag, _)| args.has(flag)).collect::<Vec<_>>()[..] {
        [] if args.has("-q") => Ok(Report::FilesWith),
        [] => Ok(if args.has("-o") { Report::Matches } else { Report::Lines }),
        [(_, report)] => Ok(*report),
        _ => Err(Gap::Option),
    }
}

fn selection(shell: &Interpreter, args: &Args) -> Result<Selection, Gap> {
    let exact = args.values(&["-g"]).map(|glob| (glob.as_str(), Case::Exact));
    let globs = exact.chain(args.values(&["--iglob"]).map(|glob| (glob.as_str(), Case::Ignored)));
    let types = args.options.iter().filter_map(|option| match (option.name, option.value.as_deref()?) {
        ("-t", name) => Some(name.to_owned()),
        ("-T", name) => Some(format!("!{name}")),
        _ => None,
    });
    let selection = Selection::new(&shell.real_folder()?, globs, &types.collect::<Vec<_>>(), args.has("-."))?;
    Ok(Selection { depth: number(args, &["-d"])?.unwrap_or(usize::MAX), ..selection })
}

pub fn list_files(shell: &mut Interpreter, roots: &[Root], selection: &Selection, demand: usize) -> Outcome {
    let mut names = Vec::new();
    for root in roots {
        if root.place.is_folder {
            let wants = |entry: &Entry| Wanted::files(entry, selection.passes(root, entry));
            shell.sweep(root, selection.sight, wants, |entries| {
                names.extend(entries.take(demand).map(|entry| root.name_of(&entry.path)))
            })?;
        } else {
            names.push(root.name.clone());
        }
    }
    note_reach(shell, selection);
    Ok(Stream::of_lines(&names).failing_if(names.is_empty()))
}
