//! The x86 instructions that portable code does not get. Each function returns `None` where the CPU lacks them.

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
            let (a, b) = ($vector::from_slice(token, a.as_slice()), $vector::from_slice(token, b.as_slice()));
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

kernel!(
    #[inline(always)]
    fn majority_64(avx512: Avx512, a: __m512i, b: __m512i, c: __m512i) -> __m512i {
        _mm512_ternarylogic_epi32::<0b1110_1000>(a, b, c)
    }
);

/// The compiler would take three instructions for it.
#[inline(always)]
pub fn majority<S: Simd>(simd: S, a: S::u8s, b: S::u8s, c: S::u8s) -> Option<S::u8s> {
    let token = simd.level().as_avx512().filter(|_| S::u8s::LEN == 64)?;
    let (a, b) = (u8x64::from_slice(token, a.as_slice()), u8x64::from_slice(token, b.as_slice()));
    let c = u8x64::from_slice(token, c.as_slice());
    let most: u8x64<_> = majority_64(token, a.into(), b.into(), c.into()).simd_into(token);
    Some(S::u8s::from_slice(simd, most.as_slice()))
}
