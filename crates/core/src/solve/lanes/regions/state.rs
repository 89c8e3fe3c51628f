//! The candidates of a puzzle with any regions, in 96 bytes:
//!
//! ```text
//! bytes 0..81    a byte for each cell, with a bit for each of the digits 1 to 8
//! bytes 81..92   a bit for each cell, for the digit 9
//! byte  95       the cell to guess at
//! ```

use fearless_simd::{Simd, prelude::*, u8x32};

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

#[inline(always)]
pub fn to_grid<S: Simd>(simd: S, state: &RegionState) -> PaddedGrid {
    let mut grid = [0; _];
    for start in [0, 32, 64] {
        let bits = u8x32::from_slice(simd, &state.0.as_flattened()[start..start + 32]);
        digits_of(simd, bits).store_slice(&mut grid[start..start + 32]);
    }
    grid
}
