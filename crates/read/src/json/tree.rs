//! Recognises grids in a tree of values from the leaves up, so that no more of
//! the tree is kept than one grid's worth at each level.

use sudokud_core::grid::MAX_SIZE;

use crate::field::{self, Spot};
use crate::note::Note;
use crate::record::{Cell, Claim, Mark, Parsed, RawGrid, Record};
use crate::text;

/// A finished value, reduced to what matters.
pub enum Value {
    Scalar {
        text: String,
        spot: Spot,
        quoted: bool,
    },
    /// An array of cells.
    Cells(Vec<Cell>),
    /// An array of words, such as ipuz's `kind`.
    Words(String),
    Grid(RawGrid),
    /// Nearly a grid.
    Broken(Note),
    /// Puzzles from further down.
    Puzzles(Vec<Parsed>),
    /// Anything else; `true` unless it is empty.
    Other(bool),
}

/// No array of cells or rows is longer.
pub const MAX_PENDING: usize = 700;

fn string_grid(text: &str, spot: Spot) -> Option<RawGrid> {
    let grid = field::grid(&text::plain(text.get(..text.len().min(field::MAX_GRID_TEXT + 1))?), spot)?;
    let enough = if grid.size >= 9 { 70 } else { 100 };
    (grid.size >= 4 && (field::likeness(&grid) >= enough || grid.is_map_like() || field::letters_only(&grid)))
        .then_some(grid)
}

impl Value {
    /// What the value is on its own, once it is known to be no row of a grid.
    pub fn settle(self) -> Self {
        match self {
            Self::Scalar { text, spot, quoted } => match string_grid(&text, spot) {
                Some(grid) if quoted || grid.size >= 6 => Self::Grid(grid),
                _ if field::is_damaged(&text, 81)
                    && (text.len() >= 40 || text::is_rounded(&text) && !quoted) =>
                {
                    Self::Broken(spot.note(field::complaint(&text, 9)))
                }
                _ => Self::Scalar { text, spot, quoted },
            },
            Self::Cells(cells) if cells.len() >= 16 => {
                let (len, spot) = (cells.len(), spot_of(&cells[0]));
                match RawGrid::new(cells) {
                    Some(grid) if field::likeness(&grid) >= if grid.size >= 9 { 70 } else { 100 } || grid.is_map_like() => Self::Grid(grid),
                    None if len.abs_diff(81) <= 9 => Self::Broken(spot.note(format!("This list has {len} cells, which make no square grid; a 9x9 one has 81. Add or remove cells."))),
                    _ => Self::Other(true),
                }
            }
            other => other,
        }
    }

    pub fn into_found(self) -> Vec<Parsed> {
        match self {
            Self::Grid(grid) => vec![Record::new(grid).into()],
            Self::Broken(note) => vec![note.into()],
            Self::Puzzles(found) => found,
            _ => Vec::new(),
        }
    }

    fn as_cell(&self) -> Option<Cell> {
        let Self::Scalar { text, spot, .. } = self else { return None };
        (text.len() <= 5).then(|| spot.cell(0, Mark::of(&text::plain(text))))
    }

    fn as_row(&self, size: usize) -> Option<Vec<Cell>> {
        match self {
            Self::Cells(cells) => Some(cells.clone()),
            Self::Scalar { text, spot, .. } if text.len() <= 6 * MAX_SIZE => {
                let text = text::plain(text);
                let parts: Vec<_> = text.split([' ', ',']).filter(|part| !part.is_empty()).collect();
                Some(match text.chars().count() != size && parts.len() > 1 {
                    true => parts
                        .iter()
                        .map(|part| spot.cell(text::column_of(&text, part) as usize - 1, Mark::of(part)))
                        .collect(),
                    false => {
                        text.chars().enumerate().map(|(offset, c)| spot.cell(offset, Mark::Char(c))).collect()
                    }
                })
            }
            _ => None,
        }
    }
}

fn spot_of(cell: &Cell) -> Spot {
    Spot { line: cell.line, column: cell.column }
}

#[derive(Default)]
pub struct Array {
    /// Items that may yet prove to be the cells or rows of one grid.
    pending: Vec<Value>,
    found: Vec<Parsed>,
    /// It has proved to be a list of puzzles.
    is_list: bool,
    len: usize,
}

impl Array {
    pub fn push(&mut self, value: Value) {
        self.len += 1;
        let is_part = matches!(value, Value::Scalar { .. } | Value::Cells(_)) && !self.is_list;
        self.pending.push(value);
        if !is_part || self.pending.len() > MAX_PENDING {
            self.settle();
        }
    }

    pub fn drop_pending(&mut self) {
        self.len -= self.pending.drain(..).count();
    }

    /// Sixteen cells may be one row of a large grid, but a long string is a whole puzzle.
    pub fn settle_strings(&mut self) {
        self.pending.retain(|value| matches!(value, Value::Scalar { text, .. } if text.len() > MAX_SIZE));
        self.settle();
    }

