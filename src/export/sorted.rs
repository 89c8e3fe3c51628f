//! What the sorter has decided for each part of each input.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;

use sudokud_read::{Format, InputRange, TableHeader};

use super::filter::LeftOut;
use super::options::ExportOptions;
use super::record::{Fate, LoggedRecord};
use super::route::{Extension, Route};
use super::spool::Spool;
use super::verify::Expectation;
use crate::outcome::{FileOutcome, messages};

/// A file, or one member of a zip archive.
#[derive(Debug, Default)]
pub struct SortedPart {
    pub file: String,
    pub member: Option<String>,
    /// `None` if it was refused before that was known.
    pub format: Option<Format>,
    /// Where its records are in the log.
    pub(super) positions: Range<u64>,
    /// All its records are there.
    pub is_fully_logged: bool,
    pub kept: u64,
    pub left_out: BTreeMap<LeftOut, u64>,
    /// What the records that were only counted must read as.
    pub unlogged: Expectation,
    /// Something in it was a puzzle or a damaged one, and not just a file of another kind.
    pub has_records: bool,
    pub has_unread_part: bool,
    /// No record has a line before the first line of the record before it.
    pub is_ordered: bool,
    /// The first and the last record that was logged start and end at these lines.
    pub lines: Range<u64>,
    pub headers: Vec<TableHeader>,
    /// The maps and the declarations whose puzzles are all left out.
    pub unused: Vec<InputRange>,
    pub states_count: bool,
    pub states_solutions: bool,
}

impl SortedPart {
    pub fn extension(&self) -> Extension {
        Extension::of(self.member.as_ref().unwrap_or(&self.file))
    }

    /// The header that a record stands under.
    pub fn header_above(&self, sheet: &str, line: u64) -> Option<&TableHeader> {
        let before =
            self.headers.partition_point(|header| (header.sheet.as_str(), header.line) <= (sheet, line));
        self.headers[..before].last().filter(|header| header.sheet == sheet)
    }
}

/// What a run has decided.
pub struct Sorted {
    pub options: ExportOptions,
    pub route: Route,
    /// The parts of each input, in order.
    pub files: Vec<Vec<SortedPart>>,
    pub(super) log: Spool,
    /// Until a puzzle with a blank comes, the bank may be one of complete grids.
    pub(super) has_part_filled: bool,
}

impl Sorted {
    pub fn parts(&self) -> impl Iterator<Item = &SortedPart> {
        self.files.iter().flatten()
    }

    pub fn kept(&self) -> u64 {
        self.parts().map(|part| part.kept).sum()
    }

    pub fn kept_in(&self, file: usize) -> u64 {
        self.files[file].iter().map(|part| part.kept).sum()
    }

    /// Whether some of an input was not read. The other members of an archive that is given back are not lost.
    pub fn has_unread_part(&self, file: usize, outcome: &FileOutcome) -> bool {
        let is_lost = |part: &SortedPart| {
            part.has_unread_part && (part.has_records || part.member.is_none() || self.route != Route::Back)
        };
        outcome.unprocessed || self.files[file].iter().any(is_lost)
    }

    pub fn ran_out_of_time(&self, file: usize) -> bool {
        self.files[file].iter().flat_map(|part| part.left_out.keys()).any(|why| why.is_undecided())
    }

    pub fn is_whole(&self, file: usize, outcome: &FileOutcome) -> bool {
        !self.has_unread_part(file, outcome) && !self.ran_out_of_time(file)
    }

    /// Those that were logged, in order.
    pub fn records(&self, part: &SortedPart) -> impl Iterator<Item = io::Result<LoggedRecord>> + use<'_> {
        self.log.values(part.positions.clone()).map(|record| {
            let mut record: LoggedRecord = record?;
            if self.has_part_filled && record.kept().is_some_and(|puzzle| puzzle.has_no_blanks) {
                record.fate =
                    Fate::LeftOut { why: LeftOut::CompleteGrid, message: messages::NO_BLANKS.into() };
            }
            Ok(record)
        })
    }
}
