//! Solves many variations of one puzzle.

use crate::grid::{self, Layout, PuzzleRef};
use crate::solve::{self, Answer, Answers, Budget};

/// A variation that has one solution.
#[derive(Clone, Debug)]
pub struct Proved {
    pub givens: Vec<u8>,
    pub solution: Vec<u8>,
}

pub struct Trials<'a> {
    pub layout: &'a Layout,
    budget: Budget<'a>,
    answers: Answers,
    /// Some variation was left undecided.
    pub has_run_out: bool,
}

/// The givens with one cell replaced. 0 empties it.
pub fn with(givens: &[u8], cell: usize, digit: u8) -> Vec<u8> {
    let mut changed = givens.to_vec();
    changed[cell] = digit;
    changed
}

pub fn clue_cells(givens: &[u8]) -> impl Iterator<Item = usize> + Clone {
    (0..givens.len()).filter(|&cell| givens[cell] != 0)
}

impl<'a> Trials<'a> {
    pub fn new(layout: &'a Layout, budget: Budget<'a>) -> Self {
        Self { layout, budget, answers: Answers::default(), has_run_out: false }
    }

    /// Shows `take` each variation with its answer. Those that there is no time for are left out.
    pub fn solve(
        &mut self,
        mut variations: impl Iterator<Item = Vec<u8>>,
        mut take: impl FnMut(Vec<u8>, Answer),
    ) {
        const BATCH: usize = 1024;
        while !self.has_run_out {
            let batch: Vec<_> = variations.by_ref().take(BATCH).collect();
            if batch.is_empty() {
                return;
            }
            let puzzles: Vec<_> =
                batch.iter().map(|givens| PuzzleRef { givens, layout: self.layout }).collect();
            solve::solve_all(&puzzles, self.budget, &mut self.answers);
            for (index, givens) in batch.into_iter().enumerate() {
                match self.answers.get(index) {
                    Answer::Timeout => self.has_run_out = true,
                    answer => take(givens, answer),
                }
            }
        }
    }

    /// The variations that have one solution.
    pub fn unique(&mut self, variations: impl Iterator<Item = Vec<u8>>) -> Vec<Proved> {
        let mut proved = Vec::new();
        self.solve(variations, |givens, answer| {
            if let Answer::Unique(solution) = answer {
                proved.push(Proved { givens, solution: solution.to_vec() });
            }
        });
        proved
    }
}

/// The digits that no other given rules out of a cell.
pub fn free_digits(puzzle: PuzzleRef, cell: usize) -> impl Iterator<Item = u8> + use<> {
    let peers = clue_cells(puzzle.givens).filter(|&other| other != cell && puzzle.layout.sees(cell, other));
    let taken = peers.fold(1u32, |taken, peer| taken | 1 << puzzle.givens[peer]);
    let highest = if puzzle.layout.is_hole(cell) { 0 } else { puzzle.layout.digits() };
    grid::bits(!taken & ((2 << highest) - 1)).map(|digit| digit as u8)
}
