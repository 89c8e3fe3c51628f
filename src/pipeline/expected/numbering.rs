//! Works out how a book is numbered, and so which number is due for each of its puzzles.

use std::collections::{BTreeMap, BTreeSet};

/// The runs of digits in a text, so that `No. 7` and `P-007` have the same. It is empty if there are none.
pub type Number = Vec<i64>;

pub fn number_in(text: &str) -> Number {
    let runs = text.split(|symbol: char| !symbol.is_ascii_digit());
    runs.filter_map(|run| run.parse().ok()).filter(|&it| it < 1 << 60).collect()
}

pub struct NumberedPuzzle {
    pub printed: Number,
    /// That in the expected puzzle's id.
    pub id: Number,
    pub position_in_book: usize,
    pub position_in_bank: usize,
}

/// A book may count its own puzzles, count the bank's, or print their ids. The way that most numbers follow is meant.
pub fn due_numbers(puzzles: &[NumberedPuzzle]) -> Vec<Number> {
    let ids: Vec<Number> = puzzles.iter().map(|it| it.id.clone()).collect();
    let known: BTreeSet<_> = ids.iter().collect();
    let are_ids = puzzles.iter().filter(|it| known.contains(&it.printed)).count() * 2 > puzzles.len();
    // Ids that are all printed one too high count up as well, and must not pass for that.
    if are_ids
        && puzzles[0].printed != [1]
        && puzzles.iter().all(|it| it.position_in_book == it.position_in_bank)
    {
        return ids;
    }
    let ways =
        [counted_up(puzzles, |it| it.position_in_book), counted_up(puzzles, |it| it.position_in_bank), ids];
    let followers = |way: &Vec<Number>| {
        way.iter().zip(puzzles).filter(|(due, it)| !due.is_empty() && **due == it.printed).count()
    };
    ways.into_iter().max_by_key(followers).unwrap_or_default()
}

/// The count starts where most of the printed numbers say. Each chapter may start again at 1.
fn counted_up(puzzles: &[NumberedPuzzle], position_of: fn(&NumberedPuzzle) -> usize) -> Vec<Number> {
    let starts_chapter = |at: usize| match puzzles[at].printed.split_last() {
        Some((1, [])) => puzzles.get(at + 1).is_some_and(|next| next.printed == [2]),
        Some((1, chapter)) => !puzzles[at - 1].printed.starts_with(chapter),
        _ => false,
    };
    let (mut due, mut start) = (Vec::new(), 0);
    for end in (1..=puzzles.len()).filter(|&end| end == puzzles.len() || starts_chapter(end)) {
        let chapter = &puzzles[std::mem::replace(&mut start, end)..end];
        let mut offsets: BTreeMap<i64, usize> = BTreeMap::new();
        for offset in chapter.iter().filter_map(|it| Some(it.printed.last()? - position_of(it) as i64)) {
            *offsets.entry(offset).or_default() += 1;
        }
        let offset =
            offsets.into_iter().rev().max_by_key(|&(_, count)| count).map_or(1, |(offset, _)| offset);
        for puzzle in chapter {
            // In `3-07`, only the last run of digits counts up.
            let prefix = &puzzle.printed[..puzzle.printed.len().saturating_sub(1)];
            due.push([prefix, &[position_of(puzzle) as i64 + offset]].concat());
        }
    }
    due
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_may_have_its_chapter_in_front() {
        let printed = ["1.1", "1.2", "2.1", "3.1", "3.2", "3.3"].map(number_in);
        let puzzle = |at: usize| NumberedPuzzle {
            printed: printed[at].clone(),
            id: Vec::new(),
            position_in_book: at,
            position_in_bank: at,
        };
        assert_eq!(due_numbers(&[0, 1, 2, 3, 4, 5].map(puzzle)), printed);
    }

    #[test]
    fn the_way_that_most_numbers_follow_is_due() {
        for (printed, positions_in_bank, due) in [
            ([101, 102, 130, 104], [0, 1, 2, 3], [101, 102, 103, 104]),
            ([102, 103, 104, 105], [0, 1, 2, 3], [101, 102, 103, 104]),
            ([51, 52, 52, 54], [0, 1, 2, 3], [51, 52, 53, 54]),
            ([1, 2, 1, 2], [0, 1, 2, 3], [1, 2, 1, 2]),
            // One puzzle is missing, and the others keep their numbers or close the gap.
            ([1, 3, 4, 5], [0, 2, 3, 4], [1, 3, 4, 5]),
            ([101, 102, 103, 104], [0, 2, 3, 4], [101, 102, 103, 104]),
        ] {
            let puzzle = |at: usize| NumberedPuzzle {
                printed: vec![printed[at]],
                id: vec![101 + positions_in_bank[at] as i64],
                position_in_book: at,
                position_in_bank: positions_in_bank[at],
            };
            assert_eq!(due_numbers(&[0, 1, 2, 3].map(puzzle)).concat(), due, "{printed:?}");
        }
    }
}
