//! Works out which alphabet a grid is written in, and turns its symbols into digits.

use sudokud_core::grid::Alphabet;
use sudokud_faults::{GridFault, Quote};

use super::mark::Mark;
use super::written::RawGrid;
use crate::note::Note;

/// The most symbol errors that are listed for one grid.
const MAX_NOTES: usize = 20;

/// What the symbols of one puzzle stand for.
#[derive(Clone, Copy)]
pub struct Symbols {
    pub alphabet: Alphabet,
    size: usize,
    /// For a puzzle that is written with any letters, a bit for each of them. They count in order.
    letters: Option<u32>,
}

impl Symbols {
    /// The alphabet that best fits a puzzle and its stated solution.
    pub fn guess(grid: &RawGrid, solution: Option<&RawGrid>) -> Self {
        let size = grid.size;
        let with = |alphabet| Self { alphabet, size, letters: None };
        if grid.is_plainly_decimal() && (size <= 9 || solution.is_none()) {
            return with(Alphabet::PLAIN);
        }
        let marks = || grid.marks.iter().chain(solution.iter().flat_map(|grid| &grid.marks)).copied();
        let letters = || marks().filter(|mark| mark.letter().is_some() && !mark.is_blank());
        let digits = marks().filter(|mark| (b'1'..=b'9').contains(&mark.0)).count();
        let lowercase = letters().filter(|mark| mark.0.is_ascii_lowercase()).count() * 2 > letters().count();
        if size <= 9 {
            let has_blanks = grid.marks.iter().any(|mark| mark.is_common_blank());
            let used = letters().filter_map(Mark::letter).fold(0u32, |used, letter| used | 1 << letter);
            return match size >= 4 && digits == 0 && letters().count() >= size && has_blanks {
                true if used.count_ones() as usize == size && used >> (size + 1) != 0 => {
                    Self { letters: Some(used), ..with(Alphabet::PLAIN) }
                }
                true => with(Alphabet::Letters { lowercase }),
                false => with(Alphabet::PLAIN),
            };
        }
        if marks().filter(|mark| mark.is_long_number()).count() > letters().count() {
            return with(Alphabet::Numbers);
        }
        let is_past_letters = |mark: Mark| mark.letter().is_some_and(|letter| letter as usize + 9 > size);
        if letters().count() > digits * 8 && (digits == 0 || letters().any(is_past_letters)) {
            return with(Alphabet::Letters { lowercase });
        }
        // 0 is a digit if the top symbol is missing, and 0 is too rare to be the blank.
        let has_top = marks().any(|mark| mark.value() == Some(size as u32));
        let zeros = grid.count(|mark| mark == Mark::ZERO);
        let is_rare = zeros <= size && marks().any(|mark| mark == Mark::ZERO);
        match !has_top && is_rare && (grid.blanks > zeros || zeros == size) {
            true => with(Alphabet::FromZero { lowercase }),
            false => with(Alphabet::Digits { lowercase }),
        }
    }

    /// 0 for a blank, and for a symbol that is no digit of this puzzle.
    fn digit(self, mark: Mark) -> u8 {
        let value = match (self.alphabet, self.letters) {
            (_, Some(used)) => {
                let letter = mark.letter().filter(|letter| used >> letter & 1 == 1);
                letter.map(|letter| (used & ((2 << letter) - 1)).count_ones())
            }
            _ if mark.is_long_number() => mark.number(),
            (Alphabet::FromZero { .. }, _) => mark.value().map(|value| value + 1),
            (Alphabet::Letters { .. }, _) => mark.letter(),
            (Alphabet::Digits { .. }, _) => mark.value(),
            (Alphabet::Numbers, _) => mark.number(),
        };
        value.filter(|&value| value as usize <= self.size).unwrap_or(0) as u8
    }

    /// Appends a grid's digits to `digits`.
    pub fn decode(self, grid: &RawGrid, digits: &mut Vec<u8>) {
        if self.alphabet == Alphabet::PLAIN && self.letters.is_none() && grid.is_plain() {
            digits.extend(
                grid.marks.iter().map(|mark| if mark.0.is_ascii_digit() { mark.0 - b'0' } else { 0 }),
            );
        } else {
            digits.extend(grid.marks.iter().map(|&mark| self.digit(mark)));
        }
    }

    /// The cells that are neither a digit nor a blank.
    fn bad_cells(self, grid: &RawGrid) -> impl Iterator<Item = usize> {
        let marks =
            if grid.is_plainly_decimal() && self.alphabet == Alphabet::PLAIN { &[][..] } else { &grid.marks };
        let no_digits = move || marks.iter().copied().enumerate().filter(move |it| self.digit(it.1) == 0);
        // `*`, `x` and the like are blanks only where no common blank is, and then only one of them.
        let has_common = no_digits().any(|(_, mark)| mark.is_common_blank());
        let rare_blank = no_digits().map(|(_, mark)| mark).find(|mark| mark.is_blank() && !has_common);
        no_digits()
            .filter(move |&(_, mark)| !mark.is_common_blank() && Some(mark) != rare_blank)
            .map(|it| it.0)
    }

    pub fn accepts(self, grid: &RawGrid) -> bool {
        self.bad_cells(grid).next().is_none()
    }

    /// A note for each cell that is not allowed.
    pub fn faults(self, grid: &RawGrid) -> Vec<Note> {
        let note = |cell| grid.note(cell, |text| self.complaint(text).into());
        self.bad_cells(grid).take(MAX_NOTES).map(note).collect()
    }

    fn complaint(self, text: &str) -> GridFault {
        let Self { size, alphabet, .. } = self;
        match Mark::of(text).number().map(u64::from).or(text.parse().ok()) {
            Some(number) if number > 9 || number > 0 && !matches!(alphabet, Alphabet::Letters { .. }) => {
                GridFault::NumberTooLarge { number, size, alphabet }
            }
            _ if text == UNSAVED_FORMULA => GridFault::UnsavedFormula,
            _ => GridFault::BadSymbol { text: Quote::of(text), size, alphabet },
        }
    }

    /// Whether `0` was read as a blank, but might be a digit.
    pub fn may_count_from_zero(self, grid: &RawGrid) -> bool {
        let (size, zeros) = (self.size, grid.count(|mark| mark == Mark::ZERO));
        let clash = || {
            let cells: Vec<_> = (0..size * size).filter(|&cell| grid.marks[cell] == Mark::ZERO).collect();
            let meet = |a: usize, b: usize| a < b && (a / size == b / size || a % size == b % size);
            cells.iter().any(|&a| cells.iter().any(|&b| meet(a, b)))
        };
        size >= 6
            && (1..=size).contains(&zeros)
            && grid.blanks > 2 * size
            && !matches!(self.alphabet, Alphabet::FromZero { .. })
            && grid.marks.iter().all(|mark| mark.value() != Some(size as u32))
            && !clash()
    }
}

/// Stands for a formula in a workbook whose value is not known. It is spelled like a spreadsheet's errors.
pub const UNSAVED_FORMULA: &str = "#UNSAVED!";
