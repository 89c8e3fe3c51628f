//! The candidates of a puzzle with any regions, in 96 bytes:
//!
//! ```text
//! bytes 0..81    a byte for each cell, with a bit for each of the digits 1 to 8
//! bytes 81..92   a bit for each cell, for the digit 9
//! byte  95       the cell to guess at
//! ```

use fearless_simd::{Simd, prelude::*, u8x16, u8x32};

use crate::solve::lanes::digit_bits::{digits_of, table};
use crate::solve::lanes::rules::{LaneState, PaddedGrid};

pub const BLOCKS: usize = 6;
const NINES: usize = 81;
pub const CHOICE: usize = 95;

pub type RegionState = LaneState<BLOCKS>;
/// One vector for each bit of a [`RegionState`].
pub type CandidateBits<S> = [<S as Simd>::u8s; 128 * BLOCKS];

/// Here digits count from 0.
#[inline(always)]
pub const fn bit_of(cell: usize, digit: usize) -> usize {
    if digit < 8 { 8 * cell + digit } else { 8 * NINES + cell }
}

/// A blank has every candidate, and a given has only its own digit.
#[inline(always)]
pub fn of_givens<S: Simd>(simd: S, givens: &[u8; 81]) -> RegionState {
    const CANDIDATES: [u8; 16] = [255, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0];
    let candidates = table(simd, &CANDIDATES);
    let (mut state, mut nines) = (LaneState::EMPTY, 0u128);
    let bytes = state.bytes_mut();
    for start in [0, 32, 48] {
        let digits = u8x32::from_slice(simd, &givens[start..start + 32]);
        candidates.swizzle_dyn_within_blocks(digits).store_slice(&mut bytes[start..start + 32]);
        nines |= u128::from((digits - 1).simd_gt(7).to_bitmask()) << start;
    }
    nines |= u128::from(givens[80].wrapping_sub(1) > 7) << 80;
    let last = u128::from(CANDIDATES[usize::from(givens[80] % 16)]) | nines << 8;
    bytes[80..].copy_from_slice(&last.to_le_bytes());
    state
}

/// Gives the chosen cell its lowest candidate, and takes that from it in `wrong`. The cell has two or more, so
/// that is never 9. Whole blocks are changed, since a CPU cannot at once load a block of which it has stored a byte.
#[inline(always)]
pub fn split<S: Simd>(simd: S, state: &mut RegionState, wrong: &mut RegionState) {
    let (cell, zero) = (state.bytes_mut()[CHOICE], u8x16::splat(simd, 0));
    let mut places = u8x16::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
    for block in 0..BLOCKS {
        let before = u8x16::from_slice(simd, &state.0[block]);
        let digits = places.simd_eq(cell).select(before, zero);
        let lowest = digits & (zero - digits);
        let nine = places.simd_eq(NINES as u8 + cell / 8).select(u8x16::splat(simd, 1 << (cell % 8)), zero);
        (before ^ lowest).store_slice(&mut wrong.0[block]);
        (before & !(digits | nine) | lowest).store_slice(&mut state.0[block]);
        places += 16;
    }
}

#[inline(always)]
pub fn to_grid<S: Simd>(simd: S, state: &RegionState) -> PaddedGrid {
    let mut grid = [0; _];
    for start in [0, 32, 64] {
        let bits = u8x32::from_slice(simd, &state.0.as_flattened()[start..start + 32]);
        digits_of(simd, bits).store_slice(&mut grid[start..start + 32]);
    }
    grid
}
