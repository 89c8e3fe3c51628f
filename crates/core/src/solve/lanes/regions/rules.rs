//! Joins the parts of the rules for any regions.

use fearless_simd::{Simd, prelude::*};

use super::guess;
use super::propagate::RegionPropagator;
use super::state::{self, BLOCKS, CandidateBits, RegionState};
use crate::grid::Layout;
use crate::solve::answers::Skipped;
use crate::solve::lanes::rules::{LaneRules, LaneStatus, PaddedGrid, StateBits};

impl<S: Simd> LaneRules<S, BLOCKS> for RegionPropagator<S> {
    #[inline(always)]
    fn start(simd: S, givens: &[u8; 81]) -> RegionState {
        state::of_givens(simd, givens)
    }

    #[inline(always)]
    fn rule_out(_: S, state: &mut RegionState, Skipped { cell, digit }: Skipped) -> Option<RegionState> {
        state.clear_bit(state::bit_of(cell, usize::from(digit) - 1));
        None
    }

    #[inline(always)]
    fn set_layout(&mut self, lane: usize, layout: &Layout) {
        self.maps.set(lane, layout);
    }

    #[inline(always)]
    fn propagate(&mut self, simd: S, bits: &mut StateBits<S, BLOCKS>) -> LaneStatus<S::u8s> {
        let bits: &mut CandidateBits<S> = bits.as_flattened_mut().try_into().expect("the lengths are equal");
        let found = self.run(bits);
        let stuck = found.open & !found.progressed & !found.dead;
        if stuck.simd_ne(0).any_true() {
            guess::choose(simd, bits);
        }
        LaneStatus { dead: found.dead, full: !found.open & !found.dead, stuck }
    }

    /// The cell gets its lowest candidate. It has two or more, so that is never 9.
    #[inline(always)]
    fn guess(_: S, state: &mut RegionState, wrong: &mut RegionState) {
        *wrong = *state;
        let cell = usize::from(state.bytes_mut()[state::CHOICE]).min(80);
        let digits = &mut state.bytes_mut()[cell];
        *digits &= digits.wrapping_neg();
        wrong.bytes_mut()[cell] &= !*digits;
        state.clear_bit(state::bit_of(cell, 8));
    }

    #[inline(always)]
    fn grid(simd: S, state: &RegionState) -> PaddedGrid {
        state::to_grid(simd, state)
    }
}
