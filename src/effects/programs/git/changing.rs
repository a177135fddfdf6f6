//! git's subcommands that change the repository, and which of the project's files each may rewrite.

use super::super::roles::{changes_here, changes_here_or_where_named, unknown};
use super::super::{Args, Hazard, Program, Run, editors, guarded, plain, raw, tool};
use crate::call::diff::Strip;
use crate::call::{Doubt, Effect, Mishap, Selection, Target, Text, Touch, path};

pub const ROWS: &[Program] = &[
    guarded(
        "add stage",
        "-n|--dry-run -A|--all -u|--update -v|--verbose -f|--force -N|--intent-to-add -p|--patch!
        -i|--interactive! -e|--edit! --ignore-missing --ignore-errors --renormalize --chmod= --sparse
        --no-all|--ignore-removal --no-ignore-removal --refresh --pathspec-from-file= --pathspec-file-nul",
        unless_dry,
    )
    .examples(&["git add -n . => reads", "git add -A => changes ."]),
    plain("commit", "--dry-run -a|--all -m|--message= --short --porcelain --long -v --amend", |run, args| {
        if !args.has("--dry-run") || args.unknown.is_some() || args.is_loose {
            run.change_here();
        }
        super::super::guard_words(
            run,
            args.operands[..args.exposed].iter().copied().filter(|_| args.has("--dry-run")),
        );
    })
    .examples(&["git commit -m --dry-run => changes .", "git commit --dry-run => reads"]),
    plain(
        "checkout switch",
        "-b|-B|-c|-C|--create|--force-create= --orphan= -f|--force|--discard-changes -t
        --conflict= --pathspec-from-file=",
        checkout,
    )
    .examples(&[
        "git checkout -b a => changes .",
        "git switch a => changes ., may write .",
        "git checkout -- a => changes ., writes a, may write a",
    ]),
    plain(
        "restore",
        "-s|--source= -S|--staged -W|--worktree --conflict= --pathspec-from-file=",
        |run, args| {
            run.change_here();
            if !args.has("-S") || args.has("-W") {
                rewrite(run, &args.operands, true);
            }
        },
    )
    .examples(&["git restore --staged a => changes .", "git restore :/ => changes ., may write ."]),
    plain("reset", "--hard|--merge|--keep|--recurse-submodules", |run, args| {
        if args.has("--hard") { rewrites_checkout(run, args) } else { run.change_here() }
    })
    .examples(&["git reset a => changes .", "git reset --hard => changes ., may write ."]),
    guarded(
        "rm",
        "-n|--dry-run --cached -r -f|--force -q|--quiet --ignore-unmatch --sparse --pathspec-from-file=",
        |run, args| {
            unless_dry(run, args);
            if !args.has_any(&["-n", "--cached"]) {
                rewrite(run, &args.operands, true);
            }
        },
    )
    .examples(&["git rm --cached a => changes .", "git rm a => changes ., writes a, may write a"]),
    guarded("mv", "-n|--dry-run -f|--force -k -v|--verbose --sparse", |run, args| {
        if !args.has("-n") {
            run.change_here();
            super::super::files::move_operands(run, &args.operands);
        }
    })
    .examples(&["git mv a b => changes ., writes a, writes b"]),
    guarded("clean", "-n|--dry-run -d -f|--force -x -X -q|--quiet -e|--exclude=", |run, args| {
        if !args.has("-n") || args.unknown.is_some() {
            run.change_here();
            let here = Text::from(".");
            rewrite(
                run,
                &if args.operands.is_empty() { vec![&here] } else { args.operands.clone() },
                !args.has_any(&["-x", "-X"]),
            );
        }
    })
    .examples(&["git clean -nd => reads", "git clean -fd => changes ., may write ."]),
    plain("stash", "-m|--message= --pathspec-from-file=", stash).examples(&[
        "git stash list => reads",
        "git stash drop => changes .",
        "git stash -m list => changes ., may write .",
        "git stash push a => changes ., writes a, may write a",
    ]),
    guarded(
        "apply",
        "--check|--stat|--numstat|--summary --apply -v|--verbose -q|--quiet -R|--reverse -p= -C= --cached
        --index -3|--3way --reject --recount --whitespace= --ignore-whitespace|--ignore-space-change
        --allow-empty --unidiff-zero --binary --exclude= --include= -N|--intent-to-add --directory=
        --build-fake-ancestor=>",
        apply,
    )
    .examples(&[
        "git apply --check a => reads",
        "git apply --stat --apply a => changes ., patches from a, links",
    ]),
    plain("merge rebase cherry-pick revert am filter-branch filter-repo mergetool", "", rewrites_checkout)
        .examples(&["git merge a => changes ., may write ."]),
    plain("pull", "", |run, args| {
        run.effect(Effect::Network);
        rewrites_checkout(run, args);
    })
    .examples(&["git pull => network, changes ., may write ."]),
    plain(
        "fetch",
        "--dry-run -p|--prune --prefetch* -P|--prune-tags* --refmap=* --set-upstream* -u|--update-head-ok*
        --stdin* --depth= -j|--jobs= --upload-pack=!",
        |run, args| {
            run.effect(Effect::Network);
            // A refspec with a colon moves a branch of our own.
            let moves = args
                .operands
                .iter()
                .skip(1)
                .any(|refspec| refspec.contains(':') || refspec.may_hide_option());
            if moves { run.change_here() } else { run.effect(Effect::Refresh) }
        },
    )
    .examples(&["git fetch origin => network, refreshes", "git fetch . a:b => network, changes ."]),
    // Even a dry run starts the `pre-push` hook.
    tool("push send-email", "-n|--dry-run~! -o|--push-option=; sends: $ *")
        .unguarded()
        .examples(&["git push => network, alters", "git push -n origin => network, unknown"]),
    plain("init", "-b|--initial-branch= --template= --separate-git-dir=>", |run, args| {
        create(run, args.operands.first().copied())
    })
    .examples(&["git init => changes .", "git init a => changes a"]),
    plain(
        "clone",
        "-b|--branch= --depth= -o|--origin= --filter= -c|--config= --reference= -j|--jobs= --template=
        --shallow-since= -u|--upload-pack=! --separate-git-dir=>",
        |run, args| {
            run.effect(Effect::Network);
            let name =
                args.operands.first().map(|url| Text::marked(path::base_name(url).trim_end_matches(".git")));
            create(run, args.operands.last().copied().filter(|_| args.operands.len() > 1).or(name.as_ref()));
        },
    )
    .examples(&["git clone host:x/a.git => network, changes a"]),
    plain("worktree", "-b|-B= --reason= -n|--dry-run", |run, args| match args.operands.split_first() {
        Some((verb, _))
            if verb.as_str() == "list"
                || (verb.as_str() == "prune" && args.has("-n") && args.unknown.is_none()) => {}
        Some((verb, folders)) => {
            run.change_here();
            let count = match verb.as_str() {
                "add" | "remove" => 1,
                "move" => 2,
                _ => 0,
            };
            folders.iter().take(count).for_each(|folder| run.write_tree(folder));
        }
        None => {}
    })
    .examples(&["git worktree list => reads", "git worktree add -b b a => changes ., writes a"]),
    tool(
        "submodule",
        "-q|--quiet --cached; reads: $ status summary --recursive; unknown: foreach;
        installs ./: update add; edits ./: *",
    )
    .examples(&["git submodule status => reads", "git submodule update => network, changes ., may write ."]),
    tool(
        "remote",
        "-v|--verbose;
        reads: $ get-url --push --all;
        fetches: show -n;
        installs: update prune -n|--dry-run~;
        edits: *",
    )
    .examples(&[
        "git remote -v => reads",
        "git remote show a => network",
        "git remote add a b => changes .",
    ]),
    tool("notes", "--ref=; reads: $ list show get-ref; edits: *")
        .examples(&["git notes show => reads", "git notes add => changes ."]),
    tool(
        "lfs",
        "; reads: $ ls-files status env version track$ -l|--long -s|--size -n|--name-only -a|--all --json;
        installs ./: pull checkout migrate; sends: push lock unlock; edits .gitattributes: *",
    )
    .examples(&["git lfs ls-files => reads"]),
    raw("bisect sparse-checkout subtree rerere", |run, args| match args.all {
        [only] if matches!(only.as_str(), "log" | "list" | "terms" | "status" | "diff" | "remaining") => {}
        _ => rewrites_checkout(run, args),
    })
    .examples(&["git bisect log => reads", "git bisect start => changes ., may write ."]),
    raw("format-patch", |run, args| {
        const OPTIONS: Program = guarded(
            "",
            "--stdout -o|--output-directory=>/ -n -N -k --signoff --subject-prefix= --cover-letter --base=
            --no-signature --zero-commit --no-stat",
            |run, args| {
                if !args.has_any(&["--stdout", "-o", "--output"]) {
                    run.change_here();
                }
            },
        );
        OPTIONS.follow_with(run, args.all, super::looking::HISTORY)
    })
    .examples(&["git format-patch -1 --stdout => reads", "git format-patch -1 => changes ."]),
    plain("bundle", "", |run, args| match args.operands[..] {
        [verb, _] if matches!(verb.as_str(), "verify" | "list-heads") => {}
        [verb, file, ..] if verb.as_str() == "create" => run.write(file),
        _ => run.change_here(),
    })
    .examples(&["git bundle verify a => reads", "git bundle create a main => writes a"]),
    plain("merge-file", "-L= -p|--stdout", |run, args| {
        run.change_here();
        args.operands.first().into_iter().for_each(|file| run.edit(file));
    })
    .examples(&["git merge-file a b c => changes ., writes a"]),
    plain("read-tree checkout-index", "--prefix=>/ --index-output=>", rewrites_checkout)
        .examples(&["git checkout-index -a => changes ., may write ."]),
    plain(
        "gc repack pack-refs maintenance update-ref update-index write-tree commit-tree
        mktag mktree commit-graph multi-pack-index update-server-info fast-import",
        "",
        changes_here_or_where_named,
    )
    .examples(&["git gc => changes ."]),
    guarded("prune prune-packed", "-n|--dry-run -v|--verbose --expire=", unless_dry)
        .examples(&["git prune -n => reads"]),
    guarded("replace", "-l|--list --format= -d|--delete*", |run, args| {
        if !args.has("-l") && !args.all.is_empty() {
            run.change_here()
        }
    })
    .examples(&["git replace -l => reads", "git replace a b => changes ."]),
    plain("bugreport diagnose unpack-file", "-o|--output-directory=>/", changes_here)
        .examples(&["git bugreport => changes ."]),
    plain("difftool", "", unknown).examples(&["git difftool => unknown"]),
];

