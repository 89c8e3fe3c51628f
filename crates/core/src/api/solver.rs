//! Everything that takes a search, and so may need a deadline.

use std::time::{Duration, Instant};

use super::candidates::{Candidates, SpareClues};
use super::grid::Grid;
use super::parse::check_digits;
use super::puzzle::Puzzle;
use super::puzzle_error::PuzzleError;
use super::solve_error::{SolveError, TimedOut};
use crate::grid::{Alphabet, PuzzleRef};
use crate::mend::{self, Repairs};
use crate::minimal;
use crate::rating::{self, Explanation, Rating};
use crate::solve::{self, Answer, Answers, Budget, Clock, Timer, WallClock};

/// Enough puzzles to keep the lanes full, and few enough to stay in the cache.
const BATCH: usize = 8192;

/// Solves, counts, rates, explains and mends puzzles on the calling thread.
///
/// A solver holds only its settings, so it is cheap to make and can be shared between threads.
#[derive(Clone, Debug)]
pub struct Solver<C = WallClock> {
    clock: C,
    per_puzzle: Option<Duration>,
}

impl Default for Solver {
    fn default() -> Self {
        Self::with_clock(WallClock::default())
    }
}

#[doc(hidden)]
impl<'a> From<Budget<'a>> for Solver<&'a dyn Clock> {
    fn from(Budget { clock, per_puzzle }: Budget<'a>) -> Self {
        Self { clock, per_puzzle }
    }
}

impl Solver {
    /// A solver with no deadline.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes every call give up soon after `deadline`.
    ///
    /// A classic puzzle takes microseconds, but a jigsaw can take seconds, and a large grid hours. Set a
    /// limit if the puzzles come from someone else.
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
        Self { clock: WallClock { deadline: Some(deadline) }, ..self }
    }
}

impl<C: Clock> Solver<C> {
    /// A solver that stops when a [`Clock`] of your own says so.
    pub fn with_clock(clock: C) -> Self {
        Self { clock, per_puzzle: None }
    }

    /// Gives up a puzzle soon after it has taken `limit`. In bulk, the other puzzles go on.
    #[must_use]
    pub fn with_time_per_puzzle(self, limit: Duration) -> Self {
        Self { per_puzzle: Some(limit), ..self }
    }

    /// The puzzle's only solution.
    ///
    /// If any solution will do, take one from [`SolveError::Multiple`].
    pub fn solve(&self, puzzle: &Puzzle) -> Result<Grid, SolveError> {
        solution(puzzle, solve::solve_one(puzzle.borrowed(), self.budget()).get(0))
    }

    /// What [`solve`](Self::solve) gives for each puzzle, in the same order.
    ///
    /// Classic puzzles are searched hundreds at a time, one in each bit of the CPU's vectors. That
    /// makes this many times faster than a loop. If the deadline passes, the puzzles that were
    /// decided keep their results.
    pub fn solve_many(&self, puzzles: &[Puzzle]) -> Vec<Result<Grid, SolveError>> {
        let mut results = Vec::with_capacity(puzzles.len());
        solve_in_batches(&mut puzzles.iter().map(Puzzle::borrowed), self.budget(), &mut |index, answer| {
            results.push(solution(&puzzles[index], answer));
        });
        results
    }

