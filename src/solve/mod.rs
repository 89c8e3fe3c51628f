//! Verdicts within a budget. No I/O, no async.
//!
//! Classic puzzles go to the [`lanes`], other shapes to the [`shapes`] search,
//! and whatever outlasts either to the clause-learning solver in [`clauses`].
//! Every hand-over counts steps, not time, so a puzzle gets the same answer
//! whatever the machine, the load or its neighbours in the batch.

mod answers;
mod budget;
mod clauses;
mod lanes;
pub mod reference;
mod shapes;
#[cfg(test)]
mod tests;
pub mod trace;

pub use answers::{Answer, Answers};
pub use budget::{Budget, Clock, Timer, Unpaced};
pub use lanes::instruction_set;

use crate::grid::{self, Puzzle};

/// How a search left a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Ending {
    /// It looked everywhere, or found two solutions.
    Decided,
    /// It used up its steps; a stronger solver should start over.
    Stubborn,
    OutOfTime,
}

/// Decides each puzzle, replacing what `answers` held.
pub fn solve_all(puzzles: &[Puzzle], budget: Budget, answers: &mut Answers) {
    solve_all_on(fearless_simd::Level::new(), puzzles, budget, answers);
}

/// Decides one puzzle; its answer has index 0.
pub fn solve_one(puzzle: Puzzle, budget: Budget) -> Answers {
    let mut answers = Answers::default();
    solve_all(&[puzzle], budget, &mut answers);
    answers
}

fn solve_all_on(level: fearless_simd::Level, puzzles: &[Puzzle], budget: Budget, answers: &mut Answers) {
    answers.reset(puzzles);
    if budget.start().is_some() {
        lanes::solve_classics(level, puzzles, budget, answers);
        shapes::solve_others(level, puzzles, budget, answers);
    }
    mark_clashes(puzzles, answers);
    // Stubborn puzzles go last, so that they hold up none of the others.
    for (index, &puzzle) in puzzles.iter().enumerate() {
        if answers.is_stubborn(index) {
            answers.forget(index);
            let ending = clauses::solve(puzzle, budget, |grid| answers.offer(index, puzzle, grid));
            answers.end(index, ending);
        }
    }
}

/// Finds the invalid puzzles with no search, and leaves the others undecided.
pub fn validate_all(puzzles: &[Puzzle], answers: &mut Answers) {
    answers.reset(puzzles);
    mark_clashes(puzzles, answers);
}

fn mark_clashes(puzzles: &[Puzzle], answers: &mut Answers) {
    for (index, &puzzle) in puzzles.iter().enumerate() {
        // A checked solution proves that no givens clash, so most puzzles skip this.
        if answers.found(index) == 0 && !grid::clashes(puzzle).is_empty() {
            answers.mark_invalid(index);
        }
    }
}

/// What became of a full grid that a search offered as a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Offer {
    /// It breaks a rule or a given.
    Refused,
    First,
    Second,
}
