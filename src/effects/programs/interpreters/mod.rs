//! Interpreters. A script in the command itself is read; any other is unknown.

mod javascript;
mod others;
mod python;
mod tokens;

use super::roles::{converses, unknown, writes_second_operand};
use super::{Args, Program, Run, guarded, is_among, plain, raw, tool};
use crate::call::{Doubt, Effect, Premise, Text, Touch};

pub const ROWS: &[Program] = &[
    raw("python python3 pypy3", python).examples(&[
        "python3 -V => reads",
        "python3.12 -m pip list => reads",
        "python3 -m json.tool a - => writes -",
        "python3 -um black a => writes a, may write a/…, unknown",
        "python3 -c 'import json, sys; print(json.load(sys.stdin)[\"a\"])' => reads",
        "python3 -c 'open(\"a\", \"w\")' => writes a, unknown",
        "python3 a.py => unknown",
        "python3 => unknown, waits",
        "python3 -i a.py => unknown, waits",
    ]),
    guarded(
        "node nodejs",
        "-e|--eval= -p|--print -v -c|--check -i|--interactive --input-type= --test -r|--require|--import=!",
        node,
    )
    .leading()
    .examples(&[
        "node -p 'require(\"./package.json\").version' => reads",
        "node -e 'fs.writeFileSync(\"a\", \"\")' => writes a, unknown",
        "node --check a.js => reads",
        "node a.js => unknown",
        "node => unknown, waits",
    ]),
    raw("perl ruby", in_place).examples(&[
        "perl -ne print a => unknown",
        "perl -0pi -e s/a/b/ a => writes a, unknown",
        "perl -lpi.bak -e 1 a => writes a, writes a.bak, unknown",
        "perl -v => reads",
        "perl -e 'open(my $f, \">\", \"a\"); unlink \"b\"' => writes a, writes b, unknown",
        "perl -ne 'print if /unlink (a)/; open(F, \"<a\")' b => unknown",
        "ruby -e 'File.write(\"a\", 1)' => writes a, unknown",
        "ruby -c a => reads",
        "ruby => unknown, waits",
    ]),
    tool(
        "deno",
        "-V -q|--quiet; converses: $ repl; formats: fmt --check~!; script: task;
        installs deno.json deno.lock node_modules: add remove install; sends: publish upgrade",
    )
    .also(|run, args| {
        if args.operands.first().is_some_and(|verb| verb.as_str() == "lint") {
            super::formatters::note_fixing(run, args.all)
        }
    })
    .examples(&["deno test => unknown", "deno => unknown, waits"]),
    plain(OTHERS, "-c|-e|-r|--command|--eval= -a|-i|--interactive -v", |run, args| match args.all {
        [only]
            if matches!(
                (run.program(), only.as_str()),
                ("php", "-v" | "-m" | "-i" | "--ini") | ("lua" | "julia", "-v")
            ) => {}
        [option, files @ ..] if (run.program(), option.as_str()) == ("php", "-l") && are_files(files) => {}
        _ if args.has("-a") || (args.operands.is_empty() && !args.has("-c")) => converses(run, args),
        _ => {
            unknown(run, args);
            match args.value(&["-c"]) {
                Some(script) if run.program() == "php" => follow_script(run, script, others::read),
                Some(_) => {}
                None => note_script_file(run, args.all),
            }
        }
    })
    .examples(&[
        "php -a => unknown, waits",
        "php -l a => reads",
        "php -r 'unlink(\"a\");' => writes a, unknown",
        "php artisan migrate => alters, unknown",
        "fish -c a => unknown",
    ]),
    raw("irb pry ipython bpython ghci jshell iex erl gdb lldb pdb dlv su script screen", |run, args| {
        let is_batch = args.all.iter().any(|word| is_among("-batch --batch -c --command -ls", word));
        if is_batch { unknown(run, args) } else { converses(run, args) }
    })
    .examples(&["gdb a => unknown, waits", "gdb -batch a => unknown"]),
];

