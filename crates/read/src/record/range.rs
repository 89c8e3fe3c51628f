//! The part of the input that a record takes up.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Lines and rows count from 1, and bytes and columns from 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum InputRange {
    /// Of JSON or XML, once that is decoded to UTF-8. It has a value with its key, and no comma.
    Bytes(Range<u64>),
    /// Whole lines of a text, or whole rows of a sheet.
    Lines(Range<u64>),
    /// A grid among the cells of a sheet, or among others in the fields of a text.
    Cells { rows: Range<u64>, columns: Range<u32> },
    /// A solution or a map on another sheet than its puzzle.
    OnSheet(String, Box<InputRange>),
}

impl Default for InputRange {
    fn default() -> Self {
        Self::Lines(0..0)
    }
}

impl InputRange {
    /// It is empty for bytes.
    pub fn lines(&self) -> Range<u64> {
        match self {
            Self::Lines(lines) | Self::Cells { rows: lines, .. } => lines.clone(),
            Self::OnSheet(_, range) => range.lines(),
            Self::Bytes(_) => 0..0,
        }
    }

    pub(crate) fn contains(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bytes(own), Self::Bytes(other)) | (Self::Lines(own), Self::Lines(other)) => {
                own.start <= other.start && other.end <= own.end
            }
            _ => self == other,
        }
    }

    /// Takes in `other` and all between them, if both are lines. Returns whether they are.
    pub(crate) fn join_lines(&mut self, other: &Self) -> bool {
        let (Self::Lines(own), Self::Lines(other)) = (self, other) else { return false };
        *own = own.start.min(other.start)..own.end.max(other.end);
        true
    }
}
