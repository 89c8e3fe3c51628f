//! The rule checks: whether givens clash, and whether a grid solves a puzzle.

use super::{MAX_SIZE, Puzzle, Unit};

/// A unit that holds some digit more than once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clash {
    pub unit: Unit,
    /// The cells that hold a repeated digit.
    pub cells: Vec<usize>,
}

/// Every unit whose givens clash, found in one pass over the cells.
pub fn clashes(puzzle: Puzzle) -> Vec<Clash> {
    let slot = |unit| match unit {
        Unit::Row(row) => row,
        Unit::Column(column) => MAX_SIZE + column,
        Unit::Region(region) => 2 * MAX_SIZE + region,
    };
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

/// Whether `grid` keeps every given and has each digit once in every unit.
#[inline]
pub fn is_solution(puzzle: Puzzle, grid: &[u8]) -> bool {
    match (<&[u8; 81]>::try_from(puzzle.givens), <&[u8; 81]>::try_from(grid)) {
        (Ok(givens), Ok(grid)) if puzzle.layout.is_classic() => keeps(givens, grid) && is_full_classic(grid),
        _ => grid.len() == puzzle.givens.len() && keeps(puzzle.givens, grid) && is_full(puzzle, grid),
    }
}

/// Written without an early exit, so that it compiles to a few vector steps.
#[inline(always)]
fn keeps(givens: &[u8], grid: &[u8]) -> bool {
    let changed = givens.iter().zip(grid).map(|(&given, &digit)| given.min(given ^ digit));
    changed.fold(0, |any, one| any | one) == 0
}

fn is_full(puzzle: Puzzle, grid: &[u8]) -> bool {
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

/// Packs a row's three triads into one word, ten bits apiece, so that one OR
/// serves three units.
#[inline(always)]
fn is_full_classic(grid: &[u8; 81]) -> bool {
    const ALL: u32 = 0x3fe;
    const ALL_THREE: u32 = ALL | ALL << 10 | ALL << 20;
    if grid.iter().fold(0, |most, &digit| digit.max(most)) > 9 {
        return false;
    }
    let mut columns = [0; 3];
    let (mut rows, mut boxes) = (ALL, ALL_THREE);
    for band in grid.as_chunks::<27>().0 {
        let mut band_boxes = 0;
        for row in band.as_chunks::<9>().0 {
            let mut triads = 0u32;
            for (offset, column) in columns.iter_mut().enumerate() {
                let packed = 1u32.wrapping_shl(row[offset].into())
                    | (1u32 << 10).wrapping_shl(row[offset + 3].into())
                    | (1u32 << 20).wrapping_shl(row[offset + 6].into());
                *column |= packed;
                triads |= packed;
            }
            rows &= triads | triads >> 10 | triads >> 20;
            band_boxes |= triads;
        }
        boxes &= band_boxes;
    }
    rows == ALL && boxes & columns[0] & columns[1] & columns[2] == ALL_THREE
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Layout, from_line};
    use crate::sample::{Rng, full_grid};

    #[test]
    fn lists_every_clashing_unit_with_its_cells() {
        let givens = from_line("11....2...2.....").unwrap();
        let found = clashes(Puzzle { givens: &givens, layout: Layout::standard(4) });
        let units: Vec<_> = found.iter().map(|clash| clash.unit).collect();
        assert_eq!(units, [Unit::Row(0), Unit::Column(2), Unit::Region(0)]);
        assert_eq!(found[1].cells, [6, 10]);
    }

    #[test]
    fn the_classic_check_agrees_with_the_general_ones() {
        let mut rng = Rng::new(1);
        let layout = Layout::standard(9);
        let mut accepted = 0;
        for _ in 0..3000 {
            let mut grid = full_grid(9, &mut rng);
            let (a, b) = (rng.below(9), rng.below(9));
            match rng.below(4) {
                0 => grid[rng.below(81)] = rng.below(40) as u8,
                1 => (0..9).for_each(|column| grid.swap(a * 9 + column, b * 9 + column)),
                2 => grid.swap(a * 9 + b, a * 9 + b / 3 * 3),
                _ => grid.swap(a * 9 + b, a / 3 * 27 + b),
            }
            let empty = Puzzle { givens: &[0; 81], layout };
            let expected = grid.iter().all(|digit| (1..=9).contains(digit))
                && clashes(Puzzle { givens: &grid, layout }).is_empty();
            assert_eq!(is_solution(empty, &grid), expected);
            assert_eq!(is_full(empty, &grid), expected);
            accepted += usize::from(expected);
        }
        assert!((300..2700).contains(&accepted));
    }

    #[test]
    fn a_solution_must_keep_the_givens() {
        let layout = Layout::standard(2);
        assert!(is_solution(Puzzle { givens: &[1, 0, 0, 0], layout }, &[1, 2, 2, 1]));
        assert!(!is_solution(Puzzle { givens: &[2, 0, 0, 0], layout }, &[1, 2, 2, 1]));
    }
}
