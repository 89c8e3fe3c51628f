//! Finds the clues that a puzzle can do without.
//!
//! Each clue is tried on its own: the puzzle without it is solved, in batches that keep the lanes full.

use crate::grid::PuzzleRef;
use crate::solve::{self, Answer, Answers, Budget};

/// A batch has about this many cells, which fills the lanes many times over.
const TRIAL_BYTES: usize = 256 << 10;

/// For each puzzle, the cells whose clue can be removed with the solution still unique. `None` if
/// time ran out. Each puzzle must have exactly one solution.
pub fn removable(puzzles: &[PuzzleRef], budget: Budget) -> Vec<Option<Vec<usize>>> {
    let mut found = vec![Some(Vec::new()); puzzles.len()];
    let mut answers = Answers::default();
    let mut next = 0;
    while next < puzzles.len() {
        let (mut cells, mut trials) = (Vec::new(), Vec::new());
        while next < puzzles.len() && cells.len() < TRIAL_BYTES {
            let givens = puzzles[next].givens;
            for cell in (0..givens.len()).filter(|&cell| givens[cell] != 0) {
                trials.push(Trial { puzzle: next, cell, start: cells.len() });
                cells.extend(
                    givens.iter().enumerate().map(|(other, &digit)| if other == cell { 0 } else { digit }),
                );
            }
            next += 1;
        }
        let without = |trial: &Trial| PuzzleRef {
            givens: &cells[trial.start..][..puzzles[trial.puzzle].givens.len()],
            ..puzzles[trial.puzzle]
        };
        solve::solve_all(&trials.iter().map(without).collect::<Vec<_>>(), budget, &mut answers);
        for (index, trial) in trials.iter().enumerate() {
            match (answers.get(index), &mut found[trial.puzzle]) {
                (Answer::Unique(_), Some(cells)) => cells.push(trial.cell),
                (Answer::Timeout, unknown) => *unknown = None,
                _ => {}
            }
        }
    }
    found
}

/// One puzzle with one clue removed.
struct Trial {
    puzzle: usize,
    cell: usize,
    /// Where its givens are in the batch.
    start: usize,
}
