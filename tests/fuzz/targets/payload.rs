#![no_main]

use aowlcode_mode::host::{Event, Host};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for host in Host::ALL {
        if let Some(Event::BeforeTool(call)) =
            host.profile().decode(&String::from_utf8_lossy(bytes)).map(|payload| payload.event)
        {
            aowlcode_mode_fuzz::judge(host, &call);
        }
    }
});
