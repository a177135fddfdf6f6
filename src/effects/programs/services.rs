//! Programs that look at, or change, the machine's services, settings and network.

use super::roles::{changes_elsewhere, only_reads, unknown};
use super::{Program, guarded, is_among, raw, tool};
use crate::call::Hole;

pub const ROWS: &[Program] = &[
    guarded(
        "journalctl",
        "-u|--unit= --user-unit= -t|--identifier= -n|--lines? -S|--since= -U|--until= -p|--priority=
        -o|--output= -g|--grep= -b|--boot? -e -f|--follow -k|--dmesg -r|--reverse -x|--catalog -q|--quiet
        -a|--all -l|--full -m --no-pager --no-hostname --system --output-fields= --user --list-boots
        --disk-usage --utc --vacuum-size|--vacuum-time|--vacuum-files=*^ --rotate|--flush*^",
        only_reads,
    )
    .examples(&["journalctl -u a -n 9 => reads", "journalctl --vacuum-time=1d => alters"]),
    tool(
        "systemctl loginctl timedatectl hostnamectl localectl resolvectl networkctl",
        "--help --user --system --no-pager --no-legend --plain -q|--quiet -l|--full -a|--all -t|--type=
        --state= --failed;
        reads: $ status show show-* cat is-* list list-* get-default -n|--lines= -p|--property= --value;
        alters: *",
    )
    .examples(&["systemctl --user status a => reads", "systemctl restart a => alters"]),
    tool("service", "--status-all; reads: $ */status; alters: *")
        .examples(&["service a status => reads", "service a stop => alters"]),
    tool("pm2 supervisorctl", "; reads: status list ls jlist show describe; alters: delete save flush")
        .examples(&["supervisorctl status => reads"]),
    guarded(
        "update-alternatives",
        "--list|--display|--query= --get-selections --set|--install|--remove|--auto|--config*^",
        only_reads,
    )
    .examples(&["update-alternatives --list a => reads"]),
    raw("ip", |run, args| {
        const OPTIONS: &str = "-4 -6 -br -brief -c -color -d -details -j -json -o -oneline -p -pretty -s
            -stats -V";
        let words = &args.all[args.all.iter().take_while(|word| is_among(OPTIONS, word)).count()..];
        match words {
            [first, ..] if first.starts_with('-') || first.literal().is_none() || first.is_plural() => {
                unknown(run, args)
            }
            [] | [_] => {}
            [_, verb, ..] if is_among("show list ls sh get", verb) => {}
            [_, verb, ..] if "exec".starts_with(verb.as_str()) => unknown(run, args),
            _ => changes_elsewhere(run, args),
        }
    })
    .examples(&["ip -br addr => reads", "ip route get 1.1.1.1 => reads", "ip link set a up => alters"]),
    guarded("ifconfig arp route", "-a -n -v -s*^ -d*^", |run, args| {
        let looks = args.operands.first().is_some_and(|verb| verb.as_str() == "get");
        if !looks && super::roles::may_exceed(args, usize::from(run.program() != "route")) {
            changes_elsewhere(run, args)
        }
    })
    .examples(&["ifconfig en0 => reads", "ifconfig en0 down => alters"]),
    guarded(
        "iptables ip6tables",
        "-L|--list -S|--list-rules -n -v -t= --line-numbers -A|-D|-I|-F|-X|-P|-N|-Z*^",
        only_reads,
    )
    .examples(&["iptables -nL => reads", "iptables -F => alters"]),
    tool("ufw nft", "; reads: status list version; alters: *")
        .also(hides_command)
        .examples(&["ufw status => reads"]),
    tool(
        "tmux",
        "-L= -S= -V;
        reads: ls list-sessions list-windows list-panes list-clients list-buffers list-keys has-session
            show-options show-environment show-buffer capture-pane display-message -a -s -g -v -p -e -J -N
            -q -t= -E= -F= -f= -b=;
        converses: attach attach-session a new new-session",
    )
    .also(|run, args| {
        hides_command(run, args);
        if args.operands.is_empty() && !args.has("-V") && !super::asks_about_program(args.all) {
            super::roles::converses(run, args);
        }
    })
    .examples(&[
        "tmux capture-pane -p -S -50 -t a => reads",
        "tmux ls \\; kill-server => unknown",
        "tmux => unknown, waits",
    ]),
    guarded("crontab", "-l -u=", |run, args| {
        if !args.has("-l") || args.unknown.is_some() {
            changes_elsewhere(run, args)
        }
    })
    .examples(&["crontab -l => reads", "crontab -r => alters, unknown"]),
];

/// A `;` starts another command, and `#(…)` in a format of tmux's runs one.
fn hides_command(run: &mut super::Run, args: &super::Args) {
    if args.all.iter().any(|word| word.contains([';', '\n']) || word.contains("#(") || word.has(Hole::Any)) {
        unknown(run, args)
    }
}
