//! Picks the instruction set for a search.
//!
//! The searches are compiled once for each set, which is slow. So a debug build for x86 has only two of the four:
//! AVX2, and SSE2, which every such CPU has. The answers are the same on all of them.

use fearless_simd::Level;

/// Runs `$search` with the best kernel that `$level` allows.
#[cfg(not(two_kernels))]
macro_rules! with_kernel {
    ($level:expr, $simd:ident => $search:expr) => {
        fearless_simd::dispatch!($level, $simd => $search)
    };
}

/// Runs `$search` with the best kernel that `$level` allows.
#[cfg(two_kernels)]
macro_rules! with_kernel {
    ($level:expr, $simd:ident => $search:expr) => {
        match ($level.as_avx2(), $level.as_sse2()) {
            (Some($simd), _) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $search,
            ),
            (_, Some($simd)) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $search,
            ),
            (None, None) => unreachable!("every 64-bit x86 CPU has SSE2"),
        }
    };
}

pub(super) use with_kernel;

/// The vector instructions that the searches use on this CPU.
pub fn instruction_set() -> &'static str {
    let level = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let names = [
        level.as_avx512().filter(|_| !cfg!(two_kernels)).map(|_| "AVX-512"),
        level.as_avx2().map(|_| "AVX2"),
        level.as_sse4_2().filter(|_| !cfg!(two_kernels)).map(|_| "SSE4.2"),
        level.as_sse2().map(|_| "SSE2"),
    ];
    #[cfg(target_arch = "aarch64")]
    let names = [level.as_neon().map(|_| "NEON")];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
    let names = [level.is_fallback().then_some("portable")];
    names.into_iter().flatten().next().unwrap_or("portable")
}

/// A level for each kernel that this build has and this CPU can run, so that tests can try them all.
pub fn levels() -> Vec<Level> {
    let mut levels = vec![Level::new()];
    #[cfg(all(any(target_arch = "x86", target_arch = "x86_64"), not(two_kernels)))]
    levels.extend(
        Level::new()
            .as_avx2()
            .map(Level::Avx2)
            .into_iter()
            .chain(Level::new().as_sse4_2().map(Level::Sse4_2)),
    );
    levels.push(Level::baseline());
    #[cfg(feature = "test-all-kernels")]
    levels.push(Level::fallback());
    levels
}
