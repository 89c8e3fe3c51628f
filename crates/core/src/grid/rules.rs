//! The rule checks: whether givens clash, and whether a grid solves a puzzle.
//!
//! Every solution passes [`is_solution`] before it is reported, so this file shares no logic with the
//! solvers.

use std::fmt;

use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x32};

use super::breach::{breaches, is_obeyed_by};
use super::cells::MAX_SIZE;
use super::layout::{SAMURAI_TOP_DIGITS, Unit};
use super::puzzle_ref::PuzzleRef;

/// A unit that holds some digit more than once.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clash {
    /// The row, column or region.
    pub unit: Unit,
    /// The cells that hold a repeated digit, as positions in reading order from 0.
    pub cells: Vec<usize>,
}

impl fmt::Display for Clash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, index) = match self.unit {
            Unit::Row(index) => ("row", index),
            Unit::Column(index) => ("column", index),
            Unit::Region(index) => ("region", index),
        };
        write!(f, "{kind} {} has the same digit more than once", index.saturating_add(1))
    }
}

impl std::error::Error for Clash {}

/// Every unit whose givens clash, found in one pass over the cells.
pub fn clashes(puzzle: PuzzleRef) -> Vec<Clash> {
    let slot = |unit| match unit {
        Unit::Row(row) => row,
        Unit::Column(column) => MAX_SIZE + column,
        Unit::Region(region) => 2 * MAX_SIZE + region,
    };
    if puzzle.layout.is_samurai()
        || puzzle.layout.is_standard() && puzzle.givens.try_into().is_ok_and(has_no_clash)
    {
        return Vec::new();
    }
    let size = puzzle.size();
    let mut seen = [0u32; 3 * MAX_SIZE];
    let mut repeated = [0u32; 3 * MAX_SIZE];
    for (row, digits) in puzzle.givens.chunks(size).enumerate() {
        for (column, &digit) in digits.iter().enumerate() {
            let bit = (1 << digit) & !1;
            let mut mark = |unit| {
                repeated[slot(unit)] |= seen[slot(unit)] & bit;
                seen[slot(unit)] |= bit;
            };
            mark(Unit::Row(row));
            mark(Unit::Column(column));
            if let Some(&region) = puzzle.layout.regions().get(row * size + column) {
                mark(Unit::Region(region.into()));
            }
        }
    }
    let clashing = puzzle.layout.units().filter(|&unit| repeated[slot(unit)] != 0);
    clashing
        .map(|unit| {
            let mut cells = puzzle.layout.cells_of(unit);
            cells.retain(|&cell| repeated[slot(unit)] >> puzzle.givens[cell] & 1 == 1);
            Clash { unit, cells }
        })
        .collect()
}

/// A quick test that most classic puzzles pass. With a bit for each given's digit, the union of a unit's bits is less than
/// their sum exactly if a digit repeats.
fn has_no_clash(givens: &[u8; 81]) -> bool {
    const BITS: [u32; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 0, 0, 0, 0, 0, 0];
    let (mut columns, mut sum, mut unions) = ([0; 9], 0, 0);
    for band in givens.as_chunks::<27>().0 {
        let mut boxes = [0; 3];
        for row in band.as_chunks::<9>().0 {
            let mut union = 0;
            for (column, &digit) in row.iter().enumerate() {
                let bit = BITS[usize::from(digit % 16)];
                (sum, union) = (sum + bit, union | bit);
                columns[column] |= bit;
                boxes[column / 3] |= bit;
            }
            unions += union;
        }
        unions += boxes.iter().sum::<u32>();
    }
    unions + columns.iter().sum::<u32>() == 3 * sum
}

/// Whether the givens alone break a rule, so that no search is needed.
pub fn is_invalid(puzzle: PuzzleRef) -> bool {
    !clashes(puzzle).is_empty() || !breaches(puzzle).is_empty()
}

/// Whether `grid` keeps every given, has each digit once in every unit, and obeys the extra rules.
pub fn is_solution(puzzle: PuzzleRef, grid: &[u8]) -> bool {
    dispatch!(Level::new(), simd => is_solution_with(simd, puzzle, grid))
}

/// [`is_solution`] for a caller that has chosen its vector instructions.
#[inline(always)]
pub fn is_solution_with<S: Simd>(simd: S, puzzle: PuzzleRef, grid: &[u8]) -> bool {
    match (<&[u8; 81]>::try_from(puzzle.givens), <&[u8; 81]>::try_from(grid)) {
        (Ok(givens), Ok(grid)) if puzzle.layout.is_standard() => {
            is_classic_solution(simd, givens, grid)
                && (puzzle.layout.is_classic() || obeys_extra_rules(puzzle, grid))
        }
        _ => is_any_solution(puzzle, grid),
    }
}

