//! Chooses the cell to guess at, in all lanes at once.
//!
//! It takes a cell with two candidates if there is one, and among those the one that sees the most
//! open cells. The counting is bit-sliced: a number is an array of vectors, one for each binary place
//! with the lowest first, and it is added as a circuit would add it.

use fearless_simd::{Simd, prelude::*};

use super::state::{CHOICE, CandidateBits, bit_of};

/// Writes each lane's choice into the [`CHOICE`] byte of its state.
#[inline(always)]
pub fn choose<S: Simd>(simd: S, bits: &mut CandidateBits<S>) {
    let zero = S::u8s::splat(simd, 0);
    let (mut open, mut pair) = ([zero; 81], [zero; 81]);
    for cell in 0..81 {
        let (mut one, mut two, mut three) = (zero, zero, zero);
        for digit in 0..9 {
            let candidate = bits[bit_of(cell, digit)];
            three |= two & candidate;
            two |= one & candidate;
            one |= candidate;
        }
        (open[cell], pair[cell]) = (two, two & !three);
    }

    // Count the open cells in each third of each line: by row and stack, and by column and band.
    let (mut across, mut down) = ([[[zero; 2]; 3]; 9], [[[zero; 2]; 3]; 9]);
    for line in 0..9 {
        for third in 0..3 {
            let (left, top) = (9 * line + 3 * third, 27 * third + line);
            across[line][third] = add_bits::<S>(open[left], open[left + 1], open[left + 2]);
            down[line][third] = add_bits::<S>(open[top], open[top + 9], open[top + 18]);
        }
    }

    let (mut best, mut choice) = ([zero; 6], [zero; 7]);
    for here in 0..9 {
        let (band, stack) = (here / 3, here % 3);
        let in_two: [_; 3] = add::<S, _>(zero, &across[3 * band][stack], &across[3 * band + 1][stack]);
        let in_box: [_; 4] = add::<S, _>(zero, &in_two, &across[3 * band + 2][stack]);
        let mut above = [[zero; 3]; 3];
        for column in 0..3 {
            let thirds = &down[3 * stack + column];
            above[column] = add::<S, _>(zero, &thirds[(band + 1) % 3], &thirds[(band + 2) % 3]);
        }
        for row in 3 * band..3 * band + 3 {
            let beside: [_; 3] =
                add::<S, _>(zero, &across[row][(stack + 1) % 3], &across[row][(stack + 2) % 3]);
            let near: [_; 4] = add::<S, _>(zero, &in_box, &beside);
            for column in 0..3 {
                let cell = 9 * row + 3 * stack + column;
                let mut score: [_; 6] = add::<S, _>(zero, &near, &above[column]);
                // The highest place says whether the cell has just two candidates.
                score[5] = pair[cell];
                let mut better = zero;
                for place in 0..6 {
                    better = majority::<S>(score[place], !best[place], better);
                }
                better &= open[cell];
                for place in 0..6 {
                    best[place] ^= (best[place] ^ score[place]) & better;
                }
                for place in 0..7 {
                    let bit = S::u8s::splat(simd, 0u8.wrapping_sub(cell as u8 >> place & 1));
                    choice[place] ^= (choice[place] ^ bit) & better;
                }
            }
        }
    }
    bits[8 * CHOICE..][..7].copy_from_slice(&choice);
    bits[8 * CHOICE + 7] = zero;
}

/// The bits that are set in at least two of the three.
#[inline(always)]
pub fn majority<S: Simd>(a: S::u8s, b: S::u8s, c: S::u8s) -> S::u8s {
    a & b | c & (a ^ b)
}

#[inline(always)]
fn add_bits<S: Simd>(a: S::u8s, b: S::u8s, c: S::u8s) -> [S::u8s; 2] {
    [a ^ b ^ c, majority::<S>(a, b, c)]
}

#[inline(always)]
fn add<S: Simd, const PLACES: usize>(zero: S::u8s, a: &[S::u8s], b: &[S::u8s]) -> [S::u8s; PLACES] {
    let (mut sum, mut carry) = ([zero; PLACES], zero);
    for place in 0..PLACES {
        [sum[place], carry] =
            add_bits::<S>(*a.get(place).unwrap_or(&zero), *b.get(place).unwrap_or(&zero), carry);
    }
    sum
}
