//! Which symbol means which digit.

use super::Note;
use super::note::brief;
use super::record::{Mark, RawGrid};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alphabet {
    /// 1-9, then A for 10.
    Digits { lowercase: bool },
    /// 0 for 1, as in hex.
    FromZero { lowercase: bool },
    /// A for 1.
    Letters { lowercase: bool },
    /// Decimal numbers, set apart.
    Numbers,
}

impl Alphabet {
    pub const PLAIN: Self = Self::Digits { lowercase: false };

    /// A digit as the user would write it.
    pub fn spell(self, digit: u8) -> String {
        let (value, lowercase) = match self {
            _ if digit == 0 => return "-".into(),
            Self::Numbers => return digit.to_string(),
            Self::Digits { lowercase } => (digit, lowercase),
            Self::FromZero { lowercase } => (digit - 1, lowercase),
            Self::Letters { lowercase } => (digit + 9, lowercase),
        };
        let symbol = char::from_digit(value.into(), 36).unwrap_or('?');
        if lowercase { symbol } else { symbol.to_ascii_uppercase() }.to_string()
    }

    /// The symbols in use, such as `1-9 and A-G`.
    pub fn describe(self, size: usize) -> String {
        let range = |from: usize, to: usize| match from == to {
            true => self.spell(from as u8),
            false => format!("{}-{}", self.spell(from as u8), self.spell(to as u8)),
        };
        match self {
            Self::Digits { .. } if size > 9 => format!("1-9 and {}", range(10, size)),
            Self::FromZero { .. } if size > 10 => format!("0-9 and {}", range(11, size)),
            _ => range(1, size),
        }
    }

    /// What a mark is worth; it may be too large for the grid.
    pub(super) fn value(self, mark: &Mark) -> Option<u32> {
        match (self, mark) {
            (Self::FromZero { .. }, Mark::Char(c)) => c.to_digit(36).map(|value| value + 1),
            (Self::Letters { .. }, Mark::Char(c)) => c.to_digit(36)?.checked_sub(9),
            (Self::Digits { .. }, Mark::Char(c)) => c.to_digit(36),
            (Self::Numbers, Mark::Char(c)) => c.to_digit(10),
            (_, Mark::Number(number)) => u32::try_from(*number).ok(),
            _ => None,
        }
        .filter(|&value| value > 0)
    }

    /// Judges from every symbol of the puzzle, and of its stated solution.
    fn of(grid: &RawGrid, solution: Option<&RawGrid>) -> Self {
        let size = grid.size;
        let marks = || grid.marks().chain(solution.into_iter().flat_map(RawGrid::marks));
        let chars = || marks().filter_map(Mark::char);
        let count = |wanted: fn(char) -> bool| chars().filter(|&c| wanted(c)).count();
        let letters = count(|c| c.is_ascii_alphabetic() && !c.eq_ignore_ascii_case(&'x'));
        let digits = count(|c| ('1'..='9').contains(&c));
        let lowercase = count(|c| c.is_ascii_lowercase() && c != 'x') * 2 > letters;
        let numbers = marks().filter(|mark| matches!(mark, Mark::Number(10..))).count();
        if size <= 9 {
            let has_blanks = grid.marks().any(Mark::is_common_blank);
            let wordoku = size >= 4 && digits == 0 && letters >= size && has_blanks;
            return if wordoku { Self::Letters { lowercase } } else { Self::PLAIN };
        }
        if numbers > letters {
            return Self::Numbers;
        }
        if letters > digits * 8 {
            return Self::Letters { lowercase };
        }
        // 0 is a digit if the top symbol is missing, and 0 is too rare to be the blank.
        let has_top = chars().any(|c| c.to_digit(36) == Some(size as u32));
        let zeros = |grid: &RawGrid| grid.marks().filter(|mark| **mark == Mark::Char('0')).count();
        let rare = zeros(grid) <= size && zeros(grid) + solution.map_or(0, zeros) > 0;
        let other_blanks = grid.marks().any(|mark| mark.is_blank() && *mark != Mark::Char('0'));
        if !has_top && rare && (other_blanks || zeros(grid) == size) {
            Self::FromZero { lowercase }
        } else {
            Self::Digits { lowercase }
        }
    }
}

/// The most symbol errors listed for one grid.
const MAX_NOTES: usize = 20;

pub struct Decoded {
    pub alphabet: Alphabet,
    pub digits: Vec<u8>,
}

/// A grid's digits, or a note for each cell that is none.
pub fn decode(grid: &RawGrid, solution: Option<&RawGrid>) -> Result<Decoded, Vec<Note>> {
    let alphabet = Alphabet::of(grid, solution);
    let size = grid.size;
    let digit = |mark: &Mark| alphabet.value(mark).filter(|&value| value as usize <= size);
    // `*`, `x` and the like are blanks only where no usual blank is, and only one of them.
    let first_other = || grid.marks().find(|mark| digit(mark).is_none() && mark.is_blank());
    let usual = grid.marks().any(|mark| digit(mark).is_none() && mark.is_common_blank());
    let rare_blank = if usual { None } else { first_other() };
    let mut notes = Vec::new();
    let mut digits = Vec::with_capacity(grid.cells.len());
    for cell in &grid.cells {
        let value = digit(&cell.mark);
        digits.push(value.unwrap_or(0) as u8);
        let blank = cell.mark.is_common_blank() || Some(&cell.mark) == rare_blank;
        if value.is_none() && !blank && notes.len() < MAX_NOTES {
            notes.push(grid.note(cell, complaint(&cell.mark, alphabet, size)));
        }
    }
    if notes.is_empty() { Ok(Decoded { alphabet, digits }) } else { Err(notes) }
}

fn complaint(mark: &Mark, alphabet: Alphabet, size: usize) -> String {
    let fix = format!("Use {} for givens, and - _ . 0 or a space for blanks.", alphabet.describe(size));
    match mark {
        Mark::Number(number @ 10..) if size <= 9 => {
            format!(
                "The number {number} is larger than the size of a {size}x{size} puzzle. Candidate lists are not read: leave such a cell blank."
            )
        }
        Mark::Number(number @ 1..) => {
            format!("The number {number} is larger than the size of a {size}x{size} puzzle. {fix}")
        }
        Mark::Char(digit @ '1'..='9') if !matches!(alphabet, Alphabet::Letters { .. }) => {
            format!("The digit {digit} is larger than the size of a {size}x{size} puzzle. {fix}")
        }
        Mark::Char(c) => format!("The character {c:?} is not allowed. {fix}"),
        other => format!("The cell {:?} is not allowed. {fix}", brief(&other.to_string())),
    }
}
