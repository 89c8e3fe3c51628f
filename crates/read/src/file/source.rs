//! A stream of bytes that is handed out in whole lines or all at once, and stays within the limits.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use encoding_rs::{Encoding, UTF_8};
use memchr::{memchr_iter, memrchr};
use sudokud_faults::{Bytes, Fault, FileFault};

use super::ranges::{FileCursor, UnreadLines, mend_line_ends};
use crate::limits::{Limits, as_len};
use crate::note::Note;
use crate::supervision::Supervision;

/// Bounds the memory that a chunk of tiny, bad lines can take.
const MAX_CHUNK_LINES: usize = 1 << 14;
/// The most that is read between two questions to the supervisor.
const STEP: usize = 256 << 10;

/// Why the reading of a file ended early.
#[derive(Debug)]
pub enum ReadStop {
    /// The system could not deliver the bytes.
    Io(io::Error),
    Bad(Note),
}

impl ReadStop {
    pub fn bad(fault: impl Into<Fault>) -> Self {
        Self::Bad(Note::at_line(1, fault))
    }

    pub fn by_supervisor() -> Self {
        Self::bad(FileFault::Stopped)
    }

    pub fn into_note(self) -> io::Result<Note> {
        match self {
            Self::Io(error) => Err(error),
            Self::Bad(note) => Ok(note),
        }
    }

    pub fn too_large(limits: &Limits) -> Self {
        Self::bad(FileFault::DocumentTooLarge(Bytes(limits.document.0)))
    }

    pub fn damaged_archive(error: impl std::fmt::Display) -> Self {
        Self::bad(FileFault::DamagedArchive(error.to_string()))
    }
}

impl From<io::Error> for ReadStop {
    /// An error with no system code comes from the gzip decoder.
    fn from(error: io::Error) -> Self {
        match error.raw_os_error() {
            Some(_) => Self::Io(error),
            None => Self::bad(FileFault::DamagedGzip(error.to_string())),
        }
    }
}

/// How many bytes a file has unpacked to so far. All the members of a zip archive share one.
#[derive(Clone, Debug)]
pub struct Usage {
    unpacked: Arc<AtomicU64>,
    pub supervision: Supervision,
}

impl Usage {
    pub fn new(supervision: &Supervision) -> Self {
        Self { unpacked: Arc::default(), supervision: supervision.clone() }
    }

    /// One for bytes that must not count twice.
    pub fn uncounted(&self) -> Self {
        Self::new(&self.supervision)
    }

    /// Announces that so many more bytes are about to be held in memory.
    pub fn hold(&self, bytes: usize) -> Result<(), ReadStop> {
        self.supervision.hold_more(bytes).then_some(()).ok_or_else(ReadStop::by_supervisor)
    }

    /// Reads all of `input`, which takes about `expected` bytes of memory.
    pub fn read_all(&self, input: impl Read, expected: u64) -> io::Result<Vec<u8>> {
        let (mut input, mut bytes, before) = (self.supervised(input), Vec::new(), self.supervision.held());
        // Asking for all at once keeps the job from being stopped halfway for want of memory.
        while self.supervision.set_held(before + expected.max((bytes.len() + STEP) as u64))
            && input.by_ref().take(STEP as u64).read_to_end(&mut bytes)? == STEP
        {}
        self.supervision.set_held(before + bytes.len() as u64);
        Ok(bytes)
    }

    pub fn supervised<R>(&self, input: R) -> Supervised<R> {
        Supervised { input, supervision: self.supervision.clone() }
    }

    /// How many more bytes may be read to find out whether the limit is passed.
    pub fn room(&self, limits: &Limits) -> u64 {
        limits.collection.0.saturating_add(1).saturating_sub(self.unpacked.load(Relaxed))
    }

    pub fn add(&self, bytes: u64, limits: &Limits) -> Result<(), ReadStop> {
        self.unpacked.store(self.unpacked.load(Relaxed).saturating_add(bytes), Relaxed);
        (self.room(limits) > 0)
            .then_some(())
            .ok_or_else(|| ReadStop::bad(FileFault::CollectionTooLarge(Bytes(limits.collection.0))))
    }
}

/// A stream that asks at each read whether to go on. That is how a library's long loop is made to ask.
pub struct Supervised<R> {
    input: R,
    supervision: Supervision,
}

impl<R: Read> Read for Supervised<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(STEP);
        if self.supervision.may_go_on() {
            self.input.read(&mut buffer[..len])
        } else {
            Err(io::Error::other(FileFault::Stopped))
        }
    }
}

impl<R: Seek> Seek for Supervised<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.input.seek(to)
    }
}

pub enum SourceInput {
    Stream(Box<dyn Read + Send>),
    /// A file whose bytes are its text.
    File(FileCursor),
}

impl Read for SourceInput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Stream(stream) => stream.read(buffer),
            Self::File(file) => file.read(buffer),
        }
    }
}

/// How a text was stored.
#[derive(Clone, Copy, Debug)]
pub struct TextEncoding {
    pub encoding: &'static Encoding,
    /// It started with a byte order mark.
    pub has_mark: bool,
}

pub struct Source {
    pub encoding: TextEncoding,
    input: SourceInput,
    limits: Limits,
    usage: Usage,
    /// Read, but not yet handed out.
    pending: Vec<u8>,
    next_line: u64,
    has_ended: bool,
    /// Held back until the whole lines before it are out.
    stop: Option<ReadStop>,
}

