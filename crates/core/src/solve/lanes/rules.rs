//! What the board and the scheduler ask of a kind of puzzle.

use fearless_simd::Simd;

use super::transpose::SIDE;
use crate::grid::Layout;
use crate::solve::answers::Skipped;

/// A state is stored and copied in blocks of this many bytes.
pub const BLOCK: usize = SIDE / 8;

/// All that one lane knows of its puzzle.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct LaneState<const BLOCKS: usize>(pub [[u8; BLOCK]; BLOCKS]);

/// The states of all lanes: one vector for each bit of a [`LaneState`].
pub type StateBits<S, const BLOCKS: usize> = [[<S as Simd>::u8s; SIDE]; BLOCKS];

/// The 81 digits of a grid, followed by padding.
pub type PaddedGrid = [u8; 96];

impl<const BLOCKS: usize> LaneState<BLOCKS> {
    pub const EMPTY: Self = Self([[0; _]; _]);

    #[inline(always)]
    pub const fn bytes_mut(&mut self) -> &mut [u8] {
        self.0.as_flattened_mut()
    }

    #[inline(always)]
    pub fn clear_bit(&mut self, bit: usize) {
        self.bytes_mut()[bit / 8] &= !(1 << (bit % 8));
    }
}

/// The lanes that need a decision after a round. No lane is in two of the sets.
pub struct LaneStatus<Set> {
    /// The state contradicts itself.
    pub dead: Set,
    /// Nothing is left to choose. The grid may still hold a clash, so the rule check decides.
    pub full: Set,
    /// The rules find nothing more. The state names a guess.
    pub stuck: Set,
}

pub trait LaneRules<S: Simd, const BLOCKS: usize> {
    fn start(simd: S, givens: &[u8; 81]) -> LaneState<BLOCKS>;

    /// Takes a candidate from a state. If that needs two states, it returns the other.
    fn rule_out(simd: S, state: &mut LaneState<BLOCKS>, candidate: Skipped) -> Option<LaneState<BLOCKS>>;

    fn set_layout(&mut self, _lane: usize, _layout: &Layout) {}

    /// Applies the rules in every lane, and chooses a guess for those that are stuck.
    fn propagate(&mut self, simd: S, bits: &mut StateBits<S, BLOCKS>) -> LaneStatus<S::u8s>;

    /// Makes the guess that a stuck state names. `wrong` becomes the state in which that guess is wrong.
    fn guess(simd: S, state: &mut LaneState<BLOCKS>, wrong: &mut LaneState<BLOCKS>);

    /// The digits of a full state.
    fn grid(simd: S, state: &LaneState<BLOCKS>) -> PaddedGrid;
}
