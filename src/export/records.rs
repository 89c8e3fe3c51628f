//! Finds the record that a puzzle stands in, as its file has it.
//!
//! It keeps the lines that have been read and that no row has reached yet.

use std::ops::Range;
use std::sync::Arc;

use sudokud_read::{Format, SourceLines};

use super::table::fields_of;

const MAX_RECORD_LINES: usize = 10_000;

/// A line, or a row of a table that may span several.
pub struct Record {
    /// With its line end.
    pub text: Vec<u8>,
    pub lines: Range<u64>,
    /// The row of names above it. It is empty if there is none.
    pub header: Arc<[u8]>,
}

#[derive(Default)]
pub struct RecordFinder {
    is_table: bool,
    /// Only a header shows that these lines are a table.
    needs_header: bool,
    text: Vec<u8>,
    /// Where in `text` the next record starts, and its line.
    start: usize,
    line: u64,
    header: Arc<[u8]>,
}

impl RecordFinder {
    pub fn add(&mut self, SourceLines { origin, text }: SourceLines, is_table: bool) {
        if origin.first_line == 1 {
            let needs_header = is_table && origin.format != Format::Csv;
            *self = Self { is_table, needs_header, line: 1, ..Self::default() };
        }
        self.text.drain(..std::mem::take(&mut self.start));
        self.text.extend_from_slice(text);
    }

    /// The record that has this line. `None` if that has been passed, or is no sound row of a table.
    pub fn take(&mut self, line: u64) -> Option<Record> {
        let mut passed = None;
        while self.line <= line && self.start < self.text.len() {
            let (first, range) = (self.line, self.cut_next());
            let text = &self.text[range.clone()];
            if line >= self.line {
                // A joined file may have another header further on.
                passed = if self.is_table && may_be_header(text) { Some(range) } else { passed };
                continue;
            }
            let has_names_for_all = |header: &&[u8]| {
                fields_of(header).len() >= fields_of(text).iter().filter(|it| !it.is_empty()).count()
            };
            if let Some(header) = passed.map(|range| &self.text[range]).filter(has_names_for_all) {
                self.header = header.into();
            }
            let has_open_quote = self.is_table && text.iter().filter(|&&byte| byte == b'"').count() % 2 == 1;
            let is_row = || fields_of(&self.header).len() > 1 && fields_of(text).len() > 1;
            if has_open_quote || self.needs_header && !is_row() {
                return None;
            }
            let end = if text.ends_with(b"\n") { &b""[..] } else { b"\n" };
            return Some(Record {
                text: [text, end].concat(),
                lines: first..self.line,
                header: self.header.clone(),
            });
        }
        None
    }

    fn cut_next(&mut self) -> Range<usize> {
        let lines = || self.text[self.start..].split_inclusive(|&byte| byte == b'\n');
        let mut is_quoted = false;
        let mut is_last = |line: &[u8]| {
            is_quoted ^= self.is_table
                && !is_comment(line)
                && line.iter().filter(|&&byte| byte == b'"').count() % 2 == 1;
            !is_quoted
        };
        // A quote that is never closed was only a character.
        let count = lines().take(MAX_RECORD_LINES).position(&mut is_last).unwrap_or(0) + 1;
        let range = self.start..self.start + lines().take(count).map(<[u8]>::len).sum::<usize>();
        (self.start, self.line) = (range.end, self.line + count as u64);
        range
    }
}

fn is_comment(line: &[u8]) -> bool {
    [&b"# "[..], b"%", b"//", b"sep="].iter().any(|mark| line.starts_with(mark))
}

fn may_be_header(record: &[u8]) -> bool {
    !is_comment(record) && record.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
}
