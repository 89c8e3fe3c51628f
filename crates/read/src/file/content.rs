//! Tells from its first bytes what a file is, unpacks gzip, and decodes text.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::GzDecoder;
use sudokud_faults::{Bytes, FileFault, ForeignFormat};

use super::archive::Archive;
use super::ranges::{FileCursor, ReadAt};
use super::sheet::Sheet;
use super::source::{ReadStop, Source, SourceInput, TextEncoding, Usage};
use super::{database, workbook};
use crate::format::Format;
use crate::limits::as_len;
use crate::options::ReadOptions;

type ByteStream = Box<dyn Read + Send>;

pub enum FileContent<Look> {
    /// The text, and what was made of its start.
    Text(Box<Source>, Look),
    /// A workbook, a database or a Word document.
    Sheets(Format, Vec<Sheet>),
    Archive(Box<Archive>),
    Picture {
        bytes: Vec<u8>,
        is_pdf: bool,
    },
}

const GZIP: &[u8] = b"\x1f\x8b";
const SQLITE: &[u8] = b"SQLite format 3\0";
const SNIFF_BYTES: u64 = 512;
/// A text that is longer than the look-ahead is judged by this much of it.
const START_BYTES: u64 = 256 << 10;

pub struct Gunzipped {
    pub bytes: ByteStream,
    pub is_packed: bool,
}

/// Unpacks a stream if it is gzip.
pub fn gunzip(input: ByteStream) -> Gunzipped {
    let head = Head::of(input);
    let (is_packed, bytes) = (head.bytes.starts_with(GZIP), head.into_stream());
    let bytes =
        if is_packed { Box::new(GzipMembers(Some(GzDecoder::new(BufReader::new(bytes))))) } else { bytes };
    Gunzipped { bytes, is_packed }
}

/// `look` is shown a text, or the start of a long one, and whether that is all of it. `same_file` has
/// the bytes of `input`, if they can be had in any order.
pub fn open<Look>(
    input: ByteStream,
    same_file: Option<Arc<dyn ReadAt>>,
    options: &ReadOptions,
    usage: &Usage,
    look: impl FnOnce(&str, bool) -> Look,
) -> Result<FileContent<Look>, ReadStop> {
    let limits = &options.limits;
    let Gunzipped { bytes, is_packed } = gunzip(input);
    let mut head = Head::of(bytes);
    let starts = |magic: &[u8]| head.bytes.starts_with(magic);
    if let Some(format) = foreign_format(&head.bytes) {
        return Err(ReadStop::bad(FileFault::Foreign(format)));
    } else if is_pdf(&head.bytes) {
        let source = Source::new(SourceInput::Stream(head.into_stream()), *limits, usage.clone());
        return source.bytes(options.file_len).map(|bytes| FileContent::Picture { bytes, is_pdf: true });
    } else if is_picture(&head.bytes) {
        let most = limits.photo.0.saturating_add(1);
        let bytes = usage.read_all(head.into_stream().take(most), options.file_len.min(most))?;
        usage.add(bytes.len() as u64, limits)?;
        return match bytes.len() <= as_len(limits.photo) {
            true => Ok(FileContent::Picture { bytes, is_pdf: false }),
            false => Err(ReadStop::bad(FileFault::PictureTooLarge(Bytes(limits.photo.0)))),
        };
    } else if starts(SQLITE) {
        let source = Source::new(SourceInput::Stream(head.into_stream()), *limits, usage.clone());
        return Ok(FileContent::Sheets(
            Format::Sqlite,
            database::read(source.bytes(options.file_len)?, options, usage)?,
        ));
    } else if starts(b"PK\x03\x04") || starts(b"\xd0\xcf\x11\xe0") {
        let is_zip = starts(b"PK");
        // Only what a zip archive unpacks to counts.
        let bytes = Source::new(
            SourceInput::Stream(head.into_stream()),
            *limits,
            if is_zip { usage.uncounted() } else { usage.clone() },
        )
        .bytes(options.file_len)?;
        return Ok(match workbook::read(&bytes, is_zip, options, usage)? {
            Some((format, sheets)) => FileContent::Sheets(format, sheets),
            None => FileContent::Archive(Box::new(Archive::open(bytes, options, usage)?)),
        });
    }
    // Fresh memory is slow, so a file that is known not to fit is not read ahead in vain.
    let is_long = !is_packed && options.file_len > limits.lookahead.0;
    head.extend_to(limits.lookahead.0.min(usage.room(limits)).min(if is_long {
        START_BYTES
    } else {
        u64::MAX
    }));
    let start =
        if head.is_whole { &head.bytes } else { &head.bytes[..head.bytes.len().min(START_BYTES as usize)] };
    usage.hold(head.bytes.len())?;
    let encoding = guess_encoding(start);
    let text = encoding.unwrap_or(UTF_8).decode(start).0;
    if is_binary(&text.as_bytes()[..text.len().min(SNIFF_BYTES as usize)]) {
        return Err(ReadStop::bad(FileFault::Binary));
    }
    let look = look(&text, head.is_whole);
    // UTF-8 passes through as it is, and is checked line by line on the workers.
    let (own_encoding, mark_len) = Encoding::for_bom(start).unwrap_or((encoding.unwrap_or(UTF_8), 0));
    let input = match same_file.filter(|_| is_long && own_encoding == UTF_8) {
        Some(file) => SourceInput::File(FileCursor { file, offset: mark_len as u64 }),
        None => {
            let mut decoder = DecodeReaderBytesBuilder::new();
            decoder.encoding(encoding).bom_override(true).strip_bom(true).utf8_passthru(true);
            SourceInput::Stream(Box::new(decoder.build(head.into_stream())))
        }
    };
    let mut source = Source::new(input, *limits, usage.clone());
    source.encoding = TextEncoding { encoding: own_encoding, has_mark: mark_len > 0 };
    Ok(FileContent::Text(source.into(), look))
}

