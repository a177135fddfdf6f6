//! Programs that pack, unpack and compress.

use super::roles::only_reads;
use super::{Args, Program, Run, guarded, plain, raw};
use crate::call::{Doubt, Effect, Text, Touch};

pub const ROWS: &[Program] = &[
    raw("tar gtar bsdtar", tar).examples(&[
        "tar tzf a => reads",
        "tar xOf a => reads",
        "tar czf a b => writes a",
        "tar xf a -C b => changes b, may write b, links",
        "tar cf /tmp/a --remove-files b => writes /tmp/a, writes b",
        "tar tf host:a => unknown",
    ]),
    guarded("unzip", "-l -p -t -v -z -Z -c -q -o -n -j -1 -u -f -a -C -L -d= -x -P=", unzip)
        .examples(&["unzip -l a => reads", "unzip a -l => changes ., may write ., links"]),
    raw("zip", zip).examples(&[
        "zip -r a b => writes a, writes a.zip",
        "zip -m /dev/null b => writes /dev/null, writes /dev/null.zip, writes b",
        "zip -sf a.zip => reads",
    ]),
    plain("zipinfo", "", only_reads).examples(&["zipinfo a => reads"]),
    guarded(
        "gzip gunzip pigz unpigz bzip2 bunzip2 xz unxz lzma unlzma zstd unzstd zstdcat",
        "-c|--stdout|--to-stdout -d|--decompress|--uncompress -z|--compress -l|--list -t|--test -k|--keep
        --rm -f|--force -q|--quiet -v|--verbose -n|--no-name -r|--recursive -# --fast --best -T|--threads?
        --trace=> -o=>",
        compress,
    )
    .examples(&[
        "gzip -dc a.gz => reads",
        "gzip a => writes a, writes a.gz",
        "gunzip -k a.tgz => writes a.tar",
        "bzip2 --compress -t a => writes a, writes a.bz2",
        "zstd -d -l a.zst => reads",
        "zstd -l -d a.zst => writes a",
    ]),
    plain("cpio", "-t|--list -D|--directory=@ -O|-F|--file=", |run, args| {
        run.doubt(Doubt::Program);
        if !args.has("-t") {
            args.values(&["-O"]).for_each(|archive| run.write(archive));
            run.write_anywhere();
        }
    })
    .examples(&["cpio -id => writes …, may write …, unknown"]),
    raw("7z 7za 7zz 7zr unrar jar", other_archiver)
        .examples(&["7z l a.7z => reads", "7z x a.7z -ob => changes b, may write b, links, unknown"]),
];

/// `tar czf x.tgz` bundles its options without a dash, and their values follow in order.
fn tar(run: &mut Run, args: &Args) {
    const OPTIONS: Program = guarded(
        "",
        "-t|--list -x|--extract|--get -c|--create
        -r|-u|-A|--append|--update|--delete|--concatenate|--catenate -d|--diff|--compare -f|--file=
        -C|--directory= -v|--verbose -z|--gzip|--gunzip -j|--bzip2 -J|--xz -a|--auto-compress --zstd --lzma
        -p|--preserve-permissions|--same-permissions -O|--to-stdout --wildcards --no-wildcards --exclude=
        -X|--exclude-from= --exclude-vcs --exclude-vcs-ignores --strip-components= -T|--files-from= --null
        -k|--keep-old-files --skip-old-files --overwrite -m|--touch -o --no-same-owner --same-owner
        --no-same-permissions --numeric-owner --owner= --group= --mode= --mtime= --sort= --format=
        --no-recursion --no-xattrs --totals? --full-time --utc -h|--dereference --remove-files
        -I|--use-compress-program=! --index-file=> -g|--listed-incremental=> --volno-file=>",
        tar_operation,
    );
    let Some((bundle, rest)) =
        args.all.split_first().filter(|(first, _)| !first.starts_with('-') && first.literal().is_some())
    else {
        return OPTIONS.follow(run, args.all);
    };
    let (mut words, mut rest) = (Vec::new(), rest.iter().cloned());
    for letter in bundle.chars().take(24) {
        words.push(Text::marked(format!("-{letter}")));
        words.extend("fCTXIg".contains(letter).then(|| rest.next()).flatten());
    }
    OPTIONS.follow(run, &words.into_iter().chain(rest).collect::<Vec<_>>());
}

