//! Cuts grids out of rows that have been split under one reading: first by rows, and then by columns.

use std::ops::Range;

use super::axis::{Occupancy, Search, Window};
use super::choose::{Axis, place};
use super::rows::{BlockLine, Reading, SplitRows, Surroundings, counts_up, is_filled};
use super::window::read_window;
use crate::grid::alphabet::Symbols;
use crate::grid::{Content, Mark, RawGrid};

/// A few numbers beside the grids of a sheet are a note.
const LEAST_FILLED_CELLS: usize = 4;

pub struct CutGrid {
    pub content: Content,
    /// Its indexes among the lines.
    pub lines: Range<usize>,
    /// If its cells are fields, those that it takes in each line.
    pub fields: Option<Range<u32>>,
}

#[derive(Default)]
pub struct Cut {
    pub grids: Vec<CutGrid>,
    /// The lines that they take up.
    pub start: usize,
    pub end: usize,
    /// How many rows come before them.
    pub space: usize,
    /// How many of them stand side by side.
    pub across: usize,
    /// Zero unless some have symbols that are not allowed.
    pub flawed: usize,
    pub filled_cells: usize,
    /// It is only the start of a run that goes on past the lines, so nothing is decided yet.
    pub is_open: bool,
}

/// The grids that have `lines[first]` in them, if the reading gives any.
pub fn attempt(
    lines: &[BlockLine],
    first: usize,
    reading: Reading,
    around: Surroundings,
    usual_space: Option<usize>,
) -> Option<Cut> {
    let mut rows = SplitRows::new(lines, reading, around);
    let first = rows.row_of(first)?;
    let has_rulings = !reading.style.has_fields() && !reading.style.may_be_padded();
    let search =
        Search { from: 0, is_edge: around.is_edge, first, size: reading.size, usual_space, has_rulings };
    place(&search, &mut rows)
}

impl Axis for SplitRows<'_, '_> {
    fn slot(&mut self, at: usize) -> Occupancy {
        self.occupancy(at)
    }

    fn cut(&self, windows: &[Window]) -> Option<Cut> {
        let Range { start, end } = self.lines_of(windows.first()?.start..windows.last()?.end());
        let mut cut = Cut { start, end, space: windows[0].start, ..Cut::default() };
        for window in windows {
            let band = cut_band(self, *window)?;
            cut.across = band.grids.len();
            cut.append(band);
        }
        // A row of another length spoils only its own grid, if enough sound ones show where that lies.
        let damaged = cut.grids.iter().filter(|grid| grid.content.is_err()).count();
        (damaged * 2 <= cut.grids.len()).then_some(cut)
    }
}

/// The fields of a band of rows.
struct Columns<'a> {
    rows: &'a SplitRows<'a, 'a>,
    band: Window,
    /// How many of them can be cells.
    room: usize,
}

impl Columns<'_> {
    fn filled_in(&self, column: usize) -> usize {
        self.band.slots().filter(|&row| self.rows.cells(row).get(column).is_some_and(is_filled)).count()
    }
}

impl Axis for Columns<'_> {
    fn slot(&mut self, at: usize) -> Occupancy {
        if at >= self.room {
            Occupancy::Closed
        } else if self.filled_in(at) > 0 {
            Occupancy::Filled
        } else {
            Occupancy::Blank
        }
    }

    fn cut(&self, windows: &[Window]) -> Option<Cut> {
        let mut cut = Cut { end: windows.last()?.end(), ..Cut::default() };
        for &columns in windows {
            cut.append(cut_grid(self.rows, self.band, columns)?);
        }
        (cut.filled_cells >= LEAST_FILLED_CELLS || !self.rows.is_sheet).then_some(cut)
    }
}

impl Cut {
    fn append(&mut self, mut other: Self) {
        self.grids.append(&mut other.grids);
        self.flawed += other.flawed;
        self.filled_cells += other.filled_cells;
    }

