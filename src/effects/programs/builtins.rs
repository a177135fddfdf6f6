//! The shell's own commands.

use super::{Args, Program, Run, guarded, plain, raw};
use crate::call::{Doubt, Hole, Text};
use crate::effects::run::{Shell, spaced};
use crate::effects::scope::{ARGUMENTS, FOLDER, PUSHED_FOLDERS, Value};
use crate::effects::simple::DECLARERS;
use crate::effects::streams::Flow;
use crate::shell::{is_name, unescape};

pub const ROWS: &[Program] = &[
    raw(&["echo"], echo),
    plain(&["cd"], "", cd),
    raw(&["true", "false", ":", "exit", "return", "break", "continue", "sleep"], silent),
    raw(&["printf"], printf),
    raw(&["test", "["], test),
    raw(&["pwd"], |run, _| {
        let folder = run.walker.scope.folder();
        run.print(Text::marked(format!("{}\n", &*folder)));
    }),
    plain(&["pushd"], "", pushd),
    plain(&["popd"], "", popd),
    guarded(&["read"], "-r -s -a= -d= -n= -N= -p= -t= -u=", read).leading(),
    guarded(&["mapfile", "readarray"], "-t -d= -n= -s= -u=", read).leading(),
    guarded(DECLARERS, "-a -r -x -g -p", declare).leading(),
    guarded(&["unset"], "-v", unset).leading(),
    guarded(&["wait"], "-n", silent).leading(),
    guarded(&["shopt"], "-s -u -q -p", shopt).leading(),
    raw(&["set"], set),
    raw(&["shift"], |run, _| run.walker.scope.set(ARGUMENTS, Text::from(Hole::Words))),
    raw(&["let"], |run, args| args.all.iter().for_each(|expression| run.walker.arithmetic(expression))),
    plain(&["eval"], "", |run, args| run.evaluate(&spaced(args.rest), Shell::Same)).leading(),
    plain(&["trap"], "", trap).leading(),
    guarded(&["command"], "-p -v -V", command).leading(),
    guarded(&["builtin"], "", command).leading(),
    guarded(&["exec"], "-c -l -a=!", |run, args| run.start(args.rest)).leading(),
    raw(&["source", "."], source),
];

fn silent(run: &mut Run, _: &Args) {
    run.print(Text::default());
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

fn cd(run: &mut Run, args: &Args) {
    let folder = match args.operands.first() {
        None => run.walker.variable("HOME").first(),
        Some(previous) if previous.as_str() == "-" => run.walker.variable("OLDPWD").first(),
        Some(folder) => (*folder).clone(),
    };
    let (old, new) = (run.walker.scope.folder(), run.target(&folder));
    run.walker.scope.set("OLDPWD", old);
    // `cd` takes `..` as text, whatever symlinks led here.
    run.walker
        .scope
        .set(FOLDER, if new.joined.has(Hole::Unsure) { new.likely().unsure() } else { new.likely() });
    if args.operands.first().is_none_or(|folder| folder.as_str() != "-") {
        silent(run, args);
    }
}

fn pushd(run: &mut Run, args: &Args) {
    let mut pushed = run.walker.scope.get(PUSHED_FOLDERS).unwrap_or_default().words.to_vec();
    pushed.push(run.walker.scope.folder());
    if run.walker.spend(pushed.len()) {
        run.walker.scope.set(PUSHED_FOLDERS, Value::list(&pushed));
    }
    match args.all {
        [folder] if !folder.starts_with(['+', '-']) => cd(run, args),
        _ => run.walker.scope.set(FOLDER, Text::from(Hole::Any)),
    }
    run.print(Flow::unknown());
}

fn popd(run: &mut Run, args: &Args) {
    let pushed = run.walker.scope.get(PUSHED_FOLDERS).unwrap_or_default().words;
    let (folder, rest) = pushed
        .split_last()
        .filter(|_| args.all.is_empty())
        .map_or((Hole::Any.into(), &[][..]), |(last, rest)| (last.clone(), rest));
    if run.walker.spend(rest.len()) {
        run.walker.scope.set(PUSHED_FOLDERS, Value::list(rest));
    }
    run.walker.scope.set(FOLDER, folder);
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
    for word in args.rest {
        match word.split_once('=') {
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
        if !is_name(name) || name.as_str() == "PATH" || run.walker.scope.function(name).is_some() {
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
        run.walker.scope.set(ARGUMENTS, Value::list(if first.as_str() == "--" { others } else { rest }));
    }
}

fn shopt(run: &mut Run, args: &Args) {
    if let Some(name) = args
        .rest
        .iter()
        .find(|name| !matches!(name.as_str(), "globstar" | "dotglob" | "nullglob" | "nocaseglob"))
    {
        run.doubt(Doubt::Option(name.to_string()));
    }
}

/// The handler runs later, so it is followed like a new shell: sure of nothing that is set now.
fn trap(run: &mut Run, args: &Args) {
    if let [handler, signals @ ..] = args.rest {
        if signals.iter().any(|signal| !matches!(signal.as_str(), "EXIT" | "0" | "INT" | "TERM" | "HUP")) {
            run.doubt(Doubt::Script);
        }
        if !signals.is_empty() && handler.as_str() != "-" {
            run.move_to(&Text::from(".").unsure());
            run.evaluate(handler, Shell::New(&[Hole::Words.into()]));
        }
    }
}

fn command(run: &mut Run, args: &Args) {
    if args.has_any(&["-v", "-V"]) { super::prints_names(run, args) } else { run.hand_over(args.rest) }
}

fn source(run: &mut Run, args: &Args) {
    match args.all.first().and_then(|file| run.walker.device(file)) {
        Some(channel) => {
            let script = run.walker.receive(channel).text;
            run.evaluate(&script, Shell::Same);
        }
        None => run.doubt(Doubt::Script),
    }
}
