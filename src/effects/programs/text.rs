//! Programs that print files, and the filters that text passes through on its way to the agent.

use super::roles::{line_of, only_reads, writes_second_operand};
use super::{Args, Program, Run, guarded, plain};
use crate::call::{Doubt, Effect, Hole, Reading, Text, Window};
use crate::effects::streams::{Channel, Flow};

const ENDS: &str = "-n|--lines= -# -c|--bytes= -f|-F --follow? -s|--sleep-interval= --pid= --help|--version";

pub const ROWS: &[Program] = &[
    plain("head ghead", ENDS, head).examples(&["head -5 a => reads"]),
    plain("tail gtail", ENDS, tail).examples(&["tail -f a => reads"]),
    plain("cat", "--help|--version", cat).examples(&["cat a > b => writes b"]),
    plain(
        "nl",
        "-b|--body-numbering= -d= -f= -h= -i= -l= -n|--number-format= -s|--number-separator= -v=
        -w|--number-width= --help",
        reworded_dump,
    )
    .examples(&["nl -ba a => reads"]),
    plain("tac", "-s|--separator= --help|--version", |run, args| dump(run, args, Window::Whole, some_lines))
        .examples(&["tac a => reads"]),
    guarded(
        "less more",
        "-N -n -R -r -S -F -X -E -e -i -I -M -m -s -f -q -K -# -x= -p=! -o|-O|--log-file|--LOG-FILE=>
        --help|-V|--version",
        pager,
    )
    .examples(&["less a => waits", "less a | wc => reads", "less '+!b' a | wc => unknown"]),
    guarded(
        "bat batcat",
        "-p|--plain -n|--number -A|--show-all -P|--no-paging -u -f -S -d|--diff -l|--language=
        -r|--line-range= -H|--highlight-line= --style= --color= --paging= --theme= --wrap= --tabs=
        --decorations= --terminal-width= --file-name= --pager=! --generate-config-file*^
        --help|-h|-V|--version|-L|--list-languages",
        bat,
    )
    .examples(&["bat -r 1:5 a => reads", "bat cache --build => unknown"]),
    guarded(
        "sort gsort",
        "-u|--unique -r|--reverse -n|--numeric-sort -k|--key= -t|--field-separator= -h|--human-numeric-sort
        -V|--version-sort -f|--ignore-case -b|--ignore-leading-blanks -g|--general-numeric-sort
        -d|--dictionary-order -i|--ignore-nonprinting -M|--month-sort -R|--random-sort -s|--stable
        -z|--zero-terminated -m|--merge -c|-C --check? -S|--buffer-size= --parallel= --sort= --files0-from=
        --random-source= --batch-size= --debug -o|--output=> -T|--temporary-directory=!
        --compress-program=!",
        |run, args| {
            filter(run, if args.has("-o") { &[] } else { &args.operands }, args.has("-o"), some_lines)
        },
    )
    .examples(&["sort -to -k2 a => reads", "sort -uo b a => writes b", "sort a -o - => writes -"]),
    guarded(
        "uniq",
        "-c|--count -d|--repeated -D -u|--unique -i|--ignore-case -z|--zero-terminated -f|--skip-fields=
        -s|--skip-chars= -w|--check-chars= --all-repeated? --group?",
        uniq,
    )
    .examples(&["uniq -f 1 a - => reads", "uniq a b => writes b", "uniq *.txt => writes *.txt"]),
    plain("wc", "-l -c -w -m -L", wc).examples(&["wc -l a => reads"]),
    plain(
        "cut",
        "-d|--delimiter= -f|--fields= -c|--characters= -b|--bytes= --output-delimiter=",
        rewording_filter,
    )
    .examples(&["cut -d, -f1 a => reads"]),
    plain("column", "-s|--separator= -c= -o= -N=", rewording_filter).examples(&["column -t a => reads"]),
    plain("diff colordiff", "-U= -C= -x= -X= -I= -W= -L|--label=", rewording_filter)
        .examples(&["diff -u a b => reads"]),
    guarded("diff3 sdiff", "-m -e -A -E -a -s -l -b -B -i -t -w|--width= -L= -o|--output=>", only_reads)
        .examples(&["sdiff -s a b => reads", "sdiff -o c a b => writes c"]),
    guarded("pdftotext", "-l? -f? -r? -q -n? -e?", |run, args| {
        // Its options have one dash, and without a second file it names one itself.
        if args.all.last().is_none_or(|last| last.as_str() != "-") || super::roles::may_exceed(args, 2) {
            run.change_here();
        }
    })
    .examples(&["pdftotext -layout a - => reads", "pdftotext a => changes ."]),
    plain("tr", "", |run, _| filter(run, &[], false, reworded)).examples(&["tr a b => reads"]),
    plain("tee", "", tee).examples(&["tee /dev/null => reads", "tee -a a - => writes a, writes -"]),
    // xxd reads only an option's first letter, and takes any word after the input for the output.
    guarded("xxd", "-a? -b? -C? -d? -e? -E? -i? -p? -u? -r? -c= -g= -l= -n= -o= -s=", |run, args| {
        writes_second_operand(run, args, true)
    })
    .leading()
    .examples(&["xxd -l 16 a => reads", "xxd a -i => writes -i"]),
    guarded(
        "base64 base32 basenc",
        "-d|-D|--decode -i|--ignore-garbage -w|--wrap= --base64 --base64url
        --base32 --base16 -b= -o|--output=>>",
        only_reads,
    )
    .examples(&["base64 -d a => reads", "base64 -o b a => writes b"]),
    guarded("iconv", "-f|--from-code= -t|--to-code= -c -s -l|--list -o|--output=>>", only_reads)
        .examples(&["iconv -f latin1 a -o - => reads", "iconv a -o b => writes b"]),
    guarded(
        "shuf",
        "-n|--head-count= -i|--input-range= -e|--echo -r|--repeat -z|--zero-terminated
        --random-source= -o|--output=>",
        only_reads,
    )
    .examples(&["shuf -o - a => writes -"]),
    guarded(
        "xmllint",
        "--noout --format --xpath= --html --nonet --noblanks --schema= --valid -o|--output=>>",
        only_reads,
    )
    .examples(&["xmllint --format a => reads", "xmllint --output b a => writes b"]),
    guarded(
        "yq",
        "-r|--unwrapScalar? -e|--exit-status -o|--output-format= -p|--input-format= -P|--prettyPrint
        -I|--indent= -N|--no-doc -M|--no-colors -C|--colors -n|--null-input -c -y -Y -j
        -i|--inplace|--in-place -s|--split-exp=!",
        yq,
    )
    .examples(&["yq .a b => reads", "yq -i .a=1 b => writes b"]),
    plain(
        "jq cmp comm join paste fold fmt rev expand unexpand col colrm pr od hexdump strings look numfmt
        tsort factor expr bc yes zcat bzcat xzcat zgrep xzgrep bzgrep hd envsubst zdiff zcmp md5 md5sum
        shasum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum cksum sum",
        "",
        only_reads,
    )
    .examples(&["jq . a => reads", "GREP=rm zgrep a b => unknown"]),
];