    fn settle(&mut self) {
        for value in self.pending.drain(..).map(Value::settle) {
            match value {
                // Among puzzles, other text is a puzzle gone wrong.
                Value::Scalar { text, spot, .. }
                    if self.is_list && text.len() >= 20 && !text.contains(' ') =>
                {
                    self.found.push(spot.note(field::complaint(&text, 9)).into())
                }
                Value::Grid(grid) => match self.found.last_mut() {
                    Some(Parsed::Record(last))
                        if last.solution.is_none()
                            && grid.is_full()
                            && !last.givens.is_full()
                            && grid.extends(&last.givens) =>
                    {
                        last.solution = Some(Claim::Grid(grid))
                    }
                    _ => self.found.push(Record::new(grid).into()),
                },
                value => self.found.extend(value.into_found()),
            }
            self.is_list |= !self.found.is_empty();
        }
    }

    pub fn found_mut(&mut self) -> &mut Vec<Parsed> {
        &mut self.found
    }

    pub fn finish(mut self) -> Value {
        if self.pending.len() == self.len && self.len > 0 {
            if let Some(cells) = self
                .pending
                .iter()
                .map(Value::as_cell)
                .collect::<Option<Vec<_>>>()
                .filter(|_| !self.is_rows_of_text())
            {
                return Value::Cells(cells);
            }
            if let Some(value) = self.as_grid() {
                return value;
            }
        }
        let words = self.pending.iter().filter_map(|value| {
            if let Value::Scalar { text, .. } = value { Some(text.as_str()) } else { None }
        });
        let words: Vec<_> = words.take(20).collect();
        let words = words.join(" ");
        self.settle();
        match self.found.is_empty() {
            true if !words.is_empty() => Value::Words(words),
            true => Value::Other(self.len > 0),
            false => Value::Puzzles(self.found),
        }
    }

    /// Whether the items are the rows of a small grid, such as four strings of four characters.
    fn is_rows_of_text(&self) -> bool {
        let len = self.len;
        len >= 2 && self.pending.iter().all(|value| matches!(value, Value::Scalar { text, quoted: true, .. } if text.len() == len && text != "null"))
    }

    fn as_grid(&self) -> Option<Value> {
        let size = self.pending.len();
        let rows: Vec<_> = self.pending.iter().map(|value| value.as_row(size)).collect::<Option<_>>()?;
        let widths = || rows.iter().map(Vec::len);
        let usual = widths()
            .max_by_key(|&width| (widths().filter(|&other| other == width).count(), width == size))?;
        let first = spot_of(rows.iter().flatten().next()?);
        let cell_like = |cell: &&Cell| {
            cell.mark.is_blank()
                || matches!(cell.mark, Mark::Char('1'..='9') | Mark::Number(..=99))
                || cell
                    .mark
                    .char()
                    .is_some_and(|c| c.is_ascii_alphabetic() && (usual > 9 || c.is_uppercase()))
        };
        let nested = matches!(self.pending[0], Value::Cells(_));
        let fit = rows.iter().flatten().filter(cell_like).count() * 4 >= widths().sum::<usize>() * 3
            || nested && widths().all(|width| width == size);
        // Sixteen cells with nothing over 4 are a small puzzle, not a row of a large one.
        let are_puzzles = [16, 25].contains(&usual)
            && size != usual
            && rows
                .iter()
                .all(|row| RawGrid::new(row.clone()).is_some_and(|grid| field::likeness(&grid) == 100));
        if !fit || are_puzzles || usual > MAX_SIZE && usual != size {
            return None;
        }
        if size > MAX_SIZE && usual == size {
            let is_list = sudokud_core::grid::size_for(usual).is_some();
            return (!is_list).then(|| {
                Value::Broken(first.note(format!(
                    "This puzzle is {size}x{size}, past the size limit of {MAX_SIZE}x{MAX_SIZE}."
                )))
            });
        }
        if widths().all(|width| width == size) {
            return RawGrid::new(rows.concat()).map(Value::Grid);
        }
        if usual < 3 || size.abs_diff(usual) > usual / 2 || usual == 3 && !nested {
            return None;
        }
        Some(Value::Broken(match (1..).zip(&rows).find(|(_, row)| row.len() != usual) {
            Some((number, row)) => row.first().map_or(first, spot_of).note(format!("The puzzle has uneven rows: row {number} has {} cells, where {usual} are expected. Give every row the same number of cells.", row.len())),
            None => first.note(format!("The puzzle is not square: it has {size} rows of {usual} cells. Add or remove rows or cells until the two are equal.")),
        }))
    }
}

/// The puzzles in the value that a whole document came to.
pub fn puzzles(value: Value) -> Vec<Parsed> {
    value.settle().into_found()
}
