//! The ways in which one row of a grid is written.

use crate::record::Mark;
use crate::text::{self, column_of, is_wall};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowStyle {
    /// `1 3-`: every character is a cell.
    Compact,
    /// `1,,3,`: an empty field is a blank.
    Delimited(char),
    /// `1 . | 3 .`: spaces and walls set the cells apart.
    Spaced,
    /// `1.|3.`: they set groups of cells apart.
    Grouped,
    /// `| 1   | 3   |`: a cell is known by its place between the walls.
    Walled,
    /// Compact, from an editor that strips trailing spaces.
    Stripped,
    /// `1   3`: every other character is a cell.
    Pitched,
}

#[derive(Clone, Debug)]
pub struct Placed {
    pub mark: Mark,
    pub column: u32,
}

#[derive(Clone, Debug)]
pub struct SplitRow {
    pub cells: Vec<Placed>,
    /// Blanks were added at its end.
    pub padded: bool,
    /// Empty fields were dropped from its end, though its start was empty too.
    pub adrift: bool,
}

fn is_divider(c: char) -> bool {
    c.is_whitespace() || is_wall(c) || ",;:[](){}\"'&\\".contains(c)
}

fn parts(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_divider).filter(|part| !part.is_empty())
}

fn chars_of<'a>(line: &'a str, part: &'a str) -> impl Iterator<Item = Placed> + 'a {
    (column_of(line, part)..).zip(part.chars()).map(|(column, c)| Placed { mark: Mark::Char(c), column })
}

impl RowStyle {
    /// Whether a missing cell could go unseen, so that other styles go first.
    pub fn is_lenient(self) -> bool {
        matches!(self, Self::Walled | Self::Stripped | Self::Pitched)
    }

    /// The cells that the line has in this style, if that is clear without knowing the size.
    pub fn cells(self, line: &str) -> Option<Vec<Placed>> {
        let place = |part: &str| Some(Placed { mark: Mark::of_short(part)?, column: column_of(line, part) });
        match self {
            Self::Compact | Self::Stripped => Some(chars_of(line, line).collect()),
            Self::Delimited(delimiter) if line.contains(delimiter) => {
                let fields = text::split_fields(line, delimiter).into_iter();
                fields.map(|field| place(text::unquote(field).trim())).collect()
            }
            Self::Spaced => parts(line).map(place).collect(),
            Self::Grouped => {
                // Groups of one width only: `37` among single digits is not two cells.
                let width = parts(line).next()?.chars().count();
                let even = parts(line).all(|part| part.chars().count() == width);
                even.then(|| parts(line).flat_map(|part| chars_of(line, part)).collect())
            }
            Self::Pitched => {
                let cells: Vec<_> = chars_of(line, line).collect();
                let spaced = cells.iter().skip(1).step_by(2).all(|cell| cell.mark == Mark::Char(' '));
                spaced.then(|| cells.into_iter().step_by(2).collect())
            }
            Self::Delimited(_) | Self::Walled => None,
        }
    }

    /// The line as a row of `size` cells. `indent` fields at its start are empty and no cells.
    pub fn row(self, line: &str, size: usize, indent: usize) -> Option<SplitRow> {
        if self == Self::Walled {
            return walled(line, size);
        }
        let mut cells = self.cells(line)?;
        let is_void = |cell: &Placed| match self {
            Self::Delimited(_) => {
                line.chars().nth(cell.column as usize - 1).is_none_or(|c| c != '0')
                    && cell.mark == Mark::Empty
            }
            _ => cell.mark == Mark::Char(' '),
        };
        if !cells.get(..indent)?.iter().all(is_void) {
            return None;
        }
        cells.drain(..indent);
        let elastic = matches!(self, Self::Delimited(_) | Self::Stripped | Self::Pitched);
        let spare = cells.len() > size;
        if spare && elastic && cells[size..].iter().all(is_void) {
            cells.truncate(size);
        }
        let padded = elastic && cells.len() < size;
        let adrift = spare
            && matches!(self, Self::Delimited(delimiter) if delimiter != '|')
            && cells.first().is_some_and(is_void);
        if padded {
            let mark = if matches!(self, Self::Delimited(_)) { Mark::Empty } else { Mark::Char(' ') };
            cells.resize(size, Placed { mark, column: line.chars().count() as u32 + 1 });
        }
        (cells.len() == size).then_some(SplitRow { cells, padded, adrift })
    }
}

fn walled(line: &str, size: usize) -> Option<SplitRow> {
    let mut boxes: Vec<&str> = line.split(is_wall).collect();
    if line.trim_start().starts_with(is_wall)
        && line.trim_end().ends_with(is_wall)
        && boxes.len() > 3
        && boxes[0].len() < boxes[1].len()
    {
        boxes.remove(0);
        boxes.pop();
    }
    if boxes.len() < 2 || !size.is_multiple_of(boxes.len()) {
        return None;
    }
    let per_box = size / boxes.len();
    let widths: Vec<_> = boxes.iter().map(|part| part.chars().count()).collect();
    let usual = widths[widths.len() - 2];
    let mut cells = Vec::with_capacity(size);
    for (index, part) in boxes.iter().enumerate() {
        // The last box may have lost its trailing spaces.
        let width = if index + 1 == boxes.len() { widths[index].max(usual) } else { widths[index] };
        if width.abs_diff(usual) > 1 || width != per_box && width < 2 * per_box - 1 {
            return None;
        }
        let column = column_of(line, part);
        let first = cells.len();
        cells.resize(first + per_box, Placed { mark: Mark::Empty, column });
        let tokens: Vec<Placed> = match width == per_box {
            true => chars_of(line, part).collect(),
            false => part
                .split_whitespace()
                .map(|token| {
                    Some(Placed {
                        mark: Mark::of_short(token)?,
                        column: column_of(line, token) + token.chars().count() as u32 - 1,
                    })
                })
                .collect::<Option<_>>()?,
        };
        for token in tokens {
            let slot = cells.get_mut(first + (token.column - column) as usize * per_box / width)?;
            if slot.mark != Mark::Empty {
                return None;
            }
            *slot = token;
        }
    }
    Some(SplitRow { cells, padded: false, adrift: false })
}
