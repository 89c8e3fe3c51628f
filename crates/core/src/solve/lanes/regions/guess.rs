//! Chooses the cell to guess at, in all lanes at once.
//!
//! It takes a cell with two candidates if there is one, and among those the one that sees the most
//! open cells. The usual box stands in for the cell's region, which differs from lane to lane.

use fearless_simd::{Simd, prelude::*};

use super::state::{CHOICE, CandidateBits, bit_of};
use crate::solve::lanes::arithmetic::{add, assign, count_three, raise};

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
            across[line][third] = count_three::<S>([open[left], open[left + 1], open[left + 2]]);
            down[line][third] = count_three::<S>([open[top], open[top + 9], open[top + 18]]);
        }
    }

    let (mut best, mut choice) = ([zero; 6], [zero; 7]);
    for here in 0..9 {
        let (band, stack) = (here / 3, here % 3);
        let in_two: [_; 3] = add::<S, _>(&across[3 * band][stack], &across[3 * band + 1][stack]);
        let in_box: [_; 4] = add::<S, _>(&in_two, &across[3 * band + 2][stack]);
        let mut above = [[zero; 3]; 3];
        for column in 0..3 {
            let thirds = &down[3 * stack + column];
            above[column] = add::<S, _>(&thirds[(band + 1) % 3], &thirds[(band + 2) % 3]);
        }
        for row in 3 * band..3 * band + 3 {
            let beside: [_; 3] = add::<S, _>(&across[row][(stack + 1) % 3], &across[row][(stack + 2) % 3]);
            let near: [_; 4] = add::<S, _>(&in_box, &beside);
            for column in 0..3 {
                let cell = 9 * row + 3 * stack + column;
                let mut score: [_; 6] = add::<S, _>(&near, &above[column]);
                // The highest place says whether the cell has just two candidates.
                score[5] = pair[cell];
                assign::<S, _>(&mut choice, cell, raise::<S, _>(&mut best, &score, open[cell]));
            }
        }
    }
    bits[8 * CHOICE..][..7].copy_from_slice(&choice);
    bits[8 * CHOICE + 7] = zero;
}
