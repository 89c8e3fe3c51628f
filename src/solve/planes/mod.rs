//! Jigsaws and sizes other than 9: a depth-first search over one set of cells
//! for each digit, with singles and unit intersections.

mod cells;
mod position;

use fearless_simd::{Level, Simd, dispatch};

use self::position::{Geometry, Position};
use super::budget::Timer;
use super::{Answers, Budget, Ending, Offer};
use crate::grid::Puzzle;

/// Past this many guesses, clause learning does better.
const MAX_GUESSES: u32 = 2_000;
const GUESSES_PER_TICK: u32 = 64;

/// Searches the puzzles that are not classic, and leaves the rest alone.
pub(super) fn solve_others(puzzles: &[Puzzle], budget: Budget, answers: &mut Answers) {
    // The dispatch is for the CPU's bit-count instructions as much as for vectors.
    dispatch!(Level::new(), simd => run(simd, puzzles, budget, answers));
}

#[inline(always)]
fn run<S: Simd>(_: S, puzzles: &[Puzzle], budget: Budget, answers: &mut Answers) {
    let mut small = Search::<2, 11>::default();
    let mut medium = Search::<4, 16>::default();
    let mut large = Search::<10, 25>::default();
    for (index, &puzzle) in puzzles.iter().enumerate() {
        if puzzle.layout.is_classic() {
            continue;
        }
        let Some(timer) = budget.start() else { return };
        let ending = match puzzle.size() {
            ..=11 => small.run(index, puzzle, timer, answers),
            12..=16 => medium.run(index, puzzle, timer, answers),
            _ => large.run(index, puzzle, timer, answers),
        };
        answers.end(index, ending);
    }
}

/// A search of grids with up to `64 * W` cells and `N` digits.
#[derive(Default)]
struct Search<const W: usize, const N: usize> {
    geometry: Geometry<W>,
    untried: Vec<Position<W, N>>,
    grid: Vec<u8>,
}

impl<const W: usize, const N: usize> Search<W, N> {
    #[inline(always)]
    fn run(&mut self, index: usize, puzzle: Puzzle, timer: Timer, answers: &mut Answers) -> Ending {
        self.geometry.set(puzzle.layout);
        self.untried.clear();
        let mut position = Position::new(&self.geometry, puzzle.givens);
        let mut guesses = 0;
        loop {
            if position.propagate(&mut self.geometry) {
                if let Some(other_half) = position.split(&mut self.geometry) {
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
                position.write_grid(&mut self.geometry, &mut self.grid);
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
