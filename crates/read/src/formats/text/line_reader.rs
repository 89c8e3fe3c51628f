//! Takes the lines of a text one by one, and hands each to the table or to the reader of running text.

use std::ops::Range;
use std::sync::Arc;

use super::held::Next;
use super::line_kind::{LineKind, clean, comment, split_fields};
use super::plan::{Plan, TextKind};
use super::remarks::write_remainder;
use super::running_text::TextReader;
use super::table::Table;
use crate::limits::as_len;
use crate::place::Snippet;
use crate::record::Records;
use crate::words::Label;

/// How many lines before the first puzzle may be a table's header.
const HEADER_REACH: usize = 10;

#[derive(Clone, Debug)]
pub struct LineReader {
    text: TextReader,
    table: Option<Arc<Table>>,
    /// The lines of a record whose quoted field is still open, and the number of the first.
    open_record: Option<(String, u64)>,
    /// The next line is read as it is, even if it opens a quote.
    is_replaying: bool,
}

/// All that a [`LineReader`] carries from one line to the next when it holds none.
#[derive(Clone, Debug, PartialEq)]
pub struct LineCheckpoint {
    table: Option<Arc<Table>>,
    is_listed: bool,
}

/// Whether lines of these kinds surely start where a 9x9 grid does, and not between two of its bands.
///
/// Among grids that have only rulings between them, or the same gap as their bands have, that can be told only by
/// counting from the first.
fn starts_grid(kinds: &[LineKind]) -> bool {
    let is_row = |kind: &&LineKind| **kind == LineKind::Content;
    let rows_before = |at: usize| kinds[..at].iter().filter(is_row).count();
    let mut breaks = (0..kinds.len()).filter(|&at| !matches!(kinds[at], LineKind::Content | LineKind::Bare));
    let lead = || kinds.iter().take_while(|kind| !is_row(kind));
    lead().any(|kind| matches!(kind, LineKind::Title | LineKind::SmallWords))
        || lead().any(|&kind| kind != LineKind::Bare) && breaks.all(|at| rows_before(at).is_multiple_of(9))
}

/// Where a line leaves a quoted field of a table: open, closed, or `None` if it cannot be part of one.
fn ends_in_quotes(line: &str, mut is_open: bool) -> Option<bool> {
    let (bytes, mut at) = (line.as_bytes(), 0);
    let is_edge = |byte: Option<&u8>| byte.is_none_or(|byte| b",;\t".contains(byte));
    while let Some(quote) = memchr::memchr(b'"', &bytes[at..]).map(|offset| at + offset) {
        at = quote + 1;
        match bytes.get(at) {
            _ if !is_open => is_open = is_edge(quote.checked_sub(1).map(|before| &bytes[before])),
            Some(b'"') => at += 1,
            next if is_edge(next) => is_open = false,
            _ => return None,
        }
    }
    Some(is_open)
}

impl LineReader {
    pub fn new(plan: &Plan) -> Self {
        Self { text: TextReader::new(plan.kind), table: None, open_record: None, is_replaying: false }
    }

    pub fn read_line(&mut self, line: &str, number: u64, out: &mut Records) {
        let line = clean(line);
        let is_open = self.open_record.is_some();
        let ends_open = if self.is_replaying { Some(false) } else { ends_in_quotes(&line, is_open) };
        let Some((mut record, first)) = self.open_record.take() else {
            match ends_open == Some(true) && comment(&line).is_none() {
                true => self.open_record = Some((line.into(), number)),
                false => self.read_record(Snippet::whole_line(&line, number), out),
            }
            return;
        };
        record.extend(["\n", &line]);
        self.open_record = Some((record, first));
        match ends_open {
            Some(true)
                if self
                    .open_record
                    .as_ref()
                    .is_some_and(|it| it.0.len() <= as_len(out.setup.options.limits.line)) => {}
            Some(false) => self.close_record(true, out),
            _ => self.close_record(false, out),
        }
    }

    /// A quote that is never closed was only a character, so its lines are read one by one after all.
    fn close_record(&mut self, is_whole: bool, out: &mut Records) {
        let Some((record, first)) = self.open_record.take() else { return };
        let whole = Snippet { line: "", ..Snippet::whole_line(&record, first) };
        if is_whole && self.find_table(whole, out) {
            return self.read_record(whole, out);
        }
        self.is_replaying = true;
        (first..).zip(record.split('\n')).for_each(|(number, line)| self.read_line(line, number, out));
        self.is_replaying = false;
    }

    /// Looks for a header among the lines before `row`. Returns whether there is a table that it fits.
    fn find_table(&mut self, row: Snippet, out: &mut Records) -> bool {
        let is_header =
            |line: &Snippet| !line.text.contains(['.', '-']) || line.text.contains(char::is_alphabetic);
        let mut found = None;
        for (after, line) in
            self.text.held_lines().take(HEADER_REACH).enumerate().filter(|(_, line)| is_header(line))
        {
            let text = line.text.trim_start_matches(['#', ' ']);
            let Some(table) = Table::new(text, row.text, out) else { continue };
            // A damaged first row may pass for a header too, but it has no known names.
            let has_roles = table.columns.iter().any(|column| column.is_exact && !column.name.is_empty());
            if has_roles
                || found.is_none()
                    && self.table.is_none()
                    && self.text.previous.is_none()
                    && after < 2
                    && text.len() == line.text.len()
            {
                found = Some((after, line.place.line, table));
            }
            if has_roles {
                break;
            }
        }
        if let Some((after, number, table)) = found {
            let rows: Vec<_> = self
                .text
                .held_lines()
                .take(after)
                .map(|line| (line.text.to_owned(), line.place.line))
                .collect();
            self.text.take_back(after + 1);
            self.text.flush(Next::OtherPuzzle, out);
            self.text.previous = Some(Next::ListedPuzzle);
            table.write_header(number, out);
            self.table = Some(Arc::new(table));
            rows.iter()
                .rev()
                .for_each(|(text, number)| self.read_row(Snippet::whole_line(text, *number), false, out));
        }
        self.table.as_ref().is_some_and(|table| table.fits(row.text))
    }

