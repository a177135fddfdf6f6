#![no_main]

use aowlcode_mode::language::Language;
use aowlcode_mode::tools::declarations::{Limits, Parsed};

// The first byte chooses the language.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let [choice, text @ ..] = bytes {
        let language = Language::OUTLINED[usize::from(*choice) % Language::OUTLINED.len()];
        let _ = Parsed::of_text(language, "", text.to_vec(), Limits::USUAL);
    }
});
