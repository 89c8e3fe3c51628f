//! The library's public types: a checked layer over the solvers.
//!
//! Every argument is checked here, so that nothing below can panic.

mod candidates;
mod equivalents;
mod generator;
mod grid;
mod parse;
mod puzzle;
mod puzzle_error;
#[cfg(feature = "serde")]
mod serialize;
mod solve_error;
mod solver;

pub use self::candidates::{Candidates, SpareClues};
pub use self::generator::{GenerateError, Generator};
pub use self::grid::Grid;
pub use self::puzzle::Puzzle;
pub use self::puzzle_error::PuzzleError;
pub use self::solve_error::{SolveError, TimedOut};
pub use self::solver::Solver;
