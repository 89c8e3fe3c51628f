//! Draws puzzles as newspapers, scanners and apps show them, for tests and for training.
//!
//! The same seed must give the same picture, so that the weights can be rebuilt.

mod canvas;
mod decorations;
mod face;
mod page;

use sudokud_core::sample::Rng;

pub use self::face::Face;
pub use self::page::{CellContent, DrawnPage, Medium};

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * (rng.word() >> 40) as f32 / (1 << 24) as f32
}

pub fn chance(rng: &mut Rng, percent: usize) -> bool {
    rng.below(100) < percent
}
