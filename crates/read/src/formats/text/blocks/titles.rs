//! Finds titles such as `P1`, `1.`, `1.3.24` or `1` above grids whose blanks are empty fields or spaces. There, a bare
//! digit may also be a row with one given.

use sudokud_core::grid::{Layout, PuzzleRef};

use super::choose::has_one_solution;
use super::rows::BlockLine;
use super::style::RowStyle;
use crate::formats::text::line_kind::{DELIMITERS, LineKind, unquote};
use crate::grid::Mark;

fn fields(row: &str) -> impl Iterator<Item = &str> {
    row.split(DELIMITERS).map(unquote)
}

/// The text of a row that has one short field and no other.
pub fn lone_field(row: &str) -> Option<&str> {
    let mut filled = fields(row).filter(|field| !field.is_empty());
    filled.next().filter(|field| field.len() <= 8 && filled.next().is_none())
}

pub fn mark_titles(lines: &mut [BlockLine]) {
    let mut last_bare_title = None;
    for at in 0..lines.len() {
        let Some(field) = lone_number(lines[at]) else { continue };
        let could_be_cell = Mark::of(field).number().is_some();
        // Most lone digits are rows with one given, and stand further in.
        if could_be_cell && first_number(lines[at]).is_none() {
            continue;
        }
        let Some(style) = style_of(&lines[at + 1..]) else { continue };
        if !could_be_cell {
            lines[at].kind = if style.has_fields() { LineKind::Title } else { lines[at].kind };
        } else if (BareNumber { lines, at, style, size: size_near(lines, at, style) })
            .is_title(last_bare_title)
        {
            (lines[at].kind, last_bare_title) = (LineKind::Title, Some(at));
        }
    }
}

fn lone_number(line: BlockLine<'_>) -> Option<&str> {
    let field =
        Some(line).filter(|line| line.kind == LineKind::Content).and_then(|line| lone_field(line.row))?;
    let number =
        field.strip_prefix(|letter: char| letter.is_ascii_uppercase() && letter != 'X').unwrap_or(field);
    let is_number = |text: &str| text.parse::<u32>().is_ok();
    let is_date = field.split('.').map(is_number).eq([true; 3]);
    let is_marked_number = is_number(number.trim_matches(['-', '.', ' ', ')'])) && !field.starts_with('-');
    (is_marked_number || is_date || first_number(line).is_some()).then_some(field)
}

/// The number of a line that has nothing else, if it stands at the start.
fn first_number(line: BlockLine) -> Option<u32> {
    let field = lone_field(line.row).filter(|field| line.row.trim_start_matches('"').starts_with(field))?;
    Mark::of(field).number()
}

/// The style of the grid that starts the lines, if it writes its blanks as empty fields or as spaces.
fn style_of(lines: &[BlockLine]) -> Option<RowStyle> {
    let rows = || lines.iter().take(9).filter(|line| line.kind == LineKind::Content).map(|line| line.row);
    // A delimiter may also end a row that is one field.
    let has_cell = |row: &&str| fields(row).any(|field| Mark::of(field).number().is_some());
    let delimiter =
        rows().filter(has_cell).find_map(|row| DELIMITERS.into_iter().find(|&it| row.contains(it)));
    delimiter.map(RowStyle::Delimited).or_else(|| {
        let has_spaces = rows().all(has_givens_and_spaces) && rows().any(|row| row.contains("  "));
        has_spaces.then(|| {
            if rows().any(|row| row.trim_end().len() > 9) { RowStyle::Pitched } else { RowStyle::Stripped }
        })
    })
}

/// The smallest of the usual grids that has room for the fields around a line.
fn size_near(lines: &[BlockLine], at: usize, style: RowStyle) -> usize {
    if !style.has_fields() {
        return 9;
    }
    let near = lines[at.saturating_sub(8)..].iter().take(18).filter(|line| line.kind == LineKind::Content);
    let columns = near.flat_map(|line| (1..).zip(fields(line.row)));
    let width = columns.filter(|(_, field)| !field.is_empty()).map(|(column, _)| column).max();
    [4, 6].into_iter().find(|&size| width <= Some(size)).unwrap_or(9)
}

fn has_givens_and_spaces(row: &str) -> bool {
    row.bytes().all(|byte| matches!(byte, b'1'..=b'9' | b' '))
}

