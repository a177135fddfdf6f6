#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    aowlcode_mode::report::transcript::entries(bytes);
});