    pub fn sound_grids(&self) -> impl Iterator<Item = &RawGrid> {
        self.grids.iter().flat_map(|grid| &grid.content)
    }
}

/// The grids that stand side by side in some rows.
fn cut_band(rows: &SplitRows, band: Window) -> Option<Cut> {
    let Reading { style, size, across, is_labelled } = rows.reading;
    if is_labelled
        && !counts_up(
            band.slots().map(|row| rows.rows.get(row).and_then(|row| row.label).unwrap_or(Mark::NOTE)),
        )
    {
        return None;
    }
    let mut cut = Cut::default();
    if !style.has_fields() {
        (across == 1 || has_seams(rows, band)).then_some(())?;
        for start in (0..across).map(|index| index * size) {
            cut.append(cut_grid(rows, band, Window { start, band: size, size })?);
        }
        return Some(cut);
    }
    let width = band.slots().map(|row| rows.cells(row).len()).max()?;
    let mut columns = Columns { rows, band, room: 0 };
    // The fields outside the walls of a frame are no cells.
    let frame = usize::from(
        !style.may_be_padded()
            && width >= size + 2
            && columns.filled_in(0) + columns.filled_in(width - 1) == 0,
    );
    columns.room = if rows.is_sheet {
        usize::MAX
    } else if style.may_be_padded() {
        width.max(size.min(width + 2))
    } else {
        width - frame
    };
    let mut from = frame;
    while let Some(first) = (from..width).find(|&column| columns.filled_in(column) > 0) {
        let search = Search {
            from,
            is_edge: cut.grids.is_empty(),
            first,
            size,
            usual_space: None,
            has_rulings: false,
        };
        if let Some(found) = place(&search, &mut columns) {
            from = found.end;
            cut.append(found);
        } else {
            from = (first..=width).find(|&column| columns.filled_in(column) == 0)?;
            let is_after_note = first > 0
                && band
                    .slots()
                    .any(|row| rows.cells(row).get(first - 1).is_some_and(|it| it.mark == Mark::NOTE));
            let is_note = (first..from).map(|column| columns.filled_in(column)).sum::<usize>()
                < LEAST_FILLED_CELLS
                && (rows.is_sheet || is_after_note);
            is_note.then_some(())?;
        }
    }
    Some(cut).filter(|cut| !cut.grids.is_empty())
}

/// Whether the space between grids that stand side by side is wider than that between their cells.
fn has_seams(rows: &SplitRows, band: Window) -> bool {
    let cells = rows.cells(band.start);
    let space_before = |cell: usize| {
        let [before, next] =
            [cell - 1, cell].map(|cell| cells[cell].text.as_ptr() as usize + cells[cell].text.len());
        next.saturating_sub(before)
    };
    cells.len() > band.size && space_before(band.size) > (1..band.size).map(space_before).min().unwrap_or(0)
}

fn cut_grid(rows: &SplitRows, band: Window, columns: Window) -> Option<Cut> {
    let content = read_window(rows, band, columns)?;
    let fields = rows.reading.style.has_fields().then(|| columns.start as u32..columns.end() as u32);
    let placed = |content| vec![CutGrid { content, lines: rows.lines_of(band.start..band.end()), fields }];
    let Ok(grid) = &content else { return Some(Cut { grids: placed(content), ..Cut::default() }) };
    let is_sound = Symbols::guess(grid, None).accepts(grid) || grid.is_map_like();
    // With many odd symbols, walls or commas have been taken for cells.
    let most_odd = (grid.marks.len() / 4).min(2 * grid.size - 1);
    (is_sound || grid.count(|mark| !mark.is_blank() && mark.value().is_none()) <= most_odd).then_some(())?;
    Some(Cut {
        flawed: if is_sound { 0 } else { 1 + grid.count(|mark| !mark.fits(grid.size)) },
        filled_cells: grid.count(|mark| mark != Mark::EMPTY && mark != Mark::NOTE),
        grids: placed(content),
        ..Cut::default()
    })
}
