//! Something that was meant as a grid and cannot be read, and the messages that say why.

use sudokud_core::grid::MAX_SIZE;

use super::mark::Mark;
use crate::note::{Note, brief};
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

pub const CANDIDATES: &str =
    "This is a grid of candidates (pencil marks), not a puzzle. Export the givens only.";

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
        let message = match remains {
            Remains::Map => {
                format!(
                    "This box map has {len} cells, but its puzzle has {}. Give every cell one label.",
                    size * size
                )
            }
            _ => wrong_length(text, size),
        };
        Self { notes: vec![field.note(message)], remains }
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

pub fn wrong_length(field: &str, size: usize) -> String {
    let (len, cells) = (field.chars().count(), size * size);
    let start = format!("This puzzle has {len} cells, but a {size}x{size} one has {cells}.");
    let cell_like = field.chars().filter(|&it| it.is_ascii_digit() || Mark::of_char(it).is_blank()).count();
    if is_rounded(field) {
        format!(
            "A spreadsheet has rounded this puzzle to the number {field}, and its digits are gone. Go back to the original file, and import the column as text."
        )
    } else if len == 729 {
        "This is a grid of candidates (729 characters), not a puzzle. Export the givens only.".into()
    } else if len > MAX_SIZE * MAX_SIZE && len.isqrt().pow(2) == len {
        too_large("This puzzle", len.isqrt(), len.isqrt())
    } else if field.is_empty() {
        "The puzzle is missing from this line. Fill it in, or remove the line.".into()
    } else if (cells.saturating_sub(19)..cells).contains(&len)
        && field.bytes().all(|byte| byte.is_ascii_digit())
        && !field.starts_with('0')
    {
        format!(
            "{start} If a spreadsheet dropped its leading zeros, import the column as text; else add the missing cells."
        )
    } else if len != cells
        && (len * 2 >= cells && !field.contains(' ') || len >= 10 && cell_like * 10 >= len * 9)
    {
        format!(
            "{start} {}.",
            if len < cells { "Add the missing cells" } else { "Remove the extra characters" }
        )
    } else {
        format!(
            "The text {:?} is not a puzzle of {cells} cells. Mend it, or start the line with # if it is a remark.",
            brief(field)
        )
    }
}

pub fn too_large(subject: &str, rows: usize, columns: usize) -> String {
    format!("{subject} is {rows}x{columns}, past the size limit of {MAX_SIZE}x{MAX_SIZE}.")
}

pub fn uneven_row(noun: &str, row: usize, has: &str, width: usize) -> String {
    format!(
        "The {noun} has uneven rows: row {row} has {has}, where {width} are expected. Give every row the same number of cells."
    )
}
