//! ls, tree and fd.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use regex::bytes::RegexBuilder;

use super::ripgrep::is_seen_by_ripgrep;
use super::{Outcome, number, scan};
use crate::answer::Gap;
use crate::answer::name_pattern;
use crate::answer::script::{Interpreter, Job};
use crate::answer::stream::Stream;
use crate::call::Text;
use crate::effects::options::Args;
use crate::environment::is_hidden;
use crate::tools::traversal::{Entry, Sight, Wanted};

const FD_IGNORES: &str = ".fdignore";

fn operands<'a>(args: &'a Args) -> Vec<&'a str> {
    args.operands.iter().map(|name| name.as_str()).collect()
}

fn base_name(entry: &Entry) -> &Path {
    Path::new(entry.path.file_name().unwrap_or_default())
}

/// The lock passes `ls`. It is here so that a call which also holds look-ups is answered whole.
pub fn ls(shell: &mut Interpreter, job: Job) -> Outcome {
    let args = scan(job.arguments, "-1 -a|--all -A|--almost-all -d|--directory")?;
    let mut names = operands(&args);
    names.extend(names.is_empty().then_some("."));
    names.sort_unstable();
    let (mut lines, mut folders, mut has_failed) = (Vec::new(), Vec::new(), false);
    for name in &names {
        match shell.place(name)? {
            Ok(place) if place.is_folder && !args.has("-d") => folders.push(name),
            Ok(_) => lines.push(name.to_string()),
            Err(_) if shell.path(name)?.is_symlink() => lines.push(name.to_string()),
            Err(error) => {
                shell.complain("ls", &format!("cannot access '{name}'"), &error.to_string());
                has_failed = true;
            }
        }
    }
    for folder in folders {
        if names.len() > 1 {
            lines.extend((!lines.is_empty()).then(String::new).into_iter().chain([format!("{folder}:")]));
        }
        let (mut entries, hidden) = (shell.names_in(folder)?, super::last_of(&args, &["-a", "-A"]));
        entries.retain(|name| hidden.is_some() || !name.starts_with('.'));
        entries.extend([".", ".."].into_iter().filter(|_| hidden == Some("-a")).map(String::from));
        entries.sort_unstable();
        for name in entries {
            match shell.place(&format!("{folder}/{name}")) {
                Err(Gap::Forbidden) => shell.remarks.left_out.forbidden += 1,
                _ => lines.push(name),
            }
        }
    }
    Ok(Stream::of_lines(lines).failing_if(has_failed))
}

/// The same names in the same order, indented with spaces: the lines that `tree` draws cost more than the names.
pub fn tree(shell: &mut Interpreter, job: Job) -> Outcome {
    let args = scan(job.arguments, "-L= -d -a -I= -P= -F -n --noreport --gitignore --charset=")?;
    let globs = |flag| {
        args.values(&[flag])
            .flat_map(|list| list.split('|'))
            .map(|glob| name_pattern(glob, false))
            .collect::<Result<Vec<_>, _>>()
    };
    let (unwanted, wanted, depth) =
        (globs("-I")?, globs("-P")?, number(&args, &["-L"])?.unwrap_or(usize::MAX));
    let (shows_hidden, only_folders) = (args.has("-a"), args.has("-d"));
    let wants = |entry: &Entry| {
        let (name, is_folder) = (base_name(entry), entry.kind.is_dir());
        let is_listed = (shows_hidden || !is_hidden(name.as_os_str()))
            && !unwanted.iter().any(|glob| glob.is_match(name))
            && (is_folder
                || (!only_folders && (wanted.is_empty() || wanted.iter().any(|glob| glob.is_match(name)))));
        Wanted { itself: is_listed, below: is_listed && entry.depth < depth }
    };
    let line = |entry: Entry| {
        let slash = if entry.kind.is_dir() { "/" } else { "" };
        format!("{}{}{slash}", " ".repeat(entry.depth), base_name(&entry).display())
    };
    let (mut lines, mut mapped) = (Vec::new(), Vec::new());
    for root in shell.roots("tree", &operands(&args))? {
        mapped.extend((!args.has("-P")).then(|| root.place.real.clone()));
        lines.push(if root.name.is_empty() { ".".to_owned() } else { root.name.clone() });
        if root.place.is_folder {
            shell.sweep(&root, Sight::Project, wants, |entries| {
                lines.extend(entries.take(job.demand).map(line))
            })?;
        }
    }
    Ok(Stream { mapped, ..Stream::of_lines(lines) })
}

