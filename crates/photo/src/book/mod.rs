//! Sorts the grids of one file into puzzles, their answers, and what is no puzzle at all.

mod pairing;

use std::fmt;

use self::pairing::{PlacedGrid, filled_share, is_full, keeps_givens, pair};
use crate::error::PhotoError;
use crate::reading::{GridReading, PictureGrid, Remark};

/// Where a grid is in its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridPlace {
    /// `None` in a single picture.
    pub page: Option<u32>,
    /// On its page, in reading order and from 1.
    pub number: usize,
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
    #[error(
        "This grid is full, but is the answer to no puzzle of the file, or a second one. It was checked as a puzzle."
    )]
    NoPuzzle,
    #[error("Its answer, {0}, is not in the order of the puzzles. Check that it is labelled rightly.")]
    OutOfOrder(GridPlace),
    #[error("The answer in its turn is that of another puzzle, {0}.")]
    Swapped(GridPlace),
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
        let reasons = |(index, page): (usize, &BookPage)| -> Vec<Option<String>> {
            page.grids.iter().map(|grid| reason_to_pass_over(grid, index, &pages)).collect()
        };
        let mut reasons: Vec<_> = pages.iter().enumerate().flat_map(reasons).collect();
        // With no puzzle at all, the largest grid is the one that the user meant.
        if reasons.iter().all(Option::is_some) {
            let sides = pages.iter().flat_map(|page| &page.grids).map(|grid| grid.side).enumerate();
            sides.max_by(|a, b| a.1.total_cmp(&b.1)).inspect(|&(largest, _)| reasons[largest] = None);
        }
        let (mut book, mut reasons) =
            (Self { puzzles: Vec::new(), passed_over: Vec::new() }, reasons.into_iter());
        for BookPage { number: page, grids } in pages {
            for (number, grid) in (1..).zip(grids) {
                match reasons.next().flatten() {
                    Some(why) => {
                        let message = format!("A grid at the {} was not checked. {why}", grid.spot);
                        book.passed_over.push(PassedOver { page, message });
                    }
                    None => book.puzzles.push(BookPuzzle {
                        place: GridPlace { page, number },
                        grid,
                        answer: None,
                        pairing: None,
                    }),
                }
            }
        }
        book.pair_answers();
        book
    }

    /// Moves each answer to its puzzle.
    fn pair_answers(&mut self) {
        let placed = self.puzzles.iter().map(|it| PlacedGrid { page: it.place.page, grid: &it.grid });
        let answers = pair(&placed.collect::<Vec<_>>());
        let mut is_moved = vec![false; self.puzzles.len()];
        let mut in_order: Vec<usize> = answers.iter().filter_map(|answer| answer.puzzle).collect();
        in_order.sort_unstable();
        let mut in_order = in_order.into_iter();
        for answer in &answers {
            let Some(owner) = answer.puzzle else {
                self.puzzles[answer.at].pairing = Some(PairingRemark::NoPuzzle);
                continue;
            };
            let (place, reading) =
                (self.puzzles[answer.at].place, self.puzzles[answer.at].grid.reading.take());
            self.puzzles[owner].answer = reading.map(|mut reading| {
                // The puzzle has the regions and the marks that count.
                reading.remarks.retain(|remark| matches!(remark, Remark::Doubts(_)));
                PrintedAnswer { place, reading }
            });
            let out_of_order = (in_order.next() != Some(owner)).then_some(PairingRemark::OutOfOrder(place));
            let swapped = answer.fits_instead.map(|other| PairingRemark::Swapped(self.puzzles[other].place));
            self.puzzles[owner].pairing = swapped.or(out_of_order);
            is_moved[answer.at] = true;
        }
        let (has_answers, mut is_moved) = (is_moved.contains(&true), is_moved.into_iter());
        self.puzzles.retain(|_| is_moved.next() == Some(false));
        for puzzle in &mut self.puzzles {
            if has_answers && puzzle.answer.is_none() && puzzle.grid.fault.is_none() {
                puzzle.pairing.get_or_insert(PairingRemark::NoAnswer);
            }
        }
    }
}

