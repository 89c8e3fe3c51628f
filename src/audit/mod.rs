//! Facts about puzzles beyond their verdicts.

mod canonical;
mod census;
mod duplicates;
mod minimal;
pub mod rating;
mod register;

mod symmetry;

pub use census::Census;
pub use duplicates::{Duplicates, Key, Keyer, Place};
pub use rating::{Rating, Technique};
pub use register::{Firsts, Register, Ticket};
pub use symmetry::Symmetry;

use crate::grid::Puzzle;
use crate::solve::Budget;

/// The costly facts that a run asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wanted {
    pub rating: bool,
    pub minimal: bool,
}

/// What was found out about a puzzle with one solution. A fact is `None` if
/// it was not wanted, or if time ran out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    pub rating: Option<Rating>,
    /// The clues that can each go, on their own, and leave one solution.
    pub removable: Option<Vec<usize>>,
}

pub static NO_FACTS: Facts = Facts { rating: None, removable: None };

impl Facts {
    pub fn is_minimal(&self) -> Option<bool> {
        self.removable.as_ref().map(Vec::is_empty)
    }
}

impl Wanted {
    pub fn is_any(self) -> bool {
        self.rating || self.minimal
    }

    pub fn is_met_by(self, facts: &Facts) -> bool {
        facts.rating.is_some() == self.rating && facts.removable.is_some() == self.minimal
    }

    /// Each of the puzzles must have exactly one solution.
    pub fn facts(self, puzzles: &[Puzzle], budget: Budget) -> Vec<Facts> {
        let mut removable =
            if self.minimal { minimal::removable(puzzles, budget) } else { Vec::new() }.into_iter();
        let facts = |&puzzle| Facts {
            rating: self.rating.then(|| rating::rate(puzzle, budget)).flatten(),
            removable: removable.next().flatten(),
        };
        puzzles.iter().map(facts).collect()
    }
}
