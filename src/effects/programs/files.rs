//! Programs that create, change and delete files.

use super::{
    Args, Program, Run, changes_here, guarded, only_reads, plain, raw, writes_operands, writes_trees,
};
use crate::call::{Doubt, Effect, Hole, Text, path};

pub const ROWS: &[Program] = &[
    plain(&["rm", "rmdir", "unlink", "shred", "trash"], "", writes_trees),
    plain(&["mkdir", "mkfifo"], "-m|--mode=", |run, args| {
        for folder in &args.operands {
            let folder = run.target(folder);
            run.effect(Effect::MakeFolder(folder));
        }
    }),
    plain(&["touch", "truncate"], "-d|--date= -t= -r|--reference= -s|--size=", writes_operands),
    plain(
        &["cp", "install"],
        "-t|--target-directory= -T|--no-target-directory -m|--mode= -o= -g= -S= -d -l|--link
        -s|-a|-P|-r|-R|--symbolic-link|--archive|--no-dereference|--recursive",
        copy,
    ),
    plain(&["ln"], "-t|--target-directory= -T|--no-target-directory -S=", copy),
    plain(&["mv"], "-t|--target-directory= -T|--no-target-directory -S=", |run, args| {
        copy(run, args);
        sources(args).0.iter().for_each(|source| run.write_tree(source));
    }),
    raw(&["chmod", "chown", "chgrp"], change_access),
    plain(&["mktemp"], "-p= --tmpdir? -t -u|--dry-run --suffix=", mktemp),
    raw(&["dd"], dd),
    plain(&["patch", "split", "csplit", "rename", "cpio"], "", changes_here),
    plain(&["sponge", "dos2unix", "unix2dos", "strip", "ed", "ex"], "", writes_operands),
    raw(&["tar", "gtar", "bsdtar"], tar),
    guarded(&["unzip"], "-l -p -t -v -z -Z -c -q -o -n -j -1 -d= -x", unzip),
    plain(&["zip"], "", |run, args| args.operands.first().into_iter().for_each(|archive| run.write(archive))),
    plain(&["zipinfo"], "", only_reads),
    guarded(
        &["gzip", "gunzip", "bzip2", "bunzip2", "xz", "unxz", "zstd", "unzstd"],
        "-c|--stdout|--to-stdout -d|--decompress -l|--list -t|--test -k|--keep -f|--force -q|--quiet
        -v|--verbose -n -r -# -o=>",
        compress,
    ),
    plain(&["rsync", "scp"], "-e|--rsh= --exclude= --include= -P -i= --remove-source-files*", synchronize),
    plain(&["perl", "ruby"], "-e|-E= -i? -I= -M= -m= -F? -0? -l? -x? -C? -r=", |run, args| {
        run.doubt(Doubt::Program);
        if args.has("-i") {
            args.operands.iter().skip(usize::from(!args.has("-e"))).for_each(|file| run.write(file));
        }
    }),
];

/// The sources of a copy or move, and its destination.
fn sources<'a>(args: &'a Args) -> (&'a [&'a Text], Option<&'a Text>) {
    match (args.value(&["-t"]), args.operands.split_last()) {
        (None, Some((last, others))) if !others.is_empty() || last.is_plural() => (others, Some(last)),
        (folder, _) => (&args.operands, folder),
    }
}

fn copy(run: &mut Run, args: &Args) {
    if run.program() == "install" && args.has("-d") {
        return writes_operands(run, args);
    }
    let (sources, destination) = sources(args);
    let here = Text::from(".");
    let destination = destination.unwrap_or(&here);
    if run.walker.device(destination).is_some() {
        return run.write(destination);
    }
    let target = run.target(destination);
    let names = sources
        .iter()
        .map(|source| Text::marked(if source.ends_with("/.") { "." } else { path::base_name(source) }))
        .collect();
    run.effect(Effect::WriteInto { destination: target, names });
    // Copying a symlink makes one too.
    if run.program() == "ln" || args.has_any(&["-l", "-s", "-d"]) {
        run.effect(Effect::Link);
    }
}

/// The mode may read as an option, as in `chmod -x f`, so the words are not scanned.
fn change_access(run: &mut Run, args: &Args) {
    let is_option = |word: &&Text| {
        word.starts_with("--")
            || word.strip_prefix('-').is_some_and(|flags| flags.chars().all(|flag| "RfvchHLP".contains(flag)))
    };
    let has_mode = !args.all.iter().any(|word| word.starts_with("--reference"));
    let words: Vec<&Text> = args.all.iter().filter(|word| !is_option(word)).collect();
    let skipped = usize::from(has_mode && !words.first().is_some_and(|mode| mode.is_plural()));
    words.iter().skip(skipped).for_each(|path| run.write_tree(path));
}

