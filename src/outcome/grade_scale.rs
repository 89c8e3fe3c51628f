//! A file's own grades, with the ratings that each was given to.

use std::collections::BTreeMap;

use smol_str::SmolStr;
use sudokud_core::Difficulty;

use super::bands::Band;

/// One grade or, where a file has many numbers for grades, a range of them.
#[derive(Clone, Debug, Default)]
pub struct GradeLabel {
    pub name: SmolStr,
    /// The number of its puzzles, by their rating. It is never empty.
    pub ratings: BTreeMap<Difficulty, u64>,
}

impl GradeLabel {
    pub fn puzzles(&self) -> u64 {
        self.ratings.values().sum()
    }

    /// The rating that so many of its puzzles come before, if they are put in order.
    pub fn rating_at(&self, mut before: u64) -> Difficulty {
        let mut found = Difficulty::from_value(0.0);
        for (&rating, &count) in &self.ratings {
            found = rating;
            let Some(left) = before.checked_sub(count) else { break };
            before = left;
        }
        found
    }

    pub fn lowest(&self) -> Difficulty {
        self.rating_at(0)
    }

    pub fn median(&self) -> Difficulty {
        self.rating_at(self.puzzles() / 2)
    }

    pub fn highest(&self) -> Difficulty {
        self.rating_at(u64::MAX)
    }
}

#[derive(Clone, Debug, Default)]
pub struct GradeScale {
    /// From the easiest to the hardest.
    pub labels: Vec<GradeLabel>,
    /// Bands that fit the labels. It is empty if the user has bands, or if the labels do not rise with the ratings.
    pub suggested: Vec<Band>,
    /// How many puzzles those would put in the band that the file states.
    pub fitting: u64,
}

impl GradeScale {
    pub fn puzzles(&self) -> u64 {
        self.labels.iter().map(GradeLabel::puzzles).sum()
    }
}
