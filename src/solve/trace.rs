//! The step-by-step search behind `DEBUG`: fill the fullest line first.
//!
//! It only tells a story. The verdict comes from the main solver.

use crate::grid::{self, Puzzle, Unit};

/// The trace ends after this many steps.
pub const MAX_STEPS: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Start { line: Unit, cell: usize },
    Fill { line: Unit, cell: usize, digit: u8, candidates: u32 },
    DeadEnd { cell: usize },
    Retreat { cell: usize, digit: u8 },
    Solved,
    Exhausted,
    Capped,
}

pub fn trace(puzzle: Puzzle) -> Vec<Step> {
    let mut tracer = Tracer { puzzle, grid: puzzle.givens.to_vec(), steps: Vec::new() };
    if let Some(Pick { line, cell }) = tracer.pick() {
        tracer.steps.push(Step::Start { line, cell });
    }
    let last = tracer.search().unwrap_or(Step::Exhausted);
    tracer.steps.push(last);
    tracer.steps
}

struct Tracer<'a> {
    puzzle: Puzzle<'a>,
    grid: Vec<u8>,
    steps: Vec<Step>,
}

struct Pick {
    line: Unit,
    cell: usize,
}

impl Tracer<'_> {
    /// In the fullest unfinished line, the blank whose crossing line is fullest.
    /// Rows win ties, then the lowest number.
    fn pick(&self) -> Option<Pick> {
        let size = self.puzzle.size();
        let mut blanks = vec![0; 2 * size];
        for cell in (0..size * size).filter(|&cell| self.grid[cell] == 0) {
            blanks[cell / size] += 1;
            blanks[size + cell % size] += 1;
        }
        let index = (0..2 * size).filter(|&index| blanks[index] > 0).min_by_key(|&index| blanks[index])?;
        let line = self.puzzle.layout.units().nth(index)?;
        let crossing = |cell: usize| if index < size { size + cell % size } else { cell / size };
        let open = self.puzzle.layout.cells_of(line).into_iter().filter(|&cell| self.grid[cell] == 0);
        Some(Pick { line, cell: open.min_by_key(|&cell| blanks[crossing(cell)])? })
    }

    /// The step that ends the trace, or `None` to back up.
    fn search(&mut self) -> Option<Step> {
        let Some(Pick { line, cell }) = self.pick() else {
            return Some(Step::Solved);
        };
        let peers = (0..self.grid.len()).filter(|&other| self.puzzle.layout.sees(cell, other));
        let candidates =
            peers.fold((2 << self.puzzle.size()) - 2, |free, peer| free & !(1u32 << self.grid[peer]));
        if candidates == 0 {
            self.steps.push(Step::DeadEnd { cell });
        }
        for digit in grid::bits(candidates).map(|digit| digit as u8) {
            if self.steps.len() >= MAX_STEPS {
                return Some(Step::Capped);
            }
            self.grid[cell] = digit;
            self.steps.push(Step::Fill { line, cell, digit, candidates });
            if let Some(last) = self.search() {
                return Some(last);
            }
            self.grid[cell] = 0;
            self.steps.push(Step::Retreat { cell, digit });
        }
        None
    }
}
