#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| aowlcode_mode_fuzz::judge_command(
    String::from_utf8_lossy(bytes).into()
));
