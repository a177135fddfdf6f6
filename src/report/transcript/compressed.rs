//! Zstandard, in which Codex keeps its older rollouts.

use std::io::{self, BufRead, BufReader, Read};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

/// The text of a file or pipe, which its first bytes show to be compressed or not.
pub fn opened<'a>(mut source: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut start = Vec::new();
    source.by_ref().take(4).read_to_end(&mut start)?;
    let is_compressed = matches!(start[..], [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18]);
    let source = io::Cursor::new(start).chain(source);
    Ok(if is_compressed {
        Box::new(Frames { source: BufReader::new(source), decoder: FrameDecoder::new(), is_in_frame: false })
    } else {
        Box::new(source)
    })
}

/// The library's own reader stops after one frame, and does not compare checksums.
struct Frames<R> {
    source: BufReader<R>,
    decoder: FrameDecoder,
    is_in_frame: bool,
}

impl<R: Read> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.is_in_frame || self.decoder.can_collect() == 0 {
            if !self.is_in_frame {
                if self.source.fill_buf()?.is_empty() {
                    return Ok(0);
                }
                self.start_frame()?;
            } else if self.decoder.is_finished() {
                self.is_in_frame = false;
                let stated = self.decoder.get_checksum_from_data();
                if stated.is_some() && stated != self.decoder.get_calculated_checksum() {
                    return Err(damaged("wrong checksum"));
                }
            } else {
                let one = BlockDecodingStrategy::UptoBlocks(1);
                self.decoder.decode_blocks(&mut self.source, one).map_err(damaged)?;
            }
        }
        self.decoder.read(buffer)
    }
}

impl<R: Read> Frames<R> {
    fn start_frame(&mut self) -> io::Result<()> {
        match self.decoder.reset(&mut self.source) {
            Ok(()) => self.is_in_frame = true,
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length, ..
            })) => {
                if io::copy(&mut self.source.by_ref().take(length.into()), &mut io::sink())? < length.into() {
                    return Err(damaged("it ends early"));
                }
            }
            Err(error) => return Err(damaged(error)),
        }
        Ok(())
    }
}

fn damaged(cause: impl ToString) -> io::Error {
    io::Error::other(format!("damaged Zstandard data ({})", cause.to_string()))
}
