//! Programs that create, copy, change and delete files.

use super::roles::{changes_here, is_remote, writes_hidden_operands, writes_operands};
use super::{Args, Program, Run, guarded, plain, raw};
use crate::call::{Doubt, Effect, Hole, Target, Text, Touch, Transfer, path};

const PLACING: &str =
    "-t|--target-directory= -T|--no-target-directory -f|--force -v|--verbose -i|--interactive
    -n|--no-clobber|--no-dereference -u --update? -b --backup? -S|--suffix= -Z --context? --debug
    --strip-trailing-slashes";

pub const ROWS: &[Program] = &[
    plain("rm grm unlink trash trash-put rimraf del-cli", "-f|--force -r|-R|--recursive", remove)
        .examples(&["rm -rf a -- -b => writes a, writes -b"]),
    plain("rmdir", "-p|--parents", |run, args| {
        writes_hidden_operands(run, args);
        for folder in &args.operands {
            let folders =
                path::ancestors(folder.trim_end_matches('/')).take(if args.has("-p") { 64 } else { 1 });
            folders
                .filter(|folder| !folder.is_empty())
                .for_each(|folder| run.touch(&Text::marked(folder), Touch::Entry));
        }
    })
    .examples(&["rmdir -p a/b => writes a/b, writes a"]),
    plain("mkdir", "-m|--mode= -p|--parents", make_folders)
        .examples(&["mkdir -m 700 a => writes a", "mkdir -p a/../b => writes a, writes b"]),
    plain(
        "touch truncate mkfifo mknod shred fallocate",
        "-d|--date= -t= -r|--reference= -s|--size= -l|--length= --time= --mode= --iterations=",
        |run, args| {
            writes_operands(run, args);
            spilled(args).for_each(|file| run.edit(file));
            // The same letters are flags to some of these, and then what follows is a file.
            if matches!(run.program(), "fallocate" | "shred") {
                args.values(&["-d", "-r", "-t"]).for_each(|file| run.write(file));
            }
        },
    )
    .examples(&["touch -r a b => writes b", "truncate -s 0 a => writes a"]),
    raw("cp gcp", |run, args| COPY.follow_with(run, args.all, PLACING)).examples(&[
        "cp a b => writes b",
        "cp -t a b c => writes a",
        "cp -r a b => writes b, links",
        "cp -l a b => writes a, writes b, links",
        "cp --parents a/b c => writes c/a/b",
    ]),
    raw("mv gmv", |run, args| MOVE.follow_with(run, args.all, PLACING))
        .examples(&["mv a b => writes a, writes b"]),
    raw("ln link", |run, args| LINK.follow_with(run, args.all, PLACING))
        .examples(&["ln -s a b => writes b, links", "ln a b => writes a, writes b, links"]),
    raw("install", |run, args| INSTALL.follow_with(run, args.all, PLACING))
        .examples(&["install -m 755 a b => writes b", "install -d a b => writes a, writes b"]),
    raw("chmod chown chgrp chattr chflags", change_access)
        .examples(&["chmod -x a => writes a", "chown -R me a => writes a"]),
    plain("mktemp", "-p= --tmpdir? -t -d|--directory -u|--dry-run --suffix=", mktemp).examples(&[
        "mktemp -d => writes /tmp/tmp.…, may write /tmp/tmp.…",
        "mktemp -t -p a => writes a/tmp.…, may write a/tmp.…, writes /tmp/tmp.…, may write /tmp/tmp.…",
        "mktemp -u => reads",
    ]),
    raw("dd", dd).examples(&["dd if=a => reads", "dd if=a of=b => writes b", "dd of=~/a => writes /home/a"]),
    guarded(
        "split",
        "-a|--suffix-length= --additional-suffix= -b|--bytes= -C|--line-bytes= -d --numeric-suffixes? -x
        --hex-suffixes? -e -l|--lines= -n|--number= -t|--separator= -u --verbose -# --filter=!",
        |run, args| pieces(run, args.operands.get(1).copied(), "x", args.value(&["--additional-suffix"])),
    )
    .examples(&["split -l 9 a b => writes b…, may write b…"]),
    guarded("csplit", "-f|--prefix= -n|--digits= -k|--keep-files -s|--quiet|--silent -z", |run, args| {
        pieces(run, args.value(&["-f"]), "xx", None)
    })
    .examples(&["csplit a 9 => writes xx…, may write xx…"]),
    // Either kind of `rename` takes its new names from an expression.
    plain("rename file-rename prename", "-n|--nono|--no-act -e|-E=", |run, args| {
        run.doubt(Doubt::Program);
        if !args.has("-n") {
            changes_here(run, args);
            args.operands.iter().skip(usize::from(!args.has("-e"))).for_each(|file| run.write_tree(file));
        }
    })
    .examples(&["rename s/a/b/ a => writes a, changes ., unknown"]),
    plain("ditto", "", |run, args| {
        args.operands.last().into_iter().for_each(|folder| run.write_below(folder))
    })
    .examples(&["ditto a b => changes b, may write b"]),
    plain("sponge", "", writes_operands).examples(&["sponge a => writes a"]),
    plain("dos2unix unix2dos mac2unix unix2mac strip setfacl", "-o=>", |run, args| {
        let options: Vec<&str> =
            args.all.iter().map(|word| word.as_str()).filter(|word| word.starts_with('-')).collect();
        if matches!(options[..], ["-i" | "--info"])
            && run.program().contains('2')
            && !args.all.iter().any(Text::may_hide_option)
        {
            return;
        }
        run.doubt(Doubt::Program);
        writes_operands(run, args);
    })
    .examples(&["dos2unix a => writes a, unknown", "dos2unix -i a => reads"]),
    guarded("rsync", RSYNC, synchronize).examples(&[
        "rsync -a a/ b => writes b, links",
        "rsync -a --delete a/ b => changes b, may write b, writes b, links",
        "rsync -an a b => reads",
        "rsync a host:b => network, alters",
    ]),
    plain("scp", "-P= -i= -o=! -F=! -J= -l= -c= -S=!", synchronize)
        .leading()
        .examples(&["scp host:a b => network, writes b, links"]),
];

