//! The depth-first search, and the choice of a geometry by the puzzle's size.

use fearless_simd::{Level, Simd};

use super::geometry::Geometry;
use super::large::LargeGeometry;
use super::small::SmallGeometry;
use crate::grid::PuzzleRef;
use crate::solve::answers::{Acceptance, Answers, SearchEnd};
use crate::solve::budget::{Budget, Timer};
use crate::solve::kernels::with_kernel;

/// Past this many guesses, clause learning does better.
const MAX_GUESSES: u32 = 2_000;
const GUESSES_PER_TICK: u32 = 64;

/// Searches some of the puzzles, which have no extra rules.
pub fn solve_plain(
    level: Level,
    puzzles: &[PuzzleRef],
    indexes: &[usize],
    budget: Budget,
    answers: &mut Answers,
) {
    if !indexes.is_empty() {
        with_kernel!(level, simd => run(simd, puzzles, indexes, budget, answers));
    }
}

#[inline(always)]
fn run<S: Simd>(simd: S, puzzles: &[PuzzleRef], indexes: &[usize], budget: Budget, answers: &mut Answers) {
    let mut small = DepthFirst::new(SmallGeometry::new(simd));
    let mut medium = DepthFirst::new(LargeGeometry::<4, 16>::default());
    let mut large = DepthFirst::new(LargeGeometry::<10, 25>::default());
    for &index in indexes {
        let puzzle = puzzles[index];
        let Some(timer) = budget.start() else { return };
        let end = match puzzle.size() {
            ..=9 => small.run(index, puzzle, timer, answers),
            10..=16 => medium.run(index, puzzle, timer, answers),
            _ => large.run(index, puzzle, timer, answers),
        };
        answers.end(index, end);
    }
}

struct DepthFirst<G: Geometry> {
    geometry: G,
    untried: Vec<G::Position>,
    grid: Vec<u8>,
}

impl<G: Geometry> DepthFirst<G> {
    fn new(geometry: G) -> Self {
        Self { geometry, untried: Vec::new(), grid: Vec::new() }
    }

    #[inline(always)]
    fn run(&mut self, index: usize, puzzle: PuzzleRef, timer: Timer, answers: &mut Answers) -> SearchEnd {
        self.untried.clear();
        self.grid.resize(puzzle.givens.len(), 0);
        let mut position = self.geometry.start(puzzle);
        let mut guesses = 0;
        loop {
            if self.geometry.propagate(&mut position) {
                if let Some(other_half) = self.geometry.split(&mut position) {
                    self.untried.push(other_half);
                    guesses += 1;
                    if guesses > MAX_GUESSES {
                        return SearchEnd::TooManyGuesses;
                    }
                    if guesses % GUESSES_PER_TICK == 0 && timer.expired() {
                        return SearchEnd::OutOfTime;
                    }
                    continue;
                }
                self.geometry.write_grid(&position, &mut self.grid);
                if answers.offer(index, puzzle, &self.grid) == Acceptance::Second {
                    return SearchEnd::Decided;
                }
            }
            match self.untried.pop() {
                Some(next) => position = next,
                None => return SearchEnd::Decided,
            }
        }
    }
}
