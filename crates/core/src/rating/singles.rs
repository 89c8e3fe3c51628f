//! Techniques that place a digit, and that a player can see with no pencil marks.

use super::board::{Board, UnitKind};
use super::deductions::Deductions;
use super::patterns::confinements;

pub fn hidden(board: &Board, found: &mut Deductions, kind: UnitKind) {
    for unit in board.units_of_kind(kind) {
        for digit in (0..board.size).filter(|&digit| board.places(unit, digit).is_power_of_two()) {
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
    }
}

pub fn naked(board: &Board, found: &mut Deductions) {
    for (cell, candidates) in
        board.candidates.iter().enumerate().filter(|(_, candidates)| candidates.is_power_of_two())
    {
        let digit = candidates.trailing_zeros() as usize;
        found.place(cell, digit, || {
            format!("Every digit but {} is ruled out of {}.", board.digit_name(digit), board.cell_name(cell))
        });
    }
}

/// A box keeps a digit to one line, which leaves it one place in another box.
pub fn after_pointing(board: &Board, found: &mut Deductions) {
    confinements(board, UnitKind::Region, |region, line, digit| {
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
    });
}
