//! The techniques of a killer: a cage's last cell, its possible sets, the digits that it must hold, and the sums
//! that are left over in houses.

use super::areas::{Area, AreaKind, Leftovers};
use super::board::{Board, and};
use super::cage::{Blanks, Cage};
use super::deductions::Deductions;
use super::sums::SumFit;
use crate::grid::bits;

/// Nobody follows up a leftover sum of more blanks than this.
const MOST_LEFT_OVER: usize = 4;

/// Shows `take` each cage that may have changed, with its blanks.
fn each_cage(board: &Board, mut take: impl FnMut(&Cage, Blanks)) {
    let Some(variant) = &board.variant else { return };
    for cage in variant.cages.iter().filter(|cage| board.has_cell_in_scope(&cage.cells)) {
        Some(variant.rest_of(cage))
            .filter(|rest| !rest.cells.is_empty())
            .into_iter()
            .for_each(|rest| take(cage, rest));
    }
}

fn cage_name(board: &Board, cage: &Cage) -> String {
    format!("The cage of {} at {}", cage.sum, board.cell_name(cage.cells[0]))
}

/// Places the digit of one blank whose sum is known.
fn place(
    board: &Board,
    found: &mut Deductions,
    Blanks { cells, sum }: &Blanks,
    reason: impl FnOnce() -> String,
) {
    if let ([cell], 1..=32) = (&cells[..], sum)
        && board.has(*cell, *sum as usize - 1)
    {
        found.place(*cell, *sum as usize - 1, reason);
    }
}

/// Removes the candidates that do not fit. `reason` says what the blanks add up to.
fn narrow(
    board: &Board,
    found: &mut Deductions,
    blanks: &Blanks,
    fit: &SumFit,
    reason: impl FnOnce() -> String,
) {
    found.keep_only(board, &blanks.cells, &fit.kept, || {
        let sets = if fit.sets.is_empty() {
            String::new()
        } else {
            format!(" That can only be {}.", fit.set_names(board))
        };
        let narrowed =
            blanks.cells.iter().zip(&fit.kept).filter(|&(&cell, &kept)| kept != board.candidates[cell]);
        // Most often, the sets alone say why a digit goes.
        let in_sets = fit.sets.iter().copied().reduce(|all, set| all | set).unwrap_or(u32::MAX);
        if narrowed.clone().all(|(&cell, kept)| board.candidates[cell] & !kept & in_sets == 0) {
            return reason() + &sets;
        }
        let left: Vec<_> = narrowed
            .map(|(&cell, &kept)| format!("{} in {}", board.digit_names(kept), board.cell_name(cell)))
            .collect();
        format!(
            "{}{sets} Beside the other cells' candidates, that leaves only {}.",
            reason(),
            left.join("; ")
        )
    });
}

fn sum_in_cage(board: &Board, cage: &Cage, rest: &Blanks) -> String {
    let cells = board.cell_names(rest.cells.iter().copied());
    format!("{} needs {} from {cells}.", cage_name(board, cage), rest.sum)
}

pub fn last_cell(board: &Board, found: &mut Deductions) {
    each_cage(board, |cage, rest| place(board, found, &rest, || sum_in_cage(board, cage, &rest)));
}

pub fn possible_sets(board: &Board, found: &mut Deductions) {
    each_cage(board, |cage, rest| {
        if let Some(fit) = SumFit::at_a_glance(board, &rest) {
            narrow(board, found, &rest, &fit, || sum_in_cage(board, cage, &rest));
        }
    });
}

pub fn arrangements(board: &Board, found: &mut Deductions) {
    each_cage(board, |cage, rest| {
        if let Some(fit) = SumFit::of_differing(board, &rest, 0) {
            narrow(board, found, &rest, &fit, || sum_in_cage(board, cage, &rest));
        }
    });
}

