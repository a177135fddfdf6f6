//! The shell's own commands.

use super::roles::{only_reads, prints_names, unknown};
use super::{Args, Program, Run, guarded, plain, raw};
use crate::call::{Doubt, Effect, Hole, Text};
use crate::effects::run::{Shell, spaced};
use crate::effects::scope::{ARGUMENTS, Binding, WILDCARD_RULES};
use crate::effects::simple::DECLARERS;
use crate::effects::streams::{Channel, Flow};
use crate::shell::{is_name, unescape};

pub const ROWS: &[Program] = &[
    raw("echo", echo).examples(&["echo a > b => writes b", "rm $(echo a) => writes a"]),
    raw("true false : sleep", silent).examples(&["true => reads"]),
    raw("printf", printf).examples(&["printf '%s\\n' a => reads", "printf -v PATH . => unknown"]),
    raw("test [", test).examples(&["test -f a => reads", "test -v 'a[$(b)]' => unknown"]),
    guarded("read", "-r -s -a= -d= -n= -N= -p= -t= -u=", read)
        .leading()
        .examples(&["read -r a < b => reads", "read path < b => unknown"]),
    guarded("mapfile readarray", "-t -d= -n= -s= -u=", read)
        .leading()
        .examples(&["mapfile -t a < b => reads", "mapfile -C f a => unknown"]),
    guarded(DECLARERS, "-a -r -x -g -p|-f|-F", declare).leading().examples(&[
        "export LC_ALL=C => reads",
        "local a=1 => reads",
        "export A=1 => unknown",
        "a=1; declare -x a => unknown",
    ]),
    guarded("unset", "-v", unset).leading().examples(&["unset a => reads", "unset path => unknown"]),
    guarded("wait", "-n", silent).leading().examples(&["wait => reads"]),
    guarded("jobs", "-l -p -n -r -s -x", |run, args| {
        if args.has("-x") {
            run.hand_over(args.rest)
        }
    })
    .leading()
    .examples(&["jobs -l => reads", "jobs -x touch a => writes a"]),
    guarded("shopt setopt unsetopt", "-s -u -q -p", shopt)
        .leading()
        .examples(&["shopt -s nullglob => reads", "shopt -s dotglob; rm * => writes *, unknown"]),
    raw("set", set).examples(&["set -euo pipefail => reads", "set -a => unknown"]),
    raw("shift", |run, _| run.walker.scope.set(ARGUMENTS, Text::from(Hole::Words)))
        .examples(&["shift => reads"]),
    raw("let", |run, args| args.all.iter().for_each(|expression| run.walker.arithmetic(expression)))
        .examples(&["let a=1 => reads", "let 'a[$(b)]' => unknown"]),
    plain("eval", "", |run, args| run.evaluate(&spaced(args.rest), Shell::Same))
        .leading()
        .examples(&["eval 'rm a' => writes a"]),
    plain("trap", "", trap).leading().examples(&["a=/tmp/a; trap 'rm $a' EXIT => writes /tmp/a"]),
    guarded("command", "-p -v -V", command)
        .leading()
        .examples(&["command -v rm => reads", "command rm a => writes a"]),
    guarded("builtin", "", command).leading().examples(&["builtin cd a && rm b => writes a/b"]),
    guarded("exec", "-c -l -a=!", |run, args| run.start(args.rest))
        .leading()
        .examples(&["exec rm a => writes a"]),
    raw("source .", source).examples(&["source a.sh => unknown", "source <(echo rm a) => writes a"]),
    plain("type whence where dirs times help ulimit umask", "", only_reads).examples(&["ulimit -a => reads"]),
    guarded("history", "", only_reads).examples(&["history 5 => reads", "history -w a => unknown"]),
    guarded("alias hash", "", |run, args| {
        if args.operands.iter().any(|word| word.contains('=')) {
            unknown(run, args)
        }
    })
    .examples(&["alias ls => reads", "alias ls=rm => unknown", "hash -p /bin/rm ls => unknown"]),
];

fn silent(run: &mut Run, _: &Args) {
    run.print(Text::default());
    if matches!(run.program(), "true" | ":" | "sleep") {
        run.walker.course.cannot_fail();
    }
}

