//! Everything that takes a search, and so may need a deadline.

use std::time::Instant;

use super::error::{SolveError, TimedOut};
use super::grid::Grid;
use super::puzzle::Puzzle;
use crate::rating::{self, Rating};
use crate::solve::{self, Answer, Answers, Budget, WallClock};

/// Enough puzzles to keep the lanes full, and few enough to stay in the cache.
const BATCH: usize = 8192;

/// Solves, counts and rates puzzles on the calling thread.
///
/// A solver holds only its settings, so it is cheap to make and can be shared between threads.
#[derive(Clone, Debug, Default)]
pub struct Solver {
    deadline: Option<Instant>,
}

impl Solver {
    /// A solver with no deadline.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes every call give up soon after `deadline`.
    ///
    /// A classic puzzle takes microseconds, but a jigsaw can take seconds, and a large grid hours. Set a
    /// deadline if the puzzles come from someone else. For a limit on each call, make a solver for each.
    ///
    /// ```
    /// # use sudokud_core::{Puzzle, Solver, TimedOut};
    /// use std::time::{Duration, Instant};
    ///
    /// let empty = Puzzle::from_digits(&[0; 81])?;
    /// let solver = Solver::new().with_deadline(Instant::now() + Duration::from_millis(10));
    /// assert_eq!(solver.count(&empty, u64::MAX), Err(TimedOut));
    /// # Ok::<(), sudokud_core::PuzzleError>(())
    /// ```
    #[must_use]
    pub fn with_deadline(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline) }
    }

    /// The puzzle's only solution.
    ///
    /// If any solution will do, take one from [`SolveError::Multiple`].
    pub fn solve(&self, puzzle: &Puzzle) -> Result<Grid, SolveError> {
        let answers = self.with_budget(|budget| solve::solve_one(puzzle.borrowed(), budget));
        solution(puzzle, answers.get(0))
    }

    /// What [`solve`](Self::solve) gives for each puzzle, in the same order.
    ///
    /// Classic puzzles are searched hundreds at a time, one in each bit of the CPU's vectors. That
    /// makes this many times faster than a loop. If the deadline passes, the puzzles that were
    /// decided keep their results.
    pub fn solve_many(&self, puzzles: &[Puzzle]) -> Vec<Result<Grid, SolveError>> {
        let mut results = Vec::with_capacity(puzzles.len());
        let mut answers = Answers::default();
        for batch in puzzles.chunks(BATCH) {
            if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                results.resize(puzzles.len(), Err(SolveError::TimedOut));
                break;
            }
            let borrowed: Vec<_> = batch.iter().map(Puzzle::borrowed).collect();
            self.with_budget(|budget| solve::solve_all(&borrowed, budget, &mut answers));
            results
                .extend(batch.iter().enumerate().map(|(index, puzzle)| solution(puzzle, answers.get(index))));
        }
        results
    }

    /// The number of solutions, or `limit` if there are at least that many. Givens that clash have none.
    ///
    /// ```
    /// # use sudokud_core::{Puzzle, Solver};
    /// let empty = Puzzle::from_digits(&[0; 16])?;
    /// assert_eq!(Solver::new().count(&empty, 1000), Ok(288));
    /// assert_eq!(Solver::new().count(&empty, 10), Ok(10));
    /// # Ok::<(), sudokud_core::PuzzleError>(())
    /// ```
    pub fn count(&self, puzzle: &Puzzle, limit: u64) -> Result<u64, TimedOut> {
        self.with_budget(|budget| solve::count_solutions(puzzle.borrowed(), limit, budget)).ok_or(TimedOut)
    }

    /// How hard the puzzle is for a person. Only a puzzle with exactly one solution has a rating.
    pub fn rate(&self, puzzle: &Puzzle) -> Result<Rating, SolveError> {
        self.solve(puzzle)?;
        self.with_budget(|budget| rating::rate(puzzle.borrowed(), budget)).ok_or(SolveError::TimedOut)
    }

    fn with_budget<T>(&self, work: impl FnOnce(Budget) -> T) -> T {
        work(Budget { clock: &WallClock { deadline: self.deadline }, per_puzzle: None })
    }
}

fn solution(puzzle: &Puzzle, answer: Answer) -> Result<Grid, SolveError> {
    Err(match answer {
        Answer::Unique(solution) => return Ok(Grid::new(solution)),
        Answer::Multiple { first, second } => {
            SolveError::Multiple { first: Grid::new(first), second: Grid::new(second) }
        }
        Answer::Invalid | Answer::Unsolvable => {
            puzzle.validate().map_or_else(SolveError::Invalid, |()| SolveError::Unsolvable)
        }
        Answer::Timeout | Answer::NotSearched => SolveError::TimedOut,
    })
}
