//! Finds which lines are the rows of one grid. Only the shape of the whole grid tells whether
//! `---------` is a row or a ruling, and whether an empty line ends the grid.

use super::line::{Line, LineKind};
use super::style::{RowStyle, SplitRow};
use crate::record::{Cell, Mark, RawGrid, SourceLine};
use crate::text;

/// How many lines are read ahead. Where grids follow each other with no gap, a lost row is noticed
/// only within this many lines.
pub const WINDOW: usize = 4096;

/// One guess at how a grid is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowFormat {
    pub style: RowStyle,
    pub size: usize,
    /// Empty fields before each row: a frame, or a spreadsheet's empty columns.
    pub indent: usize,
    /// Each row starts with its number or letter.
    pub labelled: bool,
}

/// What a line can be under one reading.
#[derive(Clone, Debug)]
enum Fit {
    SplitRow(SplitRow),
    /// A row of blanks, or else a ruling or a gap.
    Either(SplitRow),
    Ruling,
    Gap,
    /// Nearly a row.
    Broken,
    /// Nothing like a row.
    Stray,
    Title,
}

pub struct BlockMatch {
    pub reading: RowFormat,
    pub grid: RawGrid,
    /// Indexes of the first row's line, and of the line after the last row.
    pub start: usize,
    pub end: usize,
    pub padded_lines: Vec<u64>,
    /// Another placing of the grid was as good.
    pub ambiguous: bool,
}

/// Lower is better: lines that could be rows but were left out, then rows that needed padding.
type Cost = (usize, usize);

struct Fitter<'a> {
    lines: &'a [Line],
    reading: RowFormat,
    fits: Vec<Fit>,
}

const MAX_STRAYS: usize = 3;

/// The grid that starts at or soon after `lines[0]`. `checked_to` is a line
/// number up to which the rows are known to divide evenly into grids.
pub fn find(lines: &[Line], reading: RowFormat, checked_to: &mut u64) -> Option<BlockMatch> {
    let size = reading.size;
    let mut fitter = Fitter { lines, reading, fits: Vec::new() };
    let mut best: Option<(Cost, Vec<usize>)> = None;
    let mut ambiguous = false;
    let (mut skipped, mut strays) = (0, 0);
    for (start, line) in lines.iter().enumerate().take(40) {
        let bands = (1..=size).rev().filter(|band| size.is_multiple_of(*band));
        for band in bands {
            let Some(rows) = fitter.rows_from(start, band) else { continue };
            let Some(left_over) = fitter.after(rows[size - 1] + 1, checked_to) else { continue };
            let padded =
                rows.iter().filter(|&&index| fitter.row(index).is_some_and(|row| row.padded)).count();
            let cost = (skipped + left_over, padded);
            match &best {
                Some((least, others)) if *least == cost => ambiguous |= fitter.differ(others, &rows),
                Some((least, _)) if *least < cost => {}
                _ => (best, ambiguous) = (Some((cost, rows)), false),
            }
        }
        match fitter.fit(start) {
            Fit::Gap | Fit::Ruling => {}
            Fit::Either(_) => skipped += usize::from(!line.text.is_empty()),
            _ if best.is_some() => break,
            Fit::Stray | Fit::Title if size >= 4 && strays < MAX_STRAYS => strays += 1,
            _ if strays < MAX_STRAYS && is_header(&line.text, size) => (strays, skipped) = (strays + 1, 0),
            _ => break,
        }
    }
    fitter.finish(&best?.1, ambiguous)
}

/// A date, or a word with letters that no small grid has and without the runs of a map's row.
fn is_heading(line: &str) -> bool {
    let is_word = |word: &str| {
        let repeats = word.as_bytes().windows(2).filter(|pair| pair[0] == pair[1]).count();
        let is_far = |c: char| !c.is_ascii() || c.to_ascii_lowercase() > 'i' && !c.eq_ignore_ascii_case(&'x');
        word.len() >= 3 && repeats * 4 < word.len() && word.contains(is_far) && !Mark::of(word).is_blank()
    };
    let is_date = line.trim().split(['-', '/', '.']).map(str::len).eq([4, 2, 2])
        && line.trim().starts_with(['1', '2'])
        && line.matches(char::is_numeric).count() == 8;
    is_date || line.split(|c: char| !c.is_alphabetic()).any(is_word)
}

/// Whether a line numbers or letters the columns.
fn is_header(line: &str, size: usize) -> bool {
    let labels: Vec<_> =
        line.split(|c: char| !c.is_alphanumeric()).filter(|label| !label.is_empty()).collect();
    size >= 4
        && labels.len() == size
        && counts_up(
            labels.into_iter().map(|label| {
                Mark::of(label.trim_start_matches(|c: char| c.is_alphabetic() && label.len() > 1))
            }),
        )
}

