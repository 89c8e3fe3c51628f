//! The one text form that the library reads: a character for each cell, and white space anywhere.
//!
//! It makes no guesses. The many other formats are the job of the `sudokud-read` crate.

use super::puzzle_error::PuzzleError;
use crate::grid::{ExtraRule, MAX_SIZE};

/// The digits from 0 to the largest are those of numbers in this base.
const RADIX: u32 = MAX_SIZE as u32 + 1;

/// The digits that `text` spells, with 0 for a blank. The caller checks their count and their range.
pub fn digits(text: &str) -> Result<Vec<u8>, PuzzleError> {
    let is_blank = |symbol: char| matches!(symbol, '.' | '-' | '_');
    let symbols = cells(text, |symbol| symbol.is_digit(RADIX) || is_blank(symbol))?;
    if symbols.len() > 81 && symbols.contains(&'0') && symbols.iter().copied().any(is_blank) {
        return Err(PuzzleError::AmbiguousZero);
    }
    Ok(symbols.iter().map(|symbol| symbol.to_digit(RADIX).unwrap_or(0) as u8).collect())
}

/// `digits` may be those of several grids.
pub fn check_digits(digits: &[u8], size: usize) -> Result<(), PuzzleError> {
    let is_too_large = |digit: &u8| usize::from(*digit) > size;
    // The highest digit is found in vectors, and a position one cell at a time.
    let highest = digits.iter().copied().max().filter(is_too_large);
    highest.and_then(|_| digits.iter().position(is_too_large)).map_or(Ok(()), |cell| {
        Err(PuzzleError::DigitTooLarge {
            digit: digits[cell],
            row: cell / size % size,
            column: cell % size,
            size,
        })
    })
}

impl ExtraRule {
    /// Reads any number of rules, with spaces or commas between them.
    pub fn list(text: &str) -> Result<Vec<Self>, PuzzleError> {
        Self::parse_all(text).map_err(|word| PuzzleError::RuleWord { word: word.into() })
    }
}

/// The labels that `text` spells, in capitals.
pub fn labels(text: &str) -> Result<Vec<u8>, PuzzleError> {
    let symbols = cells(text, |symbol| symbol.is_ascii_alphanumeric())?;
    Ok(symbols.iter().map(|symbol| symbol.to_ascii_uppercase() as u8).collect())
}

fn cells(text: &str, is_allowed: impl Fn(char) -> bool) -> Result<Vec<char>, PuzzleError> {
    // Windows editors put a byte order mark at the start of a file.
    let text = text.trim_start_matches('\u{feff}');
    let is_cell = |symbol: &char| !symbol.is_whitespace();
    let symbols: Vec<char> = text.chars().filter(is_cell).collect();
    if let Some(position) = symbols.iter().position(|&symbol| !is_allowed(symbol)) {
        return Err(PuzzleError::Symbol { symbol: symbols[position], position });
    }
    // Without this check, a short row and a long one would shift the cells between them unnoticed.
    let lengths = text.lines().map(|line| line.chars().filter(is_cell).count()).filter(|&cells| cells > 0);
    let rows = lengths.clone().count();
    match lengths.enumerate().find(|&(_, cells)| rows > 1 && cells != rows) {
        Some((row, cells)) => Err(PuzzleError::RowLength { row, cells, rows }),
        None => Ok(symbols),
    }
}
