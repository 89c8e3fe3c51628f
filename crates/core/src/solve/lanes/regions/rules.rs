//! Joins the parts of the rules for any regions.

use fearless_simd::{Simd, prelude::*};

use super::guess::CellChooser;
use super::propagate::RegionPropagator;
use super::state::{self, BLOCKS, CandidateBits, RegionState};
use crate::grid::Layout;
use crate::solve::answers::Skipped;
use crate::solve::lanes::rules::{LaneRules, LaneStatus, PaddedGrid, StateBits};

pub struct RegionRules<S: Simd> {
    propagator: RegionPropagator<S>,
    cells: Box<CellChooser<S>>,
}

impl<S: Simd> RegionRules<S> {
    /// `houses` are the extra ones, which all lanes have.
    pub fn new(simd: S, houses: &[Vec<usize>]) -> Self {
        Self { propagator: RegionPropagator::new(simd, houses), cells: Box::new(CellChooser::new(simd)) }
    }
}

impl<S: Simd> LaneRules<S, BLOCKS> for RegionRules<S> {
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
        self.propagator.maps.set(lane, layout);
    }

    #[inline(always)]
    fn propagate(&mut self, simd: S, bits: &mut StateBits<S, BLOCKS>) -> LaneStatus<S::u8s> {
        let bits: &mut CandidateBits<S> = bits.as_flattened_mut().try_into().expect("the lengths are equal");
        let found = self.propagator.run(bits);
        let stuck = found.open & !found.progressed & !found.dead;
        if stuck.simd_ne(0).any_true() {
            self.cells.choose(simd, bits);
        }
        LaneStatus { dead: found.dead, full: !found.open & !found.dead, stuck }
    }

    #[inline(always)]
    fn guess(simd: S, state: &mut RegionState, wrong: &mut RegionState) {
        state::split(simd, state, wrong);
    }

    #[inline(always)]
    fn grid(simd: S, state: &RegionState) -> PaddedGrid {
        state::to_grid(simd, state)
    }
}
