//! A stream of decoded text, handed out in whole lines and within the limits.

use std::io::{self, Read};

use memchr::{memchr_iter, memrchr};

use crate::limits::{Limits, as_len, spell_size};
use crate::note::Note;
use crate::text;

/// Bounds the memory that a chunk of tiny, bad lines can take.
pub const MAX_CHUNK_LINES: usize = 1 << 14;
/// How much of a file detection sees.
const HEAD_BYTES: usize = 1 << 15;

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

pub struct Source {
    input: Box<dyn Read + Send>,
    limits: Limits,
    /// Read, but not yet handed out.
    pending: Vec<u8>,
    total: u64,
    next_line: u64,
    ended: bool,
    /// Held back until the whole lines before it are out.
    stop: Option<ReadStop>,
}

impl Source {
    pub fn new(input: Box<dyn Read + Send>, limits: Limits) -> Self {
        Self { input, limits, pending: Vec::new(), total: 0, next_line: 1, ended: false, stop: None }
    }

    pub fn is_done(&self) -> bool {
        self.ended && self.pending.is_empty() && self.stop.is_none()
    }

    /// The start of the text, cut at the end of a line if it has one.
    pub fn head(&mut self) -> &[u8] {
        let mut head = std::mem::take(&mut self.pending);
        self.fill(&mut head, HEAD_BYTES);
        self.mend_line_ends(&mut head);
        self.pending = head;
        let cut = memrchr(b'\n', &self.pending).filter(|_| !self.ended || self.stop.is_some());
        &self.pending[..cut.unwrap_or(self.pending.len())]
    }

    /// Reads until `buffer` has `len` bytes or the input ends.
    fn fill(&mut self, buffer: &mut Vec<u8>, len: usize) {
        if self.ended || buffer.len() >= len {
            return;
        }
        let before = buffer.len();
        let wanted = ((len - before) as u64).min(self.limits.collection.0 + 1 - self.total);
        let outcome = self.input.by_ref().take(wanted).read_to_end(buffer);
        let got = (buffer.len() - before) as u64;
        self.total += got;
        if let Err(error) = outcome {
            self.stop = Some(error.into());
        } else if self.total > self.limits.collection.0 {
            let limit = self.limits.collection;
            self.stop = Some(ReadStop::bad(format!(
                "The file is past the limit of {}; the rest was not read. Split it, or raise max_collection_size.",
                spell_size(limit)
            )));
        }
        self.ended = got < wanted || self.stop.is_some();
    }

    /// Makes a lone CR an LF, so that later steps know one line end.
    fn mend_line_ends(&self, buffer: &mut [u8]) {
        let mut from = 0;
        while let Some(found) = memchr::memchr(b'\r', &buffer[from..]) {
            from += found + 1;
            if buffer.get(from).map_or(self.ended, |&next| next != b'\n') {
                buffer[from - 1] = b'\n';
            }
        }
    }

    /// Replaces `buffer` with about `bytes` of whole lines, and returns the first
    /// one's number. Where more follows, `safe_cut` may shorten the piece.
    pub fn next_lines(
        &mut self,
        bytes: usize,
        buffer: &mut Vec<u8>,
        safe_cut: impl Fn(&[u8]) -> usize,
    ) -> Result<u64, ReadStop> {
        buffer.clear();
        buffer.reserve(if self.ended { 0 } else { bytes });
        buffer.append(&mut self.pending);
        let mut wanted = bytes;
        let (cut, lines) = loop {
            self.fill(buffer, wanted);
            self.mend_line_ends(buffer);
            self.drop_from_long_line(buffer);
            let mut end = buffer.len();
            if !self.ended || self.stop.is_some() {
                end = memrchr(b'\n', buffer).map_or(0, |newline| newline + 1);
            }
            let mut lines = count_lines(&buffer[..end]);
            let crowded = lines > MAX_CHUNK_LINES;
            if crowded {
                end = memchr_iter(b'\n', buffer).nth(MAX_CHUNK_LINES).map_or(end, |newline| newline + 1);
                lines = MAX_CHUNK_LINES + 1;
            } else if self.ended {
                buffer.truncate(end);
                break (end, lines);
            }
            match safe_cut(&buffer[..end]) {
                0 if crowded => break (end, lines),
                0 => wanted = buffer.len() * 2,
                cut => break (cut, lines - count_lines(&buffer[cut..end])),
            }
        };
        if cut == 0 {
            match self.stop.take() {
                Some(ReadStop::Bad(note)) => {
                    return Err(ReadStop::Bad(Note { line: self.next_line, ..note }));
                }
                Some(stop) => return Err(stop),
                None => {}
            }
        }
        self.pending.extend_from_slice(&buffer[cut..]);
        buffer.truncate(cut);
        let first_line = self.next_line;
        self.next_line += lines as u64;
        Ok(first_line)
    }

    fn drop_from_long_line(&mut self, buffer: &mut Vec<u8>) {
        let limit = self.limits.line;
        let mut start = 0usize;
        while let Some(window) = buffer.get(start..=start.saturating_add(as_len(limit))) {
            let Some(newline) = memrchr(b'\n', window) else {
                buffer.truncate(start);
                self.ended = true;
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
        let limit = self.limits.document;
        let mut bytes = std::mem::take(&mut self.pending);
        while !self.ended && bytes.len() <= as_len(limit) {
            // Growing in exact steps keeps a refusal from taking twice the limit.
            let len = (bytes.len() * 2).max(HEAD_BYTES).min(as_len(limit) + 1);
            bytes.reserve_exact(len + 32 - bytes.len());
            self.fill(&mut bytes, len);
        }
        if bytes.len() > as_len(limit) {
            return Err(too_large(&self.limits));
        }
        self.stop.map_or(Ok(bytes), Err)
    }

    pub fn whole(self) -> Result<String, ReadStop> {
        let mut bytes = self.bytes()?;
        if memchr::memmem::find(&bytes, b"\r\n").is_none() {
            bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
        Ok(String::from_utf8(bytes).unwrap_or_else(|error| text::decode(error.as_bytes()).into_owned()))
    }
}

fn count_lines(text: &[u8]) -> usize {
    memchr_iter(b'\n', text).count()
}

pub fn too_large(limits: &Limits) -> ReadStop {
    let limit = limits.document;
    ReadStop::bad(format!(
        "The file is past the limit of {} for JSON, XML and unpacked xlsx. Save it with one puzzle a line, or raise max_document_size.",
        spell_size(limit)
    ))
}