fn unless_dry(run: &mut Run, args: &Args) {
    if !args.has("-n") || args.unknown.is_some() {
        run.change_here();
    }
    if args.has_hazard(Hazard::Runs) {
        run.obey_input();
    }
}

/// What git tracks is seldom in `node_modules` and the like, and `skips_caches` keeps the search short.
fn selection(within: Target, spans_checkout: bool, skips_caches: bool) -> Effect {
    Effect::WriteSome(
        Selection { spans_checkout, skips_caches, ..Selection::new(within, Touch::Tree) }.into(),
    )
}

fn rewrites_checkout(run: &mut Run, _: &Args) {
    run.change_here();
    rewrite(run, &[], true);
}

/// May rewrite what the pathspecs match, or with none the whole checkout.
fn rewrite(run: &mut Run, pathspecs: &[&Text], skips_caches: bool) {
    let excludes = |spec: &&Text| [":!", ":^", ":(exclude"].iter().any(|start| spec.starts_with(start));
    let including: Vec<&Text> = pathspecs.iter().copied().filter(|spec| !excludes(spec)).collect();
    if including.is_empty() || including.iter().any(|spec| spec.starts_with(':')) {
        return run.affect(&Text::from("."), |here| selection(here, true, skips_caches));
    }
    for spec in including {
        let (spec, _) = run.walker.widened(spec);
        if spec.literal().is_some_and(|spec| {
            !matches!(path::base_name(spec), "" | "..") && !spec.contains(['*', '?', '['])
        }) {
            run.edit(&spec);
        }
        run.affect(&super::looking::deepened(&spec), |within| selection(within, false, skips_caches));
    }
}