fn tar_operation(run: &mut Run, args: &Args) {
    let archives: Vec<&Text> = args.values(&["-f"]).filter(|archive| archive.as_str() != "-").collect();
    // `host:file` is fetched by a remote shell.
    if archives.iter().any(|archive| archive.contains(':')) {
        run.doubt(Doubt::Word);
    }
    if args.has_any(&["-c", "-r"]) {
        archives.iter().for_each(|archive| run.write(archive));
    }
    let extracts = args.has("-x") && !args.has("-O");
    // Each `-C` counts from the one before it, and only for the names after it.
    let mut folders = vec![Text::from(".")];
    for folder in args.values(&["-C"]).take(16) {
        folders.push(crate::call::Target::new(&folders[folders.len() - 1], folder).joined);
    }
    let is_first_used = folders.len() == 1 || !args.operands.is_empty() && !is_moved_first(args);
    for folder in &folders[usize::from(!is_first_used)..] {
        if extracts {
            unpack(run, folder);
        }
        if args.has("--remove-files") {
            run.within(Some(folder), |run| args.operands.iter().for_each(|file| run.write_tree(file)));
        }
    }
    // A list of names may hold options too.
    if args.has("-T") && (extracts || args.has("--remove-files")) {
        run.write_anywhere();
    }
}

fn is_moved_first(args: &Args) -> bool {
    let mut before = args.all.iter().take_while(|word| !std::ptr::eq(*word, args.operands[0]));
    before.any(|word| word.starts_with("-C") || word.starts_with("--directory"))
}

/// An archive may hold any names, and links.
fn unpack(run: &mut Run, folder: &Text) {
    run.write_below(folder);
    run.effect(Effect::Link);
}

fn unzip(run: &mut Run, args: &Args) {
    // Options after the archive are taken for names of members, and a second dash turns one off.
    let looks = args.all.first().is_some_and(|first| {
        let letters = first.strip_prefix('-').unwrap_or("").split(['d', 'P']).next().unwrap_or("");
        letters.contains(['l', 'p', 't', 'v', 'z', 'Z', 'c'])
            && !args
                .all
                .iter()
                .any(|word| word.get(1..).is_some_and(|rest| word.starts_with('-') && rest.contains('-')))
    });
    if args.has("-d") || !(looks || args.operands.is_empty()) {
        unpack(run, args.value(&["-d"]).unwrap_or(&".".into()));
    }
}

/// Some of zip's short options have two letters, so the words are not scanned.
fn zip(run: &mut Run, args: &Args) {
    if let [option, archive] = args.all
        && matches!(option.as_str(), "-sf" | "--show-files")
        && !archive.may_hide_option()
        && !archive.starts_with('-')
    {
        return;
    }
    let (options, paths): (Vec<&Text>, Vec<&Text>) =
        args.all.iter().partition(|word| word.starts_with('-') && word.len() > 1);
    let is_plain = |option: &&&Text| {
        matches!(option.as_str(), "--recurse-paths" | "--quiet" | "--move" | "--exclude" | "--junk-paths")
            || option[1..].chars().all(|flag| "rqjmyXu0123456789".contains(flag))
            || matches!(option.as_str(), "-x" | "-i" | "-d" | "-f" | "-@")
    };
    if let Some(option) = options.iter().find(|option| !is_plain(option)) {
        run.doubt(Doubt::Option(option.to_string()));
        run.change_here();
    }
    let Some((archive, files)) = paths.split_first() else { return run.doubt(Doubt::Program) };
    if archive.as_str() != "-" {
        run.touch(archive, Touch::Creation);
        if !archive.ends_with(".zip") {
            run.touch(&archive.and(".zip"), Touch::Creation);
        }
    }
    // A list after `-x` or `-i` may come first, so the archive is not sure to be the first path.
    let lists = |word: &Text| matches!(word.as_str(), "-x" | "-i" | "--exclude");
    let lists_first = args.all.iter().take_while(|word| !std::ptr::eq(*word, *archive)).any(lists);
    let moves = options
        .iter()
        .any(|option| option.starts_with("--mov") || (!option.starts_with("--") && option.contains('m')));
    if moves || lists_first {
        files.iter().for_each(|file| run.write_tree(file));
    }
    if moves && options.iter().any(|option| option.as_str() == "-@") {
        run.write_anywhere();
    }
}

