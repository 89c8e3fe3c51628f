//! The plain solver that tests check every fast one against.
//!
//! It shares no code with them, and is written to be read, not to be quick.

use crate::grid::{self, PuzzleRef};

/// Up to `limit` solutions.
pub fn solutions(puzzle: PuzzleRef, limit: usize) -> Vec<Vec<u8>> {
    let layout = puzzle.layout;
    let cells = 0..puzzle.givens.len();
    let peers_of = |cell| cells.clone().filter(|&other| layout.sees(cell, other)).collect();
    let mut search = Backtracker {
        size: layout.size(),
        peers: cells.clone().map(peers_of).collect(),
        grid: puzzle.givens.to_vec(),
        found: Vec::new(),
        limit,
    };
    if grid::clashes(puzzle).is_empty() {
        search.fill();
    }
    search.found
}

struct Backtracker {
    size: usize,
    peers: Vec<Vec<usize>>,
    grid: Vec<u8>,
    found: Vec<Vec<u8>>,
    limit: usize,
}

impl Backtracker {
    /// Bit `d` is set if the cell can take the digit `d`.
    fn candidates(&self, cell: usize) -> u32 {
        let all = (2 << self.size) - 2;
        self.peers[cell].iter().fold(all, |free, &peer| free & !(1 << self.grid[peer]))
    }

    /// Tries each candidate of the blank that has the fewest.
    fn fill(&mut self) {
        let blanks = (0..self.grid.len()).filter(|&cell| self.grid[cell] == 0);
        let Some(cell) = blanks.min_by_key(|&cell| self.candidates(cell).count_ones()) else {
            self.found.push(self.grid.clone());
            return;
        };
        for digit in grid::bits(self.candidates(cell)) {
            if self.found.len() < self.limit {
                self.grid[cell] = digit as u8;
                self.fill();
            }
        }
        self.grid[cell] = 0;
    }
}
