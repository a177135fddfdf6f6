#![no_main]

use aowlcode_mode::shell::{Fault, Reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    // Whatever follows a line, that line is read, and it changes nothing in how the rest is read.
    let (alone, fault) = Reader::default().read(&text);
    if !text.contains(['\0', '\u{feff}']) && !matches!(fault, Some(Fault::Limit(_))) {
        let (after_line, same_fault) = Reader::default().read(&format!("a | b\n{text}"));
        assert_eq!((format!("{:?}", &after_line[1..]), same_fault), (format!("{alone:?}"), fault));
    }
    aowlcode_mode_fuzz::judge_command(text.into());
});
