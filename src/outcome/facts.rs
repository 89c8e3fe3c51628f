//! What the audit finds out about one puzzle, and how the puzzles of a run are spread over those facts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use sudokud_core::grid::{ExtraRule, PuzzleRef, cell_name};
use sudokud_core::{Difficulty, Rating, Technique};
use sudokud_core::{Mend, Repairs};

/// The audit of a puzzle. A fact is `None` if it was not asked for, or time ran out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    pub rating: Option<Rating>,
    /// A puzzle that is rated above all the bands has none.
    pub band: Option<SmolStr>,
    /// The cells of which any one clue can be removed, with the solution still unique.
    pub removable: Option<Vec<usize>>,
    /// The cages, dots and lines of which any one can be removed likewise.
    pub removable_rules: Vec<ExtraRule>,
    /// It has clues that were not read, and so were not tried.
    pub has_unread_clues: bool,
    /// The number of solutions, up to the limit that was asked for.
    pub solutions: Option<u64>,
    pub repairs: Option<Repairs>,
}

pub static NO_FACTS: Facts = Facts {
    rating: None,
    band: None,
    removable: None,
    removable_rules: Vec::new(),
    has_unread_clues: false,
    solutions: None,
    repairs: None,
};

impl Facts {
    /// Whether it has any of the facts that only a puzzle with one solution can have.
    pub fn is_audited(&self) -> bool {
        self.rating.is_some() || self.removable.is_some()
    }

    pub fn best_mend(&self) -> Option<&Mend> {
        self.repairs.as_ref()?.mends.first()
    }

    /// One clue to spare proves that it is not. That it is cannot be known while it has unread clues.
    pub fn is_minimal(&self) -> Option<bool> {
        let is_minimal = self.removable.as_ref()?.is_empty() && self.removable_rules.is_empty();
        Some(is_minimal).filter(|&is| !(is && self.has_unread_clues))
    }

    pub fn removable_rule_names(&self) -> Vec<String> {
        self.removable_rules.iter().map(ExtraRule::to_string).collect()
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

pub struct BandCount<'a> {
    /// `None` for the puzzles that are above all the bands.
    pub band: Option<&'a str>,
    pub puzzles: u64,
}

/// How many puzzles have each number of clues, and each difficulty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Census {
    /// The number of puzzles, by their number of clues. The last entry is never 0.
    pub clues: Vec<u64>,
    /// The number of puzzles, by their rating.
    pub ratings: BTreeMap<Rating, u64>,
    /// The band of each of those ratings that has one.
    band_names: BTreeMap<Difficulty, SmolStr>,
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
            if let Some(band) = &facts.band {
                self.band_names.entry(rating.difficulty).or_insert_with(|| band.clone());
            }
        }
        if let Some(is_minimal) = facts.is_minimal() {
            *self.minimal.get_or_insert(0) += u64::from(is_minimal);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.clues.iter().enumerate().for_each(|(clues, &count)| self.add_clues(clues, count));
        other.ratings.iter().for_each(|(&rating, count)| *self.ratings.entry(rating).or_default() += count);
        self.band_names.extend(other.band_names.clone());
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

    /// From the easiest to the hardest.
    pub fn bands(&self) -> Vec<BandCount<'_>> {
        let mut counts: Vec<BandCount> = Vec::new();
        for (rating, &puzzles) in &self.ratings {
            let band = self.band_names.get(&rating.difficulty).map(SmolStr::as_str);
            match counts.last_mut().filter(|last| last.band == band) {
                Some(last) => last.puzzles += puzzles,
                None => counts.push(BandCount { band, puzzles }),
            }
        }
        counts
    }

    pub fn clue_range(&self) -> Option<std::ops::RangeInclusive<usize>> {
        Some(self.clues.iter().position(|&count| count > 0)?..=self.clues.len() - 1)
    }
}
