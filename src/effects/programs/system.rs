//! Programs that look at the machine, its files and its processes.

use super::roles::{
    changes_elsewhere, line_of, lists_or_sets, only_reads, prints_names, prints_some_path, unknown,
};
use super::{Args, Program, Run, guarded, plain};
use crate::call::{Effect, Hole, Text, path};
use crate::effects::scope::is_number;

pub const ROWS: &[Program] = &[
    plain(
        "whereis stat du df uname id groups logname users printenv ps pstree uptime free vmstat iostat
        mpstat who w last tty locale getconf getent lscpu lsblk lsmem lsmod lsusb lsipc lslocks lsns
        lsb_release sw_vers vm_stat system_profiler cal ncal netstat size readelf otool c++filt mdfind ioreg
        locate tokei eza exa lsd dust duf lsattr getfacl getcap namei findmnt mountpoint uuidgen pwdx ipcs
        modinfo fc-list fc-match hostid pinky dir vdir dircolors pathchk pdfinfo clear tput pbpaste",
        "",
        only_reads,
    )
    .examples(&["df -h => reads"]),
    plain("nm", "--plugin=!", only_reads).examples(&["nm -C a => reads", "nm --plugin a b => unknown"]),
    guarded("pmap", "-x -X -d -q -p -n|--create-rc*^ -N|--create-rc-to=>", only_reads)
        .examples(&["pmap -x 1 => reads"]),
    plain("lsof", "-D=!", only_reads).examples(&["lsof -i :80 => reads"]),
    plain("which whoami realpath readlink", "", names_path).examples(&["rm $(readlink -f a) => writes /…"]),
    plain("dirname basename", "-s|--suffix=", path_part).examples(&["rm $(dirname a/b)/c => writes a/c"]),
    plain("nproc pidof", "", |run, _| run.print(line_of(Hole::Number)))
        .examples(&["sort --parallel $(nproc) => reads"]),
    plain("pgrep", "-f -x -n -o -u= --signal=!", |run, args| {
        if args.unknown.is_none() {
            prints_names(run, args)
        }
    })
    .examples(&["pgrep -f a => reads"]),
    plain("seq", "", seq).examples(&["for a in $(seq 3); do sed -n ${a}p b; done => reads"]),
    guarded(
        "file",
        "-b|--brief -i|-I|--mime --mime-type --mime-encoding -L|--dereference -h|--no-dereference
        -k|--keep-going -s|--special-files -z|--uncompress -Z -N|--no-pad -f|--files-from= -r|--raw
        -0|--print0 -E -F|--separator= -e|--exclude= -v --extension --apple -C|--compile*
        -p|--preserve-date",
        |run, args| args.operands.iter().filter(|_| args.has("-p")).for_each(|file| run.edit(file)),
    )
    .examples(&["file -b a => reads", "file -C => changes ."]),
    guarded(
        "date gdate",
        "-u|--utc|--universal --debug --resolution -d|--date= -r|--reference= -R|--rfc-email -I|--iso-8601?
        --rfc-3339= -v= -j -f|--file= -s|--set=*^",
        date,
    )
    .examples(&["date +%F => reads", "date 01010000 => alters"]),
    guarded(
        "hostname",
        "-s|--short -f|--fqdn|--long -d|--domain -i|--ip-address -I|--all-ip-addresses
        -A|--all-fqdns -a|--alias -F|--file=*^",
        |run, args| {
            if args.operands.is_empty() { prints_names(run, args) } else { changes_elsewhere(run, args) }
        },
    )
    .examples(&["hostname -s => reads", "hostname a => alters"]),
    guarded("man apropos whatis", "-k -f -w -a -s=", only_reads)
        .examples(&["man 1 ls => reads", "man -P a ls => unknown"]),
    guarded(
        "objdump",
        "-d -D|--disassemble-all -h|--section-headers|--headers -t|--syms -T|--dynamic-syms -x|--all-headers
        -p|--private-headers -r|--reloc -R|--dynamic-reloc -s|--full-contents -S|--source -f|--file-headers
        -l|--line-numbers -C -w|--wide -a -g -z -W? -j|--section= -M|--disassembler-options= -b|--target=
        -m|--architecture= --disassemble? --no-show-raw-insn --no-addresses --demangle? --dwarf?
        --start-address= --stop-address=",
        only_reads,
    )
    .examples(&["objdump -d a => reads"]),
    guarded(
        "cloc scc",
        "--by-file --json --csv --quiet --exclude-dir= --include-lang= --out|--output|-o=>",
        only_reads,
    )
    .examples(&["cloc src => reads"]),
    guarded(
        "ss",
        "-l|--listening -t|--tcp -u|--udp -n|--numeric -p|--processes -a|--all -x|--unix
        -s|--summary -e|--extended -H|--no-header -i|--info -m|--memory -o|--options -r|--resolve -w -O -4
        -6 -K|--kill*^ -D|--diag=>>",
        only_reads,
    )
    .examples(&["ss -ltnp => reads", "ss -K => alters"]),
    guarded("top", "-b -n= -l= -o= -p= -d= -u= -c -H", only_reads).examples(&["top -bn1 => reads"]),
    guarded(
        "dmesg",
        "-T|--ctime -H|--human -k|--kernel -x|--decode -t -e -r -w|--follow -L|--color?
        -J|--json -l|--level= -P|--nopager --since= -c|-C|--clear*^",
        only_reads,
    )
    .examples(&["dmesg -T => reads"]),
    guarded("ldconfig", "-p|--print-cache", |run, args| {
        if !args.has("-p") {
            changes_elsewhere(run, args)
        }
    })
    .examples(&["ldconfig -p => reads", "ldconfig => alters"]),
    guarded(
        "gpg gpg2",
        "-k|-K|--list-keys|--list-secret-keys|--fingerprint|--verify --keyid-format=
        --with-colons",
        |run, args| {
            if !args.has("-k") {
                unknown(run, args)
            }
        },
    )
    .examples(&["gpg --list-keys => reads", "gpg a => unknown"]),
    guarded("ldd", "-v|--verbose", only_reads).examples(&["ldd a => reads"]),
    guarded("lspci", "-v -n -k -t -m -s= -d=", only_reads).examples(&["lspci -nn => reads"]),
    guarded("nvidia-smi", "-L -q -i= -d= --query-gpu= --query-compute-apps= --format=", |run, args| {
        if !args.operands.is_empty() {
            unknown(run, args)
        }
    })
    .examples(&["nvidia-smi -L => reads"]),
    guarded("mount", "-l|--show-labels -t|--types= -v -a|--all*^ -o|--options=*^", lists_or_sets)
        .examples(&["mount -t ext4 => reads", "mount a b => alters"]),
    guarded("swapon", "-s|--summary --show? -a*^", lists_or_sets).examples(&["swapon --show => reads"]),
    guarded(
        "sysctl",
        "-n|--values -a|-A|--all -e -N|--names -q -d -h -r|--pattern=
        -w|-p|--write|--load|--system*^",
        |run, args| {
            if args.operands.iter().any(|name| name.literal().is_none_or(|name| name.contains('='))) {
                changes_elsewhere(run, args)
            }
        },
    )
    .examples(&["sysctl -n a => reads", "sysctl a=1 => alters"]),
    guarded("xattr", "-l -p -r -x -w|-d|-c", |run, args| {
        args.operands.iter().filter(|_| args.has("-w")).for_each(|file| run.write_tree(file))
    })
    .examples(&["xattr -l a => reads", "xattr -c a => writes a"]),
    plain(
        "reboot shutdown poweroff halt umount mkfs swapoff useradd userdel usermod groupadd passwd modprobe
        rmmod",
        "",
        changes_elsewhere,
    )
    .examples(&["umount a => alters"]),
    // Ending a process that a test started is part of running it.
    plain("kill pkill killall", "", kill).examples(&["kill -0 7 => reads", "kill 7 => unknown"]),
];

fn kill(run: &mut Run, args: &Args) {
    let only_asks = args.all.split_first().is_some_and(|(option, ids)| {
        matches!(option.as_str(), "-0" | "-l") && ids.iter().all(|id| is_number(id))
    });
    if !only_asks || run.program() != "kill" {
        unknown(run, args)
    }
}

fn names_path(run: &mut Run, args: &Args) {
    match args.all {
        [only] if run.program() == "realpath" && only.literal().is_some() && !only.starts_with('-') => {
            let path = run.target(only).likely();
            run.print(path.unsure().and("\n"));
        }
        _ if run.program() == "whoami" => prints_names(run, args),
        _ => prints_some_path(run),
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
    if args.all.iter().all(|bound| is_number(bound)) {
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
