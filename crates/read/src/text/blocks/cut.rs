//! Cuts the next grids out of a run of lines, under the first reading that gives sound ones.

use sudokud_core::grid::{self, BoxShape, Layout, MAX_SIZE, PuzzleRef, size_for};

use super::axis::{Occupancy, Search, Window, placings};
use super::rows::{BlockLine, Reading, SplitRows, counts_up, is_filled, is_stray};
use super::style::RowStyle;
use crate::assemble::Content;
use crate::grid::alphabet::Symbols;
use crate::grid::{Damage, Mark, RawGrid, WrittenCell, uneven_row};
use crate::note::{Note, WarningKind};
use crate::text::line::{DELIMITERS, LineKind, is_wall};

/// How many lines may stand between a title and its grid: a size, a date, the numbers of the columns.
const MAX_STRAYS: usize = 3;
/// A few numbers beside the grids of a sheet are a note.
const LEAST_FILLED_CELLS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Surroundings {
    pub is_sheet: bool,
    /// No grid comes before the lines.
    pub is_edge: bool,
    /// Grids under 4x4 are too easily seen in other text, so they count only in a file with nothing wider.
    pub widest_line: Option<usize>,
}

#[derive(Default)]
pub struct Cut {
    pub grids: Vec<Content>,
    /// The lines that they take up.
    pub start: usize,
    pub end: usize,
    /// How many of them stand side by side.
    pub across: usize,
    /// How many have symbols that are not allowed.
    flawed: usize,
    filled_cells: usize,
}

/// Remembers the last reading, since the next grid is most likely written in the same way.
#[derive(Clone, Debug, Default)]
pub struct Cutter {
    pub last: Option<Reading>,
}

impl Cutter {
    /// The grids that have `lines[first]` in them, or start just after it.
    pub fn cut(&mut self, lines: &[BlockLine], first: usize, around: Surroundings) -> Option<Cut> {
        let mut firsts =
            (first..lines.len()).take(8).filter(|&at| at == first || lines[at].kind == LineKind::Content);
        let mut flawed: Option<(Reading, Cut)> = None;
        let mut skipped: Vec<BlockLine> = Vec::new();
        while let Some(first) = firsts.next().filter(|_| skipped.len() <= MAX_STRAYS) {
            let later = std::iter::once_with(|| readings(&lines[first..], around)).flatten();
            for reading in self.last.into_iter().chain(later) {
                if !skipped.iter().all(|&line| may_precede(line, reading)) {
                    continue;
                }
                let from = if skipped.is_empty() {
                    0
                } else {
                    (0..first).rfind(|&at| lines[at].kind == LineKind::Content)? + 1
                };
                let Some(mut cut) = attempt(&lines[from..], first - from, reading, around) else { continue };
                (cut.start, cut.end) = (cut.start + from, cut.end + from);
                if cut.flawed == 0 {
                    self.last = Some(reading);
                    return Some(cut);
                } else if flawed.as_ref().is_none_or(|(_, best)| cut.flawed < best.flawed) {
                    flawed = Some((reading, cut));
                }
            }
            // A mistyped row must not be passed over as a stray line.
            if flawed.is_some() && !lines[first].row.contains(char::is_lowercase) && !is_header(lines[first])
                || lines[first].kind != LineKind::Content
            {
                break;
            }
            skipped.push(lines[first]);
        }
        flawed.map(|(_, cut)| cut).or_else(|| one_cell_a_line(lines, first))
    }
}

/// Whether a line numbers or letters the columns.
fn is_header(line: BlockLine) -> bool {
    let labels = line.row.split(|symbol: char| !symbol.is_alphanumeric()).filter(|label| !label.is_empty());
    counts_up(
        labels.map(|label| {
            Mark::of(label.trim_start_matches(|it: char| it.is_alphabetic() && label.len() > 1))
        }),
    )
}

/// Whether a line in front of a grid is no part of it.
fn may_precede(line: BlockLine, reading: Reading) -> bool {
    match reading.style {
        _ if is_header(line) && line.row.len() >= 2 * reading.size - 1 => true,
        RowStyle::Delimited(delimiter) if line.row.contains(delimiter) => {
            line.row.contains(char::is_lowercase)
        }
        RowStyle::Barred { .. } | RowStyle::Walled => !line.row.contains(is_wall),
        RowStyle::Stripped | RowStyle::Pitched => !line.row.contains(' ') && is_stray(line, reading.size),
        _ => is_stray(line, reading.size),
    }
}

