//! Locked candidates (pointing and claiming), and the XY and XYZ wings.

use super::board::{Board, UnitKind};
use super::deductions::Deductions;
use crate::grid::bits;

/// Calls `each(unit, other, digit)` where all of a unit's places for a digit lie in another unit.
pub fn confinements(board: &Board, kind: UnitKind, mut each: impl FnMut(usize, usize, usize)) {
    for unit in board.units_of_kind(kind) {
        for digit in (0..board.size).filter(|&digit| board.places(unit, digit).count_ones() > 1) {
            let others = board.cells_for(unit, digit).take(1).flat_map(|first| board.units_of(first));
            for other in others.filter(|&other| {
                other != unit && board.cells_for(unit, digit).all(|cell| board.is_in(cell, other))
            }) {
                each(unit, other, digit);
            }
        }
    }
}

pub fn locked(board: &Board, found: &mut Deductions, kind: UnitKind) {
    confinements(board, kind, |unit, other, digit| {
        found.remove(
            board,
            board.cells_for(other, digit).filter(|&cell| !board.is_in(cell, unit)),
            1 << digit,
            || {
                let (unit, other) = (board.unit_name(unit), board.unit_name(other));
                format!(
                    "In {unit}, {} must go in {other}, so it cannot go elsewhere in {other}.",
                    board.digit_name(digit)
                )
            },
        );
    });
}

/// A pivot with two or three candidates, and two pincers with two each.
pub fn wing(board: &Board, found: &mut Deductions, pivot_len: u32) {
    let with = |len: u32| {
        (0..board.candidates.len()).filter(move |&cell| board.candidates[cell].count_ones() == len)
    };
    let pairs: Vec<_> = with(2).collect();
    for pivot in with(pivot_len) {
        let own = board.candidates[pivot];
        let is_pincer = |cell: &usize| {
            (board.candidates[*cell] & own).count_ones() == pivot_len - 1 && board.layout.sees(pivot, *cell)
        };
        let pincers: Vec<_> = pairs.iter().copied().filter(is_pincer).collect();
        for (one, other) in pincers.iter().flat_map(|&one| {
            pincers.iter().filter(move |&&other| one < other).map(move |&other| (one, other))
        }) {
            let (first, second) = (board.candidates[one], board.candidates[other]);
            let shared = first & second;
            if first == second || (first ^ second) & !own != 0 || (own | first | second).count_ones() != 3 {
                continue;
            }
            for digit in bits(shared) {
                let holders = || [one, other, pivot].into_iter().filter(|&cell| board.has(cell, digit));
                let targets = board
                    .peers_with(one, digit)
                    .filter(|&cell| holders().all(|holder| board.layout.sees(cell, holder)));
                found.remove(board, targets, shared, || {
                    let marks = [pivot, one, other].map(|cell| format!("{} can hold {}", board.cell_name(cell), board.digit_names(board.candidates[cell])));
                    let (pivot, digit) = (board.cell_name(pivot), board.digit_name(digit));
                    format!("{}. Whichever {pivot} takes, one of {} is {digit}, so no cell that sees them all can be.", marks.join("; "), board.cell_names(holders()))
                });
            }
        }
    }
}