fn counts_up(labels: impl Iterator<Item = Mark>) -> bool {
    let value = |mark: Mark| match mark {
        Mark::Char(c) => c.to_digit(36),
        Mark::Number(number) => u32::try_from(number).ok(),
        _ => None,
    };
    let values: Option<Vec<u32>> = labels.map(value).collect();
    // Letters may skip I, which looks like 1.
    values.is_some_and(|values| values.windows(2).all(|pair| pair[0] + 1 == pair[1] || pair == [17, 19]))
}

impl Fitter<'_> {
    fn fit(&mut self, index: usize) -> &Fit {
        while self.fits.len() <= index {
            let fit = self.lines.get(self.fits.len()).map_or(Fit::Title, |line| self.judge(line));
            self.fits.push(fit);
        }
        &self.fits[index]
    }

    fn row(&self, index: usize) -> Option<&SplitRow> {
        if let Fit::SplitRow(row) | Fit::Either(row) = &self.fits[index] { Some(row) } else { None }
    }

    fn judge(&self, line: &Line) -> Fit {
        let RowFormat { style, size, indent, labelled } = self.reading;
        let width = size + usize::from(labelled);
        let row = || {
            let rows = text::dash_readings(line.body()).filter_map(|text| style.row(&text, width, indent));
            rows.min_by_key(|row| row.padded)
        };
        let blank_row = || row().filter(|row| row.cells.iter().all(|cell| cell.mark.is_blank()));
        match line.kind {
            LineKind::Title => Fit::Title,
            LineKind::Comment => Fit::Gap,
            LineKind::Gap => blank_row().map_or(Fit::Gap, Fit::Either),
            LineKind::Bare => match blank_row() {
                Some(row) if !row.padded || !line.text.contains(['+', '|']) => Fit::Either(row),
                _ if line.text.chars().all(|c| ",;\t\" ".contains(c)) => Fit::Gap,
                _ => Fit::Ruling,
            },
            LineKind::Content if size <= 9 && is_heading(line.body()) => Fit::Stray,
            LineKind::Content => match row() {
                // A lone size number is no row, however well it could be padded.
                Some(row)
                    if row.padded && style == RowStyle::Pitched && line.text.len() == 1 && size >= 4 =>
                {
                    Fit::Stray
                }
                Some(row) => Fit::SplitRow(row),
                None => {
                    let symbols =
                        line.body().chars().filter(|c| c.is_alphanumeric() || "._".contains(*c)).count();
                    let len = style.cells(line.body()).map_or(symbols, |cells| cells.len());
                    let is_word = size <= 9
                        && line
                            .text
                            .split(|c: char| !c.is_lowercase())
                            .any(|word| word.len() >= 3 && word != "xxx");
                    if len.abs_diff(size) > size / 3 && len < size || is_word {
                        Fit::Stray
                    } else {
                        Fit::Broken
                    }
                }
            },
        }
    }

    /// The rows' lines, if a divider follows every `band` rows and nothing else but rulings comes between.
    fn rows_from(&mut self, start: usize, band: usize) -> Option<Vec<usize>> {
        let mut rows: Vec<usize> = Vec::new();
        let mut index = start;
        let mut first_gap = None;
        while rows.len() < self.reading.size {
            let divides = !rows.is_empty() && rows.len().is_multiple_of(band);
            let before = index;
            let skips = |fit: &Fit| matches!(fit, Fit::Ruling) || divides && matches!(fit, Fit::Gap);
            while !rows.is_empty() && skips(self.fit(index)) {
                index += 1;
            }
            if divides && index == before {
                index += usize::from(matches!(self.fit(index), Fit::Either(_)));
            }
            // A wider gap than the first is one between grids.
            if divides && (index == before || index - before > *first_gap.get_or_insert(index - before)) {
                return None;
            }
            self.fit(index);
            self.row(index)?;
            rows.push(index);
            index += 1;
        }
        Some(rows)
    }

    /// Whether a grid may end before this line, and if so how many possible rows that leaves out.
    fn after(&mut self, mut index: usize, checked_to: &mut u64) -> Option<usize> {
        let size = self.reading.size;
        let end = index;
        let mut either = 0;
        loop {
            let is_empty = self.lines.get(index).is_some_and(|line| line.text.is_empty());
            match self.fit(index) {
                Fit::Ruling => {}
                Fit::Either(_) if !is_empty => either += 1,
                Fit::Either(_) | Fit::Gap | Fit::Title => return Some(either),
                Fit::Stray if size >= 4 => return Some(either),
                Fit::SplitRow(_) if size >= 4 => break,
                _ => return None,
            }
            index += 1;
        }
        if self.lines[index].number < *checked_to {
            return Some(0);
        }
        // More rows follow with no gap. Unless they make whole grids, a row is lost somewhere.
        let mut rows = 0;
        let mut last = end;
        while matches!(self.fit(last), Fit::SplitRow(_) | Fit::Either(_) | Fit::Ruling | Fit::Broken)
            && !self.lines[last].text.is_empty()
        {
            rows += usize::from(!matches!(self.fits[last], Fit::Ruling));
            last += 1;
        }
        let unseen = last == self.lines.len() && self.lines.len() >= WINDOW / 2;
        if rows % size == 0 || unseen {
            *checked_to = self.lines[last - 1].number;
            return Some(0);
        }
        (either > 0 && rows - either >= size - 1).then_some(either + size)
    }

    fn differ(&self, one: &[usize], other: &[usize]) -> bool {
        one.iter().zip(other).any(|(&a, &b)| self.lines[a].text != self.lines[b].text)
    }

    fn finish(&self, indexes: &[usize], ambiguous: bool) -> Option<BlockMatch> {
        let RowFormat { style, size, labelled, .. } = self.reading;
        let rows: Vec<(&Line, &SplitRow)> = indexes
            .iter()
            .map(|&index| Some((&self.lines[index], self.row(index)?)))
            .collect::<Option<_>>()?;
        if labelled && !counts_up(rows.iter().map(|(_, row)| row.cells[0].mark.clone()))
            || !plausible(style, &rows)
        {
            return None;
        }
        let cells = rows.iter().flat_map(|(line, row)| {
            let cells = row.cells[usize::from(labelled)..].iter();
            cells.map(|cell| Cell { mark: cell.mark.clone(), line: line.number, column: cell.column })
        });
        let source = rows.iter().map(|(line, _)| SourceLine { number: line.number, text: line.text.clone() });
        let mut grid = RawGrid { size, cells: cells.collect(), source: source.collect() };
        let ambiguous =
            ambiguous | (matches!(style, RowStyle::Delimited(_)) && super::margins::trim(&mut grid));
        Some(BlockMatch {
            reading: self.reading,
            grid,
            start: indexes[0],
            end: indexes[size - 1] + 1,
            padded_lines: rows.iter().filter(|(_, row)| row.padded).map(|(line, _)| line.number).collect(),
            ambiguous: ambiguous || rows.iter().all(|(_, row)| row.adrift),
        })
    }
}

