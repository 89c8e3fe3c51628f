//! Lines as the rows of a grid, under one reading. They are split only as far as they are asked for.
//!
//! Only the shape of a whole grid tells whether `---------` is a row or a ruling, so such a line is
//! [`Occupancy::Blank`] here, and `axis` decides.

use std::ops::Range;

use super::axis::Occupancy;
use super::style::RowStyle;
use super::titles::{lone_field, mark_titles};
use crate::formats::text::line_kind::{DELIMITERS, LineKind, row_part};
use crate::grid::{Mark, WrittenCell};
use crate::place::Snippet;
use crate::words::WordList;

#[derive(Clone, Copy, Debug)]
pub struct BlockLine<'a> {
    pub whole: Snippet<'a>,
    /// The part that may be a row.
    pub row: &'a str,
    pub kind: LineKind,
}

/// Words in lower case are cells after all, where they stand among lines of their own length.
pub fn block_lines<'a>(lines: impl Iterator<Item = (Snippet<'a>, LineKind)>) -> Vec<BlockLine<'a>> {
    let mut lines: Vec<_> =
        lines.map(|(whole, kind)| BlockLine { whole, row: row_part(whole.text), kind }).collect();
    leave_out_totals(&mut lines);
    for at in (0..lines.len()).filter(|&at| lines[at].kind == LineKind::SmallWords).collect::<Vec<_>>() {
        let len = lines[at].row.len();
        let is_alike = |other: &BlockLine| other.row.len() == len && other.kind != LineKind::Title;
        let starts_grid = lines[at..].iter().take(3).filter(|line| is_alike(line)).count() == 3;
        let continues_grid =
            lines[..at].last().is_some_and(|last| last.kind == LineKind::Content && is_alike(last));
        // A row has no letter twice, and a sentence nearly always has.
        let letters: Vec<_> = lines[at]
            .row
            .chars()
            .filter(|symbol| symbol.is_alphabetic() && *symbol != 'x')
            .take(30)
            .collect();
        let has_repeats =
            (1..letters.len()).filter(|&index| letters[..index].contains(&letters[index])).count() > 1;
        // A map's row has, but its regions go on in the row above or below.
        let shares_regions = |other: &BlockLine| {
            let columns = other.row.bytes().zip(lines[at].row.bytes());
            let same = columns.filter(|&(other, own)| own == other && own.is_ascii_alphabetic()).count();
            is_alike(other) && same * 3 >= len
        };
        let is_map_row = len >= 6
            && lines[at].row.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && lines[..at].last().into_iter().chain(lines.get(at + 1)).any(shares_regions);
        if (len >= 10 && !has_repeats || is_map_row) && (starts_grid || continues_grid) {
            lines[at].kind = LineKind::Content;
        }
    }
    mark_titles(&mut lines);
    lines
}

