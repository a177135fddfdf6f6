#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let script = String::from_utf8_lossy(bytes);
    for program in ["sed -n -e", "awk --", "grep -e"] {
        aowlcode_mode_fuzz::judge_command(format!("{program} {} a.nim", shell_words::quote(&script)));
    }
});
