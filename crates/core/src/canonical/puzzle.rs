//! The canonical form of a puzzle.
//!
//! A classic grid has 3,359,232 arrangements of its rows and columns, too many to try. So each line first gets one of
//! the `colours`. Only the arrangements that have their lines in order of colour are tried, and usually there is just
//! one. The least of them is the form. Lines with the same colour only mean more arrangements to try, so the form is
//! exact.

use fearless_simd::{Level, dispatch, prelude::*, u8x16};

use super::colours::{self, Given, LineColours};
use super::full_grid::{self, GridDigits};
use crate::grid::{self, Layout, PuzzleRef};

/// The lines that may come next after `order`. Where lines or bands have the very same cells,
/// only one of them needs to be tried.
fn next_lines(
    grid: &GridDigits,
    colours: &LineColours,
    order: &[usize],
) -> impl Iterator<Item = usize> + use<> {
    let band_cells = |band: usize| &grid[3 * band..3 * band + 3];
    let mut allowed = 0u32;
    for band in 0..3 {
        let is_open = |band: usize| order.iter().all(|line| line / 3 != band);
        let is_next = match order.last() {
            Some(last) if !order.len().is_multiple_of(3) => last / 3 == band,
            _ => {
                let yields_to = |other: usize| {
                    colours.bands[other] < colours.bands[band]
                        || other < band && band_cells(other) == band_cells(band)
                };
                is_open(band) && !(0..3).any(|other| is_open(other) && yields_to(other))
            }
        };
        let free = (3 * band..3 * band + 3).filter(|line| is_next && !order.contains(line));
        for line in free.clone() {
            let yields_to = |other: usize| {
                colours.lines[other] < colours.lines[line] || other < line && grid[other] == grid[line]
            };
            allowed |= u32::from(!free.clone().any(yields_to)) << line;
        }
    }
    crate::grid::bits(allowed)
}

struct ArrangementSearch<'a> {
    by_rows: &'a GridDigits,
    by_columns: &'a GridDigits,
    colours: [&'a LineColours; 2],
    columns: [usize; 9],
    rows: [usize; 9],
    best: &'a mut GridDigits,
}

/// The new label of each digit. The last entry counts the labels in use.
type Relabelling = [u8; 11];

impl ArrangementSearch<'_> {
    fn place_column(&mut self, at: usize) {
        if at == 9 {
            return self.place_row(0, [0; 11]);
        }
        for column in next_lines(self.by_columns, self.colours[1], &self.columns[..at]) {
            self.columns[at] = column;
            self.place_column(at + 1);
        }
    }

    fn place_row(&mut self, at: usize, labels: Relabelling) {
        for row in next_lines(self.by_rows, self.colours[0], &self.rows[..at]) {
            let mut labels = labels;
            let line = self.columns.map(|column| {
                let digit = usize::from(self.by_rows[row][column]);
                if digit != 0 && labels[digit] == 0 {
                    labels[10] += 1;
                    labels[digit] = labels[10];
                }
                labels[digit]
            });
            if line < self.best[at] {
                self.best[at] = line;
                self.best[at + 1..].fill([u8::MAX; 9]);
            }
            if line == self.best[at] && at < 8 {
                self.rows[at] = row;
                self.place_row(at + 1, labels);
            }
        }
    }
}

/// The form of a classic puzzle, row by row.
pub fn classic(givens: &[u8]) -> [[u8; 9]; 9] {
    let mut room = [Given::default(); 81];
    let listed = colours::list_givens(givens.try_into().expect("a classic grid has 81 cells"), &mut room);
    let colours = colours::colours_of(listed);
    if colours::are_distinct(&colours) {
        only_arrangement(listed, &colours)
    } else {
        least_arrangement(givens, &colours)
    }
}

/// [`classic`] with no short cut, so that tests can check that.
pub fn classic_by_search(givens: &[u8]) -> [[u8; 9]; 9] {
    let mut room = [Given::default(); 81];
    let listed = colours::list_givens(givens.try_into().expect("a classic grid has 81 cells"), &mut room);
    least_arrangement(givens, &colours::colours_of(listed))
}

/// The digits are numbered in order of first appearance. `%` spares the bounds checks.
fn only_arrangement(givens: &[Given], [rows, columns]: &[LineColours; 2]) -> GridDigits {
    let [down, across] = if rows.total < columns.total { [9, 1] } else { [1, 9] };
    let (mut by_row, mut by_column) = ([0; 16], [0; 16]);
    by_row[..9].copy_from_slice(&rows.places().map(|place| place * down));
    by_column[..9].copy_from_slice(&columns.places().map(|place| place * across));
    let cell_of =
        |given: &Given| by_row[usize::from(given.row % 16)] + by_column[usize::from(given.column % 16)];
    let (mut form, mut firsts) = ([[0; 9]; 9], [u8::MAX; 16]);
    for given in givens {
        let (cell, first) = (cell_of(given), &mut firsts[usize::from(given.digit % 16)]);
        (form.as_flattened_mut()[usize::from(cell)], *first) = (given.digit, cell.min(*first));
    }
    let mut labels = [1; 16];
    for other in &firsts[1..=9] {
        labels.iter_mut().zip(&firsts).for_each(|(label, first)| *label += u8::from(other < first));
    }
    labels[0] = 0;
    let cells = form.as_flattened_mut();
    dispatch!(Level::new(), simd => {
        for part in cells.as_chunks_mut::<16>().0 {
            u8x16::from_slice(simd, &labels).swizzle_dyn_within_blocks(u8x16::from_slice(simd, part)).store_slice(part);
        }
    });
    cells[80] = labels[usize::from(cells[80] % 16)];
    form
}

fn least_arrangement(givens: &[u8], colours: &[LineColours; 2]) -> GridDigits {
    let grids: [GridDigits; 2] = [[9, 1], [1, 9]].map(|[down, along]| {
        std::array::from_fn(|line| std::array::from_fn(|place| givens[line * down + place * along]))
    });
    if !givens.contains(&0) && grid::is_solution(PuzzleRef { givens, layout: Layout::standard(9) }, givens) {
        return full_grid::form(&grids);
    }

    let mut best = [[u8::MAX; 9]; 9];
    for (first, second) in [(0, 1), (1, 0)] {
        if colours[first].total <= colours[second].total {
            let (by_rows, by_columns) = (&grids[first], &grids[second]);
            ArrangementSearch {
                by_rows,
                by_columns,
                colours: [&colours[first], &colours[second]],
                columns: [0; 9],
                rows: [0; 9],
                best: &mut best,
            }
            .place_column(0);
        }
    }
    best
}

/// The form of any other puzzle: the least of its eight turns and flips, as its givens followed by
/// its regions. Both are numbered from 1 in order of first appearance.
pub fn general(puzzle: PuzzleRef) -> Vec<u8> {
    let renumbered = |cells: &[u8], way: usize, keeps_zero: bool| {
        let mut turned = if cells.is_empty() { Vec::new() } else { grid::turn(cells, puzzle.size(), way) };
        super::variant::renumber(&mut turned, keeps_zero);
        turned.into_iter()
    };
    let form = |way| {
        renumbered(puzzle.givens, way, true).chain(renumbered(puzzle.layout.regions(), way, false)).collect()
    };
    (0..8).map(form).min().unwrap_or_default()
}
