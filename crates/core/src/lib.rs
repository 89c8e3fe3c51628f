//! Checks, solves and rates Sudoku puzzles: classic ones, jigsaws, and all sizes up to 25x25.
//!
//! ```
//! use sudokud_core::{Puzzle, Solver};
//!
//! let puzzle: Puzzle = "....84....5..31.68...2....351..............7..86...53..6.7..14.7...5.....34......".parse()?;
//! let solution = Solver::new().solve(&puzzle)?;
//! println!("{solution:#}");
//! # assert_eq!(solution.get(0, 4), Some(8));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Solver::solve`] succeeds only if it has proved that there is exactly one solution, and has
//! checked that solution against the rules. Otherwise a [`SolveError`] says what is wrong.
//!
//! | To | Use |
//! | --- | --- |
//! | Make a puzzle | [`str::parse`] or [`Puzzle::from_digits`] |
//! | Give it other regions | [`Puzzle::with_regions`], [`Puzzle::with_boxes`], [`Puzzle::without_boxes`] |
//! | Find givens that clash | [`Puzzle::validate`] |
//! | Solve one puzzle, or many | [`Solver::solve`], [`Solver::solve_many`] |
//! | Count solutions up to a limit | [`Solver::count`] |
//! | Rate the difficulty | [`Solver::rate`] |
//! | Recognise a disguised copy | [`Puzzle::canonical`] |
//! | Bound the time | [`Solver::with_deadline`] |
//!
//! The crate does no I/O and starts no threads, and no argument makes it panic. It picks the CPU's
//! vector instructions at run time. They are very slow without optimisation, so add this to your
//! `Cargo.toml`:
//!
//! ```toml
//! [profile.dev.package.sudokud-core]
//! opt-level = 2
//! ```

#![deny(missing_docs)]

mod api;

// The rest of sudokud is built on these modules. They trust their arguments, and are not part of the
// stable interface: any release may change them.
#[doc(hidden)]
pub mod canonical;
#[doc(hidden)]
pub mod grid;
#[doc(hidden)]
pub mod mend;
#[doc(hidden)]
pub mod minimal;
#[doc(hidden)]
pub mod rating;
#[doc(hidden)]
pub mod sample;
#[doc(hidden)]
pub mod solve;
#[doc(hidden)]
pub mod symmetry;

pub use self::api::{Grid, Puzzle, PuzzleError, SolveError, Solver, TimedOut};
#[doc(inline)]
pub use self::grid::{Clash, Unit};
#[doc(inline)]
pub use self::rating::{Difficulty, Rating, Technique};