fn has_digits(line: &BlockLine) -> bool {
    let is_cell = |field: &str| field.len() < 2 || Mark::of(field).0.is_ascii_digit();
    line.kind == LineKind::Content && (fields(line.row).all(is_cell) || has_givens_and_spaces(line.row))
}

/// A line with only a number, among grids of one style and size.
struct BareNumber<'a, 'text> {
    lines: &'a [BlockLine<'text>],
    at: usize,
    style: RowStyle,
    size: usize,
}

impl BareNumber<'_, '_> {
    /// A title stands where a grid can start, and is no row of a puzzle with one solution.
    fn is_title(&self, last_bare_title: Option<usize>) -> bool {
        let &Self { lines, at, size, .. } = self;
        let follows_titled_grid = at > size && lines[at - size - 1].kind == LineKind::Title;
        let may_start_grid = follows_titled_grid || !lines[..at].last().is_some_and(has_digits);
        if !may_start_grid || last_bare_title.is_some_and(|title| at <= title + size) {
            return false;
        }
        let rows_after = lines[at + 1..].iter().take(size + 1).take_while(|line| has_digits(line)).count();
        // The line of the next title is also the last row of a 9x9 grid that has spaces between its bands.
        let next_title_counts_on = || {
            self.counts_on(at, at + size + 1)
                && (size < 9 || has_digits(&lines[at + 3]) || has_digits(&lines[at + 7]))
        };
        // With a blank last row, the lines also make a grid without the title, and a shifted grid has one solution
        // now and then. So it must look like a first title as well.
        let is_first_title = || {
            self.has_last_row(at)
                || self.number(at) == Some(1)
                    && lines[..at].last().is_none_or(|line| line.kind != LineKind::Title)
        };
        let may_be_title = last_bare_title.is_some()
            || rows_after == size
            || is_first_title() && (next_title_counts_on() || self.starts_proper_puzzle(at + 1));
        let is_row = || (at.saturating_sub(size - 1)..=at).any(|first| self.starts_proper_puzzle(first));
        // A shifted small grid often has one solution, so that does not outweigh a run of titles.
        size < 9 && self.is_in_run(last_bare_title) || may_be_title && !is_row()
    }

    /// Whether it is one of some titles that have a grid between each and the next, and at most one empty row.
    fn is_in_run(&self, last_bare_title: Option<usize>) -> bool {
        let &Self { lines, at, size, .. } = self;
        let heads_puzzle = |title: usize| self.has_last_row(title) && self.starts_proper_puzzle(title + 1);
        let next = (at + size + 1..=at + size + 2).find(|&next| self.counts_on(at, next));
        match (last_bare_title, next) {
            (Some(last), _) => at <= last + size + 2 && (self.has_last_row(at) || self.counts_on(last, at)),
            (None, Some(next)) => heads_puzzle(at) || heads_puzzle(next),
            (None, None) => at + size + 1 == lines.len() && heads_puzzle(at),
        }
    }

    /// Whether the last row of the grid below a title has givens.
    fn has_last_row(&self, title: usize) -> bool {
        self.lines.get(title + self.size).is_some_and(has_digits)
    }

    fn number(&self, at: usize) -> Option<u32> {
        first_number(*self.lines.get(at)?)
    }

    fn counts_on(&self, first: usize, next: usize) -> bool {
        self.number(first).zip(self.number(next)).is_some_and(|(first, next)| first + 1 == next)
    }

    /// Whether the grid that starts on a line has one solution. A sheet has no lines for its last blank rows.
    fn starts_proper_puzzle(&self, first: usize) -> bool {
        let mut givens = vec![0; self.size * self.size];
        for (row, line) in givens.chunks_mut(self.size).zip(&self.lines[first..]) {
            let mut cells = Vec::new();
            if self.style.split(line.row, self.size, &mut cells).is_none() {
                return false;
            }
            for (given, mark) in row.iter_mut().zip(cells.iter().map(|cell| cell.mark)) {
                match mark.number() {
                    _ if mark.is_blank() => {}
                    Some(digit) if mark.fits(self.size) && line.kind == LineKind::Content => {
                        *given = digit as u8
                    }
                    _ => return false,
                }
            }
        }
        has_one_solution(PuzzleRef { givens: &givens, layout: Layout::standard(self.size) })
    }
}
