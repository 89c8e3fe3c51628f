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
    if let Some(pair) = wide::interleave_blocks::<S>(a.token(), a, b) {
        return pair;
    }
    assert!(S::u8s::LEN == 16);
    a.interleave(b)
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod wide {
    #[cfg(target_arch = "x86")]
    use std::arch::x86::*;
    #[cfg(target_arch = "x86_64")]
    use std::arch::x86_64::*;

    use fearless_simd::{Simd, kernel, prelude::*, u8x32, u8x64};

    kernel!(
        #[inline(always)]
        fn unpack_32(avx2: Avx2, a: __m256i, b: __m256i) -> [__m256i; 2] {
            [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)]
        }
    );

    kernel!(
        #[inline(always)]
        fn unpack_64(avx512: Avx512, a: __m512i, b: __m512i) -> [__m512i; 2] {
            [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)]
        }
    );

    #[inline(always)]
    pub fn interleave_blocks<S: Simd>(simd: S, a: S::u8s, b: S::u8s) -> Option<(S::u8s, S::u8s)> {
        macro_rules! unpack {
            ($unpack:ident, $token:expr, $vector:ident) => {{
                let token = $token?;
                let (a, b) =
                    ($vector::from_slice(token, a.as_slice()), $vector::from_slice(token, b.as_slice()));
                let [low, high] = $unpack(token, a.into(), b.into());
                let (low, high): ($vector<_>, $vector<_>) = (low.simd_into(token), high.simd_into(token));
                Some((S::u8s::from_slice(simd, low.as_slice()), S::u8s::from_slice(simd, high.as_slice())))
            }};
        }
        match S::u8s::LEN {
            32 => unpack!(unpack_32, simd.level().as_avx2(), u8x32),
            64 => unpack!(unpack_64, simd.level().as_avx512(), u8x64),
            _ => None,
        }
    }
}
