//! Programs that list files: find, fd, tree and ls.

use super::{Args, Program, Run, guard_words, guarded, plain, raw};
use crate::call::{Doubt, Hole, ReadKind, Reading, Text, path};
use crate::effects::pattern::suffix_glob;
use crate::effects::streams::Flow;

pub const ROWS: &[Program] = &[
    plain(&["ls", "gls"], "-1 -d -a -A -t -r -S -R", ls),
    raw(&["find", "bfs", "gfind"], find),
    raw(&["fd", "fdfind"], fd),
    guarded(
        &["tree"],
        "-L= -I= -P= -a -d -f -i -l -x -C -n -F -p -s -h -u -g -D -q -N -Q -r -t -c -v -U -J -X -A -S
        --dirsfirst --filesfirst --noreport --prune --gitignore --du --si --matchdirs --ignore-case
        --inodes --charset= --filelimit= --sort= --timefmt= -o=> -R! --help|--version",
        tree,
    ),
];

/// The paths that a walk of `roots` prints, one line for each root and name.
pub fn listing(roots: &[&Text], names: &[String], depth: Hole) -> Text {
    /// Roots times names could be a great many lines.
    const MOST_LINES: usize = 64;
    let below = |root: &Text, name: Option<&String>| match name.map(|name| path::base_name(name)) {
        // It reads as a file, which lists only itself, but it may be a folder.
        None if path::suffix(root).is_some() => format!("{}\n{}\n", root.as_str(), Hole::Names.mark()),
        Some(name) => format!("{}/{}/{}\n", root.as_str(), depth.mark(), &*Text::from(name)),
        None => format!("{}/{}\n", root.as_str(), depth.mark()),
    };
    let names: Vec<Option<&String>> =
        if names.is_empty() { vec![None] } else { names.iter().map(Some).collect() };
    if roots.is_empty() || roots.len() * names.len() > MOST_LINES {
        return Hole::Any.into();
    }
    Text::marked(
        roots.iter().flat_map(|root| names.iter().map(move |name| below(root, *name))).collect::<String>(),
    )
}

/// A walk, before it is known whether it prints.
struct Walk<'a> {
    roots: Vec<&'a Text>,
    names: Vec<String>,
    max_depth: Option<&'a Text>,
}

impl Walk<'_> {
    fn is_recursive(&self) -> bool {
        self.max_depth.and_then(|depth| depth.parse::<u32>().ok()).is_none_or(|depth| depth > 1)
    }

    fn with_roots<T>(&self, work: impl FnOnce(&[&Text]) -> T) -> T {
        if self.roots.is_empty() { work(&[&Text::from(".")]) } else { work(&self.roots) }
    }

    fn listing(&self) -> Text {
        self.with_roots(|roots| {
            listing(roots, &self.names, if self.is_recursive() { Hole::Tree } else { Hole::Names })
        })
    }

    fn print(&self, run: &mut Run, text: Text) {
        let targets = self.with_roots(|roots| roots.iter().map(|root| run.target(root)).collect());
        let (names, is_recursive) = (self.names.clone(), self.is_recursive());
        run.report(
            Reading { kind: ReadKind::Walk, targets, names, is_recursive, ..Reading::default() },
            Vec::new(),
            text,
        );
    }

    /// Runs a command on what is found. Each of `placeholders` stands for a path.
    fn execute(&self, run: &mut Run, command: &[Text], placeholders: &[&str]) {
        for found in self.listing().lines() {
            let fill = |word: &Text| {
                placeholders.iter().fold(String::from(word.as_str()), |word, mark| word.replace(mark, found))
            };
            if run.walker.spend_on_text(command.iter().map(|word| word.len() / 2 * (found.len() + 2)).sum()) {
                run.start(&command.iter().map(|word| Text::marked(fill(word))).collect::<Vec<_>>());
            }
        }
    }
}

fn ls(run: &mut Run, args: &Args) {
    let line = |operand: &&Text| {
        if path::suffix(operand).is_some() || args.has("-d") {
            format!("{}\n", operand.as_str())
        } else {
            String::new()
        }
    };
    let named: String = args.operands.iter().map(line).collect();
    if args.unknown.is_none() && !args.has("-R") {
        // Any operand may be a folder, whose entries are printed in its place.
        run.print(Text::marked(format!("{named}{}\n", Hole::Names.mark())));
    }
}

