//! Programs that run another command: shells, `xargs`, `env`, `timeout` and the like.

use super::{Args, Program, Run, guarded, raw};
use crate::call::{Doubt, Effect, Hole, Text};
use crate::effects::run::{Shell, spaced};
use crate::effects::streams::Channel;

pub const ROWS: &[Program] = &[
    guarded(
        "xargs gxargs",
        "-0|--null -r|--no-run-if-empty -I|-J= -i|--replace? -n|--max-args= -P|--max-procs= -L=
        -l|--max-lines? -d|--delimiter= -t|--verbose -x|--exit -s|--max-chars= -a|--arg-file= -E= -e|--eof?
        -p|--interactive! -o|--open-tty! --process-slot-var=!",
        xargs,
    )
    .leading()
    .examples(&[
        "ls | xargs wc => reads",
        "echo a b | xargs rm => writes a, writes b",
        "xargs sort < a => unknown",
    ]),
    raw("bash sh zsh dash ksh", shell).examples(&[
        "bash -c 'rm a' => writes a",
        "bash -n a.sh => reads",
        "bash a.sh => unknown",
        "sh -i => unknown, waits",
        "cat | sh => unknown, waits",
        "zsh -c 'echo >! a' => writes !, writes a",
    ]),
    guarded("env", "-i|--ignore-environment -0|--null -v -u|--unset= -C|--chdir= -S|--split-string=", env)
        .leading()
        .examples(&["env LC_ALL=C ls => reads", "env A=1 ls => unknown", "env -C a rm b => writes a/b"]),
    guarded(
        "timeout gtimeout",
        "-s|--signal= -k|--kill-after= -v|--verbose --foreground --preserve-status",
        after_operand,
    )
    .leading()
    .examples(&["timeout -k 1 5 rm a => writes a"]),
    guarded(
        "time gtime",
        "-p|--portability -v|--verbose -l -h -q -a|--append -f|--format= -o|--output=>",
        starts,
    )
    .leading()
    .examples(&["env time -o - ls => writes -"]),
    guarded("nice", "-n|--adjustment= -#", starts).leading().examples(&["nice -5 rm a => writes a"]),
    guarded("ionice", "-c|--class= -n|--classdata= -t", starts)
        .leading()
        .examples(&["ionice -c 3 ls => reads"]),
    guarded("stdbuf", "-i|--input= -o|--output= -e|--error=", starts)
        .leading()
        .examples(&["stdbuf -oL ls => reads"]),
    guarded("setsid", "-f|--fork -w|--wait", starts).leading().examples(&["setsid rm a => writes a"]),
    guarded("taskset repeat", "-c|--cpu-list", after_operand)
        .leading()
        .examples(&["repeat 2 rm a => writes a"]),
    guarded("busybox noglob nocorrect", "", starts).leading().examples(&["noglob rm a => writes a"]),
    guarded("caffeinate chronic unbuffer", "-d -i -m -s -u -t= -w=", |run, args| run.start_tool(args.rest))
        .leading()
        .examples(&["caffeinate -i rm a => writes a, unknown"]),
    guarded(
        "flock",
        "-n|--nonblock -s|--shared -x|-e|--exclusive -o|--close -w|--wait|--timeout= -E=",
        flock,
    )
    .leading()
    .examples(&[
        "flock /tmp/a rm b => writes /tmp/a, writes b",
        "flock /tmp/a -c 'rm b' => writes /tmp/a, writes b",
    ]),
    guarded("parallel", "-j|--jobs|-P= -k|--keep-order -0|--null -X -m -n= -N= -q --bar --eta", parallel)
        .leading()
        .examples(&["parallel rm ::: a b => writes a, writes b, unknown"]),
    guarded("nohup", "", nohup)
        .leading()
        .examples(&["nohup ls => writes nohup.out", "nohup ls >/dev/null => reads"]),
    guarded(
        "sudo doas",
        "-u|--user= -g|--group= -n|--non-interactive -H|--set-home -E --preserve-env? -S|--stdin -b -k
        -p|--prompt= -D|--chdir= -i|--login! -s|--shell! -e|--edit*^",
        |run, args| {
            if args.rest.is_empty() && args.has_any(&["-i", "-s"]) {
                run.obey_input();
            }
            with_variables(run, args.rest, args.value(&["-D"]))
        },
    )
    .leading()
    .examples(&["sudo -u a rm b => writes b", "sudo -i => unknown, waits"]),
    guarded(
        "watch",
        "-n|--interval= -d|--differences? -t|--no-title -b -c|--color -e -g -p -w -x|--exec",
        watch,
    )
    .leading()
    .examples(&["watch -n 1 'ls > a' => writes a"]),
];

