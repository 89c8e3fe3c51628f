//! One lane's depth-first search. It guesses at the cells that have had the most to do with its dead ends.

use std::collections::VecDeque;

use super::words::LaneCandidates;
use crate::solve::variant::choice::{Choice, FEW_CANDIDATES, Weights};

/// The half of a guess that has not been tried.
pub struct UntriedHalf {
    pub candidates: LaneCandidates,
    pub cell: usize,
}

#[derive(Default)]
pub struct LaneSearch {
    pub puzzle: usize,
    /// The oldest is at the front.
    pub untried: VecDeque<UntriedHalf>,
    /// The cell of the latest guess.
    pub guessed: Option<usize>,
    pub guesses: u64,
    pub weights: Weights,
}

impl LaneSearch {
    /// Chooses a cell with the most weight for each of its candidates, and keeps the other half for later. Some cell
    /// must have several candidates.
    #[inline(always)]
    pub fn guess(&mut self, mut candidates: LaneCandidates) -> Choice {
        // Positive floats compare as their bits do, and the lowest bits are given over to the cell. So there is
        // no branch, and the loop vectorises.
        const CELL_BITS: u32 = 127;
        let mut best = 0;
        for (cell, (digits, weight)) in (0..).zip(candidates.iter().zip(&self.weights.by_cell[..96])) {
            let score = weight / (digits.count_ones() as f32 - FEW_CANDIDATES);
            best = best.max((score.to_bits() & !CELL_BITS | cell).cast_signed());
        }
        let cell = (best.cast_unsigned() & CELL_BITS) as usize;
        let choice = Choice::lowest(cell, candidates[cell].into());
        candidates[cell] &= !(choice.digit as u16);
        self.untried.push_back(UntriedHalf { candidates, cell });
        (self.guessed, self.guesses) = (Some(cell), self.guesses + 1);
        choice
    }
}