fn print_arguments(run: &mut Run, text: Text) {
    // A word that may be none or several moves the separators around it.
    let text = if run.launch.words.iter().any(Text::is_loose) { text.unsure() } else { text };
    run.print(Flow { text, readings: run.launch.captured.to_vec() });
}

fn echo(run: &mut Run, args: &Args) {
    let is_option = |word: &&Text| {
        word.strip_prefix('-')
            .is_some_and(|flags| !flags.is_empty() && flags.chars().all(|flag| "neE".contains(flag)))
    };
    let (options, words) = args.all.split_at(args.all.iter().take_while(is_option).count());
    let mut text = spaced(words);
    // Shells differ on whether `echo` reads escapes.
    if text.contains('\\') {
        text = Text::marked(unescape(&text)).unsure();
    }
    text.push(if options.iter().any(|option| option.contains('n')) { "" } else { "\n" });
    print_arguments(run, text);
    run.walker.course.cannot_fail();
}

fn printf(run: &mut Run, args: &Args) {
    match args.all {
        [option, name, ..] if option.as_str() == "-v" => {
            run.walker.show(run.launch.captured);
            run.walker.assign(name, Flow::unknown().into());
        }
        [dashes, format, values @ ..] if dashes.as_str() == "--" => print_formatted(run, format, values),
        [format, values @ ..] => {
            // Both `-v NAME` and `%n` set a variable.
            if (format.may_hide_option() && !values.is_empty())
                || format.is_loose()
                || format.starts_with("-v")
            {
                run.doubt(Doubt::Word);
            }
            print_formatted(run, format, values);
        }
        [] => {}
    }
}

/// Only `%s` is followed, which is how scripts and lists of files are printed.
fn print_formatted(run: &mut Run, format: &Text, values: &[Text]) {
    let pieces: Vec<&str> = format.split("%s").collect();
    let conversion = |directive: &str| {
        directive.chars().find(|next| !next.is_ascii_digit() && !"-+ #.*'hl".contains(*next))
    };
    if format.replace("%%", "").split('%').skip(1).any(|directive| conversion(directive) == Some('n')) {
        run.doubt(Doubt::Word);
    }
    let slots = pieces.len() - 1;
    let rounds = if slots == 0 { 1 } else { values.len().div_ceil(slots).max(1) };
    if pieces.iter().any(|piece| piece.contains('%'))
        || !run.walker.spend_on_text(rounds * (format.len() + 32 * slots))
    {
        return print_arguments(run, Hole::Any.into());
    }
    let (mut text, mut values) = (Text::default(), values.iter());
    for _ in 0..rounds {
        for (index, piece) in pieces.iter().enumerate() {
            text.push(&unescape(piece).replace('\0', "\n"));
            text.push(if index < slots { values.next().map_or("", |value| value) } else { "" });
        }
    }
    print_arguments(run, text);
}

fn test(run: &mut Run, args: &Args) {
    // `-v 'a[$(…)]'` runs the substitution.
    let may_test_variable = |pair: &[Text]| {
        (pair[0].as_str() == "-v" && !is_name(&pair[1]))
            || (pair[0].may_hide_option() && pair[1].contains('['))
    };
    if args.all.windows(2).any(may_test_variable) {
        run.doubt(Doubt::Word);
    }
    silent(run, args);
}

/// One name gets a line of the input: its first stands for them all.
fn read(run: &mut Run, args: &Args) {
    let input = super::text::some_lines(&run.input().text);
    let takes_lines =
        run.program() == "read" && args.operands.len() == 1 && !args.has_any(&["-u", "-n", "-N"]);
    let line = match &input.lines().collect::<Vec<_>>()[..] {
        [only] if takes_lines => Text::marked(*only),
        [first, ..] if takes_lines => Text::marked(*first).unsure(),
        _ => Hole::Any.into(),
    };
    let is_array = run.program() != "read" || args.has("-a");
    for name in
        args.operands.iter().copied().chain(args.values(&["-a"])).chain([&"REPLY".into(), &"MAPFILE".into()])
    {
        run.walker.assign(name, if is_array { Hole::Words.into() } else { line.clone() }.into());
    }
    silent(run, args);
}

