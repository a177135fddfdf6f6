//! Database clients, and a reader for the statements that they are given.

use super::roles::changes_remotely;
use super::{Args, Program, Run, guarded, is_among, plain, tool};
use crate::call::{Doubt, Effect, Premise, Text};

pub const ROWS: &[Program] = &[
    guarded(
        "psql",
        "-c|--command= -d|--dbname= -h|--host= -p|--port= -U|--username= -w|--no-password -X|--no-psqlrc
        -A|--no-align -t|--tuples-only -x|--expanded -q|--quiet -F|--field-separator= -P|--pset= --csv
        -H|--html -e -E -1 -l|--list -V -v|--set|--variable=! -f|--file=! -o|--output=> -L|--log-file=>",
        |run, args| query_server(run, args, args.has_any(&["-l", "-f", "-V"])),
    )
    .examples(&[
        "psql -c 'select count(*) from a' => network",
        "psql -c '\\dt' => network",
        "psql -c 'select f()' => network, unknown",
        "psql <<< 'drop table a' => network, alters",
        "psql => network, unknown, waits",
    ]),
    guarded(
        "mysql mariadb",
        "-c|--comments -e|--execute= -D|--database= -h|--host= -P|--port= -u|--user= -p|--password?
        -S|--socket= -B|--batch -N|--skip-column-names -s|--silent -t|--table -E|--vertical -r|--raw
        --tee=>",
        |run, args| query_server(run, args, false),
    )
    .examples(&["mysql -e 'show tables' => network", "mysql -e 'delete from a' => network, alters"]),
    plain("sqlite3 duckdb", "", query_file)
        .examples(&["sqlite3 -header a.db .tables => reads", "sqlite3 a.db 'drop table b' => writes a.db"]),
    tool(
        "redis-cli valkey-cli",
        "-h= -p= -a= -n= -u= --user= --tls --raw --no-raw --json --no-auth-warning --scan --pattern=
        --rdb=>;
        fetches: ping info dbsize keys scan get mget type ttl pttl exists strlen hget hmget hgetall hkeys
            hvals hlen hscan llen lrange lindex scard smembers sismember zcard zrange zrevrange zscore xlen
            xrange xinfo time role config/get client/list memory/usage memory/stats slowlog/get
            cluster/info cluster/nodes;
        converses: $;
        remote: eval evalsha monitor subscribe psubscribe;
        sends: *",
    )
    .examples(&[
        "redis-cli -n 1 GET a => network",
        "redis-cli flushall => network, alters",
        "redis-cli => unknown, waits",
    ]),
    plain("mongosh mongo", "--eval= -f|--file=", |run, args| {
        const CHANGES: [&str; 8] =
            [".drop", ".delete", ".insert", ".update", ".remove", ".replace", ".create", ".findOneAnd"];
        run.effect(Effect::Network);
        run.doubt(Doubt::Program);
        let scripts = statements(run, args.values(&["--eval"]).cloned().collect(), args.has("-f"));
        if scripts.iter().any(|script| CHANGES.iter().any(|call| script.contains(call))) {
            run.effect(Effect::Change(None));
        }
    })
    .examples(&["mongosh --eval 'db.a.drop()' => network, alters, unknown"]),
    guarded(
        "pg_dump pg_isready",
        "-d|--dbname= -h|--host= -p|--port= -U|--username= -s|--schema-only -a|--data-only -t|--table=
        -n|--schema= -O|--no-owner -x|--no-privileges -q -w -f|--file=>",
        super::roles::fetches,
    )
    .examples(&["pg_dump -s a => network"]),
    plain("createdb dropdb createuser dropuser pg_restore mongorestore", "", changes_remotely)
        .examples(&["dropdb a => network, alters"]),
    tool(
        "prisma drizzle-kit alembic dbmate goose flyway sqlx diesel",
        ";
        unknown: migrate/status migrate/diff migrate/info migration/list;
        sends: migrate db/push db/seed db/execute push drop upgrade downgrade up down reset rollback redo
            clean stamp database/* migration/run migration/revert migration/redo",
    )
    .examples(&["prisma migrate reset => network, alters"]),
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Statement {
    Reads,
    Unknown,
    Changes,
}

/// The statements that were given, or else those on standard input.
fn statements(run: &mut Run, given: Vec<Text>, has_other_work: bool) -> Vec<Text> {
    if !given.is_empty() || has_other_work {
        return given;
    }
    run.obey_input();
    vec![run.input().text]
}

fn worst(run: &mut Run, scripts: &[Text]) -> Statement {
    const LONGEST_SCRIPT: usize = 32_000;
    let mut worst = Statement::Reads;
    for script in scripts {
        let start = &script[..script.floor_char_boundary(LONGEST_SCRIPT)];
        let least = if start.len() < script.len() { Statement::Unknown } else { Statement::Reads };
        if run.walker.spend(start.len()) {
            worst = worst.max(least).max(read(&Text::marked(start)));
        }
    }
    worst
}

fn query_server(run: &mut Run, args: &Args, has_other_work: bool) {
    run.effect(Effect::Network);
    let given = args.values(if run.program() == "psql" { &["-c"] } else { &["-e"] }).cloned().collect();
    let scripts = statements(run, given, has_other_work);
    match worst(run, &scripts) {
        Statement::Reads => {}
        Statement::Unknown => run.doubt(Doubt::Script),
        Statement::Changes => run.effect(Effect::Change(None)),
    }
}

/// Their options have one dash and many letters.
fn query_file(run: &mut Run, args: &Args) {
    const FORMATS: &str =
        "readonly header noheader column csv json line list box table markdown tabs batch bail c version";
    let (options, operands): (Vec<&Text>, Vec<&Text>) =
        args.all.iter().partition(|word| word.starts_with('-'));
    if let Some(option) = options.iter().find(|option| !is_among(FORMATS, option.trim_start_matches('-'))) {
        run.doubt(Doubt::Option(option.to_string()));
        run.change_here();
    }
    super::guard_words(run, operands.iter().copied());
    let has_version = options.iter().any(|option| option.ends_with("version"));
    let scripts = statements(run, operands.iter().skip(1).map(|word| (*word).clone()).collect(), has_version);
    let file = operands.first().filter(|file| file.as_str() != ":memory:");
    match (worst(run, &scripts), file) {
        (Statement::Changes, Some(file)) => run.write(file),
        (Statement::Reads, _) if !file.is_some_and(|file| file.is_plural()) => {}
        _ => run.doubt(Doubt::Script),
    }
    file.into_iter().for_each(|file| run.presume(Premise::Exists, file));
}

/// A statement only reads if it starts as a query does and calls only the functions listed here.
fn read(script: &Text) -> Statement {
    const QUERIES: &str = "select with show explain describe desc table values";
    const COMMANDS: &str = ".tables .schema .indexes .indices .databases .dump .headers .mode .fullschema";
    const CHANGES: &str =
        "insert update delete drop create alter truncate grant revoke merge vacuum reindex upsert";
    const OPENERS: &str = "in on as and or not from join where exists any all over using values select
        filter by when then else union count sum avg min max coalesce nullif lower upper length substr
        substring trim round abs cast now date date_trunc extract to_char strftime version concat
        string_agg array_agg group_concat typeof json_extract row_number rank distinct table_info
        index_list foreign_key_list pg_size_pretty pg_total_relation_size pg_database_size current_database
        left right explain";
    let lower = script.to_ascii_lowercase();
    // Every other stretch is inside a string.
    let code: String = lower.split('\'').step_by(2).collect::<Vec<_>>().join(" ");
    let is_name = |next: char| next.is_alphanumeric() || next == '_';
    let words = || code.split(|next| !is_name(next));
    if words().any(|word| is_among(CHANGES, word)) && !code.trim_start().starts_with("show") {
        return Statement::Changes;
    }
    let reads = |statement: &str| match statement.split_ascii_whitespace().collect::<Vec<_>>()[..] {
        [] => true,
        [command] | [command, _] if command.starts_with(['\\', '.']) => {
            let lists = command
                .strip_prefix("\\d")
                .is_some_and(|kinds| kinds.chars().all(|kind| kind.is_ascii_alphabetic() || kind == '+'));
            (lists || is_among("\\l \\l+ \\conninfo \\x", command) || is_among(COMMANDS, command))
                && !statement.trim()[1..].contains(['\\', '`', '\n'])
        }
        ["pragma", asked] => ["table_info", "index_list", "foreign_key_list", "table_list"]
            .iter()
            .any(|start| asked.starts_with(start)),
        [first, ..] => is_among(QUERIES, first) && !statement.contains('\\') && !statement.contains("\n."),
    };
    let mut calls = code.match_indices('(').map(|(at, _)| {
        code[..at].trim_end().rsplit(|next| !is_name(next) && next != '"').next().unwrap_or("")
    });
    // In a comment or a quoted name, an apostrophe starts no string.
    let hides_quote = ["--", "/*", "#", "$", "`", "["].iter().any(|sign| code.contains(sign))
        || lower.contains("\\'")
        || (code.contains('"') && lower.contains('\''));
    let is_plain = script.is_known_but_for_numbers() && !hides_quote && !words().any(|word| word == "into");
    if is_plain && code.split(';').all(reads) && calls.all(|name| name.is_empty() || is_among(OPENERS, name))
    {
        Statement::Reads
    } else {
        Statement::Unknown
    }
}
