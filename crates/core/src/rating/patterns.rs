//! Locked candidates (pointing, claiming, and their form under extra rules), and the XY and XYZ wings.

use smallvec::SmallVec;

use super::board::{Board, UnitKind, count, with_count};
use super::deductions::Deductions;
use crate::grid::{MAX_SIZE, bits};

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

/// Up to 64 cells that have two candidates. Each set here has a bit for each of them.
struct PairCells {
    cells: [u16; 64],
    in_unit: [u64; 3 * MAX_SIZE],
    with_digit: [u64; MAX_SIZE],
}

impl PairCells {
    fn new(board: &Board, cells: &[u16]) -> Self {
        let mut pairs = Self { cells: [0; _], in_unit: [0; _], with_digit: [0; _] };
        for (at, &cell) in cells.iter().enumerate() {
            let digits = board.candidates[usize::from(cell)];
            pairs.cells[at] = cell;
            board.unit_indexes(cell.into()).into_iter().for_each(|unit| pairs.in_unit[unit] |= 1 << at);
            pairs.with_digit[digits.trailing_zeros() as usize] |= 1 << at;
            pairs.with_digit[digits.ilog2() as usize] |= 1 << at;
        }
        pairs
    }

    /// Those that see a pivot, and have all but one of its candidates.
    fn pincers(&self, board: &Board, pivot: usize) -> u64 {
        let own = board.candidates[pivot];
        let [low, middle, high] = [own.trailing_zeros(), (own & (own - 1)).trailing_zeros(), own.ilog2()]
            .map(|digit| self.with_digit[digit as usize]);
        let fitting = if count(own) == 2 { low ^ high } else { low & (middle | high) | middle & high };
        fitting
            & match board.variant {
                None => board.unit_indexes(pivot).into_iter().fold(0, |seen, unit| seen | self.in_unit[unit]),
                Some(_) => (0..64)
                    .fold(0, |seen, at| seen | u64::from(board.sees(pivot, self.cells[at].into())) << at),
            }
    }
}

/// The cells that have this many candidates. It has no branch to mispredict.
#[inline(always)]
fn cells_with<'a>(board: &Board, candidates: u32, room: &'a mut [u16; MAX_SIZE * MAX_SIZE + 1]) -> &'a [u16] {
    let mut len = 0;
    for (cell, &digits) in (0..).zip(&board.candidates) {
        room[len] = cell;
        len += usize::from(count(digits) == candidates);
    }
    &room[..len]
}

/// A pivot with two or three candidates, and two pincers with two each.
pub fn wing(board: &Board, found: &mut Deductions, pivot_len: u32) {
    let (mut pair_room, mut pivot_room) = ([0; _], [0; _]);
    let pairs = cells_with(board, 2, &mut pair_room);
    let pivots = if pivot_len == 2 { pairs } else { cells_with(board, pivot_len, &mut pivot_room) };
    let pairs: Vec<_> = pairs.chunks(64).map(|cells| PairCells::new(board, cells)).collect();
    let mut pincers = SmallVec::<[usize; 32]>::new();
    // A new wing has a cell that has changed, and the pivot sees that.
    for pivot in pivots.iter().map(|&cell| usize::from(cell)).filter(|&cell| board.has_peer_in_scope(cell)) {
        let own = board.candidates[pivot];
        pincers.clear();
        for some in &pairs {
            let mut left = some.pincers(board, pivot);
            while left != 0 {
                pincers.push(some.cells[left.trailing_zeros() as usize].into());
                left &= left - 1;
            }
        }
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
