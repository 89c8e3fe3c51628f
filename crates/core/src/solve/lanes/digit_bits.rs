//! Turns digits into bytes with one bit set, and back, by table lookups in a vector.
//!
//! Nine digits do not fit in a byte. So a byte has the bits of 1 to 8, and each kind of state keeps its 9s apart.

use fearless_simd::{Simd, prelude::*, u8x16, u8x32};

/// The same 16 bytes in both halves, as a table for `swizzle_dyn_within_blocks`.
#[inline(always)]
pub fn table<S: Simd>(simd: S, bytes: &[u8]) -> u8x32<S> {
    u8x32::block_splat(u8x16::from_slice(simd, bytes))
}

/// A byte with no bit stands for 9.
#[inline(always)]
pub fn digits_of<S: Simd>(simd: S, bits: u8x32<S>) -> u8x32<S> {
    let of_low = table(simd, &[9, 1, 2, 0, 3, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0]);
    let of_high = table(simd, &[9, 5, 6, 0, 7, 0, 0, 0, 8, 0, 0, 0, 0, 0, 0, 0]);
    of_low.swizzle_dyn_within_blocks(bits & 15).min(of_high.swizzle_dyn_within_blocks(bits >> 4))
}
