//! A JSON, XML or YAML text that is held whole, with the bytes that each of its records takes.

use std::io::{self, Read};

use sudokud_read::{InputRange, NodeKind};

use super::window::LineBuffer;
use super::work::{PartWork, same_length_text};
use crate::export::error::hold;
use crate::export::fields::{Spans, TextSpan, Tree, TreeFormat, contains};
use crate::export::record::LoggedRecord;

/// About the memory that a record and its place in the tree take.
const BYTES_PER_RECORD: usize = 700;

pub struct PlacedRecord {
    pub record: LoggedRecord,
    /// The record's own comes first.
    pub spans: Vec<TextSpan>,
}

pub struct TreeDocument<'a> {
    pub bytes: &'a [u8],
    pub tree: Tree<'a>,
    pub records: Vec<PlacedRecord>,
    /// The own spans of all records.
    pub record_spans: Spans,
    /// The maps and the declarations whose puzzles are all left out.
    pub unused: Vec<TextSpan>,
}

impl TreeDocument<'_> {
    pub fn shares_span(&self, index: usize) -> bool {
        let span = |at: usize| self.records.get(at).and_then(|it| it.spans.first());
        span(index) == span(index.wrapping_sub(1)) || span(index) == span(index + 1)
    }
}

/// `None` if the text is broken.
pub fn with_document<T>(
    input: impl Read,
    format: TreeFormat,
    work: PartWork,
    take: impl FnOnce(&TreeDocument) -> io::Result<T>,
) -> io::Result<Option<T>> {
    let (mut bytes, supervision, most) = (Vec::new(), &work.read.supervision, work.read.limits.document.0);
    if input.take(most.saturating_add(1)).read_to_end(&mut bytes)? as u64 > most {
        return Err(io::Error::other("it is too large to be held whole; raise max_document_size"));
    }
    let count = work.part.kept + work.part.left_out.values().sum::<u64>();
    hold(supervision, 2 * bytes.len() + count as usize * BYTES_PER_RECORD)?;
    let mut buffer = LineBuffer::new(bytes);
    let (records, part) = (work.records().collect::<io::Result<Vec<_>>>()?, work.part);
    if format == TreeFormat::Yaml {
        buffer.scan(true);
    }
    let text = same_length_text(&buffer.bytes);
    let placed = if format == TreeFormat::Yaml {
        Tree::new(&text, 0..text.len(), format, Default::default()).map(|tree| {
            let lines = YamlLines { tree: &tree, starts: &buffer.starts };
            let unused = part.unused.iter().map(|range| lines.span(range.lines())).collect();
            let records = lines.place(records);
            TreeDocument { bytes: &buffer.bytes, tree, records, record_spans: Spans::default(), unused }
        })
    } else {
        let offsets = OffsetMap::of(&buffer.bytes, format);
        let spans = |ranges: &[InputRange]| ranges.iter().filter_map(|range| offsets.span(range)).collect();
        let records: Vec<_> =
            records.into_iter().map(|record| PlacedRecord { spans: spans(&record.ranges), record }).collect();
        let leaves = records.iter().flat_map(|it| it.spans.clone()).collect();
        let unused = spans(&part.unused);
        Tree::new(&text, 0..text.len(), format, leaves).map(|tree| TreeDocument {
            bytes: &buffer.bytes,
            tree,
            records,
            record_spans: Spans::default(),
            unused,
        })
    };
    let Some(mut document) = placed else { return Ok(None) };
    for own in document.records.iter_mut().filter_map(|it| it.spans.first_mut()) {
        // An object that has nothing but its grid goes with that.
        let path = document.tree.path_to(own).into_iter().rev().skip(1);
        let wrappers = path.take_while(|it| it.kind == NodeKind::Object && it.children.len() == 1);
        *own =
            wrappers.last().filter(|_| format == TreeFormat::Json).map_or(own.clone(), |it| it.whole.clone());
    }
    document.record_spans = document.records.iter().filter_map(|it| it.spans.first().cloned()).collect();
    take(&document).map(Some)
}

struct SameOffset {
    as_read: usize,
    stored: usize,
}

