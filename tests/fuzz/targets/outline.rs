#![no_main]

use aowlcode_mode::language::Language;

// The first byte chooses the language.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let [choice, text @ ..] = bytes {
        let language = Language::ALL[usize::from(*choice) % Language::ALL.len()];
        let _ = aowlcode_mode::tools::declarations::declarations(language, text);
    }
});