fn compress(run: &mut Run, args: &Args) {
    let program = run.program();
    let (suffix, keeps) = match program.trim_start_matches("un") {
        "gzip" | "gunzip" | "pigz" => (".gz", args.has("-k")),
        "bzip2" | "bunzip2" => (".bz2", args.has("-k")),
        "xz" => (".xz", args.has("-k")),
        "lzma" => (".lzma", args.has("-k")),
        _ => (".zst", !args.has("--rm")),
    };
    let deciding: &[&str] = match suffix {
        // To gzip, listing and testing outlast a later `-d`.
        ".gz" if args.has_any(&["-l", "-t"]) && !program.contains("pigz") => &["-l", "-t"],
        // bzip2 reads its long options after its short ones, so their order settles nothing.
        ".bz2" if args.has("-d") && args.has("-z") => return run.write_anywhere(),
        ".bz2" if args.has_any(&["-d", "-z"]) => &["-d", "-z"],
        _ => &["-d", "-z", "-l", "-t"],
    };
    let mode = args.last_of(deciding);
    let prints = args.has("-c") || program == "zstdcat";
    if (matches!(mode, Some("-l" | "-t")) || prints) && !args.has("--rm") {
        return;
    }
    let expands = mode.map_or(program.contains("un"), |mode| mode == "-d");
    for file in args.operands.iter().filter(|file| file.as_str() != "-") {
        if args.has("-r") {
            run.write_tree(&file.and("/."));
        }
        if !keeps {
            run.touch(file, Touch::Entry);
        }
        let made = match file.rsplit_once('.').filter(|(_, ending)| !ending.contains('/')) {
            _ if args.has("-o") => continue,
            _ if !expands => file.and(suffix),
            Some((stem, "tgz" | "taz" | "tbz" | "tbz2" | "txz" | "tlz" | "tzst")) => {
                Text::marked(stem).and(".tar")
            }
            Some((stem, "gz" | "z" | "Z" | "bz" | "bz2" | "xz" | "lzma" | "lz" | "lz4" | "zst")) => {
                Text::marked(stem)
            }
            // gzip looks for `a.gz` when it is given `a`, and bzip2 makes `a.out` of it.
            _ => {
                run.write(file);
                file.and(if suffix == ".bz2" { ".out" } else { suffix })
            }
        };
        run.write(&made);
    }
}

/// The first word says what to do, by its first letter.
fn other_archiver(run: &mut Run, args: &Args) {
    let Some((verb, rest)) = args.all.split_first() else { return };
    let (options, paths): (Vec<&Text>, Vec<&Text>) = rest.iter().partition(|word| word.starts_with('-'));
    let is_plain = options.is_empty() && !rest.iter().any(Text::may_hide_option);
    match verb.trim_start_matches('-') {
        "l" | "t" | "tf" | "tvf" if is_plain => return,
        "l" | "t" | "tf" | "tvf" | "i" | "h" => {}
        verb if verb.starts_with(['x', 'e']) => {
            let folder = options.iter().rev().find_map(|option| option.strip_prefix("-o")).map(Text::marked);
            unpack(run, &folder.unwrap_or_else(|| ".".into()));
            paths.iter().skip(1).filter(|path| path.ends_with('/')).for_each(|folder| unpack(run, folder));
        }
        _ => {
            paths.first().into_iter().for_each(|archive| run.write(archive));
            if options.iter().any(|option| option.as_str() == "-sdel") {
                paths.iter().for_each(|path| run.write_tree(path));
            }
        }
    }
    let is_usual = |option: &&&Text| {
        ["-o", "-y", "-r", "-t", "-m", "-p", "-x", "-sdel"].iter().any(|start| option.starts_with(start))
    };
    run.doubt(
        options
            .iter()
            .find(|option| !is_usual(option))
            .map_or(Doubt::Program, |option| Doubt::Option(option.to_string())),
    );
}
