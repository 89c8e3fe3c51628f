//! Checks the number and the grade that each puzzle of the input goes by, and the number of its answer.

use std::collections::BTreeMap;

use sudokud_read::{grade_key, is_same_grade};

use super::align::Alignment;
use super::list::{ExpectedPuzzles, ListedPuzzle};
use crate::outcome::ClaimFault;
use crate::spell::counted;

pub struct CaptionFault {
    /// The puzzle's position in the input.
    pub at: usize,
    pub fault: ClaimFault,
    pub message: String,
}

/// A puzzle of the input, and the expected one that it is.
#[derive(Clone, Copy)]
struct MatchedPuzzle<'a> {
    at: usize,
    own: &'a ListedPuzzle,
    position: usize,
    wanted: &'a ListedPuzzle,
}

impl MatchedPuzzle<'_> {
    fn printed_number(&self) -> Option<&str> {
        self.own.printed.as_ref()?.own.as_deref()
    }
}

/// Returns notes on what was compared, and on what could not be.
pub fn check_captions(
    input: &[ListedPuzzle],
    expected: &ExpectedPuzzles,
    alignments: &[Alignment],
    mut take: impl FnMut(CaptionFault),
) -> Vec<String> {
    let matched = |(at, alignment): (usize, &Alignment)| {
        let position = alignment.expected()?;
        Some(MatchedPuzzle { at, own: &input[at], position, wanted: &expected.puzzles[position] })
    };
    let all: Vec<_> = alignments.iter().enumerate().filter_map(matched).collect();
    let printed: Vec<_> = all.iter().copied().filter(|it| it.own.printed.is_some()).collect();
    let mut notes = vec![format!(
        "The input was compared with the {} of {}.",
        counted(expected.puzzles.len() as u64, "puzzle"),
        expected.name
    )];
    check_ids(&all, &mut take);
    notes.extend(check_numbers(&printed, &expected.name, &mut take));
    notes.extend(check_grades(&all, &expected.name, &mut take));
    notes
}

/// Two files that mostly have the same ids must have them all the same.
fn check_ids(all: &[MatchedPuzzle], take: &mut impl FnMut(CaptionFault)) {
    let with_ids = || all.iter().filter(|it| !it.own.place.id.is_empty() && !it.wanted.place.id.is_empty());
    let differing = || with_ids().filter(|it| it.own.place.id != it.wanted.place.id);
    if differing().count() * 2 < with_ids().count() {
        for it in differing() {
            let message =
                format!("This is {}, but its id is \"{}\". Correct that.", it.wanted.name(), it.own.place.id);
            take(CaptionFault { at: it.at, fault: ClaimFault::WrongNumber, message });
        }
    }
}

/// The runs of digits in a text, so that `No. 7` and `P-007` have the same.
fn numbers_in(text: &str) -> Vec<i64> {
    text.split(|symbol: char| !symbol.is_ascii_digit())
        .filter_map(|run| run.parse().ok())
        .filter(|&it| it < 1 << 60)
        .collect()
}

/// What the numbers should be, under each way of numbering a book. The way that most of them follow is meant.
fn right_numbers(printed: &[MatchedPuzzle]) -> Vec<Vec<i64>> {
    let numbers: Vec<_> =
        printed.iter().map(|it| it.printed_number().map(numbers_in).unwrap_or_default()).collect();
    let counting = |position_of: fn(&MatchedPuzzle) -> usize| {
        let mut right = Vec::new();
        // Each chapter may start again at 1.
        let is_restart =
            |at: usize| numbers[at] == [1] && numbers.get(at + 1).is_some_and(|next| *next == [2]);
        let indexes: Vec<_> = (0..printed.len()).collect();
        for chapter in indexes.chunk_by(|_, &next| !is_restart(next)) {
            let mut offsets: BTreeMap<i64, usize> = BTreeMap::new();
            for &at in chapter {
                numbers[at].last().inspect(|&number| {
                    *offsets.entry(number - position_of(&printed[at]) as i64).or_default() += 1
                });
            }
            let offset =
                offsets.into_iter().rev().max_by_key(|&(_, count)| count).map_or(1, |(offset, _)| offset);
            // Only the last run of digits counts up.
            let start = |at: usize| numbers[at].split_last().map_or(&[][..], |(_, start)| start);
            right.extend(
                chapter.iter().map(|&at| [start(at), &[position_of(&printed[at]) as i64 + offset]].concat()),
            );
        }
        right
    };
    let by_id = printed.iter().map(|it| numbers_in(&it.wanted.place.id)).collect();
    let ways: [Vec<Vec<i64>>; 3] = [counting(|it| it.at), counting(|it| it.position), by_id];
    let followers = |way: &Vec<Vec<i64>>| {
        way.iter().zip(&numbers).filter(|(right, own)| !own.is_empty() && right == own).count()
    };
    ways.into_iter().max_by_key(followers).unwrap_or_default()
}

