//! Sorts the grids of one file into puzzles, their answers, and what is no puzzle at all.
//!
//! An answer is a full grid. It goes with the puzzle whose givens it keeps, wherever it is printed. One that
//! keeps no puzzle's givens goes with the puzzle in whose turn it comes, and is then found to be wrong.

use std::fmt;

use crate::error::PhotoError;
use crate::reading::{GridReading, PictureGrid, Remark};

/// Where a grid is in its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridPlace {
    /// `None` in a single picture.
    pub page: Option<u32>,
    /// On its page, in reading order and from 1.
    pub number: u64,
}

impl fmt::Display for GridPlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "grid {}", self.number)?;
        self.page.map_or(Ok(()), |page| write!(f, " of page {page}"))
    }
}

pub struct BookPage {
    pub number: Option<u32>,
    /// In reading order.
    pub grids: Vec<PictureGrid>,
}

/// A puzzle, or a grid that should have been one.
pub struct BookPuzzle {
    pub place: GridPlace,
    pub grid: PictureGrid,
    pub answer: Option<PrintedAnswer>,
    pub pairing: Option<PairingRemark>,
}

pub struct PrintedAnswer {
    pub place: GridPlace,
    pub reading: GridReading,
}

/// What is odd about how a puzzle and an answer were paired.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PairingRemark {
    #[error("The file has answers, but none was found for this puzzle.")]
    NoAnswer,
    #[error("This grid is full, but is the answer to no puzzle of the file. It was checked as a puzzle.")]
    NoPuzzle,
    #[error("Its answer, {0}, is not in the order of the puzzles. Check that it is labelled rightly.")]
    OutOfOrder(GridPlace),
}

/// A grid that is no puzzle of the file, and gets only a warning.
pub struct PassedOver {
    pub page: Option<u32>,
    pub message: String,
}

pub struct Book {
    /// It is empty if no grid was found.
    pub puzzles: Vec<BookPuzzle>,
    pub passed_over: Vec<PassedOver>,
}

impl Book {
    pub fn of(pages: Vec<BookPage>) -> Self {
        let mut book = Self { puzzles: Vec::new(), passed_over: Vec::new() };
        let all = || pages.iter().flat_map(|page| &page.grids);
        // With no puzzle at all, the largest grid is the one that the user meant.
        let meant = all().all(is_no_puzzle).then(|| all().map(|grid| grid.side).fold(0.0, f32::max));
        let earlier: Vec<Vec<bool>> = pages
            .iter()
            .map(|page| page.grids.iter().map(|grid| is_earlier_solution(grid, page, &pages)).collect())
            .collect();
        for (BookPage { number: page, grids }, earlier) in pages.into_iter().zip(earlier) {
            let mut number = 0;
            for (grid, is_earlier) in grids.into_iter().zip(earlier) {
                let is_meant = meant == Some(grid.side) && book.puzzles.is_empty();
                let why = match &grid.fault {
                    _ if is_earlier => {
                        "It is small and full, and looks like the solution of an earlier puzzle.".into()
                    }
                    Some(fault) if is_no_puzzle(&grid) && !is_meant => fault.to_string(),
                    _ => {
                        number += 1;
                        book.puzzles.push(BookPuzzle {
                            place: GridPlace { page, number },
                            grid,
                            answer: None,
                            pairing: None,
                        });
                        continue;
                    }
                };
                book.passed_over.push(PassedOver {
                    page,
                    message: format!("A grid at the {} was not checked. {why}", grid.spot),
                });
            }
        }
        book.pair_answers();
        book
    }

