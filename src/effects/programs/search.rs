//! grep and its relatives.

use super::roles::line_of;
use super::{Args, Program, Run, guarded, plain};
use crate::call::{Doubt, Hole, Query, ReadKind, Reading, Text};
use crate::effects::listings::Filter;
use crate::effects::pattern::{Dialect, start_of, suffix_glob, translate};
use crate::language::Language;

/// The last options are those of ugrep, which some hosts put in grep's place.
const GREP: &str = "-n -r|-R|--recursive|--dereference-recursive -i|-y|--ignore-case -E|--extended-regexp
    -v|--invert-match -A|--after-context= -B|--before-context= -C|--context= -e|--regexp=
    -l|--files-with-matches -c|--count -g|--include= -F|--fixed-strings -P|--perl-regexp
    -w|--word-regexp -q|--quiet|--silent -o|--only-matching -f|--file= -m|--max-count=
    -L|--files-without-match -d|--directories= -D|--devices= --exclude= --exclude-dir= --exclude-from=
    --include-dir= --color|--colour? --label= --binary --binary-files= --group-separator= -#
    --help|-V|--version -G -H -h -I -a -b -s -x -z -Z
    --filter=! --config?! --save-config?! --pager?! --view?!";

pub const ROWS: &[Program] = &[
    plain("grep egrep fgrep rgrep ggrep", GREP, search).examples(&[
        "grep -rn a src => reads",
        "grep -rl a src | xargs rm => writes src/…",
        "grep --filter=b a => unknown",
    ]),
    guarded(
        "rg",
        "-n|--line-number -g|--glob|--iglob= -S|--smart-case -i|--ignore-case --files
        -l|--files-with-matches -e|--regexp= -A|--after-context= -B|--before-context= -C|--context=
        -F|--fixed-strings -w|--word-regexp -t|--type= -T|--type-not= -v|--invert-match
        -c|--count|--count-matches -o|--only-matching -q|--quiet -f|--file= -m|--max-count= -.|--hidden
        -u|--unrestricted -U|--multiline -P|--pcre2 -N|--no-line-number -H|--with-filename
        -I|--no-filename -x|--line-regexp -s|--case-sensitive -a|--text -b|--byte-offset --follow -L
        -p|--pretty -0|--null -z|--search-zip -M|--max-columns= --replace= -r= --encoding= -E=
        -j|--threads= --max-depth|--maxdepth= -d= --max-filesize= --color= --colors= --sort= --sortr=
        --engine= --type-add= --type-clear= --ignore-file= --context-separator=
        --field-context-separator= --field-match-separator= --path-separator= --dfa-size-limit=
        --regex-size-limit= --hyperlink-format= --pre-glob= --pre=! --hostname-bin=!
        --help|-h|-V|--version|--type-list|--pcre2-version --files-without-match --heading --no-heading
        --column --no-column --vimgrep --json --stats --trim --passthru|--passthrough --binary --crlf
        --null-data --multiline-dotall --no-ignore --no-ignore-vcs --no-ignore-dot --no-ignore-parent
        --no-ignore-global --no-ignore-exclude --no-ignore-files --no-ignore-messages --no-hidden
        --no-messages --no-config --no-require-git --no-unicode --no-mmap --mmap --no-pre
        --no-context-separator --one-file-system --line-buffered --block-buffered --max-columns-preview
        --glob-case-insensitive --include-zero --sort-files --stop-on-nonmatch --debug --trace
        --auto-hybrid-regex --ignore-file-case-insensitive --no-pcre2-unicode",
        search,
    )
    .examples(&["rg -n a => reads", "rg --pre b a => unknown"]),
    guarded("ugrep ug", GREP, search).examples(&["ug a => reads", "ug --save-config => unknown"]),
    guarded(
        "ag ack ack-grep",
        "-i|--ignore-case -s|--case-sensitive -S|--smart-case -w|--word-regexp -v|--invert-match
        -Q|-F|--literal|--fixed-strings -l|--files-with-matches -L|--files-without-matches -c|--count
        -o|--only-matching -A|--after= -B|--before= -C|--context? -m|--max-count=
        -G|--file-search-regex= --filename-pattern|-g= --files|-f -t -a -u -U -r -R -n -H -h -z -0 -1
        --type= -e|--match= --ignore= --ignore-dir= --ignore-file= --depth= -p|--path-to-ignore=
        --pager=! --output=! --ackrc=! --color --nocolor --group --nogroup --heading --noheading
        --column --numbers --nonumbers --hidden --filename --nofilename --vimgrep --stats --silent
        --help|--version|--list-file-types --nim --rust --python --go --js --ts --cc",
        search,
    )
    .examples(&["ag a src => reads", "ack --pager=b a => unknown"]),
];

