//! The canonical form of a puzzle.
//!
//! A classic grid has 3,359,232 arrangements of its rows and columns, too many to try. So each line
//! first gets a colour: a hash of its givens that no rearrangement or relabelling changes. Only the
//! arrangements that have their lines in order of colour are tried, and usually there is just one. The
//! least of them is the form. Lines with the same colour only mean more arrangements to try, so the
//! form is exact.

use super::full_grid::{self, GridDigits};
use crate::grid::{self, Layout, PuzzleRef};

fn mix(value: u64) -> u64 {
    let product = u128::from(value ^ 0x9e37_79b9_7f4a_7c15) * 0xd134_2543_de82_ef95;
    (product >> 64) as u64 ^ product as u64
}

/// The colours of the rows or of the columns, and of their bands, triads and digits.
#[derive(Clone, Copy, Default)]
struct LineColours {
    lines: [u64; 9],
    bands: [u64; 3],
    /// By line, then crossing band.
    triads: [[u64; 3]; 9],
    /// By band, then digit.
    digits: [[u64; 10]; 3],
}

impl LineColours {
    fn view(&self, line: usize, across: usize, digit: usize) -> u64 {
        let parts = self.lines[line]
            ^ self.bands[line / 3].rotate_left(13)
            ^ self.triads[line][across / 3].rotate_left(29);
        mix(parts ^ self.digits[line / 3][digit].rotate_left(47))
    }

    fn add(&mut self, line: usize, across: usize, digit: usize, colour: u64) {
        let sums = [
            &mut self.lines[line],
            &mut self.bands[line / 3],
            &mut self.triads[line][across / 3],
            &mut self.digits[line / 3][digit],
        ];
        sums.into_iter().for_each(|sum| *sum = sum.wrapping_add(colour));
    }

    fn total(&self) -> u64 {
        self.bands.iter().fold(0, |sum, &band| sum.wrapping_add(mix(band)))
    }
}

