//! The symmetry of the pattern that the clues make.

use std::fmt;

use crate::grid::Puzzle;

/// A set of the ways below.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry(u8);

const NAMES: [&str; 6] =
    ["rotate180", "rotate90", "mirror_left_right", "mirror_top_bottom", "diagonal", "antidiagonal"];

impl Symmetry {
    /// Most patterns have no symmetry, and show it in their first row. That row
    /// is compared with no branch, since one for each cell would be a coin toss.
    #[inline]
    pub fn of(puzzle: Puzzle) -> Self {
        // A constant size lets the compiler unroll it.
        if puzzle.size() == 9 {
            Self::of_size(&puzzle.givens[..81], 9)
        } else {
            Self::of_size(puzzle.givens, puzzle.size())
        }
    }

    #[inline(always)]
    fn of_size(givens: &[u8], size: usize) -> Self {
        let last = size - 1;
        let is_clue = |row: usize, column: usize| givens[row * size + column] != 0;
        let mut holds = (1 << NAMES.len()) - 1;
        for row in 0..size {
            for column in 0..size {
                let (other_row, other_column) = (last - row, last - column);
                let images = [
                    (other_row, other_column),
                    (column, other_row),
                    (row, other_column),
                    (other_row, column),
                    (column, row),
                    (other_column, other_row),
                ];
                let clues = images
                    .into_iter()
                    .rev()
                    .fold(0, |bits, (row, column)| bits << 1 | u8::from(is_clue(row, column)));
                holds &= clues ^ u8::from(is_clue(row, column)).wrapping_sub(1);
            }
            if holds == 0 {
                break;
            }
        }
        Self(holds)
    }

    pub fn is_none(self) -> bool {
        self.0 == 0
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = crate::grid::bits(self.0.into()).map(|way| NAMES[way]).collect();
        f.write_str(&if names.is_empty() { "none".into() } else { names.join("+") })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Layout, from_line};

    #[test]
    fn names_each_symmetry_that_holds() {
        let of = |line| {
            Symmetry::of(Puzzle { givens: &from_line(line).unwrap(), layout: Layout::standard(4) })
                .to_string()
        };
        assert_eq!(of(".1.............."), "none");
        assert_eq!(of(".1............2."), "rotate180");
        assert_eq!(of(".1.....23.....4."), "rotate180+rotate90");
        assert_eq!(of("1..2............"), "mirror_left_right");
        assert_eq!(of(".1...........2.."), "mirror_top_bottom");
        assert_eq!(of(".1..2..........."), "diagonal");
        assert_eq!(of("..1....2........"), "antidiagonal");
    }
}