/// `None` for UTF-8. A byte order mark overrides this guess.
fn guess_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    // Damage further on is reported with its line.
    let sample = &bytes[Encoding::ascii_valid_up_to(bytes)..];
    let is_legacy =
        str::from_utf8(&sample[..sample.len().min(1 << 10)]).is_err_and(|it| it.error_len().is_some());
    // Puzzles have too few letters to tell one legacy encoding from another.
    is_legacy.then_some(WINDOWS_1252)
}

/// The start of a stream, which has been read ahead.
struct Head {
    bytes: Vec<u8>,
    rest: ByteStream,
    is_whole: bool,
}

/// Gives the error that a stream gave when it was read ahead.
struct FailedStream(Option<io::Error>);

impl Read for FailedStream {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

impl Head {
    fn of(rest: ByteStream) -> Self {
        let mut head = Self { bytes: Vec::with_capacity(SNIFF_BYTES as usize), rest, is_whole: false };
        head.extend_to(SNIFF_BYTES);
        head
    }

    fn extend_to(&mut self, len: u64) {
        let wanted = if self.is_whole { 0 } else { (len + 1).saturating_sub(self.bytes.len() as u64) };
        match self.rest.by_ref().take(wanted).read_to_end(&mut self.bytes) {
            Ok(got) => self.is_whole |= (got as u64) < wanted,
            Err(error) => self.rest = Box::new(FailedStream(Some(error))),
        }
    }

    fn into_stream(self) -> ByteStream {
        // A terminal would wait for a second end of input.
        let rest = if self.is_whole { Box::new(io::empty()) } else { self.rest };
        Box::new(Cursor::new(self.bytes).chain(rest))
    }
}

/// Like `MultiGzDecoder`, but it accepts the zeros that tapes and some tools pad a file with, as `gzip` does.
struct GzipMembers(Option<GzDecoder<BufReader<ByteStream>>>);

impl Read for GzipMembers {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let len = member.read(buffer)?;
            if len > 0 || buffer.is_empty() {
                return Ok(len);
            }
            let rest = member.get_mut();
            while let zeros @ 1.. = rest.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                rest.consume(zeros);
            }
            let has_more = !rest.fill_buf()?.is_empty();
            self.0 = self.0.take().filter(|_| has_more).map(|member| GzDecoder::new(member.into_inner()));
        }
        Ok(0)
    }
}

/// Mail and web servers may put a few bytes in front of its header.
fn is_pdf(start: &[u8]) -> bool {
    memchr::memmem::find_iter(start, b"%PDF-")
        .any(|at| matches!(start[at + 5..], [b'1' | b'2', b'.', _, b'\r' | b'\n' | b' ', ..]))
}

fn is_picture(start: &[u8]) -> bool {
    const STARTS: [&[u8]; 6] = [b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"];
    STARTS.iter().any(|magic| start.starts_with(magic))
        || start.starts_with(b"RIFF") && start.get(8..12) == Some(b"WEBP")
        // A text may start with these letters too, but has no zeros where a bitmap has the size of its header.
        || start.starts_with(b"BM") && start.get(15..18) == Some(&[0; 3])
}

fn foreign_format(start: &[u8]) -> Option<ForeignFormat> {
    const MAGIC_BYTES: &[(usize, &[u8], ForeignFormat)] = &[
        (0, b"version https://git-lfs", ForeignFormat::GitLfsPointer),
        (0, b"{\\rtf", ForeignFormat::Rtf),
        (0, b"\x93NUMPY", ForeignFormat::Npy),
        (0, b"SAVEFILE:41:Simon", ForeignFormat::TathamSave),
        (0, b"PAR1", ForeignFormat::Parquet),
        (0, GZIP, ForeignFormat::GzipInGzip),
        (0, b"PK\x05\x06", ForeignFormat::EmptyZip),
        (0, b"7z\xbc\xaf", ForeignFormat::SevenZip),
        (0, b"Rar!", ForeignFormat::Rar),
        (0, b"\xfd7zXZ", ForeignFormat::Xz),
        (0, b"\x28\xb5\x2f\xfd", ForeignFormat::Zstd),
        (4, b"1AY&SY", ForeignFormat::Bzip2),
        (257, b"ustar", ForeignFormat::Tar),
        (4, b"ftyp", ForeignFormat::Heic),
    ];
    let matches = |at: usize, magic| start.get(at..).is_some_and(|bytes| bytes.starts_with(magic));
    MAGIC_BYTES.iter().find(|(at, magic, _)| matches(*at, magic)).map(|&(.., format)| format)
}

/// One stray control byte spoils only its line; many mean that this is no text.
fn is_binary(start: &[u8]) -> bool {
    let is_odd = |byte: &&u8| **byte < b' ' && !b"\t\n\r\x0c\x1a\x1b".contains(byte);
    start.iter().filter(is_odd).count() > 1 + start.len() / 25
}