/// The readings that are worth trying, starting with the likeliest.
fn readings(lines: &[BlockLine], around: Surroundings) -> Vec<Reading> {
    let paragraph = || lines.iter().take(26).take_while(|line| line.kind != LineKind::Title);
    let sample = || {
        paragraph().enumerate().filter(|(at, line)| *at == 0 || line.kind == LineKind::Content).map(|it| it.1)
    };
    let has = |is_wanted: &dyn Fn(char) -> bool| sample().take(3).any(|line| line.row.contains(is_wanted));
    let width = |style: RowStyle, line: &BlockLine| {
        let mut cells = Vec::new();
        style.split(line.row, 9, &mut cells).map(|()| cells.len())
    };
    let mut readings = Vec::new();
    let mut add = |style, size: usize, across| {
        let is_allowed = size >= 4
            || around.widest_line.is_some_and(|widest| widest <= lines[0].row.len() + usize::from(size > 1));
        let reading = Reading { style, size, across, is_labelled: false };
        if (1..=MAX_SIZE).contains(&size) && is_allowed && !readings.contains(&reading) {
            readings.push(reading);
        }
    };
    for style in
        [RowStyle::Spaced, RowStyle::Grouped, RowStyle::Compact].into_iter().filter(|_| !around.is_sheet)
    {
        for width in sample().take(2).filter_map(|line| width(style, line)) {
            add(style, if width == 18 { 0 } else { width }, 1);
            [9, 16, 6, 4]
                .into_iter()
                .filter(|size| width % size == 0 && style != RowStyle::Compact)
                .for_each(|size| add(style, size, width / size));
            add(style, width, 1);
        }
    }
    let delimited = DELIMITERS
        .into_iter()
        .filter(|&it| if around.is_sheet { it == '\t' } else { has(&|symbol| symbol == it) });
    let barred =
        [false, true].map(|doubles| RowStyle::Barred { doubles }).into_iter().filter(|_| has(&is_wall));
    for style in delimited.map(RowStyle::Delimited).chain(barred) {
        let widest = sample().take(9).filter_map(|line| width(style, line)).max().unwrap_or(0);
        let margins = if around.is_sheet {
            &[][..]
        } else if style.may_be_padded() {
            &[0, 1]
        } else {
            &[2, 0]
        };
        // Ten columns with no digit over 9 are a 9x9 grid with a margin.
        let is_large = sample().any(|line| {
            line.row
                .split(|it: char| !it.is_alphanumeric())
                .any(|it| Mark::of(it).value().is_some_and(|it| (10..=35).contains(&it)))
        });
        let exact = margins.iter().map(|margin| widest.saturating_sub(*margin));
        exact
            .filter(|&size| size <= 9 || is_large || [16, 25].contains(&size))
            .for_each(|size| add(style, size, 1));
        let others: &[usize] =
            if around.is_sheet { &[4, 6, 9, 5, 7, 8, 10, 12, 16, 25] } else { &[4, 6, 9, 12, 16, 25] };
        others.iter().for_each(|&size| add(style, size, 1));
    }
    if has(&is_wall) && !around.is_sheet {
        [9, 4, 6, 8, 10, 12, 16, 25].into_iter().for_each(|size| add(RowStyle::Walled, size, 1));
    }
    for style in [RowStyle::Stripped, RowStyle::Pitched].into_iter().filter(|_| !around.is_sheet) {
        let widest = sample().filter_map(|line| width(style, line)).max().unwrap_or(0);
        (widest..widest + 3).for_each(|size| add(style, size, 1));
    }
    let labelled = readings.iter().filter(|it| it.across == 1).filter_map(|&reading| match reading.style {
        RowStyle::Spaced if reading.size > 6 => {
            Some(Reading { size: reading.size - 1, is_labelled: true, ..reading })
        }
        style => {
            (style.has_fields() && reading.size >= 6).then_some(Reading { is_labelled: true, ..reading })
        }
    });
    readings.iter().copied().chain(labelled).collect()
}

