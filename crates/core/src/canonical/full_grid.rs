//! The canonical form of a finished classic grid, whose lines all look alike to the colours.
//!
//! A box holds every digit. So once it is chosen for the top left, and its rows and columns are ordered, it
//! gives each digit its label. The other columns can then be sorted by their top cells, and the other rows
//! by their first. With transposing, that leaves 648 arrangements to try. The least is the form.

use std::cmp::Ordering;

pub type GridDigits = [[u8; 9]; 9];

/// Each order of three lines.
const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// `grids` are a solved grid and its transpose.
pub fn form(grids: &[GridDigits; 2]) -> GridDigits {
    let mut best = [[u8::MAX; 9]; 9];
    for grid in grids {
        for corner in 0..9 {
            try_box(grid, corner / 3, corner % 3, &mut best);
        }
    }
    best
}

fn try_box(grid: &GridDigits, band: usize, stack: usize, best: &mut GridDigits) {
    let mut has_improved = false;
    for rows in ORDERS.map(|order| order.map(|row| 3 * band + row)) {
        for columns in ORDERS.map(|order| order.map(|column| 3 * stack + column)) {
            match arrange(grid, rows, columns, best) {
                Ordering::Less => has_improved = true,
                // A symmetry of the grid maps this box to an earlier one, so it has nothing new.
                Ordering::Equal if !has_improved => return,
                _ => {}
            }
        }
    }
}

/// Replaces `best` if the arrangement that starts with these lines is less. Returns how it compared.
#[inline]
fn arrange(grid: &GridDigits, rows: [usize; 3], columns: [usize; 3], best: &mut GridDigits) -> Ordering {
    let mut labels = [0; 16];
    for place in 0..9 {
        labels[usize::from(grid[rows[place / 3]][columns[place % 3]] & 15)] = place as u8 + 1;
    }
    let label = |row: usize, column: usize| labels[usize::from(grid[row][column] & 15)];
    let columns = all_lines(columns, |column| label(rows[0], column));
    let line = |row: usize| columns.map(|column| label(row, column));
    // Most arrangements lose in their first row, before the other rows have to be sorted.
    if line(rows[0]) > best[0] {
        return Ordering::Greater;
    }
    let rows = all_lines(rows, |row| label(row, columns[0]));
    let first_difference =
        rows.iter().zip(&*best).map(|(&row, best)| line(row).cmp(best)).find(|it| it.is_ne());
    if first_difference == Some(Ordering::Less) {
        *best = rows.map(line);
    }
    first_difference.unwrap_or(Ordering::Equal)
}

/// The lines of the first band, and then the others: each band's by their label, and the bands by their least.
#[inline]
fn all_lines(first: [usize; 3], label: impl Fn(usize) -> u8) -> [usize; 9] {
    let sorted = |band: usize| {
        let [a, b, c] = [0, 1, 2].map(|line| usize::from(label(3 * band + line)) << 4 | (3 * band + line));
        let (least, most) = (a.min(b).min(c), a.max(b).max(c));
        [least, a + b + c - least - most, most]
    };
    let (one, other) = (sorted((first[0] / 3 + 1) % 3), sorted((first[0] / 3 + 2) % 3));
    let bands = if one[0] < other[0] { [first, one, other] } else { [first, other, one] };
    std::array::from_fn(|line| bands[line / 3][line % 3] & 15)
}
