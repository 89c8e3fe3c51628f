//! Applies the rules of rows, columns and boxes, box by box.
//!
//! A triad is the three cells of a row or a column that are in one box. Singles in rows and columns need no rule of
//! their own: locked candidates turn them into singles in a box.

use fearless_simd::{Simd, prelude::*};

use super::words::{
    ALL_DIGITS, CellWords, Survival, Words, apply_naked_singles, where_empty, without_lowest,
};
use crate::solve::lanes::BOX_VISITS;

/// The digits of a box's three rows, and of its three columns.
type Triads<S> = [[Words<S>; 3]; 2];

/// What [`sweep`] gives for a full grid.
pub const ALL_PLACED: u16 = 9 * ALL_DIGITS;

/// `place` counts in reading order.
#[inline(always)]
pub const fn cell_of(in_box: usize, place: usize) -> usize {
    in_box / 3 * 27 + in_box % 3 * 3 + (place / 3 * 9 + place % 3)
}

/// Returns the sum of the sets of digits that have their places in each box. It grows as the grid fills.
#[inline(always)]
pub fn sweep<S: Simd>(simd: S, grid: &mut CellWords<S>, survival: &mut Survival<S>) -> Words<S> {
    let zero = Words::splat(simd, 0);
    let (mut triads, mut progress) = ([[[zero; 3]; 2]; 9], zero);
    for in_box in 0..9 {
        triads[in_box] = triads_of(&cells_of(grid, in_box));
    }
    for boxes in &BOX_VISITS {
        let at = |index: usize| usize::from(boxes[index]).min(8);
        let rows = open_lines(triads[at(0)][0], triads[at(1)][0], triads[at(2)][0]);
        let columns = open_lines(triads[at(0)][1], triads[at(3)][1], triads[at(4)][1]);
        let mut cells = cells_of(grid, at(0));
        for place in 0..9 {
            cells[place] &= rows[place / 3] & columns[place % 3];
        }
        let (found, mut least) = (apply_naked_singles(&mut cells), !zero);
        for place in 0..9 {
            // A digit with one place in the box takes that cell.
            cells[place] &= !found.twice | where_empty(cells[place] & !found.twice);
            least = least.min(cells[place]);
            grid.0[cell_of(at(0), place)] = cells[place];
        }
        triads[at(0)] = triads_of(&cells);
        let [top, middle, bottom] = triads[at(0)][0];
        survival.record(((top | middle | bottom) ^ ALL_DIGITS) | where_empty(least));
        progress += (found.placed | !found.twice) & ALL_DIGITS;
    }
    progress
}

#[inline(always)]
fn cells_of<S: Simd>(grid: &CellWords<S>, in_box: usize) -> [Words<S>; 9] {
    let mut cells = [grid.0[0]; 9];
    for place in 0..9 {
        cells[place] = grid.0[cell_of(in_box, place)];
    }
    cells
}

#[inline(always)]
fn triads_of<S: Simd>(&[a, b, c, d, e, f, g, h, i]: &[Words<S>; 9]) -> Triads<S> {
    [[a | b | c, d | e | f, g | h | i], [a | d | g, b | e | h, c | f | i]]
}

/// The digits that each of a box's `own` lines keeps. `a` and `b` are the same lines in the other two boxes.
#[inline(always)]
fn open_lines<S: Simd>(own: [Words<S>; 3], a: [Words<S>; 3], b: [Words<S>; 3]) -> [Words<S>; 3] {
    // A digit stays in a line if the other two boxes can take one each of the other two lines.
    let open = [
        own[0] & (a[1] & b[2] | a[2] & b[1]),
        own[1] & (a[0] & b[2] | a[2] & b[0]),
        own[2] & (a[0] & b[1] | a[1] & b[0]),
    ];
    let mut kept = open;
    for line in 0..3 {
        let (next, last) = ((line + 1) % 3, (line + 2) % 3);
        // A triad to which three digits are bound has no room for another.
        let bound = open[line] & !(open[next] | open[last]);
        kept[line] &= bound | where_empty(without_lowest(without_lowest(bound)));
        // A triad with just three digits needs them all.
        let needed = open[line] & where_empty(without_lowest(without_lowest(without_lowest(open[line]))));
        kept[next] &= !needed;
        kept[last] &= !needed;
    }
    kept
}
