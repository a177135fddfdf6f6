//! Version control other than git.

use super::{Program, tool};

pub const ROWS: &[Program] = &[
    tool(
        "hg",
        "-R|--repository|--cwd=@ -q|--quiet -v|--verbose --config=!;
        reads: $ status st log history diff annotate blame summary id identify root paths heads tip files
            branches tags branch$ -r|--rev= -l|--limit= -c|--change= -T|--template= -p|--patch -G|--graph
            --stat;
        edits ./: revert update up checkout merge rebase graft backout import shelve unshelve purge remove
            rm mv;
        edits: add addremove commit ci branch tag bookmark forget init;
        installs ./: pull;
        sends: push",
    )
    .examples(&["hg log -l 3 => reads", "hg revert --all => changes ., may write ."]),
    tool(
        "svn",
        "-q|--quiet -v|--verbose --non-interactive;
        fetches: status st log diff di info list ls cat blame proplist propget -r|--revision= -l|--limit=
            -c|--change= -R|--recursive --xml --summarize;
        installs ./: update up switch merge;
        edits ./: revert patch delete del rm move mv copy cp cleanup;
        edits: add propset resolve;
        sends: commit ci import",
    )
    .examples(&["svn status => network", "svn commit => network, alters"]),
    // Unless it is told not to, even `jj log` records the working copy first.
    tool(
        "jj",
        "-R|--repository=@ --no-pager --color= --ignore-working-copy~;
        edits: log diff show status st -r|--revisions= -n|--limit= -T|--template= -s|--summary --stat --git;
        installs: git/fetch; sends: git/push",
    )
    .also(|run, args| {
        const REWRITING: &str = "restore new edit abandon rebase squash split undo revert absorb next prev";
        if args.operands.first().is_some_and(|verb| super::is_among(REWRITING, verb)) {
            run.write_below(&".".into());
        }
    })
    .examples(&["jj --ignore-working-copy log => reads", "jj restore => changes ., may write ., unknown"]),
];