/// They wait for input unless they are given a script.
const OTHERS: &str =
    "php lua luajit tclsh R julia fish csh tcsh nu pwsh powershell ts-node tsx guile racket scala";

pub fn is_interpreter(word: &str) -> bool {
    let name = crate::call::path::base_name(word);
    is_among(
        "bash sh zsh dash ash ksh python python3 node ruby perl irb psql mysql sqlite3 redis-cli mongosh",
        name,
    ) || is_among(OTHERS, name)
}

/// What a script was found to do.
#[derive(Default)]
struct Behaviour {
    only_reads: bool,
    /// The paths that it is known to write. `None` is one that it works out.
    writes: Vec<(Option<String>, Touch)>,
}

fn follow_script(run: &mut Run, script: &Text, read: fn(&str) -> Option<Behaviour>) {
    const LONGEST_SCRIPT: usize = 32_000;
    let is_read = script.len() <= LONGEST_SCRIPT && run.walker.spend(script.len());
    let behaviour = is_read.then(|| read(&script.likely())).flatten().unwrap_or_default();
    if !behaviour.only_reads || !script.is_known_but_for_numbers() {
        run.doubt(Doubt::Script);
    }
    for (path, touch) in behaviour.writes {
        match path {
            Some(path) if run.walker.device(&path).is_some() => {}
            Some(path) => run.touch(&Text::marked(path), touch),
            None => run.write_anywhere(),
        }
    }
}

pub fn follow_javascript(run: &mut Run, script: &Text) {
    follow_script(run, script, javascript::read);
}

/// Frameworks and test runners have consoles of their own.
pub fn note_console(run: &mut Run, words: &[Text]) {
    let is_console = |verb: &Text| {
        matches!(verb.as_str(), "console" | "dbconsole" | "repl" | "shell" | "dbshell" | "tinker")
    };
    if words.iter().take(2).any(is_console) || words.iter().any(|word| word.as_str() == "--pdb") {
        run.obey_input();
    }
}

/// A script's file, and then its arguments.
fn note_script_file(run: &mut Run, words: &[Text]) {
    note_console(run, words);
    super::formatters::note_fixing(run, words.get(1..).unwrap_or_default());
}

fn are_files(words: &[Text]) -> bool {
    !words.is_empty()
        && words.iter().all(|word| word.literal().is_some() && !word.is_plural() && !word.starts_with('-'))
}

fn python(run: &mut Run, args: &Args) {
    const JSON_TOOL: Program =
        guarded("", "--sort-keys --indent= --compact --json-lines --no-ensure-ascii --tab", |run, args| {
            writes_second_operand(run, args, false)
        });
    // `-c` and `-m` end Python's own options.
    let ends = |word: &Text| word.starts_with('-') && !word.starts_with("--") && word.ends_with(['c', 'm']);
    let own = args.all.iter().position(ends).map_or(args.all.len(), |at| (at + 2).min(args.all.len()));
    let Some(options) =
        super::scan(run, &args.all[..own], &["-c= -m= -V -u -B -I -P -E -s -S -q -O -b -i -W=! -X=!"], true)
    else {
        return;
    };
    super::guard(run, &options);
    super::note_hazards(run, &options);
    if options.has("-i") {
        converses(run, args);
    }
    if !options.has_any(&["-I", "-P", "-V"]) {
        run.presume(Premise::NoModule(python::MODULES), &Text::from("."));
    }
    let rest = &args.all[own..];
    match (options.value(&["-c"]), options.value(&["-m"]).map(|module| module.as_str())) {
        (Some(script), _) => follow_script(run, script, python::read),
        (_, Some("json.tool")) => JSON_TOOL.follow(run, rest),
        (_, Some("pip")) => super::follow(run, "pip", rest),
        (_, Some("site" | "sysconfig" | "platform")) if rest.is_empty() => {}
        (_, Some("venv")) => {
            unknown(run, args);
            rest.iter().filter(|word| !word.starts_with('-')).for_each(|folder| run.write_tree(folder));
        }
        (_, Some("zipfile" | "tarfile")) => match rest {
            [verb, _] if is_among("-l -t", verb) => {}
            [verb, archive, ..] if is_among("-c --create", verb) => run.write(archive),
            _ => run.write_below(rest.get(2).unwrap_or(&".".into())),
        },
        (_, Some("pdb" | "code" | "asyncio" | "IPython")) => converses(run, args),
        (_, Some(module)) => run.start_tool(&[&[Text::marked(module)], rest].concat()),
        _ if options.has("-V") => {}
        _ if options.rest.first().is_some_and(|file| file.as_str() != "-") => {
            unknown(run, args);
            note_script_file(run, options.rest);
        }
        _ => from_input(run, python::read),
    }
}

