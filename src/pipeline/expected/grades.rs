//! Compares the grades of the input with those of the expected puzzles.

use std::collections::{BTreeMap, BTreeSet};

use sudokud_read::{grade_key, is_same_grade};

use super::matched::{CaptionFault, MatchedPuzzle};
use crate::outcome::ClaimFault;
use crate::spell::counted;

/// Returns a note if they could not all be compared as they stand.
pub fn check_grades(
    all: &[MatchedPuzzle],
    bank: &str,
    take: &mut impl FnMut(CaptionFault),
) -> Option<String> {
    let graded: Vec<_> = all.iter().filter(|it| !it.wanted.grade.is_empty()).collect();
    let stated = graded.iter().filter(|it| !it.own.grade.is_empty()).count();
    if graded.is_empty() {
        return all
            .iter()
            .any(|it| !it.own.grade.is_empty())
            .then(|| format!("Grades were not compared, since {bank} states none."));
    } else if stated == 0 {
        return Some("Grades were not compared, since none was found beside the input's grids.".into());
    }
    let is_full_row =
        |it: &&MatchedPuzzle| it.own.grade.matches('★').count() >= 5 && it.own.grade == graded[0].own.grade;
    if graded.len() > 1
        && graded.iter().all(is_full_row)
        && graded.iter().any(|it| it.wanted.grade != graded[0].wanted.grade)
    {
        return Some("Grades were not compared, since each grid has the same row of stars, and their colours are not read.".into());
    }
    // A book may print stars for the bank's words. Each of those must then always be printed alike.
    let known: BTreeSet<_> = graded.iter().map(|it| grade_key(&it.wanted.grade)).collect();
    let is_translated = graded.iter().all(|it| !known.contains(&grade_key(&it.own.grade)));
    let mut printed_as: BTreeMap<String, BTreeMap<&str, usize>> = BTreeMap::new();
    for it in graded.iter().filter(|it| is_translated && !it.own.grade.is_empty()) {
        *printed_as.entry(grade_key(&it.wanted.grade)).or_default().entry(&it.own.grade).or_default() += 1;
    }
    let usual = |counts: &BTreeMap<&str, usize>| {
        counts.iter().max_by_key(|&(_, count)| count).map(|(grade, _)| grade.to_string())
    };
    for it in &graded {
        let right = printed_as
            .get(&grade_key(&it.wanted.grade))
            .and_then(usual)
            .unwrap_or(it.wanted.grade.to_string());
        let message = match &*it.own.grade {
            "" if stated * 2 > graded.len() => {
                format!(
                    "No grade was found beside it, where \"{right}\" is due, as in {}. Add it, or check its spelling.",
                    it.wanted.place
                )
            }
            own if own.is_empty() || is_same_grade(own, &right) => continue,
            own => format!(
                "Its grade is given as \"{own}\", where \"{right}\" is due, as in {}. Correct it.",
                it.wanted.place
            ),
        };
        take(CaptionFault { at: it.at, fault: ClaimFault::WrongGrade, message });
    }
    // A whole chapter may be printed under another's grade.
    let mut first_printed_as: BTreeMap<String, &str> = BTreeMap::new();
    let mut seen = BTreeSet::new();
    for it in graded.iter().filter(|it| seen.insert(grade_key(&it.wanted.grade))) {
        let Some(printed) = printed_as.get(&grade_key(&it.wanted.grade)).and_then(usual) else { continue };
        if let Some(other) = first_printed_as.insert(grade_key(&printed), &it.wanted.grade) {
            let message = format!(
                "The grade \"{}\" is given as \"{printed}\" from here on, and so is \"{other}\". Give each its own.",
                it.wanted.grade
            );
            take(CaptionFault { at: it.at, fault: ClaimFault::WrongGrade, message });
        }
    }
    let pairs: Vec<_> = printed_as
        .iter()
        .filter_map(|(grade, counts)| Some(format!("\"{}\" for \"{grade}\"", usual(counts)?)))
        .collect();
    match () {
        () if is_translated => Some(format!("The input has other grades than {bank}: {}.", pairs.join(", "))),
        () if stated * 2 <= graded.len() => Some(format!(
            "Only {} could be compared, since none was found beside the other grids.",
            counted(stated as u64, "grade")
        )),
        () => None,
    }
}
