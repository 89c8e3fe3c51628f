//! Naked and hidden subsets, and fish.
//!
//! All rest on one idea: if N things have only N places between them, nothing else can go in those places.

use super::board::{Board, BoardUnit, and};
use super::deductions::Deductions;
use crate::grid::bits;

/// Calls `each(members, union)` for every `len` of the masks that have `len` bits between them.
fn locked_sets(count: usize, mask: impl Fn(usize) -> u32, len: u32, each: &mut impl FnMut(u32, u32)) {
    fn extend(
        usable: u32,
        mask: &impl Fn(usize) -> u32,
        len: u32,
        [members, union]: [u32; 2],
        each: &mut impl FnMut(u32, u32),
    ) {
        if members.count_ones() == len {
            return each(members, union);
        }
        for next in bits(usable).filter(|&next| (union | mask(next)).count_ones() <= len) {
            extend(usable & !((2 << next) - 1), mask, len, [members | 1 << next, union | mask(next)], each);
        }
    }
    let usable = (0..count).fold(0u32, |usable, index| {
        usable | u32::from((2..=len).contains(&mask(index).count_ones())) << index
    });
    if usable.count_ones() >= len {
        extend(usable, &mask, len, [0, 0], each);
    }
}

/// `len` cells of a unit that have only `len` digits between them.
pub fn naked(board: &Board, found: &mut Deductions, len: u32) {
    for (unit, BoardUnit { cells, .. }) in board.units.iter().enumerate() {
        locked_sets(
            board.size,
            |position| board.candidates[cells[position]],
            len,
            &mut |positions, digits| {
                found.remove(board, board.cells(unit, !positions & ((1 << board.size) - 1)), digits, || {
                    let (cells, digits) =
                        (board.cell_names(board.cells(unit, positions)), board.digit_names(digits));
                    format!(
                        "{cells} can hold only {digits}, so no other cell of {} can hold those.",
                        board.unit_name(unit)
                    )
                });
            },
        );
    }
}

fn hidden_reason(board: &Board, unit: usize, digits: u32, positions: u32) -> String {
    let (digits, cells) = (board.digit_names(digits), board.cell_names(board.cells(unit, positions)));
    format!("In {}, {digits} fit only in {cells}, so those cells hold nothing else.", board.unit_name(unit))
}

/// `len` digits that have only `len` places in a unit between them.
pub fn hidden(board: &Board, found: &mut Deductions, len: u32) {
    for unit in 0..board.units.len() {
        locked_sets(board.size, |digit| board.places(unit, digit), len, &mut |digits, positions| {
            found.remove(board, board.cells(unit, positions), !digits, || {
                hidden_reason(board, unit, digits, positions)
            });
        });
    }
}

/// A hidden set that leaves another digit one place in the same unit.
pub fn single_after_hidden(board: &Board, found: &mut Deductions, len: u32) {
    for unit in 0..board.units.len() {
        locked_sets(board.size, |digit| board.places(unit, digit), len, &mut |digits, positions| {
            for digit in
                (0..board.size).filter(|&digit| (board.places(unit, digit) & !positions).is_power_of_two())
            {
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
    }
}

/// `len` rows in which a digit fits only the same `len` columns, or the other way round.
pub fn fish(board: &Board, found: &mut Deductions, len: u32) {
    let size = board.size;
    for (digit, (base, cover)) in
        (0..size).flat_map(|digit| [(0, size), (size, 0)].map(|sides| (digit, sides)))
    {
        locked_sets(size, |line| board.places(base + line, digit), len, &mut |lines, crossings| {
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
