//! The decoding step: unpacks gzip, turns UTF-16 into UTF-8, and names the
//! kinds of file that hold no readable puzzle.

use std::io::{Cursor, Read};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use crate::limits::{Limits, as_len, spell_size};
use crate::source::{ReadStop, Source};

type ByteStream = Box<dyn Read + Send>;

pub enum FileContent {
    Text(Source),
    Zip(Vec<u8>),
    Image(Vec<u8>),
}

const SNIFF_BYTES: u64 = 512;
const GZIP: &[u8] = b"\x1f\x8b";

pub fn decode(input: ByteStream, limits: &Limits) -> Result<FileContent, ReadStop> {
    let (mut start, mut rest) = sniff(input)?;
    if start.starts_with(GZIP) {
        (start, rest) = sniff(Box::new(MultiGzDecoder::new(Cursor::new(start).chain(rest))))?;
    }
    if let Some(refusal) = refusal(&start) {
        return Err(ReadStop::bad(refusal));
    }
    if start.starts_with(b"\x89PNG")
        || start.starts_with(b"\xff\xd8\xff")
        || start.starts_with(b"RIFF") && start.get(8..12) == Some(b"WEBP")
    {
        let limit = limits.photo;
        rest.take((limit.0 + 1).saturating_sub(start.len() as u64)).read_to_end(&mut start)?;
        return match start.len() > as_len(limit) {
            true => Err(ReadStop::bad(format!(
                "The picture is past the limit of {}. Scale it down, or raise max_photo_size.",
                spell_size(limit)
            ))),
            false => Ok(FileContent::Image(start)),
        };
    }
    let is_zip = start.starts_with(b"PK\x03\x04");
    let utf16 = utf16(&start);
    if !is_zip && utf16.is_none() && is_binary(&start) {
        return Err(ReadStop::bad("This is binary data, not text. Save the puzzle as plain text."));
    }
    if start.starts_with(b"\xef\xbb\xbf") {
        start.drain(..3);
    }
    let whole = Cursor::new(start).chain(rest);
    if is_zip {
        return Source::new(Box::new(whole), *limits).bytes().map(FileContent::Zip);
    }
    let text: ByteStream = match utf16 {
        Some(_) => Box::new(DecodeReaderBytesBuilder::new().encoding(utf16).strip_bom(true).build(whole)),
        None => Box::new(whole),
    };
    Ok(FileContent::Text(Source::new(text, *limits)))
}

fn sniff(mut input: ByteStream) -> Result<(Vec<u8>, ByteStream), ReadStop> {
    let mut start = Vec::with_capacity(SNIFF_BYTES as usize);
    input.by_ref().take(SNIFF_BYTES).read_to_end(&mut start)?;
    Ok((start, input))
}

fn refusal(start: &[u8]) -> Option<String> {
    const AS_TEXT: &str = "Copy the puzzle into a plain text file.";
    const UNPACK: &str = "Unpack it, and use the files inside.";
    const AS_UTF8: &str = "Save it as UTF-8.";
    const AS_JPEG: &str = "Export it as JPEG or PNG.";
    const KINDS: &[(usize, &[u8], &str, &str)] = &[
        (
            0,
            b"version https://git-lfs",
            "a Git LFS pointer, not the file itself",
            "Run `git lfs pull`, and use the real file.",
        ),
        (0, b"%PDF-", "a PDF", AS_TEXT),
        (0, b"{\\rtf", "an RTF file", AS_TEXT),
        (
            0,
            b"\xd0\xcf\x11\xe0",
            "an old or encrypted Word or Excel file",
            "Save it as xlsx, CSV or plain text.",
        ),
        (0, b"SQLite format 3", "an SQLite database", "Export the puzzles as CSV."),
        (0, b"PAR1", "a Parquet file", "Export the puzzles as CSV."),
        (0, GZIP, "a gzip archive inside a gzip archive", UNPACK),
        (0, b"PK\x05\x06", "an empty zip archive", UNPACK),
        (0, b"7z\xbc\xaf", "a 7z archive", UNPACK),
        (0, b"Rar!", "a RAR archive", UNPACK),
        (0, b"\xfd7zXZ", "an xz archive", UNPACK),
        (0, b"\x28\xb5\x2f\xfd", "a zstd archive", UNPACK),
        (4, b"1AY&SY", "a bzip2 archive", UNPACK),
        (257, b"ustar", "a tar archive", UNPACK),
        (0, b"\xff\xfe\0\0", "UTF-32 text", AS_UTF8),
        (0, b"\0\0\xfe\xff", "UTF-32 text", AS_UTF8),
        (0, b"GIF8", "a GIF picture", AS_JPEG),
        (4, b"ftyp", "a HEIC or AVIF picture, or a video", AS_JPEG),
    ];
    let matches = |at: usize, magic| start.get(at..).is_some_and(|bytes| bytes.starts_with(magic));
    let (_, _, what, fix) = KINDS.iter().find(|(at, magic, ..)| matches(*at, magic))?;
    Some(format!("This is {what}. {fix}"))
}

/// With no byte order mark, UTF-16 shows as a zero in every other byte.
fn utf16(start: &[u8]) -> Option<&'static Encoding> {
    let is_ascii = |unit: &&[u8; 2], zero: usize| {
        unit[zero] == 0 && matches!(unit[1 - zero], b' '..=b'~' | b'\t' | b'\n' | b'\r')
    };
    let zeros = |offset| start.as_chunks().0.iter().filter(|unit| is_ascii(unit, offset)).count();
    let has_nul = start.as_chunks().0.contains(&[0, 0]);
    let mostly =
        |offset: usize| !has_nul && zeros(offset) * 6 > start.len() && zeros(offset) > zeros(1 - offset);
    match start {
        [0xff, 0xfe, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] => Some(UTF_16BE),
        _ if mostly(1) => Some(UTF_16LE),
        _ if mostly(0) => Some(UTF_16BE),
        _ => None,
    }
}

/// One stray control byte spoils only its line; many mean that this is no text.
fn is_binary(start: &[u8]) -> bool {
    let odd = |byte: &&u8| **byte < b' ' && !b"\t\n\r\x0c\x1a\x1b".contains(byte);
    start.iter().filter(odd).count() > 1 + start.len() / 25
}