fn mktemp(run: &mut Run, args: &Args) {
    let temp = run.walker.variable("TMPDIR").first();
    let in_temp = args.operands.is_empty() || args.has_any(&["-t", "--tmpdir"]);
    let folder = args.value(&["-p", "--tmpdir"]).map_or(if in_temp { &*temp } else { "." }, |folder| folder);
    let template = args.operands.first().map_or("tmp.", |template| template.trim_end_matches('X'));
    // The random part is letters and digits, which can hide no more than a number can.
    let created = Text::marked(format!("{}{}", path::join(folder, template), Hole::Number.mark()));
    if !args.has("-u") {
        run.write(&created);
    }
    run.print(Text::marked(format!("{}\n", &*created)));
}

fn dd(run: &mut Run, args: &Args) {
    for word in args.all {
        match word.strip_prefix("of=") {
            Some(path) => run.write(&Text::marked(path)),
            None if word.is_loose() || !word.split_once('=').is_some_and(|(key, _)| key.is_ascii()) => {
                run.doubt(Doubt::Word)
            }
            None => {}
        }
    }
}

/// `tar czf x.tgz` bundles its options without a dash, and their values follow in order.
fn tar(run: &mut Run, args: &Args) {
    const OPTIONS: Program = guarded(
        &[],
        "-t|--list -x|--extract|--get -c|--create -r|-u|-A|--append|--update|--delete -f|--file=
        -C|--directory= -v|--verbose -z|--gzip -j|--bzip2 -J|--xz -a --zstd -p -O|--to-stdout
        --wildcards --exclude= --strip-components= -T|--files-from=",
        tar_operation,
    );
    let Some((bundle, rest)) =
        args.all.split_first().filter(|(first, _)| first.chars().all(|letter| letter.is_ascii_alphabetic()))
    else {
        return OPTIONS.follow(run, args.all);
    };
    let (mut words, mut rest) = (Vec::new(), rest.iter().cloned());
    for letter in bundle.chars() {
        words.push(Text::marked(format!("-{letter}")));
        words.extend("fCT".contains(letter).then(|| rest.next()).flatten());
    }
    OPTIONS.follow(run, &words.into_iter().chain(rest).collect::<Vec<_>>());
}

fn tar_operation(run: &mut Run, args: &Args) {
    let archive = args.value(&["-f"]).filter(|archive| archive.as_str() != "-");
    // `host:file` is fetched by a remote shell.
    if archive.is_some_and(|archive| archive.contains(':')) {
        run.doubt(Doubt::Word);
    }
    if args.has_any(&["-c", "-r"]) {
        archive.into_iter().for_each(|archive| run.write(archive));
    } else if args.has("-x") && !args.has("-O") {
        unpack(run, args.value(&["-C"]));
    }
}

fn unpack(run: &mut Run, folder: Option<&Text>) {
    folder.into_iter().for_each(|folder| run.move_to(folder));
    run.change_here();
}

fn unzip(run: &mut Run, args: &Args) {
    // Options after the archive are taken for names of members.
    let looks = args
        .all
        .first()
        .is_some_and(|first| first.starts_with('-') && first.contains(['l', 'p', 't', 'v', 'z', 'Z', 'c']));
    if args.has("-d") || !(looks || args.operands.is_empty()) {
        unpack(run, args.value(&["-d"]));
    }
}

fn compress(run: &mut Run, args: &Args) {
    if !args.has_any(&["-c", "-l", "-t"]) {
        args.operands.iter().filter(|file| file.as_str() != "-").for_each(|file| run.write_tree(file));
    }
}

fn synchronize(run: &mut Run, args: &Args) {
    let is_remote = |path: &Text| path.split('/').next().is_some_and(|first| first.contains(':'));
    run.doubt(Doubt::Program);
    if args.operands.iter().any(|path| is_remote(path)) {
        run.effect(Effect::Network);
    }
    match args.operands.last() {
        Some(destination) if is_remote(destination) => run.effect(Effect::Change(None)),
        Some(destination) if args.operands.len() > 1 => run.write_tree(destination),
        _ => {}
    }
}
