//! The states that each lane has yet to try, as one stack for each lane.
//!
//! The stacks are linked lists in one shared store. The slot that was freed last is reused first,
//! because it is still in the cache.

use super::rules::LaneState;
use super::set::MAX_LANES;

/// Room for this many is reserved at the start, since to grow would copy them.
const USUAL_STATES: usize = 8 * MAX_LANES;
/// Ends a list.
const BOTTOM: u32 = u32::MAX;

pub struct LaneStacks<const BLOCKS: usize> {
    states: Vec<LaneState<BLOCKS>>,
    /// For each slot, the next in its stack or in the list of free ones.
    below: Vec<u32>,
    tops: [u32; MAX_LANES],
    free: u32,
}

impl<const BLOCKS: usize> LaneStacks<BLOCKS> {
    pub fn new() -> Self {
        Self {
            states: Vec::with_capacity(USUAL_STATES),
            below: Vec::with_capacity(USUAL_STATES),
            tops: [BOTTOM; _],
            free: BOTTOM,
        }
    }

    /// Returns the new top, for the caller to fill.
    #[inline(always)]
    pub fn push(&mut self, lane: usize) -> &mut LaneState<BLOCKS> {
        if self.free == BOTTOM {
            self.grow();
        }
        let slot = self.free as usize;
        self.free = std::mem::replace(&mut self.below[slot], self.tops[lane]);
        self.tops[lane] = slot as u32;
        &mut self.states[slot]
    }

    #[cold]
    fn grow(&mut self) {
        self.free = self.states.len() as u32;
        self.states.push(LaneState::EMPTY);
        self.below.push(BOTTOM);
    }

    #[inline(always)]
    pub fn pop(&mut self, lane: usize) -> Option<&LaneState<BLOCKS>> {
        let slot = self.tops[lane];
        self.tops[lane] = std::mem::replace(self.below.get_mut(slot as usize)?, self.free);
        self.free = slot;
        Some(&self.states[slot as usize])
    }

    /// Takes out the state at the bottom.
    #[inline(always)]
    pub fn take_oldest(&mut self, lane: usize) -> Option<&LaneState<BLOCKS>> {
        let (mut above, mut slot) = (None, self.tops[lane] as usize);
        while *self.below.get(slot)? != BOTTOM {
            (above, slot) = (Some(slot), self.below[slot] as usize);
        }
        *above.map_or(&mut self.tops[lane], |above| &mut self.below[above]) = BOTTOM;
        self.below[slot] = std::mem::replace(&mut self.free, slot as u32);
        Some(&self.states[slot])
    }

    #[inline(always)]
    pub fn clear(&mut self, lane: usize) {
        while self.pop(lane).is_some() {}
    }
}
