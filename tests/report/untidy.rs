//! Transcripts as they are found: cut off, repeated, out of order and saved by other programs.

use aowlcode_mode::report::transcript::{LONGEST_ROW, entries};
use proptest::prelude::*;
use serde_json::json;

use crate::generated::{self, Totals, lines, result};
use crate::support::{World, has};
use crate::{bash, output, totals};

fn pair(id: &str) -> String {
    lines(&[bash(id, "cat src/a.nim"), output(id, 10)])
}

#[test]
fn line_ends_marks_and_encodings_change_nothing() {
    let (world, text) = (World::new(), pair("a") + &pair("b"));
    let utf_16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms = [
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\n \n\r\n").into_bytes(),
        text.trim_end().into(),
        format!("\u{feff}{}\u{feff}{}", pair("a"), pair("b")).into_bytes(),
        format!("{}\0\0{}", pair("a"), pair("b")).into_bytes(),
        text.bytes().map(|byte| if byte == b'x' { 0xff } else { byte }).collect(),
        utf_16,
    ];
    for (index, form) in forms.iter().enumerate() {
        let report = world.replay_bytes(form, &[]);
        assert_eq!((totals(&report), &report["unreadable_rows"]), ([2, 2, 20, 20], &json!(0)), "{index}");
    }
}

#[test]
fn bad_rows_are_counted_and_unknown_ones_are_not() {
    let unknown = lines(&[
        json!({"type": "novel", "message": 3}),
        json!({"type": "assistant", "message": "text"}),
        json!({"type": "user", "cwd": 7, "timestamp": [], "message": {"content": [null, 4, {"type": 1}]}}),
    ]);
    let overlong = lines(&[json!({"type": "user", "content": "x".repeat(LONGEST_ROW)})]);
    let text = ["not json\n", &unknown, &overlong, &pair("a"), &pair("b")[..pair("b").len() - 30]].concat();
    let world = World::new();
    let report = world.replay_bytes(text, &[]);
    assert_eq!(totals(&report), [2, 2, 10, 10]);
    assert_eq!(
        ["rows", "unreadable_rows", "overlong_rows", "without_result"].map(|key| &report[key]),
        [9, 3, 1, 1]
    );
    has(&world.run(&["replay", "past.jsonl"]), &["3 rows of 9 could not be read", "32.00 MB"]);
}

#[test]
fn a_result_counts_its_text_in_utf_8() {
    let image = json!({"type": "image", "source": {"data": "AAAA"}});
    let rows = [
        result("early", json!("é\n😀")),
        bash("early", "ls"),
        bash("blocks", "ls"),
        bash("surrogate", "cat src/LONE.nim"),
        result("surrogate", json!("aLONE")),
        result(
            "blocks",
            json!([{"type": "text", "text": "ab"}, image, "stray", {"type": "text", "text": "c"}]),
        ),
        output("orphan", 500),
    ];
    let report = World::new().replay_bytes(lines(&rows).replace("LONE", "\\ud83d"), &[]);
    assert_eq!(totals(&report), [3, 1, 7 + 3 + 4, 4]);
}

#[test]
fn a_call_that_a_resumed_session_repeats_counts_once() {
    let world = World::new();
    world.write("past/1.jsonl", pair("a") + &lines(&[bash("b", "cat src/a.nim")]));
    world.write("past/2.jsonl", pair("a") + &pair("b") + &pair("c"));
    world.write("past/3.jsonl", lines(&[bash("a", "another call with the same id"), output("a", 1)]));
    let report = world.json("replay", &["past", "past/2.jsonl"]);
    assert_eq!(totals(&report), [4, 3, 31, 30]);
    assert_eq!([&report["repeated_calls"], &report["transcripts"]], [2, 3]);
}

#[test]
fn control_codes_never_reach_the_terminal() {
    let mut world = World::new();
    world.set("CLICOLOR_FORCE", "1");
    let codes = "\u{1b}]0;title\u{7}\u{9b}2J\r\u{202e}";
    let rows = [bash("a", &format!("rg '{codes}' src")), output("a", 9), bash("b", codes), output("b", 9)];
    let report = world.replay(&rows, &[]).to_string();
    let text = world.run(&["replay", "past.jsonl"]).replace("\u{1b}[1m", "").replace("\u{1b}[0m", "");
    for shown in [text, report] {
        has(&shown, &["title"]);
        assert!(!shown.contains(['\u{1b}', '\u{7}', '\u{9b}', '\r', '\u{202e}']), "{shown:?}");
    }
}

proptest! {
    #[test]
    fn damage_costs_only_the_rows_that_it_touches(session in 1..3_usize, at in 0..8_000_usize, junk: Vec<u8>) {
        let mut bytes = generated::session(session, 6, &mut Totals::default()).into_bytes();
        let (whole, _) = entries(&bytes);
        let at = at % bytes.len();
        bytes.splice(at..at, junk);
        // A row holds a folder and at most one call or result.
        prop_assert!(entries(&bytes).0.len() + 2 >= whole.len());
    }
}