/// A digit that is in all of a cage's sets, or that a house has no other place for.
pub fn needed_digits(board: &Board, found: &mut Deductions) {
    let Some(variant) = &board.variant else { return };
    // A house may change, and none of the cage's cells with it. So every cage is looked at.
    for cage in &variant.cages {
        let rest = variant.rest_of(cage);
        let Some(fit) = SumFit::of_differing(board, &rest, 0).filter(|fit| !fit.sets.is_empty()) else {
            continue;
        };
        let in_all = fit.sets.iter().fold(u32::MAX, |all, set| all & set);
        for digit in bits(in_all) {
            let holders = || rest.cells.iter().copied().filter(|&cell| board.has(cell, digit));
            found.remove(board, board.seen_by_all(holders(), digit), 1 << digit, || {
                let (sets, cells) = (fit.set_names(board), board.cell_names(holders()));
                format!(
                    "{} That can only be {sets}, so {} is in one of {cells}, and in no cell that sees them all.",
                    sum_in_cage(board, cage, &rest),
                    board.digit_name(digit)
                )
            });
        }
        for digit in bits(fit.sets.iter().fold(0, |any, set| any | set) & !in_all) {
            let is_confined = |&unit: &usize| {
                board.places(unit, digit) != 0
                    && board.cells_for(unit, digit).all(|cell| rest.cells.contains(&cell))
            };
            if let Some(unit) = rest.cells.iter().flat_map(|&cell| board.units_of(cell)).find(is_confined)
                && let Some(fit) = SumFit::of_differing(board, &rest, 1 << digit)
            {
                narrow(board, found, &rest, &fit, || {
                    let (digit, unit) = (board.digit_name(digit), board.unit_name(unit));
                    format!(
                        "{} One is the {digit} of {unit}, which has no other place.",
                        sum_in_cage(board, cage, &rest)
                    )
                });
            }
        }
    }
}

/// Shows `take` what each area of one kind leaves over.
fn each_area(board: &Board, kind: AreaKind, mut take: impl FnMut(&Area, Leftovers)) {
    let Some(variant) = board.variant.as_ref().filter(|variant| !variant.cages.is_empty()) else { return };
    let houses = || board.units.iter().map(|unit| &unit.cells[..]).collect::<Vec<_>>();
    for area in
        variant.areas[kind as usize].get_or_init(|| Area::all(kind, board.layout, &houses(), &variant.cages))
    {
        take(area, area.leftovers(&variant.digits));
    }
}

/// The rule of 45 in one house: for its own blanks, and for the rest of a cage that has them all.
pub fn leftover_sums(board: &Board, found: &mut Deductions) {
    each_area(board, AreaKind::OneHouse, |area, leftovers| {
        let outside = leftovers.outside.filter(|_| leftovers.cages == 1);
        follow_up(board, found, area, Leftovers { outside, ..leftovers }, SumFit::at_a_glance)
    });
}

pub fn wide_leftover_sums(board: &Board, found: &mut Deductions) {
    for kind in [AreaKind::OneHouse, AreaKind::SeveralHouses] {
        each_area(board, kind, |area, leftovers| follow_up(board, found, area, leftovers, SumFit::of));
    }
}

fn follow_up(
    board: &Board,
    found: &mut Deductions,
    area: &Area,
    leftovers: Leftovers,
    fit: fn(&Board, &Blanks) -> Option<SumFit>,
) {
    let sides = [
        (Some(leftovers.inside), "the cages and digits there leave"),
        (leftovers.outside, "the cages that cover it stick out, with"),
    ];
    for (blanks, how) in sides {
        let Some(blanks) = blanks.filter(|blanks| (1..=MOST_LEFT_OVER).contains(&blanks.cells.len())) else {
            continue;
        };
        let reason = || {
            let total = area.units.len() * board.size * (board.size + 1) / 2;
            let houses = and(area.units.iter().map(|&unit| board.unit_name(unit)));
            let cells = board.cell_names(blanks.cells.iter().copied());
            format!("The sum of {houses} is {total}, and {how} {} for {cells}.", blanks.sum)
        };
        if blanks.cells.len() == 1 {
            place(board, found, &blanks, reason);
        } else if let Some(fit) = fit(board, &blanks) {
            narrow(board, found, &blanks, &fit, reason);
        }
    }
}
