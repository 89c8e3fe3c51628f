//! Applies an implied sum whose cells need not differ, by the lowest and the highest digit of each.

use fearless_simd::{Simd, prelude::*, u8x16, u8x32};

use super::words::{CellWords, Survival, Words};
use crate::solve::variant::implied::MAX_CELLS;

/// The first `added` of the cells, less the others, add up to `total`.
pub struct ImpliedSum {
    pub cells: Vec<u16>,
    pub added: usize,
    pub total: i16,
}

#[derive(Clone, Copy)]
struct DigitBounds<S: Simd> {
    lowest: Words<S>,
    highest: Words<S>,
}

impl ImpliedSum {
    /// No cell may be so high or so low that the others cannot make up for it.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, grid: &mut CellWords<S>, survival: &mut Survival<S>) {
        // How far the total is above the least that the cells can make, and below the most.
        let mut above = Words::splat(simd, self.total.cast_unsigned());
        let mut below = Words::splat(simd, 0) - above;
        let mut bounds = [DigitBounds { lowest: above, highest: above }; MAX_CELLS as usize];
        for (at, (&cell, bounds)) in self.cells.iter().zip(&mut bounds).enumerate() {
            *bounds = DigitBounds::of(*grid.at(cell));
            if at < self.added {
                (above, below) = (above - bounds.lowest, below + bounds.highest);
            } else {
                (above, below) = (above + bounds.highest, below - bounds.lowest);
            }
        }
        survival.record((above | below) & i16::MIN.cast_unsigned());
        for (at, (&cell, bounds)) in self.cells.iter().zip(&bounds).enumerate() {
            let (up, down) = if at < self.added { (above, below) } else { (below, above) };
            *grid.at(cell) &= up_to(bounds.lowest + up) & !up_to(bounds.highest.saturating_sub(down + 1));
        }
    }
}

impl<S: Simd> DigitBounds<S> {
    /// The digits are looked up three at a time.
    #[inline(always)]
    fn of(digits: Words<S>) -> Self {
        let (low, middle, high) = (digits >> 1 & 7, digits >> 4 & 7, digits >> 7 & 7);
        let highest = look_up(&[0, 1, 2, 2, 3, 3, 3, 3], low)
            .max(look_up(&[0, 4, 5, 5, 6, 6, 6, 6], middle))
            .max(look_up(&[0, 7, 8, 8, 9, 9, 9, 9], high));
        let below_ten = look_up(&[0, 9, 8, 9, 7, 9, 8, 9], low)
            .max(look_up(&[0, 6, 5, 6, 4, 6, 5, 6], middle))
            .max(look_up(&[0, 3, 2, 3, 1, 3, 2, 3], high));
        Self { lowest: Words::splat(digits.token(), 10) - below_ten, highest }
    }
}

/// The digits from 1 to `last`.
#[inline(always)]
fn up_to<S: Simd>(last: Words<S>) -> Words<S> {
    let last = last.min(9);
    look_up(&[0, 2, 6, 14, 30, 62, 126, 254, 254, 254], last)
        | look_up(&[0, 0, 0, 0, 0, 0, 0, 0, 1, 3], last) << 8
}

/// The table must start with 0, since the high byte of each word is looked up too.
#[inline(always)]
fn look_up<S: Simd>(table: &[u8], indexes: Words<S>) -> Words<S> {
    let mut padded = [0; 16];
    padded[..table.len()].copy_from_slice(table);
    let table = u8x32::block_splat(u8x16::from_slice(indexes.token(), &padded));
    table.swizzle_dyn_within_blocks(indexes.bitcast::<u8x32<S>>()).bitcast()
}
