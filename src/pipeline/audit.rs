//! Finds the facts that cost more than a verdict: ratings, and the clues that can be removed.

use sudokud_core::grid::PuzzleRef;
use sudokud_core::solve::{Answer, Answers, Budget};
use sudokud_core::{minimal, rating};

use crate::outcome::Facts;

/// Which facts a run asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AuditOptions {
    pub rate: bool,
    pub minimal: bool,
}

impl AuditOptions {
    pub fn is_any(self) -> bool {
        self.rate || self.minimal
    }

    /// False if time ran out before every fact was found.
    #[inline]
    pub fn is_met_by(self, facts: &Facts) -> bool {
        facts.rating.is_some() == self.rate && facts.removable.is_some() == self.minimal
    }

    /// The facts of each puzzle, or an empty list if none are asked for. Only a puzzle with one
    /// solution has any.
    pub(super) fn find_facts(self, puzzles: &[PuzzleRef], answers: &Answers, budget: Budget) -> Vec<Facts> {
        if !self.is_any() {
            return Vec::new();
        }
        let mut facts = vec![Facts::default(); puzzles.len()];
        let unique: Vec<usize> =
            (0..puzzles.len()).filter(|&index| matches!(answers.get(index), Answer::Unique(_))).collect();
        if self.minimal {
            let puzzles: Vec<_> = unique.iter().map(|&index| puzzles[index]).collect();
            for (&index, removable) in unique.iter().zip(minimal::removable(&puzzles, budget)) {
                facts[index].removable = removable;
            }
        }
        if self.rate {
            for &index in &unique {
                facts[index].rating = rating::rate(puzzles[index], budget);
            }
        }
        facts
    }
}
