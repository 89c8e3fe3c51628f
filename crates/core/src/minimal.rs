//! Finds the clues that a puzzle can do without.
//!
//! Each clue is tried on its own: the puzzle without it is searched for a solution with another digit there, in
//! batches that keep the lanes full.

use fearless_simd::Level;

use crate::grid::{ExtraRule, PuzzleRef};
use crate::solve::{self, Answer, Answers, Budget, KnownSolution};

/// A batch has about this many cells, which fills the lanes many times over.
const TRIAL_BYTES: usize = 1 << 20;

/// A puzzle, and its only solution.
#[derive(Clone, Copy)]
pub struct SolvedPuzzle<'a> {
    pub puzzle: PuzzleRef<'a>,
    pub solution: &'a [u8],
}

/// For each puzzle, the cells whose clue can be removed with the solution still unique. `None` if time ran out.
pub fn removable(puzzles: &[SolvedPuzzle], budget: Budget) -> Vec<Option<Vec<usize>>> {
    let (mut found, mut answers) = (vec![Some(Vec::new()); puzzles.len()], Answers::default());
    let (mut next, mut cells, mut trials, mut known) = (0, Vec::new(), Vec::new(), Vec::new());
    while next < puzzles.len() {
        cells.clear();
        trials.clear();
        known.clear();
        while next < puzzles.len() && cells.len() < TRIAL_BYTES {
            let (givens, grid) = (puzzles[next].puzzle.givens, puzzles[next].solution);
            for cell in (0..givens.len()).filter(|&cell| givens[cell] != 0) {
                let start = cells.len();
                trials.push(Trial { puzzle: next, start });
                known.push(KnownSolution { grid, differing_cell: cell });
                cells.extend_from_slice(givens);
                cells[start + cell] = 0;
            }
            next += 1;
        }
        let without = |trial: &Trial| PuzzleRef {
            givens: &cells[trial.start..][..puzzles[trial.puzzle].solution.len()],
            ..puzzles[trial.puzzle].puzzle
        };
        let fewer: Vec<_> = trials.iter().map(without).collect();
        solve::solve_all_from(Level::new(), &fewer, &known, budget, &mut answers);
        for (index, trial) in trials.iter().enumerate() {
            match (answers.get(index), &mut found[trial.puzzle]) {
                (Answer::Unique(_), Some(cells)) => cells.push(known[index].differing_cell),
                (Answer::Timeout, unknown) => *unknown = None,
                _ => {}
            }
        }
    }
    found
}

/// The cages, dots, lines and other such clues of which any one can be removed, with `solution` still the only one.
/// `None` if time ran out. The searches share the time of one puzzle.
pub fn removable_rules(puzzle: PuzzleRef, solution: &[u8], budget: Budget) -> Option<Vec<ExtraRule>> {
    let (mut removable, timer) = (Vec::new(), budget.start()?);
    for (position, rule) in puzzle.layout.clue_rules() {
        let layout = &puzzle.layout.keeping_rules(|other| other != position);
        // A dot may lift another rule, so the puzzle without it may have a different solution.
        match solve::solve_one(PuzzleRef { layout, ..puzzle }, timer.shared()).get(0) {
            Answer::Unique(only) if only == solution => removable.push(rule.clone()),
            Answer::Timeout => return None,
            _ => {}
        }
    }
    Some(removable)
}

/// One puzzle with one clue removed.
struct Trial {
    puzzle: usize,
    /// Where its givens are in the batch.
    start: usize,
}
