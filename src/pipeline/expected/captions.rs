//! Checks the number and the grade that each puzzle of the input goes by, and the number of its answer.

use super::align::Alignment;
use super::grades::check_grades;
use super::list::{ExpectedPuzzles, ListedPuzzle};
use super::matched::{CaptionFault, MatchedPuzzle};
use super::numbering::{NumberedPuzzle, due_numbers, number_in};
use crate::outcome::ClaimFault;
use crate::spell::counted;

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
    notes.extend(check_ids(&all, &mut take));
    notes.extend(check_numbers(&printed, &expected.name, &mut take));
    notes.extend(check_grades(&all, &expected.name, &mut take));
    notes
}

/// Two files that mostly have the same ids must have them all the same.
fn check_ids(all: &[MatchedPuzzle], take: &mut impl FnMut(CaptionFault)) -> Option<String> {
    let with_ids = || {
        all.iter().filter(|it| {
            it.own.printed.is_none() && !it.own.place.id.is_empty() && !it.wanted.place.id.is_empty()
        })
    };
    let differing = || with_ids().filter(|it| it.own.place.id != it.wanted.place.id);
    if differing().count() * 2 >= with_ids().count() {
        return differing().next().map(|_| "Ids were not compared, since most of them differ.".into());
    }
    for it in differing() {
        let message =
            format!("This is {}, but its id is \"{}\". Correct that.", it.wanted.name(), it.own.place.id);
        take(CaptionFault { at: it.at, fault: ClaimFault::WrongNumber, message });
    }
    None
}

fn check_numbers(printed: &[MatchedPuzzle], bank: &str, take: &mut impl FnMut(CaptionFault)) -> Vec<String> {
    let numbered = printed.iter().filter(|it| it.printed_number().is_some()).count();
    if numbered * 2 <= printed.len() {
        let note = "Numbers were not checked, since the text has none beside the grids. A scan or a picture has no text.";
        return printed.first().map(|_| note.into()).into_iter().collect();
    }
    let answers = || printed.iter().flat_map(|it| &it.own.printed).filter(|it| it.answer_place.is_some());
    let has_answer_numbers = answers().filter(|it| it.of_answer.is_some()).count() * 2 > answers().count();
    let numbered = |it: &MatchedPuzzle| NumberedPuzzle {
        printed: number_in(it.printed_number().unwrap_or("")),
        id: number_in(&it.wanted.place.id),
        position_in_book: it.at,
        position_in_bank: it.position,
    };
    let right = due_numbers(&printed.iter().map(numbered).collect::<Vec<_>>());
    for (it, right) in printed.iter().zip(&right) {
        let name = match &it.wanted.place.id {
            id if number_in(id) == *right => id.clone(),
            _ => right.iter().map(i64::to_string).collect::<Vec<_>>().join("."),
        };
        let mut check = |number: Option<&str>, subject: &str| {
            let message = match number {
                _ if right.is_empty() => return,
                Some(number) if number_in(number) == *right => return,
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
    let follows_ids = printed.iter().zip(&right).all(|(it, right)| number_in(&it.wanted.place.id) == *right);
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
