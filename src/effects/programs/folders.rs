//! The builtins that move the shell to another folder, or out of a script, a loop or a function.

use super::{Args, Program, Run, plain, raw};
use crate::call::{Hole, Text};
use crate::effects::scope::{Binding, FOLDER, PUSHED_FOLDERS};
use crate::effects::streams::Flow;
use crate::effects::whereabouts::{Escape, entered};

pub const ROWS: &[Program] = &[
    plain("cd chdir", "-L -P", cd)
        .examples(&["cd src && rm a => writes src/a", "cd; rm a => writes /home/a"]),
    plain("pushd", "", pushd).examples(&["pushd src && rm a => writes src/a"]),
    plain("popd", "", popd).examples(&["pushd src && popd && rm a => writes a"]),
    raw("pwd", |run, _| run.print(run.walker.scope.folder().and("\n")))
        .examples(&["rm $(pwd)/a => writes a"]),
    raw("exit return break continue", leave).examples(&["cd src || exit 1; rm a => writes src/a"]),
];

fn leave(run: &mut Run, _: &Args) {
    run.print(Text::default());
    match run.program() {
        "exit" => run.walker.course.exit(),
        "return" => run.walker.course.escape(Escape::Function),
        _ => run.walker.course.escape(Escape::Loop),
    }
}

fn cd(run: &mut Run, args: &Args) {
    let way = match args.operands[..] {
        [] => run.walker.variable("HOME").first(),
        [previous] if previous.as_str() == "-" => run.walker.variable("OLDPWD").first(),
        [folder] => folder.clone(),
        // Bash refuses, and zsh replaces the one with the other in the folder's name.
        [folder, ..] => folder.unsure(),
    };
    let old = run.walker.scope.folder();
    enter(run, &way, args.has("-P"));
    run.walker.scope.set("OLDPWD", old);
    if args.operands.first().is_none_or(|folder| folder.as_str() != "-") {
        run.print(Text::default());
    }
}

fn enter(run: &mut Run, way: &Text, is_physical: bool) {
    let folder = entered(&run.walker.scope.folder(), way);
    if run.walker.spend_on_text(run.walker.course.size() * folder.len()) && run.walker.spend_on_lookups(1) {
        run.walker.scope.set(FOLDER, folder);
        run.walker.course.change_folder(way, is_physical);
    }
}

fn pushd(run: &mut Run, args: &Args) {
    let mut pushed = run.walker.scope.get(PUSHED_FOLDERS).unwrap_or_default().words.to_vec();
    pushed.push(run.walker.scope.folder());
    if run.walker.spend(pushed.len()) {
        run.walker.scope.set(PUSHED_FOLDERS, Binding::list(&pushed));
    }
    match args.all {
        [folder] if !folder.starts_with(['+', '-']) => cd(run, args),
        _ => enter(run, &Hole::Any.into(), false),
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
        run.walker.scope.set(PUSHED_FOLDERS, Binding::list(rest));
    }
    enter(run, &folder, false);
}
