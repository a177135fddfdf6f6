//! Trackers and session managers that agents use beside their work.

use super::{Program, changes_here, guarded, only_reads, plain, raw, subcommand, try_subcommand, unknown};

pub const ROWS: &[Program] = &[
    guarded(&["bd"], "--readonly --json --db= -q|--quiet", |run, args| subcommand(run, args.rest, BEADS))
        .leading(),
    raw(&["workmux"], |run, args| subcommand(run, args.all, WORKMUX)),
    raw(&["entire"], |run, args| subcommand(run, args.all, ENTIRE)),
    // With no arguments these start an agent.
    raw(&["claude", "codex", "gemini", "copilot"], unknown),
];

const BEADS_LISTING: &str = "--json --all --long --short --flat --tree --pretty --readonly --no-pager
    --children --refs --reverse --by-status --by-type --by-priority -s|--status= -l|--label= -t|--type=
    -p|--priority= -a|--assignee= -n|--limit= --parent= --sort= --id= --title= --days= --direction=
    --help";

const BEADS: &[Program] = &[
    guarded(
        &[
            "show", "list", "ready", "blocked", "search", "stats", "status", "statuses", "count", "stale",
            "children", "where", "version",
        ],
        BEADS_LISTING,
        only_reads,
    ),
    raw(&["dep"], |run, args| {
        if !try_subcommand(run, args.all, BEADS_DEPENDENCIES) {
            changes_here(run, args);
        }
    }),
    guarded(&["comments"], "--json --readonly", |run, args| {
        if super::may_exceed(args, 1) {
            changes_here(run, args);
        }
    }),
    plain(
        &["create", "update", "close", "reopen", "delete", "note", "link", "sync", "init"],
        "",
        changes_here,
    ),
];

const BEADS_DEPENDENCIES: &[Program] = &[guarded(&["list", "tree", "cycles"], BEADS_LISTING, only_reads)];

const WORKMUX: &[Program] = &[
    guarded(
        &["capture", "status", "wait", "list", "ls", "path", "docs"],
        "--json --git --any -n|--lines= --status= --timeout=",
        only_reads,
    ),
    plain(&["add", "remove", "rm", "merge", "init", "setup"], "", changes_here),
];

const ENTIRE: &[Program] = &[
    guarded(&["status", "version"], "--json --detailed", only_reads),
    raw(&["checkpoint", "session"], |run, args| subcommand(run, args.all, ENTIRE_LISTING)),
];

const ENTIRE_LISTING: &[Program] = &[guarded(&["list"], "--json --no-pager", only_reads)];
