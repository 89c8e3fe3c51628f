//! The plain solver that tests check every fast one against.
//!
//! It shares no code with them but the rules' own definitions, and is written to be read, not to be quick.

use sudokud_core::grid::{self, Layout, PuzzleRef, RulePart};

/// Up to `limit` solutions.
pub fn solutions(puzzle: PuzzleRef, limit: usize) -> Vec<Vec<u8>> {
    let layout = puzzle.layout;
    let cells = 0..puzzle.givens.len();
    let peers_of = |cell| cells.clone().filter(|&other| layout.sees(cell, other)).collect();
    let mut search = Backtracker {
        layout,
        peers: cells.clone().map(peers_of).collect(),
        grid: puzzle.givens.to_vec(),
        found: Vec::new(),
        limit,
    };
    // The plain test of each rule would be enough. Knowing these peers only saves time.
    for rule in layout.extra_rules() {
        grid::each_part(layout, rule, &mut |part| {
            if let RulePart::Distinct(cells) = part {
                cells.iter().for_each(|&cell| search.peers[cell].extend(cells));
            }
        });
    }
    if !grid::is_invalid(puzzle) {
        search.fill();
    }
    search.found
}

struct Backtracker<'a> {
    layout: &'a Layout,
    peers: Vec<Vec<usize>>,
    grid: Vec<u8>,
    found: Vec<Vec<u8>>,
    limit: usize,
}

impl Backtracker<'_> {
    /// Bit `d` is set if the cell can take the digit `d`.
    fn candidates(&self, cell: usize) -> u32 {
        let all = (2 << self.layout.digits()) - 2;
        self.peers[cell].iter().fold(all, |free, &peer| free & !(1 << self.grid[peer]))
    }

    /// Tries each candidate of the blank that has the fewest.
    fn fill(&mut self) {
        let blanks = (0..self.grid.len()).filter(|&cell| self.grid[cell] == 0 && !self.layout.is_hole(cell));
        let Some(cell) = blanks.min_by_key(|&cell| self.candidates(cell).count_ones()) else {
            self.found.push(self.grid.clone());
            return;
        };
        for digit in grid::bits(self.candidates(cell)) {
            if self.found.len() < self.limit {
                self.grid[cell] = digit as u8;
                if grid::breaches(PuzzleRef { givens: &self.grid, layout: self.layout }).is_empty() {
                    self.fill();
                }
            }
        }
        self.grid[cell] = 0;
    }
}
