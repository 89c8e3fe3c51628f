//! Solves puzzles with no extra rules one at a time: sizes other than 9, and those too few to fill the lanes.
//!
//! One depth-first `search` runs over either of two ways to store candidates: `small` for sizes up
//! to 9, and `large` for the rest. Both apply singles, and one rule that covers every kind of
//! intersection: a digit must go somewhere in each unit, so it cannot go in a cell that sees all of
//! its places there.

mod cell_set;
mod geometry;
mod large;
mod search;
mod small;

pub use self::cell_set::CellSet;
pub use self::search::solve_plain;