    fn read_record(&mut self, line: Snippet, out: &mut Records) {
        if self.table.is_some()
            && self.text.held_bytes() == 0
            && line.text.contains(|it: char| it.is_ascii_digit())
        {
            return self.read_row(line, true, out);
        }
        // With no line held, there is no header to look for. This only saves the search for grids.
        if self.table.is_none() && self.text.held_bytes() == 0 && self.text.read_app_line(line, out) {
            return;
        }
        let pieces = self.text.find(line);
        if !pieces.is_empty() && self.find_table(line, out) {
            self.read_row(line, true, out);
        } else if pieces.is_empty() && self.table.is_some() {
            self.read_row(line, false, out);
        } else {
            self.text.read_pieces(line, pieces, out);
        }
    }

    fn read_row(&mut self, line: Snippet, may_have_grid: bool, out: &mut Records) {
        let Some(table) = self.table.clone() else { return };
        let is_comment = comment(line.text).is_some()
            && !line.text.trim_start_matches(['#', '"']).starts_with(char::is_alphanumeric);
        let is_row = !is_comment
            && table.fits(line.text)
            && (may_have_grid
                || LineKind::of(line.text) != LineKind::Bare && LineKind::of(line.text) != LineKind::Gap);
        // A line of names is a repeated header, or that of the next table.
        let has_names = !may_have_grid
            && line.text.split(table.delimiter).any(|name| out.label(name.trim_matches('"')).is_exact);
        if table.is_header(line.text) {
            table.write_header(line.place.line, out);
        } else if table.is_total(line) {
            write_remainder(line, out);
        } else if is_row && !has_names {
            self.text.flush(Next::ListedPuzzle, out);
            if !table.read_row(line, self.text.kind.expected.size, out) {
                self.text.read_line(line, out);
            }
        } else {
            self.text.read_line(line, out);
        }
    }

    /// How many lines a record may have, if one could start with `line`.
    pub fn record_lines(&self, line: &str) -> Range<usize> {
        let ends_grid = || self.text.has_row_last() && LineKind::of(&clean(line)) != LineKind::Content;
        match self.text.kind.is_list {
            true if self.text.previous.is_some() && self.open_record.is_none() => 1..4,
            false if ends_grid() => 10..32,
            _ => 0..0,
        }
    }

    /// Those of the `counts` of lines that may cut two whole records from the start of `text`.
    pub fn fitting_counts(&self, text: &[u8], counts: Range<usize>) -> Vec<usize> {
        if self.text.kind.is_list {
            return counts.collect();
        }
        let kind = |line| LineKind::of(String::from_utf8_lossy(line).trim_end());
        let kinds: Vec<_> = text.split(|&byte| byte == b'\n').take(2 * counts.end).map(kind).collect();
        let fits = |&count: &usize| {
            kinds.get(count..2 * count).is_some_and(|next| *next == kinds[..count] && starts_grid(next))
        };
        counts.filter(fits).collect()
    }

    /// What kind of text it is, if that is a plain list of 9x9 puzzles.
    pub fn classic_list(&self) -> Option<TextKind> {
        Some(self.text.kind).filter(|kind| {
            kind.is_list && kind.expected.size == 9 && !kind.has_solutions && self.table.is_none()
        })
    }

    /// A reader that is in the same table as this one, and holds no lines.
    pub fn emptied(&self) -> Self {
        let mut text = TextReader::new(self.text.kind);
        text.previous = self.text.previous;
        Self { text, table: self.table.clone(), open_record: None, is_replaying: false }
    }

    /// In a table, gives the label of the column that follows the start of a row.
    pub fn columns(&self) -> Option<impl Fn(&str) -> Label> {
        let table = self.table.clone()?;
        Some(move |start: &str| {
            table.columns.get(split_fields(start, table.delimiter).count() - 1).cloned().unwrap_or_default()
        })
    }

    /// Reads the lines that are held, because another record like the last one follows. False if it cannot.
    pub fn end_record(&mut self, out: &mut Records) -> bool {
        if self.open_record.is_none() {
            self.text.flush(self.text.previous.unwrap_or(Next::OtherPuzzle), out);
        }
        self.open_record.is_none()
    }

    pub fn has_same_table(&self, other: &Self) -> bool {
        self.table == other.table
    }

    pub fn finish(&mut self, out: &mut Records) {
        self.close_record(false, out);
        self.text.flush(Next::End, out);
    }

    pub fn checkpoint(&self) -> Option<LineCheckpoint> {
        let is_listed = self.text.previous == Some(Next::ListedPuzzle) && self.text.kind.is_list;
        (self.text.held_bytes() == 0 && self.open_record.is_none())
            .then(|| LineCheckpoint { table: self.table.clone(), is_listed })
    }

    pub fn resumed(plan: &Plan, checkpoint: LineCheckpoint) -> Self {
        let mut reader = Self { table: checkpoint.table, ..Self::new(plan) };
        reader.text.previous =
            Some(if checkpoint.is_listed { Next::ListedPuzzle } else { Next::OtherPuzzle });
        reader
    }
}
