//! What the audit finds out about one puzzle, and how the puzzles of a run are spread over those facts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sudokud_core::grid::{PuzzleRef, cell_name};
use sudokud_core::mend::{Mend, Repairs};
use sudokud_core::rating::{Difficulty, Rating, Technique};

/// The audit of a puzzle. A fact is `None` if it was not asked for, or time ran out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    pub rating: Option<Rating>,
    /// The cells of which any one clue can be removed, with the solution still unique.
    pub removable: Option<Vec<usize>>,
    /// It has clues besides its givens, such as cages, and nobody has tried to do without those.
    pub has_other_clues: bool,
    /// The number of solutions, up to the limit that was asked for.
    pub solutions: Option<u64>,
    pub repairs: Option<Repairs>,
}

/// A range of ratings, in the words that puzzles are published under.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Band {
    Easy,
    Medium,
    Hard,
    Expert,
    Extreme,
}

impl Band {
    pub const ALL: [Self; 5] = [Self::Easy, Self::Medium, Self::Hard, Self::Expert, Self::Extreme];

    pub fn of(rating: Rating) -> Self {
        match rating.technique {
            it if it < Technique::SingleByPointing => Self::Easy,
            it if it < Technique::Pointing => Self::Medium,
            it if it < Technique::XyWing => Self::Hard,
            it if it < Technique::ForcingChain => Self::Expert,
            _ => Self::Extreme,
        }
    }

    pub fn name(self) -> &'static str {
        ["easy", "medium", "hard", "expert", "extreme"][self as usize]
    }
}

pub static NO_FACTS: Facts =
    Facts { rating: None, removable: None, has_other_clues: false, solutions: None, repairs: None };

impl Facts {
    /// Whether it has any of the facts that only a puzzle with one solution can have.
    pub fn is_audited(&self) -> bool {
        self.rating.is_some() || self.removable.is_some()
    }

    pub fn best_mend(&self) -> Option<&Mend> {
        self.repairs.as_ref()?.mends.first()
    }

    /// One given to spare proves that it is not. That it is cannot be known while it has other clues.
    pub fn is_minimal(&self) -> Option<bool> {
        self.removable.as_ref().map(Vec::is_empty).filter(|&is| !(is && self.has_other_clues))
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

/// The puzzles whose hardest step is one technique, and the range of their ratings.
#[derive(Clone, Copy, Debug)]
pub struct TechniqueCount {
    pub technique: Technique,
    pub lowest: Difficulty,
    pub highest: Difficulty,
    pub puzzles: u64,
}

/// How many puzzles have each number of clues, and each difficulty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Census {
    /// The number of puzzles, by their number of clues. The last entry is never 0.
    pub clues: Vec<u64>,
    /// The number of puzzles, by their rating.
    pub ratings: BTreeMap<Rating, u64>,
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
            *self.ratings.entry(rating).or_default() += 1;
        }
        if let Some(is_minimal) = facts.is_minimal() {
            *self.minimal.get_or_insert(0) += u64::from(is_minimal);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.clues.iter().enumerate().for_each(|(clues, &count)| self.add_clues(clues, count));
        other.ratings.iter().for_each(|(&rating, count)| *self.ratings.entry(rating).or_default() += count);
        if let Some(minimal) = other.minimal {
            *self.minimal.get_or_insert(0) += minimal;
        }
    }

    pub fn is_audited(&self) -> bool {
        self.minimal.is_some() || !self.ratings.is_empty()
    }

    /// From the easiest to the hardest.
    pub fn techniques(&self) -> Vec<TechniqueCount> {
        let mut counts = BTreeMap::new();
        for (&Rating { difficulty, technique }, puzzles) in &self.ratings {
            let first = TechniqueCount { technique, lowest: difficulty, highest: difficulty, puzzles: 0 };
            let count = counts.entry(technique).or_insert(first);
            (count.highest, count.puzzles) = (difficulty, count.puzzles + puzzles);
        }
        counts.into_values().collect()
    }

    pub fn bands(&self) -> BTreeMap<Band, u64> {
        let mut bands = BTreeMap::new();
        self.ratings.iter().for_each(|(&rating, count)| *bands.entry(Band::of(rating)).or_default() += count);
        bands
    }

    pub fn clue_range(&self) -> Option<std::ops::RangeInclusive<usize>> {
        Some(self.clues.iter().position(|&count| count > 0)?..=self.clues.len() - 1)
    }
}
