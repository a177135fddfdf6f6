//! Transcripts as they are found: cut off, repeated, out of order and saved by other programs.

use aowlcode_mode::report::transcript::{LONGEST_ROW, entries};
use proptest::prelude::*;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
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

/// Several frames, with a frame to skip among them.
fn compressed(parts: &[&str]) -> Vec<u8> {
    let frame = |part: &&str| compress_to_vec(part.as_bytes(), CompressionLevel::Fastest);
    parts.iter().map(frame).collect::<Vec<_>>().join(&b"\x5e\x2a\x4d\x18\x02\0\0\0hi"[..])
}

#[test]
fn compressed_rollouts_are_found_and_read_whole() {
    let (world, mut expected) = (World::new(), Totals::default());
    let project = json!(world.project).to_string();
    let text =
        generated::session(2, 200, &mut expected).replacen("/home/dev/app", project.trim_matches('"'), 1);
    let bytes = compressed(&[&text[..50], "", &text[50..]]);
    world.write(world.home().join(".codex/sessions/2026/03/01/rollout-1.jsonl.zst"), &bytes);
    world.write("past/ONE.JSONL.ZST", &bytes);
    for report in
        [world.json("replay", &[]), world.json("replay", &["past"]), world.replay_bytes(&bytes, &[])]
    {
        assert_eq!(report["problems"], json!([]));
        assert_eq!(serde_json::from_value::<Totals>(report).unwrap(), expected);
    }
}

#[test]
fn damaged_compression_is_reported_and_what_came_before_counts() {
    let (world, whole) = (World::new(), compressed(&[&pair("a"), &pair("b")]));
    let mut wrong_checksum = whole.clone();
    *wrong_checksum.last_mut().unwrap() ^= 1;
    for damaged in [&whole[..whole.len() - 9], &wrong_checksum, &[&whole, &b"junk"[..]].concat()] {
        let report = world.replay_bytes(damaged, &[]);
        assert_ne!(report["calls"], 0);
        has(&report["problems"].to_string(), &["past.jsonl", "damaged Zstandard"]);
    }
    // Nothing tells whose session this was.
    world.write(world.home().join(".codex/sessions/rollout-1.jsonl.zst"), &whole[..20]);
    has(&world.run(&["replay"]), &["rollout-1.jsonl.zst", "damaged Zstandard"]);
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
        // A row holds a folder, a reply with its usage, and at most one call or result.
        prop_assert!(entries(&bytes).0.len() + 4 >= whole.len());
    }
}
