//! git: its own options. The subcommands that can only look are in one file, and the others in another.

mod changing;
mod looking;

use super::{Args, Program, Run, find_in, guarded};
use crate::call::{Doubt, Hole, Premise, Text};

pub const ROWS: &[Program] = &[guarded(
    "git",
    "-C= -c= -P|--no-pager --no-optional-locks --git-dir= --work-tree= --literal-pathspecs
    --no-replace-objects --no-advice --no-lazy-fetch --bare -v|--version -h|--help --html-path --man-path
    --exec-path? -p|--paginate! --config-env=",
    git,
)
.leading()
.examples(&[
    "git -C a -C b commit => changes a/b",
    "git -c color.ui=never log => reads",
    "git -c core.pager=a log => unknown",
    "GIT_DIR=a git gc => changes ., unknown",
    "git frobnicate => unknown",
])];

pub const SUBCOMMANDS: &[&[Program]] = &[looking::ROWS, changing::ROWS];

fn git(run: &mut Run, args: &Args) {
    args.values(&["-C"]).for_each(|folder| run.move_to(folder));
    // A checkout may hold a bare repository, whose config git obeys from inside it.
    let is_elsewhere = args.has("-C") || run.walker.scope.folder().as_str() != run.walker.scene.project;
    if is_elsewhere && run.here().likely().literal().is_some() {
        let words =
            "fsmonitor pager external textconv command clean process program sshcommand include includeif";
        run.presume(Premise::NoSetting { file: "config", words }, &Text::from("."));
    }
    // What changes is then not the folder that git runs in.
    if args.has_any(&["--git-dir", "--work-tree"]) {
        run.move_to(&Hole::Any.into());
    }
    for setting in args
        .values(&["-c", "--config-env"])
        .filter(|setting| args.has("--config-env") || !is_harmless(setting))
    {
        let key = setting.split('=').next().unwrap_or("").to_ascii_lowercase();
        let may_move =
            ["core.worktree", "include", "alias.", "format."].iter().any(|start| key.starts_with(start));
        let option = format!("-c {}", Text::marked(key));
        run.doubt(if may_move { Doubt::Option(option) } else { Doubt::Helper(option) });
    }
    if args.value(&["--exec-path"]).is_some() {
        run.doubt(Doubt::Helper("--exec-path".into()));
    }
    let Some((name, words)) = args.rest.split_first() else { return };
    match SUBCOMMANDS.iter().find_map(|rows| find_in(rows, name)) {
        Some(_) if matches!(words, [only] if only.as_str() == "-h") && name.as_str() != "ls-remote" => {}
        Some(_)
            if name.as_str() == "worktree"
                && matches!(words, [verb, help] if help.as_str() == "--help" && verb.literal().is_some()) => {
        }
        Some(row) => row.follow(run, words),
        None => run.doubt(Doubt::Program),
    }
}

/// Whether a `-c` setting only changes what is printed or recorded. Many others name a program to run.
fn is_harmless(setting: &Text) -> bool {
    const STARTS: &str = "color. core.quotepath core.abbrev diff.renames diff.noprefix diff.algorithm
        diff.context diff.renamelimit log.decorate log.date advice. safe.directory user.name user.email
        column. status.short status.showuntrackedfiles grep.";
    let Some(setting) = setting.literal().map(str::to_ascii_lowercase) else { return false };
    let (key, value) = setting.split_once('=').unwrap_or((&setting, "true"));
    let is_switch = key == "core.pager" || key == "core.fsmonitor" || key.starts_with("pager.");
    STARTS.split_ascii_whitespace().any(|start| key.starts_with(start))
        || (is_switch && matches!(value, "" | "cat" | "false"))
}
