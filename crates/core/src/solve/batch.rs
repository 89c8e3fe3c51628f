//! Takes a batch of puzzles through the solvers, from the fastest to the strongest.

use fearless_simd::Level;

use super::answers::{Answers, SearchEnd};
use super::budget::Budget;
use super::{clauses, lanes, shapes, variant};
use crate::grid::{self, PuzzleRef};

/// Decides each puzzle, replacing what `answers` held.
pub fn solve_all(puzzles: &[PuzzleRef], budget: Budget, answers: &mut Answers) {
    solve_all_on(Level::new(), puzzles, budget, answers);
}

/// Decides one puzzle; its answer has index 0.
pub fn solve_one(puzzle: PuzzleRef, budget: Budget) -> Answers {
    let mut answers = Answers::default();
    solve_all(&[puzzle], budget, &mut answers);
    answers
}

/// [`solve_all`] with a chosen instruction set, so that tests can try each.
pub fn solve_all_on(level: Level, puzzles: &[PuzzleRef], budget: Budget, answers: &mut Answers) {
    answers.reset(puzzles, SearchEnd::OutOfTime);
    match puzzles {
        _ if budget.start().is_none() => {}
        [lone] if lone.layout.is_classic() => solve_lone_classic(level, puzzles, budget, answers),
        _ => {
            lanes::solve_classics(level, puzzles, budget, answers);
            if puzzles.iter().any(|puzzle| !puzzle.layout.is_classic()) {
                shapes::solve_others(level, puzzles, budget, answers);
                variant::solve_variants(puzzles, budget, answers);
            }
        }
    }
    mark_clashes(puzzles, answers);
    // Clause learning may take long, so it runs after the other puzzles have their answers.
    learn_clauses(puzzles, budget, answers);
}

/// One lane takes as long as all of them, so a lone puzzle is decided sooner without.
fn solve_lone_classic(level: Level, lone: &[PuzzleRef], budget: Budget, answers: &mut Answers) {
    shapes::solve_others(level, lone, budget, answers);
    // Which two solutions are shown must not depend on the batch.
    if answers.found(0) == 2 || answers.needs_clause_learning(0) {
        answers.reset(lone, SearchEnd::OutOfTime);
        lanes::solve_classics(level, lone, budget, answers);
    }
}

/// [`solve_all`] with clause learning alone, so that tests can try it on any puzzle with no extra rules.
pub fn solve_all_by_clauses(puzzles: &[PuzzleRef], budget: Budget, answers: &mut Answers) {
    answers.reset(puzzles, SearchEnd::TooManyGuesses);
    mark_clashes(puzzles, answers);
    learn_clauses(puzzles, budget, answers);
}

fn learn_clauses(puzzles: &[PuzzleRef], budget: Budget, answers: &mut Answers) {
    for (index, &puzzle) in puzzles.iter().enumerate() {
        if answers.needs_clause_learning(index) {
            answers.forget(index);
            let end = clauses::solve(puzzle, budget, |grid| answers.offer(index, puzzle, grid));
            answers.end(index, end);
            budget.clock.hold_memory(0);
        }
    }
}

/// Finds the invalid puzzles with no search, and leaves the others [`NotSearched`](super::Answer::NotSearched).
pub fn validate_all(puzzles: &[PuzzleRef], answers: &mut Answers) {
    answers.reset(puzzles, SearchEnd::NotSearched);
    mark_clashes(puzzles, answers);
}

fn mark_clashes(puzzles: &[PuzzleRef], answers: &mut Answers) {
    for (index, &puzzle) in puzzles.iter().enumerate() {
        // A checked solution proves that no givens clash, so most puzzles skip this.
        if answers.found(index) == 0 && grid::is_invalid(puzzle) {
            answers.mark_invalid(index);
        }
    }
}
