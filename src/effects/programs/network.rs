//! Programs that reach other machines.

use super::{
    Args, Program, Run, acts_remotely, changes_remotely, fetches, fetches_and_changes, guarded, only_reads,
    plain, raw, subcommand, try_subcommand,
};
use crate::call::{Doubt, Effect, Text};

pub const ROWS: &[Program] = &[
    raw(&["gh"], |run, args| {
        if !try_subcommand(run, args.all, GH) && !args.all.is_empty() {
            acts_remotely(run, args)
        }
    }),
    guarded(
        &["curl"],
        "-s|--silent -S|--show-error -L|--location -f|--fail -I|--head -i|--include -v|--verbose
        -k|--insecure -H|--header= -A|--user-agent= -u|--user= -m|--max-time= --connect-timeout=
        --retry= --retry-delay= --max-redirs= -w|--write-out= -X|--request= -G|--get -g -N -4 -6
        -r|--range= -e|--referer= -b|--cookie= --compressed --http1.1 --http2 --url= --fail-with-body
        --no-progress-meter -o|--output=> -D|--dump-header=> -c|--cookie-jar=> -O|--remote-name*
        -d|--data|--data-raw|--data-binary|--data-urlencode|--json=! -F|--form=! -T|--upload-file=!",
        curl,
    ),
    guarded(
        &["wget"],
        "-q|--quiet -S -T|--timeout= -t|--tries= --header= --spider -O|--output-document=>
        -P|--directory-prefix=",
        wget,
    ),
    plain(&["ping", "dig", "nslookup", "host", "whois", "traceroute"], "", fetches),
    plain(
        &[
            "ssh", "sftp", "ftp", "telnet", "nc", "ncat", "socat", "http", "aws", "gcloud", "az", "glab",
            "helm",
        ],
        "",
        acts_remotely,
    ),
    raw(&["docker", "podman"], |run, args| subcommand(run, args.all, DOCKER)),
    guarded(&["kubectl"], "-n|--namespace= --context=", |run, args| {
        if !try_subcommand(run, args.rest, KUBECTL) {
            acts_remotely(run, args)
        }
    })
    .leading(),
];

const GH: &[Program] = &[
    raw(
        &[
            "pr", "issue", "run", "repo", "release", "workflow", "gist", "label", "cache", "ruleset",
            "secret", "variable", "project", "auth",
        ],
        |run, args| {
            if !try_subcommand(run, args.all, GH_VERBS) && !args.all.is_empty() {
                changes_remotely(run, args)
            }
        },
    ),
    guarded(
        &["api"],
        "-q|--jq= -H|--header= -t|--template= -p|--preview= -X|--method= -f|-F|--field|--raw-field=
        --input= --paginate --slurp -i|--include --silent --verbose --hostname=",
        gh_api,
    ),
    plain(&["search", "status"], "-w|--web!", fetches),
    plain(&["version", "help"], "", only_reads),
];

const GH_VERBS: &[Program] = &[
    plain(
        &["view", "list", "ls", "diff", "checks", "status", "watch"],
        "--web! -q|--jq= -t|--template= --json= -R|--repo= -S|--search=",
        fetches,
    ),
    plain(&["checkout", "co", "clone", "download"], "", fetches_and_changes),
];

const DOCKER: &[Program] = &[
    plain(
        &["ps", "images", "inspect", "logs", "version", "info", "top", "port", "history", "diff"],
        "",
        only_reads,
    ),
    raw(&["container", "image", "volume", "network", "compose", "context"], |run, args| {
        subcommand(run, args.all, DOCKER_VERBS)
    }),
    plain(&["pull", "push", "login"], "", changes_remotely),
    plain(&["rm", "rmi"], "", super::changes_elsewhere),
];

const DOCKER_VERBS: &[Program] =
    &[plain(&["ls", "list", "ps", "inspect", "logs", "version"], "", only_reads)];

const KUBECTL: &[Program] = &[
    guarded(
        &["get", "describe", "logs", "top", "explain", "version", "api-resources"],
        "-n|--namespace= --context= -o|--output= -l|--selector= -A|--all-namespaces -c|--container= -f
        -p|--previous --tail= --since= --sort-by= --field-selector= --show-labels --no-headers --client",
        fetches,
    ),
    plain(&["apply", "create", "delete", "edit", "patch", "scale", "rollout", "label"], "", changes_remotely),
];

fn is_reading_method(method: &Text) -> bool {
    ["GET", "HEAD"].iter().any(|reading| method.eq_ignore_ascii_case(reading))
}

fn curl(run: &mut Run, args: &Args) {
    run.effect(Effect::Network);
    if !args.values(&["-X"]).all(is_reading_method) {
        run.doubt(Doubt::Option("-X".into()));
    }
    // `%output{file}` sends the rest of the format to a file; `@file` reads the format from one.
    if args.values(&["-w"]).any(|format| {
        format.literal().is_none_or(|format| format.contains("%output") || format.starts_with('@'))
    }) {
        run.doubt(Doubt::Option("-w".into()));
    }
}

fn wget(run: &mut Run, args: &Args) {
    run.effect(Effect::Network);
    if !args.has_any(&["-O", "--spider"]) {
        args.values(&["-P"]).for_each(|folder| run.move_to(folder));
        run.change_here();
    }
}

/// Fields turn the request into a POST, which GraphQL also uses to read.
fn gh_api(run: &mut Run, args: &Args) {
    let is_query = |field: &Text| match field.strip_prefix("query=") {
        Some(query) => field.literal().is_some() && !query.starts_with('@') && !query.contains("mutation"),
        None => field.split_once('=').is_some_and(|(name, _)| name.is_ascii()),
    };
    let is_graphql = args.operands.first().is_some_and(|path| path.as_str() == "graphql");
    let reads = match args.value(&["-X"]) {
        _ if args.has("--input") => false,
        _ if is_graphql => args.values(&["-f"]).all(is_query),
        Some(method) => is_reading_method(method),
        None => !args.has("-f"),
    };
    if reads { fetches(run, args) } else { changes_remotely(run, args) }
}
