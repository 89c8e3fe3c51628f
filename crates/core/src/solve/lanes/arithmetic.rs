//! Counts and compares in all lanes at once.
//!
//! A number is an array of vectors, one for each binary place with the lowest first. It is added as a circuit
//! would add it.

use fearless_simd::{Simd, prelude::*};

/// The bits that are set in at least two of the three.
#[inline(always)]
pub fn majority<S: Simd>([a, b, c]: [S::u8s; 3]) -> S::u8s {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(most) = super::x86::majority::<S>(a.token(), a, b, c) {
        return most;
    }
    a & b | c & (a ^ b)
}

#[inline(always)]
pub fn count_three<S: Simd>([a, b, c]: [S::u8s; 3]) -> [S::u8s; 2] {
    [a ^ b ^ c, majority::<S>([a, b, c])]
}

#[inline(always)]
pub fn count_nine<S: Simd>([a, b, c, d, e, f, g, h, i]: [S::u8s; 9]) -> [S::u8s; 4] {
    let counts = [count_three::<S>([a, b, c]), count_three::<S>([d, e, f]), count_three::<S>([g, h, i])];
    let ones = count_three::<S>([counts[0][0], counts[1][0], counts[2][0]]);
    let twos = count_three::<S>([counts[0][1], counts[1][1], counts[2][1]]);
    let [two, four, eight] = add::<S, 3>(&twos, &ones[1..]);
    [ones[0], two, four, eight]
}

#[inline(always)]
pub fn add<S: Simd, const PLACES: usize>(a: &[S::u8s], b: &[S::u8s]) -> [S::u8s; PLACES] {
    let zero = S::u8s::splat(a[0].token(), 0);
    let (mut sum, mut carry) = ([zero; PLACES], zero);
    for place in 0..PLACES {
        // Half an adder is enough for two bits, and the compiler cannot see that through `majority`.
        [sum[place], carry] = match (a.get(place), b.get(place)) {
            (Some(&a), Some(&b)) if place > 0 => count_three::<S>([a, b, carry]),
            (Some(&a), Some(&b)) => [a ^ b, a & b],
            (Some(&bit), None) | (None, Some(&bit)) => [bit ^ carry, bit & carry],
            (None, None) => [carry, zero],
        };
    }
    sum
}

/// Raises `best` to `score` in those of the `eligible` lanes where that is higher, and returns those lanes.
#[inline(always)]
pub fn raise<S: Simd, const PLACES: usize>(
    best: &mut [S::u8s; PLACES],
    score: &[S::u8s; PLACES],
    eligible: S::u8s,
) -> S::u8s {
    let mut higher = score[0] & !best[0];
    for place in 1..PLACES {
        higher = majority::<S>([score[place], !best[place], higher]);
    }
    higher &= eligible;
    for place in 0..PLACES {
        best[place] ^= (best[place] ^ score[place]) & higher;
    }
    higher
}

/// Leaves each lane set only in the last of the vectors that has it, and returns the lanes that any has.
#[inline(always)]
pub fn keep_last<S: Simd, const LEN: usize>(vectors: &mut [S::u8s; LEN]) -> S::u8s {
    let mut later = vectors[LEN - 1];
    for at in (0..LEN - 1).rev() {
        (vectors[at], later) = (vectors[at] & !later, later | vectors[at]);
    }
    later
}

/// Sets `number` to `value` in some lanes.
#[inline(always)]
pub fn assign<S: Simd, const PLACES: usize>(number: &mut [S::u8s; PLACES], value: usize, lanes: S::u8s) {
    for place in 0..PLACES {
        number[place] = if value >> place & 1 == 1 { number[place] | lanes } else { number[place] & !lanes };
    }
}
