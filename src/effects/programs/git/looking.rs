//! git's subcommands that look, and the forms of them that do more.

use super::super::roles::{fetches, may_exceed, only_reads, prints_names};
use super::super::{Args, Program, Run, guarded, plain, raw};
use crate::call::{Effect, Hole, Text, path};
use crate::effects::listings::Filter;

/// The options of `log`, `show` and `diff`, which the plumbing commands share.
pub const HISTORY: &str = "--stat? --oneline -# --name-only --name-status --format? --pretty?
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
    --include-untracked --disk-usage --show-notes? --no-expand-tabs --no-mailmap --log-size
    --decorate-refs= --decorate-refs-exclude= --clear-decorations --since-as-filter= --no-min-parents
    --no-max-parents --dense --sparse --show-pulls --remove-empty --do-walk --basic-regexp
    --no-diff-merges --combined-all-paths --dd --show-linear-break? --no-indent-heuristic
    --indent-heuristic --anchored= --default-prefix --no-relative --no-color-moved --ws-error-highlight=
    --ignore-matching-lines= --find-object= --irreversible-delete|-D --break-rewrites?
    --dirstat-by-file? --cumulative --stat-graph-width= --skip-to= --rotate-to= --header
    --no-object-names --missing= --filter= --bisect --creation-factor= --no-dual-color --only-untracked
    --grep-reflog= --exclude-first-parent-only --single-worktree --ignore-missing -X?
    --no-color-moved-ws --no-show-signature --no-graph --no-follow --always --output=> --ext-diff!
    --remerge-diff!";

