//! Takes a file's grades as a scale of its own, and finds the few puzzles that are far out of line with it.

use std::collections::{BTreeMap, HashMap};

use smol_str::{SmolStr, format_smolstr};
use sudokud_core::{Difficulty, Technique};
use sudokud_read::grade_key;

use super::findings::ClaimFindings;
use super::fit_bands::fit_bands;
use crate::outcome::{ClaimFault, GradeLabel, GradeScale};
use crate::pipeline::duplicates::Place;
use crate::pipeline::matching::Places;

/// With more grades than this, those that are numbers are put in ranges, and any others are no scale.
const MOST_LABELS: usize = 12;
/// Further grades are not looked at.
const MOST_GRADES: usize = 20_000;
/// Fewer puzzles do not show what is usual for a grade.
const FEWEST_PUZZLES: u64 = 4;
/// A range of numbers has at least so many.
const FEWEST_IN_RANGE: u64 = 8;
/// An odd puzzle is rated at least this far from the usual ones of its grade. That is more than a band.
const LEAST_GAP: f64 = 1.95;
/// So many are kept of the puzzles with one grade and one rating.
const MOST_PLACES: usize = 100;

#[derive(Default)]
struct GradedPuzzles {
    label: GradeLabel,
    places: BTreeMap<Difficulty, Vec<Place>>,
}

#[derive(Default)]
pub struct StatedGrades {
    /// In the order in which they came.
    grades: Vec<GradedPuzzles>,
    /// Each grade's position there, by all its spellings.
    positions: HashMap<String, usize>,
}

impl StatedGrades {
    pub fn add(&mut self, grade: &str, rating: Difficulty, place: impl FnOnce() -> Place) {
        if !self.positions.contains_key(grade) && self.positions.len() < MOST_GRADES {
            let position = *self.positions.entry(grade_key(grade)).or_insert(self.grades.len());
            self.positions.insert(grade.into(), position);
            if position == self.grades.len() {
                let label = GradeLabel { name: grade.into(), ratings: BTreeMap::new() };
                self.grades.push(GradedPuzzles { label, places: BTreeMap::new() });
            }
        }
        let Some(own) = self.positions.get(grade).map(|&position| &mut self.grades[position]) else { return };
        *own.label.ratings.entry(rating).or_default() += 1;
        let places = own.places.entry(rating).or_default();
        places.extend((places.len() < MOST_PLACES).then(place));
    }

    pub fn judge(self, has_bands: bool, places: &Places, found: &mut ClaimFindings) {
        let is_listed = self.grades.len() <= MOST_LABELS;
        let groups = if is_listed { by_difficulty(self.grades) } else { in_ranges(self.grades) };
        let mut scale =
            GradeScale { labels: groups.iter().map(Group::label).collect(), ..GradeScale::default() };
        if !has_bands {
            groups.iter().zip(&scale.labels).for_each(|(group, label)| group.find_odd(label, places, found));
            if is_listed {
                fit_bands(&mut scale);
            }
        }
        found.grades = (!scale.labels.is_empty()).then_some(scale);
    }
}

/// The grades that are judged together. It is never empty.
struct Group(Vec<GradedPuzzles>);

fn by_difficulty(mut grades: Vec<GradedPuzzles>) -> Vec<Group> {
    let mean_in_hundredths = |label: &GradeLabel| {
        let sum: f64 = label.ratings.iter().map(|(rating, &count)| rating.value() * count as f64).sum();
        (100.0 * sum / label.puzzles() as f64) as u64
    };
    grades.sort_by_key(|it| (it.label.median(), mean_in_hundredths(&it.label)));
    grades.into_iter().map(|it| Group(vec![it])).collect()
}

fn in_ranges(mut grades: Vec<GradedPuzzles>) -> Vec<Group> {
    let number = |it: &GradedPuzzles| it.label.name.parse::<f64>().ok();
    grades.retain(|it| number(it).is_some());
    grades.sort_by(|one, other| number(one).unwrap_or(0.0).total_cmp(&number(other).unwrap_or(0.0)));
    let all: u64 = grades.iter().map(|it| it.label.puzzles()).sum();
    let least = all.div_ceil(MOST_LABELS as u64).max(FEWEST_IN_RANGE);
    let (mut groups, mut in_last): (Vec<Group>, u64) = (Vec::new(), 0);
    for grade in grades {
        let puzzles = grade.label.puzzles();
        match groups.last_mut().filter(|_| in_last < least && puzzles < least) {
            Some(last) => last.0.push(grade),
            None => {
                groups.push(Group(vec![grade]));
                in_last = 0;
            }
        }
        in_last += puzzles;
    }
    groups
}

impl Group {
    fn label(&self) -> GradeLabel {
        let name: SmolStr = match &self.0[..] {
            [first, .., last] => format_smolstr!("{} to {}", first.label.name, last.label.name),
            _ => self.0[0].label.name.clone(),
        };
        let mut ratings = BTreeMap::new();
        for (&rating, count) in self.0.iter().flat_map(|it| &it.label.ratings) {
            *ratings.entry(rating).or_default() += count;
        }
        GradeLabel { name, ratings }
    }

    /// The usual ratings are those that are left when a few are set aside at each end. Their share shrinks as a
    /// grade grows, so a scale that merely differs from ours gets no flood.
    fn find_odd(&self, label: &GradeLabel, places: &Places, found: &mut ClaimFindings) {
        let count = label.puzzles();
        let few = count.isqrt().min(count / FEWEST_PUZZLES);
        let (lowest, highest) = (label.rating_at(few), label.rating_at(count - 1 - few));
        // Hardly any scale tells one long chain from another.
        let value = |rating: Difficulty| rating.min(Technique::AlternatingChain.difficulty()).value();
        let is_far = |rating: Difficulty| {
            (value(lowest) - value(rating)).max(value(rating) - value(highest)) > LEAST_GAP
        };
        let usual =
            if lowest == highest { lowest.to_string() } else { format!("from {lowest} to {highest}") };
        let is_inside = |at: usize| at > 0 && at + 1 < self.0.len();
        for (at, GradedPuzzles { label: own, places: by_rating }) in self.0.iter().enumerate() {
            // The ends of a range of numbers are its easiest and its hardest, so they are meant to stand out.
            let stands_out =
                |rating: Difficulty| self.0.len() == 1 || is_inside(at) || (at == 0) == (rating > highest);
            for (&rating, listed) in
                by_rating.iter().filter(|&(&rating, _)| is_far(rating) && stands_out(rating))
            {
                for &place in listed {
                    found.add(ClaimFault::OddGrade, || {
                        let message = format!(
                            "Its grade is given as \"{}\", but its rating is {rating}. Most puzzles of \"{}\" in this file are rated {usual}. Check the grade.",
                            own.name, label.name
                        );
                        (places.whole(place), message)
                    });
                }
                found.counts.add(ClaimFault::OddGrade, own.ratings[&rating] - listed.len() as u64);
            }
        }
    }
}
