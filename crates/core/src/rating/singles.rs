//! Techniques that place a digit, and that a player can see with no pencil marks.

use super::board::{Board, UnitKind, with_count};
use super::deductions::Deductions;
use super::patterns::confinements;
use crate::grid::bits;

pub fn hidden(board: &Board, found: &mut Deductions, kind: UnitKind) {
    board.each_unit(kind, |unit| {
        for digit in bits(with_count(board.places_in(unit), 1, 1)) {
            for cell in board.cells_for(unit, digit) {
                found.place(cell, digit, || {
                    format!(
                        "In {}, {} fits only in {}.",
                        board.unit_name(unit),
                        board.digit_name(digit),
                        board.cell_name(cell)
                    )
                });
            }
        }
    });
}

pub fn naked(board: &Board, found: &mut Deductions) {
    // A cell that has changed is in a row that has.
    let in_row =
        |row| board.cells(row, with_count(&board.candidates[row * board.size..][..board.size], 1, 1));
    for cell in bits(board.rows_in_scope()).flat_map(in_row) {
        let digit = board.candidates[cell].trailing_zeros() as usize;
        found.place(cell, digit, || {
            format!("Every digit but {} is ruled out of {}.", board.digit_name(digit), board.cell_name(cell))
        });
    }
}

/// A box keeps a digit to one line, which leaves it one place in another box.
pub fn after_pointing(board: &Board, found: &mut Deductions) {
    let mut follow = |region, line, digit| {
        let crossed = board.cells_for(line, digit).filter_map(|cell| board.units_of(cell).last());
        for other in crossed.filter(|&other| other != region) {
            let mut left = board.cells_for(other, digit).filter(|&cell| !board.is_in(cell, line));
            if let (Some(cell), None) = (left.next(), left.next()) {
                found.place(cell, digit, || {
                    let [region, line, other] = [region, line, other].map(|unit| board.unit_name(unit));
                    format!(
                        "In {region}, {} must go in {line}. So in {other} it fits only in {}.",
                        board.digit_name(digit),
                        board.cell_name(cell)
                    )
                });
            }
        }
    };
    // The other box may be the one that has changed, so every box is looked at.
    (2 * board.size..board.plain_units).for_each(|region| confinements(board, region, &mut follow));
}