/// A style that can add blanks is accepted only if the grid visibly writes its blanks that way.
fn plausible(style: RowStyle, rows: &[(&Line, &SplitRow)]) -> bool {
    let size = rows.len();
    let texts = || rows.iter().map(|(line, _)| line.body());
    let spelled_blanks = texts().any(|text| {
        text.contains(['.', '_', '-', '*'])
            || text.split(|c: char| !c.is_ascii_digit()).any(|number| number.starts_with('0'))
    });
    let any_padded = rows.iter().any(|(_, row)| row.padded);
    let has_content = rows.iter().any(|(line, _)| line.kind == LineKind::Content);
    let all_spaces = |first| texts().all(|text| text.chars().skip(first).step_by(2).all(|c| c == ' '));
    let spaced_out = || size > 4 && (all_spaces(0) || all_spaces(1));
    match style {
        // Across a gap, such lines are two spaced grids and not the bands of one.
        RowStyle::Compact => !spaced_out() || rows[size - 1].0.number - rows[0].0.number < size as u64,
        RowStyle::Spaced | RowStyle::Grouped => true,
        RowStyle::Delimited(delimiter) => {
            let has_empty_field = |text: &str| {
                text.trim_end_matches([delimiter, ' ']).split(delimiter).any(|field| field.trim().is_empty())
            };
            let fills_width = rows.iter().any(|(_, row)| !row.padded) || size >= 9;
            !any_padded || !spelled_blanks && fills_width && texts().any(has_empty_field)
        }
        RowStyle::Walled => {
            has_content
                && (!spelled_blanks
                    || texts().all(|text| text.chars().filter(|&c| !text::is_wall(c)).count() == size))
        }
        RowStyle::Pitched => {
            !spelled_blanks && size >= 4 && texts().filter(|text| text.trim().contains("   ")).count() >= 2
        }
        RowStyle::Stripped => {
            let column_of_spaces =
                (0..size).any(|column| rows.iter().all(|(_, row)| row.cells[column].mark == Mark::Char(' ')));
            let dubious = spelled_blanks && column_of_spaces && (size > 9 || texts().any(str::is_empty));
            let filled_lines = texts().filter(|text| !text.is_empty()).count();
            has_content
                && texts()
                    .any(|text| text.trim_end().contains(' ') || text.len() <= size && text.contains(' '))
                && !spaced_out()
                && !dubious
                && filled_lines * 2 >= size
        }
    }
}