/// The reader counts in a text that has U+FFFD for bytes that are not UTF-8, and in XML a space for a no-break one.
struct OffsetMap {
    after_changes: Vec<SameOffset>,
    len: usize,
}

impl OffsetMap {
    fn of(bytes: &[u8], format: TreeFormat) -> Self {
        let (mut after_changes, mut as_read, mut stored) = (vec![SameOffset { as_read: 0, stored: 0 }], 0, 0);
        for chunk in bytes.utf8_chunks() {
            for (count, piece) in
                chunk.valid().split(|it| it == '\u{a0}' && format == TreeFormat::Xml).enumerate()
            {
                if count > 0 {
                    (as_read, stored) = (as_read + 1, stored + 2);
                    after_changes.push(SameOffset { as_read, stored });
                }
                (as_read, stored) = (as_read + piece.len(), stored + piece.len());
            }
            if !chunk.invalid().is_empty() {
                (as_read, stored) =
                    (as_read + char::REPLACEMENT_CHARACTER.len_utf8(), stored + chunk.invalid().len());
                after_changes.push(SameOffset { as_read, stored });
            }
        }
        Self { after_changes, len: bytes.len() }
    }

    fn span(&self, range: &InputRange) -> Option<TextSpan> {
        let InputRange::Bytes(bytes) = range else { return None };
        let stored = |offset: usize| {
            let last = &self.after_changes[self.after_changes.partition_point(|it| it.as_read <= offset) - 1];
            (last.stored + offset - last.as_read).min(self.len)
        };
        Some(stored(bytes.start as usize)..stored(bytes.end as usize))
    }
}

/// YAML is read as plain text, so its ranges are only the lines of its grids.
struct YamlLines<'a> {
    tree: &'a Tree<'a>,
    starts: &'a [usize],
}

impl YamlLines<'_> {
    /// Without the white space around them.
    fn span(&self, lines: std::ops::Range<u64>) -> TextSpan {
        let start_of = |line: u64| self.starts[(line.max(1) as usize - 1).min(self.starts.len() - 1)];
        let (start, end) = (start_of(lines.start), start_of(lines.end.max(lines.start)));
        let text = &self.tree.text[start..end];
        let start = end - text.trim_start().len();
        start..start + text.trim().len()
    }

    fn place(&self, records: Vec<LoggedRecord>) -> Vec<PlacedRecord> {
        // A title may be the last line of the record before.
        let lines_of = |record: &LoggedRecord| -> Vec<_> {
            let mut lines: Vec<_> = record.ranges.iter().map(InputRange::lines).collect();
            lines.first_mut().into_iter().for_each(|own| own.start = own.start.max(record.line).min(own.end));
            lines
        };
        let all: Spans = records.iter().flat_map(lines_of).map(|lines| self.span(lines)).collect();
        let place = |record: LoggedRecord| {
            let lines = lines_of(&record);
            let own: Spans = lines.iter().map(|lines| self.span(lines.clone())).collect();
            let mut spans: Vec<TextSpan> = Vec::new();
            for line in
                lines.into_iter().flatten().map(|line| self.span(line..line + 1)).filter(|it| !it.is_empty())
            {
                if !spans.iter().any(|span| contains(span, &line)) {
                    spans.push(self.record_around(line, &own, &all));
                }
            }
            PlacedRecord { record, spans }
        };
        records.into_iter().map(place).collect()
    }

    /// The item or the entry that has a line, and no grid of another puzzle.
    fn record_around(&self, line: TextSpan, own: &Spans, all: &Spans) -> TextSpan {
        let mut span = line;
        for (depth, node) in self.tree.path_to(&span).into_iter().enumerate().rev() {
            let is_grid = node.children.iter().all(|row| own.overlap(&row.whole)) && node.children.len() >= 4;
            let is_record = node.kind != NodeKind::List
                || is_grid
                || node.whole == span
                || self.tree.text[node.whole.clone()].starts_with("- ") && depth > 1;
            if depth == 0 || !is_record || !all.overlapping(&node.whole).iter().all(|grid| own.cover(grid)) {
                break;
            }
            span = node.whole.clone();
        }
        span
    }
}
