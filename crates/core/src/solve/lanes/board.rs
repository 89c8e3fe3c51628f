//! The states of all lanes. The board switches between two forms:
//!
//! ```text
//!    by lane, for the search                by bit, for propagation
//!
//!    +---------+---------+-- --+            +-----------------------------+
//!    | lane 0  | lane 128| ... |  transpose | bit 0 of each lane's state  |
//!    | lane 1  | lane 129| ... |  <-------> | bit 1 of each lane's state  |
//!    |  ...    |         |     |            |  ...                        |
//!    +---------+---------+-- --+            +-----------------------------+
//!    a vector holds 16 bytes of             a vector holds one bit of
//!    each of a few lanes' states            every lane's state
//! ```
//!
//! By bit, every rule is a handful of ANDs and ORs, with no shuffle, count or branch. So one
//! source serves SSE2 and NEON (128 lanes), AVX2 (256) and AVX-512 (512). But saving or restoring
//! one lane would then touch every vector. By lane, it copies a few blocks of 16 bytes.
//!
//! The board is in the form by lane except during [`LaneBoard::with_bits`].

use fearless_simd::{Simd, prelude::*};

use super::rules::{BLOCK, LaneRules, LaneState, LaneStatus, StateBits};
use super::set::LaneSet;
use super::transpose::{SIDE, transpose};

#[repr(align(64))]
pub struct LaneBoard<S: Simd, const BLOCKS: usize> {
    bits: StateBits<S, BLOCKS>,
    simd: S,
}

impl<S: Simd, const BLOCKS: usize> LaneBoard<S, BLOCKS> {
    pub const LANES: usize = 8 * S::u8s::LEN;

    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { bits: [[S::u8s::splat(simd, 0); _]; _], simd }
    }

    #[inline(always)]
    fn block(&mut self, lane: usize, block: usize) -> &mut [u8; BLOCK] {
        let blocks = self.bits[block][lane % SIDE].as_mut_slice().as_chunks_mut().0;
        &mut blocks[lane % Self::LANES / SIDE]
    }

    #[inline(always)]
    pub fn read(&mut self, lane: usize) -> LaneState<BLOCKS> {
        let mut state = LaneState::EMPTY;
        for block in 0..BLOCKS {
            state.0[block] = *self.block(lane, block);
        }
        state
    }

    #[inline(always)]
    pub fn write(&mut self, lane: usize, state: &LaneState<BLOCKS>) {
        for block in 0..BLOCKS {
            *self.block(lane, block) = state.0[block];
        }
    }

    /// Lends out the board in its form by bit.
    #[inline(always)]
    pub fn with_bits<T>(&mut self, work: impl FnOnce(&mut StateBits<S, BLOCKS>) -> T) -> T {
        self.transpose();
        let result = work(&mut self.bits);
        self.transpose();
        result
    }

    /// Propagates in every lane.
    #[inline(always)]
    pub fn propagate(&mut self, rules: &mut impl LaneRules<S, BLOCKS>) -> LaneStatus<LaneSet> {
        let simd = self.simd;
        let LaneStatus { dead, full, stuck } = self.with_bits(
            #[inline(always)]
            |bits| rules.propagate(simd, bits),
        );
        LaneStatus {
            dead: LaneSet::from_bytes(dead.as_slice()),
            full: LaneSet::from_bytes(full.as_slice()),
            stuck: LaneSet::from_bytes(stuck.as_slice()),
        }
    }

    #[inline(always)]
    fn transpose(&mut self) {
        for block in &mut self.bits {
            transpose::<S>(block);
        }
    }
}