fn attempt(lines: &[BlockLine], first: usize, reading: Reading, around: Surroundings) -> Option<Cut> {
    let mut rows = SplitRows::new(lines, reading, around.is_sheet);
    let first = rows.row_of(first)?;
    let has_rulings = !reading.style.has_fields() && !reading.style.may_be_padded();
    let search = Search { from: 0, is_edge: around.is_edge, first, size: reading.size, has_rulings };
    let placings = placings(&search, |row| rows.slot(row));
    let cut_run = |run: Vec<Window>| {
        let line = |row: usize| rows.rows.get(row).map_or(lines.len(), |row| row.line);
        let (start, end) = (line(run[0].start), (line(run[run.len() - 1].end() - 1) + 1).min(lines.len()));
        let mut cut = Cut { start, end, ..Cut::default() };
        for window in &run {
            let band = cut_band(&rows, *window)?;
            cut.across = band.grids.len();
            cut.append(band);
        }
        // A row of another length spoils only its own grid, if enough sound ones show where that lies.
        let damaged = cut.grids.iter().filter(|grid| grid.is_err()).count();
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
        self.grids.iter().flatten()
    }

    /// How often the boxes repeat a digit. A grid that is placed wrongly has its boxes in the wrong place.
    fn clashes(&self) -> usize {
        let clashes = |grid: &RawGrid| {
            let mut givens = Vec::new();
            Symbols::guess(grid, None).decode(grid, &mut givens);
            grid::clashes(PuzzleRef { givens: &givens, layout: Layout::standard(grid.size) }).len()
        };
        self.sound_grids().map(clashes).sum()
    }
}