const RSYNC: &str = "-a|--archive -v|--verbose -z|--compress -r|--recursive -l|--links -p|--perms -t|--times
    -g -o -D -h|--human-readable -P --progress --partial -q|--quiet -c|--checksum -u|--update
    -i|--itemize-changes -H -A -X -x -L|--copy-links -m|--prune-empty-dirs -W -S -O -E -C -d|--dirs
    -n|--dry-run --list-only --stats --info= --exclude= --include= --exclude-from= --include-from=
    -f|--filter= --ignore-existing --existing --size-only --no-perms --no-owner --no-group --chmod=
    --bwlimit= --timeout= --mkpath --inplace -e|--rsh=!
    --delete|--del|--delete-before|--delete-during|--delete-after|--delete-delay|--delete-excluded
    -R|--relative --files-from= --remove-source-files --log-file=> --write-batch|--only-write-batch=>";

const COPY: Program = guarded(
    "",
    "-r|-R|-a|-P|-d|--recursive|--archive -p --preserve? --no-preserve= -L|--dereference -H
    -x|--one-file-system -c -X --reflink? --sparse= --remove-destination --attributes-only --copy-contents
    --parents -l|--link -s|--symbolic-link",
    place,
);
const MOVE: Program = guarded("", "-h --no-copy", |run, args| {
    place(run, args);
    spilled(args).for_each(|source| run.write_tree(source));
    sources(args).0.iter().for_each(|source| run.write_tree(&Text::marked(source.trim_end_matches('/'))));
});
const LINK: Program = guarded("", "-s|--symbolic -r|--relative -h -F -L|--logical -P|--physical", place);
const INSTALL: Program = guarded(
    "",
    "-m|--mode= -o|--owner= -g|--group= -c -C|--compare -D -p|--preserve-timestamps --preserve-context
    --strip -d|--directory",
    |run, args| if args.has("-d") { writes_operands(run, args) } else { place(run, args) },
);

/// The options' values that are wildcards, of whose matches all but the first are operands.
fn spilled<'a>(args: &'a Args) -> impl Iterator<Item = &'a Text> {
    args.options
        .iter()
        .filter_map(|option| option.value.as_ref())
        .filter(|value| value.contains(['*', '?', '[']))
}

/// `mv` without options.
pub fn move_operands(run: &mut Run, operands: &[&Text]) {
    (MOVE.role)(run, &Args { operands: operands.to_vec(), ..Args::default() });
}

