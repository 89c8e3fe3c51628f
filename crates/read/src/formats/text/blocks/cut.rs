//! Places grids among rows that have been split under one reading.

use std::ops::Range;

use sudokud_core::Solver;
use sudokud_core::grid::{self, Layout, PuzzleRef};
use sudokud_faults::ReadingDoubt;

use super::axis::{Occupancy, Search, Window, placings};
use super::readings::Surroundings;
use super::rows::{BlockLine, Reading, SplitRows, counts_up, is_filled};
use super::window::read_window;
use crate::grid::alphabet::Symbols;
use crate::grid::{Content, Mark, RawGrid};
use crate::note::{Note, WarningKind};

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
    /// How many of them stand side by side.
    pub across: usize,
    /// Zero unless some have symbols that are not allowed.
    pub flawed: usize,
    pub filled_cells: usize,
}

/// The grids that have `lines[first]` in them, if the reading gives any.
pub fn attempt(lines: &[BlockLine], first: usize, reading: Reading, around: Surroundings) -> Option<Cut> {
    let mut rows = SplitRows::new(lines, reading, around.is_sheet);
    let first = rows.row_of(first)?;
    let has_rulings = !reading.style.has_fields() && !reading.style.may_be_padded();
    let search = Search { from: 0, is_edge: around.is_edge, first, size: reading.size, has_rulings };
    let placings = placings(&search, |row| rows.slot(row));
    let cut_run = |run: Vec<Window>| {
        let Range { start, end } = rows.lines_of(run[0].start..run[run.len() - 1].end());
        let mut cut = Cut { start, end, ..Cut::default() };
        for window in &run {
            let band = cut_band(&rows, *window)?;
            cut.across = band.grids.len();
            cut.append(band);
        }
        // A row of another length spoils only its own grid, if enough sound ones show where that lies.
        let damaged = cut.grids.iter().filter(|grid| grid.content.is_err()).count();
        (damaged * 2 <= cut.grids.len()).then_some(cut)
    };
    best(placings.into_iter().filter_map(cut_run).collect())
}

impl Cut {
    fn append(&mut self, mut other: Self) {
        self.grids.append(&mut other.grids);
        self.flawed += other.flawed;
        self.filled_cells += other.filled_cells;
    }

    fn sound_grids(&self) -> impl Iterator<Item = &RawGrid> {
        self.grids.iter().flat_map(|grid| &grid.content)
    }

    /// Whether it has bad symbols, or is a run in which most grids lack one solution, as when it is cut wrongly.
    pub fn looks_wrong(&self) -> bool {
        self.flawed > 0 || self.grids.len() > self.across && 2 * self.misfit().not_unique > self.grids.len()
    }

    /// A grid that is placed wrongly has its boxes in the wrong place. That shows as clashes, and nearly
    /// always costs it its one solution.
    fn misfit(&self) -> Misfit {
        let mut misfit = Misfit::default();
        for grid in self.sound_grids() {
            let mut givens = Vec::new();
            Symbols::guess(grid, None).decode(grid, &mut givens);
            let puzzle = PuzzleRef { givens: &givens, layout: Layout::standard(grid.size) };
            let clashes = grid::clashes(puzzle).len();
            // A larger grid could take too long to solve, and no puzzle has fewer clues than one in five.
            let may_be_unique = clashes == 0 && grid.size <= 9 && puzzle.clues() * 5 >= givens.len();
            let is_unique = may_be_unique && Solver::new().solve(&puzzle.into()).is_ok();
            misfit.not_unique += usize::from(!is_unique);
            misfit.clashes += clashes;
        }
        misfit
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Misfit {
    not_unique: usize,
    clashes: usize,
}

/// Chooses among the placings of a grid that has an empty row or column at its edge.
fn best(mut cuts: Vec<Cut>) -> Option<Cut> {
    let rank = |cut: &Cut| (cut.flawed, std::cmp::Reverse(cut.filled_cells));
    let least = cuts.iter().map(rank).min()?;
    cuts.retain(|cut| rank(cut) == least);
    if cuts.len() == 1 {
        return cuts.pop();
    }
    let misfits: Vec<Misfit> = cuts.iter().map(Cut::misfit).collect();
    // One clash may be a true fault, so it does not count against the likeliest placing.
    let chosen = (0..cuts.len()).min_by_key(|&at| {
        (misfits[at].not_unique, misfits[at].clashes.saturating_sub(usize::from(at == 0)))
    })?;
    let differs = |at: usize| {
        !cuts[at].sound_grids().map(|it| &it.marks).eq(cuts[chosen].sound_grids().map(|it| &it.marks))
    };
    let is_doubtful = (0..cuts.len()).any(|at| misfits[at] <= misfits[chosen] && differs(at));
    let mut cut = cuts.swap_remove(chosen);
    if let Some(Ok(grid)) = cut.grids.first_mut().map(|it| &mut it.content).filter(|_| is_doubtful) {
        grid.warn(
            WarningKind::AmbiguousFormat.at(Note::at_line(grid.place.line, ReadingDoubt::UnclearPlacing)),
        );
    }
    Some(cut)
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
    let filled_in = |column: usize| {
        band.slots().filter(|&row| rows.cells(row).get(column).is_some_and(is_filled)).count()
    };
    // The fields outside the walls of a frame are no cells.
    let frame =
        usize::from(!style.may_be_padded() && width >= size + 2 && filled_in(0) + filled_in(width - 1) == 0);
    let room = if rows.is_sheet {
        usize::MAX
    } else if style.may_be_padded() {
        width.max(size.min(width + 2))
    } else {
        width - frame
    };
    let slot = |column| {
        if column >= room {
            Occupancy::Closed
        } else if filled_in(column) > 0 {
            Occupancy::Filled
        } else {
            Occupancy::Blank
        }
    };
    let mut from = frame;
    while let Some(first) = (from..width).find(|&column| filled_in(column) > 0) {
        let search = Search { from, is_edge: cut.grids.is_empty(), first, size, has_rulings: false };
        let cut_run = |run: Vec<Window>| {
            let mut cut = Cut { end: run[run.len() - 1].end(), ..Cut::default() };
            run.iter().try_for_each(|&columns| cut_grid(rows, band, columns).map(|grid| cut.append(grid)))?;
            (cut.filled_cells >= LEAST_FILLED_CELLS || !rows.is_sheet).then_some(cut)
        };
        if let Some(found) = best(placings(&search, slot).into_iter().filter_map(cut_run).collect()) {
            from = found.end;
            cut.append(found);
        } else {
            from = (first..=width).find(|&column| filled_in(column) == 0)?;
            let is_after_note = first > 0
                && band
                    .slots()
                    .any(|row| rows.cells(row).get(first - 1).is_some_and(|it| it.mark == Mark::NOTE));
            let is_note = (first..from).map(filled_in).sum::<usize>() < LEAST_FILLED_CELLS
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
