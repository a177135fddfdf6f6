//! git: which subcommands, and which forms of them, only look.

use super::{
    Args, Program, Run, changes_here, changes_remotely, fetches, fetches_and_changes, guarded, line_of,
    may_exceed, only_reads, plain, prints_names, subcommand, try_subcommand, unknown,
};
use crate::call::{Doubt, Effect, Hole, Text, path};

pub const ROWS: &[Program] = &[guarded(
    &["git"],
    "-C= -c= -P|--no-pager --no-optional-locks --git-dir= --work-tree= --literal-pathspecs
        --no-replace-objects --bare -v|--version --html-path --man-path --exec-path? -p|--paginate!
        --config-env=!",
    git,
)
.leading()];

/// The options of `log`, `show` and `diff`, which the plumbing commands share.
const HISTORY: &str = "--stat? --oneline -# --name-only --name-status --format= --pretty?
    --cached|--staged --check -n|--max-count= -p|-u|--patch -s|--no-patch -U|--unified? --all --graph
    --decorate? --no-decorate --reverse --numstat --shortstat --summary --follow --grep= --author=
    --committer= --since|--after= --until|--before= --date= --skip= --merges --no-merges --first-parent
    --left-right --left-only --right-only --cherry --cherry-pick --cherry-mark --ancestry-path? --not
    --count -S= -G= -L= -I= -O= -M|--find-renames? -C|--find-copies? -B? -l? --diff-filter= --no-renames
    --find-copies-harder -w|--ignore-all-space -b|--ignore-space-change --ignore-space-at-eol
    --ignore-blank-lines --ignore-cr-at-eol --color? --no-color --color-words? --color-moved?
    --color-moved-ws= --word-diff? --word-diff-regex= --no-index --merge-base --exit-code --quiet|-q
    --raw --binary --full-index --abbrev? --abbrev-commit --no-abbrev --no-abbrev-commit --relative?
    --dirstat? --compact-summary --patch-with-stat --patch-with-raw --stat-width= --stat-name-width=
    --stat-count= -W|--function-context --inter-hunk-context= --minimal --patience --histogram
    --diff-algorithm= --no-prefix --src-prefix= --dst-prefix= --line-prefix= --output-indicator-new=
    --output-indicator-old= --output-indicator-context= --submodule? --ignore-submodules? --no-ext-diff
    --no-textconv --textconv -a|--text -R -z -r -t -m -c --cc --diff-merges= --root --no-commit-id
    --branches? --tags? --remotes? --glob= --exclude= --source --parents --children --boundary --objects
    --topo-order --date-order --author-date-order --no-walk? --simplify-by-decoration --simplify-merges
    --full-history --min-parents= --max-parents= -i|--regexp-ignore-case -E|--extended-regexp
    -F|--fixed-strings -P|--perl-regexp --all-match --invert-grep --pickaxe-regex --pickaxe-all
    -g|--walk-reflogs --relative-date --notes? --no-notes --full-diff --stdin --use-mailmap|--mailmap
    --encoding= --expand-tabs? --show-signature --merge --ours --theirs --base --reflog --timestamp
    --include-untracked --disk-usage --output=> --ext-diff! --remerge-diff!";

