//! The parts that records are made of. A record is the parts from an [`RecordPart::Open`] to its `Close`, and may
//! have others in it.

use std::ops::Range;

use smol_str::SmolStr;
use sudokud_core::ExtraRule;

use super::declared::MaybeDeclared;
use crate::grid::Content;
use crate::note::Note;
use crate::place::{Snippet, TextPlace};
use crate::setup::Cages;
use crate::words::Label;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RecordKind {
    /// Named fields in any order: an object, an element, a row of a table, a line.
    #[default]
    Fields,
    List,
    /// Running text, or a sheet.
    Text,
}

/// The row that names the columns of a table.
#[derive(Clone, Debug)]
pub struct TableHeader {
    /// Empty unless it is in a workbook or a database.
    pub sheet: SmolStr,
    pub line: u64,
    pub delimiter: char,
    pub names: Vec<SmolStr>,
}

#[derive(Debug)]
pub enum RecordPart {
    Open(RecordKind, Label),
    /// Running text whose name is a heading for all that is on it.
    OpenSheet(SmolStr),
    /// A list of cells by their coordinates.
    OpenCellList(Label),
    /// With the place where the record starts.
    Close(TextPlace),
    /// A syntax error leaves records open. It is set if the innermost one is an object.
    Abandon {
        is_in_object: bool,
    },

    Header(Box<TableHeader>),
    /// A grid, or something that was meant as one.
    Grid(Label, Content),
    /// A value that is no grid.
    Property(Label, StoredText),
    /// A line of running text that may name the grid after it.
    Title(StoredText),
    /// With `ends_earlier`, it takes the place of what running text has declared before.
    Declared {
        declared: MaybeDeclared,
        ends_earlier: bool,
    },
    /// The rules of the record's one puzzle.
    Rules(Vec<ExtraRule>),
    /// The cages of the record's puzzle. If it has no grid, it is a killer with no givens.
    Cages(Cages, TextPlace),
    /// What running text has declared since its last puzzle is about that puzzle.
    EndOfPuzzle,

    /// A line or a value that no grid covers. Each of those must come as one, once.
    Remainder(Label, StoredText),
    /// Clues that the format has seen, and cannot read.
    Unread(Note),
    /// Why something is no grid. It is reported only if there is nothing better to say.
    NearMiss(Note),
    /// This line must have given a puzzle.
    RequirePuzzle(StoredText),
}

/// A [`Snippet`] whose texts are kept with the records.
#[derive(Debug)]
pub struct StoredText {
    pub(super) text: Range<usize>,
    pub(super) line: Range<usize>,
    pub(super) place: TextPlace,
}

impl StoredText {
    #[inline]
    pub fn in_texts(self, texts: &str) -> Snippet<'_> {
        Snippet { text: &texts[self.text], place: self.place, line: &texts[self.line] }
    }
}
