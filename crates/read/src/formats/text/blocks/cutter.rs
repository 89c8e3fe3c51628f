//! Cuts the next grids out of a run of lines, under the first reading that gives sound ones.

use sudokud_core::grid::{MAX_SIZE, size_for};

use super::choose::is_proven;
use super::cut::{Cut, CutGrid, attempt};
use super::readings::{is_header, may_precede, readings};
use super::rows::{BlockLine, Reading, Surroundings, is_stray};
use crate::formats::text::line_kind::{DELIMITERS, LineKind};
use crate::grid::{Mark, RawGrid, WrittenCell};

/// How many lines may stand between a title and its grid: a size, a date, the numbers of the columns.
const MAX_STRAYS: usize = 3;

/// Remembers the last reading, since the next grid is most likely written in the same way.
#[derive(Clone, Debug, Default)]
pub struct Cutter {
    pub last: Option<Reading>,
    last_space: Option<usize>,
}

impl Cutter {
    /// The grids that have `lines[first]` in them, or start just after it.
    pub fn cut(&mut self, lines: &[BlockLine], first: usize, around: Surroundings) -> Option<Cut> {
        let mut firsts =
            (first..lines.len()).take(8).filter(|&at| at == first || lines[at].kind == LineKind::Content);
        let mut flawed: Option<(Reading, Cut)> = None;
        let mut skipped: Vec<BlockLine> = Vec::new();
        while let Some(first) = firsts.next().filter(|_| skipped.len() <= MAX_STRAYS) {
            // A grid has a line for each row, and no title among them.
            let is_open = |line: &&BlockLine| line.kind != LineKind::Title || line.row.contains(DELIMITERS);
            let room = lines[..first].iter().rev().take_while(is_open).count()
                + lines[first..].iter().take(MAX_SIZE).take_while(is_open).count();
            let has_room = room >= 4 || around.is_sheet || around.widest_line.is_some();
            let later = has_room.then_some(()).into_iter().flat_map(|()| readings(&lines[first..], around));
            // A sheet has no edges, so a part of a sparse grid may pass for a smaller one.
            let mut unproven: Option<(Reading, Cut)> = None;
            for reading in self.last.into_iter().chain(later) {
                if reading.size > room && !around.is_sheet
                    || unproven.as_ref().is_some_and(|(smaller, _)| reading.size <= smaller.size)
                    || !skipped.iter().all(|&line| may_precede(line, reading))
                {
                    continue;
                }
                let from = if skipped.is_empty() {
                    0
                } else {
                    (0..first).rfind(|&at| lines[at].kind == LineKind::Content)? + 1
                };
                let Some(mut cut) = attempt(&lines[from..], first - from, reading, around, self.last_space)
                else {
                    continue;
                };
                (cut.start, cut.end) = (cut.start + from, cut.end + from);
                cut.grids.iter_mut().for_each(|it| it.lines = it.lines.start + from..it.lines.end + from);
                let may_be_part = around.is_sheet && reading.size < 9 && !cut.is_open;
                if cut.flawed == 0 && (may_be_part || unproven.is_some()) && !is_proven(&cut) {
                    unproven.get_or_insert((reading, cut));
                } else if cut.flawed == 0 {
                    return Some(self.remember(reading, cut));
                } else if flawed.as_ref().is_none_or(|(_, best)| cut.flawed < best.flawed) {
                    flawed = Some((reading, cut));
                }
            }
            if let Some((reading, cut)) = unproven {
                return Some(self.remember(reading, cut));
            }
            // A mistyped row must not be passed over as a stray line.
            if flawed.is_some() && !lines[first].row.contains(char::is_lowercase) && !is_header(lines[first])
                || lines[first].kind != LineKind::Content
                || !is_header(lines[first])
                    && !is_stray(lines[first], MAX_SIZE.min(room))
                    && !lines[first].row.contains(char::is_lowercase)
            {
                break;
            }
            skipped.push(lines[first]);
        }
        flawed.map(|(_, cut)| cut).or_else(|| one_cell_a_line(lines, first))
    }

    fn remember(&mut self, reading: Reading, cut: Cut) -> Cut {
        (self.last, self.last_space) = (Some(reading), Some(cut.space));
        cut
    }
}

fn one_cell_a_line(lines: &[BlockLine], first: usize) -> Option<Cut> {
    let cell = |line: &BlockLine<'_>| {
        Mark::of_short(line.row.trim().trim_end_matches(',')).filter(|_| line.kind != LineKind::Gap)
    };
    let marks: Vec<Mark> = lines[first..].iter().map_while(cell).collect();
    let area = if marks.len().is_multiple_of(81) { 81 } else { marks.len() };
    size_for(area).filter(|&size| size >= 4 && !marks.is_empty())?;
    let grid = |(marks, start): (&[Mark], usize)| {
        let lines = &lines[start..];
        let cells: Vec<_> = marks
            .iter()
            .zip(lines)
            .map(|(&mark, line)| WrittenCell { mark, text: line.row.trim() })
            .collect();
        let grid = RawGrid::new(&cells, |cell| lines[cell].whole).filter(|grid| grid.is_plausible(90))?;
        Some(CutGrid { content: Ok(grid), lines: start..start + area, fields: None })
    };
    let grids = marks.chunks(area).zip((first..).step_by(area)).map(grid).collect::<Option<_>>()?;
    Some(Cut { grids, start: first, end: first + marks.len(), across: 1, ..Cut::default() })
}
