//! Grids, their regions, and the rules.
//!
//! Inside the project a grid is a slice of cells in reading order: 0 for a blank, and otherwise a
//! digit from 1 to the grid's size. The code here trusts that. The readers and the public
//! [`Puzzle`](crate::Puzzle) check it where a grid comes in.

mod alphabet;
mod cells;
mod layout;
mod puzzle_ref;
mod rules;

pub use self::alphabet::Alphabet;
pub use self::cells::{MAX_SIZE, bits, cell_name, clue_bits, from_line, size_for, symbol, to_line, turn};
pub use self::layout::{BoxShape, Layout, LayoutKind, Unit};
pub use self::puzzle_ref::PuzzleRef;
pub use self::rules::{Clash, clashes, is_solution};
