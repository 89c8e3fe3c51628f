//! Tells at once where no naked or hidden subset, and no fish, of any size can remove a candidate. That is most places.
//!
//! In a unit, let a cell lead to each cell that its digit in the solution might move to. A subset is some cells that
//! lead only to each other, and it removes something only if another cell leads to them. So there is none to find if every
//! way has a way back. The same holds for a digit's rows, where the columns take the place of the digits.

use super::board::{Board, Scope};
use crate::grid::bits;

/// The ways between so many cells fit in 128 bits.
const MAX_CELLS: usize = 11;

pub struct SetFilter<'a> {
    solution: &'a [u8],
    /// By digit and column: the row that the solution has it in.
    rows: [[u8; MAX_CELLS]; MAX_CELLS],
    /// Where the board has changed since that was looked at.
    pub unseen: Scope,
    /// The units that may have a subset, and the digits that may have a fish.
    open: Scope,
}

impl<'a> SetFilter<'a> {
    pub fn new(board: &Board, solution: &'a [u8]) -> Self {
        let mut rows = [[0; _]; _];
        for (row, digits) in (0..).zip(solution.chunks(board.size)).take_while(|_| board.size <= MAX_CELLS) {
            digits.iter().enumerate().for_each(|(column, &digit)| rows[usize::from(digit) - 1][column] = row);
        }
        Self { solution, rows, unseen: board.scope, open: board.scope }
    }

    /// Narrows the board's scope to the units that may have a subset.
    pub fn narrow_units(&mut self, board: &mut Board) {
        let mut unseen = if board.size <= MAX_CELLS { std::mem::take(&mut self.unseen.units) } else { 0 };
        self.open.units &= !unseen;
        while unseen != 0 {
            let unit = unseen.trailing_zeros() as usize;
            let (places, cells) = (board.places_in(unit), &board.units[unit].cells);
            let ways = |position: usize| places[usize::from(self.solution[cells[position]]) - 1];
            self.open.units |= u128::from(has_way_with_no_return(board.size, ways)) << unit;
            unseen &= unseen - 1;
        }
        board.scope.units &= self.open.units;
    }

    /// Narrows the board's scope to the digits that may have a fish.
    pub fn narrow_digits(&mut self, board: &mut Board) {
        let unseen = if board.size <= MAX_CELLS { std::mem::take(&mut self.unseen.digits) } else { 0 };
        self.open.digits &= !unseen;
        for digit in bits(unseen) {
            let ways = |column: usize| board.places(self.rows[digit][column].into(), digit);
            self.open.digits |= u32::from(has_way_with_no_return(board.size, ways)) << digit;
        }
        board.scope.digits &= self.open.digits;
    }
}

/// `ways` gives a bit for each cell that a cell leads to. One that leads anywhere must lead to itself too.
#[inline(always)]
fn has_way_with_no_return(cells: usize, ways: impl Fn(usize) -> u32) -> bool {
    // Where the number is known ahead, there is no loop left.
    if cells == 9 { test_ways(9, ways) } else { test_ways(cells, ways) }
}

/// The ways are a square of bits, with a row for each cell. A product copies one row to all the rows of a column.
#[inline(always)]
fn test_ways(cells: usize, ways: impl Fn(usize) -> u32) -> bool {
    let (mut square, mut first_column, whole_row) = (0u128, 0u128, (1 << cells) - 1);
    for cell in 0..cells {
        square |= u128::from(ways(cell)) << (cells * cell);
        first_column |= 1 << (cells * cell);
    }
    let row = |square: u128, cell: usize| square >> (cells * cell) & whole_row;
    let leading_to = |square: u128, cell: usize| square >> cell & first_column;
    for cell in 0..cells {
        square |= leading_to(square, cell) * row(square, cell);
    }
    // A cell with a way back from another reaches nothing that the other does not.
    let beyond = |cell: usize| square & (leading_to(square, cell) * (whole_row ^ row(square, cell)));
    (0..cells).fold(0, |any, cell| any | beyond(cell)) != 0
}
