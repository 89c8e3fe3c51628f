//! A text of samurais, in any of three layouts: 21 rows of 21 cells, the same rows without their holes, or five
//! lines of 81 cells. The last looks like five puzzles, so it is read only if the rule is named.

use std::borrow::Cow;
use std::sync::LazyLock;

use sudokud_core::grid::{SAMURAI_CORNERS, SAMURAI_SIZE, is_samurai_hole};
use sudokud_faults::GridFault;

use crate::formats::text::{clean, comment, read_comment};
use crate::grid::samurai::{blank, fill, places_of_grid};
use crate::grid::{Mark, RawGrid, has_samurai_holes};
use crate::note::Note;
use crate::place::{Snippet, TextPlace};
use crate::record::{InputRange, Records};
use crate::words::{Label, has_word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SamuraiLayout {
    Square,
    Ragged,
    FiveLines,
}

/// The cells of a line, with a dot for each blank or hole. `None` if it has anything else.
fn cells_in(line: &str) -> Option<Vec<Mark>> {
    const SEPARATOR: u8 = 1;
    // A table spares a branch on each cell, which could not be predicted.
    static MARKS: LazyLock<[u8; 256]> = LazyLock::new(|| {
        std::array::from_fn(|byte| match byte as u8 {
            digit @ b'1'..=b'9' => digit,
            b'0' | b'.' | b'-' | b'_' | b'*' | b'x' | b'X' | b'?' => b'.',
            b' ' | b'\t' | b',' | b';' | b'|' | b'"' => SEPARATOR,
            _ => 0,
        })
    });
    // A spreadsheet leaves the field of a blank empty.
    let delimiter = [',', ';', '\t'].into_iter().find(|&it| line.split(it).count() == SAMURAI_SIZE);
    if let Some(delimiter) = delimiter {
        let mark = |field: &str| {
            Some(Mark::of(field.trim_matches([' ', '"']))).filter(|it| it.is_blank() || it.0.is_ascii_digit())
        };
        return line
            .split(delimiter)
            .map(|field| mark(field).map(|it| if it.is_blank() { Mark(b'.') } else { it }))
            .collect();
    }
    let marks = &*MARKS;
    let mut cells = Vec::with_capacity(line.len());
    cells.extend(line.bytes().map(|byte| Mark(marks[usize::from(byte)])).filter(|mark| mark.0 != SEPARATOR));
    (!cells.contains(&Mark(0))).then_some(cells)
}

impl SamuraiLayout {
    /// Judged from the first rows of a text.
    pub fn of(head: &str, is_asked_for: bool) -> Option<Self> {
        let lines = || head.split(['\n', '\r']).take(200).map(clean);
        let mut rows = lines().filter_map(|line| cells_in(&line)).filter(|row| row.len() >= 9).peekable();
        let is_declared = |line: Cow<str>| line.contains([':', '=']) && has_word(&line, "samurai");
        let layout = match rows.peek()?.len() {
            81 => {
                return (is_asked_for
                    || lines()
                        .take_while(|line| cells_in(line).is_none_or(|row| row.len() < 9))
                        .any(is_declared))
                .then_some(Self::FiveLines);
            }
            17..=19 => Self::Ragged,
            20..=22 => Self::Square,
            _ => return None,
        };
        let rows: Vec<_> = rows.take(SAMURAI_SIZE).collect();
        let fitting =
            rows.iter().enumerate().filter(|(row, cells)| cells.len() == layout.width(*row)).count();
        let has_holes = || has_samurai_holes(&rows.concat());
        (fitting >= 16 && (layout == Self::Ragged || has_holes())).then_some(layout)
    }

    fn rows(self) -> usize {
        if self == Self::FiveLines { SAMURAI_CORNERS.len() } else { SAMURAI_SIZE }
    }

    fn width(self, row: usize) -> usize {
        if self == Self::Square { SAMURAI_SIZE } else { self.places(row).count() }
    }

    /// Where the cells of a row go.
    fn places(self, row: usize) -> impl Iterator<Item = usize> {
        let of_grid = (self == Self::FiveLines).then(|| places_of_grid(row));
        let of_row = (self != Self::FiveLines).then_some(row * SAMURAI_SIZE..(row + 1) * SAMURAI_SIZE);
        let places = of_grid.into_iter().flatten().chain(of_row.into_iter().flatten());
        places.filter(move |&cell| self != Self::Ragged || !is_samurai_hole(cell))
    }
}

/// The samurai whose rows are being read.
#[derive(Clone)]
struct OpenSamurai {
    start: TextPlace,
    last_line: u64,
    marks: Vec<Mark>,
    rows: usize,
    fault: Option<Note>,
}

#[derive(Clone)]
pub struct SamuraiReader {
    layout: SamuraiLayout,
    open: Option<OpenSamurai>,
}

impl SamuraiReader {
    pub fn new(layout: SamuraiLayout) -> Self {
        Self { layout, open: None }
    }

    pub fn read_line(&mut self, line: Snippet, out: &mut Records) {
        let (layout, rows) = (self.layout, self.open.as_ref().map_or(0, |open| open.rows));
        let symbols = || line.text.chars().filter(|symbol| !symbol.is_whitespace());
        match cells_in(line.text) {
            // Bands may be set apart by empty lines or rulings.
            Some(cells)
                if cells.is_empty() && (rows % 3 == 0 && layout != SamuraiLayout::FiveLines || rows == 0) => {
            }
            Some(cells) if cells.is_empty() => self.end_samurai(out),
            None if symbols().all(|symbol| "+-=|".contains(symbol)) => {}
            Some(cells) if rows > 0 || cells.len() >= 9 => self.add_row(line, Some(cells), out),
            None if comment(line.text).is_none()
                && symbols().filter(|it| it.is_alphabetic()).count() * 4 < symbols().count() =>
            {
                self.add_row(line, None, out)
            }
            _ => {
                if comment(line.text).is_none() {
                    self.end_samurai(out);
                }
                read_comment(line, out);
            }
        }
    }

    fn add_row(&mut self, line: Snippet, cells: Option<Vec<Mark>>, out: &mut Records) {
        let open = self.open.get_or_insert_with(|| OpenSamurai {
            start: line.place,
            last_line: 0,
            marks: blank(),
            rows: 0,
            fault: None,
        });
        let (width, mut fault) = (self.layout.width(open.rows), None);
        match cells {
            None => fault = Some(GridFault::SamuraiMark),
            Some(cells) if cells.len() != width => {
                fault = Some(GridFault::SamuraiRow { cells: cells.len(), width })
            }
            Some(cells) if self.layout == SamuraiLayout::Square => {
                open.marks[open.rows * SAMURAI_SIZE..][..SAMURAI_SIZE].copy_from_slice(&cells)
            }
            Some(cells) => fault = fill(&mut open.marks, self.layout.places(open.rows), &cells).err(),
        }
        open.fault = open.fault.take().or(fault.map(|fault| Note { column: None, ..line.note(fault) }));
        (open.rows, open.last_line) = (open.rows + 1, line.place.line);
        if open.rows == self.layout.rows() {
            self.end_samurai(out);
        }
    }

    pub fn end_samurai(&mut self, out: &mut Records) {
        let Some(OpenSamurai { start, last_line, marks, rows, fault }) = self.open.take() else { return };
        out.at(InputRange::Lines(start.line..last_line + 1));
        let (wanted, source) = (self.layout.rows(), Snippet::unquoted("", start));
        let short =
            (rows < wanted).then(|| start.note(GridFault::SamuraiLines { lines: rows, needed: wanted }));
        match (fault.or(short), RawGrid::of_marks(&marks, source)) {
            (Some(note), _) => out.damage(note),
            (None, grid) => grid.into_iter().for_each(|grid| out.grid(Label::default(), Ok(grid))),
        }
    }
}
