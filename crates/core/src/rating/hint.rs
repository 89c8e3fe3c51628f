//! The steps that lead to a player's next digit, less those that it does not need.

use super::board::Board;
use super::deductions::{Action, Deductions, SolvingStep};
use super::rater::{look_for, next_step};
use crate::grid::{Alphabet, PuzzleRef};
use crate::solve::Budget;

/// The last step places a digit, and the others rule some out. `None` if no technique gets that far in time.
///
/// The puzzle must be one that [`rate`](super::rate) takes.
pub fn hint(puzzle: PuzzleRef, budget: Budget, alphabet: Alphabet) -> Option<Vec<SolvingStep>> {
    let (mut found, mut board) = (Deductions::new(budget.start()?, true), Board::new(puzzle, alphabet));
    let places = |step: &SolvingStep| matches!(step.actions[..], [Action::Place { .. }, ..]);
    let mut steps = Vec::new();
    while !steps.last().is_some_and(places) {
        steps.push(next_step(&mut board, &mut found)??);
    }
    // A killer starts with a step for each cage, and few of those bear on the first digit.
    for spared in (0..steps.len() - 1).rev() {
        let mut board = Board::new(puzzle, alphabet);
        let apply =
            |step: &SolvingStep, board: &mut Board| step.actions.iter().for_each(|it| _ = it.apply(board));
        steps[..spared].iter().for_each(|step| apply(step, &mut board));
        let still_follows = |step: &SolvingStep| {
            look_for(step.technique, &board, &mut found);
            let is_found = found.take_has(step);
            apply(step, &mut board);
            is_found
        };
        if steps[spared + 1..].iter().all(still_follows) {
            steps.remove(spared);
        }
        if found.timer.expired() {
            break;
        }
    }
    Some(steps)
}