fn search(run: &mut Run, args: &Args) {
    if args.asks_for_help() {
        return;
    }
    let program = run.program();
    let is_grep = program.ends_with("grep") && program != "ack-grep" || program == "ug";
    let lists_files = args.has_any(&["--files", "--filename-pattern"]);
    let (patterns, paths): (Vec<&Text>, _) = match args.operands.split_first() {
        _ if lists_files || args.has_any(&["-e", "-f"]) => {
            (args.values(&["-e"]).collect(), &args.operands[..])
        }
        Some((pattern, paths)) => (vec![pattern], paths),
        None => return,
    };
    if program.starts_with("ack") && patterns.iter().any(|pattern| pattern.contains("?{")) {
        run.doubt(Doubt::Script);
    }
    let is_recursive = !is_grep
        || program == "rgrep"
        || args.has("-r")
        || args.value(&["-d"]).is_some_and(|how| how.as_str() == "recurse");
    let here = Text::from(".");
    let sweeps = paths.is_empty() && is_recursive && (is_grep || lists_files || !run.has_input());
    let paths = if sweeps { &[&here][..] } else { paths };
    let inputs = run.inputs(paths);
    let names = names(args);
    let text = if lists_files || args.has_any(&["-l", "--files-without-match"]) || (is_grep && args.has("-L"))
    {
        // Each program has its own idea of the suffixes that a type stands for.
        let is_wider = args
            .options
            .iter()
            .any(|option| matches!(option.name, "-t" | "--type" | "-G" | "--filename-pattern"))
            || (!is_grep && program != "rg");
        let follows_links = !is_grep && args.has_any(&["-L", "--follow"]);
        let filter = Filter { names: names.clone(), is_wider, follows_links, spared: spared(args, &names) };
        run.walker.listing(paths, &filter, if is_recursive { Hole::Tree } else { Hole::Names })
    } else if args.has("-c") && paths.len() < 2 && !is_recursive && !paths.iter().any(|path| path.is_plural())
    {
        line_of(Hole::Number)
    } else if args
        .options
        .iter()
        .all(|option| matches!(option.name, "-v" | "-i" | "-E" | "-F" | "-e" | "-w" | "-x" | "-z"))
    {
        narrowed(run, &inputs.flow.text, if args.has("-v") { &[] } else { &patterns })
    } else {
        Hole::Any.into()
    };
    let query = (!lists_files).then(|| query(program, is_grep, args, &patterns));
    let reading = Reading {
        kind: ReadKind::Search,
        targets: inputs.files,
        names,
        is_recursive,
        lists_names: lists_files,
        query,
        ..Reading::default()
    };
    if args.has("-q") { run.print(Text::default()) } else { run.report(reading, inputs.flow.readings, text) }
}

/// The globs that `--include`, `-g` and the file types ask for.
fn names(args: &Args) -> Vec<String> {
    let of_type = |name: &str| {
        let suffixes = Language::named(if name == "cc" { "c" } else { name })?.suffixes();
        Some(if let [only] = suffixes {
            format!("*.{only}")
        } else {
            format!("*.{{{}}}", suffixes.join(","))
        })
    };
    let glob_of = |option: &crate::effects::options::Found| match (
        option.name,
        option.value.as_ref().map(Text::likely),
    ) {
        ("-g", Some(glob)) => (!glob.starts_with('!')).then(|| glob.as_glob()),
        ("-t" | "--type", Some(name)) => of_type(&name),
        ("-G" | "--filename-pattern", Some(regex)) => suffix_glob(&regex),
        (name, None) => of_type(name.strip_prefix("--")?),
        _ => None,
    };
    args.options.iter().filter_map(glob_of).collect()
}