/// `None` if the grid is a puzzle or an answer, or should have been one. `index` is that of its page.
fn reason_to_pass_over(grid: &PictureGrid, index: usize, pages: &[BookPage]) -> Option<String> {
    let page = &pages[index];
    // A cover may show a piece of a grid. Inside a book, that is a puzzle which has run off its page.
    let may_be_cover = pages.len() > 1 && (index == 0 || index + 1 == pages.len()) && page.grids.len() <= 3;
    let is_cover = may_be_cover && page.grids.iter().all(|other| other.fault.is_some() || other.is_tilted);
    let has_straight_grid =
        |page: &BookPage| page.grids.iter().any(|other| other.reading.is_some() && !other.is_tilted);
    match &grid.fault {
        _ if pages.len() == 1 && is_earlier_solution(grid, page) => {
            Some("It is small and full, and looks like the solution of an earlier puzzle.".into())
        }
        _ if index == 0 && is_cover && grid.is_tilted && pages.iter().any(has_straight_grid) => {
            Some("It is tilted, and looks like the art of the cover.".into())
        }
        Some(fault @ (PhotoError::CutOff | PhotoError::FaintLines)) if pages.len() == 1 || is_cover => {
            Some(fault.to_string())
        }
        Some(fault @ (PhotoError::NoDigits | PhotoError::NoSudoku { .. })) => Some(fault.to_string()),
        _ => None,
    }
}

/// A newspaper prints yesterday's solution beside today's puzzle, too small for a photo to show it well.
/// But where one small grid answers a puzzle of the page, a wrong one among them must not be passed over.
fn is_earlier_solution(grid: &PictureGrid, page: &BookPage) -> bool {
    let puzzles = || page.grids.iter().filter(|other| filled_share(other) > 0.0 && !is_full(other));
    let is_paired = |answer: &PictureGrid| puzzles().any(|puzzle| keeps_givens(answer, puzzle, true));
    (is_full(grid) || grid.fault.is_some() && filled_share(grid) > 0.5 && page.grids.len() <= 6)
        && puzzles().any(|puzzle| grid.side < 0.85 * puzzle.side)
        && !page.grids.iter().filter(|other| is_full(other)).any(is_paired)
}

#[cfg(test)]
mod tests {
    use sudokud_core::grid::Alphabet;
    use sudokud_samples::{self as sample, Rng};

    use super::*;

    /// A small letter is a puzzle, its capital is its answer, `+` is the first answer with holes in it, and `?` is a page that could not be read.
    /// Each grid has a page of its own. Returns each row as its letter, its answer's, and its remark.
    fn paired(letters: &str) -> String {
        let grid = |letter: char| {
            let mut rng = Rng::new(if letter == '+' { 'a' } else { letter.to_ascii_lowercase() } as u64);
            let full = sample::full_grid(9, &mut rng);
            let givens = sample::keep_clues(
                &full,
                if letter.is_lowercase() {
                    30
                } else if letter == '+' {
                    72
                } else {
                    81
                },
                &mut rng,
            );
            let (rules, remarks, jpeg) = Default::default();
            let reading =
                GridReading { givens, alphabet: Alphabet::PLAIN, layout: None, rules, remarks, jpeg };
            match letter {
                '?' => PictureGrid::failed(PhotoError::OutOfTime),
                _ => PictureGrid {
                    side: 100.0,
                    bounds: Default::default(),
                    spot: "",
                    is_tilted: false,
                    reading: Some(reading),
                    fault: None,
                },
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
            ("Xa", "X! a"),
            ("ab+B", "a+ bB"),
            ("abcAXC", "aA bX cC"),
            ("abcAC", "aA b! cC"),
            ("abcdXBC", "aX bB cC d!"),
            ("abcdAXYD", "aA bX cY dD"),
            ("XabAB", "X! aA bB"),
            ("abABX", "aA bB X!"),
            ("a?cABC", "aA ?B cC"),
            ("abcdACBD", "aA bB~ cC~ dD"),
            ("abcdefghABDCEFGH", "aA bB cD! dC! eE fF gG hH"),
            ("abcdeBACDE", "aB! bA! cC dD eE"),
        ] {
            assert_eq!(paired(letters), rows, "{letters}");
        }
    }
}
