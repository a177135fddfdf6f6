#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let script = String::from_utf8_lossy(bytes);
    let readers = ["sed -n -e", "awk --", "grep -e", "python3 -c", "node -e", "psql -c", "ed <<<", "git apply <<<"];
    for program in readers {
        aowlcode_mode_fuzz::judge_command(format!("{program} {} a.nim", shell_words::quote(&script)));
    }
    // These have grammars of their own for their words.
    for program in ["find . -delete", "tar", "zip", "perl -i", "npm", "rm"] {
        aowlcode_mode_fuzz::judge_command(format!("{program} {}", shell_words::join(script.split(' '))));
    }
});
