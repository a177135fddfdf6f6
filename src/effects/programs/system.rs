//! Programs that look at, or change, the machine and its processes.

use super::{
    Args, Program, Run, changes_elsewhere, guarded, line_of, only_reads, plain, prints_names,
    prints_some_path, subcommand, unknown,
};
use crate::call::{Effect, Hole, Text, path};

pub const ROWS: &[Program] = &[
    plain(
        &[
            "type", "whereis", "stat", "du", "df", "uname", "arch", "id", "groups", "printenv", "ps",
            "pstree", "lsof", "uptime", "free", "vmstat", "who", "w", "tty", "locale", "getconf", "getent",
            "lscpu", "lsblk", "lsb_release", "sw_vers", "cal", "netstat", "nm", "size", "readelf", "otool",
            "c++filt", "dirs", "jobs", "times", "help", "mdfind", "mdls", "locate", "apropos", "whatis",
            "tokei", "eza", "exa", "lsattr", "getfacl", "namei", "findmnt", "dpkg-query", "uuidgen",
        ],
        "",
        only_reads,
    ),
    plain(&["which", "whoami", "realpath", "readlink"], "", names_path),
    plain(&["dirname", "basename"], "-s|--suffix=", path_part),
    plain(&["nproc", "pidof"], "", |run, _| run.print(line_of(Hole::Number))),
    plain(&["pgrep"], "-f -x -n -o -u=", |run, args| {
        if args.unknown.is_none() {
            prints_names(run, args)
        }
    }),
    plain(&["seq"], "", seq),
    guarded(
        &["file"],
        "-b|--brief -i|-I|--mime --mime-type --mime-encoding -L|--dereference -h -k -s -z -N -f=
        -C|--compile*",
        only_reads,
    ),
    guarded(
        &["date", "gdate"],
        "-u|--utc -d|--date= -r|--reference= -R|--rfc-email -I|--iso-8601? --rfc-3339= -v= -j -f=
        -s|--set=*",
        date,
    ),
    guarded(&["hostname"], "-s|--short -f|--fqdn -d -i -I", |run, args| {
        if args.operands.is_empty() { prints_names(run, args) } else { changes_elsewhere(run, args) }
    }),
    guarded(&["man"], "-k -f -w -a -s=", only_reads),
    guarded(
        &["objdump"],
        "-d -D -h -t -T -x -p -r -R -s -S -f -l -C -w -j= -M= --disassemble? --no-show-raw-insn
        --demangle",
        only_reads,
    ),
    guarded(&["ss"], "-l -t -u -n -p -a -x -s -e -H -4 -6", only_reads),
    guarded(&["top"], "-b -n= -l= -o= -p= -d=", only_reads),
    guarded(&["sysctl"], "-n -a", |run, args| {
        if args.operands.iter().any(|name| name.literal().is_none_or(|name| name.contains('='))) {
            changes_elsewhere(run, args)
        }
    }),
    guarded(
        &["journalctl"],
        "-u|--unit= -n|--lines= -S|--since= -U|--until= -p= -o= -g= -b -e -f -k -r -x --no-pager --user",
        only_reads,
    ),
    guarded(&["systemctl"], "--user --no-pager", |run, args| subcommand(run, args.rest, SYSTEMCTL)).leading(),
    guarded(&["tmux"], "-L= -S= -V", tmux).leading(),
    guarded(&["crontab"], "-l", |run, args| {
        if !args.has("-l") || args.unknown.is_some() {
            changes_elsewhere(run, args)
        }
    }),
    plain(&["reboot", "shutdown", "umount", "mkfs", "useradd", "userdel", "passwd"], "", changes_elsewhere),
    // Ending a process that a test started is part of running it.
    plain(&["kill", "pkill", "killall"], "", unknown),
];

const SYSTEMCTL: &[Program] = &[
    guarded(
        &["status", "show", "cat", "is-active", "is-enabled", "is-failed", "list-units", "list-timers"],
        "--user --no-pager -l -a --all -n= -p= --type= --state=",
        only_reads,
    ),
    plain(
        &["start", "stop", "restart", "reload", "enable", "disable", "mask", "daemon-reload"],
        "",
        changes_elsewhere,
    ),
];

const TMUX: &[Program] = &[
    guarded(
        &["ls", "list-sessions", "list-windows", "list-panes", "list-clients", "has-session"],
        "-a -s -t= -F= -f=",
        only_reads,
    ),
    guarded(&["capture-pane", "display-message"], "-p -e -J -N -q -t= -S= -E= -F=", only_reads),
];

fn tmux(run: &mut Run, args: &Args) {
    // A word that ends in `;` starts another command, and `#(…)` in a format runs one.
    let hides_command =
        args.rest.iter().any(|word| word.ends_with(';') || word.contains("#(") || word.has(Hole::Any));
    if hides_command || (args.rest.is_empty() && !args.has("-V")) {
        unknown(run, args)
    } else {
        subcommand(run, args.rest, TMUX)
    }
}

fn names_path(run: &mut Run, args: &Args) {
    match args.all {
        [only] if run.program() == "realpath" && only.literal().is_some() && !only.starts_with('-') => {
            let path = run.target(only).likely();
            run.print(Text::marked(format!("{}\n", &*path.unsure())));
        }
        _ if run.program() == "which" => prints_some_path(run),
        _ => prints_names(run, args),
    }
}

fn path_part(run: &mut Run, args: &Args) {
    let [whole] = args.all else { return };
    let (folder, name) =
        whole.trim_end_matches('/').rsplit_once('/').unwrap_or((".", path::base_name(whole)));
    let part = if run.program() == "dirname" { if folder.is_empty() { "/" } else { folder } } else { name };
    if !whole.starts_with('-') && !whole.has(Hole::Any) && !whole.is_loose() {
        run.print(Text::marked(format!("{part}\n")));
    }
}

fn seq(run: &mut Run, args: &Args) {
    if args.all.iter().all(|bound| crate::effects::scope::is_number(bound)) {
        run.print(Text::marked(line_of(Hole::Number).repeat(2)));
    }
}

fn date(run: &mut Run, args: &Args) {
    if args.operands.iter().any(|operand| !operand.starts_with('+')) && !args.has("-j") {
        run.effect(Effect::Change(None));
    }
    match args.operands[..] {
        [format] if format.as_str() == "+%s" => run.print(line_of(Hole::Number)),
        [format]
            if format.starts_with("+%") && format.chars().all(|next| "+%YmdHMSFTs-_:.".contains(next)) =>
        {
            prints_names(run, args)
        }
        _ => {}
    }
}