/// Chooses among the placings of a grid that has an empty row or column at its edge.
fn best(mut cuts: Vec<Cut>) -> Option<Cut> {
    let rank = |cut: &Cut| (cut.flawed, std::cmp::Reverse(cut.filled_cells));
    let least = cuts.iter().map(rank).min()?;
    cuts.retain(|cut| rank(cut) == least);
    if cuts.len() == 1 {
        return cuts.pop();
    }
    // One clash may be a true fault, so it does not count against the likeliest placing.
    let clashes: Vec<usize> = cuts.iter().map(Cut::clashes).collect();
    let chosen = (0..cuts.len()).min_by_key(|&at| clashes[at].saturating_sub(usize::from(at == 0)))?;
    let differs = |at: usize| {
        !cuts[at].sound_grids().map(|it| &it.marks).eq(cuts[chosen].sound_grids().map(|it| &it.marks))
    };
    let is_doubtful = (0..cuts.len()).any(|at| clashes[at] <= clashes[chosen] && differs(at));
    let mut cut = cuts.swap_remove(chosen);
    if let Some(Ok(grid)) = cut.grids.first_mut().filter(|_| is_doubtful) {
        let message = "The grid has an empty row or column at its edge, so it could be placed in more than one way. Write blanks as . to decide.";
        grid.warn(WarningKind::AmbiguousFormat.at(Note::at_line(grid.place.line, message)));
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
    let Reading { style, size, across, .. } = rows.reading;
    let line = |row: usize| rows.lines[rows.rows.get(row).map_or(rows.lines.len() - 1, |row| row.line)];
    let is_short = |row: &usize| rows.cells(*row).len() < columns.end();
    let is_uneven = |row: &usize| match style {
        _ if style.has_fields() => is_short(row) && !style.may_be_padded(),
        _ => rows.cells(*row).len() > size * across || is_short(row) && !style.may_be_padded(),
    };
    if let Some((index, row)) = band.slots().enumerate().find(|(_, row)| is_uneven(row)) {
        let has = format!("{} cells", rows.cells(row).len());
        let note = Note {
            column: None,
            ..line(row).whole.note(uneven_row("puzzle", index + 1, &has, size * across))
        };
        return (!style.may_be_padded())
            .then(|| Cut { grids: vec![Err(Damage::of_puzzle(note))], ..Cut::default() });
    }
    let padding = WrittenCell { mark: if style.has_fields() { Mark::EMPTY } else { Mark(b' ') }, text: "" };
    let mut cells = Vec::with_capacity(size * size);
    for row in band.slots().map(|row| rows.cells(row)) {
        cells.extend(columns.slots().map(|column| row.get(column).copied().unwrap_or(padding)));
    }
    let row_of = |cell: usize| band.start + cell / size + cell / size / band.band;
    let mut grid = RawGrid::new(&cells, |cell| line(row_of(cell)).whole.part(cells[cell].text))?;
    let padded: Vec<usize> = band.slots().filter(is_short).filter(|_| !rows.is_sheet).collect();
    let is_sound = Symbols::guess(&grid, None).accepts(&grid) || grid.is_map_like();
    // With many odd symbols, walls or commas have been taken for cells.
    let odd = if is_sound { 0 } else { grid.count(|mark| !mark.is_blank() && mark.value().is_none()) };
    if !is_plausible(rows, &grid, !padded.is_empty()) || odd * 4 > cells.len() {
        return None;
    }
    if let Some(&first) = padded.first() {
        let lines: Vec<_> = padded.iter().map(|&row| line(row).whole.place.line.to_string()).collect();
        let message = format!(
            "Short rows were padded with blanks (line {}). Write blanks as - or . so that no editor strips them.",
            lines.join(", ")
        );
        grid.warn(WarningKind::PaddedRows.at(Note::at_line(line(first).whole.place.line, message)));
    }
    if across == 1 && !style.has_fields() {
        add_drawn_boxes(&mut grid, rows, band);
    }
    let flawed = if is_sound { 0 } else { 1 + grid.count(|mark| !mark.fits(size)) };
    Some(Cut {
        flawed,
        filled_cells: cells.iter().filter(|it| is_filled(it)).count(),
        grids: vec![Ok(grid)],
        ..Cut::default()
    })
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
    match rows.reading.style {
        RowStyle::Spaced | RowStyle::Grouped => true,
        RowStyle::Compact => !(is_spelled() && (is_spaced_out() || size > 9 && used_columns() < size)),
        // A sheet has room for any size, so the cells must fill most of it.
        _ if rows.is_sheet => {
            let least = if [4, 6, 9].contains(&size) { size * 2 / 3 } else { size - size / 12 * 2 };
            used_rows().min(used_columns()) >= least
        }
        RowStyle::Delimited(_) | RowStyle::Barred { .. } => !is_padded || !is_spelled() && has_inner_void(),
        RowStyle::Walled => !grid.is_empty() && !(is_spelled() && grid.marks.contains(&Mark::EMPTY)),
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
        let message = "The walls of this grid are not those of plain boxes, and regions that are drawn in text are not read. If it is a jigsaw, give it a box map.";
        return grid.warn(WarningKind::PossibleVariant.at(Note::at_line(grid.place.line, message)));
    }
    let shape = BoxShape { height: stacks, width: size / stacks.max(1) };
    let is_drawn = (2..size).contains(&stacks)
        && shape.area() == size
        && (rulings + 1 == shape.width || rulings + 1 == size);
    if is_drawn && BoxShape::squarest(size) != Some(shape) {
        grid.set_boxes(shape);
    }
}

fn one_cell_a_line(lines: &[BlockLine], first: usize) -> Option<Cut> {
    let cell = |line: &BlockLine<'_>| {
        Mark::of_short(line.row.trim().trim_end_matches(',')).filter(|_| line.kind != LineKind::Gap)
    };
    let marks: Vec<Mark> = lines[first..].iter().map_while(cell).collect();
    let area = if marks.len().is_multiple_of(81) { 81 } else { marks.len() };
    size_for(area).filter(|&size| size >= 4 && !marks.is_empty())?;
    let grid = |(marks, lines): (&[Mark], &[BlockLine])| {
        let cells: Vec<_> = marks
            .iter()
            .zip(lines)
            .map(|(&mark, line)| WrittenCell { mark, text: line.row.trim() })
            .collect();
        RawGrid::new(&cells, |cell| lines[cell].whole).filter(|grid| grid.is_plausible(90)).map(Ok)
    };
    let grids = marks.chunks(area).zip(lines[first..].chunks(area)).map(grid).collect::<Option<_>>()?;
    Some(Cut { grids, start: first, end: first + marks.len(), across: 1, ..Cut::default() })
}
