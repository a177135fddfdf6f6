//! Programs that list files: find, fd, tree and ls.

mod expression;

use super::{Args, Program, Run, guard_words, guarded, is_among, plain, raw};
use crate::call::{Doubt, Hole, ReadKind, Reading, Text, Touch, path};
use crate::effects::listings::Filter;
use crate::effects::pattern::suffix_glob;
use crate::effects::streams::{Channel, Flow};

pub const ROWS: &[Program] = &[
    plain("ls gls", "-1 -d -a -A -t -r -S -R", ls)
        .examples(&["ls -la => reads", "ls docs/*.md | xargs rm => writes docs/*.md"]),
    raw("find bfs gfind", find).examples(&[
        "find . -newerBt 2020-01-01 -name -delete => reads",
        "find src -name '*.o' -delete => writes src/…/*.o",
        "find src -name '*.o' -o -delete => writes src/…",
        "find . -name '*.c' -not -path './vendor/*' -delete => may write …/*.c",
        "find . -fprint a => writes a",
    ]),
    raw("fd fdfind", fd).examples(&["fd -e c => reads", "fd -e o . src -x rm => writes src/…/*.o"]),
    guarded(
        "tree",
        "-L= -I= -P= -a -d -f -i -l -x -C -n -F -p -s -h -u -g -D -q -N -Q -r -t -c -v -U -J -X -A -S
        --dirsfirst --filesfirst --noreport --prune --gitignore --du --si --matchdirs --ignore-case
        --inodes --device --metafirst --fromfile --info --charset= --filelimit= --sort= --timefmt= -o=> -R!
        --help|--version",
        tree,
    )
    .examples(&["tree -L 2 => reads", "tree -o - => writes -", "tree -Po a b => writes …, may write …"]),
];

/// A walk, before it is known whether it prints.
struct Walk<'a> {
    roots: Vec<&'a Text>,
    filter: Filter,
    max_depth: Option<&'a Text>,
}

impl Walk<'_> {
    fn is_recursive(&self) -> bool {
        self.max_depth.and_then(|depth| depth.parse::<u32>().ok()).is_none_or(|depth| depth > 1)
    }

    fn with_roots<T>(&self, work: impl FnOnce(&[&Text]) -> T) -> T {
        if self.roots.is_empty() { work(&[&Text::from(".")]) } else { work(&self.roots) }
    }

    fn listing(&self, run: &mut Run) -> Text {
        let mut filter = self.filter.clone();
        let depth = self.max_depth.and_then(|depth| depth.parse::<usize>().ok()).filter(|&depth| depth < 16);
        filter.spared.extend(depth.map(|depth| "*/".repeat(depth) + "*/**"));
        filter.spared.extend(depth.map(|depth| "*/".repeat(depth) + "*"));
        let depth = if self.is_recursive() { Hole::Tree } else { Hole::Names };
        self.with_roots(|roots| run.walker.listing(roots, &filter, depth))
    }

    /// Prints the paths, or other text about them.
    fn print(&self, run: &mut Run, is_listing: bool) {
        let is_used = is_listing && matches!(run.output(), Channel::Pipe(_));
        let text = if is_used { self.listing(run) } else { Flow::unknown().text };
        let targets = self.with_roots(|roots| roots.iter().map(|root| run.target(root)).collect());
        let (names, is_recursive) = (self.filter.names.clone(), self.is_recursive());
        run.report(
            Reading { kind: ReadKind::Walk, targets, names, is_recursive, ..Reading::default() },
            Vec::new(),
            text,
        );
    }

    /// Runs a command on what is found. The first of `placeholders` stands for a path, and the others for
    /// parts of it.
    fn execute(&self, run: &mut Run, command: &[Text], placeholders: &[&str]) {
        for found in self.listing(run).lines() {
            let part = Text::marked(found).unsure();
            let fill = |word: &Text| {
                let whole = word.replace(placeholders[0], found);
                placeholders[1..].iter().fold(whole, |word, mark| word.replace(mark, &part))
            };
            if run.walker.spend_on_text(command.iter().map(|word| word.len() / 2 * (found.len() + 2)).sum()) {
                run.start(&command.iter().map(|word| Text::marked(fill(word))).collect::<Vec<_>>());
            }
        }
    }
}

fn ls(run: &mut Run, args: &Args) {
    let line =
        |operand: &&Text| match path::suffix(operand).is_some() || args.has("-d") || path::may_leave(operand)
        {
            true => format!("{}\n", operand.as_str()),
            false => String::new(),
        };
    let mut named = Text::marked(args.operands.iter().map(line).collect::<String>());
    // A folder's entries are printed in its place, and what `*.md` matches is no folder.
    let is_files = |operand: &&Text| {
        operand.contains('*') && path::suffix(operand).is_some_and(|suffix| !suffix.contains('*'))
    };
    if args.operands.is_empty() || !args.operands.iter().all(is_files) {
        named.push(&super::roles::line_of(Hole::Names));
    }
    if args.unknown.is_none() && !args.has("-R") {
        run.print(named);
    }
}

const FIND_FLAGS: &str = "( ) , -a -and -o -or -empty -readable -writable -executable -true -false -depth
    -d -xdev -mount -follow -noleaf -daystart -nouser -nogroup -quit -nowarn -warn -ignore_readdir_race
    -xattr -acl -H -L -P -E -s -x -O1 -O2 -O3";