pub const ROWS: &[Program] = &[
    guarded("diff show log whatchanged diff-tree diff-index diff-files range-diff", HISTORY, history)
        .examples(&[
            "git log -1 --show-notes => reads",
            "git diff --output=- => writes -",
            "git log --ext-diff => unknown",
        ]),
    plain(
        "status ls-tree check-ignore check-attr check-ref-format check-mailmap show-ref show-branch
        name-rev cherry count-objects var version patch-id verify-pack stripspace verify-commit
        verify-tag get-tar-commit-id show-index column",
        "",
        only_reads,
    )
    .examples(&["git status --short => reads"]),
    plain("for-each-ref", "--format= --sort= --count=", lists_refs).examples(&["git for-each-ref => reads"]),
    plain("rev-parse", "", rev_parse).examples(&["rm $(git rev-parse --show-toplevel)/a => writes a"]),
    plain("merge-base describe", "", prints_names).examples(&["git diff $(git merge-base a b) => reads"]),
    plain(
        "ls-files",
        "-z -c|--cached -o|--others -m|--modified -d|--deleted --exclude-standard --full-name
        -x|--exclude=",
        ls_files,
    )
    .examples(&[
        "git ls-files src | xargs rm => writes src/…",
        "git ls-files '*.c' | xargs rm => writes …/*.c",
    ]),
    guarded("rev-list", HISTORY, |run, args| {
        if !args.has_any(&["--format", "--pretty", "--oneline"]) {
            prints_names(run, args)
        }
    })
    .examples(&["git rev-list --count HEAD => reads"]),
    guarded(
        "branch",
        "--show-current -a|--all -r|--remotes -v|--verbose -l|--list --contains --no-contains --merged
        --no-merged --points-at --sort= --format= --color? --no-color --column? --no-column --abbrev?
        --no-abbrev -i|--ignore-case -q|--quiet --omit-empty -d|-D|--delete* -m|-M|--move* -c|-C|--copy*
        -f|--force* -u|--set-upstream-to=* --unset-upstream* --edit-description* -t|--track?*
        --no-track|--create-reflog*",
        lists_or_creates,
    )
    .examples(&[
        "git branch --list 'a*' => reads",
        "git branch a => changes .",
        "git branch -l -d a => changes .",
    ]),
    guarded(
        "tag",
        "-l|--list|-v|--verify -n? --contains --no-contains --merged --no-merged --points-at --sort=
        --format= --color? --column? --no-column -i|--ignore-case --omit-empty -d|--delete*
        -a|--annotate* -s|--sign* -f|--force* -m|--message=* -F|--file=* -u|--local-user=*
        -e|--edit|--no-sign*",
        lists_or_creates,
    )
    .examples(&["git tag --points-at HEAD => reads", "git tag a => changes ."]),
    guarded(
        "grep",
        "-n|--line-number -e= -f= -i|--ignore-case -w|--word-regexp -v|--invert-match
        -l|--files-with-matches|--name-only -L|--files-without-match -c|--count -E|--extended-regexp
        -F|--fixed-strings -G -P|--perl-regexp -A|--after-context= -B|--before-context= -C|--context= -#
        -m|--max-count= -h -H -I -a|--text -o|--only-matching -q|--quiet -z|--null -r -p|--show-function
        -W|--function-context --cached --untracked --no-index --recurse-submodules --and --or --not
        --all-match --heading --break --column --full-name --color? --no-color --max-depth= --threads=
        --textconv --no-textconv --exclude-standard --no-exclude-standard -O|--open-files-in-pager?!",
        |run, args| {
            if args.has_any(&["-l", "-L"]) && !args.has("--full-name") {
                let skipped = usize::from(!args.has_any(&["-e", "-f"]));
                list(run, args.operands.get(skipped..).unwrap_or_default(), Hole::Names);
            }
        },
    )
    .examples(&["git grep -l a docs | xargs rm => writes docs/…", "git grep -Ob a => unknown"]),
    guarded(
        "blame annotate",
        "-L= -w -s -e|--show-email -l -t -n|--show-number -f|--show-name -p|--porcelain --line-porcelain
        -M? -C? -c -b --root --date= --abbrev? --since= --reverse --first-parent --ignore-rev=
        --show-stats --ignore-revs-file= --color-lines --color-by-age --incremental --score-debug
        --minimal --contents= -S= --encoding= --progress --no-progress",
        only_reads,
    )
    .examples(&["git blame --show-stats a => reads"]),
    raw("shortlog", |run, args| SHORTLOG.follow_with(run, args.all, HISTORY))
        .examples(&["git shortlog -sn --grep=a HEAD => reads", "git shortlog -n --output=a => writes a"]),
    guarded(
        "cat-file",
        "-p -t -s -e -z -Z --batch? --batch-check? --batch-all-objects --buffer --unordered
        --textconv --follow-symlinks --path=",
        only_reads,
    )
    .examples(&["git cat-file -p HEAD => reads"]),
    guarded(
        "config",
        "--get --get-all --get-regexp --get-urlmatch -l|--list --local --global --system --worktree
        -f|--file= --blob= --show-origin --show-scope --name-only -z|--null --bool --int --path -t|--type=
        --default= --includes --no-includes --all --regexp
        --add|--unset|--unset-all|--replace-all|--remove-section|--rename-section|-e|--edit",
        config,
    )
    .examples(&[
        "git config --get a.b => reads",
        "git config a.b c --get => changes .",
        "git config --global --unset a.b => alters",
        "git config -f a b.c d => writes a",
    ]),
    guarded("reflog", HISTORY, reflog)
        .examples(&["git reflog -3 => reads", "git reflog expire --all => changes ."]),
    guarded("symbolic-ref", "--short -q|--quiet --no-recurse -d|--delete* -m=*", |run, args| {
        if may_exceed(args, 1) { run.change_here() } else { prints_names(run, args) }
    })
    .examples(&["git symbolic-ref HEAD => reads", "git symbolic-ref HEAD a => changes ."]),
    guarded("hash-object", "-t= --stdin --stdin-paths --no-filters -w*", prints_names)
        .examples(&["git hash-object -w a => changes ."]),
    guarded(
        "fsck",
        "--full --strict --unreachable --dangling --no-dangling --no-reflogs --no-progress
        --connectivity-only --name-objects --root --tags --cache --verbose --lost-found*",
        only_reads,
    )
    .examples(&["git fsck --lost-found => changes ."]),
    guarded("archive", "--format= --prefix= -l|--list -v -o|--output=>", only_reads)
        .examples(&["git archive -o - HEAD => writes -"]),
    guarded("help", "-a|--all -g|--guides -c|--config -m|--man", only_reads)
        .examples(&["git help -w log => unknown"]),
    guarded(
        "ls-remote",
        "-h|--heads|--branches -t|--tags --refs --symref -q|--quiet --exit-code --get-url
        --sort=",
        fetches,
    )
    .examples(&["git ls-remote => network", "git ls-remote --upload-pack=a => network, unknown"]),
    // With two commits it stores the merged tree, which nothing refers to.
    guarded(
        "merge-tree",
        "--write-tree --name-only --no-messages --messages --merge-base= -z",
        |run, args| {
            if args.operands.len() != 3 || may_exceed(args, 3) || !args.options.is_empty() {
                run.effect(Effect::Refresh)
            }
        },
    )
    .examples(&["git merge-tree a b c => reads", "git merge-tree a b => refreshes"]),
    guarded("interpret-trailers", "--parse --only-trailers --only-input --unfold --in-place", |run, args| {
        args.operands.iter().filter(|_| args.has("--in-place")).for_each(|file| run.edit(file))
    })
    .examples(&["git interpret-trailers --in-place a => writes a"]),
];