pub fn fd(shell: &mut Interpreter, job: Job) -> Outcome {
    const HONOURED: &str = "-e|--extension= -t|--type= -d|--max-depth= -g|--glob -H|--hidden -i|--ignore-case
        -s|--case-sensitive -F|--fixed-strings -E|--exclude=";
    let args = scan(job.arguments, HONOURED)?;
    let names = operands(&args);
    let (pattern, names) = names.split_first().map_or(("", &[][..]), |(pattern, names)| (*pattern, names));
    let kinds: Vec<&str> = args.values(&["-t"]).map(Text::as_str).collect();
    let is_plain = |glob: &str| !glob.contains(['/', '{']);
    if !kinds.iter().all(|kind| ["f", "file", "d", "directory"].contains(kind))
        || !args.values(&["-E"]).all(|glob| is_plain(glob))
        || pattern.contains('/')
        || (args.has("-g") && args.has("-F"))
    {
        return Err(Gap::Option);
    }
    let has_capital =
        pattern.replace("\\W", "").replace("\\S", "").replace("\\D", "").contains(char::is_uppercase);
    let ignores_case = super::last_of(&args, &["-i", "-s"]).map_or(!has_capital, |last| last == "-i");
    let regex = match pattern {
        _ if args.has("-g") && !pattern.is_empty() => {
            globset::Glob::new(pattern).map_err(|_| Gap::Pattern)?.regex().to_owned()
        }
        _ if args.has("-F") => regex::escape(pattern),
        _ => pattern.to_owned(),
    };
    let regex = RegexBuilder::new(&regex).case_insensitive(ignores_case).build().map_err(|_| Gap::Pattern)?;
    let suffixes = args
        .values(&["-e"])
        .map(|suffix| name_pattern(&format!("?*.{}", suffix.trim_start_matches('.')), true));
    let suffixes: Vec<_> = suffixes.collect::<Result<_, _>>()?;
    let unwanted: Vec<_> =
        args.values(&["-E"]).map(|glob| name_pattern(glob, false)).collect::<Result<_, _>>()?;
    let depth = number(&args, &["-d"])?.unwrap_or(usize::MAX);
    let meets_own_ignores = AtomicBool::new(false);
    let wants = |entry: &Entry| {
        let (name, kind) = (base_name(entry), entry.kind);
        meets_own_ignores.fetch_or(name == Path::new(FD_IGNORES), Ordering::Relaxed);
        let is_kept = !unwanted.iter().any(|glob| glob.is_match(name));
        let is_listed = regex.is_match(name.as_os_str().as_encoded_bytes())
            && (suffixes.is_empty() || suffixes.iter().any(|glob| glob.is_match(name)))
            && (kinds.is_empty()
                || kinds.iter().any(|own| if own.starts_with('f') { kind.is_file() } else { kind.is_dir() }));
        Wanted { itself: is_kept && is_listed, below: is_kept && entry.depth < depth }
    };
    let (sight, mut lines) = (if args.has("-H") { Sight::RipgrepHidden } else { Sight::Ripgrep }, Vec::new());
    for root in shell.roots("fd", names)? {
        let line = |entry: Entry| root.name_of(&entry.path) + if entry.kind.is_dir() { "/" } else { "" };
        if root.place.is_folder {
            let is_above = root.place.real.ancestors().any(|folder| folder.join(FD_IGNORES).exists());
            meets_own_ignores.fetch_or(is_above, Ordering::Relaxed);
            shell.sweep(&root, sight, wants, |entries| lines.extend(entries.take(job.demand).map(line)))?;
        } else {
            shell.complain("fd", &root.name, "Not a directory");
        }
    }
    let unseen = &shell.remarks.left_out.out_of_view;
    shell.remarks.falls_short |= unseen.iter().any(|entry| is_seen_by_ripgrep(entry, sight));
    if meets_own_ignores.into_inner() { Err(Gap::Option) } else { Ok(Stream::of_lines(lines)) }
}