/// A column that is headed by a word, after the labels of a grid's columns, holds totals or remarks. So does a row
/// that is called the total.
fn leave_out_totals(lines: &mut [BlockLine]) {
    for at in 0..lines.len() {
        let row = lines[at].row;
        let Some(delimiter) = DELIMITERS.into_iter().find(|&it| row.len() > 12 && row.contains(it)) else {
            continue;
        };
        let is_word = |field: &str| field.len() > 2 && field.chars().all(char::is_alphabetic);
        let mut filled = row.split(delimiter).filter(|field| !field.is_empty());
        if filled.next().is_some_and(|first| is_word(first) && WordList::Total.has(first))
            && filled.any(|field| field.parse::<u32>().is_ok_and(|sum| sum > 9))
        {
            (lines[at].row, lines[at].kind) = ("", LineKind::Gap);
        } else if let Some((labels, _)) = row.rsplit_once(delimiter).filter(|(_, last)| is_word(last)) {
            let marks = || labels.split(delimiter).filter(|field| !field.is_empty()).map(Mark::of);
            let (rows, fields) =
                (if counts_up(marks()) { marks().count() + 1 } else { 0 }, row.matches(delimiter).count());
            for line in
                lines[at..].iter_mut().take(rows).filter(|it| it.row.matches(delimiter).count() == fields)
            {
                line.row = line.row.rsplit_once(delimiter).map_or(line.row, |(cells, _)| cells);
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Surroundings {
    pub is_sheet: bool,
    /// No grid comes before the lines.
    pub is_edge: bool,
    /// More lines may follow.
    pub has_more: bool,
    /// Grids under 4x4 are too easily seen in other text, so they count only in a file with nothing wider.
    pub widest_line: Option<usize>,
}

/// One guess at how a grid is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    pub style: RowStyle,
    pub size: usize,
    /// How many grids stand side by side. Among fields, that is found out for each band of rows.
    pub across: usize,
    /// Each row starts with its number or letter.
    pub is_labelled: bool,
}

#[derive(Clone, Debug)]
pub struct SplitRow {
    /// Its index among the lines.
    pub line: usize,
    cells: Range<usize>,
    pub slot: Occupancy,
    pub label: Option<Mark>,
    /// A ruling comes before it.
    pub is_ruled: bool,
}

pub struct SplitRows<'a, 'lines> {
    pub lines: &'lines [BlockLine<'a>],
    pub reading: Reading,
    /// A sheet does not store its empty cells, so it has blank ones beyond its last.
    pub is_sheet: bool,
    /// What comes after the last line.
    beyond: Occupancy,
    pub rows: Vec<SplitRow>,
    cells: Vec<WrittenCell<'a>>,
    next_line: usize,
}

pub fn is_filled(cell: &WrittenCell) -> bool {
    cell.mark != Mark::EMPTY && cell.mark != Mark::NOTE
}

impl<'a, 'lines> SplitRows<'a, 'lines> {
    pub fn new(lines: &'lines [BlockLine<'a>], reading: Reading, around: Surroundings) -> Self {
        let beyond = match around {
            Surroundings { has_more: true, .. } => Occupancy::Unread,
            Surroundings { is_sheet: true, .. } => Occupancy::Blank,
            _ => Occupancy::Closed,
        };
        Self {
            lines,
            reading,
            is_sheet: around.is_sheet,
            beyond,
            rows: Vec::new(),
            cells: Vec::with_capacity(128),
            next_line: 0,
        }
    }

    pub fn cells(&self, row: usize) -> &[WrittenCell<'a>] {
        self.rows.get(row).map_or(&[], |row| &self.cells[row.cells.clone()])
    }

    /// The lines that some rows stand on. The last rows of a sheet may have none.
    pub fn lines_of(&self, rows: Range<usize>) -> Range<usize> {
        let line = |row: usize| self.rows.get(row).map_or(self.lines.len() - 1, |row| row.line);
        line(rows.start)..line(rows.end - 1) + 1
    }

    /// The row that a line has become. `None` if it is a ruling.
    pub fn row_of(&mut self, line: usize) -> Option<usize> {
        while self.next_line <= line {
            self.split_next();
        }
        self.rows.iter().rposition(|row| row.line == line)
    }

    pub fn occupancy(&mut self, row: usize) -> Occupancy {
        while self.rows.len() <= row && self.next_line < self.lines.len() {
            self.split_next();
        }
        self.rows.get(row).map_or(self.beyond, |row| row.slot)
    }

    fn split_next(&mut self) {
        let (index, start) = (self.next_line, self.cells.len());
        self.next_line += 1;
        let (line, Reading { style, size, across, is_labelled }) = (self.lines[index], self.reading);
        let width = size * across + usize::from(is_labelled && !style.has_fields());
        let has_split =
            line.kind != LineKind::Comment && style.split(line.row, width, &mut self.cells).is_some();
        self.cells.truncate(if has_split { self.cells.len() } else { start });
        if line.kind == LineKind::Title && style.has_fields() && lone_field(line.row).is_some() {
            self.cells[start..]
                .iter_mut()
                .filter(|cell| is_filled(cell))
                .for_each(|cell| cell.mark = Mark::NOTE);
        }
        let mut cells = start..self.cells.len();
        let label = self.cells[start..].iter_mut().find(|cell| is_filled(cell)).filter(|_| is_labelled);
        let label = label.map(|cell| std::mem::replace(&mut cell.mark, Mark::NOTE));
        cells.start += usize::from(label.is_some() && !style.has_fields());
        let Some(slot) = self.slot_of(line, &self.cells[cells.clone()]) else { return };
        let last = self.rows.last();
        let is_gap = |slot: Occupancy| matches!(slot, Occupancy::Gap | Occupancy::EmptyLine);
        if !is_gap(slot) || last.is_none_or(|last| !is_gap(last.slot)) {
            let is_ruled = last.is_some_and(|last| last.line + 1 < index);
            self.rows.push(SplitRow { line: index, cells, slot, label, is_ruled });
        }
    }

    /// `None` for a ruling.
    fn slot_of(&self, line: BlockLine, cells: &[WrittenCell]) -> Option<Occupancy> {
        let Reading { style, size, across, .. } = self.reading;
        let fits = cells.len() == size * across || style.may_be_padded() && cells.len() < size;
        let is_blank_row = fits && cells.iter().all(|cell| cell.mark.is_blank());
        let has_fields = style.has_fields() && (cells.len() > 1 || self.is_sheet);
        // The second line of a Markdown table is a ruling, though it has a field for each column.
        let is_drawn = || {
            line.row.contains(['=', '\u{2500}', '\u{2501}', '\u{2550}'])
                || line.row.contains("--")
                || line.row.contains("|-")
        };
        Some(match line.kind {
            LineKind::Comment => Occupancy::Gap,
            LineKind::Bare if style.has_fields() && (is_drawn() || !has_fields) => return None,
            _ if has_fields && cells.iter().any(is_filled) => Occupancy::Filled,
            LineKind::Title | LineKind::SmallWords if has_fields => Occupancy::Noted,
            _ if has_fields => Occupancy::Blank,
            LineKind::Gap if is_blank_row && !style.has_fields() => Occupancy::Blank,
            LineKind::Gap if matches!(style, RowStyle::Delimited(_)) => Occupancy::EmptyLine,
            LineKind::Gap => Occupancy::Gap,
            LineKind::Bare if is_blank_row && (cells.len() == size || !line.row.contains(['+', '|'])) => {
                Occupancy::Blank
            }
            LineKind::Bare if line.row.chars().all(|symbol| ",;\t\" ".contains(symbol)) => Occupancy::Gap,
            LineKind::Bare => return None,
            LineKind::Title | LineKind::SmallWords => Occupancy::Closed,
            LineKind::Content if style.has_fields() || !fits && is_stray(line, size) => Occupancy::Closed,
            LineKind::Content => Occupancy::Filled,
        })
    }
}

/// Whether a line has too few symbols to be even a damaged row.
pub fn is_stray(line: BlockLine, size: usize) -> bool {
    let symbols =
        line.row.chars().filter(|symbol| symbol.is_alphanumeric() || "._-".contains(*symbol)).count();
    size >= 4 && symbols * 3 < size * 2
}

/// Whether marks number or letter the rows or the columns.
pub fn counts_up(marks: impl Iterator<Item = Mark>) -> bool {
    let values: Option<Vec<u32>> = marks.map(Mark::value).collect();
    // Letters may skip I, which looks like 1.
    let follows = |pair: &[u32]| pair[0] + 1 == pair[1] || pair == [17, 19];
    values.is_some_and(|values| values.len() >= 4 && values.windows(2).all(follows))
}
