//! Naked and hidden subsets, and fish.
//!
//! All rest on one idea: if N things have only N places between them, nothing else can go in those places.

use super::board::{Board, UnitKind, and, count, with_count};
use super::deductions::Deductions;
use crate::grid::{MAX_SIZE, bits};

/// Calls `each(members, union)` for every `len` of the masks that have `len` bits between them, unless fewer than
/// `fewest` masks have any bit. A set of half the masks or more has a smaller counterpart, which is found first.
#[inline(always)]
fn locked_sets(masks: &[u32], len: u32, fewest: u32, each: &mut dyn FnMut(u32, u32)) {
    fn extend(
        masks: &[u32],
        usable: u32,
        len: u32,
        [members, union]: [u32; 2],
        each: &mut dyn FnMut(u32, u32),
    ) {
        let missing = len - count(members);
        let mut later = usable;
        while count(later) >= missing {
            let next = later.trailing_zeros();
            later &= later - 1;
            let (members, union) = (members | 1 << next, union | masks[next as usize]);
            if missing == 1 {
                each(members, union);
                continue;
            }
            // Testing all masks, with no branch, is quicker than testing the usable ones.
            let fitting =
                masks.iter().rev().fold(0, |found, &mask| found << 1 | u32::from(count(union | mask) <= len));
            if count(later & fitting) + 1 >= missing {
                extend(masks, later & fitting, len, [members, union], each);
            }
        }
    }
    let usable = with_count(masks, 2, len);
    if count(usable) >= len && masks.iter().map(|&mask| u32::from(mask != 0)).sum::<u32>() >= fewest {
        extend(masks, usable, len, [0, 0], each);
    }
}

/// `len` cells of a unit that have only `len` digits between them.
pub fn naked(board: &Board, found: &mut Deductions, len: u32) {
    board.each_unit(UnitKind::Any, |unit| {
        locked_sets(&board.candidates_in(unit)[..board.size], len, 2 * len, &mut |positions, digits| {
            found.remove(board, board.cells(unit, !positions & ((1 << board.size) - 1)), digits, || {
                let (cells, digits) =
                    (board.cell_names(board.cells(unit, positions)), board.digit_names(digits));
                format!(
                    "{cells} can hold only {digits}, so no other cell of {} can hold those.",
                    board.unit_name(unit)
                )
            });
        });
    });
}

fn hidden_reason(board: &Board, unit: usize, digits: u32, positions: u32) -> String {
    let (digits, cells) = (board.digit_names(digits), board.cell_names(board.cells(unit, positions)));
    format!("In {}, {digits} fit only in {cells}, so those cells hold nothing else.", board.unit_name(unit))
}

/// `len` digits that have only `len` places in a unit between them.
pub fn hidden(board: &Board, found: &mut Deductions, len: u32) {
    board.each_unit(UnitKind::Any, |unit| {
        locked_sets(board.places_in(unit), len, 2 * len + 1, &mut |digits, positions| {
            found.remove(board, board.cells(unit, positions), !digits, || {
                hidden_reason(board, unit, digits, positions)
            });
        });
    });
}

/// A hidden set that leaves another digit one place in the same unit.
pub fn single_after_hidden(board: &Board, found: &mut Deductions, len: u32) {
    board.each_unit(UnitKind::Any, |unit| {
        locked_sets(board.places_in(unit), len, len + 1, &mut |digits, positions| {
            for digit in (0..board.size).filter(|&digit| count(board.places(unit, digit) & !positions) == 1) {
                for cell in board.cells(unit, board.places(unit, digit) & !positions) {
                    let then = || {
                        format!(
                            " That leaves only {} for {}.",
                            board.cell_name(cell),
                            board.digit_name(digit)
                        )
                    };
                    found.place(cell, digit, || hidden_reason(board, unit, digits, positions) + &then());
                }
            }
        });
    });
}

/// `len` rows in which a digit fits only the same `len` columns, or the other way round.
pub fn fish(board: &Board, found: &mut Deductions, len: u32) {
    let size = board.size;
    for (digit, (base, cover)) in
        bits(board.digits_in_scope()).flat_map(|digit| [(0, size), (size, 0)].map(|sides| (digit, sides)))
    {
        let mut lines = [0; MAX_SIZE];
        (0..size).for_each(|line| lines[line] = board.places(base + line, digit));
        locked_sets(&lines[..size], len, 2 * len, &mut |lines, crossings| {
            let targets = bits(crossings).flat_map(|crossing| {
                board.cells(cover + crossing, board.places(cover + crossing, digit) & !lines)
            });
            found.remove(board, targets, 1 << digit, || {
                let names = |first: usize, lines| and(bits(lines).map(|line| board.unit_name(first + line)));
                format!(
                    "In {}, {} fits only in {}, so it cannot go anywhere else in those.",
                    names(base, lines),
                    board.digit_name(digit),
                    names(cover, crossings)
                )
            });
        });
    }
}