/// Tests and options that take a value.
const FIND_VALUED: &str = "-type -xtype -mindepth -size -mtime -mmin -atime -amin -ctime -cmin -newer
    -anewer -cnewer -newermt -newerct -newerat -user -group -uid -gid -perm -links -inum -samefile
    -lname -ilname -fstype -regextype -used -context -D -files0-from";
const FIND_FLAGS: &str = "( ) , -a -and -o -or -empty -readable -writable -executable -true -false -depth
    -d -xdev -mount -follow -noleaf -daystart -nouser -nogroup -quit -nowarn -warn -ignore_readdir_race
    -H -L -P -E -s -x -O1 -O2 -O3";

fn find(run: &mut Run, args: &Args) {
    let is_listed = |list: &str, word: &str| list.split_ascii_whitespace().any(|own| own == word);
    let is_expression = |word: &Text| word.starts_with('-') || matches!(word.as_str(), "(" | "!");
    let start = args
        .all
        .iter()
        .take_while(|word| matches!(word.as_str(), "-H" | "-L" | "-P" | "-E" | "-s" | "-x" | "--"))
        .count();
    let roots: Vec<&Text> = args.all[start..].iter().take_while(|word| !is_expression(word)).collect();
    guard_words(run, roots.iter().copied());
    let mut words = args.all[start + roots.len()..].iter();
    let mut walk = Walk { roots, names: Vec::new(), max_depth: None };
    let (mut commands, mut deletes, mut has_action, mut prints, mut formats) =
        (Vec::new(), false, false, false, false);
    // For each open parenthesis, whether it is negated and how many names came before it.
    let mut groups: Vec<(bool, usize)> = Vec::new();
    let (mut is_negated, mut last_test) = (false, 0);
    if args.all.iter().any(Text::is_loose) {
        run.doubt(Doubt::Word);
    }
    while let Some(word) = words.next().filter(|_| run.walker.spend(8)) {
        let is_excluding = std::mem::take(&mut is_negated) != groups.last().is_some_and(|group| group.0);
        match word.as_str() {
            "!" | "-not" => is_negated = is_excluding == groups.last().is_some_and(|group| group.0),
            "(" => groups.push((is_excluding, walk.names.len())),
            ")" => last_test = groups.pop().map_or(last_test, |group| group.1),
            "-o" | "-or" => last_test = walk.names.len(),
            // What is pruned is not what is looked for, unless the action follows at once.
            "-prune"
                if words
                    .as_slice()
                    .first()
                    .is_some_and(|next| matches!(next.as_str(), "-o" | "-or" | ")")) =>
            {
                walk.names.truncate(last_test)
            }
            "-prune" => {}
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" => {
                walk.names.extend(words.next().filter(|_| !is_excluding).map(Text::as_glob))
            }
            "-regex" | "-iregex" => {
                walk.names.extend(words.next().filter(|_| !is_excluding).and_then(|regex| suffix_glob(regex)))
            }
            "-maxdepth" => walk.max_depth = words.next(),
            "-print" | "-print0" => prints = true,
            "-ls" => (prints, formats) = (true, true),
            "-printf" => (prints, formats) = (words.next().is_some(), true),
            "-delete" => deletes = true,
            "-fprint" | "-fprint0" | "-fls" | "-fprintf" => {
                has_action = true;
                prints |= words.next().is_some_and(|file| run.open(file) == run.output());
                if word.as_str() == "-fprintf" {
                    words.next();
                }
            }
            "-exec" | "-ok" | "-execdir" | "-okdir" => {
                let rest = words.as_slice();
                let ends = |at: &usize| {
                    rest[*at].as_str() == ";"
                        || (rest[*at].as_str() == "+" && *at > 0 && rest[at - 1].as_str() == "{}")
                };
                let length = (0..rest.len()).find(ends).unwrap_or(rest.len());
                // An unknown word could be the `;` that ends the command early.
                let mut after_unknown =
                    rest[..length].iter().skip_while(|word| !word.may_hide_option()).skip(1);
                if after_unknown.any(|word| word.starts_with('-') || word.may_hide_option()) {
                    run.doubt(Doubt::Word);
                }
                commands.push((&rest[..length], word.ends_with("dir")));
                words.nth(length);
            }
            "--help" | "-help" | "--version" | "-version" => return,
            other if is_listed(FIND_VALUED, other) => drop(words.next()),
            other if is_listed(FIND_FLAGS, other) => {}
            _ => run.doubt(Doubt::Option(word.to_string())),
        }
    }
    if prints || !(has_action || deletes || !commands.is_empty()) {
        walk.print(run, if formats { Hole::Any.into() } else { walk.listing() });
    }
    if deletes {
        walk.listing().lines().for_each(|found| run.write_tree(&Text::marked(found)));
    }
    for (command, moves) in commands {
        if moves {
            run.move_to(&Hole::Any.into());
        }
        walk.execute(run, command, &["{}"]);
    }
}

