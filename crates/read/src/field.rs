//! A whole grid in one piece of text: a field of a line, or a string in a tree.

use sudokud_core::grid::size_for;

use crate::note::{Note, brief};
use crate::record::{Cell, Mark, RawGrid};
use crate::text::{self, column_of};

/// Where a piece of text starts.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub line: u64,
    pub column: u32,
}

impl Spot {
    pub fn cell(self, offset: usize, mark: Mark) -> Cell {
        Cell { mark, line: self.line, column: self.column.saturating_add(offset as u32) }
    }

    pub fn shifted(self, columns: u32) -> Self {
        Self { column: self.column.saturating_add(columns), ..self }
    }

    pub fn note(self, message: impl Into<String>) -> Note {
        Note::at(self.line, self.column, message)
    }
}

/// No grid, however padded, takes more text than this.
pub const MAX_GRID_TEXT: usize = 16 << 10;

/// Whether a character could be a cell of a puzzle of this size.
fn fits(c: char, size: usize) -> bool {
    Mark::Char(c).is_blank()
        || c.to_digit(36).is_some_and(|value| value as usize <= if size > 9 { size + 9 } else { size })
}

/// The share of a grid's cells that could be part of a puzzle, in percent.
pub fn likeness(grid: &RawGrid) -> usize {
    let fit = |mark: &&Mark| match mark {
        Mark::Char(c) => fits(*c, grid.size),
        Mark::Number(number) => *number <= grid.size as i32,
        other => other.is_blank(),
    };
    grid.marks().filter(fit).count() * 100 / grid.cells.len()
}

/// One character a cell.
pub fn compact(field: &str, spot: Spot) -> Option<RawGrid> {
    text::dash_readings(field).find_map(|field| {
        size_for(field.chars().count())?;
        RawGrid::new(field.chars().enumerate().map(|(offset, c)| spot.cell(offset, Mark::Char(c))).collect())
    })
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || text::is_wall(c) || ",;/[](){}\"'".contains(c)
}

/// A grid in any one-field spelling: compact, as separate cells, or as separate rows.
pub fn grid(field: &str, spot: Spot) -> Option<RawGrid> {
    if field.len() > MAX_GRID_TEXT {
        return None;
    }
    let only_spaces = field.chars().filter(|&c| is_separator(c)).all(|c| c == ' ');
    let other_blanks = field.contains(['.', '0']);
    let whole = || compact(field, spot).filter(|_| only_spaces && !(field.contains(' ') && other_blanks));
    if !field.contains(is_separator) {
        return whole();
    }
    let parts = || field.split(is_separator).filter(|part| !part.is_empty());
    let offset = |part| column_of(field, part) as usize - 1;
    let as_cells = || {
        size_for(parts().count())?;
        RawGrid::new(
            parts()
                .map(|part| Some(spot.cell(offset(part), Mark::of_short(part)?)))
                .collect::<Option<_>>()?,
        )
    };
    let as_groups = || {
        let is_ruling = |part: &&str| {
            part.len() > 2 && part.contains('+') && part.bytes().all(|byte| b"+-".contains(&byte))
        };
        let groups: Vec<_> = parts().filter(|part| !is_ruling(part)).collect();
        let chars = |part| {
            str::chars(part).enumerate().map(move |(index, c)| spot.cell(offset(part) + index, Mark::Char(c)))
        };
        let width = groups.first()?.len();
        let grid = groups
            .iter()
            .all(|group| group.len() == width)
            .then(|| RawGrid::new(groups.iter().copied().flat_map(chars).collect()))??;
        (grid.size.is_multiple_of(width) || groups.len() == 1).then_some(grid)
    };
    let as_fields = || RawGrid::new(spread(field, spot)?);
    // Spaces as blanks come first: by chance, the givens of such a line may number 16 or 25.
    whole()
        .filter(|grid| grid.size >= 6)
        .or_else(as_fields)
        .or_else(as_cells)
        .or_else(as_groups)
        .or_else(whole)
}

/// The cells of text that is split by commas, semicolons or tabs, where an empty field is a blank.
fn spread(field: &str, spot: Spot) -> Option<Vec<Cell>> {
    let delimiter = ['\t', ';', ','].into_iter().find(|&delimiter| field.contains(delimiter))?;
    let cell = |part| {
        Some(spot.cell(column_of(field, part) as usize - 1, Mark::of_short(text::unquote(part).trim())?))
    };
    let cells: Vec<_> = field.split(delimiter).map(cell).collect::<Option<_>>()?;
    (!has_lost_cell(&cells)).then_some(cells)
}

/// Where blanks are spelled out, an empty field is a cell that went missing.
pub fn has_lost_cell(cells: &[Cell]) -> bool {
    let has = |mark: Mark| cells.iter().any(|cell| cell.mark == mark);
    has(Mark::Empty) && (has(Mark::Char('0')) || has(Mark::Char('.')))
}

/// Whether text that is no grid was surely meant as one of about `cells` cells.
pub fn is_damaged(field: &str, cells: usize) -> bool {
    let len = field.chars().count();
    let cell_like = field.chars().filter(|&c| c.is_ascii_digit() || Mark::Char(c).is_blank()).count();
    let has_digit = field.contains(|c: char| c.is_ascii_digit() || c == '.');
    let long = len >= (cells * 3 / 4).min(30);
    text::is_rounded(field) || long && has_digit && cell_like * 100 >= len * if cells > 81 { 50 } else { 90 }
}

/// Says why a field is not the puzzle that it should be.
pub fn complaint(field: &str, size: usize) -> String {
    let len = field.chars().count();
    let cells = size * size;
    if text::is_rounded(field) {
        format!(
            "A spreadsheet has rounded this puzzle to the number {field}, and its digits are gone. Go back to the original file, and import the column as text."
        )
    } else if len == 729 {
        "This is a grid of candidates (729 characters), not a puzzle. Export the givens only.".into()
    } else if len > 625 && len.isqrt().pow(2) == len {
        format!("This puzzle is {0}x{0}, past the size limit of 25x25.", len.isqrt())
    } else if field.is_empty() {
        "The puzzle is missing from this line. Fill it in, or remove the line.".into()
    } else if len < cells
        && len + 20 > cells
        && field.bytes().all(|byte| byte.is_ascii_digit())
        && !field.starts_with('0')
    {
        format!(
            "This puzzle has {len} cells, but a {size}x{size} one has {cells}. If a spreadsheet dropped its leading zeros, import the column as text; else add the missing cells."
        )
    } else if is_damaged(field, cells) || len * 2 >= cells && !field.contains(' ') {
        let fix = if len < cells { "Add the missing cells" } else { "Remove the extra characters" };
        format!("This puzzle has {len} cells, but a {size}x{size} one has {cells}. {fix}.")
    } else {
        format!(
            "The text {:?} is not a puzzle of {cells} cells. Mend it, or start the line with # if it is a remark.",
            brief(field)
        )
    }
}

/// Whether the givens are all letters from the start of the alphabet.
pub fn letters_only(grid: &RawGrid) -> bool {
    let letter = |mark: &Mark| {
        mark.char()
            .and_then(|c| c.to_digit(36))
            .is_some_and(|value| (10..10 + grid.size).contains(&(value as usize)))
    };
    grid.marks().all(|mark| mark.is_blank() || letter(mark))
}
