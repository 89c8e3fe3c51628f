//! The states that each lane has yet to try, as one stack for each lane.

use super::rules::LaneState;
use super::set::MAX_LANES;

/// Room for stacks this deep is reserved at the start, since to grow would copy them.
const USUAL_DEPTH: usize = 16;

/// The depths that a stack takes up. Its bottom rises when its oldest state is taken.
#[derive(Clone, Copy, Default)]
struct StackSpan {
    bottom: u16,
    top: u16,
}

pub struct LaneStacks<const BLOCKS: usize> {
    lanes: usize,
    /// By depth, then lane.
    states: Vec<LaneState<BLOCKS>>,
    spans: [StackSpan; MAX_LANES],
}

impl<const BLOCKS: usize> LaneStacks<BLOCKS> {
    #[inline(always)]
    pub fn new(lanes: usize) -> Self {
        Self { lanes, states: Vec::with_capacity(USUAL_DEPTH * lanes), spans: [StackSpan::default(); _] }
    }

    /// Returns the new top, for the caller to fill.
    #[inline(always)]
    pub fn push(&mut self, lane: usize) -> &mut LaneState<BLOCKS> {
        let at = usize::from(self.spans[lane].top) * self.lanes + lane;
        self.spans[lane].top += 1;
        if at >= self.states.len() {
            self.grow();
        }
        &mut self.states[at]
    }

    #[cold]
    fn grow(&mut self) {
        self.states.resize(self.states.len() + self.lanes, LaneState::EMPTY);
    }

    #[inline(always)]
    pub fn pop(&mut self, lane: usize) -> Option<&LaneState<BLOCKS>> {
        let StackSpan { bottom, top } = &mut self.spans[lane];
        (top > bottom).then_some(())?;
        *top -= 1;
        Some(&self.states[usize::from(*top) * self.lanes + lane])
    }

    #[inline(always)]
    pub fn take_oldest(&mut self, lane: usize) -> Option<&LaneState<BLOCKS>> {
        let StackSpan { bottom, top } = &mut self.spans[lane];
        (top > bottom).then_some(())?;
        *bottom += 1;
        Some(&self.states[usize::from(*bottom - 1) * self.lanes + lane])
    }

    #[inline(always)]
    pub fn depth(&self, lane: usize) -> u16 {
        self.spans[lane].top
    }

    #[inline(always)]
    pub fn clear(&mut self, lane: usize) {
        self.spans[lane] = StackSpan::default();
    }
}
