//! Trackers and session managers that agents use beside their work, and the agents themselves.

use super::{Program, tool};

pub const ROWS: &[Program] = &[
    tool(
        "bd",
        "--help --readonly --json --db= -q|--quiet;
        reads: $ show list ready blocked search stats status statuses count stale children where version
            prime context dep/list dep/tree dep/cycles comments/*$ label/list worktree/info worktree/list
            dolt/status dolt/remote$ dolt/remote/list --all --long --short --flat --tree --pretty
            --no-pager --children --refs --reverse --by-status --by-type --by-priority -s|--status=
            -l|--label= -t|--type= -p|--priority= -a|--assignee= -n|--limit= --parent= --sort= --id=
            --title= --days= --direction= -v;
        edits: prune purge --dry-run~ --pattern= --older-than=;
        edits: create update close reopen delete note link unlink sync init set-state dep/* comments/*
            dolt/commit;
        installs: dolt/pull;
        sends: dolt/push;
        helps: *",
    )
    .examples(&["bd --json show a => reads", "bd dep add a b => changes .", "bd unlink --help => reads"]),
    tool(
        "workmux",
        "--help;
        reads: $ capture status wait list ls path docs --json --git --any -n|--lines= --status= --timeout=;
        edits: add remove rm merge init setup;
        helps: *",
    )
    .examples(&["workmux status => reads", "workmux add a => changes ."]),
    tool(
        "entire",
        "--help;
        reads: $ status version checkpoint/list session/list session/current session/info --json --detailed
            --no-pager;
        helps: *",
    )
    .examples(&["entire session list => reads", "entire enable => unknown"]),
    tool(
        "agent-browser",
        "--session= --json;
        reads: $ skills/get skills/list --full;
        fetches: get is snapshot -i -c -d= -s=",
    )
    .examples(&["agent-browser get url => network", "agent-browser click a => unknown"]),
    // Any other word is a prompt.
    tool("claude codex gemini copilot", "--help; converses: $; helps: exec mcp plugin login config review")
        .examples(&["codex exec --help => reads", "claude => unknown, waits", "claude -p a => unknown"]),
];
