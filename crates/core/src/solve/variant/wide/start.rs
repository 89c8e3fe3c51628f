//! The candidates that a search starts from.

use super::boxes::cell_of;
use super::words::{ALL_DIGITS, LaneCandidates};
use crate::grid::{self, ExtraRule, PuzzleRef, RuleCells, RuleKind};
use crate::solve::variant::digit_sets::sets_of;

/// The sum of more cells than this seldom rules out a digit.
const MAX_INNIES: u32 = 4;

/// By cell, in four words: a bit for its row, for its column, for its box, and for its place in that.
static WHEREABOUTS: [u64; 81] = {
    let (mut bits, mut at) = ([0; 81], 0);
    while at < 81 {
        let cell = cell_of(at / 9, at % 9);
        bits[cell] = 1 << (cell / 9) | 1 << (16 + cell % 9) | 1 << (32 + at / 9) | 1 << (48 + at % 9);
        at += 1;
    }
    bits
};

/// What the givens and the rules about one cell leave.
#[inline(always)]
pub fn candidates_of(puzzle: PuzzleRef) -> LaneCandidates {
    let mut candidates = [0; _];
    for (digits, &given) in candidates.iter_mut().zip(puzzle.givens) {
        *digits = if given == 0 { ALL_DIGITS } else { 1 << given };
    }
    for rule in puzzle.layout.extra_rules() {
        if rule.kind.cells() == RuleCells::One {
            candidates[rule.cells[0].index(9)] &= grid::allowed_digits(rule) as u16;
        } else if let (RuleKind::Killer, &[cell], &[sum]) = (rule.kind, &rule.cells[..], &rule.numbers[..]) {
            candidates[cell.index(9)] &= sets_of(1, sum.into())[0];
        }
    }
    candidates
}

/// The cells of a house that are in none of the cages that lie in it, and their sum.
#[derive(Clone, Copy)]
struct Innies {
    /// A bit for each place in the house.
    places: u32,
    sum: i32,
}

/// Keeps the digits that can make the sum of each house's innies. That is all that most killers need of the implied
/// sums, and costs far less. No two cages may share a cell.
#[inline(always)]
pub fn apply_innies(killers: &[ExtraRule], candidates: &mut LaneCandidates) {
    // By row, by column and by box.
    let mut innies = [[Innies { places: 0x1ff, sum: 45 }; 9]; 3];

    for killer in killers {
        let lines = killer.cells.iter().fold(0, |lines, cell| lines | WHEREABOUTS[cell.index(9)]);
        let [rows, columns, boxes, places] =
            [0, 1, 2, 3].map(|word| u32::from((lines >> (16 * word)) as u16));
        for (innies, [houses, places]) in
            innies.iter_mut().zip([[rows, columns], [columns, rows], [boxes, places]])
        {
            // A product, unlike a branch, costs the same for any cage.
            let counts = u32::from(houses.is_power_of_two() & !killer.numbers.is_empty());
            let innies = &mut innies[houses.trailing_zeros() as usize];
            innies.places &= !(places * counts);
            innies.sum -= (killer.number() * counts) as i32;
        }
    }
    for (kind, innies) in innies.iter().enumerate() {
        for (house, it) in innies.iter().enumerate().filter(|(_, it)| it.places.count_ones() <= MAX_INNIES) {
            let allowed =
                sets_of(it.places.count_ones() as usize, it.sum).iter().fold(0, |all, set| all | set);
            for place in grid::bits(it.places) {
                candidates[[9 * house + place, 9 * place + house, cell_of(house, place)][kind]] &= allowed;
            }
        }
    }
}