/// What `--exclude`, `--exclude-dir` and `-g '!…'` leave out. A later glob may take a file back in.
fn spared(args: &Args, names: &[String]) -> Vec<String> {
    let mut spared = Vec::new();
    for option in &args.options {
        let Some(glob) = option.value.as_ref().and_then(Text::literal) else { continue };
        match (option.name, glob.strip_prefix('!')) {
            ("--exclude-dir", _) => spared.push(format!("**/{}/**", glob.trim_end_matches('/'))),
            ("--exclude", _) => spared.push(format!("**/{glob}")),
            ("-g", Some(glob)) if !glob.trim_end_matches('/').contains('/') => {
                spared.extend([format!("**/{glob}"), format!("**/{}/**", glob.trim_end_matches('/'))])
            }
            // One with a slash counts from the current folder, which is the root only if none is named.
            ("-g", Some(glob))
                if glob.starts_with("**/")
                    || args.operands.iter().skip(1).all(|root| root.as_str() == ".") =>
            {
                spared.push(glob.to_owned())
            }
            ("-g", None) if !names.is_empty() => {
                spared.retain(|glob| glob.ends_with("/**") && args.has("--exclude-dir"))
            }
            _ => {}
        }
    }
    spared
}

fn query(program: &str, is_grep: bool, args: &Args, patterns: &[&Text]) -> Query {
    let is_fixed = program == "fgrep" || args.has_any(&["-F", "-Q"]);
    let dialect = match program {
        _ if !is_grep || args.has("-P") => None,
        "egrep" | "ugrep" | "ug" => Some(Dialect::Extended),
        _ => Some(if args.has("-E") { Dialect::Extended } else { Dialect::Basic }),
    };
    let lines =
        Text::marked(patterns.iter().map(|pattern| pattern.as_str()).collect::<Vec<_>>().join("\n")).likely();
    let alternatives: Vec<&str> = start_of(&lines).split('\n').collect();
    let is_known = !patterns.is_empty() && lines.literal().is_some();
    let as_regex = |&pattern: &&str| match dialect {
        _ if is_fixed => regex::escape(pattern),
        Some(dialect) => translate(pattern, dialect),
        None => pattern.to_owned(),
    };
    let stays_fixed = is_fixed && alternatives.len() == 1;
    let pattern = match alternatives[..] {
        _ if !is_known => None,
        [only] if stays_fixed => Some(only.to_owned()),
        _ => Some(alternatives.iter().map(as_regex).collect::<Vec<_>>().join("|")),
    };
    let is_smart =
        args.has("-S") && pattern.as_ref().is_some_and(|pattern| !pattern.contains(char::is_uppercase));
    Query {
        pattern,
        is_fixed: stays_fixed,
        ignores_case: args.has("-i") || is_smart,
        whole_word: args.has("-w"),
        is_inverted: args.has("-v"),
        context_lines: args
            .values(&["-A", "-B", "-C", "-#"])
            .filter_map(|count| count.parse().ok())
            .max()
            .unwrap_or(0),
    }
}

/// What is left of a listing after a filter: some of its names, with the suffix that the filter asks for.
fn narrowed(run: &mut Run, listing: &Text, patterns: &[&Text]) -> Text {
    let lines = super::text::some_lines(listing);
    let Some(pattern) = patterns.first() else { return lines };
    let some = Text::from(Hole::Names);
    let ending = suffix_glob(pattern)
        .filter(|glob| !glob.contains('{'))
        .map_or(String::new(), |glob| glob[1..].to_owned());
    let is_exact = patterns.len() == 1
        && pattern.ends_with('$')
        && !pattern.contains(['|', '?', '\n'])
        && pattern.contains("\\.");
    let narrow = |line: &str| match line.strip_suffix([Hole::Tree.mark(), Hole::Names.mark()]) {
        Some(start) => {
            let narrow = Text::marked(format!("{start}{}{ending}", &*some));
            let (whole, spared) = run.walker.widened(&Text::marked(line));
            let truth = if (is_exact || ending.is_empty()) && whole.as_str() == line {
                narrow.clone()
            } else {
                whole
            };
            run.walker.list(narrow.clone(), truth, spared);
            format!("{}\n", &*narrow)
        }
        None => format!("{line}\n"),
    };
    Text::marked(lines.lines().map(narrow).collect::<String>())
}