const SUBCOMMANDS: &[Program] = &[
    guarded(
        &["diff", "show", "log", "whatchanged", "diff-tree", "diff-index", "diff-files", "range-diff"],
        HISTORY,
        history,
    ),
    plain(
        &[
            "status", "ls-tree", "check-ignore", "check-attr", "check-ref-format", "show-ref", "show-branch",
            "for-each-ref", "name-rev", "cherry", "count-objects", "var", "version", "patch-id",
            "verify-pack", "stripspace",
        ],
        "",
        only_reads,
    ),
    plain(&["rev-parse"], "", rev_parse),
    plain(&["merge-base", "describe"], "", prints_names),
    plain(
        &["ls-files"],
        "-z -c|--cached -o|--others -m|--modified -d|--deleted --exclude-standard --full-name
        -x|--exclude=",
        ls_files,
    ),
    guarded(&["rev-list"], HISTORY, |run, args| {
        if !args.has_any(&["--format", "--pretty", "--oneline"]) {
            prints_names(run, args)
        }
    }),
    guarded(
        &["branch"],
        "--show-current -a|--all -r|--remotes -v|--verbose -l|--list --contains --no-contains --merged
        --no-merged --points-at --sort= --format= --color? --no-color --column? --no-column --abbrev?
        --no-abbrev -i|--ignore-case -q|--quiet -d|-D|--delete* -m|-M|--move* -c|-C|--copy* -f|--force*
        -u|--set-upstream-to=* --unset-upstream* --edit-description*",
        lists_or_creates,
    ),
    guarded(
        &["tag"],
        "-l|--list -n? --contains --no-contains --merged --no-merged --points-at --sort= --format=
        --color? --column? --no-column -i|--ignore-case -d|--delete* -a|--annotate* -s|--sign*
        -f|--force* -m|--message=* -F|--file=*",
        lists_or_creates,
    ),
    guarded(
        &["grep"],
        "-n|--line-number -e= -f= -i|--ignore-case -w|--word-regexp -v|--invert-match
        -l|--files-with-matches|--name-only -L|--files-without-match -c|--count -E|--extended-regexp
        -F|--fixed-strings -G -P|--perl-regexp -A|--after-context= -B|--before-context= -C|--context= -#
        -m|--max-count= -h -H -I -a -o|--only-matching -q|--quiet -z|--null -r -p|--show-function
        -W|--function-context --cached --untracked --no-index --recurse-submodules --and --or --not
        --all-match --heading --break --column --full-name --color? --no-color --max-depth= --threads=
        --exclude-standard -O|--open-files-in-pager?!",
        only_reads,
    ),
    guarded(
        &["blame", "annotate"],
        "-L= -w -s -e|--show-email -l -t -n|--show-number -f|--show-name -p|--porcelain --line-porcelain
        -M? -C? -c -b --root --date= --abbrev? --since= --reverse --first-parent --ignore-rev=
        --ignore-revs-file= --color-lines --incremental",
        only_reads,
    ),
    guarded(
        &["shortlog"],
        "-s|--summary -n|--numbered -e|--email -c|--committer -w? -# --all --no-merges --since|--after=
        --until|--before= --author= --format= --group=",
        only_reads,
    ),
    guarded(&["cat-file"], "-p -t -s -e --batch? --batch-check? --batch-all-objects --buffer", only_reads),
    guarded(
        &["config"],
        "--get --get-all --get-regexp --get-urlmatch -l|--list --local --global --system --worktree
        -f|--file= --show-origin --show-scope --name-only -z|--null --bool --int --path -t|--type=
        --default= --includes --all --regexp --add* --unset* --unset-all* --replace-all*
        --remove-section* --rename-section* -e|--edit*",
        config,
    ),
    guarded(&["remote"], "-v|--verbose", |run, args| lists_or(run, args, REMOTE)).leading(),
    plain(&["stash"], "", |run, args| {
        if !try_subcommand(run, args.all, STASH) {
            run.change_here()
        }
    }),
    plain(&["worktree"], "", |run, args| lists_or(run, &Args::raw(args.all), WORKTREE)),
    guarded(&["submodule"], "-q|--quiet --cached", |run, args| lists_or(run, args, SUBMODULE)).leading(),
    plain(&["notes", "sparse-checkout"], "", |run, args| lists_or(run, &Args::raw(args.all), LISTING)),
    guarded(&["reflog"], HISTORY, reflog),
    guarded(&["symbolic-ref"], "--short -q|--quiet -d|--delete* -m=*", |run, args| {
        if may_exceed(args, 1) {
            run.change_here()
        }
    }),
    guarded(&["hash-object"], "-t= --stdin --no-filters -w*", prints_names),
    guarded(
        &["fsck"],
        "--full --strict --unreachable --dangling --no-dangling --no-reflogs --no-progress --lost-found*",
        only_reads,
    ),
    guarded(&["archive"], "--format= --prefix= -l|--list -v -o|--output=>", only_reads),
    guarded(&["help"], "-a|--all -g|--guides -c|--config -m|--man", only_reads),
    guarded(
        &["ls-remote"],
        "-h|--heads|--branches -t|--tags --refs --symref -q|--quiet --exit-code --get-url --sort=",
        fetches,
    ),
    guarded(
        &["apply"],
        "--check --stat --numstat --summary -v|--verbose -R|--reverse -p= --cached --index",
        |run, args| {
            if args.unknown.is_some() || !args.has_any(&["--check", "--stat", "--numstat", "--summary"]) {
                run.change_here();
            }
        },
    ),
    guarded(&["clean"], "-n|--dry-run -d -f|--force -x -X -q -e|--exclude=", |run, args| {
        if !args.has("-n") {
            rewrites_paths(run, args)
        }
    }),
    plain(&["checkout"], "-b|-B|--orphan=", rewrites_paths),
    plain(&["restore", "rm", "mv"], "-s|--source=", rewrites_paths),
    plain(&["init"], "-b|--initial-branch=", |run, args| creates(run, args.operands.first().copied())),
    plain(&["clone"], "-b|--branch= --depth= -o|--origin= --filter= -c= --reference=", |run, args| {
        run.effect(Effect::Network);
        creates(run, args.operands.get(1).copied());
    }),
    plain(&["bisect"], "", |run, args| {
        if !matches!(args.all, [only] if only.as_str() == "log") {
            run.change_here();
        }
    }),
    plain(&["fetch", "pull"], "", fetches_and_changes),
    plain(&["push", "send-email"], "", changes_remotely),
    plain(
        &[
            "add", "stage", "commit", "switch", "reset", "merge", "rebase", "cherry-pick", "revert", "am",
            "gc", "prune", "repack", "pack-refs", "maintenance", "update-ref", "update-index", "read-tree",
            "write-tree", "commit-tree", "replace", "checkout-index", "filter-branch", "filter-repo",
            "format-patch", "bundle", "rerere", "mergetool", "merge-file", "subtree",
        ],
        "",
        changes_here,
    ),
];