    fn pair_answers(&mut self) {
        let (answers, puzzles): (Vec<usize>, Vec<usize>) =
            (0..self.puzzles.len()).partition(|&at| is_answer(&self.puzzles[at].grid));
        if puzzles.is_empty() {
            return;
        }
        let grids = |indexes: &[usize]| indexes.iter().map(|&at| &self.puzzles[at].grid).collect::<Vec<_>>();
        let owners = owners(&grids(&puzzles), &grids(&answers));
        let mut latest = 0;
        for (&at, &owner) in answers.iter().zip(&owners) {
            let Some(owner) = owner else {
                self.puzzles[at].pairing = Some(PairingRemark::NoPuzzle);
                continue;
            };
            let (place, reading) = (self.puzzles[at].place, self.puzzles[at].grid.reading.take());
            let puzzle = &mut self.puzzles[puzzles[owner]];
            puzzle.answer = reading.map(|mut reading| {
                // The puzzle has the regions and the marks that count.
                reading.remarks.retain(|remark| matches!(remark, Remark::Doubts(_)));
                PrintedAnswer { place, reading }
            });
            puzzle.pairing = (owner < latest).then_some(PairingRemark::OutOfOrder(place));
            latest = owner;
        }
        for &at in puzzles.iter().filter(|_| owners.iter().any(Option::is_some)) {
            let puzzle = &mut self.puzzles[at];
            if puzzle.answer.is_none() && puzzle.grid.fault.is_none() {
                puzzle.pairing = Some(PairingRemark::NoAnswer);
            }
        }
        let mut paired = answers.iter().zip(&owners).filter_map(|(&at, owner)| owner.map(|_| at)).peekable();
        let mut indexes = 0..;
        self.puzzles.retain(|_| indexes.next().is_some_and(|at| paired.next_if_eq(&at).is_none()));
    }
}

/// For each answer, the index of its puzzle.
fn owners(puzzles: &[&PictureGrid], answers: &[&PictureGrid]) -> Vec<Option<usize>> {
    let (mut owners, mut is_taken) = (vec![None; answers.len()], vec![false; puzzles.len()]);
    // Small puzzles may share an answer, so the search starts at the puzzle whose turn it is.
    let mut next = 0;
    for (owner, answer) in owners.iter_mut().zip(answers) {
        let mut free = (next..puzzles.len()).chain(0..next).filter(|&at| !is_taken[at]);
        let in_turn = free.clone().next().filter(|&at| keeps_givens(answer, puzzles[at], 2));
        *owner = in_turn.or_else(|| {
            free.find(|&at| keeps_givens(answer, puzzles[at], if size_of(answer) >= Some(6) { 2 } else { 0 }))
        });
        owner.inspect(|&at| is_taken[at] = true);
        next = (owner.unwrap_or(next) + 1).min(puzzles.len());
    }
    // If all but a few are in their turn, those few are misplaced, and each is its turn's wrong answer.
    let misplaced = (0..answers.len()).filter(|&at| owners[at].is_some_and(|owner| owner != at)).count();
    if answers.len() == puzzles.len() && 4 * misplaced <= answers.len() {
        return (0..answers.len()).map(Some).collect();
    }
    let has_pairs = owners.iter().any(Option::is_some);
    for at in (0..answers.len()).filter(|_| has_pairs) {
        let turn = owners[..at].iter().rev().flatten().next().map_or(0, |before| before + 1);
        let fits =
            |puzzle: &&PictureGrid| size_of(puzzle).is_none_or(|size| Some(size) == size_of(answers[at]));
        // A full grid in front of all answers may be an example, or the art of the cover.
        let is_among_answers = turn > 0 || owners.get(at + 1) == Some(&Some(1));
        if owners[at].is_none() && is_among_answers && puzzles.get(turn).is_some_and(fits) && !is_taken[turn]
        {
            (owners[at], is_taken[turn]) = (Some(turn), true);
        }
    }
    owners
}

fn givens(grid: &PictureGrid) -> &[u8] {
    grid.reading.as_ref().map_or(&[], |reading| &reading.givens)
}

fn size_of(grid: &PictureGrid) -> Option<usize> {
    grid.reading.as_ref().map(|reading| reading.givens.len().isqrt())
}

fn filled_cells(grid: &PictureGrid) -> usize {
    givens(grid).iter().filter(|&&digit| digit != 0).count()
}

/// Whether the answer differs from the puzzle in no more than a misprint would, which is `tenths` of its givens.
fn keeps_givens(answer: &PictureGrid, puzzle: &PictureGrid, tenths: usize) -> bool {
    let changed = givens(puzzle)
        .iter()
        .zip(givens(answer))
        .filter(|&(given, digit)| *given != 0 && given != digit)
        .count();
    size_of(answer) == size_of(puzzle)
        && filled_cells(puzzle) > 0
        && changed <= (tenths * filled_cells(puzzle)).div_ceil(10)
}