fn find(run: &mut Run, args: &Args) {
    let is_expression = |word: &Text| word.starts_with('-') || matches!(word.as_str(), "(" | "!");
    let start = args
        .all
        .iter()
        .take_while(|word| matches!(word.as_str(), "-H" | "-L" | "-P" | "-E" | "-s" | "-x" | "--"))
        .count();
    let roots: Vec<&Text> = args.all[start..].iter().take_while(|word| !is_expression(word)).collect();
    guard_words(run, roots.iter().copied());
    let mut words = args.all[start + roots.len()..].iter();
    let expression = words.as_slice();
    let mut walk = Walk { roots, filter: Filter::default(), max_depth: None };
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
            "(" => groups.push((is_excluding, walk.filter.names.len())),
            ")" => last_test = groups.pop().map_or(last_test, |group| group.1),
            "-o" | "-or" => last_test = walk.filter.names.len(),
            // What is pruned is not what is looked for, unless the action follows at once.
            "-prune"
                if words
                    .as_slice()
                    .first()
                    .is_some_and(|next| matches!(next.as_str(), "-o" | "-or" | ")")) =>
            {
                walk.filter.names.truncate(last_test)
            }
            "-prune" => {}
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" => {
                walk.filter.names.extend(words.next().filter(|_| !is_excluding).map(Text::as_glob))
            }
            "-regex" | "-iregex" => walk
                .filter
                .names
                .extend(words.next().filter(|_| !is_excluding).and_then(|regex| suffix_glob(regex))),
            // BSD's `-depth 1` is a test.
            "-depth" if words.as_slice().first().is_some_and(|depth| depth.parse::<i32>().is_ok()) => {
                words.next();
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
                let length = expression::command_length(rest);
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
            other if expression::takes_value(other) => drop(words.next()),
            other if is_among(FIND_FLAGS, other) => {}
            _ => run.doubt(Doubt::Option(word.to_string())),
        }
    }
    if deletes || !commands.is_empty() || matches!(run.output(), Channel::Pipe(_)) {
        let root = walk.with_roots(|roots| if let [only] = roots { only.to_string() } else { "\0".into() });
        let bounds = expression::bounds(expression, &root);
        (walk.filter.is_wider, walk.filter.spared) =
            (!bounds.is_named && !walk.filter.names.is_empty(), bounds.spared);
        walk.filter.follows_links =
            args.all.iter().any(|word| matches!(word.as_str(), "-L" | "-follow" | "-files0-from"));
    }
    if prints || !(has_action || deletes || !commands.is_empty()) {
        walk.print(run, !formats);
    }
    if deletes {
        walk.listing(run).lines().for_each(|found| run.touch(&Text::marked(found), Touch::Entry));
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
        "",
        "-e|--extension= -t|--type= -d|--max-depth|--maxdepth= -E|--exclude= -H|--hidden -I|--no-ignore
        -u|--unrestricted -g|--glob -p|--full-path -a|--absolute-path -l|--list-details -L|--follow
        -s|--case-sensitive -i|--ignore-case -F|--fixed-strings -0|--print0 -1 -q|--quiet -S|--size=
        -c|--color= -j|--threads= -o|--owner= --min-depth= --exact-depth= --max-results= --changed-within=
        --changed-before= --ignore-file= --search-path= --and= --format= --no-ignore-vcs --no-ignore-parent
        --prune --regex --strip-cwd-prefix? --one-file-system --path-separator= --batch-size= --show-errors
        --base-directory= -x|--exec|-X|--exec-batch=! --help|-h|-V|--version",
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
    let is_wider = !names.is_empty()
        && !args.has("-e")
        && (args.has("-p")
            || pattern.is_some_and(|regex| {
                !args.has("-g")
                    && regex.contains('.')
                    && (!regex.ends_with('$') || regex.contains(['|', '?']))
            }));
    let excluded = args.values(&["-E"]).filter_map(Text::literal).filter(|glob| !glob.contains('/'));
    let spared = excluded.flat_map(|glob| [format!("**/{glob}"), format!("**/{glob}/**")]).collect();
    let filter = Filter { names, is_wider, follows_links: args.has("-L"), spared };
    let walk = Walk { roots, filter, max_depth: args.value(&["-d", "--exact-depth"]) };
    let mut command = split_fd_command(&run.launch.words[1..]).1.to_vec();
    if command.is_empty() {
        if !args.asks_for_help() && !args.has("-q") {
            walk.print(run, !args.has_any(&["-l", "--format"]));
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
    // No value is attached: each letter of a word is an option, and takes its value from the words after.
    let hides_output = |word: &Text| {
        let letters = word.strip_prefix('-').filter(|letters| !letters.starts_with('-')).unwrap_or("");
        letters.contains(['o', 'R'])
            && letters.find(['L', 'I', 'P', 'H', 'T', 'o']).is_some_and(|at| at + 1 < letters.len())
    };
    if args.all.iter().any(hides_output) {
        run.write_anywhere();
    }
    let names = args.values(&["-P"]).flat_map(|globs| globs.split('|').map(str::to_owned)).collect();
    // With a depth, `-R` writes a page into each folder there.
    if args.has("-R") {
        args.operands.iter().copied().chain([&".".into()]).for_each(|root| run.write_below(root));
    }
    if !args.asks_for_help() && !args.has("-o") {
        let filter = Filter { names, ..Filter::default() };
        Walk { roots: args.operands.clone(), filter, max_depth: args.value(&["-L"]) }.print(run, false);
    }
}
