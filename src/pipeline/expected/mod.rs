//! `--expect`: whether an input holds the puzzles of a bank, in their order, and under their numbers and grades.
//!
//! `list` keeps the puzzles of both. `align` finds which is which, and `differences` and `captions` word what differs.

mod align;
mod captions;
mod differences;
mod grades;
mod list;
mod matched;
mod numbering;

pub use self::differences::{Difference, Differences};
pub use self::list::{ExpectedPuzzles, LISTED_PUZZLE_BYTES, ListedPuzzle, list_rows};
