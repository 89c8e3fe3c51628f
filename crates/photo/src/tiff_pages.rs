//! The pages of a TIFF file, which is how some scanners save a stack of sheets.

use std::io::Cursor;

use tiff::decoder::Decoder;
use tiff::tags::Tag;

use crate::error::PhotoError;

/// Where each page starts, for up to `most` pages. It is empty unless the file is a TIFF.
pub fn starts(bytes: &[u8], most: usize) -> Result<Vec<u32>, PhotoError> {
    let mut starts = Vec::new();
    let Ok(mut decoder) = Decoder::new(Cursor::new(bytes)) else { return Ok(starts) };
    loop {
        let kind: Option<u32> =
            decoder.find_tag_unsigned(Tag::NewSubfileType).map_err(PhotoError::damaged)?;
        // Its lowest bit marks a thumbnail.
        if kind.unwrap_or(0) & 1 == 0 {
            starts.extend(decoder.ifd_pointer().and_then(|pointer| u32::try_from(pointer.0).ok()));
        }
        if !decoder.more_images() || starts.len() == most {
            return Ok(starts);
        }
        decoder.next_image().map_err(PhotoError::damaged)?;
    }
}

/// A copy of the file whose first page is the one at `start`, since only that one is ever decoded.
pub fn starting_at(bytes: &[u8], start: u32) -> Vec<u8> {
    let start = if bytes.starts_with(b"II") { start.to_le_bytes() } else { start.to_be_bytes() };
    [&bytes[..4], &start, &bytes[8..]].concat()
}
