//! Reads a printed 9x9 Sudoku from a picture. This crate is a part of sudokud, and has no stable
//! interface.
//!
//! 1. [`decode`] turns the file into a grey picture.
//! 2. `seeds` finds shapes that may be cells.
//! 3. From each seed, [`lattice`] follows the printed lines outwards, corner by corner. Perspective and
//!    curled paper therefore need no model of their own. `locate` picks the best grid.
//! 4. [`cells`] cuts out each cell, and a small neural network, [`net`], classifies it.
//! 5. `decide` turns the probabilities into givens.
//!
//! A digit is never changed or doubted silently: every cell that is not certain is named in the result.

pub mod cells;
mod decide;
pub mod decode;
mod error;
pub mod gray;
pub mod lattice;
mod locate;
pub mod net;
#[cfg(feature = "paint")]
pub mod paint;
mod reader;
mod seeds;
mod walls;

pub use self::decide::Doubt;
pub use self::error::PhotoError;
pub use self::locate::{LocatedGrid, locate};
pub use self::reader::{PhotoReading, read};
