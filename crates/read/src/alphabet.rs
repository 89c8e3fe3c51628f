//! Works out which alphabet a grid is written in, and turns its symbols into digits.

use sudokud_core::grid::Alphabet;

use crate::note::{Note, brief};
use crate::record::{Mark, RawGrid};

/// What a mark is worth; it may be too large for the grid.
pub fn value(alphabet: Alphabet, mark: &Mark) -> Option<u32> {
    match (alphabet, mark) {
        (Alphabet::FromZero { .. }, Mark::Char(c)) => c.to_digit(36).map(|value| value + 1),
        (Alphabet::Letters { .. }, Mark::Char(c)) => c.to_digit(36)?.checked_sub(9),
        (Alphabet::Digits { .. }, Mark::Char(c)) => c.to_digit(36),
        (Alphabet::Numbers, Mark::Char(c)) => c.to_digit(10),
        (_, Mark::Number(number)) => u32::try_from(*number).ok(),
        _ => None,
    }
    .filter(|&value| value > 0)
}

/// The alphabet that best fits the symbols of the puzzle and of its stated solution.
fn guess(grid: &RawGrid, solution: Option<&RawGrid>) -> Alphabet {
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
        return if wordoku { Alphabet::Letters { lowercase } } else { Alphabet::PLAIN };
    }
    if numbers > letters {
        return Alphabet::Numbers;
    }
    if letters > digits * 8 {
        return Alphabet::Letters { lowercase };
    }
    // 0 is a digit if the top symbol is missing, and 0 is too rare to be the blank.
    let has_top = chars().any(|c| c.to_digit(36) == Some(size as u32));
    let zeros = |grid: &RawGrid| grid.marks().filter(|mark| **mark == Mark::Char('0')).count();
    let rare = zeros(grid) <= size && zeros(grid) + solution.map_or(0, zeros) > 0;
    let other_blanks = grid.marks().any(|mark| mark.is_blank() && *mark != Mark::Char('0'));
    if !has_top && rare && (other_blanks || zeros(grid) == size) {
        Alphabet::FromZero { lowercase }
    } else {
        Alphabet::Digits { lowercase }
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
    let alphabet = guess(grid, solution);
    let size = grid.size;
    let digit = |mark: &Mark| value(alphabet, mark).filter(|&value| value as usize <= size);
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
