//! A borrowed puzzle, which is what the solvers work on.
//!
//! It lets millions of puzzles share one buffer and one layout, with no allocation for each.

use super::layout::Layout;

/// The givens, and the layout that they must obey. There is one given for each cell of the layout.
#[derive(Clone, Copy, Debug)]
pub struct PuzzleRef<'a> {
    pub givens: &'a [u8],
    pub layout: &'a Layout,
}

impl PuzzleRef<'_> {
    #[inline]
    pub fn size(&self) -> usize {
        self.layout.size()
    }

    /// The holes of a samurai do not count.
    #[inline(always)]
    pub fn has_blank(&self) -> bool {
        // Nearly every puzzle has one among its first cells, and a samurai has no hole there.
        let is_in = |start: &[u8; 8]| start.iter().fold(false, |any, &digit| any | (digit == 0));
        self.givens.first_chunk().is_some_and(is_in)
            || (0..self.givens.len()).any(|cell| self.givens[cell] == 0 && !self.layout.is_hole(cell))
    }

    /// The number of cells that are not blank.
    #[inline]
    pub fn clues(&self) -> usize {
        // Sums of bytes vectorise well, and 128 cells cannot overflow a byte.
        let count = |cells: &[u8]| cells.iter().fold(0u8, |count, &digit| count.wrapping_add(digit.min(1)));
        match self.givens {
            // 80 cells are a whole number of vectors, so no slow loop is needed for the rest.
            [cells @ .., last] if cells.len() == 80 => usize::from(count(cells) + last.min(&1)),
            cells => cells.chunks(128).map(|cells| usize::from(count(cells))).sum(),
        }
    }
}
