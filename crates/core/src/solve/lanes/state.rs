//! One lane's candidates, in 96 bytes:
//!
//! ```text
//! bytes 0..81    a byte for each cell, with a bit for each of the digits 1 to 8
//! bytes 81..92   a bit for each cell, for the digit 9
//! byte  95       the cell to guess at
//! ```
//!
//! Nine digits do not fit in a byte, so the 9s are kept apart. With a byte for each cell, one table
//! lookup in a vector turns givens into candidates, and another turns candidates into a solution.

use fearless_simd::{Simd, prelude::*, u8x16, u8x32};

/// The bytes of a [`LaneState`].
pub const BYTES: usize = 96;
/// The byte at which the bits for the digit 9 start.
const NINES: usize = 81;
/// The byte in which the board names the cell to guess at.
pub const CHOICE: usize = 95;

/// The states of all lanes: one vector for each bit of a [`LaneState`].
pub type CandidateBits<S> = [<S as Simd>::u8s; 8 * BYTES];

#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct LaneState(pub [u8; BYTES]);

/// The position of a candidate's bit in a state. Here digits count from 0.
#[inline(always)]
pub const fn bit_of(cell: usize, digit: usize) -> usize {
    if digit < 8 { 8 * cell + digit } else { 8 * NINES + cell }
}

/// The same 16 bytes in both halves, as a table for `swizzle_dyn_within_blocks`.
#[inline(always)]
fn table<S: Simd>(simd: S, bytes: [u8; 16]) -> u8x32<S> {
    u8x32::block_splat(u8x16::from_slice(simd, &bytes))
}

impl LaneState {
    /// The state at the start: a blank has every candidate, and a given has only its own digit.
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, givens: &[u8; 81]) -> Self {
        const CANDIDATES: [u8; 16] = [255, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0];
        let candidates = table(simd, CANDIDATES);
        let (mut bytes, mut nines) = ([0; BYTES], 0u128);
        for start in [0, 32, 48] {
            let digits = u8x32::from_slice(simd, &givens[start..start + 32]);
            candidates.swizzle_dyn_within_blocks(digits).store_slice(&mut bytes[start..start + 32]);
            nines |= u128::from((digits - 1).simd_gt(7).to_bitmask()) << start;
        }
        nines |= u128::from(givens[80].wrapping_sub(1) > 7) << 80;
        let last = u128::from(CANDIDATES[usize::from(givens[80] % 16)]) | nines << 8;
        bytes[80..].copy_from_slice(&last.to_le_bytes());
        Self(bytes)
    }

    /// The 81 digits of a state that has one candidate in each cell, followed by padding.
    #[inline(always)]
    pub fn grid<S: Simd>(&self, simd: S) -> [u8; BYTES] {
        let of_low = table(simd, [9, 1, 2, 0, 3, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0]);
        let of_high = table(simd, [9, 5, 6, 0, 7, 0, 0, 0, 8, 0, 0, 0, 0, 0, 0, 0]);
        let mut grid = [0; BYTES];
        for start in [0, 32, 64] {
            let bits = u8x32::from_slice(simd, &self.0[start..start + 32]);
            let (low, high) = (bits & 15, bits >> 4);
            let digits = of_low.swizzle_dyn_within_blocks(low).min(of_high.swizzle_dyn_within_blocks(high));
            digits.store_slice(&mut grid[start..start + 32]);
        }
        grid
    }
}

/// A guess gives an open cell its lowest candidate. The cell has two or more, so that is never 9.
#[derive(Clone, Copy)]
pub struct Guess {
    cell: usize,
    /// The digit as its bit in the cell's byte.
    digit: u8,
}

/// Access to a state that is spread over the board, so that a guess can change it with no copy.
pub trait StateBytes {
    fn byte(&mut self, at: usize) -> &mut u8;
}

impl Guess {
    #[inline(always)]
    pub fn make(state: &mut impl StateBytes) -> Self {
        let cell = usize::from(*state.byte(CHOICE)).min(80);
        let digits = state.byte(cell);
        *digits &= digits.wrapping_neg();
        let digit = *digits;
        *state.byte(NINES + cell / 8) &= !(1 << (cell % 8));
        Self { cell, digit }
    }

    /// Turns the state from before the guess into the one in which the guess is wrong.
    #[inline(always)]
    pub fn rule_out(self, state: &mut LaneState) {
        state.0[self.cell] &= !self.digit;
    }
}
