//! Takes a batch of puzzles through the solvers, from the fastest to the strongest.

use std::collections::BTreeMap;

use fearless_simd::Level;

use super::answers::{Answers, SearchEnd};
use super::budget::Budget;
use super::lanes::LaneFamily;
use super::{clauses, lanes, shapes, variant};
use crate::grid::{self, Layout, PuzzleRef};

/// Decides each puzzle, replacing what `answers` held.
pub fn solve_all(puzzles: &[PuzzleRef], budget: Budget, answers: &mut Answers) {
    solve_all_on(Level::new(), puzzles, budget, answers);
}

/// Whether many such puzzles are decided much sooner together than one by one.
pub(crate) fn can_use_lanes(layout: &Layout) -> bool {
    LaneFamily::of(layout).is_some()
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
    decide(level, puzzles, budget, answers);
}

/// A solution of a puzzle, and a cell in which any other solution must differ from it.
#[derive(Clone, Copy)]
pub struct KnownSolution<'a> {
    pub grid: &'a [u8],
    pub differing_cell: usize,
}

/// [`solve_all`] for puzzles of which one solution each is known. Only the search for another is left.
pub fn solve_all_from(
    level: Level,
    puzzles: &[PuzzleRef],
    known: &[KnownSolution],
    budget: Budget,
    answers: &mut Answers,
) {
    answers.reset(puzzles, SearchEnd::OutOfTime);
    known.iter().for_each(|known| answers.start_from(known.grid, known.differing_cell));
    decide(level, puzzles, budget, answers);
}

fn decide(level: Level, puzzles: &[PuzzleRef], budget: Budget, answers: &mut Answers) {
    if budget.start().is_some() {
        search(level, puzzles, budget, answers);
    }
    mark_clashes(puzzles, answers);
    // Clause learning may take long, so it runs after the other puzzles have their answers.
    learn_clauses(puzzles, budget, answers);
}

fn search(level: Level, puzzles: &[PuzzleRef], budget: Budget, answers: &mut Answers) {
    let (mut families, mut single) = (BTreeMap::<_, Vec<usize>>::new(), Vec::new());
    let mut first = 0;
    for alike in puzzles.chunk_by(|one, next| std::ptr::eq(one.layout, next.layout)) {
        let family = LaneFamily::of(alike[0].layout);
        family.map_or(&mut single, |it| families.entry(it).or_default()).extend(first..first + alike.len());
        first += alike.len();
    }
    // Which two solutions are shown must not depend on the batch. So the lanes have the last word on the usual
    // boxes, unless they give up. The search of one puzzle has it on other regions, where a lone lane would be slow.
    for (family, mut indexes) in families {
        let fills_lanes = indexes.len() >= family.fewest_puzzles();
        if family == LaneFamily::Boxes {
            if !fills_lanes {
                search_one_by_one(level, puzzles, &indexes, budget, answers);
                indexes.retain(|&index| answers.forget_unless_settled(index));
            }
            lanes::solve_family(level, family, puzzles, &indexes, budget, answers);
            indexes.retain(|&index| answers.forget_if_given_up(index));
        } else if fills_lanes {
            lanes::solve_family(level, family, puzzles, &indexes, budget, answers);
            indexes.retain(|&index| answers.forget_unless_settled(index));
        }
        single.extend(indexes);
    }
    search_one_by_one(level, puzzles, &single, budget, answers);
}

fn search_one_by_one(
    level: Level,
    puzzles: &[PuzzleRef],
    indexes: &[usize],
    budget: Budget,
    answers: &mut Answers,
) {
    let (plain, ruled): (Vec<_>, Vec<_>) =
        indexes.iter().partition(|&&index| puzzles[index].layout.rules().is_none());
    shapes::solve_plain(level, puzzles, &plain, budget, answers);
    variant::solve_variants(level, puzzles, &ruled, budget, answers);
}

/// [`solve_all`] with clause learning alone, so that tests can try it on any puzzle whose rules it can apply.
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
