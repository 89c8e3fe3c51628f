//! Applies cages, by trying each set of digits that makes a cage's sum.

use fearless_simd::{Simd, prelude::*};

use super::words::{
    ALL_DIGITS, CellWords, FILLER, FILLER_AT, Presence, Survival, Words, apply_naked_singles, where_empty,
};

/// Cells that differ, and that may have a sum.
pub struct WideCage<S: Simd> {
    /// Those past `len` hold [`FILLER`].
    pub cells: [u16; 9],
    pub len: usize,
    /// The sets that make the sum, each with [`FILLER`]. A lane that has fewer sets has 0 for the rest.
    pub sets: Vec<Words<S>>,
    /// All ones in the lanes where it has no sum.
    pub has_no_sum: Words<S>,
    pub overlaps: Vec<Overlap>,
}

/// A house that has most of a cage. A digit that the cage needs, and has only there, leaves the rest of the house.
pub struct Overlap {
    pub only_in_cage: Vec<u16>,
    pub only_in_house: Vec<u16>,
}

impl<S: Simd> WideCage<S> {
    pub fn with_no_sum(simd: S, listed: &[u16]) -> Self {
        let mut cells = [FILLER_AT; 9];
        cells[..listed.len()].copy_from_slice(listed);
        Self {
            cells,
            len: listed.len(),
            sets: Vec::new(),
            has_no_sum: Words::splat(simd, !0),
            overlaps: Vec::new(),
        }
    }

    /// Returns the digits that it must have.
    #[inline(always)]
    fn narrow<const LEN: usize>(&self, grid: &mut CellWords<S>, survival: &mut Survival<S>) -> Words<S> {
        let mut cells = [self.has_no_sum; LEN];
        for at in 0..LEN {
            cells[at] = *grid.at(self.cells[at]);
        }
        let Presence { once, twice, .. } = apply_naked_singles(&mut cells);
        let missing = !once & ALL_DIGITS;
        let (mut kept, mut required) = ([self.has_no_sum | FILLER; LEN], !self.has_no_sum);
        let mut has_no_set = !self.has_no_sum;
        for &set in &self.sets {
            let mut least = where_empty(set & missing);
            for at in 0..LEN {
                least = least.min(cells[at] & set);
            }
            let is_misfit = where_empty(least);
            (has_no_set, required) = (has_no_set & is_misfit, required & (set | is_misfit));
            // With this set, a digit that has one place takes that cell.
            let (fitting, hidden) = (set & !is_misfit, set & !is_misfit & !twice);
            for at in 0..LEN {
                kept[at] |= hidden | fitting & where_empty(cells[at] & hidden);
            }
        }
        for at in 0..LEN {
            *grid.at(self.cells[at]) = cells[at] & kept[at];
        }
        survival.record(has_no_set);
        required
    }
}

/// It is a function of its own, so that it is compiled only once for each instruction set.
#[inline(never)]
pub fn apply_cages<S: Simd>(
    simd: S,
    cages: &[WideCage<S>],
    grid: &mut CellWords<S>,
    survival: &mut Survival<S>,
) {
    simd.vectorize(
        #[inline(always)]
        || {
            for cage in cages {
                let required = match cage.len {
                    ..=2 => cage.narrow::<2>(grid, survival),
                    3 => cage.narrow::<3>(grid, survival),
                    4 => cage.narrow::<4>(grid, survival),
                    5 => cage.narrow::<5>(grid, survival),
                    _ => cage.narrow::<9>(grid, survival),
                };
                for Overlap { only_in_cage, only_in_house } in &cage.overlaps {
                    let mut kept = !required;
                    for &cell in only_in_cage {
                        kept |= *grid.at(cell);
                    }
                    for &cell in only_in_house {
                        *grid.at(cell) &= kept;
                    }
                }
            }
        },
    )
}
