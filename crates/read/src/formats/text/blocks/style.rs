//! The ways in which one row of a grid is written.

use crate::formats::text::inline::push_chars;
use crate::formats::text::line_kind::{LONG_DASH, is_spreadsheet_error, is_wall, split_fields, unquote};
use crate::grid::{Mark, WrittenCell, cells_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowStyle {
    /// `1 . | 3 .`: spaces, commas and walls set the cells apart.
    Spaced,
    /// `1.|3.`: they set groups of cells apart, or the row is one group.
    Grouped,
    /// `1 3-`: every character is a cell.
    Compact,
    /// `1,,3,`: an empty field is a blank.
    Delimited(char),
    /// `|1| |3| |`. If it is set, a double wall counts as one.
    Barred { doubles: bool },
    /// `| 1   | 3   |`: a cell is known by its place between the walls of its box.
    Walled,
    /// Compact, from an editor that strips trailing spaces.
    Stripped,
    /// `1   3`: every other character is a cell.
    Pitched,
}

fn parts(line: &str) -> impl Iterator<Item = &str> + Clone {
    let is_divider = |symbol: char| {
        !symbol.is_ascii_digit()
            && symbol != '.'
            && (symbol.is_whitespace() || is_wall(symbol) || ",;:[](){}\"'&\\".contains(symbol))
    };
    // Two or four stars among nine other cells are walls.
    let has_star_walls = line.contains('*')
        && matches!(line.matches('*').count(), 2 | 4)
        && line.matches(|symbol: char| symbol.is_ascii_digit() || symbol == '.').count() == 9;
    line.split(move |symbol| is_divider(symbol) || has_star_walls && symbol == '*')
        .filter(|part| !part.is_empty())
}

fn field(text: &str) -> WrittenCell<'_> {
    let text = unquote(text).trim();
    let mark = match Mark::of_short(text) {
        _ if is_spreadsheet_error(text) => Mark::WORD,
        // `00` is a spelled blank, and not an empty field.
        Some(Mark::EMPTY) if text.starts_with('0') => Mark::ZERO,
        // A label such as `R1`, or a remark such as `ok`.
        Some(Mark::WORD) if text.len() == 2 && text.starts_with(char::is_alphabetic) => Mark::NOTE,
        Some(mark) if mark.number().is_none_or(|number| number <= 25) => mark,
        _ => Mark::NOTE,
    };
    WrittenCell { mark, text }
}

impl RowStyle {
    /// Whether its blanks are empty fields, so that a grid may lie anywhere among them.
    pub fn has_fields(self) -> bool {
        matches!(self, Self::Delimited(_) | Self::Barred { .. })
    }

    /// Whether an editor may have stripped the blanks at the end of a row.
    pub fn may_be_padded(self) -> bool {
        matches!(self, Self::Delimited(_) | Self::Stripped | Self::Pitched)
    }

    /// Appends the cells of a line that should have `width` of them. `None` if it is not in this style.
    pub fn split<'a>(self, line: &'a str, width: usize, cells: &mut Vec<WrittenCell<'a>>) -> Option<()> {
        let dashes = if line.is_ascii() { 0 } else { line.matches(LONG_DASH).count() };
        let hyphens = |others: usize| (width.saturating_sub(others) / dashes.max(1) + 1).min(3);
        match self {
            Self::Spaced => {
                for text in parts(line) {
                    let mark = if dashes > 0 && text.starts_with(LONG_DASH) {
                        Mark(b'-')
                    } else {
                        Mark::of_short(text)?
                    };
                    cells.push(WrittenCell { mark, text });
                }
            }
            Self::Grouped => {
                // Groups have one width only: `37` among single digits is not two cells.
                let lengths = || parts(line).map(|part| part.chars().count());
                let first = lengths().next()?;
                (dashes > 0 || lengths().all(|len| len == first)).then_some(())?;
                let hyphens = if dashes > 0 { hyphens(lengths().sum()) } else { 1 };
                parts(line).for_each(|part| push_chars(part, hyphens, cells));
            }
            Self::Compact => push_chars(line, hyphens(line.chars().count()), cells),
            Self::Stripped => push_chars(line.trim_end(), 1, cells),
            Self::Pitched => {
                line.chars().skip(1).step_by(2).all(|symbol| symbol == ' ').then_some(())?;
                cells.extend(cells_of(line.trim_end()).step_by(2));
            }
            Self::Delimited(delimiter) => cells.extend(split_fields(line, delimiter).map(field)),
            Self::Barred { doubles } => {
                let fields =
                    line.contains(is_wall).then(|| line.split(|symbol| is_wall(symbol) || symbol == ':'))?;
                let last = fields.clone().count() - 1;
                let is_double = |at: usize, text: &str| doubles && text.is_empty() && at > 0 && at < last;
                cells.extend(
                    fields.enumerate().filter(|&(at, text)| !is_double(at, text)).map(|it| field(it.1)),
                );
            }
            Self::Walled => walled(line, width, cells)?,
        }
        Some(())
    }
}

fn walled<'a>(line: &'a str, size: usize, cells: &mut Vec<WrittenCell<'a>>) -> Option<()> {
    let mut boxes: Vec<&str> = line.split(is_wall).collect();
    if boxes.len() > 3
        && line.trim_start().starts_with(is_wall)
        && line.trim_end().ends_with(is_wall)
        && boxes[0].len() < boxes[1].len()
    {
        boxes = boxes[1..boxes.len() - 1].to_vec();
    }
    (boxes.len() >= 2 && size.is_multiple_of(boxes.len())).then_some(())?;
    let (per_box, usual) = (size / boxes.len(), boxes[boxes.len() - 2].chars().count());
    for (index, part) in boxes.iter().enumerate() {
        // The last box may have lost its trailing spaces.
        let width = part.chars().count().max(if index + 1 == boxes.len() { usual } else { 0 });
        (width.abs_diff(usual) <= 1 && (width == per_box || width + 1 >= 2 * per_box)).then_some(())?;
        let first = cells.len();
        cells.resize(first + per_box, WrittenCell { mark: Mark::EMPTY, text: &part[..0] });
        let tokens: Vec<&str> = match width == per_box {
            true => cells_of(part).map(|cell| cell.text).filter(|text| *text != " ").collect(),
            false => part.split_whitespace().collect(),
        };
        for text in tokens {
            let end = text.as_ptr() as usize - part.as_ptr() as usize + text.len();
            let slot = cells.get_mut(first + (part[..end].chars().count() - 1) * per_box / width)?;
            (slot.mark == Mark::EMPTY).then_some(())?;
            *slot = WrittenCell { mark: Mark::of_short(text)?, text };
        }
    }
    Some(())
}
