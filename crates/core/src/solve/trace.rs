//! The step-by-step search that `DEBUG` shows. It fills the fullest line first.
//!
//! The trace is only for people to read. The verdict always comes from the main solvers.

use crate::grid::{self, PuzzleRef, Unit};

/// The trace ends after this many steps.
pub const MAX_STEPS: usize = 10_000;

/// `candidates` has bit `d` set for each digit `d` that fits the cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TraceStep {
    Start {
        line: Unit,
        cell: usize,
    },
    Fill {
        line: Unit,
        cell: usize,
        digit: u8,
        candidates: u32,
    },
    DeadEnd {
        cell: usize,
    },
    BackUp {
        cell: usize,
        digit: u8,
    },
    Solved,
    /// Every candidate led to a dead end.
    Exhausted,
    /// The trace reached [`MAX_STEPS`].
    Capped,
}

pub fn trace(puzzle: PuzzleRef) -> Vec<TraceStep> {
    let mut tracer = Tracer { puzzle, grid: puzzle.givens.to_vec(), steps: Vec::new() };
    if let Some(NextCell { line, cell }) = tracer.pick() {
        tracer.steps.push(TraceStep::Start { line, cell });
    }
    let last = tracer.search().unwrap_or(TraceStep::Exhausted);
    tracer.steps.push(last);
    tracer.steps
}

struct Tracer<'a> {
    puzzle: PuzzleRef<'a>,
    grid: Vec<u8>,
    steps: Vec<TraceStep>,
}

struct NextCell {
    line: Unit,
    cell: usize,
}

impl Tracer<'_> {
    /// In the fullest unfinished line, the blank whose crossing line is fullest.
    /// Rows win ties, then the lowest number.
    fn pick(&self) -> Option<NextCell> {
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
        Some(NextCell { line, cell: open.min_by_key(|&cell| blanks[crossing(cell)])? })
    }

    /// The step that ends the trace, or `None` to back up.
    fn search(&mut self) -> Option<TraceStep> {
        let Some(NextCell { line, cell }) = self.pick() else {
            return Some(TraceStep::Solved);
        };
        let peers = (0..self.grid.len()).filter(|&other| self.puzzle.layout.sees(cell, other));
        let candidates =
            peers.fold((2 << self.puzzle.size()) - 2, |free, peer| free & !(1u32 << self.grid[peer]));
        if candidates == 0 {
            self.steps.push(TraceStep::DeadEnd { cell });
        }
        for digit in grid::bits(candidates).map(|digit| digit as u8) {
            if self.steps.len() >= MAX_STEPS {
                return Some(TraceStep::Capped);
            }
            self.grid[cell] = digit;
            self.steps.push(TraceStep::Fill { line, cell, digit, candidates });
            if let Some(last) = self.search() {
                return Some(last);
            }
            self.grid[cell] = 0;
            self.steps.push(TraceStep::BackUp { cell, digit });
        }
        None
    }
}