fn remove(run: &mut Run, args: &Args) {
    let touch = if args.has("-r") || !matches!(run.program(), "rm" | "grm" | "unlink") {
        Touch::Tree
    } else {
        Touch::Entry
    };
    args.operands.iter().for_each(|path| run.touch(path, touch));
    writes_hidden_operands(run, args);
    if args.has("-r") && args.has("-f") && run.walker.spend(run.walker.course.size()) {
        run.walker.course.remove_folders(&args.operands);
    }
}

fn make_folders(run: &mut Run, args: &Args) {
    writes_hidden_operands(run, args);
    for folder in &args.operands {
        // On the way to `a/../b` it makes `a`.
        let on_the_way = folder
            .match_indices("/..")
            .map(|(at, _)| &folder[..at])
            .filter(|way| !matches!(path::base_name(way), ".." | ""));
        for made in on_the_way.filter(|_| args.has("-p")).take(16).chain([folder.as_str()]) {
            let (made, _) = run.walker.widened(&Text::marked(made));
            run.affect(&made, Effect::MakeFolder);
        }
    }
    let is_plain = args.unknown.is_none() && !args.has("-m") && !args.operands.is_empty();
    if is_plain && run.walker.spend(run.walker.course.size()) {
        run.walker.course.make_folders(&args.operands, args.has("-p"));
    }
}

/// The sources of a copy or move, and its destination.
fn sources<'a>(args: &'a Args) -> (&'a [&'a Text], Option<&'a Text>) {
    match (args.value(&["-t"]), args.operands.split_last()) {
        (None, Some((last, others))) if !others.is_empty() => (others, Some(last)),
        (None, Some((last, _))) if last.is_plural() => (&args.operands, Some(last)),
        (folder, _) => (&args.operands, folder),
    }
}

/// `cp`, `mv`, `ln` and `install`.
fn place(run: &mut Run, args: &Args) {
    writes_hidden_operands(run, args);
    let (sources, destination) = sources(args);
    let destination = destination.cloned().unwrap_or_else(|| Text::from("."));
    if run.walker.device(&destination).is_some() {
        return run.write(&destination);
    }
    let is_link = matches!(run.program(), "ln" | "link");
    let makes_symlinks = args.has("-s");
    // A hard link is the same file under a name that nothing protects.
    if args.has("-l") || (is_link && !makes_symlinks) {
        sources.iter().for_each(|source| run.write_tree(&source.and("/.")));
    }
    let numbered = Text::from(".~").and(&Text::from(Hole::Number)).and("~");
    let suffix = args.value(&["-S"]).cloned().unwrap_or_else(|| Text::from("~"));
    let is_numbered =
        args.value(&["--backup"]).is_some_and(|kind| kind.starts_with("nu") || kind.as_str() == "t");
    let backup_suffix =
        args.has_any(&["-b", "--backup", "-S"]).then_some(if is_numbered { numbered } else { suffix });
    let replaces = args.has("-T") || run.program() == "link";
    let transfer = Transfer { sources: Vec::new(), makes_symlinks, replaces, backup_suffix };
    if args.has("--parents") {
        for source in sources {
            put(
                run,
                &[source],
                &destination.and("/").and(source),
                Transfer { replaces: true, ..transfer.clone() },
                false,
            );
        }
    } else {
        // `ln -n` replaces a link to a folder, and still goes into a real one.
        if is_link && args.has_any(&["-n", "-h"]) {
            run.touch(&destination, Touch::Entry);
        }
        let is_folder = args.has("-t") || sources.len() > 1;
        let keeps_text = makes_symlinks && !(is_link && args.has("-r"));
        put(run, sources, &if is_folder { destination.and("/") } else { destination }, transfer, keeps_text);
    }
    // Copying a symlink makes one too.
    if is_link || args.has_any(&["-l", "-s", "-r"]) {
        run.effect(Effect::Link);
    }
}

/// With `keeps_text`, the sources are the texts of links, which count from where the links are.
fn put(run: &mut Run, sources: &[&Text], destination: &Text, transfer: Transfer, keeps_text: bool) {
    let mut moved = |path: &Text| {
        let (path, _) = run.walker.widened(path);
        run.moved(&path)
    };
    let destination = moved(destination);
    let sources: Vec<Text> =
        sources.iter().map(|source| if keeps_text { (*source).clone() } else { moved(source) }).collect();
    run.in_each_folder(|folder| {
        let source = |source: &Text| {
            if keeps_text { Target { joined: source.clone() } } else { Target::new(folder, source) }
        };
        let transfer = Transfer { sources: sources.iter().map(source).collect(), ..transfer.clone() };
        Effect::WriteInto { destination: Target::new(folder, &destination), transfer }
    });
}

