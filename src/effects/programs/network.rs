//! Programs that reach other machines: downloaders, remote shells, and the clients of code hosts.

use super::roles::{acts_remotely, changes_remotely, fetches, only_reads};
use super::{Args, Program, Run, guarded, plain, raw, tool};
use crate::call::{Doubt, Effect, Hole, Text, path};
use crate::effects::run::spaced;

pub const ROWS: &[Program] = &[
    raw("gh glab", |run, args| match args.all.split_first() {
        Some((verb, words)) if verb.as_str() == "api" => API.follow(run, words),
        _ => CODE_HOST.follow(run, args.all),
    })
    .examples(&[
        "gh pr view 3 --json title => network",
        "gh -R a/b issue list => network",
        "gh pr merge 3 => network, alters",
        "gh pr merge --help => reads",
        "gh pr checkout 3 => network, changes ., may write .",
        "gh api repos/a/b => network",
        "gh api repos/a/b -f c=d => network, alters",
    ]),
    guarded(
        "curl",
        "-s|--silent -S|--show-error -L|--location -f|--fail -I|--head -i|--include -v|--verbose
        -k|--insecure -H|--header= -A|--user-agent= -u|--user= -m|--max-time= --connect-timeout= --retry=
        --retry-delay= --retry-max-time= --retry-connrefused --retry-all-errors --max-redirs=
        -w|--write-out= -X|--request= -G|--get -g|--globoff -N|--no-buffer -4 -6 -q -V -#|--progress-bar
        -r|--range= -e|--referer= -b|--cookie= --compressed --http1.0 --http1.1 --http2 --url= --url-query=
        --fail-with-body --no-progress-meter --proto= --tlsv1.2 --tlsv1.3 --resolve= --cacert= -E|--cert=
        --key= -x|--proxy= --noproxy= --oauth2-bearer= --path-as-is --limit-rate= --max-filesize=
        --create-dirs -o|--output=>> -D|--dump-header=>> -c|--cookie-jar=>>
        --trace|--trace-ascii|--stderr|--libcurl|--etag-save=>> --hsts|--alt-svc=> --output-dir=@
        -O|--remote-name|--remote-name-all -J|--remote-header-name -K|--config=!
        -d|--data|--data-raw|--data-binary|--data-ascii|--data-urlencode|--json=
        -F|--form|--form-string|-T|--upload-file|-Q|--quote=",
        curl,
    )
    .examples(&[
        "curl -sG -d a=b -o - host => network",
        "curl -X DELETE host => network, alters",
        "curl -d a host => network, alters",
        "curl -O host/a/b?c => network, writes b",
    ]),
    guarded(
        "wget",
        "-q|--quiet -S|--server-response -T|--timeout= -t|--tries= --header= -U|--user-agent= --spider
        --no-check-certificate -c|--continue -O|--output-document=>> -o|--output-file|-a|--append-output=>>
        -P|--directory-prefix= --method|--post-data|--post-file|--body-data|--body-file=*^",
        wget,
    )
    .examples(&["wget -qO- host => network", "wget -P a host/b => network, changes a, writes a/b"]),
    plain("http https xh xhs", "-o|--output=> -d|--download* -a|--auth= --raw=*^", |run, args| {
        let method = args.operands.first().filter(|word| {
            word.chars().all(|letter| letter.is_ascii_alphabetic()) && args.operands.len() > 1
        });
        let has_data = args
            .operands
            .iter()
            .skip(1)
            .any(|item| item.contains('=') && !item.contains("==") && !item.contains('?'));
        if method.map_or(has_data, |method| !is_reading_method(method)) {
            changes_remotely(run, args)
        } else {
            acts_remotely(run, args)
        }
    })
    .examples(&["http host => network, unknown", "http DELETE host => network, alters"]),
    plain("ping ping6 dig nslookup host whois traceroute tracepath", "", fetches)
        .examples(&["dig a => network"]),
    guarded(
        "ssh",
        "-G -V -Q= -p= -l= -i= -4 -6 -q -v -T -t -n -N -f -A -J=! -o=! -F=! -L= -R= -D= -E=>",
        |run, args| {
            if !args.has_any(&["-G", "-V", "-Q"]) || args.rest.len() > 1 {
                acts_remotely(run, args);
                if let [_, command @ ..] = args.rest {
                    run.start_remotely(&["sh".into(), "-c".into(), spaced(command)]);
                }
                if args.rest.len() < 2 && !args.has_any(&["-N", "-n"]) || args.has("-t") {
                    run.obey_input();
                }
            }
        },
    )
    .leading()
    .examples(&[
        "ssh -G -- host => reads",
        "ssh host ls => network, unknown",
        "ssh host 'rm a' => network, unknown, alters",
        "ssh host => network, unknown, waits",
    ]),
    plain("sftp ftp lftp telnet mosh nc ncat socat", "-z", |run, args| {
        acts_remotely(run, args);
        if !args.has("-z") {
            run.obey_input();
        }
    })
    .examples(&["telnet host => network, unknown, waits"]),
    guarded("ssh-add", "-l|-L -E=", |run, args| {
        if !args.has("-l") {
            run.effect(Effect::Change(None))
        }
    })
    .examples(&["ssh-add -l => reads", "ssh-add => alters"]),
    guarded("ssh-keygen", "-l|-y -F= -f= -E= -v -q -t= -b= -C= -N=", |run, args| match args.value(&["-f"]) {
        _ if args.has_any(&["-l", "-F"]) && args.unknown.is_none() => only_reads(run, args),
        Some(file) => [file, &file.and(".pub")].into_iter().for_each(|file| run.write(file)),
        None => run.effect(Effect::Change(None)),
    })
    .examples(&["ssh-keygen -lf a => reads", "ssh-keygen -f a => writes a, writes a.pub"]),
    tool(
        "openssl",
        "--out|--keyout=>>;
        reads: version list x509 crl verify asn1parse dgst md5 sha1 sha256 sha512 base64 rand --in=
            --inform= --noout --text --subject --issuer --dates --enddate --startdate --serial
            --fingerprint --pubkey --modulus --ext= --checkend= --CAfile= --untrusted= --sha1 --sha256
            --sha512 --md5 --hex --base64 --binary --hmac= --a --A --d --r;
        fetches: s_client --connect= --servername= --showcerts --brief --quiet --CAfile= --tls1_2 --tls1_3",
    )
    .with_one_dash()
    .examples(&["openssl x509 -in a -noout -text => reads", "openssl genrsa -out a => writes a, unknown"]),
];

