//! What many rows do.

use super::{Args, Hazard, Run};
use crate::call::{Doubt, Effect, Hole, Text, path};

/// Whether the operands may come to more than `count` once the shell has expanded them.
pub fn may_exceed(args: &Args, count: usize) -> bool {
    args.operands.len() > count || args.operands.iter().any(|operand| operand.is_plural())
}

/// One line of output that is a hole.
pub fn line_of(hole: Hole) -> Text {
    Text::from(hole).and("\n")
}

pub fn only_reads(_: &mut Run, _: &Args) {}

pub fn prints_names(run: &mut Run, _: &Args) {
    run.print(line_of(Hole::Names));
}

pub fn prints_some_path(run: &mut Run) {
    run.print(Text::from("/").and(&line_of(Hole::Names)));
}

pub fn unknown(run: &mut Run, _: &Args) {
    run.doubt(Doubt::Program);
}

/// A program that runs whatever is typed at it.
pub fn converses(run: &mut Run, _: &Args) {
    run.doubt(Doubt::Program);
    run.obey_input();
}

pub fn changes_here(run: &mut Run, _: &Args) {
    run.change_here();
}

/// For a program whose words are not all understood: any of them that leads out of its folder may be
/// where it works.
pub fn changes_here_or_where_named(run: &mut Run, args: &Args) {
    run.change_here();
    for word in args.all {
        let attached =
            word.split_once('=').map(|(_, value)| value).or(word.get(2..).filter(|_| word.starts_with('-')));
        let named = attached.unwrap_or(word);
        if path::may_leave(named) {
            run.change(&Text::marked(named));
        }
    }
}

pub fn changes_elsewhere(run: &mut Run, _: &Args) {
    run.effect(Effect::Change(None));
}

/// Lists when it is given no operand, and else sets something.
pub fn lists_or_sets(run: &mut Run, args: &Args) {
    if !args.operands.is_empty() {
        changes_elsewhere(run, args);
    }
}

pub fn fetches(run: &mut Run, _: &Args) {
    run.effect(Effect::Network);
}

pub fn changes_remotely(run: &mut Run, _: &Args) {
    run.effect(Effect::Network);
    run.effect(Effect::Change(None));
}

pub fn acts_remotely(run: &mut Run, _: &Args) {
    run.effect(Effect::Network);
    run.doubt(Doubt::Program);
}

/// A word that reads as an option, or as its value, may turn out to be files.
pub fn writes_hidden_operands(run: &mut Run, args: &Args) {
    if args.is_loose {
        run.write_anywhere();
    }
}

pub fn writes_operands(run: &mut Run, args: &Args) {
    writes_hidden_operands(run, args);
    args.operands.iter().for_each(|path| run.write(path));
}

/// For a filter whose second operand is its output. `dash_is_output` if `-` there is no file.
pub fn writes_second_operand(run: &mut Run, args: &Args, dash_is_output: bool) {
    // A wildcard's second match is the second operand.
    let first = args.operands.first().filter(|first| first.is_plural());
    first.into_iter().for_each(|first| run.edit(first));
    for output in args.operands.iter().skip(1).filter(|output| !dash_is_output || output.as_str() != "-") {
        run.write(output);
    }
}

/// Whether a path is `host:path` or a URL.
pub fn is_remote(path: &str) -> bool {
    path.split('/').next().is_some_and(|first| first.contains(':'))
}

/// For a client whose copying verbs take `host:path` or a URL on one side, and a file on the other.
pub fn writes_downloads(run: &mut Run, args: &Args) {
    let is_copy = |verb: &&Text| super::is_among("cp mv sync rsync copy copyto move moveto get", verb);
    let Some(at) = args.operands.iter().take(3).position(is_copy) else { return };
    let verb = args.operands[at].as_str();
    // Kubernetes puts a pod's namespace before it, with a slash.
    let is_kubernetes = matches!(run.program(), "kubectl" | "oc");
    let is_remote = |word: &Text| is_remote(word) || (is_kubernetes && word.contains(':'));
    let rehearses = args.has_hazard(Hazard::Rehearses) || args.has_hazard(Hazard::RehearsesAndRuns);
    let mut paths = args.operands[at + 1..].iter().skip_while(|word| !is_remote(word));
    let Some(source) = paths.next().filter(|_| !rehearses && (verb != "get" || run.program() == "s3cmd"))
    else {
        return;
    };
    let name = source.trim_end_matches('/').rsplit([':', '/']).next().unwrap_or("");
    let takes_all = !matches!(verb, "cp" | "mv" | "get")
        || matches!(name, "" | ".")
        || name.contains('*')
        || args.all.iter().any(|word| word.as_str() == "--recursive");
    match paths.find(|word| !is_remote(word)) {
        Some(folder) if takes_all => run.write_below(folder),
        Some(file) if file.as_str() != "-" => {
            run.write(file);
            run.write_tree(&file.and("/").and(&Text::marked(name)));
        }
        _ => {}
    }
}
