//! Checks the table: each row's examples, and the spelling of its lists.
//!
//! An example is `command => effects`, run in `/app`. The effects are all of these that it has, in any order:
//! `writes PATH`, `may write PATH`, `patches from FILE`, `changes FOLDER`, `alters` (something elsewhere),
//! `links`, `refreshes`, `network`, `waits` (for input), `steers` and `unknown`. With none, it `reads`.

use std::collections::BTreeSet;

use super::{Program, Style, TABLE, git, verbs};
use crate::call::{Call, Effect, Scene, Target, path};
use crate::effects::options::spellings;

fn summary(effect: &Effect) -> Option<String> {
    let place = |verb: &str, target: &Target| {
        let path = target.likely().to_string();
        let path = path::below("/app", &path).map_or(&*path, |rest| if rest.is_empty() { "." } else { rest });
        format!("{verb} {path}")
    };
    Some(match effect {
        Effect::WriteSome(selection) => place("may write", &selection.within),
        Effect::Patch { file, .. } => place("patches from", file),
        Effect::Change(Some(folder)) => place("changes", folder),
        Effect::Change(None) => "alters".into(),
        Effect::Link => "links".into(),
        Effect::Refresh => "refreshes".into(),
        Effect::Network => "network".into(),
        Effect::AwaitsInput => "waits".into(),
        Effect::Steer(_) => "steers".into(),
        Effect::Opaque(_) => "unknown".into(),
        other => place("writes", other.written()?),
    })
}

fn rows() -> impl Iterator<Item = &'static Program> {
    TABLE.iter().chain(git::SUBCOMMANDS).copied().flatten()
}

#[test]
fn every_row_has_examples_and_they_hold() {
    let scene = Scene {
        cwd: "/app".into(),
        project: "/app".into(),
        home: Some("/home".into()),
        temp: "/tmp".into(),
        ..Scene::default()
    };
    let mut wrong = Vec::new();
    for row in rows() {
        let names_row =
            |example: &&str| example.split([' ', ';', '(', ')', '.']).any(|word| row.name(word).is_some());
        if row.examples.is_empty() || !row.examples.iter().all(names_row) {
            wrong.push(format!("{}: no example, or one of another program", row.names));
        }
        for example in row.examples {
            let (command, expected) = example.rsplit_once(" => ").unwrap();
            let segments = crate::effects::segments(&Call::shell("Bash", command.into()), &scene, &[]);
            let found: BTreeSet<String> =
                segments.iter().flat_map(|segment| &segment.effects).filter_map(summary).collect();
            if found != expected.split(", ").filter(|&effect| effect != "reads").map(str::to_owned).collect()
            {
                wrong.push(format!("{example}\n    but: {}", Vec::from_iter(found).join(", ")));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn no_option_is_listed_twice_and_every_deed_is_known() {
    const DEEDS: &str =
        "reads fetches resolves edits installs creates formats alters sends runs script converses
        unknown remote helps";
    let mut wrong = Vec::new();
    for row in rows() {
        let (options, rules) = verbs::parts(row.options);
        let has_rules = matches!(row.style, Style::Verbs | Style::VerbsWithOneDash);
        assert_eq!(rules.clone().count(), row.options.matches(';').count(), "{}", row.names);
        assert!(rules.clone().all(|rule| has_rules && super::is_among(DEEDS, rule.deed)), "{}", row.names);
        assert!(options.split_ascii_whitespace().all(|entry| entry.starts_with('-')), "{}", row.names);
        for list in rules.map(|rule| rule.body).chain([options]) {
            let entries = list.split_ascii_whitespace().filter(|entry| entry.starts_with('-'));
            let mut seen = BTreeSet::new();
            let all = entries.flat_map(|entry| spellings(entry).split('|'));
            let is_wrong = |spelling: &&str| {
                !spelling.starts_with('-')
                    || (!spelling.starts_with("--") && spelling.len() != 2)
                    || !seen.insert(spelling.to_string())
            };
            wrong.extend(all.filter(is_wrong).map(|spelling| format!("{} {spelling}", row.names)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
