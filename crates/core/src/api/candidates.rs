//! What a solver finds out about single cells: the digits that they can have, and the clues that they need not.

use std::fmt;

use crate::grid::{self, ExtraRule};

/// For each cell, the digits that it has in some solution.
///
/// `{}` prints the cells on one line, with a space between two. `{:#}` prints rows, with the columns lined up.
/// A cell with no digit is `.`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Candidates {
    /// In reading order. Bit 1 is for the digit 1.
    pub(super) cells: Vec<u32>,
}

impl Candidates {
    /// The digits of a cell, in order. Rows and columns count from 0.
    pub fn get(&self, row: usize, column: usize) -> impl Iterator<Item = u8> + use<> {
        let size = self.cells.len().isqrt();
        digits_of(if row < size && column < size { self.cells[row * size + column] } else { 0 })
    }

    /// The digits of every cell, in reading order.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Vec<u8>> {
        self.cells.iter().map(|&bits| digits_of(bits).collect())
    }
}

fn digits_of(bits: u32) -> impl Iterator<Item = u8> {
    grid::bits(bits).map(|digit| digit as u8)
}

impl fmt::Display for Candidates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |digits: Vec<u8>| grid::to_line(if digits.is_empty() { &[0] } else { &digits });
        let cells: Vec<_> = self.cells().map(spell).collect();
        if !f.alternate() {
            return f.write_str(&cells.join(" "));
        }
        let width = cells.iter().map(String::len).max().unwrap_or(0) + 1;
        let row = |cells: &[String]| cells.iter().map(|it| format!("{it:width$}")).collect::<String>();
        let rows: Vec<_> =
            cells.chunks(cells.len().isqrt()).map(|it| row(it).trim_end().to_owned()).collect();
        f.write_str(&rows.join("\n"))
    }
}

/// The clues of which any one can go, with the solution still the only one. Two of them together may be needed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SpareClues {
    /// The givens, by their positions in reading order.
    pub cells: Vec<usize>,
    /// The cages, dots and lines.
    pub rules: Vec<ExtraRule>,
}

impl SpareClues {
    /// Whether the puzzle needs every clue.
    pub fn is_minimal(&self) -> bool {
        self.cells.is_empty() && self.rules.is_empty()
    }
}
