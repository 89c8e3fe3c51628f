//! One lane's candidates, in a form that is quick to make from a grid and to turn back into one.

use fearless_simd::{Simd, prelude::*, u8x16, u8x32};

/// The bytes of a [`State`].
pub const BYTES: usize = 96;
const NINES: usize = 81;
/// The byte in which the board names the cell to guess at.
pub const CHOICE: usize = 95;

/// A byte for each cell, with a bit for each of the digits 1 to 8. Then a bit
/// for each cell that may hold a 9.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct State(pub [u8; BYTES]);

/// The number of a candidate's bit. Digits count from 0.
#[inline(always)]
pub const fn bit_of(cell: usize, digit: usize) -> usize {
    if digit < 8 { 8 * cell + digit } else { 8 * NINES + cell }
}

/// The same 16 bytes in both halves, as a table for `swizzle_dyn_within_blocks`.
#[inline(always)]
fn table<S: Simd>(simd: S, bytes: [u8; 16]) -> u8x32<S> {
    u8x32::block_splat(u8x16::from_slice(simd, &bytes))
}

impl State {
    /// A blank may hold anything, a given only itself.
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

    /// The digits of a state with one candidate a cell, and padding after them.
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

/// A guess: an open cell gets its lowest candidate, which cannot be its 9.
#[derive(Clone, Copy)]
pub struct Guess {
    cell: usize,
    digit: u8,
}

/// Lets a guess change a state where it lies on the board, in blocks.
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

    /// Turns the state from before the guess into its alternative.
    #[inline(always)]
    pub fn rule_out(self, state: &mut State) {
        state.0[self.cell] &= !self.digit;
    }
}
