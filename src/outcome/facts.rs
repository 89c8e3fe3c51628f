//! What the audit finds out about one puzzle, and how the puzzles of a run are spread over those facts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sudokud_core::grid::{PuzzleRef, cell_name};
use sudokud_core::rating::{Rating, Technique};

/// The audit of a puzzle with one solution. A fact is `None` if it was not asked for, or time ran out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    pub rating: Option<Rating>,
    /// The cells of which any one clue can be removed, with the solution still unique.
    pub removable: Option<Vec<usize>>,
}

pub static NO_FACTS: Facts = Facts { rating: None, removable: None };

impl Facts {
    pub fn is_empty(&self) -> bool {
        self.rating.is_none() && self.removable.is_none()
    }

    pub fn is_minimal(&self) -> Option<bool> {
        self.removable.as_ref().map(Vec::is_empty)
    }

    /// The names of the removable cells, such as `r3c7`.
    pub fn removable_names(&self, size: usize) -> Option<Vec<String>> {
        Some(self.removable.as_ref()?.iter().map(|&cell| cell_name(cell, size)).collect())
    }
}

/// A technique that is stored by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "&'static str", try_from = "String")]
pub struct TechniqueName(pub Technique);

impl From<TechniqueName> for &'static str {
    fn from(name: TechniqueName) -> Self {
        name.0.name()
    }
}

impl TryFrom<String> for TechniqueName {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        Technique::from_name(&name).map(Self).ok_or("unknown technique")
    }
}

/// How many puzzles have each number of clues, and each difficulty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Census {
    /// The number of puzzles, by their number of clues. The last entry is never 0.
    pub clues: Vec<u64>,
    /// The number of puzzles, by the hardest technique that they need.
    pub techniques: BTreeMap<Technique, u64>,
    /// The number of minimal puzzles, if that was looked into.
    pub minimal: Option<u64>,
}

impl Census {
    #[inline]
    pub fn add_clues(&mut self, clues: usize, count: u64) {
        if self.clues.len() <= clues {
            self.clues.resize(clues + 1, 0);
        }
        self.clues[clues] += count;
    }

    #[inline]
    pub fn add(&mut self, puzzle: PuzzleRef, facts: &Facts) {
        self.add_clues(puzzle.clues(), 1);
        if let Some(rating) = facts.rating {
            *self.techniques.entry(rating.technique).or_default() += 1;
        }
        if let Some(is_minimal) = facts.is_minimal() {
            *self.minimal.get_or_insert(0) += u64::from(is_minimal);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.clues.iter().enumerate().for_each(|(clues, &count)| self.add_clues(clues, count));
        other
            .techniques
            .iter()
            .for_each(|(&technique, count)| *self.techniques.entry(technique).or_default() += count);
        if let Some(minimal) = other.minimal {
            *self.minimal.get_or_insert(0) += minimal;
        }
    }

    pub fn is_audited(&self) -> bool {
        self.minimal.is_some() || !self.techniques.is_empty()
    }

    pub fn clue_range(&self) -> Option<std::ops::RangeInclusive<usize>> {
        Some(self.clues.iter().position(|&count| count > 0)?..=self.clues.len() - 1)
    }
}
