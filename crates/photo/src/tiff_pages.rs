//! The pages of a TIFF file, which is how some scanners save a stack of sheets.

use std::io::Cursor;

use tiff::decoder::Decoder;
use tiff::tags::Tag;

/// No page can start here, so decoding it says that the file is damaged.
const NOWHERE: u32 = u32::MAX;

/// Where each page starts, for up to `most` pages. It is empty unless the file is a TIFF.
pub fn starts(bytes: &[u8], most: usize) -> Vec<u32> {
    let mut starts = Vec::new();
    let Ok(mut decoder) = Decoder::new(Cursor::new(bytes)) else { return starts };
    // A page may come with a few thumbnails.
    for _ in 0..4 * most {
        // The lowest bit marks a thumbnail.
        if decoder.find_tag_unsigned(Tag::NewSubfileType).ok().flatten().unwrap_or(0u32) & 1 == 0 {
            starts
                .push(decoder.ifd_pointer().and_then(|pointer| pointer.0.try_into().ok()).unwrap_or(NOWHERE));
        }
        if !decoder.more_images() || starts.len() == most {
            return starts;
        } else if decoder.next_image().is_err() {
            break;
        }
    }
    starts.push(NOWHERE);
    starts
}

/// A copy of the file whose first page is the one at `start`, since only that one is ever decoded.
pub fn starting_at(bytes: &[u8], start: u32) -> Vec<u8> {
    let start = if bytes.starts_with(b"II") { start.to_le_bytes() } else { start.to_be_bytes() };
    [&bytes[..4], &start, &bytes[8..]].concat()
}

/// Whether it is a TIFF that has the lowest bit of each byte first. The decoder would take that for damage.
pub(crate) fn has_reversed_bits(bytes: &[u8]) -> bool {
    Decoder::new(Cursor::new(bytes))
        .is_ok_and(|mut decoder| matches!(decoder.find_tag_unsigned(Tag::FillOrder), Ok(Some(2u16))))
}
