//! The text of one record, as a list of steps.

use crate::record::InputRange;

#[derive(Debug)]
pub struct Pattern {
    pub steps: Vec<Step>,
    /// How many line ends a record has, and how many of them come before its first cell.
    pub lines: u64,
    pub lines_before_cells: u64,
    /// From the first cell to the stated solution.
    pub lines_to_solution: i32,
    /// The range of a record's puzzle, if the record starts at line 0 and at byte 0. One of bytes ends with it.
    pub range: InputRange,
    /// Its puzzles are full grids.
    pub is_full: bool,
}

impl Pattern {
    pub fn has_map(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Map))
    }
}

#[derive(Debug)]
pub enum Step {
    Literal(Vec<u8>),
    /// With a CR or without.
    LineEnd,
    /// Digits, and dots unless it is whole.
    Number {
        is_whole: bool,
    },
    /// A value that names no rule and no role.
    Word {
        may_have_spaces: bool,
        is_id: bool,
    },
    IdStart,
    IdEnd,
    /// The 81 cells, with other text between them or with none.
    Givens(Option<Box<Spread>>),
    Solution(Option<Box<Spread>>),
    /// 81 capital letters.
    Map,
}

/// A grid whose cells have line ends, commas or walls between them.
#[derive(Debug)]
pub struct Spread {
    pub text: Vec<u8>,
    /// All ones for a byte that must be as in `text`, and zero for a cell.
    pub fixed: Vec<u8>,
    pub offsets: [u16; 81],
}

/// A value is never this long, unless it is an id: sixteen digits may be a grid.
pub const MAX_WORD: usize = 16;
pub const MAX_ID: usize = 65;

#[inline(always)]
pub fn is_word_byte(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'_');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}
