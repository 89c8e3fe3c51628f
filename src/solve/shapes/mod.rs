//! Jigsaws and sizes other than 9: one depth-first search, over either of two
//! forms of a position.
//!
//! Both apply singles, and one rule that covers every kind of intersection: a
//! digit goes somewhere in each unit, so it cannot go in a cell that sees all
//! its places there.

mod cells;
mod large;
mod small;

use fearless_simd::{Level, Simd, dispatch};

use super::budget::Timer;
use super::{Answers, Budget, Ending, Offer};
use crate::grid::Puzzle;

/// Past this many guesses, clause learning does better.
const MAX_GUESSES: u32 = 2_000;
const GUESSES_PER_TICK: u32 = 64;

/// A layout in the form that suits its positions.
trait Rules {
    type Position;

    /// Takes on the puzzle's layout, and returns its first position.
    fn start(&mut self, puzzle: Puzzle) -> Self::Position;
    /// Narrows the position until nothing changes. False at a contradiction.
    fn propagate(&mut self, position: &mut Self::Position) -> bool;
    /// Keeps the half where some cell has a digit, and returns the half where
    /// it does not. `None` if the grid is full.
    fn split(&mut self, position: &mut Self::Position) -> Option<Self::Position>;
    fn write_grid(&mut self, position: &Self::Position, grid: &mut [u8]);
}

/// Searches the puzzles that are not classic, and leaves the rest alone.
pub(super) fn solve_others(level: Level, puzzles: &[Puzzle], budget: Budget, answers: &mut Answers) {
    if puzzles.iter().any(|puzzle| !puzzle.layout.is_classic()) {
        dispatch!(level, simd => run(simd, puzzles, budget, answers));
    }
}

#[inline(always)]
fn run<S: Simd>(simd: S, puzzles: &[Puzzle], budget: Budget, answers: &mut Answers) {
    let mut small = Search::new(small::Geometry::new(simd));
    let mut medium = Search::new(large::Geometry::<4, 16>::default());
    let mut large = Search::new(large::Geometry::<10, 25>::default());
    for (index, &puzzle) in puzzles.iter().enumerate() {
        if puzzle.layout.is_classic() {
            continue;
        }
        let Some(timer) = budget.start() else { return };
        let ending = match puzzle.size() {
            ..=9 => small.run(index, puzzle, timer, answers),
            10..=16 => medium.run(index, puzzle, timer, answers),
            _ => large.run(index, puzzle, timer, answers),
        };
        answers.end(index, ending);
    }
}

struct Search<R: Rules> {
    rules: R,
    untried: Vec<R::Position>,
    grid: Vec<u8>,
}

impl<R: Rules> Search<R> {
    fn new(rules: R) -> Self {
        Self { rules, untried: Vec::new(), grid: Vec::new() }
    }

    #[inline(always)]
    fn run(&mut self, index: usize, puzzle: Puzzle, timer: Timer, answers: &mut Answers) -> Ending {
        self.untried.clear();
        self.grid.resize(puzzle.givens.len(), 0);
        let mut position = self.rules.start(puzzle);
        let mut guesses = 0;
        loop {
            if self.rules.propagate(&mut position) {
                if let Some(other_half) = self.rules.split(&mut position) {
                    self.untried.push(other_half);
                    guesses += 1;
                    if guesses > MAX_GUESSES {
                        return Ending::Stubborn;
                    }
                    if guesses % GUESSES_PER_TICK == 0 && timer.expired() {
                        return Ending::OutOfTime;
                    }
                    continue;
                }
                self.rules.write_grid(&position, &mut self.grid);
                if answers.offer(index, puzzle, &self.grid) == Offer::Second {
                    return Ending::Decided;
                }
            }
            match self.untried.pop() {
                Some(next) => position = next,
                None => return Ending::Decided,
            }
        }
    }
}
