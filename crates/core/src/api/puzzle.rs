//! The owned, checked puzzle. Every way to make one ensures that its givens fit its layout.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

use super::grid::Grid;
use super::parse;
use super::puzzle_error::PuzzleError;
use crate::grid::{self, BoxShape, Clash, ExtraRule, Layout, LayoutKind, MAX_SIZE, PuzzleRef, RuleSet};
use crate::symmetry::Symmetry;

/// Givens, and the rules that they must obey.
///
/// A puzzle is always well formed, but its givens may still clash: see [`Puzzle::validate`]. Two
/// puzzles are equal if they have the same givens, regions and extra rules.
///
/// # Text
///
/// [`str::parse`] takes one character for each cell: `1` to `9`, then `A` to `P` in either case for
/// 10 to 25, and one of `.`, `0`, `-` and `_` for a blank. Write all cells on one line, or one row on
/// each line. Other white space is ignored. The number of cells gives the size.
///
/// A comma and the regions may follow, and then a comma and the [extra rules](ExtraRule). The regions are a map,
/// or `none`, or left empty for the usual boxes. `{}` prints a puzzle in this way, and `{:#}` does so in rows.
///
/// ```
/// # use sudokud_core::Puzzle;
/// let puzzle: Puzzle = "1... ..2. .... ...., , diagonal".parse()?;
/// assert_eq!(puzzle.to_string(), "1.....2.........,,diagonal");
/// # Ok::<(), sudokud_core::PuzzleError>(())
/// ```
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
        Grid::from_digits(digits).map(Self::from)
    }

    /// A puzzle with no givens, and so many rows.
    pub fn empty(size: usize) -> Result<Self, PuzzleError> {
        let cells = size.saturating_mul(size);
        if size > MAX_SIZE {
            Err(PuzzleError::CellCount { cells })
        } else {
            Self::from_digits(&vec![0; cells])
        }
    }

    /// A puzzle with the same regions and rules, and other givens.
    pub fn with_givens(&self, digits: &[u8]) -> Result<Self, PuzzleError> {
        if digits.len() != self.givens.cells.len() {
            return Err(PuzzleError::GridSize { cells: digits.len(), size: self.size() });
        }
        Ok(Self { givens: Grid::from_digits(digits)?, layout: self.layout.clone() })
    }

    /// Gives this puzzle extra rules, in place of any that it has.
    ///
    /// ```
    /// # use sudokud_core::{ExtraRule, Puzzle};
    /// let x = Puzzle::empty(9)?.with_rules(ExtraRule::list("diagonal")?)?;
    /// assert!(x.with_rules(ExtraRule::list("killer=3:r1c9r1c10")?).is_err());
    /// # Ok::<(), sudokud_core::PuzzleError>(())
    /// ```
    pub fn with_rules(self, rules: impl IntoIterator<Item = ExtraRule>) -> Result<Self, PuzzleError> {
        let layout = self.layout.plain().with_rules(Arc::new(RuleSet::new(rules.into_iter().collect())));
        let layout = layout.map_err(|reason| PuzzleError::RuleMisfit { reason })?;
        Ok(Self { layout: owned(&layout), ..self })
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
        self.with_layout(Layout::from_letters(&labels).ok_or(wrong_size)?)
    }

    /// Gives this puzzle boxes of another shape, such as 3 rows by 2 columns in a 6x6 grid.
    pub fn with_boxes(self, height: usize, width: usize) -> Result<Self, PuzzleError> {
        if height.checked_mul(width) != Some(self.size()) {
            return Err(PuzzleError::BoxArea { height, width, size: self.size() });
        }
        self.with_layout(Layout::boxes(BoxShape { height, width }))
    }

    /// Leaves only the rules for rows and columns, as in a Latin square. Any extra rules go too.
    #[must_use]
    pub fn without_boxes(self) -> Self {
        Self { layout: owned(&Layout::latin(self.size())), ..self }
    }

    /// The extra rules stay, so they must fit the new regions.
    fn with_layout(self, layout: Layout) -> Result<Self, PuzzleError> {
        let rules = self.rules().to_vec();
        Self { layout: Cow::Owned(layout), ..self }.with_rules(rules)
    }

    /// The number of rows, and the largest digit: 9 for a classic puzzle. A samurai has 21 rows, and digits up to 9.
    pub fn size(&self) -> usize {
        self.layout.size()
    }

    /// The digits that are given.
    pub fn givens(&self) -> &Grid {
        &self.givens
    }

    /// The number of givens.
    pub fn clues(&self) -> usize {
        self.borrowed().clues()
    }

    /// The number of cells that are to be filled. The gaps between the grids of a samurai are none.
    pub fn blanks(&self) -> usize {
        self.givens
            .digits()
            .enumerate()
            .filter(|&(cell, digit)| digit == 0 && !self.layout.is_hole(cell))
            .count()
    }

    /// Its extra rules, in a fixed order.
    pub fn rules(&self) -> &[ExtraRule] {
        self.layout.extra_rules()
    }

    /// The symmetries of the pattern of its clues, whatever their digits. Cages, dots and lines are clues too.
    pub fn symmetry(&self) -> Symmetry {
        Symmetry::of(self.borrowed())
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

    /// The first extra rule that the givens break, or that no digits could obey. This takes no search either.
    pub fn broken_rule(&self) -> Option<&ExtraRule> {
        grid::breaches(self.borrowed()).first().map(|breach| breach.rule)
    }

    /// Whether `grid` is complete, keeps every given, and obeys every rule.
    pub fn is_solved_by(&self, grid: &Grid) -> bool {
        grid::is_solution(self.borrowed(), &grid.cells)
    }

    #[doc(hidden)]
    #[inline]
    pub fn borrowed(&self) -> PuzzleRef<'_> {
        PuzzleRef { givens: &self.givens.cells, layout: &self.layout }
    }
}

