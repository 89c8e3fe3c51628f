//! Chooses the cell to guess at, in all lanes at once.
//!
//! It takes a cell with two candidates if there is one, or else with three. Among those it takes the one whose row
//! and column have the most cells with two.

use fearless_simd::{Simd, prelude::*};

use super::state::{CHOICE, CandidateBits, bit_of};
use crate::solve::lanes::arithmetic::{add, assign, count_nine, raise};

/// Its fields are only room to work in.
pub struct CellChooser<S: Simd> {
    /// By cell: it has several candidates, two or three, and two.
    is_open: [S::u8s; 81],
    has_few: [S::u8s; 81],
    is_pair: [S::u8s; 81],
    /// By row, and then by column: the number of cells with two.
    pairs: [[S::u8s; 4]; 18],
}

impl<S: Simd> CellChooser<S> {
    pub fn new(simd: S) -> Self {
        let zero = S::u8s::splat(simd, 0);
        Self { is_open: [zero; _], has_few: [zero; _], is_pair: [zero; _], pairs: [[zero; _]; _] }
    }

    /// Writes each lane's choice into the [`CHOICE`] byte of its state.
    #[inline(always)]
    pub fn choose(&mut self, simd: S, bits: &mut CandidateBits<S>) {
        let (zero, Self { is_open, has_few, is_pair, pairs }) = (S::u8s::splat(simd, 0), self);
        for cell in 0..81 {
            let mut candidates = [zero; 9];
            for digit in 0..9 {
                candidates[digit] = bits[bit_of(cell, digit)];
            }
            let [one, two, four, eight] = count_nine::<S>(candidates);
            is_open[cell] = two | four | eight;
            has_few[cell] = two & !four;
            is_pair[cell] = two & !four & !one;
        }
        for line in 0..9 {
            let (mut row, mut column) = ([zero; 9], [zero; 9]);
            for at in 0..9 {
                (row[at], column[at]) = (is_pair[9 * line + at], is_pair[9 * at + line]);
            }
            (pairs[line], pairs[9 + line]) = (count_nine::<S>(row), count_nine::<S>(column));
        }
        let (mut best, mut choice) = ([zero; 8], [zero; 8]);
        for cell in 0..81 {
            let [a, b, c, d, e] = add::<S, 5>(&pairs[cell / 9], &pairs[9 + cell % 9]);
            let score = [a, b, c, d, e, is_pair[cell], has_few[cell], is_open[cell]];
            assign::<S, _>(&mut choice, cell, raise::<S, _>(&mut best, &score, is_open[cell]));
        }
        bits[8 * CHOICE..][..8].copy_from_slice(&choice);
    }
}