fn flock(run: &mut Run, args: &Args) {
    let [file, command @ ..] = args.rest else { return };
    if !command.is_empty() {
        run.write(file);
    }
    match command {
        [option, script] if matches!(option.as_str(), "-c" | "--command") => {
            run.evaluate(&posix(script), Shell::New(&[]))
        }
        _ => run.start(command),
    }
}

/// It hands each item, quoted, to a shell. Its other placeholders make names that are not known.
fn parallel(run: &mut Run, args: &Args) {
    let (command, listed) =
        args.rest.split_at(args.rest.iter().take_while(|word| !word.starts_with(":::")).count());
    let items: Vec<Text> = match listed.split_first() {
        Some((mark, items)) if mark.as_str() == ":::" => items.to_vec(),
        Some(_) => vec![Hole::Any.into()],
        None => super::text::some_lines(&run.input().text).lines().map(Text::marked).collect(),
    };
    let line = spaced(command);
    let script = if line.contains('{') { line.replace("{}", "\"$1\"") } else { format!("{} \"$1\"", &*line) };
    let script = ["{.}", "{/}", "{//}", "{/.}"]
        .iter()
        .fold(script, |script, mark| script.replace(mark, "\"$unknown\""));
    for item in items {
        if !run.walker.spend_on_text(script.len()) {
            return;
        }
        run.start_tool(&["bash".into(), "-c".into(), Text::marked(&*script), "bash".into(), item]);
    }
    run.doubt(Doubt::Program);
}

fn starts(run: &mut Run, args: &Args) {
    run.start(args.rest);
}

fn after_operand(run: &mut Run, args: &Args) {
    run.start(args.rest.get(1..).unwrap_or_default());
}

fn nohup(run: &mut Run, args: &Args) {
    // Some hosts give commands a terminal, and then the output goes to this file.
    if run.output() == Channel::Agent {
        run.write(&"nohup.out".into());
    }
    starts(run, args);
}

fn watch(run: &mut Run, args: &Args) {
    if args.has("-x") { starts(run, args) } else { run.evaluate(&posix(&spaced(args.rest)), Shell::New(&[])) }
}

fn env(run: &mut Run, args: &Args) {
    let mut words: Vec<Text> = Vec::new();
    for line in args.values(&["-S"]) {
        // `-S` has its own escapes and variables, and may hold more options.
        run.doubt(Doubt::Helper("-S".into()));
        words.extend(shell_words::split(line).unwrap_or_default().into_iter().map(Text::marked));
    }
    words.extend(args.rest.iter().skip_while(|word| word.as_str() == "-").cloned());
    with_variables(run, &words, args.value(&["-C"]));
}

/// Runs the command that follows any `NAME=value` words.
fn with_variables(run: &mut Run, words: &[Text], folder: Option<&Text>) {
    let mark = run.walker.scope.mark();
    let (variables, command) = words.split_at(words.iter().take_while(|word| word.contains('=')).count());
    for (word, (name, value)) in variables.iter().filter_map(|word| Some((word, word.split_once('=')?))) {
        if word.is_loose() {
            run.doubt(Doubt::Word);
        }
        run.walker.export(name, Text::marked(value).into());
    }
    folder.into_iter().for_each(|folder| run.move_to(folder));
    run.start(command);
    run.walker.scope.undo(mark);
}

