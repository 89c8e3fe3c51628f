//! A stream of bytes that is handed out in whole lines or all at once, and stays within the limits.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use memchr::{memchr_iter, memrchr};

use crate::limits::{Limits, as_len, spell_size};
use crate::note::Note;

/// Bounds the memory that a chunk of tiny, bad lines can take.
const MAX_CHUNK_LINES: usize = 1 << 14;

/// Why the reading of a file ended early.
#[derive(Debug)]
pub enum ReadStop {
    /// The system could not deliver the bytes.
    Io(io::Error),
    Bad(Note),
}

impl ReadStop {
    pub fn bad(message: impl Into<String>) -> Self {
        Self::Bad(Note::at_line(1, message))
    }

    pub fn into_note(self) -> io::Result<Note> {
        match self {
            Self::Io(error) => Err(error),
            Self::Bad(note) => Ok(note),
        }
    }

    pub fn too_large(limits: &Limits) -> Self {
        Self::bad(format!(
            "The file is past the limit of {} for JSON, XML and unpacked xlsx. Save it with one puzzle a line, or raise max_document_size.",
            spell_size(limits.document)
        ))
    }

    pub fn damaged_archive(error: impl std::fmt::Display) -> Self {
        Self::bad(format!(
            "The workbook or zip archive is damaged or cut short ({error}). Copy or save it again."
        ))
    }
}

impl From<io::Error> for ReadStop {
    /// An error with no system code comes from the gzip decoder.
    fn from(error: io::Error) -> Self {
        match error.raw_os_error() {
            Some(_) => Self::Io(error),
            None => Self::bad(format!(
                "The gzip data is damaged or cut short ({error}). Copy or compress the file again."
            )),
        }
    }
}

/// How many bytes a file has unpacked to so far. All the members of a zip archive share one.
#[derive(Clone, Debug, Default)]
pub struct Usage(Arc<AtomicU64>);

impl Usage {
    /// How many more bytes may be read to find out whether the limit is passed.
    pub fn room(&self, limits: &Limits) -> u64 {
        limits.collection.0.saturating_add(1).saturating_sub(self.0.load(Relaxed))
    }

    pub fn add(&self, bytes: u64, limits: &Limits) -> Result<(), ReadStop> {
        self.0.store(self.0.load(Relaxed).saturating_add(bytes), Relaxed);
        (self.room(limits) > 0).then_some(()).ok_or_else(|| {
            ReadStop::bad(format!(
                "The file is past the limit of {}; the rest was not read. Split it, or raise max_collection_size.",
                spell_size(limits.collection)
            ))
        })
    }
}

pub struct Source {
    input: Box<dyn Read + Send>,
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
    pub fn new(input: Box<dyn Read + Send>, limits: Limits, usage: Usage) -> Self {
        Self { input, limits, usage, pending: Vec::new(), next_line: 1, has_ended: false, stop: None }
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
                self.stop = Some(ReadStop::bad(format!(
                    "The line is past the limit of {}; the rest of the file was not read. Put one puzzle on each line, or raise max_line_size.",
                    spell_size(limit)
                )));
                return;
            };
            start += newline + 1;
        }
    }

    /// All the input, for formats that cannot be streamed.
    pub fn bytes(mut self) -> Result<Vec<u8>, ReadStop> {
        let (limit, mut bytes) = (as_len(self.limits.document), Vec::new());
        while !self.has_ended && bytes.len() <= limit {
            // Growing in exact steps keeps a refusal from taking twice the limit.
            let len = (bytes.len() * 2).max(1 << 15).min(limit.saturating_add(1));
            bytes.reserve_exact(len + 32 - bytes.len());
            self.fill(&mut bytes, len);
        }
        if bytes.len() > limit {
            return Err(ReadStop::too_large(&self.limits));
        }
        self.stop.map_or(Ok(bytes), Err)
    }

    pub fn whole_text(self) -> Result<String, ReadStop> {
        let mut bytes = self.bytes()?;
        mend_line_ends(&mut bytes, true);
        Ok(String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into()))
    }
}

/// Makes a lone CR an LF, so that later steps know one line end.
fn mend_line_ends(buffer: &mut [u8], is_whole: bool) {
    let mut from = 0;
    while let Some(found) = memchr::memchr(b'\r', &buffer[from..]) {
        from += found + 1;
        if buffer.get(from).map_or(is_whole, |&next| next != b'\n') {
            buffer[from - 1] = b'\n';
        }
    }
}
