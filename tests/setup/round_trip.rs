//! Install then uninstall gives back generated settings files, in any layout, byte for byte.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::machine::*;

/// What may stand between two tokens, in files of different styles.
const STYLES: [&[&str]; 6] = [
    &[""],
    &["", " "],
    &["", "\n", "\n  ", "\n    ", "\n\n"],
    &["", "\r\n", "\r\n\t", "\t"],
    &["", " ", "\n  ", " // a, \"b\" } \n", "/* ] */", "\n// é\n  "],
    &["", "\r\n ", "// c\r\n", " /*\r\n*/ "],
];

fn object_of(keys: Vec<&'static str>, value: impl Strategy<Value = Value>) -> impl Strategy<Value = Value> {
    let count = keys.len();
    (subsequence(keys, 0..=count), prop::collection::vec(value, count))
        .prop_map(|(keys, values)| keys.into_iter().zip(values).collect())
}

fn settings() -> impl Strategy<Value = Value> {
    let text = || "[a-z/\"\\\\ ,é{\\]]{0,6}";
    let group = text().prop_map(|command| json!({"hooks": [{"type": "command", "command": command}]}));
    let groups =
        prop::collection::vec(prop_oneof![group, Just(json!({"hooks": []}))], 0..3).prop_map(Value::from);
    let hooks = object_of(vec!["PreToolUse", "BeforeTool", "Stop", "Notification"], groups);
    let permissions =
        object_of(vec!["allow", "deny"], prop::collection::vec(text(), 0..3).prop_map(Value::from));
    let members = (text(), hooks, permissions, text()).prop_map(|(env, hooks, permissions, model)| {
        vec![
            ("env", json!({"A": env})),
            ("hooks", hooks),
            ("permissions", permissions),
            ("model", json!(model)),
        ]
    });
    members.prop_flat_map(|members| subsequence(members, 0..=4)).prop_map(Value::from_iter)
}

fn tokens(value: &Value) -> Vec<String> {
    let (open, close, members): (_, _, Vec<_>) = match value {
        Value::Array(list) => ("[", "]", list.iter().map(tokens).collect()),
        Value::Object(map) => {
            let member = |(key, own)| [vec![json!(key).to_string(), ":".into()], tokens(own)].concat();
            ("{", "}", map.iter().map(member).collect())
        }
        _ => return vec![value.to_string()],
    };
    [vec![open.into()], members.join(&",".to_owned()), vec![close.into()]].concat()
}

/// A file's text, and the settings in it. One in ten has none.
fn file() -> impl Strategy<Value = (String, Option<Value>)> {
    let gaps = select(&STYLES[..]).prop_flat_map(|style| prop::collection::vec(select(style), 1..40));
    (
        prop::option::weighted(0.9, settings()),
        gaps,
        select(&["", "\u{feff}"][..]),
        select(&["", "\n", "// end"][..]),
    )
        .prop_map(|(value, gaps, mark, end)| {
            let tokens = value.iter().flat_map(tokens).chain([end.to_owned()]);
            let body: String =
                tokens.zip(gaps.iter().cycle()).map(|(token, gap)| format!("{gap}{token}")).collect();
            (format!("{mark}{body}"), value)
        })
}

/// Whether `after` has all that `before` had, in the same places.
fn keeps(before: &Value, after: &Value) -> bool {
    match before {
        Value::Object(map) => map.iter().all(|(key, own)| keeps(own, &after[key])),
        Value::Array(list) => after.as_array().is_some_and(|longer| longer.starts_with(list)),
        _ => before == after,
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn uninstall_restores_the_bytes((text, value) in file(), (host, path) in select(&HOSTS[..])) {
        let machine = Machine::new();
        machine.write(path, &text);
        let before = machine.snapshot();
        let install = ["install", "--host", host, "--allow-tools"];

        machine.run(&install);
        assert_has(&machine.json(path)["hooks"]["SessionStart"].to_string(), "aowlcode-mode");
        prop_assert!(value.is_none_or(|value| keeps(&value, &machine.json(path))));

        let once = machine.snapshot();
        machine.run(&install);
        prop_assert_eq!(machine.snapshot(), once);

        machine.run(&["uninstall"]);
        prop_assert_eq!(machine.read(path), text);
        prop_assert_eq!(machine.snapshot(), before);
    }
}