const SHORTLOG: Program =
    guarded("", "-s|--summary -n|--numbered -e|--email -c|--committer -w? --group=", only_reads);

fn history(run: &mut Run, args: &Args) {
    let is_hashes = args
        .value(&["--format", "--pretty"])
        .is_some_and(|format| matches!(format.trim_start_matches("format:"), "%H" | "%h"));
    if is_hashes && !args.has("-p") {
        prints_names(run, args);
    } else if args.has("--name-only") {
        list(run, &args.operands[args.exposed..], Hole::Names);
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
        list(run, &args.operands, depth);
    }
}

/// Prints the paths that the pathspecs match.
fn list(run: &mut Run, pathspecs: &[&Text], depth: Hole) {
    let is_excluding = |spec: &Text| spec.starts_with(":!") || spec.starts_with(":^");
    let (excluding, including): (Vec<&Text>, Vec<&Text>) =
        pathspecs.iter().partition(|spec| is_excluding(spec));
    let literal =
        excluding.iter().filter_map(|spec| spec.literal()).map(|spec| spec[2..].trim_end_matches('/'));
    let spared = literal.flat_map(|spec| {
        [spec.to_owned(), format!("{spec}/**"), format!("**/{spec}")]
            .into_iter()
            .take(2 + usize::from(spec.starts_with('*')))
    });
    let spared: Vec<String> = spared.collect();
    let mut text = Text::default();
    if including.is_empty() || including.iter().any(|spec| spec.starts_with(':')) {
        let truth = if including.is_empty() { depth } else { Hole::Any };
        run.walker.list(depth.into(), truth.into(), spared.clone());
        text = Text::from(depth).and("\n");
    }
    for spec in including.into_iter().filter(|spec| !spec.starts_with(':')) {
        let spared = if spec.as_str() == "." || spec.starts_with('*') { spared.clone() } else { Vec::new() };
        let line =
            run.walker.listing(&[spec], &Filter { spared: spared.clone(), ..Filter::default() }, depth);
        if spec.contains(['*', '?']) {
            run.walker.list(
                Text::marked(line.trim_end()),
                deepened(spec).and(&Text::from(Hole::Below)),
                spared,
            );
        }
        text.push(&line);
    }
    run.print(text);
}

/// A pathspec as a pattern of paths. Its wildcards also match slashes.
pub fn deepened(spec: &Text) -> Text {
    let Some(wild) = spec.find(['*', '?']) else { return spec.clone() };
    let (folder, rest) = spec.split_at(spec[..wild].rfind('/').map_or(0, |slash| slash + 1));
    let end = rest.rsplit(['*', '?', ']', '/']).next().unwrap_or("");
    Text::marked(folder).and(&Text::from(Hole::Tree)).and("/*").and(end)
}

/// A format of nothing but names and hashes prints what is never an option.
fn lists_refs(run: &mut Run, args: &Args) {
    let is_name = |format: &Text| {
        let field = format.strip_prefix("%(").and_then(|field| field.strip_suffix(')'));
        matches!(field, Some("refname" | "refname:short" | "objectname" | "objectname:short"))
    };
    if args.value(&["--format"]).is_some_and(is_name) && args.unknown.is_none() {
        prints_names(run, args);
    }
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
    } else {
        lists_refs(run, args);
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
    if !looks || args.has("--add") {
        match args.value(&["-f"]) {
            Some(file) => run.write(file),
            None if args.has_any(&["--global", "--system"]) => run.effect(Effect::Change(None)),
            None => run.change_here(),
        }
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
