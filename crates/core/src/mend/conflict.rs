//! Finds a small set of givens that have no solution even without the others.

use std::collections::BTreeSet;

use super::trials::{Trials, clue_cells, with};
use crate::grid::{self, BreachKind, PuzzleRef};

/// How many sets of each size are followed up. Their variations then about fill the lanes.
const BEAM: usize = 12;

/// No given can be left out of the set, unless time runs out. A smaller set elsewhere is not ruled out.
pub fn find(puzzle: PuzzleRef, trials: &mut Trials) -> Vec<usize> {
    if let Some(clash) = grid::clashes(puzzle).first() {
        let twins = |&cell: &usize| {
            let is_twin = |&&other: &&usize| other > cell && puzzle.givens[other] == puzzle.givens[cell];
            clash.cells.iter().find(is_twin).map(|&other| vec![cell, other])
        };
        return clash.cells.iter().find_map(twins).unwrap_or_default();
    }
    if let Some(breach) = grid::breaches(puzzle).into_iter().next() {
        let is_about_givens = breach.kind != BreachKind::Impossible;
        return breach
            .cells
            .into_iter()
            .filter(|&cell| is_about_givens && puzzle.givens[cell] != 0)
            .collect();
    }
    let mut sets = vec![puzzle.givens.to_vec()];
    loop {
        let variations: BTreeSet<_> =
            sets.iter().flat_map(|set| clue_cells(set).map(|cell| with(set, cell, 0))).collect();
        let mut smaller = Vec::new();
        trials.solve(variations.into_iter(), |set, answer| {
            smaller.extend(answer.solution().is_none().then_some(set))
        });
        if smaller.is_empty() {
            return clue_cells(&sets[0]).collect();
        }
        // Sets that lie far apart in the order differ the most.
        let step = smaller.len().div_ceil(BEAM);
        sets = smaller.into_iter().step_by(step).collect();
    }
}
