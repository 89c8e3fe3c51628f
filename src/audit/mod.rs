//! Facts about puzzles beyond their verdicts.

mod duplicates;

pub use duplicates::{Duplicates, Key, Keyer, Place, Seen};