const LISTING: &[Program] = &[plain(&["list", "show"], "", only_reads)];
const STASH: &[Program] = &[guarded(&["list", "show"], HISTORY, only_reads)];
const REMOTE: &[Program] = &[
    plain(&["get-url"], "", only_reads),
    plain(&["show"], "", fetches),
    plain(&["update", "prune"], "", fetches_and_changes),
];
const WORKTREE: &[Program] = &[
    plain(&["list"], "", only_reads),
    plain(&["add"], "-b|-B=", |run, args| {
        run.change_here();
        creates(run, args.operands.first().copied());
    }),
];
const SUBMODULE: &[Program] = &[
    plain(&["status", "summary"], "", only_reads),
    plain(&["update", "add"], "", fetches_and_changes),
    plain(&["foreach"], "", unknown),
];

fn git(run: &mut Run, args: &Args) {
    args.values(&["-C"]).for_each(|folder| run.move_to(folder));
    // What changes is then not the folder that git runs in.
    if args.has_any(&["--git-dir", "--work-tree"]) {
        run.move_to(&Hole::Any.into());
    }
    for setting in args.values(&["-c"]).filter(|setting| !is_cosmetic(setting)) {
        run.doubt(Doubt::Option(format!("-c {}", setting.split('=').next().unwrap_or(""))));
    }
    if args.value(&["--exec-path"]).is_some() {
        run.doubt(Doubt::Option("--exec-path".into()));
    }
    subcommand(run, args.rest, SUBCOMMANDS);
}

/// Whether a `-c` setting only changes how things are printed. Many others name a program to run.
fn is_cosmetic(setting: &Text) -> bool {
    const STARTS: [&str; 10] = [
        "color.", "core.quotepath", "core.abbrev", "diff.renames", "diff.noprefix", "diff.algorithm",
        "log.decorate", "log.date", "advice.", "safe.directory",
    ];
    let Some(setting) = setting.literal().map(str::to_ascii_lowercase) else { return false };
    let (key, value) = setting.split_once('=').unwrap_or((&setting, "true"));
    let is_pager = key == "core.pager" || key.starts_with("pager.");
    STARTS.iter().any(|start| key.starts_with(start)) || (is_pager && matches!(value, "" | "cat" | "false"))
}