    /// Solves puzzles whose cells lie one after the other in `cells`, with 0 for a blank. They have the size, the
    /// regions and the rules of `like`. `each` gets the index and the answer of each, in order.
    ///
    /// This is the fastest call. It allocates nothing for a classic puzzle that has a solution.
    ///
    /// ```
    /// # use sudokud_core::{Answer, Puzzle, Solver};
    /// let cells = [[1, 0, 0, 4, 0, 4, 0, 2, 0, 1, 0, 0, 4, 0, 0, 1], [0; 16]];
    /// let mut unique = Vec::new();
    /// Solver::new().solve_packed(&Puzzle::empty(4)?, cells.as_flattened(), |index, answer| {
    ///     if let Answer::Unique(_) = answer {
    ///         unique.push(index);
    ///     }
    /// })?;
    /// assert_eq!(unique, [0]);
    /// # Ok::<(), sudokud_core::PuzzleError>(())
    /// ```
    pub fn solve_packed(
        &self,
        like: &Puzzle,
        cells: &[u8],
        mut each: impl FnMut(usize, Answer),
    ) -> Result<(), PuzzleError> {
        let (layout, size) = (like.borrowed().layout, like.size());
        if let rest @ 1.. = cells.len() % (size * size) {
            return Err(PuzzleError::GridSize { cells: rest, size });
        }
        check_digits(cells, size)?;
        let mut puzzles = cells.chunks(size * size).map(|givens| PuzzleRef { givens, layout });
        solve_in_batches(&mut puzzles, self.budget(), &mut each);
        Ok(())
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
        self.each_solution(puzzle, limit, |_| {})
    }

    /// The solutions in sorted order, or `limit` of them if there are more. Which those are depends only on the
    /// puzzle and the limit. They are all held in memory, and a puzzle may have billions.
    pub fn solutions(&self, puzzle: &Puzzle, limit: usize) -> Result<Vec<Grid>, TimedOut> {
        let mut solutions = Vec::new();
        self.each_solution(puzzle, limit as u64, |digits| solutions.push(Grid::new(digits)))?;
        solutions.sort_unstable();
        Ok(solutions)
    }

    fn each_solution(
        &self,
        puzzle: &Puzzle,
        limit: u64,
        mut each: impl FnMut(&[u8]),
    ) -> Result<u64, TimedOut> {
        solve::each_solution(puzzle.borrowed(), limit, self.timer()?.shared(), &mut each).ok_or(TimedOut)
    }

