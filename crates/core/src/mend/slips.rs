//! Finds the slips of one given that would explain a fault: a wrong digit, a wrong cell, or a stray given.

use super::trials::{Proved, Trials, clue_cells, free_digits, with};
use crate::grid::{self, PuzzleRef};

/// For a puzzle with no solution. A given can be at fault only if the others have a solution without it.
pub fn in_unsolvable(puzzle: PuzzleRef, trials: &mut Trials) -> Vec<Proved> {
    let clashes = grid::clashes(puzzle).into_iter().map(|clash| clash.cells);
    let faults: Vec<_> =
        clashes.chain(grid::breaches(puzzle).into_iter().map(|breach| breach.cells)).collect();
    let is_in_every_clash = |cell: &usize| faults.iter().all(|cells| cells.contains(cell));
    let removals =
        clue_cells(puzzle.givens).filter(is_in_every_clash).map(|cell| with(puzzle.givens, cell, 0));
    let mut suspects = Vec::new();
    trials.solve(removals, |rest, answer| {
        suspects.extend(answer.solution().and(clue_cells(puzzle.givens).find(|&cell| rest[cell] == 0)));
    });
    let changes = |cell: usize| {
        other_digits(puzzle, cell).chain(moves(puzzle, cell)).chain([with(puzzle.givens, cell, 0)])
    };
    trials.unique(suspects.into_iter().flat_map(changes))
}

/// For a puzzle with several solutions. Removing a given could only add more.
pub fn in_multiple(puzzle: PuzzleRef, trials: &mut Trials) -> Vec<Proved> {
    trials.unique(
        clue_cells(puzzle.givens).flat_map(|cell| other_digits(puzzle, cell).chain(moves(puzzle, cell))),
    )
}

fn other_digits(puzzle: PuzzleRef, cell: usize) -> impl Iterator<Item = Vec<u8>> {
    let others = free_digits(puzzle, cell).filter(move |&digit| digit != puzzle.givens[cell]);
    others.map(move |digit| with(puzzle.givens, cell, digit))
}

/// The given in each blank among the eight cells around it.
fn moves(puzzle: PuzzleRef, cell: usize) -> impl Iterator<Item = Vec<u8>> {
    let size = puzzle.size();
    let near = move |line: usize| line.saturating_sub(1)..size.min(line + 2);
    let around =
        near(cell / size).flat_map(move |row| near(cell % size).map(move |column| row * size + column));
    let rest = with(puzzle.givens, cell, 0);
    around
        .filter(move |&other| puzzle.givens[other] == 0)
        .map(move |other| with(&rest, other, puzzle.givens[cell]))
}
