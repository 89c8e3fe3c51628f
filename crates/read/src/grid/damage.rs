//! Something that was meant as a grid and cannot be read, and why.

use sudokud_core::grid::MAX_SIZE;
use sudokud_faults::{GridFault, Quote};

use super::mark::Mark;
use crate::note::Note;
use crate::place::Snippet;

#[derive(Clone, Debug)]
pub struct Damage {
    /// There is at least one.
    pub notes: Vec<Note>,
    pub remains: Remains,
}

/// What a damaged grid looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remains {
    Puzzle,
    /// It has no blanks.
    FullGrid,
    Map,
    /// Pencil marks, which apps save beside the puzzle.
    Candidates,
    /// A number that a spreadsheet has rounded.
    Rounded,
}

impl Damage {
    pub fn of_puzzle(note: Note) -> Self {
        Self { notes: vec![note], remains: Remains::Puzzle }
    }

    /// Says why a piece of text is not the grid of this size that it should be.
    pub fn of_text(field: Snippet, size: usize) -> Self {
        let (text, len) = (field.text, field.text.chars().count());
        let remains = match Remains::of_symbols(text.chars()) {
            _ if is_rounded(text) => Remains::Rounded,
            _ if len == 729 => Remains::Candidates,
            Remains::Map if len * 2 < size * size => Remains::Puzzle,
            remains => remains,
        };
        let is_map = remains == Remains::Map;
        let fault = if is_map { GridFault::MapLength { cells: len, size } } else { wrong_length(text, size) };
        Self { notes: vec![field.note(fault)], remains }
    }
}

impl Remains {
    pub fn of_symbols(symbols: impl Iterator<Item = char>) -> Self {
        let (mut count, mut blanks, mut repeats, mut last) = (0, 0, 0, ' ');
        for symbol in
            symbols.filter(|&symbol| symbol.is_alphanumeric() || matches!(symbol, '.' | '_' | '-' | '*'))
        {
            let is_blank = Mark::of_char(symbol).is_blank();
            (count, blanks) = (count + 1, blanks + usize::from(is_blank));
            repeats += usize::from(symbol == last && !is_blank);
            last = symbol;
        }
        match blanks {
            // The labels of regions come in runs. One of them may be 0.
            _ if repeats * 4 >= count && blanks * 6 < count => Self::Map,
            0 => Self::FullGrid,
            _ => Self::Puzzle,
        }
    }
}

/// Whether a field is a huge number that a spreadsheet has rounded, like `4.3E+78`.
pub fn is_rounded(field: &str) -> bool {
    if !field.ends_with(|symbol: char| symbol.is_ascii_digit()) || field.len() > 28 {
        return false;
    }
    let Some((digits, exponent)) = field.split_once(['E', 'e']) else { return false };
    digits.starts_with(|symbol: char| symbol.is_ascii_digit())
        && digits.bytes().all(|byte| b"0123456789.,".contains(&byte))
        && (exponent.starts_with('+') || digits.contains('.'))
        && exponent.parse::<u32>().is_ok_and(|exponent| exponent >= 13)
}

pub fn wrong_length(field: &str, size: usize) -> GridFault {
    let (cells, area) = (field.chars().count(), size * size);
    let cell_like = field.chars().filter(|&it| it.is_ascii_digit() || Mark::of_char(it).is_blank()).count();
    let is_number = field.bytes().all(|byte| byte.is_ascii_digit()) && !field.starts_with('0');
    let has_cells = cells * 2 >= area && !field.contains(' ') || cells >= 10 && cell_like * 10 >= cells * 9;
    match cells.isqrt() {
        _ if is_rounded(field) => GridFault::Rounded(Quote::up_to(28, field)),
        _ if cells == 729 => GridFault::Candidates,
        side if side > MAX_SIZE && side * side == cells => GridFault::TooLarge { rows: side, width: side },
        0 => GridFault::Missing,
        _ if is_number && (area.saturating_sub(19)..area).contains(&cells) => {
            GridFault::LostZeros { cells, size }
        }
        _ if has_cells && cells != area => GridFault::WrongLength { cells, size },
        _ => GridFault::NotAGrid { text: Quote::of(field), size },
    }
}
