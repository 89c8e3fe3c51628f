//! The symmetry of the pattern that the clues make, whatever their digits. Cages, dots and lines are clues too.
//!
//! The results file names it in every row, so the 9x9 case has a fast path on bit masks.

use std::fmt;
use std::ops::BitOr;
use std::sync::LazyLock;

use crate::grid::{self, CellAt, ExtraRule, PuzzleRef};

/// A set of symmetries of the pattern that a puzzle's clues make. Join them with `|`.
///
/// ```
/// # use sudokud_core::{Puzzle, Symmetry};
/// let symmetry = "1... .... .... ...2".parse::<Puzzle>()?.symmetry();
/// assert!(symmetry.includes(Symmetry::ROTATE_180 | Symmetry::DIAGONAL));
/// assert_eq!(symmetry.to_string(), "rotate180+diagonal+antidiagonal");
/// # Ok::<(), sudokud_core::PuzzleError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Symmetry(u8);

/// By bit.
const NAMES: [&str; 6] =
    ["rotate180", "rotate90", "mirror_left_right", "mirror_top_bottom", "diagonal", "antidiagonal"];

impl Symmetry {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// A half turn, as in most printed puzzles.
    pub const ROTATE_180: Self = Self(1);
    /// A quarter turn.
    pub const ROTATE_90: Self = Self(2);
    /// The left half mirrors the right.
    pub const MIRROR_LEFT_RIGHT: Self = Self(4);
    /// The top half mirrors the bottom.
    pub const MIRROR_TOP_BOTTOM: Self = Self(8);
    /// A mirror on the diagonal from the top left.
    pub const DIAGONAL: Self = Self(16);
    /// A mirror on the diagonal from the bottom left.
    pub const ANTIDIAGONAL: Self = Self(32);
    /// Each of the six on its own.
    pub const EACH: [Self; 6] = [Self(1), Self(2), Self(4), Self(8), Self(16), Self(32)];

    #[doc(hidden)]
    pub fn of(puzzle: PuzzleRef) -> Self {
        let (givens, size) = (puzzle.givens, puzzle.size());

        let is_clue = |row: usize, column: usize| givens[row * size + column] != 0;
        let mut holds = (1 << NAMES.len()) - 1;
        for row in 0..size {
            for column in 0..size {
                let clues = images(row, column, size)
                    .into_iter()
                    .rev()
                    .fold(0, |bits, (row, column)| bits << 1 | u8::from(is_clue(row, column)));
                holds &= clues ^ u8::from(is_clue(row, column)).wrapping_sub(1);
            }
            if holds == 0 {
                break;
            }
        }
        let drawn = puzzle.layout.extra_rules();
        let is_kept = |way: &usize| pattern_of(drawn, Some(*way), size) == pattern_of(drawn, None, size);
        Self(grid::bits(holds.into()).filter(is_kept).fold(0, |set, way| set | 1 << way))
    }

    /// The same for a 9x9 grid, from its [`grid::clue_bits`]. A mirror image is a few
    /// swaps of bits: first of whole boxes, then of the cells within them.
    #[doc(hidden)]
    #[inline(always)]
    pub fn of_nine(clues: u128) -> Self {
        const ROW: u128 = 0o777;
        const COLUMN: u128 = 0o001_001_001_001_001_001_001_001_001;
        const BOX: u128 = 0o007_007_007;
        const CORNERS: u128 = 0o111 | 0o111 << 27 | 0o111 << 54;
        let left_right = swap_bits(swap_bits(clues, COLUMN * 0o7, 6), COLUMN * 0o111, 2);
        let flip = |bits| swap_bits(swap_bits(bits, (1 << 27) - 1, 54), ROW | ROW << 27 | ROW << 54, 18);
        let (top_bottom, half_turn) = (flip(clues), flip(left_right));
        let by_boxes = swap_bits(swap_bits(clues, BOX << 3 | BOX << 33, 24), BOX << 6, 48);
        let transposed = swap_bits(swap_bits(by_boxes, CORNERS << 1 | CORNERS << 11, 8), CORNERS << 2, 16);
        let holds = [
            half_turn == clues,
            left_right == transposed,
            left_right == clues,
            top_bottom == clues,
            transposed == clues,
            half_turn == transposed,
        ];
        Self(holds.into_iter().rev().fold(0, |set, holds| set << 1 | u8::from(holds)))
    }

    /// How many symmetries the set has.
    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// The set with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        let bit = |name: &str| Some(1 << NAMES.iter().position(|known| *known == name)?);
        let mut names = name.split('+').filter(|_| name != "none");
        names.try_fold(Self::NONE, |set, name| Some(Self(set.0 | bit(name)?)))
    }

    /// Where each of its symmetries takes a cell.
    pub(crate) fn images_of(self, cell: usize, size: usize) -> impl Iterator<Item = usize> {
        let images = images(cell / size, cell % size, size).map(|(row, column)| row * size + column);
        grid::bits(self.0.into()).map(move |way| images[way])
    }

    /// Whether it has every symmetry of `other`.
    pub fn includes(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Such as `rotate180+diagonal`, or `none`.
    pub fn name(self) -> &'static str {
        static BY_SET: LazyLock<[String; 1 << NAMES.len()]> = LazyLock::new(|| {
            std::array::from_fn(|set| {
                grid::bits(set as u32).map(|way| NAMES[way]).collect::<Vec<_>>().join("+")
            })
        });
        if self.0 == 0 { "none" } else { &BY_SET[usize::from(self.0)] }
    }
}

impl BitOr for Symmetry {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Where a cell goes under each of [`NAMES`].
#[inline]
fn images(row: usize, column: usize, size: usize) -> [(usize, usize); 6] {
    let (other_row, other_column) = (size - 1 - row, size - 1 - column);
    [
        (other_row, other_column),
        (column, other_row),
        (row, other_column),
        (other_row, column),
        (column, row),
        (other_column, other_row),
    ]
}

/// The cells of each rule that lists any, without its numbers, after they are moved in this `way`.
fn pattern_of(rules: &[ExtraRule], way: Option<usize>, size: usize) -> Vec<ExtraRule> {
    let moved = |cell: &CellAt| {
        let Some(way) = way else { return *cell };
        let (row, column) = images(cell.row.into(), cell.column.into(), size)[way];
        CellAt::of(row * size + column, size)
    };
    let shape = |rule: &ExtraRule| {
        let mut shape = ExtraRule::new(rule.kind, rule.cells.iter().map(moved), None);
        shape.cells.sort_unstable();
        shape
    };
    let mut pattern: Vec<_> = rules.iter().filter(|rule| rule.kind.is_clue()).map(shape).collect();
    pattern.sort_unstable();
    pattern
}

/// Swaps the bits under `mask` with those `distance` places higher.
#[inline(always)]
fn swap_bits(bits: u128, mask: u128, distance: u32) -> u128 {
    let differing = (bits ^ bits >> distance) & mask;
    bits ^ differing ^ differing << distance
}
