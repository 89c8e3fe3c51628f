//! Draws puzzles as newspapers, scanners and apps show them, for tests and for training.
//!
//! The same seed must give the same picture, so that the weights can be rebuilt.

mod canvas;
mod decorations;
mod face;
mod page;
mod random;

pub use self::face::Face;
pub use self::page::{CellContent, DrawnPage, Medium};
pub use self::random::{between, chance};
