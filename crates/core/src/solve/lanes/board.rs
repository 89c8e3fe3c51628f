//! The candidates of all lanes. The board switches between two forms:
//!
//! ```text
//!    by lane, for the search                by candidate, for propagation
//!
//!    +---------+---------+-- --+            +-----------------------------+
//!    | lane 0  | lane 128| ... |  transpose | r1c1 may be 1, in each lane |
//!    | lane 1  | lane 129| ... |  <-------> | r1c1 may be 2, in each lane |
//!    |  ...    |         |     |            |  ...                        |
//!    +---------+---------+-- --+            +-----------------------------+
//!    a vector holds 16 bytes of             a vector holds one bit of
//!    each of a few lanes' states            every lane's state
//! ```
//!
//! By candidate, every rule is a handful of ANDs and ORs, with no shuffle, count or branch. So one
//! source serves SSE2 and NEON (128 lanes), AVX2 (256) and AVX-512 (512). But saving or restoring
//! one lane would then touch all 768 vectors. By lane, it copies six blocks of 16 bytes.
//!
//! The board is in the form by lane except during [`LaneBoard::propagate`].

use fearless_simd::{Simd, prelude::*};

use super::guess;
use super::propagate::Propagator;
use super::regions::RegionPropagator;
use super::set::LaneSet;
use super::state::{self, CandidateBits, LaneState, StateBytes};
use super::transpose::{SIDE, transpose};
use crate::grid::Layout;

const BLOCK: usize = SIDE / 8;
const BLOCKS: usize = state::BYTES / BLOCK;

/// The lanes that need a decision after a round.
pub struct LaneStatus {
    /// The candidates contradict each other.
    pub dead: LaneSet,
    /// Every cell has one candidate.
    pub full: LaneSet,
    /// The rules find nothing more. The state names a cell to guess at.
    pub stuck: LaneSet,
}

#[repr(align(64))]
pub struct LaneBoard<S: Simd> {
    bits: CandidateBits<S>,
    boxes: Propagator<S>,
    /// If there is one, it is used in place of `boxes`.
    regions: Option<RegionPropagator<S>>,
    simd: S,
}

impl<S: Simd> LaneBoard<S> {
    pub const LANES: usize = 8 * S::u8s::LEN;

    #[inline(always)]
    pub fn new(simd: S, regions: Option<RegionPropagator<S>>) -> Self {
        let zero = S::u8s::splat(simd, 0);
        Self { bits: [zero; _], boxes: Propagator::new(simd), regions, simd }
    }

    #[inline(always)]
    pub fn set_layout(&mut self, lane: usize, layout: &Layout) {
        if let Some(regions) = &mut self.regions {
            regions.set_map(lane, layout.regions());
        }
    }

    #[inline(always)]
    fn block(&mut self, lane: usize, block: usize) -> &mut [u8; BLOCK] {
        let blocks = self.bits[block * SIDE + lane % SIDE].as_mut_slice().as_chunks_mut().0;
        &mut blocks[lane % Self::LANES / SIDE]
    }

    #[inline(always)]
    pub fn read(&mut self, lane: usize, state: &mut LaneState) {
        for block in 0..BLOCKS {
            state.0.as_chunks_mut().0[block] = *self.block(lane, block);
        }
    }

    #[inline(always)]
    pub fn write(&mut self, lane: usize, state: &LaneState) {
        for block in 0..BLOCKS {
            *self.block(lane, block) = state.0.as_chunks().0[block];
        }
    }

    /// A lane's state, to change in place.
    #[inline(always)]
    pub fn lane(&mut self, lane: usize) -> impl StateBytes {
        LaneOnBoard { board: self, lane }
    }

    /// Propagates in every lane.
    #[inline(always)]
    pub fn propagate(&mut self) -> LaneStatus {
        self.transpose();
        let found = match &mut self.regions {
            None => self.boxes.run(&mut self.bits),
            Some(regions) => self.simd.vectorize(
                #[inline(always)]
                || regions.run(&mut self.bits),
            ),
        };
        let stuck = found.open & !found.progressed & !found.dead;
        if stuck.simd_ne(0).any_true() {
            guess::choose::<S>(self.simd, &mut self.bits);
        }
        self.transpose();
        LaneStatus {
            dead: LaneSet::from_bytes(found.dead.as_slice()),
            full: LaneSet::from_bytes((!found.open & !found.dead).as_slice()),
            stuck: LaneSet::from_bytes(stuck.as_slice()),
        }
    }

    #[inline(always)]
    fn transpose(&mut self) {
        for block in self.bits.as_chunks_mut().0 {
            transpose::<S>(block);
        }
    }
}

struct LaneOnBoard<'a, S: Simd> {
    board: &'a mut LaneBoard<S>,
    lane: usize,
}

impl<S: Simd> StateBytes for LaneOnBoard<'_, S> {
    #[inline(always)]
    fn byte(&mut self, at: usize) -> &mut u8 {
        &mut self.board.block(self.lane, at / BLOCK)[at % BLOCK]
    }
}