fn owned(layout: &Layout) -> Cow<'static, Layout> {
    match layout.is_standard() && layout.rules().is_none() && layout.kind() != LayoutKind::Map {
        true => Cow::Borrowed(Layout::standard(layout.size())),
        false => Cow::Owned(layout.clone()),
    }
}

#[doc(hidden)]
impl From<PuzzleRef<'_>> for Puzzle {
    fn from(puzzle: PuzzleRef) -> Self {
        Self { givens: Grid::new(puzzle.givens), layout: owned(puzzle.layout) }
    }
}

/// The puzzle with these givens, and the usual boxes.
impl From<Grid> for Puzzle {
    fn from(givens: Grid) -> Self {
        Self { layout: Cow::Borrowed(Layout::standard(givens.width())), givens }
    }
}

impl FromStr for Puzzle {
    type Err = PuzzleError;

    fn from_str(text: &str) -> Result<Self, PuzzleError> {
        let mut parts = text.splitn(3, ',');
        let puzzle = Self::from(parts.next().unwrap_or_default().parse::<Grid>()?);
        let puzzle = match parts.next().map_or("", str::trim) {
            "" => puzzle,
            "none" => puzzle.without_boxes(),
            map => puzzle.with_regions(map)?,
        };
        let Some(rules) = parts.next() else { return Ok(puzzle) };
        puzzle.with_rules(ExtraRule::list(rules)?)
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.givens, f)?;
        if self.layout.is_standard() && self.rules().is_empty() {
            return Ok(());
        }
        let map = || self.box_map().unwrap_or("none".into());
        let regions = if self.layout.is_standard() { String::new() } else { map() };
        let rest = format!(",{regions},{}", self.layout.rule_text());
        write!(f, "{}{}", if f.alternate() { "\n" } else { "" }, rest.trim_end_matches(','))
    }
}

impl PartialEq for Puzzle {
    fn eq(&self, other: &Self) -> bool {
        self.givens == other.givens && self.layout.has_same_rules(&other.layout)
    }
}

impl Eq for Puzzle {}

impl Hash for Puzzle {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.givens.hash(state);
        self.layout.regions().hash(state);
        self.rules().hash(state);
    }
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Puzzle").field(&self.to_string()).finish()
    }
}
