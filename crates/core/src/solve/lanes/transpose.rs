//! Switches the board between its two forms, by transposing matrices of 128x128 bits.
//!
//! A vector that is wider than 16 bytes holds rows of several matrices, which are transposed together.

use fearless_simd::{Simd, prelude::*};

pub const SIDE: usize = 128;

/// Transposes the bytes first, and then the bits within them, so that each step fits in the registers.
#[inline(always)]
pub fn transpose<S: Simd>(rows: &mut [S::u8s; SIDE]) {
    for first in 0..8 {
        let mut group = [rows[0]; 16];
        for row in 0..16 {
            group[row] = rows[first + 8 * row];
        }
        group = interleave_rows::<S>(interleave_rows::<S>(interleave_rows::<S>(interleave_rows::<S>(group))));
        for row in 0..16 {
            rows[first + 8 * row] = group[row];
        }
    }
    for stored in rows.as_chunks_mut::<8>().0 {
        let mut group = *stored;
        exchange::<S, 4>(&mut group, 0x0f0f_0f0f);
        exchange::<S, 2>(&mut group, 0x3333_3333);
        exchange::<S, 1>(&mut group, 0x5555_5555);
        *stored = group;
    }
}

/// Interleaves the first eight rows with the last eight. Doing so four times transposes 16x16 bytes.
#[inline(always)]
fn interleave_rows<S: Simd>(rows: [S::u8s; 16]) -> [S::u8s; 16] {
    let mut interleaved = rows;
    for row in 0..8 {
        (interleaved[2 * row], interleaved[2 * row + 1]) = interleave_blocks::<S>(rows[row], rows[row + 8]);
    }
    interleaved
}

/// One step of an 8x8 bit transpose: swaps blocks of `GAP` bits between rows that are `GAP` apart.
#[inline(always)]
fn exchange<S: Simd, const GAP: usize>(rows: &mut [S::u8s; 8], low: u32) {
    for row in 0..8 {
        if row & GAP == 0 {
            let (upper, lower): (S::u32s, S::u32s) = (rows[row].bitcast(), rows[row + GAP].bitcast());
            let differing = (upper >> GAP as u32 ^ lower) & low;
            rows[row] = (upper ^ differing << GAP as u32).bitcast();
            rows[row + GAP] = (lower ^ differing).bitcast();
        }
    }
}

/// Interleaves the bytes within each block of 16. The portable `interleave` works across the whole
/// vector, so wider vectors need the x86 instructions.
#[inline(always)]
fn interleave_blocks<S: Simd>(a: S::u8s, b: S::u8s) -> (S::u8s, S::u8s) {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(pair) = super::x86::interleave_blocks::<S>(a.token(), a, b) {
        return pair;
    }
    assert!(S::u8s::LEN == 16);
    a.interleave(b)
}
