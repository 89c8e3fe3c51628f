//! Techniques that rest on the puzzle having just one solution.
//!
//! They are sound only for such a puzzle, and only while rows, columns and regions are all of its rules.

use super::board::{Board, count, with_count};
use super::deductions::Deductions;
use crate::grid::bits;

/// The unique rectangle. Four cells with the same two candidates could swap their digits and give a
/// second solution, so whatever would lead to that is ruled out. The floor is the side that has only
/// those two candidates, and the roof is the opposite side.
pub fn rectangle(board: &Board, found: &mut Deductions) {
    let size = board.size;
    let region = |cell: usize| board.layout.regions().get(cell);
    for line in 0..2 * size {
        let cells = &board.units[line].cells;
        let pairs = with_count(&board.candidates_in(line)[..size], 2, 2);
        let alike = |left: usize| {
            let is_alike = |&cell: &usize| u32::from(board.candidates[cell] == board.candidates[cells[left]]);
            let all = cells.iter().rev().fold(0, |all, cell| all << 1 | is_alike(cell));
            bits(all & !((2 << left) - 1)).map(move |right| (left, right))
        };
        for (left, right) in bits(pairs).flat_map(alike) {
            let (floor, digits) = ([cells[left], cells[right]], board.candidates[cells[left]]);
            let parallel = (0..size).map(|other| line / size * size + other).filter(|&other| other != line);
            for roof in parallel.map(|other| [left, right].map(|position| board.units[other].cells[position]))
            {
                let same = |a: usize, b: usize| region(a) == region(b);
                let can_swap = same(floor[0], floor[1]) && same(roof[0], roof[1])
                    || same(floor[0], roof[0]) && same(floor[1], roof[1]);
                if can_swap && roof.iter().all(|&cell| board.candidates[cell] & digits == digits) {
                    break_rectangle(board, found, floor, roof, digits);
                }
            }
        }
    }
}

fn break_rectangle(board: &Board, found: &mut Deductions, floor: [usize; 2], roof: [usize; 2], digits: u32) {
    let reason = |then: String| {
        let cells = board.cell_names(floor.into_iter().chain(roof));
        format!(
            "If {cells} held only {}, they could swap and give two solutions. {then}",
            board.digit_names(digits)
        )
    };
    let extras = roof.map(|cell| board.candidates[cell] & !digits);
    let either = extras[0] | extras[1];
    if extras.contains(&0) {
        let cell = roof[usize::from(extras[0] == 0)];
        return found.remove(board, [cell], digits, || {
            reason(format!("So {} holds something else.", board.cell_name(cell)))
        });
    }
    if either.is_power_of_two() {
        let targets = board
            .peers_with(roof[0], either.trailing_zeros() as usize)
            .filter(|&cell| board.sees(cell, roof[1]));
        found.remove(board, targets, either, || {
            reason(format!("So one of {} is {}.", board.cell_names(roof), board.digit_names(either)))
        });
    }
    for unit in board.units_of(roof[0]).filter(|&unit| board.is_in(roof[1], unit)) {
        for digit in bits(digits).filter(|&digit| board.places(unit, digit).count_ones() == 2) {
            found.remove(board, roof, digits & !(1 << digit), || {
                reason(format!(
                    "In {}, one of {} must be {}, so neither can be the other digit.",
                    board.unit_name(unit),
                    board.cell_names(roof),
                    board.digit_name(digit)
                ))
            });
        }
        // One roof cell takes an extra digit, so the roof acts as one more cell with just those.
        let others = || {
            board.units[unit]
                .cells
                .iter()
                .copied()
                .filter(|cell| !roof.contains(cell) && board.candidates[*cell] != 0)
        };
        let mut sets: Vec<_> = others()
            .map(|cell| board.candidates[cell] | either)
            .filter(|set| set.count_ones() <= 3)
            .collect();
        sets.dedup();
        for set in sets {
            let members = || others().filter(|&cell| board.candidates[cell] & !set == 0);
            if members().count() + 1 == set.count_ones() as usize {
                found.remove(board, others().filter(|&cell| board.candidates[cell] & !set != 0), set, || {
                    let (roof, members) = (board.cell_names(roof), board.cell_names(members()));
                    reason(format!(
                        "So one of {roof}, together with {members}, uses up {} in {}.",
                        board.digit_names(set),
                        board.unit_name(unit)
                    ))
                });
            }
        }
    }
}

/// If every blank had two candidates, and every digit two places in each unit,
/// any solution would have a second one. So one of the few extra candidates must be true.
pub fn bivalue_grave(board: &Board, found: &mut Deductions) {
    let is_crowded = |&cell: &usize| count(board.candidates[cell]) > 2;
    // Each such cell has an extra candidate.
    if (0..board.candidates.len()).filter(is_crowded).count() > 4 {
        return;
    }
    let crowded: Vec<_> = (0..board.candidates.len()).filter(is_crowded).collect();
    let is_extra = |cell: usize, digit: usize| {
        board.units_of(cell).all(|unit| board.places(unit, digit).count_ones() > 2)
    };
    let extras: Vec<_> = crowded
        .iter()
        .flat_map(|&cell| {
            bits(board.candidates[cell])
                .filter(move |&digit| is_extra(cell, digit))
                .map(move |digit| (cell, digit))
        })
        .take(5)
        .collect();
    let Some(&(first, digit)) = extras.first().filter(|_| extras.len() <= 4) else { return };
    let has_two = |cell: &usize| {
        bits(board.candidates[*cell]).filter(|&digit| !extras.contains(&(*cell, digit))).count() == 2
    };
    let is_even = |unit: usize, digit: usize| {
        board.places(unit, digit) == 0
            || board.cells_for(unit, digit).filter(|&cell| !extras.contains(&(cell, digit))).count() == 2
    };
    let is_grave = crowded.iter().all(has_two)
        && (0..board.units.len()).all(|unit| (0..board.size).all(|digit| is_even(unit, digit)));
    if !is_grave || extras.iter().any(|&(_, other)| other != digit) {
        return;
    }
    let reason = || {
        let (digit, cells) = (board.digit_name(digit), board.cell_names(crowded.iter().copied()));
        format!(
            "Without the {digit} in {cells}, every blank would have two candidates and every digit two places, and solutions would come in pairs. So a {digit} goes there."
        )
    };
    match crowded[..] {
        [cell] => found.place(cell, digit, reason),
        _ => found.remove(
            board,
            board
                .peers_with(first, digit)
                .filter(|&cell| crowded.iter().all(|&other| board.sees(cell, other))),
            1 << digit,
            reason,
        ),
    }
}
