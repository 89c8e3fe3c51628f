//! The library's public types: a thin, checked layer over the solvers.
//!
//! Every argument is checked here, so that nothing below can panic. The types hide how they are
//! stored, and the error enums are not exhaustive. Extra rules and grids with holes can therefore be
//! added without breaking a caller.

mod error;
mod grid;
mod parse;
mod puzzle;
mod solver;

pub use self::error::{PuzzleError, SolveError, TimedOut};
pub use self::grid::Grid;
pub use self::puzzle::Puzzle;
pub use self::solver::Solver;