/// Prints the operands, or passes on standard input. `text` says what is known of the output.
pub fn dump_of(run: &mut Run, operands: &[&Text], reading: Reading, text: fn(&Text) -> Text) {
    let inputs = run.inputs(operands);
    let text =
        if matches!(run.output(), Channel::Pipe(_)) { text(&inputs.flow.text) } else { Text::default() };
    run.report(Reading { targets: inputs.files, ..reading }, inputs.flow.readings, text);
}

fn dump(run: &mut Run, args: &Args, window: Window, text: fn(&Text) -> Text) {
    if !args.asks_for_help() {
        dump_of(run, &args.operands, Reading { window, ..Reading::default() }, text);
    }
}

fn filter(run: &mut Run, operands: &[&Text], goes_to_file: bool, text: fn(&Text) -> Text) {
    if !goes_to_file {
        let input = run.inputs(operands).flow;
        run.print(Flow { text: text(&input.text), readings: input.readings });
    }
}

pub fn reworded(_: &Text) -> Text {
    Hole::Any.into()
}

/// Some of the lines, in any order. A listing stays a listing; other text becomes a guess.
pub fn some_lines(text: &Text) -> Text {
    let is_listed = |line: &Text| match line.has(Hole::Any) {
        true => line.chars().count() == 1,
        false => line.holes().next().is_some(),
    };
    let keep = |line: &str| {
        let line = Text::marked(line);
        [if is_listed(&line) { line } else { line.unsure() }.as_str(), "\n"].concat()
    };
    Text::marked(text.lines().map(keep).collect::<String>())
}

