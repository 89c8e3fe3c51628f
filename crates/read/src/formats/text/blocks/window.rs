//! Makes a grid of the cells in some rows and columns, unless its style cannot be the right one.

use sudokud_core::grid::BoxShape;
use sudokud_faults::{GridFault, ReadingDoubt};

use super::axis::Window;
use super::rows::{Reading, SplitRows, counts_up};
use super::style::RowStyle;
use crate::formats::text::line_kind::is_wall;
use crate::grid::{Content, Damage, Mark, RawGrid, WrittenCell};
use crate::note::{Note, Unread, WarningKind};
use crate::words::UnappliedRules;

pub fn read_window(rows: &SplitRows, band: Window, columns: Window) -> Option<Content> {
    let Reading { style, size, across, .. } = rows.reading;
    let line = |row: usize| rows.lines[rows.rows.get(row).map_or(rows.lines.len() - 1, |row| row.line)];
    let is_short = |row: &usize| rows.cells(*row).len() < columns.end();
    let is_uneven = |row: &usize| match style {
        _ if style.has_fields() => is_short(row) && !style.may_be_padded(),
        _ => rows.cells(*row).len() > size * across || is_short(row) && !style.may_be_padded(),
    };
    if let Some((index, row)) = band.slots().enumerate().find(|(_, row)| is_uneven(row)) {
        let fault =
            GridFault::UnevenRow { row: index + 1, cells: Some(rows.cells(row).len()), width: size * across };
        let note = Note { column: None, ..line(row).whole.note(fault) };
        return (!style.may_be_padded()).then(|| Err(Damage::of_puzzle(note)));
    }
    let padding = WrittenCell { mark: if style.has_fields() { Mark::EMPTY } else { Mark(b' ') }, text: "" };
    let mut cells = Vec::with_capacity(size * size);
    for row in band.slots().map(|row| rows.cells(row)) {
        cells.extend(columns.slots().map(|column| row.get(column).copied().unwrap_or(padding)));
    }
    let row_of = |cell: usize| band.start + cell / size + cell / size / band.band;
    let mut grid = RawGrid::new(&cells, |cell| line(row_of(cell)).whole.part(cells[cell].text))?;
    let padded: Vec<usize> = band.slots().filter(is_short).filter(|_| !rows.is_sheet).collect();
    (is_plausible(rows, &grid, !padded.is_empty()) && !starts_with_labels(&grid)).then_some(())?;
    if let Some(&first) = padded.first() {
        let doubt = ReadingDoubt::PaddedRows(padded.iter().map(|&row| line(row).whole.place.line).collect());
        grid.warn(WarningKind::PaddedRows.at(Note::at_line(line(first).whole.place.line, doubt)));
    }
    if across == 1 && !style.has_fields() {
        add_drawn_boxes(&mut grid, rows, band);
    }
    Some(Ok(grid))
}

/// Whether its first row and its first column number the others.
fn starts_with_labels(grid: &RawGrid) -> bool {
    let counts_up_by = |step: usize| {
        counts_up(
            grid.marks
                .iter()
                .copied()
                .step_by(step)
                .take(grid.size)
                .skip(1)
                .take_while(|&mark| mark != Mark::EMPTY),
        )
    };
    grid.marks[0].is_blank() && counts_up_by(1) && counts_up_by(grid.size)
}

/// A style that can add blanks is accepted only if the grid visibly writes its blanks that way.
fn is_plausible(rows: &SplitRows, grid: &RawGrid, is_padded: bool) -> bool {
    let size = grid.size;
    let is_void = |mark: Mark| mark == Mark::EMPTY || mark == Mark(b' ');
    let is_spelled = || grid.count(|mark| mark.is_blank() && !is_void(mark)) > 0;
    let has_inner_void =
        || grid.marks.chunks(size).any(|row| row.windows(2).any(|it| is_void(it[0]) && !is_void(it[1])));
    let used_rows = || grid.marks.chunks(size).filter(|row| row.iter().any(|&mark| !is_void(mark))).count();
    let is_used = |column: &usize| grid.marks[*column..].iter().step_by(size).any(|&mark| !is_void(mark));
    let used_columns = || (0..size).filter(is_used).count();
    let is_spaced_out =
        || size > 4 && (0..2).any(|first| !(first..size).step_by(2).any(|column| is_used(&column)));
    let is_large = |mark: Mark| mark.value().is_some_and(|value| value > 9);
    match rows.reading.style {
        RowStyle::Spaced | RowStyle::Grouped => true,
        // It is a 9x9 grid with spaces between its boxes.
        _ if size > 9 && grid.marks.contains(&Mark(b' ')) && grid.count(is_large) == 0 => false,
        RowStyle::Compact => !(is_spelled() && (is_spaced_out() || size > 9 && used_columns() < size)),
        // A sheet has room for any size, so the cells must fill most of it.
        _ if rows.is_sheet => {
            let least = if [4, 6, 9].contains(&size) { size * 2 / 3 } else { size - size / 12 * 2 };
            let (height, width) = (used_rows(), used_columns());
            let is_smaller_grid = [4, 6].contains(&least)
                && height.max(width) == least
                && grid.marks.iter().all(|mark| mark.fits(least));
            height.min(width) >= least && !is_smaller_grid
        }
        RowStyle::Delimited(_) | RowStyle::Barred { .. } => !is_padded || !is_spelled() && has_inner_void(),
        RowStyle::Walled => !(grid.is_empty() || is_spelled() && grid.marks.contains(&Mark::EMPTY)),
        RowStyle::Pitched => !is_spelled() && size >= 4 && has_inner_void() && used_rows() * 2 >= size,
        RowStyle::Stripped => {
            has_inner_void()
                && used_rows() * 2 >= size
                && !is_spaced_out()
                && !(is_spelled() && used_columns() < size && size > 4)
        }
    }
}

/// Walls and rulings show which way round the boxes of a 6x6 grid lie.
fn add_drawn_boxes(grid: &mut RawGrid, rows: &SplitRows, band: Window) {
    let size = grid.size;
    let parts =
        |row: usize| rows.lines[rows.rows[row].line].row.split(is_wall).filter(|part| part.len() > 1).count();
    let rulings = band.slots().skip(1).filter(|&row| rows.rows[row].is_ruled).count() + size / band.band - 1;
    let stacks = parts(band.start);
    if rows.reading.style == RowStyle::Spaced
        && band.slots().any(|row| parts(row).abs_diff(stacks) > 0)
        && rulings > size / 2
    {
        return grid.warn(
            Unread::Rules(UnappliedRules::UNKNOWN)
                .at(Note::at_line(grid.place.line, ReadingDoubt::DrawnWalls)),
        );
    }
    let shape = BoxShape { height: stacks, width: size / stacks.max(1) };
    let is_drawn = (2..size).contains(&stacks)
        && shape.area() == size
        && (rulings + 1 == shape.width || rulings + 1 == size);
    if is_drawn && BoxShape::squarest(size) != Some(shape) {
        grid.set_boxes(shape);
    }
}
