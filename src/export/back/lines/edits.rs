//! The edits that are gathered for one window of lines.

use sudokud_read::{InputRange, TableHeader};

use crate::export::back::splice::Splice;
use crate::export::record::KeptPuzzle;
use crate::export::source::{LineWindow, PartWork};

/// The edits of one window.
pub struct WindowEdits<'a> {
    pub work: PartWork<'a>,
    pub window: &'a LineWindow<'a>,
    pub text: &'a str,
    pub splices: Vec<Splice>,
    /// The line of the last row of a table that was amended.
    pub last_row: Option<u64>,
    pub is_sql: bool,
}

/// The records that have some lines in common.
#[derive(Default)]
pub struct SharedLines<'a> {
    pub kept: Vec<&'a KeptPuzzle>,
    /// Each in turn, with its range if it is left out.
    pub all: Vec<Option<&'a InputRange>>,
}

impl<'a> WindowEdits<'a> {
    pub fn header_above(&self, range: &InputRange) -> Option<&'a TableHeader> {
        self.work.part.header_above("", range.lines().start)
    }
}