/// The colours of the rows and of the columns. In each of three passes, a given takes its colour
/// from those of its lines, bands, box and digit, and then adds it to theirs.
fn colour(givens: &[u8]) -> [LineColours; 2] {
    let cells: Vec<_> = (0..81)
        .filter(|&cell| givens[cell] != 0)
        .map(|cell| [cell / 9, cell % 9, givens[cell].into()])
        .collect();
    let (mut colours, mut digits, mut boxes) = ([LineColours::default(); 2], [0u64; 10], [[0u64; 3]; 3]);
    for _ in 0..3 {
        let old = (std::mem::take(&mut colours), std::mem::take(&mut digits), std::mem::take(&mut boxes));
        for &[row, column, digit] in &cells {
            let (by_row, by_column) = (old.0[0].view(row, column, digit), old.0[1].view(column, row, digit));
            let own = mix(by_row.wrapping_add(by_column)
                ^ old.1[digit]
                ^ old.2[row / 3][column / 3].rotate_left(21));
            colours[0].add(row, column, digit, mix(own ^ by_row));
            colours[1].add(column, row, digit, mix(own ^ by_column));
            digits[digit] = digits[digit].wrapping_add(own);
            boxes[row / 3][column / 3] = boxes[row / 3][column / 3].wrapping_add(own);
        }
    }
    colours
}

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
    let grids: [GridDigits; 2] = [[9, 1], [1, 9]].map(|[down, along]| {
        std::array::from_fn(|line| std::array::from_fn(|place| givens[line * down + place * along]))
    });
    if !givens.contains(&0) && grid::is_solution(PuzzleRef { givens, layout: Layout::standard(9) }, givens) {
        return full_grid::form(&grids);
    }
    let colours = colour(givens);
    let mut best = [[u8::MAX; 9]; 9];
    for (first, second) in [(0, 1), (1, 0)] {
        if colours[first].total() <= colours[second].total() {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::turn;
    use sudokud_samples::{self as sample, Rng};

    /// Puzzles of every density, many with symmetries of their own.
    fn puzzles(rng: &mut Rng) -> Vec<Vec<u8>> {
        let pattern: Vec<u8> =
            (0..81).map(|cell| ((cell / 9 % 3 * 3 + cell / 27 + cell) % 9) as u8 + 1).collect();
        let mut all = vec![
            pattern.clone(),
            pattern.iter().map(|&digit| if digit < 4 { digit } else { 0 }).collect(),
            vec![1; 81],
        ];
        for clues in [0, 1, 2, 3, 4, 6, 9, 17, 25, 40, 70, 80, 81].repeat(6) {
            let givens = sample::keep_clues(&sample::full_grid(9, rng), clues, rng);
            let mirrored = turn(&givens, 9, 3 + rng.below(2));
            all.push(givens.iter().zip(mirrored).map(|(&a, b)| a.max(b)).collect());
            all.push(givens);
        }
        all
    }

    #[test]
    fn every_disguise_has_the_same_form() {
        let mut rng = Rng::new(1);
        for givens in puzzles(&mut rng) {
            let form = classic(&givens);
            (0..3).for_each(|_| assert_eq!(classic(&sample::disguise(&givens, 9, &mut rng)), form));
            assert_eq!(classic(form.as_flattened()), form);
        }
    }

    /// Two clues relate in few ways, so the classes can be counted by hand: in one
    /// box, band or neither, in one line or not (five ways), with equal digits or not.
    #[test]
    fn different_puzzles_keep_different_forms() {
        let mut forms = std::collections::BTreeSet::new();
        for (other, digit) in (1..81).flat_map(|cell| [(cell, 1), (cell, 2)]) {
            let mut givens = [0; 81];
            (givens[0], givens[other]) = (1, digit);
            forms.insert(classic(&givens));
        }
        assert_eq!(forms.len(), 10);
    }

    /// The search by colours is exact for any grid, so it tells which full grids are equivalent. It is used
    /// if one digit is left out, and the least of the nine results then stands for the grid.
    #[test]
    fn full_grids_have_the_same_form_exactly_when_they_are_equivalent() {
        let mut rng = Rng::new(3);
        let pattern: Vec<u8> =
            (0..81).map(|cell| ((cell / 9 % 3 * 3 + cell / 27 + cell) % 9) as u8 + 1).collect();
        let shifted = |cell: usize| (cell / 9 + cell % 9 / 3) % 3 * 3 + (cell / 27 + cell) % 3;
        let mut grids = vec![
            pattern,
            (0..81).map(|cell| shifted(cell) as u8 + 1).collect(),
            sample::full_grid(9, &mut rng),
        ];
        // Turning the rows of a band within one stack keeps such a regular grid solved, and many of its symmetries.
        for _ in 0..40 {
            let (mut grid, row) = (grids[rng.below(grids.len())].clone(), rng.below(3) * 3);
            let first = rng.below(3);
            (first..9).step_by(3).for_each(|column| grid.swap(row * 9 + column, row * 9 + 9 + column));
            grid = turn(&grid, 9, rng.below(8));
            grids.extend(
                grid::is_solution(PuzzleRef { givens: &grid, layout: Layout::standard(9) }, &grid)
                    .then_some(grid),
            );
        }
        let by_colours = |grid: &Vec<u8>| {
            let without = |gone: u8| {
                grid.iter().map(|&digit| if digit == gone { 0 } else { digit }).collect::<Vec<_>>()
            };
            (1..=9).map(|gone| classic(&without(gone))).min()
        };
        let mut classes = std::collections::BTreeMap::new();
        for grid in &grids {
            let form = classic(grid);
            (0..20).for_each(|_| assert_eq!(classic(&sample::disguise(grid, 9, &mut rng)), form));
            assert_eq!(by_colours(&form.as_flattened().to_vec()), by_colours(grid));
            assert_eq!(*classes.entry(by_colours(grid)).or_insert(form), form);
        }
        assert!(classes.len() > 4, "{}", classes.len());
    }

    #[test]
    fn other_shapes_match_under_turns_and_relabelling_only() {
        let mut rng = Rng::new(2);
        for (size, way) in [6, 9, 12].into_iter().flat_map(|size| (0..8).map(move |way| (size, way))) {
            let solution = sample::full_grid(size, &mut rng);
            let regions = sample::jigsaw_for(&solution, size, &mut rng).regions().to_vec();
            let givens = sample::keep_clues(&solution, size * size / 2, &mut rng);
            let layout = |way| Layout::from_letters(&turn(&regions, size, way)).unwrap();
            let form = general(PuzzleRef { givens: &givens, layout: &layout(0) });
            let givens = sample::relabel(&turn(&givens, size, way), size, &mut rng);
            assert_eq!(general(PuzzleRef { givens: &givens, layout: &layout(way) }), form);
            assert_ne!(general(PuzzleRef { givens: &givens, layout: Layout::standard(size) }), form);
        }
    }
}