fn is_any_solution(puzzle: PuzzleRef, grid: &[u8]) -> bool {
    grid.len() == puzzle.givens.len()
        && keeps_givens(puzzle.givens, grid)
        && if puzzle.layout.is_samurai() { fills_samurai(grid) } else { has_each_digit_once(puzzle, grid) }
        && obeys_extra_rules(puzzle, grid)
}

fn obeys_extra_rules(puzzle: PuzzleRef, grid: &[u8]) -> bool {
    is_obeyed_by(puzzle.layout, grid)
}

fn keeps_givens(givens: &[u8], grid: &[u8]) -> bool {
    let changed = givens.iter().zip(grid).map(|(&given, &digit)| given.min(given ^ digit));
    changed.fold(0, |any, one| any | one) == 0
}

fn fills_samurai(grid: &[u8]) -> bool {
    let fits = |(&digit, &top): (&u8, &u8)| (digit <= top) & (digit >= top.min(1));
    grid.iter().zip(&SAMURAI_TOP_DIGITS).fold(true, |all, cell| all & fits(cell))
}

/// The plain check of rows, columns and regions, for a grid of any size.
pub fn has_each_digit_once(puzzle: PuzzleRef, grid: &[u8]) -> bool {
    let size = puzzle.size();
    let all = (2 << size) - 2;
    let bit = |digit: u8| 1u32 << digit.min(31);
    let mut columns = [0; MAX_SIZE];
    let mut regions = [0; MAX_SIZE];
    for row in grid.chunks(size) {
        let mut seen = 0;
        for (column, &digit) in columns.iter_mut().zip(row) {
            seen |= bit(digit);
            *column |= bit(digit);
        }
        if seen != all {
            return false;
        }
    }
    for (&region, &digit) in puzzle.layout.regions().iter().zip(grid) {
        regions[usize::from(region)] |= bit(digit);
    }
    let complete = |units: &[u32]| units[..size].iter().all(|&seen| seen == all);
    complete(&columns) && (puzzle.layout.regions().is_empty() || complete(&regions))
}

/// [`is_solution`] for the classic grid, in vectors.
///
/// The digits 1 to 8 become a byte with one bit set, and 9 becomes 0. The XOR of a unit's nine
/// bytes has all eight bits set only if each of 1 to 8 comes once, which makes the ninth cell a 9.
#[inline(always)]
fn is_classic_solution<S: Simd>(simd: S, givens: &[u8; 81], grid: &[u8; 81]) -> bool {
    const BITS: [[u8; 16]; 2] = [[0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0]; 2];
    let (mut faults, mut bands) = (u8x32::splat(simd, 0), u8x32::splat(simd, 0));
    for start in [0, 27, 49] {
        let given = u8x32::from_slice(simd, &givens[start..start + 32]);
        let mut digits = u8x32::from_slice(simd, &grid[start..start + 32]);
        faults |= given.min(given ^ digits) | (digits ^ digits.max(1).min(9));
        if start == 49 {
            // The last band starts at 54, but 32 bytes from there would pass the end.
            digits = digits.slide::<5>(digits);
        }
        let band = u8x32::from_slice(simd, BITS.as_flattened()).swizzle_dyn_within_blocks(digits);
        let triads = xor_of_three(band, &const { places(&[0, 3, 6, 9, 12, 15, 18, 21, 24], &[1]) });
        let rows_and_boxes = &const { places(&[0, 3, 6, 0, 1, 2], &[1, 1, 1, 3, 3, 3]) };
        faults |= !xor_of_three(triads, rows_and_boxes);
        bands ^= band;
    }
    faults |= !xor_of_three(bands, &const { places(&[0, 1, 2, 3, 4, 5, 6, 7, 8], &[9]) });
    faults.simd_eq(0).all_true()
}

/// For each byte of a vector, three places: a first one and two steps from it. Both lists are repeated as needed.
const fn places(firsts: &[u8], steps: &[u8]) -> [[u8; 32]; 3] {
    let (mut places, mut at) = ([[0; 32]; 3], 0);
    while at < 96 {
        let (which, byte) = (at / 32, at % 32);
        places[which][byte] = firsts[byte % firsts.len()] + which as u8 * steps[byte % steps.len()];
        at += 1;
    }
    places
}

#[inline(always)]
fn xor_of_three<S: Simd>(bytes: u8x32<S>, [a, b, c]: &[[u8; 32]; 3]) -> u8x32<S> {
    let simd = bytes.token();
    bytes.swizzle_dyn(u8x32::from_slice(simd, a))
        ^ bytes.swizzle_dyn(u8x32::from_slice(simd, b))
        ^ bytes.swizzle_dyn(u8x32::from_slice(simd, c))
}
