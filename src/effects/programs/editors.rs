//! Editors that take their commands from a script, and `patch`.

use super::{Args, Program, Run, guarded, plain, raw};
use crate::call::diff::{self, Strip};
use crate::call::{Doubt, Effect, Target, Text, Touch, patched_paths};
use crate::effects::streams::{Channel, INPUT};

pub const ROWS: &[Program] = &[
    guarded(
        "patch gpatch",
        "-p|--strip= -d|--directory=@ -i|--input= -R|--reverse -N|--forward -f|--force -t|--batch
        -s|--silent|--quiet -u|--unified -c|--context -l|--ignore-whitespace -E|--remove-empty-files
        -F|--fuzz= --binary --verbose --no-backup-if-mismatch --merge? -n|--normal -T|--set-time
        -Z|--set-utc -b|--backup --dry-run|-C|--check -o|--output=>> -r|--reject-file=>>",
        patch,
    )
    .examples(&[
        "patch -p1 < a => patches from a, links",
        "patch -d b -p1 <<< '+++ x/c' => writes b/c, links",
        "patch b a => writes b, writes b.orig, writes b.rej",
        "patch -o - a b => writes -.rej",
        "patch -o - -r - a b => reads",
        "patch --dry-run -p1 < a => reads",
    ]),
    raw("apply_patch applypatch", |run, args| {
        let text = args.all.first().cloned().unwrap_or_else(|| run.input().text);
        let paths = patched_paths(&text);
        paths.iter().for_each(|path| run.write(&Text::marked(path)));
        if paths.is_empty() || text.literal().is_none() {
            run.write_anywhere();
        }
    })
    .examples(&["apply_patch <<< '*** Add File: a' => writes a"]),
    plain("ed red", "-p|--prompt=", ed).examples(&[
        "ed -s a <<< $'1d\\nw' => writes a, unknown",
        "ed -s a <<< $'w b\\nq' => writes a, writes b, unknown",
        "ed => writes …, may write …, unknown, waits",
    ]),
    plain("ex vi vim nvim view nano emacs", "-c|--cmd= -u= -S=", |run, args| {
        run.doubt(Doubt::Program);
        run.obey_input();
        run.write_anywhere();
        args.operands.iter().filter(|word| !word.starts_with('+')).for_each(|file| run.write(file));
    })
    .examples(&["ex -c wq a < /dev/null => writes a, writes …, may write …, unknown"]),
    plain("sd", "-p|--preview -f|--flags= -n|--max-replacements=", |run, args| {
        if !args.has("-p") {
            super::roles::writes_hidden_operands(run, args);
            args.operands.iter().skip(2).for_each(|file| run.edit(file));
        }
    })
    .examples(&["sd a b => reads", "sd a b c => writes c"]),
];

fn patch(run: &mut Run, args: &Args) {
    if args.has("--dry-run") {
        return;
    }
    // What does not apply is saved beside the output, even if that is `-`.
    if args.has("-o") {
        return args
            .values(&["-o"])
            .filter(|_| !args.has("-r"))
            .for_each(|file| run.write(&file.and(".rej")));
    }
    if let Some(file) = args.operands.first() {
        return ["", ".orig", ".rej"].iter().for_each(|suffix| run.write(&file.and(suffix)));
    }
    let strip =
        args.value(&["-p"]).map_or(Some(Strip::Unsaid), |count| count.parse().ok().map(Strip::Folders));
    apply(run, &args.values(&["-i"]).collect::<Vec<_>>(), strip, None);
}

/// Writes what the patches in `files`, or else on standard input, name. The names count from `below`.
pub fn apply(run: &mut Run, files: &[&Text], strip: Option<Strip>, below: Option<&Text>) {
    let (here, dash) = (Text::from("."), Text::from("-"));
    let below = below.unwrap_or(&here);
    run.effect(Effect::Link);
    let Some(strip) = strip else { return run.write_below(below) };
    for file in files.iter().copied().chain(files.is_empty().then_some(&dash)) {
        let channel =
            if *file == dash { Some(run.walker.descriptors.get(INPUT)) } else { run.walker.device(file) };
        let file = match channel {
            None => run.moved(file),
            Some(Channel::File(index)) => run.walker.inputs[index].joined.clone(),
            Some(channel) => {
                let text = run.walker.receive(channel).text;
                match text.literal().and_then(|text| diff::paths(text, strip)) {
                    Some(paths) => run.within(Some(below), |run| {
                        paths.iter().for_each(|path| run.touch(&Text::marked(path), Touch::Creation))
                    }),
                    None => run.write_below(below),
                }
                continue;
            }
        };
        let below = run.moved(below);
        run.in_each_folder(|folder| Effect::Patch {
            folder: Target::new(folder, &below),
            file: Target::new(folder, &file),
            strip,
        });
    }
}

/// Any line may be text that is being added, so each that could name a file or run a command counts.
fn ed(run: &mut Run, args: &Args) {
    run.doubt(Doubt::Program);
    run.obey_input();
    args.operands.iter().filter(|file| file.as_str() != "-").for_each(|file| run.write(file));
    let script = run.input().text;
    let Some(script) = script.literal() else { return run.write_anywhere() };
    for line in script.lines() {
        let command =
            line.trim_start_matches(|next: char| next.is_ascii_digit() || ",;.$%+-^ \t".contains(next));
        let (name, file) = command.split_once([' ', '\t']).unwrap_or((command, ""));
        let has_pattern = command.starts_with(['/', '?', '\''])
            || ["g/", "v/", "G/", "V/"].iter().any(|start| command.starts_with(start));
        let names_file = matches!(name, "w" | "W" | "wq" | "e" | "E" | "f" | "r") && !file.trim().is_empty();
        let hides_write =
            has_pattern && ["w ", "W ", "wq ", "!"].iter().any(|writing| command.contains(writing));
        if hides_write || command.starts_with('!') || (names_file && file.trim().starts_with('!')) {
            run.write_anywhere();
        } else if names_file && (name != "r" || args.operands.is_empty()) {
            run.write(&Text::marked(file.trim()));
        }
    }
}