impl Source {
    pub fn new(input: SourceInput, limits: Limits, usage: Usage) -> Self {
        let encoding = TextEncoding { encoding: UTF_8, has_mark: false };
        Self {
            encoding,
            input,
            limits,
            usage,
            pending: Vec::new(),
            next_line: 1,
            has_ended: false,
            stop: None,
        }
    }

    /// All of its input, with the line ends as they are.
    pub fn into_stream(self) -> impl Read + Send {
        self.usage.supervised(self.input)
    }

    pub fn is_done(&self) -> bool {
        self.has_ended && self.pending.is_empty()
    }

    /// Why it ended early, once it is done.
    pub fn take_stop(&mut self) -> Option<ReadStop> {
        self.stop.take().map(|stop| match stop {
            ReadStop::Bad(note) => ReadStop::Bad(Note { line: self.next_line, ..note }),
            stop => stop,
        })
    }

    /// Reads until `buffer` has `len` bytes or the input ends.
    fn fill(&mut self, buffer: &mut Vec<u8>, len: usize) {
        if self.has_ended || buffer.len() >= len {
            return;
        }
        let before = buffer.len();
        let wanted = ((len - before) as u64).min(self.usage.room(&self.limits));
        let outcome = self.input.by_ref().take(wanted).read_to_end(buffer);
        let got = (buffer.len() - before) as u64;
        self.stop = outcome.map_err(ReadStop::from).and(self.usage.add(got, &self.limits)).err();
        self.has_ended = got < wanted || self.stop.is_some();
    }

    /// Passes over about `bytes` of whole lines, if they can be read later. It cannot count them, so the numbers
    /// that it gives to later lines are too low.
    pub fn skip_lines(&mut self, bytes: usize) -> Option<UnreadLines> {
        let SourceInput::File(cursor) = &mut self.input else { return None };
        let unsent = self.pending.len();
        let start = FileCursor { offset: cursor.offset - unsent as u64, ..cursor.clone() };
        let is_within_limits = |&len: &usize| {
            (unsent..=as_len(self.limits.line)).contains(&len) && (len as u64) < self.usage.room(&self.limits)
        };
        let len = start.len_of_lines(bytes).filter(|len| !self.has_ended && is_within_limits(len))?;
        self.usage.add((len - unsent) as u64, &self.limits).ok()?;
        cursor.offset = start.offset + len as u64;
        self.pending.clear();
        Some(UnreadLines { start, len })
    }

    /// Replaces `buffer` with about `bytes` of whole lines, and returns the first one's number.
    pub fn next_lines(&mut self, bytes: usize, buffer: &mut Vec<u8>) -> u64 {
        buffer.clear();
        buffer.reserve(if self.has_ended { 0 } else { bytes });
        buffer.append(&mut self.pending);
        let mut wanted = bytes;
        let mut end = loop {
            self.fill(buffer, wanted);
            mend_line_ends(buffer, self.has_ended);
            self.drop_from_long_line(buffer);
            let whole_lines = memrchr(b'\n', buffer).map_or(0, |newline| newline + 1);
            if self.has_ended {
                // The last line of a file that was cut off is not to be trusted.
                buffer.truncate(if self.stop.is_some() { whole_lines } else { buffer.len() });
                break buffer.len();
            } else if whole_lines > 0 {
                break whole_lines;
            }
            wanted = buffer.len() * 2;
        };
        let mut lines = memchr_iter(b'\n', &buffer[..end]).count();
        if let Some(newline) =
            (lines > MAX_CHUNK_LINES).then(|| memchr_iter(b'\n', buffer).nth(MAX_CHUNK_LINES - 1)).flatten()
        {
            (end, lines) = (newline + 1, MAX_CHUNK_LINES);
        }
        self.pending.extend_from_slice(&buffer[end..]);
        buffer.truncate(end);
        self.next_line += lines as u64;
        self.next_line - lines as u64
    }

    fn drop_from_long_line(&mut self, buffer: &mut Vec<u8>) {
        let limit = self.limits.line;
        let mut start = 0usize;
        while let Some(window) = buffer.get(start..=start.saturating_add(as_len(limit))) {
            let Some(newline) = memrchr(b'\n', window) else {
                buffer.truncate(start);
                self.has_ended = true;
                self.stop = Some(ReadStop::bad(FileFault::LineTooLong(Bytes(limit.0))));
                return;
            };
            start += newline + 1;
        }
    }

    /// All the input, for formats that cannot be streamed. It is likely to be `expected` bytes.
    pub fn bytes(self, expected: u64) -> Result<Vec<u8>, ReadStop> {
        let Self { input, limits, usage, .. } = self;
        let most = limits.document.0.saturating_add(1).min(usage.room(&limits));
        let bytes = usage.read_all(input.take(most), expected.min(most))?;
        if bytes.len() > as_len(limits.document) {
            return Err(ReadStop::too_large(&limits));
        }
        usage.add(bytes.len() as u64, &limits)?;
        usage.hold(0).map(|()| bytes)
    }

    pub fn whole_text(self, expected: u64) -> Result<String, ReadStop> {
        let usage = self.usage.clone();
        let mut bytes = self.bytes(expected)?;
        mend_line_ends(&mut bytes, true);
        String::from_utf8(bytes).or_else(|error| {
            usage.hold(2 * error.as_bytes().len()).map(|()| String::from_utf8_lossy(error.as_bytes()).into())
        })
    }
}
