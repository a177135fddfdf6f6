//! The program as it is linked and started.

use assert_cmd::Command;

const BINARY: &str = env!("CARGO_BIN_EXE_aowlcode-mode");

#[test]
fn the_hook_prints_its_help_whatever_else_it_is_given() {
    for arguments in [&["hook", "-h"][..], &["hook", "--help"], &["HOOK", "--host", "emacs", "-h"]] {
        let output = Command::new(BINARY).env_clear().args(arguments).assert().code(0).stderr("");
        let help = String::from_utf8_lossy(&output.get_output().stdout);
        assert!(help.contains("--host <HOST>"), "{arguments:?}: {help}");
    }
}

#[test]
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
fn relocations_are_read_only_and_no_segment_is_both_writable_and_executable() {
    const GNU_RELRO: u32 = 0x6474_e552;
    const WRITE_AND_EXECUTE: u32 = 0b011;
    let file = std::fs::read(BINARY).unwrap();
    let first = usize::from_ne_bytes(file[32..40].try_into().unwrap());
    let count = u16::from_ne_bytes(file[56..58].try_into().unwrap());
    let word = |bytes: &[u8]| u32::from_ne_bytes(bytes[..4].try_into().unwrap());
    let segments = || file[first..].chunks(56).take(count.into());
    assert!(segments().any(|header| word(header) == GNU_RELRO));
    assert!(segments().all(|header| word(&header[4..]) & WRITE_AND_EXECUTE != WRITE_AND_EXECUTE));
}