const CODE_HOST: Program = tool(
    "",
    "--help -R|--repo= --web!;
    reads: version help completion config/get config/list alias/list extension/list;
    fetches: status auth/token search repo/*/list,view project/*-list release/verify ruleset/check
        pr,mr,issue,run,ci,repo,release,workflow,gist,auth/view,list,ls,diff,checks,status,watch,trace
        label,cache,ruleset,secret,variable,project,org,ssh-key,gpg-key/view,list,ls
        -q|--jq= -t|--template= --json= -S|--search=;
    installs ./: */checkout */co co */download repo/sync -D|--dir=@ -O|--output=>>;
    creates: */clone;
    sends: pr/* mr/* issue/* run/* ci/* repo/* release/* workflow/* gist/* label/* cache/* secret/*
        variable/* project/* auth/* config/* alias/* extension/* ssh-key/* gpg-key/* codespace/*;
    remote: *",
)
.unguarded()
.also(|run, args| {
    if args.operands.get(1).is_some_and(|verb| verb.as_str() == "clone") {
        run.effect(Effect::Network);
    }
});

const API: Program = guarded(
    "",
    "-q|--jq= -H|--header= -t|--template= -p|--preview= -X|--method= -f|-F|--field|--raw-field=
    --input= --paginate --slurp -i|--include --silent --verbose --hostname= --cache=",
    api,
);

fn is_reading_method(method: &Text) -> bool {
    ["GET", "HEAD", "OPTIONS"].iter().any(|reading| method.eq_ignore_ascii_case(reading))
}

/// The name under which a download is saved.
fn saved_name(url: &Text) -> Text {
    Text::marked(path::base_name(url.split(['?', '#']).next().unwrap_or("")))
}

fn curl(run: &mut Run, args: &Args) {
    run.effect(Effect::Network);
    if !args.values(&["-X"]).all(is_reading_method) || args.has("-F") || (args.has("-d") && !args.has("-G")) {
        run.effect(Effect::Change(None));
    }
    if args.has("-J") {
        run.write(&Hole::Names.into());
    } else if args.has("-O") {
        args.operands
            .iter()
            .copied()
            .chain(args.values(&["--url"]))
            .for_each(|url| run.write(&saved_name(url)));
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
        run.within(args.value(&["-P"]), |run| {
            run.change_here();
            args.operands.iter().for_each(|url| run.write(&saved_name(url)));
        });
    }
}

/// Fields turn the request into a POST, which GraphQL also uses to read.
fn api(run: &mut Run, args: &Args) {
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