fn xargs(run: &mut Run, args: &Args) {
    let input = if args.has("-a") { Hole::Any.into() } else { run.input().text };
    let echo = [Text::from("echo")];
    let command = if args.rest.is_empty() { &echo[..] } else { args.rest };
    // xargs reads quotes and may cut the items into several commands, so spelled-out ones are only a guess.
    let is_as_spelled = args.options.iter().all(|option| matches!(option.name, "-r" | "-t"))
        && input.len() < 1_000
        && input.literal().is_some_and(|text| !text.contains(['\'', '"', '\\', '\r', '\x0c']));
    if is_as_spelled {
        let items = input.split_ascii_whitespace().map(Text::marked);
        return run.start_without_input(&command.iter().cloned().chain(items).collect::<Vec<_>>());
    }
    let splits_at_lines = args.values(&["-d"]).all(|delimiter| matches!(delimiter.as_str(), "\n" | "\\n"));
    let input = if splits_at_lines { super::text::some_lines(&input) } else { input.unsure() };
    let placeholder = args.value(&["-I", "-i"]).map(|mark| mark.as_str()).or(args.has("-i").then_some("{}"));
    let Some(placeholder) = placeholder.filter(|mark| !mark.is_empty()) else {
        let item = |item: &str| {
            let item = Text::marked(item).unquoted();
            if item.literal().is_some() { item.unsure() } else { item }
        };
        let items = input.split_ascii_whitespace().map(item);
        return run.start_without_input(&command.iter().cloned().chain(items).collect::<Vec<_>>());
    };
    if Text::marked(placeholder).literal().is_none() {
        run.doubt(Doubt::Word);
    }
    let unknown = Text::from(Hole::Any);
    for line in if input.trim().is_empty() { &unknown } else { &input }.lines() {
        let uses: usize = command.iter().map(|word| word.matches(placeholder).count()).sum();
        if !run.walker.spend_on_text(uses * line.len() + command.iter().map(|word| word.len()).sum::<usize>())
        {
            return;
        }
        let fill = |word: &Text| Text::marked(word.replace(placeholder, line.trim_start()));
        run.start_without_input(&command.iter().map(fill).collect::<Vec<_>>());
    }
}

/// Shells take `+x` as well as `-x`, and `-c` is a flag: the script is the first operand.
fn shell(run: &mut Run, args: &Args) {
    let (mut words, mut flags) = (args.all, String::new());
    while let [option, rest @ ..] = words {
        let letters = match option.as_str() {
            "--norc" | "--noprofile" | "--login" | "--" | "-" => "",
            other if other.starts_with(['-', '+']) => &other[1..],
            _ => break,
        };
        let names = letters.matches(['o', 'O']).count().min(rest.len());
        let has_safe_names = rest[..names]
            .iter()
            .all(|name| matches!(name.as_str(), "pipefail" | "errexit" | "nounset" | "xtrace"));
        if !has_safe_names || !letters.chars().all(|letter| "celuxvsnof".contains(letter)) {
            run.doubt(Doubt::Option(option.to_string()));
        }
        // `+n` turns checking off again.
        if option.starts_with('+') {
            flags.retain(|flag| !letters.contains(flag) || flag == 'c');
        } else if !letters.starts_with('-') {
            flags.push_str(letters);
        }
        words = &rest[names..];
    }
    let (script, arguments) = match words {
        _ if flags.contains('n') && !words.first().is_some_and(Text::may_hide_option) => return,
        [script, arguments @ ..] if flags.contains('c') => {
            (script.clone(), arguments.get(1..).unwrap_or_default())
        }
        [file, arguments @ ..] if !flags.contains('s') => match run.walker.device(file) {
            Some(channel) => {
                if channel == Channel::Agent {
                    run.effect(Effect::AwaitsInput);
                }
                (run.walker.receive(channel).text, arguments)
            }
            None => return run.doubt(Doubt::Script),
        },
        _ => {
            run.obey_input();
            (run.input().text, words)
        }
    };
    if words.iter().take(2).any(|word| word.is_loose()) {
        run.doubt(Doubt::Word);
    }
    let script = if matches!(run.program(), "sh" | "dash") { posix(&script) } else { script };
    run.evaluate(&script, Shell::New(arguments));
}

/// A plain `sh` reads Bash's own syntax differently: to it, `[[ b > a ]]` writes the file `a`.
fn posix(script: &Text) -> Text {
    let differs = ["[[", "&>", "$'", "$[", "function "].iter().any(|syntax| script.contains(syntax))
        || script.match_indices("((").any(|(at, _)| !script[..at].ends_with('$'));
    if differs { script.unsure() } else { script.clone() }
}