/// A digit or two may be missing from a misprinted answer.
fn is_answer(grid: &PictureGrid) -> bool {
    let cells = givens(grid).len();
    cells > 0 && cells - filled_cells(grid) <= cells / 30 && grid.fault != Some(PhotoError::Unclear)
}

fn is_no_puzzle(grid: &PictureGrid) -> bool {
    use PhotoError::{CutOff, FaintLines, NoDigits, NoSudoku};
    matches!(grid.fault, Some(CutOff | FaintLines | NoDigits | NoSudoku { .. }))
}

/// A newspaper prints yesterday's solution beside today's puzzle, too small for a photo to show it well.
fn is_earlier_solution(grid: &PictureGrid, page: &BookPage, pages: &[BookPage]) -> bool {
    let is_puzzle =
        |other: &&PictureGrid| other.reading.is_some() && !is_answer(other) && !is_no_puzzle(other);
    let is_mostly_full =
        if grid.fault.is_some() { 2 * filled_cells(grid) > givens(grid).len() } else { is_answer(grid) };
    let is_beside_larger = page.grids.iter().filter(is_puzzle).any(|puzzle| grid.side < 0.7 * puzzle.side);
    // A book may have its answers below the next puzzles, and then a wrong one must not be passed over.
    pages.len() == 1 && is_mostly_full && is_beside_larger && {
        let is_paired = |answer: &PictureGrid| {
            page.grids.iter().filter(is_puzzle).any(|puzzle| keeps_givens(answer, puzzle, 2))
        };
        !page.grids.iter().filter(|other| is_answer(other)).any(is_paired)
    }
}

#[cfg(test)]
mod tests {
    use sudokud_core::grid::Alphabet;
    use sudokud_core::sample::{self, Rng};

    use super::*;

    /// A small letter is a puzzle, its capital is its answer, and `?` is a page that could not be read.
    /// Each grid has a page of its own. Returns each row as its letter, its answer's, and its remark.
    fn paired(letters: &str) -> String {
        let grid = |letter: char| {
            let mut rng = Rng::new(letter.to_ascii_lowercase() as u64);
            let full = sample::full_grid(9, &mut rng);
            let givens = if letter.is_lowercase() { sample::keep_clues(&full, 30, &mut rng) } else { full };
            let (rules, remarks, jpeg) = Default::default();
            let reading =
                GridReading { givens, alphabet: Alphabet::PLAIN, layout: None, rules, remarks, jpeg };
            match letter {
                '?' => PictureGrid::failed(PhotoError::OutOfTime),
                _ => PictureGrid { side: 100.0, spot: "", reading: Some(reading), fault: None },
            }
        };
        let pages = (0..)
            .zip(letters.chars())
            .map(|(page, letter)| BookPage { number: Some(page), grids: vec![grid(letter)] });
        let letter = |place: GridPlace| &letters[place.page.unwrap() as usize..][..1];
        let row = |puzzle: &BookPuzzle| {
            let remark = match puzzle.pairing {
                Some(PairingRemark::OutOfOrder(_)) => "~",
                Some(_) => "!",
                None => "",
            };
            [letter(puzzle.place), puzzle.answer.as_ref().map_or("", |answer| letter(answer.place)), remark]
                .concat()
        };
        Book::of(pages.collect()).puzzles.iter().map(row).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn answers_are_paired_by_their_givens_and_else_by_their_turn() {
        for (letters, rows) in [
            ("abcABC", "aA bB cC"),
            ("aAbBcC", "aA bB cC"),
            ("abc", "a b c"),
            ("AB", "A B"),
            ("aX", "aX"),
            ("abcAXC", "aA bX cC"),
            ("abcAC", "aA b! cC"),
            ("abcdXBC", "aX bB cC d!"),
            ("abcdAXYD", "aA bX cY dD"),
            ("XabAB", "X! aA bB"),
            ("abABX", "aA bB X!"),
            ("a?cABC", "aA ?B cC"),
            ("abcdACBD", "aA bB~ cC dD"),
            ("abcdefghABDCEFGH", "aA bB cD dC eE fF gG hH"),
        ] {
            assert_eq!(paired(letters), rows, "{letters}");
        }
    }
}