fn from_input(run: &mut Run, read: fn(&str) -> Option<Behaviour>) {
    run.obey_input();
    let script = run.input().text;
    follow_script(run, &script, read);
}

fn node(run: &mut Run, args: &Args) {
    if args.has("-i") || args.rest.first().is_some_and(|verb| verb.as_str() == "inspect") {
        converses(run, args);
    }
    match args.value(&["-e"]).or(args.rest.first().filter(|_| args.has("-p"))) {
        _ if args.has("--test") => unknown(run, args),
        Some(script) => {
            // After `-p` and its script, Node goes on reading options.
            super::guard_words(run, args.rest.iter());
            if args.rest.iter().any(|word| word.starts_with('-')) {
                unknown(run, args);
            }
            follow_javascript(run, script);
        }
        None if args.has_any(&["-v", "-c"]) => {}
        None if args.rest.first().is_some_and(|file| file.as_str() != "-") => {
            unknown(run, args);
            note_script_file(run, args.rest);
        }
        None => from_input(run, javascript::read),
    }
}

/// In a cluster, `-0` and `-l` take only digits, `-e` takes the rest or the next word, and `-i` the rest.
fn in_place(run: &mut Run, args: &Args) {
    let is_perl = run.program() == "perl";
    match args.all {
        [only] if only.as_str() == "-v" => return,
        // Perl's `-c` runs the script's imports.
        [option, files @ ..] if !is_perl && option.as_str() == "-c" && are_files(files) => return,
        _ => run.doubt(Doubt::Program),
    }
    let (mut words, mut has_script, mut suffix) = (args.all.iter(), false, None);
    let mut files = Vec::new();
    while let Some(word) = words.next() {
        let Some(flags) = word
            .strip_prefix('-')
            .filter(|flags| !flags.is_empty() && !flags.starts_with('-') && files.is_empty())
        else {
            files.extend((word.as_str() != "--" && !word.starts_with("--")).then_some(word));
            continue;
        };
        let Some(at) = flags.find(|flag| if is_perl { "eEiIMmFxdDV" } else { "eEiIrCFxK" }.contains(flag))
        else {
            continue;
        };
        let (flag, attached) = (&flags[at..=at], &flags[at + 1..]);
        match flag {
            _ if flag == "e" || (is_perl && flag == "E") => {
                has_script = true;
                let script =
                    if attached.is_empty() { words.next().cloned() } else { Some(Text::marked(attached)) };
                script.iter().for_each(|script| follow_script(run, script, others::read));
            }
            "i" => suffix = Some(attached),
            "d" if is_perl => run.effect(Effect::AwaitsInput),
            "E" | "I" | "r" | "C" if attached.is_empty() => drop(words.next()),
            _ => {}
        }
    }
    if !has_script && files.first().is_none_or(|script| script.as_str() == "-") {
        run.obey_input();
    }
    let Some(suffix) = suffix else { return };
    files.iter().skip(usize::from(!has_script)).for_each(|file| super::sed::edit_in_place(run, file, suffix));
}