fn check_numbers(printed: &[MatchedPuzzle], bank: &str, take: &mut impl FnMut(CaptionFault)) -> Vec<String> {
    let numbered = printed.iter().filter(|it| it.printed_number().is_some()).count();
    if numbered * 2 <= printed.len() {
        let note = "Numbers were not checked, since the text has none beside the grids. A scan or a picture has no text.";
        return printed.first().map(|_| note.into()).into_iter().collect();
    }
    let answers = || printed.iter().flat_map(|it| &it.own.printed).filter(|it| it.answer_place.is_some());
    let has_answer_numbers = answers().filter(|it| it.of_answer.is_some()).count() * 2 > answers().count();
    let right = right_numbers(printed);
    for (it, right) in printed.iter().zip(&right) {
        let name = right.iter().map(i64::to_string).collect::<Vec<_>>().join("-");
        let mut check = |number: Option<&str>, subject: &str| {
            let message = match number {
                _ if right.is_empty() => return,
                Some(number) if numbers_in(number) == *right => return,
                Some(number) => format!("{subject} numbered {number}, where {name} is due. Correct that."),
                None => format!("{subject} not numbered, where {name} is due. Add the number."),
            };
            take(CaptionFault { at: it.at, fault: ClaimFault::WrongNumber, message });
        };
        check(it.printed_number(), "It is");
        if let Some(numbers) = it.own.printed.as_ref().filter(|_| has_answer_numbers)
            && let Some(place) = &numbers.answer_place
        {
            check(numbers.of_answer.as_deref(), &format!("Its answer, {place}, is"));
        }
    }
    let follows_ids = printed.iter().zip(&right).all(|(it, right)| numbers_in(&it.wanted.place.id) == *right);
    let mut notes = vec![match follows_ids {
        true => format!("The printed numbers were checked against the ids in {bank}."),
        false => {
            format!("The printed numbers are not the ids in {bank}, so it was checked that they count up.")
        }
    }];
    let lacks_answer_numbers = !has_answer_numbers && answers().next().is_some();
    notes.extend(
        lacks_answer_numbers
            .then(|| "The answers' numbers were not checked, since the text has none beside them.".into()),
    );
    notes
}

fn check_grades(all: &[MatchedPuzzle], bank: &str, take: &mut impl FnMut(CaptionFault)) -> Option<String> {
    let graded: Vec<_> = all.iter().filter(|it| !it.wanted.grade.is_empty()).collect();
    let stated = graded.iter().filter(|it| !it.own.grade.is_empty()).count();
    if graded.is_empty() {
        return all
            .iter()
            .any(|it| !it.own.grade.is_empty())
            .then(|| format!("Grades were not compared, since {bank} states none."));
    } else if stated == 0 {
        return Some("Grades were not compared, since the input's text has none beside its grids.".into());
    }
    // A book may print stars for the bank's words. Each of those must then always be printed alike.
    let is_translated = graded.iter().all(|it| !is_same_grade(&it.own.grade, &it.wanted.grade)) && {
        let known: std::collections::BTreeSet<_> =
            graded.iter().map(|it| grade_key(&it.wanted.grade)).collect();
        graded.iter().all(|it| !known.contains(&grade_key(&it.own.grade)))
    };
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
                format!("It has no grade, where \"{right}\" is due, as in {}. Add it.", it.wanted.place)
            }
            own if own.is_empty() || is_same_grade(own, &right) => continue,
            own => format!(
                "Its grade is given as \"{own}\", where \"{right}\" is due, as in {}. Correct it.",
                it.wanted.place
            ),
        };
        take(CaptionFault { at: it.at, fault: ClaimFault::WrongGrade, message });
    }
    let pairs: Vec<_> = printed_as
        .iter()
        .filter_map(|(grade, counts)| Some(format!("\"{}\" for \"{grade}\"", usual(counts)?)))
        .collect();
    match () {
        () if is_translated => Some(format!("The input has other grades than {bank}: {}.", pairs.join(", "))),
        () if stated * 2 <= graded.len() => Some(format!(
            "Only {} could be compared, since the other puzzles state none.",
            counted(stated as u64, "grade")
        )),
        () => None,
    }
}
