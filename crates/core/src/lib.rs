//! Checks, solves, rates and makes Sudoku puzzles: classic ones, jigsaws, variants, and all sizes up to 25x25.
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
//! | Read a puzzle | [`str::parse`] or [`Puzzle::from_digits`] |
//! | Give it other regions | [`Puzzle::with_regions`], [`Puzzle::with_boxes`], [`Puzzle::without_boxes`] |
//! | Give it diagonals, cages and the like | [`Puzzle::with_rules`], [`ExtraRule`] |
//! | Check givens or an answer, with no search | [`Puzzle::validate`], [`Puzzle::broken_rule`], [`Puzzle::is_solved_by`] |
//! | Solve one puzzle, or many | [`Solver::solve`], [`Solver::solve_many`], [`Solver::solve_packed`] |
//! | Study a puzzle with several solutions | [`Solver::count`], [`Solver::solutions`], [`Solver::candidates`] |
//! | Rate it, or get hints | [`Solver::rate`], [`Solver::explain`] |
//! | Look at its clues | [`Solver::spare_clues`], [`Puzzle::symmetry`] |
//! | Find a typo | [`Solver::mend`] |
//! | Make new puzzles | [`Generator`] |
//! | Disguise a puzzle, or see through that | [`Puzzle::shuffled`], [`Puzzle::canonical`] |
//! | Bound the time, or cancel | [`Solver::with_deadline`], [`Solver::with_time_per_puzzle`], [`Clock`] |
//!
//! With the feature `serde`, the types that are data can be stored. A puzzle, a grid and a rule are their text.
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
mod generate;
mod mend;
mod minimal;
mod symmetry;

// sudokud uses these modules where it works on millions of borrowed puzzles. They trust their arguments, and are not
// part of the stable interface: any release may change them.
#[doc(hidden)]
pub mod canonical;
#[doc(hidden)]
pub mod grid;
#[doc(hidden)]
pub mod random;
#[doc(hidden)]
pub mod rating;
#[doc(hidden)]
pub mod solve;

/// Whether Cargo's profile is `dev` or `test`. Debug assertions do not tell, since they can be turned off.
#[doc(hidden)]
pub const IS_DEBUG_BUILD: bool = cfg!(debug_build);

pub use self::api::{
    Candidates, GenerateError, Generator, Grid, Puzzle, PuzzleError, SolveError, Solver, SpareClues, TimedOut,
};
#[doc(inline)]
pub use self::grid::{CellAt, Clash, ExtraRule, RuleKind, Unit};
pub use self::mend::{Conflict, Mend, MendKind, Repairs, SuspectRule};
#[doc(inline)]
pub use self::rating::{Action, Difficulty, Explanation, Rating, SolvingStep, Technique};
#[doc(inline)]
pub use self::solve::{Answer, Clock, WallClock};
pub use self::symmetry::Symmetry;