fn checkout(run: &mut Run, args: &Args) {
    run.change_here();
    let (loose, paths) = args.operands.split_at(args.exposed);
    let is_switch = run.launch.words.iter().any(|word| word.as_str() == "switch");
    match loose {
        _ if args.has("--pathspec-from-file") => rewrite(run, &[], true),
        _ if !paths.is_empty() && !is_switch => rewrite(run, paths, true),
        [] if args.has("-b") && !args.has("-f") => {}
        // One word is a branch, unless it reads as a path and is one.
        [first, others @ ..]
            if !is_switch && !args.has("-b") && (first.contains(['.', '/']) || !others.is_empty()) =>
        {
            rewrite(run, loose, true);
            if others.is_empty() && !first.is_plural() {
                let (here, first) = (run.moved(&Text::from(".")), run.moved(first));
                run.in_each_folder(|folder| {
                    let all = selection(Target::new(folder, &here), true, true);
                    Effect::Otherwise(vec![Mishap::NoEntry(Target::new(folder, &first))], all.into())
                });
            }
        }
        _ => rewrite(run, &[], true),
    }
}

fn stash(run: &mut Run, args: &Args) {
    const LOOKING: Program = guarded("", super::looking::HISTORY, super::super::roles::only_reads);
    let verb = args.all.first().map_or("", |verb| verb);
    if matches!(verb, "list" | "show") {
        return LOOKING.follow(run, &args.all[1..]);
    }
    run.change_here();
    let takes_ignored = args.all.iter().any(|word| matches!(word.as_str(), "-a" | "--all"));
    match verb {
        "drop" | "clear" | "create" | "store" => {}
        "push" => rewrite(run, &args.operands[1..], !takes_ignored),
        _ if verb.starts_with('-') => rewrite(run, &args.operands, !takes_ignored),
        _ => rewrite(run, &[], !takes_ignored),
    }
}

fn apply(run: &mut Run, args: &Args) {
    if args.has("--check") && !args.has_any(&["--apply", "--reject"]) && args.unknown.is_none() {
        return;
    }
    run.change_here();
    if args.has("--cached") {
        return;
    }
    // git counts a patch's names from the top of the checkout.
    let is_at_top = run.walker.scene.roots().any(|root| run.walker.scope.folder().as_str() == root)
        && !run.launch.words.iter().any(|word| word.as_str() == "-C");
    if !is_at_top {
        return rewrite(run, &[], true);
    }
    let strip = args.value(&["-p"]).map_or(Some(1), |count| count.parse().ok()).map(Strip::Folders);
    editors::apply(run, &args.operands, strip, args.value(&["--directory"]));
}

fn create(run: &mut Run, folder: Option<&Text>) {
    run.change(folder.unwrap_or(&Text::from(".")));
    if folder.is_some_and(Text::is_loose) {
        run.doubt(Doubt::Word);
    }
}
