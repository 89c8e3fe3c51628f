//! Turns a grid's cells into the triads of a state, and back.

use fearless_simd::{Simd, prelude::*, u8x16, u8x32, u32x8};

use super::state::{BoxState, triads_of};
use crate::solve::lanes::digit_bits::{digits_of, table};
use crate::solve::lanes::rules::PaddedGrid;

/// Builds an array of bytes at compile time, from an expression of the index.
macro_rules! bytes {
    ($len:literal, |$at:ident| $byte:expr) => {
        const {
            let (mut bytes, mut $at) = ([0u8; $len], 0);
            while $at < $len {
                bytes[$at] = $byte as u8;
                $at += 1;
            }
            bytes
        }
    };
}

#[inline(always)]
pub fn to_state<S: Simd>(simd: S, givens: &[u8; 81]) -> BoxState {
    let rows = [
        row_of_each_band(simd, givens, 0),
        row_of_each_band(simd, givens, 1),
        row_of_each_band(simd, givens, 2),
    ];
    let up_to_eight =
        allowed_digits(rows, table(simd, &[0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0]));
    let nines = allowed_digits(rows, table(simd, &[0, 0, 0, 0, 0, 0, 0, 0, 0, 128, 0, 0, 0, 0, 0, 0]));
    let is_last = u32x8::from_slice(simd, &[0, 0, 0, 0, 0, 0, 0, 1]).simd_eq(1);
    let mut state = BoxState::EMPTY;
    for half in 0..2 {
        let nines = u32x8::splat(simd, nines[half].simd_gt(127).to_bitmask() as u32);
        let bytes: u8x32<S> = is_last.select(nines, up_to_eight[half].bitcast()).bitcast();
        let (low, high) = bytes.split();
        low.store_slice(&mut state.0[2 * half]);
        high.store_slice(&mut state.0[2 * half + 1]);
    }
    state
}

/// Three rows in 27 bytes. Each is loaded from so far before its start that it lands in its place.
#[inline(always)]
fn row_of_each_band<S: Simd>(simd: S, givens: &[u8; 81], row: usize) -> u8x32<S> {
    let places = u8x32::from_slice(simd, &bytes!(32, |at| at));
    let top = u8x32::from_slice(simd, &givens[9 * row..][..32]);
    let middle = u8x32::from_slice(simd, &givens[9 * row + 18..][..32]);
    let bottom = match givens[9 * row + 36..].get(..32) {
        Some(digits) => u8x32::from_slice(simd, digits),
        None => u8x32::from_slice(simd, &givens[49..]).slide::<5>(top),
    };
    places.simd_lt(9).select(top, places.simd_lt(18).select(middle, bottom))
}

/// A given bars its digit from the other two rows and columns of its box. `bits` has a byte for each digit.
/// Returns the bytes of the row triads, and then those of the column triads.
#[inline(always)]
fn allowed_digits<S: Simd>(rows: [u8x32<S>; 3], bits: u8x32<S>) -> [u8x32<S>; 2] {
    let simd = bits.token();
    let next = u8x32::from_slice(simd, &bytes!(32, |at| (at / 3 * 3 + (at + 1) % 3) % 27));
    let previous = u8x32::from_slice(simd, &bytes!(32, |at| (at / 3 * 3 + (at + 2) % 3) % 27));
    let lines = u8x32::from_slice(simd, &bytes!(32, |at| at % 3));
    let (mut in_rows, mut in_columns) = (u8x32::splat(simd, 255), u8x32::splat(simd, 255));
    for row in 0..3 {
        let beside = bits.swizzle_dyn_within_blocks(rows[row].swizzle_dyn(next))
            | bits.swizzle_dyn_within_blocks(rows[row].swizzle_dyn(previous));
        let in_triad = bits.swizzle_dyn_within_blocks(rows[row]) | beside;
        in_rows &= !lines.simd_eq(row as u8).select(u8x32::splat(simd, 0), in_triad);
        in_columns &= !beside;
    }
    [in_rows, in_columns]
}

/// In a full state, a cell's digit is the one that both of its triads have.
#[inline(always)]
pub fn to_grid<S: Simd>(simd: S, state: &BoxState) -> PaddedGrid {
    const ROW_OF: PaddedGrid = bytes!(96, |cell| triads_of(cell % 81)[0]);
    const COLUMN_OF: PaddedGrid = bytes!(96, |cell| triads_of(cell % 81)[1] - 32);
    let rows = u8x16::from_slice(simd, &state.0[0]).combine(u8x16::from_slice(simd, &state.0[1]));
    let columns = u8x16::from_slice(simd, &state.0[2]).combine(u8x16::from_slice(simd, &state.0[3]));
    let mut grid = [0; _];
    for start in [0, 32, 64] {
        let bits = rows.swizzle_dyn(u8x32::from_slice(simd, &ROW_OF[start..][..32]))
            & columns.swizzle_dyn(u8x32::from_slice(simd, &COLUMN_OF[start..][..32]));
        digits_of(simd, bits).store_slice(&mut grid[start..][..32]);
    }
    grid
}
