//! The payload's bytes. They live until the process ends.

use std::io::{self, Read};

use memmap2::MmapMut;

/// Far more than a model can write in one call.
const MAX_BYTES: usize = 64 << 20;
/// From here on, faulting in small pages costs more than clearing a huge one.
const LARGE_BYTES: usize = 256 << 10;

/// A payload past the limit is cut, and so fails to decode.
pub fn read(mut input: impl Read) -> io::Result<&'static [u8]> {
    let mut start = Vec::with_capacity(2048);
    if input.by_ref().take(LARGE_BYTES as u64).read_to_end(&mut start)? < LARGE_BYTES {
        return Ok(start.leak());
    }
    let buffer = Box::leak(Box::new(MmapMut::map_anon(MAX_BYTES)?));
    #[cfg(target_os = "linux")]
    let _ = buffer.advise(memmap2::Advice::HugePage);
    buffer[..LARGE_BYTES].copy_from_slice(&start);
    let mut length = LARGE_BYTES;
    loop {
        match input.read(&mut buffer[length..]) {
            Ok(0) => return Ok(&buffer[..length]),
            Ok(count) => length += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}