fn reworded_dump(run: &mut Run, args: &Args) {
    dump(run, args, Window::Whole, reworded);
}

fn rewording_filter(run: &mut Run, args: &Args) {
    filter(run, &args.operands, false, reworded);
}

fn cat(run: &mut Run, args: &Args) {
    dump(run, args, Window::Whole, if args.unknown.is_none() { Text::clone } else { reworded });
}

/// The count of `head` or `tail`, if it counts lines.
fn line_count<'a>(args: &'a Args) -> Option<&'a str> {
    (!args.has_any(&["-c", "-f", "--follow"])).then(|| args.value(&["-n", "-#"]).map_or("10", |count| count))
}

fn ends(run: &mut Run, args: &Args, window: Option<Window>) {
    dump(run, args, window.unwrap_or_default(), if args.has("-c") { reworded } else { some_lines });
}

fn head(run: &mut Run, args: &Args) {
    ends(run, args, line_count(args).and_then(|count| count.parse().ok()).map(Window::first));
}

fn tail(run: &mut Run, args: &Args) {
    let window = line_count(args).and_then(|count| match count.strip_prefix('+') {
        Some(first) => Some(Window::Lines { first: first.parse::<u32>().ok()?.max(1), last: None }),
        None => count.trim_start_matches('-').parse().ok().map(Window::AtMost),
    });
    ends(run, args, window);
}

fn pager(run: &mut Run, args: &Args) {
    // `+text` is typed into the pager, where `!` runs a shell.
    if args.operands.iter().any(|word| {
        word.strip_prefix('+')
            .is_some_and(|keys| keys.contains(|key: char| !key.is_ascii_digit() && !"FG".contains(key)))
    }) {
        run.doubt(Doubt::Script);
    }
    if run.output() == Channel::Agent {
        run.effect(Effect::AwaitsInput);
    }
    reworded_dump(run, args);
}

fn bat(run: &mut Run, args: &Args) {
    if args.operands.first().is_some_and(|first| first.as_str() == "cache") {
        run.doubt(Doubt::Program);
    }
    let range = args
        .value(&["-r"])
        .filter(|_| args.values(&["-r"]).count() == 1)
        .and_then(|range| range.split_once(':'));
    let window = range.map(|(first, last)| {
        let first = first.parse().unwrap_or(1);
        let last = last
            .parse::<u32>()
            .ok()
            .map(|number| if last.starts_with('+') { number.saturating_add(first) } else { number });
        Window::Lines { first, last }
    });
    dump(run, args, window.unwrap_or_default(), reworded);
}

fn uniq(run: &mut Run, args: &Args) {
    writes_second_operand(run, args, true);
    filter(run, &args.operands, args.operands.len() > 1, if args.has("-c") { reworded } else { some_lines });
}

fn wc(run: &mut Run, args: &Args) {
    let is_one_number = args.operands.is_empty() && args.options.len() == 1 && args.unknown.is_none();
    filter(run, &args.operands, false, if is_one_number { |_| line_of(Hole::Number) } else { reworded });
}

fn tee(run: &mut Run, args: &Args) {
    let input = run.input();
    super::roles::writes_hidden_operands(run, args);
    for path in &args.operands {
        let channel = run.open(path);
        run.walker.send(channel, input.clone());
    }
    run.print(input);
}

fn yq(run: &mut Run, args: &Args) {
    if args.has("-i") {
        let words =
            args.operands.iter().filter(|word| !matches!(word.as_str(), "e" | "eval" | "ea" | "eval-all"));
        // The expression may be left out.
        let words: Vec<_> = words.collect();
        let files = &words[usize::from(words.len() > 1)..];
        files.iter().for_each(|file| run.edit(file));
        if files.is_empty() {
            run.change_here();
        }
    }
}
