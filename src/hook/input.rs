//! The payload's bytes. They live until the process ends.

use std::io::{self, Read};

use memmap2::MmapMut;

/// Far more than a model can write in one call.
const MAX_BYTES: usize = 64 << 20;
/// Past this size, memory is made ready a stretch at a time: a fault for each page costs more.
const STRETCH: usize = 128 << 10;

/// A payload past the limit is cut, and so fails to decode.
pub fn read(mut input: impl Read) -> io::Result<&'static [u8]> {
    let mut start = Vec::with_capacity(2048);
    if input.by_ref().take(STRETCH as u64).read_to_end(&mut start)? < STRETCH {
        return Ok(start.leak());
    }
    let buffer = Box::leak(Box::new(MmapMut::map_anon(MAX_BYTES)?));
    let (mut input, mut length) = (start.chain(input), 0_usize);
    loop {
        #[cfg(target_os = "linux")]
        if length % STRETCH == 0 && length < MAX_BYTES {
            let _ = buffer.advise_range(memmap2::Advice::PopulateWrite, length, STRETCH);
        }
        let end = (length + 1).next_multiple_of(STRETCH).min(MAX_BYTES);
        match input.read(&mut buffer[length..end]) {
            Ok(0) => return Ok(&buffer[..length]),
            Ok(count) => length += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}