/// Plain `name=value` arguments are set as they are expanded; these are the others.
fn declare(run: &mut Run, args: &Args) {
    let exports = run.program() == "export" || args.has("-x");
    for word in args.rest {
        match word.split_once('=') {
            Some((name, value)) if exports && !value.starts_with('(') => {
                run.walker.export(name, Text::marked(value).into())
            }
            None if exports && is_name(word) && !args.has("-p") => {
                let value = run.walker.variable(word);
                run.walker.export(word, value.unsure());
            }
            Some((name, value)) if !value.starts_with('(') => {
                run.walker.assign(name, Text::marked(value).into())
            }
            None if is_name(word) && !matches!(run.program(), "export" | "readonly") && !args.has("-p") => {
                run.walker.assign(word, Flow::unknown().into());
            }
            None if is_name(word) => {}
            _ => run.doubt(Doubt::Word),
        }
    }
    // A later assignment to a read-only name fails, and leaves a value that is not the one followed here.
    if run.program() == "readonly" || args.has("-r") {
        run.doubt(Doubt::Word);
    }
}

fn unset(run: &mut Run, args: &Args) {
    for name in args.rest {
        // Without `PATH`, Bash looks for programs in the current folder.
        if !is_name(name) || name.eq_ignore_ascii_case("PATH") || run.walker.scope.function(name).is_some() {
            run.doubt(Doubt::Variable(name.to_string()));
        }
        run.walker.scope.set(name, Text::default());
    }
    silent(run, args);
}

fn set(run: &mut Run, args: &Args) {
    const SAFE_NAMES: [&str; 7] =
        ["pipefail", "errexit", "nounset", "xtrace", "noglob", "noclobber", "verbose"];
    let options = args.all.iter().take_while(|word| {
        (word.starts_with(['-', '+']) && word.as_str() != "--") || SAFE_NAMES.contains(&word.as_str())
    });
    let (options, rest) = args.all.split_at(options.count());
    let is_safe = |word: &&Text| {
        SAFE_NAMES.contains(&word.as_str()) || word[1..].chars().all(|flag| "euxofvCE".contains(flag))
    };
    if let Some(option) =
        options.iter().find(|word| !is_safe(word)).or(rest.first().filter(|first| first.as_str() != "--"))
    {
        run.doubt(Doubt::Option(option.to_string()));
    }
    if let Some((first, others)) = rest.split_first() {
        run.walker.scope.set(ARGUMENTS, Binding::list(if first.as_str() == "--" { others } else { rest }));
    }
}

fn shopt(run: &mut Run, args: &Args) {
    for name in args.rest {
        match name.to_ascii_lowercase().replace('_', "").as_str() {
            "globstar" | "nullglob" | "nomatch" | "nonomatch" => {}
            "dotglob" | "globdots" | "nocaseglob" => run.walker.scope.set(WILDCARD_RULES, Text::default()),
            _ => {
                run.doubt(Doubt::Option(name.to_string()));
                run.walker.scope.set(WILDCARD_RULES, Text::default());
            }
        }
    }
}

fn trap(run: &mut Run, args: &Args) {
    if let [handler, signals @ ..] = args.rest {
        let is_ending = |signal: &Text| matches!(signal.as_str(), "EXIT" | "0" | "INT" | "TERM" | "HUP");
        if !signals.iter().all(is_ending) || !handler.is_known_but_for_numbers() {
            run.doubt(Doubt::Script);
        }
        if !signals.is_empty() && handler.as_str() != "-" {
            run.walker.set_trap(handler.likely());
        }
    }
}

fn command(run: &mut Run, args: &Args) {
    if args.has_any(&["-v", "-V"]) { prints_names(run, args) } else { run.hand_over(args.rest) }
}

fn source(run: &mut Run, args: &Args) {
    match args.all.first().and_then(|file| run.walker.device(file)) {
        Some(channel) => {
            if channel == Channel::Agent {
                run.effect(Effect::AwaitsInput);
            }
            let script = run.walker.receive(channel).text;
            run.evaluate(&script, Shell::Same);
        }
        None => run.doubt(Doubt::Script),
    }
}