    /// For each cell, the digits that it has in some solution. It does not list the solutions, so there may be
    /// any number of them.
    ///
    /// ```
    /// # use sudokud_core::{Puzzle, Solver};
    /// let candidates = Solver::new().candidates(&"12.. .... .... ....".parse()?)?;
    /// assert!(candidates.get(0, 2).eq([3, 4]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn candidates(&self, puzzle: &Puzzle) -> Result<Candidates, TimedOut> {
        let cells = solve::true_candidates(puzzle.borrowed(), self.timer()?.shared()).ok_or(TimedOut)?;
        Ok(Candidates { cells })
    }

    /// How hard the puzzle is for a person. Only a puzzle with exactly one solution has a rating.
    pub fn rate(&self, puzzle: &Puzzle) -> Result<Rating, SolveError> {
        let solution = self.solve_for_rating(puzzle)?;
        rating::rate(puzzle.borrowed(), &solution.cells, self.budget()).ok_or(SolveError::TimedOut)
    }

    /// The steps that a player could take, each with the easiest technique that makes progress.
    pub fn explain(&self, puzzle: &Puzzle) -> Result<Explanation, SolveError> {
        self.explain_in(puzzle, Alphabet::PLAIN)
    }

    #[doc(hidden)]
    pub fn explain_in(&self, puzzle: &Puzzle, alphabet: Alphabet) -> Result<Explanation, SolveError> {
        let solution = self.solve_for_rating(puzzle)?;
        rating::explain(puzzle.borrowed(), &solution.cells, self.budget(), alphabet)
            .ok_or(SolveError::TimedOut)
    }

    fn solve_for_rating(&self, puzzle: &Puzzle) -> Result<Grid, SolveError> {
        let solution = self.solve(puzzle)?;
        rating::can_rate(puzzle.borrowed().layout.rule_kinds()).then_some(solution).ok_or(SolveError::Unrated)
    }

    /// The clues that a puzzle with one solution can do without. It is minimal if there are none.
    pub fn spare_clues(&self, puzzle: &Puzzle) -> Result<SpareClues, SolveError> {
        self.spare_clues_of_many(std::slice::from_ref(puzzle)).remove(0)
    }

    /// What [`spare_clues`](Self::spare_clues) gives for each puzzle, several times faster than a loop.
    pub fn spare_clues_of_many(&self, puzzles: &[Puzzle]) -> Vec<Result<SpareClues, SolveError>> {
        let solutions = self.solve_many(puzzles);
        let solved = puzzles.iter().zip(&solutions).filter_map(|(puzzle, solution)| {
            Some(minimal::SolvedPuzzle {
                puzzle: puzzle.borrowed(),
                solution: &solution.as_ref().ok()?.cells,
            })
        });
        let mut cells = minimal::removable(&solved.collect::<Vec<_>>(), self.budget()).into_iter();
        let spare_clues = |(puzzle, solution): (&Puzzle, Result<Grid, SolveError>)| {
            let (solution, cells) = (solution?, cells.next().flatten().ok_or(TimedOut)?);
            let rules = minimal::removable_rules(puzzle.borrowed(), &solution.cells, self.budget());
            Ok(SpareClues { cells, rules: rules.ok_or(TimedOut)? })
        };
        puzzles.iter().zip(solutions).map(spare_clues).collect()
    }

    /// Small changes that would leave a faulty puzzle just one solution. There are none if it has that already.
    /// A `stated` solution helps to pick the likeliest, unless it is of another size.
    ///
    /// ```
    /// # use sudokud_core::{Puzzle, Solver};
    /// let (solver, clashing) = (Solver::new(), "1..1 .4.2 .1.. 4..1".parse::<Puzzle>()?);
    /// let best = &solver.mend(&clashing, None).mends[0];
    /// assert_eq!(best.cells, [3]);
    /// assert!(solver.solve(&clashing.with_givens(&best.givens)?).is_ok());
    /// # Ok::<(), sudokud_core::PuzzleError>(())
    /// ```
    pub fn mend(&self, puzzle: &Puzzle, stated: Option<&Grid>) -> Repairs {
        let Ok(timer) = self.timer() else { return Repairs { is_cut_short: true, ..Repairs::default() } };
        let stated = stated.filter(|grid| grid.width() == puzzle.size()).map(Grid::as_slice);
        mend::suggest(puzzle.borrowed(), stated, timer.shared())
    }

    pub(super) fn budget(&self) -> Budget<'_> {
        Budget { clock: &self.clock, per_puzzle: self.per_puzzle }
    }

    pub(super) fn timer(&self) -> Result<Timer<'_>, TimedOut> {
        self.budget().start().ok_or(TimedOut)
    }
}

fn solve_in_batches(
    puzzles: &mut dyn Iterator<Item = PuzzleRef>,
    budget: Budget,
    each: &mut dyn FnMut(usize, Answer),
) {
    let (mut batch, mut answers, mut done) = (Vec::new(), Answers::default(), 0);
    loop {
        batch.clear();
        batch.extend(puzzles.take(BATCH));
        if batch.is_empty() {
            return;
        }
        // Not even the check for clashes runs late, because it takes long on a million puzzles.
        let is_in_time = budget.start().is_some();
        if is_in_time {
            solve::solve_all(&batch, budget, &mut answers);
        }
        for index in 0..batch.len() {
            each(done + index, if is_in_time { answers.get(index) } else { Answer::Timeout });
        }
        done += batch.len();
    }
}

fn solution(puzzle: &Puzzle, answer: Answer) -> Result<Grid, SolveError> {
    Err(match answer {
        Answer::Unique(solution) => return Ok(Grid::new(solution)),
        Answer::Multiple { first, second } => {
            SolveError::Multiple { first: Grid::new(first), second: Grid::new(second) }
        }
        Answer::Invalid | Answer::Unsolvable => match (puzzle.validate(), puzzle.broken_rule()) {
            (Err(clash), _) => SolveError::Invalid(clash),
            (_, Some(rule)) => SolveError::BrokenRule(rule.clone()),
            _ => SolveError::Unsolvable,
        },
        Answer::Timeout | Answer::NotSearched => SolveError::TimedOut,
    })
}
