//! A killer's cage, and the blanks that are left of it.

use smallvec::SmallVec;

pub type CellList = SmallVec<[usize; 9]>;

pub struct Cage {
    pub cells: CellList,
    pub sum: i32,
}

/// Some blank cells, and a sum that goes with them.
#[derive(Default)]
pub struct Blanks {
    pub cells: CellList,
    pub sum: i32,
}

impl Blanks {
    /// The blanks among some cells, and what the others add up to. `digits` has 0 for a blank.
    #[inline]
    pub fn among(cells: &[usize], digits: &[u8]) -> Self {
        Self {
            cells: cells.iter().copied().filter(|&cell| digits[cell] == 0).collect(),
            sum: cells.iter().map(|&cell| i32::from(digits[cell])).sum(),
        }
    }
}
