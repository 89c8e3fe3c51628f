//! Between a grid of digits and a lane's candidate words.

use fearless_simd::{Simd, prelude::*, u8x32, u32x8};

use super::sweep::{State, WORDS};

/// The cells of a band.
pub const BAND: u32 = (1 << 27) - 1;

/// A blank may hold anything, a given only itself.
#[inline(always)]
pub fn state_of<S: Simd>(simd: S, givens: &[u8]) -> State {
    let mut state = [0; WORDS];
    // The last band is loaded five cells early, to stay inside the grid.
    for (band, (start, early)) in [(0, 0), (27, 0), (49, 5)].into_iter().enumerate() {
        let cells = u8x32::from_slice(simd, &givens[start..start + 32]);
        let blanks = cells.simd_eq(0).to_bitmask() as u32;
        for digit in 0..9 {
            let given = cells.simd_eq(digit as u8 + 1).to_bitmask() as u32;
            state[3 * digit + band] = (given | blanks) >> early & BAND;
        }
    }
    state
}

/// The digits of a state with one candidate a cell, and padding after them.
#[inline(always)]
pub fn grid_of<S: Simd>(simd: S, state: &State) -> [u8; 86] {
    const BYTE_OF_CELL: [u8; 32] =
        [0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3];
    const BIT_OF_CELL: [u8; 32] = [
        1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8,
        16, 32, 64, 128,
    ];
    let byte_of_cell = u8x32::from_slice(simd, &BYTE_OF_CELL);
    let bit_of_cell = u8x32::from_slice(simd, &BIT_OF_CELL);
    let mut grid = [0; 86];
    for band in 0..3 {
        let mut digits = u8x32::splat(simd, 0);
        for place in (0..4).rev() {
            // The cells whose digit has a 1 in this binary place.
            let mut ones = 0;
            for digit in 0..9 {
                if (digit + 1) >> place & 1 == 1 {
                    ones |= state[3 * digit + band];
                }
            }
            let bytes: u8x32<S> = u32x8::splat(simd, ones.to_le()).bitcast();
            let bits = bytes.swizzle_dyn_within_blocks(byte_of_cell) & bit_of_cell;
            digits = digits + digits + bits.min(1);
        }
        digits.store_slice(&mut grid[27 * band..][..32]);
    }
    grid
}
