//! This program, when an agent runs it.

use super::roles::changes_elsewhere;
use super::{Args, Program, Run, guarded, plain, raw, try_subcommand};
use crate::NAME;
use crate::call::{Doubt, Effect, Steering};

pub const ROWS: &[Program] = &[raw(NAME, own).examples(&[
    "aowlcode-mode search a => reads",
    "aowlcode-mode install --dry-run => reads",
    "aowlcode-mode install => steers",
    "aowlcode-mode stats --reset => alters",
])];

const SUBCOMMANDS: &[Program] = &[
    raw("search symbols outline show status explain replay doctor completions help -h -V", reads),
    // The lock's level is no part of any work mode.
    raw("guided strict off default", reads),
    guarded("stats", "--since= --project --json --reset", |run, args| {
        if args.has("--reset") { changes_elsewhere(run, args) } else { reads(run, args) }
    }),
    plain("install uninstall", "--host= --project --allow-tools --dry-run", |run, args| {
        let is_rehearsal = args.has("--dry-run") && args.unknown.is_none() && !args.is_loose;
        run.effect(if is_rehearsal { Effect::OwnRead } else { Effect::Steer(Steering::Rewire) });
    }),
    plain("mode", "--session= --project", mode),
    raw("compile", |run, _| run.doubt(Doubt::Program)),
];

fn own(run: &mut Run, args: &Args) {
    // Letter case does not matter to the subcommands, so it must not here.
    let mut words = args.all.to_vec();
    words.iter_mut().take(1).for_each(|name| *name = crate::call::Text::marked(name.to_ascii_lowercase()));
    let is_help = |word: &crate::call::Text| {
        matches!(word.as_str(), "--help" | "--version" | "--json" | "--short" | "-v")
    };
    if words.iter().all(is_help) || words.get(1).is_some_and(|word| word.as_str() == "--help") {
        reads(run, args);
    } else if !try_subcommand(run, &words, SUBCOMMANDS) {
        run.effect(Effect::Steer(Steering::Rewire));
    }
}

fn reads(run: &mut Run, _: &Args) {
    run.effect(Effect::OwnRead);
}

fn mode(run: &mut Run, args: &Args) {
    let steering = match args.operands[..] {
        [] if args.unknown.is_none() && !args.is_loose => return reads(run, args),
        [name] if !args.has("--project") && args.unknown.is_none() => {
            Steering::Mode { name: name.clone(), session: args.value(&["--session"]).cloned() }
        }
        _ => Steering::Rewire,
    };
    run.effect(Effect::Steer(steering));
}