/// The mode may read as an option, as in `chmod -x f`, so the words are not scanned.
fn change_access(run: &mut Run, args: &Args) {
    let is_option = |word: &&Text| {
        word.starts_with("--")
            || word
                .strip_prefix('-')
                .is_some_and(|flags| !flags.is_empty() && flags.chars().all(|flag| "RfvchHLP".contains(flag)))
    };
    let has = |letter: char, long: &str| {
        args.all
            .iter()
            .filter(is_option)
            .any(|word| if word.starts_with("--") { word.starts_with(long) } else { word.contains(letter) })
    };
    let words: Vec<&Text> = args.all.iter().filter(|word| !is_option(word)).collect();
    // A mode that reads as an option may come after the files.
    let has_mode = !has('\0', "--ref")
        && !words.first().is_some_and(|mode| mode.is_loose())
        && !words.iter().skip(1).any(|word| word.starts_with('-'));
    for path in
        words.iter().skip(usize::from(has_mode && !words.first().is_some_and(|mode| mode.is_plural())))
    {
        run.edit(path);
        if has('R', "--rec") {
            run.write_tree(&path.and("/."));
        }
    }
    if has('R', "--rec") && has('L', "\0") {
        run.write_anywhere();
    }
}

fn mktemp(run: &mut Run, args: &Args) {
    let temp = run.walker.variable("TMPDIR").first();
    let in_temp = args.operands.is_empty() || args.has_any(&["-t", "--tmpdir"]);
    let named = args.value(&["-p", "--tmpdir"]);
    let template = args.operands.first().map_or("tmp.", |template| template.trim_end_matches('X'));
    // The random part is letters and digits, which can hide no more than a number can.
    let file_in = |folder: &str| {
        let start = Text::marked(path::join(folder, template)).and(&Text::from(Hole::Number));
        start.and(args.value(&["--suffix"]).map_or("", |suffix| suffix))
    };
    let created = file_in(named.map_or(if in_temp { &*temp } else { "." }, |folder| folder));
    // Beside `-t`, GNU's takes the named folder only if TMPDIR is not set.
    if named.is_some() && args.has("-t") {
        if !args.has("-u") {
            run.write(&created);
            run.write(&file_in(&temp));
        }
        return run.print(Text::from(Hole::Any).and("\n"));
    }
    if !args.has("-u") {
        run.write(&created);
        if args.has("-d") {
            run.walker.course.made_temporary(&created);
        }
    }
    run.print(created.and("\n"));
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

/// Like `mktemp`'s, the letters that number the pieces can hide no more than a number can.
fn pieces(run: &mut Run, prefix: Option<&Text>, usual: &str, suffix: Option<&Text>) {
    let start = prefix.cloned().unwrap_or_else(|| usual.into());
    run.write(&start.and(&Text::from(Hole::Number)).and(suffix.map_or("", |suffix| suffix)));
}

fn synchronize(run: &mut Run, args: &Args) {
    if args.operands.iter().any(|path| is_remote(path)) {
        run.effect(Effect::Network);
    }
    let Some((destination, sources)) =
        args.operands.split_last().filter(|_| super::roles::may_exceed(args, 1))
    else {
        return;
    };
    if args.has_any(&["-n", "--list-only"]) && args.unknown.is_none() {
        return;
    }
    if args.has("--remove-source-files") {
        sources.iter().for_each(|source| run.write_tree(source));
    }
    if is_remote(destination) {
        return run.effect(Effect::Change(None));
    }
    if args.has_any(&["--delete", "-R", "--files-from"]) || sources.is_empty() {
        run.write_below(destination);
    }
    // A source that ends in a slash stands for what it holds. Any folder lands inside the destination.
    let local = |source: &&Text| match source.split_once(':').filter(|_| is_remote(source)) {
        Some((_, path)) => Text::from(Hole::Any).and("/").and(path),
        None => (*source).clone(),
    };
    let sources: Vec<Text> = sources
        .iter()
        .map(local)
        .map(|source| if source.ends_with('/') { source.and(".") } else { source })
        .collect();
    let transfer =
        Transfer { sources: Vec::new(), makes_symlinks: false, replaces: false, backup_suffix: None };
    put(run, &sources.iter().collect::<Vec<_>>(), destination, transfer, false);
    run.effect(Effect::Link);
}
