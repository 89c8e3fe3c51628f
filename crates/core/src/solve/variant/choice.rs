//! Chooses what to guess. It prefers the cells that have had the most to do with dead ends.

use super::houses;
use super::network::{Constraint, Network};
use super::position::VariantPosition;

/// Each dead end counts this much more than the one before, so that the search follows the latest ones.
const GROWTH: f32 = 1.001;
/// This is taken from the number of a cell's candidates, which favours the cells with just two.
pub const FEW_CANDIDATES: f32 = 1.5;

#[derive(Clone, Copy)]
pub struct Choice {
    pub cell: usize,
    /// As a set of one.
    pub digit: u32,
}

impl Choice {
    #[inline(always)]
    pub fn lowest(cell: usize, digits: u32) -> Self {
        Self { cell, digit: digits & digits.wrapping_neg() }
    }
}

/// How much each cell has had to do with dead ends.
#[derive(Default)]
pub struct Weights {
    pub by_cell: Vec<f32>,
    next: f32,
}

impl Weights {
    pub fn new(by_cell: Vec<f32>) -> Self {
        Self { by_cell, next: 1.0 }
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.by_cell.clone_from(&other.by_cell);
        self.next = other.next;
    }

    /// Counts a dead end against the latest guess, and against the cells of the constraint that failed.
    pub fn blame(&mut self, guessed: usize, cells: &[u16]) {
        cells.iter().for_each(|&cell| self.by_cell[usize::from(cell)] += self.next);
        self.by_cell[guessed] += self.next;
        self.next *= GROWTH;
        if self.next > 1e10 {
            self.by_cell.iter_mut().for_each(|weight| *weight = (*weight / self.next).max(1e-10));
            self.next = 1.0;
        }
    }
}

#[derive(Default)]
pub struct Chooser {
    /// They are empty until the first guess, since many puzzles need none.
    pub weights: Weights,
}

impl Chooser {
    pub fn reset(&mut self) {
        self.weights.by_cell.clear();
    }

    /// The choice with the most weight for each of its candidates. `None` if the grid is full.
    #[inline(always)]
    pub fn choose<const W: usize>(
        &mut self,
        network: &Network<W>,
        position: &VariantPosition<W>,
    ) -> Option<Choice> {
        if self.weights.by_cell.is_empty() && !position.open.is_empty() {
            // A cell starts with the number of its constraints.
            self.weights = Weights::new(network.watchers.iter().map(|groups| groups.len() as f32).collect());
        }
        let (mut best, mut best_score) = (None, -1.0);
        position.open.each(
            #[inline(always)]
            |cell| {
                let score =
                    self.weights.by_cell[cell] / (position.get(cell).count_ones() as f32 - FEW_CANDIDATES);
                if score > best_score {
                    (best, best_score) = (Some(cell), score);
                }
            },
        );
        let mut choice = Choice::lowest(best?, position.get(best?));
        if position.get(choice.cell).count_ones() == 2 {
            return Some(choice);
        }
        // A digit with two places in a house may be better than a cell with many candidates.
        for constraint in &network.constraints {
            let Constraint::House { cells } = *constraint else { continue };
            let pairs = houses::digits_with_two_places(position, network.cells_in(cells));
            for cell in network.cells_in(cells).iter().map(|&cell| usize::from(cell)) {
                let score = self.weights.by_cell[cell];
                if position.get(cell) & pairs != 0 && score > best_score {
                    (choice, best_score) = (Choice::lowest(cell, position.get(cell) & pairs), score);
                }
            }
        }
        Some(choice)
    }
}
