//! Joins the parts of the classic grid's rules.

use fearless_simd::{Simd, prelude::*};

use super::cells;
use super::guess::{self, BandChooser};
use super::propagate::{self, UnsettledCells};
use super::state::{self, BLOCKS, BoxState, TriadBits};
use crate::solve::answers::Skipped;
use crate::solve::lanes::rules::{LaneRules, LaneStatus, PaddedGrid, StateBits};

pub struct BoxRules<S: Simd> {
    unsettled: UnsettledCells<S>,
    bands: BandChooser<S>,
}

impl<S: Simd> BoxRules<S> {
    pub fn new(simd: S) -> Self {
        Self { unsettled: [[S::u8s::splat(simd, 0); _]; _], bands: BandChooser::new(simd) }
    }
}

impl<S: Simd> LaneRules<S, BLOCKS> for BoxRules<S> {
    #[inline(always)]
    fn start(simd: S, givens: &[u8; 81]) -> BoxState {
        cells::to_state(simd, givens)
    }

    #[inline(always)]
    fn rule_out(simd: S, state: &mut BoxState, Skipped { cell, digit }: Skipped) -> Option<BoxState> {
        // The digit is in another row of the box, or else in this row and another column.
        let (digit, [row, column]) = (usize::from(digit) - 1, state::triads_of(cell));
        let mut in_row = *state;
        state::split(simd, &mut in_row, state, row, digit);
        in_row.clear_bit(state::bit_of(column, digit));
        Some(in_row)
    }

    #[inline(always)]
    fn propagate(&mut self, simd: S, bits: &mut StateBits<S, BLOCKS>) -> LaneStatus<S::u8s> {
        let bits = &mut TriadBits::new(bits);
        let found = propagate::sweep(simd, bits, &mut self.unsettled);
        let bands = self.bands.choose(simd, bits);
        let mut dead = found.dead | bands.is_short;
        let mut stuck = bands.is_open & !found.progressed & !dead;
        if stuck.simd_ne(0).any_true() {
            // With no digit to choose a line for, a triad that has four digits cannot lose one.
            dead |= stuck & !guess::choose_triad(simd, bits, &bands.is_chosen);
            stuck &= !dead;
        }
        LaneStatus { dead, full: !bands.is_open & !dead, stuck }
    }

    #[inline(always)]
    fn guess(simd: S, state: &mut BoxState, wrong: &mut BoxState) {
        let (triad, digit) = (state.bytes_mut()[state::CHOSEN_TRIAD], state.bytes_mut()[state::CHOSEN_DIGIT]);
        state::split(simd, state, wrong, triad.into(), digit.into());
    }

    #[inline(always)]
    fn grid(simd: S, state: &BoxState) -> PaddedGrid {
        cells::to_grid(simd, state)
    }
}
