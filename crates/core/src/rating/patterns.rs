//! Locked candidates (pointing, claiming, and their form under extra rules), and the XY and XYZ wings.

use super::board::{Board, UnitKind, count, with_count};
use super::deductions::Deductions;
use crate::grid::bits;

/// Calls `each(unit, other, digit)` where all of a unit's places for a digit lie in another unit.
#[inline(always)]
pub fn confinements(board: &Board, unit: usize, each: &mut impl FnMut(usize, usize, usize)) {
    // In the usual boxes, two units share no more cells than this.
    let most = if board.layout.is_classic() { 3 } else { board.size as u32 + 1 };
    for digit in bits(with_count(board.places_in(unit), 2, most) & board.digits_in_scope()) {
        let mut others = board.units_shared_by(board.cells_for(unit, digit)) & !(1 << unit);
        while others != 0 {
            each(unit, others.trailing_zeros() as usize, digit);
            others &= others - 1;
        }
    }
}

pub fn locked(board: &Board, found: &mut Deductions, kind: UnitKind) {
    let mut clear = |unit, other, digit| {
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
    };
    board.each_unit(kind, |unit| confinements(board, unit, &mut clear));
}

/// One of a digit's places in a unit must hold it, so no cell that sees them all can.
pub fn seen_by_all(board: &Board, found: &mut Deductions) {
    board.each_unit(UnitKind::Any, |unit| {
        for digit in bits(with_count(board.places_in(unit), 2, board.size as u32) & board.digits_in_scope()) {
            found.remove(board, board.seen_by_all(board.cells_for(unit, digit), digit), 1 << digit, || {
                let (name, cells) = (board.unit_name(unit), board.cell_names(board.cells_for(unit, digit)));
                let digit = board.digit_name(digit);
                format!(
                    "In {name}, {digit} fits only in {cells}, so no cell that sees them all can be {digit}."
                )
            });
        }
    });
}

/// Replaces `kept` with the cells that are wanted. It has no branch to mispredict.
#[inline(always)]
fn select(
    kept: &mut Vec<usize>,
    cells: impl ExactSizeIterator<Item = usize>,
    is_wanted: impl Fn(usize) -> bool,
) {
    kept.resize(cells.len(), 0);
    let mut len = 0;
    for cell in cells {
        kept[len] = cell;
        len += usize::from(is_wanted(cell));
    }
    kept.truncate(len);
}

/// A pivot with two or three candidates, and two pincers with two each.
pub fn wing(board: &Board, found: &mut Deductions, pivot_len: u32) {
    let (mut pivots, mut pairs, mut pincers) = (Vec::new(), Vec::new(), Vec::new());
    let (cells, has) =
        (|| 0..board.candidates.len(), |cell: usize, len| count(board.candidates[cell]) == len);
    // A new wing has a cell that has changed, and the pivot sees that.
    select(&mut pivots, cells(), |cell| has(cell, pivot_len) & board.has_peer_in_scope(cell));
    select(&mut pairs, cells(), |cell| has(cell, 2));
    for pivot in pivots {
        let own = board.candidates[pivot];
        let is_pincer =
            |cell: usize| (count(board.candidates[cell] & own) == pivot_len - 1) & board.sees(pivot, cell);
        select(&mut pincers, pairs.iter().copied(), is_pincer);
        for (one, other) in
            (0..pincers.len()).flat_map(|at| pincers[at + 1..].iter().map(move |&other| (at, other)))
        {
            let one = pincers[one];
            let (first, second) = (board.candidates[one], board.candidates[other]);
            let shared = first & second;
            if first == second || (first ^ second) & !own != 0 || count(own | first | second) != 3 {
                continue;
            }
            for digit in bits(shared) {
                let holders = || [one, other, pivot].into_iter().filter(|&cell| board.has(cell, digit));
                found.remove(board, board.seen_by_all(holders(), digit), shared, || {
                    let marks = [pivot, one, other].map(|cell| format!("{} can hold {}", board.cell_name(cell), board.digit_names(board.candidates[cell])));
                    let (pivot, digit) = (board.cell_name(pivot), board.digit_name(digit));
                    format!("{}. Whichever {pivot} takes, one of {} is {digit}, so no cell that sees them all can be.", marks.join("; "), board.cell_names(holders()))
                });
            }
        }
    }
}
