//! Compression.

use std::io::{self, Read, Write};

use flate2::bufread::MultiGzDecoder;
use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};

use super::encoding::{decoded_text, from_base64, to_base64};
use crate::diagnostic::Fault;
use crate::function::Call;
use crate::text::Str;

builtins! {
    /// Compresses a string with gzip, and encodes the bytes as Base64.
    #[example(r#"base64gzip("a")"# => r#""H4sIAAAAAAAA/0oEAAAA//8BAAD//0O+t+gBAAAA""#)]
    fn base64gzip(call: &Call, text: &str) -> String {
        call.context.spend(SETUP_STEPS + text.len() * STEPS_PER_BYTE)?;
        gzip(text.as_bytes()).map(to_base64).map_err(|error| Fault::call("compression failed").detail(error))
    }

    /// Decodes Base64, and decompresses the bytes with gzip. The result must be UTF-8.
    #[example(r#"base64gunzip(base64gzip("hi"))"# => r#""hi""#)]
    fn base64gunzip(call: &Call, base64: &str) -> Str {
        let compressed = from_base64(base64)?;
        // Measuring first keeps a small input from filling the memory before it is refused.
        let gunzip = || MultiGzDecoder::new(compressed.as_slice()).take(call.context.memory_left() as u64 + 1);
        let size = io::copy(&mut gunzip(), &mut io::sink()).map_err(not_gzip)? as usize;
        call.context.ensure_room(size)?;
        call.context.spend(SETUP_STEPS + size / 2)?;
        let mut bytes = Vec::with_capacity(size);
        gunzip().read_to_end(&mut bytes).map_err(not_gzip)?;
        decoded_text(&bytes)
    }
}

const SETUP_STEPS: usize = 2000;
const STEPS_PER_BYTE: usize = 4;

/// Frames the data as OpenTofu does, which flushes it and then ends with an empty stored block.
fn gzip(bytes: &[u8]) -> io::Result<Vec<u8>> {
    const HEADER: [u8; 10] = [0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 0xFF];
    const LAST_BLOCK: [u8; 5] = [1, 0, 0, 0xFF, 0xFF];

    let mut encoder = DeflateEncoder::new(HEADER.to_vec(), Compression::default());
    encoder.write_all(bytes)?;
    encoder.flush()?;
    let mut checksum = Crc::new();
    checksum.update(bytes);
    let trailer = [checksum.sum(), checksum.amount()].map(u32::to_le_bytes);
    Ok([encoder.get_ref().as_slice(), &LAST_BLOCK, trailer.as_flattened()].concat())
}

fn not_gzip(error: io::Error) -> Fault {
    Fault::argument(0, "the decoded bytes must be gzip data").detail(error)
}
