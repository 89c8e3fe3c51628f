//! A text of any length, a few thousand lines at a time. No window ends inside a record.

use std::borrow::Cow;
use std::io::{self, Read};
use std::ops::Range;

use sudokud_read::InputRange;

use super::work::{PartWork, same_length_text};
use crate::export::error::{go_on, hold};
use crate::export::fields::{TextSpan, fields_holding, line_fields};
use crate::export::record::LoggedRecord;

const WINDOW_BYTES: u64 = 256 << 10;

pub struct LineWindow<'a> {
    pub bytes: &'a [u8],
    pub lines: Range<u64>,
    /// Where each line starts, and where the last one ends.
    starts: &'a [usize],
    /// The logged records that lie in it.
    pub records: &'a [LoggedRecord],
    pub is_last: bool,
}

impl LineWindow<'_> {
    pub fn text(&self) -> Cow<'_, str> {
        same_length_text(self.bytes)
    }

    /// With the last line's end. It is empty for lines outside the window.
    pub fn span_of_lines(&self, lines: &Range<u64>) -> TextSpan {
        let start_of = |line: u64| {
            self.starts[(line.clamp(self.lines.start, self.lines.end) - self.lines.start) as usize]
        };
        start_of(lines.start)..start_of(lines.end)
    }

    pub fn span(&self, range: &InputRange) -> TextSpan {
        self.span_of_lines(&range.lines())
    }

    /// A record's ranges as lines. If one line has all of its puzzle, that comes first, apart from a title or an answer.
    pub fn pieces_of(&self, record: &LoggedRecord, text: &str, has_header: bool) -> Vec<Range<u64>> {
        let mut pieces: Vec<_> = record.ranges.iter().map(InputRange::lines).collect();
        let line = record.line..record.line + 1;
        if let Some((own, puzzle)) =
            pieces.first().cloned().zip(record.kept()).filter(|(own, _)| *own != line && !has_header)
        {
            let fields = line_fields(&text[self.span_of_lines(&line)], None).fields;
            if !fields_holding(&fields, puzzle.givens_in_file(), puzzle.alphabet()).is_empty() {
                pieces.splice(..1, [line.clone(), line.end..own.end].into_iter().filter(|it| !it.is_empty()));
            }
        }
        pieces
    }

    /// Whether a record has lines that the one before it or after it has too.
    pub fn shares_lines(&self, index: usize) -> bool {
        let lines =
            |at: usize| self.records.get(at).and_then(|it| it.ranges.first()).map_or(0..0, InputRange::lines);
        lines(index.wrapping_sub(1)).end > lines(index).start
            || !lines(index + 1).is_empty() && lines(index + 1).start < lines(index).end
    }
}

/// Lines that have been read, and not yet handed out.
pub(super) struct LineBuffer {
    pub bytes: Vec<u8>,
    pub starts: Vec<usize>,
    scanned: usize,
}

impl LineBuffer {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self { bytes, starts: vec![0], scanned: 0 }
    }

    /// Finds the line ends in the new bytes. A lone CR is one too.
    pub fn scan(&mut self, is_whole: bool) {
        let Self { bytes, starts, scanned } = self;
        let end = bytes.len() - usize::from(!is_whole && bytes.ends_with(b"\r"));
        let found = memchr::memchr2_iter(b'\n', b'\r', &bytes[*scanned..end]).map(|at| *scanned + at);
        starts.extend(found.filter(|&at| !bytes[at..].starts_with(b"\r\n")).map(|at| at + 1));
        *scanned = end;
        starts.extend((is_whole && starts.last() != Some(&end)).then_some(end));
    }

    fn len(&self) -> u64 {
        self.starts.len() as u64 - 1
    }

    fn drop_lines(&mut self, count: usize) {
        let len = self.starts[count];
        self.bytes.drain(..len);
        self.starts.drain(..count);
        self.starts.iter_mut().for_each(|start| *start -= len);
        self.scanned -= len;
    }
}

/// If the text was not read to its end, the windows end with its last record.
pub fn each_window(
    mut input: impl Read,
    work: PartWork,
    mut take: impl FnMut(&LineWindow) -> io::Result<()>,
) -> io::Result<()> {
    let (part, supervision) = (work.part, &work.read.supervision);
    let last_end = if part.has_unread_part { part.lines.end.max(1) } else { u64::MAX };
    let (mut buffer, mut has_ended, mut first) = (LineBuffer::new(Vec::new()), false, 1u64);
    let (mut logged, mut records) = (work.records().peekable(), Vec::new());
    // Returns whether there are no more.
    let mut read_lines = |buffer: &mut LineBuffer, count: u64| -> io::Result<bool> {
        while !has_ended && buffer.len() < count {
            has_ended = match input.by_ref().take(WINDOW_BYTES).read_to_end(&mut buffer.bytes) {
                Err(_) if part.has_unread_part => true,
                len => (len? as u64) < WINDOW_BYTES,
            };
            buffer.scan(has_ended);
            if buffer.bytes.len() as u64 > 4 * WINDOW_BYTES {
                hold(supervision, WINDOW_BYTES as usize)
            } else {
                go_on(supervision)
            }?;
        }
        Ok(has_ended)
    };
    loop {
        let (held, wanted) = (supervision.held(), buffer.len() + 1);
        let mut is_at_end = read_lines(&mut buffer, wanted)?;
        let mut end = first + buffer.len();
        let starts_before = |record: &LoggedRecord, end: u64| {
            record.ranges.iter().all(|it| it.lines().is_empty())
                || record.ranges.iter().any(|it| it.lines().start < end)
        };
        while let Some(record) =
            logged.next_if(|it| !part.is_ordered || it.as_ref().map_or(true, |it| starts_before(it, end)))
        {
            let record = record?;
            // A ruling and an empty line after it may go with it.
            let own_end = record.ranges.iter().map(|range| range.lines().end).max().unwrap_or(0);
            is_at_end = read_lines(&mut buffer, (own_end + 2).min(last_end).saturating_sub(first))?;
            let next_lines =
                buffer.starts.get(own_end.saturating_sub(first) as usize..).unwrap_or_default().windows(2);
            let is_bare =
                |line: &&[usize]| !buffer.bytes[line[0]..line[1]].iter().any(u8::is_ascii_alphanumeric);
            end = end.max(own_end + next_lines.take(2).take_while(is_bare).count() as u64);
            records.push(record);
        }
        let end = end.min(first + buffer.len()).min(last_end);
        let (count, is_last) =
            ((end - first) as usize, end == last_end || is_at_end && end == first + buffer.len());
        if is_last {
            records.extend(logged.by_ref().collect::<io::Result<Vec<_>>>()?);
        }
        let (bytes, starts) = (&buffer.bytes[..buffer.starts[count]], &buffer.starts[..=count]);
        take(&LineWindow { bytes, lines: first..end, starts, records: &records, is_last })?;
        if is_last {
            return Ok(());
        }
        buffer.drop_lines(count);
        records.clear();
        supervision.set_held(held);
        first = end;
    }
}