/// fd's own options end where `-x` starts a command, so that part is cut off before they are scanned.
fn fd(run: &mut Run, args: &Args) {
    const OPTIONS: Program = guarded(
        &[],
        "-e|--extension= -t|--type= -d|--max-depth|--maxdepth= -E|--exclude= -H|--hidden -I|--no-ignore
        -u|--unrestricted -g|--glob -p|--full-path -a|--absolute-path -l|--list-details -L|--follow
        -s|--case-sensitive -i|--ignore-case -F|--fixed-strings -0|--print0 -1 -q|--quiet -S|--size=
        -c|--color= -j|--threads= -o|--owner= --min-depth= --exact-depth= --max-results=
        --changed-within= --changed-before= --ignore-file= --search-path= --and= --format=
        --no-ignore-vcs --no-ignore-parent --prune --regex --strip-cwd-prefix? --one-file-system
        --show-errors --base-directory= -x|--exec|-X|--exec-batch=! --help|-h|-V|--version",
        fd_walk,
    );
    OPTIONS.follow(run, split_fd_command(args.all).0);
}

fn split_fd_command(words: &[Text]) -> (&[Text], &[Text]) {
    let starts_command = |word: &Text| matches!(word.as_str(), "-x" | "--exec" | "-X" | "--exec-batch");
    words.iter().position(starts_command).map_or((words, &[]), |at| (&words[..at], &words[at + 1..]))
}

fn fd_walk(run: &mut Run, args: &Args) {
    const PLACEHOLDERS: [&str; 5] = ["{}", "{/}", "{//}", "{.}", "{/.}"];
    let pattern = args.operands.first().filter(|pattern| !matches!(pattern.as_str(), "" | "." | ".*"));
    let mut names: Vec<String> = args
        .values(&["-e"])
        .map(|suffix| format!("*.{}", suffix.as_glob().trim_start_matches('.')))
        .collect();
    if names.is_empty() {
        names.extend(pattern.and_then(|pattern| match pattern.literal() {
            Some(glob) if args.has("-g") => Some(glob.to_owned()),
            Some(text) if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte)) => {
                Some(format!("*{text}*"))
            }
            _ => suffix_glob(pattern),
        }));
    }
    args.values(&["--base-directory"]).for_each(|folder| run.move_to(folder));
    let roots = args.operands.iter().skip(1).copied().chain(args.values(&["--search-path"])).collect();
    let walk = Walk { roots, names, max_depth: args.value(&["-d", "--exact-depth"]) };
    let mut command = split_fd_command(&run.launch.words[1..]).1.to_vec();
    if command.is_empty() {
        if !args.asks_for_help() && !args.has("-q") {
            walk.print(
                run,
                if args.has_any(&["-l", "--format"]) { Flow::unknown().text } else { walk.listing() },
            );
        }
        return;
    }
    // After a `;`, fd reads its own options again.
    if command.iter().rev().skip(1).any(|word| word.as_str() == ";") {
        run.doubt(Doubt::Word);
    }
    command.retain(|word| word.as_str() != ";");
    if !command.iter().any(|word| PLACEHOLDERS.iter().any(|mark| word.contains(mark))) {
        command.push("{}".into());
    }
    walk.execute(run, &command, &PLACEHOLDERS);
}

fn tree(run: &mut Run, args: &Args) {
    let names = args.values(&["-P"]).flat_map(|globs| globs.split('|').map(str::to_owned)).collect();
    if !args.asks_for_help() && !args.has("-o") {
        Walk { roots: args.operands.clone(), names, max_depth: args.value(&["-L"]) }
            .print(run, Hole::Any.into());
    }
}
