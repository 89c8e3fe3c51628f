//! An owned grid of digits, as callers see givens and solutions.

use std::fmt;
use std::str::FromStr;

use super::parse::{self, check_digits};
use super::puzzle_error::PuzzleError;
use crate::grid::{size_for, to_line};

/// A puzzle's givens, or a solution.
///
/// `{}` prints it on one line, and `{:#}` with one row on each line. A blank is `.`, and the digits
/// from 10 up are `A` to `P`. [`str::parse`] reads it as it reads the givens of a [`Puzzle`](crate::Puzzle).
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Grid {
    /// In reading order. The grid is square, and no digit is larger than its side.
    pub(super) cells: Box<[u8]>,
}

impl Grid {
    pub(super) fn new(cells: impl Into<Box<[u8]>>) -> Self {
        Self { cells: cells.into() }
    }

    /// Makes a grid from its cells in reading order, with 0 for a blank.
    pub fn from_digits(digits: &[u8]) -> Result<Self, PuzzleError> {
        let size = size_for(digits.len()).ok_or(PuzzleError::CellCount { cells: digits.len() })?;
        check_digits(digits, size).map(|()| Self::new(digits))
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.cells.len().isqrt()
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.width()
    }

    /// The digit in a cell, with rows and columns counted from 0. `None` for a blank, and where the
    /// grid has no cell.
    pub fn get(&self, row: usize, column: usize) -> Option<u8> {
        Some(self.cells[self.position(row, column)?]).filter(|&digit| digit != 0)
    }

    /// Every cell in reading order, with 0 for a blank.
    pub fn digits(&self) -> impl ExactSizeIterator<Item = u8> {
        self.cells.iter().copied()
    }

    /// The same as a slice.
    pub fn as_slice(&self) -> &[u8] {
        &self.cells
    }

    pub(super) fn position(&self, row: usize, column: usize) -> Option<usize> {
        (row < self.height() && column < self.width()).then(|| row * self.width() + column)
    }
}

impl FromStr for Grid {
    type Err = PuzzleError;

    fn from_str(text: &str) -> Result<Self, PuzzleError> {
        Self::from_digits(&parse::digits(text)?)
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !f.alternate() {
            return f.write_str(&to_line(&self.cells));
        }
        f.write_str(&self.cells.chunks(self.width()).map(to_line).collect::<Vec<_>>().join("\n"))
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Grid").field(&to_line(&self.cells)).finish()
    }
}
