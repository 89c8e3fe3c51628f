//! Finds the cells of a known grid among the fields of its record, however they are spelled and spread.

use std::collections::HashMap;
use std::ops::Range;

use sudokud_core::grid::Alphabet;
use sudokud_read::{Label, Role, could_hold_clues, has_whole_grid};

use super::field::Field;
use crate::export::record::KeptPuzzle;

/// Fewer digits than this could stand in a row by chance.
const LEAST_DIGITS: usize = 12;
/// The symbols that are tried as blanks, in turn. The later ones also draw walls.
const BLANKS: [&str; 3] = ["._0", "._0-*x?", "._0 "];

/// A longer record with several puzzles is not searched anew for each of them.
pub const LONGEST_SHARED_RECORD: usize = 16 << 10;

/// Where a cell stands: in a range of a field's raw text.
#[derive(Clone, Debug)]
pub struct CellSpot {
    pub field: usize,
    pub span: Range<usize>,
}

struct Symbol {
    /// 0 for a blank.
    digit: u8,
    spot: CellSpot,
}

pub fn is_grid_like(text: &str) -> bool {
    text.len() >= 16 && (has_whole_grid(text) || could_hold_clues(text))
}

/// The spot of each cell. Blanks have none if they are written in a way that cannot be told from other text.
pub fn locate(fields: &[Field], grid: &[u8], alphabet: Alphabet) -> Option<Vec<Option<CellSpot>>> {
    let find = |blanks: &str, wanted: &[u8]| {
        let symbols = symbols(fields, alphabet, grid.len().isqrt(), blanks);
        let digits: Vec<u8> = symbols.iter().map(|symbol| symbol.digit).collect();
        let start = memchr::memmem::find(&digits, wanted)?;
        Some(symbols.into_iter().skip(start).take(wanted.len()).map(|symbol| symbol.spot))
    };
    if let Some(spots) = BLANKS.iter().find_map(|blanks| find(blanks, grid)) {
        return Some(spots.map(Some).collect());
    }
    let filled: Vec<u8> = grid.iter().copied().filter(|&digit| digit != 0).collect();
    let mut spots = find("", &filled).filter(|_| filled.len() >= LEAST_DIGITS)?;
    Some(grid.iter().map(|&digit| if digit == 0 { None } else { spots.next() }).collect())
}

/// The fields from the first cell of a grid to its last. It is empty if the grid is not found.
pub fn fields_holding(fields: &[Field], grid: &[u8], alphabet: Alphabet) -> Range<usize> {
    // Nearly always one field is the grid, and that is much quicker to tell.
    let is_cell = |(&symbol, &digit): (&u8, &u8)| (symbol == b'0' + digit) | (digit == 0) & (symbol == b'.');
    let is_grid = |field: &Field| {
        field.text.len() == grid.len()
            && field.text.as_bytes().iter().zip(grid).fold(true, |all, it| all & is_cell(it))
    };
    if let Some(at) = fields.iter().position(is_grid) {
        return at..at + 1;
    }
    let spots = locate(fields, grid, alphabet).unwrap_or_default();
    let mut holders = spots.iter().flatten().map(|spot| spot.field);
    holders.next().map_or(0..0, |first| first..holders.next_back().unwrap_or(first) + 1)
}

/// In a record that has several puzzles, the fields with a grid that is not of one that is `kept`.
pub fn stray_grids(fields: &[Field], kept: &[&KeptPuzzle]) -> Vec<usize> {
    // A line may have thousands, so those that are plain are looked up.
    let mut plain = HashMap::<Vec<u8>, Vec<usize>>::new();
    for (at, field) in fields.iter().enumerate().rev() {
        let digit = |symbol: char| symbol.to_digit(10).map(|it| it as u8).or((symbol == '.').then_some(0));
        plain.entry(field.text.chars().filter_map(digit).collect()).or_default().push(at);
    }
    let mut others = fields.to_vec();
    for puzzle in kept {
        for grid in [puzzle.givens_in_file()].into_iter().chain(puzzle.solution_in_file()) {
            // Only the first copy is the one that is kept.
            let own = plain.get_mut(grid).and_then(Vec::pop).map(|at| at..at + 1);
            let own = own.unwrap_or_else(|| fields_holding(&others, grid, puzzle.alphabet()));
            others[own].fill(Field::bare("", "~"));
        }
    }
    let is_map = |field: &Field| {
        Label::new(field.own_name()).role == Role::Map || !field.raw.contains(char::is_numeric)
    };
    (0..fields.len()).filter(|&at| is_grid_like(others[at].raw) && !is_map(&others[at])).collect()
}

/// All that could be cells, in order. With no `blanks`, that is only the digits.
fn symbols(fields: &[Field], alphabet: Alphabet, size: usize, blanks: &str) -> Vec<Symbol> {
    let mut digits = [0; 256];
    for digit in (1..=size as u8).filter(|_| alphabet != Alphabet::Numbers) {
        digits[usize::from(alphabet.spell(digit).as_bytes()[0])] = digit;
    }
    let mut symbols = Vec::new();
    for (field, Field { raw, .. }) in fields.iter().enumerate() {
        let (bytes, mut at) = (raw.as_bytes(), 0);
        let mut add = |digit: u8, span: Range<usize>| {
            symbols.extend(
                (digit != 0 || !blanks.is_empty())
                    .then_some(Symbol { digit, spot: CellSpot { field, span } }),
            )
        };
        if raw.trim().is_empty() && raw.len() < size {
            add(0, 0..raw.len());
            continue;
        }
        while let [byte, rest @ ..] = &bytes[at..] {
            let number = bytes[at..]
                .iter()
                .take_while(|it| alphabet == Alphabet::Numbers && it.is_ascii_digit())
                .count();
            let len = match (byte, rest) {
                (b'n', [b'u', b'l', b'l', ..]) => 4,
                (b'"', [b'"', ..]) | (b'\\', [_, ..]) => 2,
                _ => number.max(1),
            };
            match byte {
                _ if number > 0 => add(raw[at..at + len].parse().unwrap_or(u8::MAX), at..at + len),
                b'n' if len == 4 => add(0, at..at + len),
                b'"' if len == 2 => add(0, at + 1..at + 1),
                _ if digits[usize::from(*byte)] != 0 => add(digits[usize::from(*byte)], at..at + 1),
                _ if blanks.as_bytes().contains(byte) => add(0, at..at + 1),
                _ => {}
            }
            at += len;
        }
    }
    symbols
}
