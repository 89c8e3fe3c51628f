//! Finds the bands that put the most puzzles under the grade that their file states.

use std::collections::BTreeSet;

use sudokud_core::{Difficulty, Technique};

use crate::outcome::{Band, GradeScale};

/// Bands for the first few labels, and how many puzzles they get right.
#[derive(Clone, Default)]
struct PartialBands {
    highest: Vec<Difficulty>,
    fitting: u64,
}

/// Suggests nothing unless each label gets a range of ratings, and most puzzles fit.
pub fn fit_bands(scale: &mut GradeScale) {
    let ratings: BTreeSet<Difficulty> =
        scale.labels.iter().flat_map(|label| label.ratings.keys()).copied().collect();
    // For each rating, the best choice whose last band ends there.
    let mut choices = vec![PartialBands::default()];
    for label in &scale.labels {
        let ending_at = |&end: &Difficulty| {
            let extended = |before: &PartialBands| {
                let is_within = |rating: &Difficulty| {
                    *rating <= end && before.highest.last().is_none_or(|last| rating > last)
                };
                let own: u64 = label
                    .ratings
                    .iter()
                    .filter(|(rating, _)| is_within(rating))
                    .map(|(_, count)| count)
                    .sum();
                (own > 0).then(|| PartialBands {
                    highest: [&before.highest[..], &[end]].concat(),
                    fitting: before.fitting + own,
                })
            };
            // Of equal choices, that with the tightest bands is taken.
            choices.iter().rev().filter_map(extended).max_by_key(|choice| choice.fitting)
        };
        choices = ratings.iter().filter_map(ending_at).collect();
    }
    let is_good = |best: &PartialBands| scale.labels.len() > 1 && best.fitting * 2 > scale.puzzles();
    let Some(PartialBands { mut highest, fitting }) = choices.pop().filter(is_good) else { return };
    highest.pop();
    highest.push(Technique::BeyondChains.difficulty());
    scale.suggested = scale
        .labels
        .iter()
        .zip(highest)
        .map(|(label, highest)| Band { name: label.name.clone(), highest })
        .collect();
    scale.fitting = fitting;
}
