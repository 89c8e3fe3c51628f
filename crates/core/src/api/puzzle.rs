//! The owned, checked puzzle. Every way to make one ensures that its givens fit its layout.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use super::error::PuzzleError;
use super::grid::Grid;
use super::parse;
use crate::canonical;
use crate::grid::{self, BoxShape, Clash, Layout, PuzzleRef};

/// Givens, and the rules that they must obey.
///
/// A puzzle is always well formed, but its givens may still clash: see [`Puzzle::validate`]. Two
/// puzzles are equal if they have the same givens and the same regions.
///
/// # Text
///
/// [`str::parse`] takes one character for each cell: `1` to `9`, then `A` to `P` in either case for
/// 10 to 25, and one of `.`, `0`, `-` and `_` for a blank. Write all cells on one line, or one row on
/// each line. Other white space is ignored. The number of cells gives the size.
///
/// # Boxes
///
/// A new puzzle has the squarest boxes that are no higher than wide, such as 3x3, or 2x3 for a 6x6
/// grid. If its size is prime, it has only rows and columns.
#[derive(Clone)]
pub struct Puzzle {
    givens: Grid,
    /// Standard layouts are shared, so most puzzles own none.
    layout: Cow<'static, Layout>,
}

impl Puzzle {
    /// Makes a puzzle from its cells in reading order, with 0 for a blank.
    ///
    /// ```
    /// # use sudokud_core::Puzzle;
    /// let rows = [[1, 0, 0, 4], [0, 4, 0, 2], [0, 1, 0, 0], [4, 0, 0, 1]];
    /// assert_eq!(Puzzle::from_digits(rows.as_flattened()), "1..4.4.2.1..4..1".parse());
    /// ```
    pub fn from_digits(digits: &[u8]) -> Result<Self, PuzzleError> {
        let size = grid::size_for(digits.len()).ok_or(PuzzleError::CellCount { cells: digits.len() })?;
        if let Some(cell) = digits.iter().position(|&digit| usize::from(digit) > size) {
            let (row, column) = (cell / size, cell % size);
            return Err(PuzzleError::DigitTooLarge { digit: digits[cell], row, column, size });
        }
        Ok(Self { givens: Grid::new(digits), layout: Cow::Borrowed(Layout::standard(size)) })
    }

    /// Makes this a jigsaw. `map` gives each cell the letter or digit of its region, on one line or
    /// with one row on each line. Letter case does not matter, and a region may be in several pieces.
    ///
    /// ```
    /// # use sudokud_core::Puzzle;
    /// let puzzle = "1... ..2. .... ...3".parse::<Puzzle>()?.with_regions("AABB ACCB ACCB DDDD")?;
    /// assert_eq!(puzzle.region(1, 1), Some(2));
    /// # Ok::<(), sudokud_core::PuzzleError>(())
    /// ```
    pub fn with_regions(self, map: &str) -> Result<Self, PuzzleError> {
        let (labels, size) = (parse::labels(map)?, self.size());
        let wrong_size = PuzzleError::MapSize { cells: labels.len(), size };
        if labels.len() != self.givens.cells.len() {
            return Err(wrong_size);
        }
        let area = |label: u8| labels.iter().filter(|&&other| other == label).count();
        if let Some(&label) = labels.iter().find(|&&label| area(label) != size) {
            return Err(PuzzleError::RegionArea { label: label.into(), cells: area(label), size });
        }
        Ok(self.with_layout(Layout::from_letters(&labels).ok_or(wrong_size)?))
    }

    /// Gives this puzzle boxes of another shape, such as 3 rows by 2 columns in a 6x6 grid.
    pub fn with_boxes(self, height: usize, width: usize) -> Result<Self, PuzzleError> {
        if height.checked_mul(width) != Some(self.size()) {
            return Err(PuzzleError::BoxArea { height, width, size: self.size() });
        }
        Ok(self.with_layout(Layout::boxes(BoxShape { height, width })))
    }

    /// Leaves only the rules for rows and columns, as in a Latin square.
    #[must_use]
    pub fn without_boxes(self) -> Self {
        let layout = Layout::latin(self.size());
        self.with_layout(layout)
    }

    fn with_layout(self, layout: Layout) -> Self {
        Self { layout: Cow::Owned(layout), ..self }
    }

    /// The largest digit: 9 for a classic puzzle.
    pub fn size(&self) -> usize {
        self.layout.size()
    }

    /// The digits that are given.
    pub fn givens(&self) -> &Grid {
        &self.givens
    }

    /// The region of a cell, numbered as in [`Unit::Region`](crate::Unit::Region). `None` if the
    /// puzzle has no regions, or no such cell.
    pub fn region(&self, row: usize, column: usize) -> Option<usize> {
        self.layout.regions().get(self.givens.position(row, column)?).map(|&region| region.into())
    }

    /// The regions as one line of letters, which [`with_regions`](Self::with_regions) reads back. `None` if
    /// the puzzle has no regions.
    pub fn box_map(&self) -> Option<String> {
        Some(self.layout.to_letters()).filter(|map| !map.is_empty())
    }

    /// Checks that no row, column or region has the same given twice, and gives the first that does.
    /// This takes no search, so a valid puzzle may still have no solution.
    pub fn validate(&self) -> Result<(), Clash> {
        grid::clashes(self.borrowed()).into_iter().next().map_or(Ok(()), Err)
    }

    /// The one puzzle that stands for all those equivalent to this one.
    ///
    /// Puzzles are equivalent if relabelling the digits and a symmetry of the grid turn one into the
    /// other. For classic 9x9 puzzles, the symmetries are transposing, and reordering bands, stacks
    /// and the lines within them. For all others they are the turns and flips of the square.
    ///
    /// A later release may choose another puzzle to stand for them, so compare only forms that the
    /// same release made.
    ///
    /// ```
    /// # use sudokud_core::Puzzle;
    /// let puzzle: Puzzle = "12.. .... .... ...3".parse()?;
    /// let mirrored_and_relabelled: Puzzle = "..41 .... .... 2...".parse()?;
    /// assert_eq!(puzzle.canonical(), mirrored_and_relabelled.canonical());
    /// # Ok::<(), sudokud_core::PuzzleError>(())
    /// ```
    #[must_use]
    pub fn canonical(&self) -> Self {
        if self.layout.is_classic() {
            let givens = Grid::new(canonical::classic(&self.givens.cells).as_flattened());
            return Self { givens, layout: Cow::Borrowed(Layout::standard(self.size())) };
        }
        let form = canonical::general(self.borrowed());
        let (givens, regions) = form.split_at(self.givens.cells.len());
        let layout = Layout::from_letters(regions).unwrap_or_else(|| Layout::latin(self.size()));
        Self { givens: Grid::new(givens), layout: Cow::Owned(layout) }
    }

    pub(super) fn borrowed(&self) -> PuzzleRef<'_> {
        PuzzleRef { givens: &self.givens.cells, layout: &self.layout }
    }
}

impl FromStr for Puzzle {
    type Err = PuzzleError;

    fn from_str(text: &str) -> Result<Self, PuzzleError> {
        Self::from_digits(&parse::digits(text)?)
    }
}

impl PartialEq for Puzzle {
    fn eq(&self, other: &Self) -> bool {
        self.givens == other.givens && self.layout.regions() == other.layout.regions()
    }
}

impl Eq for Puzzle {}

impl Hash for Puzzle {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.givens.hash(state);
        self.layout.regions().hash(state);
    }
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let regions = self.layout.to_letters();
        f.debug_struct("Puzzle").field("givens", &self.givens).field("regions", &regions).finish()
    }
}
