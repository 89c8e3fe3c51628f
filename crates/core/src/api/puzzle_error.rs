//! What can be wrong with the arguments that make a puzzle.

use crate::grid::MAX_SIZE;

/// Why some text, digits, regions or rules do not make a [`Puzzle`](crate::Puzzle).
///
/// Rows, columns and positions count from 0 in the fields, and from 1 in the messages.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PuzzleError {
    /// The number of cells is not the square of a size from 1 to 25.
    #[error(
        "{cells} cells do not make a square grid of up to {MAX_SIZE}x{MAX_SIZE}; a 9x9 puzzle has 81, with `.` for each blank"
    )]
    CellCount {
        /// How many there are.
        cells: usize,
    },
    /// The text has several lines, and one of them is not a whole row.
    #[error("row {} has {cells} cells, but there are {rows} rows; write one character for every cell", row.saturating_add(1))]
    RowLength {
        /// The first such row.
        row: usize,
        /// How many cells it has.
        cells: usize,
        /// How many rows there are, which is how many cells each needs.
        rows: usize,
    },
    /// A character is not one that is allowed.
    #[error("{symbol:?} at cell {} is not allowed; a map takes letters and digits, and a puzzle takes 1 to 9, A to P, and `.` for a blank", position.saturating_add(1))]
    Symbol {
        /// The character.
        symbol: char,
        /// Its cell, in reading order.
        position: usize,
    },
    /// A digit is larger than the size of the grid.
    #[error("the digit {digit} at r{}c{} is too large for a {size}x{size} puzzle", row.saturating_add(1), column.saturating_add(1))]
    DigitTooLarge {
        /// The digit. The letter `A` is 10.
        digit: u8,
        /// Its row.
        row: usize,
        /// Its column.
        column: usize,
        /// The size of the grid.
        size: usize,
    },
    /// A grid over 9x9 has `0` as well as another blank, so its digits may count from 0.
    #[error("`0` may be a digit or a blank here; write the digits from 1, and use one symbol for blanks")]
    AmbiguousZero,
    /// The boxes do not have as many cells as a row.
    #[error("boxes of {height}x{width} do not fit a {size}x{size} puzzle; a box needs {size} cells")]
    BoxArea {
        /// The height that was asked for.
        height: usize,
        /// The width that was asked for.
        width: usize,
        /// The size of the grid.
        size: usize,
    },
    /// The box map is of another size than the puzzle.
    #[error("the box map has {cells} cells, but the puzzle is {size}x{size}")]
    MapSize {
        /// How many cells the map has.
        cells: usize,
        /// The size of the puzzle.
        size: usize,
    },
    /// A region does not have as many cells as a row.
    #[error("region {label} has {cells} cells; give each region {size}")]
    RegionArea {
        /// The label of the first such region.
        label: char,
        /// How many cells it has.
        cells: usize,
        /// How many it needs.
        size: usize,
    },
    /// New givens are not as many as the puzzle has cells, or packed puzzles do not end with a whole one.
    #[error("{cells} cells do not fill a {size}x{size} puzzle")]
    GridSize {
        /// How many cells there are.
        cells: usize,
        /// The size of the puzzle.
        size: usize,
    },
    /// A word in the text of some rules is no rule's name, no number and no cell.
    #[error("{word:?} is no rule, number or cell; write rules like `diagonal killer=12:r1c1r1c2`")]
    RuleWord {
        /// The first such word.
        word: String,
    },
    /// An extra rule makes no sense in this grid.
    #[error("{reason}")]
    RuleMisfit {
        /// Which rule it is, and what is wrong with it.
        reason: String,
    },
}