fn history(run: &mut Run, args: &Args) {
    let is_hashes = args
        .value(&["--format", "--pretty"])
        .is_some_and(|format| matches!(format.trim_start_matches("format:"), "%H" | "%h"));
    if is_hashes && !args.has("-p") {
        prints_names(run, args);
    } else if args.has("--name-only") {
        let paths: Vec<&Text> = args.operands[args.exposed..].to_vec();
        if paths.is_empty() {
            prints_names(run, args)
        } else {
            run.print(pathspec_listing(&paths, Hole::Names))
        }
    }
}

fn rev_parse(run: &mut Run, args: &Args) {
    match args.all {
        [only] if only.as_str() == "--show-toplevel" => {
            let (scene, here) = (run.walker.scene, run.here().likely());
            let root = scene.roots().find(|root| path::below(root, &here).is_some());
            run.print(root.map_or(Hole::Any.into(), |root| Text::from(&*format!("{root}\n"))));
        }
        // It prints back the options that it does not know.
        all if all.iter().all(|word| {
            !word.may_hide_option()
                && (!word.starts_with('-')
                    || matches!(word.as_str(), "--short" | "--abbrev-ref" | "--verify" | "--git-dir"))
        }) =>
        {
            prints_names(run, args);
        }
        _ => {}
    }
}

fn ls_files(run: &mut Run, args: &Args) {
    if args.unknown.is_none() {
        let depth = if args.has_any(&["-o", "-m", "-d"]) { Hole::Names } else { Hole::Tree };
        run.print(if args.operands.is_empty() {
            line_of(depth)
        } else {
            pathspec_listing(&args.operands, depth)
        });
    }
}

fn pathspec_listing(pathspecs: &[&Text], depth: Hole) -> Text {
    let including: Vec<&Text> = pathspecs.iter().copied().filter(|spec| !spec.starts_with(':')).collect();
    super::find::listing(&including, &[], depth)
}

/// `git branch NAME` and `git tag NAME` create; with a listing option the name is a pattern.
fn lists_or_creates(run: &mut Run, args: &Args) {
    let lists =
        args.has_any(&["-l", "-n", "--contains", "--no-contains", "--merged", "--no-merged", "--points-at"]);
    if !lists && !args.operands.is_empty() {
        run.change_here();
    } else if args.has("--show-current")
        || args.options.iter().all(|option| matches!(option.name, "-l" | "--sort"))
    {
        prints_names(run, args);
    }
}

/// A subcommand that lists when it is bare, and changes something under any verb not in `rows`.
fn lists_or(run: &mut Run, args: &Args, rows: &'static [Program]) {
    if !try_subcommand(run, args.rest, rows) && !args.rest.is_empty() {
        run.change_here();
    }
}

fn config(run: &mut Run, args: &Args) {
    // git stops reading options at the first operand, so a later `--get` would be a value.
    let leads = |names: &[&str]| {
        args.all
            .iter()
            .take_while(|word| args.operands.first().is_none_or(|first| !std::ptr::eq(*first, *word)))
            .any(|word| names.contains(&word.as_str()))
    };
    let looks = match args.operands.first().map(|first| first.as_str()) {
        None => true,
        Some("get" | "list") => {
            std::ptr::eq(args.operands[0], &args.all[0])
                || args.all.len() == args.operands.len() + args.options.len()
        }
        Some(key) => {
            leads(&["--get", "--get-all", "--get-regexp", "--get-urlmatch"])
                || (key.contains('.')
                    && !may_exceed(args, 1)
                    && args.all.last() == args.operands.first().copied())
        }
    };
    if !looks {
        let is_local = !args.has_any(&["--global", "--system", "-f"]);
        if is_local { run.change_here() } else { run.effect(Effect::Change(None)) }
    }
}

fn reflog(run: &mut Run, args: &Args) {
    if args
        .operands
        .iter()
        .any(|verb| matches!(verb.as_str(), "expire" | "delete" | "drop" | "write") || verb.is_plural())
    {
        run.change_here();
    }
}

fn rewrites_paths(run: &mut Run, args: &Args) {
    run.change_here();
    // Before `--`, a word may be a branch; it only counts if something is there to protect.
    args.operands.iter().for_each(|path| run.write_tree(path));
}

fn creates(run: &mut Run, folder: Option<&Text>) {
    match folder {
        Some(folder) => run.write(folder),
        None => run.change_here(),
    }
}
