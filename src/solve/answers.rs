//! Where searches leave what they find. No solution gets in unchecked.

use super::{Ending, Offer};
use crate::grid::{self, Puzzle};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer<'a> {
    Unique(&'a [u8]),
    Multiple {
        first: &'a [u8],
        second: &'a [u8],
    },
    Unsolvable,
    /// Givens clash.
    Invalid,
    Timeout,
}

impl<'a> Answer<'a> {
    pub fn solution(self) -> Option<&'a [u8]> {
        match self {
            Self::Unique(first) | Self::Multiple { first, .. } => Some(first),
            _ => None,
        }
    }
}

/// The answers for a batch of puzzles, in one reusable buffer.
#[derive(Debug, Default)]
pub struct Answers {
    slots: Vec<Slot>,
    /// Room for each puzzle's first solution, in the order in which they are read back.
    /// Second ones follow as they are found.
    solutions: Vec<u8>,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    starts: [u32; 2],
    cells: u16,
    found: u8,
    invalid: bool,
    ending: Ending,
}

impl Answers {
    #[inline(always)]
    pub fn get(&self, index: usize) -> Answer<'_> {
        let slot = &self.slots[index];
        let solution = |which: usize| &self.solutions[slot.starts[which] as usize..][..slot.cells.into()];
        match (slot.ending, slot.found) {
            _ if slot.invalid => Answer::Invalid,
            (Ending::Decided, 0) => Answer::Unsolvable,
            (Ending::Decided, 1) => Answer::Unique(solution(0)),
            (Ending::Decided, _) => Answer::Multiple { first: solution(0), second: solution(1) },
            _ => Answer::Timeout,
        }
    }

    /// Every puzzle starts undecided, so one that no search reaches is a timeout.
    pub(super) fn reset(&mut self, puzzles: &[Puzzle]) {
        let mut len = 0;
        self.slots.clear();
        self.slots.extend(puzzles.iter().map(|puzzle| {
            let (start, cells) = (len as u32, puzzle.givens.len() as u16);
            len += usize::from(cells);
            Slot { starts: [start, 0], cells, found: 0, invalid: false, ending: Ending::OutOfTime }
        }));
        self.solutions.resize(len, 0);
    }

    /// Keeps `grid` if it passes the rule check and is new.
    #[inline(always)]
    pub(super) fn offer(&mut self, index: usize, puzzle: Puzzle, grid: &[u8]) -> Offer {
        let slot = &mut self.slots[index];
        let repeat = slot.found > 0 && self.solutions[slot.starts[0] as usize..].starts_with(grid);
        if repeat || !grid::is_solution(puzzle, grid) {
            return Offer::Refused;
        }
        slot.found += 1;
        if slot.found == 1 {
            self.solutions[slot.starts[0] as usize..][..grid.len()].copy_from_slice(grid);
            return Offer::First;
        }
        slot.starts[1] = self.solutions.len() as u32;
        self.solutions.extend_from_slice(grid);
        Offer::Second
    }

    #[inline]
    pub(super) fn end(&mut self, index: usize, ending: Ending) {
        self.slots[index].ending = ending;
    }

    pub(super) fn forget(&mut self, index: usize) {
        self.slots[index].found = 0;
    }

    #[inline]
    pub(super) fn found(&self, index: usize) -> u8 {
        self.slots[index].found
    }

    pub(super) fn mark_invalid(&mut self, index: usize) {
        self.slots[index].invalid = true;
    }

    pub(super) fn is_stubborn(&self, index: usize) -> bool {
        self.slots[index].ending == Ending::Stubborn && !self.slots[index].invalid
    }
}
