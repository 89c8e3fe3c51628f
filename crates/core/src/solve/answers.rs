//! Where the searches store what they find.
//!
//! A search can only offer a full grid. It is kept if it passes the rule check and differs from the
//! solution found before, so a fault in a search cannot produce a false solution.

use fearless_simd::{Level, Simd, dispatch};

use crate::grid::{self, PuzzleRef};

/// Why a search of a puzzle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SearchEnd {
    /// It looked everywhere, or found two solutions.
    Decided,
    /// It reached its limit of guesses, and a stronger search should start over.
    TooManyGuesses,
    OutOfTime,
    /// No search was asked for.
    NotSearched,
}

/// What became of a full grid that a search offered as a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Acceptance {
    /// It breaks a rule or a given.
    Rejected,
    First,
    /// It is the first solution again.
    Repeated,
    Second,
}

#[derive(Clone, Copy)]
pub(super) struct Skipped {
    pub cell: usize,
    pub digit: u8,
}

/// What is known of one puzzle's solutions. It borrows their digits, which are in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer<'a> {
    /// The only solution.
    Unique(&'a [u8]),
    /// There is more than one solution.
    Multiple {
        /// One of them.
        first: &'a [u8],
        /// Another.
        second: &'a [u8],
    },
    /// The givens break no rule, but there is no solution.
    Unsolvable,
    /// Givens clash, or break an extra rule.
    Invalid,
    /// The time ran out first.
    Timeout,
    /// The givens break no rule, and nothing more was asked. A [`Solver`](crate::Solver) never says this.
    NotSearched,
}

impl<'a> Answer<'a> {
    /// A solution, if one is known.
    #[inline]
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
    /// Room for each puzzle's first solution, in the order of the puzzles, which is how reports
    /// read them. Second solutions are appended as they are found.
    solutions: Vec<u8>,
    /// Empty, or one for each puzzle. See [`Answers::start_from`].
    other_at: Vec<u16>,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    /// Where the first and the second solution are in `solutions`.
    starts: [u32; 2],
    cells: u16,
    found: u8,
    invalid: bool,
    end: SearchEnd,
}

impl Answers {
    #[inline(always)]
    pub fn get(&self, index: usize) -> Answer<'_> {
        let slot = &self.slots[index];
        let solution = |which: usize| &self.solutions[slot.starts[which] as usize..][..slot.cells.into()];
        match (slot.end, slot.found) {
            _ if slot.invalid => Answer::Invalid,
            (SearchEnd::Decided, 0) => Answer::Unsolvable,
            (SearchEnd::Decided, 1) => Answer::Unique(solution(0)),
            (SearchEnd::Decided, _) => Answer::Multiple { first: solution(0), second: solution(1) },
            (SearchEnd::NotSearched, _) => Answer::NotSearched,
            (SearchEnd::OutOfTime | SearchEnd::TooManyGuesses, _) => Answer::Timeout,
        }
    }

    /// Whether [`Self::get`] would give [`Answer::Unique`].
    #[inline(always)]
    pub fn is_unique(&self, index: usize) -> bool {
        matches!(self.slots[index], Slot { end: SearchEnd::Decided, found: 1, invalid: false, .. })
    }

    /// Starts a new batch. A puzzle that no search reaches is left with `end`.
    pub(super) fn reset(&mut self, puzzles: &[PuzzleRef], end: SearchEnd) {
        let mut len = 0;
        self.slots.clear();
        self.other_at.clear();
        self.slots.extend(puzzles.iter().map(|puzzle| {
            let (start, cells) = (len as u32, puzzle.givens.len() as u16);
            len += usize::from(cells);
            Slot { starts: [start, 0], cells, found: 0, invalid: false, end }
        }));
        self.solutions.resize(len, 0);
    }

    /// Takes a solution of the next puzzle as found. Any other one has another digit in `cell`.
    pub(super) fn start_from(&mut self, solution: &[u8], cell: usize) {
        let slot = &mut self.slots[self.other_at.len()];
        self.solutions[slot.starts[0] as usize..][..solution.len()].copy_from_slice(solution);
        slot.found = 1;
        self.other_at.push(cell as u16);
    }

    /// A candidate that no solution has but the one that is known.
    #[inline]
    pub(super) fn candidate_to_skip(&self, index: usize) -> Option<Skipped> {
        let (cell, slot) = (usize::from(*self.other_at.get(index)?), &self.slots[index]);
        Some(Skipped { cell, digit: self.solutions[slot.starts[0] as usize + cell] })
    }

    /// Keeps `grid` if it passes the rule check and is new.
    pub(super) fn offer(&mut self, index: usize, puzzle: PuzzleRef, grid: &[u8]) -> Acceptance {
        dispatch!(Level::new(), simd => self.offer_with(simd, index, puzzle, grid))
    }

    /// [`Self::offer`] for a search that has chosen its vector instructions.
    #[inline(always)]
    pub(super) fn offer_with<S: Simd>(
        &mut self,
        simd: S,
        index: usize,
        puzzle: PuzzleRef,
        grid: &[u8],
    ) -> Acceptance {
        let slot = &mut self.slots[index];
        if slot.found > 0 && self.solutions[slot.starts[0] as usize..].starts_with(grid) {
            return Acceptance::Repeated;
        } else if !grid::is_solution_with(simd, puzzle, grid) {
            return Acceptance::Rejected;
        }
        slot.found += 1;
        if slot.found == 1 {
            self.solutions[slot.starts[0] as usize..][..grid.len()].copy_from_slice(grid);
            return Acceptance::First;
        }
        slot.starts[1] = self.solutions.len() as u32;
        self.solutions.extend_from_slice(grid);
        Acceptance::Second
    }

    #[inline]
    pub(super) fn end(&mut self, index: usize, end: SearchEnd) {
        self.slots[index].end = end;
    }

    /// Drops the solutions that searches have found so far, for a search that starts over.
    pub(super) fn forget(&mut self, index: usize) {
        let known = u8::from(index < self.other_at.len());
        (self.slots[index].found, self.slots[index].end) = (known, SearchEnd::OutOfTime);
    }

    /// Forgets the search of a puzzle if another kind of search might show other solutions, and says whether it did.
    pub(super) fn forget_unless_settled(&mut self, index: usize) -> bool {
        let shows_two = self.found(index) == 2 && index >= self.other_at.len();
        let is_open = shows_two || self.needs_clause_learning(index);
        if is_open {
            self.forget(index);
        }
        is_open
    }

    /// Forgets the search of a puzzle if it reached its limit of guesses, and says whether it did.
    #[inline]
    pub(super) fn forget_if_given_up(&mut self, index: usize) -> bool {
        let has_given_up = self.needs_clause_learning(index);
        if has_given_up {
            self.forget(index);
        }
        has_given_up
    }

    #[inline]
    pub(super) fn found(&self, index: usize) -> u8 {
        self.slots[index].found
    }

    pub(super) fn mark_invalid(&mut self, index: usize) {
        self.slots[index].invalid = true;
    }

    pub(super) fn needs_clause_learning(&self, index: usize) -> bool {
        self.slots[index].end == SearchEnd::TooManyGuesses && !self.slots[index].invalid
    }
}
