//! Finds few givens to add to a puzzle with several solutions.
//!
//! Every single given is tried. Where none will do, the fewest cannot be found in useful time. So givens are
//! added until one solution is left, and then two at a time are traded for one.

use super::trials::{Proved, Trials, clue_cells, free_digits, with};
use crate::grid::PuzzleRef;
use crate::solve::Answer;

/// How many trades may fail before the search gives up.
const MAX_FAILED_TRADES: usize = 24;

/// `wanted` is a solution of the puzzle, and is the one that must be left.
pub fn find(puzzle: PuzzleRef, wanted: Option<&[u8]>, trials: &mut Trials) -> Vec<Proved> {
    let singles = one_more(puzzle.givens, None, trials);
    if singles.iter().any(|single| wanted.is_none_or(|wanted| single.solution == wanted)) {
        return singles;
    }
    let mut several = add_until_unique(puzzle.givens, wanted, trials);
    while let Some(fewer) = several.as_ref().and_then(|it| with_one_fewer(puzzle.givens, it, wanted, trials))
    {
        several = Some(fewer);
    }
    singles.into_iter().chain(several).collect()
}

fn one_more(givens: &[u8], wanted: Option<&[u8]>, trials: &mut Trials) -> Vec<Proved> {
    let puzzle = PuzzleRef { givens, layout: trials.layout };
    let additions = |cell: usize| {
        let digits =
            free_digits(puzzle, cell).filter(move |&digit| wanted.is_none_or(|it| it[cell] == digit));
        digits.map(move |digit| with(givens, cell, digit))
    };
    trials.unique((0..givens.len()).filter(|&cell| givens[cell] == 0).flat_map(additions))
}

fn add_until_unique(givens: &[u8], wanted: Option<&[u8]>, trials: &mut Trials) -> Option<Proved> {
    let mut next = Some(givens.to_vec());
    let mut proved = None;
    while let Some(givens) = next.take() {
        trials.solve([givens].into_iter(), |givens, answer| match answer {
            Answer::Multiple { first, second } => {
                let differing: Vec<_> =
                    (0..first.len()).filter(|&cell| first[cell] != second[cell]).collect();
                // This spreads the new givens over the grid.
                let cell = differing[clue_cells(&givens).count() % differing.len()];
                next = Some(with(&givens, cell, wanted.unwrap_or(first)[cell]));
            }
            _ => proved = answer.solution().map(|solution| Proved { givens, solution: solution.to_vec() }),
        });
    }
    proved
}

/// Drops one added given, or else trades two for one.
fn with_one_fewer(
    original: &[u8],
    best: &Proved,
    wanted: Option<&[u8]>,
    trials: &mut Trials,
) -> Option<Proved> {
    let added: Vec<_> = clue_cells(&best.givens).filter(|&cell| original[cell] == 0).collect();
    let dropped = trials.unique(added.iter().map(|&cell| with(&best.givens, cell, 0))).pop();
    let pairs = added
        .iter()
        .enumerate()
        .flat_map(|(index, &one)| added[..index].iter().map(move |&other| [one, other]));
    let trade = |[one, other]: [usize; 2]| {
        one_more(&with(&with(&best.givens, one, 0), other, 0), wanted, trials).pop()
    };
    dropped.or_else(|| pairs.take(MAX_FAILED_TRADES).find_map(trade))
}
