//! How the puzzles of a run are spread over clue counts and difficulties.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Facts, Technique};
use crate::grid::Puzzle;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Census {
    /// By clue count.
    #[serde(serialize_with = "as_map")]
    pub clues: Vec<u64>,
    /// By hardest technique, the easiest first.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub techniques: BTreeMap<Technique, u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub minimal: Option<u64>,
}

fn as_map<S: serde::Serializer>(clues: &[u64], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(clues.iter().enumerate().filter(|(_, count)| **count > 0))
}

impl Census {
    #[inline]
    fn add_clues(&mut self, clues: usize, count: u64) {
        if self.clues.len() <= clues {
            self.clues.resize(clues + 1, 0);
        }
        self.clues[clues] += count;
    }

    #[inline]
    pub fn add(&mut self, puzzle: Puzzle, facts: &Facts) {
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
