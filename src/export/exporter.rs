//! Takes the rows of a run, and passes those that are wanted to the bank.
//!
//! A record is copied only if that gives just the wanted puzzles, each with its regions. Otherwise those are
//! written in the plain form.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Cursor};

use sudokud_core::grid::PuzzleRef;
use sudokud_read::{Batch, Entry, EntryBody, ReadOptions, Reader};

use super::bank::{Bank, BankFormat, PlainPuzzle};
use super::filter::{ExportFilter, LeftOut, RowStanding};
use super::records::{Record, RecordFinder};
use crate::outcome::Problem;
use crate::pipeline::{Draft, Duplicate, Fingerprint, RowIndex, Rows, Sink};
use crate::store::OutputFile;

#[derive(Debug, Default)]
pub struct ExportCounts {
    pub written: u64,
    /// Those that came in the bank's own format, and still could not be copied as they stood.
    pub rewritten: u64,
    pub left_out: BTreeMap<LeftOut, u64>,
}

/// A record whose puzzles may not all have come yet.
struct OpenRecord {
    record: Record,
    wanted: Vec<PlainPuzzle>,
    can_be_copied: bool,
}

pub struct Exporter {
    filter: ExportFilter,
    bank: Bank,
    finder: RecordFinder,
    open: Option<OpenRecord>,
    /// Sound puzzles of which every copy so far was left out. A later copy may take their place.
    passed_over: HashSet<Fingerprint>,
    /// Until a puzzle with a blank comes, the bank may be one of complete grids.
    has_part_filled: bool,
    counts: ExportCounts,
}

impl Exporter {
    pub fn new(filter: ExportFilter, bank: Bank) -> Self {
        Self {
            filter,
            bank,
            finder: RecordFinder::default(),
            open: None,
            passed_over: HashSet::new(),
            has_part_filled: false,
            counts: ExportCounts::default(),
        }
    }

    /// The file is not in its place yet.
    pub fn finish(mut self) -> io::Result<(OutputFile, ExportCounts)> {
        self.close_record()?;
        let (file, rewritten) = self.bank.finish()?;
        self.counts.rewritten += rewritten;
        Ok((file, self.counts))
    }

    /// The complete grids that came before the first real puzzle are slips after all.
    fn take_back_complete_grids(&mut self) -> io::Result<()> {
        self.has_part_filled = true;
        if self.counts.written > 0 {
            self.counts.left_out.insert(LeftOut::CompleteGrid, std::mem::take(&mut self.counts.written));
            (self.open, self.counts.rewritten) = (None, 0);
            self.bank.take_back()?;
        }
        Ok(())
    }

    fn close_record(&mut self) -> io::Result<()> {
        let Some(OpenRecord { record, wanted, can_be_copied }) = self.open.take() else { return Ok(()) };
        if can_be_copied {
            return self.bank.copy(&record, &wanted);
        }
        self.counts.rewritten += wanted.len() as u64;
        wanted.iter().try_for_each(|puzzle| self.bank.write(puzzle))
    }
}

/// Whether a record says all of a puzzle by itself. Its map may have been in another line or file.
fn is_whole_in(record: &Record, puzzle: PuzzleRef) -> bool {
    let layout = puzzle.layout;
    layout.is_standard() && layout.rules().is_none() || {
        let mut reader =
            Reader::open(Cursor::new([&record.header, &record.text[..]].concat()), &ReadOptions::default());
        let batch =
            reader.next_chunk(1 << 20, Batch::default()).map(|chunk| chunk.parse()).unwrap_or_default();
        let is_same = |entry: Entry| {
            let EntryBody::Puzzle(read) = entry.body else { return false };
            read.givens == puzzle.givens
                && read.layout.regions() == layout.regions()
                && read.layout.has_same_rules(layout)
        };
        batch.entries().any(is_same)
    }
}

impl Sink for Exporter {
    fn start_file(&mut self) {}

    fn file_problem(&mut self, _: &Problem) {}

    fn add_rows(
        &mut self,
        _: &str,
        rows: &impl Rows,
        _: Option<&Draft>,
        duplicates: &[Duplicate],
    ) -> io::Result<()> {
        if !self.has_part_filled && rows.summary().counts.fails_complete_grids() {
            self.take_back_complete_grids()?;
        }
        let source =
            rows.source_lines().filter(|source| self.bank.format.may_copy_from(source.origin.format));
        if source.is_none_or(|source| source.origin.first_line == 1) {
            self.close_record()?;
        }
        source.inspect(|&source| self.finder.add(source, self.bank.format == BankFormat::Csv));
        let (summary, mut duplicates) = (rows.summary(), duplicates.iter().peekable());
        for RowIndex { index, has_problems } in summary.indexes() {
            let row = rows.row(index);
            if source.is_some()
                && self.open.as_ref().is_none_or(|open| !open.record.lines.contains(&row.line))
            {
                self.close_record()?;
                let record = self.finder.take(row.line);
                self.open =
                    record.map(|record| OpenRecord { record, wanted: Vec::new(), can_be_copied: true });
            }
            let fingerprint = summary.fingerprints[index];
            let is_passed_over = fingerprint.is_some_and(|it| self.passed_over.remove(&it));
            let original = duplicates.next_if(|it| it.index == index).map(|it| it.original);
            let standing = RowStanding {
                original: original.filter(|_| !is_passed_over),
                has_warning: has_problems,
                is_stray_grid: self.has_part_filled && has_problems && row.has_no_blanks(),
                is_uncompared: summary.forms.get(index).is_some_and(Vec::is_empty),
            };
            let refusal = self.filter.refusal(&row, &standing, self.counts.written);
            if standing.original.is_none() && refusal.is_some_and(LeftOut::may_spare_a_copy) {
                self.passed_over.extend(fingerprint);
            }
            match (refusal, row.puzzle) {
                (None, Some(puzzle)) => {
                    if !self.has_part_filled && self.counts.written == 0 {
                        self.bank.hold()?;
                    }
                    self.counts.written += 1;
                    let plain = PlainPuzzle::new(&row, puzzle);
                    match &mut self.open {
                        Some(open) => {
                            open.can_be_copied &= is_whole_in(&open.record, puzzle);
                            open.wanted.push(plain);
                        }
                        None => self.bank.write(&plain)?,
                    }
                }
                (refusal, _) => {
                    *self
                        .counts
                        .left_out
                        .entry(refusal.unwrap_or(LeftOut::Verdict(row.verdict)))
                        .or_default() += 1;
                    self.open.iter_mut().for_each(|open| open.can_be_copied = false);
                }
            }
        }
        Ok(())
    }
}
